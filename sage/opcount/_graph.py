r"""
The graph of a formula: tower operations as nodes.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._graph import trace
    sage: Fp2 = Level.prime_field(103).extension(2, -1)
    sage: graph = trace(lambda a, b: [a * b], [Fp2, Fp2])
    sage: [node.op for node in graph.nodes]
    ['input', 'input', 'mul']
    sage: sum(node.op == "mul" for node in graph.expanded(Fp2.prime).nodes)
    3
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..fields._element import Element, apply, as_constant
from ..fields._tower import Level

_COMMUTATIVE = ("add", "mul", "double_product")


class Node(NamedTuple):
    """``data`` is an input's position, a constant's value, a Frobenius power or the index of a part."""

    op: str
    level: Level
    operands: tuple[int, ...]
    data: Any


class Graph(NamedTuple):
    """Straight-line code. Every node feeds an output, and comes after its operands."""

    inputs: Sequence[Level]
    nodes: Sequence[Node]
    outputs: Sequence[int]

    def evaluate(self, inputs: Sequence[Any], step: Callable[..., Any] | None = None) -> list[Any]:
        """Run on the inputs. ``step(index, node, operands)`` replaces the usual meaning of the operations."""
        values: list[Any] = []
        for index, node in enumerate(self.nodes):
            operands = [values[i] for i in node.operands]
            if node.op == "input":
                values.append(inputs[node.data])
            else:
                values.append(step(index, node, operands) if step else run_node(node, operands))
        return [values[i] for i in self.outputs]

    def expanded(self, ceiling: Level) -> Graph:
        """The same function with no node above ``ceiling``. Inputs and outputs are split to match."""

        def lowered(level: Level) -> Level:
            return level if level.dimension <= ceiling.dimension else ceiling

        def widths(level: Level) -> int:
            return level.dimension // lowered(level).dimension

        def function(*pieces: Element) -> list[Element]:
            stream = iter(pieces)
            inputs = [level.assemble([next(stream) for _ in range(widths(level))]) for level in self.inputs]
            return [c for x in self.evaluate(inputs) for c in x.coefficients(lowered(x.level))]

        levels = [lowered(level) for level in self.inputs for _ in range(widths(level))]
        return trace(function, levels, ceiling)

    def users(self) -> list[list[int]]:
        """For each node, the nodes that read it. An output counts as the reader -1."""
        users: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes):
            for operand in node.operands:
                users[operand].append(index)
        for output in self.outputs:
            users[output].append(-1)
        return users


def run_node(node: Node, operands: Sequence[Element]) -> Element:
    if node.op == "constant":
        return node.data
    return run_operation(node.op, node.level, operands, node.data)


def run_operation(op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
    if op == "join":
        return level.join(operands)
    if op == "part":
        return operands[0].parts()[data]
    return apply(op, *operands, data=data)


def trace(function: Callable[..., Sequence[Element]], inputs: Sequence[Level], ceiling: Level | None = None) -> Graph:
    """The graph of a function from elements of these levels to a list of elements."""
    recorder = _Recorder(ceiling)
    results = function(*(recorder.add(Node("input", level, (), i)) for i, level in enumerate(inputs)))
    outputs = [recorder.index(result) for result in results]
    live = set(outputs)
    for index in reversed(range(len(recorder.nodes))):
        if index in live:
            live.update(recorder.nodes[index].operands)
    renamed = {old: new for new, old in enumerate(sorted(live))}
    nodes = [recorder.nodes[old] for old in renamed]
    nodes = [node._replace(operands=tuple(renamed[i] for i in node.operands)) for node in nodes]
    return Graph(inputs, nodes, [renamed[i] for i in outputs])


class _Recorder:
    def __init__(self, ceiling: Level | None) -> None:
        self.ceiling = ceiling
        self.nodes: list[Node] = []
        self._known: dict[Node, Traced] = {}

    def add(self, node: Node) -> Traced:
        key = node._replace(operands=tuple(sorted(node.operands))) if node.op in _COMMUTATIVE else node
        if key not in self._known:
            self._known[key] = Traced(self, len(self.nodes), node.level)
            self.nodes.append(node)
        return self._known[key]

    def index(self, x: Element) -> int:
        if isinstance(x, Traced):
            return x.index
        return self.add(Node("constant", x.level, (), as_constant(x))).index

    def element(self, index: int) -> Element:
        node = self.nodes[index]
        return node.data if node.op == "constant" else Traced(self, index, node.level)


class Traced(Element):
    """An element that records what is done to it."""

    __slots__ = ("index", "recorder")

    def __init__(self, recorder: _Recorder, index: int, level: Level) -> None:
        self.recorder, self.index, self.level = recorder, index, level

    def performs(self, level: Level) -> bool:
        return self.recorder.ceiling is None or level.dimension <= self.recorder.ceiling.dimension

    def perform(self, op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
        recorder = self.recorder
        if op == "part" and recorder.nodes[self.index].op == "join":
            return recorder.element(recorder.nodes[self.index].operands[data])
        if op == "mul" and operands[0] is operands[1]:
            op, operands = "square", operands[:1]
        if op == "double_product" and level.below is None:
            return 2 * (operands[0] * operands[1])
        if op in ("add", "sub", "neg"):
            simpler = self._without_negation(op, operands)
            if simpler is not None:
                return level.embed(simpler)
        return recorder.add(Node(op, level, tuple(map(recorder.index, operands)), data))

    def _without_negation(self, op: str, operands: Sequence[Element]) -> Element | None:
        """Absorb a negated operand, so that signs cost no operation."""
        first, last = operands[0], operands[-1]
        if (negated := _negation_of(last)) is not None:
            return negated if op == "neg" else first - negated if op == "add" else first + negated
        if op == "add" and (negated := _negation_of(first)) is not None:
            return last - negated
        return None


def _negation_of(x: Element) -> Element | None:
    if not isinstance(x, Traced):
        return None
    node = x.recorder.nodes[x.index]
    return x.recorder.element(node.operands[0]) if node.op == "neg" else None
