r"""
The steps of Galbraith and Lin's pairings from x-coordinates.

A Miller function is evaluated at a point whose ``y`` is unknown, but whose ``y^2`` is known. So the value is
kept as ``alpha + beta Z``, where the symbol ``Z`` has a known square in the subfield of index 2. A known ``y`` is
the case of a constant ``Z^2``, which gives the conventional steps from the same formulas.

EXAMPLES::

    sage: from pairforge.pairings._xonly_steps import Model, affine_double
    sage: from pairforge.twists._group import Affine
    sage: P = EllipticCurve([0, 17])(2, 5)
    sage: (x, u), _ = affine_double(Model(a=0, g=25), Affine(2, 1))
    sage: (x, 5 * u) == (2 * P).xy()
    True
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..fields._products import fold, karatsuba
from ..opcount._formula import kernel
from ..twists._group import Affine


class Model(NamedTuple):
    """The curve ``g y^2 = x^3 + a x + b``. With ``g`` the square of a point's ``y``, that point is ``(x, 1)``."""

    a: Any
    g: Any


class Target(NamedTuple):
    """The point ``(x, y Z)`` at which lines are evaluated, where ``Z^2 = square``."""

    x: Any
    y: Any
    square: Any


class Split(NamedTuple):
    """``alpha + beta Z``."""

    alpha: Any
    beta: Any


class Jacobian(NamedTuple):
    """The point ``(x / z^2, y / z^3)``."""

    x: Any
    y: Any
    z: Any


class Neighbours(NamedTuple):
    """The terms ``V[i]`` and ``V[i + 1]`` of a Lucas sequence."""

    low: Any
    high: Any


Line = Callable[[Target], Split]


@kernel
def split_square(square: Any, f: Split) -> Split:
    """(alpha + beta Z)^2."""
    cross = f.alpha * f.beta
    return Split((f.alpha + f.beta) * (f.alpha + square * f.beta) - (square + 1) * cross, 2 * cross)


@kernel
def split_product(square: Any, f: Split, h: Split) -> Split:
    """The product of two values alpha + beta Z."""
    return Split(*fold(karatsuba(f, h), [square, 0]))


def _along(model: Model, T: Affine, x: Any, slope: Any) -> tuple[Affine, Line]:
    """The sum of ``T`` and the point at ``x`` on a line through ``T``, and that line."""
    x3 = model.g * slope**2 - T.x - x
    return Affine(x3, slope * (T.x - x3) - T.y), lambda S: Split(slope * (T.x - S.x) - T.y, S.y)


def affine_double(model: Model, T: Affine) -> tuple[Affine, Line]:
    return _along(model, T, T.x, (3 * T.x**2 + model.a) / (2 * (model.g * T.y)))


def affine_add(model: Model, T: Affine, R: Affine) -> tuple[Affine, Line]:
    return _along(model, T, R.x, (T.y - R.y) / (T.x - R.x))


def jacobian(T: Any) -> Jacobian:
    return T if len(T) == 3 else Jacobian(T.x, T.y, T.x**0)


def jacobian_double(model: Model, T: Any) -> tuple[Jacobian, Line]:
    """Appendix B.1, for ``g = 1``."""
    x, y, z = jacobian(T)
    t1, t4 = y**2, z**2
    t2, t5 = 4 * (x * t1), 3 * x**2 + model.a * t4**2
    x3, z3 = t5**2 - 2 * t2, 2 * (y * z)
    twice = Jacobian(x3, t5 * (t2 - x3) - 8 * t1**2, z3)
    return twice, lambda S: Split(t5 * (x - t4 * S.x) - 2 * t1, z3 * t4 * S.y)


def jacobian_add(model: Model, T: Any, R: Affine) -> tuple[Jacobian, Line]:
    """Appendix B.2, for ``g = 1``."""
    x, y, z = jacobian(T)
    t1 = z**2
    t5, t6 = R.x * t1 - x, R.y * (z * t1) - y
    t8, t9 = t5 * t5**2, x * t5**2
    x3, z3 = t6**2 - t8 - 2 * t9, z * t5
    return Jacobian(x3, t6 * (t9 - x3) - y * t8, z3), lambda S: Split(t6 * (R.x - S.x) - z3 * R.y, z3 * S.y)


@dataclass(frozen=True)
class Coordinates:
    """A group law that also gives its lines, each up to a factor free of ``Z``."""

    label: str
    double: Callable[[Model, Any], tuple[Any, Line]]
    add: Callable[[Model, Any, Affine], tuple[Any, Line]]


AFFINE = Coordinates("affine", affine_double, affine_add)
JACOBIAN = Coordinates("jacobian", jacobian_double, jacobian_add)


def _with_line(T: Any, line: Line, values: tuple[Split, ...], targets: tuple[Target, ...]) -> tuple[Any, ...]:
    return T, *(split_product(S.square, f, line(S)) for f, S in zip(values, targets))


@kernel
def tangent_step(law: Coordinates, model: Model, T: Any, values: Any, targets: Any) -> tuple[Any, ...]:
    """2 T, and each value times the tangent at its target."""
    return _with_line(*law.double(model, T), values, targets)


@kernel
def doubling_step(law: Coordinates, model: Model, T: Any, values: Any, targets: Any) -> tuple[Any, ...]:
    """2 T, and each value's square times the tangent at its target."""
    return tangent_step(law, model, T, tuple(split_square(S.square, f) for f, S in zip(values, targets)), targets)


@kernel
def addition_step(law: Coordinates, model: Model, T: Any, R: Affine, values: Any, targets: Any) -> tuple[Any, ...]:
    """T + R, and each value times the chord at its target."""
    return _with_line(*law.add(model, T, R), values, targets)


@kernel
def unitary_trace(square: Any, f: Split) -> Any:
    """The trace of f^(q - 1), which is f's conjugate over f."""
    even, odd = f.alpha**2, square * f.beta**2
    return 2 * (even + odd) / (even - odd)


@kernel
def quotient_trace(g_P: Any, g_Q: Any, f: Split, h: Split) -> Any:
    """The trace of f / h, where each stands for y_P alpha + y_Q beta."""
    first, second = g_P * h.alpha, g_Q * h.beta
    return 2 * (first * f.alpha - second * f.beta) / (first * h.alpha - second * h.beta)


@kernel
def lucas_step(bit: int, trace: Any, V: Neighbours) -> Neighbours:
    """From the index i to 2 i + bit."""
    middle = V.low * V.high - trace
    return Neighbours(middle, V.high**2 - 2) if bit else Neighbours(V.low**2 - 2, middle)


def lucas(trace: Any, n: int) -> Any:
    """``z^n + z^-n`` from ``z + 1 / z``, by a ladder."""
    V = Neighbours(2 * trace**0, trace)
    for bit in f"{abs(n):b}":
        V = lucas_step(int(bit), trace, V)
    return V.low
