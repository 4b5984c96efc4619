"""The variants of the net pairing and of net multiplication, in Sage and in C."""

from itertools import product

import pytest

import pairforge
from pairforge.codegen.papers._cai import MultipleBench, pairing_bench
from pairforge.nets import _options, _weighted
from pairforge.nets._multiply import SCHEDULES, Schedule
from pairforge.nets._options import OPTIONS
from pairforge.nets._variants import net_variants
from pairforge.pairings._setting import setting_of
from pairforge.twists._curve_file import read_curve
from pairforge.twists._derive import derive
from pairforge.twists._pins import Pins
from support import BACKENDS, build, random_seed, require_backend, run, vectors

NAMES = ["net", "net-weighted", *(options.name for options in OPTIONS)]
KINDS = ["exact", "ate", "tate"]
#: Each method, place and kind of reduction at least once.
SOME = ["net", "net-weighted", "net-original-twist", "net-improved-lazy", "net-inversion-free-twist-lazy"]


def small(family, bits=16):
    return f"{family}:{random_seed(family, bits, 'nets')}"


def assert_all_give_millers_value(C, names, kinds):
    P, Q = 2 * C.g1, 3 * C.g2
    for kind in kinds:
        expected = C.pairing(P, Q, kind=kind)
        assert [name for name in names if C.pairing(P, Q, algorithm=name, kind=kind) != expected] == [], kind


@pytest.mark.parametrize("name", ["bls12-381", "kss18-676"])
def test_all_twelve_give_millers_value_on_the_papers_curves(name):
    assert len(set(NAMES)) == 14
    assert_all_give_millers_value(pairforge.curve(name), NAMES, ["exact"])


@pytest.mark.parametrize(
    "description",
    ["bn:1", "bn:-1", "bls12:-2", {"p": 1019, "r": 17, "a": 1, "b": 0}, {"p": 10007, "r": 139, "a": 0, "b": 1}],
    ids=str,
)
def test_tiny_curves_whose_loops_pass_multiples_of_r(description):
    assert_all_give_millers_value(pairforge.curve(description), NAMES, KINDS)


@pytest.mark.parametrize(("family", "bits"), [("bn", 16), ("kss16", 24)])
def test_every_kind_of_pairing(family, bits):
    assert_all_give_millers_value(
        pairforge.curve(small(family, bits)), SOME[1::3] if family == "kss16" else SOME, KINDS
    )


def test_a_vector_with_several_long_coefficients_takes_points_from_the_nets():
    T = int(pairforge.curve("bn:-311").trace - 1)
    C = pairforge.curve({"family": "bn", "seed": -311, "optimal_ate": {"vector": [21 * T, 31 * T - 21, -31]}})
    assert [abs(term.coefficient) > 8 for term in setting_of(C._parameters).terms] == [True] * 3
    assert_all_give_millers_value(C, NAMES, ["exact"])


@pytest.mark.long
@pytest.mark.parametrize("name", pairforge.curves())
def test_the_whole_catalogue(name):
    C = pairforge.curve(name)
    if C.k:
        assert_all_give_millers_value(C, NAMES, ["exact"])
        assert_all_give_millers_value(C, [name for name in SOME if "improved" not in name], ["ate", "tate"])


def test_a_point_of_order_13_on_the_twist_is_refused():
    C = pairforge.curve("bls12-381")
    twist, order = C.g2.curve(), C._parameters.g2.cofactor * C.r
    lifts = (twist.lift_x(twist.base_field()(x), all=True) for x in range(50))
    Q = next(Q for points in lifts if points and (Q := order // 13**2 * points[0]))
    assert not 13 * Q
    for name in NAMES:
        with pytest.raises(pairforge.InputError, match="not in the subgroup"):
            C.pairing(C.g1, Q, algorithm=name)
    W = pairforge.EllipticNet(Q)
    assert W[104] == 0 and W[105] != 0 and pairforge.nets.multiply(Q, 105) == Q


@pytest.mark.parametrize(("family", "bits", "kind"), [("bn", 16, "exact"), ("kss16", 24, "tate"), ("bls12", 16, "ate")])
def test_every_variant_is_proved(family, bits, kind):
    setting = setting_of(pairforge.curve(small(family, bits))._parameters, kind)
    for variant in net_variants(setting).values():
        variant.prove(setting)


@pytest.mark.parametrize(
    ("name", "module", "formula"),
    [
        ("net-weighted", _weighted, "outer_term"),
        ("net-weighted", _weighted, "tangent_term"),
        ("net-weighted", _weighted, "doubled_second_term"),
        ("net-weighted", _weighted, "difference"),
        ("net-improved", _options, "outer_numerator"),
        ("net-original-twist-lazy", _options, "minor"),
        ("net-inversion-free", _options, "doubled_second_term"),
        ("net-original", _options, "fixed_point_scale"),
    ],
)
def test_a_wrong_sign_fails_the_proof(monkeypatch, name, module, formula):
    # Derived afresh, so that no trace of the fault stays in a cache.
    setting, right = setting_of(derive(Pins(read_curve("bn:-311")))), getattr(module, formula)
    monkeypatch.setattr(module, formula, lambda *arguments: -right(*arguments))
    with pytest.raises(pairforge.CheckError, match="net"):
        net_variants(setting)[name].prove(setting)


def test_all_variants_in_c():
    # The bench checks each function against the exact pairing.
    assert len(pairing_bench(pairforge.curve("bls12-381"), "portable").jobs()) == 15


@pytest.mark.long
@pytest.mark.parametrize(("name", "backend"), [("kss18-676", "portable"), *product(["bls12-381"], BACKENDS[1:])])
def test_all_variants_in_c_elsewhere(name, backend):
    require_backend(backend)
    assert len(pairing_bench(pairforge.curve(name), backend).jobs()) == 15


@pytest.mark.parametrize(("name", "position"), [("p384", 0), ("p521", 1)])
def test_the_nist_answers_in_sage_and_in_c(name, position):
    C, entry = pairforge.curve(name), vectors("nist_p384_p521_mul.json")["vectors"][position]
    cases = {int(case["scalar"], 16): case["expected"] for case in entry["cases"]}
    assert int(entry["p"], 16) == C.p and len(cases) > 10
    rescalings = (False, True) if C.p % 3 == 2 else (False,)
    schedules = [Schedule(*options) for options in product(SCHEDULES, rescalings, (False, True))]
    bench = MultipleBench(C, "portable", schedules, max(cases).bit_length())
    for n, expected in cases.items():
        coordinates = [int(z, 16) for z in expected] if isinstance(expected, list) else [0, 0]
        assert all(bench.multiple(schedule, C.g1, n) == coordinates for schedule in schedules)
        for schedule in SCHEDULES:
            point = pairforge.nets.multiply(C.g1, n, schedule)
            assert list(point.xy() if point else (0, 0)) == coordinates


@pytest.mark.parametrize("backend", ["portable", "ifma-emulated"])
def test_scalars_near_multiples_of_the_order_in_c(backend):
    C, schedules = pairforge.curve("bn:-311"), [Schedule(name) for name in SCHEDULES]
    bench = MultipleBench(C, backend, schedules, C.r.nbits() + 2)
    for schedule, n in product(schedules, (0, 1, 2, C.r - 1, C.r, 2 * C.r + 1, 4 * C.r + 1)):
        assert bench.multiple(schedule, C.g1, int(n)) == list((n * C.g1).xy() if n % C.r else (0, 0))


@pytest.mark.long
@pytest.mark.parametrize("algorithm", ["net-weighted", "net-improved-twist-lazy"])
def test_a_library_with_a_named_net_passes_its_own_tests(tmp_path, algorithm):
    pairforge.generate(small("bn"), tmp_path, name="pf", algorithm=algorithm)
    build(tmp_path, "selftest")
    run(tmp_path / "selftest")
