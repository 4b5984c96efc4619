r"""
Points as bytes, in the format of ZCash and of the CFRG draft on pairing-friendly curves.

A coordinate is its coefficients over Fp, highest first, each big-endian. A compressed point is ``x``, and an
uncompressed one ``x`` then ``y``. The top three bits of the first byte are flags, so ``p`` must leave them free:

- ``0x80``: the point is compressed;
- ``0x40``: it is infinity, and every bit but these two is 0;
- ``0x20``: it is compressed, and the bytes of ``y`` would be greater than those of ``-y``.

The generated C reads and writes the same bytes. Unlike it, these functions do not run in constant time.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.encodings import decode, encode
    sage: C = pairforge.curve("bls12-381")
    sage: data = encode(C, C.g1); data.hex()[:16], len(data)
    ('97f1d3a73197d794', 48)
    sage: decode(C, data, "g1") == C.g1
    True
"""

from contextlib import suppress
from typing import Any

from ._curve import Curve
from ._curve import curve as derive_curve
from ._errors import InputError
from .fields._absolute import absolute, probable_primes
from .twists._group import Group

__all__ = ["decode", "encode", "is_available"]

_COMPRESSED, _INFINITY, _GREATER = 0x80, 0x40, 0x20
_FLAGS = _COMPRESSED | _INFINITY | _GREATER


def is_available(curve: Any) -> bool:
    r"""
    Return whether ``p`` leaves three bits of its first byte free for the flags.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes

    EXAMPLES::

        sage: from pairforge.encodings import is_available
        sage: is_available("bls12-381"), is_available("bn254")
        (True, False)
    """
    return _has_room(derive_curve(curve).p)


@probable_primes()
def encode(curve: Any, point: Any, compressed: bool = True) -> bytes:
    r"""
    Return the bytes of a point.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``point`` -- a point of G1 or of G2
    - ``compressed`` -- whether to leave ``y`` out (default: ``True``)

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.encodings import encode
        sage: C = pairforge.curve("bls12-381")
        sage: [len(encode(C, P, compressed)) for P in (C.g1, C.g2) for compressed in (True, False)]
        [48, 96, 96, 192]
        sage: encode(C, 0 * C.g2).hex()[:6]
        'c00000'
        sage: encode("bn254", pairforge.curve("bn254").g1)
        Traceback (most recent call last):
        ...
        InputError: bn254 has no standard encoding: the flags need 3 spare bits, and its p of 254 bits leaves 2
    """
    refusal = "the point must be on the curve that g1 or g2 lies on"
    for group in _groups(derive_curve(curve)).values():
        with suppress(InputError):
            group.on_curve(point, "the point")
            refusal = "the point is on the curve, but not in the subgroup of order r"
            return _encode(group, group.member(point, "the point"), compressed)
    raise InputError(refusal)


@probable_primes()
def decode(curve: Any, data: bytes | str, group: str) -> Any:
    r"""
    Return the point with these bytes, compressed or not. Each point has just one encoding of each kind.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``data`` -- bytes, or their hex digits
    - ``group`` -- ``"g1"`` or ``"g2"``

    OUTPUT: a Sage point of order ``r``, or infinity. Anything else raises :class:`~pairforge.InputError`.

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.encodings import decode, encode
        sage: C = pairforge.curve("bls12-381")
        sage: decode(C, "0x" + encode(C, 7 * C.g2).hex(), "g2") == 7 * C.g2
        True
        sage: decode(C, "80" + "00" * 47, "g1")
        Traceback (most recent call last):
        ...
        InputError: the point is on the curve, but not in the subgroup of order r
        sage: decode(C, bytes(47), "g1")
        Traceback (most recent call last):
        ...
        InputError: the length is wrong: a point of g1 has 48 or 96 bytes, not 47
    """
    groups = _groups(derive_curve(curve))
    label = str(group).strip().lower()
    if label not in groups:
        raise InputError(f"the group must be {' or '.join(map(repr, groups))}, not {group!r}")
    return _decode(groups[label], _as_bytes(data))


def _has_room(p: int) -> bool:
    return -p.bit_length() % 8 >= 3


def _groups(curve: Curve) -> dict[str, Group]:
    bits = curve.p.nbits()
    if not _has_room(curve.p):
        reason = f"the flags need 3 spare bits, and its p of {bits} bits leaves {-bits % 8}"
        raise InputError(f"{curve.name} has no standard encoding: {reason}")
    return {label: getattr(curve._parameters, label) for label in ("g1", "g2") if hasattr(curve._parameters, label)}


def _as_bytes(data: Any) -> bytes:
    try:
        if isinstance(data, str):
            return bytes.fromhex("".join(data.split()).lower().removeprefix("0x"))
        return bytes(memoryview(data))
    except (TypeError, ValueError):
        raise InputError("an encoded point must be bytes, or an even number of hex digits") from None


def _coordinate_bytes(group: Group, value: Any) -> bytes:
    size = -(-group.level.p.bit_length() // 8)
    return b"".join(c.to_bytes(size) for c in reversed(absolute(group.level).coefficients(value)))


def _encode(group: Group, point: Any, compressed: bool) -> bytes:
    """Any point of the curve, in the subgroup or not."""
    x, y = point.xy() if point else (0, 0)
    first, second, opposite = (_coordinate_bytes(group, value) for value in (x, y, -y))
    flags = 0 if point else _INFINITY
    if compressed:
        flags |= _COMPRESSED | (_GREATER if second > opposite else 0)
    return bytes([first[0] | flags]) + first[1:] + (b"" if compressed else second)


def _decode(group: Group, data: bytes) -> Any:
    level, curve = group.level, group.curve
    size = -(-level.p.bit_length() // 8)
    short = level.dimension * size
    if len(data) not in (short, 2 * short):
        raise InputError(
            f"the length is wrong: a point of {group.label} has {short} or {2 * short} bytes, not {len(data)}"
        )
    flags, data, compressed = data[0] & _FLAGS, bytes([data[0] & ~_FLAGS]) + data[1:], len(data) == short
    if bool(flags & _COMPRESSED) != compressed:
        raise InputError(f"the flags are wrong: {len(data)} bytes need the bit 0x80 {'set' if compressed else 'clear'}")
    if flags & _GREATER and (flags & _INFINITY or not compressed):
        raise InputError("the flags are wrong: only a finite, compressed point may have the bit 0x20 set")
    if flags & _INFINITY:
        if any(data):
            raise InputError("the flags are wrong: the bit 0x40 means infinity, but the coordinates are not 0")
        return curve(0)
    numbers = [int.from_bytes(data[i : i + size]) for i in range(0, len(data), size)]
    if max(numbers) >= level.p:
        raise InputError("a coefficient is not below p")
    x, y = (absolute(level).element(part[::-1]) for part in (numbers[: level.dimension], numbers[level.dimension :]))
    square = x**3 + curve.a4() * x + curve.a6()
    if compressed and square.is_square():
        root = square.sqrt()
        y = (max if flags & _GREATER else min)(root, -root, key=lambda value: _coordinate_bytes(group, value))
    if y**2 != square:
        raise InputError("the point is not on the curve")
    return group.member(curve(x, y), "the point")
