r"""
The twist that carries G2, and its maps.

EXAMPLES::

    sage: import pairforge
    sage: parameters = pairforge.curve("bn254")._parameters
    sage: parameters.twist.degree, parameters.twist.type
    (6, 'D')
    sage: from pairforge.opcount._value import sage_value
    sage: from pairforge.twists._twist import skew_frobenius
    sage: G = parameters.g2
    sage: image = skew_frobenius(parameters.twist, 1, G.values(G.generator))
    sage: G.curve(*map(sage_value, image)) == parameters.p * G.generator
    True
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sage.all import PolynomialRing

from ..fields._absolute import absolute, to_sage
from ..fields._element import Constant, as_constant
from ..fields._tower import Level
from ..opcount._formula import kernel
from ._group import sage_curve


@dataclass(frozen=True, eq=False)
class Twist:
    """``root`` is in Fp^k, and ``root^degree`` is the non-residue over the twist's field."""

    degree: int
    type: str
    root: Constant

    @cached_property
    def level(self) -> Level:
        top = self.root.level
        return next(level for level in top.levels if level.dimension * self.degree == top.dimension)

    @cached_property
    def scale(self) -> Constant:
        """The ``c`` of the untwisting map ``(x, y) -> (c^2 x, c^3 y)``."""
        return self.root if self.type == "D" else as_constant(self.root.inverse())

    def coefficients(self, a: Constant, b: Constant) -> tuple[Constant, Constant]:
        """The twist's ``a`` and ``b``, from the curve's."""
        twisted_a, twisted_b = (as_constant(c * self.scale**-n).descend(self.level) for c, n in ((a, 4), (b, 6)))
        return twisted_a.named("the twist's a"), twisted_b.named("the twist's b")

    def untwist(self, point: Any, a: Constant, b: Constant) -> Any:
        """A Sage point of the twist, on the curve ``(a, b)`` over Fp^k."""
        top = self.root.level
        curve, c = sage_curve(top.constant(a), top.constant(b)), to_sage(self.scale)
        if not point:
            return curve(0)
        x, y = (absolute(top).element(absolute(self.level).coefficients(z)) for z in point.xy())
        return curve(x * c**2, y * c**3)


def twist_degree(p: int, k: int, a: int, b: int) -> int:
    """The highest even degree of a twist that divides ``k``."""
    if a == 0 and k % 6 == 0 and p % 3 == 1:
        return 6
    return 4 if b == 0 and k % 4 == 0 and p % 4 == 1 else 2


def default_root(nonresidue: Constant, degree: int, top: Level) -> Constant:
    """A ``degree``-th root of the non-residue in the top level: the one with the smallest coefficients."""
    if top.generator**degree == top.constant(nonresidue):
        return top.generator
    field = absolute(top)
    x = PolynomialRing(field.field, "x").gen()
    roots = (x**degree - field.element(nonresidue.values)).roots(multiplicities=False)
    candidates = [field.constant(root) for root in roots]
    return min(candidates, key=lambda c: (sum(map(abs, c.signed())), c.values))


@kernel
def skew_frobenius(twist: Twist, power: int, Q: Any) -> Any:
    """Untwist, raise to the p^power, and twist again: on G2, the multiple by p^power."""
    ratio = as_constant(twist.scale.frobenius(power) / twist.scale).descend(twist.level)
    x, y, *z = (c.frobenius(power) for c in Q)
    return type(Q)(x * ratio**2, y * ratio**3, *z)
