r"""
The classes of seeds at which polynomials over Q take integer values, without a fixed divisor.

EXAMPLES::

    sage: from pairforge.families._classes import fixed_divisor, integral_classes
    sage: u = polygen(QQ)
    sage: integral_classes([(u^2 + 1) / 25])
    (25, [7, 18])
    sage: fixed_divisor(u^2 + u + 6, 1, 0)
    2
"""

from collections.abc import Sequence
from typing import Any

from sage.all import GF, ZZ, gcd, lcm

from .._errors import InputError

MAX_CLASSES = 2**12
MAX_DENOMINATOR_BITS = 128


def integral_classes(polynomials: Sequence[Any]) -> tuple[int, list[int]]:
    """The least modulus, and the classes on which every polynomial is an integer."""
    denominator = ZZ(lcm([f.denominator() for f in polynomials]))
    if denominator.nbits() > MAX_DENOMINATOR_BITS:
        raise InputError(f"the family's denominators have more than {MAX_DENOMINATOR_BITS} bits")
    modulus, classes = 1, [0]
    for q in denominator.prime_divisors():
        period, good = _local_classes(polynomials, int(q))
        _limit(len(classes) * len(good))
        inverse = pow(modulus, -1, period)
        classes = [c + modulus * ((g - c) * inverse % period) for c in classes for g in good]
        modulus *= period
    return least_modulus(modulus, classes)


def _local_classes(polynomials: Sequence[Any], q: int) -> tuple[int, list[int]]:
    """The same for one prime of the denominators, by fixing one digit in base ``q`` at a time."""
    u = polynomials[0].parent().gen()
    pending, found, visited = [(0, 1)], [], 0
    while pending:
        start, step = pending.pop()
        _limit(visited := visited + 1)
        shifted = (f(ZZ(start) + ZZ(step) * u) for f in polynomials)
        fractional = next((f for f in shifted if f.denominator() % q == 0), None)
        if fractional is None:
            found.append((start, step))
        else:
            digits = fractional.numerator().change_ring(GF(q, proof=False)).roots(multiplicities=False)
            pending += [(start + step * int(digit), step * q) for digit in digits]
    period = max((step for _, step in found), default=1)
    _limit(sum(period // step for _, step in found))
    return period, [c for start, step in found for c in range(start, period, step)]


def _limit(count: int) -> None:
    if count > MAX_CLASSES:
        raise InputError(f"the family's seeds fall into more than {MAX_CLASSES} classes: substitute one of them for u")


def least_modulus(modulus: int, classes: Sequence[int]) -> tuple[int, list[int]]:
    """The same set of integers, as classes of the least modulus."""
    residues = set(classes)
    for q in map(int, ZZ(modulus).prime_divisors()):
        while modulus % q == 0 and all((c + modulus // q) % modulus in residues for c in residues):
            modulus //= q
            residues = {c % modulus for c in residues}
    return modulus, sorted(residues)


def fixed_divisor(f: Any, modulus: int, residue: int) -> int:
    """The greatest common divisor of the values of ``f`` on a class where they are integers."""
    divisor = ZZ(0)
    # The first degree + 1 values generate all others, by finite differences.
    for i in range(f.degree() + 1):
        divisor = gcd(divisor, ZZ(f(ZZ(residue + i * modulus))))
        if divisor == 1:
            break
    return int(divisor)
