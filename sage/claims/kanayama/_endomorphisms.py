"""Sections 2.1, 2.2.1, 3.1 and 3.2: the groups, and what Frobenius and the automorphisms do to them."""

from types import SimpleNamespace
from typing import Any

from sage.all import QQ, PolynomialRing, cyclotomic_polynomial, gcd

from ..._ate import power_table
from ..._curve import Curve
from ..._curve import curve as derive_curve
from ..._methods import Method
from ...opcount._value import sage_value
from ...twists import _endomorphism
from ...twists._group import Affine
from ...twists._twist import skew_frobenius
from .._findings import FAILS, HOLDS, NEEDS_HYPOTHESIS, Check
from .._registry import claim
from ._printed import CURVE


def _map(order: int, root: Any, x: Any, y: Any) -> Affine:
    """The library's automorphism of order 4 or 3."""
    return _endomorphism.automorphism(SimpleNamespace(a=order == 4), root, Affine(x, y))


def _image(C: Curve, point: Any) -> Any:
    """The record's automorphism, on a point of the curve or of its twist."""
    parameters = C._parameters
    assert parameters.glv is not None
    return point.curve()(*_map(4 if parameters.g1.a else 3, parameters.glv.beta, *point.xy()))


@claim(
    "kanayama.section-2.1",
    r"The large prime $r$ does not divide the number of points of $E$ over $\mathbb{F}_q$.",
    FAILS,
    "sampled",
    repair=r"It does divide it: read $\mid$ for $\nmid$. The stroke may be the scan's.",
)
def _group_order(check: Check, curve: Any = CURVE) -> None:
    points = curve.p + 1 - curve.trace
    check.that(points % curve.r, r"$r \nmid q + 1 - t$", r=curve.r, quotient=points // curve.r)
    check.repaired.equal(points % curve.r, 0, r"$r \mid q + 1 - t$")


@claim("kanayama.section-2.1-torsion", r"$E[r]$ is a product of two cyclic groups of order $r$.", HOLDS, "sampled")
def _torsion(check: Check, curve: Any = "bn:5") -> None:
    check.needs(curve.k, "a curve with a pairing")
    Q = curve.untwist(curve.g2)
    P = Q.curve()(*curve.g1.xy())
    check.that(not curve.r * P and not curve.r * Q, "the generators of G1 and G2 are in $E[r]$")
    check.that(P.weil_pairing(Q, curve.r) != 1, "PARI's Weil pairing shows them independent")


@claim(
    "kanayama.section-2.2.1-endomorphisms",
    r"""$(x, y) \mapsto (-x, \alpha y)$ with $\alpha^2 = -1$ is an endomorphism of $y^2 = x^3 + ax$, and
    $(x, y) \mapsto (\beta x, y)$ with $\beta^2 + \beta + 1 = 0$ is one of $y^2 = x^3 + b$.""",
    HOLDS,
    "modulo-hypotheses",
)
def _are_endomorphisms(check: Check) -> None:
    root, x, y, c = PolynomialRing(QQ, "root, x, y, c").gens()
    for order, equation in ((4, lambda x, y: y**2 - x**3 - c * x), (3, lambda x, y: y**2 - x**3 - c)):
        hypotheses = root.parent().ideal(cyclotomic_polynomial(order)(root), equation(x, y))
        check.equal(hypotheses.reduce(equation(*_map(order, root, x, y))), 0, "the image is on the curve")
    check.note("A morphism of elliptic curves that fixes infinity respects the group law.")


@claim(
    "kanayama.section-2.2.1-polynomials",
    r"""The two maps satisfy $\phi^2 + 1 = 0$ and $\phi^2 + \phi + 1 = 0$, and the footnote's
    $(\beta x, -y)$ satisfies $\phi^2 - \phi + 1 = 0$.""",
    HOLDS,
    "modulo-hypotheses",
)
def _polynomials(check: Check) -> None:
    root, x, y, t = PolynomialRing(QQ, "root, x, y, t").gens()
    twice = _map(4, root, *_map(4, root, x, y))
    check.equal([z % (root**2 + 1) for z in twice], [x, -y], r"$\phi^2 P = -P$")
    for sign, text in ((1, r"$P$, $\phi P$ and $\phi^2 P$"), (-1, r"$P$, $-\phi P$ and $\phi^2 P$")):
        x1, y1 = _map(3, root, x, sign * y)
        x2, y2 = _map(3, root, x1, sign * y1)
        cubic = (t - x) * (t - x1) * (t - x2) % (root**2 + root + 1)
        check.equal([sign * y1, y2, cubic], [y, y, t**3 - x**3], f"{text} are the three points of a level line")


@claim(
    "kanayama.section-2.2.1",
    r"The automorphism acts on $E[r]$ as the multiple by one scalar $\lambda$.",
    FAILS,
    "sampled",
    repair=r"It acts as $\lambda$ on G1, and as the other root $1 / \lambda$ on G2.",
)
def _one_eigenvalue(check: Check, curve: Any = CURVE) -> None:
    check.needs(curve.k and curve._parameters.glv, "a pairing-friendly curve with a = 0 or b = 0")
    P, Q, eigenvalue = curve.g1, curve.g2, curve._parameters.glv.eigenvalue
    check.that(_image(curve, P) == eigenvalue * P, r"$\phi P = \lambda P$ on G1", P=P)
    check.that(_image(curve, Q) == eigenvalue * Q, r"$\phi Q = \lambda Q$ on G2", eigenvalue=eigenvalue, Q="g2")
    check.repaired.that(eigenvalue * _image(curve, Q) == Q, r"$\lambda \phi Q = Q$ on G2")


@claim(
    "kanayama.section-3.1",
    r"On G2, the $i$-th power of Frobenius is the multiple by $T_i = q^i \bmod r$.",
    HOLDS,
    "sampled",
)
def _frobenius(check: Check, curve: Any = "bn:5", Q: Any = None) -> None:
    parameters, untwisted = curve._pairing_parameters, curve.untwist(Q)
    check.needs(Q, "a finite point Q")
    for i, T in power_table(curve).items():
        check.equal((T * untwisted).xy(), [z.frobenius(i) for z in untwisted.xy()], "on the curve itself", i=i)
        image = skew_frobenius(parameters.twist, i, parameters.g2.values(Q))
        check.equal((T * Q).xy(), list(map(sage_value, image)), "by the library's map on the twist", i=i)


@claim(
    "kanayama.section-3.2",
    r"""If $E$ has an automorphism of order $d$ = 3, 4 or 6, then on G1 it is the multiple by some $T_{ei}$, where
    $e = k / \gcd(k, d)$.""",
    NEEDS_HYPOTHESIS,
    "sampled",
    repair=r"Assume that $d$ divides $k$.",
)
def _automorphism_is_a_power(check: Check, curve: Any = "endo2-512") -> None:
    check.needs(curve.k and curve._parameters.glv, "a pairing-friendly curve with a = 0 or b = 0")
    for C in (curve, derive_curve("bn:5"), derive_curve(CURVE)):
        d, image = 4 if C._parameters.g1.a else 3, _image(C, C.g1)
        k = C._pairing_parameters.k
        e = k // gcd(k, d)
        is_power = any(int(pow(C.p, e * i, C.r)) * C.g1 == image for i in range(d))
        for form in (check, check.assuming) if k % d == 0 else (check,):
            form.that(is_power, r"some $T_{ei}$ is the eigenvalue", curve=C.name, k=k, d=d)


@claim(
    "kanayama.section-3.2-divisibility",
    r"With $e = k / \gcd(k, d)$, the prime $r$ divides $\Phi_d(q^e)$.",
    NEEDS_HYPOTHESIS,
    "identity",
    repair=r"Assume that $d$ divides $k$.",
)
def _divisibility(check: Check) -> None:
    for d, k in ((d, k) for d in (6, 4, 3) for k in range(2, 49)):
        modulus = cyclotomic_polynomial(k, "q")
        rest = cyclotomic_polynomial(d)(modulus.parent().gen() ** (k // gcd(k, d))) % modulus
        for form in (check, check.assuming) if k % d == 0 else (check,):
            form.that(not rest, r"$\Phi_k(q)$ divides $\Phi_d(q^e)$, for $k$ up to 48", k=k, d=d, remainder=rest)


@claim(
    "kanayama.section-3.2-split",
    r"""If $T_{ei}$ has half the bits of $r$, every scalar is $x_0 + x_1 T_{ei}$ with $0 \le x_0, x_1 < T_{ei}$.""",
    FAILS,
    "sampled",
    repair=r"Leave $x_1$ unreduced. In Example 6 it reaches $T_{12}$ at $r - 1$.",
)
def _split(check: Check, curve: Any = CURVE, P: Any = None) -> None:
    method, s = Method(curve, "g1", "automorphism"), curve.r - 1
    (x0, x1), base = method.digits(s), method.weights[1]
    check.that(x1 < base, "$r - 1$ has such digits", x0=x0, x1=x1, base=base)
    check.repaired.equal(method(s, P), -P, "the unreduced digits give $-P$")
