"""The C of the ``ifma`` back end: kernels as tables for a few shared loops."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..fields._definitions import describe
from ._constants import inverse_table, montgomery_limbs, multiple_table, radix_squared_table, table
from ._emitter import Emitter
from ._text import braced, comment, function, render
from .backends._lanes import ESTIMATE_BITS, LIMB_BITS, Gather, LaneMachine
from .backends._program import BoundError, Instruction, Place, Program


def _mask(flags: Iterable[Any]) -> str:
    return f"{sum(bool(flag) << i for i, flag in enumerate(flags)):#04x}"


def _row(values: Iterable[Any]) -> str:
    return f"{{{', '.join(str(value or 0) for value in values)}}}"


def lanes_header(p: int, limbs: int, prefix: str) -> dict[str, str]:
    """The vector operations, and the lane format with its constants."""
    radix, base = 2 ** (LIMB_BITS * limbs), 2**LIMB_BITS
    shift = p.bit_length() - ESTIMATE_BITS
    constants = [
        multiple_table("word", "modulus", 1, p, LIMB_BITS, limbs),
        inverse_table("word", "minus_inverse", -1, p, LIMB_BITS),
        table(
            "word",
            "shifted_multiple",
            "1 / 2^52 modulo p",
            pow(base, -1, p),
            LIMB_BITS,
            limbs,
            lambda x: x < p and x * base % p == 1,
        ),
        table("word", "radix_less_modulus", "R - p", radix - p, LIMB_BITS, limbs, lambda x: x + p == radix),
        radix_squared_table(p, radix),
    ]
    values = {"limbs": limbs, "estimate_shift": shift, "reciprocal": hex((base << shift) // p)}
    return {
        f"{prefix}_vector.h": render("vector.h"),
        f"{prefix}_lanes.h": render("lanes.h", P=prefix, constants="\n".join(constants), **values),
    }


class _Tables:
    """The rows of one kernel's tables, and the blocks that they read, in the order of ``v``."""

    def __init__(self) -> None:
        self.rows: dict[str, list[str]] = {}
        self.blocks: dict[Place, int] = {}

    def add(self, instruction: Instruction) -> str:
        """Append the terms of an instruction, and return a pointer to the first."""
        terms = instruction.data.terms

        def used(gather: Gather | None) -> str:
            return _mask(x is not None for x in gather.picks) if gather else "0"

        def pick(gather: Gather | None) -> str:
            if gather is None:
                return "{{0}, 0, 0}"
            first, second = (self.blocks.setdefault(instruction.sources[i], len(self.blocks)) for i in gather[:2])
            return f"{{{_row(gather.picks)}, {first}, {second}}}"

        if not terms:
            return "NULL"
        if instruction.leaf == "products":
            kind, rows = "product", [f"{{{pick(a)}, {pick(b)}, {used(a)}, {used(c)}, {pick(c)}}}," for a, b, c in terms]
        else:
            kind, rows = "summand", [f"{{{pick(a)}, {_row(factors)}}}," for a, factors in terms]
        self.rows.setdefault(kind, []).extend(rows)
        return f"{kind}_table + {len(self.rows[kind]) - len(rows)}"


def _paired(instructions: Sequence[Instruction]) -> list[list[Instruction]]:
    """Neighbouring combinations that are alike and independent go in one call, so that their carries overlap."""
    groups: list[list[Instruction]] = []
    for instruction in instructions:
        last = groups[-1][0] if groups and len(groups[-1]) == 1 else None
        is_alike = last and last.leaf == instruction.leaf and last.leaf.startswith("combine")
        # An output may be the same memory as an input, but then no later instruction reads that input.
        if (
            is_alike
            and last
            and len(last.data.terms) == len(instruction.data.terms)
            and last.target not in instruction.sources
        ):
            groups[-1].append(instruction)
        else:
            groups.append([instruction])
    return groups


class LaneEmitter(Emitter):
    block = "lanes"
    machine: LaneMachine

    def __init__(self, machine: LaneMachine) -> None:
        super().__init__(machine)
        self._block_names: dict[tuple[Any, ...], str] = {}

    def address(self, program: Program, place: Place) -> str:
        if place.kind != "constant":
            return super().address(program, place)
        machine, constants = self.machine, program.constants[place.number]
        name = self._block_names.setdefault(tuple(constants), f"constants_{len(self._block_names)}")
        if name not in self.constants:
            columns = [montgomery_limbs(c, machine.radix, LIMB_BITS, machine.limbs) for c in constants]
            heading = comment(*(f"lane {i}: {describe(c)}" for i, c in enumerate(constants)))
            rows = [f"{_row(map(hex, row))}," for row in zip(*columns)]
            self.constants[name] = f"{heading}\n{function(f'static const lanes {name} = {{', rows)} }};"
        return f"&{name}"

    def _multiple(self, n: int) -> str:
        name = f"p_times_{n}"
        if name not in self.constants:
            self.constants[name] = multiple_table("word", name, n, self.machine.p, LIMB_BITS, self.machine.limbs)
        return name

    def kernel_body(self, program: Program) -> list[str]:
        tables = _Tables()
        calls = [self._call(program, group, tables) for group in _paired(program.instructions)]
        body = [function(f"static const {kind} {kind}_table[] =", rows) + ";" for kind, rows in tables.rows.items()]
        if program.temporaries("t"):
            body.append(f"lanes t[{program.temporaries('t')}];")
        if any(instruction.data is not None for instruction in program.instructions):
            addresses = [self.address(program, place).replace(" + ", "+") for place in tables.blocks]
            body.append(f"const lanes *const v[] = {braced(addresses or ['NULL'])};")
        return body + calls

    def _call(self, program: Program, group: list[Instruction], tables: _Tables) -> str:
        leaf, _, sources, data = group[0]
        targets = [self.address(program, instruction.target) for instruction in group]
        if data is None:
            return f"{leaf}({targets[0]}, {self.address(program, sources[0])});"
        start, *_ = [tables.add(instruction) for instruction in group]
        extra = [str(int(data.carry))] if leaf == "products" else []
        if leaf.startswith("combine"):
            extra = [text for i in group for text in (self._multiple(i.data.multiple), _mask(i.data.biased))]
        return (
            f"{leaf}{'_twice' * (len(group) - 1)}({', '.join([*targets, 'v', start, str(len(data.terms)), *extra])});"
        )

    def kernel_cost(self, program: Program) -> str:
        leaves = Counter(instruction.leaf for instruction in program.instructions)
        counts = {
            "products": sum(len(i.data.terms) for i in program.instructions if i.leaf == "products"),
            "reductions": leaves["products"],
            "combinations": leaves["combine"] + leaves["combine_reduced"],
            "moves": leaves["gather"] + leaves["copy"],
            "inversions": leaves["invert"],
        }
        return f"Cost in vectors: {', '.join(f'{kind} {n}' for kind, n in counts.items() if n)}."

    def files(self, prefix: str) -> dict[str, str]:
        machine = self.machine
        source = render(
            "ifma.c",
            P=prefix,
            stored=f"{machine.stored // machine.p} p",
            constants="\n".join(self.constants.values()),
            functions="\n\n".join(self.functions),
        )
        return lanes_header(machine.p, machine.limbs, prefix) | {f"{prefix}_ifma.c": source}


def lane_backend(p: int, fill: Callable[[Emitter], None]) -> LaneEmitter:
    """An emitter after ``fill`` has written to it, with the fewest limbs in which every kernel keeps its bounds."""
    emitter = LaneEmitter(LaneMachine(p))
    try:
        fill(emitter)
    except BoundError:
        emitter = LaneEmitter(LaneMachine(p, extra_limbs=1))
        fill(emitter)
    return emitter
