r"""
Chains: straight-line programs that raise an element of the cyclotomic subgroup to a polynomial in ``u`` and ``p``.

EXAMPLES::

    sage: from pairforge.families._chain import ChainBuilder, EXPONENTS
    sage: u, p = EXPONENTS.gens()
    sage: builder = ChainBuilder()
    sage: chain = builder.finish(builder.raise_to(1, u^2 + 3 * p))
    sage: [step.op for step in chain.steps]
    ['power', 'power', 'square', 'mul', 'frobenius', 'mul']
    sage: chain.exponent(u, p)
    u^2 + 3*p
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sage.all import ZZ, PolynomialRing

EXPONENTS = PolynomialRing(ZZ, "u, p")
_U, _P = EXPONENTS.gens()

#: In products. A power by a seed outweighs everything else.
_COSTS = {"power": 60.0, "powers": 600.0, "mul": 1.0, "square": 0.5, "frobenius": 0.3, "inverse": 0.02}
_SEARCHED_MULTIPLES = 2**13


class Step(NamedTuple):
    """Operand 0 is the input, and ``i`` the result of the step before position ``i``."""

    op: str
    operands: tuple[int, ...]
    data: Any = None


class Chain(NamedTuple):
    """``power`` raises to the seed. ``powers`` is a product of its operands to the integers in ``data``."""

    steps: Sequence[Step]

    def run(self, x: Any, meanings: Mapping[str, Callable[..., Any]]) -> Any:
        values = [x]
        for op, operands, data in self.steps:
            arguments = [values[i] for i in operands]
            values.append(meanings[op](*arguments) if data is None else meanings[op](data, *arguments))
        return values[-1]

    def exponent(self, u: Any, p: Any) -> Any:
        """The power that the chain computes. ``u`` and ``p`` are integers or polynomials."""
        meanings: dict[str, Callable[..., Any]] = {
            "mul": lambda a, b: a + b,
            "square": lambda a: 2 * a,
            "inverse": lambda a: -a,
            "frobenius": lambda power, a: p**power * a,
            "power": lambda a: u * a,
            "powers": lambda exponents, *bases: sum(e * a for e, a in zip(exponents, bases)),
        }
        return self.run(p**0, meanings)

    def cost(self) -> float:
        return sum(_COSTS[step.op] for step in self.steps)


class ChainBuilder:
    """Builds a chain. A value is named by its exponent in ``Z[u, p]``, and is computed only once."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self.known = {EXPONENTS.one(): 0}

    def _emit(self, exponent: Any, op: str, operands: Sequence[Any], data: Any = None) -> Any:
        exponent = EXPONENTS(exponent)
        if exponent not in self.known and -exponent not in self.known:
            self._steps.append(Step(op, tuple(self._index(x) for x in operands), data))
            self.known[exponent] = len(self._steps)
        return exponent

    def _index(self, x: Any) -> int:
        x = EXPONENTS(x)
        if x not in self.known:
            self._steps.append(Step("inverse", (self.known[-x],)))
            self.known[x] = len(self._steps)
        return self.known[x]

    def add(self, *terms: Any) -> Any:
        total = EXPONENTS.zero()
        for term in filter(None, terms):
            if total == term:
                self._emit(2 * total, "square", [total])
            elif total and total + term:
                self._emit(total + term, "mul", [total, term])
            total += term
        return total

    def frobenius(self, x: Any, power: int) -> Any:
        return self._emit(x * _P**power, "frobenius", [x], int(power)) if x else x

    def power(self, x: Any) -> Any:
        return self._emit(x * _U, "power", [x]) if x else x

    def multiple(self, x: Any, n: int) -> Any:
        """``n x``, by the cheapest extension found of the multiples of ``x`` already known."""
        x = EXPONENTS(x)
        if n == 0:
            return EXPONENTS.zero()
        known = {abs(int(y.lc() // x.lc())) for y in self.known if y.lc() // x.lc() * x == y}
        for a, b in _addition_sequence(abs(int(n)), known):
            self.add(a * x, b * x)
        return n * x

    def raise_to(self, x: Any, exponent: Any) -> Any:
        """``x exponent``, by Horner's rule in ``u``."""
        exponent = EXPONENTS(exponent)
        total = EXPONENTS.zero()
        for degree in reversed(range(exponent.degree(_U) + 1)):
            total = self.power(total)
            for (i, j), n in sorted(exponent.dict().items(), key=lambda item: item[0][1]):
                if i == degree:
                    total = self.add(total, self.frobenius(self.multiple(x, n), j))
        return total

    def finish(self, result: Any) -> Chain:
        """The steps that the result needs."""
        live = {self._index(result)}
        for index in range(max(live), 0, -1):
            if index in live:
                live.update(self._steps[index - 1].operands)
        renamed = {old: new for new, old in enumerate(sorted(live | {0}))}
        steps = [self._steps[old - 1] for old in renamed if old]
        return Chain([step._replace(operands=tuple(renamed[i] for i in step.operands)) for step in steps])


def _addition_sequence(target: int, known: set[int]) -> list[tuple[int, int]]:
    """Pairs whose sums lead from the known numbers, with either sign, to the target."""
    routes: dict[int, tuple[float, list[tuple[int, int]]]] = {n: (0.0, []) for n in known}

    def route(n: int) -> tuple[float, list[tuple[int, int]]]:
        if n not in routes:
            options = []
            if n % 2 == 0:
                cost, pairs = route(n // 2)
                options.append((cost + _COSTS["square"], [*pairs, (n // 2, n // 2)]))
            usable = sorted(known) if n < _SEARCHED_MULTIPLES else [1]
            for term in (sign * m for m in usable for sign in (1, -1)):
                rest = n - term
                if rest in known or (n % 2 and rest % 2 == 0 and 0 < rest < 2 * n):
                    cost, pairs = route(rest)
                    options.append((cost + _COSTS["mul"], [*pairs, (rest, term)]))
            routes[n] = min(options)
        return routes[n]

    return route(target)[1]
