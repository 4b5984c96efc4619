r"""
Checking the integers that a user passes to a function.

EXAMPLES::

    sage: from pairforge.families._arguments import integer
    sage: integer("k", "2^4"), integer("k", 24 / 2, 2, 48)
    (16, 12)
    sage: integer("k", 1.5)
    Traceback (most recent call last):
    ...
    InputError: k must be an integer, not 1.50000000000000
"""

import operator
from math import inf
from typing import Any

from .._errors import InputError
from .._expression import parse_integer


def integer(name: str, value: Any, least: float = -inf, most: float = inf) -> int:
    try:
        n = parse_integer(value) if isinstance(value, str) else operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be an integer, not {value!r}") from None
    if not least <= n <= most:
        raise InputError(f"{name} must be {f'at least {least}' if most == inf else f'from {least} to {most}'}")
    return n
