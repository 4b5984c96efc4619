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
from ..opcount._formula import routine, step
from ..twists._group import Affine
from ..twists._group_law import negate
from ._lines import add_with_chord, double_with_tangent, sparse_multiply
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
def miller_double(setting: Setting, f: Any, T: Any, P: Affine) -> tuple[Any, Any]:
    """f^2 times the tangent at T, and 2 T."""
    return miller_tangent(setting, f**2, T, P)


@step
def miller_tangent(setting: Setting, f: Any, T: Any, P: Affine) -> tuple[Any, Any]:
    """f times the tangent at T, and 2 T."""
    T, line = double_with_tangent(setting, T, P)
    return sparse_multiply(setting, f, line), T


@step
def miller_add(setting: Setting, f: Any, T: Any, Q: Affine, P: Affine) -> tuple[Any, Any]:
    """f times the line through T and Q, and T + Q."""
    T, line = add_with_chord(setting, T, Q, P)
    return sparse_multiply(setting, f, line), T


class Walk(NamedTuple):
    """One pair's part in a loop: ``point(i)`` computes ``Q[i]``, and lines are evaluated at ``fixed``."""

    point: Callable[[int], Any]
    fixed: Any


def run_moves(setting: Setting, moves: Sequence[Move], walks: Sequence[Walk]) -> Any:
    """The product of the walks' Miller functions. They share their squarings."""

    @cache
    def signed_point(walk: int, index: int, sign: int) -> Any:
        return walks[walk].point(index) if sign > 0 else negate(setting.running, signed_point(walk, index, 1))

    f: Any = setting.tower.constant(1)
    running: list[Any] = [None] * len(walks)
    for move in moves:
        if move.kind == "square":
            f = f**2
            continue
        for i, walk in enumerate(walks):
            if move.kind == "start":
                running[i] = signed_point(i, move.point, move.sign)
            elif move.kind == "add":
                f, running[i] = miller_add(setting, f, running[i], signed_point(i, move.point, move.sign), walk.fixed)
            else:
                double = miller_double if move.kind == "double" and i == 0 else miller_tangent
                f, running[i] = double(setting, f, running[i], walk.fixed)
    return f


def miller_product(setting: Setting, pairs: Sequence[tuple[Any, Any]]) -> Any:
    """The product of the Miller values of several pairs ``(P, Q)``."""
    terms = setting.terms
    moves = schedule([term.coefficient for term in terms], list(map(setting.multiple, terms)), setting.running.r)

    def point(running: Any, index: int) -> Any:
        return setting.point(terms[index], running)

    arranged = [setting.arrange(P, Q) for P, Q in pairs]
    return run_moves(setting, moves, [Walk(partial(point, running), fixed) for running, fixed in arranged])


@routine
def miller_loop(setting: Setting, P: Affine, Q: Affine) -> Any:
    """The pairing before its final exponentiation, by Miller's algorithm."""
    return miller_product(setting, [(P, Q)])
