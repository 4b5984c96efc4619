r"""
Packing sums of products into stages, and each stage into groups of eight lanes.

A group costs one reduction and as many products as its longest lane. A long sum may be split over several
lanes, which later forms add up.

EXAMPLES:

Twelve sums of twelve products, as in Fp12, fill two groups exactly::

    sage: from pairforge.codegen.backends._lane_packing import group_depths
    sage: group_depths((12,) * 12)[1]
    (12, 6)
"""

from collections.abc import Sequence
from functools import lru_cache

from ._lane_sums import Source

LANES = 8
#: In vector products.
REDUCTION_COST = 1.35
_SPLIT_COST = 0.04
#: Only the last sums are worth a search: the groups before them are full anyway.
_SEARCHED = 20


def take_group(lengths: Sequence[int], depth: int) -> list[tuple[int, int]]:
    """Fill eight lanes from the longest sums: for each lane, the sum's position and the number of products."""
    left = list(lengths)
    lanes: list[tuple[int, int]] = []
    while len(lanes) < LANES and any(left):
        position = left.index(max(left))
        lanes.append((position, min(depth, left[position])))
        left[position] -= lanes[-1][1]
    return lanes


@lru_cache(maxsize=2**16)
def group_depths(lengths: tuple[int, ...]) -> tuple[float, tuple[int, ...]]:
    """The cost and the depths of the best groups found for sums of these lengths, longest first."""
    if not lengths:
        return 0.0, ()
    depths = {lengths[0]}
    if len(lengths) <= _SEARCHED:
        depths |= {-(-lengths[0] // n) for n in (2, 3, 4)} | {min(lengths[0], -(-sum(lengths) // LANES))}
        depths.add(max(lengths[:LANES][-1], min(depths)))
    options = []
    for depth in sorted(depths):
        left, splits = list(lengths), 0
        for position, taken in take_group(lengths, depth):
            left[position] -= taken
            splits += left[position] > 0
        if sum(map(bool, left)) < len(lengths):
            cost, later = group_depths(tuple(sorted(filter(None, left), reverse=True)))
            options.append((depth + REDUCTION_COST + splits * _SPLIT_COST + cost, (depth, *later)))
    return min(options)


def stages(sources: Sequence[Source], needed: set[int]) -> list[list[int]]:
    """The sums and inverses of each stage. A sum that can wait goes where it fills idle lanes."""
    work = [i for i in sorted(needed) if sources[i].kind in ("sum", "inverse")]
    reads = {i: {s for form in sources[i].forms() for s, _ in form}.intersection(work) for i in work}

    def earliest(floor: dict[int, int]) -> dict[int, int]:
        stage: dict[int, int] = {}
        for i in work:
            stage[i] = max([floor.get(i, 0), *(stage[j] + 1 for j in reads[i])])
        return stage

    def length(i: int) -> int:
        return len(sources[i].data) if sources[i].kind == "sum" else 0

    def members(stage: dict[int, int]) -> list[list[int]]:
        return [[i for i in work if stage[i] == n] for n in range(max(stage.values(), default=-1) + 1)]

    def cost(stage: dict[int, int]) -> float:
        return sum(group_depths(tuple(sorted(filter(None, map(length, m)), reverse=True)))[0] for m in members(stage))

    best = earliest({})
    count = len(members(best))
    latest = dict.fromkeys(work, count - 1)
    for i in reversed(work):
        for j in reads[i]:
            latest[j] = min(latest[j], latest[i] - 1)
    for n in range(count - 1):
        movable = [i for i in work if best[i] == n < latest[i]]
        orders = (sorted(movable, key=lambda i: (sign * length(i), -i)) for sign in (1, -1))
        delays = [order[:size] for order in orders for size in (*range(1, 2 * LANES), len(order))]
        best = min([best, *(earliest(best | dict.fromkeys(delayed, n + 1)) for delayed in delays)], key=cost)
    return members(best)
