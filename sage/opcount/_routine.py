r"""
Tracing a routine to the list of calls that it makes.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: from pairforge.opcount._formula import Variable, routine
    sage: from pairforge.opcount._routine import trace_routine
    sage: @routine
    ....: def fifth_power(x):
    ....:     return x^5
    sage: [call.function.name for call in trace_routine(fifth_power, [Variable(Level.prime_field(7))]).calls]
    ['fp_square', 'fp_square', 'fp_mul']
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..fields._element import Constant
from ..fields._tower import Level
from ._formula import (
    Formula,
    Function,
    Kernel,
    Operand,
    OperandElement,
    Variable,
    field,
    operands_of,
    pack,
    pattern_of,
    substitute,
)

#: The shape of a stream of secret digits, one byte each.
DIGITS: Any = "digits"


class Call(NamedTuple):
    """``function`` is None for a table look-up by the next digit. Values are numbered from the parameters."""

    function: Function | None
    results: tuple[int, ...]
    arguments: tuple[int, ...]


@dataclass(eq=False)
class Routine(Function):
    shapes: list[Any]
    calls: list[Call]
    outputs: list[int]

    def kernel_calls(self) -> Counter[Kernel]:
        """How often each kernel runs."""
        total: Counter[Kernel] = Counter()
        for function, times in Counter(call.function for call in self.calls).items():
            if isinstance(function, Routine):
                total.update({kernel: n * times for kernel, n in function.kernel_calls().items()})
            elif isinstance(function, Kernel):
                total[function] += times
        return total


class Digits:
    """Secret digits, which a routine can use only to choose from a table, one after another."""

    def __init__(self, digits: Iterable[int]) -> None:
        self._digits = iter(digits)

    def choose(self, table: Sequence[Any]) -> Any:
        return table[next(self._digits)]


def trace_routine(formula: Formula, pattern: Sequence[Any], fuse_steps: bool = False) -> Routine:
    """Trace a formula as a list of calls. The run-time arguments are given as ``Variable``."""
    pattern = tuple(pattern)
    return formula.cached(pattern, ("routine", fuse_steps), lambda: _trace(formula, pattern, fuse_steps))


def _trace(formula: Formula, pattern: tuple[Any, ...], fuse_steps: bool) -> Routine:
    recorder = _Recorder(fuse_steps)
    arguments = substitute(pattern, lambda x: recorder.new(x.shape) if isinstance(x, Variable) else x)
    returned = formula.function(*arguments) if formula.kind == "routine" else formula(*arguments)
    several = type(returned) is tuple
    anchor = next(x for x in operands_of(arguments) if not isinstance(x, _DigitsHandle))
    outputs = [recorder.single(value, anchor).index for value in (returned if several else [returned])]
    live, calls = set(outputs), []
    for call in reversed(recorder.calls):
        if call.function is None or live.intersection(call.results):
            live.update(call.arguments)
            calls.append(call)
    results = [recorder.shapes[i] for i in outputs]
    header = (formula.name(pattern), formula.summary(), formula.parameters(pattern), results, several)
    return Routine(*header, recorder.shapes, calls[::-1], outputs)


def _constant(value: Any, anchor: Any) -> Any:
    """A constant."""
    return value


_CONSTANT = Formula(_constant, "kernel")


class _Recorder:
    def __init__(self, fuse_steps: bool) -> None:
        self.fuse_steps = fuse_steps
        self.shapes: list[Any] = []
        self.calls: list[Call] = []

    def new(self, shape: Any) -> Any:
        self.shapes.append(shape)
        kind = _DigitsHandle if shape is DIGITS else _ElementHandle if isinstance(shape, Level) else _BundleHandle
        return kind(self, len(self.shapes) - 1)

    def single(self, value: Any, anchor: Any) -> Any:
        """The value as one object in C. A constant needs some run-time value to attach its call to."""
        if isinstance(value, Operand):
            return value
        return pack(value) if not isinstance(value, Constant) and operands_of(value) else _CONSTANT(value, anchor)

    def call(self, formula: Formula, arguments: Sequence[Any]) -> Any:
        if formula.kind == "step" and not self.fuse_steps:
            return formula.function(*arguments)
        pattern = pattern_of(arguments)
        function: Function
        if formula.kind == "routine":
            function = trace_routine(formula, pattern, self.fuse_steps)
        else:
            function = formula.traced(*pattern)
        results = [self.new(shape) for shape in function.results]
        inputs = tuple(x.index for x in operands_of(arguments))
        self.calls.append(Call(function, tuple(x.index for x in results), inputs))
        return tuple(results) if function.returns_tuple else results[0]


class _Handle(Operand):
    def __init__(self, recorder: _Recorder, index: int) -> None:
        self.recorder, self.index = recorder, index

    @property
    def shape(self) -> Any:
        return self.recorder.shapes[self.index]

    def call(self, formula: Formula, arguments: Sequence[Any]) -> Any:
        return self.recorder.call(formula, arguments)


class _ElementHandle(_Handle, OperandElement):
    def __init__(self, recorder: _Recorder, index: int) -> None:
        super().__init__(recorder, index)
        self.level = self.shape


class _BundleHandle(_Handle):
    def __getitem__(self, position: int) -> Any:
        return field(range(len(self))[position], self)

    def __len__(self) -> int:
        return len(self.shape.fields)

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __getattr__(self, name: str) -> Any:
        names = getattr(self.shape.kind, "_fields", ())
        if name not in names:
            raise AttributeError(name)
        return self[names.index(name)]


class _DigitsHandle(_Handle):
    def __init__(self, recorder: _Recorder, index: int) -> None:
        super().__init__(recorder, index)
        self._tables: dict[int, tuple[Sequence[Any], list[Any]]] = {}

    def choose(self, table: Sequence[Any]) -> Any:
        if id(table) not in self._tables:
            anchor = operands_of(table)[0]
            self._tables[id(table)] = (table, [self.recorder.single(entry, anchor) for entry in table])
        entries = self._tables[id(table)][1]
        chosen = self.recorder.new(entries[0].shape)
        self.recorder.calls.append(Call(None, (chosen.index,), (self.index, *(x.index for x in entries))))
        return chosen
