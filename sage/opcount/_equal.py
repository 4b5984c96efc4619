r"""
Proving two graphs equal, as rational functions of their inputs.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._equal import prove_same
    sage: from pairforge.opcount._graph import trace
    sage: Fp2 = Level.prime_field(103).extension(2, -1)
    sage: prove_same(trace(lambda z: [1 / z], [Fp2]), trace(lambda z: [z.conjugate() / (z * z.conjugate())], [Fp2]))
    sage: prove_same(trace(lambda z: [z], [Fp2]), trace(lambda z: [z.conjugate()], [Fp2]))
    Traceback (most recent call last):
    ...
    CheckError: the formulas differ: result 0 is [..., ...] and [..., ...] at the arguments [..., ...]
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from .._errors import CheckError, InputError, require
from ..fields._absolute import absolute, to_sage
from ..fields._element import Constant, as_constant
from ..fields._tower import Level
from ._graph import Graph, Node, trace
from ._prove import free_variables, in_ideal

#: A product of polynomials with more pairs of terms than this would take minutes.
_LARGEST_PRODUCT = 10**6


class _Fraction(NamedTuple):
    top: Any
    bottom: Any


class _ZeroInverted(Exception):
    pass


def prove_same(first: Graph, second: Graph, hypotheses: Graph | None = None) -> None:
    """
    Prove that two graphs give the same results wherever the outputs of ``hypotheses`` are 0 and no 0 is inverted.

    The proof runs over the highest level whose elements none of the graphs takes apart.
    """
    if hypotheses is None:
        _look_for_a_witness(first, second)
    errors = trace(lambda *x: [a - b for a, b in zip(first.evaluate(x), second.evaluate(x))], first.inputs)
    graphs = [errors] if hypotheses is None else [errors, hypotheses]
    top = max((node.level for graph in graphs for node in graph.nodes), key=lambda level: level.dimension)
    for ground in reversed(top.levels):
        expanded = [graph.expanded(ground) for graph in graphs]
        if not any(node.op in ("part", "frobenius") for graph in expanded for node in graph.nodes):
            break
    differences, *relations = (_numerators(graph, ground) for graph in expanded)
    if relations and any(relations[0]):
        require(in_ideal(differences, relations[0]), "the hypotheses were not found to make the formulas equal")
    else:
        require(not any(differences), "the formulas differ as polynomials")


def _look_for_a_witness(first: Graph, second: Graph) -> None:
    random = Random(0)
    x = [level.constant([random.randrange(level.p) for _ in range(level.dimension)]) for level in first.inputs]

    def results(graph: Graph) -> list[Constant]:
        values = graph._replace(outputs=range(len(graph.nodes))).evaluate(x)
        if any(node.op == "inverse" and not value for node, value in zip(graph.nodes, values)):
            raise _ZeroInverted
        return [values[i] for i in graph.outputs]

    try:
        pairs = list(zip(results(first), results(second)))
    except _ZeroInverted:
        return
    for index, (a, b) in enumerate(pairs):
        if as_constant(a - b):
            arguments = ", ".join(str(list(y.values)) for y in x)
            raise CheckError(
                f"the formulas differ: result {index} is {list(a.values)} and {list(b.values)}"
                f" at the arguments {arguments}"
            )


def _times(a: Any, b: Any) -> Any:
    if len(a.dict()) * len(b.dict()) > _LARGEST_PRODUCT:
        raise InputError("the formulas are too large to expand: compare their parts one at a time")
    return a * b


def _numerators(graph: Graph, ground: Level) -> list[Any]:
    variables = free_variables(ground, max(len(graph.inputs), 2))
    ring, basis = variables[0].parent(), absolute(ground).basis
    one = ring.one()

    def plus(a: _Fraction, b: _Fraction, factor: Any) -> _Fraction:
        if a.bottom == b.bottom:
            return _Fraction(a.top + factor * b.top, a.bottom)
        return _Fraction(_times(a.top, b.bottom) + factor * _times(b.top, a.bottom), _times(a.bottom, b.bottom))

    def step(_: int, node: Node, x: Sequence[_Fraction]) -> _Fraction:
        if node.op == "constant":
            return _Fraction(ring(to_sage(ground.constant(node.data))), one)
        a, b = x[0], x[-1]
        if node.op == "join":
            for i, part in enumerate(x[1:], 1):
                a = plus(a, part, basis[i * node.level.base.dimension])
            return a
        if node.op in ("add", "sub"):
            return plus(a, b, 1 if node.op == "add" else -1)
        if node.op == "inverse":
            require(a.top, "a formula inverts a value that is always 0")
            return _Fraction(a.bottom, a.top)
        if node.op in ("neg", "reduced"):
            return _Fraction(-a.top, a.bottom) if node.op == "neg" else a
        product = _times(a.top, b.top)
        return _Fraction(2 * product if node.op == "double_product" else product, _times(a.bottom, b.bottom))

    return [value.top for value in graph.evaluate([_Fraction(x, one) for x in variables], step)]
