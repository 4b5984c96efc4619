"""Each library's self-test compares Miller's and the net's pairing with PARI's, on every back end."""

import pytest

import pairforge
from support import build, random_seed, run

SEED_BITS = {"bn": 16, "bls12": 22, "bls24": 13, "bls48": 9, "kss16": 25, "kss18": 19, "fst6": 33}
LARGEST_PRIME = "bls12:-5884782876925013216096095420706270177423893623371934466049"


def passes_its_self_test(curve, folder, builds=(("auto", "-O1"),)):
    pairforge.generate(curve, folder, "pf")
    for backend, flags in builds:
        build(folder, "selftest", backend=backend, flags=flags)
        assert " 0 failed" in run(folder / "selftest")


@pytest.mark.parametrize("curve", ["p384", "ss2-512", "freeman:66980436970", "fst6"])
def test_curves_of_unusual_shapes(curve, tmp_path):
    passes_its_self_test(f"fst6:{random_seed('fst6', 32, 'C')}" if curve == "fst6" else curve, tmp_path)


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
