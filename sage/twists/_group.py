r"""
A group of prime order on ``y^2 = x^3 + a x + b``, over one level of a tower.

EXAMPLES::

    sage: import pairforge
    sage: G = pairforge.curve("bn:1")._parameters.g1
    sage: G.r * G.generator == 0 and G.point(*G.coordinates(G.generator)) == G.generator
    True
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from sage.all import EllipticCurve

from .._errors import InputError
from ..fields._absolute import absolute, probable_primes, to_sage
from ..fields._element import Constant
from ..fields._tower import Level
from ..opcount._formula import Variable, bundle
from ..opcount._value import Value


class Affine(NamedTuple):
    x: Any
    y: Any


class Projective(NamedTuple):
    """The point ``(x / z, y / z)``. Infinity is ``(0, 1, 0)``."""

    x: Any
    y: Any
    z: Any


@dataclass(frozen=True, eq=False)
class Group:
    """``label`` is ``"g1"`` or ``"g2"``. ``curve`` and ``generator`` are Sage's."""

    label: str
    a: Constant
    b: Constant
    curve: Any
    r: int
    cofactor: int
    generator: Any

    @property
    def level(self) -> Level:
        return self.a.level

    def variable(self, kind: Any = Affine) -> Variable:
        """Stands for a point while tracing."""
        return Variable(bundle(kind, self.level))

    def point(self, x: Sequence[int], y: Sequence[int]) -> Any:
        field = absolute(self.level)
        return self.curve(field.element(x), field.element(y))

    def coordinates(self, point: Any) -> tuple[list[int], list[int]]:
        """The coefficients of ``x`` and of ``y``. Infinity is all zeros."""
        x, y = point.xy() if point else (0, 0)
        return absolute(self.level).coefficients(x), absolute(self.level).coefficients(y)

    def values(self, point: Any) -> Affine:
        """A finite Sage point, for formulas to run on."""
        return Affine(*(Value.from_sage(self.level, c) for c in point.xy()))

    def on_curve(self, point: Any, name: str) -> Any:
        """The point on our curve. The user's own copy of the curve will do, over a field with the same modulus."""
        other = point.curve() if hasattr(point, "curve") else None
        if other is self.curve:
            return point
        if other is None or _description(other) != _description(self.curve):
            raise InputError(f"{name} must be a point of the curve that {self.label} lies on")
        if not point:
            return self.curve(0)
        return self.curve(
            [self.curve.base_field()(c.polynomial().list() if self.level.below else int(c)) for c in point.xy()]
        )

    def member(self, point: Any, name: str) -> Any:
        """The same, for a point that must be in the group."""
        point = self.on_curve(point, name)
        # PARI directly: Sage may trust an order that was cached on the point.
        if point and len(self.curve.pari_curve().ellmul(list(point.xy()), self.r)) != 1:
            raise InputError(f"{name} is on the curve, but not in the subgroup of order r")
        return point


def _description(curve: Any) -> Any:
    field = curve.base_ring()
    if not field.is_finite() or not hasattr(curve, "a_invariants") or not hasattr(field, "modulus"):
        return None
    polynomials = [field.modulus(), *(c.polynomial() for c in curve.a_invariants())]
    return field.characteristic(), [list(map(int, f)) for f in polynomials]


@probable_primes()
def sage_curve(a: Constant, b: Constant) -> Any:
    return EllipticCurve(absolute(a.level).field, [to_sage(a), to_sage(b)])


def small_points(level: Level, curve: Any) -> Iterator[Any]:
    """Points by increasing ``x``, each with the ``y`` whose highest coefficients are the smaller."""
    field = absolute(level)
    for n in count():
        if n == level.p**level.dimension:
            return
        x = field.element([n // level.p**i % level.p for i in range(level.dimension)])
        yield from points_over(level, curve, x)[:1]


def points_over(level: Level, curve: Any, x: Any) -> list[Any]:
    """The points with this ``x``, first the one whose ``y`` has the smaller highest coefficients."""
    square = x**3 + curve.a4() * x + curve.a6()
    if not square.is_square():
        return []
    y = square.sqrt()
    return [curve(x, root) for root in sorted({y, -y}, key=lambda root: absolute(level).coefficients(root)[::-1])]


def first_generator(level: Level, curve: Any, order: int, r: int) -> Any:
    """The first small point that the cofactor sends to one of order ``r``."""
    cofactor = order // r
    while cofactor % r == 0:
        cofactor //= r
    point = next(multiple for small in small_points(level, curve) if (multiple := cofactor * small))
    while r * point:
        point = r * point
    return point
