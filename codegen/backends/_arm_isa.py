r"""
Assemblers for ARMv7 (Thumb-2) and AArch64, with the few operations on limbs that the leaves are made of.

A limb is in a register, or in a ``Cell`` of memory. No operation branches, and every address is fixed.

EXAMPLES::

    sage: from pairforge.codegen.backends._arm_isa import Armv7, Cell
    sage: code = Armv7(arguments=1)
    sage: code.load([Cell("r0", 2), Cell("r0", 3)]), code.lines
    (['r1', 'r2'], ['\tldrd r1, r2, [r0, #8]'])
"""

from collections.abc import Sequence
from typing import NamedTuple


class Cell(NamedTuple):
    """The limb at ``position`` from the address in a register."""

    base: str
    position: int


Limb = str | Cell


class Assembler:
    """The code of one function, and which registers are free. Arguments arrive in the first registers."""

    name: str
    #: When the preprocessor keeps this code, and what the assembler must be told first.
    condition: str
    directives: tuple[str, ...]
    data_directive: str
    bits: int
    registers: tuple[str, ...]
    callee_saved: tuple[str, ...]
    #: The most limbs that a column multiplies at once: each needs two registers.
    widest: int
    #: The instructions that move two limbs, and the greatest offset in bytes that they take.
    pair: tuple[str, str, int]

    def __init__(self, arguments: int) -> None:
        self.lines: list[str] = []
        self.frame = 0
        self.arguments = list(self.registers[:arguments])
        self._busy, self._used = set(self.arguments), set(self.arguments)

    def emit(self, op: str, *operands: str) -> None:
        self.lines.append(f"\t{op} {', '.join(operands)}")

    def take(self) -> str:
        register = next(x for x in self.registers if x not in self._busy)
        self._busy.add(register)
        self._used.add(register)
        return register

    def release(self, *registers: str) -> None:
        self._busy.difference_update(registers)

    def spare(self) -> int:
        return len(self.registers) - len(self._busy)

    def stack(self, count: int) -> list[Cell]:
        self.frame += count
        return [Cell("sp", i) for i in range(self.frame - count, self.frame)]

    def zero(self) -> str:
        self.emit("mov", register := self.take(), "#0")
        return register

    def load(self, limbs: Sequence[Limb]) -> list[str]:
        """The limbs in registers, which the caller then owns."""
        registers = [self.take() if isinstance(x, Cell) else x for x in limbs]
        self._transfer("ldr", self.pair[0], registers, limbs)
        return registers

    def put(self, registers: Sequence[str], targets: Sequence[Cell | None]) -> list[Limb]:
        """Store and release each register that has a target. Returns where the limbs then are."""
        self._transfer("str", self.pair[1], registers, targets)
        self.release(*(x for x, target in zip(registers, targets) if target))
        return [target or x for x, target in zip(registers, targets)]

    def _transfer(self, single: str, double: str, registers: Sequence[str], places: Sequence[Limb | None]) -> None:
        moves = [(x, place) for x, place in zip(registers, places) if isinstance(place, Cell)]
        while moves:
            register, (base, position) = moves.pop(0)
            offset = position * self.bits // 8
            if moves and moves[0][1] == (base, position + 1) and offset <= self.pair[2]:
                self.emit(double, register, moves.pop(0)[0], f"[{base}, #{offset}]")
            else:
                self.emit(single, register, f"[{base}, #{offset}]")

    def function(self, name: str) -> list[str]:
        saved = [x for x in self.callee_saved if x in self._used]
        enter, leave = self.frame_code(saved, -(-self.frame * self.bits // 128) * 16)
        head = [f"\t.globl {name}", f"\t.hidden {name}", f"\t.type {name}, %function", "\t.p2align 4", f"{name}:"]
        return [*head, *(f"\t{x}" for x in enter), *self.lines, *(f"\t{x}" for x in leave), f"\t.size {name}, .-{name}"]

    def frame_code(self, saved: Sequence[str], size: int) -> tuple[list[str], list[str]]:
        """The instructions that enter and leave a function."""
        raise NotImplementedError

    def address(self, label: str) -> str:
        """A register with the address of a label, in position-independent code."""
        raise NotImplementedError

    def widen(self, register: str) -> None:
        """Make a whole limb of an argument that is a C ``int``."""

    def estimate(self, low: str, high: str, shift: int, reciprocal: str) -> str:
        """``((high, low) >> shift) reciprocal >> 47``, where both factors have 32 bits."""
        raise NotImplementedError

    def column(self, window: Sequence[str], factors: Sequence[str], multiplier: str, addend: str | None) -> list[str]:
        """
        ``window + multiplier factors + addend``, which cannot overflow one limb more than the factors have.

        An empty window is zero. The registers of the window and of the addend are used up.
        """
        raise NotImplementedError


class Armv7(Assembler):
    name = "armv7"
    condition = "defined(__arm__) && __ARM_ARCH >= 7 && __ARM_ARCH_ISA_THUMB >= 2 && defined(__ARM_FEATURE_DSP)"
    directives = (".syntax unified", ".thumb")
    data_directive = ".word"
    bits = 32
    registers = ("r0", "r1", "r2", "r3", "r12", *(f"r{i}" for i in range(4, 12)), "lr")
    callee_saved = registers[5:]
    widest = 4
    pair = ("ldrd", "strd", 1020)

    def frame_code(self, saved: Sequence[str], size: int) -> tuple[list[str], list[str]]:
        listed = ", ".join(saved)
        # A fifth argument comes on the stack.
        enter = ["ldr r12, [sp]"] * (len(self.arguments) > 4) + [f"push {{{listed}}}"] * bool(saved)
        leave = [f"addw sp, sp, #{size}"] * bool(size) + [f"pop {{{listed.replace('lr', 'pc')}}}"] * bool(saved)
        return enter + [f"subw sp, sp, #{size}"] * bool(size), leave + ["bx lr"] * ("lr" not in saved)

    def address(self, label: str) -> str:
        register = self.take()
        self.emit("movw", register, f"#:lower16:({label} - (1f + 4))")
        self.emit("movt", register, f"#:upper16:({label} - (1f + 4))")
        self.lines.append("1:")
        self.emit("add", register, "pc")
        return register

    def estimate(self, low: str, high: str, shift: int, reciprocal: str) -> str:
        top, unused = self.take(), self.take()
        if shift:
            self.emit("lsr", top, low, f"#{shift}")
            self.emit("orr", top, top, high, f"lsl #{32 - shift}")
        self.emit("umull", unused, top, top if shift else low, reciprocal)
        self.emit("lsr", top, top, "#15")
        self.release(unused)
        return top

    def column(self, window: Sequence[str], factors: Sequence[str], multiplier: str, addend: str | None) -> list[str]:
        """UMAAL adds two limbs to a product, so it carries without the flags."""
        total, carry = [], addend
        for i, factor in enumerate(factors):
            op = "umaal" if window or carry else "umull"
            fresh = self.zero if op == "umaal" else self.take
            total.append(window[i] if window else fresh())
            carry = carry or fresh()
            self.emit(op, total[-1], carry, multiplier, factor)
        assert carry is not None
        return [*total, carry]


class Aarch64(Assembler):
    name = "aarch64"
    condition = "defined(__aarch64__) && defined(__LP64__) && !defined(PAIRFORGE_LIMB32)"
    directives = ()
    data_directive = ".quad"
    bits = 64
    # x18 is the platform's, and x29 the frame pointer.
    registers = tuple(f"x{i}" for i in range(31) if i not in (18, 29))
    callee_saved = registers[18:]
    widest = 10
    pair = ("ldp", "stp", 504)

    def frame_code(self, saved: Sequence[str], size: int) -> tuple[list[str], list[str]]:
        groups = [("p" if saved[i + 1 :] else "r", ", ".join(saved[i : i + 2])) for i in range(0, len(saved), 2)]
        enter = [f"st{kind} {listed}, [sp, #-16]!" for kind, listed in groups]
        leave = [f"ld{kind} {listed}, [sp], #16" for kind, listed in reversed(groups)]
        return enter + [f"sub sp, sp, #{size}"] * bool(size), [f"add sp, sp, #{size}"] * bool(size) + leave + ["ret"]

    def address(self, label: str) -> str:
        register = self.take()
        self.emit("adrp", register, label)
        self.emit("add", register, register, f":lo12:{label}")
        return register

    def widen(self, register: str) -> None:
        self.emit("sxtw", register, register.replace("x", "w"))

    def estimate(self, low: str, high: str, shift: int, reciprocal: str) -> str:
        top = self.take()
        self.emit("extr", top, high, low, f"#{shift}")
        self.emit("mul", top, top, reciprocal)
        self.emit("lsr", top, top, "#47")
        return top

    def column(self, window: Sequence[str], factors: Sequence[str], multiplier: str, addend: str | None) -> list[str]:
        """One carry chain for the low halves, and one for the high halves, whose first place takes the addend."""
        total = [*(window or [self.take() for _ in factors]), self.take()]
        if window:
            self._add_halves("mul", total, window, factors, multiplier, has_carry=False)
            self.emit("adc", total[-1], "xzr", "xzr")
        else:
            for register, factor in zip(total, factors):
                self.emit("mul", register, factor, multiplier)
        if addend:
            self.emit("adds", total[0], total[0], addend)
            self.release(addend)
        sources = total[1:] if window else [*total[1:-1], "xzr"]
        self._add_halves("umulh", total[1:], sources, factors, multiplier, has_carry=bool(addend))
        return total

    def _add_halves(
        self,
        op: str,
        targets: Sequence[str],
        sources: Sequence[str],
        factors: Sequence[str],
        multiplier: str,
        has_carry: bool,
    ) -> None:
        """Products are issued two ahead of their additions, so that an in-order core need not wait for them."""
        halves = []
        for i in range(len(factors) + 2):
            if i < len(factors):
                halves.append(self.take())
                self.emit(op, halves[i], factors[i], multiplier)
            if i >= 2:
                self.emit("adcs" if i > 2 or has_carry else "adds", targets[i - 2], sources[i - 2], halves[i - 2])
                self.release(halves[i - 2])


TARGETS: tuple[type[Assembler], ...] = (Armv7, Aarch64)
