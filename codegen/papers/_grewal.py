r"""
Tables 1 to 3 of Grewal et al., Efficient Implementation of Bilinear Pairings on ARM Processors, beside ours.

EXAMPLES::

    sage: from pairforge.codegen.papers._grewal import parsed, text
    sage: text(parsed("2M 7S 4m a"))
    '2M 7S 4m 1a'
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ... import costs
from ..._curve import Curve, curve
from ...families._digits import signed_digits, weight
from .._formulas import timings
from ._report import print_report

CURVES = ("bn254-nogami", "bn446", "bn638")
_UNITS = "MSRAImsrai"
_LEGEND = (
    "M, S, R, A, I: unreduced product, unreduced square, reduction, addition and inversion in Fp2. m, s, r, a, i: the"
    " same in Fp. The paper's reduced Fp2 products are written M + R."
)

#: Why a count differs. A cause is printed only with the rows where it does.
CAUSES = {
    "additions": "The paper counts a double-width addition twice, and a small multiple as a chain of additions. We"
    " count each once, in sums that follow from the general formulas and are not arranged by hand.",
    "reductions": "The paper's m includes its reduction, which we list: one R for each Fp2 element scaled by Fp. We"
    " also reduce every result of a kernel, and a sum of products only once.",
    "first": "We get 2xy from a square, as in the later doublings, and 2yz from an addition, as z = 1.",
    "b": "The paper counts the product by the twist's b as additions. With b = 257 we take 2 products in Fp.",
    "slip": "The printed 2M is a slip or a fault of the scan: the formula has 3 products at every size.",
    "frobenius": "We multiply by each Frobenius constant as its shape allows: by 2 products in Fp if it is a multiple"
    " of 1, i or 1 + i, and by none if it is -1.",
    "decompression": "Dividing by the whole of B, and not by one coefficient, costs us more but needs no branch.",
    "omitted": "The printed 948S leaves out the 9 squares of the decompression.",
    "pairs": "We multiply every two neighbouring lines sparse by sparse. The paper does so at the two ends only.",
    "singly": "We multiply each affine line in alone, and the first for free. The paper pairs those at the two ends.",
    "digits": "We write the leading digits 1 0 -1 of the loop's length as 1 1, which saves a doubling.",
}
_ONLY_FOR = {"b": CURVES[1:], "omitted": CURVES[2:], "digits": CURVES[2:]}


class Row(NamedTuple):
    """``printed`` has a cost for each curve, or one for the first and one for the others."""

    label: str
    formula: tuple[str, str]
    printed: tuple[str, ...]
    causes: tuple[str, ...] = ()


STEPS = [
    Row("doubling, projective", ("doubling-step", "homogeneous"), ("2M 7S 8R 25A 4m", "2M 7S 8R 34A 4m a"), ("b",)),
    Row("doubling, affine", ("doubling-step", "affine"), ("3M 2S 5R 7A I 2m",)),
    Row("addition, projective", ("addition-step", "homogeneous"), ("11M 2S 11R 10A 4m",)),
    Row("addition, affine", ("addition-step", "affine"), ("3M S 4R 6A I 2m", "2M S 3R 6A I 2m"), ("slip",)),
    Row("first doubling", ("doubling-step", "first"), ("3M 4S 7R 14A 4m", "3M 4S 7R 23A 4m a"), ("first",)),
    Row("point to the p", ("skew-frobenius", "p"), ("2M 2R 2a", "8M 8R 2a"), ("frobenius",)),
    Row("point to the p^2", ("skew-frobenius", "p^2"), ("4m", "16M 16R 4a"), ("frobenius",)),
]
FP2 = [
    Row("Fp2 addition", ("fp2-add", ""), ("2a",)),
    Row("Fp2 product", ("fp2-mul", "lazy"), ("3m 2r 8a", "3m 2r 10a")),
    Row("Fp2 square", ("fp2-square", "lazy"), ("2m 2r 3a", "2m 2r 5a")),
    Row("product by beta", ("times-beta", ""), ("a", "2a")),
    Row("product by xi", ("times-xi", ""), ("2a", "3a")),
    Row("Fp2 inversion", ("fp2-inverse", "lazy"), ("2m 2s 3r 3a i", "2m 2s 3r 5a i")),
]
FP12 = [
    Row("Fp12 product", ("fp12-mul", "lazy"), ("18M 6R 110A", "18M 6R 117A")),
    Row("sparse product", ("sparse-product", "sparse"), ("13M 6R 48A", "13M 6R 54A")),
    Row("sparser product", ("sparse-product", "sparse-by-sparse"), ("6M 6R 13A", "6M 6R 14A")),
    Row("affine sparse product", ("sparse-product", "affine"), ("10M 6R 47A 6m a", "10M 6R 53A 6m a")),
    Row("Fp12 square", ("fp12-square", "lazy"), ("12M 6R 73A", "12M 6R 78A")),
    Row("cyclotomic square", ("cyclotomic-square", "granger-scott"), ("9S 6R 46A", "9S 6R 49A a")),
    Row("compressed square", ("cyclotomic-square", "compressed"), ("6S 4R 31A", "6S 4R 33A a")),
    Row(
        "simultaneous decompression",
        ("decompression", "all"),
        ("9M 6S 15R 22A I", "9M 6S 15R 24A I", "16M 9S 25R 35A I"),
        ("decompression",),
    ),
    Row("Fp12 to the p", ("fp12-frobenius", "p"), ("5M 5R 6a",), ("frobenius",)),
    Row("Fp12 to the p^2", ("fp12-frobenius", "p^2"), ("2A 10m",), ("frobenius",)),
    Row(
        "power by x",
        ("power-by-seed", "compressed"),
        ("45M 378S 275R 2164A I", "45M 666S 467R 3943A I", "70M 948S 675R 5606A I 158a"),
        ("decompression", "omitted"),
    ),
    Row("Fp12 inversion", ("fp12-inverse", "lazy"), ("25M 9S 16R 121A I", "25M 9S 18R 138A I")),
]

TABLE_2 = [
    Row(
        "projective loop",
        ("miller-loop", "miller-paired"),
        ("1841M 457S 1371R 9516A 284m 3a", "3151M 793S 2345R 18595A 472m 117a", "4548M 1140S 3557R 27198A 676m 166a"),
        ("pairs", "first", "frobenius", "b", "digits"),
    ),
    Row(
        "affine loop",
        ("miller-loop", "miller-affine"),
        (
            "1658M 134S 942R 8292A 70I 540m 132a",
            "2872M 230S 1610R 15612A 118I 920m 230a",
            "4143M 330S 2324R 22574A 169I 1340m 333a",
        ),
        ("singly", "frobenius", "digits"),
    ),
    Row(
        "final exponentiation",
        ("final-exponentiation", "chain-compressed"),
        (
            "386M 1164S 943R 7989A 4I 30m 15a",
            "386M 2034S 1519R 13374A 4I 30m 345a",
            "436M 2880S 2143R 18528A 4I 30m 489a",
        ),
        ("decompression", "frobenius", "omitted"),
    ),
]
#: Table 2 summed again from Table 1, by extending the schedule that the paper gives for its first row.
CORRECTED = {
    "projective loop": (
        "1841M 457S 1371R 9553A 284m 3a",
        "3159M 793S 2353R 18816A 472m 119a",
        "4530M 1140S 3367R 27078A 676m 168a",
    ),
    "affine loop": (
        "1658M 134S 1138R 8322A 70I 540m 69a",
        "2874M 230S 1970R 15665A 118I 920m 121a",
        "4123M 330S 2821R 22545A 169I 1328m 172a",
    ),
    "final exponentiation": (
        "386M 1170S 941R 8096A 4I 30m 12a",
        "386M 2034S 1519R 13542A 4I 30m 15a",
        "461M 2880S 2143R 18531A 4I 30m 489a",
    ),
}

_TABLE_3_COLUMNS = "a m r i I/M Fp2:a Fp2:m Fp2:s Fp2:i loop final affine projective"
_TABLE_3 = """
Kirkwood,assembly 254 0.12 1.49 1.12 17.53 11.8 0.28 4.08 3.44 23.57 9722 6176 16076 15898
Kirkwood 254 0.18 1.74 1.02 17.40 10.0 0.35 4.96 4.01 24.01 11877 7550 19427 19509
Kirkwood 446 0.20 3.79 2.25 34.67 9.1 0.38 10.74 8.57 48.90 42857 23137 65994 65958
Kirkwood 638 0.27 6.82 3.83 52.33 7.7 0.51 18.23 14.93 77.11 98044 51351 149395 153713
iPad-2 254 0.16 1.28 0.93 13.44 10.5 0.25 3.48 2.88 19.19 8338 5483 14604 13821
iPad-2 446 0.16 2.92 1.62 27.15 9.3 0.26 8.03 6.46 37.95 32087 17180 49365 49267
iPad-2 638 0.20 5.58 2.92 43.62 7.8 0.34 15.07 12.09 64.68 79056 40572 119628 123410
Galaxy-Nexus,assembly 254 0.05 0.93 0.55 9.42 10.1 0.10 2.46 2.07 13.79 6147 3758 10573 9905
Galaxy-Nexus 254 0.07 0.98 0.53 9.62 9.8 0.13 2.81 2.11 14.05 6859 4382 11839 11241
Galaxy-Nexus 446 0.12 2.36 1.27 23.08 9.8 0.22 6.29 5.17 32.27 25792 13752 39886 39544
Galaxy-Nexus 638 0.19 4.87 3.05 38.45 7.9 0.45 12.20 10.39 56.78 65698 33658 99356 99466
Tegra-2,Acar 254 0.67 1.72 - 18.35 10.7 1.42 8.18 5.20 26.61 26320 24690 51010 55190
Tegra-2,Acar 446 1.17 4.01 - 35.85 8.9 2.37 17.24 10.84 54.23 97530 86750 184280 195560
Tegra-2,Acar 638 1.71 8.22 - 56.09 6.8 3.48 31.81 20.55 91.92 236480 413370 649850 768060
"""


def parsed(cost: str) -> Counter[str]:
    return Counter({term[-1]: int(term[:-1] or 1) for term in cost.split()})


def text(cost: Counter[str]) -> str:
    return " ".join(f"{cost[unit]}{unit}" for unit in _UNITS if cost[unit]) or "0"


def our_formulas(C: Curve) -> dict[tuple[str, str], costs.Formula]:
    """Those of ``opcount``, and the few that only this paper lists."""
    ours, (_, fp2, fp6, _) = costs.formulas(C), C._pairing_parameters.tower.levels
    compressed_factors = weight(signed_digits(C.seed or 0)[1:])
    return ours | {
        ("fp2-add", ""): costs.Formula(C, lambda a, b: a + b, 2, 2),
        ("times-beta", ""): costs.Formula(C, lambda a: a * fp2.tail[0], 1),
        ("times-xi", ""): costs.Formula(C, lambda a: a * fp6.tail[0], 2),
        ("decompression", "all"): ours["decompression", f"{compressed_factors}-at-once"],
    }


def our_cost(formula: costs.Formula, degree: int = 2) -> Counter[str]:
    counts = formula.count_at(degree)
    return Counter(dict(zip(_UNITS[5 * (degree == 1) :], (n for part in counts for n in vars(part).values()))))


def causes_of(row: Row, name: str, theirs: Counter[str], ours: Counter[str]) -> list[str]:
    """The causes for the kinds of operation in which two costs differ."""
    kinds = {
        "MSImsi": [cause for cause in row.causes if name in _ONLY_FOR.get(cause, CURVES)],
        "Rr": ["reductions"],
        "Aa": ["additions"],
    }
    return [cause for units, causes in kinds.items() if any(theirs[x] != ours[x] for x in units) for cause in causes]


def compared(rows: list[Row], degree: int = 2) -> Iterator[tuple[Row, str, Counter[str], Counter[str], Counter[str]]]:
    """For each row and curve: the cost as printed, as corrected, and ours."""
    formulas = [our_formulas(curve(name)) for name in CURVES]
    for row in rows:
        for i, name in enumerate(CURVES):
            printed = row.printed[min(i, len(row.printed) - 1)]
            corrected = CORRECTED[row.label][i] if row.label in CORRECTED else printed
            yield row, name, parsed(printed), parsed(corrected), our_cost(formulas[i][row.formula], degree)


def _print_counts(title: str, groups: list[tuple[list[Row], int]], has_corrections: bool = False) -> None:
    lines, used = [["", "curve", "paper", *["corrected"] * has_corrections, "ours", "causes"]], []
    for rows, degree in groups:
        for row, name, printed, corrected, ours in compared(rows, degree):
            causes = causes_of(row, name, corrected, ours)
            used += causes
            figures = [printed, *[corrected] * has_corrections, ours]
            lines.append([row.label * (name == CURVES[0]), name, *map(text, figures), ", ".join(causes)])
    print_report(title, lines, [_LEGEND, *(f"{cause}: {CAUSES[cause]}" for cause in dict.fromkeys(used))])


def _our_times(C: Curve, backend: str) -> list[str]:
    ours = our_formulas(C)
    formulas = {
        "a": costs.Formula(C, lambda a, b: a + b, 1, 1),
        "m": costs.Formula(C, lambda a, b: a * b, 1, 1),
        "lazy": costs.Formula(C, lambda a, b, c: a * b + b * c, 1, 1, 1),
        "eager": costs.Formula(C, lambda a, b, c: (a * b).reduced() + (b * c).reduced(), 1, 1, 1),
        "i": costs.Formula(C, lambda a: 1 / a, 1),
        "Fp2:a": ours["fp2-add", ""],
        "Fp2:m": ours["fp2-mul", "lazy"],
        "Fp2:s": ours["fp2-square", "lazy"],
        "Fp2:i": ours["fp2-inverse", "lazy"],
        "affine loop": ours["miller-loop", "miller-affine"],
        "projective loop": ours["miller-loop", "miller-paired"],
        "final": ours["final-exponentiation", "chain-compressed"],
        "affine": ours["pairing", "miller-affine"],
        "projective": ours["pairing", "miller-paired"],
    }
    t = {name: time / 1000 for name, time in zip(formulas, timings(formulas.values(), backend))}
    t |= {"r": t["eager"] - t["lazy"], "I/M": t["i"] / t["m"], "loop": min(t["affine loop"], t["projective loop"])}
    return [f"{t[name]:.3f}" if t[name] < 10 else f"{t[name]:.0f}" for name in _TABLE_3_COLUMNS.split()]


def _print_times(backend: str) -> None:
    lines = [["machine", "bits", *_TABLE_3_COLUMNS.split()], *map(str.split, _TABLE_3.strip().splitlines())]
    curves = [curve(name) for name in CURVES]
    lines += [[f"ours,{backend}", str(C.p.nbits()), *_our_times(C, backend)] for C in curves]
    # The paper's m = 1.5 r = 15 a, where m is a product with its reduction.
    ratios = costs.Ratios(mul=5, sqr=5, red=10, add=1)
    break_even = ", ".join(f"{costs.break_even(C, ratios):.1f}" for C in curves)
    notes = [
        "Ours are on this machine, not on ARM: compare only ratios. Our inversion runs in constant time."
        " Our r is the time that a sum of two products gains from one more reduction.",
        f"With the paper's ratios m = 1.5 r = 15 a, our affine loop wins below I/M = {break_even} on the three curves."
        " The paper prints 10.0 for the first, and its own expression, with its count of additions, gives 11.1.",
    ]
    print_report("Grewal et al., Table 3: times in microseconds", lines, notes)


def print_counts() -> None:
    _print_counts("Grewal et al., Table 1: operation counts", [(STEPS, 2), (FP2, 1), (FP12, 2)])
    _print_counts("Grewal et al., Table 2: whole loops and final exponentiations", [(TABLE_2, 2)], True)


def print_tables(backend: str) -> None:
    print_counts()
    _print_times(backend)
