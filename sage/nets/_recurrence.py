r"""
The formulas of an elliptic net, over any ring (Stange, Pairing 2007; Cai et al., equations 4 to 10).

``W(n, m)`` belongs to ``n P + m Q``, with ``W(1, 0) = W(0, 1) = W(1, 1) = 1``, and ``W(n)`` is ``W(n, 0)``.
Near a centre ``n``, ``S[j] = W(n + j)^2`` and ``P[j] = W(n + j - 1) W(n + j + 1)``.

EXAMPLES::

    sage: from pairforge.nets._recurrence import initial_terms
    sage: psi = EllipticCurve([2, 1]).division_polynomial
    sage: initial_terms(2, 1, 1, 2) == [psi(n, two_torsion_multiplicity=1)(1, 2) for n in (2, 3, 4, 5)]
    True
"""

from collections.abc import Mapping
from typing import Any

Terms = Mapping[int, Any]


def initial_terms(a: Any, b: Any, x: Any, y: Any) -> list[Any]:
    """``W(2)`` to ``W(5)``: the division polynomials of ``y^2 = x^3 + a x + b`` at ``(x, y)``."""
    s = x**2
    a_s, bx, aa = a * s, b * x, a**2
    w2 = 2 * y
    w3 = 3 * s**2 + 6 * a_s + 12 * bx - aa
    w4 = 2 * w2 * (s * (s**2 + 5 * a_s + 20 * bx - 5 * aa) - a * (4 * bx + aa) - 8 * b**2)
    return [w2, w3, w4, w4 * (w2**2 * w2) - w3**2 * w3]


def squares_and_products(W: Terms) -> tuple[dict[int, Any], dict[int, Any]]:
    """``S`` and ``P``, wherever both neighbours are known."""
    inner = [j for j in W if j - 1 in W and j + 1 in W]
    return {j: W[j] ** 2 for j in inner}, {j: W[j - 1] * W[j + 1] for j in inner}


def doubled_term(S: Terms, P: Terms, offset: int) -> Any:
    """``W(2 n + offset)``, times ``W(2)`` if the offset is even."""
    low, high = (offset - 1) // 2, offset // 2 + 1
    return S[low] * P[high] - S[high] * P[low]


def doubled_second_term(S: Any, P: Any, square: Any, product: Any) -> Any:
    """``W(2 n + j, 1) W(-j, 1)``, from ``S[j]``, ``P[j]``, ``W(n, 1)^2`` and ``W(n - 1, 1) W(n + 1, 1)``."""
    return S * product - P * square


def point_of(x: Any, y: Any, W: Terms) -> tuple[Any, Any]:
    """``n (x, y)``, from ``W[j] = W(n + j)`` for ``j`` from -2 to 2, at any common scale."""
    inverse = 1 / (4 * y * (W[0] ** 2 * W[0]))
    return (
        x - (W[-1] * W[1]) * (4 * y * W[0] * inverse),
        (W[-1] ** 2 * W[2] - W[1] ** 2 * W[-2]) * inverse,
    )
