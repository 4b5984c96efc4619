r"""
Line steps in affine coordinates, and the pseudo-sparse form of their lines.

The line of slope ``m`` through ``(x, y)`` has the terms ``yP``, ``-m xP`` and ``m x - y`` (Grewal et al., Section
4.1). Divided by ``yP``, its first term is 1. On an isomorphic curve where ``xP = yP``, its second is ``-m``
(Khandaker et al., Section 3). The three forms differ only in their ``Weights``.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.opcount._value import sage_value
    sage: from pairforge.pairings._affine import affine_tangent, plain_weights
    sage: from pairforge.pairings._setting import setting_of
    sage: C = pairforge.curve("bn254"); s = setting_of(C._parameters)
    sage: Q, weights = plain_weights(s, s.running.values(C.g2), s.fixed.values(C.g1))
    sage: T, line = affine_tangent(s, Q, weights)
    sage: tuple(map(sage_value, T)) == (2 * C.g2).xy()
    True
"""

from typing import Any, NamedTuple

from ..opcount._formula import kernel
from ..twists._group import Affine
from ._lines import Line
from ._setting import Setting


class Weights(NamedTuple):
    """The factors of the slope and of the constant in a line, and the ``a`` of the curve that the walk is on."""

    x: Any
    constant: Any
    a: Any


class Evaluation(NamedTuple):
    """How lines are evaluated: their term in ``y``, which is the same for all, and the weights of the others."""

    y: Any
    weights: Weights


def _along(slope: Any, T: Affine, other_x: Any, weights: Weights) -> tuple[Affine, Any, Any]:
    x, E = slope**2 - T.x - other_x, slope * T.x - T.y
    return Affine(x, E - slope * x), slope * weights.x, E * weights.constant


@kernel
def affine_double(setting: Setting, T: Affine, weights: Weights) -> tuple[Affine, Any, Any]:
    """2 T, and the term in x and the constant of the tangent at T."""
    return _along((3 * T.x**2 + weights.a) / (2 * T.y), T, T.x, weights)


@kernel
def affine_add(setting: Setting, T: Affine, Q: Affine, weights: Weights) -> tuple[Affine, Any, Any]:
    """T + Q, and the term in x and the constant of the line through T and Q."""
    return _along((Q.y - T.y) / (Q.x - T.x), T, Q.x, weights)


def affine_tangent(setting: Setting, T: Affine, at: Evaluation) -> tuple[Affine, Line]:
    T, x, constant = affine_double(setting, T, at.weights)
    return T, Line(at.y, x, constant)


def affine_chord(setting: Setting, T: Affine, Q: Affine, at: Evaluation) -> tuple[Affine, Line]:
    T, x, constant = affine_add(setting, T, Q, at.weights)
    return T, Line(at.y, x, constant)


def plain_weights(setting: Setting, Q: Affine, P: Affine) -> tuple[Affine, Evaluation]:
    """The running point, and how to evaluate lines at the fixed point ``P`` as it is."""
    return Q, Evaluation(P.y, Weights(-P.x, setting.tower.prime.constant(1), setting.running.a))


@kernel
def divide_by_y(setting: Setting, P: Affine) -> tuple[Any, Any]:
    """-x / y and 1 / y."""
    inverse = P.y.inverse()
    return -(P.x * inverse), inverse


@kernel
def equalise(setting: Setting, Q: Affine, P: Affine) -> tuple[Affine, Any, Any]:
    """Move to the isomorphic curve on which P has x = y: the image of Q, 1 / y for that of P, and the new a."""
    inverse = (P.x * P.y).inverse()
    s, inverse_x = inverse * P.x**2, inverse * P.y
    return Affine(Q.x * s**2, Q.y * (s**2 * s)), (inverse_x * P.y) ** 2 * inverse_x, setting.running.a * (s**2) ** 2


def can_equalise(setting: Setting) -> bool:
    """The map must be over Fp, and needs ``x != 0``. If ``a b = 0``, a point with ``x = 0`` has order 2 or 3."""
    group = setting.fixed
    return group.level.below is None and not (group.a and group.b) and group.r > 3


def pseudo_sparse_weights(setting: Setting, Q: Affine, P: Affine) -> tuple[Affine, Evaluation]:
    """The running point, and how to evaluate lines so that their term in ``y`` is 1."""
    one, a = setting.tower.prime.constant(1), setting.running.a
    if not can_equalise(setting):
        x, constant = divide_by_y(setting, P)
        return Q, Evaluation(one, Weights(x, constant, a))
    Q, constant, new_a = equalise(setting, Q, P)
    return Q, Evaluation(one, Weights(-one, constant, new_a if a else a))
