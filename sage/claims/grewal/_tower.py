"""Section 3.1: inversions with lazy reduction, and sparse products."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...fields import _products
from ...opcount._formula import Variable
from ...pairings import _lines
from ...pairings._proofs import prove_sparse_product
from ...pairings._setting import setting_of
from .._findings import FAILS, HOLDS, NOT_CHECKABLE, Check
from .._registry import claim
from .._scenes import in_powers, library_product, needs_tower, needs_twist, nonresidue, variables
from .._tally import cost, same_cost, tally, without_additions
from ._curves import D_CURVE, M_CURVE


def quadratic_inverse(a: Sequence[Any], nonresidue: Any) -> list[Any]:
    """Algorithms 2 and 4, which differ only in their field."""
    t = 1 / (a[0] ** 2 - nonresidue * a[1] ** 2)
    return [a[0] * t, -(a[1] * t)]


def cubic_inverse(a: Sequence[Any], xi: Any, first: int = 1) -> list[Any]:
    """Algorithm 3, returning from the coefficient ``first`` on. The ``c3`` that it never sets is taken as 0."""
    t1, t2, t3 = a[0] ** 2 - xi * a[1] * a[2], xi * a[2] ** 2 - a[0] * a[1], a[1] ** 2 - a[0] * a[2]
    t = 1 / (xi * a[1] * t3 + a[0] * t1 + xi * a[2] * t2)
    return [t1 * t, t2 * t, t3 * t, 0][first : first + 3]


def _is_inverse(check: Check, inverse: Any, degree: int) -> None:
    *a, root = variables(" ".join(f"a{i}" for i in range(degree)) + " root")
    c = inverse(a, root**degree)
    if check.equal(in_powers(a, root) * in_powers(c, root), 1, "the product of input and output is 1"):
        parts, norm = _products.adjugate(a, root**degree)
        check.equal(c, [part / norm for part in parts], "it is the library's formula")


@claim(
    "grewal.algorithm-2",
    r"With $i^2 = \beta$, the inverse of $a_0 + a_1 i$ is $(a_0 - a_1 i)/(a_0^2 - \beta a_1^2)$, by three reductions.",
    HOLDS,
    "identity",
    printed=quadratic_inverse,
)
def _invert_2(check: Check, curve: Any = D_CURVE) -> None:
    _is_inverse(check, quadratic_inverse, 2)
    level = curve._pairing_parameters.tower.levels[1]
    check.needs(level.degree == 2 and level.is_binomial, "a tower that starts with a square root")
    counted = without_additions(tally(lambda a: a.inverse(), [level], level.prime, lazy=True))
    same_cost(check, "i + 2m + 2s + 3r", counted, "the library's inverse costs the same")


@claim(
    "grewal.algorithm-3",
    r"""In $\mathbb{F}_{q^6}$, the listed steps set $c_0$, $c_1$ and $c_2$, and the inverse of $a_0 + a_1 v + a_2 v^2$
    is $c_1 + c_2 v + c_3 v^2$.""",
    FAILS,
    "identity",
    repair=r"Return $c_0 + c_1 v + c_2 v^2$. The steps themselves are right.",
    printed=cubic_inverse,
    repaired=partial(cubic_inverse, first=0),
)
def _invert_6(check: Check) -> None:
    check.note("$c_3$ is never set, and is read as 0")
    _is_inverse(check, cubic_inverse, 3)
    _is_inverse(check.repaired, partial(cubic_inverse, first=0), 3)


@claim(
    "grewal.algorithm-4",
    r"With $w^2 = v$, the inverse of $a_0 + a_1 w$ in $\mathbb{F}_{q^{12}}$ is $(a_0 - a_1 w)/(a_0^2 - v a_1^2)$.",
    HOLDS,
    "identity",
    printed=quadratic_inverse,
)
def _invert_12(check: Check) -> None:
    _is_inverse(check, quadratic_inverse, 2)


@claim(
    "grewal.section-3.1-lazy-inversion",
    r"Lazy reduction saves 36 reductions in $\mathbb{F}_q$ in an inversion in $\mathbb{F}_{q^{12}}$.",
    HOLDS,
    "counted",
)
def _lazy_inversion(check: Check, curve: Any = D_CURVE) -> None:
    needs_tower(check, curve, [2, 3, 2], curve._pairing_parameters.twist.type)
    top = curve._pairing_parameters.tower
    counted = without_additions(tally(lambda f: f.inverse(), [top], top.levels[1], lazy=True))
    same_cost(check, "I + 25M + 9S + 16R", counted, "the library's inverse has the cost in Table 1")
    M, S, R = (counted.monomial_coefficient(cost(letter)) for letter in "MSR")
    check.equal(36, 2 * (M + S - R), "the saving against one reduction for each product")
    check.note(r"the one saved inside the inversion in $\mathbb{F}_{q^2}$ is not in this figure")


def sextic_sparse(a: Sequence[Any], b: Sequence[Any], xi: Any) -> list[Any]:
    """Algorithm 6: ``a0 + a1 v`` times ``b0 + b1 v + b2 v^2``."""
    A, B, C = a[0] * b[0], a[1] * b[1], a[1] * b[2] * xi
    return [A + C, (a[0] + a[1]) * (b[0] + b[1]) - (A + B), a[0] * b[2] + B]


def sparse_product(a: Sequence[Any], b: Sequence[Any], xi: Any, w: Any = 1) -> list[Any]:
    """Algorithm 5, on the six coefficients of ``b``. As printed, its first call has the factor ``w``."""
    A, B = [a[0] * x for x in b[:3]], sextic_sparse([a[1] * w, a[2] * w], b[3:], xi)
    E = sextic_sparse([a[0] + a[1], a[2]], [x + y for x, y in zip(b[:3], b[3:])], xi)
    return [x + y for x, y in zip(A, [xi * B[2], B[0], B[1]])] + [e - (x + y) for e, x, y in zip(E, A, B)]


def sparse_product_as_printed(a: Sequence[Any], b: Sequence[Any], w: Any) -> list[Any]:
    return sparse_product(a, b, w**6, w)


@claim(
    "grewal.algorithm-5",
    r"""The listed steps multiply a line $a_0 + a_1 w + a_2 vw$ by a dense $b_0 + b_1 w$. Their first call of
    Algorithm 6 multiplies $a_1 w + a_2 vw$ by $b_1$.""",
    FAILS,
    "identity",
    repair=r"That call takes $a_1 + a_2 v$, without the factor $w$.",
    printed=sparse_product_as_printed,
    repaired=sparse_product,
)
def _sparse_product(check: Check, curve: Any = D_CURVE) -> None:
    needs_tower(check, curve, [2, 3, 2], "D")
    *x, w = variables("a0 a1 a2 b00 b01 b02 b10 b11 b12 w")

    def value(c: Sequence[Any]) -> Any:
        return in_powers(c[:3], w**2) + in_powers(c[3:], w**2) * w

    product = (x[0] + x[1] * w + x[2] * w**3) * value(x[3:])
    check.equal(value(sparse_product_as_printed(x[:3], x[3:], w)), product, "it is the product")
    check.repaired.equal(value(sparse_product(x[:3], x[3:], w**6)), product, "it is the product")
    x, library = library_product(
        curve, "b00 b01 b02 b10 b11 b12 a0 a1 a2", lambda s, f, *a: _lines.sparse_multiply(s, f, _lines.Line(*a))
    )
    check.repaired.equal(sparse_product(x[6:], x[:6], nonresidue(curve)), library, "the library's graph agrees")


@claim(
    "grewal.algorithm-6",
    r"Five products in $\mathbb{F}_{q^2}$ multiply $a_0 + a_1 v$ by $b_0 + b_1 v + b_2 v^2$, where $v^3 = \xi$.",
    HOLDS,
    "identity",
    printed=sextic_sparse,
)
def _sextic_sparse(check: Check) -> None:
    *x, v = variables("a0 a1 b0 b1 b2 v")
    c = sextic_sparse(x[:2], x[2:], v**3)
    check.equal(in_powers(c, v), in_powers(x[:2], v) * in_powers(x[2:], v), "it is the product")
    dense = _products.fold(_products.karatsuba([*x[:2], 0], x[2:]), [v**3, 0, 0])
    check.equal(c, dense, "it is the library's product, with one coefficient zero")
    check.note(r"the $b_i$ lie in $\mathbb{F}_{q^2}$, though the header says $\mathbb{F}_{q^6}$")


@claim(
    "grewal.section-3.1-sparse-cost",
    r"On BN-254 the sparse product takes 13 products and 44 additions in $\mathbb{F}_{q^2}$.",
    FAILS,
    "counted",
    repair="It takes 48 additions, as Table 1 says.",
)
def _sparse_cost(check: Check, curve: Any = D_CURVE) -> None:
    needs_tower(check, curve, [2, 3, 2], "D")
    level = curve._pairing_parameters.twist.level
    xi = level.constant([1, 1])
    counted = tally(lambda *x: tuple(sparse_product(x[:3], x[3:], xi)), [level] * 9, level, lazy=True)
    same_cost(check, "13M + 6R + 44A", counted, "Algorithms 5 and 6 cost that, with a double-width addition as two")
    same_cost(check.repaired, "13M + 6R + 48A", counted, "they cost that")


@claim(
    "grewal.section-3.1-m-type",
    r"A sparse product of 13 products in $\mathbb{F}_{q^2}$ exists for a twist of type M too.",
    HOLDS,
    "identity",
)
def _m_type(check: Check, curve: Any = M_CURVE) -> None:
    needs_twist(check, curve, 6, "M")
    setting = setting_of(curve._pairing_parameters)
    kernel = _lines.sparse_multiply.traced(setting, Variable(setting.tower), _lines.line_variable(setting))
    check.proves(lambda: prove_sparse_product(kernel), "the library's graph is the product by a line")
    counted = tally(lambda *x: tuple(kernel.graph.evaluate(x)), kernel.graph.inputs, setting.twist.level)
    same_cost(check, "13M", without_additions(counted), "it has 13 products")


@claim(
    "grewal.section-3.1-comparisons",
    "The inversion saves 16 reductions, and the sparse product 13 additions, on those of Aranha et al.",
    NOT_CHECKABLE,
    "none",
)
def _comparisons(check: Check) -> None:
    check.note("the paper does not print the routines that it compares with")
