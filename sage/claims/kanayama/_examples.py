"""Section 2.2.2, Examples 1 to 6, Remarks 1 and 2, and Appendix A."""

from typing import Any

from sage.all import cyclotomic_polynomial

from ..._ate import is_good_vector, power_table, smallest_power
from ..._curve import curve as derive_curve
from ..._methods import Method
from ...families._family import FAMILIES, Family
from ...families._family import u as X
from ...families._vector import family_vector
from ...twists._endomorphism import Endomorphism, short_relations
from ...twists._expansions import Expansion
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from ._printed import CURVE, T12, T14

_BN_P, _BN_R = (36 * X**4 + 36 * X**3 + c * X**2 + 6 * X + 1 for c in (24, 18))
_FREEMAN_P, _FREEMAN_R = 25 * X**4 + 25 * X**3 + 25 * X**2 + 10 * X + 3, 25 * X**4 + 25 * X**3 + 15 * X**2 + 5 * X + 1
_SIX_P, _SIX_R = 27 * X**4 + 9 * X**3 + 3 * X**2 + 3 * X + 1, 9 * X**2 + 3 * X + 1
_ALPHA = 0x161147DDCCBC109BA623F327404A0434FF517C39B49F4EA733AFD33C67D33501DCAFC291F4E5A6DA
_PRINTED_VECTOR = (211062, 330890, -749144, 195974, -70328, 696136, 331743, -127932)
_REPAIRED_VECTOR = (211062, 330890, -749144, 195974, -703286, 96136, 331743, -127932)


def _is_library_family(check: Check, family: Family, p: Any, r: Any, t: Any) -> None:
    check.equal((p + 1 - t) % r, 0, "$r$ divides $p + 1 - t$")
    check.equal(cyclotomic_polynomial(family.k)(p) % r, 0, r"$r$ divides $\Phi_k(p)$")
    check.equal((p, r, t), (family.p, family.r, family.trace), "they are the library's polynomials")


def _value(vector: Any, p: Any) -> Any:
    return sum(c * p**i for i, c in enumerate(vector))


@claim(
    "kanayama.section-2.2.2",
    r"""On BN curves, with the seed's sign reversed, $6X \equiv 1 + p + p^3 - p^4$ modulo $r$, and $6X^2$ and $36X^3$
    are polynomials in $p$ too.""",
    HOLDS,
    "identity",
)
def _six_x(check: Check) -> None:
    p, r = FAMILIES["bn"].p(-X), FAMILIES["bn"].r(-X)
    check.equal((p, r), (_BN_P(-X), _BN_R(-X)), "the section's polynomials are the library's at $-X$")
    six_x = 1 + p + p**3 - p**4
    check.equal([f % r for f in (six_x, p, p * six_x)], [6 * X, 6 * X**2, 36 * X**3], "the three congruences")


@claim(
    "kanayama.section-2.2.2-digits",
    r"""Every scalar is $s_0 + 6X s_1 + 6X^2 s_2 + 36X^3 s_3$, with $0 \le s_0, s_2 \le 6X$ and
    $0 \le s_1, s_3 \le X$.""",
    HOLDS,
    "exhaustive",
)
def _chi_digits(check: Check, largest_x: Any = 6) -> None:
    for x in range(1, largest_x + 1):
        r, weights = int(_BN_R(-x)), (1, 6 * x, 6 * x**2, 36 * x**3)
        expansion = Expansion("", Endomorphism("frobenius", r, 6 * x**2, 12, pow), weights, ())
        rows = list(map(expansion.digits, range(r)))
        sums = [sum(d * w for d, w in zip(row, weights)) for row in rows]
        within = all(0 <= d <= bound for row in rows for d, bound in zip(row, (6 * x, x, 6 * x, x)))
        check.that(within and sums == list(range(r)), "every scalar below $r$, for each small $X$", X=x)


@claim("kanayama.section-2.2.2-points", r"The $\chi$-based method gives $[s]Q$.", HOLDS, "sampled")
def _chi_points(check: Check, curve: Any = "bn254-nogami", Q: Any = None) -> None:
    method = Method(curve, "g2", "chi")
    for s in (*method.weights, curve.r - 1, check.random.randrange(curve.r)):
        check.equal(method(s, Q), s * Q, "it equals Sage's multiple", s=s)


@claim(
    "kanayama.example-1",
    r"In the family with $k = 24$ and $r = X^8 - X^4 + 1$, the least power is $T_1 = X$, an eighth as long as $r$.",
    HOLDS,
    "identity",
)
def _example_1(check: Check) -> None:
    p = (X**10 - 2 * X**9 + X**8 - X**6 + 2 * X**5 - X**4 + X**2 + X + 1) / 3
    _is_library_family(check, FAMILIES["bls24"], p, X**8 - X**4 + 1, X + 1)
    check.equal(smallest_power("bls24"), (1, X), "$T_n = T_1 = X$, at every large $X$")
    check.note("At a negative seed the least is another power.", n=smallest_power("bls24", negative_seed=True)[0])


@claim("kanayama.example-2", r"On BN curves the least power is $T_1 = 6X^2$.", HOLDS, "identity")
def _example_2(check: Check) -> None:
    _is_library_family(check, FAMILIES["bn"], _BN_P, _BN_R, 6 * X**2 + 1)
    for negative in (False, True):
        check.equal(smallest_power("bn", negative), (1, 6 * X**2), "at every large $X$, of either sign")


@claim(
    "kanayama.example-3",
    r"BN curves have the vector $[6X + 2, 1, -1, 1]$, so $[6X + 2]Q = -\pi Q + \pi^2 Q - \pi^3 Q$.",
    HOLDS,
    "identity",
)
def _example_3(check: Check) -> None:
    check.equal((-_BN_P + _BN_P**2 - _BN_P**3) % _BN_R, 6 * X + 2, r"$6X + 2 \equiv -p + p^2 - p^3$")
    check.equal((6 * X + 2, 1, -1, 1), family_vector(FAMILIES["bn"]), "the library derives the same vector")


@claim(
    "kanayama.example-4",
    r"""Freeman's curves with $k = 10$ have the vector $[1, 1, -1, -5X - 1]$, so
    $[5X + 1]Q = \pi^7 Q + \pi^8 Q - \pi^9 Q$.""",
    HOLDS,
    "identity",
)
def _example_4(check: Check) -> None:
    p, r = _FREEMAN_P, _FREEMAN_R
    _is_library_family(check, FAMILIES["freeman"], p, r, 10 * X**2 + 5 * X + 3)
    check.equal(_value((1, 1, -1, -5 * X - 1), p) % r, 0, "the vector is 0 modulo $r$")
    check.equal((p**7 + p**8 - p**9) % r, 5 * X + 1, r"$5X + 1 \equiv p^7 + p^8 - p^9$")


@claim("kanayama.remark-1", "BN curves and Freeman's curves have good vectors.", HOLDS, "identity")
def _good_vectors(check: Check) -> None:
    check.that(is_good_vector("bn", (6 * X + 2, 1, -1, 1)), "Example 3's vector is good")
    check.that(is_good_vector("freeman", (1, 1, -1, -5 * X - 1)), "Example 4's vector is good")


@claim(
    "kanayama.section-3.2-bn",
    r"On BN curves no $T_{ei}$ has half the bits of $r$.",
    HOLDS,
    "identity",
)
def _no_half_on_bn(check: Check) -> None:
    # A negative remainder stands for itself plus r, which is longer still.
    powers = [T for i, T in power_table("bn").items() if i % 2 == 0 and T != -1]
    check.equal([T.degree() for T in powers], [3] * 4, "each but $r - 1$ has degree 3, where $r$ has degree 4")


@claim(
    "kanayama.example-5",
    r"The family with $k = 6$, discriminant 3 and $r = 9X^2 + 3X + 1$ has $T_2 = 3X$.",
    HOLDS,
    "identity",
)
def _example_5(check: Check) -> None:
    t = 3 * X + 2
    _is_library_family(check, FAMILIES["fst6"], _SIX_P, _SIX_R, t)
    check.that(((4 * _SIX_P - t**2) / 3).is_square(), "$4q - t^2$ is 3 times a square")
    check.equal(_SIX_P**2 % _SIX_R, 3 * X, "$T_2 = 3X$")
    check.note("$3X$ belongs to the automorphism of order 3. That of order 6 has $T_1$.", T_1=_SIX_P % _SIX_R)


@claim("kanayama.example-5-points", r"In that family, $3X$ splits a multiplication on G1 in two.", HOLDS, "sampled")
def _example_5_points(check: Check, curve: Any = "fst6:33") -> None:
    C, r = curve, curve.r
    check.needs(C.family == "fst6" and C.seed > 0, "a curve of the family fst6 with a positive seed")
    method = Method(C, "g1", "automorphism")
    check.equal(method.weights[1], 3 * C.seed, "the library's base is $3X$")
    for s in (r - 1, *(check.random.randrange(r) for _ in range(8))):
        check.equal(method(s, C.g1), s * C.g1, "it equals Sage's multiple", s=s)


@claim(
    "kanayama.example-6",
    r"""The Cocks-Pinch parameters give a curve with $k = 16$, a 318-bit $p$ and a 161-bit $r$, whose least power is
    the 41-bit $T_{14} = 1108101562368$.""",
    HOLDS,
    "exhaustive",
)
def _example_6(check: Check) -> None:
    C = derive_curve(CURVE)
    check.equal((C.p.nbits(), C.r.nbits(), T14.bit_length()), (318, 161, 41), "the sizes")
    check.equal(0x70B70DE7D3A02E1B4C6300E7FB06D82C69285D86, C.p + 1 - C.g1.curve().cardinality_pari(), "the trace")
    check.equal(16, next(i for i in range(1, 17) if pow(C.p, i, C.r) == 1), "the embedding degree")
    check.equal((14, T14), smallest_power(C), "the least of the 15 powers")


@claim(
    "kanayama.example-6-automorphism",
    r"With the printed $\alpha$, the map $(-x, \alpha y)$ is the multiple by $T_{12}$ on all of G1.",
    HOLDS,
    "exhaustive",
)
def _example_6_automorphism(check: Check) -> None:
    C = derive_curve(CURVE)
    x, y = C.g1.xy()
    check.equal(T12, power_table(C)[12], "the value of $T_{12}$")
    check.equal((-x, _ALPHA * y), (T12 * C.g1).xy(), "on a generator, which decides for a cyclic group")


@claim("kanayama.remark-2", r"In Example 6, $r = T_{12}^2 + 1$.", HOLDS, "exhaustive")
def _remark_2(check: Check) -> None:
    check.equal(T12**2 + 1, derive_curve(CURVE).r, "as integers")


@claim(
    "kanayama.remark-2-vector",
    r"Example 6 has the short vector $[211062, 330890, -749144, 195974, -70328, 696136, 331743, -127932]$.",
    FAILS,
    "exhaustive",
    repair=r"One comma is a place early: read $-703286, 96136$ for $-70328, 696136$.",
    printed=lambda: _PRINTED_VECTOR,
    repaired=lambda: _REPAIRED_VECTOR,
)
def _short_vector(check: Check) -> None:
    C = derive_curve(CURVE)
    for form, vector in ((check, _PRINTED_VECTOR), (check.repaired, _REPAIRED_VECTOR)):
        form.equal(0, _value(vector, C.p) % C.r, r"$\sum c_i p^i \equiv 0$ modulo $r$")
    shortest = min(sum(c * c for c in row) for row in short_relations(int(C.r), int(C.p % C.r), 8))
    check.repaired.equal(sum(c * c for c in _REPAIRED_VECTOR), shortest, "it is as short as any that LLL finds")


@claim("kanayama.remark-2-methods", "In Example 6, Method 1 is cheaper than Method 2.", HOLDS, "counted")
def _methods(check: Check, curve: Any = CURVE) -> None:
    s = check.random.randrange(curve.r)
    first, second = (Method(curve, "g2", name).count(s) for name in ("ate", "vector"))
    check.that(sum(first.values()) < sum(second.values()), "it makes fewer operations", first=first, second=second)
    check.note("The counts for one scalar.", method_1=first, method_2=second)


@claim(
    "kanayama.appendix-a",
    r"The base points are in G1 and G2 of $Y^2 = X^3 + 6X$, over $\mathbb{F}_p[Z] / (Z^{16} - 2)$.",
    HOLDS,
    "exhaustive",
)
def _base_points(check: Check) -> None:
    C = derive_curve(CURVE)
    Q = C.untwist(C.g2)
    check.equal(Q.curve().base_field().gen() ** 16, 2, "the field")
    check.equal(Q.curve().a_invariants(), (0, 0, 0, 6, 0), "the curve")
    leading = {i: int(c) >> 288 for z in Q.xy() for i, c in z.polynomial().dict().items()}
    printed = {2: 0x0CFFA802, 6: 0x17FAC36D, 10: 0x1B7A7017, 14: 0x14300D3B}
    printed |= {3: 0x18827B34, 7: 0x150743EC, 11: 0x0F56E12B, 15: 0x047F969A}
    check.equal(printed, leading, "the catalogue's $Q$ has the printed first word at each power of $Z$")
    check.that(not C.r * C.g1 and not C.r * Q, "both points have order $r$")
    check.equal((C.p % C.r * Q).xy(), [z.frobenius() for z in Q.xy()], "Frobenius multiplies $Q$ by $p$")
