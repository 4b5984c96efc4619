"""Choosing among the variants, by one machine's cost model."""

from collections.abc import Sequence
from typing import NamedTuple

from ..nets._variants import net_candidates, net_variants
from ..opcount._formula import Variable
from ..pairings._final import compression_choices, power_by_seed
from ..pairings._setting import setting_of
from ..pairings._variants import Variant, find_variant, miller_variants
from ..twists._parameters import PairingParameters
from ._emitter import Emitter


class Choice(NamedTuple):
    """``compressed`` is the number of compressed squarings in a power by the seed."""

    miller: Variant
    net: Variant
    compressed: int


def choose(parameters: PairingParameters, emitter: Emitter, algorithm: str | None = None) -> Choice:
    """The cheapest Miller variant and net variant, but for the one that ``algorithm`` names."""
    setting, P, Q = setting_of(parameters), parameters.g1.variable(), parameters.g2.variable()
    millers, nets = miller_variants(setting), net_variants(setting)
    named = find_variant(algorithm, millers | nets) if algorithm else None

    def cheapest(variants: dict[str, Variant], candidates: Sequence[Variant]) -> Variant:
        if named is not None and named.name in variants:
            return named
        return min(candidates, key=lambda variant: emitter.cost(emitter.trace(variant.loop, setting, P, Q)))

    return Choice(
        cheapest(millers, list(millers.values())),
        cheapest(nets, net_candidates(setting)),
        _compression(parameters, emitter),
    )


def _compression(parameters: PairingParameters, emitter: Emitter) -> int:
    if not any(step.op == "power" for step in parameters.hard_part.chain.steps):
        return 0
    f = Variable(parameters.tower)
    return min(
        compression_choices(parameters), key=lambda n: emitter.cost(emitter.trace(power_by_seed, parameters, n, f))
    )
