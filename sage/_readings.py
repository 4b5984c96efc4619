r"""
The ways to read what another library printed: as coefficients, or as a point.

EXAMPLES::

    sage: from pairforge._readings import readings
    sage: list(readings("0001 0100", 2r, 401r))
    [([1, 100], 'numbers'), ([1, 256], 'numbers'), ([1, 256], 'big-endian bytes'), ([256, 1], 'little-endian bytes')]
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from . import encodings
from ._curve import Curve
from ._errors import InputError
from ._expression import MAX_DEPTH
from .twists._group import Group

NUMBERS, BIG, LITTLE = "numbers", "big-endian bytes", "little-endian bytes"

_MAX_DIGITS = 4000


def readings(item: Any, count: int, p: int, flags: bool = False) -> Iterator[tuple[list[int], str]]:
    """Each way to read ``count`` coefficients below ``p``. With ``flags``, bytes may have other bits above ``p``."""
    text = _as_text(item)
    found = [(numbers, NUMBERS) for numbers in _numbers(text) if len(numbers) == count]
    for data in _byte_strings(text):
        width, rest = divmod(len(data), count)
        if not rest and 8 * width >= p.bit_length():
            chunks, mask = [data[i : i + width] for i in range(0, len(data), width)], 2 ** p.bit_length() - 1
            found.append(([int.from_bytes(c, "big") & (mask if flags else -1) for c in chunks], BIG))
            found.append(([int.from_bytes(c, "little") & (mask if flags else -1) for c in chunks], LITTLE))
    return ((numbers, form) for numbers, form in found if max(map(abs, numbers)) < p)


def _as_text(item: Any, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        raise InputError(f"lists are nested more than {MAX_DEPTH} deep")
    if isinstance(item, str):
        return item.replace("\u2212", "-")
    if isinstance(item, bytes | bytearray | memoryview):
        return item.hex()
    if isinstance(item, list | tuple | Mapping):
        return ", ".join(_as_text(part, depth + 1) for part in (item.values() if isinstance(item, Mapping) else item))
    if isinstance(item, bool) or not hasattr(item, "__index__"):
        raise InputError(f"{str(item)[:60]} is no integer, text or bytes")
    return hex(item)


def _numbers(text: str) -> Iterator[list[int]]:
    """Those with no prefix as decimal, and then as hex. Labels (``c0:``) and exponents (``v^2``) are no numbers."""
    words = re.findall(r"-?\w+", re.sub(r"\b[a-z]\w{0,9} ?(?:[:=(]|(?:\^|\*\*)\d+)", " ", text.lower()))
    decimal = [word for word in words if re.fullmatch(rf"-?(0x[0-9a-f]+|[0-9]{{1,{_MAX_DIGITS}}})", word)]
    yield [int(word, 16 if "x" in word else 10) for word in decimal]
    if not any("x" in word for word in decimal):
        yield [int(word, 16) for word in words if re.fullmatch("[0-9a-f]+", word)]


def _byte_strings(text: str) -> Iterator[bytes]:
    """Hex digits however they are grouped, or a list of the bytes' values."""
    with suppress(ValueError):
        yield bytes.fromhex(re.sub(r"0x|\\x|[\s:,_\[\]\"']", "", text.lower()))
    with suppress(ValueError):
        yield bytes(next(_numbers(text)))


def read_point(curve: Curve, group: Group, item: Any, name: str) -> Any:
    """A point of the group. Where its form could be read in several ways, the curve's equation decides."""
    if hasattr(item, "curve"):
        return group.member(item, name)
    if hasattr(item, "__index__") and not isinstance(item, bool):
        return int(item) * group.generator
    if isinstance(item, Mapping):
        coordinates = {str(key).lower(): value for key, value in item.items()}
        item = [coordinates[key] for key in "xy"] if coordinates.keys() >= {"x", "y"} else item
    size, candidates = group.level.dimension, list(_coordinates(item, group))
    for numbers in candidates:
        x, y = numbers[:size], numbers[size:]
        if not any(numbers):
            return group.curve(0)
        for step in (1, -1):
            with suppress(TypeError):
                return group.member(group.point(x[::step], y[::step]), name)
    if candidates:
        raise InputError(
            f"{name} is not on the curve of {group.label}: if its equation differs, pin it in a curve file"
        )
    if encodings.is_available(curve):
        for data in _byte_strings(_as_text(item)):
            with suppress(InputError):
                return encodings.decode(curve, data, group.label)
    if isinstance(item, str) and re.fullmatch(r"-?[0-9]+", item) and len(item) <= len(str(-group.r)):
        return int(item) * group.generator
    compressed = ", or be compressed in the ZCash format" if encodings.is_available(curve) else ""
    raise InputError(f"cannot read {name}: it must have {2 * size} coefficients below p, for x and then y{compressed}")


def _coordinates(item: Any, group: Group) -> Iterator[list[int]]:
    p, size = group.level.p, group.level.dimension
    yield from (numbers for numbers, _ in readings(item, 2 * size, p, flags=True))
    # mcl's text has a 1 before x and y, and projective coordinates have z = 1 after them.
    yield from (numbers[1:] for numbers, _ in readings(item, 2 * size + 1, p) if numbers[0] == 1)
    yield from (
        n[: 2 * size] for n, _ in readings(item, 3 * size, p) if sorted(n[2 * size :]) == [0] * (size - 1) + [1]
    )
