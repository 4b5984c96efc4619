r"""
The identities of division polynomials and nets, as equalities of rational functions over the rationals.

Two facts are taken as given, and define a net (Stange, Elliptic nets and elliptic curves): ``W(-v) = -W(v)``, and
``W(v + w) W(v - w) = W(v)^2 W(w)^2 (x(w) - x(v))``, where ``x(v)`` belongs to the point with the index ``v``.
Points are added by Sage. Each function returns two lists that must be equal.

EXAMPLES::

    sage: from pairforge.nets._identities import initial_values
    sage: ours, sages = initial_values(); ours[0], ours == sages
    (2*y, True)
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import combinations
from typing import Any

from sage.all import QQ, EllipticCurve, PolynomialRing, prod, vector

from .._errors import require
from . import _recurrence as formulas

Sides = tuple[list[Any], list[Any]]
#: ``(i, j, m)`` stands for the index ``(i n + j, m)``, where ``n`` is the centre of the block.
Index = tuple[int, int, int]
#: The index ``(1, 0)``, and the origin.
STEP, ORIGIN = (0, 1, 0), (0, 0, 0)


def variables(names: str) -> tuple[Any, ...]:
    """The variables of a field of rational functions."""
    return PolynomialRing(QQ, names.split()).fraction_field().gens()


def recurrence_indices(p: Any, q: Any, r: Any, s: Any) -> list[tuple[Any, ...]]:
    """Stange's recurrence says that the three products of the terms at these indices sum to 0."""
    return [(a + b + s, a - b, c + s, c) for a, b, c in ((p, q, r), (q, r, p), (r, p, q))]


def recurrence(terms: Mapping[Index, Any], p: Index, q: Index, r: Index = STEP, s: Index = ORIGIN) -> tuple[Any, Any]:
    """An instance of the recurrence, as ``coefficient W(p + q + s) + rest = 0``."""

    def W(indices: Iterable[Any]) -> Any:
        return prod(terms[tuple(v)] if tuple(v) in terms else -terms[tuple(-v)] for v in indices)

    first, second, third = recurrence_indices(*map(vector, (p, q, r, s)))
    return W(first[1:]), W(second) + W(third)


def solved(terms: Mapping[Index, Any], p: Index, q: Index) -> Any:
    """``W(p + q)``, by the recurrence."""
    coefficient, rest = recurrence(terms, p, q)
    return -rest / coefficient


def doubling_indices(offset: int, row: int = 0) -> tuple[Index, Index]:
    """The ``p`` and ``q`` of the instance that gives ``W(2 n + offset, row)``."""
    return ((1, 0, 1), (1, offset, 0)) if row else ((1, offset // 2 + 1, 0), (1, (offset - 1) // 2, 0))


@cache
def free_net() -> dict[Index, Any]:
    """A variable for each term near the origin, and for each of a block of nine and three terms."""
    constants = {(0, 2, 0): "w2", (0, 3, 0): "w3", (0, 2, 1): "w21", (0, -1, 1): "wm11", (0, -2, 1): "wm21"}
    first = {(1, j, 0): f"a{j}" for j in range(-4, 5)}
    names = constants | first | {(1, j, 1): f"b{j}" for j in range(-1, 2)}
    terms = dict(zip(names, variables(" ".join(names.values()).replace("-", "m"))))
    return terms | dict.fromkeys([STEP, (0, 0, 1), (0, 1, 1)], terms[0, 2, 0] ** 0)


def row_of(terms: Mapping[Index, Any], row: int) -> dict[int, Any]:
    """One vector of the block, by offset."""
    return {j: W for (i, j, m), W in terms.items() if (i, m) == (1, row)}


@cache
def generic_point() -> tuple[Any, Any]:
    """The generic point of the generic short Weierstrass curve, and its division polynomials as a function."""
    a, x, y = variables("a x y")
    curve = EllipticCurve([a, y**2 - x**3 - a * x])

    @cache
    def psi(n: int) -> Any:
        if n <= 0:
            return -psi(-n) if n else 0 * x
        return curve.division_polynomial_0(n, x) * (1 if n % 2 else 2 * y)

    return curve(x, y), psi


@cache
def generic_pair() -> tuple[Any, Any]:
    """Two generic points. They determine their curve, so no relation is left among the variables."""
    x, y, X, Y = variables("x y X Y")
    a = (Y**2 - X**3 - y**2 + x**3) / (X - x)
    curve = EllipticCurve([a, y**2 - x**3 - a * x])
    return curve(x, y), curve(X, Y)


@cache
def generic_window() -> dict[int, Any]:
    """``W(n - 2)`` to ``W(n + 2)`` for the generic pair ``(P, n P)``, scaled so that ``W(n - 1) = W(n) = 1``."""
    P, T = generic_pair()
    behind, here, ahead = (P.x() - point.x() for point in (T - P, T, T + P))
    return {-2: behind, -1: here**0, 0: here**0, 1: here, 2: here**2 * ahead}


def net_recurrence() -> Sides:
    """Equation 2 for all indices, which are shifted by ``s / 2`` so that the defining formula applies."""
    names = [f"{letter}{i}" for letter in "wx" for i in range(4)]
    w, x = (variables(" ".join(names))[i : i + 4] for i in (0, 4))
    p, q, r, s = (QQ**4).basis()
    shifted = {tuple(v + s / 2): i for i, v in enumerate((p, q, r, 0 * s))}

    def pair(plus: Any, minus: Any) -> Any:
        i, j = shifted[tuple((plus + minus) / 2)], shifted[tuple((plus - minus) / 2)]
        return w[i] ** 2 * w[j] ** 2 * (x[j] - x[i])

    return [sum(pair(*v[:2]) * pair(*v[2:]) for v in recurrence_indices(p, q, r, s))], [0]


def recurrence_of_division_polynomials() -> Sides:
    """Equation 2 on Sage's division polynomials, for ``1 <= r < q < p <= 4`` and ``s`` from -2 to 1."""
    _, psi = generic_point()
    cases = [(p, q, r, s) for r, q, p in combinations(range(1, 5), 3) for s in range(-2, 2)]
    return [sum(prod(map(psi, indices)) for indices in recurrence_indices(*case)) for case in cases], [0] * len(cases)


def initial_values() -> Sides:
    P, psi = generic_point()
    return formulas.initial_terms(P.curve().a4(), P.curve().a6(), *P.xy()), [psi(n) for n in range(2, 6)]


def initial_second_values() -> Sides:
    P, Q = generic_pair()
    run = P.x() - Q.x()
    return formulas.initial_second_terms(*P.xy(), *Q.xy()), [run, *(run**2 * (P.x() - R.x()) for R in (P + Q, P - Q))]


def first_doubling(offsets: Iterable[int] = range(-5, 6)) -> Sides:
    """Equations 5 and 6."""
    net, offsets = free_net(), list(offsets)
    S, P = formulas.squares_and_products(row_of(net, 0))
    ours = [formulas.doubled_term(S, P, j) / (1 if j % 2 else net[0, 2, 0]) for j in offsets]
    return ours, [solved(net, *doubling_indices(j)) for j in offsets]


def second_doubling(offsets: Iterable[int] = range(-2, 3)) -> Sides:
    """Equations 7 to 10, and the term that the digit -1 needs."""
    net, offsets = free_net(), list(offsets)
    (S, P), (square, product) = (formulas.squares_and_products(row_of(net, row)) for row in (0, 1))
    ours = [formulas.doubled_second_term(S[j], P[j], square[0], product[0]) / net[0, -j, 1] for j in offsets]
    return ours, [solved(net, *doubling_indices(j, 1)) for j in offsets]


def outer_quotient() -> Sides:
    """Equation 11, and its mirror image."""
    net = free_net()
    W = row_of(net, 0)
    ours = [formulas.outer_numerator(W, digit, net[0, 2, 0] ** 2, net[0, 3, 0]) / W[0] for digit in (1, -1)]
    return ours, [solved(net, (1, 2 * digit, 0), (0, 2 * digit, 0)) for digit in (1, -1)]


def outer_without_division() -> Sides:
    """``outer_term`` against the doubling formula, on the generic window moved so that its centre is the offset 2."""
    P, _ = generic_pair()
    ours, expected = [], []
    for digit in (1, -1):
        W = {j + 2 * digit: term for j, term in generic_window().items()}
        ours.append(formulas.outer_term(W, digit, 4 * P.y() ** 2, formulas.tangent_term(P.curve().a4(), P.x())))
        expected.append(formulas.doubled_term(*formulas.squares_and_products(W), 4 * digit))
    return ours, expected


def schedules() -> Sides:
    """The schedules that save products, against the plain one."""
    S, P = formulas.squares_and_products(row_of(free_net(), 0))
    offsets = range(-4, 5)
    plain = [formulas.doubled_term(S, P, j) for j in offsets]
    chained = [term / 2 for term in formulas.chained_terms(S, P, offsets).values()]
    return [*formulas.shared_terms(S, P, offsets).values(), *chained], plain * 2


def point_formula() -> Sides:
    """Equation 4 for every ``n``; and that the recurrence carries its ``x`` from ``n - 1`` and ``n`` to ``n + 1``."""
    (P, T), W = generic_pair(), generic_window()
    w2, w3, *_ = formulas.initial_terms(P.curve().a4(), P.curve().a6(), *P.xy())
    net = {STEP: 1, (0, 2, 0): w2, (0, 3, 0): w3} | {(1, j, 0): W[j] for j in range(-2, 2)}
    return [*formulas.point_of(P.x(), P.y(), W), solved(net, (1, 0, 0), (0, 2, 0))], [*T.xy(), W[2]]


def _exponent_sums(exponent: Callable[[Any, Any], Any]) -> Sides:
    """A factor ``c^exponent(n, m)`` keeps the recurrence if its three products gain the same power."""
    indices = variables("p0 p1 q0 q1 r0 r1 s0 s1")
    products = recurrence_indices(*(vector(indices[i : i + 2]) for i in range(0, 8, 2)))
    sums = [sum(exponent(*v) for v in factors) for factors in products]
    return sums[1:], sums[:-1]


def rescaling() -> Sides:
    """``alpha^(n^2 - 1) W(n)`` is a net, with ``W(2) = 1`` if ``alpha^3 W(2) = 1``, and it gives the same points."""
    alpha, x, w3, w4, scale, ratio, *window = variables("alpha x w3 w4 scale ratio am2 am1 a0 a1 a2")
    y = 1 / (2 * alpha**3)
    terms = [alpha ** (n**2 - 1) * W for n, W in ((2, 2 * y), (3, w3), (4, w4))]
    # Near n, the factor is scale ratio^j alpha^(j^2), with ratio = alpha^(2 n).
    W = dict(enumerate(window, -2))
    X, Y, Z = formulas.projective_point_of(x, y, {j: scale * ratio**j * alpha ** (j**2) * W[j] for j in W}, alpha)
    left, right = _exponent_sums(lambda n, m: n**2 - 1)
    ours = [*left, 1, *formulas.rescaled_terms(alpha, w3, w4), X / Z, Y / Z]
    return ours, [*right, *terms, *formulas.point_of(x, y, W)]


def twisting() -> Sides:
    """The map ``(x, y) -> (c^2 x, c^3 y)`` multiplies ``W(n, m)`` by ``c^(n^2 - n m + m^2 - 1)``."""
    c, a, b, x1, y1, x2, y2 = variables("c a b x1 y1 x2 y2")

    def exponent(n: Any, m: Any) -> Any:
        return n**2 - n * m + m**2 - 1

    def initial(c: Any) -> dict[tuple[int, int], Any]:
        first = formulas.initial_terms(c**4 * a, c**6 * b, c**2 * x1, c**3 * y1)
        run, scaled, behind = formulas.initial_second_terms(c**2 * x1, c**3 * y1, c**2 * x2, c**3 * y2)
        return {(n, 0): W for n, W in enumerate(first, 2)} | {(-1, 1): run, (2, 1): scaled / run**2, (-2, 1): behind}

    left, right = _exponent_sums(exponent)
    return [*left, *initial(c).values()], [*right, *(c ** exponent(*v) * W for v, W in initial(1).items())]


IDENTITIES: dict[str, Callable[[], Sides]] = {
    "the net recurrence": net_recurrence,
    "the recurrence on division polynomials": recurrence_of_division_polynomials,
    "the initial values of the first vector": initial_values,
    "the initial values of the second vector": initial_second_values,
    "doubling the first vector": first_doubling,
    "doubling the second vector": second_doubling,
    "the eighth term, by a division": outer_quotient,
    "the eighth term, without one": outer_without_division,
    "the schedules that save products": schedules,
    "the point formula": point_formula,
    "rescaling to W(2) = 1": rescaling,
    "twisting": twisting,
}


def prove_identities() -> list[str]:
    r"""
    Prove the formulas that the nets are computed by, as identities in free variables.

    The proofs start from ``W(v + w) W(v - w) = W(v)^2 W(w)^2 (x(w) - x(v))`` and Sage's group law.

    OUTPUT: what was proved. A failure raises :class:`~pairforge.CheckError`.

    EXAMPLES::

        sage: import pairforge
        sage: pairforge.nets.prove_identities()[-3:]
        ['the point formula', 'rescaling to W(2) = 1', 'twisting']
    """
    for name, identity in IDENTITIES.items():
        ours, expected = identity()
        require(ours == expected, f"an identity of nets fails: {name}")
    return list(IDENTITIES)
