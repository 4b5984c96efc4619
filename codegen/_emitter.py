r"""
Writing kernels, routines and entry points as C. What is particular to a back end is in its subclass.
"""

from __future__ import annotations

from typing import Any

from ..opcount._formula import Formula, Function, Kernel, Shape, Variable, kernel, levels_of, size_of, substitute
from ..opcount._routine import DIGITS, Routine, trace_routine
from ._text import braced, comment, function, rolled
from .backends._check import check_program
from .backends._program import Place, Program, block_count

#: Names that the leaves and templates use, which no kernel or parameter may take.
_RESERVED = {
    "add",
    "sub",
    "mul",
    "sqr",
    "scale",
    "fold",
    "reduce",
    "copy",
    "load",
    "store",
    "invert",
    "double",
}
_RESERVED |= {
    "product",
    "products",
    "combine",
    "gather",
    "pick",
    "summand",
    "block",
    "blocks",
    "bias",
    "modulus",
}
_RESERVED |= {"t", "v", "w", "out", "word", "wide", "limb", "lanes", "vec", "fp", "finish"}


@kernel
def times_constant(factor: Any, value: Any) -> Any:
    """Every coefficient times a constant: into Montgomery's form, or out of it."""
    return substitute(value, lambda x: x * factor)


def parameter_names(target: Function) -> tuple[list[str], list[str]]:
    """The C names of the results, and of the parameters."""
    outputs = ["out"] if len(target.results) == 1 else [f"out{i}" for i in range(len(target.results))]
    return outputs, [f"{name}_" if name in _RESERVED else name for name, _ in target.parameters]


def signature(target: Function, kind: str) -> str:
    outputs, inputs = parameter_names(target)
    kinds = ["uint8_t" if shape is DIGITS else kind for _, shape in target.parameters]
    return ", ".join([f"{kind} *{name}" for name in outputs] + [f"const {k} *{name}" for k, name in zip(kinds, inputs)])


class Emitter:
    """Collects the C of one machine. Each function is lowered and checked once, when it is first called."""

    block: str

    def __init__(self, machine: Any) -> None:
        self.machine = machine
        self.functions: list[str] = []
        self.constants: dict[str, str] = {}
        self._programs: dict[Kernel, Program] = {}
        self._names: dict[Function, str] = {}
        self._by_text: dict[str, str] = {}

    def kernel_body(self, program: Program) -> list[str]:
        raise NotImplementedError

    def kernel_cost(self, program: Program) -> str:
        raise NotImplementedError

    def trace(self, formula: Formula, *pattern: Any) -> Routine:
        return trace_routine(formula, pattern, self.machine.fuses_steps)

    def files(self, prefix: str) -> dict[str, str]:
        raise NotImplementedError

    def program(self, target: Kernel) -> Program:
        if target not in self._programs:
            self._programs[target] = self.machine.lower(target)
        return self._programs[target]

    def kernels(self) -> list[Kernel]:
        """The kernels that have been written."""
        return [target for target in self._names if isinstance(target, Kernel)]

    def cost(self, target: Function) -> float:
        """The estimated cycles of one call."""
        if isinstance(target, Kernel):
            return self.program(target).cost
        assert isinstance(target, Routine)
        return sum(self.cost(called) * times for called, times in target.kernel_calls().items())

    def ifma_count(self, routine: Routine) -> int:
        """The IFMA instructions of one call, on a machine with lanes."""
        calls = routine.kernel_calls().items()
        return sum(times * sum(map(self.machine.ifma_count, self.program(k).instructions)) for k, times in calls)

    def address(self, program: Program, place: Place) -> str:
        """A pointer to an argument's block or to a temporary."""
        if place.kind in ("t", "w"):
            return f"{place.kind} + {place.number}"
        names = parameter_names(program.kernel)[place.kind == "in"]
        return f"{names[place.number]} + {place.offset}"

    def name(self, target: Function) -> str:
        """The C name of a function, which is written out if it is new."""
        if target not in self._names:
            if isinstance(target, Kernel):
                program = self.program(target)
                check_program(self.machine, program)
                body, cost = self.kernel_body(program), self.kernel_cost(program)
            else:
                assert isinstance(target, Routine)
                body, cost = self._routine_body(target), ""
            unused = [name for name in parameter_names(target)[1] if not any(_mentions(line, name) for line in body)]
            text = function(f"({signature(target, self.block)})", [f"(void){name};" for name in unused] + body)
            if text not in self._by_text:
                name = self._by_text[text] = self._fresh(target.name)
                heading = f"{comment(target.summary, cost)}\n" if target.summary or cost else ""
                self.functions.append(f"{heading}static NOINLINE void {name}{text}")
            self._names[target] = self._by_text[text]
        return self._names[target]

    def _fresh(self, wanted: str) -> str:
        wanted = "".join(c if c.isascii() and c.isalnum() else "_" for c in wanted)
        taken = {*self._by_text.values(), *_RESERVED}
        return next(
            name for n in range(1, len(taken) + 2) if (name := f"{wanted}_v{n}" if n > 1 else wanted) not in taken
        )

    def _array(self, name: str, shape: Shape) -> str:
        return f"{name}[{block_count(shape, self.machine.width)}]"

    def _routine_body(self, routine: Routine) -> list[str]:
        outputs, inputs = parameter_names(routine)
        names = dict(enumerate(inputs))
        last_use = {value: i for i, call in enumerate(routine.calls) for value in call.arguments}
        last_use |= dict.fromkeys(routine.outputs, len(routine.calls))
        slots: dict[str, Shape] = {}
        free: list[str] = []
        tables: dict[str, str] = {}
        statements = []
        for i, (target, results, arguments) in enumerate(routine.calls):
            # A result takes the place of an argument that dies here, so that a loop's rounds read alike.
            dying = [names[x] for x in dict.fromkeys(arguments) if last_use[x] == i and names[x] in slots]
            for value in results:
                shape = routine.shapes[value]
                reusable = (dying if target else []) + sorted(free)
                slot = names[value] = next((x for x in reusable if slots[x] == shape), f"t{len(slots)}")
                slots[slot] = shape
                dying, free = [x for x in dying if x != slot], [x for x in free if x != slot]
            free += dying + [names[value] for value in results if value not in last_use]
            texts = [names[x] for x in results + arguments]
            if target is None:
                table = tables.setdefault(braced(texts[2:]), f"table{len(tables)}")
                count = block_count(routine.shapes[results[0]], self.machine.width)
                statements.append(f"look_up({texts[0]}, {table}, {len(texts) - 2}, {count}, *{texts[1]}++);")
            else:
                statements.append(f"{self.name(target)}({', '.join(texts)});")
        copies = [
            f"memmove({out}, {names[x]}, {block_count(routine.shapes[x], self.machine.width)} * sizeof *{out});"
            for out, x in zip(outputs, routine.outputs)
        ]
        head = [f"{self.block} {self._array(name, shape)};" for name, shape in slots.items()]
        head += [f"const {self.block} *const {name}[] = {entries};" for entries, name in tables.items()]
        return head + rolled(statements) + copies

    def conversion(self, shape: Shape, power: int) -> Kernel:
        """The kernel that multiplies by ``R^power``."""
        factor = levels_of(shape)[0].prime.constant(2) ** (power * (self.machine.radix.bit_length() - 1))
        return times_constant.traced(factor.named("R" if power > 0 else "1 / R"), Variable(shape))

    def entry(self, name: str, routine: Routine) -> str:
        """Write the function that runs a routine on the words of the public types, and return its name."""
        outputs, inputs = parameter_names(routine)
        arrays, before, after = [], [], []
        for argument, (_, shape) in zip(inputs, routine.parameters):
            if shape is not DIGITS:
                arrays.append(self._array(f"{argument}_blocks", shape))
                before.append(f"load({argument}_blocks, {argument}, {size_of(shape)});")
                before.append(f"{self.name(self.conversion(shape, 1))}({argument}_blocks, {argument}_blocks);")
        for result, shape in zip(outputs, routine.results):
            arrays.append(self._array(f"{result}_blocks", shape))
            after.append(f"{self.name(self.conversion(shape, -1))}({result}_blocks, {result}_blocks);")
            after.append(f"store({result}, {result}_blocks, {size_of(shape)});")
        shapes = [*routine.results, *(shape for _, shape in routine.parameters)]
        arguments = [x if shape is DIGITS else f"{x}_blocks" for x, shape in zip(outputs + inputs, shapes)]
        body = [
            f"{self.block} {', '.join(arrays)};",
            *before,
            f"{self.name(routine)}({', '.join(arguments)});",
            *after,
        ]
        self.functions.append(function(f"static void entry_{name}({signature(routine, 'word')})", body))
        return f"entry_{name}"

    def timer(self, number: int, routine: Routine) -> str:
        """Write a function that repeats a routine, each round on the results of the last, and return its name."""
        first = routine.calls[0] if len(routine.calls) == 1 else None
        target = first.function if first and first.function else routine
        shapes: list[Shape] = [shape for _, shape in target.parameters]
        inputs, outputs = list(range(len(shapes))), []
        for shape in target.results:
            outputs.append(next((i for i in inputs if shapes[i] == shape and i not in outputs), len(shapes)))
            shapes += [shape] * (outputs[-1] == len(shapes))
        # A routine reads at most one digit for each of its calls.
        digits = f"[{max(len(routine.calls), 2**12)}]"
        body = [
            f"uint8_t x{i}{digits};" if shape is DIGITS else f"{self.block} {self._array(f'x{i}', shape)};"
            for i, shape in enumerate(shapes)
        ]
        body += [f"memset(x{i}, (int)opaque(0), sizeof x{i});" for i in range(len(shapes))]
        body.append(f"while (times--) {self.name(target)}({', '.join(f'x{i}' for i in outputs + inputs)});")
        self.functions.append(function(f"static void repeat_{number}(size_t times)", body))
        return f"repeat_{number}"

    def backend(self, entries: dict[str, Routine], timed: dict[str, Routine]) -> None:
        """Write everything that the table of one back end points to, and the table."""
        members = [f".{name} = {self.entry(name, routine)}," for name, routine in entries.items()]
        timers = [
            f'{{"{label}", {self.timer(n, routine)}, {self.cost(routine):.0f}}},'
            for n, (label, routine) in enumerate(timed.items())
        ]
        self.functions.append(function("static const timed_kernel kernels[] =", [*timers, "{NULL, NULL, 0},"]) + ";")
        table = function("#define BACKEND_TABLE(label)", [".name = label,", *members, ".kernels = kernels,"])
        self.functions += [table.replace("\n", " \\\n"), "const backend BACKEND_SYMBOL = BACKEND_TABLE(BACKEND_NAME);"]


def _mentions(line: str, name: str) -> bool:
    return name in line and name in "".join(c if c.isalnum() or c == "_" else " " for c in line).split()
