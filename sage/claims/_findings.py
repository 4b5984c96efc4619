"""What a check records while it runs, and the verdict that follows from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from random import Random
from typing import Any

from sage.all import ZZ
from sage.rings.fraction_field_element import FractionFieldElement
from sage.rings.polynomial.commutative_polynomial import CommutativePolynomial
from sage.structure.element import get_coercion_model

from .._errors import CheckError, InputError

VERDICTS = HOLDS, NEEDS_HYPOTHESIS, FAILS, MEASUREMENT, NOT_CHECKABLE = (
    "holds",
    "needs-hypothesis",
    "fails-as-printed",
    "measurement",
    "not-checkable",
)
METHODS = ("identity", "modulo-hypotheses", "exhaustive", "sampled", "counted", "none")
SYMBOLIC = METHODS[:2]


@dataclass(frozen=True)
class Finding:
    """One line of evidence. ``passed`` is ``None`` for a remark, and ``values`` are the witness of a failure."""

    form: str
    passed: bool | None
    text: str
    values: dict[str, Any] = field(default_factory=dict)


class Check:
    r"""
    The first argument of a claim's check, which records each test made on it.

    Tests on the object itself are of the claim as printed. ``check.repaired`` takes the tests of the repair, and
    ``check.assuming`` those under an added hypothesis. ``check.random`` is a seeded ``random.Random``.

    The verdict is ``holds`` if every test as printed passes. Otherwise it is ``needs-hypothesis`` if there are
    tests under a hypothesis and they pass, and else ``fails-as-printed``.

    EXAMPLES::

        sage: from pairforge.claims import Check
        sage: check = Check()
        sage: check.equal(2^11 - 1, 23 * 89, "the factors"), check.verdict
        (True, 'holds')
    """

    def __init__(self) -> None:
        self.evidence: list[Finding] = []
        self.random = Random(1)
        self._form = "printed"

    def _for(self, form: str) -> Check:
        view = Check()
        view.evidence, view.random, view._form = self.evidence, self.random, form
        return view

    @property
    def repaired(self) -> Check:
        """The same record, for tests of the repair."""
        return self._for("repaired")

    @property
    def assuming(self) -> Check:
        """The same record, for tests under an added hypothesis."""
        return self._for("assuming")

    def that(self, condition: object, text: str, /, **witness: Any) -> bool:
        r"""
        Record a test, and return whether it passed.

        INPUT:

        - ``condition`` -- true if the claim is right here
        - ``text`` -- what is tested
        - ``witness`` -- values to show if it fails

        EXAMPLES::

            sage: from pairforge.claims import Check
            sage: check = Check()
            sage: check.that(is_prime(2^11 - 1), "it is prime", factor=23), check.verdict
            (False, 'fails-as-printed')
        """
        passed = bool(condition)
        finding = Finding(self._form, passed, text, {} if passed else witness)
        # A test in a loop is shown once, with its first witness.
        for i, earlier in enumerate(self.evidence):
            if (earlier.form, earlier.text) == (self._form, text) and earlier.passed is not None:
                self.evidence[i] = finding if earlier.passed else earlier
                break
        else:
            self.evidence.append(finding)
        return passed

    def equal(self, claimed: Any, actual: Any, text: str, /, **witness: Any) -> bool:
        r"""
        Record whether two values, or two lists of values, are equal.

        If they are unequal polynomials or rational functions, the witness is a point at which they differ.

        EXAMPLES::

            sage: from pairforge.claims import Check
            sage: check, x = Check(), polygen(QQ)
            sage: check.equal(x^2 + 1, (x + 1)^2, "the square")
            False
            sage: check.evidence[0].values
            {'actual': 9, 'claimed': 5, 'x': 2}
        """
        difference = _first_difference(claimed, actual)
        return self.that(difference is None, text, **{**witness, **(_concrete(*difference) if difference else {})})

    def proves(self, proof: Callable[[], object], text: str, /) -> bool:
        r"""
        Record whether a function returns without raising :class:`~pairforge.CheckError`.

        EXAMPLES::

            sage: import pairforge
            sage: pairforge.claims.Check().proves(pairforge.curve("bn:1").record, "the pairing agrees with PARI's")
            True
        """
        try:
            proof()
        except CheckError as error:
            return self.that(False, text, reason=str(error))
        return self.that(True, text)

    def note(self, text: str, /, **values: Any) -> None:
        r"""
        Record a remark, which does not affect the verdict.

        EXAMPLES::

            sage: from pairforge.claims import Check
            sage: check = Check()
            sage: check.note("the range", limit=100); check.verdict
            'not-checkable'
        """
        self.evidence.append(Finding(self._form, None, text, values))

    def measured(self, text: str, /, **values: Any) -> None:
        r"""
        Record that the claim rests on timings: if its arithmetic is right, the verdict is ``measurement``.

        EXAMPLES::

            sage: from pairforge.claims import Check
            sage: check = Check()
            sage: check.measured("timed on another machine"); check.verdict
            'measurement'
        """
        self._for("measured").note(text, **values)

    def needs(self, condition: object, what: str) -> None:
        r"""
        Refuse inputs that the claim is not about.

        EXAMPLES::

            sage: from pairforge.claims import Check
            sage: Check().needs(16 == 12, "a curve with k = 12")
            Traceback (most recent call last):
            ...
            InputError: this claim needs a curve with k = 12
        """
        if not condition:
            raise InputError(f"this claim needs {what}")

    @property
    def verdict(self) -> str:
        """What follows from the tests so far."""
        printed, assuming = (
            [f.passed for f in self.evidence if f.form == form and f.passed is not None]
            for form in ("printed", "assuming")
        )
        if not all(printed):
            return NEEDS_HYPOTHESIS if assuming and all(assuming) else FAILS
        if any(f.form == "measured" for f in self.evidence):
            return MEASUREMENT
        return HOLDS if printed else NOT_CHECKABLE


def _first_difference(claimed: Any, actual: Any) -> tuple[Any, Any] | None:
    if isinstance(claimed, list | tuple) and isinstance(actual, list | tuple) and len(claimed) == len(actual):
        found = next(filter(None, map(_first_difference, claimed, actual)), None)
        is_short = all(len(str(x)) < 12 and not _variables(x) for x in (*claimed, *actual)) if found else False
        return (claimed, actual) if is_short else found
    return None if bool(claimed == actual) else (claimed, actual)


def _variables(x: Any) -> set[Any]:
    """The variables that occur in a polynomial, or in a quotient of polynomials."""
    if isinstance(x, FractionFieldElement):
        return _variables(x.numerator()) | _variables(x.denominator())
    return set(x.variables()) if isinstance(x, CommutativePolynomial) else set()


def _small_points(count: int, is_sparse: bool) -> Iterator[tuple[int, ...]]:
    """Points that can be followed by hand come first."""
    if is_sparse:
        for i, j in combinations_with_replacement(range(count), 2):
            yield tuple(int(n in (i, j)) for n in range(count))
    random = Random(1)
    for size in range(3, 200):
        yield tuple(random.randint(2, size) for _ in range(count))


def _concrete(claimed: Any, actual: Any) -> dict[str, Any]:
    """Unequal values as a witness. Polynomials are taken at a point where they differ."""
    occurring = {str(x) for f in (claimed, actual) for x in _variables(f)}
    if occurring:
        ring = get_coercion_model().common_parent(claimed, actual)
        names = [str(x) for x in ring.gens()]
        # Over a large field only coefficients of 0 and 1 keep the values short.
        for point in _small_points(len(names), is_sparse=ring.characteristic() > 0 and len(names) < 25):
            try:
                values = [ring(f)(*map(ZZ, point)) for f in (claimed, actual)]
            except ZeroDivisionError:
                continue
            if values[0] != values[1]:
                named = {name: ZZ(n) for name, n in zip(names, point) if name in occurring}
                return {**named, "claimed": values[0], "actual": values[1]}
    return {"claimed": claimed, "actual": actual}
