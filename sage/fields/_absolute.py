r"""
A level of a tower as one of Sage's own finite fields.

Sage cannot build these towers, so each level is an absolute field with a basis. The basis is checked with
Sage's arithmetic alone, which makes the field an independent judge of the tower formulas.

EXAMPLES::

    sage: from pairforge.fields._absolute import absolute
    sage: from pairforge.fields._tower import Level
    sage: Fp6 = Level.prime_field(103).extension(2, -1).extension(3, [2, 1])
    sage: K = absolute(Fp6); K.field.modulus()
    x^6 + 99*x^3 + 5
    sage: K.coefficients(K.field.gen()^3)
    [2, 1, 0, 0, 0, 0]
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from sage.all import GF, PolynomialRing, matrix, proof, vector

from .._errors import CheckError, require
from ._element import Constant, as_constant
from ._tower import Level


@contextmanager
def probable_primes() -> Iterator[None]:
    """Trust the Baillie-PSW test. Sage would prove ``p`` prime again for each ring built on it, in seconds."""
    with proof.WithProof("arithmetic", False):
        yield


class AbsoluteField:
    """Sage's field for a level, with the maps to and from coefficients in the record's order."""

    @probable_primes()
    def __init__(self, level: Level) -> None:
        self.level = level
        self.prime_field = GF(level.p, proof=False)
        if level.below is None:
            self.field, self.basis = self.prime_field, [self.prime_field.one()]
            return
        powers, modulus = self._primitive_element()
        require(modulus.is_irreducible(), f"{level} is no field")
        self.field = GF((level.p, level.dimension), level.letter, modulus=modulus, check_irreducible=False, proof=False)
        self._polynomials = modulus.parent()
        self._to_tower, self._to_field = (
            [{i: int(c) for i, c in row.dict().items()} for row in m] for m in (powers, ~powers)
        )
        self.basis = [self.element(level.monomial(i).values) for i in range(level.dimension)]
        self._check_basis()

    def _primitive_element(self) -> tuple[Any, Any]:
        """The powers of an element that generates the level over Fp, and its minimal polynomial."""
        level = self.level
        lower = sum((below.generator for below in level.levels[1:-1]), level.constant(0))
        for attempt in count():
            if attempt > level.dimension**2:
                break
            element, rows = level.generator + attempt * lower, [level.constant(1)]
            for _ in range(level.dimension):
                rows.append(as_constant(rows[-1] * element))
            powers = matrix(self.prime_field, [row.values for row in rows[:-1]])
            if powers.is_invertible():
                lower_terms = powers.solve_left(vector(self.prime_field, rows[-1].values))
                return powers, PolynomialRing(self.prime_field, "x")([*(-lower_terms), 1])
        raise CheckError(f"{level} is no field")

    def _check_basis(self) -> None:
        expected = [self.field.one()]
        for level in self.level.levels[1:]:
            root = self.basis[level.base.dimension]
            tail = sum(self.element(c.values) * root**i for i, c in enumerate(level.tail))
            require(root**level.degree == tail, f"the generator of {level} is no root of its polynomial")
            expected = [root**i * monomial for i in range(level.degree) for monomial in expected]
        require(expected == self.basis, f"the basis of {self.level} is not the tower's")

    def element(self, coefficients: Sequence[int]) -> Any:
        """The Sage element with these coefficients. A shorter list is an element of a lower level."""
        if self.level.below is None:
            return self.field(int(coefficients[0]) if len(coefficients) else 0)
        return self.field(self._polynomials(self._transform(coefficients, self._to_field)))

    def coefficients(self, x: Any) -> list[int]:
        if self.level.below is None:
            return [int(x)]
        return self._transform(self.field(x).polynomial().list(), self._to_tower)

    def _transform(self, coefficients: Sequence[Any], rows: list[dict[int, int]]) -> list[int]:
        """A change of basis. Its matrix is mostly zeros, which Sage's product would not skip."""
        result = [0] * self.level.dimension
        for c, row in zip(map(int, coefficients), rows):
            for i, entry in row.items():
                result[i] += c * entry
        return [c % self.level.p for c in result]

    def constant(self, x: Any) -> Constant:
        return self.level.constant(self.coefficients(x))


def absolute(level: Level) -> AbsoluteField:
    """The absolute field of a level. Raises ``CheckError`` if the level is no field."""
    if "absolute" not in level.cache:
        level.cache["absolute"] = AbsoluteField(level)
    return level.cache["absolute"]


def to_sage(x: Constant) -> Any:
    return absolute(x.level).element(x.values)
