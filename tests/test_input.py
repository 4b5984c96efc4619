"""Input as people type it gives the clean result, and the rest a quick refusal that names the cause."""

import json
import subprocess
import sys
from random import Random

import pytest
from sage.all import GF, QQ, RR, ZZ

import pairforge
from pairforge._cli import main
from pairforge._expression import parse_integer, parse_polynomial
from pairforge.families._family import FAMILIES, RING
from pairforge.twists._curve_file import read_curve

SEED = -(2**62 + 2**55 + 1)
TOML = '# Übung\nfamily = "bn"  # seed = 5\nseed = "-1"\nb = 2\n\n[twist]\ndegree = 6\n'
JSON = '{\n"family": "bn",\n"seed": -1,\n"b": 2,\n"twist": {"degree": 6}\n}\n'
PINS = {"family": "bn", "seed": -1, "b": 2, "twist.degree": 6}


@pytest.mark.parametrize(
    "text",
    [
        "-4647714815446351873",
        "-4_647_714_815_446_351_873",
        "-4,647,714,815,446,351,873",
        " - 4 647 714 815 446\u202f351\u00a0873\n",
        "-0x4080000000000001",
        "-0X40800000 00000001",
        "-0x40800000\\\n    00000001",
        "-0x4080_0000_0000_0001",
        f"-{bin(-SEED)}",
        "-004647714815446351873",
        "-(2^62+2^55+1)",
        "-2**62 - 2**55 - 1",
        "-(1<<62) - (1 << 55) - 1",
        "-1<<62 - 1<<55 - 1",
        "\u22122^{62} \u2212 2^{55} \u2013 1",
        r"$u = -\left(2^{62} + 2 \cdot 2^{54}\,+ 1\right)$",
        "x\u2080 = \u22122\u2076\u00b2 \u2212 2\u2075\u2075 \u2212 2\u2070",
        "\ufeff\uff0d129 \u00d7 2^55\u200b - 1",
    ],
)
def test_seeds_as_typed(text):
    assert read_curve(f"bn:{text}")["seed"] == SEED


@pytest.mark.parametrize(("text", "value"), [("0x1e5", 485), ("2^3^2", 512), ("0xb", 11), ("0b11", 3), ("6/3", 2)])
def test_expressions_that_could_be_misread(text, value):
    assert parse_integer(text) == value


def test_long_numbers_and_sums_are_within_the_limits():
    assert parse_integer("1" + "0" * 19000) == 10**19000
    assert parse_integer(" + ".join(f"2^{i}" for i in range(400))) == 2**400 - 1


@pytest.mark.parametrize(
    "text", ["(u^4 + 16*u + 7)/7", r"t(x) = \frac{1}{7}(x^{4} + 16x + 7)", "1/7*X**4 + 16/7 X + 1", "(z⁴+16z+7)/7"]
)
def test_polynomials_as_typed(text):
    assert parse_polynomial(text, RING) == FAMILIES["kss18"].trace


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, "bls12-381") for text in ("BLS12-381", "bls12_381", " BLS12\u2013381 ", "Bls12381")),
        *((text, "bn254") for text in ("alt_bn128", "ALT-BN128", "BN128", "BN-254")),
        *(("P-384", "p384"), ("secp521r1", "p521"), ("BN254_Nogami", "bn254-nogami")),
    ],
)
def test_names_as_typed(text, name):
    assert read_curve(text) == read_curve(name)


def test_family_names_and_sage_numbers_as_typed():
    expected = pairforge.curve("bls12:4").record()
    for curve in ("BLS-12 : 4", "bls_12:0x4", *({"FAMILY": "BLS12", "Seed": n} for n in (ZZ(4), QQ(4), GF(7)(4)))):
        assert pairforge.curve(curve).record() == expected


@pytest.mark.parametrize(
    "data",
    [
        *(
            text.encode(encoding)
            for text in (TOML, JSON)
            for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        *(text.replace("\n", end).encode() for text in (TOML, JSON) for end in ("\n", "\r\n", "\r")),
        TOML.replace("family", "Family").replace("seed", "SEED").replace("[twist]", "[Twist]").encode(),
        *(f"```{kind}\n{text}```\n".encode() for kind, text in (("toml", TOML), ("json", JSON))),
        TOML.replace(" ", "\u00a0").encode(),
        ("// a curve\n" + JSON.replace("-1,", '-1, /* "x": { */ # it\'s least').replace("6}", "6,},")).encode(),
    ],
)
def test_files_as_saved(data, tmp_path):
    (tmp_path / "curve").write_bytes(data)
    assert read_curve(str(tmp_path / "curve")) == PINS


BN = 'family = "bn"\nseed = 1\n'
REFUSED_CURVES = [
    ("bls12-318", "unknown curve 'bls12-318' (did you mean bls12-381?)"),
    ("", "unknown curve ''"),
    ("bls12", "bls12 is a family, not a curve"),
    ("ks16:1", "unknown family 'ks16' (did you mean kss16?)"),
    ("missing.toml", "No such file"),
    ("./", "Is a directory"),
    ("bn:", "it is empty"),
    ("bn:1.5", "it is a float"),
    ("bn:4.965661367192849e+18", "it is a float"),
    ("bn:1e9", "it is a float"),
    ("bn:1/2", "it is a fraction"),
    ("bn:1/0", "divides by 0"),
    ("bn:2^-1", "negative or fractional exponent"),
    ("bls12:-d201000000010000", "must start with 0x"),
    ("bn:2^62 2^55", "a sign is missing"),
    ("bn:(2^62 + 1", "a bracket is not closed"),
    ("bn:2^62 +", "ends too soon"),
    ("bn:__import__('os').getpid()", "is out of place"),
    ("bls12:5", "it is 2 mod 3, and must be 1 mod 3"),
    ("kss16:1", "must be 25 or 45 mod 70"),
    ("kss18:35", "it is 35 mod 42, and must be 14 mod 42"),
    ("bn:2", "p and r are composite"),
    ("bn:-4", ": p is composite"),
    ("bls12:19", ": r is composite"),
    ("bn:0", "degenerate"),
    ("bn:9^9^9^9", "more than 65536 bits"),
    ("bn:1<<10^30", "more than 65536 bits"),
    ("bn:1^9^99", "exponent above 65536"),
    ("bls48:2^60000", "p may have at most 4096 bits"),
    ("bn:" + "(" * 900 + "1" + ")" * 900, "nested more than 32 deep"),
    ("bn:" + "-" * 900 + "1", "nested more than 32 deep"),
    ("bn:" + "1+" * 5000 + "1", "more than 2000 numbers and signs"),
    ("bn:" + "3^30000-" * 400 + "1", "too many very large terms"),
    ("bn:" + "1" * 50000, "longer than 40000 characters"),
]
REFUSED_FILES = [
    ("", "it is empty"),
    (BN + "sead = 1", "unknown key 'sead' (did you mean seed?)"),
    (BN + "t = 7", "unknown key 't' (did you mean trace?)"),
    (BN + "twist.typ = 'D'", "did you mean twist.type?"),
    (BN + "[twist]\nk = 12", "put k before the first [table]"),
    (BN + "SEED = 2", "seed is given twice"),
    ('{"seed": 1, "seed": 2}', "'seed' is given twice"),
    (BN + "b = 5.0", "b must be an integer, not the float 5.0"),
    ('{"seed": NaN}', "not the float nan"),
    (BN + "b = true", "b must be an integer, not True"),
    (BN + "g1 = [1, 2]", "g1 must be a table with keys among"),
    (BN + "g2.x = [[1], [2]]", "g2.x must be a flat list"),
    (BN + "g2.x = [" + "1," * 100 + "]", "from 1 to 64 entries"),
    (BN + "tower = [{degree = 2}]", "needs a degree and a nonresidue"),
    (BN + 'name = "a\\nb"', "name must be one line of text"),
    (BN + "format = 2\nnew = 1", "format must be 1"),
    (BN + "b = 2^2", "line 3: "),
    (BN + "b = [1,\n", "line 3: "),
    (BN + "name = \u201cmine\u201d", "Use straight quotes"),
    ('{\n"family": "bn"\n"seed": 1}', "line 3: "),
    (BN + "b = " + "1" * 30000, "b has more than 65536 bits"),
    ('{"b":' + "[" * 100_000, "line 1: it is nested more than 32 deep"),
    ("a." * 200_000 + "a = 1", "line 1: it is nested more than 32 deep"),
    ('"\\' * 200_000, "line 1: "),
    ("{" + ", " * 200_000, "line 1: "),
    ("#" * 600_000, "at most 512 KiB"),
    ('family = "bn"', "needs a seed, or p or r"),
    ('family = "bn"\np = 101', "no seed of the family bn gives a curve with this p"),
    ("b = 4", "a curve needs a family and a seed"),
    ("p = 1001\na = 1\nb = 1", "p is composite"),
    ("p = 1019\nr = 15\na = 1\nb = 0", "r is composite"),
    ("p = 1019\na = 0\nb = 0", "singular"),
    ('p = "2^5000 + 1"\na = 1\nb = 1', "p may have at most 4096 bits"),
    ('p = "2^1279 - 1"\na = 1\nb = 1', "pin the right trace"),
    ("p = 1009\ntrace = 25", "the embedding degree is 49, but pairings need an even k"),
    ('p = "2^127 - 1"\ntrace = 2000', "pin"),
    ('seed = 1\npolynomials = {p = "u^9^9", r = "u", trace = "u"}', "its degree is above 128"),
    ('seed = 1\npolynomials = {p = "u + v", r = "u", trace = "u"}', "two variables"),
    ('seed = 1\npolynomials = {p = "u"}', "has no r and no trace"),
]


@pytest.fixture
def refusals(tmp_path):
    """Each CURVE, with what its refusal must say."""
    cases = list(REFUSED_CURVES)
    for i, (text, reason) in enumerate(REFUSED_FILES):
        (tmp_path / f"{i}.toml").write_text(text)
        cases.append((str(tmp_path / f"{i}.toml"), reason))
    return cases


def test_each_refusal_names_its_cause(refusals, capsys):
    for curve, reason in refusals:
        assert main(["derive", curve]) == 2, curve[:100]
        printed = capsys.readouterr()
        assert reason in printed.err
        assert not printed.out
        assert len(printed.err) < 600


LIMITED = """
import json, resource, sys, time
import sage.all, pairforge
for curve in json.load(sys.stdin):
    # The system ends the process if one refusal takes 5 s of CPU.
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 5, resource.RLIM_INFINITY))
    try:
        pairforge.curve(curve)
    except pairforge.InputError:
        print("refused")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def test_each_refusal_stays_within_5_seconds_and_2_gigabytes(refusals):
    curves = json.dumps([curve for curve, _ in refusals])
    result = subprocess.run([sys.executable, "-c", LIMITED], input=curves, capture_output=True, text=True, check=True)
    *verdicts, peak = result.stdout.split()
    assert verdicts == ["refused"] * len(refusals)
    assert int(peak) < 2 * 10**9


@pytest.mark.parametrize("seed", [1.0, RR(1), QQ((1, 2)), [1], 2**70000], ids=lambda seed: type(seed).__name__)
def test_python_values_that_are_no_seeds(seed):
    with pytest.raises(pairforge.InputError, match=r"seed (must be an integer|has more than)"):
        pairforge.curve({"family": "bn", "seed": seed})


@pytest.mark.parametrize("rounds", [3000, pytest.param(300_000, marks=pytest.mark.long)])
def test_the_parsers_raise_nothing_but_input_errors(rounds):
    pieces = [*"0129afux+-*/^(){}_ ,.=$\\\u2212\u00b2\u0663\0", "0x", "0b", "**", "<<", "\\frac", "\\cdot"]
    random, values = Random(rounds), 0
    for _ in range(rounds):
        text = "".join(random.choices(pieces, k=random.randrange(1, 9)))
        for parse in (parse_integer, lambda text: parse_polynomial(text, RING)):
            try:
                values += parse(text) in RING
            except pairforge.InputError:
                continue
    assert values > rounds // 50
