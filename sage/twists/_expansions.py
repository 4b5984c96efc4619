r"""
The variable-time multiplications of Kanayama, Teruya and Okamoto (IEICE Trans. E94-A, 2011), and the lattice form.

Each writes the scalar as ``sum(digits[j] weights[j])``, where the multiple by each weight is cheap, and then runs
through all the digits at once.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.twists._expansions import expansion_of
    sage: chi = expansion_of(pairforge.curve("bn:-41")._parameters, "g2", "chi")
    sage: chi.weights, chi.digits(10^7)
    ((1, 246, 10086, 2481156), [100, 19, 7, 4])
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sage.all import QQ, matrix

from .._errors import InputError, require
from ._endomorphism import Endomorphism, Vector, endomorphism_of, frobenius_of, short_relations
from ._parameters import PairingParameters, Parameters
from ._scalar import Operations, public_multiple

#: A table serves this many digits. With more digits there are more tables, since one would grow as 2^n.
TABLE_DIGITS = 4

#: A polynomial in the endomorphism, as pairs of a power and its coefficient.
Map = tuple[tuple[int, int], ...]


class Step(NamedTuple):
    """The next base is the image of an earlier one."""

    source: int
    map: Map


@dataclass(frozen=True, eq=False)
class Expansion:
    """Digits come from division by the weights, or from rounding in the ``lattice`` if there is one."""

    summary: str
    psi: Endomorphism
    weights: Vector
    steps: tuple[Step, ...]
    lattice: Any = None

    def digits(self, scalar: int) -> list[int]:
        """Lowest first. The top digit is not reduced, so that every scalar has digits."""
        rest, digits = int(scalar) % self.psi.r, []
        if self.lattice is not None:
            target = matrix(QQ, [rest] + [0] * len(self.steps))
            nearest = self.lattice.solve_left(target).apply_map(lambda c: c.round("away"))
            return list(map(int, (target - nearest * self.lattice).list()))
        for weight in reversed(self.weights):
            digit, rest = divmod(rest, weight)
            digits.append(digit)
        return digits[::-1]

    @property
    def bounds(self) -> list[int]:
        """No digit is larger in absolute value. Rounding leaves at most half of each basis vector."""
        if self.lattice is not None:
            return [int(sum(map(abs, column)) // 2) for column in self.lattice.columns()]
        return [(above - 1) // weight for weight, above in zip(self.weights, (*self.weights[1:], self.psi.r))]

    def image(self, group: Operations, terms: Map, x: Any) -> Any:
        return public_multiple(group, [c for _, c in terms], [self.psi.apply(i, x) if i else x for i, _ in terms])

    def bases(self, group: Operations, x: Any) -> list[Any]:
        """The multiples of ``x`` by the weights."""
        bases = [x]
        for source, terms in self.steps:
            bases.append(self.image(group, terms, bases[source]))
        return bases

    def tables(self, group: Operations, x: Any, digits: Sequence[int] = ()) -> list[list[Any]]:
        """Entry ``i`` of a table is the sum of its bases at the bits of ``i``. A negative digit negates its base."""
        size, maps = min(len(self.weights), TABLE_DIGITS), {terms for _, terms in self.steps}
        if self.lattice is None and len(maps) == 1 and len(terms := maps.pop()) == 1 and abs(terms[0][1]) == 1:
            tables = [shifted_table(group, x, size, lambda y: self.image(group, terms, y))]
            for start in range(size, len(self.weights), size):
                shift = ((terms[0][0] * size % self.psi.order, terms[0][1] ** size),)
                entries = tables[-1][1 : 2 ** min(size, len(self.weights) - start)]
                tables.append([group.zero, *(self.image(group, shift, y) for y in entries)])
            return tables
        bases = [group.negate(y) if digits and digits[j] < 0 else y for j, y in enumerate(self.bases(group, x))]
        return [_summed_table(group, bases[start : start + size]) for start in range(0, len(bases), size)]

    def multiple(self, group: Operations, scalar: int, x: Any) -> Any:
        digits = self.digits(scalar)
        return simultaneous_multiple(group, self.tables(group, x, digits), list(map(abs, digits)))

    def on_integers(self) -> tuple[Expansion, Operations, Counter[str]]:
        """The same method on the integers modulo ``r``, with a tally of the operations that it makes."""
        r, eigenvalue = self.psi.r, self.psi.eigenvalue
        tally: Counter[str] = Counter()

        def counted(name: str, function: Callable[..., int]) -> Callable[..., int]:
            def run(*arguments: int) -> int:
                tally[name] += 1
                return function(*arguments) % r

            return run

        psi = replace(self.psi, apply=counted("images", lambda power, x: x * pow(eigenvalue, power, r)))
        add, double = counted("additions", lambda x, y: x + y), counted("doublings", lambda x: 2 * x)
        return replace(self, psi=psi), Operations(0, add, double, lambda x: -x % r), tally

    def prove(self) -> None:
        """The group is cyclic, so the integers modulo ``r`` stand for it."""
        model, integers, _ = self.on_integers()
        require(model.bases(integers, 1) == [w % self.psi.r for w in self.weights], f"{self.summary}: a base is wrong")


def shifted_table(group: Operations, x: Any, size: int, shift: Callable[[Any], Any]) -> list[Any]:
    """Algorithms 3 and 5: an even entry is an image, and an odd one is the entry before it plus ``x``."""
    table = [group.zero, x]
    for i in range(2, 2**size):
        table.append(group.add(table[i - 1], x) if i % 2 else shift(table[i // 2]))
    return table


def _summed_table(group: Operations, bases: Sequence[Any]) -> list[Any]:
    table = [group.zero]
    for base in bases:
        table += [base, *(group.add(entry, base) for entry in table[1:])]
    return table


def simultaneous_multiple(group: Operations, tables: Sequence[Sequence[Any]], digits: Sequence[int]) -> Any:
    """Algorithms 2 and 4, and with one digit Algorithm 1: a doubling and a table entry for each column of bits."""
    total = None
    for position in reversed(range(max(digits).bit_length())):
        total = None if total is None else group.double(total)
        column = sum((digit >> position & 1) << j for j, digit in enumerate(digits))
        for table in tables:
            column, index = divmod(column, len(table))
            if index:
                total = table[index] if total is None else group.add(total, table[index])
    return group.zero if total is None else total


def powers_of_p(p: int, r: int, k: int) -> dict[int, int]:
    """The paper's ``T_i``."""
    return {i: pow(p, i, r) for i in range(1, k)}


def _in_base(summary: str, psi: Endomorphism, base: int, terms: Map) -> Expansion:
    weights = [1]
    # A top digit of up to twice the base is cheaper than one more digit.
    while 2 * weights[-1] * base < psi.r:
        weights.append(weights[-1] * base)
    return Expansion(summary, psi, tuple(weights), tuple(Step(j, terms) for j in range(len(weights) - 1)))


def _frobenius(parameters: Parameters, label: str) -> Endomorphism:
    if label == "g1" or not isinstance(parameters, PairingParameters):
        raise InputError("Frobenius fixes G1")
    return frobenius_of(parameters, label)


def _binary(parameters: Parameters, label: str) -> Expansion:
    return Expansion("one bit at a time", endomorphism_of(parameters, label), (1,), ())


def _ate(parameters: Parameters, label: str) -> Expansion:
    psi = _frobenius(parameters, label)
    n, base = min(powers_of_p(parameters.p, psi.r, psi.order).items(), key=lambda item: item[1])
    return _in_base(f"base T_{n}, of {base.bit_length()} bits", psi, base, ((n, 1),))


def is_good(vector: Sequence[Any]) -> bool:
    """Whether exactly one coefficient is other than 0, 1 and -1."""
    return sum(c not in (0, 1, -1) for c in vector) == 1


def vector_expansion(psi: Endomorphism, vector: Sequence[int]) -> Expansion:
    """Method 2: the relation, solved for its largest coefficient."""
    w = max(range(len(vector)), key=lambda i: abs(vector[i]))
    base, sign = abs(vector[w]), 1 if vector[w] > 0 else -1
    if base < 2:
        raise InputError("the vector has no coefficient above 1")
    terms = tuple(((i - w) % psi.order, -sign * c) for i, c in enumerate(vector) if c and i != w)
    quality = "a good vector" if is_good(vector) else "a vector that is not good"
    return _in_base(f"base c_{w}, of {base.bit_length()} bits, from {quality}", psi, base, terms)


def _vector(parameters: Parameters, label: str) -> Expansion:
    psi, vector = _frobenius(parameters, label), getattr(parameters, "vector", None)
    if vector is None:
        raise InputError("the curve has no optimal vector")
    return vector_expansion(psi, vector)


def _chi(parameters: Parameters, label: str) -> Expansion:
    """Nogami et al. (IEICE Trans. E92-A, 2009). Their X is the negative of the usual seed."""
    psi = _frobenius(parameters, label)
    x, sign = abs(parameters.seed or 0), 1 if (parameters.seed or 0) < 0 else -1
    six_x = ((0, sign), (1, sign), (3, sign), (4, -sign))
    if psi.order != 12 or parameters.trace != 6 * x**2 + 1 or psi.scalar([sign, sign, 0, sign, -sign]) != 6 * x % psi.r:
        raise InputError("it is for BN curves, with their seed")
    steps = (Step(0, six_x), Step(0, ((1, 1),)), Step(1, ((1, 1),)))
    return Expansion("weights 1, 6X, 6X^2 and 36X^3", psi, (1, 6 * x, 6 * x**2, 36 * x**3), steps)


def _automorphism(parameters: Parameters, label: str) -> Expansion:
    psi = endomorphism_of(parameters, label)
    if psi.kind != "automorphism":
        raise InputError("the group has no automorphism but -1" if psi.dimension == 1 else "Frobenius includes it")
    units = [(i, sign) for i in ((1, 2) if psi.order == 3 else (1,)) for sign in (1, -1)]
    base, terms = min((sign * psi.eigenvalue**i % psi.r, ((i, sign),)) for i, sign in units)
    return Expansion(f"base an eigenvalue of {base.bit_length()} bits", psi, (1, base), (Step(0, terms),))


def _lattice(parameters: Parameters, label: str) -> Expansion:
    psi = endomorphism_of(parameters, label)
    if psi.dimension == 1:
        raise InputError("the group has no cheap endomorphism")
    weights = tuple(pow(psi.eigenvalue, i, psi.r) for i in range(psi.dimension))
    steps = tuple(Step(j, ((1, 1),)) for j in range(psi.dimension - 1))
    basis = matrix(QQ, short_relations(psi.r, psi.eigenvalue, psi.dimension))
    return Expansion(f"rounding in a lattice of dimension {psi.dimension}", psi, weights, steps, basis)


METHODS: dict[str, Callable[[Parameters, str], Expansion]] = {
    "binary": _binary,
    "ate": _ate,
    "vector": _vector,
    "chi": _chi,
    "automorphism": _automorphism,
    "lattice": _lattice,
}


def expansion_of(parameters: Parameters, label: str, name: str) -> Expansion:
    """A method with its proof, or ``InputError`` with the reason why the group does not have it."""
    cache, key = parameters.g1.level.cache, ("expansion", parameters, label, name)
    if key not in cache:
        expansion = METHODS[name](parameters, label)
        expansion.prove()
        cache[key] = expansion
    return cache[key]
