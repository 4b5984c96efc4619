r"""
The twelve net pairings of Cai et al., Tables 3 and 4, as options of one algorithm.

The terms are the net's own: each step multiplies by the inverses of ``W(2)`` and ``W(-j, 1)``, found beforehand.
Every field operation is a call, as in the library that the paper used, so that the options can be compared.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.nets._options import OPTIONS
    sage: C = pairforge.curve("bn:-311")
    sage: len(OPTIONS), {C.pairing(C.g1, C.g2, algorithm=o.name) for o in OPTIONS} == {C.pairing(C.g1, C.g2)}
    (12, True)
"""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from ..fields._element import Constant
from ..opcount._formula import Formula, kernel, routine
from ..pairings._setting import Setting
from ..twists._group import Affine
from ._pairing import Run, fixed_point_scale, pair_by_nets, run_net, signed_walk
from ._recurrence import (
    by_offset,
    doubled_second_term,
    doubled_term,
    initial_second_terms,
    initial_terms,
    minor,
    outer_numerator,
    point_of,
    squares_and_products,
)

_METHODS = {
    "original": "Stange's net of eight terms",
    "improved": "Chen and Zhao's net of seven terms",
    "inversion-free": "the net of seven terms without its inversion",
}


@dataclass(frozen=True)
class Options:
    """With ``lazy``, each ``a b - c d`` is reduced once. Tate's pairing always stays on the curve."""

    method: str
    on_twist: bool
    lazy: bool

    @property
    def name(self) -> str:
        return f"net-{self.method}{'-twist' * self.on_twist}{'-lazy' * self.lazy}"

    @property
    def summary(self) -> str:
        place = "twist" if self.on_twist else "curve"
        return f"{_METHODS[self.method]}, on the {place}{', with lazy reduction' * self.lazy}"

    @property
    def terms(self) -> int:
        """The length of the first vector."""
        return 8 if self.method == "original" else 7

    @property
    def digits(self) -> tuple[int, ...]:
        """Eight terms reach no further down than seven, and gain nothing from sparse digits."""
        return (0, 1) if self.method == "original" else (-1, 0, 1)

    def moves_running_point(self, setting: Setting) -> bool:
        return not self.on_twist and setting.running.label == "g2"


#: In the order of the paper's tables.
OPTIONS = [Options(method, twist, lazy) for twist in (False, True) for method in _METHODS for lazy in (False, True)]


class StepConstants(NamedTuple):
    w2_inverse: Any
    w2_square: Any
    w3: Any


@kernel
def lazy_minor(a: Any, b: Any, c: Any, d: Any) -> Any:
    """a b - c d, reduced once."""
    return minor(a, b, c, d)


@routine
def block_step(options: Options, digit: int, constants: StepConstants, inverses: Any, block: Any) -> tuple[Any, ...]:
    """
    From the block centred at n to the block centred at 2 n + digit.

    ``block`` is the first vector and then the second. ``inverses`` holds ``1 / W(-j, 1)`` for ``j`` from
    ``digit - 1`` to ``digit + 1``.
    """
    cross = lazy_minor if options.lazy else minor
    *first, below, centre, above = block
    S, P = squares_and_products(by_offset(first))
    offsets = range(digit - 3, digit - 3 + options.terms)
    outer = 4 * digit if digit and options.terms == 7 else None
    W = {j: doubled_term(S, P, j, cross) for j in offsets if j != outer}
    W = {j: term if j % 2 else term * constants.w2_inverse for j, term in W.items()}
    if outer:
        numerator = outer_numerator(W, digit, constants.w2_square, constants.w3, cross)
        if options.method == "improved":
            W[outer] = numerator / W[0]
        else:
            W = {j: term * W[0] for j, term in W.items()} | {outer: numerator}
    square, product = centre**2, below * above
    second = [
        doubled_second_term(S[j], P[j], square, product, cross) * inverse
        for j, inverse in enumerate(inverses, digit - 1)
    ]
    return *(W[j] for j in offsets), *second


def _moved(point: Any, c: Constant) -> Affine:
    """``(c^2 x, c^3 y)``, with ``x`` in the lowest level that holds it."""
    square = c**2
    lowest = next(level for level in c.level.levels if not any(square.values[level.dimension :]))
    return Affine(point.x * square.descend(lowest), point.y * c**3)


@kernel
def block_start(setting: Setting, moves_running: bool, Q: Affine, P: Affine) -> tuple[Any, ...]:
    """W(-2) to W(5); then W(0, 1), and the terms that initial_second_terms gives."""
    c, group = fixed_point_scale(setting), setting.fixed if moves_running else setting.running
    Q, P = (_moved(Q, c**-1), P) if moves_running else (Q, _moved(P, c))
    level = setting.tower if moves_running else group.level
    w2, *others = map(level.embed, initial_terms(group.a, group.b, Q.x, Q.y))
    first = (-w2, *map(level.constant, (-1, 0, 1)), w2, *others)
    return *first, setting.tower.constant(1), *initial_second_terms(Q.x, Q.y, P.x, P.y)


@routine
def block_point(setting: Setting, moves_running: bool, Q: Affine, *first: Any) -> Affine:
    """The multiple of Q at the centre of the block, on the curve of Q."""
    if not moves_running:
        return Affine(*point_of(Q.x, Q.y, by_offset(first)))
    c = fixed_point_scale(setting)
    multiple = _moved(Affine(*point_of(*_moved(Q, c**-1), by_offset(first))), c)
    return Affine(*(z.coefficients(setting.running.level)[0] for z in multiple))


def start_of(
    options: Options, setting: Setting, Q: Any, P: Any
) -> tuple[StepConstants, dict[int, Any], tuple[Any, ...]]:
    """The constants, ``1 / W(-j, 1)`` by ``j``, and the block centred at 1."""
    *first, one, run, scaled, behind = block_start(setting, options.moves_running_point(setting), Q, P)
    w2, w3, run_inverse = first[4], first[5], 1 / run
    above, unit = scaled * run_inverse**2, setting.tower.prime.constant(1)
    inverses = {-2: 1 / above, -1: unit, 0: unit, 1: run_inverse, 2: 1 / behind}
    return StepConstants(1 / w2, w2**2, w3), inverses, (*first[: options.terms], one, one, above)


def run_with_options(options: Options, setting: Setting, n: int, Q: Any, P: Any) -> Run:
    digits = list(map(int, bin(n)[3:]))
    if -1 in options.digits:
        walk = signed_walk(n)
        # Equation 11 divides by W(2 m). Only a coefficient above r can make that 0.
        if any(digit and centre % setting.running.r == 0 for centre, digit in walk):
            return run_net(setting, n, Q, P)
        digits = [digit for _, digit in walk]
    constants, inverses, block = start_of(options, setting, Q, P)
    for digit in digits:
        block = block_step(options, digit, constants, tuple(inverses[digit + j] for j in (-1, 0, 1)), block)
    return block[-2], partial(block_point, setting, options.moves_running_point(setting), Q, *block[:6])


@cache
def loop_with(options: Options) -> Formula:
    def loop(setting: Setting, P: Affine, Q: Affine) -> Any:
        return pair_by_nets(partial(run_with_options, options), setting, P, Q)

    loop.__name__ = f"{options.name}-loop".replace("-", "_")
    loop.__doc__ = f"The pairing before its final exponentiation, by {options.summary}."
    return routine(loop)
