import json

import pytest
from sage.all import GF, EllipticCurve

import pairforge
from pairforge._cli import main
from support import HEADLINE, integers, random_seed, vectors


@pytest.mark.parametrize(
    ("name", "kind", "degrees", "vector"),
    [
        ("bls12-381", "M", [2, 3, 2], lambda u: [u, -1]),
        ("bn254", "D", [2, 3, 2], lambda u: [6 * u + 2, 1, -1, 1]),
        ("kss16-339", "D", [2, 2, 2, 2], lambda u: [2, 0, 0, u, 1]),
        ("kss18-676", "D", [3, 2, 3], lambda u: [u, 3, 0, 0, -1]),
    ],
)
def test_records_follow_the_literature(name, kind, degrees, vector):
    record = pairforge.curve(name).record()
    assert record["twist"]["type"] == kind
    assert [level["degree"] for level in record["tower"]] == degrees
    assert integers(record["optimal_ate"]["vector"]) == vector(int(record["seed"], 16))


def test_c_power_is_that_of_other_libraries():
    u = pairforge.curve("bn254").seed
    assert pairforge.curve("bn254").c_power == 2 * u * (6 * u**2 + 3 * u + 1)
    assert pairforge.curve("bls12-381").c_power == 3


@pytest.mark.parametrize("name", HEADLINE)
def test_a_record_derives_itself(name, tmp_path):
    record = pairforge.curve(name).record()
    (tmp_path / "curve.json").write_text(json.dumps(record))
    assert pairforge.curve(tmp_path / "curve.json").record() == record


@pytest.mark.parametrize("name", HEADLINE)
def test_cofactors_and_glv_agree_with_sage(name):
    C = pairforge.curve(name)
    record = C.record()
    for label in ("g1", "g2"):
        point = getattr(C, label).curve().random_point()
        assert not int(record[label]["cofactor"], 16) * C.r * point
    beta, eigenvalue = integers([record["glv"]["beta"], record["glv"]["lambda"]])
    x, y = C.g1.xy()
    assert (eigenvalue * C.g1).xy() == ((beta * x, y) if record["a"] == "0x0" else (-x, beta * y))


def test_bls12_381_gives_the_cfrg_value():
    (case,) = (v for v in vectors("cfrg_pairings.json")["vectors"] if v["name"] == "BLS12-381")
    C = pairforge.curve("bls12-381")
    assert C.g1.xy() == tuple(integers(case["P"]))
    assert [C.coefficients(z) for z in C.g2.xy()] == integers(case["Q"])
    for algorithm in ("miller", "net"):
        assert C.coefficients(C.pairing(C.g1, C.g2, algorithm=algorithm)) == integers(case["e"])


def test_bn254_has_ethereums_generators():
    case, C = vectors("eip197_bn254_curve.json")["curve"], pairforge.curve("bn254")
    assert [C.p, C.r, *C.g1.xy()] == integers([case["p"], case["r"], *case["G1"]])
    assert [C.coefficients(z) for z in C.g2.xy()] == integers(case["G2"])


@pytest.mark.parametrize(("family", "bits"), [("bn", 12), ("bls12", 12), ("bls24", 10), ("kss16", 24), ("kss18", 18)])
@pytest.mark.parametrize("draw", range(2))
def test_both_loops_equal_the_reference_on_random_seeds(family, bits, draw):
    C = pairforge.curve(f"{family}:{random_seed(family, bits, draw)}")
    P, Q = 11 * C.g1, 29 * C.g2
    expected = C._reference.pairing(*([C.coefficients(z) for z in point.xy()] for point in (P, Q)))
    assert expected[1:] != [0] * (C.k - 1)
    for algorithm in ("miller", "net"):
        assert C.coefficients(C.pairing(P, Q, algorithm=algorithm)) == expected


def test_points_may_come_from_the_users_own_curve():
    C = pairforge.curve("bn:1")
    P = EllipticCurve(GF(103), [0, 5])(*map(int, C.g1.xy()))
    assert C.pairing(P, C.g2) == C.pairing(C.g1, C.g2)


def test_a_point_outside_the_subgroup_is_refused():
    C = pairforge.curve("bls12-381")
    with pytest.raises(pairforge.InputError, match="not in the subgroup"):
        C.pairing(C.g1.curve()(0, 2), C.g2)


@pytest.mark.parametrize(
    ("curve", "reason"),
    [
        ("bn:2", "p and r are composite"),
        ("bls12:5", "it is 2 mod 3, and must be 1 mod 3"),
        ("kss16:1", "must be 25 or 45 mod 70"),
        ("bn:__import__('os')", "cannot read"),
        ("edwards:1", "unknown family"),
        ("bls12-999", "unknown curve"),
        ("missing.toml", "No such file"),
    ],
)
def test_unusable_curves_are_refused_with_the_reason(curve, reason, capsys):
    assert main(["derive", curve]) == 2
    printed = capsys.readouterr()
    assert reason in printed.err
    assert not printed.out


def test_a_wrong_pin_exits_with_1(tmp_path, capsys):
    (tmp_path / "curve.toml").write_text('family = "bn"\nseed = 1\nr = 98\n')
    assert main(["derive", str(tmp_path / "curve.toml")]) == 1
    assert "r is wrong: it must be 97" in capsys.readouterr().err


def test_derive_prints_the_record(capsys):
    assert main(["derive", "bn254", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == pairforge.curve("bn254").record()
