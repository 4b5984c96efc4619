r"""
Line steps in homogeneous coordinates, and the products by lines.

A line is known only up to a factor from a proper subfield, which the final exponentiation removes.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.opcount._count import count
    sage: from pairforge.opcount._formula import Variable
    sage: from pairforge.pairings._lines import line_variable, sparse_multiply
    sage: from pairforge.pairings._setting import setting_of
    sage: for name in ("bn254", "bls12-381"):  # a D and an M twist
    ....:     s = setting_of(pairforge.curve(name)._parameters)
    ....:     print(count(sparse_multiply.traced(s, Variable(s.tower), line_variable(s))).mul / 3)
    13
    13
"""

from typing import Any, NamedTuple

from ..fields._element import double_product
from ..opcount._formula import Variable, bundle, kernel
from ..twists._group import Affine, Projective
from ..twists._group_law import add, double, projective
from ._setting import Setting


class Line(NamedTuple):
    """The three terms of a line at the fixed point: in ``y``, in ``x``, and the constant."""

    y: Any
    x: Any
    constant: Any


def line_variable(setting: Setting) -> Variable:
    return Variable(bundle(Line, setting.twist.level, setting.twist.level, setting.running.level))


@kernel
def double_with_tangent(setting: Setting, T: Any, P: Affine) -> tuple[Projective, Line]:
    """2 T, and the tangent at T evaluated at P."""
    a, b = setting.running.a, setting.running.b
    x, y, z = projective(T)
    constant = y**2 - a * double_product(x, z) - 3 * b * z**2
    tangent = Line(double_product(y, z) * P.y, -((3 * x**2 + a * z**2) * P.x), constant)
    return double(setting.running, T), tangent


def _chord(T: Any, Q: Affine, P: Affine) -> Line:
    x, y, z = projective(T)
    return Line((x - Q.x * z) * P.y, (Q.y * z - y) * P.x, y * Q.x - x * Q.y)


@kernel
def add_with_chord(setting: Setting, T: Any, Q: Affine, P: Affine) -> tuple[Projective, Line]:
    """T + Q, and the line through T and Q evaluated at P."""
    return add(setting.running, T, Q), _chord(T, Q, P)


@kernel
def add_along_chord(setting: Setting, T: Any, Q: Affine, P: Affine) -> tuple[Projective, Line]:
    """
    T + Q from the slope of the line through T and Q, and that line evaluated at P.

    Grewal et al., Section 4.2, whose lambda is ``run`` and whose theta is ``-rise``. It needs fewer reductions
    than the complete law, but twice as many rounds of products.
    """
    x, y, z = projective(T)
    run, rise = x - Q.x * z, Q.y * z - y
    E, F, G = run * run**2, z * rise**2, x * run**2
    H = E + F - 2 * G
    return Projective(run * H, rise * (H - G) - y * E, z * E), _chord(T, Q, P)


def line_value(setting: Setting, line: Line) -> Any:
    """The line as a sparse element of Fp^k, cleared of negative powers of the root."""
    w = setting.twist.root
    if setting.multiplies:
        return line.y * w**3 + line.x * w**2 + line.constant
    return line.y + line.x * w + line.constant * w**3


@kernel
def sparse_multiply(setting: Setting, f: Any, line: Line) -> Any:
    """f times a line."""
    return f * line_value(setting, line)


@kernel
def pseudo_sparse_multiply(setting: Setting, f: Any, line: Line) -> Any:
    """
    f times a line whose term in y is 1.

    The other two terms are a power of the root times a binomial in its square. Multiplying by that binomial
    takes 10 products of the twist's field for a sextic twist and 6 for a quartic one, however the tower is built.
    """
    w = setting.twist.root
    if setting.multiplies:
        return f * (line.y * w**3) + f * (line.constant + line.x * w**2)
    return f * line.y + f * (line.x + line.constant * w**2) * w


@kernel
def untwisted_multiply(setting: Setting, f: Any, line: Line) -> Any:
    """f times a line of the curve itself, where the sparse product takes that of an M twist."""
    w = setting.twist.root
    return f * (line.y + line.x * w**-1 + line.constant * w**-3)


@kernel
def line_product(setting: Setting, first: Line, second: Line) -> Any:
    """The product of two lines."""
    return line_value(setting, first) * line_value(setting, second)
