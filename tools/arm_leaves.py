"""Run the leaves for ARM under qemu-user. As a script, count their instructions beside those of the compiler's."""

import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pairforge
from pairforge.codegen._runtime import runtime_files
from pairforge.codegen._scalar_leaves import leaf_files
from pairforge.codegen.backends._scalar import LEAF_PARAMETERS, ScalarMachine


class Target(NamedTuple):
    triple: str
    emulator: str
    limb_bytes: int


TARGETS = {
    "armv7": Target("arm-linux-gnueabihf", "qemu-arm", 4),
    "aarch64": Target("aarch64-linux-gnu", "qemu-aarch64", 8),
}


class Call(NamedTuple):
    """The result goes over operand ``target``, or to a place of its own if that is 3."""

    leaf: str
    operands: Sequence[int] = ()
    factors: Sequence[int] = ()
    target: int = 3


class Driver:
    """The leaves for one prime and target, built in a folder."""

    def __init__(self, folder: Path, p: int, target: Target, *flags: str) -> None:
        self.machine, self.target, self.program = ScalarMachine(p), target, folder / "driver"
        self.size = 16 * self.machine.limbs + target.limb_bytes
        cases = []
        for number, (leaf, parameters) in enumerate(LEAF_PARAMETERS.items()):
            arguments = ["a", "b", "third"][: parameters.count("const")]
            arguments += ["record.c", "record.d"][: parameters.count("int")]
            cases.append(f"case {number}: CALL({leaf}, {', '.join(arguments)})\n")
        files = runtime_files(self.machine.p, "pf", {}) | leaf_files(self.machine, "pf")
        files |= {"pf.h": "#include <stdint.h>\n", "pf_scalar_kernels.h": "", "cases.h": "".join(cases)}
        for name, text in files.items():
            (folder / name).write_text(text)
        sources = [Path(__file__).with_name("leaf_driver.c"), folder / "pf_arm_leaves.S"]
        command = [f"{target.triple}-gcc", "-O2", "-fPIC", "-static", f"-I{folder}", *flags, "-o", self.program]
        subprocess.run([*command, *sources], check=True)

    def run(self, calls: Sequence[Call], *options: str) -> list[int]:
        """The whole of each result's place, as an unsigned number."""
        records = b""
        for leaf, operands, factors, target in calls:
            records += struct.pack("<4i", list(LEAF_PARAMETERS).index(leaf), target, *[*factors, 0, 0][:2])
            # Unused places are all ones, so that a limb left unwritten shows.
            numbers = [*operands, -1, -1, -1, -1][:4]
            records += b"".join((x % 256**self.size).to_bytes(self.size, "little") for x in numbers)
        command = [self.target.emulator, *options, str(self.program)]
        data = subprocess.run(command, input=records, stdout=subprocess.PIPE, check=True).stdout
        return [int.from_bytes(data[i : i + self.size], "little") for i in range(0, len(data), self.size)]

    def instructions(self) -> Counter[str]:
        """The instructions that one call of each leaf executes, from the emulator's log of single steps."""
        log = self.program.with_suffix(".log")
        usage = subprocess.run([self.target.emulator, "-h"], capture_output=True, text=True).stdout
        single = "-one-insn-per-tb" if "-one-insn-per-tb" in usage else "-singlestep"
        self.run([Call(leaf, (), (3, -2)) for leaf in LEAF_PARAMETERS], single, "-d", "exec,nochain", "-D", str(log))
        counts = Counter(re.findall(r"^Trace .*\] (?:pf_arm_)?(\w+)$", log.read_text(), re.MULTILINE))
        if missing := [leaf for leaf in LEAF_PARAMETERS if not counts[leaf]]:
            raise RuntimeError(f"the log of {self.target.emulator} does not show {', '.join(missing)}")
        return counts


def compare(folder: Path, p: int, target: Target) -> dict[str, tuple[int, int]]:
    """For each leaf, the instructions of the compiler's code and of ours."""
    theirs, ours = (Driver(folder, p, target, *flags).instructions() for flags in (["-DPAIRFORGE_NO_ARM_LEAVES"], []))
    return {leaf: (theirs[leaf], ours[leaf]) for leaf in LEAF_PARAMETERS}


def main(curves: Sequence[str]) -> None:
    for name, target in TARGETS.items():
        with tempfile.TemporaryDirectory() as folder:
            columns = [compare(Path(folder), pairforge.curve(curve).p, target) for curve in curves]
        print(f"\nInstructions executed on {name}: C at -O2 / assembly")
        print(f"{'':<14}" + "".join(f"{curve:>16}" for curve in curves))
        for leaf in LEAF_PARAMETERS:
            print(f"{leaf:<14}" + "".join(f"{column[leaf][0]:>9} /{column[leaf][1]:>5}" for column in columns))


if __name__ == "__main__":
    main(sys.argv[1:])
