r"""
Pairings by a rank-2 elliptic net on the twist, with no inversion in the loop.

The net belongs to the running point and the fixed point. Its block, centred at ``n``, is Stange's: eight terms
``W(n - 3)`` to ``W(n + 4)``, and three terms ``W(n - 1, 1)`` to ``W(n + 1, 1)``. Each vector is kept only up to a
factor that the final exponentiation removes, which replaces every division:

- The odd terms of the first vector are multiplied by ``W(2)``, and the even ones are not divided by it.
- The last term of the second vector is kept multiplied by ``d``, a multiple of ``W(-1, 1)`` in a subfield.
- ``W(2, -1)`` lies in no subfield. The step for a digit 1 avoids it, by the instance
  ``W(-1, 1) W(m + 1, 1) W(m - 1) = W(2) W(m) W(m, 1) - W(m + 1) W(m - 1, 1)`` of the recurrence.

EXAMPLES::

    sage: import pairforge
    sage: C = pairforge.curve("kss16-339")
    sage: C.pairing(C.g1, C.g2, algorithm="net") == C.pairing(C.g1, C.g2, algorithm="miller")
    True
"""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from ..families._digits import signed_digits
from ..opcount._formula import kernel, routine, step
from ..pairings._miller import Walk, run_moves, schedule
from ..pairings._setting import Setting
from ..twists._group import Affine
from ..twists._group_law import negate
from ._blocks import FirstVector
from ._recurrence import by_offset, doubled_second_term, doubled_term, initial_terms, point_of, squares_and_products

#: A coefficient this small is cheaper by lines than by starting a net.
_SHORT = 8


class Weights(NamedTuple):
    """``S[j]`` and ``P[j]``."""

    S: Any
    P: Any


class NetConstants(NamedTuple):
    """``W(2)``, and the ``x`` of the running and of the fixed point."""

    w2: Any
    x_running: Any
    x_fixed: Any


def clearing_factor(setting: Setting) -> Any:
    """``d / W(-1, 1)``: the power of the root that leaves ``d`` with small constants only."""
    return setting.twist.root ** (0 if setting.multiplies else 2)


def fixed_point_scale(setting: Setting) -> Any:
    """The ``c`` that puts the fixed point on the running point's curve, as ``(c^2 x, c^3 y)``."""
    return setting.twist.root ** (1 if setting.multiplies else -1)


def difference(setting: Setting, constants: Any) -> Any:
    """``d``."""
    fixed_factor = setting.twist.root ** (2 if setting.multiplies else 0)
    return constants.x_running * clearing_factor(setting) - constants.x_fixed * fixed_factor


@kernel
def net_start(setting: Setting, Q: Affine, P: Affine) -> tuple[Any, ...]:
    """The constants of the net, and its block centred at 1."""
    w2, w3, w4, w5 = initial_terms(setting.running.a, setting.running.b, Q.x, Q.y)
    one = w2.level.constant(1)
    first = FirstVector(-w2, -one, 0 * one, one, w2, w3, w4, w5)
    constants = NetConstants(w2, Q.x, P.x)
    d, factor = difference(setting, constants), clearing_factor(setting)
    c = fixed_point_scale(setting)
    rise = P.y * (c**3 * factor) - Q.y * factor
    # W(2, 1) = 2 x1 + x2 - slope^2 has the denominator d^2, so the whole vector is scaled by d.
    return constants, first, d, d, (2 * Q.x + P.x * c**2) * d**2 - rise**2


@kernel
def net_first_vector(digit: int, first: FirstVector, constants: NetConstants) -> tuple[Any, ...]:
    """The first vector centred at 2 n + digit, and the weights for the second."""
    S, P = squares_and_products(by_offset(first))
    terms = {j: doubled_term(S, P, j) for j in range(digit - 3, digit + 5)}
    scaled = FirstVector(*(term * constants.w2 if j % 2 else term for j, term in terms.items()))
    return scaled, *(Weights(S[j], P[j]) for j in range(digit - 1, 2))


@kernel
def net_times_difference(setting: Setting, f: Any, constants: NetConstants) -> Any:
    """d f."""
    return difference(setting, constants) * f


@kernel
def net_second_term(factor: Any, weights: Weights, square: Any, product: Any) -> Any:
    """One term of the second vector."""
    return factor * doubled_second_term(weights.S, weights.P, square, product)


@kernel
def net_shift(first: FirstVector, constants: NetConstants, below: Any, centre: Any) -> tuple[Any, ...]:
    """The second vector centred at m, from d W(m - 1, 1) and d W(m, 1), but for the clearing factor."""
    W = by_offset(first)
    return W[-1] * below, W[-1] * centre, (constants.w2 * W[0]) * centre - W[1] * below


@step
def net_step(setting: Setting, digit: int, constants: NetConstants, first: FirstVector, *second: Any) -> Any:
    """From the block centred at n to the block centred at 2 n + digit."""
    below, centre, above = second
    one, factor = setting.tower.constant(1), clearing_factor(setting)
    square, product = net_times_difference(setting, centre**2, constants), below * above
    first, *weights = net_first_vector(digit, first, constants)
    lower = [net_second_term(one, w, square, product) for w in weights[:-1]]
    last = net_second_term(factor, weights[-1], square, product)
    if digit == 0:
        return first, *lower, last
    below, centre, above = net_shift(first, constants, net_times_difference(setting, lower[0], constants), last)
    return first, below, centre, factor * above


@kernel
def net_point(first: Any, Q: Affine) -> Affine:
    """The multiple of Q at the centre of the block."""
    return Affine(*point_of(Q.x, Q.y, by_offset(first)))


#: For ``n > 0``, a running point ``Q`` and a fixed point ``P``: what stands for Miller's ``f_{n,Q}(P)``, and a
#: function that computes ``n Q``.
Run = tuple[Any, Callable[[], Any]]


def run_net(setting: Setting, n: int, Q: Any, P: Any) -> Run:
    """Walk the block to ``n``, where ``W(n, 1)`` stands for Miller's function. No ``n`` is exceptional."""
    constants, first, *second = net_start(setting, Q, P)
    for bit in bin(n)[3:]:
        first, *second = net_step(setting, int(bit), constants, first, *second)
    return second[1], partial(net_point, first, Q)


def signed_walk(n: int) -> list[tuple[int, int]]:
    """Each centre on the way from 1 to ``n`` by signed digits, with the digit that leaves it."""
    digits = signed_digits(n)[-2::-1]
    return list(zip(accumulate(digits, lambda centre, digit: 2 * centre + digit, initial=1), digits))


def pair_by_nets(run: Callable[[Setting, int, Any, Any], Run], setting: Setting, P: Any, Q: Any) -> Any:
    """The pairing before its final exponentiation: a net for each long coefficient, and the lines that join them."""
    running, fixed = setting.arrange(P, Q)
    r = setting.running.r
    longest = max(abs(term.coefficient) for term in setting.terms)
    # Longest last: its point closes the sum with a vertical line, and is never computed.
    terms = sorted(setting.terms, key=lambda term: abs(term.coefficient))
    f, net_points, coefficients, multiples = setting.tower.constant(1), {}, [], []
    for index, term in enumerate(terms):
        n, multiple = term.coefficient, setting.multiple(term)
        if abs(n) >= min(_SHORT, longest):
            base = setting.point(term, running)
            value, net_points[index] = run(setting, abs(n), base if n > 0 else negate(setting.running, base), fixed)
            f, n, multiple = f * value, 1, n * multiple % r
        coefficients.append(n)
        multiples.append(multiple)

    def point(index: int) -> Any:
        return net_points[index]() if index in net_points else setting.point(terms[index], running)

    return f * run_moves(setting, schedule(coefficients, multiples, r), [Walk(point, fixed)])


@routine
def net_loop(setting: Setting, P: Affine, Q: Affine) -> Any:
    """The pairing before its final exponentiation, by the elliptic net."""
    return pair_by_nets(run_net, setting, P, Q)
