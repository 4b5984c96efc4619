r"""
Lowering to eight IFMA lanes: one pairing spread over a vector.

A block holds eight elements of Fp in limbs of 52 bits. There are two main leaves, both driven by tables:

- ``products``: in each lane a sum of products, with one Montgomery reduction;
- ``combine``: in each lane a small integer combination, plus a multiple of p that keeps it positive.
  ``combine_reduced`` also subtracts an estimated multiple of p.

An operand is *gathered* by a permutation of two blocks. No leaf subtracts p conditionally.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.codegen.backends._lanes import LaneMachine
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: C = pairforge.curve("bls12-381"); f = Variable(C._parameters.tower)
    sage: program = LaneMachine(C.p).lower(kernel(lambda a, b: a * b).traced(f, f))
    sage: sum(len(i.data.terms) for i in program.instructions if i.leaf == "products") <= 18
    True
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from ...fields._element import SMALL, Constant
from ...opcount._formula import Kernel
from ._lane_packing import LANES, group_depths, stages, take_group
from ._lane_sums import Sums, is_plain, to_sums
from ._program import BoundError, Instruction, Place, Program, allocate, argument_places

LIMB_BITS = 52
#: The quotient estimate reads this many leading bits of p, and takes values up to 2^30 p.
ESTIMATE_BITS = 20

#: For each factor of a row, the price of reading one more block, by the number that it reads already.
_BLOCK_PRICES = ((1, 1, 4, 1, 9), (1, 2, 9, 3, 3))

Lane = tuple[Place, int]
Mix = tuple[tuple[Lane, int], ...]


class Gather(NamedTuple):
    """Lane ``i`` takes lane ``picks[i]`` of the 16 in two sources of the instruction, or 0 for None."""

    first: int
    second: int
    picks: tuple[int | None, ...]


class Products(NamedTuple):
    """
    A term is two factors, and perhaps a gather that fills more lanes of the first. Without ``carry`` the limbs
    are left above 52 bits, which only ``combine`` can read.
    """

    terms: Sequence[tuple[Gather, Gather, Gather | None]]
    carry: bool


class Combination(NamedTuple):
    """Each term has a coefficient for each lane. The lanes in ``biased`` start from ``multiple`` times p."""

    terms: Sequence[tuple[Gather, tuple[int, ...]]]
    multiple: int
    biased: tuple[bool, ...]


class LaneMachine:
    """The lane format for one prime, and what each leaf costs."""

    width = LANES
    fuses_steps = True

    def __init__(self, p: int, extra_limbs: int = 0) -> None:
        self.p = p = int(p)
        self.limbs = -(-(p.bit_length() + 4) // LIMB_BITS) + extra_limbs
        self.radix = 2 ** (LIMB_BITS * self.limbs)
        #: The largest value that a kernel takes or returns. Spare bits buy fewer reductions.
        self.stored = (16 if self.radix > 2**16 * p else 4) * p

    def leaf_cost(self, instruction: Instruction) -> float:
        n, leaf = self.limbs, instruction.leaf
        if leaf in ("invert", "copy"):
            return 15 * self.p.bit_length() if leaf == "invert" else n
        terms = instruction.data.terms
        if leaf == "products":
            gathers = sum(1.5 * bool(far) for *_, far in terms) + 2 * instruction.data.carry
            return (1.3 * len(terms) + 1.4) * n * n + gathers * n + 10
        return (1.7 * len(terms) + {"gather": 0, "combine": 1.5, "combine_reduced": 4}[leaf]) * n + 8

    def ifma_count(self, instruction: Instruction) -> int:
        n = self.limbs
        if instruction.leaf == "products":
            return 2 * n * n * (len(instruction.data.terms) + 1) + 1
        return 2 * n + 1 if instruction.leaf == "combine_reduced" else 0

    def lower(self, kernel: Kernel) -> Program:
        """The cheapest of schoolbook products, and of Karatsuba's at the top one or two levels."""
        top = max((node.level for node in kernel.graph.nodes), key=lambda level: level.dimension)
        has_products = any(node.op in ("mul", "square") and node.level is top for node in kernel.graph.nodes)
        ceilings = [level for level in top.levels[-3:-1] if level.dimension >= 4 and has_products]
        programs = []
        for graph in [kernel.graph, *map(kernel.graph.expanded, ceilings[::-1])]:
            for small in (SMALL, 8, 1):
                try:
                    programs.append(self._lower(kernel, to_sums(graph, small)))
                    break
                except BoundError:
                    continue
        if not programs:
            raise BoundError(f"{kernel.name} does not fit {self.limbs} limbs")
        return min(programs, key=lambda program: program.cost)

    def _lower(self, kernel: Kernel, sums: Sums) -> Program:
        lowering = _Lowering(self, kernel, sums)
        code = allocate(kernel, lowering.without_needless_carries(), lowering.results)
        latency = 6 * self.limbs * lowering.stage_count
        return Program(kernel, code, lowering.constants, sum(map(self.leaf_cost, code)) + latency)


class _Lowering:
    def __init__(self, machine: LaneMachine, kernel: Kernel, sums: Sums) -> None:
        self.machine, self.sources = machine, sums.sources
        self.code: list[Instruction] = []
        #: The lanes whose sum is each source, the lane of each computed mix, and the bound of each lane.
        self._parts: dict[int, list[Lane]] = {}
        self._lane_of: dict[Mix, Lane] = {}
        self._bound: dict[Lane, int] = {}
        needed = {source for form in sums.outputs for source, _ in form}
        for index in reversed(range(len(self.sources))):
            if index in needed:
                needed.update(source for form in self.sources[index].forms() for source, _ in form)
        self._place_given(kernel, needed)
        outputs = argument_places("out", kernel.results, LANES)
        self._wanted = {form[0][0]: lane for form, lane in zip(sums.outputs, outputs) if is_plain(form)}
        schedule = stages(self.sources, needed)
        self.stage_count = len(schedule)
        for stage in schedule:
            self._stage(stage)
        blocks: dict[Place, list[Mix]] = {}
        for form, (place, _) in zip(sums.outputs, outputs):
            blocks.setdefault(place, []).append(self._mix(form))
        self.results = {place: self._output(mixes) for place, mixes in blocks.items()}

    def _place_given(self, kernel: Kernel, needed: set[int]) -> None:
        inputs = argument_places("in", [shape for _, shape in kernel.parameters], LANES)
        constants: list[Constant] = []
        for index in sorted(needed):
            kind, data = self.sources[index]
            if kind == "input":
                self._parts[index], self._bound[inputs[data]] = [inputs[data]], self.machine.stored
            elif kind == "constant":
                lane = (Place("constant", len(constants) // LANES), len(constants) % LANES)
                self._parts[index], self._bound[lane] = [lane], self.machine.p
                constants.append(data)
        self.constants: list[Sequence[Constant]] = list(_chunks(constants))

    def _mix(self, form: Iterable[tuple[int, int]]) -> Mix:
        return tuple((lane, c) for source, c in form for lane in self._parts[source])

    def _emit(self, leaf: str, blocks: Iterable[Place], data: Any, bounds: Sequence[int]) -> Place:
        if max(bounds) >= min(self.machine.radix << 10, self.machine.p << 29):
            raise BoundError("a lane is too large")
        target = Place("t", len(self.code))
        self.code.append(Instruction(leaf, target, tuple(blocks), data))
        self._bound.update({(target, i): bound for i, bound in enumerate(bounds)})
        return target

    def _is_ready(self, mix: Mix, limit: int) -> bool:
        return len(mix) == 1 and mix[0][1] == 1 and self._bound[mix[0][0]] <= limit

    def _output(self, mixes: list[Mix]) -> Place:
        if all(self._is_ready(mix, self.machine.stored) for mix in mixes):
            place = mixes[0][0][0][0]
            if [mix[0][0] for mix in mixes] == [(place, i) for i in range(len(mixes))]:
                return place
        return self._combine(mixes, self.machine.stored)

    def _combine(self, mixes: Sequence[Mix], limit: int) -> Place:
        """A block with these mixes, none above the limit."""
        p = self.machine.p
        if max(sum(abs(c) for _, c in mix) for mix in mixes) > 2**10:
            raise BoundError("a limb of a form is too large")
        lows = [sum(-c * self._bound[lane] for lane, c in mix if c < 0) for mix in mixes]
        multiple = 1 << (-(-max(lows) // p) - 1).bit_length() if max(lows) else 0
        highs = [sum(c * self._bound[lane] for lane, c in mix if c > 0) for mix in mixes]
        bounds = [high + (multiple * p if low else 0) for low, high in zip(lows, highs)]
        blocks: dict[Place, int] = {}
        terms = [
            (
                _gather(blocks, [entry and entry[0] for entry in row]),
                tuple(entry[1] if entry else 0 for entry in row),
            )
            for row in _rows(mixes)
        ]
        leaf = "combine_reduced" if max(bounds) > limit else "combine"
        if all(self._is_ready(mix, limit) for mix in mixes if mix):
            leaf = "gather"
        target = self._emit(leaf, blocks, Combination(terms, multiple, tuple(map(bool, lows))), bounds)
        if leaf == "combine_reduced":
            self._bound.update({(target, i): 2 * p for i in range(len(mixes))})
        return target

    def _stage(self, members: list[int]) -> None:
        for index in members:
            if self.sources[index].kind == "inverse":
                operand = self._combine([self._mix(self.sources[index].data)], 2 * self.machine.p)
                self._parts[index] = [(self._emit("invert", [operand], None, [self.machine.p]), 0)]
        sums = sorted((i for i in members if self.sources[i].kind == "sum"), key=self._rank)
        pools = [[(self._mix(a), self._mix(b)) for a, b in self.sources[i].data] for i in sums]
        lengths = list(map(len, pools))
        groups = []
        for depth in group_depths(tuple(sorted(filter(None, lengths), reverse=True)))[1]:
            groups.append(sorted(take_group(lengths, depth), key=lambda lane: lane[0]))
            for position, taken in groups[-1]:
                lengths[position] -= taken
        order = dict.fromkeys(position for group in groups for position, _ in group)
        self._make_forms([mix for position in order for product in pools[position] for mix in product])
        operands = [[(self._lane_of[a], self._lane_of[b]) for a, b in pool] for pool in pools]
        self._parts.update({index: [] for index in sums})
        for group in groups:
            target = self._products(group, operands)
            for lane, (position, _) in enumerate(group):
                self._parts[sums[position]].append((target, lane))

    def _rank(self, index: int) -> tuple[Any, ...]:
        """Outputs go in their own order, so that a full group of them needs no permutation."""
        return (0, self._wanted[index]) if index in self._wanted else (1, index)

    def _make_forms(self, mixes: list[Mix]) -> None:
        limit = self.machine.radix - 1
        missing = []
        for mix in dict.fromkeys(mixes):
            if self._is_ready(mix, limit):
                self._lane_of[mix] = mix[0][0]
            elif mix not in self._lane_of:
                missing.append(mix)
        for chunk in _chunks(sorted(missing, key=lambda mix: max(2, len(mix)))):
            target = self._combine(chunk, limit)
            self._lane_of.update({mix: (target, i) for i, mix in enumerate(chunk)})

    def _products(self, group: list[tuple[int, int]], pools: list[list[tuple[Lane, Lane]]]) -> Place:
        machine = self.machine
        depth = max(taken for _, taken in group)
        if (depth + 1) * 2 * machine.limbs >= 2**12:
            raise BoundError("a sum of products is too long")
        blocks: dict[Place, int] = {}
        terms, totals = [], [0] * len(group)
        for n in range(depth):
            row = _choose_row([position if n < taken else None for position, taken in group], pools)
            for lane, product in enumerate(row):
                totals[lane] += self._bound[product[0]] * self._bound[product[1]] if product else 0
            first, second = sorted(([x and x[side] for x in row] for side in (0, 1)), key=lambda x: -len(_places(x)))
            first, second = self._within(4, first), self._within(2, second)
            near = [lane if lane and lane[0] in _places(first)[:2] else None for lane in first]
            far = [None if kept else lane for lane, kept in zip(first, near)]
            terms.append((_gather(blocks, near), _gather(blocks, second), _gather(blocks, far) if any(far) else None))
        bounds = [total // machine.radix + 2 * machine.p + (machine.p >> 40) + 1 for total in totals]
        return self._emit("products", blocks, Products(terms, True), bounds)

    def _within(self, count: int, lanes: list[Lane | None]) -> list[Lane | None]:
        """The same lanes within so many blocks, copying some together if they are spread over more."""
        places = _places(lanes)
        if len(places) <= count:
            return lanes
        far = [lane if lane and lane[0] not in places[: count - 1] else None for lane in lanes]
        target = self._combine([((lane, 1),) if lane else () for lane in far], self.machine.radix)
        return [(target, i) if moved else lane for i, (lane, moved) in enumerate(zip(lanes, far))]

    def without_needless_carries(self) -> list[Instruction]:
        """Skip the carries of products that only small combinations read."""
        excess: dict[Place, int] = {}

        def fits(reader: Instruction) -> bool:
            if not reader.leaf.startswith("combine"):
                return False
            weights = [0] * LANES
            for gather, coefficients in reader.data.terms:
                for lane, (pick, c) in enumerate(zip(gather.picks, coefficients)):
                    if pick is not None:
                        source = reader.sources[gather.first if pick < LANES else gather.second]
                        weights[lane] += abs(c) * excess.get(source, 1)
            return max(weights) <= 2**10

        code = []
        for instruction in self.code:
            if instruction.leaf == "products" and instruction.target not in self.results.values():
                excess[instruction.target] = 2 * self.machine.limbs * (len(instruction.data.terms) + 1) + 1
                if all(fits(reader) for reader in self.code if instruction.target in reader.sources):
                    instruction = instruction._replace(data=instruction.data._replace(carry=False))
                else:
                    del excess[instruction.target]
            code.append(instruction)
        return code


def _chunks(items: Sequence[Any]) -> list[Sequence[Any]]:
    return [items[i : i + LANES] for i in range(0, len(items), LANES)]


def _places(lanes: Sequence[Lane | None]) -> list[Place]:
    return list(dict.fromkeys(lane[0] for lane in lanes if lane))


def _gather(blocks: dict[Place, int], lanes: Sequence[Lane | None]) -> Gather:
    """The permutation for lanes from at most two blocks, which are added to ``blocks``."""
    places = _places(lanes)
    first, second = (blocks.setdefault(place, len(blocks)) for place in (places[0], places[-1]))
    return Gather(first, second, tuple(lane and lane[1] + LANES * (lane[0] != places[0]) for lane in lanes))


def _rows(mixes: Sequence[Mix]) -> list[list[Any]]:
    """Deal the mixes' entries into few rows, each within two blocks."""
    left, rows = [list(mix) for mix in mixes], []
    while any(left):
        places = sorted({lane[0] for mix in left for lane, _ in mix})
        pair = max(
            combinations_with_replacement(places, 2),
            key=lambda pair: sum(len(mix) for mix in left if any(lane[0] in pair for lane, _ in mix)),
        )
        rows.append([next((entry for entry in mix if entry[0][0] in pair), None) for mix in left])
        left = [[other for other in mix if other is not entry] for mix, entry in zip(left, rows[-1])]
    return rows


def _choose_row(positions: list[int | None], pools: list[list[tuple[Lane, Lane]]]) -> list[Any]:
    """Take one product for each lane from its pool, so that each side reads as few blocks as it can."""
    lanes = [lane for lane, position in enumerate(positions) if position is not None]
    best: tuple[int, list[Any], set[tuple[int, int]]] | None = None
    for start in range(len(lanes)):
        sides: tuple[set[Place], set[Place]] = (set(), set())
        row: list[Any] = [None] * len(positions)
        taken: set[tuple[int, int]] = set()
        for lane in lanes[start:] + lanes[:start]:
            position = positions[lane] or 0
            prices = [_BLOCK_PRICES[i][min(len(side), 4)] for i, side in enumerate(sides)]
            _, n, flip = min(
                ((x[0] not in sides[0]) * prices[0] + (y[0] not in sides[1]) * prices[1], n, flip)
                for n, (a, b) in enumerate(pools[position])
                if (position, n) not in taken
                for flip, x, y in ((1, a, b), (2, b, a))
            )
            row[lane] = pools[position][n][:: 1 if flip == 1 else -1]
            taken.add((position, n))
            for side, operand in zip(sides, row[lane]):
                side.add(operand[0])
        fewer, more = sorted(map(len, sides))
        excess = (more > 2) + 3 * (more > 4) + 3 * (fewer > 2)
        if best is None or excess < best[0]:
            best = (excess, row, taken)
        if not excess:
            break
    assert best is not None
    for position, n in sorted(best[2], reverse=True):
        del pools[position][n]
    return best[1]
