r"""
The elements that formulas are written over.

A formula uses ``+``, ``-``, ``*``, ``** 2``, integers and the methods of ``Element``. Levels of a tower mix
freely. An operation goes to the first operand that *performs* it at that level: a traced value records it,
a concrete one computes it. If none does, it is split over the level below by ``_products``. Constants 0 and
1 are symbolic, so a sparse product follows from the dense one.

EXAMPLES::

    sage: from pairforge.fields._element import Scalar
    sage: from pairforge.fields._tower import Level
    sage: Fp = Level.prime_field(103); Fp2 = Fp.extension(2, -1)
    sage: R.<a, b> = ZZ[]
    sage: z = Fp2.join([Scalar(Fp, a), Scalar(Fp, b)])
    sage: [part.value for part in (z^2).parts()]
    [a^2 - b^2, 2*a*b]
    sage: z == z
    Traceback (most recent call last):
    ...
    TypeError: a formula cannot branch on a field element
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from . import _products

if TYPE_CHECKING:
    from ._tower import Level

#: A constant up to this size multiplies by additions, and needs no table.
SMALL = 64


class Element:
    """A member of one level of a tower."""

    __slots__ = ("level",)
    level: Level

    def performs(self, level: Level) -> bool:
        """Whether this kind of element does operations of that level itself."""
        return False

    def perform(self, op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
        raise NotImplementedError

    def parts(self) -> Sequence[Element]:
        """The coefficients over the level below, lowest first."""
        return [self.perform("part", self.level.base, [self], i) for i in range(self.level.degree)]

    def coefficients(self, over: Level) -> list[Element]:
        """The coefficients over a lower level, in the record's order."""
        if self.level is over:
            return [self]
        return [c for part in self.parts() for c in part.coefficients(over)]

    def inverse(self) -> Element:
        """The inverse. That of 0 is 0, so that no formula needs a branch."""
        return apply("inverse", self)

    def frobenius(self, power: int = 1) -> Element:
        """The element to the ``p^power``."""
        power = int(power) % self.level.dimension
        return apply("frobenius", self, data=power) if power else self

    def conjugate(self) -> Element:
        """The conjugate over the subfield of index 2: the inverse, for an element of norm 1."""
        return self.frobenius(self.level.dimension // 2)

    def half(self) -> Element:
        return self * self.level.prime.constant(2).inverse()

    def reduced(self) -> Element:
        """The same value, reduced here and not lazily."""
        return apply("reduced", self)

    def _binary(self, op: str, other: Any, swap: bool = False) -> Element:
        if not isinstance(other, Element):
            other = self.level.prime.constant(operator.index(other))
        return apply(op, other, self) if swap else apply(op, self, other)

    def __add__(self, other: Any) -> Element:
        return self._binary("add", other)

    def __radd__(self, other: Any) -> Element:
        return self._binary("add", other, swap=True)

    def __sub__(self, other: Any) -> Element:
        return self._binary("sub", other)

    def __rsub__(self, other: Any) -> Element:
        return self._binary("sub", other, swap=True)

    def __mul__(self, other: Any) -> Element:
        return self._binary("mul", other)

    def __rmul__(self, other: Any) -> Element:
        return self._binary("mul", other, swap=True)

    def __truediv__(self, other: Any) -> Element:
        divisor = other if isinstance(other, Element) else self.level.prime.constant(other)
        return self * divisor.inverse()

    def __rtruediv__(self, other: Any) -> Element:
        return self.inverse() * other

    def __neg__(self) -> Element:
        return apply("neg", self)

    def __pow__(self, exponent: int) -> Element:
        exponent = operator.index(exponent)
        if exponent <= 0:
            return self.inverse() ** -exponent if exponent else self.level.constant(1)
        result = self
        for bit in bin(exponent)[3:]:
            result = apply("square", result)
            if bit == "1":
                result = result * self
        return result

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch on a field element")

    def __eq__(self, other: object) -> bool:
        return bool(self)

    __hash__ = object.__hash__


class Constant(Element):
    """A value known while tracing. ``origin`` is its defining formula: ``(op, operands, data)``."""

    __slots__ = ("origin", "values")

    def __init__(self, level: Level, values: tuple[int, ...], origin: tuple[str, Sequence[Any], Any]) -> None:
        self.level, self.values, self.origin = level, values, origin

    def parts(self) -> Sequence[Constant]:
        size = self.level.base.dimension
        return [
            Constant(self.level.base, self.values[i * size : (i + 1) * size], ("part", (self,), i))
            for i in range(self.level.degree)
        ]

    def signed(self) -> list[int]:
        """The coefficients over Fp, each of least absolute value."""
        p = self.level.p
        return [value - p if 2 * value > p else value for value in self.values]

    def is_small(self, limit: int = SMALL) -> bool:
        return all(abs(value) <= limit for value in self.signed())

    def named(self, name: str) -> Constant:
        """The same constant, which comments call by this name."""
        return Constant(self.level, self.values, ("named", (self,), name))

    def descend(self, level: Level) -> Constant:
        """The same value in a subfield that holds it."""
        if any(self.values[level.dimension :]):
            raise ValueError(f"the constant is not in {level}")
        return self if self.level is level else self.parts()[0].descend(level)

    def __pow__(self, exponent: int) -> Constant:
        values = as_constant(super().__pow__(exponent)).values
        return Constant(self.level, values, ("power", (self,), int(exponent)))

    def __bool__(self) -> bool:
        return any(self.values)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Element):
            return isinstance(other, Constant) and self.level is other.level and self.values == other.values
        if not hasattr(other, "__index__"):
            return False
        return self.values[0] == other.__index__() % self.level.p and not any(self.values[1:])

    def __hash__(self) -> int:
        return hash(self.values)

    def __repr__(self) -> str:
        return f"{self.level}{self.signed()}"


class Composite(Element):
    """An element given by its coefficients over the level below."""

    __slots__ = ("_parts",)

    def __init__(self, level: Level, parts: Sequence[Element]) -> None:
        self.level, self._parts = level, parts

    def parts(self) -> Sequence[Element]:
        return self._parts


#: Each operation on values that Python's operators already handle.
RING_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": operator.mul,
    "square": lambda x: x * x,
    "double_product": lambda x, y: 2 * x * y,
    "inverse": lambda x: 1 / x if x else x,
    "reduced": lambda x: x,
}


class Scalar(Element):
    """A value of any Sage ring, standing in Fp."""

    __slots__ = ("value",)

    def __init__(self, level: Level, value: Any) -> None:
        self.level, self.value = level, value

    def performs(self, level: Level) -> bool:
        return level is self.level

    def perform(self, op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
        return Scalar(level, RING_OPERATIONS[op](*map(Scalar.unwrap, operands)))

    @staticmethod
    def unwrap(x: Element) -> Any:
        return x.value if isinstance(x, Scalar) else as_constant(x).signed()[0]


def as_constant(x: Element) -> Constant:
    if not isinstance(x, Constant):
        raise TypeError("expected a constant")
    return x


def is_zero(x: Any) -> bool:
    """Whether ``x`` is the symbolic 0."""
    return isinstance(x, Constant) and not any(x.values)


def double_product(a: Any, b: Any) -> Any:
    """``2 a b``, in a formula that squares both anyway: scalar code gets it from one more square."""
    return apply("double_product", a, b) if isinstance(a, Element) and isinstance(b, Element) else 2 * a * b


def reduced(x: Any) -> Any:
    """``x.reduced()``, for a formula that also runs on Sage's own elements."""
    return x.reduced() if isinstance(x, Element) else x


def map_leaves(function: Callable[[Element], Element], x: Element) -> Element:
    """Apply a function to each unsplit, variable coefficient."""
    if isinstance(x, Composite):
        return Composite(x.level, [map_leaves(function, part) for part in x.parts()])
    return x if isinstance(x, Constant) else function(x)


def apply(op: str, *operands: Element, data: Any = None) -> Element:
    """Do one operation, at the highest level among its operands."""
    first, last = operands[0], operands[-1]
    level = first.level if first.level.dimension >= last.level.dimension else last.level
    if isinstance(first, Constant) and isinstance(last, Constant):
        return _fold_constants(op, level, operands, data)
    if isinstance(first, Constant) or isinstance(last, Constant):
        shortcut = _shortcut(op, level, first, last)
        if shortcut is not None:
            return shortcut
    for operand in operands:
        if operand.performs(level):
            return operand.perform(op, level, operands, data)
    return _split(op, level, operands, data)


def _shortcut(op: str, level: Level, a: Element, b: Element) -> Element | None:
    constant, other = (a, b) if isinstance(a, Constant) else (as_constant(b), a)
    if op == "double_product":
        return 2 * constant * other
    if op == "mul":
        if not constant:
            return level.constant(0)
        if constant == 1 or constant == -1:
            return level.embed(other if constant == 1 else -other)
        sizes = [abs(value) for value in constant.signed() if value]
        if len(sizes) > 1 and len(set(sizes)) == 1 and not constant.is_small():
            # A constant such as c (1 + i) needs only products by c.
            common = next(c for c in constant.coefficients(level.prime) if c)
            return level.embed(other * (constant / common) * common)
    elif not constant:
        return level.embed(-other if op == "sub" and other is b else other)
    return None


def _fold_constants(op: str, level: Level, operands: Sequence[Any], data: Any) -> Constant:
    if level.below is None:
        integers = [x.values[0] for x in operands]
        if op == "inverse":
            values: tuple[int, ...] = (pow(integers[0], level.p - 2, level.p),)
        else:
            values = (RING_OPERATIONS[op](*integers) % level.p,)
    elif op in ("mul", "square") and not all(operands):
        return level.constant(0)
    else:
        values = as_constant(_split(op, level, operands, data)).values
    return Constant(level, values, (op, operands, data))


def _split(op: str, level: Level, operands: Sequence[Element], data: Any) -> Element:
    """Do an operation by operations of the level below."""
    a, b = operands[0], operands[-1]
    if op == "frobenius":
        terms = (leaf.frobenius(data) * level.frobenius_image(i, data) for i, leaf in _leaves(a, 0))
        return sum(terms, level.constant(0))
    if op == "double_product":
        return (a + b) ** 2 - a**2 - b**2
    if op == "inverse":
        return _inverse(a)
    if op == "square":
        if level.degree == 2 and level.is_binomial and not any(map(is_zero, a.parts())):
            return level.join(_products.complex_square(a.parts(), level.tail[0]))
        return level.join(_products.fold(_products.polynomial_square(a.parts()), level.tail))
    if op == "mul":
        if a.level is not b.level:
            whole, factor = (a, b) if a.level is level else (b, a)
            return level.join([part * factor for part in whole.parts()])
        return level.join(_products.fold(_products.karatsuba(a.parts(), b.parts(), _is_free), level.tail))
    columns = zip(*(level.embed(x).parts() for x in operands))
    return level.join([apply(op, *column) for column in columns])


def _is_free(x: Element) -> bool:
    """Whether multiplying by ``x`` takes no product."""
    return isinstance(x, Constant) and x.is_small()


def _leaves(x: Element, offset: int) -> Iterator[tuple[int, Element]]:
    """The non-zero, unsplit coefficients of ``x``, each with its position over Fp."""
    if is_zero(x):
        return
    if isinstance(x, Composite | Constant) and x.level.below is not None:
        for i, part in enumerate(x.parts()):
            yield from _leaves(part, offset + i * part.level.dimension)
    else:
        yield offset, x


def _inverse(a: Element) -> Element:
    level = a.level
    if level.is_binomial and level.degree <= 3:
        parts, norm = _products.adjugate(a.parts(), level.tail[0])
        return level.join(parts) * norm.inverse()
    others: Element = level.constant(1)
    for i in range(1, level.degree):
        others = others * a.frobenius(i * level.base.dimension)
    return others * (a * others).parts()[0].inverse()
