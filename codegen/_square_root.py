r"""
Square roots in any level of a tower, with no branch.

A root in an extension comes from roots in the level below, so one power in Fp serves both groups. A choice
between two values is made by a *sign*: an element of Fp that is 1 or -1.

EXAMPLES::

    sage: from pairforge.codegen._square_root import square_root
    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._value import Value
    sage: Fp2 = Level.prime_field(3 * 2^30 + 1).extension(2, 5)
    sage: z = Value(Fp2, [3, 4])
    sage: square_root(z^2).to_sage() in (z.to_sage(), -z.to_sage())
    True
"""

from itertools import count
from typing import Any

from ..fields._absolute import absolute, to_sage
from ..fields._element import Constant, as_constant
from ..fields._tower import Level
from ..opcount._formula import kernel, routine
from ..pairings._xonly_roots import windowed_power

_WINDOW = 5


@routine
def square_root(a: Any) -> Any:
    """A square root of a, if it has one."""
    return _root(a, None)[0]


def _root(a: Any, nonresidue: Constant | None) -> tuple[Any, Any]:
    """A root of ``a`` and the sign 1, or a root of ``a / nonresidue`` and -1. The root of 0 is 0, with any sign."""
    level = a.level
    if level.below is None or (level.degree > 2 and level.degree % 2 == 0):
        root, sign = tonelli_shanks(a)
        if nonresidue is not None:
            root = times_if(sign, root, _constant_root(_root_of_unity(level) / nonresidue))
        return root, sign
    norm_root, sign = _root(norm(a), None if nonresidue is None else norm(nonresidue))
    if nonresidue is not None:
        a = times_if(sign, a, nonresidue.inverse())
    return (_quadratic_root if level.degree == 2 else _odd_degree_root)(a, norm_root), sign


@kernel
def norm(a: Any) -> Any:
    """The norm to the level below."""
    product, level = a, a.level
    for i in range(1, level.degree):
        product = product * a.frobenius(i * level.base.dimension)
    return product.parts()[0]


@kernel
def times_if(sign: Any, x: Any, factor: Constant) -> Any:
    """x if the sign is 1, and x times a constant if it is -1."""
    return x * ((1 + factor).half() + sign * (1 - factor).half())


def _pure_generator(level: Level) -> Constant:
    """An element of trace 0 in a quadratic level. Its square is a non-residue of the level below."""
    return as_constant(level.generator - level.tail[1].half())


def _quadratic_root(a: Any, norm_root: Any) -> Any:
    root, sign = _root(half_trace(a, norm_root), (_pure_generator(a.level) ** 2).descend(a.level.base))
    return root_from_part(a, root, sign)


@kernel
def half_trace(a: Any, norm_root: Any) -> Any:
    """For a = (x + y i)^2 with i of trace 0: one of x^2 and (y i)^2, which is not 0 unless a is."""
    real = a.parts()[0] + a.parts()[1] * a.level.tail[1].half()
    d = (real + norm_root).half()
    return d + (1 - d * d.inverse()) * real


@kernel
def root_from_part(a: Any, part: Any, sign: Any) -> Any:
    """The root x + y i of a, from x if the sign is 1, or from y if it is -1."""
    other = (a.parts()[1] * part.inverse()).half()
    x = (part + other + sign * (part - other)).half()
    return x + (part + other - x) * _pure_generator(a.level)


def _odd_degree_root(a: Any, norm_root: Any) -> Any:
    """The norm is ``a^m`` for the odd ``m = 1 + q + q^2 + ...``, so ``a^((m + 1) / 2)`` squares to ``a`` times it."""
    step = a.level.base.dimension
    power = _power(a, (a.level.p**step + 1) // 2)
    for i in range(1, a.level.degree, 2):
        a = a * power.frobenius(i * step)
    return a * norm_root.inverse()


@routine
def tonelli_shanks(a: Any) -> tuple[Any, Any]:
    """A root of a and the sign 1; or -1, and a root of a over the root of unity of the largest order 2^s."""
    s, odd = _split_order(a.level)
    w = _power(a, odd // 2)
    root, unity = a * w, _root_of_unity(a.level)
    sign, *rest = _logarithm(root * w, unity, s)
    return _times_power(root, unity, rest), sign


def _logarithm(b: Any, unity: Constant, bits: int) -> list[Any]:
    """The bits of ``e`` with ``b unity^e = 1``, as signs, lowest first. Halving makes the cost ``bits log bits``."""
    if bits == 1:
        return [b.coefficients(b.level.prime)[0]]
    low, high = bits // 2, bits - bits // 2
    signs = _logarithm(b ** (2**high), unity ** (2**high), low)
    return signs + _logarithm(_times_power(b, unity, signs), unity ** (2**low), high)


def _times_power(x: Any, base: Constant, signs: list[Any]) -> Any:
    if not signs:
        return x
    power = x.level.constant(1)
    for sign in reversed(signs):
        power = times_if(sign, power**2, base)
    return x * power


def _power(x: Any, exponent: int) -> Any:
    """By unsigned windows, since an inverse is dear."""
    return windowed_power(x, exponent, _WINDOW) if exponent else x.level.constant(1)


def _split_order(level: Level) -> tuple[int, int]:
    """``s`` and the odd ``t`` for which the level has ``2^s t`` units."""
    units = level.p**level.dimension - 1
    s = (units & -units).bit_length() - 1
    return s, units >> s


def _root_of_unity(level: Level) -> Constant:
    p, dimension = level.p, level.dimension
    candidates = (level.constant([n // p**i for i in range(dimension)]) for n in count(p ** (dimension - 1)))
    nonresidue = next(c for c in candidates if not to_sage(c).is_square())
    s, odd = _split_order(level)
    return absolute(level).constant(to_sage(nonresidue) ** odd).named(f"a root of unity of order 2^{s}")


def _constant_root(square: Any) -> Constant:
    field, root = absolute(square.level), to_sage(square).sqrt()
    return field.constant(min(root, -root, key=field.coefficients)).named("a root of a ratio of non-residues")
