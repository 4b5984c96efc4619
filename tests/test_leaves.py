from random import Random

import leaf_cases
import pytest
from leaf_cases import check_leaves
from probes import VARIANTS, bare_files
from sage.all import ZZ

#: Around the ends of the limbs of 32, 52 and 64 bits, and of the assembly's registers.
BITS = [32, 48, 49, 63, 64, 65, 100, 128, 192, 204, 205, 256, 384, 412, 448, 512, 513, 576, 776, 777, 1024, 1200]


def prime_near(n, step):
    n += n % 2 == 0
    while not ZZ(n).is_pseudoprime():
        n += step
    return int(n)


def prime(shape, bits):
    random = Random(bits).getrandbits(bits - 1) + 2 ** (bits - 1)
    low = 2 ** min(64, bits - 12)
    start, step = {
        "full": (2**bits - 1, -2),
        "empty": (2 ** (bits - 1), 2),
        # The largest for which a stored value may exceed p, if the bits fill the top limb.
        "roomy": (2 ** (bits + 12) // 4097 - 2, -2),
        "plus-one": (random // low * low + 1, low),
        "minus-one": (random // low * low - 1, low),
    }[shape]
    return prime_near(start, step)


@pytest.mark.parametrize("variant", VARIANTS)
def test_leaves_keep_the_checkers_promises(variant):
    """The prime fills its top limb, or leaves the lanes only the bits that they need."""
    check_leaves(prime("full", 152 if variant.startswith("ifma") else 128), variant, 3000)


@pytest.mark.long
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("bits", BITS)
def test_leaves_on_primes_of_every_shape(bits, variant):
    others = ["empty", "plus-one", "minus-one"]
    for shape in ["full", others[BITS.index(bits) % 3], *["roomy"] * (bits % 64 == 0)]:
        check_leaves(prime(shape, bits), variant, 3000)


@pytest.mark.parametrize(
    ("variant", "file", "right", "wrong"),
    [
        (
            "portable",
            "pf_portable.c",
            "if (IS_TIGHT) subtract_once(out, v);",
            "if (IS_TIGHT) memcpy(out, v, sizeof *out);",
        ),
        ("ifma-emulated", "pf_lanes.h", "v_positive_part(top)", "top"),
    ],
)
def test_a_planted_fault_is_found(variant, file, right, wrong, monkeypatch):
    def planted(emitter):
        sources = bare_files(emitter)
        if right not in sources[file]:
            pytest.fail("the fault could not be planted")
        return sources | {file: sources[file].replace(right, wrong)}

    monkeypatch.setattr(leaf_cases, "bare_files", planted)
    with pytest.raises(AssertionError) as failure:
        check_leaves(prime("full", 128), variant, 1500)
    assert failure.traceback[-1].path.name == "leaf_cases.py"
