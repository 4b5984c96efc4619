r"""
Proofs of the line steps, the sparse products, the cyclotomic formulas and the final exponent.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.pairings._proofs import prove_cyclotomic
    sage: prove_cyclotomic(pairforge.curve("bn254")._parameters)
"""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

from sage.all import ZZ, cyclotomic_polynomial

from .._errors import require
from ..fields._absolute import to_sage
from ..fields._tower import Level
from ..opcount._formula import Formula, Function, Kernel, Variable, build, flatten, operation, substitute
from ..opcount._graph import trace
from ..opcount._prove import (
    free_variables,
    in_ideal,
    polynomials,
    prove_frobenius,
    prove_over_fp,
    run_kernel,
    run_symbolically,
)
from ..opcount._routine import Routine, trace_routine
from ..twists import _group_law
from ..twists._group import Affine
from ..twists._parameters import PairingParameters
from ..twists._proofs import GenericPoints, prove_group_law
from . import _affine, _final, _lines
from ._setting import Setting


def prove_line_step(kernel: Kernel) -> None:
    """Prove the point and the line of a traced step in homogeneous coordinates."""
    setting = kernel.pattern[0]
    points = GenericPoints(setting.running, [shape for _, shape in kernel.parameters[:-1]])
    P = Affine(*points.spare)
    point, line = run_kernel(kernel, setting.running.level, *points.arguments, P)
    expected = (points.run * P.y, -points.rise * P.x, points.rise * points.x - points.run * points.y)
    is_proportional = all(points.vanishes(term * expected[0] - line.y * other) for term, other in zip(line, expected))
    # The factor must not depend on P, or the final exponentiation would not remove it.
    has_free_factor = not points.vanishes(line.y) and (line.y.degree(P.x), line.y.degree(P.y)) == (0, 1)
    require(points.sum_is(point) and is_proportional and has_free_factor, f"{kernel.name} is not Miller's step")


def _arguments(kernel: Kernel, elements: Iterable[Any], level: Level) -> Any:
    """The arguments after the setting: these elements for the variables, and the constants in Sage's field."""
    stream = iter(elements)
    return substitute(
        kernel.pattern[1:], lambda x: build(x.shape, stream) if isinstance(x, Variable) else to_sage(level.constant(x))
    )


class _Inverting:
    """A kernel run on free variables, with ``t`` for the one inverse that it takes, of ``denominator``."""

    def __init__(self, kernel: Kernel) -> None:
        level = max(kernel.graph.inputs, key=lambda x: x.dimension)
        *variables, self.t = free_variables(level, len(kernel.graph.inputs) + 1)
        denominators = []

        def inverse(x: Any) -> Any:
            denominators.append(x)
            return self.t

        self.arguments = _arguments(kernel, variables, level)
        self.results = run_symbolically(kernel.graph, level, variables, inverse)
        require(len(denominators) == 1 and denominators[0], f"{kernel.name} must take one inverse")
        self.denominator = denominators[0]

    def vanishes(self, f: Any) -> bool:
        """Whether ``f`` is 0 once ``t`` is the inverse of the denominator."""
        total = 0
        for power in range(f.degree(self.t) + 1):
            total = total * self.denominator + f.coefficient({self.t: power})
        return not total


def prove_affine_step(kernel: Kernel) -> None:
    """Prove the point and the line of a traced ``affine_double`` or ``affine_add``."""
    run = _Inverting(kernel)
    *points, weights = run.arguments
    (x1, y1), (x2, y2), (x, y, x_term, constant) = points[0], points[-1], run.results
    dy, dx = (y2 - y1, x2 - x1) if points[1:] else (3 * x1**2 + weights.a, 2 * y1)
    errors = [
        (x + x1 + x2) * dx**2 - dy**2,
        (y + y1) * dx - dy * (x1 - x),
        x_term * dx - dy * weights.x,
        constant * dx - (dy * x1 - dx * y1) * weights.constant,
    ]
    require(all(map(run.vanishes, errors)), f"{kernel.name} is not Miller's step")


def prove_line_weights(kernel: Kernel) -> None:
    """Prove that a traced ``divide_by_y`` or ``equalise`` gives the weights of the line over ``y``."""
    run = _Inverting(kernel)
    x, y = run.arguments[-1]
    if kernel.formula is _affine.divide_by_y:
        errors = [run.results[0] * y + x, run.results[1] * y - 1]
    else:
        # The isomorphism multiplies x by s^2, y by s^3 and a by s^4. With s = x / y it sends P to (s^2 x, s^2 x).
        Q, (image_x, image_y, constant, a) = run.arguments[0], run.results
        errors = [
            image_x * y**2 - Q.x * x**2,
            image_y * y**3 - Q.y * x**3,
            constant * x**3 - y**2,
            a * y**4 - to_sage(kernel.pattern[0].running.a) * x**4,
        ]
    require(all(map(run.vanishes, errors)), f"{kernel.name} does not give the line divided by y")


def prove_sparse_product(kernel: Kernel) -> None:
    """Prove a traced product with lines equal to the dense product by the lines at ``(c^2 x, c^3 y)``."""
    setting = kernel.pattern[0]
    root = to_sage(setting.twist.root)
    c = root if setting.multiplies else 1 / root
    cleared = 1 if setting.multiplies and kernel.formula is not _lines.untwisted_multiply else c**-3

    def dense(*elements: Any) -> Any:
        return prod(
            (x.y * c**3 + x.x * c**2 + x.constant) * cleared if isinstance(x, _lines.Line) else x
            for x in _arguments(kernel, elements, setting.tower)
        )

    prove_over_fp(kernel, setting.tower, dense)


#: Each specialisation of these formulas is proved on its own graph.
_PROVERS: dict[Formula, Callable[[Kernel], None]] = {
    _group_law.add: prove_group_law,
    _group_law.double: prove_group_law,
    _lines.double_with_tangent: prove_line_step,
    _lines.add_with_chord: prove_line_step,
    _lines.add_along_chord: prove_line_step,
    _lines.sparse_multiply: prove_sparse_product,
    _lines.pseudo_sparse_multiply: prove_sparse_product,
    _lines.untwisted_multiply: prove_sparse_product,
    _lines.line_product: prove_sparse_product,
    _affine.affine_double: prove_affine_step,
    _affine.affine_add: prove_affine_step,
    _affine.divide_by_y: prove_line_weights,
    _affine.equalise: prove_line_weights,
}


def prove_kernels(kernels: Iterable[Kernel]) -> None:
    """Prove the group laws, steps, sparse products and Frobenius maps among these kernels, each only once."""
    for kernel in kernels:
        proved = kernel.graph.inputs[0].prime.cache.setdefault("proved kernels", set())
        if kernel in proved:
            continue
        if kernel.formula in _PROVERS:
            _PROVERS[kernel.formula](kernel)
        elif kernel.formula is operation and kernel.pattern[0] == "frobenius":
            prove_frobenius(kernel)
        proved.add(kernel)


def prove_loop(loop: Formula, setting: Setting) -> None:
    """Prove the kernels of a Miller loop. A step that is fused for the lanes is these same kernels in a row."""
    P, Q = setting.arrange(setting.running.variable(), setting.fixed.variable())
    prove_kernels(trace_routine(loop, (setting, P, Q)).kernel_calls())


def prove_cyclotomic(parameters: PairingParameters) -> None:
    """Prove the squarings and the decompression modulo the equations of the subgroup."""
    top, basis = parameters.tower, _final.sextic_basis(parameters)
    ground = basis.subfield if basis else top.base if top.degree == 2 else top.prime
    q = ground.dimension

    def over_ground(function: Any) -> list[Any]:
        return polynomials(trace(lambda f: flatten(tuple(function(f))), [top]), ground)

    relations = over_ground(lambda f: [f * f.conjugate() - 1])
    if basis:
        relations += over_ground(lambda f: [f * f.frobenius(2 * q) - f.frobenius(q)])
    errors = over_ground(lambda f: [_final.cyclotomic_square(parameters, f) - f**2])
    require(in_ideal(errors, relations), "the cyclotomic square is not the square")
    if basis is None:
        return

    def compression_errors(f: Any) -> list[Any]:
        x = _final.compress(basis, f)
        squares = zip(_final.compressed_square(basis, x), _final.compress(basis, f**2))
        # Decompression is affine in the inverse t of the denominator N, so clear it from f = f0 + (f1 - f0) t.
        f0, f1 = (_final.decompress(basis, x, ground.constant(t)) for t in (0, 1))
        return [
            *(a - b for a, b in squares),
            (f - f0) * _final.decompression_denominator(basis, x) - (f1 - f0),
        ]

    require(
        in_ideal(over_ground(compression_errors), relations),
        "the compressed square or its decompression is wrong",
    )


def prove_final_exponent(parameters: PairingParameters, routine: Routine) -> None:
    """Run the traced routine on exponents. The cyclotomic kernels may see only cyclotomic values."""
    p, k = ZZ(parameters.p), parameters.k
    order, phi = p**k - 1, cyclotomic_polynomial(k)(p)

    def run(function: Function | None, arguments: Sequence[Any]) -> list[Any]:
        if isinstance(function, Routine):
            values = dict(enumerate(arguments))
            for target, results, operands in function.calls:
                values.update(zip(results, run(target, [values[i] for i in operands])))
            return [values[i] for i in function.outputs]
        assert isinstance(function, Kernel)
        x = arguments[0]
        # The denominators of decompression have no exponent.
        if x is None or function.formula is _final.decompression_denominator:
            return [None]
        if function.formula is operation:
            op, _, power, *_ = function.pattern
            factor = {"mul": 1, "square": 2, "inverse": -1, "frobenius": p ** (power or 0)}[op]
            return [factor * sum(arguments) % order]
        require(x * phi % order == 0, f"{function.name} is used outside the cyclotomic subgroup")
        is_square = function.formula in (_final.cyclotomic_square, _final.compressed_square)
        require(
            is_square or function.formula in (_final.compress, _final.decompress),
            f"{function.name} has no exponent",
        )
        return [2 * x % order if is_square else x]

    expected = parameters.hard_part.power * (order // parameters.r) % order
    require(run(routine, [ZZ(1)]) == [expected], "the final exponent is not c_power (p^k - 1) / r")
