"""Section 4: doubling and addition steps with their lines. A line is its terms in 1, ``w`` and ``w^3``."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...pairings import _lines
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import Scene, library_agrees, scenes, step_is_right
from ._curves import D_CURVE, M_CURVE

Point = Sequence[Any]
Step = tuple[tuple[Any, ...], tuple[Any, ...]]


def _along(C: Any, D: Any, T: Point, P: Point) -> Step:
    x3, E = C**2 - D, C * T[0] - T[1]
    return (x3, E - C * x3), (P[1], C * -P[0], E)


def affine_doubling(T: Point, P: Point) -> Step:
    return _along(1 / (2 * T[1]) * (3 * T[0] ** 2), 2 * T[0], T, P)


def affine_addition(T: Point, Q: Point, P: Point, upside_down: bool = False) -> Step:
    run, rise = Q[0] - T[0], Q[1] - T[1]
    return _along(1 / rise * run if upside_down else 1 / run * rise, T[0] + Q[0], T, P)


def homogeneous_doubling(T: Point, P: Point, b: Any) -> Step:
    """``XY`` comes from a square, as the paper does it on ARM."""
    X, Y, Z = T
    B, C = Y**2, Z**2
    A, E, H = ((X + Y) ** 2 - X**2 - B) / 2 / 2, 3 * (b * C), (Y + Z) ** 2 - (B + C)
    F = 3 * E
    return (A * (B - F), ((B + F) / 2) ** 2 - 3 * E**2, B * H), (H * -P[1], 3 * X**2 * P[0], E - B)


def homogeneous_addition(T: Point, Q: Point, P: Point, negates_y: bool = False) -> Step:
    X, Y, Z = T
    theta, lam = Y - Q[1] * Z, X - Q[0] * Z
    D = lam**2
    E, F, G = lam * D, Z * theta**2, X * D
    H = E + F - 2 * G
    line = (lam * (-P[1] if negates_y else P[1]), theta * -P[0], theta * Q[0] - lam * Q[1])
    return (lam * H, theta * (G - H) - Y * E, Z * E), line


def _valued(s: Scene, step: Any, factor: Any = 1) -> tuple[Any, ...]:
    """The affine point, and the line's value without a factor from the twist's field."""
    (x, y, *z), (first, second, third) = step
    scale = z[0] if z else 1
    return x / scale, y / scale, (first + second * s.w + third * s.w**3) / factor


@claim(
    "grewal.equation-9",
    r"""With $m = 3x^2/(2y)$, the double of $(x, y)$ has $x_3 = m^2 - 2x$ and $y_3 = (mx - y) - m x_3$. For a twist of
    type D the tangent at $P$ is $y_P - m x_P w + (mx - y) w^3$.""",
    HOLDS,
    "identity",
    printed=affine_doubling,
)
def _affine_doubling(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "D"):
        step_is_right(check, s, s.T, _valued(s, affine_doubling(s.T, s.P)))
        library_agrees(check, s, s.T)


@claim(
    "grewal.section-4.1-addition",
    r"The affine sum of $(x, y)$ and $(x_2, y_2)$ has the slope $C = AB$, where $A = 1/(y_2 - y)$ and $B = x_2 - x$.",
    FAILS,
    "identity",
    repair=r"The slope is upside down: $A = 1/(x_2 - x)$ and $B = y_2 - y$.",
    printed=partial(affine_addition, upside_down=True),
    repaired=affine_addition,
)
def _affine_addition(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "D"):
        step_is_right(check, s, s.Q, _valued(s, affine_addition(s.T, s.Q, s.P, upside_down=True)))
        step_is_right(check.repaired, s, s.Q, _valued(s, affine_addition(s.T, s.Q, s.P)))
        library_agrees(check.repaired, s, s.Q)


@claim(
    "grewal.equation-10",
    r"""For a twist of type M, the tangent on the twist at $(x_P w^2, y_P w^3)$ is $y_P w^3 - m x_P w^2 + (mx - y)$,
    and it can stand for the tangent on the curve.""",
    HOLDS,
    "identity",
)
def _m_type_line(check: Check, curve: Any = M_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        _, (first, second, third) = affine_doubling(s.T, s.P)
        line = first * s.w**3 + second * s.w**2 + third
        s.equal(check, line, s.w**3 * s.textbook(s.T)[2], "it is $w^3$ times the textbook's line")
        library_agrees(check, s, s.T)
    check.equal(s.w ** (3 * (curve.p**curve.k - 1) // curve.r), 1, "the final exponent removes $w^3$")


@claim(
    "grewal.section-4.2-doubling",
    r"""The double of $(X : Y : Z)$ has $X_3 = XY(Y^2 - 9b'Z^2)/2$, $Y_3 = ((Y^2 + 9b'Z^2)/2)^2 - 27b'^2Z^4$ and
    $Z_3 = 2Y^3Z$, and the tangent at $P$ is $-2YZy_P + 3X^2x_Pw + (3b'Z^2 - Y^2)w^3$.""",
    HOLDS,
    "modulo-hypotheses",
    printed=homogeneous_doubling,
)
def _homogeneous_doubling(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    check.note("the point is on the twist, a line may have a factor from its field, and the $f$ in $G$ is read as $F$")
    for s in scenes(check, curve, P, Q, 6, "D"):
        T, factor = s.homogeneous, 2 * s.T.y * s.z**2
        step = _valued(s, homogeneous_doubling(T, s.P, s.coefficient(s.T)), -factor)
        step_is_right(check, s, s.T, step)
        s.equal(check, step, _valued(s, s.library_tangent(), factor), "the library agrees")


@claim(
    "grewal.section-4.2-addition",
    r"""With $\theta = Y - Y_2Z$, $\lambda = X - X_2Z$ and $H = \lambda^3 + Z\theta^2 - 2X\lambda^2$, the sum of
    $(X : Y : Z)$ and $(X_2, Y_2)$ is $(\lambda H : \theta(X\lambda^2 - H) - Y\lambda^3 : Z\lambda^3)$.""",
    HOLDS,
    "identity",
    printed=homogeneous_addition,
)
def _homogeneous_addition(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "D"):
        step = homogeneous_addition(s.homogeneous, s.Q, s.P)
        s.equal(check, s.untwisted(_valued(s, step)), s.textbook(s.Q)[:2], "the point is the textbook's")
        s.equal(check, step[0], _lines.add_along_chord(s.setting, s.homogeneous, s.Q, s.P)[0], "the library agrees")


@claim(
    "grewal.section-4.2-addition-line",
    r"""The line of that addition is $\lambda \bar{y}_P + \theta \bar{x}_P w + (\theta X_2 - \lambda Y_2) w^3$, where
    $\bar{x}_P = -x_P$ and $\bar{y}_P = -y_P$.""",
    FAILS,
    "identity",
    repair=r"The first term is $\lambda y_P$, with no bar.",
    printed=partial(homogeneous_addition, negates_y=True),
    repaired=homogeneous_addition,
)
def _homogeneous_line(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "D"):
        T, (_, _, line) = s.homogeneous, s.textbook(s.Q)
        _, (first, second, third) = homogeneous_addition(T, s.Q, s.P, negates_y=True)
        # Whatever factor the line has, its first term shows it.
        s.equal(check, (first + second * s.w + third * s.w**3) * s.P.y / first, line, "it is the textbook's, scaled")
        factor = T.x - s.Q.x * T.z
        step = _valued(s, homogeneous_addition(T, s.Q, s.P), factor)
        s.equal(check.repaired, step[2], line, r"it is $\lambda$ times the textbook's line")
        library = _valued(s, _lines.add_along_chord(s.setting, T, s.Q, s.P), factor)
        s.equal(check.repaired, step, library, "the library agrees")
