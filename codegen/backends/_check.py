r"""
Replaying lowered code, with nothing taken from the passes that made it.

One replay carries an interval and a residue through every instruction. The intervals prove that no value or
limb overflows, for all inputs. The residues test, on seeded inputs, that the code computes its graph, also
when an output is the same memory as an input.

EXAMPLES::

    sage: from pairforge.codegen.backends._check import check_program
    sage: from pairforge.codegen.backends._scalar import ScalarMachine
    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: machine, x = ScalarMachine(2^127 - 1), Variable(Level.prime_field(2^127 - 1))
    sage: program = machine.lower(kernel(lambda a, b: a + b).traced(x, x))
    sage: check_program(machine, program)
    sage: program.instructions[0] = program.instructions[0]._replace(leaf="add")
    sage: check_program(machine, program)
    Traceback (most recent call last):
    ...
    BoundError: <lambda>: a single-width value overflows
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from ..._errors import require
from ...opcount._value import compile_graph
from ._lanes import LIMB_BITS, Gather, LaneMachine
from ._program import BoundError, Instruction, Place, Program, argument_places
from ._scalar import ScalarMachine


class _Cell(NamedTuple):
    """A number in ``[low, high]`` that stands for ``residue``. Its limbs are below ``limb`` times the limb base."""

    residue: int
    low: int
    high: int
    limb: int = 1


def _bound(condition: bool, message: str) -> None:
    if not condition:
        raise BoundError(message)


def check_program(machine: Any, program: Program) -> None:
    """Raise ``CheckError`` unless the program keeps its bounds and computes its kernel."""
    kernel, p = program.kernel, machine.p
    shapes = [shape for _, shape in kernel.parameters]
    inputs, outputs = (
        argument_places("in", shapes, machine.width),
        argument_places("out", kernel.results, machine.width),
    )
    run, random = compile_graph(kernel.over_fp), Random(kernel.name)
    replay = _replay_lanes if isinstance(machine, LaneMachine) else _replay_scalar
    overlaps = [(m, n) for m, a in enumerate(kernel.results) for n, b in enumerate(shapes) if a == b]
    for overlap in [None, *overlaps]:

        def locate(place: Place, overlap: Any = overlap) -> Place:
            is_shared = overlap and place.kind == "out" and place.number == overlap[0]
            return Place("in", overlap[1], place.offset) if is_shared else place

        values = [random.randrange(p) for _ in inputs]
        memory: dict[Place, Any] = {}
        for (place, _), value in zip(inputs, values):
            memory.setdefault(place, []).append(_Cell(value, 0, machine.stored))
        for n, block in enumerate(program.constants):
            memory[Place("constant", n)] = [_Cell(c.values[0], 0, p - 1) for c in block]
        try:
            for instruction in program.instructions:
                sources = [
                    [_Cell(0, x.number * p, x.number * p)] if x.kind == "multiple" else memory[locate(x)]
                    for x in instruction.sources
                ]
                is_copy = instruction.leaf == "copy"
                memory[locate(instruction.target)] = sources[0] if is_copy else replay(machine, instruction, sources)
            cells = [memory[locate(place)][lane] for place, lane in outputs]
            _bound(
                all(c.low >= 0 and c.high <= machine.stored and c.limb == 1 for c in cells),
                "an output is too large",
            )
        except BoundError as error:
            raise BoundError(f"{kernel.name}: {error}") from None
        require(
            [c.residue % p for c in cells] == run(values),
            f"{kernel.name}: the lowered code differs from its graph",
        )


def _combination(cells: Sequence[_Cell], factors: Sequence[int]) -> _Cell:
    return _Cell(
        sum(n * c.residue for c, n in zip(cells, factors)),
        sum(min(n * c.low, n * c.high) for c, n in zip(cells, factors)),
        sum(max(n * c.low, n * c.high) for c, n in zip(cells, factors)),
        sum(abs(n) * c.limb for c, n in zip(cells, factors)),
    )


def _replay_scalar(machine: ScalarMachine, instruction: Instruction, sources: list[Any]) -> list[_Cell]:
    leaf, data, p, radix = instruction.leaf, instruction.data, machine.p, machine.radix
    cells: list[_Cell] = [source[0] for source in sources]
    a, b = cells[0], cells[-1]
    if machine.limb_limit and leaf in ("scale", "fold"):
        _bound(sum(map(abs, data if leaf == "fold" else [data])) < 2 ** (63 - LIMB_BITS) - 2, "a limb overflows")
    if leaf in ("mul", "sqr"):
        return [_Cell(a.residue * b.residue % p, 0, a.high * b.high, 2 * machine.limbs if machine.limb_limit else 1)]
    if leaf == "wide_carry":
        return [a._replace(limb=1)]
    if leaf == "invert":
        _bound(a.high <= machine.stored, "the operand of an inversion is too large")
        return [_Cell(pow(a.residue, p - 2, p), 0, p - 1)]
    if leaf in ("reduce", "reduce_small", "fold"):
        total = _combination(cells, data) if leaf == "fold" else a
        limit = (machine.estimate_range - 1) * p * (1 if leaf == "fold" else radix)
        low, high = machine.small_range if leaf == "reduce_small" else (-limit, limit)
        _bound(low <= total.low and total.high <= high, f"the operand of {leaf} is out of range")
        return [_Cell(total.residue % p, 0, machine.stored)]
    if leaf == "wide_lift":
        cells[1] = _Cell(b.residue, b.low * radix, b.high * radix)
    factors = {"add": (1, 1), "sub": (1, -1, 1), "sub2": (1, -1, -1), "scale": (data,)}
    total = _combination(cells, factors.get(leaf.removeprefix("wide_"), (1, data)))
    _bound(not isinstance(data, int) or abs(data) < 2**30, "a factor is too large")
    if machine.limb_limit and leaf.startswith("wide_"):
        _bound(total.limb + 2 * machine.limbs + 3 < 2 ** (63 - LIMB_BITS), "a limb of a double-width value overflows")
        _bound(max(-total.low, total.high) < radix**2 << 9, "the top limb of a double-width value overflows")
        return [total]
    if leaf.startswith("wide_"):
        _bound(max(-total.low, total.high) < radix**2 << 30, "a double-width value overflows its guard limb")
    else:
        _bound(total.low >= 0 and total.high < radix, "a single-width value overflows")
    return [total._replace(limb=1)]


def _replay_lanes(machine: LaneMachine, instruction: Instruction, sources: list[Any]) -> list[_Cell]:
    leaf, data, p, radix = instruction.leaf, instruction.data, machine.p, machine.radix

    def picked(gather: Gather, lane: int) -> _Cell:
        pick = gather.picks[lane]
        return _Cell(0, 0, 0, 0) if pick is None else sources[gather.second if pick >= 8 else gather.first][pick % 8]

    def products(lane: int) -> _Cell:
        pairs = [
            (picked(far if far and far.picks[lane] is not None else a, lane), picked(b, lane))
            for a, b, far in data.terms
        ]
        _bound(
            all(c.limb <= 1 and c.high < radix for pair in pairs for c in pair),
            "a factor has more than 52 bits",
        )
        limb = 2 * machine.limbs * (len(pairs) + 1) + 1
        _bound(limb <= 2 ** (64 - LIMB_BITS), "a column of products overflows")
        # The first rounds reduce by a multiple of p that is -1 modulo the limb base, and the last by p.
        added = (radix // 2**LIMB_BITS * 2**LIMB_BITS * p + radix * p) // radix
        high = sum(a.high * b.high for a, b in pairs) // radix + added
        return _Cell(sum(a.residue * b.residue for a, b in pairs) % p, 0, high, 1 if data.carry else limb)

    def combination(lane: int) -> _Cell:
        bias = data.multiple * p * data.biased[lane]
        cells = [picked(gather, lane) for gather, _ in data.terms]
        total = _combination([*cells, _Cell(0, bias, bias, 0)], [*(row[lane] for _, row in data.terms), 1])
        _bound(
            total.low >= 0 and total.limb < 2 ** (63 - LIMB_BITS) - 2,
            "a form is negative, or its limbs overflow",
        )
        if leaf == "gather":
            _bound(total.limb <= 1 and not bias, "a gather is no plain copy")
        _bound(total.high < p << 30, "a form is beyond the quotient estimate")
        _bound(total.high < radix << 11, "a top limb overflows")
        return _Cell(total.residue % p, 0, 2 * p if leaf == "combine_reduced" else total.high)

    if leaf == "invert":
        _bound(
            sources[0][0].high <= 2 * p and sources[0][0].limb == 1,
            "the operand of an inversion is too large",
        )
        return [_Cell(pow(sources[0][0].residue, p - 2, p), 0, p - 1)]
    lanes = len(data.terms[0][0].picks) if data.terms else len(data.biased)
    return list(map(products if leaf == "products" else combination, range(lanes)))
