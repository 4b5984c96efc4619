"""Sections 2.3 and 2.4: the pairings, and the twists that carry G2."""

from functools import partial
from typing import Any

from ...families._digits import signed_digits
from ...families._family import FAMILIES, u
from ...families._vector import family_vector
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import Textbook, needs_tower, scenes
from ._curves import BLS12, BN, KSS16, p, r

_PREDICTED = "it is the predicted power of PARI's Tate pairing"


@claim(
    "khandaker.equation-6",
    r"The ate pairing $f_{t-1,Q}(P)^{(p^{16} - 1)/r}$ is bilinear, and is not trivial.",
    HOLDS,
    "sampled",
)
def _ate(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    book, other = Textbook(curve, P, Q), Textbook(curve, 2 * P, 3 * Q)
    value = book.reduced(book.miller(curve.trace - 1))
    check.equal(other.reduced(other.miller(curve.trace - 1)), value**6, "$e(3Q, 2P) = e(Q, P)^6$", P=P, Q=Q)
    check.that(value != 1, r"$e(Q, P) \ne 1$", P=P, Q=Q)
    check.equal(value, curve.pairing(P, Q, kind="ate"), "it is the library's ate pairing", P=P, Q=Q)


@claim(
    "khandaker.equation-7",
    r"""On KSS16 the optimal ate pairing is $(f_{u,Q}(P) \cdot l_{[u]Q,[p]Q}(P))^{p^3} \cdot l_{Q,Q}(P)$, to the power
    $(p^{16} - 1)/r$.""",
    HOLDS,
    "sampled",
)
def _optimal_ate(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "kss16", "a KSS16 curve")
    book = Textbook(curve, P, Q)
    value = book.reduced((book.miller(curve.seed) * book.line(curve.seed, curve.p)).frobenius(3) * book.line(1, 1))
    check.equal(value, book.predicted(), _PREDICTED, P=P, Q=Q)
    check.equal(value, curve.pairing(P, Q), "it is the library's pairing", P=P, Q=Q)


@claim("khandaker.equation-7-vector", "The lines close the loop: $r$ divides $2 + up^3 + p^4$.", HOLDS, "identity")
def _vector(check: Check) -> None:
    check.equal((2 + u * p**3 + p**4) % r, 0, "the remainder is zero")
    check.equal(list(family_vector(FAMILIES["kss16"])), [2, 0, 0, u, 1], "the library derives the same vector")


@claim(
    "khandaker.table-3-bls12",
    r"On BLS12 the optimal ate pairing is $f_{u,Q}(P)^{(p^{12} - 1)/r}$.",
    HOLDS,
    "sampled",
)
def _bls12(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "bls12", "a BLS12 curve")
    book = Textbook(curve, P, Q)
    check.equal(book.reduced(book.miller(curve.seed)), book.predicted(), _PREDICTED, P=P, Q=Q)


def bn_pairing(curve: Any, P: Any, Q: Any, sign: int = 1) -> Any:
    book, loop = Textbook(curve, P, Q), 6 * curve.seed + 2
    return book.reduced(book.miller(loop) * book.line(loop, curve.p) * book.line(loop + curve.p, sign * curve.p**2))


@claim(
    "khandaker.table-3",
    r"""On BN the optimal ate pairing comes from
    $f_{6u+2,Q}(P) \cdot l_{[6u+2]Q,[p]Q}(P) \cdot l_{[6u+2+p]Q,[p^2]Q}(P)$.""",
    FAILS,
    "sampled",
    repair="The last line goes through $-[p^2]Q$.",
    printed=bn_pairing,
    repaired=partial(bn_pairing, sign=-1),
)
def _bn(check: Check, curve: Any = BN, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "bn", "a BN curve")
    check.equal(bn_pairing(curve, 2 * P, Q), bn_pairing(curve, P, Q) ** 2, "it is linear in $P$", P=P, Q=Q)
    check.repaired.equal(bn_pairing(curve, P, Q, sign=-1), Textbook(curve, P, Q).predicted(), _PREDICTED)


def optimal_ate(curve: Any, P: Any, Q: Any, whole_range: bool = False, replaces_f: bool = False) -> Any:
    """Algorithm 1, with either of its repairs."""
    book, digits = Textbook(curve, P, Q), signed_digits(curve.seed)
    f, T = 1, book.Q
    for i in range(len(digits) - 2, -1, -1) if whole_range else range(curve.seed.nbits() - 1, 0, -1):
        f, T = f**2 * T._line_(T, book.P), 2 * T
        if digits[i]:
            f, T = f * T._line_(digits[i] * book.Q, book.P), T + digits[i] * book.Q
    f *= book.line(curve.seed, curve.p)
    return book.reduced((f.frobenius(3) if replaces_f else f * f.frobenius(3)) * book.line(1, 1))


def _algorithm_1(check: Check, curve: Any, P: Any, Q: Any, **other_repair: bool) -> None:
    check.needs(curve.family == "kss16" and curve.seed > 0, "a KSS16 curve with a positive seed")
    expected = curve.pairing(P, Q)
    check.equal(optimal_ate(curve, P, Q, **other_repair), expected, "it gives the value of (7)", P=P, Q=Q)
    check.repaired.equal(optimal_ate(curve, P, Q, True, True), expected, "with both repairs it gives that value")


@claim(
    "khandaker.algorithm-1",
    r"The loop for the optimal ate pairing takes the signed digits of $u$ from $\lfloor \log_2 u \rfloor$ down to 1.",
    FAILS,
    "sampled",
    location="Algorithm 1, line 2",
    repair="Run from one below the top signed digit down to 0.",
    printed=optimal_ate,
    repaired=partial(optimal_ate, whole_range=True, replaces_f=True),
)
def _loop_range(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    check.note("line 10 is repaired here, so that this line alone is tested")
    _algorithm_1(check, curve, P, Q, replaces_f=True)


@claim(
    "khandaker.algorithm-1-line-10",
    r"After the loop and one more line, $f$ becomes $f \cdot f^{p^3}$.",
    FAILS,
    "sampled",
    location="Algorithm 1, line 10",
    repair="$f$ becomes $f^{p^3}$.",
    printed=partial(optimal_ate, whole_range=True),
    repaired=partial(optimal_ate, whole_range=True, replaces_f=True),
)
def _frobenius_step(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    check.note("line 2 is repaired here, so that this line alone is tested")
    _algorithm_1(check, curve, P, Q, whole_range=True)


@claim(
    "khandaker.equation-8",
    r"""The map $(x, y) \mapsto (\beta^{1/2} x, \beta^{3/4} y)$ takes the twist $y^2 = x^3 + a\beta^{-1}x$ to the curve,
    where Frobenius acts on the image of $\mathbb{G}_2'$ as $p$.""",
    HOLDS,
    "identity",
)
def _quartic_twist(check: Check, curve: Any = KSS16, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 4, "D"):
        image = (s.w**2 * s.T.x, s.w**3 * s.T.y)
        s.equal(check, s.coefficient(image), s.curve_coefficient, "the image is on the curve")
    frobenius = [c.frobenius() for c in image]
    check.equal(frobenius, curve.untwist(2 * curve.p * Q).xy(), "Frobenius acts as $p$, at the points", Q=Q)


def _positions(check: Check, curve: Any, Q: Any, allowed: list[range]) -> None:
    for coordinate, positions in zip(curve.untwist(Q).xy(), allowed):
        used = [i for i, c in enumerate(curve.coefficients(coordinate)) if c]
        check.that(set(used) <= set(positions), "the library's untwisted point is zero elsewhere", positions=used)


@claim(
    "khandaker.table-4",
    r"On KSS16, $x_Q$ has only the coefficients $b_4$ to $b_7$, and $y_Q$ only $b_{12}$ to $b_{15}$.",
    HOLDS,
    "sampled",
)
def _positions_16(check: Check, curve: Any = KSS16, Q: Any = None) -> None:
    needs_tower(check, curve, [2, 2, 2, 2], "D")
    _positions(check, curve, Q, [range(4, 8), range(12, 16)])


@claim(
    "khandaker.table-5",
    "On BN and BLS12, $x_Q$ has only the coefficients $b_4$ and $b_5$, and $y_Q$ only $b_8$ and $b_9$.",
    HOLDS,
    "sampled",
)
def _positions_12(check: Check, curve: Any = BLS12, Q: Any = None) -> None:
    needs_tower(check, curve, [2, 3, 2], "M")
    _positions(check, curve, Q, [range(4, 6), range(8, 10)])


def untwist(x: Any, y: Any, gamma: Any, powers: tuple[int, int] = (1, 2)) -> tuple[Any, Any]:
    """``powers`` are those of ``beta = gamma^2`` in the two coordinates."""
    beta, xi = gamma**2, gamma**6
    return x * beta ** powers[0] / xi, y * beta ** powers[1] * gamma / xi


@claim(
    "khandaker.equation-11",
    r"""The map $(x, y) \mapsto ((\alpha + 1)^{-1} x\beta, (\alpha + 1)^{-1} y\beta^2\gamma)$ takes the twist
    $y^2 = x^3 + b(\alpha + 1)$ to the curve.""",
    FAILS,
    "identity",
    repair=r"$x$ takes $\beta^2$, and $y$ takes $\beta\gamma$, as Table 5 shows.",
    printed=untwist,
    repaired=partial(untwist, powers=(2, 1)),
)
def _sextic_twist(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        s.equal(check, s.coefficient(untwist(*s.T, s.w)), s.curve_coefficient, "the image is on the curve")
        image = untwist(*s.T, s.w, (2, 1))
        s.equal(check.repaired, s.coefficient(image), s.curve_coefficient, "the image is on the curve")
    check.repaired.equal(image, curve.untwist(2 * Q).xy(), "it is the library's map", Q=Q)
