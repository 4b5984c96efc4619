r"""
The scalar leaves in x86-64 assembly, with MULX and the two carry chains of ADCX and ADOX.

Up to eight limbs the running sum stays in registers. Beyond that the same rows work on the stack.

EXAMPLES::

    sage: from pairforge.codegen.backends._adx import adx_leaves
    sage: from pairforge.codegen.backends._scalar import ScalarMachine
    sage: text = adx_leaves(ScalarMachine(2^255 - 19), "pf")
    sage: text[text.index("pf_adx_mul:"):text.index(".size pf_adx_mul")].count("mulx")
    16
"""

from collections.abc import Callable, Sequence

from .._text import limbs_of
from ._scalar import ESTIMATE_RANGE, LEAF_PARAMETERS, ScalarMachine

_SUM_REGISTERS = ["%r8", "%r9", "%r10", "%r11", "%rbp", "%r12", "%r13", "%r14", "%r15"]
_CALLEE_SAVED = ("%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15")
_ZERO = ".Lzero(%rip)"


def _at(pointer: str, count: int, start: int = 0) -> list[str]:
    return [f"{8 * i}({pointer})" for i in range(start, start + count)]


def _table(name: str, count: int) -> list[str]:
    return [f".L{name}+{8 * i}(%rip)" for i in range(count)]


def _is_register(operand: str) -> bool:
    return operand.startswith("%")


class _Leaves:
    """One method for each leaf. Arguments come in rdi, rsi, rdx, rcx and r8, and rax and rbx are scratch."""

    def __init__(self, machine: ScalarMachine) -> None:
        self.machine, self.n = machine, machine.limbs
        self.lines: list[str] = []
        self.in_registers = self.n < len(_SUM_REGISTERS)
        self.sum = _SUM_REGISTERS[: self.n + 1] if self.in_registers else _at("%rsp", self.n + 1)
        # Rows in memory keep the high halves of two products in turn.
        self.highs = ["%rbx", "%r10"]

    def emit(self, op: str, *operands: str) -> None:
        self.lines.append(f"\t{op} {', '.join(operands)}".rstrip())

    def move(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        for source, target in zip(sources, targets):
            if _is_register(source) or _is_register(target):
                self.emit("movq", source, target)
            else:
                self.stream([target], [source])

    def stream(self, targets: Sequence[str], first: Sequence[str], *steps: Callable[[int, str], None]) -> None:
        """For each limb: take ``first``, apply the steps to it in a register, and put it in the target."""
        for i, (target, source) in enumerate(zip(targets, first)):
            register = target if _is_register(target) else "%rax"
            if source != register:
                self.emit("movq", source, register)
            for step in steps:
                step(i, register)
            if target != register:
                self.emit("movq", register, target)

    def chain(self, op: str, operands: Sequence[str]) -> Callable[[int, str], None]:
        start = {"adcq": "addq", "sbbq": "subq"}.get(op, op)
        return lambda i, register: self.emit(op if i else start, operands[i], register)

    def complement(self, _: int, register: str) -> None:
        self.emit("notq", register)

    def clear_flags(self) -> None:
        self.emit("xorl", "%eax", "%eax")

    def row(self, targets: Sequence[str], addends: Sequence[str], factors: Sequence[str], negate: bool = False) -> None:
        """``targets = addends + rdx factors``, or minus. Missing addends and factors are zero."""
        self.clear_flags()
        for i, target in enumerate(targets):
            high, previous = self.highs[i % 2], self.highs[1 - i % 2]
            addend = addends[i] if i < len(addends) else None
            if i < len(factors):
                self.emit("mulxq", factors[i], "%rax", high)
                if i:
                    self.emit("adcxq", previous, "%rax")
            else:
                self.emit("movq", previous, "%rax")
                self.emit("adcxq", _ZERO, "%rax")
            if negate:
                # a - b is the complement of (the complement of a) + b.
                self.emit("movq", addend or _ZERO, previous)
                self.emit("notq", previous)
                self.emit("adoxq", previous, "%rax")
                self.emit("notq", "%rax")
            elif addends:
                self.emit("adoxq", addend or _ZERO, "%rax")
            self.emit("movq", "%rax", target)

    def accumulate(self, total: Sequence[str], factors: Sequence[str], fresh_top: bool) -> None:
        """``total += rdx factors``. With ``fresh_top`` the top limb of the total starts as zero."""
        if not self.in_registers:
            self.row(total, total[:-1] if fresh_top else total, factors)
            return
        self.clear_flags()
        for i, factor in enumerate(factors):
            is_fresh = fresh_top and i == len(factors) - 1
            self.emit("mulxq", factor, "%rax", total[i + 1] if is_fresh else "%rbx")
            self.emit("adoxq", "%rax", total[i])
            if i + 1 < len(total):
                self.emit("adcxq", _ZERO if is_fresh else "%rbx", total[i + 1])
        if len(total) > len(factors):
            self.emit("adoxq", _ZERO, total[-1])

    def signed_row(self, label: str, targets: Sequence[str], addends: Sequence[str], factors: Sequence[str]) -> None:
        """A row for the public, signed factor in edx."""
        self.emit("movslq", "%edx", "%rdx")
        self.emit("testq", "%rdx", "%rdx")
        self.emit("js", f".L{label}_negative")
        self.row(targets, addends, factors)
        self.emit("jmp", f".L{label}_done")
        self.lines.append(f".L{label}_negative:")
        self.emit("negq", "%rdx")
        self.row(targets, addends, factors, negate=True)
        self.lines.append(f".L{label}_done:")

    def use_spare_highs(self) -> None:
        """Leaves with no running sum need no callee-saved register."""
        self.highs = ["%r10", "%r11"]

    def add(self) -> None:
        self.stream(_at("%rdi", self.n), _at("%rsi", self.n), self.chain("adcq", _at("%rdx", self.n)))

    def sub(self) -> None:
        n = self.n
        self.clear_flags()
        self.emit("stc")
        steps = self.complement, self.chain("adcxq", _at("%rsi", n)), self.chain("adoxq", _at("%rcx", n))
        self.stream(_at("%rdi", n), _at("%rdx", n), *steps)

    def scale(self) -> None:
        self.use_spare_highs()
        self.emit("movl", "%edx", "%edx")
        self.row(_at("%rdi", self.n), [], _at("%rsi", self.n))

    def fold(self) -> None:
        n, total = self.n, self.sum
        # Two sums of up to nine limbs leave no register for the arguments of the second row.
        self.emit("movq", "%rdx", "%xmm0")
        self.emit("movd", "%r8d", "%xmm1")
        self.emit("movl", "%ecx", "%edx")
        self.highs = ["%rbx", "%rcx"]
        self.signed_row("fold_first", total, _table("bias", n + 1), _at("%rsi", n))
        self.emit("movq", "%xmm0", "%rsi")
        self.emit("movd", "%xmm1", "%edx")
        self.signed_row("fold_second", total, total, _at("%rsi", n))
        self.finish(total)

    def mul(self) -> None:
        n, out, total = self.n, _at("%rdi", 2 * self.n + 1), self.sum
        self.emit("movq", "%rdx", "%rcx")
        for i, multiplier in enumerate(_at("%rcx", n)):
            self.emit("movq", multiplier, "%rdx")
            total = total if self.in_registers else out[i : i + n + 1]
            if i:
                self.accumulate(total, _at("%rsi", n), fresh_top=True)
            elif self.in_registers:
                for j, factor in enumerate(_at("%rsi", n)):
                    self.emit("mulxq", factor, "%rax" if j else total[0], total[j + 1])
                    if j:
                        self.emit("adcq" if j > 1 else "addq", "%rax", total[j])
                if n > 1:
                    self.emit("adcq", "$0", total[n])
            else:
                self.row(total, [], _at("%rsi", n))
            if self.in_registers:
                self.emit("movq", total[0], out[i])
                total = [*total[1:], total[0]]
        if self.in_registers:
            self.move(total[:n], out[n:])
        self.emit("movq", "$0", out[-1])

    def wide_add(self, op: str = "adcq") -> None:
        size = 2 * self.n + 1
        self.stream(_at("%rdi", size), _at("%rsi", size), self.chain(op, _at("%rdx", size)))

    def wide_sub(self) -> None:
        self.wide_add("sbbq")

    def wide_sub2(self) -> None:
        size = 2 * self.n + 1
        self.clear_flags()
        chains = self.chain("adcxq", _at("%rdx", size)), self.chain("adoxq", _at("%rcx", size))
        self.stream(_at("%rdi", size), _at("%rsi", size), self.complement, *chains, self.complement)

    def _axpy(self, label: str, start: int, factors: int) -> None:
        size = 2 * self.n + 1 - start
        self.use_spare_highs()
        self.emit("xchgq", "%rdx", "%rcx")
        self.move(_at("%rsi", start), _at("%rdi", start))
        self.signed_row(label, _at("%rdi", size, start), _at("%rsi", size, start), _at("%rcx", factors))

    def wide_axpy(self) -> None:
        self._axpy("axpy", 0, 2 * self.n + 1)

    def wide_lift(self) -> None:
        self._axpy("lift", self.n, self.n)

    def divide_by_radix(self) -> list[str]:
        """Montgomery's rounds on the low half at rsi. Returns the limbs of the quotient, with a zero on top."""
        n, total = self.n, self.sum
        self.move(_at("%rsi", n), total)
        for _ in range(n):
            self.emit("movq", total[0], "%rdx")
            self.emit("imulq", ".Lminus_inverse(%rip)", "%rdx")
            self.accumulate(total, _table("modulus", n), fresh_top=True)
            total = [*total[1:], total[0]]
        return total

    def reduce(self) -> None:
        total = self.divide_by_radix()
        self.clear_flags()
        chains = (
            self.chain("adcxq", _at("%rsi", self.n + 1, self.n)),
            self.chain("adoxq", _table("bias", self.n + 1)),
        )
        self.stream(total, total, *chains)
        self.finish(total)

    def reduce_small(self) -> None:
        total = self.divide_by_radix()
        self.stream(total, total, self.chain("adcq", _at("%rsi", self.n + 1, self.n)))
        self.subtract_once(total)

    def finish(self, total: Sequence[str]) -> None:
        n, (index, shift) = self.n, divmod(self.machine.estimate_shift, 64)
        self.emit("movq", total[index], "%rdx")
        self.emit("shrq", f"${shift}", "%rdx")
        if shift > 32:
            self.emit("movq", total[index + 1], "%rax")
            self.emit("shlq", f"${64 - shift}", "%rax")
            self.emit("orq", "%rax", "%rdx")
        self.emit("imulq", ".Lreciprocal(%rip)", "%rdx")
        self.emit("shrq", "$47", "%rdx")
        size = n + self.machine.is_tight
        self.accumulate(total[:size], _table("minus_modulus", size), fresh_top=False)
        if self.machine.is_tight:
            self.subtract_once(total)
        else:
            self.move(total[:n], _at("%rdi", n))

    def subtract_once(self, total: Sequence[str]) -> None:
        out = _at("%rdi", self.n)
        self.move(total, out)
        self.stream(total, total, self.chain("sbbq", _table("modulus", self.n + 1)))
        self.stream(total[:-1], total, lambda i, register: self.emit("cmovcq", out[i], register))
        self.move(total, out)


def _function(name: str, guard: list[str], lines: list[str], frame: int) -> list[str]:
    text = "\n".join(lines)
    saved = [register for register in _CALLEE_SAVED if register in text]
    frame = frame if "(%rsp)" in text else 0
    head = [f"\t.globl {name}", f"\t.hidden {name}", f"\t.type {name}, @function", "\t.p2align 5", f"{name}:"]
    enter = [f"\tpushq {register}" for register in saved] + [f"\tsubq ${frame}, %rsp"] * bool(frame)
    leave = [f"\taddq ${frame}, %rsp"] * bool(frame) + [f"\tpopq {register}" for register in reversed(saved)]
    return [*head, *guard, *enter, *lines, *leave, "\tret", f"\t.size {name}, .-{name}"]


def adx_leaves(machine: ScalarMachine, prefix: str) -> str:
    p, n = machine.p, machine.limbs
    lines = [
        "/* The leaves of the adx back end, for the System V calling convention.",
        " * When the portable back end is in use, each hands over to the leaf in plain C. */",
        "#if defined(__x86_64__) && defined(__ELF__) && !defined(PAIRFORGE_ONLY_portable) \\",
        "    && !defined(PAIRFORGE_ONLY_ifma) && !defined(PAIRFORGE_ONLY_ifma_emulated)",
        "\t.text",
    ]
    for position, leaf in enumerate(LEAF_PARAMETERS):
        leaves = _Leaves(machine)
        getattr(leaves, leaf)()
        guard = ["#ifndef PAIRFORGE_ONLY_adx", f"\tcmpb $0, {prefix}_uses_adx(%rip)", "\tje 1f", "#endif"]
        detour = [guard[0], f"1:\tjmp *{prefix}_portable_leaves+{8 * position}(%rip)", "#endif", ""]
        lines += _function(f"{prefix}_adx_{leaf}", guard, leaves.lines, 8 * (n + 1)) + detour
    tables = {
        "modulus": limbs_of(p, 64, n + 1),
        "minus_modulus": limbs_of((machine.radix << 64) - p, 64, n + 1),
        "bias": limbs_of(ESTIMATE_RANGE * p, 64, n + 1),
        "minus_inverse": [pow(-p, -1, 2**64)],
        "reciprocal": [machine.reciprocal],
        "zero": [0],
    }
    lines += ["\t.section .rodata", "\t.p2align 6"]
    lines += [f".L{name}:\n\t.quad {', '.join(map(hex, limbs))}" for name, limbs in tables.items()]
    return "\n".join([*lines, "#endif", "#ifdef __ELF__", '\t.section .note.GNU-stack, "", %progbits', "#endif", ""])
