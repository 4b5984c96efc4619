import json

import pytest
from sage.all import GF, EllipticCurve

import pairforge
from pairforge._cli import main
from support import HEADLINE, integers, random_seed, vectors

QUICK = ["bls12-381", "bn254", "cp16-318", "ss2-512", "endo2-512", "p521"]
CATALOGUE = [
    *("bls12-377", "bls12-381", "bls12-461", "bls24-315", "bls24-509", "bls48-581"),
    *("bn254", "bn254-nogami", "bn446", "bn462", "bn638", "kss16-330", "kss16-339", "kss18-638", "kss18-676"),
    *("cp16-318", "ss2-512", "endo2-512", "p384", "p521"),
]
SEED_BITS = {"bn": 12, "bls12": 12, "bls24": 10, "bls48": 12, "kss16": 24, "kss18": 18, "freeman": 9, "fst6": 16}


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


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else [pytest.mark.long]) for name in CATALOGUE]
)
def test_a_record_derives_itself(name, tmp_path):
    record = pairforge.curve(name).record()
    assert record["name"] == name
    (tmp_path / "curve.json").write_text(json.dumps(record))
    assert pairforge.curve(tmp_path / "curve.json").record() == record


@pytest.mark.parametrize("name", HEADLINE)
def test_cofactors_and_glv_agree_with_sage(name):
    C = pairforge.curve(name)
    record = C.record()
    for label in ("g1", "g2"):
        curve = getattr(C, label).curve().pari_curve()
        assert len(curve.ellmul(curve.random(), int(record[label]["cofactor"], 16) * C.r)) == 1
    beta, eigenvalue = integers([record["glv"]["beta"], record["glv"]["lambda"]])
    x, y = C.g1.xy()
    assert (eigenvalue * C.g1).xy() == ((beta * x, y) if record["a"] == "0x0" else (-x, beta * y))


@pytest.mark.parametrize("name", ["BLS12-381", "BN462", pytest.param("BLS48-581", marks=pytest.mark.long)])
def test_the_cfrg_curves_give_the_cfrg_values(name):
    (case,) = (v for v in vectors("cfrg_pairings.json")["vectors"] if v["name"] == name)
    C, power = pairforge.curve(name), case["checked"]["power_of_exact_optimal_ate"]
    assert C.g1.xy() == tuple(integers(case["P"]))
    assert [C.coefficients(z) for z in C.g2.xy()] == integers(case["Q"])
    assert C.record()["twist"]["type"] == case["twist_type"]
    for algorithm in ("miller", "net"):
        assert C.coefficients(C.pairing(C.g1, C.g2, algorithm=algorithm) ** power) == integers(case["e"])


def test_the_nist_curves_give_the_nist_multiples():
    for curve in vectors("nist_p384_p521_mul.json")["vectors"]:
        C = pairforge.curve(curve["name"])
        assert [C.record()[key] for key in ("k", "tower", "twist", "g2", "gt_generator", "c_power")] == [None] * 6
        for case in curve["cases"][:3]:
            assert list((int(case["scalar"], 0) * C.g1).xy()) == integers(case["expected"])


SAMPLE = {"BN-158", "BN-638", "BLS12-377", "BLS12-461c", "BLS24-318b", "KSS18-345"}


@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.long)])
def test_published_curves_derive_and_accept_their_equations(whole):
    cases = [v for v in vectors("published_curves.json")["vectors"] if whole or v["name"] in SAMPLE]
    assert len(cases) >= len(SAMPLE)
    for case in cases:
        seed = {"family": case["family"], "seed": case["seed"]}
        C = pairforge.curve(seed)
        assert [C.p, C.r, C.trace, C.k] == [*integers([case["p"], case["r"], case["trace"]]), case["k"]]
        for a, b in {(source["a"], source["b"]) for source in case["published"]}:
            pinned = pairforge.curve(seed | {"a": a, "b": b})
            assert pinned.g1.curve().a_invariants()[3:] == (int(a), int(b))
            if whole:
                estimates = pinned.record()["security"]["estimates"]
                assert sorted(x["bits"] for x in estimates) == sorted(case["security_bits"].values())


def test_security_is_shown_only_where_it_is_published(capsys):
    assert main(["derive", "bn:4965661367192848881"]) == 0
    assert "103 bits (gnark-crypto)" in capsys.readouterr().out
    assert pairforge.curve("ss2-512").record()["security"] == {"r_bits": 160, "field_bits": 1023, "estimates": []}


def test_curves_lists_the_catalogue(capsys):
    assert main(["curves"]) == 0
    table, notes = capsys.readouterr().out.split("\n\n")
    rows = {line.split()[0]: line.split()[1:] for line in table.splitlines()[1:]}
    assert list(rows) == pairforge.curves() == CATALOGUE
    assert rows["bls12-461"][:6] == ["bls12", "12", "461", "308", "5525", "135"]
    assert f"{rows['bls12-461'][6]} tnfs-alpha" in notes


def test_bn254_has_ethereums_generators():
    case, C = vectors("eip197_bn254_curve.json")["curve"], pairforge.curve("bn254")
    assert [C.p, C.r, *C.g1.xy()] == integers([case["p"], case["r"], *case["G1"]])
    assert [C.coefficients(z) for z in C.g2.xy()] == integers(case["G2"])


@pytest.mark.parametrize(
    ("family", "bits", "draw"),
    [
        pytest.param(family, bits, draw, marks=[pytest.mark.long] if draw or family == "bls48" else [])
        for family, bits in SEED_BITS.items()
        for draw in range(6)
    ],
)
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


def test_a_wrong_pin_exits_with_1(tmp_path, capsys):
    (tmp_path / "curve.toml").write_text('family = "bn"\nseed = 1\nr = 98\n')
    assert main(["derive", str(tmp_path / "curve.toml")]) == 1
    assert "r is wrong: it must be 97" in capsys.readouterr().err


def test_derive_prints_the_record(capsys):
    assert main(["derive", "bn254", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == pairforge.curve("bn254").record()
