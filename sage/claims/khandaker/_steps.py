"""Sections 3.1 to 3.3: affine steps and their lines. The twist's root is omega for k = 16, and gamma for k = 12."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import Scene, library_agrees, needs_tower, scenes, step_is_right
from .._tally import same_cost, tally
from ._curves import BLS12, KSS16

Point = Sequence[Any]


def _along(C: Any, D: Any, T: Point) -> tuple[Any, ...]:
    x, E = C**2 - D, C * T[0] - T[1]
    return x, E - C * x, C, E


def doubling(T: Point, a: Any) -> tuple[Any, ...]:
    """The coordinates of ``2 T``, ``C`` and ``E``, with ``B = 3 x^2 + a``."""
    return _along((3 * T[0] ** 2 + a) / (2 * T[1]), 2 * T[0], T)


def addition(T: Point, Q: Point) -> tuple[Any, ...]:
    return _along((Q[1] - T[1]) / (Q[0] - T[0]), T[0] + Q[0], T)


def quartic_doubling(T: Point, a: Any, beta: Any, has_basis: bool = False) -> tuple[Any, ...]:
    """Equation (9), in the tower where ``alpha = beta^2`` and ``c = alpha^2``."""
    return doubling(T, a / beta**4 * (beta**3 if has_basis else 1))


def _quartic(s: Scene, step: Sequence[Any]) -> tuple[Any, ...]:
    x, y, C, E = step
    return x, y, s.P.y - C * s.P.x * s.w + E * s.w**3


def _sextic(s: Scene, step: Sequence[Any]) -> tuple[Any, ...]:
    x, y, C, E = step
    return x, y, s.P.y + (E * s.w**3 - C * s.P.x * s.w**5) / s.w**6


@claim(
    "khandaker.equation-9",
    r"""On the quartic twist, doubling has the slope $C = B/(2y)$ with $B = 3x^2 + ac^{-1}$. With $E = Cx - y$, the
    tangent at $P$ is $y_P - Cx_P\omega + E\gamma\omega$.""",
    FAILS,
    "identity",
    repair=r"$B = 3x^2 + ac^{-1}\alpha\beta$, as in the derivation above it.",
    printed=quartic_doubling,
    repaired=partial(quartic_doubling, has_basis=True),
)
def _quartic_doubling(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        step_is_right(check, s, s.T, _quartic(s, quartic_doubling(s.T, s.curve_coefficient, s.w**4)))
        step_is_right(check.repaired, s, s.T, _quartic(s, quartic_doubling(s.T, s.curve_coefficient, s.w**4, True)))
        library_agrees(check.repaired, s, s.T)


@claim(
    "khandaker.equation-10",
    r"""On the quartic twist, addition has the slope $C = (y_Q - y_T)/(x_Q - x_T)$. With $E = Cx_T - y_T$, the line at
    $P$ is $y_P - Cx_P\omega + E\gamma\omega$, and 7 of its 16 coefficients are zero.""",
    HOLDS,
    "identity",
    printed=addition,
)
def _quartic_addition(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    needs_tower(check, curve, [2, 2, 2, 2], "D")
    for s in scenes(check, curve, P, Q, 4, "D"):
        step_is_right(check, s, s.Q, _quartic(s, addition(s.T, s.Q)))
        library_agrees(check, s, s.Q)
    coefficients = curve.coefficients(s.textbook(s.Q)[2])
    check.equal([0] * 7, coefficients[1:8], "the coefficients 1 to 7 are zero, at the points")


@claim(
    "khandaker.equation-12",
    r"""For $k = 12$, the same addition has the line
    $y_P + (\alpha + 1)^{-1}E\beta\gamma - (\alpha + 1)^{-1}Cx_P\beta^2\gamma$.""",
    HOLDS,
    "identity",
    printed=addition,
)
def _sextic_addition(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        step_is_right(check, s, s.Q, _sextic(s, addition(s.T, s.Q)))
        library_agrees(check, s, s.Q)


@claim(
    "khandaker.equation-13",
    "For $k = 12$, doubling has the slope $C = 3x^2/(2y)$, and a line of the same form as (12).",
    HOLDS,
    "identity",
    printed=doubling,
)
def _sextic_doubling(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        step_is_right(check, s, s.T, _sextic(s, doubling(s.T, 0)))
        library_agrees(check, s, s.T)


@claim(
    "khandaker.equation-18",
    r"""Divided by $y_P$, a line is $1 - Cx_Py_P^{-1}\omega + Ey_P^{-1}\gamma\omega$, and the final exponentiation
    removes that factor.""",
    HOLDS,
    "identity",
)
def _divided_line(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        for other, (_, _, C, E) in ((s.T, doubling(s.T, s.coefficient(s.T))), (s.Q, addition(s.T, s.Q))):
            line = 1 - C * s.P.x / s.P.y * s.w + E / s.P.y * s.w**3
            s.equal(check, line * s.P.y, s.textbook(other)[2], "times $y_P$ it is the textbook's tangent or chord")
    check.equal((curve.p**curve.k - 1) // curve.r % (curve.p - 1), 0, "$p - 1$ divides the final exponent")


@claim(
    "khandaker.section-3.3-scaling",
    r"Once $y_P^{-1}$ is known, $Ey_P^{-1}$ costs 2 products in $\mathbb{F}_p$.",
    FAILS,
    "counted",
    location="After Equation (18)",
    repair=r"It costs 4, since $E$ lies in $\mathbb{F}_{p^4}$.",
)
def _scaling_cost(check: Check, curve: Any = KSS16) -> None:
    check.needs(curve.family == "kss16", "a KSS16 curve")
    level = curve._pairing_parameters.twist.level
    counted = tally(lambda E, inverse: E * inverse, [level, level.prime], level.prime)
    same_cost(check, "2m", counted, "it costs 2")
    same_cost(check.repaired, "4m", counted, "it costs 4")
