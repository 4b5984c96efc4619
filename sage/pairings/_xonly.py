r"""
Traces of the Tate, ate and Weil pairings, from points that may be given by their x-coordinates alone.

A *point* here is a bare ``x``, or an ``Affine``. The trace is to the subfield of index 2, of ``q`` elements.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.pairings._xonly import pairing_trace
    sage: C = pairforge.curve("bn:1"); parameters = C._parameters
    sage: P, Q = parameters.g1.values(C.g1), parameters.g2.values(C.g2)
    sage: t = pairing_trace(parameters, "tate", "jacobian", P.x, Q.x); e = C.pairing(C.g1, C.g2, kind="tate")
    sage: parameters.tower.embed(t).to_sage() == e + 1 / e
    True
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..fields._element import Constant, Element, as_constant
from ..opcount._formula import routine
from ..twists._group import Affine, Group
from ..twists._group_law import y_squared
from ..twists._parameters import PairingParameters
from ._miller import schedule
from ._setting import Setting, setting_of
from ._xonly_steps import (
    AFFINE,
    JACOBIAN,
    Coordinates,
    Model,
    Split,
    Target,
    addition_step,
    doubling_step,
    lucas,
    quotient_trace,
    split_product,
    split_square,
    tangent_step,
    unitary_trace,
)


class Frame(NamedTuple):
    """A curve on which the running point is known in full, that point, and where the lines are evaluated."""

    model: Model
    point: Affine
    target: Target


def abscissa(point: Any) -> Any:
    return point if isinstance(point, Element) else point.x


def squared_scale(scale: Any) -> Constant:
    """The square of a twist's root or of its inverse, in the subfield of index 2 if that is a level of the tower."""
    top = scale.level
    return as_constant(scale**2).descend(top.subfield(top.dimension // 2) or top)


def target_at(group: Group, x: Any) -> Target:
    """The point with this ``x`` on the group's curve. ``Z`` is its ``y``."""
    return Target(x, group.level.prime.constant(1), y_squared(group, x))


def plain_frame(group: Group, point: Any, target: Target) -> Frame:
    """For a running point that is known in full: Lemma 5."""
    return Frame(Model(group.a, group.level.prime.constant(1)), Affine(*point), target)


def ratio_frame(group: Group, x: Any, target: Target) -> Frame:
    """Every ``y`` divided by that of the running point: Lemma 2."""
    g = y_squared(group, x)
    return Frame(Model(group.a, g), Affine(x, group.level.constant(1)), target._replace(square=target.square / g))


def isomorphic_frame(group: Group, x: Any, target: Target) -> Frame:
    """The image under ``(x, y) -> (w^2 x, w^3 y)``, where ``w`` is the running point's ``y``: only ``w^2`` is left."""
    g = y_squared(group, x)
    h = g**2
    image = Target(g * target.x, target.y, g * h * target.square)
    return Frame(Model(group.a * h, group.level.prime.constant(1)), Affine(g * x, h), image)


def walk(law: Coordinates, frame: Frame, n: int, r: int, targets: Sequence[Target]) -> tuple[Any, ...]:
    """``n`` times a point of order ``r``, and its Miller function without the vertical lines at each target."""
    model, R, targets = frame.model, frame.point, tuple(targets)
    level = model.a.level.prime
    addends = {1: R, -1: Affine(R.x, -R.y)}
    T, values = R, [Split(level.constant(1), level.constant(0))] * len(targets)
    for move in schedule([n], [1], r):
        if move.kind == "start":
            T = addends[move.sign]
        elif move.kind == "square":
            values = [split_square(S.square, f) for f, S in zip(values, targets)]
        elif move.kind == "add":
            T, *values = addition_step(law, model, T, addends[move.sign], tuple(values), targets)
        else:
            double = doubling_step if move.kind == "double" else tangent_step
            T, *values = double(law, model, T, tuple(values), targets)
    return T, *values


def multiple(group: Group, n: int, x: Any) -> Affine:
    """``(x_n, y_n / y_1)`` for the multiples ``(x_n, y_n)`` of a point of the group, with ``0 < n < r``."""
    (T,) = walk(AFFINE, ratio_frame(group, x, target_at(group, x)), n, group.r, [])
    return T


def short_endomorphism(parameters: PairingParameters) -> tuple[int, int] | None:
    """``beta`` and the smaller ``lambda`` with ``(beta x, y) = lambda (x, y)``, if the curve has them."""
    if parameters.glv is None or parameters.g1.a:
        return None
    beta, eigenvalue = parameters.glv
    return min((beta, eigenvalue), (beta**2, parameters.r - 1 - eigenvalue), key=lambda pair: pair[1])


def _scott_value(law: Coordinates, frame: Frame, beta: int, eigenvalue: int, r: int) -> Split:
    """The Miller function for ``lambda^2 + lambda + 1``, from one walk to ``lambda``: Algorithm 3."""
    S = frame.target
    image = Target(S.x * frame.model.a.level.prime.constant(beta).named("beta"), -S.y, S.square)
    T, first, second = walk(law, frame, eigenvalue, r, [S, image])
    _, first = addition_step(law, frame.model, T, frame.point, (first,), (S,))
    power = first
    for bit in f"{eigenvalue:b}"[1:]:
        power = split_square(S.square, power)
        if bit == "1":
            power = split_product(S.square, power, first)
    return split_product(S.square, power, second)


def _frame(setting: Setting, algorithm: str, P: Any, Q: Any) -> Frame:
    running, fixed = setting.arrange(P, Q)
    group, root = setting.running, setting.twist.root
    scale = squared_scale(root if setting.multiplies else root.inverse())
    x = abscissa(fixed) * scale
    if algorithm == "ratio":
        return ratio_frame(group, abscissa(running), target_at(group, x))
    if isinstance(running, Element):
        return isomorphic_frame(group, running, target_at(group, x))
    is_bare = isinstance(fixed, Element)
    return plain_frame(group, running, target_at(group, x) if is_bare else Target(x, fixed.y * scale, scale))


def miller_function(group: Group, n: int, running: Any, x: Any) -> Split:
    """
    Lemma 3: the Miller function of a point ``(x_R, y_R)`` of the group's curve at ``(x, y)``, with ``0 < n <= r``.

    It is ``y_R alpha + y beta`` if ``n`` is even or ``r``, and ``alpha + y_R y beta`` otherwise.
    """
    is_bare = isinstance(running, Element)
    model, R, S = (ratio_frame if is_bare else plain_frame)(group, running, target_at(group, x))
    one = group.level.constant(1)
    T, f, verticals = R, Split(one, 0 * one), one
    # The chord that reaches infinity is vertical, and so has no factor y_R.
    steps = n - (n == group.r)
    for bit in f"{steps:b}"[1:]:
        T, f = doubling_step(AFFINE, model, T, (f,), (S,))
        verticals = verticals**2 * (x - T.x)
        if bit == "1":
            T, f = addition_step(AFFINE, model, T, R, (f,), (S,))
            verticals = verticals * (x - T.x)
    factor = (x - R.x if n == group.r else one) / verticals
    alpha, beta = f.alpha * factor, f.beta * factor
    if not is_bare:
        return Split(alpha, beta / R.y) if steps % 2 else Split(alpha / R.y, beta)
    # Each of the steps - 1 lines was divided by y_R.
    power = model.g ** ((steps - 1) // 2)
    return Split(alpha * power, beta * power / model.g if steps % 2 else beta * power)


def miller_form(parameters: PairingParameters, n: int, label: str, P: Any, Q: Any) -> Split:
    """Lemma 3 for the function of ``P`` or of ``Q``, on the curve itself. ``alpha`` goes with ``y_P``."""
    g1, x_Q = parameters.g1, abscissa(Q) * squared_scale(parameters.twist.scale)
    if label == g1.label:
        return miller_function(g1, n, P, x_Q)
    f = miller_function(g1, n, x_Q, abscissa(P))
    return f if n % 2 and n != g1.r else Split(f.beta, f.alpha)


def _weil_trace(parameters: PairingParameters, P: Any, Q: Any) -> Any:
    g1, x_Q = parameters.g1, abscissa(Q) * squared_scale(parameters.twist.scale)
    f, h = (miller_form(parameters, g1.r, label, P, Q) for label in ("g1", "g2"))
    return -quotient_trace(y_squared(g1, abscissa(P)), y_squared(g1, x_Q), f, h)


def algorithms(parameters: PairingParameters, kind: str) -> list[str]:
    """The algorithms that apply to this kind of pairing."""
    names = ["affine", "ratio"] if kind == "weil" else ["affine", "ratio", "jacobian"]
    if kind == "tate" and short_endomorphism(parameters):
        names += ["endomorphism", "endomorphism-jacobian"]
    return names


@routine
def pairing_trace(parameters: PairingParameters, kind: str, algorithm: str, P: Any, Q: Any) -> Any:
    """The trace of the pairing, which does not depend on the signs of P and Q."""
    if kind == "weil":
        return _weil_trace(parameters, abscissa(P) if algorithm == "ratio" else P, Q)
    frame, r = _frame(setting_of(parameters, kind), algorithm, P, Q), parameters.r
    # The cofactor is even, so it removes the sign that each dropped factor y leaves in f^(q - 1).
    cofactor = (parameters.p ** (parameters.k // 2) + 1) // r
    law = JACOBIAN if algorithm.endswith("jacobian") else AFFINE
    if algorithm.startswith("endomorphism"):
        beta, eigenvalue = short_endomorphism(parameters) or (0, 0)
        f = _scott_value(law, frame, beta, eigenvalue, r)
        cofactor *= pow((eigenvalue**2 + eigenvalue + 1) // r, -1, r)
    else:
        n = r if kind == "tate" else abs(parameters.trace - 1)
        _, f = walk(law, frame, n, r, [frame.target])
    return lucas(unitary_trace(frame.target.square, f), cofactor)
