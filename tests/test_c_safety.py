"""The compiled library: sanitizers, compilers, aliasing, threads, C++ and growth. `make test-c` runs TestBriefly."""

import re
from functools import cache
from itertools import product

import pytest
from probes import small_curve, write
from programs import SANITIZERS, SOURCES, files_of, program

import pairforge
from pairforge.codegen._generate import library_files
from support import HEADLINE, build, random_seed, require_backend, require_tool, run

COMPILERS, LEVELS = ["gcc", "clang"], ["-O0", "-O1", "-O2", "-O3"]
#: ``auto`` holds three back ends, and each program runs all that the CPU can.
BUILDS = ["auto", "ifma-emulated", "portable-32"]
BRIEFLY = [("gcc", "-O0", "auto"), ("gcc", "-O2", "auto"), ("clang", "-O1", "auto"), ("clang", "-O3", "auto")]
BRIEFLY += [("gcc", "-O1", "portable-32"), ("clang", "-O2", "ifma-emulated")]
OTHERS = [options for options in product(COMPILERS, LEVELS, BUILDS) if options not in BRIEFLY]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """``plain(curve)`` is the folder of an ordinary build, and the digest of what the exercise computes there."""

    @cache
    def built(curve):
        folder = tmp_path_factory.mktemp("plain")
        return folder, run(program("exercise", files_of(curve), folder, flags="-O1"))

    return built


def check_sanitized(curve, cc, level, variant, folder, plain):
    exercise = program("exercise", files_of(curve), folder, variant, cc, f"{level} {SANITIZERS}")
    assert run(exercise, "one thread") == plain(curve)[1]


@pytest.mark.xdist_group("small library")
def test_outputs_may_alias_inputs_in_many_threads_on_every_back_end(plain):
    assert re.fullmatch(r"[0-9a-f]{16}\n", plain("small")[1])


@pytest.mark.xdist_group("small library")
def test_the_library_calls_no_allocator(plain):
    listing = [line.split()[-2:] for line in run("nm", plain("small")[0] / "libpf.a").splitlines() if " " in line]
    outside = {name for kind, name in listing if kind == "U" and not name.startswith(("pf_", "_"))}
    assert outside <= {"memcpy", "memmove", "memset", "memcmp"}


@pytest.mark.xdist_group("small library")
def test_a_cpp_program_links_two_curves(plain, tmp_path):
    require_tool("c++")
    curves = [pairforge.curve(name) for name in (small_curve(), f"bn:{random_seed('bn', 10, 'names')}")]
    first, second = plain("small")[0], write(library_files(curves[1], "other"), tmp_path)
    build(second, "libother.a", flags="-O0")
    options = ["-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I", first, "-I", second]
    whole = ["-Wl,--whole-archive", first / "libpf.a", second / "libother.a", "-Wl,--no-whole-archive"]
    run("c++", *options, "-o", tmp_path / "both", SOURCES / "two_curves.cpp", *whole)
    for C, line in zip(curves, run(tmp_path / "both").split(), strict=True):
        value = C.coefficients(C.pairing(C.g1, C.g2) ** C.c_power)
        assert line == "".join(int(c).to_bytes(-(-C.p.nbits() // 8)).hex() for c in value)


@pytest.mark.long
class TestBriefly:
    @pytest.mark.parametrize(("cc", "level", "variant"), BRIEFLY)
    def test_sanitizers(self, cc, level, variant, tmp_path, plain):
        check_sanitized("small", cc, level, variant, tmp_path, plain)

    def test_threads_do_not_race(self, tmp_path, plain):
        exercise = program("exercise", files_of("small"), tmp_path, "auto", "clang", "-O1 -fsanitize=thread")
        # Older ThreadSanitizers cannot start under the wide address randomisation of newer kernels.
        require_tool("setarch")
        assert run("setarch", "-R", exercise) == plain("small")[1]

    def test_the_sanitizers_find_a_planted_overflow(self, tmp_path):
        files, right = files_of("small"), "for (size_t c = 0; c < coefficients; c++, x += WORDS)"
        assert right in files["pf_api.c"]
        files = files | {"pf_api.c": files["pf_api.c"].replace(right, right.replace("c < ", "c <= "))}
        exercise = program("exercise", files, tmp_path, "portable", "gcc", f"-O0 {SANITIZERS}")
        with pytest.raises(AssertionError, match="AddressSanitizer"):
            run(exercise)

    @pytest.mark.parametrize(
        ("variant", "backends"), [("auto", ["portable", "adx"]), ("ifma-emulated", ["ifma-emulated"])]
    )
    def test_ten_times_the_pairs_take_ten_times_the_instructions_and_the_same_stack(self, variant, backends, tmp_path):
        require_tool("valgrind")
        scaling = program("scaling", files_of("small"), tmp_path, variant, flags="-O1")
        counter = ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=measured", "--callgrind-out-file=counts"]
        for backend, kind in product(backends, ("product", "batch")):
            require_backend(backend)
            stacks, counts = [], []
            for n in (16, 160):
                stacks.append(int(run(*counter, scaling, kind, n, backend, cwd=tmp_path).split()[0]))
                counts.append(int(re.search(r"^summary: (\d+)", (tmp_path / "counts").read_text(), re.MULTILINE)[1]))
            assert 2 * counts[0] < counts[1] <= 10.05 * counts[0], (backend, kind)
            assert stacks[1] <= stacks[0] < 2**20, (backend, kind)


@pytest.mark.long
@pytest.mark.parametrize(("cc", "level", "variant"), OTHERS)
def test_sanitizers_with_the_other_options(cc, level, variant, tmp_path, plain):
    check_sanitized("small", cc, level, variant, tmp_path, plain)


@pytest.mark.long
@pytest.mark.parametrize("curve", HEADLINE)
def test_sanitizers_on_the_headline_curves(curve, tmp_path, plain):
    check_sanitized(curve, "clang", "-O1", "auto", tmp_path, plain)
