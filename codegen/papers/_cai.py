"""Cai et al., Tables 1 to 6: counted from the graphs, or compiled, checked and timed."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from ..._curve import Curve, curve
from ..._errors import require
from ...claims.cai import _figures
from ...nets._counts import round_counts
from ...nets._multiply import SCHEDULES, Schedule, ladder_digits, net_multiple, rescaling_factor
from ...nets._options import OPTIONS
from ...nets._variants import net_variants
from ...opcount._formula import Variable, routine
from ...opcount._routine import DIGITS
from ...opcount._value import sage_value
from ...pairings._setting import setting_of
from ...twists._group import Group
from ...twists._group_law import to_affine
from .._choice import choose
from .._entries import pairing
from .._scalar_c import scalar_backend
from .._workbench import Workbench, best_times
from ._report import print_report

_SCHEDULE_NOTE = "Rao et al.'s schedule is 'shared'. The paper does not print its own, so it is compared with 'short'."


def pairing_bench(C: Curve, backend: str, names: Iterable[str] | None = None) -> Workbench:
    """These net pairings (default: all) and the best Miller pairing as C, each checked against the exact value."""
    parameters = C._pairing_parameters
    variants, choices = net_variants(setting_of(parameters)), []
    scalar_backend(parameters.p, lambda emitter: choices.append(choose(parameters, emitter)))
    loops = {name: variants[name].loop for name in names or variants} | {"miller": choices[0].miller.loop}
    points = parameters.g1.variable(), parameters.g2.variable()
    formulas = {name: (pairing, [parameters, loop, choices[0].compressed, *points]) for name, loop in loops.items()}
    bench = Workbench(formulas, backend)
    P, Q = 3 * C.g1, 5 * parameters.g2.generator
    expected = C.pairing(P, Q) ** C.c_power
    for name in loops:
        value = bench.call(name, parameters.g1.values(P), parameters.g2.values(Q))
        require(sage_value(value) == expected, f"the C of {name} gives a wrong pairing on {C.name}")
    return bench


@routine
def affine_net_multiple(schedule: Schedule, group: Group, length: int, P: Any, digits: Any) -> Any:
    """The multiple of P by its net, with the cube root and the last inversion."""
    alpha = rescaling_factor(P) if schedule.rescaled else None
    return to_affine(group, net_multiple(schedule, group.a, group.b, length, P, alpha, digits))


class MultipleBench(Workbench):
    """Multiplication on G1 by scalars of ``length`` bits as C, one function for each schedule."""

    def __init__(self, C: Curve, backend: str, schedules: Sequence[Schedule], length: int) -> None:
        self.group, self.length = C._parameters.g1, length
        arguments = [self.group, length, self.group.variable(), Variable(DIGITS)]
        super().__init__({str(s): (affine_net_multiple, [s, *arguments]) for s in schedules}, backend)

    def multiple(self, schedule: Schedule, P: Any, n: int) -> list[Any]:
        """The coordinates of ``n P``, which are 0 for infinity."""
        point = self.call(str(schedule), self.group.values(P), ladder_digits(schedule, n, self.length))
        return list(map(sage_value, point))


def _print(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]], *notes: str) -> None:
    print_report(f"Cai et al., {title}", [header, *rows], notes)


def _print_counts() -> None:
    rows = [
        [name, *(f"{ours} ({paper})" for ours, paper in zip(counts, _figures.TABLE_1[name]))]
        for name, counts in _figures.counted_table_1().items()
    ]
    _print("Table 1: reductions at the start (the paper's in brackets)", ["", "a, b not 0", "b = 0", "a = 0"], rows)
    rows = []
    for options in (options for options in OPTIONS if options.on_twist):
        papers = [f" ({n})" for n in _figures.TABLE_2.get(options, ())] or ["", ""]
        counts = [f"{ours}{paper}" for ours, paper in zip(_figures.counted_table_2(options), papers)]
        rows.append([options.method + ", lazy" * options.lazy, *counts])
    note = "The paper's 30 is the count of the lazy step that keeps its inversion."
    _print("Table 2: reductions in a step (the paper's in brackets)", ["", "double", "double and add"], rows, note)


def _ratio(cycles: dict[Any, int], key: Any, base: Any) -> str:
    return f"{cycles[key] / cycles[base]:.2f}" if key in cycles else "-"


def _print_pairings(number: int, name: str, backend: str) -> None:
    times, cycles = best_times(pairing_bench(curve(name), backend).jobs()), _figures.PAIRING_CYCLES[name]
    rows = [
        [key, f"{times[key] / 1e3:.0f}", f"{times[key] / times['miller']:.2f}", _ratio(cycles, key, "miller")]
        for key in dict.fromkeys([*list(cycles)[:-1], *times])
    ]
    _print(f"Table {number}: a pairing on {name}, {backend}", ["algorithm", "us", "to Miller's", "in the paper"], rows)


def _print_multiples(number: int, name: str, backend: str) -> None:
    C, cycles = curve(name), _figures.MULTIPLE_CYCLES[name]
    base = next(iter(cycles))
    scalings = (False, True) if base.rescaled else (False,)
    schedules = [
        Schedule(kind, rescaled, lazy) for rescaled in scalings for kind in SCHEDULES for lazy in (False, True)
    ]
    bench, n = MultipleBench(C, backend, schedules, C.r.nbits()), Random(name).randrange(1, C.r)
    for schedule in schedules:
        require(bench.multiple(schedule, C.g1, n) == list((n * C.g1).xy()), f"the C of {schedule} is wrong on {name}")
    times, rows = best_times(bench.jobs()), []
    for schedule in schedules:
        counts, time = round_counts(schedule), times[str(schedule)]
        label = schedule.name + ", W(2) = 1" * schedule.rescaled + ", lazy" * schedule.lazy
        ratios = f"{time / times[str(base)]:.2f}", _ratio(cycles, schedule, base)
        rows.append([label, f"{counts.mul}M + {counts.sqr}S", counts.red, f"{time / 1e3:.0f}", *ratios])
    header = ["schedule", "a round", "reductions", "us", "to Rao et al.'s", "in the paper"]
    _print(f"Table {number}: a multiple on {name}, {backend}", header, rows, _SCHEDULE_NOTE)


def print_tables(backend: str) -> None:
    _print_counts()
    for number, name in enumerate(_figures.PAIRING_CYCLES, 3):
        _print_pairings(number, name, backend)
    for number, name in enumerate(_figures.MULTIPLE_CYCLES, 5):
        _print_multiples(number, name, backend)
