r"""
The part of a seed search that workers run: listing seeds by weight, sieving them and testing what is left.

A seed's weight is the number of non-zero digits of its non-adjacent form (NAF), the least that any signed binary
form has. Nothing here imports Sage, so a worker starts at once and stays small.

EXAMPLES::

    sage: from pairforge.families._sieve import blocks, signed_binary
    sage: [n for block in blocks(2r, 10r, 20r, 4r) for n in block.numbers()]
    [10, 12, 14, 15, 17, 18, 20]
    sage: signed_binary(-15)
    '-2^4+1'
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import comb
from typing import Any, NamedTuple

from gmpy2 import is_bpsw_prp, mpz

from ._digits import signed_digits


def signed_binary(n: int) -> str:
    digits = enumerate(signed_digits(n))
    terms = [("+" if digit > 0 else "-") + (f"2^{i}" if i > 1 else str(2**i)) for i, digit in digits if digit]
    return "".join(reversed(terms)).removeprefix("+") or "0"


class Block(NamedTuple):
    """The numbers ``head + tail``, for each NAF ``tail`` with ``weight`` non-zero digits among its ``length``."""

    head: int
    weight: int
    length: int

    def size(self) -> int:
        return comb(self.length - self.weight + 1, self.weight) << self.weight if self.weight else 1

    def reach(self) -> int:
        """The largest tail: 101010... for as long as the weight lasts."""
        return (4**self.weight - 1) // 3 << self.length - 2 * self.weight + 1 if self.weight else 0

    def parts(self) -> list[Block]:
        """One block for each choice of the next digit, in increasing order."""
        head, weight, places = self.head, self.weight - 1, range(2 * self.weight - 2, self.length)
        below = [Block(head - (1 << i), weight, i - 1) for i in reversed(places)]
        return below + [Block(head + (1 << i), weight, i - 1) for i in places]

    def numbers(self) -> list[int]:
        """In increasing order."""
        if self.weight == 1:
            powers = [1 << i for i in range(self.length)]
            return [self.head - power for power in reversed(powers)] + [self.head + power for power in powers]
        return [n for part in self.parts() for n in part.numbers()] if self.weight else [self.head]


def blocks(weight: int, low: int, high: int, most: float) -> Iterator[Block]:
    """The numbers of one weight from ``low`` to ``high``, in increasing order, at most ``most`` to a block."""
    length = high.bit_length() + 1
    pending = [Block(0, weight, length)] if 2 * weight - 1 <= length else []
    while pending:
        block = pending.pop()
        first, last = block.head - block.reach(), block.head + block.reach()
        if low <= first and last <= high and block.size() <= most:
            yield block
        elif low <= last and first <= high:
            pending += reversed(block.parts())


class Polynomial(NamedTuple):
    """Its integer coefficients, highest first, are over one denominator."""

    coefficients: tuple[int, ...]
    denominator: int

    def numerator_at(self, seed: Any) -> Any:
        value = 0
        for coefficient in self.coefficients:
            value = value * seed + coefficient
        return value

    def at(self, seed: Any) -> Any:
        """The value, or ``None`` if it is no integer."""
        value, remainder = divmod(self.numerator_at(seed), self.denominator)
        return None if remainder else value


class Condition(NamedTuple):
    """A value must be an integer; and prime, of this size, and in these classes, where they are given."""

    polynomial: Polynomial
    prime: bool = True
    bits: int | None = None
    congruences: tuple[tuple[int, int], ...] = ()

    def admits(self, value: Any) -> bool:
        """All but the test for a prime."""
        if value is None or (self.prime and value < 2) or self.bits not in (None, value.bit_length()):
            return False
        return all(value % modulus == residue for modulus, residue in self.congruences)


@dataclass(frozen=True)
class Sieve:
    """
    ``filters`` pairs a modulus with the residues of the seeds that fail a condition. Up to ``small`` a value may
    itself be one of the sieve's primes, so those seeds are tested one by one.
    """

    conditions: tuple[Condition, ...]
    filters: tuple[tuple[int, frozenset[int]], ...]
    small: int

    def batch_size(self, seed: int) -> int:
        """About a tenth of a second's work on seeds of this size, so that results and interrupts come soon."""
        bits = min(c.polynomial.numerator_at(seed).bit_length() for c in self.conditions if c.prime)
        return max(2**8, 2**32 // max(bits, 2**8) ** 2)

    def run(self, batch: Sequence[Block]) -> list[int]:
        """The seeds of either sign that meet the conditions, by increasing size, the positive one first."""
        sizes = [n for block in batch for n in block.numbers()]
        seeds = sizes + [-n for n in sizes if n]
        unsieved = [u for u in seeds if abs(u) <= self.small] if sizes[0] <= self.small else []
        for modulus, excluded in self.filters:
            seeds = [u for u in seeds if u % modulus not in excluded]
        return sorted(filter(self.accepts, {*seeds, *unsieved}), key=lambda u: (abs(u), u < 0))

    def accepts(self, seed: int) -> bool:
        u, primes = mpz(seed), []
        for condition in self.conditions:
            value = condition.polynomial.at(u)
            if not condition.admits(value):
                return False
            if condition.prime:
                primes.append(value)
        return all(map(is_bpsw_prp, sorted(primes)))
