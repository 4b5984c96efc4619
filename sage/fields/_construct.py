r"""
Choosing a tower with small non-residues.

EXAMPLES::

    sage: from pairforge.fields._construct import default_tower
    sage: from pairforge.fields._tower import Level
    sage: K = default_tower(Level.prime_field(103), 12, 6)
    sage: [(level, level.tail[0]) for level in K.levels[1:]]
    [(Fp2, Fp[-1]), (Fp6, Fp2[2, 1]), (Fp12, Fp6[0, 0, 1, 0, 0, 0])]

No ``X^5 - c`` is irreducible unless ``p = 1`` mod 5, so that level gets a linear term::

    sage: default_tower(Level.prime_field(103), 10, 2).levels[1].is_binomial
    False
"""

from collections.abc import Iterator
from itertools import islice

from sage.all import ZZ, PolynomialRing

from ._absolute import absolute, to_sage
from ._element import Constant, as_constant
from ._tower import Level

_SMALL_NONRESIDUES = 24


def default_tower(prime: Level, k: int, twist_degree: int) -> Level:
    """A tower for Fp^k that has the twist's field as a level, and a sextic or quartic binomial above it."""
    level = twist_field(prime, k, twist_degree)
    return tower_over(next(nonresidues(level, twist_degree)), twist_degree)


def twist_field(prime: Level, k: int, twist_degree: int) -> Level:
    level = prime
    for degree in (int(q) for q, e in ZZ(k // twist_degree).factor() for _ in range(e)):
        # One non-residue that serves all remaining levels gives the sparsest products.
        serves_all = nonresidues(level, k // level.dimension, _SMALL_NONRESIDUES)
        nonresidue = next(serves_all, None) or next(nonresidues(level, degree), None)
        level = level.extension(degree, nonresidue) if nonresidue else _trinomial_extension(level, degree)
    return level


def tower_over(nonresidue: Constant, twist_degree: int) -> Level:
    """The levels that adjoin a root of ``X^twist_degree - nonresidue`` to the twist's field."""
    level = nonresidue.level
    upper = {2: [2], 4: [2, 2], 6: [2, 3] if level.dimension % 2 else [3, 2]}[twist_degree]
    level = level.extension(upper[0], nonresidue)
    return level.extension(upper[1], level.generator) if upper[1:] else level


def binomial_is_irreducible(nonresidue: Constant, degree: int) -> bool:
    """Whether ``X^degree - nonresidue`` is irreducible (Lidl and Niederreiter, Theorem 3.75)."""
    level = nonresidue.level
    if not nonresidue or not _has_binomials(level, degree):
        return False
    x, order = to_sage(nonresidue), level.p**level.dimension - 1
    return all(x ** (order // q) != 1 for q in ZZ(degree).prime_divisors())


def _has_binomials(level: Level, degree: int) -> bool:
    order = level.p**level.dimension - 1
    return all(order % q == 0 for q in ZZ(degree).prime_divisors()) and (degree % 4 != 0 or order % 4 == 0)


def _candidates(level: Level) -> Iterator[Constant]:
    """Small elements first; then, for a tiny field, all."""
    p = level.p
    if level.below is None:
        yield from (level.constant(c) for n in range(1, p) for c in ((-1,) if n == 1 else (n, -n)))
        return
    yield from (as_constant(level.generator + n) for n in range(p))
    yield from (level.constant(ZZ(n).digits(p)) for n in range(p, p**level.dimension))


def nonresidues(level: Level, degree: int, tries: int | None = None) -> Iterator[Constant]:
    """The ``c`` for which ``X^degree - c`` is irreducible, small ones first."""
    if _has_binomials(level, degree):
        for candidate in islice(_candidates(level), tries):
            if binomial_is_irreducible(candidate, degree):
                yield level.constant(candidate.values)


def _trinomial_extension(level: Level, degree: int) -> Level:
    x = PolynomialRing(absolute(level).field, "x").gen()
    return next(
        level.extension(degree, candidate.values, linear)
        for candidate in _candidates(level)
        for linear in (1, -1, 2, -2)
        if (x**degree - linear * x - to_sage(candidate)).is_irreducible()
    )
