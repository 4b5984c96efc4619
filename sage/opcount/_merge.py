r"""
Merging the nodes of a graph over Fp that are equal, or equal but for their sign.

Tracing merges only nodes that are written alike. Here each node is a linear form in the products, so
``(-a) b`` is found to be ``-(a b)``. Lowering then has no product left to merge, and the counts are those of the C.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._graph import trace
    sage: from pairforge.opcount._merge import merged
    sage: graph = trace(lambda a, b: [(a - b) * (b - a), (a + b) - a], [Level.prime_field(103)] * 2)
    sage: [node.op for node in merged(graph).nodes]
    ['input', 'input', 'sub', 'square', 'neg']
"""

from collections.abc import Hashable, Iterable
from typing import Any

from ..fields._element import Element, is_zero
from ._graph import Graph, Node, run_node, trace
from ._lazy import is_product, small_factor

#: Pairs of an atom's number and its coefficient, in order.
Form = tuple[tuple[int, int], ...]

_COEFFICIENTS = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}


def merged(graph: Graph) -> Graph:
    """The same function, with nothing computed twice."""
    return trace(lambda *inputs: _Merger(graph).run(inputs), graph.inputs, graph.inputs[0].prime)


def _combination(terms: Iterable[tuple[int, Form]]) -> Form:
    total: dict[int, int] = {}
    for factor, form in terms:
        for atom, coefficient in form:
            total[atom] = total.get(atom, 0) + factor * coefficient
    return tuple(sorted(item for item in total.items() if item[1]))


class _Merger:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._forms: list[Form] = []
        self._atoms: dict[Hashable, int] = {}
        #: For each node, the first node that equals it up to sign, and that sign.
        self._first: list[tuple[int, int]] = []
        self._by_form: dict[Form, tuple[int, int]] = {}

    def run(self, inputs: Any) -> list[Element]:
        values: list[Element] = []
        for index, node in enumerate(self.graph.nodes):
            form = self._form(index, node)
            sign = -1 if form and form[0][1] < 0 else 1
            first, first_sign = self._by_form.setdefault(
                form if sign > 0 else _combination([(-1, form)]), (index, sign)
            )
            if not form:
                value: Element = node.level.constant(0)
            elif first != index:
                value = values[first] * (sign * first_sign)
            else:
                value = inputs[node.data] if node.op == "input" else self._computed(node, values)
            values.append(value)
            self._forms.append(() if is_zero(value) else form)
            self._first.append((first, sign * first_sign))
        return [values[i] for i in self.graph.outputs]

    def _computed(self, node: Node, values: list[Element]) -> Element:
        if is_product(self.graph, node):
            (a, a_sign), (b, b_sign) = self._first[node.operands[0]], self._first[node.operands[-1]]
            if a == b:
                return values[a] ** 2 * (a_sign * b_sign)
        return run_node(node, [values[i] for i in node.operands])

    def _form(self, index: int, node: Node) -> Form:
        if node.op in _COEFFICIENTS:
            return _combination(zip(_COEFFICIENTS[node.op], (self._forms[i] for i in node.operands)))
        if scaled := small_factor(self.graph, node):
            return _combination([(scaled[0].signed()[0], self._forms[scaled[1]])])
        key: Hashable = index
        sign = 1
        if node.op == "constant":
            value = node.data.signed()[0]
            key, sign = ("constant", abs(value)), (value > 0) - (value < 0)
        elif is_product(self.graph, node):
            (a, a_sign), (b, b_sign) = self._first[node.operands[0]], self._first[node.operands[-1]]
            key, sign = ("product", min(a, b), max(a, b)), a_sign * b_sign
        return ((self._atoms.setdefault(key, len(self._atoms)), sign),) if sign else ()
