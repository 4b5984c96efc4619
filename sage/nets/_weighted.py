r"""
The net with the fewest products, for scalar code: seven terms in the first vector, and a weighted second vector.

An instance of the recurrence ties the three terms of the second vector together::

    W(2) W(n) W(n, 1)  =  W(n + 1) W(n - 1, 1)  +  W(-1, 1) W(n - 1) W(n + 1, 1)

We carry the left side, ``centre``, and either summand, ``side``. The other summand is then their difference, and
four times the product of the two is ``centre^2 - (centre - 2 side)^2``. So a step takes two squares in the large
field and makes two new terms, where Stange's takes a square and a product and makes three. It is the same for the
digits 1 and -1, and the only inversion comes before the loop.

The first vector is kept *stretched*: ``W(n + j)`` is multiplied by ``c``, 1, ``1 / W(2)`` or ``c / W(2)^3``, as ``|j|``
is 0, 1, 2 or 3. But for its centre, that is the equivalent net with ``W(2) = 1``, which would take a cube root to
reach. One product mends the centre's square, and a doubling then gives a vector with the same stretch.

EXAMPLES::

    sage: import pairforge
    sage: C = pairforge.curve("bn254")
    sage: C.pairing(C.g1, C.g2, algorithm="net-weighted") == C.pairing(C.g1, C.g2)
    True
"""

from typing import Any, NamedTuple

from ..opcount._formula import kernel, routine, step
from ..pairings._setting import Setting
from ..twists._group import Affine
from ._blocks import ShortVector
from ._pairing import (
    Run,
    Weights,
    clearing_factor,
    difference,
    net_first_vector,
    net_point,
    net_shift,
    net_start,
    pair_by_nets,
    run_net,
    signed_walk,
)
from ._recurrence import (
    Terms,
    by_offset,
    doubled_second_term,
    outer_term,
    shared_terms,
    squares_and_products,
    tangent_term,
)


class Stretch(NamedTuple):
    """Factors for ``W(n)``, for ``W(n - 2)`` and ``W(n + 2)``, and for ``W(n - 3)`` and ``W(n + 3)``."""

    centre: Any
    second: Any
    third: Any


class WeightedConstants(NamedTuple):
    """
    The stretch and its inverse; the factor that mends ``S[0]``; the ``tangent_term``; both points' ``x`` over the
    unit; and the unit over ``y^2``.
    """

    stretch: Any
    shrink: Any
    mend: Any
    tangent: Any
    x_running: Any
    x_fixed: Any
    scale: Any


def _is_monic(setting: Setting) -> bool:
    """Whether ``d`` is divided by the running ``x``. With a twist of degree 4 or 6, only small orders have x = 0."""
    return setting.twist.degree > 2


def unit(setting: Setting, x: Any) -> Any:
    """What ``d`` is divided by, so that one of its two terms costs no product."""
    return x if _is_monic(setting) else 1


@kernel
def weighted_constants(setting: Setting, inverse: Any, Q: Affine, P: Affine) -> WeightedConstants:
    """The constants of the net, from the inverse of W(2) times the unit."""
    w2, u = 2 * Q.y, unit(setting, Q.x)
    w2_inverse, u_inverse = inverse * u, inverse * w2
    scale = 4 * w2_inverse**2 * u
    # A doubling keeps a stretch with any centre. This one also supplies the scale to the second vector.
    centre, centre_inverse = Q.y * u_inverse / 2, w2 * scale
    stretch = Stretch(centre, w2_inverse, centre * w2_inverse**3)
    shrink = Stretch(centre_inverse, w2, centre_inverse * w2**3)
    tangent, xs = tangent_term(setting.running.a, Q.x), (Q.x * u_inverse, P.x * u_inverse)
    return WeightedConstants(stretch, shrink, w2 * centre_inverse**3, tangent, *xs, scale)


@kernel
def weighted_stretch(undo: bool, first: ShortVector, constants: WeightedConstants) -> ShortVector:
    """The first vector stretched, or with its stretch undone."""
    centre, second, third = constants.shrink if undo else constants.stretch
    return ShortVector(*(term * factor for term, factor in zip(first, (third, second, 1, centre, 1, second, third))))


@kernel
def weighted_times_difference(setting: Setting, f: Any, constants: WeightedConstants) -> Any:
    """d f, over the unit."""
    return difference(setting, constants._replace(x_running=1) if _is_monic(setting) else constants) * f


@kernel
def weighted_start(setting: Setting, digit: int, Q: Affine, P: Affine) -> tuple[Any, ...]:
    """The block centred at 2 + digit. That at 1 has the weight W(0), which is 0."""
    constants, first, _, below, centre = net_start(setting, Q, P)
    d = difference(setting, constants)
    below = d * below
    if digit:
        above = net_shift(first[1:], constants, below, centre)[2]
        below, centre = d * centre, clearing_factor(setting) * above
    new = ShortVector(*(net_first_vector(digit, first, constants)[0][:7] if digit else first[1:]))
    return new, new.plus1 * below, (constants.w2 * new.centre) * centre


def _weights(S: Terms, P: Terms, square: Any, product: Any, new_weights: Terms) -> list[Weights]:
    """For each new term ``W(2 n + j, 1)``. The old weights cancel against ``square`` and ``product``."""
    return [Weights(weight * (S[j] * square), weight * (P[j] * product)) for j, weight in new_weights.items()]


@kernel
def weighted_double(first: ShortVector, constants: WeightedConstants) -> tuple[Any, ...]:
    """The stretched first vector centred at 2 n, and the weights for W(2 n, 1) and W(2 n - 1, 1)."""
    S, P = squares_and_products(by_offset(first))
    square, S[0] = S[0], S[0] * constants.mend
    new = shared_terms(S, P, range(-3, 4))
    return ShortVector(*new.values()), *_weights(S, P, square, P[0], {0: new[0], -1: new[1]})


@kernel
def weighted_add(digit: int, first: ShortVector, constants: WeightedConstants) -> tuple[Any, ...]:
    """The first vector centred at 2 n + digit, unstretched, and the weights for W(2 n, 1) and W(2 n + digit, 1)."""
    W, w2, w2_inverse = by_offset(first), constants.shrink.second, constants.stretch.second
    S, P = squares_and_products(W)
    terms = shared_terms(S, P, [j for j in range(-3, 4) if abs(j - digit) <= 3])
    terms[4 * digit] = outer_term(W, digit, w2**2, constants.tangent)
    new = {j: terms[j] if j % 2 else terms[j] * w2_inverse for j in sorted(terms)}
    new_weights = {0: new[2 * digit] * constants.scale, digit: 4 * w2_inverse * new[digit]}
    return ShortVector(*new.values()), *_weights(S, P, S[0], P[0] * constants.scale, new_weights)


@kernel
def weighted_gap(side: Any, centre: Any) -> Any:
    """The difference of the two outer terms."""
    return centre - 2 * side


@kernel
def weighted_second_vector(setting: Setting, even: Weights, odd: Weights, *squares: Any) -> tuple[Any, ...]:
    """W(2 n, 1) and its neighbour, weighted."""
    centre_square, gap_square, square = squares
    product = clearing_factor(setting) * (centre_square - gap_square)
    return tuple(doubled_second_term(weights.S, weights.P, square, product) for weights in (even, odd))


@step
def weighted_step(setting: Setting, digit: int, constants: Any, first: Any, side: Any, centre: Any) -> Any:
    """From the block centred at n to the block centred at 2 n + digit."""
    centre_square, gap_square = centre**2, weighted_gap(side, centre) ** 2
    square = weighted_times_difference(setting, centre_square, constants)
    if digit == 0:
        first, *weights = weighted_double(first, constants)
        centre, side = weighted_second_vector(setting, *weights, centre_square, gap_square, square)
        return first, side, centre
    first, *weights = weighted_add(digit, weighted_stretch(True, first, constants), constants)
    side, centre = weighted_second_vector(setting, *weights, centre_square, gap_square, square)
    first = weighted_stretch(False, first, constants)
    return first, weighted_times_difference(setting, side, constants), clearing_factor(setting) * centre


def run_weighted(setting: Setting, n: int, Q: Any, P: Any) -> Run:
    walk, r = signed_walk(n), setting.running.r
    # A step scales the second vector by W(m - 1) W(m)^2 W(m + 1), and only a tiny r can make that 0.
    if not walk or any((centre + 1) % r <= 2 for centre, _ in walk[1:]):
        return run_net(setting, n, Q, P)
    constants = weighted_constants(setting, (2 * Q.y * unit(setting, Q.x)).inverse(), Q, P)
    first, side, centre = weighted_start(setting, walk[0][1], Q, P)
    first = weighted_stretch(False, first, constants)
    for _, digit in walk[1:]:
        first, side, centre = weighted_step(setting, digit, constants, first, side, centre)
    # At a multiple of r the centre has the weight 0, but a neighbour differs from it only by a vertical line.
    return centre if n % r else side, lambda: net_point(weighted_stretch(True, first, constants), Q)


@routine
def weighted_loop(setting: Setting, P: Affine, Q: Affine) -> Any:
    """The pairing before its final exponentiation, by the elliptic net with a weighted second vector."""
    return pair_by_nets(run_weighted, setting, P, Q)
