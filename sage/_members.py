"""A user's points and pairing values in G1, G2 and GT: testing them, and clearing cofactors."""

from __future__ import annotations

import operator
from contextlib import suppress
from typing import Any

from sage.all import ZZ, cyclotomic_polynomial, prod

from ._curve import Curve
from ._curve import curve as derive_curve
from ._errors import InputError
from .fields._absolute import probable_primes
from .opcount._value import Value, sage_value
from .pairings._final import gt_operations
from .twists._group import Projective
from .twists._scalar import Operations, point_operations
from .twists._subgroups import cofactor_clearing, subgroup_test


def integer(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be an integer, not {value!r}") from None


class Members:
    """One of a curve's groups, between Sage's elements and those that formulas run on."""

    def __init__(self, curve: Any, label: Any) -> None:
        self.curve: Curve = derive_curve(curve)
        self.label, self.parameters = str(label).lower(), self.curve._parameters
        if self.label not in ("g1", "g2", "gt"):
            raise InputError(f"unknown group {label!r}: choose from g1, g2, gt")
        if self.label != "g1" and not self.curve.k:
            raise InputError(f"{self.curve.name} has no usable pairing, and so no {self.label}")
        self.group: Any = getattr(self.parameters, self.label, None)

    @staticmethod
    def around(curve: Any, x: Any) -> Members:
        """The group whose curve or field holds ``x``."""
        derived = derive_curve(curve)
        for label in ("g1", "g2", "gt"):
            with suppress(InputError):
                members = Members(derived, label)
                members.ambient(x)
                return members
        raise InputError(f"expected a point on the curve of g1 or g2 of {derived.name}, or an element of its gt_field")

    @property
    def operations(self) -> Operations:
        return point_operations(self.group) if self.group else gt_operations(self.curve._pairing_parameters)

    def ambient(self, x: Any) -> Any:
        """``x`` on our own curve, or in our own field."""
        if self.group:
            return self.group.on_curve(x, "the point")
        if not hasattr(x, "parent") or x.parent() is not self.curve.gt_field:
            raise InputError(f"the value must be in the gt_field of {self.curve.name}")
        return x

    def values(self, x: Any) -> Any:
        if not self.group:
            return Value.from_sage(self.curve._pairing_parameters.tower, x)
        return Projective(*(Value.from_sage(self.group.level, c) for c in x))

    def to_sage(self, value: Any) -> Any:
        """None for the (0, 0, 0) that the addition law gives when two points differ by one of order 2."""
        if not self.group:
            return sage_value(value)
        coordinates = list(map(sage_value, value))
        return self.group.curve(coordinates) if any(coordinates) else None

    def contains(self, x: Any) -> bool:
        x = self.ambient(x)
        if not self.group:
            terms = cyclotomic_polynomial(self.curve.k).dict().items()
            if not x or prod(x.frobenius(i) ** c for i, c in terms) != 1:
                return False
        image = self.to_sage(subgroup_test(self.parameters, self.label)(self.operations, self.values(x)))
        return bool(image == (self.group.curve(0) if self.group else 1))

    def member(self, x: Any) -> Any:
        """The values of an element that must be in the group."""
        if not self.contains(x):
            raise InputError(f"the {'point' if self.group else 'value'} is not in the subgroup of order r")
        return self.values(self.ambient(x))


@probable_primes()
def is_in_subgroup(curve: Any, x: Any) -> bool:
    r"""
    Return whether a point is in G1 or G2, or a field element in GT, by the test that the generated C uses.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``x`` -- a point of the curve or of its twist, or an element of ``gt_field``

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.multiplication import is_in_subgroup
        sage: C = pairforge.curve("bls12-381")
        sage: is_in_subgroup(C, C.g2), is_in_subgroup(C, C.g1.curve()(0, 2))
        (True, False)
        sage: is_in_subgroup(C, C.pairing(C.g1, C.g2)), is_in_subgroup(C, C.gt_field(2))
        (True, False)
    """
    return Members.around(curve, x).contains(x)


@probable_primes()
def clear_cofactor(curve: Any, P: Any) -> Any:
    r"""
    Send a point of the curve into G1, or one of the twist into G2.

    INPUT:

    - ``curve`` -- any CURVE
    - ``P`` -- a point of the curve or of its twist

    OUTPUT: the multiple of ``P`` by :func:`clearing_scalar`, which is in general not the cofactor

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.multiplication import clear_cofactor, clearing_scalar
        sage: C = pairforge.curve("bls12-381")
        sage: P = C.g2.curve().lift_x(C.element([2, 0]))
        sage: Q = clear_cofactor(C, P)
        sage: C.r * P == 0, C.r * Q == 0, Q == clearing_scalar(C, "g2") * P
        (False, True, True)
    """
    members = Members.around(curve, P)
    scalar, P = clearing_scalar(members.curve, members.label), members.ambient(P)
    combination = cofactor_clearing(members.parameters, members.label).combination
    image = members.to_sage(combination(members.operations, members.values(P)))
    return scalar * P if image is None else image


def clearing_scalar(curve: Any, group: str) -> Any:
    r"""
    Return the integer that :func:`clear_cofactor` multiplies every point by.

    INPUT:

    - ``curve`` -- any CURVE
    - ``group`` -- ``"g1"`` or ``"g2"``

    EXAMPLES::

        sage: from pairforge.multiplication import clearing_scalar
        sage: hex(clearing_scalar("bls12-381", "g1"))
        '0xd201000000010001'
    """
    members = Members(curve, group)
    if not members.group:
        raise InputError("only g1 and g2 have cofactors to clear")
    return ZZ(cofactor_clearing(members.parameters, members.label).scalar)
