"""A formula as a user holds it: a function of field elements, to run, count and prove."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ._curve import Curve
from ._curve import curve as derive_curve
from ._errors import InputError
from .fields._absolute import probable_primes
from .fields._element import Element
from .fields._tower import Level
from .opcount import _formula
from .opcount._count import Counts, count
from .opcount._equal import prove_same
from .opcount._formula import Kernel, Variable, build, flatten, levels_of, substitute
from .opcount._levels import count_at
from .opcount._routine import Routine, trace_routine
from .opcount._value import Value, sage_value


def level_of(curve: Curve, degree: Any) -> Level:
    """The level of the curve's tower with this degree over Fp."""
    top = getattr(curve._parameters, "tower", curve._parameters.g1.level)
    level = top.subfield(operator.index(degree)) if hasattr(degree, "__index__") else None
    if level is None:
        degrees = ", ".join(str(x.dimension) for x in top.levels)
        raise InputError(f"the tower of {curve.name} has no level of degree {degree!r}: choose from {degrees}")
    return level


class Formula:
    r"""
    A function of field elements, traced once so that it can be run, counted, proved and emitted.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``function`` -- takes elements, and returns an element or a tuple of them
    - ``degrees`` -- for each argument, the degree over Fp of its level of the curve's tower

    The function may use ``+``, ``-``, ``*``, ``/``, integer powers and integers, and mix levels. An element ``x``
    has ``x.parts()``, its coefficients over the level below; ``x.level.join(parts)``, the inverse of that;
    ``x.level.generator``; ``x.frobenius(n)``; ``x.conjugate()``; and ``x.reduced()``, which reduces at once what
    would be reduced lazily. It cannot branch on an element. The inverse of 0 is 0.

    The attributes are ``curve``, ``name`` and ``degrees``.

    EXAMPLES::

        sage: from pairforge.costs import Formula
        sage: def square(f):
        ....:     a, b = f.parts()
        ....:     return a^2 + 2 * a * b * f.level.generator + b^2 * f.level.generator^2
        sage: F = Formula("bn254", square, 12); F
        square, a formula on Fp12 of bn254
        sage: F.count().mul
        42
        sage: F.prove_equal(lambda f: f^2)
        True
        sage: Formula("bn254", lambda x: x if x else 1 / x, 2)
        Traceback (most recent call last):
        ...
        InputError: the function cannot be traced: a formula cannot branch on a field element
    """

    def __init__(self, curve: Any, function: Callable[..., Any], *degrees: int) -> None:
        derived = derive_curve(curve)
        if not callable(function) or not degrees:
            raise InputError("a formula needs a function, and then the degree of each of its arguments")
        name = getattr(function, "__name__", "")

        def formula(*x: Element) -> Any:
            results = function(*x)
            results = flatten(tuple(results)) if isinstance(results, list | tuple) else [results]
            elements = [x[0].level.prime.constant(y) if hasattr(y, "__index__") else y for y in results]
            if not elements or not all(isinstance(y, Element) for y in elements):
                raise TypeError("it must return an element, or a tuple of elements")
            return tuple(elements)

        formula.__doc__ = inspect.getdoc(function) if inspect.isfunction(function) else None
        pattern = [Variable(level_of(derived, degree)) for degree in degrees]
        self._set(derived, name if name.isidentifier() else "formula", _formula.kernel(formula), pattern)
        try:
            self._kernel()
        except (TypeError, ValueError, AttributeError, IndexError) as error:
            raise InputError(f"the function cannot be traced: {error}") from error

    def _set(self, curve: Curve, name: str, formula: _formula.Formula, pattern: Sequence[Any]) -> None:
        self.curve, self.name, self._formula, self._pattern = curve, name, formula, tuple(pattern)
        self._levels = [level for _, shape in formula.parameters(pattern) for level in levels_of(shape)]
        self.degrees = tuple(level.dimension for level in self._levels)

    @classmethod
    def _of(cls, curve: Curve, name: str, formula: _formula.Formula, pattern: Sequence[Any]) -> Formula:
        """One of the project's own formulas."""
        result = cls.__new__(cls)
        result._set(curve, name, formula, pattern)
        return result

    def __repr__(self) -> str:
        return f"{self.name}, a formula on {', '.join(map(str, self._levels))} of {self.curve.name}"

    def _routine(self) -> Routine:
        return trace_routine(self._formula, self._pattern)

    def _kernel(self) -> Kernel:
        return self._formula.traced(*self._pattern)

    def _on(self, elements: Sequence[Element]) -> list[Element]:
        stream = iter(elements)
        arguments = substitute(self._pattern, lambda x: build(x.shape, stream) if isinstance(x, Variable) else x)
        return flatten(self._formula(*arguments))

    def __call__(self, *arguments: Any) -> Any:
        r"""
        Run the formula on Sage's field elements, or on the elements of another formula that is being traced.

        OUTPUT: an element, or a flat tuple of them

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn254"); x = C.element([3, 4])
            sage: pairforge.costs.Formula(C, lambda a, b: (a / b, 2 * a), 2, 1)(x, 5) == (x / 5, 2 * x)
            True
        """
        if len(arguments) != len(self._levels):
            raise InputError(f"{self.name} takes {len(self._levels)} arguments, and was given {len(arguments)}")
        is_traced = any(isinstance(x, Element) for x in arguments)
        results = self._on([self._element(x, level, is_traced) for x, level in zip(arguments, self._levels)])
        values = results if is_traced else list(map(sage_value, results))
        return tuple(values) if values[1:] else values[0]

    def _element(self, x: Any, level: Level, is_traced: bool) -> Element:
        if not isinstance(x, Element):
            x = level_of(self.curve, len(given := self._coefficients(x))).constant(given)
        if not any(x.level is lower for lower in level.levels):
            raise InputError(f"{self.name} takes an element of {level} where it was given one of {x.level}")
        return level.embed(x) if is_traced else Value(level, level.constant(x).values)

    def _coefficients(self, x: Any) -> list[int]:
        if isinstance(x, int) or getattr(x, "parent", lambda: None)() is self.curve.p.parent():
            return [int(x)]
        return self.curve.coefficients(x)

    def count(self) -> Counts:
        r"""
        Return the operations in Fp that one call makes in scalar code, with lazy reduction.

        EXAMPLES::

            sage: from pairforge.costs import Formula
            sage: Formula("bn254", lambda a, b: a * b, 2, 2).count()
            Counts(mul=3, sqr=0, red=2, add=5, inv=0)
        """
        return count(self._routine())

    def count_at(self, degree: int) -> tuple[Counts, Counts]:
        r"""
        Return the operations at one level of the tower, and in Fp those that remain.

        INPUT:

        - ``degree`` -- the degree of the level over Fp

        OUTPUT: two :class:`Counts`. The second has the products by elements of lower levels and by sparse
        constants, and the Frobenius maps.

        EXAMPLES::

            sage: from pairforge.costs import Formula
            sage: in_fp2, in_fp = Formula("bn254", lambda f, g, c: f * g * c, 12, 12, 1).count_at(2)
            sage: in_fp2.mul, in_fp.mul
            (18, 12)
        """
        return count_at(self._routine(), level_of(self.curve, degree))

    @probable_primes()
    def prove_equal(self, other: Callable[..., Any], assuming: Callable[..., Any] | None = None) -> bool:
        r"""
        Prove that two formulas give the same results, wherever neither inverts 0.

        INPUT:

        - ``other`` -- a :class:`Formula`, or a function, with the same arguments
        - ``assuming`` -- a function of the same arguments whose results may be taken to be 0 (default: none)

        OUTPUT: ``True``. Otherwise :class:`~pairforge.CheckError` is raised. The proof is an identity of
        polynomials. With hypotheses it looks for the difference among their multiples of no higher degree.

        EXAMPLES::

            sage: from pairforge.costs import Formula, formulas
            sage: F = Formula("bn254", lambda f: f.conjugate() / (f * f.conjugate()), 12)
            sage: F.prove_equal(formulas("bn254")["fp12-inverse", "lazy"])
            True
            sage: G = Formula("bn254", lambda f: f * (f + f.conjugate()) - 1, 12)
            sage: G.prove_equal(lambda f: f^2, assuming=lambda f: f * f.conjugate() - 1)
            True
            sage: G.prove_equal(lambda f: f^2)
            Traceback (most recent call last):
            ...
            CheckError: the formulas differ: result 0 is ...
        """
        formulas = [self, self._alike(other), *([self._alike(assuming)] if assuming is not None else [])]
        for formula in formulas:
            if formula._formula.kind == "routine":
                raise InputError(f"{formula.name} is too long to expand as a polynomial: compare its steps")
        first, second, *hypotheses = (formula._kernel().graph for formula in formulas)
        if len(first.outputs) != len(second.outputs):
            raise InputError(f"the formulas have {len(first.outputs)} and {len(second.outputs)} results")
        prove_same(first, second, *hypotheses)
        return True

    def _alike(self, other: Callable[..., Any]) -> Formula:
        formula = other if isinstance(other, Formula) else Formula(self.curve, other, *self.degrees)
        if formula._levels != self._levels:
            raise InputError(f"the formulas must take the same arguments on the same curve: {self}, and {formula}")
        return formula
