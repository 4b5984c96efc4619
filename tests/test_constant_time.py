"""
No branch or address depends on a secret: the compiled code runs under valgrind with its secrets marked undefined.

Valgrind has no AVX-512, so the lanes run in their emulation. PAIRFORGE_COMPILERS names other compilers to check.
"""

import os
from itertools import product

import pytest
from programs import FOR_VALGRIND, files_of, program

from support import HEADLINE, require_tool, run

pytestmark = pytest.mark.long

COMPILERS = os.environ.get("PAIRFORGE_COMPILERS", "gcc clang").split()
VARIANTS = ["portable", "adx", "ifma-emulated", "portable-32"]
BRIEFLY = [*product(COMPILERS, ["-O2"], VARIANTS), *product(COMPILERS, ["-O0", "-O3"], ["portable"])]
OTHERS = [x for x in product(COMPILERS, ["-O0", "-O1", "-O2", "-O3", "-Os"], VARIANTS) if x not in BRIEFLY]
SECRET_CALLS = {"g1_mul", "g2_mul", "gt_pow", "pairing", "pairing_net", "pairing_product", "pairing_batch"}


def leaks(files, cc, level, variant, folder):
    """The calls that leak, and valgrind's report."""
    require_tool("valgrind")
    secrets = program("secrets", files, folder, variant, cc, f"{level} {FOR_VALGRIND}")
    log, backend = folder / "valgrind.log", variant.removesuffix("-32")
    *found, last = run("valgrind", "-q", "--error-limit=no", f"--log-file={log}", secrets, backend).splitlines()
    assert int(last.split()[1]) > 25
    return {line.split()[2] for line in found}, log.read_text()


def check_no_leak(curve, cc, level, variant, folder):
    found, report = leaks(files_of(curve), cc, level, variant, folder)
    assert not found and not report, f"{found}\n{report[:3000]}"


def planted(file, right, wrong):
    files = files_of("small")
    assert right in files[file]
    return files | {file: files[file].replace(right, wrong)}


class TestBriefly:
    @pytest.mark.parametrize(("cc", "level", "variant"), BRIEFLY)
    def test_no_leak(self, cc, level, variant, tmp_path):
        check_no_leak("small", cc, level, variant, tmp_path)

    def test_a_planted_branch_is_found_in_every_call(self, tmp_path):
        barrier = '__asm__("" : "+r"(x));'
        files = planted("pf_internal.h", barrier, f'if (x) {{ __asm__ volatile("nop"); }} {barrier}')
        found, report = leaks(files, "cc", "-O1", "portable", tmp_path)
        assert found >= SECRET_CALLS and "Conditional jump" in report

    def test_a_planted_address_is_found_in_the_lanes(self, tmp_path):
        files = planted("pf_ifma.c", "table[entry][n]", "table[digit % entries][n]")
        found, report = leaks(files, "cc", "-O1", "ifma-emulated", tmp_path)
        assert found == {"g1_mul", "g2_mul", "gt_pow"} and "Use of uninitialised value" in report


@pytest.mark.parametrize(("cc", "level", "variant"), OTHERS)
def test_no_leak_with_the_other_options(cc, level, variant, tmp_path):
    check_no_leak("small", cc, level, variant, tmp_path)


@pytest.mark.parametrize(("cc", "variant"), list(product(COMPILERS, VARIANTS[:3])))
@pytest.mark.parametrize("curve", HEADLINE)
def test_no_leak_on_the_headline_curves(curve, cc, variant, tmp_path):
    check_no_leak(curve, cc, "-O2", variant, tmp_path)
