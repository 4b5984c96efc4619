r"""
Products, squares and inverses in ``F[X] / (X^n - tail(X))``, on lists of coefficients in ``F``.

These are the only tower formulas: every level, back end and proof uses them.

EXAMPLES:

They run on any ring. With ``X^2 = -1``::

    sage: from pairforge.fields._products import karatsuba, fold
    sage: R.<a, b, c, d> = ZZ[]
    sage: fold(karatsuba([a, b], [c, d]), [-1, 0])
    [a*c - b*d, b*c + a*d]
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

Coefficients = Sequence[Any]


def karatsuba(a: Coefficients, b: Coefficients, is_free: Callable[[Any], bool] = lambda x: False) -> list[Any]:
    """
    The product of two polynomials of ``n`` terms, from ``n (n + 1) / 2`` products.

    Where a factor ``is_free``, such as a symbolic 0 or 1, the plain cross term needs as few, and fewer additions.
    """
    diagonal = [x * y for x, y in zip(a, b)]
    product: list[Any] = [0] * (2 * len(a) - 1)
    product[::2] = diagonal
    for i, j in combinations(range(len(a)), 2):
        if any(map(is_free, (a[i], a[j], b[i], b[j]))):
            cross = a[i] * b[j] + a[j] * b[i]
        else:
            cross = (a[i] + a[j]) * (b[i] + b[j]) - diagonal[i] - diagonal[j]
        product[i + j] = product[i + j] + cross
    return product


def polynomial_square(a: Coefficients) -> list[Any]:
    """The square of a polynomial. Three terms take Chung and Hasan's 2M + 3S."""
    if len(a) == 3:
        s0, s1, s3, s4 = a[0] ** 2, 2 * a[0] * a[1], 2 * a[2] * a[1], a[2] ** 2
        return [s0, s1, (a[0] + a[2] - a[1]) ** 2 - s0 - s4 + s1 + s3, s3, s4]
    square: list[Any] = [0] * (2 * len(a) - 1)
    square[::2] = [x**2 for x in a]
    for i, j in combinations(range(len(a)), 2):
        square[i + j] = square[i + j] + 2 * a[i] * a[j]
    return square


def complex_square(a: Coefficients, xi: Any) -> list[Any]:
    """The square modulo ``X^2 - xi``, from two products."""
    cross = 2 * a[0] * a[1] if xi == -1 else a[0] * a[1]
    mixed = (a[0] + a[1]) * (a[0] + xi * a[1])
    return [mixed, cross] if xi == -1 else [mixed - cross - xi * cross, 2 * cross]


def fold(product: Coefficients, tail: Coefficients) -> list[Any]:
    """Reduce a polynomial by ``X^n = tail[0] + tail[1] X + ...``, where ``n = len(tail)``."""
    result = list(product)
    while len(result) > len(tail):
        top = result.pop()
        for i, coefficient in enumerate(tail, len(result) - len(tail)):
            result[i] = result[i] + coefficient * top
    return result


def adjugate(a: Coefficients, xi: Any) -> tuple[list[Any], Any]:
    """Return ``b`` and the norm ``a b``, modulo ``X^n - xi`` with ``n`` 2 or 3."""
    if len(a) == 2:
        return [a[0], -a[1]], a[0] ** 2 - xi * a[1] ** 2
    b = [a[0] ** 2 - xi * (a[1] * a[2]), xi * a[2] ** 2 - a[0] * a[1], a[1] ** 2 - a[0] * a[2]]
    return b, a[0] * b[0] + xi * (a[2] * b[1] + a[1] * b[2])
