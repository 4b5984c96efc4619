r"""
Running formulas on numbers: each kernel's graph becomes a Python function on GMP integers.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._value import Value
    sage: Fp2 = Level.prime_field(103).extension(2, -1)
    sage: z = Value(Fp2, [3, 4])
    sage: (z^2).to_sage() == z.to_sage()^2
    True
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import gmpy2

from ..fields._absolute import absolute
from ..fields._element import Constant, Element
from ..fields._tower import Level
from ._formula import Formula, Kernel, OperandElement, build, levels_of, operands_of, pattern_of
from ._graph import Graph
from ._lazy import plan_reductions

_EXPRESSIONS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "neg": "-{0}",
    "mul": "{0} * {1}",
    "square": "{0} * {0}",
    "inverse": "invert({0}, p) if {0} % p else 0",
    "reduced": "{0}",
}


class Value(OperandElement):
    """An element with known coefficients, on which kernels compute."""

    __slots__ = ("values",)

    def __init__(self, level: Level, values: Sequence[Any]) -> None:
        self.level, self.values = level, values

    @staticmethod
    def from_sage(level: Level, x: Any) -> Value:
        return Value(level, [gmpy2.mpz(c) for c in absolute(level).coefficients(x)])

    def to_sage(self) -> Any:
        return absolute(self.level).element(self.values)

    def call(self, formula: Formula, arguments: Sequence[Any]) -> Any:
        if formula.kind != "kernel":
            return formula.function(*arguments)
        kernel = formula.traced(*pattern_of(arguments))
        cache = self.level.prime.cache
        if kernel not in cache:
            cache[kernel] = _runner(kernel)
        return cache[kernel]([c for operand in operands_of(arguments) for c in operand.values])


def sage_value(x: Element) -> Any:
    """The Sage element for the result of a formula that ran on values."""
    if not isinstance(x, Value | Constant):
        raise TypeError("the element has no known value")
    return absolute(x.level).element(x.values)


def compile_graph(graph: Graph) -> Callable[[Sequence[Any]], list[Any]]:
    """A graph over Fp as a function from integers to reduced integers."""
    reduced = plan_reductions(graph).reduced
    scope = {"p": gmpy2.mpz(graph.inputs[0].p), "invert": gmpy2.invert}
    lines = ["def run(x):"]
    for index, node in enumerate(graph.nodes):
        if node.op == "constant":
            scope[f"v{index}"] = gmpy2.mpz(node.data.signed()[0])
            continue
        operands = [f"v{i}" for i in node.operands]
        text = f"x[{node.data}]" if node.op == "input" else _EXPRESSIONS[node.op].format(*operands)
        lines.append(f" v{index} = ({text}) % p" if index in reduced else f" v{index} = {text}")
    lines.append(f" return [{', '.join(f'v{i}' if i in reduced else f'v{i} % p' for i in graph.outputs)}]")
    # The source is built from node numbers alone: no text of a user's reaches it.
    exec("\n".join(lines), scope)
    return scope["run"]


def _runner(kernel: Kernel) -> Callable[[Sequence[Any]], Any]:
    run = compile_graph(kernel.over_fp)
    spans, start = [], 0
    for level in (level for shape in kernel.results for level in levels_of(shape)):
        spans.append((level, slice(start, start + level.dimension)))
        start += level.dimension

    def call(inputs: Sequence[Any]) -> Any:
        outputs = run(inputs)
        elements = (Value(level, outputs[span]) for level, span in spans)
        results = tuple(build(shape, elements) for shape in kernel.results)
        return results if kernel.returns_tuple else results[0]

    return call
