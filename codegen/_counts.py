r"""
The leaves that the scalar C calls, which a build with ``-DPAIRFORGE_COUNT`` counts as it runs.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.codegen._counts import generated_counts
    sage: [counts.inv for name, _, counts in generated_counts(pairforge.curve("p384")) if name == "g1_add"]
    [1]
"""

from collections import Counter
from collections.abc import Iterator

from .._curve import Curve
from ..fields._absolute import probable_primes
from ..opcount._count import Counts, kernel_calls
from ..opcount._formula import Function
from ..opcount._routine import DIGITS, Routine
from ._emitter import Emitter
from ._entries import Selection
from ._generate import require_room_for_c
from ._scalar_c import scalar_backend

_KINDS = {"mul": "mul", "sqr": "sqr", "reduce": "red", "reduce_small": "red", "invert": "inv"}


def leaf_counts(emitter: Emitter, function: Function) -> Counts:
    """The leaves of one call. ``add`` holds the linear leaves, which are not the graph's additions one for one."""
    total = Counts()
    for kernel, times in kernel_calls(function).items():
        leaves = (instruction.leaf for instruction in emitter.program(kernel).instructions)
        total += Counts(**Counter(_KINDS.get(leaf, "add") for leaf in leaves if leaf != "copy")) * times
    return total


def conversions(emitter: Emitter, routine: Routine) -> Iterator[Function]:
    """What an entry point runs besides its routine: into Montgomery's form, and out of it."""
    yield from (emitter.conversion(shape, 1) for _, shape in routine.parameters if shape is not DIGITS)
    yield from (emitter.conversion(shape, -1) for shape in routine.results)


@probable_primes()
def generated_counts(curve: Curve, algorithm: str | None = None) -> list[tuple[str, str, Counts]]:
    """For each entry point of the scalar back ends: its name, the variant that it runs, and its leaves."""
    require_room_for_c(curve)
    emitter = scalar_backend(curve._parameters.p, lambda _: None)
    selection = Selection(curve._parameters, emitter, algorithm)
    variants = {"pairing": selection.choice.miller.name, "pairing_net": selection.choice.net.name} if curve.k else {}
    return [
        (
            name,
            variants.get(name, "scalar"),
            sum((leaf_counts(emitter, x) for x in conversions(emitter, routine)), leaf_counts(emitter, routine)),
        )
        for name, routine in selection.entries.items()
    ]
