r"""
New families and curves, by the methods of the literature.

The first two functions return a :class:`~pairforge.Family`, which :func:`~pairforge.search` takes, and
:func:`~pairforge.curve` with a seed. The other two return a mapping that :func:`~pairforge.curve` takes. A
``discriminant`` names the CM field ``Q(sqrt(-D))``: 1, 4 and -4 all mean ``Q(i)``. Nothing is random.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.constructions import brezing_weng
    sage: family = brezing_weng(8, 3)
    sage: seed = next(pairforge.search(family, r_bits=100))["seed"]
    sage: C = pairforge.curve({"family": family, "seed": seed})
    sage: C.k, C.pairing(2 * C.g1, C.g2) == C.pairing(C.g1, C.g2)^2 != 1
    (8, True)
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, product
from typing import Any

from sage.all import (
    GF,
    QQ,
    ZZ,
    CyclotomicField,
    cyclotomic_polynomial,
    euler_phi,
    fundamental_discriminant,
    kronecker,
    lcm,
    matrix,
)
from sage.rings.abc import NumberField_cyclotomic

from ._errors import CheckError, InputError
from .families._arguments import integer
from .families._cm import cm_equation
from .families._family import MAX_K, MAX_P_BITS, RING, Family, large_prime_factor
from .fields._absolute import probable_primes

__all__ = ["brezing_weng", "cocks_pinch", "complex_multiplication", "kachisa_schaefer_scott"]

_MAX_FIELD_DEGREE = 64
_MAX_SEARCHED_DEGREE = 16
_MAX_DISCRIMINANT = 10**12
_MAX_R_BITS = MAX_P_BITS // 2 - 48
_COEFFICIENTS = (1, -1, 2, -2, 3, -3)


def brezing_weng(k: int, discriminant: int, conductor: int | None = None, name: str | None = None) -> Family:
    r"""
    Return a family whose ``r`` is a cyclotomic polynomial, by Brezing and Weng's method (DCC 2005).

    INPUT:

    - ``k`` -- the embedding degree
    - ``discriminant`` -- the CM discriminant
    - ``conductor`` -- ``r`` is the cyclotomic polynomial of this order (default: the least that will do)
    - ``name`` -- the family's name (default: ``bw`` and ``k``)

    OUTPUT: of the families that the primitive ``k``-th roots of unity give, one whose ``p`` has the least degree

    EXAMPLES::

        sage: from pairforge.constructions import brezing_weng
        sage: family = brezing_weng(12, 3)                          # BLS12
        sage: family.r, family.trace, 3 * family.p
        (u^4 - u^2 + 1, u + 1, u^6 - 2*u^5 + 2*u^3 + u + 1)
        sage: brezing_weng(12, 3, conductor=18)
        Traceback (most recent call last):
        ...
        InputError: the conductor must be a multiple of 12
    """
    k, D, field = _setting(k, discriminant, conductor)
    return _best_family(name or f"bw{k}", k, D, [field.gen()])


def kachisa_schaefer_scott(
    k: int, discriminant: int, element: Any = None, conductor: int | None = None, name: str | None = None
) -> Family:
    r"""
    Return a family whose ``r`` is the minimal polynomial of an element of a cyclotomic field (Pairing 2008).

    INPUT:

    - ``k``, ``discriminant``, ``conductor`` -- as for :func:`brezing_weng`
    - ``element`` -- an element that generates Sage's ``CyclotomicField(conductor)``, or the list of its
      coefficients, lowest first (default: try every ``a z^i + b z^j`` with ``a`` and ``b`` from -3 to 3)
    - ``name`` -- the family's name (default: ``ks`` and ``k``)

    OUTPUT: the family whose ``p`` has the least degree, and then the least denominator

    EXAMPLES::

        sage: from pairforge.constructions import kachisa_schaefer_scott
        sage: z = CyclotomicField(16).gen()
        sage: family = kachisa_schaefer_scott(16, 1, z - 2 * z^5)   # KSS16
        sage: 61250 * family.r, 35 * family.trace
        (u^8 + 48*u^4 + 625, 2*u^5 + 41*u + 35)
        sage: 343 * kachisa_schaefer_scott(18, 3).r                 # KSS18
        u^6 + 37*u^3 + 343
    """
    if conductor is None and hasattr(element, "parent") and isinstance(element.parent(), NumberField_cyclotomic):
        conductor = lcm(element.parent().gen().multiplicative_order(), _least_conductor(k, discriminant))
    k, D, field = _setting(k, discriminant, conductor)
    if element is None:
        if field.degree() > _MAX_SEARCHED_DEGREE:
            raise InputError(f"a field of degree {field.degree()} is too large to search: give an element")
        pairs = combinations(field.power_basis(), 2)
        elements = [a * x + b * y for x, y in pairs for a, b in product(_COEFFICIENTS, repeat=2)]
        return _best_family(name or f"ks{k}", k, D, [*field.power_basis(), *elements])
    try:
        generator = field(RING(list(element))(field.gen()) if isinstance(element, list | tuple) else element)
    except (TypeError, ValueError, ArithmeticError):
        raise InputError(f"the element must be in {field}, or be a list of rational coefficients") from None
    if (degree := generator.minpoly().degree()) < field.degree():
        raise InputError(f"the element has degree {degree}, and must generate the field of degree {field.degree()}")
    return _best_family(name or f"ks{k}", k, D, [generator])


@probable_primes()
def cocks_pinch(k: int, discriminant: int, r_bits: int | None = None, r: int | None = None) -> dict[str, Any]:
    r"""
    Return a curve with any embedding degree, by Cocks and Pinch's method. ``p`` has about twice the bits of ``r``.

    INPUT:

    - ``k`` -- the embedding degree
    - ``discriminant`` -- the CM discriminant
    - ``r_bits`` -- the size of ``r``, which is then the least such prime that will do; or
    - ``r`` -- the prime itself: 1 modulo ``k``, with ``-discriminant`` a square modulo it

    OUTPUT: as for :func:`complex_multiplication`

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.constructions import cocks_pinch
        sage: C = pairforge.curve(cocks_pinch(10, 7, r_bits=64))
        sage: C.k, C.r.nbits(), (4 * C.p - C.trace^2).squarefree_part()
        (10, 64, 7)
        sage: cocks_pinch(10, 7, r=103)
        Traceback (most recent call last):
        ...
        InputError: r must be 1 modulo k = 10, and is 3
    """
    k, D = integer("k", k, 2, MAX_K), _discriminant(discriminant)
    if (r is None) == (r_bits is None):
        raise InputError("give either r or r_bits")
    order = _least_order(k, D, integer("r_bits", r_bits, 3, _MAX_R_BITS)) if r is None else _order(k, D, r)
    root = GF(order)(-D).sqrt()
    unities = sorted(cyclotomic_polynomial(k).change_ring(GF(order)).roots(multiplicities=False), key=int)
    pairs = [((z + 1).lift_centered(), abs(((z - 1) / root).lift_centered())) for z in unities]
    # Adding multiples of r to the trace and to y keeps both congruences. The smaller multiples come first.
    bound = -1
    while True:
        bound += 1
        shifts = [(i, j) for i, j in product(range(-bound, bound + 1), repeat=2) if max(abs(i), abs(j)) == bound]
        lifts = [(t + i * order, y + j * order) for t, y in pairs for i, j in shifts]
        for norm, trace in sorted((t**2 + D * y**2, t) for t, y in lifts if t and y):
            if norm % 4 == 0 and norm > 12 and (norm // 4).is_pseudoprime():
                return complex_multiplication(norm // 4, trace, order)


@probable_primes()
def complex_multiplication(p: int, trace: int, r: int | None = None) -> dict[str, Any]:
    r"""
    Return a curve over Fp with ``p + 1 - trace`` points, by the CM method with Sage's class polynomials.

    INPUT:

    - ``p`` -- a prime above 3
    - ``trace`` -- ``4 p - trace^2`` must be a square times a discriminant of small class number
    - ``r`` -- a prime factor of the number of points (default: the largest, if the others are small)

    OUTPUT: a mapping with the keys ``p``, ``r``, ``trace``, ``a`` and ``b``

    EXAMPLES::

        sage: from pairforge.constructions import complex_multiplication
        sage: c = complex_multiplication(1009, 13); c["r"]
        997
        sage: EllipticCurve(GF(1009), [c["a"], c["b"]]).order()
        997
        sage: complex_multiplication(1009, 64)
        Traceback (most recent call last):
        ...
        InputError: no curve has this trace: by Hasse's bound its square is at most 4p
    """
    prime, t = _prime("p", p, 5, MAX_P_BITS), ZZ(integer("the trace", trace))
    if t**2 > 4 * prime:
        raise InputError("no curve has this trace: by Hasse's bound its square is at most 4p")
    points = prime + 1 - t
    if r is None and (r := large_prime_factor(points)) is None:
        raise InputError("p + 1 - trace has several large prime factors: give one as r")
    order = _prime("r", r, 2, MAX_P_BITS + 1)
    if points % order:
        raise InputError("r does not divide p + 1 - trace")
    a, b = cm_equation(int(prime), int(t))
    return {"p": prime, "r": order, "trace": t, "a": ZZ(a), "b": ZZ(b)}


def _best_family(name: str, k: int, D: int, elements: Iterable[Any]) -> Family:
    """Conjugates have one minimal polynomial and give the same families, so only one of them is tried."""
    generators = {x.minpoly(): x for x in elements}
    found = [f for r, x in generators.items() if r.degree() == x.parent().degree() for f in _polynomials(k, D, x, r)]
    found.sort(key=lambda f: (f[0].degree(), f[0].denominator(), f[2].degree(), [-c for c in reversed(f[2].list())]))
    for p, r, trace in found:
        with suppress(InputError, CheckError):
            if p.is_irreducible():
                return Family(name, p=p, r=r, trace=trace, k=k, discriminant=D)
    raise InputError(f"this field gives no family with k = {k} whose p can be prime: try another conductor or element")


def _polynomials(k: int, D: int, x: Any, r: Any) -> Iterator[tuple[Any, Any, Any]]:
    """``p``, ``r`` and the trace for each primitive ``k``-th root of unity, as polynomials in ``x``."""
    field = x.parent()
    to_powers = matrix(QQ, [power.vector() for power in x.powers(field.degree())]).inverse()
    order = field.gen().multiplicative_order()
    # The Gauss sum is a square root of -D.
    root = sum(kronecker(-D, n) * field.gen() ** (n * order // D) for n in range(1, D))
    for z in (field.gen() ** (i * order // k) for i in ZZ(k).coprime_integers(k)):
        trace, y = (RING(list(value.vector() * to_powers)) for value in (z + 1, (z - 1) * root / D))
        yield (trace**2 + D * y**2) / 4, RING(r.list()).numerator().change_ring(QQ), trace


def _setting(k: Any, discriminant: Any, conductor: Any) -> tuple[int, int, Any]:
    """The embedding degree, the discriminant, and a cyclotomic field with both their roots."""
    k, D = integer("k", k, 2, MAX_K), _discriminant(discriminant)
    least = _least_conductor(k, D)
    order = least if conductor is None else integer("the conductor", conductor, 1, _MAX_DISCRIMINANT)
    if order % least:
        raise InputError(f"the conductor must be a multiple of {least}")
    if euler_phi(order) > _MAX_FIELD_DEGREE:
        raise InputError(f"the field has degree {euler_phi(order)}, above {_MAX_FIELD_DEGREE}: try cocks_pinch")
    return k, D, CyclotomicField(order)


def _least_conductor(k: Any, discriminant: Any) -> int:
    return lcm(integer("k", k, 2, MAX_K), _discriminant(discriminant))


def _least_order(k: int, D: int, bits: int) -> Any:
    start = 2 ** (bits - 1)
    for n in range(start + (1 - start) % k, 2 * start, k):
        if kronecker(-D, n) == 1 and ZZ(n).is_pseudoprime():
            return ZZ(n)
    raise InputError(f"no prime of {bits} bits is 1 modulo {k} and has -{D} as a square: ask for more bits")


def _order(k: int, D: int, r: Any) -> Any:
    order = _prime("r", r, 3, _MAX_R_BITS)
    if order % k != 1:
        raise InputError(f"r must be 1 modulo k = {k}, and is {order % k}")
    if kronecker(-D, order) != 1:
        raise InputError(f"-{D} is no square modulo r: choose another discriminant")
    return order


def _discriminant(value: Any) -> int:
    size = integer("the size of the discriminant", abs(integer("the discriminant", value)), 1, _MAX_DISCRIMINANT)
    return -int(fundamental_discriminant(-size))


def _prime(name: str, value: Any, least: int, most_bits: int) -> Any:
    n = ZZ(integer(name, value))
    if n < least or n.nbits() > most_bits or not n.is_pseudoprime():
        raise InputError(f"{name} must be a prime of at most {most_bits} bits, and at least {least}")
    return n
