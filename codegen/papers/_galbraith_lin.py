"""Galbraith and Lin's Tables 1 to 5, beside our counts and times."""

from typing import Any, NamedTuple

from ..._curve import curve
from ...claims.galbraith_lin._costs import COMPARISONS, INVERSION, STEPS, Comparison, products, step_cost
from ...opcount._count import count
from ...opcount._formula import Formula, Variable, operation
from ...pairings._xonly import algorithms, pairing_trace
from ...pairings._xonly_roots import WIDTH, conventional_trace, membership_defects
from ...twists._parameters import PairingParameters
from .._workbench import Workbench, best_times


class Measured(NamedTuple):
    """``cost`` is in products, with the paper's price for an inversion."""

    cost: int
    nanoseconds: float


def formulas(parameters: PairingParameters) -> dict[str, tuple[Formula, list[Any]]]:
    """Every route to the trace of the Tate pairing, and the tests of an untrusted x."""
    g1, g2 = parameters.g1, parameters.g2
    found: dict[str, tuple[Formula, list[Any]]] = {}
    for given, P in (("no y", Variable(g1.level)), ("one y", g1.variable())):
        points = [P, Variable(g2.level)]
        for algorithm in algorithms(parameters, "tate"):
            found[f"x-only {algorithm}, {given}"] = pairing_trace, [parameters, "tate", algorithm, *points]
            for roots, width in (("binary", 1), ("windowed", WIDTH)) if algorithm != "ratio" else ():
                arguments = [parameters, algorithm, width, *points]
                found[f"{roots} roots {algorithm}, {given}"] = conventional_trace, arguments
    return found | {f"check {g.label}": (membership_defects, [g, Variable(g.level)]) for g in (g1, g2)}


def measure(name: str, backend: str) -> dict[str, Measured]:
    parameters = curve(name)._pairing_parameters
    x = Variable(parameters.g1.level)
    table = formulas(parameters) | {
        "product": (operation, ["mul", x.shape, None, x, x]),
        "inversion": (operation, ["inverse", x.shape, None, x]),
    }
    bench = Workbench(table, backend)
    counts = {label: count(bench.routine(label)) for label in table}
    times = best_times(bench.jobs())
    return {label: Measured(products(c) + INVERSION * c.inv, times[label]) for label, c in counts.items()}


def _row(label: str, old: tuple[float, float], new: tuple[float, float], unit: str) -> None:
    costs, times = (f"{1 - after / before:6.1%}" for before, after in zip(old, new))
    print(f"  {label:<34}{old[0]:>6}M {new[0]:>6}M {costs}   {old[1]:8.1f} {new[1]:8.1f} {unit} {times}")


def _print_comparison(row: Comparison, measured: dict[str, Measured]) -> None:
    def ours(route: str, algorithm: str) -> tuple[float, float]:
        cost, nanoseconds = measured[f"{route} {algorithm}, {row.given}"]
        return cost, nanoseconds / 1e3

    print(f"\nTable {row.table}: {row.curve}, {row.given}, {row.conventional} steps")
    print(f"  {'':<34}{'roots':>7} {'x-only':>7} {'gain':>6}   {'roots':>8} {'x-only':>8}    {'gain':>6}")
    _row("paper", (row.costs[0], row.times[0]), (row.costs[1], row.times[1]), "ms")
    for roots in ("binary", "windowed"):
        _row(f"ours, {roots} roots", ours(f"{roots} roots", row.conventional), ours("x-only", row.new), "us")
    if row.new == "ratio":
        for algorithm in ("affine", "jacobian"):
            _row(
                f"ours, windowed, isomorphic {algorithm}"[:33],
                *(ours(route, algorithm) for route in ("windowed roots", "x-only")),
                "us",
            )


def print_tables(backend: str) -> None:
    print(f"Galbraith and Lin, on the {backend} back end. As in the paper, S = M and I = {INVERSION}M.")
    print("\nTable 1 and section 6: one doubling step, for a general a")
    for label, (printed, inversions) in STEPS.items():
        ours = step_cost(label)
        print(f"  {label:<34}paper {printed}M + {inversions}I    ours {products(ours)}M + {ours.inv}I")
    measured = {name: measure(name, backend) for name in dict.fromkeys(row.curve for row in COMPARISONS)}
    for row in COMPARISONS:
        _print_comparison(row, measured[row.curve])
    print("\nOur totals include the additions of the loop and the set-up, which the paper's leave out.")
    print("Neither route above tests that an x belongs to its group.")
    for name, found in measured.items():
        ratio = found["inversion"].nanoseconds / found["product"].nanoseconds
        print(
            f"  {name}: that test takes {found['check g2'].nanoseconds / 1e3:.1f} us for each x, and I/M is {ratio:.0f}"
        )
