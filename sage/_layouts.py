r"""
The bases in which libraries write an element of Fp^k: a tower, and an order of its coefficients.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge._layouts import layouts
    sage: towers = {x.tower: x for x in layouts(pairforge.curve("bn:1")._parameters.tower) if x.order == "lowest first"}
    sage: towers["2-4-12"].monomials[:6]
    ['1', 'u', 'w^3', 'u*w^3', 'w', 'u*w']
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import prod
from operator import mul
from typing import Any, NamedTuple

from .fields._absolute import absolute
from .fields._tower import Level

LOWEST_FIRST, HIGHEST_FIRST = "lowest first", "highest first"
INNER_REVERSED = "lowest first, but highest first within the first level"
OUTER_REVERSED = "highest first, but lowest first within the first level"


class Layout(NamedTuple):
    """``tower`` lists the degrees of its fields over Fp. ``monomials`` names the elements of ``basis``."""

    tower: str
    order: str
    monomials: list[str]
    basis: list[Any]

    def element(self, coefficients: Sequence[int]) -> Any:
        return sum(c * b for c, b in zip(coefficients, self.basis))


class _Step(NamedTuple):
    """A level of a tower adjoins ``root``, which is the generator ``letter`` to the ``power``."""

    degree: int
    root: Any
    letter: str
    power: int = 1


def layouts(top: Level) -> list[Layout]:
    """The curve's own first, then those of the other towers that its top generator gives."""
    found: dict[tuple[Any, ...], Layout] = {}
    for steps in _towers(top):
        name = "-".join(map(str, accumulate((step.degree for step in steps), mul)))
        for order in (LOWEST_FIRST, HIGHEST_FIRST, INNER_REVERSED, OUTER_REVERSED):
            layout = Layout(name, order, *_basis(steps, order))
            found.setdefault(tuple(layout.basis), layout)
    return list(found.values())


def _towers(top: Level) -> Iterator[list[_Step]]:
    field = absolute(top)
    own = [_Step(level.degree, field.basis[level.base.dimension], level.letter) for level in top.levels[1:]]
    yield own
    generator = own[-1].root
    for kept, base in reversed(list(enumerate(top.levels[:-1]))):
        degree = top.dimension // base.dimension
        is_binomial = not any(field.coefficients(generator**degree)[base.dimension :])
        for degrees in _factorizations(degree) if is_binomial else [[degree]]:
            powers = [prod(degrees[i + 1 :]) for i in range(len(degrees))]
            yield own[:kept] + [_Step(d, generator**n, top.letter, n) for d, n in zip(degrees, powers)]


def _factorizations(n: int) -> list[list[int]]:
    """As ordered products, the shortest first."""
    found = [[d, *rest] for d in range(2, n + 1) if n % d == 0 for rest in _factorizations(n // d)]
    return sorted(found, key=len) or [[]]


def _basis(steps: Sequence[_Step], order: str) -> tuple[list[str], list[Any]]:
    terms: list[tuple[dict[str, int], Any]] = [({}, steps[0].root.parent().one())]
    for index, step in enumerate(steps):
        descending = order in (HIGHEST_FIRST, OUTER_REVERSED if index else INNER_REVERSED)
        powers = [(i * step.power, step.root**i) for i in range(step.degree)][:: -1 if descending else 1]
        terms = [(e | {step.letter: e.get(step.letter, 0) + n}, x * power) for n, power in powers for e, x in terms]
    names = ["*".join(name + f"^{n}" * (n > 1) for name, n in exponents.items() if n) for exponents, _ in terms]
    return [name or "1" for name in names], [x for _, x in terms]
