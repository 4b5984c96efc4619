"""Sections 2.1, 2.2 and 4: the pairings, on the curve and on its twist."""

from functools import partial
from typing import Any

from sage.all import GF, QQ, EllipticCurve, cyclotomic_polynomial, euler_phi

from ...fields._absolute import absolute
from ...nets._net import EllipticNet
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import Textbook, variables
from ._reference import BLS12, KSS18, OnTwist, criterion, optimal_pairing, scale_of, tate_of_q

_PREDICTED = "it is the predicted power of PARI's Tate pairing"


@claim(
    "cai.section-2.1",
    r"The prime $r$ of a pairing does not divide $\#E(\mathbb{F}_q)$.",
    FAILS,
    "sampled",
    repair=r"$r$ divides $\#E(\mathbb{F}_q)$.",
)
def _group_order(check: Check, curve: Any = BLS12) -> None:
    cofactor, remainder = (curve.p + 1 - curve.trace).quo_rem(curve.r)
    check.that(remainder, "$r$ leaves a remainder", r=curve.r, cofactor=cofactor)
    check.repaired.that(not remainder and not curve.r * curve.g1, "it leaves none, and a point has order $r$")


@claim(
    "cai.section-2.1-exponent",
    "The reduced Tate pairing is $f_{r,P}(Q)$ to the power $q^k - 1/r$.",
    FAILS,
    "sampled",
    repair="The power is $(q^k - 1)/r$, here and in Theorems 1 and 6.",
)
def _final_exponent(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    check.that((curve.p**curve.k - 1 / QQ(curve.r)).is_integer(), "the power is an integer", denominator=curve.r)
    book = Textbook(curve, P, Q)
    value = book.P._miller_(book.Q, curve.r) ** ((curve.p**curve.k - 1) // curve.r)
    check.repaired.equal(value, curve.pairing(P, Q, algorithm="net", kind="tate"), "it is the net's Tate pairing")


@claim(
    "cai.section-2.1-ate",
    r"With $T = t - 1$, the ate pairing from $f_{T,Q}(P)$ is not trivial if $r \nmid (T^k - 1)/r$.",
    HOLDS,
    "sampled",
)
def _ate(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    book, T = Textbook(curve, P, Q), curve.trace - 1
    value = book.reduced(book.miller(T))
    check.equal(value != 1, (T**curve.k - 1) % curve.r**2 != 0, "it is trivial just where the condition fails")
    check.equal(value, tate_of_q(book) ** criterion(curve, (T, -1)), _PREDICTED, P=P, Q=Q)
    check.equal(value, curve.pairing(P, Q, algorithm="net", kind="ate"), "it is the net's ate pairing", P=P, Q=Q)


def _vector(check: Check, curve: Any) -> tuple[int, ...]:
    vector = curve._pairing_parameters.vector
    check.needs(vector, "a curve with an optimal ate pairing")
    return vector[: 1 + max(i for i, c in enumerate(vector) if c)]


def pairing_of_vector(curve: Any, P: Any, Q: Any, vector: Any, last: int = -1) -> Any:
    """Theorem 1, with the Miller functions up to the index ``phi(k) + last``."""
    return optimal_pairing(Textbook(curve, P, Q), vector, euler_phi(curve.k) + last + 1)


@claim(
    "cai.theorem-1",
    r"""If $r$ divides $\sum c_i q^i$, with $i \le \varphi(k)$, then the functions $f_{c_i,Q}^{q^i}$ for
    $i < \varphi(k)$, with the lines between them, give a bilinear map.""",
    FAILS,
    "sampled",
    repair=r"Take the functions for $i \le \varphi(k)$, as Theorem 7 does. The usual vectors do not need the last.",
    printed=pairing_of_vector,
    repaired=partial(pairing_of_vector, last=0),
)
def _optimal_ate(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    short = _vector(check, curve)
    # Shifted and doubled, so that the last coefficient has a function of its own.
    vector = [0] * (euler_phi(curve.k) + 1 - len(short)) + [2 * c for c in short]
    value, twice = (pairing_of_vector(curve, n * P, Q, vector) for n in (1, 2))
    check.equal(twice, value**2, "it is linear in $P$", vector=vector, P=P, Q=Q)
    predicted = tate_of_q(Textbook(curve, P, Q)) ** criterion(curve, vector)
    check.repaired.equal(pairing_of_vector(curve, P, Q, vector, last=0), predicted, _PREDICTED)


@claim(
    "cai.theorem-1-criterion",
    r"""That map is not trivial if $\alpha k q^{k-1}$ and $\frac{q^k - 1}{r} \sum i c_i q^{i-1}$ differ modulo $r$,
    where the sum is over $i < \varphi(k)$.""",
    FAILS,
    "sampled",
    repair=r"The sum is over $i \le \varphi(k)$.",
)
def _criterion(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    vector = list(cyclotomic_polynomial(curve.k))
    is_trivial = optimal_pairing(Textbook(curve, P, Q), vector) == 1
    text = "the criterion tells whether the map is trivial"
    check.equal(criterion(curve, vector, euler_phi(curve.k)) == 0, is_trivial, text, vector=vector)
    check.repaired.equal(criterion(curve, vector) == 0, is_trivial, text)
    check.repaired.that(criterion(curve, _vector(check, curve)), "the curve's own vector passes it")


def untwist(x: Any, y: Any, root: Any, type: str) -> tuple[Any, Any]:
    """Equation 1, where ``root^6`` is ``xi``."""
    return (x / root**2, y / root**3) if type == "M" else (x * root**2, y * root**3)


@claim(
    "cai.equation-1",
    r"""The map $(\xi^{-1/3} x, \xi^{-1/2} y)$ takes $y^2 = x^3 + b\xi$ to $y^2 = x^3 + b$, and
    $(\xi^{1/3} x, \xi^{1/2} y)$ does so for $y^2 = x^3 + b/\xi$.""",
    HOLDS,
    "identity",
    printed=untwist,
)
def _sextic_twists(check: Check, curve: Any = BLS12, Q: Any = None) -> None:
    x, y, root = variables("x y w")
    for type, b in (("M", (y**2 - x**3) / root**6), ("D", (y**2 - x**3) * root**6)):
        X, Y = untwist(x, y, root, type)
        check.equal(Y**2 - X**3, b, f"the image is on the curve, for the type {type}")
    twist = curve._pairing_parameters.twist
    x, y = (absolute(twist.root.level).element(curve.coefficients(z)) for z in Q.xy())
    image = untwist(x, y, curve.element(twist.root.values), twist.type)
    check.equal(image, curve.untwist(Q).xy(), "it is the library's map", Q=Q)


@claim(
    "cai.theorem-2",
    r"""For an isogeny $\phi$ from $E_1$ to $E_2$, with $P$ on $E_1$ and $Q$ on $E_2$:
    $e(P, \phi(Q)) = e(\hat{\phi}(P), Q)$.""",
    FAILS,
    "exhaustive",
    repair=r"The maps change places: $e(\phi(P), Q) = e(P, \hat{\phi}(Q))$.",
)
def _adjoint(check: Check) -> None:
    first = EllipticCurve(GF(59**2, "i"), [0, 1])
    phi = first.isogeny(first(0, 1))
    dual, second = phi.dual(), phi.codomain()
    check.note("tried with Weil's pairing of order 5, and a 3-isogeny over the field of $59^2$ elements")
    for P in first(0).division_points(5)[1::5]:
        for Q in second(0).division_points(5)[1:]:
            check.that(first.is_on_curve(*Q.xy()), r"$Q$ is in the domain of $\phi$", Q=Q)
            check.repaired.equal(phi(P).weil_pairing(Q, 5), P.weil_pairing(dual(Q), 5), "the two sides agree")


@claim(
    "cai.theorem-3",
    r"Up to $r$-th powers, $f_{r,P}(D_Q) = \frac{W(r + 1, 1) W(1, 0)}{W(r + 1, 0) W(1, 1)}$.",
    HOLDS,
    "sampled",
)
def _tate_by_net(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    book, r = Textbook(curve, P, Q), curve.r
    W = EllipticNet(book.P, book.Q)
    quotient = W[r + 1, 1] * W[1, 0] / (W[r + 1, 0] * W[1, 1])
    exact = quotient * (book.Q.x() - book.P.x()) ** r
    check.equal(exact, book.P._miller_(book.Q, r), "times $(x_Q - x_P)^r$ it is Miller's monic function", P=P, Q=Q)
    check.equal(book.reduced(quotient), curve.pairing(P, Q, kind="tate"), "it gives Tate's pairing", P=P, Q=Q)


@claim("cai.theorem-6", "The ate pairing may be computed wholly on the twist.", HOLDS, "sampled")
def _ate_on_twist(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    book, twisted, T = Textbook(curve, P, Q), OnTwist(curve, P, Q), curve.trace - 1
    check.equal(book.reduced(twisted.miller(T)), curve.pairing(P, Q, kind="ate"), "it is the ate pairing", P=P, Q=Q)
    n = abs(T) % curve.r
    text = "the proof's two functions, if monic, differ by $c^{n-1}$, which the final power removes"
    check.equal(book.miller(n), twisted.miller(n) * scale_of(curve) ** (n - 1), text, P=P, Q=Q)


@claim("cai.theorem-7", "So may the optimal ate pairing, lines included.", HOLDS, "sampled")
def _optimal_ate_on_twist(check: Check, curve: Any = KSS18, P: Any = None, Q: Any = None) -> None:
    value = optimal_pairing(OnTwist(curve, P, Q), _vector(check, curve))
    check.equal(value, Textbook(curve, P, Q).predicted(), _PREDICTED, P=P, Q=Q)
    check.equal(value, curve.pairing(P, Q, algorithm="net"), "it is the net's value on the twist", P=P, Q=Q)


@claim(
    "cai.remark-4",
    r"On the group of order $r$ of the twist, $\Psi^{-1} \circ \pi_q \circ \Psi$ is multiplication by $q$.",
    HOLDS,
    "sampled",
)
def _skew_frobenius(check: Check, curve: Any = BLS12, Q: Any = None) -> None:
    image = [z.frobenius() for z in curve.untwist(Q).xy()]
    check.equal(image, curve.untwist(curve.p * Q).xy(), "the two points agree", Q=Q)
