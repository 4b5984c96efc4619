"""
Where formulas for points, lines and towers are tried: in free variables, and on a reader's curve.

The library's formulas are plain functions, so they run unchanged on rational functions over Q. An identity
there holds in every field in which its denominators do not vanish.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

from sage.all import QQ, PolynomialRing

from .._curve import Curve
from ..fields._absolute import absolute, to_sage
from ..fields._element import Scalar
from ..fields._tower import Level
from ..opcount._formula import substitute
from ..opcount._graph import trace
from ..opcount._prove import run_symbolically
from ..pairings import _affine, _lines
from ..pairings._setting import setting_of
from ..twists._group import Affine, Projective
from ._findings import Check

#: Holds the integers that a formula multiplies by. They come back out with their signs, whatever the scene's field.
_SMALL_INTEGERS = Level.prime_field(2**61 - 1)


def variables(names: str) -> Any:
    return PolynomialRing(QQ, names.split()).fraction_field().gens()


def in_powers(coefficients: Sequence[Any], x: Any) -> Any:
    return sum(c * x**i for i, c in enumerate(coefficients))


@dataclass(frozen=True)
class Scene:
    """``T`` and ``Q`` are on a twist whose root is ``w``, ``P`` is on the curve, and ``z`` is any unit."""

    degree: int
    type: str
    w: Any
    z: Any
    T: Affine
    Q: Affine
    P: Affine
    where: str
    witness: dict[str, Any]

    def equal(self, check: Check, claimed: Any, actual: Any, text: str) -> bool:
        return check.equal(claimed, actual, f"{text}, {self.where}", **self.witness)

    def coefficient(self, point: Sequence[Any]) -> Any:
        """The ``b`` of the curve ``y^2 = x^3 + b`` through a point or, for a quartic twist, the ``a``."""
        x, y = point
        return y**2 - x**3 if self.degree == 6 else (y**2 - x**3) / x

    @property
    def curve_coefficient(self) -> Any:
        """That of the curve whose twist passes through ``T``."""
        return self.coefficient(self.T) * self.w ** (self.degree if self.type == "D" else -self.degree)

    @property
    def setting(self) -> Any:
        """As much of a setting as the library's line formulas read."""
        c = self.coefficient(self.T)
        running = SimpleNamespace(a=0, b=c) if self.degree == 6 else SimpleNamespace(a=c, b=0)
        return SimpleNamespace(running=running, twist=SimpleNamespace(root=self.w), multiplies=self.type == "M")

    @property
    def homogeneous(self) -> Projective:
        return Projective(self.T.x * self.z, self.T.y * self.z, self.z)

    def untwisted(self, point: Sequence[Any]) -> Affine:
        c = self.w if self.type == "D" else 1 / self.w
        return Affine(point[0] * c**2, point[1] * c**3)

    def textbook(self, other: Affine) -> tuple[Any, ...]:
        """By chord and tangent on the curve itself: the untwisted ``T + other``, and the line's value at ``P``."""
        (x1, y1), (x2, y2) = self.untwisted(self.T), self.untwisted(other)
        a = 0 if self.degree == 6 else self.curve_coefficient
        slope = (3 * x1**2 + a) / (2 * y1) if other is self.T else (y2 - y1) / (x2 - x1)
        x3 = slope**2 - x1 - x2
        return x3, slope * (x1 - x3) - y1, self.P.y - y1 - slope * (self.P.x - x1)

    def library_tangent(self) -> Any:
        """The library's homogeneous doubling step. It says where to reduce, so it needs elements of its own kind."""
        setting, wrap = self.setting, partial(Scalar, _SMALL_INTEGERS)
        setting.running.b = wrap(setting.running.b)
        step = _lines.double_with_tangent(setting, *substitute((self.homogeneous, self.P), wrap))
        return substitute(step, Scalar.unwrap)

    def library(self, other: Affine) -> tuple[Any, ...]:
        """The same, by the library's affine step."""
        setting = self.setting
        at = _affine.Evaluation(self.P.y, _affine.Weights(-self.P.x, 1, setting.running.a))
        step = _affine.affine_tangent(setting, self.T, at) if other is self.T else None
        point, line = step or _affine.affine_chord(setting, self.T, other, at)
        return *self.untwisted(point), _lines.line_value(setting, line) / (self.w**3 if setting.multiplies else 1)


def needs_twist(check: Check, curve: Curve, degree: int, type: str) -> None:
    twist = curve._pairing_parameters.twist
    name = {4: "quartic", 6: "sextic"}[degree]
    check.needs((twist.degree, twist.type) == (degree, type), f"a curve with a {name} twist of type {type}")


def scenes(check: Check, curve: Curve, P: Any, Q: Any, degree: int, type: str) -> Iterator[Scene]:
    """The general scene, and then that of the points, with ``T = 2 Q``."""
    needs_twist(check, curve, degree, type)
    x, y, x2, y2, xP, yP, w, z = variables("x y x2 y2 xP yP w z")
    yield Scene(degree, type, w, z, Affine(x, y), Affine(x2, y2), Affine(xP, yP), "in free variables", {})
    field = absolute(curve._pairing_parameters.tower)
    points = (Affine(*(field.element(curve.coefficients(c)) for c in point.xy())) for point in (2 * Q, Q, P))
    T, second, fixed = points
    root = to_sage(curve._pairing_parameters.twist.root)
    yield Scene(degree, type, root, second.y, T, second, fixed, "at the points", {"P": P, "Q": Q})


def step_is_right(check: Check, s: Scene, other: Affine, step: Sequence[Any]) -> None:
    """Test a point of the twist and a line's value against the textbook's."""
    x, y, line = step
    s.equal(check, (*s.untwisted((x, y)), line), s.textbook(other), "the point and the line are the textbook's")


def library_agrees(check: Check, s: Scene, other: Affine) -> None:
    s.equal(check, s.library(other), s.textbook(other), "so are those of the library's affine step")


def needs_tower(check: Check, curve: Curve, degrees: list[int], type: str) -> None:
    """The paper's shape of tower, in which the top generator is the twist's root."""
    needs_twist(check, curve, 6 if 3 in degrees else 4, type)
    top = curve._pairing_parameters.tower
    is_nested = all(level.is_binomial for level in top.levels) and top.tail[0] == top.base.generator
    is_shaped = [level.degree for level in top.levels[1:]] == degrees
    has_root = curve._pairing_parameters.twist.root == top.generator
    check.needs(is_shaped and is_nested and has_root, f"the paper's tower, of degrees {degrees}")


def library_product(curve: Curve, names: str, product: Callable[..., Any]) -> tuple[Any, list[Any]]:
    """
    Free variables over the twist's field, and the coefficients that the library's graph gives for them.

    ``product`` takes the setting, a dense element made of the first variables, and the other variables.
    """
    setting = setting_of(curve._pairing_parameters)
    level, size = setting.twist.level, setting.twist.degree
    inputs = PolynomialRing(absolute(level).field, names.split(), implementation="generic").gens()
    graph = trace(lambda *x: [product(setting, setting.tower.assemble(x[:size]), *x[size:])], [level] * len(inputs))
    return inputs, run_symbolically(graph.expanded(level), level, inputs)


def nonresidue(curve: Curve) -> Any:
    """The element of the twist's field of which the twist's root is a root."""
    twist = curve._pairing_parameters.twist
    return to_sage((twist.root**twist.degree).descend(twist.level))


class Textbook:
    """Sage's own Miller functions and lines of multiples of ``Q``, at ``P``, on the curve over Fp^k."""

    def __init__(self, curve: Curve, P: Any, Q: Any) -> None:
        self.curve, self._given = curve, (P, Q)
        self.Q = curve.untwist(Q)
        self.P = self.Q.curve()(*P.xy())

    def multiple(self, n: int) -> Any:
        return self.curve.untwist(n % self.curve.r * self._given[1])

    def miller(self, n: int) -> Any:
        return self.Q._miller_(self.P, n)

    def line(self, m: int, n: int) -> Any:
        """The line through ``[m] Q`` and ``[n] Q``."""
        return self.multiple(m)._line_(self.multiple(n), self.P)

    def reduced(self, f: Any) -> Any:
        half = self.curve._pairing_parameters.k // 2
        return (f.frobenius(half) / f) ** ((self.curve.p**half + 1) // self.curve.r)

    def predicted(self) -> Any:
        """The power of PARI's Tate pairing that the optimal ate pairing must be."""
        parameters, (P, Q) = self.curve._pairing_parameters, self._given
        value = self.curve._reference.pairing(parameters.g1.coordinates(P), parameters.g2.coordinates(Q))
        return self.curve.element(value)
