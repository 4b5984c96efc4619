r"""
The file that ``explain`` reads: another library's pairing value, and the points that it paired.

EXAMPLES::

    sage: from pairforge._value_file import entries
    sage: entries({"p": "103", "G1": {"x": 1, "y": 2}, "value": [3, 4], "note": "ignored"}, 103r)
    {'P': {'x': 1, 'y': 2}, 'e': [3, 4]}
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ._errors import InputError
from ._expression import parse_integer
from .twists._documents import MAX_FILE_BYTES, parse_document

_NAMES = {
    "e": ("e", "value", "pairing", "gt", "gt_generator", "result", "output"),
    "P": ("P", "g1", "p"),
    "Q": ("Q", "g2", "q"),
}


def load(path: str | os.PathLike[str]) -> Any:
    """A mapping for JSON or TOML, and otherwise the text or the bytes themselves."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if not data.strip() or len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is {f'larger than {MAX_FILE_BYTES} bytes' if data.strip() else 'empty'}")
    try:
        text = data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig")
    except UnicodeDecodeError:
        return data
    bare = re.sub(r"(#|//).*", "", text)
    if not re.match(r'\s*\{\s*["}]', bare) and not re.search(r"^[ \t]*[\w.\"]+[ \t]*=", bare, re.MULTILINE):
        return bare
    try:
        return parse_document(text)
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}") from None


def entries(document: Mapping[Any, Any], p: int) -> dict[str, Any]:
    """The value ``e``, and ``P`` and ``Q`` where they are given. Other keys are ignored."""
    if isinstance(cases := document.get("vectors"), list):
        matching = [case for case in cases if isinstance(case, Mapping) and _integer(case.get("p")) == p]
        if not matching:
            raise InputError("none of the file's vectors has this curve's p")
        document = matching[0]
    if "p" in document and (_integer(document["p"]) == p or "r" in document):
        if _integer(document["p"]) != p:
            raise InputError("the file is for another curve: its p is not this curve's")
        document = {key: value for key, value in document.items() if key != "p"}
    table = {str(key).lower(): value for key, value in document.items()} | dict(document)
    found = {role: [table[name] for name in names if table.get(name) is not None] for role, names in _NAMES.items()}
    if not found["e"]:
        raise InputError(f"the pairing value is missing: give it under one of the keys {', '.join(_NAMES['e'])}")
    return {role: values[0] for role, values in found.items() if values}


def _integer(value: Any) -> Any:
    with suppress(InputError):
        return parse_integer(value) if isinstance(value, str) else value
    return None
