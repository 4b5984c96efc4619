"""Break each kind of formula, and see a claim that held turn."""

from types import SimpleNamespace

import pytest

import pairforge
from pairforge import _ate, _methods
from pairforge.families._family import FAMILIES, u
from pairforge.twists import _endomorphism, _expansions
from pairforge.twists._expansions import Expansion


def wrong_automorphism(_):
    return lambda group, beta, P: P._replace(y=beta * P.y)


def subtracting_table(right):
    return lambda group, *rest: right(group._replace(add=lambda x, y: group.add(x, group.negate(y))), *rest)


def tripling_loop(right):
    return lambda group, *rest: right(group._replace(double=lambda x: group.add(group.double(x), x)), *rest)


def negated_image(right):
    return lambda self, group, terms, x: group.negate(right(self, group, terms, x))


def wrong_digit(right):
    return lambda self, s: [digit + (j == 0) for j, digit in enumerate(right(self, s))]


def dearer_table(right):
    return lambda bits, n, doubling, addition, image: right(bits, n, doubling, addition, 2 * image)


def longer_loop(right):
    return lambda parameters, n, *rest: right(parameters, n + 1, *rest)


FAULTS = [
    (_endomorphism, "automorphism", wrong_automorphism, "section-2.2.1-endomorphisms"),
    (_endomorphism, "automorphism", wrong_automorphism, "section-2.2.1-polynomials"),
    (_expansions, "shifted_table", subtracting_table, "algorithm-3"),
    (_expansions, "simultaneous_multiple", tripling_loop, "algorithm-4"),
    (_expansions, "simultaneous_multiple", tripling_loop, "equation-2"),
    (Expansion, "image", negated_image, "section-3.1.2-points"),
    (Expansion, "digits", wrong_digit, "section-2.2.2-digits"),
    (_methods, "cost_inequality", dearer_table, "equation-4"),
    (_ate, "miller_value", longer_loop, "appendix-b.2"),
]


@pytest.mark.parametrize(("owner", "name", "fault", "place"), FAULTS, ids=[fault[3] for fault in FAULTS])
def test_a_broken_formula_turns_its_claim(monkeypatch, owner, name, fault, place):
    assert pairforge.verify(f"kanayama.{place}").verdict == "holds"
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
    assert pairforge.verify(f"kanayama.{place}").verdict == "fails-as-printed"


def test_a_wrong_coefficient_of_a_family_turns_its_claim(monkeypatch):
    monkeypatch.setitem(FAMILIES, "bn", SimpleNamespace(p=FAMILIES["bn"].p + 6 * u, r=FAMILIES["bn"].r))
    assert pairforge.verify("kanayama.section-2.2.2").verdict == "fails-as-printed"
