"""The programs of tests/c, built against a generated library. As a script: ``programs.py CURVE NAME FOLDER``."""

import sys
from pathlib import Path

from probes import generated, make_options, small_curve, write

from support import ROOT, build, require_backend, require_tool, run

SOURCES = ROOT / "tests/c"
SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
#: Valgrind cannot read the debugging format that newer compilers prefer.
FOR_VALGRIND = f"-gdwarf-4 -include {SOURCES / 'reveal.h'}"


def files_of(curve):
    return generated(small_curve() if curve == "small" else curve)[0]


def program(name, files, folder, variant="auto", cc="cc", flags="-O2", link=""):
    """Build the library with these options, and return the path of the program."""
    backend, extra = make_options(variant)
    require_tool(cc)
    require_backend(backend)
    build(write(files, folder), "libpf.a", backend=backend, flags=f"{flags} {extra}", cc=cc)
    return relink(name, folder, cc, f"{flags} {link}")


def relink(name, folder, cc="cc", flags="-O2"):
    options = ["-std=c11", "-Wall", "-Wextra", "-Werror", *flags.split(), "-iquote", folder, "-pthread"]
    run(cc, *options, "-o", folder / name, SOURCES / f"{name}.c", folder / "libpf.a", "-lm")
    return folder / name


def fuzzer(files, folder):
    """Coverage comes from the parsers alone: the arithmetic has no branch to explore."""
    require_tool("clang")
    flags = f"-O1 -g {SANITIZERS}"
    build(write(files, folder), "libpf.a", flags=flags, cc="clang")
    return relink("fuzz_bytes", folder, "clang", f"{flags} -fsanitize=fuzzer {folder / 'pf_api.c'}")


if __name__ == "__main__":
    _, curve, name, folder = sys.argv
    if name == "fuzz_bytes":
        fuzzer(files_of(curve), Path(folder))
    else:
        program(name, files_of(curve), Path(folder))
