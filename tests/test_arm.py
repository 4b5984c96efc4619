import re
from itertools import product
from random import Random
from runpy import run_path
from types import SimpleNamespace

import pytest

import pairforge
from pairforge.codegen.backends import _arm_isa
from pairforge.codegen.backends._arm import MOST_WORDS, arm_selection, leaf_code
from pairforge.codegen.backends._scalar import LEAF_PARAMETERS, ScalarMachine
from support import ROOT, random_seed, require_tool, run

tool = SimpleNamespace(**run_path(ROOT / "tools/arm_leaves.py"))


@pytest.fixture(params=tool.TARGETS)
def target(request):
    chosen = tool.TARGETS[request.param]
    require_tool(f"{chosen.triple}-gcc")
    require_tool(chosen.emulator)
    return chosen


def modulus(bits):
    """An odd number will do for the leaves. One that fills its words is as close to the radix as can be."""
    return 2**bits - 189 if bits % 64 == 0 else Random(bits).randrange(2 ** (bits - 1), 2**bits) | 1


def cases(machine, wide_range):
    """Calls with extreme and random operands, each with its value over the integers."""
    p, R, random = machine.p, machine.radix, Random(machine.p)

    def between(low, high):
        return [low, high, random.randint(low, high), random.randint(low, high)]

    narrow, signed = [*between(0, R - 1), p], [*between(-machine.wide_limit, machine.wide_limit), 0, -1]
    for a, b in product(narrow, repeat=2):
        yield "mul", (a, b), (), a * b
        yield "add", (a, b), (), (a + b) % R
        yield "sub", (a, b, p), (), (a - b + p) % R
        yield "scale", (a,), (c := random.randint(0, 64),), a * c % R
    for a, b, c, d in product(
        between(0, machine.narrow_limit), between(0, machine.narrow_limit), (-64, 0, 64), (-64, 1)
    ):
        yield "fold", (a, b), (c, d), c * a + d * b
    for x, y in product(signed, repeat=2):
        z, a, c = random.choice(signed), random.choice(narrow), random.choice((-4096, -1, 0, 3, 4096))
        yield "wide_add", (x, y), (), (x + y) % wide_range
        yield "wide_sub", (x, y), (), (x - y) % wide_range
        yield "wide_sub2", (x, y, z), (), (x - y - z) % wide_range
        yield "wide_axpy", (x, y), (c,), (x + c * y) % wide_range
        yield "wide_lift", (x, a), (c,), (x + c * a * R) % wide_range
    for x in [*signed, *(random.randrange(-99 * p * R, 99 * p * R) for _ in range(20))]:
        yield "reduce", (x,), (), x * pow(R, -1, p)
    for x in [*between(*machine.small_range), p, R - 1, *(random.randrange(p * R) for _ in range(20))]:
        yield "reduce_small", (x,), (), x * pow(R, -1, p) % p


def check_leaves(driver):
    machine, calls, values = driver.machine, [], []
    for leaf, operands, factors, value in cases(machine, 256**driver.size):
        result, *kinds = re.findall("fp|wide", LEAF_PARAMETERS[leaf])
        for place in [3, *(i for i, kind in enumerate(kinds) if kind == result)]:
            calls.append(tool.Call(leaf, operands, factors, place))
            values.append(value)
    for call, value, found in zip(calls, values, driver.run(calls), strict=True):
        if LEAF_PARAMETERS[call.leaf].startswith("fp"):
            before = [*call.operands, -1, -1, -1][call.target] % 256**driver.size
            assert found // machine.radix == before // machine.radix, f"{call.leaf} writes past its result"
            found %= machine.radix
        if call.leaf in ("fold", "reduce"):
            assert (found - value) % machine.p == 0 and found <= machine.stored, call
        else:
            assert found == value, call


# One block and several, with even and uneven widths, and each alignment of the quotient's estimate.
@pytest.mark.parametrize("bits", [33, 64, 80, 254, 256, 446, 638, 640, 676, 1280, 2100])
def test_the_leaves_are_right_on_extreme_operands(target, bits, tmp_path):
    check_leaves(tool.Driver(tmp_path, modulus(bits), target))


@pytest.mark.long
@pytest.mark.parametrize("words", [*range(1, 34), MOST_WORDS])
def test_the_leaves_are_right_at_every_size(target, words, tmp_path):
    for spare in (0, 1, 16, 37):
        check_leaves(tool.Driver(tmp_path, modulus(max(32, 64 * words - spare)), target))


@pytest.mark.parametrize("flag", ["-DPAIRFORGE_NO_ARM_LEAVES", "-DPAIRFORGE_LIMB32"])
def test_the_macros_choose_the_leaves(target, flag, tmp_path):
    is_narrow = flag.endswith("32")
    driver = tool.Driver(tmp_path, modulus(254), target._replace(limb_bytes=4) if is_narrow else target, flag)
    assert (" pf_arm_mul" in run(f"{target.triple}-nm", driver.program)) == (is_narrow and target.limb_bytes == 4)
    check_leaves(driver)


def test_a_prime_out_of_reach_keeps_its_leaves_in_c():
    assert "HAS_ARM_LEAVES" in arm_selection(ScalarMachine(modulus(64 * MOST_WORDS)))
    assert not arm_selection(ScalarMachine(modulus(64 * MOST_WORDS + 1)))


@pytest.mark.parametrize("assembler", _arm_isa.TARGETS)
def test_no_branch_or_address_depends_on_an_operand(assembler):
    arithmetic = re.compile("adds?|adcs?|subs?|sbcs|and|eor|orr|asr|lsr|extr|sxtw|mov|mul|umulh|umull|umaal")
    for bits, leaf in product((254, 256, 1000), LEAF_PARAMETERS):
        code = leaf_code(assembler, ScalarMachine(modulus(bits)), leaf)
        pointers = {"sp", *code.arguments[: LEAF_PARAMETERS[leaf].count("*")]}
        for op, *operands in (re.findall(r"[^\s,\[\]]+", line) for line in code.lines if line != "1:"):
            if op in ("movw", "movt", "adrp") or operands[-1] in ("pc", ":lo12:.Lconstants"):
                pointers.add(operands[0])
            elif op.startswith(("ld", "st")):
                assert operands[-2] in pointers and operands[-1].startswith("#")
                pointers -= set(operands[:-2] if op.startswith("ld") else ())
            else:
                assert arithmetic.fullmatch(op)
                pointers -= set(operands[: 2 if op in ("umull", "umaal") else 1])


def test_the_assembly_executes_fewer_instructions_than_the_c(target, tmp_path):
    counts = tool.compare(tmp_path, modulus(254), target)
    assert all(ours < theirs for theirs, ours in counts.values()), counts


@pytest.mark.long
def test_an_unseen_seed_cross_compiles_and_passes_its_self_test(target, tmp_path):
    pairforge.generate(f"bls12:{random_seed('bls12', 22, 'ARM')}", tmp_path, name="pf")
    tools = f"CC={target.triple}-gcc", f"AR={target.triple}-ar"
    run("make", "-s", "-C", tmp_path, *tools, "LDFLAGS=-static")
    assert " 0 failed" in run(target.emulator, tmp_path / "selftest")
