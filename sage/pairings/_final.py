r"""
The final exponentiation, and powers in the cyclotomic subgroup.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.opcount._value import Value
    sage: from pairforge.pairings._final import final_exponentiation
    sage: C = pairforge.curve("bn254"); parameters = C._parameters
    sage: f = Value(parameters.tower, list(map(int, range(12))))
    sage: power = C.c_power * (C.p^12 - 1) // C.r
    sage: all(final_exponentiation(parameters, bits, f).to_sage() == f.to_sage()^power for bits in (0, 20))
    True
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import accumulate
from typing import Any

from sage.all import cyclotomic_polynomial, euler_phi, matrix, vector

from ..families._digits import signed_digits
from ..fields import _cyclotomic
from ..fields._cyclotomic import SexticBasis
from ..opcount._formula import kernel, routine
from ..twists._endomorphism import short_relations
from ..twists._parameters import PairingParameters
from ..twists._scalar import Operations, public_multiple


def sextic_basis(parameters: PairingParameters) -> SexticBasis | None:
    """The basis for Granger and Scott's squaring, which needs a sextic twist."""
    tower, twist = parameters.tower, parameters.twist
    if twist.degree != 6:
        return None
    if "sextic basis" not in tower.cache:
        is_root = not any((tower.generator**6).values[twist.level.dimension :]) and tower.base is not twist.level
        tower.cache["sextic basis"] = SexticBasis(tower.generator if is_root else twist.root)
    return tower.cache["sextic basis"]


@kernel
def cyclotomic_square(parameters: PairingParameters, f: Any) -> Any:
    """f^2, for f in the cyclotomic subgroup."""
    basis = sextic_basis(parameters)
    if basis is not None:
        return _cyclotomic.granger_scott_square(basis, f)
    return _cyclotomic.unitary_square(f) if f.level.degree == 2 and f.level.is_binomial else f**2


compress = kernel(_cyclotomic.compress)
compressed_square = kernel(_cyclotomic.compressed_square)
decompression_denominator = kernel(_cyclotomic.decompression_denominator)
decompress = kernel(_cyclotomic.decompress)


def gt_operations(parameters: PairingParameters) -> Operations:
    square = partial(cyclotomic_square, parameters)
    return Operations(parameters.tower.constant(1), operator.mul, square, lambda f: f.conjugate())


def simultaneous_inverses(values: Sequence[Any]) -> list[Any]:
    """Montgomery's trick: all the inverses from one. If one value is 0, all results are."""
    products = list(accumulate(values, operator.mul))
    inverse, inverses = products[-1].inverse(), []
    for value, product in zip(values[:0:-1], products[-2::-1]):
        inverses.append(inverse * product)
        inverse = inverse * value
    return [inverse, *inverses[::-1]]


def compression_choices(parameters: PairingParameters) -> list[int]:
    """The sensible numbers of compressed squarings in a power by the seed: up to one of its digits."""
    if parameters.seed is None or sextic_basis(parameters) is None:
        return [0]
    return [0, *[i for i, digit in enumerate(signed_digits(parameters.seed)) if digit and i][:8]]


@routine
def power_by_seed(parameters: PairingParameters, compressed: int, f: Any) -> Any:
    """f^u, for f in the cyclotomic subgroup."""
    group, basis = gt_operations(parameters), sextic_basis(parameters)
    assert parameters.seed is not None
    if not compressed:
        return public_multiple(group, [parameters.seed], [f])
    digits = signed_digits(parameters.seed)
    x, kept = compress(basis, f), {}
    for position in range(1, compressed + 1):
        x = compressed_square(basis, x)
        if digits[position] or position == compressed:
            kept[position] = x
    # A square is 1 only if f is, so the denominators vanish all together or not at all.
    inverses = simultaneous_inverses([decompression_denominator(basis, x) for x in kept.values()])
    squares = {0: f} | {i: decompress(basis, x, inverse) for (i, x), inverse in zip(kept.items(), inverses)}
    high = sum(digit << i for i, digit in enumerate(digits[compressed:]))
    factors = [public_multiple(group, [digits[i] if i < compressed else high], [x]) for i, x in squares.items()]
    return reduce(operator.mul, factors)


def easy_part(parameters: PairingParameters, f: Any) -> Any:
    """f to the ``(p^k - 1) / Phi_k(p)``, which puts it in the cyclotomic subgroup."""
    phi = cyclotomic_polynomial(parameters.k)
    rest = (phi.parent().gen() ** (parameters.k // 2) + 1) // phi
    f = f.conjugate() * f.inverse()
    # Only of norm 1 so far: the conjugate inverts it, but the cyclotomic square is not yet valid.
    unitary = gt_operations(parameters)._replace(double=lambda x: x**2)
    return public_multiple(unitary, rest.coefficients(), [f.frobenius(i) for i in rest.exponents()])


@routine
def final_exponentiation(parameters: PairingParameters, compressed: int, f: Any) -> Any:
    """f to the c_power (p^k - 1) / r."""
    group = gt_operations(parameters)
    meanings: dict[str, Callable[..., Any]] = {
        "mul": group.add,
        "square": group.double,
        "inverse": group.negate,
        "frobenius": lambda power, x: x.frobenius(power),
        "power": partial(power_by_seed, parameters, compressed),
        "powers": lambda exponents, *bases: public_multiple(group, exponents, bases),
    }
    return parameters.hard_part.chain.run(easy_part(parameters, f), meanings)


@routine
def exact_value(parameters: PairingParameters, f: Any, compressed: int = 0) -> Any:
    """f to exactly the ``(p^k - 1) / r``."""
    f, r = final_exponentiation(parameters, compressed, f), parameters.r
    # In GT the Frobenius map is the power by p, so the correction splits into short exponents.
    relations = matrix(short_relations(r, parameters.p % r, int(euler_phi(parameters.k))))
    correction = vector([pow(parameters.hard_part.power, -1, r)] + [0] * (relations.nrows() - 1))
    exponents = correction - vector(x.round() for x in relations.solve_left(correction)) * relations
    return public_multiple(gt_operations(parameters), exponents, [f.frobenius(i) for i in range(len(exponents))])
