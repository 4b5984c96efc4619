"""The routines behind the standard encodings of points."""

from collections.abc import Callable
from typing import Any

from ..encodings import _has_room
from ..opcount._formula import Variable, kernel, routine
from ..opcount._routine import Routine
from ..twists._group import Group
from ..twists._group_law import y_squared
from ._square_root import square_root


@kernel
def ordinate_squared(group: Group, x: Any) -> Any:
    """x^3 + a x + b."""
    return y_squared(group, x)


@routine
def ordinate(group: Group, x: Any) -> Any:
    """One y for this x, if the curve has one."""
    return square_root(ordinate_squared(group, x))


def encoding_entries(group: Group, trace: Callable[..., Routine]) -> dict[str, Routine]:
    if not _has_room(group.level.p):
        return {}
    return {f"{group.label}_ordinate": trace(ordinate, group, Variable(group.level))}
