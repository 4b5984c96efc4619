from functools import cache
from random import Random

import pytest

import pairforge
from pairforge._cli import main
from pairforge.codegen import _generate
from support import BACKENDS, HEADLINE, build, integers, random_seed, run, vectors

ERRORS = {"coordinate_out_of_range": 2, "not_on_curve": 3, "not_in_subgroup": 4}


@cache
def reference_case(name):
    C, random = pairforge.curve(name), Random(name)
    P, Q = (random.randrange(1, C.r) * g for g in (C.g1, C.g2))
    return (
        P,
        Q,
        C._reference.pairing(*([C.coefficients(z) for z in point.xy()] for point in (P, Q)), C.c_power),
    )


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", HEADLINE)
def test_miller_and_net_give_the_predicted_power_of_tate(library, name, backend):
    lib, (P, Q, expected) = library(name, backend), reference_case(name)
    assert lib.backend() == backend
    for function in ("pairing", "pairing_net"):
        assert lib.to_bytes("gt", lib.result(function, lib.load("g1", P), lib.load("g2", Q))) == lib.encode(expected)


def test_bls12_381_gives_the_value_of_blst(library):
    (case,) = (v for v in vectors("cfrg_pairings.json")["vectors"] if v["name"] == "BLS12-381")
    lib = library("bls12-381", "portable")
    value = lib.result("pairing", lib.result("g1_generator"), lib.result("g2_generator"))
    assert lib.to_bytes("gt", value) == lib.encode(integers(case["derived_not_published"]["e_to_that_power"]))


def eip_bytes(lib, kind, point):
    """A coordinate too large for 48 bytes keeps its extra bytes, so that the length is wrong."""
    if point is None:
        return bytes(lib.size * lib.degree(kind))
    coefficients = integers(point if kind == "g1" else point[0] + point[1])
    return b"".join(c.to_bytes(max(lib.size, -(-c.bit_length() // 8))) for c in coefficients)


def eip_points(case):
    if case["op"] == "pairing_check":
        return [item for pair in case["pairs"] for item in zip(("g1", "g2"), pair)]
    return [(case["op"][:2], case["P"])]


@pytest.mark.parametrize("backend", BACKENDS)
def test_eip2537_valid_cases(library, backend):
    cases, lib = vectors("eip2537_valid.json")["vectors"], library("bls12-381", backend)
    for case in cases:
        errors, points = zip(*(lib.from_bytes(kind, eip_bytes(lib, kind, point)) for kind, point in eip_points(case)))
        assert not any(errors), case["name"]
        if case["op"] == "pairing_check":
            product = lib.result("gt_one")
            for p, q in zip(points[::2], points[1::2]):
                lib.call("gt_mul", product, product, lib.result("pairing", p, q))
            assert lib.call("gt_is_one", product) == case["expected"], case["name"]
        else:
            kind, multiple = (
                case["op"][:2],
                lib.result(case["op"], points[0], int(case["scalar"], 16).to_bytes(32), 32),
            )
            assert lib.to_bytes(kind, multiple) == eip_bytes(lib, kind, case["expected"]), case["name"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_eip2537_cases_to_refuse(library, backend):
    cases, lib = vectors("eip2537_must_fail.json")["vectors"], library("bls12-381", backend)
    for case in cases:
        encoded = [(kind, eip_bytes(lib, kind, point)) for kind, point in eip_points(case)]
        is_too_long = any(len(data) > lib.size * lib.degree(kind) for kind, data in encoded)
        errors = [lib.from_bytes(kind, data)[0] for kind, data in encoded]
        assert next(filter(None, errors)) == (1 if is_too_long else ERRORS[case["error"]]), case["name"]


def test_a_wrong_length_is_refused(library):
    lib = library("bls12-381", "portable")
    for kind, size in (("g1", 96), ("g2", 192), ("gt", 576)):
        assert [lib.from_bytes(kind, bytes(n))[0] for n in (0, size - 1, size + 1)] == [1, 1, 1]


def test_every_exported_symbol_has_the_prefix(library):
    folder = library("bn254").dll._name.rsplit("/", 1)[0]
    build(folder, "libbn254.a")
    lines = run("nm", "-g", "--defined-only", f"{folder}/libbn254.a").splitlines()
    symbols = [line.split()[2] for line in lines if len(line.split()) == 3]
    assert "bn254_pairing" in symbols
    assert all(symbol.startswith("bn254_") for symbol in symbols)


@pytest.mark.parametrize(("family", "bits"), [("bn", 16), ("bls12", 22)])
def test_an_unseen_seed_passes_its_self_test(family, bits, tmp_path):
    assert main(["codegen", f"{family}:{random_seed(family, bits, 'C')}", "-o", str(tmp_path), "--name", "pf"]) == 0
    for backend, flags in (("auto", "-O1"), ("ifma-emulated", "-O1"), ("portable", "-O1 -DPAIRFORGE_LIMB32")):
        build(tmp_path, "selftest", backend=backend, flags=flags)
        assert " 0 failed" in run(tmp_path / "selftest")


def test_nothing_is_written_if_a_check_fails(tmp_path, monkeypatch, capsys):
    def fail(*_):
        raise pairforge.CheckError("planted")

    monkeypatch.setattr(_generate, "prove_library", fail)
    assert main(["codegen", f"bn:{random_seed('bn', 16, 'C')}", "-o", str(tmp_path / "out")]) == 1
    assert "planted" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
