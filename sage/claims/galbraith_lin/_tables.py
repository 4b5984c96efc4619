"""Section 6 and Tables 1 to 5: the costs."""

from typing import Any

from sage.all import QQ

from ..._curve import curve as derive
from .._findings import FAILS, HOLDS, MEASUREMENT, NOT_CHECKABLE, Check
from .._registry import claim
from ._costs import COMPARISONS, E1, E2, INVERSION, STEPS, Comparison, products, step_cost

#: Products for a square root on each curve and for the Lucas ladder on E1, and the doublings of each loop.
_ROOT_1, _ROOT_2, _LADDER, _LOOP_1, _LOOP_2 = 792, 752, 2 * 353, 159, 80

#: Scott's count for his whole pairing.
_SCOTT = 3329


def _check_steps(check: Check, *labels: str) -> None:
    for label in labels:
        ours = step_cost(label)
        check.equal(STEPS[label], (products(ours), ours.inv), f"the library's {label} step, with a square as a product")


def _price(label: str) -> int:
    ours = step_cost(label)
    return products(ours) + INVERSION * ours.inv


@claim(
    "galbraith-lin.table-1",
    r"A conventional doubling step for $k = 2$ costs $10M + I$ in affine coordinates and $19M$ in Jacobian ones.",
    HOLDS,
    "counted",
)
def _conventional(check: Check) -> None:
    _check_steps(check, "conventional affine", "conventional jacobian")
    check.note("the Jacobian count includes a product by $a$, which E1 does not need")


@claim("galbraith-lin.section-6.1", r"A doubling step with no y-coordinate costs $14M + I$.", HOLDS, "counted")
def _no_y(check: Check) -> None:
    _check_steps(check, "x-only ratio")
    check.note(r"that is for the form $\alpha + \theta (y_Q/y_P) \beta$, into which the recurrences rearrange")
    check.note(
        "on an isomorphic curve the step of Lemma 5 serves instead", products=products(step_cost("x-only affine"))
    )


@claim(
    "galbraith-lin.section-6.2",
    r"With $y_P$ known a doubling step costs $12M + I$ in affine coordinates and $21M$ in Jacobian ones.",
    HOLDS,
    "counted",
)
def _one_y(check: Check) -> None:
    _check_steps(check, "x-only affine", "x-only jacobian")


@claim(
    "galbraith-lin.appendix-c-costs",
    r"A step of Scott's loop costs $16M + I$, and $20M + I$ without $y_Q$.",
    HOLDS,
    "counted",
)
def _endomorphism(check: Check) -> None:
    _check_steps(check, "conventional endomorphism", "x-only endomorphism")


@claim(
    "galbraith-lin.section-6-exponents",
    r"$(p + 1)/4$ has $510$ bits, with weight $282$ on E1 and $242$ on E2. On E1, $n$ has $160$ bits and $(p + 1)/n$ "
    r"has $353$.",
    HOLDS,
    "counted",
)
def _exponents(check: Check) -> None:
    for name, cost in ((E1, _ROOT_1), (E2, _ROOT_2)):
        root = (derive(name).p + 1) // 4
        check.equal([510, cost - 510], [root.nbits(), root.popcount()], f"the exponent of a square root on {name}")
    C = derive(E1)
    check.equal([_LOOP_1 + 1, _LADDER // 2], [C.r.nbits(), ((C.p + 1) // C.r).nbits()], "the loop and the ladder")


def _declare_table(row: Comparison) -> None:
    @claim(
        f"galbraith-lin.table-{row.table}",
        f"With {row.given}-coordinate given, the trace of the Tate pairing costs ${row.costs[1]}M$ and "
        f"{row.times[1]} ms, against ${row.costs[0]}M$ and {row.times[0]} ms with {row.conventional} steps after "
        "taking roots.",
        MEASUREMENT,
        "counted",
    )
    def _table(check: Check) -> None:
        old, new = _price(f"conventional {row.conventional}"), _price(f"x-only {row.new}")
        if row.curve == E1:
            roots = _ROOT_1 * (2 if row.given == "no y" else 1)
            totals = roots + _LOOP_1 * old + _LADDER, _LOOP_1 * new + _LADDER
        else:
            totals = _ROOT_2 + _SCOTT, _SCOTT + _LOOP_2 * (new - old)
        check.equal(row.costs, totals, "the totals follow from the library's step counts, with $I = 10M$")
        by_count, by_time = (f"{1 - after / before:.1%}" for before, after in (row.costs, row.times))
        check.measured("the times are of the authors' Magma code", gain_by_count=by_count, gain_by_time=by_time)


for _row in COMPARISONS:
    _declare_table(_row)


@claim(
    "galbraith-lin.section-6.2-scott",
    r"Scott's whole pairing on E2 costs $3329M$.",
    NOT_CHECKABLE,
    "none",
)
def _quoted(check: Check) -> None:
    check.note("the figure is quoted from Scott's paper, with no breakdown")


def break_even(roots: int = 1) -> Any:
    """The price of an inversion at which Lemma 4 costs as much as Jacobian steps of Lemma 5 after square roots."""
    extra = products(step_cost("x-only jacobian")) - products(step_cost("x-only ratio"))
    return extra + QQ(roots * _ROOT_1) / _LOOP_1


@claim(
    "galbraith-lin.section-6.3",
    r"Given only x-coordinates, Lemma 4 is preferable to Lemma 5 while an inversion costs at most $16M$.",
    FAILS,
    "counted",
    repair=r"In the paper's own model the limit is about $12M$, since Lemma 5 needs one square root.",
    repaired=break_even,
)
def _break_even(check: Check) -> None:
    limit = break_even()
    check.that(limit >= 16, "Lemma 4 is no dearer at $I = 16M$", limit=round(float(limit), 2))
    check.note("charging two square roots would give the printed figure", limit=round(float(break_even(2)), 2))
    check.repaired.equal(limit.round(), 12, "the costs meet at about $12M$")
