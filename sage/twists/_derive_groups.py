"""From pins to a group: its generator and cofactor."""

from typing import Any

from .._errors import CheckError, require
from ..fields._absolute import absolute, to_sage
from ..fields._element import Constant
from ._group import Group, first_generator, sage_curve
from ._pins import Pins, pinned_element, show


def derive_group(pins: Pins, label: str, a: Constant, b: Constant, order: int, r: int) -> Group:
    """The group of order ``r`` on the curve ``(a, b)``, which has ``order`` points."""
    level, curve = a.level, sage_curve(a, b)
    field = absolute(level)

    def default() -> Any:
        return first_generator(level, curve, order, r)

    def accept_x(coefficients: list[int]) -> Any:
        x = to_sage(pinned_element(level, coefficients))
        require(curve.is_x_coord(x), "no point of the curve has this x")
        points = sorted(curve.lift_x(x, all=True), key=lambda point: field.coefficients(point[1])[::-1])
        require(not r * points[0], "the point is on the curve, but not in the subgroup of order r")
        return pins.choose(f"{label}.y", lambda y: accept_y(points, y), lambda: points[0])

    def accept_y(points: list[Any], coefficients: list[int]) -> Any:
        y = to_sage(pinned_element(level, coefficients))
        for point in points:
            if point[1] == y:
                return point
        choices = " or ".join(show(field.constant(point[1])) for point in points)
        raise CheckError(f"for this x it must be {choices}")

    generator = pins.choose(f"{label}.x", accept_x, default)
    if f"{label}.x" not in pins:
        generator = pins.choose(f"{label}.y", lambda y: accept_y([generator, -generator], y), lambda: generator)
    return Group(label, a, b, curve, r, pins.expect(f"{label}.cofactor", order // r), generator)
