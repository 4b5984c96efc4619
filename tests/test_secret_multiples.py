import ctypes
from dataclasses import replace
from random import Random

import pytest
from group_cases import EVERY_CURVE, labels

import pairforge
from pairforge.codegen._multiplication import affine_multiple, gt_power, recoding_source
from pairforge.fields._absolute import probable_primes
from pairforge.opcount._routine import Digits
from pairforge.opcount._value import Value, sage_value
from pairforge.twists._recoding import recoding_of
from support import BACKENDS, run

# What the recoding takes from the rest of a library.
SURROUNDINGS = """
#include <stdint.h>
#include <string.h>
typedef uint64_t word;
static word opaque(word x) { return x; }
static word subtract(word *out, const word *a, const word *b, size_t count) {
    word borrow = 0;
    for (size_t i = 0; i < count; i++) out[i] = a[i] - b[i] - borrow, borrow = a[i] < b[i] || (a[i] == b[i] && borrow);
    return borrow;
}
static void replace_if(word mask, word *out, const word *x, size_t count) { if (mask) memcpy(out, x, 8 * count); }
"""


def scalars(C, label, count):
    r, eigenvalue, random = int(C.r), recoding_of(C._parameters, label).psi.eigenvalue, Random(label)
    return [0, 1, r - 1, r, r + 1, 2 * r + 1, eigenvalue, r // 2, *(random.randrange(r) for _ in range(count))]


@pytest.mark.parametrize("name", EVERY_CURVE)
@probable_primes()
def test_the_routines_equal_the_group_law(name):
    C = pairforge.curve(name)
    parameters = C._parameters
    for label in labels(C):
        recoding = recoding_of(parameters, label)
        base = C.pairing(C.g1, C.g2) if label == "gt" else getattr(C, label)
        for s in scalars(C, label, 1):
            digits = Digits(recoding.digits(s))
            if label == "gt":
                assert sage_value(gt_power(parameters, Value.from_sage(parameters.tower, base), digits)) == base**s
                continue
            group, finite = getattr(parameters, label), Value(parameters.g1.level, [1])
            result = affine_multiple(parameters, group, group.values(base), finite, digits)
            assert tuple(map(sage_value, result)) == ((s * base).xy() if s % C.r else (0, 0))


@pytest.mark.parametrize("name", EVERY_CURVE)
def test_the_parts_keep_their_bound_and_c_gives_the_same_digits(name, tmp_path):
    C = pairforge.curve(name)
    exports = [
        f"int {g}(uint8_t *d, const uint8_t *s, size_t n) {{ recode_{g}(d, s, n); return {g.upper()}_DIGITS; }}"
        for g in labels(C)
    ]
    (tmp_path / "recode.c").write_text("\n".join([SURROUNDINGS, recoding_source(C._parameters), *exports]))
    run("cc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", "recode.so", "recode.c", cwd=tmp_path)
    dll, out = ctypes.CDLL(str(tmp_path / "recode.so")), ctypes.create_string_buffer(4096)
    for label in labels(C):
        recoding = recoding_of(C._parameters, label)
        assert recoding.length <= C.r.nbits() / recoding.psi.dimension + 7
        for s in scalars(C, label, 100) + [256**n - 1 for n in range(C.r.nbits() // 8 + 20)]:
            assert all(0 <= part < 2**recoding.length for part in recoding.parts(s))
            data = s.to_bytes(-(-s.bit_length() // 8))
            count = getattr(dll, label)(out, data, ctypes.c_size_t(len(data)))
            assert list(out.raw[:count]) == recoding.digits(s)


def test_the_proof_of_a_recoding_can_fail():
    recoding = recoding_of(pairforge.curve("bls12-381")._parameters, "g2")
    faults = [
        ({"slopes": (recoding.slopes[0] + 2**40, *recoding.slopes[1:])}, "can leave"),
        ({"start": tuple(a + b for a, b in zip(recoding.start, recoding.basis[0]))}, "can leave"),
        ({"step": (recoding.step[0] + 1, *recoding.step[1:])}, "do not give the scalar"),
        ({"basis": ((1, 0, 0, 0), *recoding.basis[1:])}, "not in the lattice"),
    ]
    for fault, message in faults:
        with pytest.raises(pairforge.CheckError, match=message):
            replace(recoding, **fault).prove()


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_public_functions_equal_sage(library, backend):
    lib = library("bls12-381", backend)
    C = lib.curve
    for kind, base in (("g1", 5 * C.g1), ("g1", 0 * C.g1), ("g2", 7 * C.g2), ("gt", C.pairing(C.g1, C.g2))):
        for s in scalars(C, kind, 3):
            result = lib.result("gt_pow" if kind == "gt" else f"{kind}_mul", lib.load(kind, base), s.to_bytes(40), 40)
            assert lib.to_bytes(kind, result) == lib.bytes_of(kind, base**s if kind == "gt" else s * base)
