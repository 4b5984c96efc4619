"""Section 4: the traces of the Weil, Tate and ate pairings."""

from functools import partial
from typing import Any

from ... import xonly
from ...pairings import _xonly_steps as steps
from ...pairings._xonly import algorithms
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from ._common import PRINTED_SIGN, SIGN_REPAIR, miller, pari_pairing, sample, untwisted, variables
from ._costs import E1, E2


def weil_trace(f: Any, h: Any, g_P: Any, g_Q: Any, sign: int = 1) -> Any:
    """``f`` and ``h`` are the pairs ``(alpha, beta)`` of ``P`` and of ``Q``, for odd ``n``."""
    return -2 * (g_P * f[0] * h[0] + sign * g_Q * f[1] * h[1]) / (g_P * h[0] ** 2 - g_Q * h[1] ** 2)


def tate_trace(alpha: Any, beta: Any, g_P: Any, g_Q: Any, sign: int = PRINTED_SIGN) -> Any:
    return 2 * (g_P * alpha**2 + sign * g_Q * beta**2) / (g_P * alpha**2 - sign * g_Q * beta**2)


def odd_ate_trace(alpha: Any, beta: Any, g_P: Any, g_Q: Any, sign: int = PRINTED_SIGN) -> Any:
    return tate_trace(alpha, beta, 1, g_P * g_Q, sign)


def _trace_of_quotient(first: Any, second: Any) -> Any:
    """The trace of ``f^(q - 1)`` for ``f = first + second``, where conjugation negates ``second``."""
    return (first - second) / (first + second) + (first + second) / (first - second)


@claim(
    "galbraith-lin.section-4.1",
    r"For odd $n$ the Weil pairing has the trace "
    r"$-2(g_P \alpha_P \alpha_Q + g_Q \beta_P \beta_Q)/(g_P \alpha_Q^2 - g_Q \beta_Q^2)$.",
    FAILS,
    "identity",
    repair=r"The numerator is $g_P \alpha_P \alpha_Q - g_Q \beta_P \beta_Q$.",
    printed=weil_trace,
    repaired=partial(weil_trace, sign=-1),
)
def _weil(check: Check) -> None:
    alpha_P, beta_P, alpha_Q, beta_Q, y_P, Y = variables("alpha_P beta_P alpha_Q beta_Q y_P Y")
    f, h = steps.Split(alpha_P, beta_P), steps.Split(alpha_Q, beta_Q)
    actual = sum(-(y_P * alpha_P + s * beta_P) / (y_P * alpha_Q + s * beta_Q) for s in (Y, -Y))
    text = r"it is the quotient plus its conjugate, with $Y = \theta y_Q$"
    check.equal(weil_trace(f, h, y_P**2, Y**2), actual, text)
    check.repaired.equal(weil_trace(f, h, y_P**2, Y**2, -1), actual, text)
    check.repaired.equal(-steps.quotient_trace(y_P**2, Y**2, f, h), actual, "so is the library's")


@claim(
    "galbraith-lin.section-4.1-norm",
    r"$y_P \alpha + \theta y_Q \beta$ times its conjugate is $y_P^2 \alpha^2 - y_Q^2 \beta^2$.",
    FAILS,
    "identity",
    repair=r"It is $y_P^2 \alpha^2 + y_Q^2 \beta^2$, which is the next line's $g_P \alpha^2 - g_Q \beta^2$.",
)
def _norm(check: Check) -> None:
    alpha, beta, y_P, Y = variables("alpha beta y_P Y")
    norm, y_Q_squared = (y_P * alpha + Y * beta) * (y_P * alpha - Y * beta), -(Y**2)
    check.equal(y_P**2 * alpha**2 - y_Q_squared * beta**2, norm, r"the product, with $Y = \theta y_Q$")
    check.repaired.equal(y_P**2 * alpha**2 + y_Q_squared * beta**2, norm, "the product")


@claim(
    "galbraith-lin.lemma-3-last-addition",
    r"The last addition of Miller's loop need not be computed, for the Weil pairing as for Tate's.",
    FAILS,
    "sampled",
    repair=r"The two skipped verticals have the quotient $-1$: negate the Weil pairing. Tate's needs no change.",
)
def _last_addition(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    first, second = untwisted(curve, P, Q)
    f, h, weil = (
        miller(curve.r - 1, first, second),
        miller(curve.r - 1, second, first),
        pari_pairing(curve, P, Q, "weil"),
    )
    check.equal(f ** ((curve.p**curve.k - 1) // curve.r), pari_pairing(curve, P, Q), "the Tate pairing is PARI's")
    check.that(-f / h == weil, "the Weil pairing is PARI's", quotient=-f / h / weil)
    check.repaired.equal(f / h, weil, "the Weil pairing is PARI's")


@claim(
    "galbraith-lin.lemma-4",
    r"The traces of the Tate and ate pairings, and that of Weil's, can be computed from x-coordinates alone.",
    HOLDS,
    "sampled",
    printed=xonly.trace,
)
def _traces(check: Check, curve: Any = E2, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    for kind in ("tate", "ate", "weil"):
        e = pari_pairing(curve, P, Q, kind)
        found = xonly.trace(curve, P[0], Q[0], kind, "ratio")
        check.equal(found, e + 1 / e, f"the library's {kind} trace, by the repaired recurrences, is PARI's")


@claim(
    "galbraith-lin.lemma-4-tate",
    r"For $f = y_P \alpha + \theta y_Q \beta$, the trace of $f^{q-1}$ is "
    r"$2(g_P \alpha^2 - g_Q \beta^2)/(g_P \alpha^2 + g_Q \beta^2)$.",
    FAILS,
    "identity",
    repair=SIGN_REPAIR,
    printed=tate_trace,
    repaired=partial(tate_trace, sign=1),
)
def _tate(check: Check) -> None:
    alpha, beta, y_P, Y = variables("alpha beta y_P Y")
    actual, printed = _trace_of_quotient(y_P * alpha, Y * beta), tate_trace(alpha, beta, y_P**2, Y**2)
    check.equal(printed, actual, r"the trace, with $Y = \theta y_Q$")
    check.note("the printed value times the true one", product=printed * actual)
    check.repaired.equal(tate_trace(alpha, beta, y_P**2, Y**2, 1), actual, "the trace")
    check.repaired.equal(steps.unitary_trace((Y / y_P) ** 2, steps.Split(alpha, beta)), actual, "the library's trace")


@claim(
    "galbraith-lin.lemma-4-ate",
    r"For odd $T$ and $f = \alpha + \theta y_P y_Q \beta$, the trace of $f^{q-1}$ is "
    r"$2(\alpha^2 - g_P g_Q \beta^2)/(\alpha^2 + g_P g_Q \beta^2)$.",
    FAILS,
    "identity",
    repair=SIGN_REPAIR,
    printed=odd_ate_trace,
    repaired=partial(odd_ate_trace, sign=1),
)
def _ate(check: Check) -> None:
    alpha, beta, y_P, Y = variables("alpha beta y_P Y")
    actual = _trace_of_quotient(alpha, y_P * Y * beta)
    check.equal(odd_ate_trace(alpha, beta, y_P**2, Y**2), actual, r"the trace, with $Y = \theta y_Q$")
    check.repaired.equal(odd_ate_trace(alpha, beta, y_P**2, Y**2, 1), actual, "the trace")


@claim(
    "galbraith-lin.lemma-4-quotient",
    r"For odd $T$, $f_{T,Q}(P)^{q-1}$ is $(\alpha + \theta y_P y_Q \beta)/(\alpha - \theta y_P y_Q \beta)$.",
    FAILS,
    "sampled",
    repair=r"Exchange the numerator and the denominator. The trace is the same.",
)
def _quotient(check: Check, curve: Any = E2, P: Any = None, Q: Any = None, T: int = 3) -> None:
    P, Q = sample(check, curve, P, Q)
    check.needs(T % 2 and 1 < T < curve.r, "an odd T between 1 and r")
    first, second = untwisted(curve, P, Q)
    alpha, beta = xonly.miller_function(curve, T, P[0], Q[0], "g2")
    odd, actual = first[1] * second[1] * beta, miller(T, second, first) ** (curve.p ** (curve.k // 2) - 1)
    printed = (alpha + odd) / (alpha - odd)
    check.that(printed == actual, "it is the power of Miller's value", T=T, product=printed * actual)
    check.repaired.equal((alpha - odd) / (alpha + odd), actual, "it is the power of Miller's value")


@claim(
    "galbraith-lin.remark-2",
    r"A factor in $\mathbb{F}_q$ of both $\alpha$ and $\beta$ does not change the trace of $f^{q-1}$, so denominators "
    r"can be dropped and projective coordinates used.",
    HOLDS,
    "identity",
)
def _denominators(check: Check) -> None:
    alpha, beta, c, Y = variables("alpha beta c Y")
    scaled = steps.unitary_trace(Y**2, steps.Split(c * alpha, c * beta))
    check.equal(scaled, _trace_of_quotient(alpha, Y * beta), "the library's trace, with a free factor $c$")


@claim(
    "galbraith-lin.remark-3",
    r"The form $\alpha + \theta y_Q \beta$ also serves Jacobian coordinates and Scott's loop with an endomorphism.",
    HOLDS,
    "sampled",
)
def _other_loops(check: Check, curve: Any = E2, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    e = pari_pairing(curve, P, Q)
    for algorithm in algorithms(curve._pairing_parameters, "tate"):
        found = [xonly.trace(curve, given, Q[0], algorithm=algorithm) for given in (P, P[0])]
        check.equal(found, [e + 1 / e] * 2, f"the {algorithm} trace is PARI's, with $y_P$ and without")
