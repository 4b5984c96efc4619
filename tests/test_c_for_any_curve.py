"""Each library's self-test compares Miller's and the net's pairing with PARI's, on every back end."""

import pytest
from sage.all import is_pseudoprime

import pairforge
from pairforge.constructions import cocks_pinch
from support import build, random_seed, run

SEED_BITS = {"bn": 16, "bls12": 22, "bls24": 13, "bls48": 9, "kss16": 25, "kss18": 19, "fst6": 33}
LARGEST_PRIME = "bls12:-5884782876925013216096095420706270177423893623371934466049"


def passes_its_self_test(curve, folder, builds=(("auto", "-O1"),)):
    pairforge.generate(curve, folder, "pf")
    for backend, flags in builds:
        build(folder, "selftest", backend=backend, flags=flags)
        assert " 0 failed" in run(folder / "selftest")


def filling_its_limbs(bits):
    """A supersingular curve whose prime is just below 2^bits."""
    p = next(p for p in range(2**bits - 1, 0, -4) if is_pseudoprime(p) and is_pseudoprime((p + 1) // 4))
    return {"p": p, "r": (p + 1) // 4, "a": 1, "b": 0}


SHAPES = {
    "no pairing": lambda: "p384",
    "a trinomial level": lambda: "freeman:66980436970",
    "a twist over Fp": lambda: f"fst6:{random_seed('fst6', 32, 'C')}",
    "one full limb": lambda: filling_its_limbs(64),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_curves_of_unusual_shapes(shape, tmp_path):
    passes_its_self_test(SHAPES[shape](), tmp_path)


EVERY_BUILD = (("auto", "-O2"), ("ifma-emulated", "-O1"), ("portable", "-O1 -DPAIRFORGE_LIMB32"))


@pytest.mark.long
@pytest.mark.parametrize("curve", [*pairforge.curves(), LARGEST_PRIME])
def test_the_catalogue(curve, tmp_path):
    passes_its_self_test(curve, tmp_path, EVERY_BUILD)


@pytest.mark.long
@pytest.mark.parametrize("family", SEED_BITS)
@pytest.mark.parametrize("draw", range(2))
def test_random_seeds(family, draw, tmp_path):
    passes_its_self_test(f"{family}:{random_seed(family, SEED_BITS[family] + draw, draw)}", tmp_path, EVERY_BUILD)


@pytest.mark.long
@pytest.mark.parametrize("bits", [128, 208, 576])
def test_primes_that_fill_their_limbs(bits, tmp_path):
    passes_its_self_test(filling_its_limbs(bits), tmp_path, EVERY_BUILD)


@pytest.mark.long
@pytest.mark.parametrize(("k", "discriminant"), [(4, 4), (4, 3), (6, 7), (8, 4), (12, 11), (14, 3), (20, 4)])
def test_other_embedding_degrees(k, discriminant, tmp_path):
    passes_its_self_test(cocks_pinch(k, discriminant, r_bits=40), tmp_path)
