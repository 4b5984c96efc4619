r"""
A lowered kernel: calls to leaves, on places in memory.

A *block* is what one leaf writes: an element of Fp for scalar code, eight of them for the lanes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..._errors import CheckError
from ...fields._element import Constant
from ...opcount._formula import Kernel, Shape, size_of


class BoundError(CheckError):
    """A value or a limb could overflow."""


class Place(NamedTuple):
    """
    ``kind`` is ``"in"`` or ``"out"`` for block ``offset`` of an argument, ``"constant"`` for a table entry,
    ``"multiple"`` for ``number`` times p, and ``"t"`` or ``"w"`` for a single- or double-width temporary.
    """

    kind: str
    number: int
    offset: int = 0


class Instruction(NamedTuple):
    leaf: str
    target: Place
    sources: tuple[Place, ...]
    data: Any = None


@dataclass(eq=False)
class Program:
    """``constants[i]`` holds the block at ``Place("constant", i)``. ``cost`` is an estimate in cycles."""

    kernel: Kernel
    instructions: list[Instruction]
    constants: list[Sequence[Constant]]
    cost: float

    def temporaries(self, kind: str) -> int:
        return max((i.target.number + 1 for i in self.instructions if i.target.kind == kind), default=0)


def block_count(shape: Shape, width: int) -> int:
    return -(-size_of(shape) // width)


def argument_places(kind: str, shapes: Sequence[Shape], width: int) -> list[tuple[Place, int]]:
    """The block and lane of each Fp coefficient of the arguments, in order."""
    return [(Place(kind, n, i // width), i % width) for n, shape in enumerate(shapes) for i in range(size_of(shape))]


def aliases(kernel: Kernel, output: Place) -> list[Place]:
    """The input blocks that may be the same memory as an output block: those of an argument of its shape."""
    shape = kernel.results[output.number]
    return [Place("in", n, output.offset) for n, (_, other) in enumerate(kernel.parameters) if other == shape]


def allocate(kernel: Kernel, code: Sequence[Instruction], results: dict[Place, Place]) -> list[Instruction]:
    """
    Give places to single-assignment code, in which ``results[output]`` holds each output block.

    A result goes straight to its output unless that could overwrite an input that is still to be read.
    """
    code, results = list(code), dict(results)
    for output, source in results.items():
        if source.kind == "in":
            results[output] = Place("t", -len(code) - 1)
            code.append(Instruction("copy", results[output], (source,)))
    last_read = {source: i for i, instruction in enumerate(code) for source in instruction.sources}
    written = {instruction.target: i for i, instruction in enumerate(code)}
    places: dict[Place, Place] = {}
    for output, source in results.items():
        is_safe = source in written and all(last_read.get(x, -1) <= written[source] for x in aliases(kernel, output))
        if is_safe and source not in places:
            places[source] = output
        else:
            last_read[source] = len(code)
            code.append(Instruction("copy", output, (source,)))
    free: dict[str, list[int]] = {"t": [], "w": []}
    used = {"t": 0, "w": 0}
    allocated = []
    for i, (leaf, target, sources, data) in enumerate(code):
        located = tuple(places.get(source, source) for source in sources)
        for source in dict.fromkeys(sources):
            if last_read[source] == i and source in places and places[source].kind in free:
                free[source.kind].append(places[source].number)
        if target.kind in free and target not in places:
            if not free[target.kind]:
                free[target.kind].append(used[target.kind])
                used[target.kind] += 1
            places[target] = Place(target.kind, free[target.kind].pop())
        allocated.append(Instruction(leaf, places.get(target, target), located, data))
    return allocated
