"""Multiplication by a secret scalar: its routines, and the C that turns the scalar into their digits."""

from collections.abc import Iterable
from typing import Any

from ..opcount._formula import routine
from ..pairings._final import gt_operations
from ..twists._group import Group
from ..twists._group_law import from_affine, to_affine
from ..twists._parameters import PairingParameters, Parameters
from ..twists._recoding import LIMB_BITS, Recoding, recoding_of, secret_multiple
from ..twists._scalar import point_operations
from ._constants import words_table
from ._text import braced, comment, limbs_of, render


@routine
def affine_multiple(parameters: Parameters, group: Group, P: Any, finite: Any, digits: Any) -> Any:
    """The multiple of P that the secret digits give."""
    recoding, base = recoding_of(parameters, group.label), from_affine(group, P, finite)
    return to_affine(group, secret_multiple(point_operations(group), recoding, base, digits))


@routine
def gt_power(parameters: PairingParameters, f: Any, digits: Any) -> Any:
    """The power of f that the secret digits give."""
    return secret_multiple(gt_operations(parameters), recoding_of(parameters, "gt"), f, digits)


def recoding_source(parameters: Parameters) -> str:
    """C that defines ``G1_DIGITS`` and ``recode_g1``, and the same for G2 and GT."""
    r = parameters.r
    labels = ("g1", "g2", "gt") if isinstance(parameters, PairingParameters) else ("g1",)
    recodings = {label: recoding_of(parameters, label) for label in labels}
    # One spare bit, since a remainder is doubled before r is subtracted.
    words = r.bit_length() // 64 + 1
    lattices: dict[tuple[int, int], str] = {}
    definitions = []
    for label, recoding in recodings.items():
        name = lattices.setdefault((recoding.psi.eigenvalue, recoding.psi.dimension), label)
        if name == label:
            definitions.append(_lattice_source(label, recoding))
        definitions.append(
            f"enum {{ {label.upper()}_DIGITS = {2 * recoding.columns * recoding.blocks} }};\n"
            f"#define recode_{label}(digits, scalar, len) recode(digits, &{name}_lattice, scalar, len)"
        )
    return render(
        "recode.c",
        order_words=words,
        free_bytes=(r.bit_length() - 1) // 8,
        fraction_limbs=recodings["g1"].precision // LIMB_BITS,
        all_part_limbs=max(len(recoding.basis) * _part_limbs(recoding) for recoding in recodings.values()),
        constants=words_table("order", "r", [r], words),
        lattices="\n\n".join(definitions),
    )


def _part_limbs(recoding: Recoding) -> int:
    return -(-recoding.length // LIMB_BITS)


def _lattice_source(label: str, recoding: Recoding) -> str:
    def array(name: str, values: Iterable[int], limbs: int) -> str:
        flat = (limb for value in values for limb in limbs_of(value % 2 ** (LIMB_BITS * limbs), LIMB_BITS, limbs))
        return f"static const uint32_t {label}_{name}[] = {braced(map(hex, flat))};"

    psi, limbs, fraction = recoding.psi, _part_limbs(recoding), recoding.precision // LIMB_BITS
    arrays = {
        "start": (recoding.start, limbs),
        "step": (recoding.step, limbs),
        "minus_basis": ([-entry for row in recoding.basis for entry in row], limbs),
        "slopes": (recoding.slopes, fraction),
        "shifts": (recoding.shifts, fraction),
    }
    sizes = [psi.dimension, *recoding.shape, recoding.columns, limbs]
    return "\n".join(
        [
            comment(
                f"{label.upper()}: the {psi.kind} map multiplies by {psi.eigenvalue:#x}.",
                f"For every scalar, each of the {psi.dimension} parts is proved to be below 2^{recoding.length}.",
            ),
            *(array(name, *contents) for name, contents in arrays.items()),
            f"static const lattice {label}_lattice = {braced([*sizes, *(f'{label}_{name}' for name in arrays)])};",
        ]
    )
