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
from itertools import count

from sage.all import ZZ, PolynomialRing

from ._absolute import absolute, to_sage
from ._element import Constant, as_constant
from ._tower import Level

_SMALL_NONRESIDUES = 24


def default_tower(prime: Level, k: int, twist_degree: int) -> Level:
    """A tower for Fp^k that has the twist's field as a level, and a sextic or quartic binomial above it."""
    lower = [int(q) for q, e in ZZ(k // twist_degree).factor() for _ in range(e)]
    upper = {2: [2], 4: [2, 2], 6: [3, 2] if k % 4 == 0 else [2, 3]}[twist_degree]
    level, p = prime, prime.p
    for position, degree in enumerate(lower):
        # One non-residue that serves all remaining levels gives the sparsest products.
        remaining = k // level.dimension
        nonresidue = _first_nonresidue(level, remaining) if position or p % 4 == 1 or k % 4 else None
        nonresidue = nonresidue or _first_nonresidue(level, degree, limit=None)
        level = level.extension(degree, nonresidue) if nonresidue else _trinomial_extension(level, degree)
    level = level.extension(upper[0], _first_nonresidue(level, twist_degree, limit=None))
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
    for n in count():
        if level.below is None:
            yield from (level.constant(c) for c in ((-1,) if n == 0 else (n + 1, -n - 1)))
        else:
            yield as_constant(level.generator + n)


def _first_nonresidue(level: Level, degree: int, limit: int | None = _SMALL_NONRESIDUES) -> Constant | None:
    if not _has_binomials(level, degree):
        return None
    for tried, candidate in enumerate(_candidates(level)):
        if tried == limit:
            break
        if binomial_is_irreducible(candidate, degree):
            return level.constant(candidate.values)
    return None


def _trinomial_extension(level: Level, degree: int) -> Level:
    x = PolynomialRing(absolute(level).field, "x").gen()
    return next(
        level.extension(degree, candidate.values, linear)
        for candidate in _candidates(level)
        for linear in (1, -1, 2, -2)
        if (x**degree - linear * x - to_sage(candidate)).is_irreducible()
    )
