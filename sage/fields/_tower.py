r"""
The levels of a tower of finite fields.

EXAMPLES::

    sage: from pairforge.fields._tower import Level
    sage: Fp2 = Level.prime_field(103).extension(2, -1)
    sage: Fp6 = Fp2.extension(3, [2, 1])
    sage: Fp6.generator^3
    Fp6[2, 1, 0, 0, 0, 0]
    sage: Fp6.generator.frobenius() == Fp6.generator^103
    True
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ._element import Composite, Constant, Element, as_constant

_LETTERS = "uvwzstyx"


class Level:
    """Fp, or the level below with a root of ``X^degree - tail[0] - tail[1] X - ...`` adjoined."""

    def __init__(self, p: int, below: Level | None, tail: Sequence[Constant]) -> None:
        self.p, self.below, self.tail = p, below, tail
        self.degree = len(tail) or 1
        self.dimension: int = self.degree * below.dimension if below else 1
        self.is_binomial = not any(tail[1:])
        #: All levels from Fp up to this one.
        self.levels: list[Level] = [*below.levels, self] if below else [self]
        self.prime = self.levels[0]
        #: What has been derived from this level, kept as long as the level lives.
        self.cache: dict[Any, Any] = {}

    @staticmethod
    def prime_field(p: int) -> Level:
        return Level(int(p), None, ())

    def extension(self, degree: int, nonresidue: Any, linear: int = 0) -> Level:
        """Adjoin a root of ``X^degree - linear X - nonresidue``. Irreducibility is the caller's to check."""
        return Level(self.p, self, [self.constant(c) for c in [nonresidue, linear] + [0] * (degree - 2)])

    @property
    def base(self) -> Level:
        """The level below, which must exist."""
        if self.below is None:
            raise ValueError("Fp has no level below")
        return self.below

    @property
    def letter(self) -> str:
        """The name of the adjoined root."""
        return _LETTERS[len(self.levels) - 2]

    def subfield(self, dimension: int) -> Level | None:
        return next((level for level in self.levels if level.dimension == dimension), None)

    def constant(self, value: Any) -> Constant:
        """The constant with these coefficients over Fp, or equal to this integer."""
        if isinstance(value, Constant):
            return as_constant(self.embed(value))
        given = value if isinstance(value, list | tuple) else [value]
        values = tuple(int(c) % self.p for c in given) + (0,) * (self.dimension - len(given))
        return Constant(self, values, ("literal", (), None))

    def monomial(self, position: int) -> Constant:
        """One element of the basis over Fp."""
        return self.constant([0] * position + [1])

    @cached_property
    def generator(self) -> Constant:
        return self.monomial(self.base.dimension)

    def embed(self, x: Element) -> Element:
        """An element of a lower level, as one of this level."""
        if x.level is self:
            return x
        return self.join([x] + [self.base.constant(0)] * (self.degree - 1))

    def join(self, parts: Sequence[Any]) -> Element:
        """The element with these coefficients over the level below."""
        base = self.base
        parts = [base.embed(part) if isinstance(part, Element) else base.constant(part) for part in parts]
        if all(isinstance(part, Constant) for part in parts):
            return Constant(self, tuple(c for part in parts for c in part.values), ("join", parts, None))
        for part in parts:
            if part.performs(self):
                return part.perform("join", self, parts, None)
        return Composite(self, parts)

    def assemble(self, coefficients: Sequence[Element]) -> Element:
        """The inverse of ``Element.coefficients``."""
        if len(coefficients) == 1:
            return self.embed(coefficients[0])
        size = len(coefficients) // self.degree
        starts = range(0, len(coefficients), size)
        return self.join([self.base.assemble(coefficients[i : i + size]) for i in starts])

    def frobenius_image(self, position: int, power: int) -> Constant:
        """``monomial(position)`` to the ``p^power``: one row of a Frobenius table."""
        key = ("frobenius", position, power)
        if key not in self.cache:
            values = as_constant(self._frobenius_image(position, power)).values
            self.cache[key] = Constant(self, values, ("frobenius", (self.monomial(position),), power))
        return self.cache[key]

    def _frobenius_image(self, position: int, power: int) -> Element:
        if self.below is None:
            return self.constant(1)
        step = self.below.dimension
        if position < step:
            return self.embed(self.below.frobenius_image(position, power % step))
        if power == 0:
            return self.monomial(position)
        if position > step:
            return self.frobenius_image(position - step, power) * self.frobenius_image(step, power)
        if power > 1:
            return self.frobenius_image(position, power - 1).frobenius()
        if self.is_binomial:
            return self.generator ** (self.p % self.degree) * self.tail[0] ** (self.p // self.degree)
        return self.generator**self.p

    def __repr__(self) -> str:
        return f"Fp{self.dimension}" if self.below else "Fp"
