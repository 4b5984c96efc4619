r"""
Proofs of the line steps, the sparse product, the cyclotomic formulas and the final exponent.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.pairings._proofs import prove_cyclotomic
    sage: prove_cyclotomic(pairforge.curve("bn254")._parameters)
"""

from collections.abc import Sequence
from typing import Any

from sage.all import ZZ, cyclotomic_polynomial

from .._errors import require
from ..fields._absolute import to_sage
from ..opcount._formula import Function, Kernel, flatten, operation
from ..opcount._graph import trace
from ..opcount._prove import in_ideal, polynomials, prove_over_fp, run_kernel
from ..opcount._routine import Routine
from ..twists._group import Affine
from ..twists._parameters import PairingParameters
from ..twists._proofs import GenericPoints
from . import _final


def prove_line_step(kernel: Kernel) -> None:
    """Prove the point and the line of a traced ``double_with_tangent`` or ``add_with_chord``."""
    setting = kernel.pattern[0]
    points = GenericPoints(setting.running, [shape for _, shape in kernel.parameters[:-1]])
    P = Affine(*points.spare)
    point, line = run_kernel(kernel, setting.running.level, *points.arguments, P)
    expected = (points.run * P.y, -points.rise * P.x, points.rise * points.x - points.run * points.y)
    is_proportional = all(points.vanishes(term * expected[0] - line.y * other) for term, other in zip(line, expected))
    # The factor must not depend on P, or the final exponentiation would not remove it.
    has_free_factor = not points.vanishes(line.y) and (line.y.degree(P.x), line.y.degree(P.y)) == (0, 1)
    require(points.sum_is(point) and is_proportional and has_free_factor, f"{kernel.name} is not Miller's step")


def prove_sparse_product(kernel: Kernel) -> None:
    """Prove a traced ``sparse_multiply`` equal to the dense product by the line at ``(c^2 x, c^3 y)``."""
    setting = kernel.pattern[0]
    root = to_sage(setting.twist.root)
    c, cleared = (root, 1) if setting.multiplies else (1 / root, root**3)

    def dense(*elements: Any) -> Any:
        *f, y, x, constant = elements
        return (y * c**3 + x * c**2 + constant) * cleared * (f[0] if f else to_sage(kernel.pattern[1]))

    prove_over_fp(kernel, setting.tower, dense)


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
