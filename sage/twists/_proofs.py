r"""
The group law's graphs, proved against chords and tangents modulo the curve's equation.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.twists._group import Projective
    sage: from pairforge.twists._group_law import add
    sage: from pairforge.twists._proofs import prove_group_law
    sage: G = pairforge.curve("bn254")._parameters.g2
    sage: prove_group_law(add.traced(G, G.variable(Projective), G.variable()))
"""

from typing import Any

from .._errors import require
from ..fields._absolute import to_sage
from ..opcount._formula import Kernel
from ..opcount._prove import free_variables, modulo_curve, run_kernel
from ._group import Affine, Group, Projective


class GenericPoints:
    """One or two free points of the curve, given to a kernel, and the slope ``rise / run`` through them."""

    def __init__(self, group: Group, shapes: list[Any]) -> None:
        x1, y1, z1, x2, y2, z2, *self.spare = free_variables(group.level, 8)
        a, b = to_sage(group.a), to_sage(group.b)
        self._equations = [(y, x**3 + a * x + b) for x, y in ((x1, y1), (x2, y2))]
        self.arguments = [
            Affine(x, y) if shape.kind is Affine else Projective(x * z, y * z, z)
            for shape, (x, y, z) in zip(shapes, ((x1, y1, z1), (x2, y2, z2)))
        ]
        self.x, self.y, self._other_x = x1, y1, x2 if shapes[1:] else x1
        self.rise, self.run = (y2 - y1, x2 - x1) if shapes[1:] else (3 * x1**2 + a, 2 * y1)

    def vanishes(self, f: Any) -> bool:
        for y, square in self._equations:
            f = modulo_curve(f, y, square)
        return not f

    def sum_is(self, point: Projective) -> bool:
        X, Y, Z = point
        return (
            self.vanishes(X * self.run**2 - (self.rise**2 - (self.x + self._other_x) * self.run**2) * Z)
            and self.vanishes(self.run * (Y + self.y * Z) - self.rise * (self.x * Z - X))
            and not self.vanishes(Z)
        )


def prove_group_law(kernel: Kernel) -> None:
    """Prove a traced ``add`` or ``double``."""
    group = kernel.pattern[0]
    points = GenericPoints(group, [shape for _, shape in kernel.parameters])
    (result,) = run_kernel(kernel, group.level, *points.arguments)
    require(points.sum_is(result), f"{kernel.name} is not the group law")
