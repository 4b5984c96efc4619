"""``explain``, on what other libraries really write."""

import hashlib
import json
import os
from pathlib import Path

import pytest

import pairforge
from pairforge import CheckError, InputError, encodings, explain
from pairforge._cli import main
from support import vectors

RECORD = list(range(12))
BLST = [0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11]


@pytest.fixture(scope="module")
def C():
    return pairforge.curve("bls12-381")


@pytest.fixture(scope="module")
def e(C):
    return C.pairing(C.g1, C.g2)


def written(C, x, order=RECORD, endian="big", scale=1):
    size, coefficients = -(-C.p.nbits() // 8), C.coefficients(x)
    return b"".join(int(coefficients[i] * scale % C.p).to_bytes(size, endian) for i in order)


# Each digest is the start of the SHA-256 of the library's own bytes for the pairing of its generators: blst 0.3.17,
# the mcl of mcl_rust 1.2.0, and gnark-crypto 0.14.0.
@pytest.mark.parametrize(
    "name, order, endian, scale, digest, writer",
    [
        ("bls12-381", BLST, "big", 1, "4bb3f049849e856b", "blst"),
        ("bls12-381", RECORD, "little", 2**384, "27f1510b09a43c80", None),
        ("bls12-381", RECORD, "little", 1, "ff9912603bb02b77", "mcl"),
        ("bls12-381", [i ^ 1 for i in RECORD], "big", 1, "f2b27eba1c05914c", "Ethereum"),
        ("bls12-381", RECORD[::-1], "big", 1, "300e47c99502f3af", "gnark"),
        ("bn254", RECORD[::-1], "big", 1, "f6c2cfea2b4087b4", "gnark"),
        ("bls12-377", RECORD[::-1], "big", 1, "34d3cfdd14515a34", "gnark"),
    ],
)
def test_the_bytes_of_other_libraries(name, order, endian, scale, digest, writer):
    C = pairforge.curve(name)
    power = 3 if C.family == "bls12" else 2 * C.seed * (6 * C.seed**2 + 3 * C.seed + 1)
    x = C.pairing(C.g1, C.g2) ** power
    data = written(C, x, order, endian, scale)
    assert hashlib.sha256(data).hexdigest().startswith(digest)
    found = explain(C, data)
    assert (found.pairing, found.power, found.value, found.equals_generated_c) == ("exact", power, x, True)
    assert writer in found.written_by if writer else "Montgomery form, with R = 2^384" in found.encoding
    assert ("cube" if power == 3 else "usual multiple on bn") in found.relation


@pytest.mark.parametrize("name, power", [("bls12-381", 1), ("bn462", 1), ("bls48-581", 3)])
def test_the_cfrg_vectors(name, power, capsys):
    vectors("cfrg_pairings.json")
    assert main(["explain", name, str(Path(os.environ["PAIRFORGE_VECTORS"], "cfrg_pairings.json")), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["power"], found["order"], found["points"]) == (
        hex(power),
        "lowest first",
        "P as given, and Q as given",
    )


def test_other_towers(C, e):
    # In the record's order, the coefficients over Fp2 belong to w^0, w^2, w^4, w, w^3 and w^5.
    flat = C.coefficients(1 / e)
    of_power = dict(zip((0, 2, 4, 1, 3, 5), zip(flat[::2], flat[1::2])))
    for tower, powers in (("2-4-12", (0, 3, 1, 4, 2, 5)), ("2-12", range(6))):
        found = explain(C, [of_power[n] for n in powers])
        assert (found.tower, found.power, found.relation) == (tower, -1, "the inverse of the exact pairing")
    found = explain(C, (1 / e).polynomial().list())
    assert (found.tower, found.power, found.basis[-1]) == ("12", -1, "w^11")


def test_other_powers(C, e):
    r, p = C.r, C.p
    cases = {2: "the square", -3: "the inverse of the cube", 857500: "857500", -1000: "inverse", p**2: "power p^2"}
    for power, words in {**cases, pow(3, -1, int(r)): "cube root"}.items():
        found = explain(C, e**power)
        assert (found.power - power) % r == 0 and words in found.relation and not found.equals_generated_c


def test_other_pairings():
    C = pairforge.curve("bn254")
    Q = C.untwist(C.g2)
    P = Q.curve()(C.g1)
    for kind, x in (("tate", P.tate_pairing(Q, C.r, 12, q=C.p)), ("weil", P.weil_pairing(Q, C.r))):
        assert (explain(C, x).pairing, explain(C, x).power, explain(C, 1 / x).power) == (kind, 1, -1)
    assert explain(C, C.pairing(C.g1, C.g2, kind="ate") ** 3).relation == "the cube of the ate pairing"


def test_a_value_without_the_final_exponentiation(C):
    Q = C.untwist(C.g2)
    found = explain(C, written(C, Q._miller_(Q.curve()(C.g1), -C.seed), BLST))
    assert (found.final_exponentiation, found.power, found.tower) == (False, -1, "2-12")
    assert "lacks the final exponentiation" in str(found)


@pytest.mark.parametrize(
    "name", ["kss16-339", *(pytest.param(n, marks=pytest.mark.long) for n in ("kss18-676", "ss2-512"))]
)
def test_other_embedding_degrees(name):
    C = pairforge.curve(name)
    x = C.pairing(C.g1, C.g2) ** C.c_power
    found = explain(C, C.coefficients(x)[::-1])
    assert (found.order, found.value, found.equals_generated_c) == ("highest first", x, True)


def test_values_as_they_are_printed(C, e, tmp_path):
    numbers, data = [int(c) for c in C.coefficients(e)], written(C, e)
    pairs = [f"{a}+{b}*u" for a, b in zip(numbers[::2], numbers[1::2])]
    texts = [
        " ".join(map(str, numbers)),
        " ".join(f"{n:x}" for n in numbers),
        "0x" + data.hex().upper(),
        data.hex(":"),
        "# from a log\r\n" + data.hex("\n", 32),
        str(list(data)),
        "{}+({})*v+({})*v**2+({}+({})*v+({})*v**2)*w".format(*pairs),
        "Fp12 { " + ", ".join(f"c{i % 2}: Fp({n:#x})" for i, n in enumerate(numbers)) + " }",
        json.dumps([numbers[:6], [hex(n - int(C.p)) for n in numbers[6:]]]),
        "\ufeff" + json.dumps({"Value": data.hex()}),
        f'e = "{data.hex()}"  # TOML',
        json.dumps(C.record()),
        json.dumps({"P": -1, "Q": -1, "e": numbers}),
    ]
    for content in [data, *(text.encode() for text in texts), texts[0].encode("utf-16")]:
        (tmp_path / "value").write_bytes(content)
        found = explain(C, tmp_path / "value")
        assert (found.value, found.power, found.order) == (e, 1, "lowest first"), content


def test_points_as_they_are_printed(C, e):
    P, Q, value = 5 * C.g1, -7 * C.g2, C.coefficients(e**-35)

    def forms(point):
        x, y = ([int(c) for c in C.coefficients(z)] for z in point.xy())
        yield from (point, {"X": x, "y": list(map(hex, y))}, [x, y], [*x[::-1], *y[::-1]])
        yield from ("1 " + " ".join(f"{c:x}" for c in x + y), [x, y, [1, 0][: len(x)]])
        yield from (encodings.encode(C, point).hex(), encodings.encode(C, point, compressed=False))
        yield b"".join(c.to_bytes(64) for c in x + y)
        yield b"".join(c.to_bytes(48, "little") for c in x + y)

    for first, second in [(5, -7), *zip(forms(P), forms(Q))]:
        assert explain(C, {"P": first, "g2": second, "e": value}).power == 1


def test_what_is_not_explained_says_how_far_it_came(C, e):
    with pytest.raises(CheckError, match=r"(?s)is in GT .* highest first.*the generator g1.*same points"):
        explain(C, written(C, e ** (10**30), RECORD[::-1]))
    with pytest.raises(CheckError, match="not in GT in any of"):
        explain(C, written(C, e + 1))
    for constant in (0, 1):
        with pytest.raises(CheckError, match=f"the value is {constant}"):
            explain(C, [constant] + [0] * 11)


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "is empty"),
        ("1 2 3", "12 numbers below p, or 12 times 48 bytes"),
        ("ff" * 576, "12 numbers below p"),
        ("9" * 100_000, "12 numbers below p"),
        ("0" * 2**21, "larger than"),
        ('{"e": [1,\n 2 3]}', "line 2"),
        ('{"e": ' + "[" * 100_000, "nested more than"),
        ("e = [1,\nP = 2", "line 2"),
        ('{"e": [1.5]}', "1.5 is no integer"),
        ('{"P": 1}', "the pairing value is missing"),
        ('{"e": 1, "P": [1, 2]}', "P is not on the curve"),
        ('{"e": 1, "P": [0, 2]}', "not in the subgroup"),
        ('{"e": 1, "P": [0, 0]}', "P is infinity"),
        ('{"e": 1, "Q": [1, 2, 3]}', "cannot read Q"),
        ('{"e": 1, "p": 103, "r": 97}', "for another curve"),
        ('{"vectors": [1, {"p": "7"}]}', "none of the file's vectors"),
        (None, "No such file"),
    ],
    ids=lambda text: str(text)[:30],
)
def test_unusable_files_are_refused(text, message, tmp_path, capsys):
    if text is not None:
        (tmp_path / "value").write_text(text)
    assert main(["explain", "bls12-381", str(tmp_path / "value")]) == 2
    assert message in capsys.readouterr().err


def test_a_curve_without_a_pairing_is_refused():
    with pytest.raises(InputError, match="no usable pairing"):
        explain("p384", [1])
