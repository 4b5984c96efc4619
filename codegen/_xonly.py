"""The routines behind a library's pairing from x-coordinates. It is for k = 2, where square roots weigh most."""

from ..opcount._formula import Variable
from ..opcount._routine import Routine
from ..pairings._xonly import algorithms, pairing_trace
from ..pairings._xonly_roots import membership_defects
from ..twists._parameters import PairingParameters
from ._emitter import Emitter


def xonly_entries(parameters: PairingParameters, emitter: Emitter) -> dict[str, Routine]:
    """The tests of an x, and the cheapest trace on this machine with no y-coordinate and with that of P."""
    if parameters.k != 2:
        return {}
    g1, x = parameters.g1, Variable(parameters.g1.level)
    entries = {f"{g.label}_x_membership": emitter.trace(membership_defects, g, x) for g in (g1, parameters.g2)}
    for name, P in (("pairing_trace", x), ("pairing_trace_mixed", g1.variable())):
        routes = (emitter.trace(pairing_trace, parameters, "tate", a, P, x) for a in algorithms(parameters, "tate"))
        entries[name] = min(routes, key=emitter.cost)
    return entries
