r"""
Lowering to scalar leaves: Karatsuba products, double-width sums and lazy reduction.

A single-width value is unsigned, and sums of them go unreduced while they fit. A double-width value is signed
and has a guard limb, so sums of products never need a correction, whatever the prime. Between kernels a value
is below ``(1 + 2^-12) p``: one estimated quotient reaches that, with no conditional subtraction.

EXAMPLES::

    sage: from pairforge.codegen.backends._scalar import ScalarMachine
    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: z = Variable(Level.prime_field(2^125 - 9).extension(2, -1))
    sage: program = ScalarMachine(2^125 - 9).lower(kernel(lambda a: a^2).traced(z))
    sage: sorted(instruction.leaf for instruction in program.instructions)
    ['add', 'add', 'mul', 'mul', 'reduce_small', 'reduce_small', 'sub']
"""

from __future__ import annotations

from collections import Counter
from math import gcd
from typing import Any, NamedTuple

from ...fields._element import SMALL, Constant
from ...opcount._formula import Kernel
from ...opcount._graph import Node
from ...opcount._lazy import is_product, plan_reductions, small_factor
from ._program import Instruction, Place, Program, allocate, argument_places

#: The quotient estimate takes values up to this multiple of p, of either sign.
ESTIMATE_RANGE = 2**14

#: The leaves that each scalar back end supplies, with their C parameters.
LEAF_PARAMETERS = {
    "add": "fp *, const fp *, const fp *",
    "sub": "fp *, const fp *, const fp *, const fp *",
    "scale": "fp *, const fp *, int",
    "fold": "fp *, const fp *, const fp *, int, int",
    "mul": "wide *, const fp *, const fp *",
    "wide_add": "wide *, const wide *, const wide *",
    "wide_sub": "wide *, const wide *, const wide *",
    "wide_sub2": "wide *, const wide *, const wide *, const wide *",
    "wide_axpy": "wide *, const wide *, const wide *, int",
    "wide_lift": "wide *, const wide *, const fp *, int",
    "reduce": "fp *, const wide *",
    "reduce_small": "fp *, const wide *",
}


class ScalarMachine:
    """The number formats for one prime, and what each leaf costs."""

    width = 1
    fuses_steps = False

    def __init__(self, p: int) -> None:
        self.p = p = int(p)
        self.limbs = -(-p.bit_length() // 64)
        self.radix = 2 ** (64 * self.limbs)
        #: A prime this close to the radix leaves no room above p, so its values are reduced fully.
        self.is_tight = p + (p >> 12) >= self.radix
        #: The largest value that a kernel takes or returns.
        self.stored = p - 1 if self.is_tight else p + (p >> 12)
        self.narrow_limit = min(self.radix - 1, SMALL * p)
        self.estimate_range, self.factor_limit = ESTIMATE_RANGE, 2**20
        #: How far a limb may grow uncarried. It is 0 for leaves that carry at once.
        self.limb_limit = 0
        #: The double-width values that the short reduction takes.
        self.small_range = (0, p * self.radix - 1)
        #: The quotient of ``v < 2^15 p`` is estimated as ``(v >> estimate_shift) reciprocal >> 47``.
        self.estimate_shift = p.bit_length() - 16
        self.reciprocal = (1 << self.estimate_shift + 47) // p

    @property
    def wide_limit(self) -> int:
        """The largest double-width value, of either sign, that the reduction takes."""
        return (self.estimate_range - 2) * self.p * self.radix

    def leaf_cost(self, leaf: str) -> float:
        n = self.limbs
        quadratic = {"mul": 1.2, "sqr": 1.1, "reduce": 2.0, "reduce_small": 1.7, "invert": 120.0}
        return 4 + quadratic.get(leaf, 0) * n * n + (3 * n if leaf == "fold" else n if "wide" in leaf else n / 2)

    def finished(self, code: list[Instruction]) -> list[Instruction]:
        return _fuse_subtractions(code)

    def lower(self, kernel: Kernel) -> Program:
        lowering = _Lowering(self, kernel)
        code = allocate(kernel, self.finished(lowering.code), lowering.results)
        return Program(kernel, code, [[c] for c in lowering.constants], sum(self.leaf_cost(i.leaf) for i in code))


class _Value(NamedTuple):
    """``factor`` times the number at ``place``, which lies in ``[low, high]``."""

    place: Place
    low: int
    high: int
    factor: int = 1

    def times(self, n: int) -> _Value:
        return self._replace(factor=self.factor * n)

    def span(self) -> list[int]:
        return sorted((self.factor * self.low, self.factor * self.high))


_ZERO = _Value(Place("multiple", 0), 0, 0)


class _Lowering:
    def __init__(self, machine: ScalarMachine, kernel: Kernel) -> None:
        self.machine, self.graph = machine, kernel.over_fp
        self.code: list[Instruction] = []
        self.constants: dict[Constant, int] = {}
        self._emitted: dict[Any, Place] = {}
        self._narrow: dict[int, _Value] = {}
        self._wide: dict[int, _Value] = {}
        self._inputs = argument_places("in", [shape for _, shape in kernel.parameters], 1)
        self._plan, self._outputs = plan_reductions(self.graph), set(self.graph.outputs)
        for index, node in enumerate(self.graph.nodes):
            self._visit(index, node)
        places = argument_places("out", kernel.results, 1)
        self.results = {out: self._stored(self.narrow(i)).place for (out, _), i in zip(places, self.graph.outputs)}

    def _emit(self, leaf: str, operands: list[_Value], data: Any, low: int, high: int) -> _Value:
        key = (leaf, tuple(x.place for x in operands), data)
        if key not in self._emitted:
            kind = "w" if leaf in ("mul", "sqr") or leaf.startswith("wide") else "t"
            self._emitted[key] = Place(kind, len(self.code))
            self.code.append(Instruction(leaf, self._emitted[key], key[1], data))
        return _Value(self._emitted[key], low, high)

    def _visit(self, index: int, node: Node) -> None:
        stored = self.machine.stored
        if node.op == "input":
            self._narrow[index] = _Value(self._inputs[node.data][0], 0, stored)
        elif node.op == "constant":
            return
        elif node.op == "inverse":
            self._narrow[index] = self._emit("invert", [self._stored(self.narrow(node.operands[0]))], None, 0, stored)
        elif node.op == "reduced":
            self._narrow[index] = self.narrow(node.operands[0])
        elif is_product(self.graph, node):
            self._wide[index] = self._product(*(self.narrow(node.operands[i]) for i in (0, -1)))
        else:
            self._linear(index, node)

    def narrow(self, index: int) -> _Value:
        """The single-width value of a node, reducing it if need be."""
        if index not in self._narrow:
            node = self.graph.nodes[index]
            if node.op == "constant":
                place = Place("constant", self.constants.setdefault(node.data, len(self.constants)))
                self._narrow[index] = _Value(place, 0, self.machine.p - 1) if node.data else _ZERO
            else:
                self._narrow[index] = self._reduce(self._wide[index])
        return self._narrow[index]

    def _product(self, a: _Value, b: _Value) -> _Value:
        sign = 1 if a.factor * b.factor > 0 else -1
        a, b = (self._plain(x._replace(factor=abs(x.factor))) for x in (a, b))
        leaf, operands = ("sqr", [a]) if a.place == b.place else ("mul", [a, b])
        return self._emit(leaf, operands, None, 0, a.high * b.high).times(sign)

    def _reduce(self, x: _Value) -> _Value:
        x = self._wide_plain(x)
        low, high = self.machine.small_range
        leaf = "reduce_small" if low <= x.low and x.high <= high else "reduce"
        return self._emit(leaf, [x], None, 0, self.machine.stored)

    def _linear(self, index: int, node: Node) -> None:
        scaled = small_factor(self.graph, node)
        if scaled:
            terms = [(scaled[0].signed()[0], scaled[1])]
        else:
            terms = list(zip({"add": (1, 1), "sub": (1, -1), "neg": (-1,)}[node.op], node.operands))
        if index in self._plan.wide and any(i in self._wide for _, i in terms):
            values = [(self._wide[i] if i in self._wide else self.narrow(i)).times(n) for n, i in terms]
            machine, size = self.machine, sum(max(map(abs, self._wide_span(x))) for x in values)
            if size <= machine.wide_limit and sum(abs(x.factor) for x in values) <= machine.factor_limit:
                self._wide[index] = self._wide_sum(*values) if values[1:] else values[0]
                return
        values = []
        for n, i in terms:
            x = self.narrow(i)
            values.append((self._plain(x) if abs(n * x.factor) > SMALL else x).times(n))
        self._narrow[index] = self._sum(values[0], values[1], index in self._outputs) if values[1:] else values[0]

    def _wide_span(self, x: _Value) -> list[int]:
        return [bound * (1 if x.place.kind == "w" else self.machine.radix) for bound in x.span()]

    def _wide_plain(self, x: _Value) -> _Value:
        if x.factor == 1:
            return x
        leaf, operands, data = ("wide_add", [x, x], None) if x.factor == 2 else ("wide_scale", [x], x.factor)
        return self._emit(leaf, operands, data, *x.span())

    def _wide_sum(self, a: _Value, b: _Value) -> _Value:
        """``a + b``, where one may be single-width. A common factor stays outside."""
        a, b = sorted((a, b), key=lambda x: (x.place.kind != "w", abs(x.factor), x.factor < 0))
        common = a.factor if b.factor % a.factor == 0 else gcd(a.factor, b.factor)
        a, b = self._wide_plain(a._replace(factor=a.factor // common)), b._replace(factor=b.factor // common)
        low, high = (x + y for x, y in zip(a.span(), self._wide_span(b)))
        leaf = "wide_lift" if b.place.kind != "w" else {1: "wide_add", -1: "wide_sub"}.get(b.factor, "wide_axpy")
        data = None if leaf in ("wide_add", "wide_sub") else b.factor
        return self._emit(leaf, [a, b], data, low, high).times(common)

    def _fold(self, a: _Value, b: _Value = _ZERO) -> _Value:
        return self._emit("fold", [a, b], (a.factor, b.factor), 0, self.machine.stored)

    def _sum(self, a: _Value, b: _Value, is_output: bool) -> _Value:
        a, b = sorted((a, b), key=lambda x: x.factor < 0)
        if is_output:
            return self._fold(a, b)
        sign = -1 if a.factor < 0 else 1
        a, b = a.times(sign), b.times(sign)
        multiple = -(b.factor * b.high // self.machine.p) if b.factor < 0 else 0
        high = a.factor * a.high + (multiple * self.machine.p if multiple else b.factor * b.high)
        if high > self.machine.narrow_limit:
            return self._fold(a, b).times(sign)
        operands = [self._plain(a), self._plain(b._replace(factor=abs(b.factor)))]
        if multiple:
            operands.append(_Value(Place("multiple", multiple), 0, 0))
        return self._emit("sub" if multiple else "add", operands, None, 0, high).times(sign)

    def _plain(self, x: _Value) -> _Value:
        """The same single-width value, with factor 1."""
        if x.factor == 1:
            return x
        if x.factor < 0 or x.factor * x.high > self.machine.narrow_limit:
            return self._fold(x)
        leaf, operands, data = ("add", [x, x], None) if x.factor == 2 else ("scale", [x], x.factor)
        return self._emit(leaf, operands, data, 0, x.factor * x.high)

    def _stored(self, x: _Value) -> _Value:
        return x if x.factor == 1 and x.high <= self.machine.stored else self._fold(x)


def _fuse_subtractions(code: list[Instruction]) -> list[Instruction]:
    """Turn Karatsuba's ``a - b - c`` into one leaf."""
    reads = Counter(source for instruction in code for source in instruction.sources)
    by_target: dict[Place, Instruction] = {}
    for instruction in code:
        first = by_target.get(instruction.sources[0])
        if instruction.leaf == "wide_sub" and first and first.leaf == "wide_sub" and reads[first.target] == 1:
            del by_target[first.target]
            instruction = Instruction("wide_sub2", instruction.target, (*first.sources, instruction.sources[1]))
        by_target[instruction.target] = instruction
    return list(by_target.values())
