"""From pins to a group: its generator and cofactor."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sage.all import pari

from .._errors import CheckError, require
from ..fields._absolute import absolute, to_sage
from ..fields._element import Constant
from ..fields._tower import Level
from ._group import Group, first_generator, points_over, sage_curve
from ._pins import Pins, distance, pinned_element, show


def derive_group(pins: Pins, label: str, a: Constant, b: Constant, order: int, r: int) -> Group:
    """The group of order ``r`` on the curve ``(a, b)``, which has ``order`` points."""
    level, curve = a.level, sage_curve(a, b)
    keys = f"{label}.x", f"{label}.y"
    x, y = map(pins.get, keys)

    def coefficients(point: Any, axis: int) -> list[int]:
        return absolute(level).coefficients(point[axis])

    def members(axis: int, value: Sequence[int] | None) -> list[Any]:
        """The points of the group with this coordinate."""
        if value is not None:
            with suppress(CheckError):
                return _members(level, curve, r, axis, value)
        return []

    def usual() -> Any:
        standard = [pins.standard.get(key) for key in keys]
        for point in members(0, standard[0]):
            if not distance(standard[1] or (), coefficients(point, 1), level.p):
                return point
        return first_generator(level, curve, order, r)

    def gap(point: Any) -> int:
        return sum(distance(value or (), coefficients(point, axis), level.p) for axis, value in enumerate((x, y)))

    # One right coordinate leaves few points, of which the nearest to the other is the one meant.
    points = members(0, x)
    if not points or min(map(gap, points)):
        points += members(1, y)
    if points and None in (x, y) and (preferred := usual()) in points:
        points = [preferred]
    generator = min(points, key=gap) if points else usual()
    if points and None not in (x, y) and not gap(generator):
        pins.confirm("a", "b", *(["tower"] if label == "g2" else []))
    for axis, (key, value) in enumerate(zip(keys, (x, y))):
        right = level.constant(coefficients(generator, axis))
        if value is None or (level.subfield(len(value)) and level.constant(value) == right):
            continue
        if points:
            pins.refuse(key, f"for this {'yx'[axis]} it must be {_choices(level, points, generator, axis)}")
        else:
            try:
                _members(level, curve, r, axis, value)
            except CheckError as error:
                found = " and ".join(
                    f"{z} = {show(level.constant(coefficients(generator, i)))}" for i, z in enumerate("xy")
                )
                pins.refuse(key, f"{error}{_reversal(level, curve, x, y)}; {found} would do")
            pins.guess(key)
    return Group(label, a, b, curve, r, pins.expect(f"{label}.cofactor", order // r), generator)


def _members(level: Level, curve: Any, r: int, axis: int, coefficients: Sequence[int]) -> list[Any]:
    """The points of order ``r`` with this ``x`` or ``y``, or ``CheckError`` with the reason why there is none."""
    value = to_sage(pinned_element(level, coefficients))
    if axis == 0:
        points = points_over(level, curve, value)
    else:
        roots = pari.Pol([1, 0, curve.a4(), curve.a6() - value**2], "X").polrootsmod()
        points = [curve(x, value) for x in sorted(map(value.parent(), roots), key=absolute(level).coefficients)]
    require(points, f"no point of the curve has this {'xy'[axis]}")
    points = points if axis == 0 and not r * points[0] else [point for point in points if axis and not r * point]
    require(points, "the point is on the curve, but not in the subgroup of order r")
    return points


def _choices(level: Level, points: list[Any], nearest: Any, axis: int) -> str:
    ordered = sorted(
        {point for point in points if point[1 - axis] == nearest[1 - axis]}, key=lambda P: (nearest != P, P)
    )
    return " or ".join(show(absolute(level).constant(point[axis])) for point in ordered)


def _reversal(level: Level, curve: Any, x: Sequence[int] | None, y: Sequence[int] | None) -> str:
    """Ethereum and others write the highest coefficient first."""
    if not (x and y and len(x) == len(y) == level.dimension > 1):
        return ""
    fits = curve.is_on_curve(*(to_sage(level.constant(list(z[::-1]))) for z in (x, y)))
    return " (it fits with the coefficients reversed: write the lowest first)" if fits else ""
