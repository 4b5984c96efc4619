r"""
Lazy reduction: which values of a graph stay double-width, and which are reduced.

A product is double-width. So is a sum or small multiple of products, unless all of them are reduced anyway.
A value is reduced where a product, an inversion or an output reads it.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._graph import trace
    sage: from pairforge.opcount._lazy import plan_reductions
    sage: Fp = Level.prime_field(2^127 - 1)
    sage: len(plan_reductions(trace(lambda a, b, c: [a * b - 3 * c^2], [Fp] * 3)).reduced)
    1
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..fields._element import Constant, Element
from ._graph import Graph, Node, run_node


class ReductionPlan(NamedTuple):
    wide: set[int]
    reduced: set[int]


def small_factor(graph: Graph, node: Node) -> tuple[Constant, int] | None:
    """For a product by a small constant: the constant, and the other operand."""
    if node.op == "mul":
        for factor, other in (node.operands, node.operands[::-1]):
            if graph.nodes[factor].op == "constant" and graph.nodes[factor].data.is_small():
                return graph.nodes[factor].data, other
    return None


def is_product(graph: Graph, node: Node) -> bool:
    return node.op in ("square", "double_product") or (node.op == "mul" and not small_factor(graph, node))


def plan_reductions(graph: Graph) -> ReductionPlan:
    needed = set(graph.outputs)
    for node in graph.nodes:
        if is_product(graph, node) or node.op in ("inverse", "reduced", "frobenius"):
            needed.update(node.operands)
    wide: set[int] = set()
    for index, node in enumerate(graph.nodes):
        if is_product(graph, node) or any(i in wide and i not in needed for i in node.operands):
            wide.add(index)
    return ReductionPlan(wide, wide & needed)


def run_eagerly(graph: Graph, inputs: Sequence[Element]) -> list[Element]:
    """Run a graph with each of its products reduced at once: what lazy reduction is compared with."""

    def step(_: int, node: Node, operands: Sequence[Element]) -> Element:
        result = run_node(node, operands)
        return result.reduced() if is_product(graph, node) else result

    return graph.evaluate(inputs, step)
