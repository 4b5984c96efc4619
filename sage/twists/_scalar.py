r"""
Multiples of a group element by public integers.

Each method is written once, over the operations of any group.

EXAMPLES::

    sage: from pairforge.twists._scalar import Operations, public_multiple
    sage: integers = Operations(0, operator.add, lambda x: 2 * x, operator.neg)
    sage: public_multiple(integers, [1000, -77], [1, 10^6])
    -76999000
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..families._digits import cheapest_digits
from . import _group_law
from ._group import Group, Projective

#: What a doubling and an endomorphism roughly cost, where an addition is 1.
DOUBLING_COST, IMAGE_COST = 0.6, 0.25


class Operations(NamedTuple):
    """A group, written additively."""

    zero: Any
    add: Callable[[Any, Any], Any]
    double: Callable[[Any], Any]
    negate: Callable[[Any], Any]


def point_operations(group: Group) -> Operations:
    infinity = Projective(*map(group.level.constant, (0, 1, 0)))
    return Operations(infinity, *(partial(f, group) for f in (_group_law.add, _group_law.double, _group_law.negate)))


def public_multiple(group: Operations, scalars: Sequence[int], bases: Sequence[Any]) -> Any:
    """The sum of ``scalars[i] bases[i]``, by signed windows and shared doublings."""
    rows = [cheapest_digits(n) for n in scalars]
    tables = [_odd_multiples(group, base, set(row)) for base, row in zip(bases, rows)]
    total = None
    for position in reversed(range(max(map(len, rows)))):
        total = None if total is None else group.double(total)
        for row, table in zip(rows, tables):
            if position < len(row) and row[position]:
                total = table[row[position]] if total is None else group.add(total, table[row[position]])
    return group.zero if total is None else total


def _odd_multiples(group: Operations, base: Any, digits: set[int]) -> dict[int, Any]:
    table, largest = {1: base}, max(map(abs, digits), default=0)
    if largest > 1:
        twice = group.double(base)
        for n in range(3, largest + 1, 2):
            table[n] = group.add(table[n - 2], twice)
    return table | {n: group.negate(table[-n]) for n in sorted(digits) if n < 0}
