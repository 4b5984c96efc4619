"""The ways to run a pairing's loop, by name."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .._errors import InputError
from ..opcount._formula import Formula
from ._miller import miller_loop
from ._setting import Setting


class Variant(NamedTuple):
    """
    ``loop(setting, P, Q)`` is a routine that gives the pairing before its final exponentiation.
    ``prove(setting)`` proves the formulas that only this variant uses.
    """

    name: str
    summary: str
    loop: Formula
    prove: Callable[[Setting], None] = lambda setting: None


def miller_variants(setting: Setting) -> dict[str, Variant]:
    """The variants of Miller's algorithm that apply."""
    return {"miller": Variant("miller", "Miller's algorithm in homogeneous coordinates", miller_loop)}


def find_variant(name: str, variants: Mapping[str, Variant]) -> Variant:
    if name not in variants:
        raise InputError(f"unknown algorithm {name!r} for this curve: choose from {', '.join(variants)}")
    return variants[name]
