"""Multiplication by a secret scalar: its routines, and the C that turns the scalar into their digits."""

from typing import Any

from ..opcount._formula import routine
from ..pairings._final import gt_operations
from ..twists._group import Group
from ..twists._group_law import from_affine, to_affine
from ..twists._parameters import PairingParameters, Parameters
from ..twists._scalar import WINDOW, digit_count, point_operations, secret_multiple
from ._constants import words_table
from ._text import render


@routine
def affine_multiple(parameters: Parameters, group: Group, P: Any, finite: Any, digits: Any) -> Any:
    """The multiple of P that the secret digits give."""
    base = from_affine(group, P, finite)
    return to_affine(group, secret_multiple(point_operations(group), base, digits, digit_count(group.r)))


@routine
def gt_power(parameters: PairingParameters, f: Any, digits: Any) -> Any:
    """The power of f that the secret digits give."""
    return secret_multiple(gt_operations(parameters), f, digits, digit_count(parameters.r))


def recoding_source(parameters: Parameters) -> str:
    """C that defines ``G1_DIGITS`` and ``recode_g1``, and the same for G2 and GT."""
    r = parameters.r
    # One spare bit, since a remainder is doubled before r is subtracted.
    words = r.bit_length() // 64 + 1
    constants = words_table("order", "r", [r], words)
    return render("recode.c", order_words=words, digit_bits=WINDOW, digits=digit_count(r), constants=constants)
