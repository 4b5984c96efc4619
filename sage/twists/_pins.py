r"""
Pins: the entries of a record that a user has fixed.

EXAMPLES::

    sage: from pairforge.twists._pins import Pins
    sage: pins = Pins({"p": 101, "twist.type": "M"})
    sage: pins.expect("p", 103), pins.expect("twist.type", "D")
    (103, 'D')
    sage: pins.settle()
    Traceback (most recent call last):
    ...
    CheckError: p is wrong: it must be 103
    twist.type is wrong: it must be D
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from .._errors import CheckError
from ..fields._element import Constant
from ..fields._tower import Level

T = TypeVar("T")


def show(value: Any) -> str:
    """A value as a curve file would hold it."""
    if isinstance(value, Constant):
        return show([c if abs(c) < 2**32 else c % value.level.p for c in value.signed()])
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, int) and abs(value) >= 2**32:
        return hex(value)
    return "null" if value is None else str(value)


class Pins:
    """Pins by dotted key. Wrong ones are collected, so that one run names them all."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self._entries = dict(entries)
        self._faults: list[str] = []

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def get(self, key: str) -> Any:
        return self._entries.get(key)

    def refuse(self, key: str, reason: str) -> None:
        self._faults.append(f"{key} is wrong: {reason}")

    def expect(self, key: str, value: T) -> T:
        """Return the only right value, and refuse a pin that differs."""
        if key in self:
            pinned = self.get(key)
            if isinstance(value, Constant) and len(pinned) == value.level.dimension:
                pinned = value.level.constant(pinned)
            if not (isinstance(pinned, list) == isinstance(value, list) and pinned == value):
                self.refuse(key, f"it must be {show(value)}")
        return value

    def choose(self, key: str, accept: Callable[[Any], T], default: Callable[[], T]) -> T:
        """The pin if ``accept`` takes it; else the default. ``accept`` raises ``CheckError`` with its reason."""
        if self.get(key) is not None:
            try:
                return accept(self.get(key))
            except CheckError as error:
                self.refuse(key, str(error))
        return default()

    def settle(self) -> None:
        """Raise ``CheckError`` if any pin was wrong."""
        if self._faults:
            raise CheckError("\n".join(self._faults))


def pinned_element(level: Level, coefficients: Sequence[int]) -> Constant:
    if len(coefficients) != level.dimension:
        raise CheckError(f"an element of {level} has {level.dimension} coefficients, not {len(coefficients)}")
    return level.constant(list(coefficients))
