import inspect

import pytest

import pairforge
from pairforge.claims.galbraith_lin import _recurrences
from pairforge.pairings import _xonly_steps as steps

BREAKS = [
    ("affine_double", "3 * T.x**2", "2 * T.x**2", "lemma-2"),
    ("affine_add", "T.y - R.y", "T.y + R.y", "lemma-2"),
    ("_along", "(T.x - S.x) - T.y", "(T.x - S.x) + T.y", "lemma-3-lines"),
    ("split_square", "square + 1", "square - 1", "lemma-3-squaring"),
    ("split_product", "[square, 0]", "[-square, 0]", "appendix-b.3"),
    ("split_product", "[square, 0]", "[-square, 0]", "lemma-5"),
    ("jacobian_double", "8 * t1**2", "4 * t1**2", "appendix-b.1"),
    ("jacobian_add", "- z3 * R.y", "+ z3 * R.y", "appendix-b.2"),
    ("unitary_trace", "even - odd", "odd - even", "lemma-4-tate"),
    ("unitary_trace", "even - odd", "odd - even", "remark-2"),
    ("quotient_trace", "f.alpha - second", "f.alpha + second", "section-4.1"),
    ("lucas_step", "V.low**2 - 2", "V.low**2 + 2", "lemma-1"),
]


@pytest.mark.parametrize(("name", "right", "wrong", "place"), BREAKS)
def test_a_broken_formula_turns_its_claim(name, right, wrong, place, monkeypatch):
    source = inspect.getsource(inspect.unwrap(getattr(steps, name)))
    assert source.count(right) == 1
    assert pairforge.verify(f"galbraith-lin.{place}").as_recorded
    broken = {}
    exec(source.replace(right, wrong), vars(steps), broken)
    monkeypatch.setattr(steps, name, broken[name])
    assert not pairforge.verify(f"galbraith-lin.{place}").as_recorded


def test_a_broken_printed_formula_turns_its_claim(monkeypatch):
    printed = _recurrences.double_ratio
    monkeypatch.setattr(_recurrences, "double_ratio", lambda A, B, x, u: printed(A, B, x, -u))
    assert pairforge.verify("galbraith-lin.lemma-2").verdict == "fails-as-printed"
