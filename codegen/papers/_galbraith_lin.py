"""Galbraith and Lin's Tables 1 to 5, beside our counts and times."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._curve import curve
from ...claims.galbraith_lin._costs import COMPARISONS, INVERSION, STEPS, Comparison, products, step_cost
from ...opcount._count import count
from ...opcount._formula import Formula, Variable, operation
from ...pairings._xonly import algorithms, pairing_trace
from ...pairings._xonly_roots import WIDTH, conventional_trace, membership_defects
from ...twists._parameters import PairingParameters
from .._workbench import Workbench, best_times
from ._report import print_report

#: The window of each way to take a square root.
_ROOTS = {"binary": 1, "windowed": WIDTH}
_HEADINGS = ["", "with roots", "x-only", "gain", "with roots", "x-only", "gain"]


class Measured(NamedTuple):
    """``cost`` is in products, with the paper's price for an inversion."""

    cost: int
    nanoseconds: float


def formulas(parameters: PairingParameters) -> dict[str, tuple[Formula, list[Any]]]:
    """Every route to the trace of the Tate pairing."""
    g1, g2 = parameters.g1, parameters.g2
    found: dict[str, tuple[Formula, list[Any]]] = {}
    for given, P in (("no y", Variable(g1.level)), ("one y", g1.variable())):
        points = [P, Variable(g2.level)]
        for algorithm in algorithms(parameters, "tate"):
            found[f"x-only {algorithm}, {given}"] = pairing_trace, [parameters, "tate", algorithm, *points]
            for roots, width in _ROOTS.items() if algorithm != "ratio" else ():
                arguments = [parameters, algorithm, width, *points]
                found[f"{roots} roots {algorithm}, {given}"] = conventional_trace, arguments
    return found


def measure(name: str, backend: str) -> dict[str, Measured]:
    parameters = curve(name)._pairing_parameters
    x = Variable(parameters.g1.level)
    table = formulas(parameters) | {
        "check": (membership_defects, [parameters.g2, x]),
        "product": (operation, ["mul", x.shape, None, x, x]),
        "inversion": (operation, ["inverse", x.shape, None, x]),
    }
    bench = Workbench(table, backend)
    counts = {label: count(bench.routine(label)) for label in table}
    times = best_times(bench.jobs())
    return {label: Measured(products(c) + INVERSION * c.inv, times[label]) for label, c in counts.items()}


def _row(label: str, old: Sequence[float], new: Sequence[float], unit: str) -> list[str]:
    by_count, by_time = (f"{1 - after / before:.1%}" for before, after in zip(old, new))
    return [label, f"{old[0]}M", f"{new[0]}M", by_count, f"{old[1]:.1f} {unit}", f"{new[1]:.1f} {unit}", by_time]


def _our_row(label: str, measured: dict[str, Measured], old: str, new: str) -> list[str]:
    before, after = ((measured[route].cost, measured[route].nanoseconds / 1e3) for route in (old, new))
    return _row(label, before, after, "us")


def _print_comparison(row: Comparison, measured: dict[str, Measured]) -> None:
    old, new = (f"{algorithm}, {row.given}" for algorithm in (row.conventional, row.new))
    before, after = zip(row.costs, row.times)
    rows = [_HEADINGS, _row("paper", before, after, "ms")]
    rows += [_our_row(f"ours, {roots} roots", measured, f"{roots} roots {old}", f"x-only {new}") for roots in _ROOTS]
    print_report(f"Galbraith and Lin, Table {row.table}: {row.curve}, {row.given}, {row.conventional} steps", rows)


def _print_fastest(measured: dict[str, dict[str, Measured]]) -> None:
    rows, notes = [_HEADINGS], ["No route above tests that an x belongs to its group."]
    for name, found in measured.items():
        by_speed = sorted(found, key=lambda label: found[label].nanoseconds)
        for given in ("no y", "one y"):
            old, new = (
                next(label for label in by_speed if label.startswith(route) and label.endswith(given))
                for route in ("windowed", "x-only")
            )
            rows.append(_our_row(f"{name}, {new.removeprefix('x-only ')}", found, old, new))
        test, ratio = found["check"].nanoseconds / 1e3, found["inversion"].nanoseconds / found["product"].nanoseconds
        notes.append(f"On {name} that test takes {test:.1f} us, and an inversion as long as {ratio:.0f} products.")
    print_report("Our fastest x-only route, against our fastest with roots", rows, notes)


def print_tables(backend: str) -> None:
    counted = {label: step_cost(label) for label in STEPS}
    rows = [[x, "{}M + {}I".format(*STEPS[x]), f"{products(ours)}M + {ours.inv}I"] for x, ours in counted.items()]
    notes = [
        f"As in the paper, a is general, S = M and I = {INVERSION}M. Our times below are of the {backend} back end.",
        "Our totals include the loop's additions and the set-up, which the paper's leave out. Its roots are binary.",
    ]
    print_report("Galbraith and Lin, Table 1 and section 6: a doubling step", [["", "paper", "ours"], *rows], notes)
    measured = {name: measure(name, backend) for name in dict.fromkeys(row.curve for row in COMPARISONS)}
    for row in COMPARISONS:
        _print_comparison(row, measured[row.curve])
    _print_fastest(measured)
