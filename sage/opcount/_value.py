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
from itertools import accumulate, islice
from typing import Any

import gmpy2

from ..fields._absolute import absolute
from ..fields._element import Constant, Element
from ..fields._tower import Level
from ._formula import Formula, Function, Kernel, OperandElement, build, levels_of, operands_of, pattern_of, size_of
from ._graph import Graph
from ._lazy import plan_reductions
from ._routine import Routine, trace_routine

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
        return _run(formula.traced(*pattern_of(arguments)), arguments)


def run_traced(formula: Formula, *arguments: Any) -> Any:
    """Run a routine on values from its trace, which is quicker when it runs often with the same fixed arguments."""
    return _run(trace_routine(formula, pattern_of(arguments)), arguments)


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


def _run(function: Function, arguments: Sequence[Any]) -> Any:
    operands = operands_of(arguments)
    outputs = iter(_compiled(function, operands[0].level.prime)([c for x in operands for c in x.values]))
    levels = (level for shape in function.results for level in levels_of(shape))
    elements = (Value(level, list(islice(outputs, level.dimension))) for level in levels)
    results = tuple(build(shape, elements) for shape in function.results)
    return results if function.returns_tuple else results[0]


def _compiled(function: Function | None, prime: Level) -> Callable[[Sequence[Any]], list[Any]]:
    """A kernel or routine as a function on the flat list of its coefficients."""
    if function not in prime.cache:
        if isinstance(function, Kernel):
            prime.cache[function] = compile_graph(function.over_fp)
        elif isinstance(function, Routine):
            prime.cache[function] = _compile_routine(function, prime)
        else:
            raise TypeError("a routine that takes digits runs as it is written, and not from its trace")
    return prime.cache[function]


def _compile_routine(routine: Routine, prime: Level) -> Callable[[Sequence[Any]], list[Any]]:
    def spans(values: Sequence[int]) -> list[tuple[int, slice]]:
        ends = list(accumulate((size_of(routine.shapes[i]) for i in values), initial=0))
        return list(zip(values, map(slice, ends, ends[1:])))

    parameters = spans(range(len(routine.parameters)))
    calls = [(_compiled(call.function, prime), call.arguments, spans(call.results)) for call in routine.calls]

    def run(inputs: Sequence[Any]) -> list[Any]:
        values = {i: inputs[span] for i, span in parameters}
        for function, arguments, results in calls:
            outputs = function([c for i in arguments for c in values[i]])
            for i, span in results:
                values[i] = outputs[span]
        return [c for i in routine.outputs for c in values[i]]

    return run
