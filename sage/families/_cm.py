r"""
Equations with a given number of points, by complex multiplication.

EXAMPLES::

    sage: from pairforge.families._cm import cm_equation
    sage: a, b = cm_equation(1009, 25)
    sage: EllipticCurve(GF(1009), [a, b]).trace_of_frobenius()
    25
    sage: cm_equation(103, 7)
    (0, 5)
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from math import isqrt
from typing import Any

from sage.all import GF, ZZ, hilbert_class_polynomial, kronecker, pari

from .._errors import InputError

MAX_CLASS_NUMBER = 1000
_MAX_DISCRIMINANT = 10**10
_FACTORED_BITS = 128
#: Below this PARI counts points at once.
_COUNTED_BITS = 64
_TEST_POINTS = 16


def easy_factors(n: int) -> Any:
    """The factorisation of a small number; of a large one, its small primes and the rest."""
    return ZZ(n).factor() if ZZ(n).nbits() <= _FACTORED_BITS else ZZ(n).factor(limit=2**22)


def fundamental_part(n: int) -> int | None:
    """The ``D`` of the field of ``sqrt(-n)``, whose discriminant is ``-D``. None if ``n`` is too hard to factor."""
    odd = [q for q, e in easy_factors(n) if e % 2 and not q.is_square()]
    if not all(q.is_pseudoprime() for q in odd):
        return None
    core = int(ZZ.prod(odd))
    return core if core % 4 == 3 else 4 * core


def is_singular(p: int, a: int, b: int) -> bool:
    return (4 * a**3 + 27 * b**2) % p == 0


def count_trace(p: int, a: int, b: int) -> int:
    return int(pari.ellinit([a, b], p).ellap())


def has_trace(p: int, trace: int, a: int, b: int) -> bool:
    """Whether the curve has ``p + 1 - trace`` points: counted for a small ``p``, else tested on it and its twist."""
    if is_singular(p, a, b) or trace * trace > 4 * p:
        return False
    if p.bit_length() <= _COUNTED_BITS:
        return count_trace(p, a, b) == trace
    for x in range(1, _TEST_POINTS + 1):
        # The twist by d has a point over x, and is the curve itself if d is a square.
        if d := (x**3 + a * x + b) % p:
            twist = pari.ellinit([a * d**2 % p, b * d**3 % p], p)
            if len(twist.ellmul([d * x % p, d**2 % p], p + 1 - kronecker(d, p) * trace)) != 1:
                return False
    return True


def cm_equation(p: int, trace: int, a: int | None = None, b: int | None = None) -> tuple[int, int]:
    """
    The ``(a, b)`` of a curve over Fp with this trace, keeping ``a`` or ``b`` if one is given and can be kept.

    With discriminant 3 or 4 one coefficient is 0, and the other is the least. Else ``a = -3`` if possible.
    """
    p, trace = int(p), int(trace)
    norm = 4 * p - trace**2
    if norm <= 0:
        raise InputError("no curve has this trace: its square must be below 4p")
    if _is_square(3 * norm) or (trace == 0 and p % 12 == 5):
        return next((0, c) for c in count(1) if has_trace(p, trace, 0, c))
    if _is_square(norm) or (trace == 0 and p % 4 == 3):
        return next((c, 0) for c in count(1) if has_trace(p, trace, c, 0))
    field = GF(p, proof=False)
    for position, wanted in ((0, a), (1, b), (0, -3)):
        for model in _models(p, trace) if wanted and wanted % p else ():
            # Scaling by c multiplies a by c^2 and b by c^3, and twists the curve unless c is a square.
            for c in sorted(map(field, (field(wanted) / model[position]).nth_root(2 + position, all=True))):
                equation = int(model[0] * c**2), int(model[1] * c**3)
                if has_trace(p, trace, *equation):
                    return equation
    first = next(_models(p, trace))
    equations = ((int(first[0] * c**2), int(first[1] * c**3)) for c in count(1))
    return next(equation for equation in equations if has_trace(p, trace, *equation))


def _is_square(n: int) -> bool:
    return isqrt(n) ** 2 == n


def _models(p: int, trace: int) -> Iterator[tuple[Any, Any]]:
    return ((3 * j / (1728 - j), 2 * j / (1728 - j)) for j in _invariants(p, trace))


@lru_cache(maxsize=8)
def _invariants(p: int, trace: int) -> list[Any]:
    """The j-invariants with this trace, up to sign, whose endomorphism ring is maximal."""
    if trace == 0:
        # A curve with complex multiplication is supersingular wherever p is inert.
        discriminant: int | None = next(d for d in count(7, 4) if ZZ(d).is_prime() and kronecker(-d, p) == -1)
    else:
        discriminant = fundamental_part(4 * p - trace**2)
    if not discriminant or discriminant > _MAX_DISCRIMINANT or pari(-discriminant).qfbclassno() > MAX_CLASS_NUMBER:
        named = f" -{discriminant}" if discriminant else ""
        raise InputError(
            f"the CM discriminant{named} is too large to construct the curve: its class number may be at most "
            f"{MAX_CLASS_NUMBER}. If you have the equation, pin a and b"
        )
    field = GF(p, proof=False)
    roots = pari(hilbert_class_polynomial(-discriminant)).polrootsmod(p)
    return sorted(field(root.lift()) for root in roots)
