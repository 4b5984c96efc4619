"""The C of the scalar back ends: one set of kernels for all their leaves."""

from collections import Counter
from collections.abc import Callable

from ..fields._definitions import describe
from ._constants import (
    checked_limbs,
    literals,
    montgomery_limbs,
    radix_squared_table,
)
from ._emitter import Emitter
from ._scalar_leaves import leaf_files
from ._text import braced, comment, render
from .backends._program import Place, Program
from .backends._scalar import LEAF_PARAMETERS, ScalarMachine


class ScalarEmitter(Emitter):
    block = "fp"
    limb_bits = 64
    machine: ScalarMachine

    def __init__(self, machine: ScalarMachine) -> None:
        super().__init__(machine)
        self._constant_names: dict[int, str] = {}

    def number(self, name: str, meaning: str, limbs: list[int]) -> str:
        return f"{comment(meaning)}\nstatic const fp {name} = {{{literals('limb', limbs)}}};"

    def address(self, program: Program, place: Place) -> str:
        machine, bits = self.machine, self.limb_bits
        if place.kind == "multiple":
            name, meaning = f"p_times_{place.number}", f"{place.number} p"
            if name not in self.constants:
                value = place.number * machine.p
                limbs = checked_limbs(
                    name, meaning, value, bits, machine.limbs, lambda x: x / machine.p == place.number
                )
                self.constants[name] = self.number(name, meaning, limbs)
            return f"&{name}"
        if place.kind == "constant":
            (constant,) = program.constants[place.number]
            name = self._constant_names.setdefault(constant.values[0], f"constant_{len(self._constant_names)}")
            if name not in self.constants:
                limbs = montgomery_limbs(constant, machine.radix, bits, machine.limbs)
                self.constants[name] = self.number(name, describe(constant), limbs)
            return f"&{name}"
        return super().address(program, place)

    def kernel_body(self, program: Program) -> list[str]:
        sizes = [(kind, name, program.temporaries(name)) for kind, name in ((self.block, "t"), ("wide", "w"))]
        body = [f"{kind} {name}[{size}];" for kind, name, size in sizes if size]
        for leaf, target, sources, data in program.instructions:
            factors = [] if data is None else data if isinstance(data, tuple) else [data]
            arguments = [self.address(program, place) for place in (target, *sources)] + list(map(str, factors))
            body.append(f"{leaf}({', '.join(arguments)});")
        return body

    def kernel_cost(self, program: Program) -> str:
        kinds = {"mul": "products", "sqr": "squares", "reduce": "reductions", "reduce_small": "reductions"}
        kinds |= {"invert": "inversions", "copy": "copies"}
        counts = Counter(kinds.get(instruction.leaf, "linear leaves") for instruction in program.instructions)
        order = ("products", "squares", "reductions", "linear leaves", "inversions", "copies")
        return f"Cost in Fp: {', '.join(f'{kind} {counts[kind]}' for kind in order if counts[kind])}."

    def files(self, prefix: str) -> dict[str, str]:
        p, machine = self.machine.p, self.machine
        return leaf_files(machine, prefix) | {
            f"{prefix}_scalar_kernels.h": render(
                "scalar_kernels.h",
                P=prefix,
                leaves=braced(f"(void(*)(void)){leaf}" for leaf in LEAF_PARAMETERS),
                constants="\n".join([radix_squared_table(p, machine.radix), *self.constants.values()]),
                functions="\n\n".join(self.functions),
            ),
        }


def scalar_backend(p: int, fill: Callable[[Emitter], None]) -> ScalarEmitter:
    """An emitter after ``fill`` has written to it."""
    emitter = ScalarEmitter(ScalarMachine(p))
    fill(emitter)
    return emitter
