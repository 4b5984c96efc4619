"""The self-test's vectors. They come from Sage's group law and PARI's pairing, and from none of our formulas."""

from collections.abc import Sequence
from hashlib import shake_128
from itertools import count, islice
from textwrap import wrap
from typing import Any

from .._curve import Curve
from ..encodings import _encode, is_available
from ..fields._absolute import absolute
from ..twists._group import Group, small_points
from ..twists._parameters import PairingParameters
from ._entries import groups_of
from ._names import safe_name
from ._text import function

_PAIRINGS = 2


def _string(text: str) -> str:
    return "\n".join(f'"{line}"' for line in wrap(text, 104)) or '""'


def _array(name: str, rows: Sequence[Sequence[str]]) -> str:
    cells = [",\n".join(map(_string, row)).replace("\n", "\n ") for row in rows]
    return function(f"static const char *const {name}[][{len(rows[0])}] =", [f"{{{cell}}}," for cell in cells]) + ";"


class _Vectors:
    def __init__(self, curve: Curve) -> None:
        self.curve, self.p, self.r = curve, int(curve.p), int(curve.r)
        self.size = -(-self.p.bit_length() // 8)

    def scalar(self, label: str, extra_bytes: int = 0) -> int:
        """The same on every run, and without structure."""
        return int.from_bytes(shake_128(label.encode()).digest(self.r.bit_length() // 8 + extra_bytes))

    def encode(self, coefficients: Sequence[int]) -> str:
        return "".join(int(c).to_bytes(self.size).hex() for c in coefficients)

    def point(self, group: Group, point: Any) -> str:
        return self.encode([c for part in group.coordinates(point) for c in part])

    def scalars(self) -> list[tuple[str, int]]:
        r = self.r
        values = [0, 1, 2, r - 1, r, r + 1, 2 * r + 1, self.scalar("short"), self.scalar("long", 40)]
        return [(n.to_bytes(-(-n.bit_length() // 8)).hex(), n) for n in values]

    def multiples(self, group: Group) -> list[list[str]]:
        return [[text, self.point(group, n % self.r * group.generator)] for text, n in self.scalars()]

    def refusals(self, group: Group) -> list[list[str]]:
        """Rows of the error's number, and the bytes."""
        x, y = group.coordinates(group.generator)
        field = absolute(group.level)
        off = next(
            other
            for n in count(1)
            if not group.curve.is_on_curve(field.element(x), field.element(other := [(y[0] + n) % self.p, *y[1:]]))
        )
        rows = [
            (1, x),
            (1, []),
            (2, [self.p, *x[1:], *y]),
            (2, [*x, *y[:-1], 256**self.size - 1]),
            (3, x + off),
        ]
        rows += [(4, x + y) for x, y in map(group.coordinates, self.strays(group)) if any(x + y)]
        return [[f"{error:02x}", self.encode(coefficients)] for error, coefficients in rows]

    def strays(self, group: Group) -> list[Any]:
        """Points of the curve outside the group: one of large order, and one whose order divides the cofactor."""
        if group.cofactor == 1:
            return []
        points = (point for point in small_points(group.level, group.curve) if point[1] and self.r * point)
        return [stray for point in islice(points, 1) for stray in (point, self.r * point) if self.r * stray]

    def encodings(self, group: Group) -> list[list[str]]:
        """Both forms of the first multiples. Those by 1 and r - 1 differ in the sign."""
        points = [n % self.r * group.generator for _, n in self.scalars()[:4]]
        return [[_encode(group, point, compressed).hex() for compressed in (True, False)] for point in points]

    def encoding_refusals(self, group: Group) -> list[list[str]]:
        short, long = (_encode(group, group.generator, compressed) for compressed in (True, False))
        field, curve, degree = absolute(group.level), group.curve, group.level.dimension
        no_point = next(n for n in count() if not curve.is_x_coord(field.element([n] * degree)))

        def flagged(flags: int, data: bytes) -> bytes:
            return bytes([data[0] & 0x1F | flags]) + data[1:]

        rows = [
            (1, short[1:]),
            (2, flagged(0x80, short[: -self.size] + self.p.to_bytes(self.size))),
            (3, flagged(0x80, no_point.to_bytes(self.size) * degree)),
            (3 if group.b else 4, bytes(len(long))),
            *((4, _encode(group, point, True)) for point in self.strays(group)),
            (5, flagged(0x00, short)),
            (5, flagged(0x20, long)),
            (5, flagged(0xC0, bytes(len(short) - 1) + b"\1")),
            (5, flagged(0xE0, bytes(len(short)))),
        ]
        return [[f"{error:02x}", data.hex()] for error, data in rows]

    def pairings(self, parameters: PairingParameters) -> list[list[str]]:
        g1, g2, rows = parameters.g1, parameters.g2, []
        for i in range(_PAIRINGS):
            P, Q = ((self.scalar(f"{g.label} {i}") % (self.r - 1) + 1) * g.generator for g in (g1, g2))
            value = self.curve._reference.pairing(g1.coordinates(P), g2.coordinates(Q), parameters.hard_part.power)
            rows.append([self.point(g1, P), self.point(g2, Q), self.encode(value)])
        return rows

    def powers(self) -> list[list[str]]:
        base = self.curve.element(self.curve._gt_generator) ** self.curve.c_power
        chosen = self.scalars()[:1] + self.scalars()[-3:]
        return [[text, self.encode(self.curve.coefficients(base ** (n % self.r)))] for text, n in chosen]


def harness_files(curve: Curve, prefix: str) -> dict[str, str]:
    parameters, vectors = curve._parameters, _Vectors(curve)
    config = [
        "/* Tells the harness which library it is for. */",
        f'#include "{prefix}_internal.h"',
        "",
        f"#define LIB(name) {prefix}_##name",
        f'#define CURVE_NAME "{safe_name(parameters.name)}"',
        f"#define SCALAR_BYTES {-(-parameters.r.bit_length() // 8)}",
    ]
    arrays = ["/* In hex. Multiples and powers are of the generator, and a refusal starts with its error. */"]
    for group in groups_of(parameters):
        arrays.append(_array(f"{group.label}_multiples", vectors.multiples(group)))
        arrays.append(_array(f"{group.label}_refusals", vectors.refusals(group)))
        if is_available(curve):
            arrays.append(_array(f"{group.label}_encodings", vectors.encodings(group)))
            arrays.append(_array(f"{group.label}_encoding_refusals", vectors.encoding_refusals(group)))
    if isinstance(parameters, PairingParameters):
        config.append("#define HAS_PAIRING")
        arrays += [_array("pairings", vectors.pairings(parameters)), _array("gt_powers", vectors.powers())]
    return {"harness-config.h": "\n".join(config) + "\n", "selftest-vectors.h": "\n\n".join(arrays) + "\n"}
