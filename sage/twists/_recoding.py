r"""
A secret scalar as short digits, by rounding in the lattice of an endomorphism.

The scalar ``s`` becomes *parts* ``k[i]`` in ``[0, 2^length)``. A bit 1 of a part stands for +1 and a bit 0 for -1,
so that ``s = sum((2 k[i] - 2^length + 1) eigenvalue^i)`` modulo ``r``. No digit is zero, and the lattice absorbs
signs and parities: nothing is corrected afterwards.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.twists._recoding import recoding_of
    sage: recoding = recoding_of(pairforge.curve("bls12-381")._parameters, "g2")
    sage: recoding.length, recoding.shape
    (64, Shape(block=4, window=1))
    sage: recoding.psi.scalar([2 * k - 2^64 + 1 for k in recoding.parts(2024)])
    2024
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sage.all import QQ, ZZ, matrix, vector

from .._errors import require
from ._endomorphism import Endomorphism, Vector, endomorphism_of, per_group, short_relations
from ._parameters import Parameters
from ._scalar import DOUBLING_COST, IMAGE_COST, Operations, public_multiple

#: Estimates are fractions of whole limbs, with one limb more than the scalar.
LIMB_BITS = 32
#: For all blocks together. The tables are on the stack.
_MOST_ENTRIES = 32
#: A look-up reads every entry, each for this much of an addition.
_ENTRY_COST = 0.012


class Shape(NamedTuple):
    """One addition consumes ``window`` bits of each of ``block`` parts."""

    block: int
    window: int

    @property
    def entries(self) -> int:
        """The size of a table. The top bit is a sign."""
        return 2 ** (self.block * self.window - 1)


@dataclass(frozen=True, eq=False)
class Recoding:
    """The parts are ``start + s step - sum(c[j] basis[j])``, with ``c[j] = (s slopes[j] + shifts[j]) >> precision``."""

    psi: Endomorphism
    shape: Shape
    length: int
    basis: tuple[Vector, ...]
    start: Vector
    step: Vector
    slopes: Vector
    shifts: Vector
    precision: int

    @property
    def columns(self) -> int:
        return self.length // self.shape.window

    @property
    def blocks(self) -> int:
        return len(self.basis) // self.shape.block

    def parts(self, scalar: int) -> list[int]:
        s = int(scalar) % self.psi.r
        nearest = [(s * slope + shift) >> self.precision for slope, shift in zip(self.slopes, self.shifts)]
        return [
            start + s * step - sum(c * entry for c, entry in zip(nearest, column))
            for start, step, column in zip(self.start, self.step, zip(*self.basis))
        ]

    def digits(self, scalar: int) -> list[int]:
        """For each column from the top, and each block: an index into its table, and 1 to add or 0 to subtract."""
        (block, window), entries, parts, digits = self.shape, self.shape.entries, self.parts(scalar), []
        for position in reversed(range(0, self.length, window)):
            for first in range(0, len(parts), block):
                bits = sum((k >> position) % 2**window << i * window for i, k in enumerate(parts[first:][:block]))
                digits += [bits - entries, 1] if bits >= entries else [entries - 1 - bits, 0]
        return digits

    def prove(self) -> None:
        """Check, for every scalar at once, that the parts give the scalar and keep their bound."""
        psi, ones = self.psi, 2**self.length - 1
        require(not any(map(psi.scalar, self.basis)), "a basis vector is not in the lattice")
        require(
            psi.scalar([2 * c - ones for c in self.start]) == 0 and psi.scalar([2 * c for c in self.step]) == 1,
            "the parts do not give the scalar",
        )
        # A part is linear in s and in the fractions that the shifts drop, so its extremes are at the corners.
        basis = matrix(QQ, self.basis)
        at_zero = vector(self.start) - vector(self.shifts) * basis / 2**self.precision
        drift = (vector(self.step) - vector(self.slopes) * basis / 2**self.precision) * (psi.r - 1)
        for middle, change, column in zip(at_zero, drift, basis.columns()):
            lowest, highest = (middle + sum(pick(0, x) for x in (change, *column)) for pick in (min, max))
            require(lowest > -1 and highest < ones + 1, f"a part can leave [0, 2^{self.length})")


def _cheapest_shape(dimension: int, bits: int) -> Shape:
    def cost(shape: Shape) -> float:
        columns, blocks = -(-bits // shape.window), dimension // shape.block
        tables = shape.entries * (1 + IMAGE_COST * (blocks - 1)) + (shape.block - 1) * shape.window
        return tables + columns * (blocks * (1 + _ENTRY_COST * shape.entries) + shape.window * DOUBLING_COST)

    shapes = [Shape(int(block), window) for block in ZZ(dimension).divisors() for window in range(1, 6)]
    return min((s for s in shapes if s.entries * dimension // s.block <= max(_MOST_ENTRIES, dimension)), key=cost)


@per_group
def recoding_of(parameters: Parameters, label: str) -> Recoding:
    """The proved recoding for ``"g1"``, ``"g2"`` or ``"gt"``."""
    psi = endomorphism_of(parameters, label)
    r, n = psi.r, psi.dimension
    rows = short_relations(r, psi.eigenvalue, n)
    basis, precision = matrix(QQ, rows), LIMB_BITS * (-(-r.bit_length() // LIMB_BITS) + 1)
    width = max(sum(map(abs, column)) for column in zip(*rows))
    # The margin is for the error of the estimates.
    bits = (width + (width >> (LIMB_BITS - 3))).bit_length()
    shape = _cheapest_shape(n, bits)
    length = -(-bits // shape.window) * shape.window
    ones = 2**length - 1

    def rounded(scalar: int, corner: Any) -> tuple[Vector, Vector]:
        """A vector for half the scalar in the cell at this corner, and its coordinates there."""
        target = vector(QQ, [scalar * pow(2, -1, r) % r] + [0] * (n - 1))
        fractions = vector(c - c.floor() for c in basis.solve_left(target - corner))
        return tuple(map(int, corner + fractions * basis)), tuple(int(c * 2**precision) for c in fractions)

    step, slopes = rounded(1, vector([0] * n))
    start, shifts = rounded(psi.scalar([ones] * n), (vector([ones] * n) - sum(basis.rows())) / 2)
    recoding = Recoding(psi, shape, length, rows, start, step, slopes, shifts, precision)
    recoding.prove()
    return recoding


def secret_multiple(group: Operations, recoding: Recoding, base: Any, digits: Any) -> Any:
    """The multiple of the base that ``Digits`` give. The operations do not depend on them."""
    table, (block, window) = _table(group, recoding, base), recoding.shape
    # A second block gets a table of its own. More would take too much stack, so their entries are mapped as needed.
    second = [recoding.psi.apply(block, entry) for entry in table] if recoding.blocks > 1 else []
    total = None
    for column in range(recoding.columns):
        for _ in range(window if column else 0):
            total = group.double(total)
        for i in range(recoding.blocks):
            entry = digits.choose(second if i % 2 else table)
            entry = digits.choose([group.negate(entry), entry])
            entry = recoding.psi.apply(block * (i - i % 2), entry) if i > 1 else entry
            total = entry if total is None else group.add(total, entry)
    return total


def _table(group: Operations, recoding: Recoding, base: Any) -> list[Any]:
    """The first block's sums with a top bit 1. Setting another bit adds twice what it stands for."""
    psi, (block, window) = recoding.psi, recoding.shape
    first = psi.images(base, block)[-1]
    for lowest in psi.images(public_multiple(group, [1 - 2**window], [base]), block - 1) if block > 1 else ():
        first = group.add(first, lowest)
    doubles = [group.double(base)]
    while len(doubles) < window:
        doubles.append(group.double(doubles[-1]))
    table = [first]
    steps = [step for part in zip(*(psi.images(x, block) for x in doubles)) for step in part]
    for step in steps[:-1]:
        table += [group.add(entry, step) for entry in table]
    return table
