r"""
From what a search asks for to the range of its seeds and the sieve that its workers run.

EXAMPLES::

    sage: from pairforge.families._conditions import seed_range
    sage: from pairforge.families._family import FAMILIES
    sage: seed_range([(FAMILIES["bn"].p, 32)])
    (88, 104)
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any

from sage.all import GF, ZZ, cyclotomic_polynomial, gcd, pari, prime_range

from .._errors import InputError
from ._family import Family
from ._sieve import Condition, Polynomial, Sieve

# A prime q costs every survivor one division, and saves about 2/q of a test for a prime.
_SIEVE_BOUND = 1000
_LARGEST_TABLE = 2**14


def seed_range(sizes: Sequence[tuple[Any, int]]) -> tuple[int, int] | None:
    """The least and greatest ``|seed|`` at which each polynomial has its number of bits, or ``None``."""
    edges = [n for f, bits in sizes for bound in (2 ** (bits - 1), 2**bits) for n in _near_roots(f - bound)]
    fitting = [abs(n) for n in (0, *edges) if all(2 ** (bits - 1) <= f(ZZ(n)) < 2**bits for f, bits in sizes)]
    return (min(fitting), max(fitting)) if fitting else None


def _near_roots(f: Any) -> list[int]:
    """The integers next to the real roots."""
    roots = pari(f).polrootsreal(precision=128 + f.numerator().change_ring(ZZ).norm(1).round().nbits())
    return [int(root.floor()) + step for root in roots for step in (-1, 0, 1, 2)]


def sieve_for(
    family: Family, p_bits: int | None, r_bits: int | None, two_adicity: int, p_mod: Mapping[int, int], secure: bool
) -> Sieve:
    """Raises ``InputError`` if some small modulus shows that no seed can meet the conditions."""
    conditions = [
        Condition(_polynomial(family.r), bits=r_bits, congruences=((2**two_adicity, 1),) if two_adicity else ()),
        Condition(_polynomial(family.p), bits=p_bits, congruences=tuple(p_mod.items())),
        Condition(_polynomial(family.trace), prime=False),
    ]
    primes = [family.r, family.p, *(large_cofactors(family) if secure else ())]
    conditions += [Condition(_polynomial(f)) for f in primes[2:]]
    filters = [_excluded_residues(conditions, int(q)) for q in prime_range(_SIEVE_BOUND)]
    for modulus, excluded in filters:
        if len(excluded) == modulus:
            raise InputError(f"no {family.name} seed can meet these conditions: they fail modulo {modulus}")
    filters = sorted((f for f in filters if f[1]), key=lambda f: -len(f[1]) / f[0])
    small = max((abs(n) for f in primes for n in _near_roots(f - _SIEVE_BOUND)), default=0)
    return Sieve(tuple(conditions), tuple(filters), small)


def _polynomial(f: Any) -> Polynomial:
    return Polynomial(tuple(int(c * f.denominator()) for c in reversed(f.list())), int(f.denominator()))


def _excluded_residues(conditions: Sequence[Condition], q: int) -> tuple[int, frozenset[int]]:
    """A power of the prime ``q``, and the seeds modulo it that fail a condition at ``q``."""
    lost = max(ZZ(c.polynomial.denominator).valuation(q) for c in conditions)
    wanted = max((ZZ(modulus).valuation(q) for c in conditions for modulus, _ in c.congruences), default=0)
    if not lost and not wanted:
        polynomials = (GF(q)["x"](c.polynomial.coefficients[::-1]) for c in conditions if c.prime)
        return q, frozenset(int(x) for f in polynomials for x in (f.roots(multiplicities=False) if f else range(q)))
    # The seed modulo q^(lost + known) fixes each value modulo q^known.
    known = max((e for e in range(1, max(wanted, 1) + 1) if q ** (lost + e) <= _LARGEST_TABLE), default=0)
    if not known:
        return q, frozenset()
    modulus = int(q ** (lost + known))
    return modulus, frozenset(x for c in conditions for x in _failing(c, q, known, range(modulus)))


def _failing(condition: Condition, q: int, known: int, seeds: Iterable[int]) -> Iterator[int]:
    denominator = condition.polynomial.denominator
    power = int(q ** ZZ(denominator).valuation(q))
    inverse = pow(denominator // power, -1, q**known)
    congruences = [(int(gcd(modulus, q**known)), residue) for modulus, residue in condition.congruences]
    for seed in seeds:
        quotient, remainder = divmod(condition.polynomial.numerator_at(seed), power)
        value = quotient * inverse
        if remainder or (condition.prime and value % q == 0) or any((value - c) % m for m, c in congruences):
            yield seed


def large_cofactors(family: Family) -> list[Any]:
    r"""
    What must be prime for subgroup security, after Barreto et al. (Latincrypt 2015).

    These are the irreducible factors of the cofactors of G1, G2 and GT that have at least the degree of ``r``, each
    without the constant that divides it at every seed that gives a curve.

    EXAMPLES::

        sage: from pairforge.families._conditions import large_cofactors
        sage: from pairforge.families._family import FAMILIES
        sage: large_cofactors(FAMILIES["bn"])[0]
        36*u^4 + 36*u^3 + 30*u^2 + 6*u + 1
    """
    orders = [family.p + 1 - family.trace, _twist_order(family), cyclotomic_polynomial(family.k)(family.p)]
    factors = [f.numerator() for order in orders for f, _ in (order // family.r).factor()]
    seeds = list(islice(_plausible_seeds(family), 200))
    return [family.r.parent()(f) / gcd([f(u) for u in seeds]) for f in factors if f.degree() >= family.r.degree()]


def _plausible_seeds(family: Family) -> Iterator[Any]:
    """The seeds at which ``p`` and ``r`` are integers without a small factor."""
    modulus, classes = family.seed_classes()
    small = ZZ(50).factorial()
    for u in (ZZ(c + modulus * i) for i in islice(count(), 20_000) for c in classes):
        if ZZ(family.p(u) * family.r(u)).gcd(small) == 1:
            yield u


def _twist_order(family: Family) -> Any:
    """The number of points of the twist that carries G2."""
    degree = next(d for d in ({3: 6, 4: 4}.get(family.discriminant, 2), 2, 1) if family.k % d == 0)
    before, trace = 2, family.trace
    for _ in range(family.k // degree - 1):
        before, trace = trace, family.trace * trace - family.p * before
    q = family.p ** (family.k // degree)
    traces = [-trace if degree == 2 else trace]
    if degree > 2:
        y = ((4 * q - trace**2) / family.discriminant).sqrt()
        traces = [2 * y, -2 * y] if degree == 4 else [(trace + 3 * y) / 2, (trace - 3 * y) / 2]
    return next(q + 1 - t for t in traces if (q + 1 - t) % family.r == 0)
