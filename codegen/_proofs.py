"""Proving the graphs of a library before it is written."""

from collections.abc import Iterable, Sequence

from ..opcount._formula import Kernel
from ..opcount._prove import prove_tower
from ..pairings._proofs import prove_cyclotomic, prove_final_exponent, prove_kernels
from ..pairings._setting import setting_of
from ..twists._parameters import PairingParameters, Parameters
from ._entries import Selection


def prove_library(parameters: Parameters, kernels: Iterable[Kernel], selections: Sequence[Selection]) -> None:
    """Raise ``CheckError`` if a proof fails."""
    prove_kernels(kernels)
    if isinstance(parameters, PairingParameters):
        prove_tower(parameters.tower)
        prove_cyclotomic(parameters)
        for variant in {v.name: v for s in selections for v in (s.choice.miller, s.choice.net)}.values():
            variant.prove(setting_of(parameters))
        for selection in selections:
            prove_final_exponent(parameters, selection.timed["final exponentiation"])
