"""The first vector of a block, as one object in C."""

from typing import Any, NamedTuple


class FirstVector(NamedTuple):
    """``W(n - 3)`` to ``W(n + 4)``: Stange's."""

    minus3: Any
    minus2: Any
    minus1: Any
    centre: Any
    plus1: Any
    plus2: Any
    plus3: Any
    plus4: Any


class ShortVector(NamedTuple):
    """``W(n - 3)`` to ``W(n + 3)``: Chen and Zhao's."""

    minus3: Any
    minus2: Any
    minus1: Any
    centre: Any
    plus1: Any
    plus2: Any
    plus3: Any
