r"""
Line steps in homogeneous coordinates, and the sparse product.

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


@kernel
def add_with_chord(setting: Setting, T: Any, Q: Affine, P: Affine) -> tuple[Projective, Line]:
    """T + Q, and the line through T and Q evaluated at P."""
    x, y, z = projective(T)
    chord = Line((x - Q.x * z) * P.y, (Q.y * z - y) * P.x, y * Q.x - x * Q.y)
    return add(setting.running, T, Q), chord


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
