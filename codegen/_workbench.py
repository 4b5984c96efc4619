r"""
Any formulas as C, to call and to time from Python: for the papers' variants, and for tests of the kernels.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.codegen._workbench import Workbench
    sage: from pairforge.opcount._formula import Variable, kernel
    sage: from pairforge.opcount._value import Value
    sage: Fp2 = pairforge.curve("bn254")._parameters.g2.level
    sage: bench = Workbench({"cube": (kernel(lambda z: z^3), [Variable(Fp2)])}, "portable")
    sage: z = Value(Fp2, [3, 4])
    sage: bench.call("cube", z).to_sage() == z.to_sage()^3
    True
"""

import ctypes
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from .._errors import InputError
from ..opcount._formula import Formula, Variable, build, flatten, levels_of, size_of
from ..opcount._routine import DIGITS, Routine
from ..opcount._value import Value
from ._emitter import Emitter
from ._lanes_c import lane_backend
from ._runtime import makefile, runtime_files
from ._scalar_c import scalar_backend
from ._text import render
from ._toolchain import load_sources

_PREFIX = "pf"
_BATCH_SECONDS = 1e-3


class Workbench:
    """``formulas`` maps a name to a formula and its arguments, with a ``Variable`` for each run-time one."""

    def __init__(self, formulas: Mapping[str, tuple[Formula, Sequence[Any]]], backend: str) -> None:
        self._numbers = {name: i for i, name in enumerate(formulas)}
        self._routines: dict[str, Routine] = {}
        pattern = flatten(tuple(next(iter(formulas.values()))[1]))
        p = next(levels_of(x.shape)[0].p for x in pattern if isinstance(x, Variable) and x.shape is not DIGITS)
        self._bytes = 8 * -(-p.bit_length() // 64)

        def fill(emitter: Emitter) -> None:
            self._routines = {
                f"f{i}": emitter.trace(f, *arguments) for i, (f, arguments) in enumerate(formulas.values())
            }
            emitter.backend(self._routines, self._routines)

        if backend == "auto":
            raise InputError("a workbench is for one back end: name it")
        self.emitter = (lane_backend if backend.startswith("ifma") else scalar_backend)(p, fill)
        cases = []
        for i, (name, routine) in enumerate(self._routines.items()):
            pointers = ", ".join(f"x[{j}]" for j in range(len(routine.results) + len(routine.parameters)))
            cases.append(f"    case {i}: b->{name}({pointers}); break;")
        self.files = runtime_files(p, _PREFIX, self._routines) | self.emitter.files(_PREFIX)
        self.files[f"{_PREFIX}.h"] = f"#include <stddef.h>\n#include <stdint.h>\nconst char *{_PREFIX}_backend(void);\n"
        self.files[f"{_PREFIX}_workbench.c"] = render("workbench.c", P=_PREFIX, cases="\n".join(cases))
        self.files["Makefile"] = makefile(_PREFIX, self.files)
        self.library = load_sources(self.files, _PREFIX, backend)
        if not self.library.pf_backend_runs():
            raise InputError(f"this CPU cannot run the {backend} back end")

    def routine(self, name: str) -> Routine:
        return self._routines[f"f{self._numbers[name]}"]

    def call(self, name: str, *arguments: Any) -> Any:
        """Run on values, bundles of values, and lists of digits. Only the run-time arguments are given."""
        routine = self.routine(name)
        outputs = [ctypes.create_string_buffer(self._bytes * size_of(shape)) for shape in routine.results]
        inputs = [ctypes.create_string_buffer(self._encode(x)) for x in arguments]
        expected = [None if shape is DIGITS else self._bytes * size_of(shape) + 1 for _, shape in routine.parameters]
        if len(inputs) != len(expected) or any(n not in (None, len(x)) for n, x in zip(expected, inputs)):
            raise InputError(f"the arguments do not have the shapes that {name} was traced with")
        pointers = [ctypes.addressof(buffer) for buffer in outputs + inputs]
        self.library.pf_call(self._numbers[name], (ctypes.c_void_p * len(pointers))(*pointers))
        results = tuple(self._decode(shape, buffer.raw) for shape, buffer in zip(routine.results, outputs))
        return results if routine.returns_tuple else results[0]

    def _encode(self, argument: Any) -> bytes:
        if isinstance(argument, list):
            return bytes(argument)
        return b"".join(int(c).to_bytes(self._bytes, "little") for x in flatten(argument) for c in x.values)

    def _decode(self, shape: Any, data: bytes) -> Any:
        numbers = (int.from_bytes(data[i : i + self._bytes], "little") for i in range(0, len(data), self._bytes))
        return build(
            shape, (Value(level, [next(numbers) for _ in range(level.dimension)]) for level in levels_of(shape))
        )

    def jobs(self) -> dict[str, Callable[[int], Any]]:
        """For each formula, a function that runs it so many times. No leaf's time depends on its operands."""
        return {name: partial(self.library.pf_repeat, number) for name, number in self._numbers.items()}


def best_times(jobs: Mapping[Any, Callable[[int], Any]], passes: int = 15) -> dict[Any, float]:
    """Nanoseconds for one round of each job: the best of short batches, taken in turn."""

    def seconds(job: Callable[[int], Any], times: int) -> float:
        start = time.perf_counter()
        job(times)
        return time.perf_counter() - start

    rounds = dict.fromkeys(jobs, 1)
    for name, job in jobs.items():
        while seconds(job, rounds[name]) < _BATCH_SECONDS:
            rounds[name] *= 2
    runs = [{name: seconds(job, rounds[name]) / rounds[name] for name, job in jobs.items()} for _ in range(passes)]
    return {name: 1e9 * min(run[name] for run in runs) for name in jobs}
