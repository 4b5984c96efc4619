r"""
Recognising an element of GT as a power of a known pairing.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge._powers import Powers
    sage: C = pairforge.curve("bn254")
    sage: Powers(C, C.g1, C.g2).recognise(C.pairing(C.g1, C.g2)^-3)
    Relation(pairing='exact', power=-3, words='the inverse of the cube of the exact pairing')
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import gcd
from typing import Any, NamedTuple

from sage.all import ZZ
from sage.groups.generic import bsgs

from ._curve import Curve

#: Powers up to this size are searched for.
SMALL_POWER = 2**20

_NUMERATORS, _DENOMINATORS = range(1, 25), range(1, 7)
_PAIRINGS = {"exact": "the exact pairing", "tate": "the reduced Tate pairing", "ate": "the ate pairing"}


class Relation(NamedTuple):
    """A value is ``pairing`` (a ``kind`` of ``Curve.pairing``, or ``"weil"``) to the ``power``."""

    pairing: str
    power: int
    words: str


class Powers:
    """The known pairings of two points."""

    def __init__(self, curve: Curve, P: Any, Q: Any) -> None:
        self.curve, self.points, self.r = curve, (P, Q), int(curve.r)
        self.value = cache(self._value)

    def _value(self, kind: str) -> Any:
        P, Q = self.points
        if kind != "weil":
            return self.curve.pairing(P, Q, kind=kind)
        Q = self.curve.untwist(Q)
        return Q.base_ring()(Q.curve().pari_curve().ellweilpairing(list(Q.curve()(P).xy()), list(Q.xy()), self.r))

    def recognise(self, x: Any, thorough: bool = True) -> Relation | None:
        """The simplest relation that holds, if there is one. ``x`` must be in GT."""
        for relation in self._candidates(x, thorough):
            if self.value(relation.pairing) ** relation.power == x:
                return relation._replace(power=(relation.power + self.r // 2) % self.r - self.r // 2)
        return None

    def _candidates(self, x: Any, thorough: bool) -> Iterator[Relation]:
        # What libraries really return comes first, so that on a small curve it is not taken for something odder.
        multiples = self._multiples()
        for n, words in multiples.items():
            yield from (Relation("exact", n, words), Relation("exact", -n, f"the inverse of {words}"))
        if not thorough:
            return
        bases = [("exact", n, words) for n, words in multiples.items() if n not in (2, 3)]
        bases += [(kind, 1, words) for kind, words in _PAIRINGS.items() if kind != "exact"]
        # The Frobenius map permutes the conventions for one optimal vector, and its power k/2 inverts.
        orbit, k, p = {}, self.curve._pairing_parameters.k, int(self.curve.p)
        for b in reversed([b for b in _DENOMINATORS if gcd(b, self.r) == 1]):
            conjugate = x**b
            for i in range(k):
                orbit[conjugate], conjugate = (b, -i % k), conjugate.frobenius()
        for kind, n, words in [*bases, ("weil", 1, "the Weil pairing")]:
            base = power = self.value(kind) ** n
            for a in _NUMERATORS:
                if power in orbit:
                    b, i = orbit[power]
                    sign, i = (-1, i - k // 2) if i >= k // 2 else (1, i)
                    exponent = sign * n * a * p**i * pow(b, -1, self.r)
                    yield Relation(kind, exponent, _words(words, sign, a, b, i))
                power *= base
        with suppress(ValueError):
            bound = min(SMALL_POWER, self.r // 2)
            n = int(bsgs(self.value("exact"), x * self.value("exact") ** bound, (0, 2 * bound))) - bound
            yield Relation("exact", n, _words(_PAIRINGS["exact"], -1 if n < 0 else 1, abs(n)))

    def _multiples(self) -> dict[int, str]:
        exact, family = _PAIRINGS["exact"], self.curve._parameters.family
        found = {n: _words(exact, 1, n) for n in (1, 3, 2)}
        if family and family.library_power is not None and family.library_power.degree() > 0:
            words = f"{exact} to the power {family.library_power}, the usual multiple on {family.name} curves"
            found.setdefault(int(family.library_power(ZZ(self.curve.seed))), words)
        found.setdefault(int(self.curve._pairing_parameters.hard_part.power), f"{exact} to the power c_power")
        return found


def _words(base: str, sign: int, numerator: int, denominator: int = 1, frobenius: int = 0) -> str:
    exponent = f"{numerator}/{denominator}" if denominator > 1 else str(numerator)
    if frobenius:
        exponent = f"{exponent} * p^{frobenius}".removeprefix("1 * ").removesuffix("^1")
    names = {"1": base, "2": f"the square of {base}", "3": f"the cube of {base}", "1/3": f"the cube root of {base}"}
    return "the inverse of " * (sign < 0) + names.get(exponent, f"{base} to the power {exponent}")
