"""A user's text never becomes code, and no prefix that is accepted breaks the build."""

import re
from dataclasses import replace

import pytest
from probes import small_curve, write

import pairforge
from pairforge import InputError
from pairforge.codegen._generate import library_files
from pairforge.codegen._names import PLACEHOLDER, check_prefix, default_prefix, with_prefix
from pairforge.families._family import FAMILIES
from support import build, random_seed, run

AWKWARD = 'x */ int planted; /* " # $(shell touch planted) `touch planted` @P@ %s ??/ é \\'
MESSAGES = "is no C prefix|would hide the system's"


@pytest.fixture(scope="module")
def unnamed():
    return library_files(pairforge.curve(small_curve()), PLACEHOLDER)


def code_of(files):
    """Without comments, and without the one string that holds the curve's name."""
    pattern = r'(?s:/\*.*?\*/)|^# [^\n\\]*$|(?<=CURVE_NAME ")[\w.-]*(?="$)'
    return {name: re.sub(pattern, "", text, flags=re.MULTILINE | re.ASCII) for name, text in files.items()}


def files_named(curve, family):
    pins = {"family": replace(FAMILIES["bn"], name=family), "seed": random_seed("bn", 10, "names")}
    return library_files(pairforge.curve(pins | ({"name": curve} if curve else {})), "pf")


@pytest.mark.parametrize("curve", [None, pytest.param(AWKWARD, marks=pytest.mark.long)])
def test_the_names_of_a_curve_and_its_family_change_only_comments(curve):
    """A curve without a name of its own takes its family's."""
    files = files_named(curve, AWKWARD)
    assert code_of(files) == code_of(files_named("plain", "plain"))
    assert all(text.isascii() for text in files.values())


def test_a_name_of_several_lines_is_refused():
    with pytest.raises(InputError, match="one line"):
        pairforge.curve({"family": "bn", "seed": 1, "name": "x\n#error planted"})


@pytest.mark.parametrize("name", [AWKWARD, "", "9", "é", "-o", "../up", "time", "x" * 999, "_x", "a.b-c"])
def test_every_curves_name_gives_an_acceptable_prefix(name):
    assert check_prefix(default_prefix(name)) is None


@pytest.mark.parametrize(
    "prefix", [AWKWARD, "", "a b", "a-b", "_a", "é", "pf\n", "../a", "x" * 65, "string", "cpuid", 7]
)
def test_a_bad_prefix_is_refused_and_nothing_is_written(prefix, tmp_path):
    with pytest.raises(InputError, match=MESSAGES):
        pairforge.generate("bn254", tmp_path / "out", name=prefix)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("curve", ["p384", "bn254"])
def test_an_algorithms_name_is_checked_on_every_curve(curve, tmp_path):
    with pytest.raises(InputError, match="algorithm"):
        pairforge.generate(curve, tmp_path, algorithm=AWKWARD)


def risky_prefixes(files, folder):
    """Each prefix that would make a public name equal to any other name that the compiler sees."""
    write(files, folder)
    sources = [name for name in files if name[-2:] in (".c", ".S")]
    seen = "".join(run("cc", "-std=c11", "-E", "-dD", name, cwd=folder) for name in sources)
    names = set(re.findall(r"\w+", seen + "".join(files.values())))
    suffixes = tuple({name.removeprefix(PLACEHOLDER) for name in names if name.startswith(f"{PLACEHOLDER}_")})
    prefixes = {name.removesuffix(s) for name in names if name.endswith(suffixes) for s in suffixes if name.endswith(s)}
    prefixes |= {name.split(".")[0] for name in files} | set(re.findall(r"(\w+)\.h\"", seen))
    return sorted(filter(is_accepted, prefixes))


def is_accepted(prefix):
    try:
        check_prefix(prefix)
    except InputError:
        return False
    return True


@pytest.mark.parametrize("prefix", ["entry", "repeat"])
def test_a_prefix_that_private_names_start_with_builds(prefix, unnamed, tmp_path):
    build(write(with_prefix(unnamed, prefix), tmp_path), "selftest", "bench", backend="portable", flags="-O0")
    assert " 0 failed" in run(tmp_path / "selftest")


def test_a_files_name_renames_no_macro(unnamed):
    header = with_prefix(unnamed, "PAIRFORGE_ONLY")["PAIRFORGE_ONLY_internal.h"]
    assert "defined(PAIRFORGE_ONLY_adx)" in header


@pytest.mark.long
def test_no_accepted_prefix_breaks_the_build(unnamed, tmp_path):
    prefixes = risky_prefixes(unnamed, tmp_path / "unnamed")
    assert {"entry", "test"} <= set(prefixes)
    for prefix in [*prefixes, "int", "linux", "LIB", "WORDS", "c", "lib", "all", "a_", "x" * 64]:
        files = with_prefix(unnamed, prefix)
        assert len(files) == len(unnamed)
        folder = write(files, tmp_path / f"with-{prefix}")
        # The vector code is checked in its emulation, which spares the compiler a very large header.
        for only in ("portable", "ifma_emulated"):
            sources = [name for name in files if name.endswith(".c")]
            run("cc", "-std=c11", "-Werror", "-fsyntax-only", f"-DPAIRFORGE_ONLY_{only}", *sources, cwd=folder)
        assert f"lib{prefix}.so" in run("make", "-n", cwd=folder)
