"""The appendices: the two curves, Jacobian steps, and Scott's loop."""

from functools import partial
from typing import Any

from sage.all import ZZ, EllipticCurve

from ... import xonly
from ..._curve import curve as derive
from ...pairings import _xonly_steps as steps
from ...twists._group import Affine
from .._findings import FAILS, HOLDS, NEEDS_HYPOTHESIS, NOT_CHECKABLE, Check
from .._registry import claim
from ._common import curve_through, line, pari_pairing, sample, untwisted, variables
from ._costs import E1, E2

P1 = ZZ(
    "0x8BA2A5229BD9C57CFC8ACEC76DFDBF3E3E1952C6B3193ECF5C571FB502FC5DF410F9267E9F2A605BB0F76F52A7"
    "9E8043BF4AF0EF2E9FA78B0F1E2CDFC4E8549B"
)
N1 = ZZ("0x8000000000000000000000000000000020001")
P2 = ZZ(
    "0xDAC2F97CDD22AC93CCC12106F6541B748C9D8F71C806B1023B95D69281EB5F739F9A3EFC931882113CA321A0AC"
    "348D825249B44E45C180726EC6E896E6DE568B"
)
N2 = ZZ("0x1000000000000000200010000000000100010001")
LAMBDA = ZZ("0x100000000000000010000")
BETA = ZZ(
    "0x704027DC704986DC115B5DBEE212B29F21C650042202FB5790BB520E4970BCE603FF01F4F0B509A0DB16332424"
    "6EE01848A1A47FDB43C9D7BC041237FFE2CE2C"
)


def _check_field(check: Check, p: Any, name: str) -> None:
    check.that(p.is_prime(proof=True), "$p$ is prime, with proof")
    check.equal([p.nbits(), p % 4], [512, 3], r"it has $512$ bits, and is $3$ modulo $4$")
    check.equal(p, derive(name).p, "it is the catalogue's")


def _check_order(check: Check, n: Any, name: str) -> None:
    C = derive(name)
    check.that(n.is_prime(proof=True), "$n$ is prime", n=hex(n), bits=n.nbits())
    check.equal([(C.p + 1) % n, (C.p + 1 - C.trace) % n], [0, 0], "it divides $p + 1$ and the curve's order")


@claim(
    "galbraith-lin.appendix-a",
    r"The $p$ of E1 is a prime of $512$ bits, over which $y^2 = x^3 + x$ is supersingular.",
    HOLDS,
    "exhaustive",
)
def _first_curve(check: Check) -> None:
    _check_field(check, P1, E1)
    check.equal(derive(E1).g1.curve().cardinality_pari(), P1 + 1, "the curve has $p + 1$ points")


@claim(
    "galbraith-lin.appendix-a-order",
    r"The printed $n$ is the prime order of the group on E1.",
    FAILS,
    "exhaustive",
    repair=r"$n = 2^{159} + 2^{17} + 1$: our copy lacks three zeros, perhaps by the scan's fault.",
    printed=N1,
    repaired=ZZ(2**159 + 2**17 + 1),
)
def _first_order(check: Check) -> None:
    _check_order(check, N1, E1)
    _check_order(check.repaired, ZZ(2**159 + 2**17 + 1), E1)


@claim(
    "galbraith-lin.appendix-a-miracl",
    r"The Miracl library has a supersingular curve with $ab \ne 0$ over the same field.",
    NOT_CHECKABLE,
    "none",
)
def _miracl(check: Check) -> None:
    check.note("the paper does not give that curve's coefficients")


def jacobian_doubling(a: Any, T: Any, x_Q: Any, Y: Any) -> tuple[Any, Any]:
    """Twice ``T``, and the tangent at ``(-x_Q, Y)``."""
    X1, Y1, Z1 = T
    t1, t4, t5 = Y1**2, Z1**2, 3 * X1**2 + a * Z1**4
    t2, t3 = 4 * X1 * t1, 8 * t1**2
    X3, Z3 = t5**2 - 2 * t2, 2 * Y1 * Z1
    return (X3, t5 * (t2 - X3) - t3, Z3), Z3 * t4 * Y - (2 * t1 - t5 * (t4 * x_Q + X1))


def jacobian_addition(R: Any, P: Any, x_Q: Any, Y: Any) -> tuple[Any, Any]:
    """``R + P``, and the chord at ``(-x_Q, Y)``."""
    X1, Y1, Z1 = R
    t5, t6 = P[0] * Z1**2 - X1, P[1] * Z1**3 - Y1
    t8, t9 = t5**3, X1 * t5**2
    X3, Z3 = t6**2 - (t8 + 2 * t9), Z1 * t5
    return (X3, t6 * (t9 - X3) - Y1 * t8, Z3), Z3 * Y - (Z3 * P[1] - t6 * (x_Q + P[0]))


def _normalised(T: Any, value: Any, Y: Any) -> list[Any]:
    """The affine point, and the line made monic in ``Y``."""
    return [T[0] / T[2] ** 2, T[1] / T[2] ** 3, value / value.derivative(Y)]


def _ours(result: tuple[Any, steps.Line], x_Q: Any, Y: Any) -> list[Any]:
    value = result[1](steps.Target(-x_Q, 1, Y**2))
    return _normalised(result[0], value.alpha + Y * value.beta, Y)


@claim(
    "galbraith-lin.appendix-b.1",
    r"The Jacobian formulas double a point, and give its tangent at $(-x_Q, \theta y_Q)$ up to a factor.",
    HOLDS,
    "modulo-hypotheses",
    location="Appendix B.1",
    printed=jacobian_doubling,
)
def _doubling(check: Check) -> None:
    a, x, y, z, x_Q, Y = variables("a x y z x_Q Y")
    T, point = steps.Jacobian(x * z**2, y * z**3, z), EllipticCurve([a, y**2 - x**3 - a * x])(x, y)
    actual = [*(point + point).xy(), line(a, (x, y), (x, y), (-x_Q, Y))]
    check.equal(_normalised(*jacobian_doubling(a, T, x_Q, Y), Y), actual, "the point is Sage's, and the line is right")
    check.equal(_ours(steps.jacobian_double(steps.Model(a, 1), T), x_Q, Y), actual, "so are the library's")


@claim(
    "galbraith-lin.appendix-b.2",
    r"The Jacobian formulas add $P = (X, Y, Z)$ to a point, and give the chord at $(-x_Q, \theta y_Q)$ up to a factor.",
    NEEDS_HYPOTHESIS,
    "modulo-hypotheses",
    location="Appendix B.2",
    repair=r"$Z = 1$, as the heading's word mixed suggests.",
    printed=jacobian_addition,
)
def _addition(check: Check) -> None:
    x, y, z, x_P, y_P, Z, x_Q, Y = variables("x y z x_P y_P Z x_Q Y")
    a, b = curve_through((x, y), (x_P, y_P))
    E, R = EllipticCurve([a, b]), steps.Jacobian(x * z**2, y * z**3, z)
    actual = [*(E(x, y) + E(x_P, y_P)).xy(), line(a, (x, y), (x_P, y_P), (-x_Q, Y))]
    for record, P in ((check, (x_P * Z**2, y_P * Z**3, Z)), (check.assuming, (x_P, y_P, 1))):
        found = _normalised(*jacobian_addition(R, P, x_Q, Y), Y)
        record.equal(found, actual, "the point is Sage's, and the line is right")
    ours = steps.jacobian_add(steps.Model(a, 1), R, Affine(x_P, y_P))
    check.assuming.equal(_ours(ours, x_Q, Y), actual, "so are the library's")


@claim(
    "galbraith-lin.appendix-b.3",
    r"$(m_1 + m_2 \theta y_Q)(s_1 + s_2 \theta y_Q)$ has $\alpha = m_1 s_1 - m_2 s_2 y_Q^2$ and "
    r"$\beta = m_1 s_2 + m_2 s_1$.",
    HOLDS,
    "identity",
    location="Appendix B.3",
)
def _product(check: Check) -> None:
    m1, m2, s1, s2, Y = variables("m1 m2 s1 s2 Y")
    y_Q_squared = -(Y**2)
    alpha, beta = m1 * s1 - m2 * s2 * y_Q_squared, m1 * s2 + m2 * s1
    check.equal(alpha + Y * beta, (m1 + m2 * Y) * (s1 + s2 * Y), r"the product, with $Y = \theta y_Q$")
    ours = steps.split_product(Y**2, steps.Split(m1, m2), steps.Split(s1, s2))
    check.equal(ours, (alpha, beta), "the library's, by Karatsuba's method")


@claim(
    "galbraith-lin.appendix-c",
    r"The $p$ of E2 is a prime of $512$ bits, $\lambda = 2^{80} + 2^{16}$, $\lambda^2 + \lambda + 1$ is the prime "
    r"order of a group on $y^2 = x^3 + 5$, and $\beta$ is a primitive cube root of unity.",
    HOLDS,
    "exhaustive",
)
def _second_curve(check: Check) -> None:
    _check_field(check, P2, E2)
    check.equal(LAMBDA, 2**80 + 2**16, r"the two forms of $\lambda$ agree")
    _check_order(check, LAMBDA**2 + LAMBDA + 1, E2)
    check.equal((BETA**2 + BETA + 1) % P2, 0, r"$\beta^2 + \beta + 1 = 0$")


@claim(
    "galbraith-lin.appendix-c-order",
    r"The printed hexadecimal $n$ is $\lambda^2 + \lambda + 1$.",
    FAILS,
    "exhaustive",
    repair=r"Take $\lambda^2 + \lambda + 1$: our copy lacks one zero, perhaps by the scan's fault.",
    printed=N2,
    repaired=LAMBDA**2 + LAMBDA + 1,
)
def _second_order(check: Check) -> None:
    check.equal(hex(N2), hex(LAMBDA**2 + LAMBDA + 1), "the two forms of $n$ agree")
    check.repaired.equal(LAMBDA**2 + LAMBDA + 1, derive(E2).r, "it is the order in the catalogue")


def scott_values(P: Any, Q: Any, beta: Any = BETA, a: int = 80, b: int = 16) -> tuple[Any, Any]:
    """``f_1`` and ``f_2`` after line 12 of Algorithm 3, for two points of E2 over ``gt_field``."""

    def g(A: Any, B: Any) -> tuple[Any, Any, Any]:
        """Algorithm 4: the sum, the returned value and the stored one."""
        return A + B, *(line(0, A.xy(), B.xy(), at) for at in (Q.xy(), (beta * Q[0], -Q[1])))

    A, f1, f2 = P, 1, 1
    for i in range(1, a + 1):
        A, value, stored = g(A, A)
        f1, f2 = f1**2 * value, f2**2 * stored
        if i == a - b:
            A, value, stored = g(A, P)
            f1, f2 = f1 * value, f2 * stored
    return f1 * g(A, P)[1], f2


def scott_pairing(P: Any, Q: Any, beta: Any = BETA) -> Any:
    f1, f2 = scott_values(P, Q, beta)
    return (f1**LAMBDA * f2) ** ((P2**2 - 1) // (LAMBDA**2 + LAMBDA + 1))


def _points_of_e2(check: Check, curve: Any, P: Any, Q: Any) -> tuple[Any, Any]:
    check.needs((curve.p, curve.r) == (P2, LAMBDA**2 + LAMBDA + 1), f"the curve {E2}")
    return sample(check, curve, P, Q)


@claim(
    "galbraith-lin.algorithm-3",
    r"Scott's loop of half the length, with the lines of Algorithm 4 and the printed $\beta$, gives the Tate pairing.",
    FAILS,
    "sampled",
    location="Algorithms 3 and 4",
    repair=r"Use the other root $\beta^2$, for which $[\lambda](x, y) = (\beta^2 x, y)$.",
    printed=scott_pairing,
    repaired=partial(scott_pairing, beta=BETA**2 % P2),
)
def _scott(check: Check, curve: Any = E2, P: Any = None, Q: Any = None) -> None:
    P, Q = _points_of_e2(check, curve, P, Q)
    points, e = untwisted(curve, P, Q), pari_pairing(curve, P, Q)
    check.equal(scott_pairing(*points), e, "it is PARI's pairing", x_P=P[0], x_Q=Q[0])
    check.repaired.equal((LAMBDA * P).xy(), (BETA**2 * P[0], P[1]), r"the root that belongs to $\lambda$")
    check.repaired.equal(scott_pairing(*points, BETA**2), e, "it is PARI's pairing")


@claim(
    "galbraith-lin.appendix-c-lucas",
    r"For the compressed pairing, a Lucas sequence can replace both $f_1^\lambda f_2$ and the final power.",
    FAILS,
    "sampled",
    repair=r"Compute $f_1^\lambda f_2$ in the form $\alpha + \theta y_Q \beta$, and only the final power by Lucas.",
)
def _lucas(check: Check, curve: Any = E2, P: Any = None, Q: Any = None) -> None:
    P, Q = _points_of_e2(check, curve, P, Q)
    z1, z2 = (f ** ((P2**2 - 1) // curve.r) for f in scott_values(*untwisted(curve, P, Q), BETA**2))
    e, other = z1**LAMBDA * z2, z1**LAMBDA / z2
    check.note("the claim is read as a ladder on traces alone, which cannot tell $f_2$ from its conjugate")
    check.equal(other + 1 / other, e + 1 / e, "the result is the same for both", x_P=P[0], x_Q=Q[0])
    check.repaired.equal(xonly.trace(curve, P, Q[0], algorithm="endomorphism"), e + 1 / e, "the library's trace")
