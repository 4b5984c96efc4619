r"""
Tables 9 to 12 of Khandaker et al., Efficient Optimal Ate Pairing at 128-bit Security Level, beside ours.

EXAMPLES::

    sage: from pairforge.codegen.papers._khandaker import paper_curves
    sage: [C._parameters.twist.type for C in paper_curves().values()]
    ['D', 'M', 'M']
"""

from collections.abc import Sequence

from ... import costs
from ..._curve import Curve, curve
from ...claims.khandaker._tables import FINAL_EXPONENTIATIONS, LOOPS, TABLE_10
from ...opcount._count import Counts
from .._formulas import timings
from ._report import print_report

#: Each has a figure for KSS-16, BN and BLS-12, in that order.
_ESTIMATES = (7534, 12068, 7708)
#: Table 10 goes on from the products and squares with additions, products by a basis element, and inversions.
_REST_OF_TABLE_10 = ((23956, 3174, 43), (35424, 3132, 125), (23062, 2030, 80))

_VARIANTS = {"pseudo-sparse": "miller-pseudo-sparse", "7-sparse": "miller-affine", "homogeneous": "miller-paired"}


def paper_curves() -> dict[str, Curve]:
    """The catalogue's BN curve has a standard's equation and tower. Here it has those of the paper's BLS-12 curve."""
    bls12 = curve("bls12-461")
    tower = [
        {"degree": 2, "nonresidue": [-1]},
        {"degree": 3, "nonresidue": [1, 1]},
        {"degree": 2, "nonresidue": [0, 0, 1, 0, 0, 0]},
    ]
    bn = curve({"family": "bn", "seed": curve("bn462").seed, "b": -4, "tower": tower})
    return {"KSS-16": curve("kss16-339"), "BN": bn, "BLS-12": bls12}


def _loop_counts(C: Curve, variant: str) -> Counts:
    return costs.formulas(C)["miller-loop", variant].count()


def print_counts() -> None:
    curves = paper_curves()
    lines: list[list[object]] = [["", "", "products", "by a word", "squares", "additions", "by a basis", "inversions"]]
    for (name, C), products, rest in zip(curves.items(), TABLE_10, _REST_OF_TABLE_10):
        n = _loop_counts(C, _VARIANTS["pseudo-sparse"])
        lines += [[name, "paper", *products, *rest], ["", "ours", n.mul, "-", n.sqr, n.add, "-", n.inv]]
    notes = [
        "A product by a small integer or by a basis element is among our additions.",
        "We square in Fp2 by two products, so our only squares are in inversions and in the isomorphism. For KSS-16 the"
        " paper's Table 1 squares by three squares. We take no square of 1, and no product by the first line.",
        "The paper's figures come from counters in its code and have no breakdown, so the rest cannot be assigned.",
        "Each line takes one inversion, and the isomorphism one. For KSS-16 the paper's formula has 41 lines, which"
        " gives 42 where 43 is printed. We have 40: one walk through all the coefficients ends in a vertical line.",
    ]
    print_report("Khandaker et al., Table 10: operations in Fp of the pseudo-sparse Miller loop", lines, notes)
    lines = [["", *curves], ["Barbulescu and Duquesne's estimate", *_ESTIMATES], ["paper", *map(sum, TABLE_10)]]
    for label, variant in _VARIANTS.items():
        lines.append([f"ours, {label}", *((n := _loop_counts(C, variant)).mul + n.sqr for C in curves.values())])
    notes = ["The paper's sums include its products by a word. The homogeneous loop alone takes no inversion."]
    print_report("Khandaker et al., Table 12: products and squares in Fp of the Miller loop", lines, notes)


def _print_times(backend: str) -> None:
    curves = paper_curves()
    formulas = {
        (name, *key): formula
        for name, C in curves.items()
        for key, formula in costs.formulas(C).items()
        if (key[0] == "miller-loop" and key[1] in ("miller", *_VARIANTS.values()))
        or (key[0] == "final-exponentiation" and key[1] != "base-p")
    }
    times = dict(zip(formulas, timings(formulas.values(), backend)))

    def best(kernel: str, variant: str | None = None) -> list[float]:
        chosen = {key: ns for key, ns in times.items() if key[1] == kernel and variant in (None, key[2])}
        return [min(ns for key, ns in chosen.items() if key[0] == name) / 1e6 for name in curves]

    def row(label: str, figures: Sequence[float]) -> list[str]:
        return [label, *(f"{ms:.3f}" for ms in figures)]

    heading, machines = ["", *curves], [f"The paper used GMP on a Core i5-6500. Ours are {backend}, on this machine."]
    ours = [row(f"ours, {label}", best("miller-loop", variant)) for label, variant in _VARIANTS.items()]
    print_report("Khandaker et al., Table 9: Miller loop in ms", [heading, row("paper", LOOPS), *ours], machines)
    finals = best("final-exponentiation")
    lines = [heading, row("paper", FINAL_EXPONENTIATIONS), row("ours", finals)]
    notes = ["The authors call their final exponentiations untuned. We have no compressed squaring for KSS-16 either."]
    print_report("Khandaker et al., Table 11: final exponentiation in ms", lines, notes)
    totals = [loop + final for loop, final in zip(best("miller-loop"), finals)]
    lines = [
        heading,
        row("paper", [a + b for a, b in zip(LOOPS, FINAL_EXPONENTIATIONS)]),
        row("ours, best loop", totals),
    ]
    order = ", then ".join(name for _, name in sorted(zip(totals, curves)))
    print_report("Tables 9 and 11 added: the whole pairing in ms", lines, [f"Fastest here: {order}."])


def print_tables(backend: str) -> None:
    print_counts()
    _print_times(backend)
