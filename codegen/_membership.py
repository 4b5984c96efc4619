"""The routines that say whether an element is in its group of order ``r``."""

from functools import reduce
from operator import mul
from typing import Any

from sage.all import cyclotomic_polynomial

from ..opcount._formula import routine
from ..pairings._final import gt_operations
from ..twists._group import Group
from ..twists._group_law import equation, from_affine
from ..twists._parameters import PairingParameters, Parameters
from ..twists._scalar import point_operations
from ..twists._subgroups import subgroup_test


@routine
def membership(parameters: Parameters, group: Group, P: Any, finite: Any) -> tuple[Any, ...]:
    """The curve's equation at P, and the y and z of a point that is infinity exactly when P is in the group."""
    image = subgroup_test(parameters, group.label)(point_operations(group), from_affine(group, P, finite))
    return equation(group, P), image.y, image.z


@routine
def gt_membership(parameters: PairingParameters, f: Any) -> tuple[Any, ...]:
    """Two values that are both 0 exactly when f^Phi_k(p) = 1 and f^r = 1."""
    terms = sorted(cyclotomic_polynomial(parameters.k).dict().items())
    one = parameters.tower.constant(1)
    above, below = (reduce(mul, (f.frobenius(i) ** abs(c) for i, c in terms if c * s > 0), one) for s in (1, -1))
    return above - below, subgroup_test(parameters, "gt")(gt_operations(parameters), f) - 1
