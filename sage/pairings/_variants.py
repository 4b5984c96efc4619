r"""
The ways to compute a pairing, by name.

EXAMPLES::

    sage: import pairforge
    sage: C = pairforge.curve("bn:1")
    sage: len({C.pairing(C.g1, C.g2, algorithm=name) for name in C.algorithms()})
    1
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from .._errors import InputError
from ..opcount._count import Ratios, count
from ..opcount._formula import Formula, Function, Variable, routine
from ..opcount._routine import trace_routine
from ..twists._parameters import PairingParameters
from . import _methods
from ._final import compression_choices, final_exponentiation, power_by_seed
from ._methods import Method
from ._miller import loop_of
from ._proofs import prove_loop
from ._setting import Setting, setting_of


class Variant(NamedTuple):
    """
    ``loop(setting, P, Q)`` is a routine that gives the pairing before its final exponentiation.
    ``prove(setting)`` proves the formulas that only this variant uses. A Miller loop has its ``method``.
    ``compressed`` fixes the number of compressed squarings in a power by the seed.
    """

    name: str
    summary: str
    loop: Formula
    prove: Callable[[Setting], None] = lambda setting: None
    method: Method = _methods.COMPLETE
    compressed: int | None = None


def _miller(name: str, summary: str, method: Method) -> Variant:
    return Variant(name, summary, loop_of(method), partial(prove_loop, loop_of(method)), method)


_DEFAULT = _miller("miller", "homogeneous steps with the complete addition law", _methods.COMPLETE)
_MILLER = [
    _DEFAULT,
    _miller("miller-sparse", "homogeneous steps that add along the chord, and sparse products", _methods.SPARSE),
    _miller("miller-paired", "as miller-sparse, with neighbouring lines multiplied sparse by sparse", _methods.PAIRED),
    _miller("miller-dense", "as miller-sparse, with lines multiplied in as dense elements", _methods.DENSE),
    _miller("miller-general-start", "as miller-sparse, without the special first doubling", _methods.GENERAL_START),
    _miller("miller-untwisted", "as miller-sparse, on the curve and not on its M twist", _methods.UNTWISTED),
    _miller("miller-affine", "affine steps, and lines with one term left in its own field", _methods.AFFINE),
    _miller("miller-pseudo-sparse", "affine steps, and lines with one term equal to 1", _methods.PSEUDO_SPARSE),
]


def miller_variants(setting: Setting) -> dict[str, Variant]:
    """The variants of Miller's algorithm that apply."""
    return {v.name: v for v in _MILLER if setting.multiplies or v.method is not _methods.UNTWISTED}


def best_compression(parameters: PairingParameters, cost: Callable[[int], float], least: int = 0) -> int:
    """The cheapest number of compressed squarings that is not below ``least``, or 0 if none can be used."""
    if not any(step.op == "power" for step in parameters.hard_part.chain.steps):
        return 0
    return min((n for n in compression_choices(parameters) if n >= least), key=cost, default=0)


def final_variants(parameters: PairingParameters) -> dict[str, Variant]:
    """The default loop with and without compressed squarings after it, on a curve that has the choice."""

    def power(compressed: int) -> Function:
        return trace_routine(power_by_seed, (parameters, compressed, Variable(parameters.tower)))

    cache = parameters.tower.cache
    if "compression" not in cache:
        cache["compression"] = best_compression(parameters, lambda n: Ratios().cost(count(power(n))), least=1)
    if not cache["compression"]:
        return {}
    return {
        name: _DEFAULT._replace(name=name, summary=f"as miller, with {how} in the hard part", compressed=n)
        for name, how, n in (
            ("miller-uncompressed", "only Granger and Scott's squarings", 0),
            ("miller-compressed", "compressed squarings and simultaneous decompression", cache["compression"]),
        )
    }


@routine
def pairing(parameters: PairingParameters, loop: Formula, compressed: int, P: Any, Q: Any) -> Any:
    """The pairing of two finite points, to the power c_power."""
    return final_exponentiation(parameters, compressed, loop(setting_of(parameters), P, Q))


def find_variant(name: str, variants: Mapping[str, Variant]) -> Variant:
    if not isinstance(name, str) or name not in variants:
        raise InputError(f"unknown algorithm {name!r} for this curve: choose from {', '.join(variants)}")
    return variants[name]
