r"""
TOML and JSON files, as people and their editors save them.

EXAMPLES::

    sage: from pairforge.twists._documents import parse_document
    sage: parse_document('{"seed": 1, // the least\n}')
    {'seed': '1'}
    sage: parse_document('family = "bn"\nseed = 2^62')
    Traceback (most recent call last):
    ...
    InputError: line 2: ... Put text, expressions and negative hex numbers in quotes, as in seed = "-2^62 - 1"
"""

import codecs
import json
import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any

from .._errors import InputError
from .._expression import MAX_DEPTH, quoted

MAX_FILE_BYTES = 2**19

# Each alternative also matches where it is left open, which keeps the scan linear.
_STRING = r'''"""(?:[^\\]|\\.?)*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|"(?:[^"\\\n]|\\.?)*"?|\'[^\'\n]*\'?'''
_COMMENT = r"(?:#|//)[^\n]*|/\*.*?(?:\*/|\Z)"
_MARKS = [(codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16")]
_QUOTE_IT = 'Put text, expressions and negative hex numbers in quotes, as in seed = "-2^62 - 1"'


@cache
def packaged(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath(name).read_text(encoding="utf-8"))


def load_document(path: str) -> Any:
    name = path if path.isprintable() and len(path) < 300 else quoted(path)
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"a curve file may have at most {MAX_FILE_BYTES // 1024} KiB")
        return parse_document(_decoded(data))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"cannot read {name}: {error}") from None


def _decoded(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def parse_document(text: str) -> Any:
    """The content of a file. JSON's integers stay text, so that the limits on size come before any conversion."""
    text = re.sub(r"\r\n?", "\n", text).replace("\u00a0", " ").lstrip("\ufeff").rstrip("\x1a")
    text = re.sub(r"\A\s*```\w*$|^``` *\n*\Z", _spaces, text, flags=re.MULTILINE)
    content = _blanked(text, _COMMENT)
    is_json = content.lstrip().startswith("{")
    _check_nesting(re.sub(_STRING, _spaces, content, flags=re.DOTALL))
    if not content.strip():
        raise InputError("it is empty; a curve file needs at least a family and a seed, or p, a and b")
    try:
        if not is_json:
            return tomllib.loads(text)
        text = _blanked(content, r",(?=\s*[]}])")
        return json.loads(text, parse_int=str, object_pairs_hook=_without_repeats, strict=False)
    except json.JSONDecodeError as error:
        line, reason = error.lineno, error.msg.removesuffix(" at")
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line, reason = int(found[1]) if found else text.rstrip().count("\n") + 1, str(error).rsplit(" (at ", 1)[0]
    raise InputError(f"line {line}: {reason[:200]}. {_advice(text.split(chr(10))[line - 1], is_json)}")


def _advice(line: str, is_json: bool) -> str:
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return "Use straight quotes"
    if is_json:
        return "Check the commas and brackets, and put keys, hex numbers and expressions in double quotes"
    return _QUOTE_IT if "=" in line else "A curve file is a JSON object, or TOML with lines like b = 4"


def _spaces(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _blanked(text: str, pattern: str) -> str:
    """The text with spaces wherever the pattern matches outside a string, so that lines keep their numbers."""
    return re.sub(f"({_STRING})|{pattern}", lambda match: match[1] or _spaces(match), text, flags=re.DOTALL)


def _check_nesting(bare: str) -> None:
    """Both parsers recurse on brackets, and TOML's takes quadratic time over a dotted key."""
    depth = 0
    for number, line in enumerate(bare.split("\n"), 1):
        dots = 0
        for mark in re.findall(r"[][{}.,=]", line):
            depth = max(0, depth + (mark in "[{") - (mark in "]}"))
            dots = dots + 1 if mark == "." else 0
            if depth + dots > MAX_DEPTH:
                raise InputError(f"line {number}: it is nested more than {MAX_DEPTH} deep")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and table[key] != value:
            raise InputError(f"the key {quoted(key)} is given twice, with different values")
        table[key] = value
    return table
