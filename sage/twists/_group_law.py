r"""
The group law in homogeneous coordinates.

The addition is that of Renes, Costello and Batina (Eurocrypt 2016). It has no special case in a group of odd
order, and only two rounds of products, which suits the lanes.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.opcount._value import sage_value
    sage: from pairforge.twists._group_law import add, double, to_affine
    sage: G = pairforge.curve("bn254")._parameters.g2
    sage: Q = G.values(G.generator)
    sage: G.curve(*map(sage_value, to_affine(G, add(G, double(G, Q), Q)))) == 3 * G.generator
    True
"""

from typing import Any

from ..fields._element import double_product, reduced
from ..opcount._formula import kernel
from ._group import Affine, Group, Projective


def projective(point: Any) -> Projective:
    """An affine point gets a symbolic ``z = 1``, which removes the products by it."""
    return Projective(*point) if len(point) == 3 else Projective(point.x, point.y, point.x.level.constant(1))


def _addition_law(group: Group, xx: Any, yy: Any, zz: Any, xy: Any, xz: Any, yz: Any) -> Projective:
    """The sum, from ``xx = x1 x2``, ``xy = x1 y2 + x2 y1`` and so on."""
    a, b = group.a, group.b
    shift = a * xz + 3 * b * zz
    slope = 3 * xx + a * zz
    rest = a * (xx - a * zz) + 3 * b * xz
    return Projective(
        xy * (yy - shift) - yz * rest,
        slope * rest + (yy + shift) * (yy - shift),
        yz * (yy + shift) + xy * slope,
    )


@kernel
def add(group: Group, P: Any, Q: Any) -> Projective:
    """P + Q."""
    (x1, y1, z1), (x2, y2, z2) = projective(P), projective(Q)
    return _addition_law(group, x1 * x2, y1 * y2, z1 * z2, x1 * y2 + x2 * y1, x1 * z2 + x2 * z1, y1 * z2 + y2 * z1)


@kernel
def double(group: Group, P: Any) -> Projective:
    """2 P."""
    x, y, z = projective(P)
    yy, yz = y**2, double_product(y, z)
    if group.a:
        law = _addition_law(group, x**2, yy, z**2, double_product(x, y), double_product(x, z), yz)
        return Projective(law.x, law.y, 4 * (yy * yz))
    # The same law with a = 0, arranged for squares as by Costello, Lange and Naehrig (PKC 2010).
    e = reduced(3 * group.b * z**2)
    return Projective(double_product(x, y) * (yy - 3 * e), (yy + 3 * e) ** 2 - 12 * e**2, 4 * (yy * yz))


@kernel
def negate(group: Group, P: Any) -> Any:
    """-P."""
    return P._replace(y=-P.y)


@kernel
def to_affine(group: Group, P: Projective) -> Affine:
    """The affine point. Infinity becomes (0, 0)."""
    scale = P.z.inverse()
    return Affine(P.x * scale, P.y * scale)


@kernel
def from_affine(group: Group, P: Affine, finite: Any) -> Projective:
    """The projective point. `finite` is 1, or 0 when P = (0, 0) stands for infinity."""
    return Projective(P.x, P.y + (1 - finite), group.level.embed(finite))


def y_squared(group: Group, x: Any) -> Any:
    return x * (x**2 + group.a) + group.b


@kernel
def equation(group: Group, P: Affine) -> Any:
    """Zero exactly when P is on the curve."""
    return P.y**2 - y_squared(group, P.x)
