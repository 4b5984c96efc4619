r"""
Reading a CURVE: a catalogue name, ``family:seed``, a TOML or JSON file, or a mapping with a file's keys.

EXAMPLES::

    sage: from pairforge.twists._curve_file import read_curve
    sage: read_curve("kss16:2^35-2^32-2^18+2^8+1")
    {'family': 'kss16', 'seed': 30064509185}
    sage: read_curve({"family": "bn", "seed": "0x1", "twist": {"type": "D"}})
    {'family': 'bn', 'seed': 1, 'twist.type': 'D'}
"""

import json
import operator
import os
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from .._errors import InputError
from .._expression import parse_integer


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads(resources.files(__package__).joinpath("catalogue.toml").read_text(encoding="utf-8"))


def read_curve(description: Any) -> dict[str, Any]:
    """The pins of a CURVE, by dotted key."""
    return _table("", _document(description))


def _document(description: Any) -> Any:
    if isinstance(description, Mapping):
        return description
    if not isinstance(description, str | os.PathLike):
        raise InputError("a curve is a catalogue name, family:seed, the path of a curve file, or a mapping")
    text = os.fspath(description)
    if text in catalogue():
        return {"name": text, **catalogue()[text]}
    if os.path.exists(text) or text.endswith((".toml", ".json")):
        return _load(Path(text))
    if ":" in text:
        return dict(zip(("family", "seed"), text.split(":", 1)))
    raise InputError(f"unknown curve {text!r}: give one of {', '.join(catalogue())}, family:seed or a curve file")


def _load(path: Path) -> Any:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"cannot read {path}: {error}") from None


def _integer(key: str, value: Any) -> int:
    if isinstance(value, str):
        try:
            return parse_integer(value)
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{key} must be an integer, not {value!r}")
    return operator.index(value)


def _integers(key: str, value: Any) -> list[int]:
    return [_integer(key, item) for item in (value if isinstance(value, list | tuple) else [value])]


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"{key} must be text, not {value!r}")
    return value


def _tower(key: str, levels: Any) -> list[dict[str, Any]]:
    if not isinstance(levels, list | tuple):
        raise InputError(f"{key} must be a list of levels")
    tables = [{name.split(".")[1]: x for name, x in _table(f"{key}.", level).items()} for level in levels]
    if any(table.get(name) is None for table in tables for name in ("degree", "nonresidue")):
        raise InputError(f"each level of {key} needs a degree and a nonresidue")
    return tables


_READERS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("name", "family", "twist.type"), _text),
    **dict.fromkeys(("format", "seed", "p", "r", "trace", "a", "b", "k", "c_power"), _integer),
    **dict.fromkeys(("twist.degree", "g1.cofactor", "g2.cofactor", "glv.beta", "glv.lambda"), _integer),
    **dict.fromkeys(("twist.a", "twist.b", "twist.root", "g1.x", "g1.y", "g2.x", "g2.y"), _integers),
    **dict.fromkeys(("optimal_ate.vector", "gt_generator", "tower.nonresidue"), _integers),
    **dict.fromkeys(("tower.degree", "tower.linear"), _integer),
    "tower": _tower,
}


def _table(prefix: str, table: Any) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise InputError(f"{prefix.rstrip('.') or 'a curve file'} must be a table of keys")
    pins: dict[str, Any] = {}
    for name, value in table.items():
        key = f"{prefix}{name}"
        is_table = key not in _READERS and any(known.startswith(f"{key}.") for known in _READERS)
        if key not in _READERS and not is_table:
            raise InputError(f"unknown key {key!r}")
        if value is None:
            pins[key] = None
        else:
            pins |= _table(f"{key}.", value) if is_table else {key: _READERS[key](key, value)}
    return pins
