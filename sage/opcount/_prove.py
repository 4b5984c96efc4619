r"""
Proving a graph: running it on free variables, and comparing polynomials.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._graph import trace
    sage: from pairforge.opcount._prove import in_ideal, polynomials
    sage: Fp2 = Level.prime_field(103).extension(2, -1)
    sage: polynomials(trace(lambda z: [z^2], [Fp2]), Fp2.prime)
    [x0^2 - x1^2, 2*x0*x1]
    sage: real, _, norm, _ = polynomials(trace(lambda z: [z^2, z * z.conjugate() - 1], [Fp2]), Fp2.prime)
    sage: x0 = real.parent().gen()
    sage: in_ideal([real - (2 * x0^2 - 1)], [norm]), in_ideal([real - 2 * x0^2], [norm])
    (True, False)
"""

from collections.abc import Callable, Sequence
from typing import Any

from sage.all import PolynomialRing, pari

from .._errors import require
from ..fields._absolute import absolute, probable_primes
from ..fields._element import RING_OPERATIONS
from ..fields._tower import Level
from ._formula import Kernel, Variable, build, flatten, operation
from ._graph import Graph, Node, trace


@probable_primes()
def free_variables(level: Level, count: int) -> tuple[Any, ...]:
    """The variables of a polynomial ring over Sage's field for the level."""
    return PolynomialRing(
        absolute(level).field, count, [f"x{i}" for i in range(count)], implementation="generic"
    ).gens()


def run_symbolically(
    graph: Graph, level: Level, inputs: Sequence[Any], inverse: Callable[[Any], Any] | None = None
) -> list[Any]:
    """Run on polynomials over Sage's field for ``level``. No node may be above it, or split an element."""
    field, ring = absolute(level), inputs[0].parent()

    def step(_: int, node: Node, operands: list[Any]) -> Any:
        if node.op == "constant":
            return ring(field.element(node.data.values))
        if node.op == "join":
            return sum(x * field.basis[i * node.level.base.dimension] for i, x in enumerate(operands))
        if node.op == "inverse" and inverse is not None:
            return inverse(*operands)
        require(
            node.op in RING_OPERATIONS and node.op != "inverse",
            f"a proof cannot follow the operation {node.op}",
        )
        return RING_OPERATIONS[node.op](*operands)

    return graph.evaluate(inputs, step)


def run_kernel(kernel: Kernel, level: Level, *arguments: Any) -> list[Any]:
    """A kernel's results on polynomials, in their shapes. Only the run-time arguments are given."""
    outputs = iter(run_symbolically(kernel.graph, level, flatten(arguments)))
    return [build(shape, outputs) for shape in kernel.results]


def polynomials(graph: Graph, ground: Level) -> list[Any]:
    """The outputs' coefficients over ``ground``, as polynomials in those of the inputs."""
    expanded = graph.expanded(ground)
    return run_symbolically(expanded, ground, free_variables(ground, len(expanded.inputs)))


def in_ideal(candidates: Sequence[Any], generators: Sequence[Any]) -> bool:
    """Whether each candidate is a combination of the generators, with factors no higher than the degrees need."""
    ring, degree = candidates[0].parent(), max(f.degree() for f in candidates)
    rows, layer = list(generators), [g for g in generators if g]
    while layer := list({g * x for g in layer if g.degree() < degree for x in ring.gens()}):
        rows += layer
    columns = list({key for f in (*rows, *candidates) for key in f.dict()})
    zero = ring.base_ring().zero()

    def rank(polynomials: Sequence[Any]) -> int:
        tables = [f.dict() for f in polynomials]
        return int(
            pari.matrix(len(tables), len(columns), [t.get(key, zero) for t in tables for key in columns]).matrank()
        )

    return not any(candidates) or rank(rows) == rank([*rows, *candidates])


def modulo_curve(f: Any, y: Any, square: Any) -> Any:
    """The remainder of ``f`` modulo ``y^2 = square``, where ``y`` is a variable."""
    ring, position = f.parent(), f.parent().gens().index(y)
    by_degree: dict[int, dict[tuple[int, ...], Any]] = {}
    for key, coefficient in f.dict().items():
        half, odd = divmod(key[position], 2)
        by_degree.setdefault(half, {})[tuple(odd if i == position else e for i, e in enumerate(key))] = coefficient
    return sum((ring(terms) * square**half for half, terms in by_degree.items()), ring.zero())


def prove_over_fp(kernel: Kernel, level: Level, specification: Callable[..., Any]) -> None:
    """
    Prove that the Fp code of a kernel with one result equals ``specification`` in Sage's field for ``level``.

    The specification takes the kernel's input elements, as polynomials in their coefficients over Fp.
    """
    field = absolute(level)
    variables = free_variables(level, len(kernel.over_fp.inputs))
    ring, stream = variables[0].parent(), iter(variables)
    inputs = [sum(next(stream) * b for b in field.basis[: x.dimension]) for x in kernel.graph.inputs]
    outputs = run_symbolically(kernel.over_fp, level.prime, free_variables(level.prime, len(variables)))
    result = sum(ring({key: int(c) * b for key, c in f.dict().items()}) for f, b in zip(outputs, field.basis))
    require(result == specification(*inputs), f"{kernel.name} is not what it should be")


def prove_tower(top: Level) -> None:
    """Prove the product, square, Frobenius map and inverse of every level."""
    for level in top.levels[1:]:
        x = Variable(level)
        prove_over_fp(operation.traced("mul", level, None, x, x), level, lambda a, b: a * b)
        prove_over_fp(operation.traced("square", level, None, x), level, lambda a: a * a)
        prove_frobenius(operation.traced("frobenius", level, 1, x))
        _prove_inverse(level)


def prove_frobenius(kernel: Kernel) -> None:
    _, level, power, _ = kernel.pattern
    prove_over_fp(kernel, level, lambda a: a.map_coefficients(lambda c: c.frobenius(power)))


def _prove_inverse(level: Level) -> None:
    """With ``t`` for the one inverse taken, of ``N`` in the level below: ``x`` times the result is ``N t``."""
    graph = trace(lambda x: [x * x.inverse()], [level]).expanded(level.base)
    *coefficients, t = free_variables(level.base, level.degree + 1)
    norms = []

    def inverse(norm: Any) -> Any:
        norms.append(norm)
        return t

    first, *others = run_symbolically(graph, level.base, coefficients, inverse)
    require(len(norms) == 1 and first == norms[0] * t != 0 and not any(others), f"the inverse in {level} is wrong")
