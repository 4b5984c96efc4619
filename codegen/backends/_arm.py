r"""
The scalar leaves in ARMv7 and AArch64 assembly, written once for both.

Each leaf is unrolled and has no branch. A product is made in blocks: as many limbs of one factor as fit stay in
registers while the other streams past, so that a limb is loaded once for a block and not once for a row.

EXAMPLES::

    sage: from pairforge.codegen.backends._arm import leaf_code
    sage: from pairforge.codegen.backends._arm_isa import Aarch64
    sage: from pairforge.codegen.backends._scalar import ScalarMachine
    sage: sum("umulh" in line for line in leaf_code(Aarch64, ScalarMachine(2^255 - 19), "mul").lines)
    16
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from .._constants import checked_limbs
from .._text import comment
from ._arm_isa import TARGETS, Assembler, Cell, Limb
from ._scalar import ESTIMATE_RANGE, LEAF_PARAMETERS, ScalarMachine

#: Beyond this many words a limb is out of reach of a load's offset, and the leaves stay in C.
MOST_WORDS = 128

#: The registers that a row needs beside its result.
_WORKING_REGISTERS = 10

#: Where results go. None keeps a limb in its register.
Targets = Sequence[Cell | None]


def _at(base: str, count: int, start: int = 0) -> list[Cell]:
    return [Cell(base, i) for i in range(start, start + count)]


def _in_place(limbs: Sequence[Limb]) -> Targets:
    return [x if isinstance(x, Cell) else None for x in limbs]


def _spans(count: int, widest: int) -> Iterator[slice]:
    """As few pieces as will do, of nearly equal widths."""
    pieces = -(-count // widest)
    return (slice(*ends) for ends in pairwise(-(-count * i // pieces) for i in range(pieces + 1)))


def _constants(machine: ScalarMachine, bits: int) -> dict[str, list[int]]:
    p, size = machine.p, machine.limbs * 64 // bits + 1
    top = machine.radix << bits
    definitions = {
        "minus_inverse": ("-1 / p modulo a limb", pow(-p, -1, 2**bits), 1, lambda x: (x * p + 1) % 2**bits == 0),
        "reciprocal": ("the estimate's 1 / p", machine.reciprocal, 1, lambda x: x == machine.reciprocal),
        "modulus": ("p", p, size, lambda x: x == p),
        "minus_modulus": ("-p", top - p, size, lambda x: x + p == top),
        "bias": (f"{ESTIMATE_RANGE} p", ESTIMATE_RANGE * p, size, lambda x: x / p == ESTIMATE_RANGE),
    }
    return {
        name: checked_limbs(name, meaning, value, bits, count, holds)
        for name, (meaning, value, count, holds) in definitions.items()
    }


class _Leaves:
    """One method for each leaf. An operation uses up the registers of its first operand."""

    def __init__(self, code: Assembler, machine: ScalarMachine) -> None:
        self.code, self.machine = code, machine
        self.n = machine.limbs * 64 // code.bits
        self.wide = 2 * self.n + 1
        self.table: dict[str, list[Cell]] = {}

    def open_table(self) -> None:
        base, start = self.code.address(".Lconstants"), 0
        for name, limbs in _constants(self.machine, self.code.bits).items():
            self.table[name] = _at(base, len(limbs), start)
            start += len(limbs)

    def scratch(self, count: int) -> Targets:
        return [None] * count if count + _WORKING_REGISTERS <= self.code.spare() else self.code.stack(count)

    def chain(self, op: str, targets: Targets, a: Sequence[Limb], b: Sequence[Cell], mask: str = "") -> list[Limb]:
        """``a + b`` or ``a - b``, with ``b`` masked if there is a mask."""
        code, result = self.code, list[Limb]()
        for span in _spans(len(targets), 2):
            firsts, seconds = code.load(a[span]), code.load(b[span])
            for i, (x, y) in enumerate(zip(firsts, seconds), span.start):
                if mask:
                    code.emit("and", y, y, mask)
                code.emit({"add": "adcs", "sub": "sbcs"}[op] if i else f"{op}s", x, x, y)
            code.release(*seconds)
            result += code.put(firsts, targets[span])
        return result

    def row(self, targets: Targets, a: Sequence[Limb], b: Sequence[Cell], c: str, flip: str = "") -> list[Limb]:
        """
        ``a + c b``, where ``a`` may be empty and ``b`` one limb short. Uses up ``c``.

        If ``flip`` is all ones it is ``a - c b``: the complement of (the complement of ``a``) ``+ c b``.
        """
        code, result, carry = self.code, list[Limb](), None

        def flipped(registers: list[str]) -> list[str]:
            for x in registers if flip else ():
                code.emit("eor", x, x, flip)
            return registers

        for span in _spans(len(b), code.widest // 2 - code.widest // 2 % 2):
            window, factors = flipped(code.load(a[span])), code.load(b[span])
            *window, carry = code.column(window, factors, c, carry)
            code.release(*factors)
            result += code.put(flipped(window), targets[span])
        assert carry is not None
        if len(targets) > len(b):
            (top,) = flipped(code.load(a[-1:]))
            code.emit("add", top, top, carry)
            result += code.put(flipped([top]), targets[-1:])
        code.release(carry, c, flip)
        return result

    def signed_row(self, targets: Targets, a: Sequence[Limb], b: Sequence[Cell], c: str) -> list[Limb]:
        """``a + c b``, for an argument ``c`` of either sign."""
        code, sign = self.code, self.code.take()
        code.widen(c)
        code.emit("asr", sign, c, f"#{code.bits - 1}")
        code.emit("eor", c, c, sign)
        code.emit("sub", c, c, sign)
        return self.row(targets, a, b, c, sign)

    def copy(self, targets: Targets, sources: Sequence[Limb]) -> None:
        for span in _spans(len(targets), 2):
            self.code.put(self.code.load(sources[span]), targets[span])

    def stream(
        self, targets: Targets, window: list[str], factors: list[str], multipliers: Sequence[Cell], t: Sequence[Limb]
    ) -> tuple[list[Limb], list[str]]:
        """``window + t + multipliers factors``: one low limb for each multiplier, and the window that is left."""
        code, result = self.code, list[Limb]()
        for i, cell in enumerate(multipliers):
            multiplier, *addend = code.load([cell, *t[i : i + 1]])
            low, *window = code.column(window, factors, multiplier, addend[0] if addend else None)
            code.release(multiplier)
            result += code.put([low], [targets[i]])
        code.release(*factors)
        return result, window

    def divide_by_radix(self, a: str) -> list[Limb]:
        """``a / R`` modulo p, by Montgomery's rounds in blocks. It exceeds the true quotient by less than p."""
        code, n, modulus = self.code, self.n, self.table["modulus"]
        is_split = n > code.widest
        t, cells = list[Limb](_at(a, n)), code.stack(n if is_split else 0)
        for span in _spans(n, code.widest):
            width = span.stop - span.start
            # The block's quotient digits come from the low limbs of p, and then meet all the others.
            window, factors = code.load(t[:width]), code.load(modulus[:width])
            (inverse,) = code.load(self.table["minus_inverse"])
            for j in range(width):
                code.emit("mul", digit := code.take(), window[0], inverse)
                low, *window = code.column(window, factors, digit, None)
                code.put([digit], cells[j : j + 1])
                code.release(low, digit)
            code.release(inverse, *factors)
            rest = list[Limb]()
            if is_split:
                rest, window = self.stream(cells, window, code.load(cells[:width]), modulus[width:n], t[width:])
            t = rest + code.put(window, cells[n - width :] if span.stop < n else [None] * width)
        t.append(code.zero())
        t = self.chain("add", _in_place(t), t, _at(a, n + 1, n))
        code.release(a)
        return t

    def finish(self, out: str, v: list[Limb]) -> None:
        """``v < 2^15 p``, less an estimate of its quotient times p."""
        code, (index, shift) = self.code, divmod(self.machine.estimate_shift, self.code.bits)
        low, high, reciprocal = loaded = code.load([*v[index : index + 2], *self.table["reciprocal"]])
        quotient = code.estimate(low, high, shift, reciprocal)
        code.release(*(x for x in loaded if x not in v))
        if self.machine.is_tight:
            self.subtract_once(out, self.row(_in_place(v), v, self.table["minus_modulus"], quotient))
        else:
            self.row(_at(out, self.n), v, self.table["minus_modulus"][:-1], quotient)

    def subtract_once(self, out: str, v: list[Limb]) -> None:
        """The least residue of ``v < 2 p``. The top limb of ``v - p`` is all ones just when p must go back."""
        *less, top = self.chain("sub", _in_place(v), v, self.table["modulus"])
        self.chain("add", _at(out, self.n), less, self.table["modulus"], *self.code.load([top]))

    def add(self, out: str, a: str, b: str) -> None:
        self.chain("add", _at(out, self.n), _at(a, self.n), _at(b, self.n))

    def sub(self, out: str, a: str, b: str, multiple: str) -> None:
        difference = self.chain("sub", self.scratch(self.n), _at(a, self.n), _at(b, self.n))
        self.chain("add", _at(out, self.n), difference, _at(multiple, self.n))

    def scale(self, out: str, a: str, c: str) -> None:
        self.code.widen(c)
        self.row(_at(out, self.n), [], _at(a, self.n), c)

    def fold(self, out: str, a: str, b: str, c: str, d: str) -> None:
        self.open_table()
        v = self.signed_row(self.scratch(self.n + 1), self.table["bias"], _at(a, self.n), c)
        self.finish(out, self.signed_row(_in_place(v), v, _at(b, self.n), d))

    def mul(self, out: str, a: str, b: str) -> None:
        code, n = self.code, self.n
        for span in _spans(n, code.widest):
            cells = _at(out, n + span.stop - span.start, span.start)
            _, window = self.stream(cells, [], code.load(_at(b, n)[span]), _at(a, n), cells if span.start else [])
            code.put(window, cells[n:])
        code.put([code.zero()], [Cell(out, 2 * n)])

    def wide_add(self, out: str, a: str, b: str) -> None:
        self.chain("add", _at(out, self.wide), _at(a, self.wide), _at(b, self.wide))

    def wide_sub(self, out: str, a: str, b: str) -> None:
        self.chain("sub", _at(out, self.wide), _at(a, self.wide), _at(b, self.wide))

    def wide_sub2(self, out: str, a: str, b: str, c: str) -> None:
        difference = self.chain("sub", self.scratch(self.wide), _at(a, self.wide), _at(b, self.wide))
        self.chain("sub", _at(out, self.wide), difference, _at(c, self.wide))

    def wide_axpy(self, out: str, a: str, b: str, c: str) -> None:
        self.signed_row(_at(out, self.wide), _at(a, self.wide), _at(b, self.wide), c)

    def wide_lift(self, out: str, a: str, b: str, c: str) -> None:
        n = self.n
        self.copy(_at(out, n), _at(a, n))
        self.signed_row(_at(out, n + 1, n), _at(a, n + 1, n), _at(b, n), c)

    def reduce(self, out: str, a: str) -> None:
        self.open_table()
        v = self.divide_by_radix(a)
        self.finish(out, self.chain("add", _in_place(v), v, self.table["bias"]))

    def reduce_small(self, out: str, a: str) -> None:
        self.open_table()
        self.subtract_once(out, self.divide_by_radix(a))


def leaf_code(target: type[Assembler], machine: ScalarMachine, leaf: str) -> Assembler:
    code = target(LEAF_PARAMETERS[leaf].count(",") + 1)
    getattr(_Leaves(code, machine), leaf)(*code.arguments)
    return code


def arm_selection(machine: ScalarMachine) -> str:
    """The preprocessor lines that define ``HAS_ARM_LEAVES``, and which target's leaves they are."""
    lines = []
    for target in TARGETS if machine.limbs <= MOST_WORDS else ():
        lines += [f"#if {target.condition}", "#define HAS_ARM_LEAVES", f"#define HAS_{target.name.upper()}_LEAVES"]
        lines.append("#endif")
    return "\n".join(lines)


def arm_leaves(machine: ScalarMachine, prefix: str) -> str:
    lines = [comment("The leaves of the portable back end on ARM. None has a branch."), f'#include "{prefix}_arm.h"']
    for target in TARGETS if machine.limbs <= MOST_WORDS else ():
        lines += ["", f"#ifdef HAS_{target.name.upper()}_LEAVES", *(f"\t{x}" for x in (*target.directives, ".text"))]
        for leaf in LEAF_PARAMETERS:
            lines += [*leaf_code(target, machine, leaf).function(f"{prefix}_arm_{leaf}"), ""]
        lines += ["\t.section .rodata", "\t.p2align 4", ".Lconstants:"]
        for name, limbs in _constants(machine, target.bits).items():
            lines.append(f"\t{target.data_directive} {', '.join(map(hex, limbs))} {comment(name)}")
        lines.append("#endif")
    return "\n".join([*lines, "", "#ifdef __ELF__", '\t.section .note.GNU-stack, "", %progbits', "#endif", ""])
