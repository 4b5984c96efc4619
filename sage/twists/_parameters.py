r"""
Everything that is derived for a curve, and its record.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.twists._parameters import record
    sage: record(pairforge.curve("bn:1")._parameters, None)["optimal_ate"]
    {'vector': ['0x8', '0x1', '-0x1', '0x1']}
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..families._family import FAMILIES, Family
from ..families._hard_part import HardPart
from ..fields._tower import Level
from ._group import Group
from ._security import security
from ._twist import Twist

FORMAT = 1


class Glv(NamedTuple):
    """``(beta x, y)`` when ``a = 0``, and ``(-x, beta y)`` when ``b = 0``, is ``eigenvalue`` times ``(x, y)``."""

    beta: int
    eigenvalue: int


@dataclass(frozen=True, eq=False)
class Parameters:
    """A curve and its group G1. A curve with a usable pairing has ``PairingParameters``."""

    name: str
    family: Family | None
    seed: int | None
    p: int
    r: int
    trace: int
    g1: Group
    glv: Glv | None


@dataclass(frozen=True, eq=False)
class PairingParameters(Parameters):
    """Without a ``vector`` the pairing is Tate's."""

    k: int
    tower: Level
    twist: Twist
    g2: Group
    vector: tuple[int, ...] | None
    hard_part: HardPart


def record(parameters: Parameters, gt_generator: Sequence[int] | None) -> dict[str, Any]:
    """The curve record, ready for JSON."""
    g1, glv = parameters.g1, parameters.glv
    entries: dict[str, Any] = {
        "format": FORMAT,
        "name": parameters.name,
        "family": parameters.family and parameters.family.name,
        "seed": None if parameters.seed is None else hex(parameters.seed),
        "p": hex(parameters.p),
        "r": hex(parameters.r),
        "trace": hex(parameters.trace),
        "a": hex(g1.a.signed()[0] if g1.a.is_small(2**32) else g1.a.values[0]),
        "b": hex(g1.b.signed()[0] if g1.b.is_small(2**32) else g1.b.values[0]),
        **dict.fromkeys(("k", "tower", "twist")),
        "g1": _group_entry(g1),
        **dict.fromkeys(("g2", "optimal_ate", "gt_generator", "c_power")),
        "glv": glv and {"beta": hex(glv.beta), "lambda": hex(glv.eigenvalue)},
    }
    if isinstance(parameters, PairingParameters):
        twist, g2 = parameters.twist, parameters.g2
        entries |= {
            "k": parameters.k,
            "tower": [_level_record(level) for level in parameters.tower.levels[1:]],
            "twist": {
                "degree": twist.degree,
                "type": twist.type,
                "a": _hexes(g2.a.values),
                "b": _hexes(g2.b.values),
                "root": _hexes(twist.root.values),
            },
            "g2": _group_entry(g2),
            "optimal_ate": parameters.vector and {"vector": _hexes(parameters.vector)},
            "gt_generator": gt_generator and _hexes(gt_generator),
            "c_power": hex(parameters.hard_part.power),
        }
    entries["security"] = security(parameters.p, parameters.r, entries["k"])
    if parameters.family and parameters.family.name not in FAMILIES:
        entries["polynomials"] = _polynomials(parameters.family)
    return entries


def _hexes(values: Sequence[int]) -> list[str]:
    return [hex(value) for value in values]


def level_entry(level: Level) -> dict[str, Any]:
    entry = {"degree": level.degree, "nonresidue": level.tail[0]}
    return entry if level.is_binomial else entry | {"linear": level.tail[1].signed()[0]}


def _level_record(level: Level) -> dict[str, Any]:
    entry = level_entry(level) | {"nonresidue": _hexes(level.tail[0].values)}
    return entry if level.is_binomial else entry | {"linear": hex(entry["linear"])}


def _polynomials(family: Family) -> dict[str, str]:
    keys = ("p", "r", "trace", "library_power")
    return {key: _polynomial_text(getattr(family, key)) for key in keys if getattr(family, key) is not None}


def _polynomial_text(f: Any) -> str:
    return str(f) if f.denominator() == 1 else f"({f * f.denominator()})/{f.denominator()}"


def _group_entry(group: Group) -> dict[str, Any]:
    x, y = group.coordinates(group.generator)
    return {"x": _hexes(x), "y": _hexes(y), "cofactor": hex(group.cofactor)}
