"""The C that runs eight pairings at once, one to a lane."""

from ..opcount._routine import Routine
from ..pairings._setting import setting_of
from ..pairings._variants import pairing
from ..twists._parameters import PairingParameters
from ._choice import choose
from ._constants import literals, multiple_table
from ._emitter import signature
from ._scalar_c import ScalarEmitter
from ._text import comment, function, render
from .backends._batch import BatchMachine
from .backends._lanes import LIMB_BITS


class BatchEmitter(ScalarEmitter):
    block = "lanes"
    limb_bits = LIMB_BITS
    machine: BatchMachine

    def number(self, name: str, meaning: str, limbs: list[int]) -> str:
        rows = literals("lane", limbs)
        return f"{comment(meaning)}\nstatic const lanes {name} = {{{rows}}};"

    def add_pairings(self, parameters: PairingParameters, prefix: str, algorithm: str | None) -> dict[str, Routine]:
        """Write the entry points for whole pairings and for Miller loops, and return their routines."""
        self.choice = choose(parameters, self, algorithm)
        P, Q, loop = parameters.g1.variable(), parameters.g2.variable(), self.choice.miller.loop
        routines = {
            "pairing": self.trace(pairing, parameters, loop, self.choice.compressed, P, Q),
            "miller": self.trace(loop, setting_of(parameters), P, Q),
        }
        for name, routine in routines.items():
            call = f"{self.entry(name, routine)}(out, P, Q);"
            self.functions.append(function(f"void {prefix}_batch_{name}({signature(routine, 'word')})", [call]))
        return routines

    def files(self, prefix: str) -> dict[str, str]:
        machine = self.machine
        bias = multiple_table("word", "bias", machine.estimate_range, machine.p, LIMB_BITS, machine.limbs)
        values = {"bias": bias, "constants": "\n".join(self.constants.values())}
        return {f"{prefix}_batch.c": render("batch.c", P=prefix, functions="\n\n".join(self.functions), **values)}
