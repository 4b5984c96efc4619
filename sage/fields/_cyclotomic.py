r"""
Squaring in the cyclotomic subgroup, of order ``Phi_k(p)``.

With a sextic twist over Fq, write an element as ``A + B g + C g^2``, where ``g^6 = xi`` is in Fq and
``A``, ``B``, ``C`` are in ``Fq(s)``, ``s = g^3``. Granger and Scott (PKC 2010) square it with three squares
in ``Fq(s)``. The new ``B`` and ``C`` do not depend on ``A``, which is Karabina's compression (Math. Comp.
2013).

EXAMPLES::

    sage: from pairforge.fields._construct import default_tower
    sage: from pairforge.fields._tower import Level
    sage: from pairforge.fields._cyclotomic import SexticBasis, granger_scott_square
    sage: K = default_tower(Level.prime_field(103), 12, 6); basis = SexticBasis(K.generator)
    sage: f = K.constant(list(range(12)))^((103^6 - 1) * (103^2 + 1))
    sage: granger_scott_square(basis, f) == f^2
    True
"""

from collections.abc import Sequence
from typing import NamedTuple

from sage.all import matrix

from ._absolute import absolute, to_sage
from ._element import Constant, Element, double_product
from ._tower import Level

Pair = tuple[Element, Element]


class Compressed(NamedTuple):
    """``B = b0 + b1 s`` and ``C = c0 + c1 s``."""

    b0: Element
    b1: Element
    c0: Element
    c1: Element


class SexticBasis:
    """The basis ``1, g, ..., g^5`` of the top level over Fq."""

    def __init__(self, g: Constant) -> None:
        self.level = g.level
        self.subfield: Level = next(x for x in g.level.levels if 6 * x.dimension == g.level.dimension)
        self.xi = (g**6).descend(self.subfield)
        self.powers = [g**i for i in range(6)]
        field, size = absolute(self.subfield), self.subfield.dimension
        rows = [
            [to_sage(self.subfield.constant(power.values[i : i + size])) for i in range(0, 6 * size, size)]
            for power in self.powers
        ]
        self._dual = [[field.constant(c) for c in column] for column in matrix(rows).inverse().columns()]

    def split(self, x: Element) -> list[Element]:
        coefficients = x.coefficients(self.subfield)
        zero = self.subfield.constant(0)
        return [sum((c * weight for c, weight in zip(coefficients, row)), zero) for row in self._dual]

    def join(self, coefficients: Sequence[Element]) -> Element:
        return sum((c * power for c, power in zip(coefficients, self.powers)), self.level.constant(0))

    def square(self, x0: Element, x1: Element) -> Pair:
        """The square of ``x0 + x1 s``."""
        return x0**2 + self.xi * x1**2, double_product(x0, x1)


def unitary_square(x: Element) -> Element:
    """The square of an element of norm 1 over the level below, which has index 2."""
    a, b = x.parts()
    return x.level.join([2 * a**2 - 1, 2 * (a * b)])


def compress(basis: SexticBasis, x: Element) -> Compressed:
    _, b0, c0, _, b1, c1 = basis.split(x)
    return Compressed(b0, b1, c0, c1)


def compressed_square(basis: SexticBasis, x: Compressed) -> Compressed:
    """``B' = 3 s C^2 + 2 conj(B)`` and ``C' = 3 B^2 - 2 conj(C)``."""
    bb0, bb1 = basis.square(x.b0, x.b1)
    cc0, cc1 = basis.square(x.c0, x.c1)
    return Compressed(3 * (basis.xi * cc1) + 2 * x.b0, 3 * cc0 - 2 * x.b1, 3 * bb0 - 2 * x.c0, 3 * bb1 + 2 * x.c1)


def granger_scott_square(basis: SexticBasis, x: Element) -> Element:
    """``A' = 3 A^2 - 2 conj(A)``, beside the compressed square."""
    a0, _, _, a1, _, _ = basis.split(x)
    aa0, aa1 = basis.square(a0, a1)
    y = compressed_square(basis, compress(basis, x))
    return basis.join([3 * aa0 - 2 * a0, y.b0, y.c0, 3 * aa1 + 2 * a1, y.b1, y.c1])


def decompression_denominator(basis: SexticBasis, x: Compressed) -> Element:
    """The norm of ``B``. It vanishes only for the element 1."""
    return x.b0**2 - basis.xi * x.b1**2


def decompress(basis: SexticBasis, x: Compressed, inverse_denominator: Element) -> Element:
    """
    Recover ``A = 1 + (s C^2 + conj(B) - B) / B``.

    Dividing by all of ``B``, where Karabina divides by ``b0``, leaves no special case: at ``B = 0`` the
    inverse is taken as 0, and ``A = 1`` is right.
    """
    cc0, cc1 = basis.square(x.c0, x.c1)
    n0, n1 = basis.xi * cc1, cc0 - 2 * x.b1
    a0 = (n0 * x.b0 - basis.xi * (n1 * x.b1)) * inverse_denominator + 1
    a1 = (n1 * x.b0 - n0 * x.b1) * inverse_denominator
    return basis.join([a0, x.b0, x.c0, a1, x.b1, x.c1])
