"""Section 2.3: the recurrences of a net, and the points that it gives."""

from collections.abc import Callable
from typing import Any

from ...nets import _identities as identities
from ...nets._identities import doubling_indices, free_net, generic_pair, generic_point, generic_window, solved
from ...nets._net import EllipticNet
from .._findings import HOLDS, Check
from .._registry import claim
from ._reference import BLS12, REACH, library_identity, net_of

#: A net as a function of its index, and the centre of a block.
Formula = Callable[[Callable[..., Any], Any], Any]


def recurrence(W: Callable[[Any], Any], alpha: Any, beta: Any, gamma: Any, delta: Any) -> Any:
    return (
        W(alpha + beta + delta) * W(alpha - beta) * W(gamma + delta) * W(gamma)
        + W(beta + gamma + delta) * W(beta - gamma) * W(alpha + delta) * W(alpha)
        + W(gamma + alpha + delta) * W(gamma - alpha) * W(beta + delta) * W(beta)
    )


@claim(
    "cai.equation-2",
    r"""In a net, $W(\alpha + \beta + \delta) W(\alpha - \beta) W(\gamma + \delta) W(\gamma)$ and its two cyclic
    shifts in $\alpha$, $\beta$, $\gamma$ sum to 0.""",
    HOLDS,
    "modulo-hypotheses",
    printed=recurrence,
)
def _recurrence(check: Check, curve: Any = BLS12, Q: Any = None) -> None:
    check.note("the proof starts from $W(v + w) W(v - w) = W(v)^2 W(w)^2 (x(w) - x(v))$")
    library_identity(check, "the net recurrence")
    library_identity(check, "the recurrence on division polynomials")
    W = EllipticNet(Q)
    for _ in range(10):
        indices = [check.random.randrange(-99, 100) for _ in range(4)]
        check.equal(recurrence(W.__getitem__, *indices), 0, "it holds at random indices", indices=indices, Q=Q)


def division_polynomials(A: Any, B: Any, x: Any, y: Any, count: int) -> list[Any]:
    psi = [0, 1, 2 * y, 3 * x**4 + 6 * A * x**2 + 12 * B * x - A**2]
    psi.append(4 * y * (x**6 + 5 * A * x**4 + 20 * B * x**3 - 5 * A**2 * x**2 - 4 * A * B * x - 8 * B**2 - A**3))
    for n, is_odd in (divmod(m, 2) for m in range(5, count)):
        if is_odd:
            psi.append(psi[n + 2] * psi[n] ** 3 - psi[n - 1] * psi[n + 1] ** 3)
        else:
            psi.append(psi[n] * (psi[n + 2] * psi[n - 1] ** 2 - psi[n - 2] * psi[n + 1] ** 2) / psi[2])
    return psi


@claim(
    "cai.section-2.3",
    r"The printed $\psi_2$, $\psi_3$, $\psi_4$ and the two recurrences define the division polynomials.",
    HOLDS,
    "identity",
    printed=division_polynomials,
)
def _division_polynomials(check: Check) -> None:
    P, psi = generic_point()
    printed = division_polynomials(P.curve().a4(), P.curve().a6(), P.x(), P.y(), 9)
    check.equal(printed, list(map(psi, range(9))), r"they are Sage's up to $\psi_8$, on the generic curve")
    library_identity(check, "the initial values of the first vector")
    library_identity(check, "the initial values of the second vector")


def multiple_by_numerators(psi: Callable[[int], Any], n: int, x: Any, y: Any) -> tuple[Any, Any]:
    zeta = x * psi(n) ** 2 - psi(n + 1) * psi(n - 1)
    omega = (psi(n + 2) * psi(n - 1) ** 2 - psi(n - 2) * psi(n + 1) ** 2) / (4 * y)
    return zeta / psi(n) ** 2, omega / psi(n) ** 3


@claim(
    "cai.equation-3",
    r"""Unless it is infinity, $[n]P = (\zeta_n/\psi_n^2, \omega_n/\psi_n^3)$, where
    $\zeta_n = x\psi_n^2 - \psi_{n+1}\psi_{n-1}$ and $4y\omega_n = \psi_{n+2}\psi_{n-1}^2 - \psi_{n-2}\psi_{n+1}^2$.""",
    HOLDS,
    "identity",
    printed=multiple_by_numerators,
)
def _numerators(check: Check) -> None:
    P, psi = generic_point()
    for n in range(1, 5):
        check.equal(multiple_by_numerators(psi, n, *P.xy()), (n * P).xy(), r"on the generic point, for $n \le 4$", n=n)
    P, T = generic_pair()
    check.equal(multiple_by_numerators(generic_window().__getitem__, 0, *P.xy()), T.xy(), "for a generic $[n]P$")


def multiple(W: Callable[[int], Any], n: int, x: Any, y: Any) -> tuple[Any, Any]:
    return (
        x - W(n - 1) * W(n + 1) / W(n) ** 2,
        (W(n - 1) ** 2 * W(n + 2) - W(n + 1) ** 2 * W(n - 2)) / (4 * y * W(n) ** 3),
    )


@claim(
    "cai.equation-4",
    r"""Unless it is infinity, $[n]P$ has $x = x_P - \frac{W(n-1) W(n+1)}{W(n)^2}$ and
    $y = \frac{W(n-1)^2 W(n+2) - W(n+1)^2 W(n-2)}{4 y_P W(n)^3}$.""",
    HOLDS,
    "identity",
    printed=multiple,
)
def _multiple(check: Check, curve: Any = "p384", P: Any = None, n: int = 10**30) -> None:
    first, T = generic_pair()
    check.equal(multiple(generic_window().__getitem__, 0, *first.xy()), T.xy(), "for a generic $[n]P$")
    library_identity(check, "the point formula")
    check.needs(n % curve.r, "an n that r does not divide")
    check.equal(multiple(EllipticNet(P).__getitem__, n, *P.xy()), (n * P).xy(), "at the point", P=P, n=n)


def equation_5(W: Callable[..., Any], i: Any) -> Any:
    return W(i + 1, 0) * W(i - 1, 0) ** 3 - W(i - 2, 0) * W(i, 0) ** 3


def equation_6(W: Callable[..., Any], i: Any) -> Any:
    return (W(i, 0) * W(i + 2, 0) * W(i - 1, 0) ** 2 - W(i, 0) * W(i - 2, 0) * W(i + 1, 0) ** 2) / W(2, 0)


def equation_7(W: Callable[..., Any], i: Any) -> Any:
    return (W(i + 1, 1) * W(i - 1, 1) * W(i - 1, 0) ** 2 - W(i, 0) * W(i - 2, 0) * W(i, 1) ** 2) / W(1, 1)


def equation_8(W: Callable[..., Any], i: Any) -> Any:
    return W(i - 1, 1) * W(i + 1, 1) * W(i, 0) ** 2 - W(i - 1, 0) * W(i + 1, 0) * W(i, 1) ** 2


def equation_9(W: Callable[..., Any], i: Any) -> Any:
    return (W(i - 1, 1) * W(i + 1, 1) * W(i + 1, 0) ** 2 - W(i, 0) * W(i + 2, 0) * W(i, 1) ** 2) / W(-1, 1)


def equation_10(W: Callable[..., Any], i: Any) -> Any:
    return (W(i + 1, 0) * W(i + 3, 0) * W(i, 1) ** 2 - W(i - 1, 1) * W(i + 1, 1) * W(i + 2, 0) ** 2) / W(2, -1)


def equation_11(W: Callable[..., Any], i: Any) -> Any:
    return (W(2 * i + 3, 0) * W(2 * i + 1, 0) * W(2, 0) ** 2 - W(3, 0) * W(1, 0) * W(2 * i + 2, 0) ** 2) / W(2 * i, 0)


#: A centre so far from the origin that an index shows whether it is counted from there.
_FAR = 100


def _free(n: int, m: int) -> Any:
    """The net of free variables, with its block centred at ``_FAR``."""
    if m < 0:
        return -_free(-n, -m)
    return free_net()[(1, n - _FAR, m) if n > _FAR // 2 else (0, n, m)]


def _at_points(check: Check, formula: Formula, offset: int, row: int, curve: Any, P: Any, Q: Any) -> None:
    W = net_of(check, curve, P, Q)
    for i in range(1, (REACH - 4) // 2):
        value = formula(lambda *index: W[index], i)
        check.equal(value, W[2 * i + offset, row], "it holds in the net that the group law gives", i=i, P=P, Q=Q)


def _declare_doubling(number: int, formula: Formula, offset: int, row: int, statement: str) -> None:
    @claim(f"cai.equation-{number}", f"${statement}$.", HOLDS, "modulo-hypotheses", printed=formula)
    def _doubling(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
        value = formula(_free, _FAR)
        check.equal(value, solved(free_net(), *doubling_indices(offset, row)), "it is an instance of (2)")
        ours, _ = (identities.second_doubling if row else identities.first_doubling)([offset])
        check.equal([value], ours, "it is the library's formula")
        _at_points(check, formula, offset, row, curve, P, Q)


_PI = "W(i-1, 1) W(i+1, 1)"
_declare_doubling(5, equation_5, -1, 0, "W(2i - 1) = W(i+1) W(i-1)^3 - W(i-2) W(i)^3")
_declare_doubling(6, equation_6, 0, 0, "W(2i) W(2) = W(i) (W(i+2) W(i-1)^2 - W(i-2) W(i+1)^2)")
_declare_doubling(7, equation_7, -1, 1, f"W(2i - 1, 1) W(1, 1) = {_PI} W(i-1)^2 - W(i) W(i-2) W(i, 1)^2")
_declare_doubling(8, equation_8, 0, 1, f"W(2i, 1) = {_PI} W(i)^2 - W(i-1) W(i+1) W(i, 1)^2")
_declare_doubling(9, equation_9, 1, 1, f"W(2i + 1, 1) W(-1, 1) = {_PI} W(i+1)^2 - W(i) W(i+2) W(i, 1)^2")
_declare_doubling(10, equation_10, 2, 1, f"W(2i + 2, 1) W(2, -1) = W(i+1) W(i+3) W(i, 1)^2 - {_PI} W(i+2)^2")


@claim(
    "cai.equation-11",
    "$W(2i + 4) W(2i) = W(2i + 3) W(2i + 1) W(2)^2 - W(3) W(1) W(2i + 2)^2$.",
    HOLDS,
    "modulo-hypotheses",
    printed=equation_11,
)
def _eighth_term(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    ours, expected = identities.outer_quotient()
    check.equal(equation_11(_free, _FAR // 2), expected[0], "it is an instance of (2)")
    check.equal(ours, expected, "so are the library's formula, and its mirror image for the digit -1")
    _at_points(check, equation_11, 4, 0, curve, P, Q)
