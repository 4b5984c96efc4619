"""Proving the graphs of a library before it is written."""

from collections.abc import Callable, Iterable, Sequence

from ..opcount._formula import Formula, Kernel, operation
from ..opcount._prove import prove_frobenius, prove_tower
from ..pairings._lines import add_with_chord, double_with_tangent, sparse_multiply
from ..pairings._proofs import prove_cyclotomic, prove_final_exponent, prove_line_step, prove_sparse_product
from ..pairings._setting import setting_of
from ..twists._group_law import add, double
from ..twists._parameters import PairingParameters, Parameters
from ..twists._proofs import prove_group_law
from ._entries import Selection

#: Each specialisation of these formulas is proved on its own graph.
_PROVERS: dict[Formula, Callable[[Kernel], None]] = {
    add: prove_group_law,
    double: prove_group_law,
    add_with_chord: prove_line_step,
    double_with_tangent: prove_line_step,
    sparse_multiply: prove_sparse_product,
}


def prove_library(parameters: Parameters, kernels: Iterable[Kernel], selections: Sequence[Selection]) -> None:
    """Raise ``CheckError`` if a proof fails."""
    for kernel in dict.fromkeys(kernels):
        if kernel.formula in _PROVERS:
            _PROVERS[kernel.formula](kernel)
        elif kernel.formula is operation and kernel.pattern[0] == "frobenius":
            prove_frobenius(kernel)
    if isinstance(parameters, PairingParameters):
        prove_tower(parameters.tower)
        prove_cyclotomic(parameters)
        for variant in {v.name: v for s in selections for v in (s.choice.miller, s.choice.net)}.values():
            variant.prove(setting_of(parameters))
        for selection in selections:
            prove_final_exponent(parameters, selection.timed["final exponentiation"])
