"""
Kanayama, Teruya and Okamoto's Tables 1 to 5, repeated in generated C.

Their algorithms run in variable time. Here each is traced for one scalar, which gives exactly the calls that it
makes on that scalar. Dividing the scalar into digits is therefore not timed.
"""

from collections.abc import Iterable
from typing import Any

from ..._curve import Curve
from ..._curve import curve as derive_curve
from ..._errors import require
from ..._members import Members
from ..._methods import Method
from ...claims.kanayama._printed import CURVE, METHODS, TABLE_1, TIMINGS, properties, scalar_like
from ...fields._absolute import probable_primes
from ...opcount._formula import routine
from ...twists._expansions import Expansion, expansion_of, simultaneous_multiple
from ...twists._group import Group, Projective
from ...twists._scalar import point_operations
from .._workbench import Workbench, best_times

#: In each group: the numbers of its tables of times and of ratios, and of its two algorithms.
_NUMBERS = {"g2": (2, 3, 2, 3), "g1": (4, 5, 4, 5)}
_PROPERTIES = ("Bits", "Weight", "Longest digit, G2", "Joint weight, G2", "Longest digit, G1", "Joint weight, G1")


@routine
def variable_time_multiple(group: Group, expansion: Expansion, scalar: int, P: Any) -> tuple[Any, ...]:
    """The multiple of P by one public scalar, and the table: as in the paper, unused entries are computed too."""
    operations = point_operations(group)
    (table,) = expansion.tables(operations, P)
    return simultaneous_multiple(operations, [table], expansion.digits(scalar)), *table[2:]


@routine
def variable_time_table(group: Group, expansion: Expansion, P: Any) -> tuple[Any, ...]:
    """The entries of the look-up table that take any work."""
    return tuple(expansion.tables(point_operations(group), P)[0][2:])


def table_scalars() -> list[int]:
    return [scalar for column in TABLE_1 if (scalar := scalar_like(column))]


@probable_primes()
def checked_bench(C: Curve, scalars: list[int], backend: str) -> Workbench:
    """Every variant in C, each checked against Sage's group law."""
    formulas: dict[str, Any] = {}
    expected = {}
    for label, name in METHODS.items():
        members = Members(C, label)
        group, point = members.group, members.group.variable(Projective)
        expansions = {kind: expansion_of(C._parameters, label, kind) for kind in ("binary", name)}
        formulas[f"{label} table"] = (variable_time_table, [group, expansions[name], point])
        for i, s in enumerate(scalars):
            multiple = s * group.generator
            for kind, expansion in expansions.items():
                formulas[f"{label} {kind} {i}"] = (variable_time_multiple, [group, expansion, s, point])
                expected[f"{label} {kind} {i}"] = (members, multiple)
    bench = Workbench(formulas, backend)
    for job, (members, multiple) in expected.items():
        result = bench.call(job, members.values(members.group.generator))[0]
        require(members.to_sage(result) == multiple, f"in C, {job} is not Sage's multiple")
    return bench


def _row(title: str, values: Iterable[Any], form: str = "") -> None:
    print(f"{title:<26}" + "".join(f"{value:>9{form}}" for value in values))


def print_tables(backend: str) -> None:
    C, scalars = derive_curve(CURVE), table_scalars()
    times = best_times(checked_bench(C, scalars, backend).jobs(), passes=30)
    numbers = range(len(scalars))
    print(f"\nKanayama, Teruya and Okamoto: variable-time multiplication on {C.name}, {backend} back end")
    print("\nTable 1. Seeded scalars with exactly the paper's properties")
    _row("Scalar", (i + 1 for i in numbers))
    for title, values in zip(_PROPERTIES, zip(*map(properties, scalars))):
        _row(title, values)
    for label, name in METHODS.items():
        (of_times, of_ratios, loop, table), paper = _NUMBERS[label], TIMINGS[label]
        binary, simultaneous = ([times[f"{label} {kind} {i}"] / 1000 for i in numbers] for kind in ("binary", name))
        print(f"\nTable {of_times}. Times on {label.upper()}")
        rows = (
            (1, paper.binary, binary),
            (loop, paper.simultaneous, simultaneous),
            (table, paper.table, [times[f"{label} table"] / 1000 for _ in numbers]),
        )
        for algorithm, theirs, ours in rows:
            _row(f"Algorithm {algorithm}, paper ({paper.unit})", theirs, ".2f")
            _row(f"Algorithm {algorithm}, ours (us)", ours, ".2f")
        print(f"\nTable {of_ratios}. Algorithm {loop} over Algorithm 1")
        _row("Paper", paper.ratios, ".2f")
        _row("Ours", (fast / slow for fast, slow in zip(simultaneous, binary)), ".3f")
        methods = [Method(C, label, kind) for kind in (name, "binary")]
        for kind in ("doublings", "additions"):
            _row(kind.capitalize(), ("/".join(str(method.count(s)[kind]) for method in methods) for s in scalars))
