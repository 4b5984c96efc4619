"""Theorem 1, Methods 1 and 2, and Algorithms 1 to 5."""

import operator
from itertools import product
from typing import Any

from sage.all import QQ, ZZ, PolynomialRing, cyclotomic_polynomial

from ..._methods import Method
from ...twists import _expansions
from ...twists._scalar import Operations
from .._findings import FAILS, HOLDS, NEEDS_HYPOTHESIS, Check
from .._registry import claim
from ._printed import CURVE, T12, T14

#: Multiples of a free point, on which the endomorphism is a free variable.
_T = PolynomialRing(ZZ, "T").gen()
_FREE = Operations(0 * _T, operator.add, lambda x: 2 * x, operator.neg)


def _operation_bound(check: Check, method: Method, r: int, name: str) -> None:
    base = method.weights[1]
    for _ in range(50):
        s = check.random.randrange(min(r, base ** len(method.weights)))
        count = method.count(s)
        total = count["doublings"] + count["additions"]
        check.that(2**total <= base, rf"at most $\log_2 {name}$ group operations", s=s, bits=base.nbits(), **count)
        check.repaired.that(2 ** count["doublings"] <= base, rf"at most $\log_2 {name}$ doublings", s=s, **count)


def _equals_sage(check: Check, method: Method, point: Any, r: int) -> None:
    for s in (1, *method.weights[1:3], r - 2, *(check.random.randrange(r) for _ in range(3))):
        check.equal(method(s, point), s * point, "it equals Sage's multiple", s=s)


@claim(
    "kanayama.theorem-1",
    r"Expanding $s$ in base $T_n$ gives $[s]Q$ in at most $\log_2 T_n$ group operations.",
    FAILS,
    "counted",
    location="Theorem 1, part 1",
    repair="The bound counts the doublings. There are about as many additions again, and those of the table.",
)
def _theorem_1(check: Check, curve: Any = CURVE) -> None:
    _operation_bound(check, Method(curve, "g2", "ate"), curve.r, "T_n")


@claim(
    "kanayama.theorem-1-part-2",
    r"With a good vector, expanding $s$ in base $c_w$ gives $[s]Q$ in at most $\log_2 c_w$ group operations.",
    FAILS,
    "counted",
    location="Theorem 1, part 2",
    repair=r"The bound counts the doublings, and takes the absolute value of $c_w$.",
)
def _theorem_1_part_2(check: Check, curve: Any = "bn254-nogami") -> None:
    check.needs(_expansions.is_good(curve._pairing_parameters.vector or ()), "a curve with a good vector")
    _operation_bound(check, Method(curve, "g2", "vector"), curve.r, "c_w")


@claim(
    "kanayama.theorem-1-base",
    r"For any relation $\sum c_i q^i \equiv 0$ with $i \le \phi(k)$, the largest coefficient can serve as a base.",
    NEEDS_HYPOTHESIS,
    "sampled",
    location="Theorem 1, part 2",
    repair=r"Assume a coefficient above 1, which excludes the relation $\Phi_k(q) \equiv 0$.",
)
def _base(check: Check, curve: Any = "bn254-nogami") -> None:
    vector = curve._pairing_parameters.vector
    check.needs(vector, "a curve with an optimal vector")
    for form, relation in ((check, cyclotomic_polynomial(curve.k).list()), (check.assuming, vector)):
        form.equal(sum(c * curve.p**i for i, c in enumerate(relation)) % curve.r, 0, "the relation holds")
        form.that(max(map(abs, relation)) > 1, "its largest coefficient is at least 2", relation=relation)


@claim("kanayama.section-3.1.1", r"Method 1 gives $[s]Q$ from the digits of $s$ in base $T_n$.", HOLDS, "sampled")
def _method_1(check: Check, curve: Any = "bls12-381", Q: Any = None) -> None:
    _equals_sage(check, Method(curve, "g2", "ate"), Q, curve.r)


@claim(
    "kanayama.section-3.1.1-top-digit",
    r"The top digit of $s$ in base $T_n$ has as its index $d$ the largest integer less than $\log_{T_n} s$.",
    FAILS,
    "sampled",
    repair=r"Take $d = \lfloor \log_{T_n} s \rfloor$. The two differ at the powers of $T_n$.",
)
def _top_digit(check: Check) -> None:
    for s in map(ZZ, (T14 + 1, T14, T14**2, T14**2 - 1, check.random.randrange(T14**4))):
        for form, d in ((check, (s - 1).exact_log(T14)), (check.repaired, s.exact_log(T14))):
            form.that(T14**d <= s < T14 ** (d + 1), "$s$ has $d + 1$ digits", s=s, d=d)


@claim(
    "kanayama.section-3.1.1-largest-digit",
    r"The length of Method 1's loop is the logarithm of the largest of $s_1, \dots, s_d$.",
    FAILS,
    "counted",
    repair="Include $s_0$ in the maximum.",
)
def _largest_digit(check: Check, curve: Any = CURVE) -> None:
    method = Method(curve, "g2", "ate")
    for s in (2 * method.weights[1] - 1, check.random.randrange(curve.r)):
        digits, doublings = method.digits(s), method.count(s)["doublings"]
        for form, largest in ((check, max(digits[1:])), (check.repaired, max(digits))):
            form.equal(largest.nbits() - 1, doublings, "it is the number of doublings", digits=digits)


@claim(
    "kanayama.section-3.1.2",
    r"If $\sum c_i q^i \equiv 0$ modulo $r$, then $c_w \equiv -q^{w(k-1)} \sum_{i \ne w} c_i q^i$.",
    HOLDS,
    "modulo-hypotheses",
)
def _solved_relation(check: Check) -> None:
    q, *c = PolynomialRing(QQ, ["q", *(f"c{i}" for i in range(4))]).gens()
    relation = sum(c[i] * q**i for i in range(4))
    for k, w in product((8, 10, 12), range(4)):
        difference = c[w] + q ** (w * (k - 1)) * sum(c[i] * q**i for i in range(4) if i != w)
        rest = (difference - q ** (w * (k - 1)) * relation) % (q**k - 1)
        check.equal(rest, 0, r"for free $c_0, \dots, c_3$, given the relation and $q^k = 1$", k=k, w=w)


@claim("kanayama.section-3.1.2-points", r"Method 2 gives $[s]Q$ from the digits in base $c_w$.", HOLDS, "sampled")
def _method_2(check: Check, curve: Any = "bn254", Q: Any = None) -> None:
    _equals_sage(check, Method(curve, "g2", "vector"), Q, curve.r)


def _entries(size: int) -> list[Any]:
    return [_T.parent()(ZZ(i).bits()) for i in range(2**size)]


def _free_loop(check: Check, size: int, bits: int) -> None:
    for digits in product(range(2**bits), repeat=size):
        total = _expansions.simultaneous_multiple(_FREE, [_entries(size)], digits)
        check.equal(total, _T.parent()(list(digits)), f"on a free point, for all digits of {bits} bits", digits=digits)


@claim("kanayama.algorithm-1", "The binary method returns $[s]R$.", HOLDS, "sampled")
def _algorithm_1(check: Check, curve: Any = CURVE, P: Any = None) -> None:
    _free_loop(check, 1, 8)
    _equals_sage(check, Method(curve, "g1", "binary"), P, curve.r)


@claim("kanayama.algorithm-2", "Simultaneous multiplication by four digits returns $[s]Q$.", HOLDS, "sampled")
def _algorithm_2(check: Check, curve: Any = CURVE, Q: Any = None) -> None:
    _free_loop(check, 4, 2)
    _equals_sage(check, Method(curve, "g2", "ate"), Q, curve.r)


@claim("kanayama.algorithm-4", "Simultaneous multiplication by two digits returns $[s]P$.", HOLDS, "sampled")
def _algorithm_4(check: Check, curve: Any = CURVE, P: Any = None) -> None:
    _free_loop(check, 2, 4)
    _equals_sage(check, Method(curve, "g1", "automorphism"), P, curve.r)


def _free_table(check: Check, size: int) -> None:
    table = _expansions.shifted_table(_FREE, _T**0, size, lambda x: _T * x)
    check.equal(table, _entries(size), "each entry, for a free point and a free eigenvalue $T$")


@claim(
    "kanayama.algorithm-3",
    r"The table's entry $(b_3, b_2, b_1, b_0)$ is $[\sum b_j T_{14}^j]Q$.",
    HOLDS,
    "identity",
)
def _algorithm_3(check: Check) -> None:
    _free_table(check, 4)


@claim("kanayama.algorithm-5", r"The table's entry $(b_1, b_0)$ is $[b_0 + b_1 T_{12}]P$.", HOLDS, "identity")
def _algorithm_5(check: Check) -> None:
    _free_table(check, 2)


@claim(
    "kanayama.algorithm-2-range",
    r"Every $s$ from 1 to $r - 1$ has four digits below $T_{14}$, and two below $T_{12}$.",
    FAILS,
    "exhaustive",
    location="Algorithms 2 and 4, with Section 3.4.2",
    repair=r"Leave the top digit unreduced: $r - 1 = T_{14}^4 = T_{12}^2$ is the one scalar that needs it.",
)
def _range(check: Check) -> None:
    for label, name, base, size in (("g2", "ate", T14, 4), ("g1", "automorphism", T12, 2)):
        method = Method(CURVE, label, name)
        C = method._members.curve
        s, point = C.r - 1, getattr(C, label)
        check.that(s < base**size, "the largest scalar fits", s=s, digits=[s // base**j % base for j in range(size)])
        check.repaired.that(s - 1 < base**size, "every other scalar fits")
        check.repaired.equal(method(s, point), -point, "the unreduced digits of $r - 1$ give the negative")
