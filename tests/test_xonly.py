import ctypes
from itertools import product
from random import Random

import pytest
from sage.all import GF, QQ, ZZ, Infinity

import pairforge
from pairforge import InputError, xonly
from pairforge.claims.galbraith_lin._common import pari_pairing, untwisted
from pairforge.codegen._workbench import Workbench
from pairforge.codegen.papers._galbraith_lin import formulas
from pairforge.fields._absolute import probable_primes
from pairforge.pairings._xonly import algorithms
from support import BACKENDS, Library, build, copy_sources, random_seed, require_backend

PAPER = ["ss2-512", "endo2-512"]
# Tiny groups, in which a loop meets infinity and its own starting point.
TINY = {"p": 43, "r": 11, "a": 1, "b": 0, "k": 2, "trace": 0}
SMALL_FOR_C = {"p": 27670116200758640591, "r": 2147483647, "a": 1, "b": 0}
SMALL = [("bn", 8), ("bls12", 8), ("kss16", 16), ("kss18", 14), pytest.param("bls24", 6, marks=pytest.mark.long)]


@pytest.fixture(autouse=True)
def trust_probable_primes():
    with probable_primes():
        yield


def check_all_traces(C, signs):
    random = Random(C.name)
    P, Q = (random.randrange(1, C.r) * g for g in (C.g1, C.g2))
    for kind, (s, t) in product(("tate", "ate", "weil"), signs):
        e = pari_pairing(C, s * P, t * Q, kind)
        for algorithm, first, second in product(algorithms(C._parameters, kind), (P[0], s * P), (Q[0], t * Q)):
            assert xonly.trace(C, first, second, kind, algorithm) == e + 1 / e, (kind, algorithm)


@pytest.mark.parametrize("name", [*PAPER, TINY, "bn:1"], ids=str)
def test_every_trace_is_paris_for_all_four_signs(name):
    check_all_traces(pairforge.curve(name), product((1, -1), repeat=2))


@pytest.mark.parametrize(("family", "bits"), SMALL)
def test_every_trace_is_paris_for_any_even_k(family, bits):
    check_all_traces(pairforge.curve(f"{family}:{random_seed(family, bits, 'x')}"), [(1, -1)])


@pytest.mark.long
@pytest.mark.parametrize("name", ["bls12-381", "bn254", "kss16-339", "kss18-676", "cp16-318"])
def test_every_trace_is_paris_at_full_size(name):
    check_all_traces(pairforge.curve(name), product((1, -1), repeat=2))


@pytest.mark.parametrize("name", [TINY, "bn:1"], ids=str)
def test_multiples_and_miller_functions_are_sages_at_every_index(name):
    C = pairforge.curve(name)
    for (group, G), n in product((("g1", C.g1), ("g2", C.g2)), range(-2, C.r + 3)):
        expected = ((n * G)[0], (n * G)[1] / G[1]) if n % C.r else (Infinity, Infinity)
        assert (xonly.multiple(C, n, G[0], group), xonly.y_ratio(C, n, G[0], group)) == expected
    P, Q = untwisted(C, C.g1, C.g2)
    for (group, running, fixed), n, given in product((("g1", P, Q), ("g2", Q, P)), range(1, C.r + 1), (C.g1, C.g1[0])):
        alpha, beta = xonly.miller_function(C, n, given, C.g2[0], group)
        value = alpha + P[1] * Q[1] * beta if n % 2 and n < C.r else P[1] * alpha + Q[1] * beta
        assert value == running._miller_(fixed, ZZ(n))


def test_multiples_need_no_pairing():
    C = pairforge.curve("p384")
    assert xonly.multiple("p384", 2**300 + 1, int(C.g1[0])) == ((2**300 + 1) * C.g1)[0]
    with pytest.raises(InputError, match="no usable pairing"):
        xonly.trace(C, C.g1[0], C.g1[0])


def test_lucas_gives_the_traces_of_powers():
    z = GF(101**2).multiplicative_generator() ** 100
    assert all(xonly.lucas(z + 1 / z, n) == z**n + z**-n for n in range(-5, 210))
    assert xonly.lucas(3, 4) == 47


def test_exactly_the_x_of_the_group_are_accepted():
    C = pairforge.curve(TINY)
    for group, G, pair in (("g1", C.g1, lambda x: (x, C.g2)), ("g2", C.g2, lambda x: (C.g1, x))):
        members = {(n * G)[0] for n in range(1, C.r)}
        assert {x for x in GF(C.p) if xonly.is_member(C, x, group)} == members
        for x in set(GF(C.p)) - members:
            cause = "not in the subgroup" if G.curve().is_x_coord(x) else "no point of the curve"
            with pytest.raises(InputError, match=cause):
                xonly.trace(C, *pair(x))
            with pytest.raises(InputError, match=cause):
                xonly.multiple(C, 3, x, group)


@pytest.mark.parametrize(
    "x", ["3", 1.5, None, -1, 103, QQ(1) / 2, GF(7)(1), GF(103**2, "z").gen(), [1, 2], GF(103)["t"].gen()]
)
def test_what_is_no_coordinate_is_refused(x):
    with pytest.raises(InputError, match="must be an element of the field of g1"):
        xonly.trace("bn:1", x, Infinity)


def test_unusable_choices_are_named():
    C = pairforge.curve(TINY)
    for call, message in [
        (lambda: xonly.trace(C, C.g1, C.g2, kind="eta"), "unknown kind"),
        (lambda: xonly.trace(C, C.g1, C.g2, algorithm="endomorphism"), "choose from affine, ratio, jacobian$"),
        (lambda: xonly.multiple(C, 1.5, C.g1[0]), "n must be an integer"),
        (lambda: xonly.multiple(C, 1, C.g1[0], "gt"), "unknown group"),
        (lambda: xonly.miller_function(C, 0, C.g1, C.g2), "from 1 to r"),
        (lambda: xonly.miller_function(C, 2, Infinity, C.g2), "finite points"),
        (lambda: xonly.lucas("t", 2), "element of a ring"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def check_library(C, lib):
    P, Q, out = 2026 * C.g1, 7 * C.g2, ctypes.create_string_buffer(lib.size)
    (first, p), (second, q) = (lib.from_bytes(kind, lib.encode([X[0]])) for kind, X in (("g1_x", P), ("g2_x", Q)))
    assert first == second == 0
    for s, t in product((1, -1), repeat=2):
        e = pari_pairing(C, s * P, t * Q)
        for name, point in (("pairing_trace", p), ("pairing_trace_mixed", lib.load("g1", s * P))):
            lib.call(name, out, point, q)
            assert out.raw == lib.encode(C.coefficients(e + 1 / e)[:1])
    lib.call("pairing_trace_mixed", out, lib.result("g1_infinity"), q)
    assert out.raw == lib.encode([2])
    for kind, G, other in (("g1_x", C.g1, C.g2), ("g2_x", C.g2, C.g1)):
        E, untwisted_x = G.curve(), C.untwist(C.g2)[0]
        # The other group's x, moved to this curve, has order r too, but on its quadratic twist.
        scale = C.coefficients(untwisted_x / C.g2[0])[0]
        twisted = other[0] * scale if kind == "g1_x" else other[0] / scale
        small = [X for n in (2, 3) for X in E(0).division_points(n) if X]
        for x in (twisted, *range(8), *(X[0] for X in small), *((X + G)[0] for X in small)):
            assert lib.from_bytes(kind, lib.encode([x]))[0] == (
                3 if not E.is_x_coord(x) else 4 * bool(C.r * E.lift_x(E.base_field()(x)))
            )
        assert [lib.from_bytes(kind, data)[0] for data in (bytes(lib.size + 1), lib.encode([C.p]))] == [1, 2]


@pytest.mark.parametrize(
    ("name", "backends"),
    [(SMALL_FOR_C, ["auto"]), *(pytest.param(name, BACKENDS, marks=pytest.mark.long) for name in PAPER)],
    ids=["small", *PAPER],
)
def test_a_library_gives_paris_trace_and_refuses_a_foreign_x(name, backends, tmp_path):
    C = pairforge.curve(name)
    pairforge.generate(C, tmp_path / "source", name="pf")
    for backend in backends:
        require_backend(backend)
        folder = copy_sources(tmp_path / "source", tmp_path / backend)
        build(folder, "libpf.so", backend=backend, flags="-O1")
        check_library(C, Library(folder, C))


@pytest.mark.parametrize("name", PAPER)
def test_every_route_in_c_gives_paris_trace(name, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    C = pairforge.curve(name)
    g1, g2 = C._parameters.g1, C._parameters.g2
    table = formulas(C._parameters)
    bench, P, Q = Workbench(table, "portable"), 2026 * C.g1, 7 * C.g2
    for s, t in product((1, -1), repeat=2):
        e, point = pari_pairing(C, s * P, t * Q), g1.values(s * P)
        for label in table:
            first = point if "one y" in label else point.x
            assert bench.call(label, first, g2.values(t * Q).x).to_sage() == e + 1 / e, label
