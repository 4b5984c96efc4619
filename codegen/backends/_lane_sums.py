r"""
A kernel as sums of products of small linear forms, which is the shape that lanes need.

The graph is run on quadratic forms. A *source* is a value that lanes hold: an input, a constant, an inverse,
or a sum of products with one reduction. A *form* is a small integer combination of sources. A tower product
is left open until something multiplies it, or two things read it, so that additions join its sums for free.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import gcd, isqrt
from typing import Any, NamedTuple

from ...fields._element import Constant, Element, as_constant, map_leaves
from ...fields._tower import Level
from ...opcount._graph import Graph, Node, run_node

Form = tuple[tuple[int, int], ...]
Product = tuple[Form, Form]
Quadratic = dict[tuple[int, int], int]


class Source(NamedTuple):
    """``data`` is the position of an ``"input"``, a ``"constant"``, the form of an ``"inverse"``, or the
    products of a ``"sum"``."""

    kind: str
    data: Any

    def forms(self) -> list[Form]:
        if self.kind == "sum":
            return [form for product in self.data for form in product]
        return [self.data] if self.kind == "inverse" else []


class Sums(NamedTuple):
    sources: list[Source]
    outputs: list[Form]


def is_plain(form: Form) -> bool:
    return len(form) == 1 and form[0][1] == 1


def to_sums(graph: Graph, small: int) -> Sums:
    """Constants up to ``small`` become coefficients of forms. Larger ones are sources."""
    algebra = _Algebra(graph.inputs[0].prime, small)
    users = graph.users()

    def step(index: int, node: Node, operands: list[Element]) -> Element:
        is_linear = any(isinstance(x, Constant) and x.is_small(small) for x in operands)
        if node.op in ("mul", "square", "double_product") and not is_linear:
            operands = [map_leaves(algebra.as_atom, x) for x in operands]
        value = 2 * (operands[0] * operands[1]) if node.op == "double_product" else run_node(node, operands)
        readers = {-2 if user >= 0 and graph.nodes[user].op == "part" else user for user in users[index]}
        return map_leaves(algebra.closed, value) if len(readers) > 1 else value

    inputs, position = [], 0
    for level in graph.inputs:
        inputs.append(level.assemble([algebra.source("input", position + i) for i in range(level.dimension)]))
        position += level.dimension
    results = [c for x in graph.evaluate(inputs, step) for c in x.coefficients(algebra.level)]
    outputs = [algebra.form(algebra.closed(c).linear.items()) for c in results]
    return Sums(algebra.factored(), outputs)


class _Term(Element):
    """A quadratic form plus a linear form, in atoms. An atom is a form that is multiplied as a whole."""

    __slots__ = ("algebra", "linear", "quadratic")

    def __init__(self, algebra: _Algebra, quadratic: Quadratic, linear: dict[int, int]) -> None:
        self.level, self.algebra, self.quadratic, self.linear = algebra.level, algebra, quadratic, linear

    def performs(self, level: Level) -> bool:
        return level is self.level

    def scaled(self, n: int) -> _Term:
        return _Term(self.algebra, _combined({}, self.quadratic, n), _combined({}, self.linear, n))

    def perform(self, op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
        algebra = self.algebra
        if op == "neg":
            return self.scaled(-1)
        if op == "reduced":
            return algebra.closed(self)
        if op == "inverse":
            return algebra.source("inverse", algebra.form(algebra.closed(self).linear.items()))
        if op in ("add", "sub"):
            (a, b), sign = map(algebra.term, operands), 1 if op == "add" else -1
            return _Term(algebra, _combined(a.quadratic, b.quadratic, sign), _combined(a.linear, b.linear, sign))
        for x in operands:
            if isinstance(x, Constant) and x.is_small(algebra.small):
                return self.scaled(x.signed()[0])
        product: Quadratic = defaultdict(int)
        for i, m in algebra.closed(operands[0]).linear.items():
            for j, n in algebra.closed(operands[-1]).linear.items():
                product[min(i, j), max(i, j)] += m * n
        return _Term(algebra, _combined({}, product, 2 if op == "double_product" else 1), {})


def _combined(a: dict[Any, int], b: dict[Any, int], n: int) -> dict[Any, int]:
    """``a + n b``, without zero entries."""
    total = dict(a)
    for key, value in b.items():
        total[key] = total.get(key, 0) + n * value
        if not total[key]:
            del total[key]
    return total


class _Algebra:
    def __init__(self, level: Level, small: int) -> None:
        self.level, self.small = level, small
        self._sources: dict[Source, int] = {}
        self._atom_of: dict[Form, int] = {}
        self._atoms: list[Form] = []

    def _atom(self, form: Form, coefficient: int) -> _Term:
        if form not in self._atom_of:
            self._atom_of[form] = len(self._atoms)
            self._atoms.append(form)
        return _Term(self, {}, {self._atom_of[form]: coefficient})

    def source(self, kind: str, data: Any) -> _Term:
        return self._atom(((self._sources.setdefault(Source(kind, data), len(self._sources)), 1),), 1)

    def term(self, x: Element) -> _Term:
        if isinstance(x, _Term):
            return x
        return self.source("constant", as_constant(x)) if x else _Term(self, {}, {})

    def form(self, linear: Iterable[tuple[int, int]]) -> Form:
        """A combination of atoms, as a combination of sources."""
        total: dict[int, int] = {}
        for atom, coefficient in linear:
            total = _combined(total, dict(self._atoms[atom]), coefficient)
        return tuple(sorted(total.items()))

    def closed(self, x: Element) -> _Term:
        """The same value with its products reduced, so that it is linear."""
        x = self.term(x)
        if not x.quadratic:
            return x
        content = gcd(*x.quadratic.values())
        if x.linear and all(c < 0 for c in x.quadratic.values()):
            content = -content
        total = self.source("sum", tuple(sorted((key, c // content) for key, c in x.quadratic.items())))
        return _Term(self, {}, _combined(x.linear, total.linear, content))

    def as_atom(self, x: Element) -> _Term:
        form = self.form(self.closed(x).linear.items())
        if not form:
            return _Term(self, {}, {})
        content = gcd(*(c for _, c in form)) * (1 if form[0][1] > 0 else -1)
        return self._atom(tuple((source, c // content) for source, c in form), content)

    def factored(self) -> list[Source]:
        """Write each sum with few products, preferring the forms that other sums can share."""
        choices = {
            index: [
                [[(self.form(a), self.form(b)) for a, b in option] for option in _factorings(component)]
                for component in _components(dict(source.data))
            ]
            for source, index in self._sources.items()
            if source.kind == "sum"
        }

        def needs(option: list[Product]) -> set[Form]:
            return {form for product in option for form in product if not is_plain(form)}

        demand = Counter(
            f for parts in choices.values() for options in parts for f in set().union(*map(needs, options))
        )
        chosen: set[Form] = set()
        sources = list(self._sources)
        for index, parts in choices.items():
            products = []
            for options in parts:
                best = min(options, key=lambda o: (len(o), sum(1 / demand[f] for f in sorted(needs(o) - chosen))))
                chosen |= needs(best)
                products += [product for product in best if all(product)]
            sources[index] = Source("sum", products)
        return sources


def _components(quadratic: Quadratic) -> list[Quadratic]:
    """Split into parts with no atom in common, but keep a difference of two squares together."""
    part_of: dict[int, Quadratic] = {}
    for (i, j), c in quadratic.items():
        part = part_of.setdefault(i, {})
        other = part_of.get(j, part)
        if other is not part:
            part.update(other)
            part_of.update({atom: part for key in other for atom in key})
        part[i, j], part_of[j] = c, part
    parts: list[Quadratic] = []
    for part in {id(part): part for part in part_of.values()}.values():
        partner = next((other for other in parts if len(other) == len(part) == 1 and _split(other | part)), None)
        if partner is None:
            parts.append(part)
        else:
            partner.update(part)
    return parts


def _split(quadratic: Quadratic) -> Product | None:
    """``a x^2 + b x y + c y^2`` as one product over the integers, if it is one."""
    atoms = sorted({atom for key in quadratic for atom in key})
    if len(atoms) != 2:
        return None
    x, y = atoms
    a, b, c = (quadratic.get(key, 0) for key in ((x, x), (x, y), (y, y)))
    discriminant = b * b - 4 * a * c
    if not a or not c or discriminant < 0 or isqrt(discriminant) ** 2 != discriminant:
        return None
    m, n = 2 * a, b + isqrt(discriminant)
    m, n = m // gcd(m, n), n // gcd(m, n)
    return ((x, m), (y, n)), ((x, a // m), (y, c // n))


def _factorings(quadratic: Quadratic) -> list[list[Product]]:
    whole = _split(quadratic)
    options = [[whole]] if whole else [_cover(quadratic, 1), _cover(quadratic, -1)]
    return [list(map(_balanced, option)) for option in options]


def _balanced(product: Product) -> Product:
    """Share a large coefficient between the factors, to keep the limbs of both small."""
    first, second = product
    content = gcd(*(c for _, c in second))
    share = max(n for n in range(1, min(isqrt(content), 2**10) + 1) if content % n == 0) if content > 128 else 1
    return tuple((atom, c * share) for atom, c in first), tuple((atom, c // share) for atom, c in second)


def _cover(quadratic: Quadratic, direction: int) -> list[Product]:
    """Take out the atom that divides the most monomials, until none is left."""
    rest = dict(quadratic)
    products: list[Product] = []
    while rest:
        degrees = Counter(atom for key in rest for atom in set(key))
        atom = max(degrees, key=lambda x: (degrees[x], -direction * x))
        cofactor = tuple((i + j - atom, rest.pop((i, j))) for i, j in list(rest) if atom in (i, j))
        products.append((((atom, 1),), cofactor))
    return products
