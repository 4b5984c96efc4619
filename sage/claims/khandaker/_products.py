"""Algorithms 2 and 4: the pseudo 8-sparse products."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...pairings import _lines
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import in_powers, library_product, needs_tower, nonresidue, variables
from ._curves import BLS12, KSS16


def sextic_product(a: Sequence[Any], b4: Any, b5: Any, xi: Any) -> list[Any]:
    """Algorithm 2, where ``xi = alpha + 1``."""
    c4, t1, S0 = a[0] * b4, a[1] * b5, b4 + b5
    c5 = (a[0] + a[1]) * S0 - (c4 + t1)
    c4, c3 = c4 + a[2] * b5 * xi, (a[2] * b4 + t1) * xi
    t0, t1 = a[3] * b4, a[4] * b5
    c0 = ((a[3] + a[4]) * S0 - (t0 + t1)) * xi
    c1, c2 = (t1 + a[5] * b4) * xi, t0 + a[5] * b5 * xi
    return [c + x for c, x in zip((c0, c1, c2, c3, c4, c5), a)]


def quartic_product(a: Sequence[Any], b2: Any, b3: Any, beta: Any, moves_beta: bool = False) -> list[Any]:
    """Algorithm 4."""
    t0, t1, t4 = a[3] * b3 * (1 if moves_beta else beta), a[2] * b2, b2 + b3
    c0, c1 = ((a[2] + a[3]) * t4 - t1 - t0) * (beta if moves_beta else 1), t1 + t0 * beta
    t2, t3 = a[1] * b3, a[0] * b2
    c2, c3 = t3 + t2 * beta, (a[0] + a[1]) * t4 - t3 - t2
    return [c + x for c, x in zip((c0, c1, c2, c3), a)]


def _value(c: Sequence[Any], root: Any) -> Any:
    """Two halves, each in powers of the root's square."""
    return in_powers(c[: len(c) // 2], root**2) + in_powers(c[len(c) // 2 :], root**2) * root


@claim(
    "khandaker.algorithm-2",
    r"""Ten products in $\mathbb{F}_{p^2}$ multiply an element of $\mathbb{F}_{p^{12}}$ by
    $1 + b_4\beta\gamma + b_5\beta^2\gamma$.""",
    HOLDS,
    "identity",
    printed=sextic_product,
)
def _sextic(check: Check, curve: Any = BLS12) -> None:
    needs_tower(check, curve, [2, 3, 2], "M")
    *a, b4, b5, gamma = variables("a0 a1 a2 a3 a4 a5 b4 b5 gamma")
    product = _value(a, gamma) * (1 + b4 * gamma**3 + b5 * gamma**5)
    check.equal(_value(sextic_product(a, b4, b5, gamma**6), gamma), product, "it is the product")

    def multiply(setting: Any, f: Any, b4: Any, b5: Any) -> Any:
        # The library keeps a line of an M twist times gamma^3.
        gamma, one = setting.twist.root, setting.tower.prime.constant(1)
        xi = (gamma**6).descend(setting.twist.level)
        return _lines.pseudo_sparse_multiply(setting, f, _lines.Line(one, xi * b5, xi * b4)) * gamma**-3

    (*a, b4, b5), library = library_product(curve, "a0 a1 a2 a3 a4 a5 b4 b5", multiply)
    check.equal(sextic_product(a, b4, b5, nonresidue(curve)), library, "the library's graph agrees")


@claim(
    "khandaker.algorithm-4",
    r"""The listed steps multiply $(a_0 + a_1\gamma) + (a_2 + a_3\gamma)\omega$ by $1 + (b_2 + b_3\gamma)\omega$. They
    start with $t_0 = a_3b_3\beta$, $t_1 = a_2b_2$ and $c_0 = (a_2 + a_3)(b_2 + b_3) - t_1 - t_0$.""",
    FAILS,
    "identity",
    repair=r"Move $\beta$ from $t_0$ to $c_0$: $t_0 = a_3b_3$ and $c_0 = \beta((a_2 + a_3)(b_2 + b_3) - t_1 - t_0)$.",
    printed=quartic_product,
    repaired=partial(quartic_product, moves_beta=True),
)
def _quartic(check: Check, curve: Any = KSS16) -> None:
    needs_tower(check, curve, [2, 2, 2, 2], "D")
    *a, b2, b3, omega = variables("a0 a1 a2 a3 b2 b3 omega")
    product = _value(a, omega) * (1 + b2 * omega + b3 * omega**3)
    check.equal(_value(quartic_product(a, b2, b3, omega**4), omega), product, "it is the product")
    check.repaired.equal(_value(quartic_product(a, b2, b3, omega**4, True), omega), product, "it is the product")

    def multiply(setting: Any, f: Any, *b: Any) -> Any:
        return _lines.pseudo_sparse_multiply(setting, f, _lines.Line(setting.tower.prime.constant(1), *b))

    (*a, b2, b3), library = library_product(curve, "a0 a1 a2 a3 b2 b3", multiply)
    check.repaired.equal(quartic_product(a, b2, b3, nonresidue(curve), True), library, "the library's graph agrees")


@claim(
    "khandaker.algorithm-4-header",
    r"""The input $(a_0 + a_1\gamma) + (a_2 + a_3\gamma)\omega$ is also
    $a_0 + a_1\omega + a_2\omega^2 + a_3\omega^3$.""",
    FAILS,
    "identity",
    repair="Swap $a_1$ and $a_2$ in the second form. The outputs are $c_0$ to $c_3$, in the order of the first.",
)
def _header(check: Check) -> None:
    a0, a1, a2, a3, omega = variables("a0 a1 a2 a3 omega")
    first = _value([a0, a1, a2, a3], omega)
    check.equal(in_powers([a0, a1, a2, a3], omega), first, r"they are equal when $\gamma = \omega^2$")
    check.repaired.equal(in_powers([a0, a2, a1, a3], omega), first, "they are equal")
