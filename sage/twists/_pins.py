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
from contextlib import suppress
from typing import Any, TypeVar

from .._errors import CheckError
from ..fields._element import Constant
from ..fields._tower import Level

T = TypeVar("T")

_EQUATION = ("a", "b")
_TWIST = (*_EQUATION, "tower")
#: The free choices that an entry's value rests on. After a wrong one, it cannot be judged.
_RESTS_ON = {
    "g1.x": _EQUATION,
    "g1.y": (*_EQUATION, "g1.x"),
    "twist.root": ("tower",),
    **dict.fromkeys(("twist.type", "twist.a", "twist.b", "g2.x"), _TWIST),
    "g2.y": (*_TWIST, "g2.x"),
    "gt_generator": (*_TWIST, "twist.root", "g1.x", "g1.y", "g2.x", "g2.y", "optimal_ate.vector"),
}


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
    """Pins by dotted key. Wrong ones are collected, so that one run names them all. A null pins nothing."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self.entries = dict(entries)
        #: The catalogue's choices for the same curve, which come before our own.
        self.standard: Mapping[str, Any] = {}
        self._faults: dict[str, str] = {}
        self._guessed: set[str] = set()
        self._unjudged: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def get(self, key: str) -> Any:
        return self.entries.get(key)

    def is_null(self, key: str) -> bool:
        return key in self.entries and key not in self

    def refuse(self, key: str, reason: str) -> None:
        if doubts := self._guessed.intersection(_RESTS_ON.get(key, ())):
            self._unjudged |= doubts
        else:
            self._faults.setdefault(key, reason)

    def guess(self, key: str) -> None:
        """Note that the value in use may not be the one that the user meant."""
        self._guessed.add(key)

    def confirm(self, *keys: str) -> None:
        """Note that another pin has borne out the values in use."""
        self._guessed -= set(keys)

    def expect(self, key: str, value: T) -> T:
        """Return the only right value, and refuse a pin that differs."""
        if key in self and not _equal(self.get(key), value):
            self.refuse(key, f"it must be {show(value)}")
        return value

    def choose(self, key: str, accept: Callable[[Any], T], default: Callable[[], T]) -> T:
        """The pin, else the standard's choice, else the default. ``accept`` raises ``CheckError`` with its reason."""
        if key in self:
            try:
                return accept(self.get(key))
            except CheckError as error:
                self.refuse(key, str(error))
                self.guess(key)
        if self.standard.get(key) is not None:
            with suppress(CheckError):
                return accept(self.standard[key])
        return default()

    def advise(self, key: str, advice: str) -> None:
        """Add to the reason, if the pin was wrong."""
        if key in self._faults:
            self._faults[key] += f"; {advice}"

    def settle(self) -> None:
        """Raise ``CheckError`` if any pin was wrong."""
        if self._faults:
            lines = [f"{key} is wrong: {reason}" for key, reason in self._faults.items()]
            if causes := [key for key in self._faults if key in self._unjudged]:
                lines.append(f"the entries that depend on {' and '.join(causes)} cannot be checked until then")
            raise CheckError("\n".join(lines))


def _equal(pinned: Any, value: Any) -> bool:
    if isinstance(value, Constant):
        return value.level.subfield(len(pinned)) is not None and value.level.constant(pinned) == value
    return bool(pinned == value)


def pinned_element(level: Level, coefficients: Sequence[int]) -> Constant:
    """An element of the level, or of one below it."""
    if level.subfield(len(coefficients)) is None:
        raise CheckError(f"an element of {level} has {level.dimension} coefficients, not {len(coefficients)}")
    return level.constant(list(coefficients))


def distance(pinned: Sequence[int], coefficients: Sequence[int], p: int) -> int:
    """In how many bits two lists differ: the nearest right value is the one that a slip came from."""
    return sum((x % p ^ y % p).bit_count() for x, y in zip(pinned, coefficients))
