r"""
The net's graphs, proved from the net recurrence and from Sage's division polynomials.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.nets._proofs import prove_net
    sage: from pairforge.pairings._setting import setting_of
    sage: prove_net(setting_of(pairforge.curve("bn254")._parameters))
"""

from collections.abc import Mapping
from typing import Any

from sage.all import vector

from .._errors import require
from ..fields._absolute import absolute, to_sage
from ..opcount._formula import Variable, bundle
from ..opcount._prove import free_variables, modulo_curve, run_kernel
from ..pairings._setting import Setting
from ..twists._group import Affine
from ._pairing import FirstVector, NetConstants, clearing_factor, net_start, net_step

#: ``(i, j, m)`` stands for the index ``(i n + j, m)``, where ``n`` is the centre of the block.
Index = tuple[int, int, int]


def recurrence(terms: Mapping[Index, Any], p: Index, q: Index, r: Index, s: Index) -> tuple[Any, Any]:
    """Stange's recurrence as ``coefficient W(p + q + s) + rest = 0``."""

    def W(*indices: Any) -> Any:
        product = 1
        for index in indices:
            product *= terms[tuple(index)] if tuple(index) in terms else -terms[tuple(-index)]
        return product

    a, b, c, e = map(vector, (p, q, r, s))
    return W(a - b, c + e, c), W(b + c + e, b - c, a + e, a) + W(c + a + e, c - a, b + e, b)


def prove_net(setting: Setting) -> None:
    _prove_start(setting)
    for digit in (0, 1):
        _prove_step(setting, digit)


def _fixed_point_scale(setting: Setting) -> Any:
    root = to_sage(setting.twist.root)
    return root if setting.multiplies else 1 / root


def _prove_start(setting: Setting) -> None:
    running, top = setting.running, setting.tower
    x1, y1, x, y = free_variables(top, 4)
    kernel = net_start.traced(setting, running.variable(), setting.fixed.variable())
    constants, first, below, centre, above = run_kernel(kernel, top, Affine(x1, y1), Affine(x, y))

    def lifted(f: Any) -> Any:
        return sum(absolute(top).element(absolute(running.level).coefficients(c)) * x1**i for i, c in enumerate(f))

    curve, square = running.curve, lifted([running.curve.a6(), running.curve.a4(), 0, 1])
    psi = {n: lifted(curve.division_polynomial_0(n)) * (1 if n % 2 else 2 * y1) for n in range(1, 6)}
    expected = [-psi[2], -psi[1], 0, *psi.values()]
    is_first_right = not any(modulo_curve(a - b, y1, square) for a, b in zip(first, expected))
    c, factor = _fixed_point_scale(setting), to_sage(clearing_factor(setting))
    run, rise = x1 - c**2 * x, y1 - c**3 * y
    # W(2, 1) = x(Q) - x(Q + P), and the whole vector is scaled by d.
    third = (x1 * run**2 - (rise**2 - (x1 + c**2 * x) * run**2)) * factor**2
    is_second_right = below == centre == factor * run and above == third
    require(is_first_right and is_second_right and constants == (psi[2], x1, x), "the net's first block is wrong")


def _prove_step(setting: Setting, digit: int) -> None:
    running, top = setting.running, setting.tower
    w2, x1, x, below, centre, above, *first = free_variables(top, 14)
    shapes = Variable(bundle(NetConstants, running.level, running.level, setting.fixed.level))
    kernel = net_step.traced(setting, digit, shapes, running.variable(FirstVector), *[Variable(top)] * 3)
    run = x1 - _fixed_point_scale(setting) ** 2 * x
    d = to_sage(clearing_factor(setting)) * run
    new_first, *new_second = run_kernel(kernel, top, (w2, x1, x), tuple(first), below, centre, d * above)
    fixed = {(0, 1, 0): 1, (0, 2, 0): w2, (0, 0, 1): 1, (0, 1, 1): 1, (0, -1, 1): run}
    old = fixed | {(1, j, 0): W for j, W in enumerate(first, -3)}
    old |= {(1, j, 1): W for j, W in enumerate((below, centre, above), -1)}

    def is_multiple(value: Any, scale: Any, p: Index, q: Index) -> bool:
        coefficient, rest = recurrence(old, p, q, (0, 1, 0), (0, 0, 0))
        return value * coefficient + scale * rest == 0

    offsets = range(digit - 3, digit + 5)
    holds = all(is_multiple(W, w2, (1, j // 2 + 1, 0), (1, (j - 1) // 2, 0)) for j, W in zip(offsets, new_first))
    scale = d**2 * new_first.minus1 if digit else d
    for j, value, factor in zip(range(digit - 1, 2), new_second, (1, 1, d)):
        holds = holds and is_multiple(value, scale * factor, (1, 0, 1), (1, j, 0))
    if digit:
        new = fixed | {(1, j, 0): W for j, W in enumerate(new_first, -3)}
        new |= {(1, -1, 1): new_second[0], (1, 0, 1): new_second[1]}
        coefficient, rest = recurrence(new, (1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1))
        holds = holds and new_second[2] * coefficient + d * rest == 0
    require(holds, f"the net step for the digit {digit} does not follow from the recurrence")
