"""Sections 3.2 and 3.3: the isomorphic curve on which ``P`` has equal coordinates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sage.all import GF, ZZ

from ...pairings import _affine
from ...twists._group import Affine
from .._findings import FAILS, HOLDS, NEEDS_HYPOTHESIS, Check
from .._registry import claim
from .._scenes import Scene, Textbook, needs_twist, scenes
from .._tally import same_cost, tally
from ._curves import BLS12, KSS16
from ._steps import addition

Point = Sequence[Any]


def scaled(point: Point, root: Any) -> Affine:
    """``(x / z, y / z^(3/2))``, where ``z = root^2``."""
    return Affine(point[0] / root**2, point[1] / root**3)


def _rescaled(s: Scene) -> Scene:
    root = s.P.y / s.P.x
    return replace(s, T=scaled(s.T, root), Q=scaled(s.Q, root), P=scaled(s.P, root))


@claim(
    "khandaker.equation-14",
    r"""With $\hat{z} = (x_P/y_P)^6$, the map $(x, y) \mapsto (\hat{z}^{-1}x, \hat{z}^{-3/2}y)$ takes
    $y^2 = x^3 + b\hat{z}$ to $y^2 = x^3 + b$.""",
    FAILS,
    "identity",
    location="Equations (14) and (15)",
    repair=r"""The map that is needed is $(\hat{z}^{1/3}x, \hat{z}^{1/2}y)$, in the other direction. It makes the
    coordinates of $P$ equal.""",
)
def _sextic_map(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        sixth_root, b = s.P.x / s.P.y, s.coefficient(s.P)
        hatted = scaled(s.P, 1 / sixth_root)
        s.equal(check, s.coefficient(scaled(hatted, sixth_root**3)), b, "the image is on the curve")
        s.equal(check, s.coefficient(scaled(s.P, sixth_root**3)), b * sixth_root**6, "it works the other way")
        actual = (s.coefficient(hatted), hatted.x)
        s.equal(check.repaired, (b * sixth_root**6, hatted.y), actual, "the image is on the new curve, with $x = y$")


def _rescaled_points(check: Check, s: Scene) -> None:
    (x, y), bar = s.P, _rescaled(s)
    s.equal(check, (x**3 / y**2, x**3 / y**2), bar.P, "that is the image of $P$")
    s.equal(check, (x**2 / y**2 * s.Q.x, x**3 / y**3 * s.Q.y), bar.Q, "that is the image of $Q'$")
    s.equal(check, _affine.equalise(s.setting, s.Q, s.P)[:2], (bar.Q, 1 / bar.P.y), "the library agrees")


@claim(
    "khandaker.equation-16",
    r"For $k = 12$ the new points are $(x_P^3y_P^{-2}, x_P^3y_P^{-2})$ and $(x_P^2y_P^{-2}x_Q, x_P^3y_P^{-3}y_Q)$.",
    HOLDS,
    "identity",
)
def _sextic_points(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    check.note(r"the $z$ of (16a) is $(y_P/x_P)^2$, and not the $\hat{z}$ of (15)")
    for s in scenes(check, curve, P, Q, 6, "M"):
        _rescaled_points(check, s)


def _whole_pairing(check: Check, curve: Any, P: Any, Q: Any) -> None:
    value = curve.pairing(P, Q, algorithm="miller-pseudo-sparse")
    text = "the library's pairing by such lines is the predicted power of PARI's, at the points"
    check.equal(value, Textbook(curve, P, Q).predicted(), text, P=P, Q=Q)


@claim(
    "khandaker.equation-17a",
    r"""At those points a line, divided by $y_P$, is
    $1 + (\alpha + 1)^{-1}Ey_P^{-1}\beta\gamma - (\alpha + 1)^{-1}C\beta^2\gamma$.""",
    HOLDS,
    "identity",
)
def _sextic_line(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        bar = _rescaled(s)
        _, _, C, E = addition(bar.T, bar.Q)
        line = 1 + (E / bar.P.y * s.w**3 - C * s.w**5) / s.w**6
        s.equal(check, line * s.P.y, s.textbook(s.Q)[2], "times the old $y_P$ it is the textbook's line")
    _whole_pairing(check, curve, P, Q)


@claim(
    "khandaker.equation-19",
    r"The map $(x, y) \mapsto (z^{-1}x, z^{-3/2}y)$ takes $y^2 = x^3 + az^{-2}x$ to $y^2 = x^3 + ax$.",
    FAILS,
    "identity",
    repair="It goes the other way.",
    printed=scaled,
)
def _quartic_map(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        a, barred = s.coefficient(s.P), scaled(s.P, s.z)
        s.equal(check, s.coefficient(scaled(barred, s.z)), a, "the image is on the curve")
        s.equal(check.repaired, s.coefficient(barred), a / s.z**4, "the image is on the new curve")


@claim(
    "khandaker.equation-19-root",
    r"If $z \in \mathbb{F}_p$ is a square in $\mathbb{F}_{p^4}$, then $z^{-3/2}$ lies in $\mathbb{F}_p$.",
    NEEDS_HYPOTHESIS,
    "sampled",
    repair=r"$z$ must be a square in $\mathbb{F}_p$ itself. The $z$ of (23) is one.",
)
def _quartic_root(check: Check, curve: Any = KSS16) -> None:
    needs_twist(check, curve, 4, "D")
    for z in range(1, 20):
        power = curve.g2.base_ring()(z).sqrt(extend=False) ** -3
        check.that(power.frobenius() == power, "it does for each $z$ below 20", z=z)
        if GF(curve.p)(z).is_square():
            check.assuming.that(power.frobenius() == power, "it does for each such $z$ below 20", z=z)


@claim(
    "khandaker.equation-20",
    r"Every $z \in \mathbb{F}_p$ is a square in $\mathbb{F}_{p^4}$, since $p - 1$ divides $(p^4 - 1)/2$.",
    HOLDS,
    "identity",
)
def _squares(check: Check) -> None:
    n = ZZ["n"].gen()
    quotient, remainder = ((2 * n + 1) ** 4 - 1).quo_rem(4 * n)
    check.equal(remainder, 0, r"for $p = 2n + 1$, $2(p - 1)$ divides $p^4 - 1$ in $\mathbb{Z}[n]$", quotient=quotient)


@claim(
    "khandaker.equation-21",
    r"The new curve is derived from $\bar{y}^2 = \bar{x}^3 + a\bar{x}$, in the coordinates of the new point.",
    FAILS,
    "identity",
    repair="Start from the coordinates of $P$, with no bars. They may come from the scan.",
)
def _derivation(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        a, z, (x, y) = s.coefficient(s.P), s.z**2, scaled(s.P, s.z)
        s.equal(check, y**2, x**3 + a * x, "the new point satisfies it")
        s.equal(check.repaired, y**2, x**3 + a / z**2 * x, "the last line of (21), which is (22), then holds")


@claim(
    "khandaker.equation-24",
    r"""With $z = (y_P/x_P)^2$ the new points are $(x_P^3y_P^{-2}, x_P^3y_P^{-2})$ and
    $(x_Qx_P^2y_P^{-2}, y_Qx_P^3y_P^{-3})$.""",
    HOLDS,
    "identity",
    location="Equations (23), (24) and (27)",
)
def _quartic_points(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        _rescaled_points(check, s)


@claim(
    "khandaker.equation-26",
    r"""The new $Q'$ lies on $y^2 = x^3 + a(z^2\beta)^{-1}x$, and untwists to
    $(z^{-1}x_Q\gamma, z^{-3/2}y_Q\gamma\omega)$ on the curve of (22).""",
    HOLDS,
    "identity",
    location="Equations (25) and (26)",
)
def _new_twist(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        a, z, point = s.curve_coefficient, (s.P.y / s.P.x) ** 2, _rescaled(s).T
        claimed, actual = (a / (z**2 * s.w**4), a / z**2), (s.coefficient(point), s.coefficient(s.untwisted(point)))
        s.equal(check, claimed, actual, "both points are on their curves")
        s.equal(check, claimed[0], _affine.equalise(s.setting, s.T, s.P)[2], "the library walks on that twist")


def pseudo_sparse_line(C: Any, E: Any, inverse_y: Any, omega: Any, power: int = 2) -> Any:
    return 1 - C * omega**power + E * inverse_y * omega**3


@claim(
    "khandaker.equation-28",
    r"At those points a line, divided by $y_P$, is $1 - C\gamma + Ey_P^{-1}\gamma\omega$.",
    FAILS,
    "identity",
    repair=r"The second term is $-C\omega$.",
    printed=pseudo_sparse_line,
    repaired=partial(pseudo_sparse_line, power=1),
)
def _quartic_line(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        bar = _rescaled(s)
        _, _, C, E = addition(bar.T, bar.Q)
        for side, power in ((check, 2), (check.repaired, 1)):
            line = pseudo_sparse_line(C, E, 1 / bar.P.y, s.w, power)
            s.equal(side, line * s.P.y, s.textbook(s.Q)[2], "times the old $y_P$ it is the textbook's line")
    _whole_pairing(check.repaired, curve, P, Q)


def precomputation(P: Point, Q: Point) -> tuple[Any, ...]:
    """Algorithm 3: the new ``Q'``, the two equal coordinates of the new ``P``, their inverse, and ``z^-2``."""
    A = 1 / (P[0] * P[1])
    B, C = A * P[0] ** 2, A * P[1]
    D = B**2
    return (D * Q[0], B * D * Q[1]), D * P[0], C**3 * P[1] ** 2, D**2


@claim(
    "khandaker.algorithm-3",
    "One inversion gives the new points, the inverse of the new $y_P$, and $z^{-2}$.",
    HOLDS,
    "identity",
    printed=precomputation,
)
def _precomputation(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        bar, (point, x, inverse, factor) = _rescaled(s), precomputation(s.P, s.Q)
        expected = (bar.Q, bar.P, 1 / bar.P.y, (s.P.x / s.P.y) ** 4)
        s.equal(check, (point, (x, x), inverse, factor), expected, "each output is right")
        library = _affine.equalise(s.setting, s.Q, s.P)
        s.equal(check, (point, inverse, factor * s.coefficient(s.T)), library, "the library agrees")


@claim(
    "khandaker.algorithm-3-cost",
    r"""The precomputation costs 21 products, 2 squares and an inversion in $\mathbb{F}_p$, and 2 products and 3
    squares in $\mathbb{F}_{p^4}$.""",
    FAILS,
    "counted",
    location="Before Algorithm 3",
    repair=r"""As listed it costs 15 products, 5 squares and an inversion, all in $\mathbb{F}_p$. The figure may
    describe the authors' code.""",
)
def _precomputation_cost(check: Check, curve: Any = KSS16) -> None:
    check.needs(curve.family == "kss16", "a KSS16 curve")
    level = curve._pairing_parameters.twist.level
    counted = tally(lambda *x: precomputation(x[:2], x[2:]), [level.prime] * 2 + [level] * 2, level)
    same_cost(check, "2M + 3S + i + 21m + 2s", counted, "the listed steps cost that")
    same_cost(check.repaired, "i + 15m + 5s", counted, "they cost that")
