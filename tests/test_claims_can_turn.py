"""A sign or a coefficient is broken in each kind of formula, and a claim that rests on it must notice."""

import inspect
import textwrap
from contextlib import suppress
from types import SimpleNamespace

import pytest

import pairforge
from pairforge._curve import _derived
from pairforge.claims.grewal import _final, _steps
from pairforge.claims.khandaker import _products as pseudo_sparse
from pairforge.families._family import FAMILIES
from pairforge.fields import _cyclotomic, _products
from pairforge.pairings import _affine, _lines
from pairforge.twists import _group_law
from pairforge.twists._curve_file import read_curve
from pairforge.twists._twist import Twist
from support import random_seed

FAULTS = {
    "tower product": (_products.karatsuba, "- diagonal[j]", "+ diagonal[j]", "grewal.algorithm-6"),
    "tower inverse": (_products.adjugate, "a[1] ** 2 - a[0]", "a[1] ** 2 + a[0]", "grewal.algorithm-3"),
    "sparse product": (_lines.line_value, "+ line.x * w +", "- line.x * w +", "grewal.algorithm-5"),
    "pseudo-sparse product": (_lines.pseudo_sparse_multiply, "(line.x +", "(line.x -", "khandaker.algorithm-4"),
    "affine step": (_affine.affine_double, "3 * T.x", "2 * T.x", "grewal.equation-9"),
    "group law": (_group_law.double, "12 * e", "11 * e", "grewal.section-4.2-doubling"),
    "tangent": (_lines.double_with_tangent, "- 3 * b", "+ 3 * b", "grewal.section-4.2-doubling"),
    "chord": (_lines.add_along_chord, "- 2 * G", "- 3 * G", "grewal.section-4.2-addition"),
    "rescaling": (_affine.equalise, "Q.x * s**2", "-Q.x * s**2", "khandaker.algorithm-3"),
    "twist": (Twist.untwist, "y * c**3", "-y * c**3", "grewal.equation-3"),
    "whole pairing": (_cyclotomic.compressed_square, "3 * cc0 -", "3 * cc0 +", "grewal.equation-2"),
    "count": (_cyclotomic.SexticBasis.square, "double_product(x0, x1)", "2 * (x0 * x1)", "grewal.table-1"),
    "printed chain": (_final.hard_part, "-f2x", "f2x", "grewal.equation-8"),
    "printed step": (_steps.homogeneous_doubling, "E - B", "E + B", "grewal.section-4.2-doubling"),
    "printed product": (pseudo_sparse.sextic_product, "t0 + a[5]", "t0 - a[5]", "khandaker.algorithm-2"),
}


def plant(monkeypatch, function, old, new):
    """Change the code itself, since many modules hold the function by name."""
    function = inspect.unwrap(function)
    source, scope = textwrap.dedent(inspect.getsource(function)), dict(function.__globals__)
    assert source.count(old) == 1
    exec(source.replace(old, new), scope)
    monkeypatch.setattr(function, "__code__", inspect.unwrap(scope[function.__name__]).__code__)


def fresh_inputs(claim):
    """A curve derived anew, so that it has no traces from before the fault, and leaves none behind."""
    if "curve" not in claim.inputs:
        return {}
    return {"curve": _derived.__wrapped__(read_curve(claim.inputs["curve"]))}


@pytest.mark.parametrize(("function", "old", "new", "id"), FAULTS.values(), ids=FAULTS)
def test_a_fault_turns_a_claim(monkeypatch, function, old, new, id):
    claim = pairforge.claims.find(id)[id]
    inputs = fresh_inputs(claim)
    plant(monkeypatch, function, old, new)
    result = claim(**inputs)
    assert not result.as_recorded
    assert not result.error
    assert result.verdict == "fails-as-printed"


def test_a_wrong_family_turns_a_claim(monkeypatch):
    monkeypatch.setitem(FAMILIES, "bn", SimpleNamespace(p=FAMILIES["bn"].p + 1, r=FAMILIES["bn"].r))
    assert pairforge.verify("grewal.equation-1").verdict == "fails-as-printed"


def test_a_repaired_misprint_turns_its_claim_to_holds(monkeypatch):
    plant(monkeypatch, pseudo_sparse.quartic_product, "    t0, t1, t4 =", "    moves_beta = True\n    t0, t1, t4 =")
    result = pairforge.verify("khandaker.algorithm-4")
    assert (result.verdict, result.as_recorded) == ("holds", False)


@pytest.mark.parametrize(
    ("family", "bits"),
    [("bn", 12), ("bn", 14), ("bls12", 12), ("kss16", 24), pytest.param("kss18", 20, marks=pytest.mark.long)],
)
def test_on_an_unseen_curve_a_claim_keeps_its_verdict_or_refuses(family, bits):
    curve, ran = f"{family}:{random_seed(family, bits, 'claims')}", 0
    for claim in pairforge.claims.find("grewal", "khandaker"):
        if "curve" in claim.inputs:
            with suppress(pairforge.InputError):
                result = claim(curve=curve)
                assert result.as_recorded, result
                ran += 1
    assert ran
