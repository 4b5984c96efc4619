r"""
The formulas of an elliptic net, over any ring (Stange, Pairing 2007; Cai et al., equations 4 to 11).

``W(n, m)`` belongs to ``n P + m Q``, with ``W(1, 0) = W(0, 1) = W(1, 1) = 1``, and ``W(n)`` is ``W(n, 0)``.
Near a centre ``n``, ``S[j] = W(n + j)^2`` and ``P[j] = W(n + j - 1) W(n + j + 1)``.

EXAMPLES::

    sage: from pairforge.nets._recurrence import initial_terms
    sage: psi = EllipticCurve([2, 1]).division_polynomial
    sage: initial_terms(2, 1, 1, 2) == [psi(n, two_torsion_multiplicity=1)(1, 2) for n in (2, 3, 4, 5)]
    True
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

Terms = Mapping[int, Any]
Product = Callable[[Any, Any], Any]
Minor = Callable[[Any, Any, Any, Any], Any]


def by_offset(first: Sequence[Any]) -> dict[int, Any]:
    """A first vector, which starts at ``W(n - 3)``, by the offset from its centre."""
    return dict(enumerate(first, -3))


def initial_terms(a: Any, b: Any, x: Any, y: Any) -> list[Any]:
    """``W(2)`` to ``W(5)``: the division polynomials of ``y^2 = x^3 + a x + b`` at ``(x, y)``."""
    s = x**2
    a_s, bx, aa = a * s, b * x, a**2
    w2 = 2 * y
    w3 = 3 * s**2 + 6 * a_s + 12 * bx - aa
    w4 = 2 * w2 * (s * (s**2 + 5 * a_s + 20 * bx - 5 * aa) - a * (4 * bx + aa) - 8 * b**2)
    return [w2, w3, w4, w4 * (w2**2 * w2) - w3**2 * w3]


def initial_second_terms(x1: Any, y1: Any, x2: Any, y2: Any) -> list[Any]:
    """``W(-1, 1)``, ``W(-1, 1)^2 W(2, 1)`` and ``W(-2, 1)``, on a short Weierstrass curve."""
    run = x1 - x2
    cubic = (2 * x1 + x2) * run**2
    return [run, cubic - (y1 - y2) ** 2, cubic - (y1 + y2) ** 2]


def rescaled_terms(alpha: Any, w3: Any, w4: Any) -> list[Any]:
    """``V(3)`` and ``V(4)`` of the net ``V(n) = alpha^(n^2 - 1) W(n)``, where ``V(2) = 1`` if ``alpha^3 W(2) = 1``."""
    return [alpha**8 * w3, alpha**15 * w4]


def squares_and_products(W: Terms) -> tuple[dict[int, Any], dict[int, Any]]:
    """``S`` and ``P``, wherever both neighbours are known."""
    inner = [j for j in W if j - 1 in W and j + 1 in W]
    return {j: W[j] ** 2 for j in inner}, {j: W[j - 1] * W[j + 1] for j in inner}


def minor(a: Any, b: Any, c: Any, d: Any, times: Product = operator.mul) -> Any:
    """a b - c d."""
    return times(a, b) - times(c, d)


def _halves(offset: int) -> tuple[int, int]:
    """The two offsets from ``n`` whose ``S`` and ``P`` give ``W(2 n + offset)``."""
    return (offset - 1) // 2, offset // 2 + 1


def doubled_term(S: Terms, P: Terms, offset: int, minor: Minor = minor) -> Any:
    """``W(2 n + offset)``, times ``W(2)`` if the offset is even."""
    low, high = _halves(offset)
    return minor(S[low], P[high], S[high], P[low])


def shared_terms(S: Terms, P: Terms, offsets: Iterable[int], times: Product = operator.mul) -> dict[int, Any]:
    """Several ``doubled_term``, for one product each and one for each ``R[j] = S[j] P[j]`` (Rao, Hu and Zhao)."""
    halves = {offset: _halves(offset) for offset in offsets}
    R = {j: times(S[j], P[j]) for j in sorted({j for pair in halves.values() for j in pair})}
    return {offset: times(S[i] - S[j], P[i] + P[j]) - R[i] + R[j] for offset, (i, j) in halves.items()}


def chained_terms(S: Terms, P: Terms, offsets: Sequence[int], times: Product = operator.mul) -> dict[int, Any]:
    """
    Twice the ``shared_terms`` of consecutive offsets, for one product fewer.

    Only differences of the ``R[j]`` matter. As in Waksman's matrix product, a second product gives both a term
    and such a difference.
    """
    twice_R: dict[int, Any] = {_halves(offsets[0])[0]: 0}
    terms = {}
    for offset in offsets:
        i, j = _halves(offset)
        plus = times(S[i] - S[j], P[i] + P[j])
        if i in twice_R and j in twice_R:
            terms[offset] = 2 * plus - twice_R[i] + twice_R[j]
            continue
        minus = times(S[i] + S[j], P[i] - P[j])
        terms[offset] = plus - minus
        twice_R |= {j: twice_R[i] - (plus + minus)} if i in twice_R else {i: twice_R[j] + (plus + minus)}
    return terms


def outer_numerator(W: Terms, digit: int, w2_square: Any, w3: Any, minor: Minor = minor) -> Any:
    """``W(m + 4 digit) W(m)``, from ``W[j] = W(m + j)``: equation 11, and its mirror image for the digit -1."""
    return minor(W[3 * digit] * W[digit], w2_square, W[2 * digit] ** 2, w3)


def tangent_term(a: Any, x: Any) -> Any:
    """``6 x^2 + 2 a``, which is ``W(2)`` times twice the tangent's slope."""
    return 6 * x**2 + 2 * a


def outer_term(W: Terms, digit: int, w2_square: Any, tangent: Any, times: Product = operator.mul) -> Any:
    """
    ``W(2 n + 4 digit) W(2)`` from the seven terms around ``n``, with no division.

    ``doubled_term`` would need an eighth term, for ``S[1] P[3]``. The formula for ``x(T + P) + x(T - P)`` gives
    that product instead: ``S[1] P[3] + S[3] P[1] = S[2] (tangent P[2] - W(2)^2 S[2])``.
    """
    square, product = W[2 * digit] ** 2, W[digit] * W[3 * digit]
    factor = minor(tangent, product, w2_square, square, times)
    return digit * (times(square, factor) - 2 * times(W[3 * digit] ** 2, W[0] * W[2 * digit]))


def doubled_second_term(S: Any, P: Any, square: Any, product: Any, minor: Minor = minor) -> Any:
    """``W(2 n + j, 1) W(-j, 1)``, from ``S[j]``, ``P[j]``, ``W(n, 1)^2`` and ``W(n - 1, 1) W(n + 1, 1)``."""
    return minor(S, product, P, square)


def projective_point_of(x: Any, y: Any, W: Terms, alpha: Any = 1) -> tuple[Any, Any, Any]:
    """
    ``n (x, y)`` in homogeneous coordinates, from ``W[j] = W(n + j)`` for ``j`` from -2 to 2, at any common scale.

    This is equation 4. If the net was rescaled by ``alpha``, then ``alpha`` must be given.
    """
    factor = 4 * y * alpha**4 * W[0]
    z = factor * alpha**2 * W[0] ** 2
    return x * z - factor * (W[-1] * W[1]), W[-1] ** 2 * W[2] - W[1] ** 2 * W[-2], z


def point_of(x: Any, y: Any, W: Terms) -> tuple[Any, Any]:
    """The same point, if it is finite."""
    X, Y, Z = projective_point_of(x, y, W)
    inverse = 1 / Z
    return X * inverse, Y * inverse
