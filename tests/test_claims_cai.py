"""The claims of Cai et al. turn when a formula is broken, and can be tried on other curves."""

import pytest

import pairforge
from pairforge.claims.cai import _costs, _curves, _figures, _pairings, _recurrences, _steps
from pairforge.nets import _multiply, _options, _recurrence


def negated(right):
    return lambda *arguments, **options: -right(*arguments, **options)


def first_doubled(right):
    def wrong(*arguments, **options):
        first, *others = right(*arguments, **options)
        return [2 * first, *others]

    return wrong


def squared(right):
    return lambda *arguments, **options: right(*arguments, **options) ** 2


@pytest.mark.parametrize(
    ("id", "module", "formula", "fault"),
    [
        ("equation-1", _pairings, "untwist", first_doubled),
        ("equation-4", _recurrences, "multiple", first_doubled),
        ("equation-4", _recurrence, "projective_point_of", first_doubled),
        ("equation-5", _recurrence, "doubled_term", negated),
        ("equation-10", _recurrence, "doubled_second_term", negated),
        ("equation-11", _recurrence, "outer_numerator", negated),
        ("section-2.3", _recurrence, "initial_terms", first_doubled),
        ("section-2.3", _recurrence, "initial_second_terms", first_doubled),
        ("algorithm-1", _options, "minor", negated),
        ("algorithm-2", _steps, "algorithm_2", first_doubled),
        ("theorem-4", _options, "doubled_second_term", squared),
        ("theorem-7", _pairings, "optimal_pairing", squared),
        ("section-6.2", _curves, "rescaled_start", first_doubled),
        ("section-6.2", _recurrence, "rescaled_terms", first_doubled),
        ("section-6.2-round", _recurrence, "tangent_term", negated),
        ("section-6.1-doubling-cost", _costs, "step_cost", negated),
    ],
)
def test_a_broken_formula_turns_its_claim(monkeypatch, id, module, formula, fault):
    claim = pairforge.claims.find("cai.")[f"cai.{id}"]
    inputs = {"curve": "bls12:4"} if "curve" in claim.inputs and id != "section-6.2" else {}
    assert claim(**inputs).verdict == "holds"
    monkeypatch.setattr(module, formula, fault(getattr(module, formula)))
    assert claim(**inputs).verdict == "fails-as-printed"


def test_a_dearer_schedule_or_a_changed_figure_turns_its_claim(monkeypatch):
    monkeypatch.setattr(_costs, "Schedule", lambda name, rescaled: _multiply.Schedule("plain", rescaled))
    monkeypatch.setitem(_figures.PAIRING_CYCLES["kss18-676"], "net-original-twist", 50000)
    assert {pairforge.verify(f"cai.{id}").verdict for id in ("section-6.2-round", "table-4")} == {"fails-as-printed"}


def test_every_claim_about_any_curve_comes_out_the_same_on_another():
    claims = [c for c in pairforge.claims.find("cai.") if "curve" in c.inputs]
    results, refused = [], []
    for claim in claims:
        try:
            results.append(claim(curve="bn:-311"))
        except pairforge.InputError:
            refused.append(claim.id)
    assert [result.id for result in results if not result.as_recorded] == []
    assert all(id.startswith("cai.section-6") for id in refused) and len(results) > 20
