"""
An Atheris target for the readers of seeds and curve files. It takes libFuzzer's options.

Byte 0 picks the reader. Each must give a value or an InputError, soon. An integer must also be the one that Python
itself computes, wherever the text is plain enough for the two to be compared.
"""

import re
import signal
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pairforge", "tomllib"]):
    from pairforge._errors import InputError
    from pairforge._expression import MAX_BITS, parse_integer
    from pairforge.twists._curve_file import read_curve

TOKENS = ["2", "0", "1", "9", "35", "0x", "ff", "_", " ", "+", "-", "*", "**", "^", "<<", "(", ")", "{", "}", "$"]
TOKENS += ["\u2212", "\\cdot", "\u00b2", "\u00a0", ".", "e", "/", ",", "\n", "u=", "(2^64-1)", "2^{77}"]
FILES = [
    'family = "bn"\nseed = "2^62 - 2^54 + 2^44" # a comment\nb = 5\n[twist]\ntype = "D"\n',
    '{"p": "0x67", "tower": [{"degree": 2, "nonresidue": [-1]}], "g1": {"x": [1], "y": ["2"]}, "glv": null}',
]
FOLDER = tempfile.TemporaryDirectory()


def read_integer(text):
    value = parse_integer(text)
    assert type(value) is int and value.bit_length() <= 2 * MAX_BITS
    assert parse_integer(hex(value)) == value or value.bit_length() > MAX_BITS // 2
    # Only digits and operators reach eval, and only after the parser has bounded every value on the way.
    if re.fullmatch(r"[-+*^()0-9]{1,200}", text) and not re.search(r"[\d)]\(", text):
        try:
            expected = eval(compile(text.replace("^", "**"), "", "eval"))
        except SyntaxError:
            return
        assert value == expected


def read_file(data, suffix):
    path = Path(FOLDER.name, f"curve{suffix}")
    path.write_bytes(data)
    assert isinstance(read_curve(path), dict)


def spliced(template, data):
    """A valid file with a piece replaced, since chance alone would rarely get past the syntax."""
    start, length = data[0] % len(template), data[1] % 8
    return template[:start].encode() + data[2:] + template[start + length :].encode()


def target(data):
    if len(data) < 3:
        return
    mode, data = data[0] % 8, data[1:]
    text = data.decode(errors="replace") if mode % 2 else "".join(TOKENS[byte % len(TOKENS)] for byte in data)
    try:
        if mode < 3:
            read_integer(text)
        elif mode == 3:
            read_curve({"family": "bn", text.partition("=")[0]: text.partition("=")[2]})
        elif mode == 4:
            read_curve(f"bls12:{text}")
        elif mode == 5:
            read_file(data, ".toml")
        else:
            read_file(spliced(FILES[mode - 6], data), (".toml", ".json")[mode - 6])
    except InputError as error:
        assert str(error)


if __name__ == "__main__":
    # Sage takes the alarm signal, which libFuzzer needs for its time limit.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    atheris.Setup(sys.argv, atheris.instrument_func(target))
    atheris.Fuzz()
