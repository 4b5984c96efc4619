"""The variants of Miller's loop: their values against PARI, their proofs, and their C."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

import pairforge
from pairforge.codegen._choice import choose
from pairforge.codegen._scalar_c import scalar_backend
from pairforge.codegen._workbench import Workbench
from pairforge.codegen.papers._khandaker import paper_curves
from pairforge.costs import formulas
from pairforge.opcount._count import kernel_calls
from pairforge.opcount._routine import trace_routine
from pairforge.opcount._value import Value, sage_value
from pairforge.pairings import _affine, _lines, _proofs
from pairforge.pairings._final import exact_value
from pairforge.pairings._miller import miller_product
from pairforge.pairings._setting import setting_of
from pairforge.pairings._variants import final_variants, miller_variants
from pairforge.twists._group import Affine
from support import BACKENDS, build, random_seed, require_backend, run

SEED_BITS = {"bn": 12, "bls12": 10, "kss16": 22, "kss18": 16, "bls24": 8}
PAPER_CURVES = ["bn254-nogami", "bn446", "bn638", "kss16-339", "bn462", "bls12-461"]
OTHER_CURVES = ["bls12-381", "bn254", "kss18-638", "bls24-315", "bls48-581", "cp16-318", "endo2-512"]
LOOP_OPTIONS = ["sparse", "paired", "dense", "general-start", "untwisted", "affine", "pseudo-sparse"]
FINAL_OPTIONS = ["compressed", "uncompressed"]


def long(*arguments):
    return pytest.param(*arguments, marks=pytest.mark.long)


@cache
def small_curve(family, twist=None):
    """A curve with a seed that the code has not met, and this type of twist."""
    for attempt in range(40):
        C = pairforge.curve(f"{family}:{random_seed(family, SEED_BITS[family] + attempt // 8, f'variants {attempt}')}")
        if twist in (None, C._parameters.twist.type):
            return C
    raise AssertionError(f"no {family} seed with a twist of type {twist}")


def random_points(C):
    random = Random(C.name)
    return random.randrange(1, C.r) * C.g1, random.randrange(1, C.r) * C.g2


def reference(C, P, Q):
    parameters = C._parameters
    return C.element(C._reference.pairing(parameters.g1.coordinates(P), parameters.g2.coordinates(Q)))


def check_values_and_proofs(C, P, Q):
    setting, expected = setting_of(C._parameters), reference(C, P, Q)
    assert expected != 1
    for name, variant in (miller_variants(setting) | final_variants(C._parameters)).items():
        assert C.pairing(P, Q, algorithm=name) == expected, name
        variant.prove(setting)


@pytest.mark.parametrize("twist", "DM")
@pytest.mark.parametrize("family", ["bn", "bls12", "kss16", "kss18", long("bls24")])
def test_every_variant_is_proved_and_gives_paris_value(family, twist):
    C = small_curve(family, twist)
    assert ("miller-untwisted" in C.algorithms()) == (twist == "M")
    check_values_and_proofs(C, *random_points(C))


@pytest.mark.parametrize("name", [*PAPER_CURVES, "ss2-512", *(long(name) for name in OTHER_CURVES)])
def test_every_variant_on_the_catalogue(name):
    C = pairforge.curve(name)
    check_values_and_proofs(C, *random_points(C))


def test_every_variant_with_khandakers_bn_equation_and_grewals_other_tower():
    tower = [{"degree": 2, "nonresidue": [-1]}, {"degree": 3, "nonresidue": [16, 1]}]
    tower.append({"degree": 2, "nonresidue": [0, 0, 1, 0, 0, 0]})
    other = pairforge.curve({"family": "bn", "seed": pairforge.curve("bn446").seed, "b": 257, "tower": tower})
    assert other._parameters.twist.type == "D"
    for C in (paper_curves()["BN"], other):
        check_values_and_proofs(C, C.g1, C.g2)


def test_the_pseudo_sparse_loop_takes_a_point_with_x_zero():
    """The isomorphism that makes x = y does not exist there."""
    C = pairforge.curve({"p": 1069, "r": 107, "a": 28, "b": 2916})
    P = C.g1.curve().lift_x(0)
    assert P.order() == C.r
    check_values_and_proofs(C, P, C.g2)


@pytest.mark.parametrize("kind", ["tate", "ate"])
@pytest.mark.parametrize("family, twist", [("bn", "D"), ("bls12", "M"), ("kss16", None)])
def test_every_variant_serves_the_other_kinds_of_pairing(family, twist, kind):
    C = small_curve(family, twist)
    P, Q = random_points(C)
    setting, expected = setting_of(C._parameters, kind), C.pairing(P, Q, algorithm="net", kind=kind)
    for name, variant in miller_variants(setting).items():
        assert C.pairing(P, Q, algorithm=name, kind=kind) == expected, name
        variant.prove(setting)


def test_every_method_shares_its_squarings_among_pairs():
    C = small_curve("bn", "M")
    parameters, setting = C._parameters, setting_of(C._parameters)
    pairs = [(parameters.g1.values(m * C.g1), parameters.g2.values(n * C.g2)) for m, n in ((1, 2), (3, 4), (5, 6))]
    for name, variant in miller_variants(setting).items():
        value = exact_value(parameters, miller_product(setting, pairs, variant.method))
        assert sage_value(value) == reference(C, C.g1, C.g2) ** 44, name


@pytest.mark.parametrize("twist", "DM")
@pytest.mark.parametrize("family, products", [("bn", 10), ("kss16", 6), ("kss18", 10), ("bls24", 10)])
def test_the_pseudo_sparse_product_is_as_short_on_every_tower(family, twist, products):
    C = small_curve(family, twist)
    ours, degree = formulas(C), C._parameters.twist.level.dimension
    whole, rest = ours["sparse-product", "pseudo-sparse"].count_at(degree)
    assert (whole.mul, whole.sqr, rest.mul) == (products, 0, 0)
    assert ours["sparse-product", "sparse"].count_at(degree)[0].mul == {10: 13, 6: 8}[products]


def with_a_wrong_node(kernel):
    """The kernel with each sum turned into a difference, and each product into a sum, in turn."""
    for i, node in enumerate(kernel.graph.nodes):
        if node.op in ("add", "sub", "mul"):
            nodes = list(kernel.graph.nodes)
            nodes[i] = node._replace(op="sub" if node.op == "add" else "add")
            yield replace(kernel, graph=kernel.graph._replace(nodes=nodes))


@pytest.mark.parametrize("family, twist, kind", [("bn", "M", "exact"), ("bn", "D", "tate"), ("kss16", "D", "exact")])
def test_every_node_of_the_variants_kernels_matters_to_their_proofs(family, twist, kind):
    parameters = small_curve(family, twist)._parameters
    setting, points = setting_of(parameters, kind), (parameters.g1.variable(), parameters.g2.variable())
    loops = [trace_routine(variant.loop, (setting, *points)) for variant in miller_variants(setting).values()]
    modules = (_lines.__name__, _affine.__name__)
    kernels = {k.formula: k for loop in loops for k in kernel_calls(loop) if k.formula.__module__ in modules}
    assert len(kernels) >= 9
    for kernel in kernels.values():
        for faulty in with_a_wrong_node(kernel):
            with pytest.raises(pairforge.CheckError):
                _proofs.prove_kernels([faulty])


def check_loops_in_c(C, backend):
    require_backend(backend)
    parameters, setting = C._parameters, setting_of(C._parameters)
    variants, (P, Q) = miller_variants(setting), random_points(C)
    pattern = (setting, parameters.g1.variable(), parameters.g2.variable())
    bench = Workbench({name: (variant.loop, pattern) for name, variant in variants.items()}, backend)
    points = parameters.g1.values(P), parameters.g2.values(Q)
    zeros = [Affine(*[Value(g.level, [0] * g.level.dimension)] * 2) for g in (parameters.g1, parameters.g2)]
    for name, variant in variants.items():
        assert sage_value(exact_value(parameters, bench.call(name, *points))) == reference(C, P, Q), name
        for pair in ((zeros[0], points[1]), (points[0], zeros[1]), zeros):
            assert sage_value(bench.call(name, *pair)) == sage_value(variant.loop(setting, *pair)), name


@pytest.fixture
def quick_builds(monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRFORGE_CACHE", str(tmp_path))
    monkeypatch.setenv("CFLAGS", "-O1 -Werror")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("family, twist", [("bn", "M"), long("bn", "D"), long("kss16", "D"), long("kss18", "M")])
def test_every_loop_in_c(family, twist, backend, quick_builds):
    check_loops_in_c(small_curve(family, twist), backend)


@pytest.mark.long
@pytest.mark.parametrize("backend", BACKENDS[:3])
@pytest.mark.parametrize("name", [*PAPER_CURVES, "kss18-638", "bls24-315", "ss2-512"])
def test_every_loop_in_c_on_the_papers_curves(name, backend, quick_builds):
    check_loops_in_c(pairforge.curve(name), backend)


@pytest.mark.long
@pytest.mark.parametrize("option", LOOP_OPTIONS + FINAL_OPTIONS)
def test_a_library_with_each_algorithm_passes_its_self_test(option, tmp_path):
    pairforge.generate(small_curve("bn", "M"), tmp_path, algorithm=f"miller-{option}")
    build(tmp_path, "selftest", flags="-O1")
    assert " 0 failed" in run(tmp_path / "selftest")


@pytest.mark.parametrize("name, has_inversions", [("bn254-nogami", False), ("cp16-318", True)])
def test_the_default_is_the_cheapest_under_the_machines_model(name, has_inversions):
    parameters = pairforge.curve(name)._parameters
    emitter, setting = scalar_backend(parameters.p, lambda _: None), setting_of(parameters)

    def cost(variant):
        return emitter.cost(emitter.trace(variant.loop, setting, parameters.g1.variable(), parameters.g2.variable()))

    chosen = choose(parameters, emitter).miller
    assert cost(chosen) == min(map(cost, miller_variants(setting).values()))
    assert (chosen.name == "miller-pseudo-sparse") == has_inversions
    assert choose(parameters, emitter, "miller-dense").miller.name == "miller-dense"


def test_an_algorithm_can_fix_the_compression():
    parameters = pairforge.curve("bn254-nogami")._parameters
    emitter = scalar_backend(parameters.p, lambda _: None)
    assert [choose(parameters, emitter, f"miller-{x}compressed").compressed for x in ("un", "")] == [0, 62]
    with pytest.raises(pairforge.InputError, match="miller-compressed"):
        choose(parameters, emitter, "affine")
