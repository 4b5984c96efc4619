r"""
The graphs of the net pairings, proved from the net recurrence and from Sage's division polynomials.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.nets._proofs import prove_net
    sage: from pairforge.pairings._setting import setting_of
    sage: prove_net(setting_of(pairforge.curve("bn254")._parameters))
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from sage.all import LaurentPolynomialRing

from .._errors import require
from ..fields._absolute import absolute, probable_primes, to_sage
from ..fields._element import RING_OPERATIONS
from ..opcount._formula import Variable, bundle
from ..opcount._prove import free_variables, modulo_curve, run_kernel
from ..pairings._setting import Setting
from ..twists._group import Affine
from ._blocks import FirstVector, ShortVector
from ._counts import step_pattern
from ._identities import STEP, Index, doubling_indices, free_net, recurrence, row_of, solved
from ._options import Options, block_start, block_step
from ._pairing import NetConstants, clearing_factor, fixed_point_scale, net_start, net_step
from ._weighted import unit, weighted_constants, weighted_start, weighted_step, weighted_stretch


class _Points:
    """The running point ``(x1, y1)`` and the fixed point ``(x, y)`` as variables, with the net's first terms."""

    def __init__(self, setting: Setting, variables: Sequence[Any]) -> None:
        x1, y1, x, y = variables
        self.setting, self.running, self.fixed = setting, Affine(x1, y1), Affine(x, y)
        self.shapes = setting.running.variable(), setting.fixed.variable()
        self.c, self.factor = to_sage(fixed_point_scale(setting)), to_sage(clearing_factor(setting))
        #: ``W(-1, 1)``, and its square times ``W(2, 1) = x(Q) - x(Q + P)`` and times ``x(Q) - x(Q - P)``.
        self.run = x1 - self.c**2 * x
        self.ahead, self.behind = (
            x1 * self.run**2 - ((y1 - sign * self.c**3 * y) ** 2 - (x1 + self.c**2 * x) * self.run**2)
            for sign in (1, -1)
        )

    def lifted(self, coefficients: Iterable[Any]) -> Any:
        """A polynomial over the running point's field, at ``x1``."""
        top, level = absolute(self.setting.tower), absolute(self.setting.running.level)
        return sum(top.element(level.coefficients(c)) * self.running.x**i for i, c in enumerate(coefficients))

    def psi(self, n: int) -> Any:
        if n <= 0:
            return -self.psi(-n) if n else 0
        return self.lifted(self.setting.running.curve.division_polynomial_0(n)) * (1 if n % 2 else 2 * self.running.y)

    def agree(self, values: Iterable[Any], expected: Iterable[Any]) -> bool:
        curve = self.setting.running.curve
        square = self.lifted([curve.a6(), curve.a4(), 0, 1])
        return not any(modulo_curve(a - b, self.running.y, square) for a, b in zip(values, expected, strict=True))


def _net(w2: Any, run: Any, first: Sequence[Any], second: Sequence[Any]) -> dict[Index, Any]:
    fixed = {STEP: 1, (0, 2, 0): w2, (0, 0, 1): 1, (0, 1, 1): 1, (0, -1, 1): run}
    return fixed | {(1, j, 0): W for j, W in enumerate(first, -3)} | {(1, j, 1): W for j, W in enumerate(second, -1)}


def _is_doubled(net: Mapping[Index, Any], value: Any, scale: Any, offset: int, row: int = 0) -> bool:
    """Whether ``value`` is ``scale W(2 n + offset, row)``."""
    coefficient, rest = recurrence(net, *doubling_indices(offset, row))
    return value * coefficient + scale * rest == 0


def _require_step(holds: bool, digit: int) -> None:
    require(holds, f"the net step for the digit {digit} does not follow from the recurrence")


def _require_start(holds: bool) -> None:
    require(holds, "the net's first block is wrong")


def prove_net(setting: Setting) -> None:
    top = setting.tower
    points = _Points(setting, free_variables(top, 4))
    constants, first, *second = run_kernel(net_start.traced(setting, *points.shapes), top, points.running, points.fixed)
    d = points.factor * points.run
    expected = [points.psi(2), points.running.x, points.fixed.x, *map(points.psi, range(-2, 6))]
    _require_start(points.agree([*constants, *first, *second], [*expected, d, d, points.ahead * points.factor**2]))
    for digit in (0, 1):
        _prove_step(setting, digit)


def _prove_step(setting: Setting, digit: int) -> None:
    running, top = setting.running, setting.tower
    w2, x1, x, below, centre, above, *first = free_variables(top, 14)
    shapes = Variable(bundle(NetConstants, running.level, running.level, setting.fixed.level))
    kernel = net_step.traced(setting, digit, shapes, running.variable(FirstVector), *[Variable(top)] * 3)
    run = x1 - to_sage(fixed_point_scale(setting)) ** 2 * x
    d = to_sage(clearing_factor(setting)) * run
    new_first, *new_second = run_kernel(kernel, top, (w2, x1, x), tuple(first), below, centre, d * above)
    old = _net(w2, run, first, (below, centre, above))
    holds = all(_is_doubled(old, W, w2, j) for j, W in enumerate(new_first, digit - 3))
    scale = d**2 * new_first.minus1 if digit else d
    for j, value, factor in zip(range(digit - 1, 2), new_second, (1, 1, d)):
        holds = holds and _is_doubled(old, value, scale * factor, j, 1)
    if digit:
        coefficient, rest = recurrence(_net(w2, run, new_first, new_second[:2]), (1, 0, 0), STEP, (0, -1, 0), (0, 0, 1))
        holds = holds and new_second[2] * coefficient + d * rest == 0
    _require_step(holds, digit)


@probable_primes()
def prove_weighted(setting: Setting) -> None:
    top = setting.tower
    points = _Points(setting, free_variables(top, 4))
    for digit in (0, 1):
        kernel = weighted_start.traced(setting, digit, *points.shapes)
        first, side, centre = run_kernel(kernel, top, points.running, points.fixed)
        W = {j: points.psi(2 + digit + j) * points.psi(2) ** digit for j in range(-3, 4)}
        # W(1, 1), W(2, 1) and W(3, 1), times the cube of W(-1, 1).
        row = [
            points.run**3,
            points.run * points.ahead,
            points.psi(2) ** 2 * points.ahead - points.psi(3) * points.run**2,
        ]
        weighted = [W[1] * row[digit], points.psi(2) * W[0] * row[digit + 1]]
        scale, cleared = points.factor ** (2 + digit), points.run ** (1 - digit)
        ours = [*first, side * cleared, centre * cleared]
        _require_start(points.agree(ours, [*W.values(), *(scale * term for term in weighted)]))
    for digit in (-1, 0, 1):
        _prove_weighted_step(setting, digit)


def _prove_weighted_step(setting: Setting, digit: int) -> None:
    """Monomials may be inverted here, for ``1 / W(2)`` and for the terms that are not carried."""
    running, top = setting.running, setting.tower
    *coordinates, below, above, m3, m2, m1, w0, p1, p2, p3 = LaurentPolynomialRing(absolute(top).field, 13, "x").gens()
    points = _Points(setting, coordinates)
    (x1, y1), run, first = points.running, points.run, (m3, m2, m1, w0, p1, p2, p3)
    w2, tangent = 2 * y1, points.lifted([2 * running.curve.a4(), 0, 6])
    setup = weighted_constants.traced(setting, Variable(running.level), *points.shapes)
    (constants,) = run_kernel(setup, top, (w2 * unit(setting, x1)) ** -1, points.running, points.fixed)
    # The recurrence gives the centre from its neighbours.
    net = _net(w2, run, first, (below, 0, above))
    coefficient, rest = recurrence(net, (1, 0, 0), STEP, (0, -1, 0), (0, 0, 1))
    net[1, 0, 1] = centre = -(above * coefficient + rest) * (w2 * w0) ** -1
    # The terms beyond the block, by the identity that the proof of outer_term gives.
    for sign, (near, middle, far) in ((1, first[4:]), (-1, first[2::-1])):
        net[1, 4 * sign, 0] = (middle * (tangent * near * far - w2**2 * middle**2) - far**2 * w0) * near**-2
    shapes = Variable(setup.results[0]), running.variable(ShortVector), Variable(top), Variable(top)
    kernel, scale = weighted_step.traced(setting, digit, *shapes), 4 * m1 * w0**2 * p1 * points.factor * run

    def stretched(undo: bool, terms: Sequence[Any]) -> Any:
        return run_kernel(weighted_stretch.traced(undo, shapes[1], shapes[0]), top, tuple(terms), constants)[0]

    _require_step(stretched(False, stretched(True, first)) == first, digit)
    # After the digit -1 the side that is carried is the upper one.
    for side in (p1 * below, m1 * run * above):
        new, new_side, new_centre = run_kernel(kernel, top, constants, stretched(False, first), side, w2 * w0 * centre)
        new = stretched(True, new)
        factor = scale * points.factor * run ** (digit > 0) * y1**-2 if digit else scale * constants.stretch.centre**2
        offset, weight = (0, new.minus1 * run) if digit < 0 else (digit - 1, new.plus1)
        holds = all(_is_doubled(net, W, 1, j) for j, W in enumerate(new, digit - 3))
        holds = holds and _is_doubled(net, new_centre, factor * w2 * new.centre, digit, 1)
        _require_step(holds and _is_doubled(net, new_side, factor * weight, offset, 1), digit)


def prove_options(options: Options, setting: Setting) -> None:
    top, moves = setting.tower, options.moves_running_point(setting)
    points = _Points(setting, free_variables(top, 4))
    kernel = block_start.traced(setting, moves, *points.shapes)
    # Moving both points by 1 / c divides W(n, m) by c^(n^2 - n m + m^2 - 1).
    c = points.c**-1 if moves else points.c**0
    first = [points.psi(n) * c ** (n**2 - 1) for n in range(-2, 6)]
    second = [1, points.run * c**2, points.ahead * c**6, points.behind * c**6]
    _require_start(points.agree(run_kernel(kernel, top, points.running, points.fixed), first + second))
    for digit in options.digits:
        graph = block_step.traced(*step_pattern(options, digit, top if moves else setting.running.level, top)).graph

        def run(*inputs: Any, graph: Any = graph) -> list[Any]:
            return graph.evaluate(inputs, lambda _, node, operands: RING_OPERATIONS[node.op](*operands))

        ours, expected = step_sides(options, digit, run)
        _require_step(ours == expected, digit)


def step_sides(options: Options, digit: int, run: Callable[..., Sequence[Any]]) -> tuple[list[Any], list[Any]]:
    """
    What a step gives on a block of free variables, and what the recurrence does.

    ``run`` takes the constants, the inverses that are not 1, and the block.
    """
    net = free_net()
    W, w2, w3, offsets = row_of(net, 0), net[0, 2, 0], net[0, 3, 0], range(digit - 1, digit + 2)
    inverses = [1 / net[0, -j, 1] for j in offsets if j not in (-1, 0)]
    ours = run(1 / w2, w2**2, w3, *inverses, *(W[j] for j in range(-3, options.terms - 3)), *row_of(net, 1).values())
    new = {j: solved(net, *doubling_indices(j)) for j in range(digit - 3, digit - 3 + options.terms)}
    if digit and options.terms == 7:
        doubled = net | {(1, j, 0): term for j, term in new.items()}
        new[4 * digit] = solved(doubled, (1, 2 * digit, 0), (0, 2 * digit, 0))
    scale = new[0] if digit and options.method == "inversion-free" else 1
    return list(ours), [
        *(scale * term for term in new.values()),
        *(solved(net, *doubling_indices(j, 1)) for j in offsets),
    ]
