r"""
Lowering for batches: the scalar lowering, with each lane of a vector in a pairing of its own.

Limbs have 52 bits. Double-width sums are not carried until their limbs could overflow.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.codegen.backends._batch import BatchMachine
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: C = pairforge.curve("bls12-381"); f = Variable(C._parameters.tower)
    sage: program = BatchMachine(C.p, 8).lower(kernel(lambda a, b: a * b).traced(f, f))
    sage: sum(instruction.leaf == "mul" for instruction in program.instructions)
    54
"""

from ...fields._element import SMALL
from ._lanes import LIMB_BITS
from ._program import Instruction, Place
from ._scalar import ScalarMachine


class BatchMachine(ScalarMachine):
    """The lane format, with as many limbs as the lane back end has."""

    def __init__(self, p: int, limbs: int) -> None:
        super().__init__(p)
        p, self.limbs, self.radix = self.p, limbs, 2 ** (LIMB_BITS * limbs)
        # The short reduction adds p to make its operand positive, and Montgomery's rounds add at most 2 p.
        self.small_range, self.stored = (-p * self.radix, p * self.radix), 4 * p
        self.narrow_limit = min(self.radix - 1, SMALL * self.stored)
        self.estimate_range = 2 * SMALL * self.narrow_limit // p + 2
        self.factor_limit = 2**10
        #: In units of the limb base. A reduction adds to each limb as much as a product has.
        self.limb_limit = 2 ** (63 - LIMB_BITS) - 2 * limbs - 4

    def leaf_cost(self, leaf: str) -> float:
        n = self.limbs
        if leaf == "invert":
            return 15 * self.p.bit_length() + 30 * n * n
        quadratic = {"mul": 1.3, "sqr": 1.3, "reduce": 1.9, "reduce_small": 1.5}
        return 4 + quadratic.get(leaf, 0) * n * n + (7 * n if leaf == "fold" else 2.5 * n)

    def ifma_count(self, instruction: Instruction) -> int:
        product, estimate = 2 * self.limbs**2, 2 * self.limbs + 1
        counts = {"mul": product, "sqr": product, "reduce_small": product + 1, "reduce": product + 1 + estimate}
        return (counts | {"fold": estimate, "invert": 6 * (2 * product + 1)}).get(instruction.leaf, 0)

    def finished(self, code: list[Instruction]) -> list[Instruction]:
        """Insert a carry before any double-width sum whose limbs could overflow."""
        sizes: dict[Place, int] = {}
        carried: dict[Place, Place] = {}
        result = []

        def size(instruction: Instruction) -> int:
            factors = {"wide_scale": [instruction.data], "wide_sub2": [1, 1, 1]}.get(instruction.leaf)
            pairs = zip(factors or [1, instruction.data or 1], instruction.sources)
            return sum(abs(factor) * sizes.get(carried.get(source, source), 1) for factor, source in pairs)

        for instruction in super().finished(code):
            if instruction.leaf.startswith("wide"):
                for source in sorted(instruction.sources, key=lambda place: -sizes.get(place, 1)):
                    if size(instruction) > self.limb_limit and source.kind == "w" and source not in carried:
                        carried[source] = Place("w", -1 - len(carried))
                        result.append(Instruction("wide_carry", carried[source], (source,)))
                sizes[instruction.target] = size(instruction)
            elif instruction.target.kind == "w":
                sizes[instruction.target] = 2 * self.limbs
            result.append(instruction._replace(sources=tuple(carried.get(x, x) for x in instruction.sources)))
        return result
