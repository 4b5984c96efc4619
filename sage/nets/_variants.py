"""The ways to run a pairing by an elliptic net, by name."""

from ..pairings._setting import Setting
from ..pairings._variants import Variant
from ._pairing import net_loop
from ._proofs import prove_net


def net_variants(setting: Setting) -> dict[str, Variant]:
    """The variants that apply."""
    return {"net": Variant("net", "the elliptic net on the twist, with no inversion", net_loop, prove_net)}


def net_candidates(setting: Setting) -> list[Variant]:
    """Those that can be the cheapest, for the generator to choose from."""
    return [net_variants(setting)["net"]]
