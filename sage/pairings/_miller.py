r"""
Miller's algorithm for a whole optimal-ate vector at once.

Vercauteren's product of Miller functions and lines is the function with divisor ``sum c[i] ((Q[i]) - (O))``,
where ``Q[i]`` is ``Q`` under the ``i``-th power of Frobenius. Any addition chain for ``sum c[i] Q[i] = O``
gives that function. So one running point walks through all the coefficients together, and no family needs
closing steps of its own. A negative coefficient negates its point.

EXAMPLES::

    sage: from pairforge.pairings._miller import schedule
    sage: [move.kind for move in schedule([8, 1, -1, 1], [1, 6, 36, 22], 97)]
    ['start', 'double', 'double', 'double', 'add', 'add']
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from ..families._digits import signed_digits
from ..opcount._formula import Formula, routine, step
from ..twists._group import Affine
from ..twists._group_law import negate
from ._methods import COMPLETE, Method, settled
from ._setting import Setting


class Move(NamedTuple):
    """
    ``start`` sets the running point to ``sign`` times point ``index``, and ``add`` adds that. ``double``
    squares the value and doubles the point. ``tangent`` only doubles, and ``square`` only squares.
    """

    kind: str
    point: int = 0
    sign: int = 1


def schedule(coefficients: Sequence[int], multiples: Sequence[int], r: int) -> list[Move]:
    """
    The moves for ``sum coefficients[i] Q[i]``, where ``Q[i] = multiples[i] Q``.

    The running multiple is known here, so vertical lines and coincident points need no test at run time.
    """
    rows = [signed_digits(c) for c in coefficients]
    moves: list[Move] = []
    running = 0
    for position in reversed(range(max(map(len, rows), default=0))):
        if moves:
            moves.append(Move("double" if running else "square"))
            running = 2 * running % r
        for index, row in enumerate(rows):
            sign = row[position] if position < len(row) else 0
            addend = sign * multiples[index] % r
            if addend and (running + addend) % r:
                moves.append(Move("start" if not running else "tangent" if running == addend else "add", index, sign))
            running = (running + addend) % r
    return moves


@step
def miller_double(setting: Setting, f: Any, T: Any, P: Any, method: Method = COMPLETE) -> tuple[Any, Any]:
    """f^2 times the tangent at T, and 2 T."""
    return miller_tangent.function(setting, settled(setting, f) ** 2, T, P, method)


@step
def miller_tangent(setting: Setting, f: Any, T: Any, P: Any, method: Method = COMPLETE) -> tuple[Any, Any]:
    """f times the tangent at T, and 2 T."""
    T, line = method.tangent(setting, T, P)
    return method.multiply(setting, f, line), T


@step
def miller_add(setting: Setting, f: Any, T: Any, Q: Affine, P: Any, method: Method = COMPLETE) -> tuple[Any, Any]:
    """f times the line through T and Q, and T + Q."""
    T, line = method.chord(setting, T, Q, P)
    return method.multiply(setting, f, line), T


class Walk(NamedTuple):
    """One pair's part in a loop: ``point(i)`` computes ``Q[i]``, and lines are evaluated at ``fixed``."""

    point: Callable[[int], Any]
    fixed: Any


def run_moves(setting: Setting, moves: Sequence[Move], walks: Sequence[Walk], method: Method = COMPLETE) -> Any:
    """The product of the walks' Miller functions. They share their squarings."""
    # Fused into one kernel for the lanes, another method's step would lose the shape that it is there to show.
    double, tangent, add = (
        formula if method is COMPLETE else partial(formula.function, method=method)
        for formula in (miller_double, miller_tangent, miller_add)
    )

    @cache
    def signed_point(walk: int, index: int, sign: int) -> Any:
        return walks[walk].point(index) if sign > 0 else negate(setting.running, signed_point(walk, index, 1))

    f: Any = setting.tower.constant(1)
    running: list[Any] = [None] * len(walks)
    for move in moves:
        if move.kind == "square":
            f = settled(setting, f) ** 2
            continue
        for i, walk in enumerate(walks):
            if move.kind == "start":
                running[i] = signed_point(i, move.point, move.sign)
            elif move.kind == "add":
                f, running[i] = add(setting, f, running[i], signed_point(i, move.point, move.sign), walk.fixed)
            else:
                advance = double if move.kind == "double" and i == 0 else tangent
                f, running[i] = advance(setting, f, running[i], walk.fixed)
    return settled(setting, f)


def miller_product(setting: Setting, pairs: Sequence[tuple[Any, Any]], method: Method = COMPLETE) -> Any:
    """The product of the Miller values of several pairs ``(P, Q)``."""
    terms = setting.terms
    moves = schedule([term.coefficient for term in terms], list(map(setting.multiple, terms)), setting.running.r)

    def point(running: Any, index: int) -> Any:
        return setting.point(terms[index], running)

    prepared = [method.prepare(setting, *setting.arrange(P, Q)) for P, Q in pairs]
    return run_moves(setting, moves, [Walk(partial(point, running), fixed) for running, fixed in prepared], method)


@cache
def loop_of(method: Method) -> Formula:
    """The routine ``miller_loop(setting, P, Q)`` for a method."""

    @routine
    def miller_loop(setting: Setting, P: Affine, Q: Affine) -> Any:
        """The pairing before its final exponentiation, by Miller's algorithm."""
        return miller_product(setting, [(P, Q)], method)

    return miller_loop


miller_loop = loop_of(COMPLETE)
