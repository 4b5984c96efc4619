"""The ways to run a pairing by an elliptic net, by name."""

from functools import partial

from ..pairings._setting import Setting
from ..pairings._variants import Variant
from ._options import OPTIONS, loop_with
from ._pairing import net_loop
from ._proofs import prove_net, prove_options, prove_weighted
from ._weighted import weighted_loop

_CANDIDATES = [
    Variant("net", "the elliptic net on the twist, with no inversion", net_loop, prove_net),
    Variant("net-weighted", "the same with fewer products, by a weighted second vector", weighted_loop, prove_weighted),
]


def net_variants(setting: Setting) -> dict[str, Variant]:
    """The variants that apply."""
    papers = [Variant(o.name, o.summary, loop_with(o), partial(prove_options, o)) for o in OPTIONS]
    return {variant.name: variant for variant in _CANDIDATES + papers}


def net_candidates(setting: Setting) -> list[Variant]:
    """Those that can be the cheapest, for the generator to choose from."""
    return list(_CANDIDATES)
