r"""
Scalar multiplication by a net of rank 1 (Cai et al., section 6.2).

Reversing a block negates its indices, so every round is one and the same step, after a reversal that the secret
digit chooses. No schedule divides by a term of the net, so none fails on a multiple of the point's order.

========== ===== ============== ================
Schedule   Terms One round      With ``W(2) = 1``
========== ===== ============== ================
plain      8     26M + 6S       22M + 6S
shared     8     24M + 6S       20M + 6S
short      7     22M + 6S       18M + 6S
========== ===== ============== ================

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.nets._multiply import Schedule, round_kernel
    sage: from pairforge.opcount._count import count
    sage: counts = count(round_kernel(Schedule("short", rescaled=True), pairforge.curve("bn254")._parameters.g1.level))
    sage: counts.mul, counts.sqr
    (18, 6)
"""

import operator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from sage.all import polygen

from .._errors import InputError
from ..fields._absolute import probable_primes
from ..fields._element import reduced
from ..fields._tower import Level
from ..opcount._formula import Kernel, Variable, bundle, kernel, routine
from ..opcount._routine import Digits
from ..twists._group import Affine, Projective
from ..twists._scalar import Operations, public_multiple
from ._blocks import FirstVector, ShortVector
from ._net import integer, require_point
from ._recurrence import (
    by_offset,
    chained_terms,
    doubled_term,
    initial_terms,
    minor,
    outer_term,
    projective_point_of,
    rescaled_terms,
    shared_terms,
    squares_and_products,
    tangent_term,
)

SCHEDULES = ("plain", "shared", "short")


@dataclass(frozen=True)
class Schedule:
    """``rescaled`` makes ``W(2) = 1``. Unless ``lazy``, every product is reduced at once."""

    name: str
    rescaled: bool = False
    lazy: bool = True

    @property
    def block(self) -> Any:
        return ShortVector if self.name == "short" else FirstVector


class RoundConstants(NamedTuple):
    w2: Any
    w2_square: Any
    tangent: Any


class Window(NamedTuple):
    """``W(n - 2)`` to ``W(n + 2)``."""

    minus2: Any
    minus1: Any
    centre: Any
    plus1: Any
    plus2: Any


def _eager_product(a: Any, b: Any) -> Any:
    return reduced(a * b)


@kernel
def ladder_start(schedule: Schedule, a: Any, b: Any, P: Affine, alpha: Any) -> tuple[Any, Any]:
    """The constants, and the first block: at 0 if it has eight terms, and at 1 if it has seven."""
    w2, w3, w4, _ = initial_terms(a, b, P.x, P.y)
    one, tangent = w2**0, tangent_term(a, P.x)
    if schedule.rescaled:
        w2, w3, w4, tangent = one, *rescaled_terms(alpha, w3, w4), alpha**4 * tangent
    terms = [-w3, -w2, -one, 0 * one, one, w2, w3, w4]
    return RoundConstants(w2, w2**2, tangent), schedule.block(*terms[-len(schedule.block._fields) :])


@kernel
def ladder_round(schedule: Schedule, constants: RoundConstants, block: Any) -> Any:
    """From the block at n to that at 2 n, or at 2 n + 1 if it has seven terms."""
    times = operator.mul if schedule.lazy else _eager_product
    w2, w2_square = (1, 1) if schedule.rescaled else constants[:2]
    W = by_offset(block)
    # Reduced here, and not in each of the sums that they enter.
    S, P = ({j: reduced(x) for j, x in row.items()} for row in squares_and_products(W))
    if schedule.name == "plain":
        terms = {j: doubled_term(S, P, j, partial(minor, times=times)) for j in range(-3, 5)}
    elif schedule.name == "shared":
        terms = shared_terms(S, P, range(-3, 5), times)
    else:
        terms = chained_terms(S, P, range(-2, 4), times)
        terms[4] = 2 * outer_term(W, 1, w2_square, constants.tangent, times)
    # The even terms are W(2) times too large, so the odd ones are made to match.
    return schedule.block(*(term * w2 if j % 2 else term for j, term in terms.items()))


def round_kernel(schedule: Schedule, level: Level) -> Kernel:
    return ladder_round.traced(schedule, *(Variable(bundle(kind, level)) for kind in (RoundConstants, schedule.block)))


@kernel
def ladder_mirror(block: Any) -> Any:
    """The block at -n, or at -n - 1 if it has eight terms, up to a common sign."""
    return type(block)(*reversed(block))


@kernel
def ladder_window(shift: int, block: Any) -> Window:
    """The five terms around n - shift."""
    return Window(*block[1 - shift : 6 - shift])


@kernel
def ladder_point(schedule: Schedule, P: Affine, alpha: Any, window: Window) -> Projective:
    """The multiple of P at the centre of the window."""
    return Projective(*projective_point_of(P.x, P.y, dict(enumerate(window, -2)), alpha if schedule.rescaled else 1))


def ladder_digits(schedule: Schedule, n: int, length: int) -> list[int]:
    """What ``net_multiple`` reads for ``0 <= n < 2^length``: whether to reverse the block, round by round."""
    bits = [n >> i & 1 for i in reversed(range(length))]
    # With seven terms, the odd number n | 1 is written with the digits 1 and -1, and a round for -1 is mirrored.
    mirrored = [1 - bit for bit in bits[:-1]] if schedule.name == "short" else bits
    reversals = [a ^ b for a, b in pairwise([0, *mirrored, 0])]
    return [*reversals, 1 - bits[-1]] if schedule.name == "short" else reversals


@routine
def net_multiple(schedule: Schedule, a: Any, b: Any, length: int, P: Affine, alpha: Any, digits: Any) -> Any:
    """The multiple of P, where y is not 0, that ladder_digits describes. The operations do not depend on them."""
    constants, block = ladder_start(schedule, a, b, P, alpha)
    is_short = schedule.name == "short"
    for _ in range(length - is_short):
        block = ladder_round(schedule, constants, digits.choose([block, ladder_mirror(block)]))
    block = digits.choose([block, ladder_mirror(block)])
    window = ladder_window(0, block)
    return ladder_point(schedule, P, alpha, digits.choose([window, ladder_window(1, block)]) if is_short else window)


@routine
def rescaling_factor(P: Affine) -> Any:
    """The cube root of 1 / W(2), in a field whose order is 2 mod 3."""
    w2 = 2 * P.y
    order = w2.level.p**w2.level.dimension
    field = Operations(w2**0, operator.mul, lambda x: x**2, lambda x: x.inverse())
    return public_multiple(field, [(order - 2) // 3], [w2])


def multiply(P: Any, n: Any, schedule: str = "short", rescale: bool = False) -> Any:
    r"""
    Return ``n * P``, computed by the net of ``P``.

    INPUT:

    - ``P`` -- a point of an elliptic curve over a field whose characteristic is not 2 or 3
    - ``n`` -- any integer
    - ``schedule`` -- how a block is doubled: ``"plain"`` (26M + 6S), ``"shared"`` (24M + 6S), or ``"short"``
      (default; 22M + 6S)
    - ``rescale`` -- whether to make ``W(2) = 1``, which saves 4M in each round and needs a cube root of ``W(2)``

    OUTPUT: a point of the curve of ``P``

    EXAMPLES::

        sage: import pairforge
        sage: P = EllipticCurve(GF(10007), [1, 1])(0, 1)
        sage: pairforge.nets.multiply(P, -10^30, rescale=True) == -10^30 * P
        True
        sage: pairforge.nets.multiply(P, 2 * P.order() + 1, schedule="plain")
        (0 : 1 : 1)
        sage: pairforge.nets.multiply(EllipticCurve([1, 1])(0, 1), 5, rescale=True)
        Traceback (most recent call last):
        ...
        InputError: the net of P cannot be rescaled: W(2) is not a cube
    """
    require_point(P, "P")
    n, curve = integer(n, "n"), P.curve()
    if schedule not in SCHEDULES:
        raise InputError(f"unknown schedule {schedule!r}: choose from {', '.join(SCHEDULES)}")
    if curve.base_ring().characteristic() in (2, 3):
        raise InputError("multiplication by a net needs a characteristic other than 2 and 3")
    if P == -P:
        return P if n % 2 else curve(0)
    # The short model with the same W(2), reached by translations alone.
    x, y = (P if n > 0 else -P).xy()
    a1, a3, shift = curve.a1(), curve.a3(), curve.b2() / 12
    short = Affine(x + shift, y + (a1 * x + a3) / 2)
    options, length = Schedule(schedule, bool(rescale)), max(abs(n).bit_length(), 1)
    alpha = _cube_root(1 / (2 * short.y)) if rescale else None
    digits = Digits(ladder_digits(options, abs(n), length))
    X, Y, Z = net_multiple(options, -curve.c4() / 48, -curve.c6() / 864, length, short, alpha, digits)
    if not Z:
        return curve(0)
    x = X / Z - shift
    return curve.point([x, Y / Z - (a1 * x + a3) / 2, x**0], check=curve.base_ring().is_exact())


@probable_primes()
def _cube_root(value: Any) -> Any:
    try:
        roots = (polygen(value.parent(), "alpha") ** 3 - value).roots(multiplicities=False)
    except NotImplementedError:
        raise InputError("the net of P cannot be rescaled: Sage finds no cube roots in this field") from None
    if not roots:
        raise InputError("the net of P cannot be rescaled: W(2) is not a cube")
    return roots[0]
