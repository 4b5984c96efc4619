r"""
The design choices of Miller's loop: how a point steps, and how a line is multiplied in.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.opcount._value import sage_value
    sage: from pairforge.pairings._methods import PAIRED, SPARSE
    sage: from pairforge.pairings._miller import loop_of
    sage: from pairforge.pairings._setting import setting_of
    sage: C = pairforge.curve("bn254"); s = setting_of(C._parameters)
    sage: P, Q = s.fixed.values(C.g1), s.running.values(C.g2)
    sage: sage_value(loop_of(PAIRED)(s, P, Q)) == sage_value(loop_of(SPARSE)(s, P, Q))
    True
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..opcount._formula import kernel
from ..twists._group_law import projective
from . import _affine, _lines
from ._lines import Line, sparse_multiply
from ._setting import Setting


@dataclass(frozen=True, eq=False)
class Method:
    """
    Each function takes the setting first.

    ``prepare(running, fixed)`` gives the two points in the form that ``tangent(T, fixed)`` and
    ``chord(T, Q, fixed)`` take. These return the new point and a line, for ``multiply(f, line)``.
    """

    prepare: Callable[..., tuple[Any, Any]]
    tangent: Callable[..., tuple[Any, Line]]
    chord: Callable[..., tuple[Any, Line]]
    multiply: Callable[..., Any]


class Held(NamedTuple):
    """``value`` times a line that waits for a second one."""

    value: Any
    line: Line


def settled(setting: Setting, f: Any) -> Any:
    """The value of the loop as an element, with no line left waiting."""
    return sparse_multiply(setting, f.value, f.line) if isinstance(f, Held) else f


def multiply_in_pairs(setting: Setting, f: Any, line: Line) -> Any:
    return f.value * _lines.line_product(setting, f.line, line) if isinstance(f, Held) else Held(f, line)


def dense_multiply(setting: Setting, f: Any, line: Line) -> Any:
    return f * sparse_multiply(setting, setting.tower.constant(1), line)


#: As a kernel's result, the symbolic z = 1 becomes a number like any other.
_with_z = kernel(projective)


def _general_tangent(setting: Setting, T: Any, P: Any) -> tuple[Any, Line]:
    return _lines.double_with_tangent(setting, T if len(T) == 3 else _with_z(T), P)


def _as_given(setting: Setting, running: Any, fixed: Any) -> tuple[Any, Any]:
    return running, fixed


COMPLETE = Method(_as_given, _lines.double_with_tangent, _lines.add_with_chord, sparse_multiply)
SPARSE = replace(COMPLETE, chord=_lines.add_along_chord)
PAIRED = replace(SPARSE, multiply=multiply_in_pairs)
DENSE = replace(SPARSE, multiply=dense_multiply)
UNTWISTED = replace(SPARSE, multiply=_lines.untwisted_multiply)
GENERAL_START = replace(SPARSE, tangent=_general_tangent)
AFFINE = Method(_affine.plain_weights, _affine.affine_tangent, _affine.affine_chord, sparse_multiply)
PSEUDO_SPARSE = replace(AFFINE, prepare=_affine.pseudo_sparse_weights, multiply=_lines.pseudo_sparse_multiply)
