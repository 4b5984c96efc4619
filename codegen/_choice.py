"""Choosing among the variants, by one machine's cost model: the estimated cycles of the lowered kernels."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..nets._variants import net_candidates, net_variants
from ..opcount._formula import Variable
from ..pairings import _methods
from ..pairings._final import power_by_seed
from ..pairings._setting import setting_of
from ..pairings._variants import Variant, best_compression, final_variants, find_variant, miller_variants
from ..twists._parameters import PairingParameters
from ._emitter import Emitter

#: These do the work of another method and more.
_NEVER_CHEAPEST = (_methods.DENSE, _methods.GENERAL_START)
#: The lanes' estimate is rough, so a fused step gives way only to separate kernels that are this much cheaper.
_LANE_MARGIN = 0.97


class Choice(NamedTuple):
    """``compressed`` is the number of compressed squarings in a power by the seed."""

    miller: Variant
    net: Variant
    compressed: int


def choose(parameters: PairingParameters, emitter: Emitter, algorithm: str | None = None) -> Choice:
    """The cheapest Miller variant, net variant and compression, but for what ``algorithm`` names."""
    setting, P, Q = setting_of(parameters), parameters.g1.variable(), parameters.g2.variable()
    millers, nets = miller_variants(setting), net_variants(setting)
    if algorithm is not None and algorithm not in millers | nets:
        millers |= final_variants(parameters)
    named = None if algorithm is None else find_variant(algorithm, millers | nets)

    def loop_cost(variant: Variant) -> float:
        return emitter.cost(emitter.trace(variant.loop, setting, P, Q))

    def power_cost(compressed: int) -> float:
        return emitter.cost(emitter.trace(power_by_seed, parameters, compressed, Variable(parameters.tower)))

    miller = named if named and named.name in millers else _cheapest_miller(millers, emitter, loop_cost)
    net = named if named and named.name in nets else min(net_candidates(setting), key=loop_cost)
    compressed = best_compression(parameters, power_cost) if miller.compressed is None else miller.compressed
    return Choice(miller, net, compressed)


def _cheapest_miller(variants: Mapping[str, Variant], emitter: Emitter, cost: Callable[[Variant], float]) -> Variant:
    if not emitter.machine.fuses_steps:
        return min((v for v in variants.values() if v.method not in _NEVER_CHEAPEST), key=cost)
    # Lowering for the lanes is slow, and they invert in scalar code, which rules out the affine steps.
    fused, separate = variants["miller"], variants["miller-sparse"]
    return separate if cost(separate) < _LANE_MARGIN * cost(fused) else fused
