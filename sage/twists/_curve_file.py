r"""
Reading a CURVE: a catalogue name, ``family:seed``, a TOML or JSON file, or a mapping with a file's keys.

EXAMPLES::

    sage: from pairforge.twists._curve_file import read_curve
    sage: read_curve("kss16:2^35-2^32-2^18+2^8+1")
    {'family': 'kss16', 'seed': 30064509185}
    sage: read_curve({"Family": "bn", "seed": "0x1", "twist": {"type": "d"}})
    {'family': 'bn', 'seed': 1, 'twist.type': 'D'}
    sage: read_curve("ALT_BN128")["name"]
    'bn254'
"""

import numbers
import operator
import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from sage.all import ZZ

from .._errors import CheckError, InputError
from .._expression import MAX_BITS, MAX_LENGTH, folded, parse_integer, quoted, suggestion
from ..families._family import FAMILIES, MAX_K, Family, checked_name, find_family, known_family, polynomial
from ._documents import load_document, packaged
from ._parameters import FORMAT

MAX_LEVELS = 6


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    return {name: entry for name, entry in packaged("catalogue.toml").items() if name != "aliases"}


def catalogue_name(text: str) -> str | None:
    """The catalogue's own spelling of a name or an alias."""
    names = {name: name for name in catalogue()} | packaged("catalogue.toml")["aliases"]
    return next((name for spelling, name in names.items() if folded(spelling) == folded(text)), None)


def read_curve(description: Any) -> dict[str, Any]:
    """The pins of a CURVE, by dotted key."""
    document = _document(description)
    # A later format may have other keys, so this comes before them.
    for key, value in document.items() if isinstance(document, Mapping) else ():
        if folded(str(key)) == "format" and not _is_null(value) and _integer("format", value) != FORMAT:
            raise InputError(f"format must be {FORMAT}: this version of pairforge reads no other")
    return _table("", document, _READERS)


def read_family(description: Any) -> Family:
    """The family that is given itself, by name, or by a curve file."""
    if isinstance(description, Family):
        return description
    if isinstance(description, str) and (known_family(description) or not _is_file(description)):
        return find_family(description)
    family = pinned_family(read_curve(description))
    if family is None:
        raise InputError("the curve file has neither a family nor polynomials")
    return family


def pinned_family(pins: Mapping[str, Any]) -> Family | None:
    given = {key.split(".")[1]: f for key, f in pins.items() if key.startswith("polynomials.") and f is not None}
    family = pins.get("family")
    if given:
        if missing := [key for key in ("p", "r", "trace") if key not in given]:
            raise InputError(f"polynomials needs p, r and trace, but has no {' and no '.join(missing)}")
        family = Family(getattr(family, "name", family) or "custom", **given)
    if not isinstance(family, Family):
        return None if family is None else find_family(family)
    known = known_family(family.name)
    for key in ("p", "r", "trace") if known else ():
        if getattr(family, key) != getattr(known, key):
            raise CheckError(
                f"polynomials.{key} is wrong: for {family.name} it must be {getattr(known, key)}; "
                "give a family of your own another name"
            )
    return known or family


def primes_of(entries: dict[str, Any]) -> tuple[int, int]:
    """The ``p`` and ``r`` of a curve that is known to be right."""
    family = pinned_family(entries)
    if family is None:
        return entries["p"], entries["r"]
    seed = ZZ(entries["seed"])
    return int(family.p(seed)), int(family.r(seed))


def _is_file(text: str) -> bool:
    return os.path.exists(text) or text.lower().endswith((".toml", ".json"))


def _document(description: Any) -> Any:
    if isinstance(description, Mapping):
        return description
    if isinstance(description, os.PathLike):
        return load_document(os.fsdecode(description))
    if not isinstance(description, str):
        raise InputError("a curve is a catalogue name, family:seed, the path of a curve file, or a mapping")
    if len(description) > 2 * MAX_LENGTH:
        raise InputError(f"a curve's name or seed may have at most {MAX_LENGTH} characters")
    if name := catalogue_name(description):
        return {"name": name, **catalogue()[name]}
    if _is_file(description):
        return load_document(description)
    family, colon, seed = description.replace("\uff1a", ":").partition(":")
    if colon:
        return {"family": family if known_family(family) else read_family(family.strip()), "seed": seed}
    if known := known_family(description):
        raise InputError(f"{known.name} is a family, not a curve: give a seed, as in {known.name}:SEED")
    if os.sep in description:
        return load_document(description)
    raise InputError(
        f"unknown curve {quoted(description)}{suggestion(description, catalogue())}: give one of "
        f"{', '.join(catalogue())}; or family:seed, with one of {', '.join(FAMILIES)}; or a curve file"
    )


def _is_null(value: Any) -> bool:
    """TOML has no null, so it is spelled out."""
    return value is None or (isinstance(value, str) and value.strip().lower() in ("null", "none"))


def _integer(key: str, value: Any) -> int:
    if isinstance(value, str):
        try:
            return parse_integer(value)
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        raise InputError(
            f"{key} must be an integer, not the float {quoted(value)}, which may have lost digits: "
            "write all the digits, or an expression in quotes"
        )
    try:
        if isinstance(value, bool):
            raise TypeError
        n = operator.index(value)
    except (TypeError, ValueError):
        raise InputError(f"{key} must be an integer, not {quoted(value)}") from None
    if n.bit_length() > MAX_BITS:
        raise InputError(f"{key} has more than {MAX_BITS} bits")
    return n


def _integers(key: str, value: Any) -> list[int]:
    items = value if isinstance(value, list | tuple) else [value]
    if not 0 < len(items) <= MAX_K:
        raise InputError(f"{key} must have from 1 to {MAX_K} entries, not {len(items)}")
    if any(isinstance(item, list | tuple) for item in items):
        raise InputError(f"{key} must be a flat list of integers, lowest coefficient first")
    return [_integer(key, item) for item in items]


def _family(key: str, value: Any) -> str | Family:
    return value if isinstance(value, Family) else checked_name(key, value)


def _twist_type(key: str, value: Any) -> str:
    return folded(checked_name(key, value)).removesuffix("type").removesuffix("twist").upper()


def _tower(key: str, levels: Any) -> list[dict[str, Any]]:
    if not isinstance(levels, list | tuple) or len(levels) > MAX_LEVELS:
        raise InputError(f"{key} must be a list of at most {MAX_LEVELS} levels, each with a degree and a nonresidue")
    tables = [_table(f"{key}.", level, _LEVEL_READERS) for level in levels]
    if any(table.get(f"{key}.{name}") is None for table in tables for name in ("degree", "nonresidue")):
        raise InputError(f"each level of {key} needs a degree and a nonresidue")
    return [{name.split(".")[1]: x for name, x in table.items() if x is not None} for table in tables]


_Readers = dict[str, Callable[[str, Any], Any] | None]
_LEVEL_READERS: _Readers = {"tower.degree": _integer, "tower.nonresidue": _integers, "tower.linear": _integer}
_READERS: _Readers = {
    "name": checked_name,
    "family": _family,
    "tower": _tower,
    "twist.type": _twist_type,
    **dict.fromkeys(("format", "seed", "p", "r", "trace", "a", "b", "k", "c_power"), _integer),
    **dict.fromkeys(("twist.degree", "g1.cofactor", "g2.cofactor", "glv.beta", "glv.lambda"), _integer),
    **dict.fromkeys(("twist.a", "twist.b", "twist.root", "g1.x", "g1.y", "g2.x", "g2.y"), _integers),
    **dict.fromkeys(("optimal_ate.vector", "gt_generator"), _integers),
    **{f"polynomials.{key}": polynomial for key in ("p", "r", "trace", "library_power")},
    **{f"subgroups.{label}.map": checked_name for label in ("g1", "g2", "gt")},
    **{f"subgroups.{label}.eigenvalue": _integer for label in ("g1", "g2", "gt")},
    **{f"subgroups.{label}.test": _integers for label in ("g1", "g2", "gt")},
    **{f"subgroups.{label}.clearing": _integers for label in ("g1", "g2")},
    **{f"subgroups.{label}.clearing_scalar": _integer for label in ("g1", "g2")},
    # A report of what has been published, which may change: it is no pin.
    "security": None,
}
#: What papers and other libraries call these keys. Their letters clash, so they are only suggested.
_OTHER_NAMES = {
    **dict.fromkeys(("u", "x", "z", "x0"), "seed"),
    **dict.fromkeys(("q", "prime", "modulus"), "p"),
    **dict.fromkeys(("n", "order"), "r"),
    **dict.fromkeys(("h", "h1", "cofactor"), "g1.cofactor"),
    **{"t": "trace", "polynomials.t": "polynomials.trace", "h2": "g2.cofactor", "embeddingdegree": "k"},
    **{"beta": "glv.beta", "lambda": "glv.lambda", "curve": "name", "xi": "tower"},
}


def _table(prefix: str, table: Any, readers: _Readers) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        inside = [key.removeprefix(prefix) for key in readers if key.startswith(prefix)]
        keys = f"with keys among {', '.join(inside)}" if prefix else "of keys"
        raise InputError(f"{prefix.rstrip('.') or 'a curve file'} must be a table {keys}, not {quoted(table)}")
    spellings = {folded(known): known for key in readers for known in (key.rsplit(".", i)[0] for i in range(3))}
    pins: dict[str, Any] = {}
    for name, value in table.items():
        typed = f"{prefix}{name}"
        key = spellings.get(folded(typed))
        if key is None:
            raise InputError(_unknown_key(prefix, typed, readers))
        if key in readers and readers[key] is None:
            continue
        if value in (None, "") if key == "name" else _is_null(value):
            entries = {key: None}
        elif reader := readers.get(key):
            entries = {key: reader(key, value)}
        else:
            entries = _table(f"{key}.", value, readers)
        for key, entry in entries.items():
            if pins.setdefault(key, entry) != entry:
                raise InputError(f"the key {key} is given twice, with different values")
    return pins


def _unknown_key(prefix: str, typed: str, readers: _Readers) -> str:
    bare = folded(typed.removeprefix(prefix))
    if prefix and bare in map(folded, _READERS):
        return f"unknown key {quoted(typed)}: in TOML, put {bare} before the first [table]"
    other = _OTHER_NAMES.get(folded(typed))
    close = f" (did you mean {other}?)" if other else suggestion(typed, readers)
    keys = dict.fromkeys(key.removeprefix(prefix).split(".")[0] for key in readers if key.startswith(prefix))
    return f"unknown key {quoted(typed)}{close}: the keys are {', '.join(keys)}"
