r"""
Formulas: plain functions, marked with how they are compiled.

- A ``@kernel`` becomes straight-line code.
- A ``@routine`` becomes a list of calls to kernels and routines, with its loops kept.
- A ``@step`` is one kernel for the lanes, which pack its independent products together. Elsewhere it is just
  the kernels that it calls, which keeps scalar code small.

Arguments that hold no variable element (the curve, a digit, a constant) are fixed while tracing, and each
choice of them gives its own code. A named tuple of elements is a *bundle*: one object in C. A formula returns
an element, a bundle, or a plain tuple of those. On Sage's own elements a formula is an ordinary call.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: @kernel
    ....: def cube(x):
    ....:     return x^2 * x
    sage: cube(GF(7)(3))
    6
    sage: [node.op for node in cube.traced(Variable(Level.prime_field(7))).graph.nodes]
    ['input', 'square', 'mul']
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, update_wrapper
from typing import Any

from ..fields._element import Constant, Element
from ..fields._tower import Level
from ._graph import Graph, run_operation, trace
from ._merge import merged


@dataclass(frozen=True)
class Bundle:
    """The shape of a named tuple."""

    kind: Any
    fields: tuple[Shape, ...]


Shape = Level | Bundle


@dataclass(frozen=True)
class Variable:
    """Stands for a run-time argument of this shape."""

    shape: Shape


class Operand:
    """A run-time value outside a kernel. It decides what calling a formula on it means."""

    __slots__ = ()

    @property
    def shape(self) -> Any:
        raise NotImplementedError

    def call(self, formula: Formula, arguments: Sequence[Any]) -> Any:
        raise NotImplementedError


class OperandElement(Operand, Element):
    """An element outside a kernel: each operation on it is a call to a kernel of one node."""

    __slots__ = ()

    @property
    def shape(self) -> Level:
        return self.level

    def performs(self, level: Level) -> bool:
        return True

    def perform(self, op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
        return operation(op, level, data, *operands)


def bundle(kind: Any, *fields: Shape) -> Bundle:
    """The shape of ``kind`` with these fields. One shape alone stands for all of them."""
    return Bundle(kind, fields * len(kind._fields) if len(fields) == 1 else fields)


def levels_of(shape: Shape) -> list[Level]:
    return [shape] if isinstance(shape, Level) else [x for field in shape.fields for x in levels_of(field)]


def size_of(shape: Shape) -> int:
    """The number of Fp coefficients."""
    return sum(level.dimension for level in levels_of(shape))


def shape_of(value: Any) -> Shape:
    if isinstance(value, Element):
        return value.level
    return Bundle(type(value), tuple(map(shape_of, value)))


def build(shape: Shape, elements: Iterator[Any]) -> Any:
    """The value of this shape that takes its elements from the iterator."""
    if isinstance(shape, Level):
        return next(elements)
    return _rebuilt(shape.kind, [build(field, elements) for field in shape.fields])


def flatten(value: Any) -> list[Any]:
    return [x for item in value for x in flatten(item)] if isinstance(value, tuple) else [value]


def substitute(value: Any, function: Callable[[Any], Any]) -> Any:
    """Apply a function to everything inside nested tuples."""
    if isinstance(value, tuple):
        return _rebuilt(type(value), [substitute(item, function) for item in value])
    return function(value)


def _rebuilt(kind: Any, items: list[Any]) -> Any:
    return tuple(items) if kind is tuple else kind(*items)


def operands_of(arguments: Sequence[Any]) -> list[Any]:
    return [x for x in flatten(tuple(arguments)) if isinstance(x, Operand)]


def pattern_of(arguments: Sequence[Any]) -> tuple[Any, ...]:
    """The arguments, with a ``Variable`` for each run-time value."""
    return substitute(tuple(arguments), lambda x: Variable(x.shape) if isinstance(x, Operand) else x)


@dataclass(eq=False)
class Function:
    """A formula, traced for one pattern of arguments."""

    name: str
    summary: str
    parameters: list[tuple[str, Any]]
    results: list[Shape]
    returns_tuple: bool


@dataclass(eq=False)
class Kernel(Function):
    formula: Formula
    pattern: tuple[Any, ...]
    graph: Graph

    @cached_property
    def over_fp(self) -> Graph:
        """The graph with every tower operation split down to Fp."""
        return merged(self.graph.expanded(self.graph.inputs[0].prime))


class Formula:
    """A function with its way of being compiled: ``"kernel"``, ``"step"`` or ``"routine"``."""

    def __init__(self, function: Callable[..., Any], kind: str) -> None:
        self.function, self.kind = function, kind
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        operands = operands_of(arguments)
        return operands[0].call(self, arguments) if operands else self.function(*arguments)

    def parameters(self, pattern: Sequence[Any]) -> list[tuple[str, Any]]:
        """The name and shape of each run-time argument."""
        names = [p.name for p in inspect.signature(self.function).parameters.values()]
        found = []
        for position, argument in enumerate(pattern):
            name = names[min(position, len(names) - 1)]
            found += [(name, x.shape) for x in flatten(argument) if isinstance(x, Variable)]
        taken = [name for name, _ in found]
        return [
            (name + str(taken[:i].count(name)) if taken.count(name) > 1 else name, shape)
            for i, (name, shape) in enumerate(found)
        ]

    def name(self, pattern: Sequence[Any]) -> str:
        """A C identifier: the function's name, and the fixed arguments that have a short label."""
        if self is operation:
            op, level, data, *_ = pattern
            return f"{level}_{op}{'' if data is None else data}".lower()
        labels = [self.function.__name__.strip("_")]
        for argument in pattern:
            if isinstance(argument, int) and not isinstance(argument, bool) and abs(argument) < 100:
                labels.append(str(argument).replace("-", "minus"))
            elif hasattr(argument, "label") and not isinstance(argument, Constant):
                labels.insert(0, argument.label)
        return "_".join(filter(None, labels))

    def summary(self) -> str:
        return "" if self is operation else (inspect.getdoc(self.function) or "").split("\n")[0]

    def cached(self, pattern: tuple[Any, ...], key: Any, make: Callable[[], Any]) -> Any:
        """Keep a trace with the tower that it is over, so that both are freed together."""
        shapes = [x.shape for x in flatten(pattern) if isinstance(x, Variable)]
        cache = levels_of(next(s for s in shapes if isinstance(s, Level | Bundle)))[0].prime.cache
        # Named tuples of different kinds compare equal, so the kinds go into the key.
        full_key = (self, key, pattern, tuple(map(type, pattern)))
        if full_key not in cache:
            cache[full_key] = make()
        return cache[full_key]

    def traced(self, *pattern: Any) -> Kernel:
        """Trace as straight-line code. The run-time arguments are given as ``Variable``."""
        return self.cached(pattern, "kernel", lambda: self._trace(pattern))

    def _trace(self, pattern: tuple[Any, ...]) -> Kernel:
        parameters = self.parameters(pattern)
        returned: list[Any] = []

        def flat(*elements: Element) -> list[Element]:
            stream = iter(elements)
            arguments = substitute(pattern, lambda x: build(x.shape, stream) if isinstance(x, Variable) else x)
            returned.append(self.function(*arguments))
            return flatten(returned[0])

        graph = trace(flat, [level for _, shape in parameters for level in levels_of(shape)])
        several = type(returned[0]) is tuple
        results = [shape_of(value) for value in (returned[0] if several else returned)]
        return Kernel(self.name(pattern), self.summary(), parameters, results, several, self, pattern, graph)


def kernel(function: Callable[..., Any]) -> Formula:
    return Formula(function, "kernel")


def step(function: Callable[..., Any]) -> Formula:
    return Formula(function, "step")


def routine(function: Callable[..., Any]) -> Formula:
    return Formula(function, "routine")


@kernel
def operation(op: str, level: Level, data: Any, *x: Element) -> Element:
    return run_operation(op, level, x, data)


@kernel
def pack(value: Any) -> Any:
    """Gather values into one object."""
    return value


@kernel
def field(index: int, value: Any) -> Any:
    """One field of a bundle."""
    return value[index]
