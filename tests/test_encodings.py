import ctypes
from itertools import product
from random import Random

import pytest
from probes import generated, small_curve, write
from sage.all import GF, PolynomialRing

import pairforge
from pairforge import InputError
from pairforge.codegen._square_root import square_root
from pairforge.codegen._workbench import Workbench
from pairforge.encodings import decode, encode, is_available
from pairforge.fields._absolute import absolute
from pairforge.fields._tower import Level
from pairforge.opcount._formula import Variable
from pairforge.opcount._routine import trace_routine
from pairforge.opcount._value import Value, sage_value
from support import BACKENDS, ROOT, Library, build, require_backend, run

#: The C error code for each of Python's refusals.
ERRORS = {"length is wrong": 1, "not below p": 2, "not on the curve": 3, "not in the subgroup": 4, "flags are wrong": 5}


def tower(p, *degrees, linear=0):
    level = Level.prime_field(p)
    for degree in degrees:
        field, random = absolute(level), Random(p)
        X = PolynomialRing(field.field, "X").gen()
        draws = ([random.randrange(p) for _ in range(level.dimension)] for _ in range(999))
        nonresidue = next(c for c in draws if (X**degree - linear * X - field.element(c)).is_irreducible())
        level = level.extension(degree, nonresidue, linear)
    return level


def root_of(level, square):
    return sage_value(square_root(Value.from_sage(level, square)))


@pytest.mark.parametrize(
    ("p", "degrees", "linear"),
    [(3, [], 0), (257, [], 0), (769, [], 0), (19, [2], 0), (17, [2], 0), (11, [2], 1), (7, [3], 0), (5, [3], 1),
     (5, [2, 2], 0), (5, [4], 0), (3, [2, 2], 1)],
)  # fmt: skip
def test_every_square_of_a_small_field_gets_its_root(p, degrees, linear):
    level = tower(p, *degrees, linear=linear)
    for x in absolute(level).field:
        assert root_of(level, x**2) in (x, -x)


@pytest.mark.parametrize(
    ("p", "degrees"),
    [
        (2**64 - 2**32 + 1, [2, 2, 2]),
        (3 * 2**66 + 1, [2]),
        (61, [2, 3]),
        (61, [3, 2]),
        (61, [5]),
        (73, [3, 3]),
        (73, [6]),
    ],
)
def test_roots_in_towers_also_of_elements_of_subfields(p, degrees):
    level, random = tower(p, *degrees), Random(p)
    for _ in range(12):
        sparse = [random.choice((0, random.randrange(p))) for _ in range(random.randint(1, level.dimension))]
        x = absolute(level).element(sparse)
        for square in filter(lambda y: y.is_square(), (x, x**2)):
            assert root_of(level, square) ** 2 == square


def test_a_large_power_of_two_in_p_less_1_costs_far_less_than_its_square():
    calls = trace_routine(square_root, [Variable(tower(3 * 2**534 + 1))]).kernel_calls()
    assert calls.total() < 2 * 534 * 10 and len(calls) < 50


@pytest.mark.parametrize("backend", ["portable", "ifma-emulated"])
def test_roots_in_c_with_a_large_power_of_two(backend, tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRFORGE_CACHE", str(tmp_path))
    level, random = tower(2**64 - 2**32 + 1, 2), Random(0)
    bench = Workbench({"root": (square_root, [Variable(level)])}, backend)
    for _ in range(200):
        x = Value(level, [random.choice((0, random.randrange(level.p))) for _ in range(2)])
        assert bench.call("root", x**2).to_sage() in (x.to_sage(), -x.to_sage())


def test_the_generators_of_bls12_381_have_their_known_bytes():
    C = pairforge.curve("bls12-381")
    assert encode(C, C.g1).hex() == "9" + f"{int(C.g1[0]):096x}"[1:]
    assert encode(C, -C.g1).hex()[:8] == "b7f1d3a7"
    assert (encode(C, C.g2).hex()[:16], encode(C, C.g2).hex()[96:112]) == ("93e02b6052719f60", "024aa2b2f08f0a91")
    assert encode(C, 0 * C.g1, False) == b"\x40" + bytes(95)


@pytest.mark.parametrize("name", ["bls12-377", "bls24-315", "kss16-339", "kss18-676", "p521"])
def test_python_round_trips(name):
    C = pairforge.curve(name)
    for group, compressed in product(("g1", "g2")[: 2 if C.k else 1], (True, False)):
        for n in (0, 5, -5):
            point = n * getattr(C, group)
            assert decode(C, encode(C, point, compressed), group) == point


def test_exactly_the_points_of_a_tiny_group_decode():
    C, accepted = pairforge.curve("bn:-2"), {}
    assert C.p.nbits() == 9
    for n in range(2**16):
        if n >> 9 & 15 < 2:
            try:
                accepted[n] = decode(C, n.to_bytes(2), "g1")
            except InputError:
                continue
    assert accepted == {int.from_bytes(encode(C, n * C.g1)): n * C.g1 for n in range(C.r)}


def test_input_as_people_type_it():
    C = pairforge.curve("bls12-381")
    data = encode("bls12-381", C.g1)
    for typed in (bytearray(data), memoryview(data), data.hex().upper(), f" 0x{data.hex(' ')}\n"):
        assert decode("bls12-381", typed, "G1") == C.g1


def test_what_cannot_be_used_is_refused_with_its_cause():
    C = pairforge.curve("bls12-381")
    for call, message in [
        (lambda: decode(C, 48, "g1"), "must be bytes"),
        (lambda: decode(C, "abc", "g1"), "even number of hex digits"),
        (lambda: decode(C, bytes(48), "gt"), "must be 'g1' or 'g2', not 'gt'"),
        (lambda: decode("p521", bytes(66), "g2"), "must be 'g1', not"),
        (lambda: decode("p384", bytes(48), "g1"), "leaves 0"),
        (lambda: encode(C, GF(7)(1)), "must be on the curve that g1 or g2 lies on"),
        (lambda: encode(C, C.g1.curve()(0, 2)), "not in the subgroup"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def candidates(C, group, count):
    """Valid encodings, under every choice of flags, and with single bits changed."""
    random = Random(group)
    points = [n * getattr(C, group) for n in (0, *(random.randrange(C.r) for _ in range(count)))]
    for data in (encode(C, point, compressed) for point in points for compressed in (True, False)):
        yield from (bytes([data[0] & 31 | flags << 5]) + data[1:] for flags in range(8))
        for bit in (8 * len(data) - 4, 0, *random.choices(range(8 * len(data)), k=4)):
            yield (int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))
        yield data[:-1]


def deserialize(lib, group, data):
    """The error code, and both forms of the point."""
    out, size = lib.new(), lib.size * lib.degree(group)
    if error := lib.call(f"{group}_deserialize", out, data, len(data)):
        assert not any(out.raw)
        return error, None
    return 0, (lib.result(f"{group}_compress", out).raw[: size // 2], lib.result(f"{group}_serialize", out).raw[:size])


def check_c_against_python(curve, backend, count, folder):
    require_backend(backend)
    build(write(generated(curve)[0], folder), "libpf.so", backend=backend, flags="-O1")
    C, seen = pairforge.curve(curve), set()
    lib = Library(folder, C)
    for group in ("g1", "g2")[: 2 if C.k else 1]:
        for data in candidates(C, group, count):
            try:
                point = decode(C, data, group)
                expected = 0, (encode(C, point), encode(C, point, False))
                assert data in expected[1]
            except InputError as error:
                expected = next(code for text, code in ERRORS.items() if text in str(error)), None
            assert deserialize(lib, group, data) == expected, data.hex()
            seen.add(expected[0])
    assert seen >= {0, 1, 2, 3, 5}


@pytest.mark.xdist_group("small library")
def test_c_reads_writes_and_refuses_as_python_does(tmp_path):
    check_c_against_python(small_curve(), "auto", 6, tmp_path)


@pytest.mark.long
@pytest.mark.parametrize("name", ["bls12-377", "bls24-315", "kss16-339", "kss18-676", "p521"])
def test_c_agrees_with_python_on_each_kind_of_field(name, tmp_path):
    check_c_against_python(name, "auto", 3, tmp_path)


def test_a_curve_without_room_for_the_flags_has_no_such_functions():
    assert not is_available("bn254")
    assert "_compress" not in (ROOT / "generated_c/bn254/bn254.h").read_text()


@pytest.fixture(scope="module")
def blst(tmp_path_factory):
    archive, shared = ROOT / "build/peers/libblst.a", tmp_path_factory.mktemp("blst") / "blst.so"
    if not archive.exists():
        pytest.skip("blst is not built: run make test-blst")
    run("cc", "-shared", "-Wl,-Bsymbolic", "-o", shared, "-Wl,--whole-archive", archive, "-Wl,--no-whole-archive")
    return ctypes.CDLL(str(shared))


def blst_forms(blst, name, affine, size):
    short, long = ctypes.create_string_buffer(size), ctypes.create_string_buffer(2 * size)
    getattr(blst, f"{name}_affine_compress")(short, affine)
    getattr(blst, f"{name}_affine_serialize")(long, affine)
    return short.raw, long.raw


@pytest.mark.long
@pytest.mark.parametrize("backend", BACKENDS)
def test_the_bytes_are_those_of_blst(blst, backend, tmp_path):
    require_backend(backend)
    C, random = pairforge.curve("bls12-381"), Random(backend)
    build(write(generated("bls12-381")[0], tmp_path), "libpf.so", backend=backend)
    lib, point, affine = Library(tmp_path, C), ctypes.create_string_buffer(288), ctypes.create_string_buffer(192)
    for group, name, size in (("g1", "blst_p1", 48), ("g2", "blst_p2", 96)):
        generator, in_group = (getattr(blst, f"{name}_{x}") for x in ("generator", f"affine_in_{group}"))
        generator.restype, in_group.restype = ctypes.c_void_p, ctypes.c_bool
        for i, n in enumerate([0, 1, *(random.randrange(C.r) for _ in range(250))]):
            getattr(blst, f"{name}_mult")(
                point, ctypes.c_void_p(generator()), n.to_bytes(32, "little"), ctypes.c_size_t(256)
            )
            getattr(blst, f"{name}_to_affine")(affine, point)
            forms = blst_forms(blst, name, affine, size)
            ours = lib.result(f"{group}_mul", lib.result(f"{group}_generator"), n.to_bytes(32), 32)
            for data in forms:
                assert deserialize(lib, group, data) == (0, forms)
            assert lib.result(f"{group}_compress", ours).raw[:size] == forms[0]
            if i < 30:
                assert tuple(encode(C, n * getattr(C, group), flag) for flag in (True, False)) == forms
        for data in (data for data in candidates(C, group, 10) if len(data) in (size, 2 * size)):
            # blst takes no length, and leaves the subgroup to a second call.
            read = getattr(blst, f"{name}_{'uncompress' if len(data) == size else 'deserialize'}")
            is_valid = (data[0] < 0x80 or len(data) == size) and read(affine, data) == 0 and in_group(affine)
            # It also reads zeros without the flag as infinity, which the format does not allow.
            expected = blst_forms(blst, name, affine, size) if is_valid and any(data) else None
            assert deserialize(lib, group, data)[1] == expected, data.hex()
