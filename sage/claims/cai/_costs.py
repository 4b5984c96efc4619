"""The paper's operation counts, against the traced formulas, and the arithmetic of its timings."""

import operator
from typing import Any

from sage.all import QQ, PolynomialRing

from ..._curve import curve
from ...nets._counts import round_counts, step_pattern, step_reductions
from ...nets._multiply import Schedule
from ...nets._options import Options, block_step
from ...opcount._formula import Variable
from .._findings import FAILS, HOLDS, MEASUREMENT, NOT_CHECKABLE, Check
from .._registry import claim
from .._tally import same_cost
from ._figures import MULTIPLE_CYCLES, PAIRING_CYCLES, TABLE_1, TABLE_2, counted_table_1, counted_table_2
from ._reference import BLS12, KSS18, library_identity

COSTS = PolynomialRing(QQ, "I12, S12, M12, I2, S2, M2")
I12, S12, M12, I2, S2, M2 = COSTS.gens()
_LETTERS = {"inverse": "I", "square": "S", "mul": "M"}
_CONVENTION = r"a product by $1/W(-1, 1)$ counts as $M_{12}/2$, and one by an element of $\mathbb{F}_{q^2}$ as $6M_2$"


def step_cost(method: str, on_twist: bool, digit: int) -> Any:
    """The cost of one of the library's steps on BLS12, in the paper's units."""
    _, quadratic, sextic, top = curve(BLS12)._pairing_parameters.tower.levels
    *head, inverses, block = step_pattern(Options(method, on_twist, False), digit, quadratic if on_twist else top, top)
    inverses = tuple(Variable(sextic) if j == 1 else x for j, x in enumerate(inverses, digit - 1))
    nodes, total = block_step.traced(*head, inverses, block).graph.nodes, COSTS(0)
    for node in (node for node in nodes if node.op in _LETTERS):
        least = min(nodes[i].level.dimension for i in node.operands)
        if least == node.level.dimension:
            total += COSTS(f"{_LETTERS[node.op]}{least}")
        else:
            total += M12 / 2 if least == 6 else 6 * M2
    return total


@claim(
    "cai.remark-2", "Five multiplications replace the inversion, or eight if both vectors are scaled.", HOLDS, "counted"
)
def _replacement(check: Check) -> None:
    change = step_cost("inversion-free", False, 1) - step_cost("improved", False, 1)
    same_cost(check, 5 * M12 + S12, change + I12 + M12, "five products and a square replace a division")
    check.note("the paper leaves out that square, and the division's own product; the second vector has three terms")


@claim(
    "cai.table-1",
    "With lazy reduction, 7 reductions are enough for $W(3)$ and $W(4)$; 6 if $B = 0$; and 5 if $A = 0$.",
    HOLDS,
    "counted",
)
def _start(check: Check) -> None:
    counts = counted_table_1()["lazy"]
    check.that(all(map(operator.le, counts, TABLE_1["lazy"])), "the library's schedule takes no more", counts=counts)
    check.note("no schedule is printed; these are the library's", reductions=counts)


@claim("cai.table-1-baseline", "Without it they take 10, 8 and 6.", NOT_CHECKABLE, "none")
def _start_baseline(check: Check) -> None:
    check.note("no schedule is printed; the library's takes a few less", reductions=counted_table_1()["eager"])


@claim(
    "cai.table-2",
    r"""A step takes 42 reductions in the original net, and 37 or 40 in the improved one. Lazy reduction brings the
    doubling down to 27, which is $27\%$ less.""",
    HOLDS,
    "counted",
)
def _reductions(check: Check) -> None:
    check.note("as in the paper, the product by $1/W(1, 1)$ is counted, and the inversion is not")
    *eager, lazy = TABLE_2
    for options in eager:
        check.equal(TABLE_2[options], counted_table_2(options), f"the counts of the {options.method} net")
    counted = step_reductions(lazy, 0)
    check.equal([TABLE_2[lazy][0], 27], [counted, round(100 - 100 * counted / 37)], "the lazy doubling, and its gain")


@claim(
    "cai.table-2-double-and-add",
    "With lazy reduction, the step of Algorithm 2 that adds takes 30 reductions.",
    FAILS,
    "counted",
    repair="It takes 35. The lazy step that keeps its inversion takes 30.",
)
def _lazy_addition(check: Check) -> None:
    counts = [step_reductions(Options(method, True, True), 1) for method in ("inversion-free", "improved")]
    check.equal(30, counts[0], "the count")
    check.repaired.equal([35, 30], counts, "both counts")


@claim(
    "cai.section-6.1-doubling-cost",
    r"""On BLS12 a doubling of the original net costs $7S_{12} + \frac{67}{2} M_{12}$ on the curve, and
    $6S_2 + 62M_2 + S_{12} + \frac{3}{2} M_{12}$ on the twist.""",
    HOLDS,
    "counted",
)
def _doubling_cost(check: Check) -> None:
    check.note(_CONVENTION)
    same_cost(check, 7 * S12 + 67 * M12 / 2, step_cost("original", False, 0), "on the curve")
    same_cost(check, 6 * S2 + 62 * M2 + S12 + 3 * M12 / 2, step_cost("original", True, 0), "on the twist")


def _addition_cost(check: Check, on_twist: bool, printed: Any, repaired: Any) -> None:
    check.note(_CONVENTION)
    for tests, cost in ((check, printed), (check.repaired, repaired)):
        same_cost(tests, cost, step_cost("improved", on_twist, 1), "the count")


@claim(
    "cai.section-6.1-addition-cost",
    "On the curve, a step of the improved net that adds costs $6S_{12} + 31M_{12} + I_{12}$.",
    FAILS,
    "counted",
    repair=r"It costs $7S_{12} + \frac{65}{2} M_{12} + I_{12}$.",
)
def _addition_on_curve(check: Check) -> None:
    _addition_cost(check, False, 6 * S12 + 31 * M12 + I12, 7 * S12 + 65 * M12 / 2 + I12)


@claim(
    "cai.section-6.1-addition-cost-twist",
    "On the twist it costs $S_{12} + M_{12} + 5S_2 + 39M_2 + I_2$.",
    FAILS,
    "counted",
    repair=r"It costs $S_{12} + \frac{5}{2} M_{12} + 6S_2 + 60M_2 + I_2$, with the products by two constants.",
)
def _addition_on_twist(check: Check) -> None:
    _addition_cost(check, True, S12 + M12 + 5 * S2 + 39 * M2 + I2, S12 + 5 * M12 / 2 + 6 * S2 + 60 * M2 + I2)


def _round(name: str, rescaled: bool) -> list[int]:
    counts = round_counts(Schedule(name, rescaled))
    return [counts.mul, counts.sqr]


@claim(
    "cai.section-6.2-baseline",
    "A round of Rao, Hu and Zhao's multiplication costs $24M + 6S$, and $4M$ less if $W(2) = 1$.",
    HOLDS,
    "counted",
)
def _baseline(check: Check) -> None:
    check.equal([[24, 6], [20, 6]], [_round("shared", False), _round("shared", True)], "the products and squares")
    library_identity(check, "the schedules that save products")
    check.note("(5) and (6) as they stand cost more", plain=_round("plain", False), rescaled=_round("plain", True))


@claim("cai.section-6.2-round", "With $W(2) = 1$, a round can be done in $18M + 6S$.", HOLDS, "counted")
def _short_round(check: Check) -> None:
    check.note("the paper prints no schedule; the library's has seven terms and no division, and may not be theirs")
    check.equal([18, 6], _round("short", True), "the products and squares")
    library_identity(check, "the schedules that save products")
    library_identity(check, "the eighth term, without one")


@claim("cai.section-6.2-additions", "That round also takes 36 additions and 2 shifts.", NOT_CHECKABLE, "none")
def _additions(check: Check) -> None:
    check.note(
        "no schedule is printed; in the library's, a shift counts too",
        additions=round_counts(Schedule("short", True)).add,
    )


def _gain(cycles: dict[Any, int], old: Any, new: Any) -> float:
    return round(100 - 100 * cycles[new] / cycles[old], 2)


def _timings(check: Check, cycles: dict[Any, int], *quoted: tuple[float, float, Any, Any]) -> None:
    """Each quoted percentage comes with the precision that its wording suggests."""
    check.measured("timed on a Core i7-8550U; make bench-papers times the same variants here")
    for percent, tolerance, old, new in quoted:
        gain = _gain(cycles, old, new)
        check.that(
            abs(gain - percent) <= tolerance, "the quoted gains follow from the table", quoted=percent, table=gain
        )


_BEST = "net-inversion-free-twist-lazy"


@claim(
    "cai.table-3",
    r"""On BLS12-381, dropping the inversion gains up to $3.36\%$. The best variant gains about $11\%$ on the curve,
    $11.8\%$ on the twist, and over $80\%$ in all.""",
    MEASUREMENT,
    "counted",
)
def _table_3(check: Check) -> None:
    cycles = PAIRING_CYCLES[BLS12]
    on_curve = (11, 0.1, "net-original", "net-inversion-free-lazy")
    _timings(check, cycles, on_curve, (11.8, 0.1, "net-original-twist", _BEST))
    check.equal(3.36, round(100 - 100 * 2.30 / 2.38, 2), "the first figure follows from the milliseconds")
    check.that(_gain(cycles, "net-original", _BEST) > 80, r"the whole gain is over $80\%$")


@claim(
    "cai.table-4",
    r"On KSS18 the twist gains $70\%$, the other two ideas about $5\%$ more, and all together $71.5\%$.",
    MEASUREMENT,
    "counted",
)
def _table_4(check: Check) -> None:
    twist, others = (70, 0.1, "net-original", "net-original-twist"), (5, 1, "net-improved-twist", _BEST)
    _timings(check, PAIRING_CYCLES[KSS18], twist, others, (71.5, 0.1, "net-original", _BEST))


def _multiple_timings(check: Check, name: str, percent: float) -> None:
    first, *_, last = cycles = MULTIPLE_CYCLES[name]
    _timings(check, cycles, (percent, 0.1, first, last))


@claim("cai.table-5", r"On P-521 the new multiplication gains about $11.2\%$.", MEASUREMENT, "counted")
def _table_5(check: Check) -> None:
    _multiple_timings(check, "p521", 11.2)


@claim("cai.table-6", r"On P-384 it gains $14.96\%$.", MEASUREMENT, "counted")
def _table_6(check: Check) -> None:
    _multiple_timings(check, "p384", 14.96)


@claim(
    "cai.table-3-twist",
    r"On BLS12-381 the twist speeds the improved net up by $80.9\%$.",
    FAILS,
    "counted",
    location="Section 6.1, on Table 3",
    repair=r"That is the gain of the original net. The improved one gains $79.8\%$.",
)
def _twist_gain(check: Check) -> None:
    original, improved = (_gain(PAIRING_CYCLES[BLS12], net, f"{net}-twist") for net in ("net-original", "net-improved"))
    check.that(abs(improved - 80.9) <= 0.1, "it follows from the table", table=improved)
    check.repaired.that(abs(original - 80.9) <= 0.1 and abs(improved - 79.8) <= 0.1, "both follow from the table")


@claim(
    "cai.section-1",
    "The net's time falls from more than 9 times that of Miller's algorithm to less than twice.",
    FAILS,
    "counted",
    repair="By Tables 3 and 4 it falls from 8.17 to 1.38 times on BLS12-381, and from 7.96 to 2.27 on KSS18.",
)
def _gap(check: Check) -> None:
    ratios = [[round(c[name] / c["miller"], 2) for name in ("net-original", _BEST)] for c in PAIRING_CYCLES.values()]
    check.that(any(before > 9 and after < 2 for before, after in ratios), "one of the tables shows that", ratios=ratios)
    check.repaired.equal([[8.17, 1.38], [7.96, 2.27]], ratios, "they follow from the tables")
