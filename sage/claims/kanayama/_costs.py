"""Sections 3.4.2 and 3.4.3: the cost equations and the tables."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from sage.all import QQ, PolynomialRing

from ... import _methods
from .._findings import HOLDS, MEASUREMENT, Check
from .._registry import claim
from ._printed import CURVE, METHODS, TABLE_1, TIMINGS, scalar_like


def _scalars(check: Check) -> Iterator[int]:
    return (check.random.getrandbits(bits) | 1 for bits in range(8, 161, 8))


@claim(
    "kanayama.equation-2",
    r"The binary method takes $\mathrm{len}(s) - 1$ doublings and $\mathrm{hw}(s) - 1$ additions.",
    HOLDS,
    "counted",
)
def _binary_cost(check: Check) -> None:
    method = _methods.Method(CURVE, "g1", "binary")
    for s in _scalars(check):
        claimed = {"additions": s.bit_count() - 1, "doublings": s.bit_length() - 1, "images": 0}
        check.equal(claimed, method.count(s), "the operations that it makes", s=s)


@claim(
    "kanayama.equation-3",
    r"""With $n$ digits whose bitwise or is $s'$, the table takes $2^{n-1} - 1$ images and as many additions, and the
    loop takes $\mathrm{len}(s') - 1$ doublings and $\mathrm{hw}(s') - 1$ additions.""",
    HOLDS,
    "counted",
)
def _simultaneous_cost(check: Check) -> None:
    for label, name in METHODS.items():
        method = _methods.Method(CURVE, label, name)
        table = 2 ** (len(method.weights) - 1) - 1
        for s in _scalars(check):
            union = int(reduce(or_, method.digits(s)))
            claimed = {"additions": table + union.bit_count() - 1, "doublings": union.bit_length() - 1, "images": table}
            check.equal(claimed, method.count(s), "the operations that it makes", group=label, s=s)


@claim(
    "kanayama.equation-4",
    r"""If $s$ has weight $\mathrm{len}(r) / 2$, and $s'$ has length and weight $\mathrm{len}(r) / n$, the inequality
    says that (3) is less than (2).""",
    HOLDS,
    "identity",
)
def _inequality(check: Check) -> None:
    bits, DBL, ADD, EvenPos = PolynomialRing(QQ, "bits, DBL, ADD, EvenPos").gens()
    for n in range(1, 17):
        binary = (bits - 1) * DBL + (bits / 2 - 1) * ADD
        simultaneous = (2 ** (n - 1) - 1) * (EvenPos + ADD) + (bits / n - 1) * (DBL + ADD)
        left, right = _methods.cost_inequality(bits, n, DBL, ADD, EvenPos)
        check.equal(left - right, binary - simultaneous, "its sides differ by (2) less (3), for $n$ up to 16", n=n)


def _sides(check: Check, label: str, digits: int, printed: tuple[str, str]) -> None:
    def exact(x: Any) -> Any:
        return QQ(round(1000 * float(x))) / 1000

    sides = _methods.cost_inequality(161, digits, *map(exact, TIMINGS[label].operations))
    check.equal(list(map(exact, printed)), sides, "both sides, from the paper's timings")


@claim(
    "kanayama.equation-5",
    "On G2 the sides of (4) are 24.15 and 1.19.",
    HOLDS,
    "exhaustive",
    location="Equations (5) and (6)",
)
def _sides_on_g2(check: Check) -> None:
    _sides(check, "g2", 4, ("24.15", "1.19"))


@claim(
    "kanayama.equation-7",
    "On G1 the sides of (4) are 298.655 and 4.84.",
    HOLDS,
    "exhaustive",
    location="Equations (7) and (8)",
)
def _sides_on_g1(check: Check) -> None:
    _sides(check, "g1", 2, ("298.655", "4.84"))


@claim("kanayama.table-1", "There are scalars with the eight listed sets of lengths and weights.", HOLDS, "sampled")
def _table_1(check: Check) -> None:
    for wanted in TABLE_1:
        check.that(scalar_like(wanted), "a seeded search finds one for each column", column=wanted)
    check.note("The paper's own scalars are not printed.")


def _ratios(check: Check, label: str) -> None:
    timings = TIMINGS[label]
    ratios = [round(fast / slow, 2) for fast, slow in zip(timings.simultaneous, timings.binary)]
    check.equal(timings.ratios, ratios, "the ratios are those of the printed times")
    doubling, addition, _ = timings.operations
    predicted = round((TABLE_1[0].bits - 1) * doubling + (TABLE_1[0].weight - 1) * addition, 2)
    check.note(
        "For the first scalar, (2) and the unit costs predict less.", predicted=predicted, timed=timings.binary[0]
    )
    check.measured("Timed with NTL on a Core i7 970. `make bench-papers` repeats the experiment.", unit=timings.unit)


@claim(
    "kanayama.table-3",
    "On G2, Algorithm 2 takes 0.43 of the binary method's time at 160 bits, and 1.30 at 20 bits.",
    MEASUREMENT,
    "exhaustive",
    location="Tables 2 and 3",
)
def _table_3(check: Check) -> None:
    _ratios(check, "g2")


@claim(
    "kanayama.table-5",
    "On G1, Algorithm 4 takes 0.59 of the binary method's time at 160 bits, and 1.05 at 20 bits.",
    MEASUREMENT,
    "exhaustive",
    location="Tables 4 and 5",
)
def _table_5(check: Check) -> None:
    _ratios(check, "g1")
