"""Products and batches in C, and a curve's C from Python."""

from math import prod

import pytest

import pairforge
from pairforge.codegen import _compiled
from support import BACKENDS, require_backend

SMALL = "bn:-311"


def mixed_pairs(C, count):
    """Distinct pairs, with infinity on either side and on both, and their exponents."""
    scalars = [(0 if i % 5 == 2 else i + 1, 0 if i % 7 == 2 else 3 * i + 2) for i in range(count)]
    return [(a * C.g1, b * C.g2) for a, b in scalars], [a * b for a, b in scalars]


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_size_of_product_and_batch(library, backend):
    lib = library("bn254", backend)
    C, words = lib.curve, 32
    pairs, exponents = mixed_pairs(C, 11)
    base = C.pairing(C.g1, C.g2) ** C.c_power
    ps = b"".join(lib.load("g1", P).raw[: 2 * words] for P, _ in pairs)
    qs = b"".join(lib.load("g2", Q).raw[: 4 * words] for _, Q in pairs)
    for n in (0, 3, 11) if backend == "ifma-emulated" else range(12):
        product = lib.result("pairing_product", ps, qs, n)
        assert lib.to_bytes("gt", product) == lib.bytes_of("gt", base ** sum(exponents[:n]))
        outs = (type(product)._type_ * (12 * words * n + 1))()
        lib.call("pairing_batch", outs, ps, qs, n)
        values = [lib.to_bytes("gt", outs.raw[12 * words * i :]) for i in range(n)]
        assert values == [lib.bytes_of("gt", base**e) for e in exponents[:n]]
        assert outs.raw[-1] == 0


def test_a_compiled_curve_returns_the_values_of_sage(monkeypatch):
    C = pairforge.curve(SMALL)
    compiled, e = C.compile(), C.pairing(C.g1, C.g2)
    pairs, exponents = mixed_pairs(C, 10)
    assert compiled.pairing_batch(pairs) == [e**n for n in exponents]
    assert compiled.pairing_product(iter(pairs)) == prod(e**n for n in exponents)
    assert compiled.pairing_product([]) == 1
    assert compiled.pairing_batch([]) == []
    assert compiled.pairing(2 * C.g1, C.g2, "net").parent() is C.gt_field
    for n in (0, -1, C.r + 5):
        assert [compiled.multiply(n, g) for g in (C.g1, C.g2)] == [n * C.g1, n * C.g2]
        assert compiled.power(e, n) == e**n
    for bad in (lambda: compiled.pairing(C.g2, C.g1), lambda: compiled.power(e + 1, 2), lambda: C.compile("arm")):
        with pytest.raises(pairforge.InputError):
            bad()
    monkeypatch.setattr(_compiled, "library_files", None)
    assert C.compile().pairing(C.g1, C.g2) == e, "the second call must come from the cache"


@pytest.mark.long
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_compiled_curve_names_its_back_end(backend):
    require_backend(backend)
    assert pairforge.curve(SMALL).compile(backend).backend == backend
