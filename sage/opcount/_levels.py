r"""
Operation counts at a level of the tower, as papers give them: so many in Fp2, and so many more in Fp.

EXAMPLES:

An inversion in Fp12 takes 25 products and 9 squares in Fp2::

    sage: from pairforge.fields._construct import default_tower
    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: from pairforge.opcount._levels import count_at
    sage: K = default_tower(Level.prime_field(2^127 - 1), 12, 6)
    sage: counts, rest = count_at(kernel(lambda f: 1 / f).traced(Variable(K)), K.levels[1])
    sage: counts.mul, counts.sqr, counts.red, counts.inv, rest.mul
    (25, 9, 16, 1, 0)
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..fields._element import Constant, Element
from ..fields._tower import Level
from ._count import Counts, count, count_graph, kernel_calls
from ._formula import Function
from ._graph import Graph, Node, run_node, run_operation, trace
from ._lazy import plan_reductions

#: What is known of an operand: a constant, the level of a variable, or a level and the outlines of its parts.
Outline = Any


def count_at(function: Function, level: Level) -> tuple[Counts, Counts]:
    """
    The operations of the level that one call makes, and in Fp those that are not a whole operation of it.

    The second takes products by an element of a lower level or by a sparse constant, and Frobenius maps.
    """
    if level.below is None:
        return count(function), Counts()
    whole, rest = Counts(), Counts()
    for kernel, times in kernel_calls(function).items():
        first, second = _count_graph_at(_with_plain_squares(kernel.graph.expanded(level), level), level)
        whole, rest = whole + first * times, rest + second * times
    return whole, rest


def _with_plain_squares(graph: Graph, level: Level) -> Graph:
    """The graph with each ``double_product`` as the squares that scalar code takes for it."""

    def step(_: int, node: Node, x: Sequence[Element]) -> Element:
        return (x[0] + x[1]) ** 2 - x[0] ** 2 - x[1] ** 2 if node.op == "double_product" else run_node(node, x)

    return trace(lambda *inputs: graph.evaluate(inputs, step), graph.inputs, level)


def _count_graph_at(graph: Graph, level: Level) -> tuple[Counts, Counts]:
    whole, rest = Counts(), Counts()
    operations = Counter(
        (node.op, node.level, node.data, tuple(_outline(graph, i) for i in node.operands))
        for node in graph.nodes
        if node.op not in ("input", "constant", "join", "part", "reduced")
    )
    for (op, at, data, outlines), times in operations.items():
        in_fp = _in_fp(op, at, data, outlines)
        products = in_fp.mul + in_fp.sqr
        if at is not level or op == "frobenius":
            rest += in_fp * times
        elif not products and all(x is level or isinstance(x, Constant) for x in outlines):
            whole += Counts(add=times)
        elif products and in_fp.mul >= _in_fp(op, at, data, (level,) * len(outlines)).mul:
            whole += Counts(**{{"mul": "mul", "square": "sqr", "inverse": "inv"}[op]: times})
        else:
            rest += in_fp * times
    reduced = [graph.nodes[i].level for i in plan_reductions(graph).reduced]
    lower = sum(x.dimension for x in reduced if x is not level)
    return whole + Counts(red=reduced.count(level)), rest + Counts(red=lower)


def _outline(graph: Graph, index: int) -> Outline:
    node = graph.nodes[index]
    if node.op == "join":
        parts = tuple(_outline(graph, i) for i in node.operands)
        return node.level if all(part is node.level.base for part in parts) else (node.level, parts)
    return node.data if node.op == "constant" else node.level


def _in_fp(op: str, level: Level, data: Any, outlines: Sequence[Outline]) -> Counts:
    """What one operation costs in Fp, without the reductions of its result, which the level's own plan counts."""

    def variables(outline: Outline) -> list[Level]:
        if isinstance(outline, tuple):
            return [x for part in outline[1] for x in variables(part)]
        return [outline] if isinstance(outline, Level) else []

    def operand(outline: Outline, stream: Iterator[Element]) -> Element:
        if isinstance(outline, tuple):
            return outline[0].join([operand(part, stream) for part in outline[1]])
        return next(stream) if isinstance(outline, Level) else outline

    def function(*inputs: Element) -> list[Element]:
        stream = iter(inputs)
        return [run_operation(op, level, [operand(outline, stream) for outline in outlines], data)]

    graph = trace(function, [x for outline in outlines for x in variables(outline)]).expanded(level.prime)
    counts = count_graph(graph)
    return counts + Counts(red=-counts.red) if op == "mul" or op == "square" else counts
