r"""
What the x-only pairings are compared with: the route through square roots, and the test of an untrusted ``x``.

EXAMPLES::

    sage: from pairforge.pairings._xonly_roots import windowed_power
    sage: all(windowed_power(3, 1234, width) == 3^1234 for width in (1, 2, 5))
    True
"""

import re
from typing import Any, NamedTuple

from .._errors import InputError
from ..fields._element import Element
from ..opcount._formula import kernel, routine
from ..twists._group import Affine, Group
from ..twists._group_law import y_squared
from ..twists._parameters import PairingParameters
from ._xonly import isomorphic_frame, pairing_trace, target_at, walk
from ._xonly_steps import JACOBIAN, jacobian

#: The cheapest width of a sliding window, for exponents of a few hundred bits.
WIDTH = 5


class Defects(NamedTuple):
    """The first is zero if an ``x`` belongs to a point of the curve, and all are if that point is in the group."""

    character: Any
    x: Any
    y: Any


def windowed_power(base: Any, n: int, width: int) -> Any:
    """``base^n`` for ``n > 0``, by unsigned sliding windows. Width 1 is the binary method."""
    square, table = base**2, {1: base}
    for odd in range(3, 2**width, 2):
        table[odd] = table[odd - 2] * square
    first, *windows = re.findall(f"(?=1)[01]{{0,{width - 1}}}1|0", f"{int(n):b}")
    power = table[int(first, 2)]
    for window in windows:
        power = power ** (2 ** len(window))
        if window != "0":
            power = power * table[int(window, 2)]
    return power


def _field_size(group: Group) -> int:
    return group.level.p**group.level.dimension


def decompressed(group: Group, width: int, point: Any) -> Any:
    """The point, with a ``y`` from a square root if it has none."""
    if not isinstance(point, Element):
        return point
    if _field_size(group) % 4 != 3:
        raise InputError(f"a square root is one power only in a field of size 3 mod 4, and {group.label} has none")
    return Affine(point, windowed_power(y_squared(group, point), (_field_size(group) + 1) // 4, width))


@routine
def conventional_trace(parameters: PairingParameters, algorithm: str, width: int, P: Any, Q: Any) -> Any:
    """The trace of the Tate pairing, after taking a square root for each missing y."""
    P, Q = decompressed(parameters.g1, width, P), decompressed(parameters.g2, width, Q)
    return pairing_trace(parameters, "tate", algorithm, P, Q)


@kernel
def _defects(character: Any, T: Any, R: Affine) -> Defects:
    """How far the character is from 0 or 1, and T from -R. A point of order 2 has the character 0."""
    x, y, z = jacobian(T)
    inverse = z.inverse()
    return Defects(character**2 - character, x * inverse**2 - R.x, y * inverse**3 + R.y + (1 - character))


@routine
def membership_defects(group: Group, x: Any) -> Defects:
    """Three zeros, just when x belongs to a point of the group."""
    # The quadratic twist may have points of order r too, so the order alone does not decide.
    character = windowed_power(y_squared(group, x), (_field_size(group) - 1) // 2, WIDTH)
    # A point of another order that meets an exception of the group law gets z = 0, and so y = 0, for good.
    frame = isomorphic_frame(group, x, target_at(group, x))
    (T,) = walk(JACOBIAN, frame, group.r - 1, group.r, [])
    return _defects(character, T, frame.point)
