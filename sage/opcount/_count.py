r"""
Operation counts, read off the graphs.

EXAMPLES::

    sage: from pairforge.fields._construct import default_tower
    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._count import count_graph
    sage: from pairforge.opcount._graph import trace
    sage: K = default_tower(Level.prime_field(2^127 - 1), 12, 6)
    sage: counts = count_graph(trace(lambda a, b: [a * b], [K, K]).expanded(K.prime))
    sage: counts.mul, counts.red
    (54, 12)
"""

from __future__ import annotations

from dataclasses import astuple, dataclass

from ._formula import Function, Kernel
from ._graph import Graph
from ._lazy import is_product, plan_reductions, small_factor
from ._routine import Routine


@dataclass(frozen=True)
class Counts:
    """Unreduced products and squares, reductions, additions and inversions."""

    mul: int = 0
    sqr: int = 0
    red: int = 0
    add: int = 0
    inv: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(*(a + b for a, b in zip(astuple(self), astuple(other))))

    def __mul__(self, times: int) -> Counts:
        return Counts(*(a * times for a in astuple(self)))


def count_graph(graph: Graph) -> Counts:
    """Count a graph over Fp. A negation or a small multiple counts as one addition, of either width."""
    products = [node.op for node in graph.nodes if is_product(graph, node)]
    return Counts(
        mul=products.count("mul"),
        sqr=products.count("square"),
        red=len(plan_reductions(graph).reduced),
        add=sum(node.op in ("add", "sub", "neg") or bool(small_factor(graph, node)) for node in graph.nodes),
        inv=sum(node.op == "inverse" for node in graph.nodes),
    )


def count(function: Function) -> Counts:
    """The operations in Fp that one call makes."""
    if isinstance(function, Routine):
        return sum((count(kernel) * times for kernel, times in function.kernel_calls().items()), Counts())
    assert isinstance(function, Kernel)
    return count_graph(function.over_fp)
