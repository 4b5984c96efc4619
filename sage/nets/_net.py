"""The elliptic net of one or two Sage points."""

import operator
from collections.abc import Iterable
from typing import Any

from sage.all import Fields, latex, table
from sage.schemes.elliptic_curves.ell_point import EllipticCurvePoint
from sage.structure.element import Vector, get_coercion_model

from .._errors import InputError
from ._recurrence import doubled_second_term

Index = tuple[int, int]

#: Terms up to this index are kept between look-ups.
_KEPT = 64
#: A longer entry is shortened when a net prints itself.
_ENTRY_WIDTH = 13


def integer(n: Any, role: str) -> int:
    """Any integer that a user may type, ``4/2`` included."""
    try:
        return operator.index(n)
    except TypeError:
        raise InputError(f"{role} must be an integer, and {n!r} is not") from None


def require_point(point: Any, name: str) -> None:
    if not isinstance(point, EllipticCurvePoint):
        raise InputError(f"{name} must be a point of an elliptic curve, such as E(0, 1)")
    if point.curve().base_ring() not in Fields():
        raise InputError(f"the curve of {name} must be over a field")


class EllipticNet:
    r"""
    The elliptic net of one or two points of a Weierstrass curve over a field.

    ``W[n, m]`` belongs to ``n P + m Q``, and is 0 exactly where that point is infinity. The normalisation is
    Stange's: ``W[1, 0] = W[0, 1] = W[1, 1] = 1``. So in rank 1, ``W[n]`` is the division polynomial
    `\psi_n(P)`, with `\psi_2 = 2y + a_1 x + a_3`. An index may be any integer, and costs a number of field
    operations proportional to its length. A slice gives a list.

    INPUT:

    - ``P`` -- a finite point
    - ``Q`` -- (optional) another, not ``P`` or ``-P``; it may lie over an extension of the field of ``P``

    The attributes are ``rank``, ``points`` and ``curve``.

    EXAMPLES::

        sage: import pairforge
        sage: E = EllipticCurve([0, 1, 1, -2, 0])
        sage: W = pairforge.EllipticNet(E(0, 0), E(1, 0)); W
        Elliptic net of (0 : 0 : 1) and (1 : 0 : 1), with W[1, 0] = W[0, 1] = W[1, 1] = 1
          m \ n │   0    1     2      3      4      5
        ├───────┼─────┼────┼─────┼──────┼──────┼──────┤
              0 │   0    1     1     -3     11     38
              1 │   1    1     2     -5      7     89
              2 │   1    3    -1    -13    -36    181
              3 │  -5    8   -19    -41   -151    989
              4 │ -31   53   -33   -350    493   6627
        sage: W[-2, 3], W[:4, 1]
        (-1, [1, 1, 2, -5])

    Huge indices are quick over a finite field::

        sage: P = EllipticCurve(GF(10007), [1, 1])(0, 1)
        sage: pairforge.EllipticNet(P)[10^100 * P.order()]
        0

    Three kinds of input have no normalised net::

        sage: pairforge.EllipticNet(0 * P)
        Traceback (most recent call last):
        ...
        InputError: P is the point at infinity, which has no net
        sage: pairforge.EllipticNet(P, -P)
        Traceback (most recent call last):
        ...
        InputError: a net of rank 2 needs Q to be neither P nor -P
    """

    # Indices have no end, so Python must not iterate by them.
    __iter__ = None

    def __init__(self, P: Any, Q: Any = None) -> None:
        points = [P] if Q is None else [P, Q]
        for name, point in zip("PQ", points):
            require_point(point, name)
            if point.is_zero():
                raise InputError(f"{name} is the point at infinity, which has no net")
        self.rank, self.points = len(points), _on_one_curve(points)
        self.curve = self.points[0].curve()
        if self.rank == 2 and self.points[0].x() == self.points[1].x():
            raise InputError("a net of rank 2 needs Q to be neither P nor -P")
        self._known = self._initial_terms()

    def _initial_terms(self) -> dict[Index, Any]:
        """The terms that the recurrence does not reach, each with its opposite."""
        curve = self.curve
        one = curve.base_ring().one()

        def psi2(point: Any) -> Any:
            return 2 * point.y() + curve.a1() * point.x() + curve.a3()

        terms = {(0, 0): 0 * one}
        for (i, j), point in zip(((1, 0), (0, 1)), self.points):
            w3, w4_by_w2 = (curve.division_polynomial_0(n, point.x()) for n in (3, 4))
            terms |= {(n * i, n * j): W for n, W in enumerate((one, psi2(point), w3, psi2(point) * w4_by_w2), 1)}
        if self.rank == 2:
            P, Q = self.points
            # W(v + w) W(v - w) = W(v)^2 W(w)^2 (x(w) - x(v)), and W(2 v) = W(v)^4 psi2(v).
            for sign, W, R in ((1, one, P + Q), (-1, Q.x() - P.x(), P - Q)):
                terms[1, sign], terms[2, 2 * sign] = W, W**4 * psi2(R)
                terms[2, sign], terms[1, 2 * sign] = sign * W**2 * (P.x() - R.x()), W**2 * (Q.x() - R.x())
        return terms | {(-n, -m): -W for (n, m), W in terms.items()}

    def _difference(self, n: int, m: int) -> Index | None:
        """A small index congruent to ``(n, m)`` mod 2, whose term is not 0. With none, ``W(n, m)`` is 0."""
        if n % 2 or m % 2:
            return n % 2, m % 2
        return next((e for e, i in (((2, 0), n), ((0, 2), m)) if i and self._known[e]), None)

    def _term(self, index: Index) -> Any:
        """
        Halve the index by ``W(p + q) W(p - q) = W(p + r) W(p - r) W(q)^2 - W(q + r) W(q - r) W(p)^2``.

        The only divisor is ``W(p - q)``, which is chosen not to vanish, so torsion needs no care.
        """
        W, pending = dict(self._known) if max(map(abs, index)) > _KEPT else self._known, [index]
        while pending:
            n, m = v = pending.pop()
            if v in W:
                continue
            e = self._difference(n, m)
            if e is None:
                W[v] = W[0, 0]
                continue
            # Near the origin, a step along the longer side would not lead to smaller indices.
            is_near = bool(n and m) and max(abs(n), abs(m)) < 5
            i, j = (1, 0) if (abs(n) >= abs(m)) != is_near else (0, 1)
            halves = [((n + sign * e[0]) // 2, (m + sign * e[1]) // 2) for sign in (1, -1)]
            needed = [(a + k * i, b + k * j) for a, b in halves for k in (-1, 0, 1)]
            if missing := [u for u in needed if u not in W]:
                pending += [v, *missing]
                continue
            p_minus, p, p_plus, q_minus, q, q_plus = (W[u] for u in needed)
            product = doubled_second_term(q**2, q_minus * q_plus, p**2, p_minus * p_plus)
            W[v] = product if max(e) == 1 else product / W[e]
        return W[index]

    def __getitem__(self, index: Any) -> Any:
        indices = tuple(index) if isinstance(index, tuple | list | Vector) else (index,)
        if len(indices) != self.rank:
            raise InputError(f"a net of rank {self.rank} is indexed as {'W[n]' if self.rank == 1 else 'W[n, m]'}")
        for position, item in enumerate(indices):
            if isinstance(item, slice):
                return [self[(*indices[:position], n, *indices[position + 1 :])] for n in _span(item)]
        n, m = (integer(item, "an index") for item in (*indices, 0)[:2])
        return self._term((n, m))

    def table(self, columns: Iterable[int] = range(6), rows: Iterable[int] | None = None) -> Any:
        r"""
        Return some terms, in full, as a Sage table.

        INPUT:

        - ``columns`` -- the values of ``n`` (default: 0 to 5)
        - ``rows`` -- the values of ``m``, in rank 2 (default: 0 to 4)

        EXAMPLES::

            sage: import pairforge
            sage: pairforge.EllipticNet(EllipticCurve([0, 0, 1, -1, 0])(0, 0)).table([-7, 7, 20])
                 n │ -7    7       20
            ├──────┼────┼────┼────────┤
              W[n] │  3   -3   -16264
        """
        return _table(self._cells(columns, rows))

    def _cells(self, columns: Iterable[int], rows: Iterable[int] | None = None) -> list[list[Any]]:
        if not isinstance(columns, Iterable) or not isinstance(rows, Iterable | None):
            raise InputError("columns and rows must be lists of indices, such as range(8)")
        columns = list(columns)
        if self.rank == 1:
            if rows is not None:
                raise InputError("a net of rank 1 has one row")
            return [["n", *columns], ["W[n]", *(self[n] for n in columns)]]
        body = [[m, *(self[n, m] for n in columns)] for m in (range(5) if rows is None else rows)]
        return [["m \\ n", *columns], *body]

    def _preview(self) -> list[list[Any]]:
        return self._cells(range(10 if self.rank == 1 else 6))

    def __repr__(self) -> str:
        points = " and ".join(f"({' : '.join(map(_shortened, point))})" for point in self.points)
        normalisation = "W[1] = 1" if self.rank == 1 else "W[1, 0] = W[0, 1] = W[1, 1] = 1"
        cells = [list(map(_shortened, row)) for row in self._preview()]
        return f"Elliptic net of {points}, with {normalisation}\n{_table(cells)}"

    def _latex_(self) -> str:
        rows = [list(map(latex, row[1:])) for row in self._preview()]
        heads = ["n", "W(n)"] if self.rank == 1 else [r"m \backslash n", *map(str, range(len(rows) - 1))]
        first, *others = (" & ".join([head, *row]) + r" \\" for head, row in zip(heads, rows))
        return "\n".join([rf"\begin{{array}}{{r|{'r' * len(rows[0])}}}", first + r" \hline", *others, r"\end{array}"])


def _on_one_curve(points: list[Any]) -> tuple[Any, ...]:
    """The points over the least field that holds them all."""
    try:
        field = get_coercion_model().common_parent(*(point.curve().base_ring() for point in points))
    except TypeError:
        raise InputError("P and Q must lie on one curve, but their fields have no common extension") from None
    curves = {point.curve().change_ring(field) for point in points}
    if len(curves) > 1:
        raise InputError("P and Q must lie on one curve; untwist a point of a twist first")
    curve = curves.pop()
    return tuple(point if point.curve() is curve else curve(*point.xy()) for point in points)


def _span(item: slice) -> range:
    if item.stop is None or item.step == 0:
        raise InputError("a slice of a net needs an end and a step that is not 0, as in W[0:10]")
    return range(*(integer(n, "an index") for n in (item.start or 0, item.stop, item.step or 1)))


def _shortened(value: Any) -> str:
    text, half = str(value), (_ENTRY_WIDTH - 3) // 2
    return text if len(text) <= _ENTRY_WIDTH else f"{text[:half]}...{text[-half:]}"


def _table(cells: list[list[Any]]) -> Any:
    return table(cells, header_row=True, header_column=True, align="right")
