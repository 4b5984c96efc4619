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

from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields
from math import inf

from .._errors import InputError
from ._formula import Function, Kernel
from ._graph import Graph
from ._lazy import is_product, plan_reductions, small_factor
from ._routine import Routine


@dataclass(frozen=True)
class Counts:
    r"""
    Unreduced products ``mul`` and squares ``sqr``, reductions ``red``, additions ``add`` and inversions ``inv``.

    EXAMPLES::

        sage: from pairforge.costs import Counts
        sage: Counts(mul=3, red=2) * 2 + Counts(inv=1)
        Counts(mul=6, sqr=0, red=4, add=0, inv=1)
    """

    mul: int = 0
    sqr: int = 0
    red: int = 0
    add: int = 0
    inv: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(*(a + b for a, b in zip(vars(self).values(), vars(other).values())))

    def __mul__(self, times: int) -> Counts:
        return Counts(*(a * int(times) for a in vars(self).values()))


@dataclass(frozen=True)
class Ratios:
    r"""
    A cost model: what each of the :class:`Counts` costs in Fp, in any one unit.

    The defaults are in unreduced products, and are near the scalar back ends' estimates for a prime of six words.

    EXAMPLES::

        sage: from pairforge.costs import Ratios
        sage: Ratios(sqr=4/5, inv=30)
        Ratios(mul=1.0, sqr=0.8, red=1.4, add=0.2, inv=30.0)
        sage: Ratios(add=-1)
        Traceback (most recent call last):
        ...
        InputError: the cost of add must be a finite number that is not negative, and is -1
    """

    mul: float = 1.0
    sqr: float = 1.0
    red: float = 1.4
    add: float = 0.2
    inv: float = 115.0

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self)):
            given = getattr(self, name)
            try:
                value = float(given)
            except (TypeError, ValueError, OverflowError):
                value = inf
            if not 0 <= value < inf:
                raise InputError(f"the cost of {name} must be a finite number that is not negative, and is {given}")
            object.__setattr__(self, name, value)
        if not self.mul:
            raise InputError("the cost of mul must be above 0")

    def cost(self, counts: Counts) -> float:
        r"""
        Return the cost of these operations in Fp.

        EXAMPLES::

            sage: from pairforge.costs import Counts, Ratios
            sage: Ratios(red=1/2).cost(Counts(mul=3, red=2))
            4.0
        """
        return sum(n * weight for n, weight in zip(astuple(counts), astuple(self)))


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


def kernel_calls(function: Function) -> Mapping[Kernel, int]:
    """How often each kernel runs in one call."""
    if isinstance(function, Routine):
        return function.kernel_calls()
    assert isinstance(function, Kernel)
    return {function: 1}


def count(function: Function) -> Counts:
    """The operations in Fp that one call makes."""
    return sum((_count_kernel(kernel) * times for kernel, times in kernel_calls(function).items()), Counts())


def _count_kernel(kernel: Kernel) -> Counts:
    cache = kernel.graph.inputs[0].prime.cache
    if ("counts", kernel) not in cache:
        cache["counts", kernel] = count_graph(kernel.over_fp)
    return cache["counts", kernel]
