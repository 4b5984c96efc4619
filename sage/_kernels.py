r"""
The formulas that ``opcount`` lists for a curve, each with the arguments that it is traced on.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge._kernels import listed_kernels
    sage: [(kernel, variant) for kernel, variant, *_ in listed_kernels(pairforge.curve("p384")._parameters)]
    [('g1-double', 'homogeneous'), ('g1-add', 'complete'), ('g1-add', 'mixed')]
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .families._hard_part import hard_part
from .fields._tower import Level
from .nets._variants import net_variants
from .opcount._count import Ratios, count
from .opcount._formula import Formula, Variable, kernel, operation, pattern_of, routine
from .opcount._graph import trace
from .opcount._lazy import run_eagerly
from .opcount._routine import trace_routine
from .pairings import _affine, _final, _lines, _methods
from .pairings._setting import Setting, setting_of
from .pairings._variants import final_variants, miller_variants, pairing
from .twists._group import Group, Projective
from .twists._group_law import add, double
from .twists._parameters import PairingParameters, Parameters
from .twists._twist import skew_frobenius

#: The kernel's name, the variant's name, the formula and its arguments.
Listed = tuple[str, str, Formula, tuple[Any, ...]]


@kernel
def eager_operation(op: str, ground: Level, *x: Any) -> Any:
    """A tower operation in which every product of a lower level is reduced at once."""
    level = x[0].level
    graph = trace(lambda *y: [operation(op, level, None, *y)], [level] * len(x)).expanded(ground)
    return level.assemble(run_eagerly(graph, [c for y in x for c in y.coefficients(ground)]))


@kernel
def doubling_step(setting: Setting, method: _methods.Method, T: Any, P: Any) -> Any:
    """2 T, and the tangent at T."""
    return method.tangent(setting, T, P)


@kernel
def addition_step(setting: Setting, method: _methods.Method, T: Any, Q: Any, P: Any) -> Any:
    """T + Q, and the line through T and Q."""
    return method.chord(setting, T, Q, P)


@routine
def decompression(basis: Any, *x: Any) -> tuple[Any, ...]:
    """The elements with these compressed forms, from one inversion."""
    inverses = _final.simultaneous_inverses([_final.decompression_denominator(basis, y) for y in x])
    return tuple(_final.decompress(basis, y, inverse) for y, inverse in zip(x, inverses))


def listed_kernels(parameters: Parameters) -> Iterator[Listed]:
    """From the smallest to the whole pairing."""
    if not isinstance(parameters, PairingParameters):
        yield from _group_law(parameters.g1)
        return
    yield from _tower(parameters)
    for group in (parameters.g1, parameters.g2):
        yield from _group_law(group)
    yield from _steps(parameters)
    yield from _cyclotomic(parameters)
    yield from _whole(parameters)


def _tower(parameters: PairingParameters) -> Iterator[Listed]:
    top, middle = parameters.tower, parameters.twist.level
    for level in top.levels[1:]:
        ground = middle if level.dimension > middle.dimension else level.prime
        for op, arity in (("mul", 2), ("square", 1), ("inverse", 1)):
            name, x = f"{level}-{op}".lower(), [Variable(level)] * arity
            yield name, "lazy", operation, (op, level, None, *x)
            yield name, "eager", eager_operation, (op, ground, *x)
    for power, variant in ((1, "p"), (2, "p^2"))[: parameters.k - 1]:
        yield f"{top}-frobenius".lower(), variant, operation, ("frobenius", top, power, Variable(top))
        yield "skew-frobenius", variant, skew_frobenius, (parameters.twist, power, parameters.g2.variable())


def _group_law(group: Group) -> Iterator[Listed]:
    T = group.variable(Projective)
    yield f"{group.label}-double", "homogeneous", double, (group, T)
    yield f"{group.label}-add", "complete", add, (group, T, T)
    yield f"{group.label}-add", "mixed", add, (group, T, group.variable())


def _steps(parameters: PairingParameters) -> Iterator[Listed]:
    s, f = setting_of(parameters), Variable(parameters.tower)
    T, Q, P, line = s.running.variable(Projective), s.running.variable(), s.fixed.variable(), _lines.line_variable(s)
    yield "doubling-step", "homogeneous", _lines.double_with_tangent, (s, T, P)
    yield "doubling-step", "first", _lines.double_with_tangent, (s, Q, P)
    yield "addition-step", "complete", _lines.add_with_chord, (s, T, Q, P)
    yield "addition-step", "homogeneous", _lines.add_along_chord, (s, T, Q, P)
    yield "sparse-product", "sparse", _lines.sparse_multiply, (s, f, line)
    yield "sparse-product", "sparse-by-sparse", _lines.line_product, (s, line, line)
    if s.multiplies:
        yield "sparse-product", "untwisted", _lines.untwisted_multiply, (s, f, line)
    for variant, method in (("affine", _methods.AFFINE), ("pseudo-sparse", _methods.PSEUDO_SPARSE)):
        # A run on the generators shows which terms are constants, and the levels of the others.
        running, fixed = method.prepare(s, *(group.values(group.generator) for group in (s.running, s.fixed)))
        at, terms = pattern_of((fixed, method.tangent(s, running, fixed)[1]))
        yield "doubling-step", variant, doubling_step, (s, method, Q, at)
        yield "addition-step", variant, addition_step, (s, method, Q, Q, at)
        assert isinstance(method.multiply, Formula)
        yield "sparse-product", variant, method.multiply, (s, f, terms)
    if _affine.can_equalise(s):
        yield "isomorphism", "pseudo-sparse", _affine.equalise, (s, Q, P)


def _cyclotomic(parameters: PairingParameters) -> Iterator[Listed]:
    f, basis = Variable(parameters.tower), _final.sextic_basis(parameters)
    yield "cyclotomic-square", "granger-scott" if basis else "unitary", _final.cyclotomic_square, (parameters, f)
    if basis:
        x = Variable(_final.compress.traced(basis, f).results[0])
        yield "cyclotomic-square", "compressed", _final.compressed_square, (basis, x)
        for n in (1, 2, 3):
            yield "decompression", f"{n}-at-once", decompression, (basis, *[x] * n)


def _whole(parameters: PairingParameters) -> Iterator[Listed]:
    s, f = setting_of(parameters), Variable(parameters.tower)
    P, Q = parameters.g1.variable(), parameters.g2.variable()
    millers, nets, finals = miller_variants(s), net_variants(s), final_variants(parameters)
    for name, loops in (("miller-loop", millers), ("net-loop", nets)):
        for variant in loops.values():
            yield name, variant.name, variant.loop, (s, P, Q)
    compressions = {"chain": 0} | ({"chain-compressed": finals["miller-compressed"].compressed or 0} if finals else {})
    has_chain = any(step.op == "power" for step in parameters.hard_part.chain.steps)
    if has_chain:
        for label, n in compressions.items():
            yield "power-by-seed", "compressed" if n else "uncompressed", _final.power_by_seed, (parameters, n, f)
            yield "final-exponentiation", label, _final.final_exponentiation, (parameters, n, f)
    by_digits = replace(parameters, hard_part=hard_part(parameters.p, parameters.r, parameters.k))
    yield "final-exponentiation", "base-p", _final.final_exponentiation, (by_digits if has_chain else parameters, 0, f)

    def cost(n: int) -> float:
        return Ratios().cost(count(trace_routine(_final.final_exponentiation, (parameters, n, f))))

    cheaper = min(compressions.values(), key=cost)
    for variant in (millers | finals | nets).values():
        compressed = cheaper if variant.compressed is None else variant.compressed
        yield "pairing", variant.name, pairing, (parameters, variant.loop, compressed, P, Q)
