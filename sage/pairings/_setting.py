r"""
What a pairing loop runs on.

The ate pairings walk along multiples of ``Q`` on the twist, and evaluate at ``P``. Tate's walks along
multiples of ``P``, and evaluates at ``Q``. One set of formulas serves both.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.pairings._setting import setting_of
    sage: setting = setting_of(pairforge.curve("bn:1")._parameters)
    sage: setting.running.label, [term.coefficient for term in setting.terms]
    ('g2', [8, 1, -1, 1])
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .._errors import InputError
from ..fields._tower import Level
from ..twists._group import Group
from ..twists._parameters import PairingParameters
from ..twists._twist import Twist, skew_frobenius


class Term(NamedTuple):
    """``coefficient`` times the image of the running point under Frobenius to the ``power``."""

    coefficient: int
    power: int


@dataclass(frozen=True, eq=False)
class Setting:
    """
    The terms sum to infinity. The fixed point ``(x, y)`` lies on the running point's curve as
    ``(c^2 x, c^3 y)``, where ``c`` is the twist's root if ``multiplies``, and else its inverse.
    """

    running: Group
    fixed: Group
    twist: Twist
    multiplies: bool
    terms: tuple[Term, ...]

    @property
    def tower(self) -> Level:
        return self.twist.root.level

    def arrange(self, P: Any, Q: Any) -> tuple[Any, Any]:
        """The running and the fixed one, of a point of G1 and a point of G2."""
        return (Q, P) if self.running.label == "g2" else (P, Q)

    def point(self, term: Term, running: Any) -> Any:
        return skew_frobenius(self.twist, term.power, running) if term.power else running

    def multiple(self, term: Term) -> int:
        """The term's point, as a multiple of the running point."""
        return pow(self.tower.p, term.power, self.running.r)


def ate_setting(parameters: PairingParameters, vector: tuple[int, ...]) -> Setting:
    terms = tuple(Term(c, i) for i, c in enumerate(vector) if c)
    return Setting(parameters.g2, parameters.g1, parameters.twist, parameters.twist.type == "M", terms)


def tate_setting(parameters: PairingParameters) -> Setting:
    terms = (Term(parameters.r, 0),)
    return Setting(parameters.g1, parameters.g2, parameters.twist, parameters.twist.type == "D", terms)


def setting_of(parameters: PairingParameters, kind: str = "exact") -> Setting:
    """The setting of the curve's ``"exact"`` pairing, or of its ``"tate"`` or ``"ate"`` pairing."""
    vectors = {"exact": parameters.vector, "tate": None, "ate": (parameters.trace - 1, -1)}
    if kind not in vectors:
        raise InputError(f"unknown kind of pairing {kind!r}: choose from {', '.join(vectors)}")
    cache, vector = parameters.tower.cache, vectors[kind]
    if ("setting", vector) not in cache:
        cache["setting", vector] = ate_setting(parameters, vector) if vector else tate_setting(parameters)
    return cache["setting", vector]
