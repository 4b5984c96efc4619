r"""
What the net's formulas cost, read off their graphs.

EXAMPLES::

    sage: from pairforge.nets._counts import step_reductions
    sage: from pairforge.nets._options import Options
    sage: [step_reductions(Options("improved", True, lazy), 0) for lazy in (False, True)]
    [37, 27]
"""

from typing import Any

from ..fields._tower import Level
from ..opcount._count import Counts, count, count_graph
from ..opcount._formula import Variable
from ..opcount._graph import trace
from ..opcount._routine import trace_routine
from ._multiply import Schedule, round_kernel
from ._options import Options, StepConstants, block_step
from ._recurrence import initial_terms

#: These counts are the same over every large prime field.
_FIELD = Level.prime_field(2**127 - 1)


def start_counts(has_a: bool, has_b: bool) -> Counts:
    """The cost of ``W(3)`` and ``W(4)``, on a curve whose ``a`` or ``b`` may be 0."""

    def terms(a: Any, b: Any, x: Any, y: Any) -> list[Any]:
        return initial_terms(a * int(has_a), b * int(has_b), x, y)[1:3]

    return count_graph(trace(terms, [_FIELD] * 4))


def step_pattern(options: Options, digit: int, small: Level, large: Level, ones: tuple[int, ...] = (-1, 0)) -> Any:
    """The arguments of ``block_step``, with its vectors over these levels. ``W(-j, 1)`` is 1 for ``j`` in ``ones``."""
    x, f = Variable(small), Variable(large)
    inverses = tuple(small.prime.constant(1) if digit + j in ones else f for j in (-1, 0, 1))
    return options, digit, StepConstants(x, x, x), inverses, (x,) * options.terms + (f,) * 3


def step_reductions(options: Options, digit: int) -> int:
    """The reductions in a step, counted as by Cai et al.: all terms in Fp, and a product by ``1 / W(1, 1)``."""
    return count(trace_routine(block_step, step_pattern(options, digit, _FIELD, _FIELD, ones=(0,)))).red


def round_counts(schedule: Schedule) -> Counts:
    """The cost of one round of a scalar multiplication."""
    return count(round_kernel(schedule, _FIELD))
