"""Sections 3 and 5: multiples and Miller functions from x-coordinates."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sage.all import GF, EllipticCurve

from ... import xonly
from ...pairings import _xonly_steps as steps
from ...twists._group import Affine
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from ._common import PRINTED_SIGN, SIGN_REPAIR, curve_through, line, miller, sample, slope, untwisted, variables
from ._costs import E1


def double_ratio(A: Any, B: Any, x: Any, u: Any) -> tuple[Any, Any]:
    g = x**3 + A * x + B
    x2 = (3 * x**2 + A) ** 2 / (4 * g) - 2 * x
    return x2, u * ((3 * x**2 + A) / (2 * g) * (x - x2) - 1)


def add_ratio(A: Any, B: Any, x_P: Any, x: Any, u: Any) -> tuple[Any, Any]:
    x1 = (x_P**3 + A * x_P + B) * (u - 1) ** 2 / (x - x_P) ** 2 - x - x_P
    return x1, (u - 1) * (x_P - x1) / (x - x_P) - 1


@claim(
    "galbraith-lin.lemma-2",
    r"With $[i]P = (x_i, y_P u_i)$, the pairs $(x_{2i}, u_{2i})$ and $(x_{i+1}, u_{i+1})$ are the stated rational "
    r"functions of $x_i$, $u_i$ and $x_P$.",
    HOLDS,
    "modulo-hypotheses",
    printed=(double_ratio, add_ratio),
)
def _multiples(check: Check) -> None:
    x_P, y_P, x, u = variables("x_P y_P x u")
    A, B = curve_through((x_P, y_P), (x, u * y_P))
    E, model = EllipticCurve([A, B]), steps.Model(A, y_P**2)
    P, T = E(x_P, y_P), E(x, u * y_P)
    twice, total = ((X[0], X[1] / y_P) for X in (T + T, T + P))
    check.equal(double_ratio(A, B, x, u), twice, "doubling is Sage's, on the curve through two free points")
    check.equal(add_ratio(A, B, x_P, x, u), total, "addition is Sage's")
    check.equal(steps.affine_double(model, Affine(x, u))[0], twice, "so is the library's doubling")
    check.equal(steps.affine_add(model, Affine(x, u), Affine(x_P, 1))[0], total, "so is the library's addition")


@claim(
    "galbraith-lin.equation-1",
    r"The slope of the tangent at $[i]P$ is $y_P u_i (3x_i^2 + A)/(2(x_i^3 + Ax_i + B))$.",
    HOLDS,
    "modulo-hypotheses",
)
def _slope(check: Check) -> None:
    A, y_P, x, u = variables("A y_P x u")
    B, T = (u * y_P) ** 2 - x**3 - A * x, (x, u * y_P)
    check.equal(y_P * u * (3 * x**2 + A) / (2 * (x**3 + A * x + B)), slope(A, T, T), "with $B$ from the equation")


@claim(
    "galbraith-lin.lemma-3",
    r"For odd $n$, $f_{i,P}(Q)$ and $f_{i,Q}(P)$ are $y_P \alpha + \theta y_Q \beta$ if $i$ is even or $n$, and "
    r"$\alpha + \theta y_P y_Q \beta$ otherwise, where $\alpha$ and $\beta$ depend on the x-coordinates alone.",
    HOLDS,
    "sampled",
    printed=xonly.miller_function,
)
def _shapes(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    first, second = untwisted(curve, P, Q)
    y_P, Y = first[1], second[1]
    for i in (i for i in (1, 2, 3, 6, 11, curve.r) if i <= curve.r):
        for group, points in (("g1", (first, second)), ("g2", (second, first))):
            alpha, beta = xonly.miller_function(curve, i, P[0], Q[0], group)
            value = alpha + y_P * Y * beta if i % 2 and i < curve.r else y_P * alpha + Y * beta
            check.equal(value, miller(i, *points), "the library's coefficients give Miller's value", i=i, group=group)


@claim(
    "galbraith-lin.lemma-3-squaring",
    r"The square of either shape is $\alpha' + \theta y_P y_Q \beta'$, with $\beta' = 2\alpha\beta$, and with "
    r"$\alpha'$ equal to $y_P^2 \alpha^2 - y_Q^2 \beta^2$ or to $\alpha^2 - y_P^2 y_Q^2 \beta^2$.",
    HOLDS,
    "identity",
)
def _squaring(check: Check) -> None:
    alpha, beta, y_P, Y = variables("alpha beta y_P Y")
    y_Q_squared, cross = -(Y**2), y_P * Y * 2 * alpha * beta
    check.equal(y_P**2 * alpha**2 - y_Q_squared * beta**2 + cross, (y_P * alpha + Y * beta) ** 2, "even $i$")
    check.equal(alpha**2 - y_P**2 * y_Q_squared * beta**2 + cross, (alpha + y_P * Y * beta) ** 2, "odd $i$")
    ours = steps.split_square(Y**2, steps.Split(alpha, beta))
    check.equal(ours.alpha + Y * ours.beta, (alpha + Y * beta) ** 2, "the library's square")


@claim(
    "galbraith-lin.lemma-3-lines",
    r"The tangent and the chord at $Q$ are $\theta y_Q + y_P t_1$ and $\theta y_Q + y_P t_2$, where $t_1$ and $t_2$ "
    r"hold no y-coordinate. With the points exchanged the same gives $t_3$ and $t_4$.",
    HOLDS,
    "modulo-hypotheses",
)
def _lines(check: Check) -> None:
    A, x_P, y_P, x, u, x_Q, Y = variables("A x_P y_P x u x_Q Y")
    T, g = (x, u * y_P), (u * y_P) ** 2
    t1 = -u * ((3 * x**2 + A) / (2 * g) * (x_Q - x) + 1)
    t2 = -((u - 1) / (x - x_P) * (x_Q - x_P) + 1)
    lines = [line(A, T, other, (x_Q, Y)) for other in (T, (x_P, y_P))]
    check.equal([Y + y_P * t1, Y + y_P * t2], lines, "both lines, with all coordinates free")
    model, S = steps.Model(A, y_P**2), steps.Target(x_Q, 1, (Y / y_P) ** 2)
    ours = steps.affine_double(model, Affine(x, u)), steps.affine_add(model, Affine(x, u), Affine(x_P, 1))
    check.equal([y_P * at(S).alpha + Y * at(S).beta for _, at in ours], lines, "the library's lines")


def double_p(alpha: Any, beta: Any, t: Any, v: Any, g_P: Any, g_Q: Any, sign: int = PRINTED_SIGN) -> tuple[Any, Any]:
    return (alpha * t + sign * g_Q * beta) / v, (g_P * t * beta + alpha) / v


def add_p(alpha: Any, beta: Any, t: Any, v: Any, g_P: Any, g_Q: Any, sign: int = PRINTED_SIGN) -> tuple[Any, Any]:
    return (g_P * alpha * t + sign * g_Q * beta) / v, (alpha + beta * t) / v


def double_q(
    alpha: Any, beta: Any, t: Any, v: Any, g_P: Any, g_Q: Any, sign: int = PRINTED_SIGN, brackets: bool = False
) -> tuple[Any, Any]:
    second = (alpha * t + g_P * beta) / v if brackets else alpha * t + g_P * beta / v
    return (alpha + sign * g_Q * beta * t) / v, second


def add_q(alpha: Any, beta: Any, t: Any, v: Any, g_P: Any, g_Q: Any, sign: int = PRINTED_SIGN) -> tuple[Any, Any]:
    return (g_P * alpha + sign * g_Q * beta * t) / v, (alpha * t + beta) / v


def _check_step(check: Check, step: Callable[..., Any], is_doubling: bool, of_P: bool) -> None:
    """A doubling takes a square, which has the odd shape, to the even shape. An addition goes back."""
    alpha, beta, t, v, y_P, Y = variables("alpha beta t v y_P Y")
    shapes = [lambda a, b: a + y_P * Y * b, lambda a, b: y_P * a + Y * b]
    before, after = shapes if is_doubling else shapes[::-1]
    actual = before(alpha, beta) * (Y + y_P * t if of_P else y_P + Y * t) / v
    text = r"it is the old value times the line over the vertical $v$, with $Y = \theta y_Q$"
    check.equal(after(*step(alpha, beta, t, v, y_P**2, Y**2)), actual, text)


def _declare_step(name: str, printed: Callable[..., Any], formula: str, is_doubling: bool, of_P: bool) -> None:
    repaired = partial(printed, sign=1, **({"brackets": True} if printed is double_q else {}))

    @claim(
        f"galbraith-lin.lemma-3-{name}",
        f"{'A doubling' if is_doubling else 'An addition'} in {'$f_{i,P}(Q)$' if of_P else '$f_{i,Q}(P)$'} gives "
        rf"${formula}$, where $g_P$ and $g_Q$ are $x^3 + Ax + B$ at $x_P$ and $x_Q$, and $v$ is the vertical.",
        FAILS,
        "identity",
        repair=SIGN_REPAIR + r" Also divide the whole of $\beta$ by $v$." * (printed is double_q),
        printed=printed,
        repaired=repaired,
    )
    def _step(check: Check) -> None:
        _check_step(check, printed, is_doubling, of_P)
        _check_step(check.repaired, repaired, is_doubling, of_P)


_declare_step("doubling-p", double_p, r"\alpha = (\alpha' t_1 - g_Q \beta')/v", True, True)
_declare_step("addition-p", add_p, r"\alpha = (g_P \alpha t_2 - g_Q \beta)/v", False, True)
_declare_step("doubling-q", double_q, r"\alpha = (\alpha' - g_Q \beta' t_3)/v", True, False)
_declare_step("addition-q", add_q, r"\alpha = (g_P \alpha - g_Q \beta t_4)/v", False, False)


@claim(
    "galbraith-lin.lemma-3-division",
    r"A doubling in $f_{i,Q}(P)$ gives $\beta = \alpha' t_3 + g_P \beta'/v$.",
    FAILS,
    "identity",
    repair=r"Divide the whole sum by $v$.",
    printed=partial(double_q, sign=1),
    repaired=partial(double_q, sign=1, brackets=True),
)
def _division(check: Check) -> None:
    check.note(r"the sign in $\alpha$ is already repaired here")
    _check_step(check, partial(double_q, sign=1), True, False)
    _check_step(check.repaired, partial(double_q, sign=1, brackets=True), True, False)


@claim(
    "galbraith-lin.remark-1",
    r"For even $n$, $f_i$ is $\alpha + \theta y_P y_Q \beta$ when $[2i]P$ is at infinity, and "
    r"$y_P \alpha + \theta y_Q \beta$ in the last doublings before that.",
    FAILS,
    "sampled",
    repair=r"The cases describe $f_{2i}$, not $f_i$.",
)
def _even_order(check: Check) -> None:
    p, n = 10039, 40
    field = GF((p, 2), "i", modulus=[1, 0, 1])
    E, small = EllipticCurve(field, [1, 0]), EllipticCurve(GF(p), [1, 0])
    multiples = ((p + 1) // n * small.lift_x(x) for x in GF(p) if small.is_x_coord(x))
    P = E(next(X for X in multiples if X.order() == n))
    Q = E(-P[0], field.gen() * P[1])

    def is_first_shape(i: int) -> bool:
        """Negating both points keeps the first shape, and negates the second."""
        return miller(i, -P, -Q) == miller(i, P, Q)

    for i in (n // 4, n // 2, n):
        check.equal(is_first_shape(i), not 2 * i * P, "the shape, on $y^2 = x^3 + x$", p=p, n=n, i=i)
        check.repaired.equal(is_first_shape(2 * i), not 2 * i * P, "the shape of $f_{2i}$")


def known_y_steps(alpha: Any, beta: Any, t: Any, y_Q_squared: Any) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """The doubling and the addition."""
    m = alpha**2 - y_Q_squared * beta**2
    doubled = m * t - 2 * alpha * beta * y_Q_squared, m + 2 * alpha * beta * t
    return doubled, (alpha * t - y_Q_squared * beta, alpha + beta * t)


@claim(
    "galbraith-lin.lemma-5",
    r"If $y_P$ is known, $f_{i,P}(Q)$ is $\alpha + \theta y_Q \beta$ up to a factor in $\mathbb{F}_q$, and the stated "
    r"recurrences for $\alpha$ and $\beta$ need only $y_Q^2$.",
    HOLDS,
    "identity",
    printed=known_y_steps,
)
def _known_y(check: Check) -> None:
    alpha, beta, t, Y = variables("alpha beta t Y")
    f = alpha + Y * beta
    found = [a + Y * b for a, b in known_y_steps(alpha, beta, t, -(Y**2))]
    check.equal(found, [f**2 * (Y + t), f * (Y + t)], r"both recurrences, with $Y = \theta y_Q$")
    alpha, beta, A, x_P, y_P, x, y, x_Q, Y = variables("alpha beta A x_P y_P x y x_Q Y")
    f, T, P, model = alpha + Y * beta, Affine(x, y), Affine(x_P, y_P), steps.Model(A, 1)
    at = (steps.Split(alpha, beta),), (steps.Target(x_Q, 1, Y**2),)
    ours = steps.doubling_step(steps.AFFINE, model, T, *at), steps.addition_step(steps.AFFINE, model, T, P, *at)
    actual = [f**2 * line(A, T, T, (x_Q, Y)), f * line(A, T, P, (x_Q, Y))]
    check.equal([h.alpha + Y * h.beta for _, h in ours], actual, "the library's steps")
