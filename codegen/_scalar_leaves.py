"""The files that hold the number types and the leaves of each scalar back end."""

from ._constants import (
    inverse_table,
    multiple_table,
)
from ._text import render
from .backends._adx import adx_leaves
from .backends._arm import arm_leaves, arm_selection
from .backends._scalar import ESTIMATE_RANGE, LEAF_PARAMETERS, ScalarMachine


def _declarations(stem: str) -> str:
    """Each leaf under its plain name, as the assembly's symbol with this stem."""
    return "\n".join(
        f'PRIVATE void {leaf}({parameters}) __asm__("{stem}_{leaf}");' for leaf, parameters in LEAF_PARAMETERS.items()
    )


def leaf_files(machine: ScalarMachine, prefix: str) -> dict[str, str]:
    p, words = machine.p, machine.limbs
    leaf_constants = [
        multiple_table("limb", "modulus", 1, p, 64, words + 1),
        inverse_table("limb", "minus_inverse", -1, p, 64),
        multiple_table("limb", "bias", ESTIMATE_RANGE, p, 64, words + 1),
    ]
    stored = "p - 1" if machine.is_tight else "(1 + 2^-12) p"
    return {
        f"{prefix}_scalar_types.h": render("scalar_types.h", stored=stored),
        f"{prefix}_portable.c": render(
            "portable.c",
            P=prefix,
            constants="\n".join(leaf_constants),
            declarations=_declarations(f"{prefix}_arm"),
            words=words,
            is_tight=int(machine.is_tight),
            estimate_shift=machine.estimate_shift,
            reciprocal=hex(machine.reciprocal),
        ),
        f"{prefix}_arm.h": render("arm.h", P=prefix, selection=arm_selection(machine)),
        f"{prefix}_arm_leaves.S": arm_leaves(machine, prefix),
        f"{prefix}_adx.c": render("adx.c", P=prefix, declarations=_declarations(f"{prefix}_adx")),
        f"{prefix}_adx_leaves.S": adx_leaves(machine, prefix),
    }
