"""The curves that the tests of multiplication and of subgroups run on."""

import pytest

import pairforge
from support import random_seed

SMALL = [f"{family}:{random_seed(family, bits, 'secret')}" for family, bits in (("bls24", 8), ("kss18", 20))]
TOYS = ["bn:1", "freeman:250", "fst6:33"]
CURVES = ["bls12-381", "bn254", "kss16-339", "cp16-318", "ss2-512", "endo2-512", "p384", *SMALL, *TOYS]
EVERY_CURVE = CURVES + [pytest.param(name, marks=pytest.mark.long) for name in pairforge.curves() if name not in CURVES]


def labels(C):
    return ("g1", "g2", "gt") if C.k else ("g1",)
