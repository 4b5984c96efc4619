"""Sections 4 to 6: the operation counts. ``M`` and ``S`` are unreduced where a cost has ``R``."""

from collections.abc import Callable
from typing import Any

from sage.all import QQ, RR

from ...pairings import _final, _lines
from ...pairings._setting import setting_of
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import needs_tower, needs_twist
from .._tally import cost, naf_steps, same_cost, tally, without_additions
from . import _steps
from ._curves import D_CURVE, M_CURVE, SEEDS

#: The 254-bit column of Table 1.
TABLE_1 = {
    name: cost(text)
    for name, text in {
        "doubling": "2M + 7S + 8R + 25A + 4m",
        "addition": "11M + 2S + 11R + 10A + 4m",
        "first doubling": "3M + 4S + 7R + 14A + 4m",
        "point Frobenius maps": "2M + 2R + 2a + 4m",
        "product": "18M + 6R + 110A",
        "sparse": "13M + 6R + 48A",
        "sparser": "6M + 6R + 13A",
        "square": "12M + 6R + 73A",
        "cyclotomic square": "9S + 6R + 46A",
        "Frobenius": "5M + 5R + 6a",
        "second Frobenius": "10m + 2A",
        "power": "I + 45M + 378S + 275R + 2164A",
        "inverse": "I + 25M + 9S + 16R + 121A",
    }.items()
}
#: By size of prime: a compressed square, the decompression, a product, and the printed power by x.
POWER_ROWS = {
    254: ("6S + 4R + 31A", "I + 9M + 6S + 15R + 22A", "18M + 6R + 110A", "I + 45M + 378S + 275R + 2164A"),
    446: ("6S + 4R + 33A + a", "I + 9M + 6S + 15R + 24A", "18M + 6R + 117A", "I + 45M + 666S + 467R + 3943A"),
    638: ("6S + 4R + 33A + a", "I + 16M + 9S + 25R + 35A", "18M + 6R + 117A", "I + 70M + 948S + 675R + 5606A + 158a"),
}
DIFFERENCE = cost("70i - 659u - 396r - 4417a")


def _step_cost(curve: Any, coordinates: int, step: Callable[..., Any], lazy: bool = False) -> Any:
    """``step`` takes coordinates on the twist, and ``P``. The negatives of ``P``'s are precomputed, and free."""
    level = curve._pairing_parameters.twist.level
    levels = [level] * coordinates + [level.prime] * 2
    return tally(lambda *x: step(x[:-2], x[-2:]), levels, level, lazy).subs(a=0, r=0)


def _affine_addition(x: Any, P: Any) -> Any:
    return _steps.affine_addition(x[:2], x[2:], P)


@claim(
    "grewal.section-4.1-costs",
    r"""An affine doubling with its line costs $I + 3M + 2S + 7A + 2m$, and an addition $I + 3M + S + 6A + 2m$.
    Capitals are operations in $\mathbb{F}_{q^2}$.""",
    HOLDS,
    "counted",
)
def _affine_costs(check: Check, curve: Any = D_CURVE) -> None:
    check.needs(curve.k == 12, "a curve with k = 12")
    same_cost(check, "I + 3M + 2S + 7A + 2m", _step_cost(curve, 2, _steps.affine_doubling), "the doubling")
    same_cost(check, "I + 3M + S + 6A + 2m", _step_cost(curve, 4, _affine_addition), "the addition")


@claim(
    "grewal.section-4.2-costs",
    r"""A homogeneous doubling with its line costs $2M + 7S + 22A + 4m$, if a halving and a product by $b'$ count as
    additions. An addition costs $11M + 2S + 8A + 4m$.""",
    HOLDS,
    "counted",
)
def _homogeneous_costs(check: Check, curve: Any = D_CURVE) -> None:
    needs_tower(check, curve, [2, 3, 2], "D")
    b = curve._pairing_parameters.g2.b
    doubling = _step_cost(curve, 3, lambda T, P: _steps.homogeneous_doubling(T, P, b))
    same_cost(check, "2M + 7S + 22A + 4m", doubling, "the doubling, with a quarter taken as two halvings")
    addition = _step_cost(curve, 5, lambda x, P: _steps.homogeneous_addition(x[:3], x[3:], P))
    same_cost(check, "11M + 2S + 8A + 4m", addition, "the addition")


@claim(
    "grewal.table-1",
    r"""In $\mathbb{F}_{q^{12}}$ a product costs $18M + 6R$, a square $12M + 6R$, a sparse product $13M + 6R$, a
    cyclotomic square $9S + 6R$ and a compressed one $6S + 4R$, apart from additions.""",
    HOLDS,
    "counted",
)
def _tower_costs(check: Check, curve: Any = D_CURVE) -> None:
    needs_tower(check, curve, [2, 3, 2], "D")
    parameters = curve._pairing_parameters
    setting, basis = setting_of(parameters), _final.sextic_basis(parameters)
    top, level = parameters.tower, parameters.twist.level
    rows: list[tuple[str, str, Callable[..., Any], list[Any]]] = [
        ("product", "18M + 6R", lambda f, g: f * g, [top, top]),
        ("square", "12M + 6R", lambda f: f**2, [top]),
        (
            "sparse product",
            "13M + 6R",
            lambda f, *x: _lines.sparse_multiply(setting, f, _lines.Line(*x)),
            [top, level, level, level],
        ),
        ("cyclotomic square", "9S + 6R", lambda f: _final.cyclotomic_square(parameters, f), [top]),
        ("compressed square", "6S + 4R", lambda f: _final.compressed_square(basis, _final.compress(basis, f)), [top]),
    ]
    for name, claimed, formula, inputs in rows:
        counted = without_additions(tally(formula, inputs, level, lazy=True))
        same_cost(check, claimed, counted, f"the library's {name} costs that")
    check.note("the paper does not print most of these routines, so its additions cannot be compared")


@claim(
    "grewal.table-1-affine-addition",
    "At 446 and 638 bits an affine addition with its line costs $I + 2M + S + 3R + 6A + 2m$.",
    FAILS,
    "counted",
    repair="It has $3M$ and $4R$, as at 254 bits.",
)
def _affine_row(check: Check, curve: Any = M_CURVE) -> None:
    needs_twist(check, curve, 6, curve._pairing_parameters.twist.type)
    counted = without_additions(_step_cost(curve, 4, _affine_addition, lazy=True))
    same_cost(check, "I + 2M + S + 3R + 2m", counted, "the steps of Section 4.1 cost that, apart from additions")
    same_cost(check.repaired, "I + 3M + S + 4R + 2m", counted, "they cost that")


def _power_cost(bits: int) -> Any:
    square, decompression, product, _ = map(cost, POWER_ROWS[bits])
    squares, products = naf_steps(SEEDS[bits])
    return squares * square + decompression + products * product


@claim(
    "grewal.table-1-power",
    "At 254 and 446 bits, the cost of a power by $x$ follows from the rows for its parts.",
    HOLDS,
    "counted",
)
def _power_rows(check: Check) -> None:
    for bits in (254, 446):
        same_cost(check, POWER_ROWS[bits][3], _power_cost(bits).subs(a=cost("1/2A")), f"at {bits} bits, with $A = 2a$")


@claim(
    "grewal.table-1-power-638",
    "At 638 bits a power by $x$ has $948S$ and $5606A$.",
    FAILS,
    "counted",
    repair="Its parts sum to $957S$ and $5600A$. The nine squares of the decompression are missing.",
)
def _power_row_638(check: Check) -> None:
    same_cost(check, POWER_ROWS[638][3], _power_cost(638), "it is the sum of its parts")
    same_cost(check.repaired, "I + 70M + 957S + 675R + 5600A + 158a", _power_cost(638), "it is the sum of its parts")


def _loop_cost(rows: dict[str, Any]) -> Any:
    """The schedule that Section 5 gives for the homogeneous loop on BN-254."""
    times = {"doubling": 63, "addition": 6, "sparse": 66, "square": 63, "sparser": 2}
    times |= dict.fromkeys(["first doubling", "point Frobenius maps", "product"], 1)
    return cost("a + A") + sum(n * rows[name] for name, n in times.items())


@claim(
    "grewal.section-5",
    "The written-out sum for the homogeneous loop on BN-254 has $1841M + 457S + 1371R$.",
    FAILS,
    "counted",
    repair="The sum has lost the $4S$ of the first doubling, and has $M$ for the $13M$ of a sparse product.",
)
def _written_sum(check: Check) -> None:
    written = TABLE_1 | {"first doubling": cost("3M + 7R + 14A + 4m"), "sparse": cost("M + 6R + 48A")}
    claimed = "1841M + 457S + 1371R + 284m"
    same_cost(check, claimed, without_additions(_loop_cost(written)), "it adds up, apart from additions")
    same_cost(check.repaired, claimed, without_additions(_loop_cost(TABLE_1)), "it adds up, apart from additions")


@claim(
    "grewal.table-2",
    """On BN-254, Table 1 and the schedules of Section 5 give the homogeneous loop $9516A$, and the final
    exponentiation $1164S + 943R + 7989A + 15a$.""",
    FAILS,
    "counted",
    repair="They give $9553A$, and $1170S + 941R + 8096A + 12a$. The other terms agree.",
)
def _totals(check: Check) -> None:
    times = {"inverse": 1, "product": 12, "Frobenius": 2, "second Frobenius": 3, "power": 3, "cyclotomic square": 3}
    final = 6 * cost("3A") + cost("A") + sum(n * TABLE_1[name] for name, n in times.items())
    check.note("a conjugation is counted as $3A$; the paper gives no schedule for the other seven rows")
    for side, additions, rest in (
        (check, 9516, "1164S + 943R + 7989A + 15a"),
        (check.repaired, 9553, "1170S + 941R + 8096A + 12a"),
    ):
        same_cost(side, f"1841M + 457S + 1371R + {additions}A + 284m + 3a", _loop_cost(TABLE_1), "the loop")
        same_cost(side, f"4I + 386M + 30m + {rest}", final, "the final exponentiation")


@claim(
    "grewal.table-2-inversions",
    "The affine loops on BN-254, BN-446 and BN-638 take 70, 118 and 169 inversions.",
    HOLDS,
    "counted",
)
def _inversions(check: Check) -> None:
    lines = [sum(naf_steps(6 * seed + 2)) + 2 for seed in SEEDS.values()]
    check.equal([70, 118], lines[:2], "one for each line of the loop over $6x + 2$, and two more")
    # The non-adjacent form of n is one digit shorter than 3n.
    loop = 6 * SEEDS[638] + 2
    check.equal(169, (3 * loop).nbits() - 2 + naf_steps(loop)[1] + 2, "the same on BN-638, in non-adjacent form")
    check.note("leading digits $1, 1$ in place of $1, 0, -1$, as on the other two, save a line", lines=lines[2])


@claim(
    "grewal.section-6.2-difference",
    """On BN-254 the affine pairing costs $70i - 659u - 396r - 4417a$ more than the homogeneous one, where $u$ is a
    product without its reduction.""",
    HOLDS,
    "counted",
)
def _difference(check: Check) -> None:
    steps = (
        63 * cost("I + M - 5S - 3R - 33/2A - 2m")
        + cost("I - 2S - 2R - 13/2A - 2m")
        + 6 * cost("I - 8M - S - 7R - 3A - 2m")
        + 66 * cost("6m - 3M - 3R - 1/2A")
    )
    units = {"I": "i + 4u + 3r + 3a", "M": "3u + 8a", "S": "2u + 3a", "R": "2r", "A": "2a", "m": "u + r"}
    total = steps.subs(**{letter: cost(text) for letter, text in units.items()})
    same_cost(check, DIFFERENCE, total, "it follows from that section's differences between steps")
    check.note("those differences save $3R$ in each sparse product, which Table 1 does not")


@claim(
    "grewal.section-6.2-break-even",
    "If $m = 1.5r = 15a$, the affine pairing is the faster when $i/m$ is below about 10.0.",
    FAILS,
    "counted",
    repair="With $m = u + r$, the section's expression gives 11.1.",
)
def _break_even(check: Check, m_over_r: Any = 1.5, m_over_a: Any = 15) -> None:
    check.needs(all(x in RR and x > 0 for x in (m_over_r, m_over_a)), "two positive ratios")
    r, a = 1 / QQ(m_over_r), 1 / QQ(m_over_a)
    ratio = round(float(QQ(-DIFFERENCE.subs(i=0, u=1 - r, r=r, a=a)) / 70), 1)
    check.that(abs(ratio - 10) < 0.5, "the difference vanishes near 10", ratio=ratio)
    check.repaired.equal(11.1, ratio, "it vanishes at 11.1")
