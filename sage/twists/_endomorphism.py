r"""
The cheap endomorphism of each group, which multiplies it by a large eigenvalue.

G1 has an automorphism when ``a = 0`` or ``b = 0`` (Gallant, Lambert and Vanstone, Crypto 2001). G2 and GT have
Frobenius, whose eigenvalue is ``p`` (Galbraith and Scott, Pairing 2008).

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.twists._endomorphism import endomorphism_of
    sage: parameters = pairforge.curve("bn:1")._parameters
    sage: [(psi.kind, psi.dimension) for psi in (endomorphism_of(parameters, g) for g in ("g1", "g2", "gt"))]
    [('automorphism', 2), ('frobenius', 4), ('frobenius', 4)]
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, wraps
from typing import Any, TypeVar

from sage.all import ZZ, cyclotomic_polynomial, euler_phi, matrix

from .._errors import require
from ..fields._absolute import probable_primes
from ..fields._element import Constant
from ..opcount._formula import kernel
from ..opcount._value import sage_value
from ._group import Group
from ._parameters import PairingParameters, Parameters
from ._twist import skew_frobenius

T = TypeVar("T")
Vector = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Endomorphism:
    """
    ``apply(n, x)`` is ``eigenvalue^n x``, for ``x`` in the group. The eigenvalue has this ``order`` modulo ``r``.
    ``kind`` is ``"automorphism"``, ``"frobenius"`` or ``"identity"``.
    """

    kind: str
    r: int
    eigenvalue: int
    order: int
    apply: Callable[[int, Any], Any]

    @property
    def dimension(self) -> int:
        """How many of its powers are independent."""
        return int(euler_phi(self.order))

    @property
    def polynomial(self) -> Any:
        return cyclotomic_polynomial(self.order)

    def images(self, x: Any, count: int) -> list[Any]:
        """``x`` under the first powers, from the 0th."""
        found = [x]
        while len(found) < count:
            found.append(self.apply(1, found[-1]))
        return found

    def scalar(self, coefficients: Any) -> int:
        """What this polynomial in the endomorphism multiplies the group by."""
        return sum(int(c) * pow(self.eigenvalue, i, self.r) for i, c in enumerate(coefficients)) % self.r


def per_group(function: Callable[[Parameters, str], T]) -> Callable[[Parameters, str], T]:
    """Keep what is derived for ``"g1"``, ``"g2"`` or ``"gt"`` as long as the curve lives."""

    @wraps(function)
    def cached(parameters: Parameters, label: str) -> T:
        kept, key = parameters.g1.level.cache, (function, parameters, label)
        if key not in kept:
            with probable_primes():
                kept[key] = function(parameters, label)
        return kept[key]

    return cached


@cache
def short_relations(r: int, eigenvalue: int, dimension: int) -> tuple[Vector, ...]:
    """An LLL basis of the vectors with ``sum(c[i] eigenvalue^i) = 0`` modulo ``r``."""
    basis = matrix.identity(ZZ, dimension)
    basis.set_column(0, [r] + [-pow(eigenvalue, i, r) for i in range(1, dimension)])
    return tuple(map(normalised, basis.LLL()))


def normalised(vector: Any) -> Vector:
    """The vector or its negative, whichever starts with a positive entry."""
    sign = -1 if next((c for c in vector if c), 0) < 0 else 1
    return tuple(int(sign * c) for c in vector)


@kernel
def automorphism(group: Group, beta: Constant, P: Any) -> Any:
    """(beta x, y) when a = 0, and (-x, beta y) when b = 0."""
    return P._replace(x=-P.x, y=beta * P.y) if group.a else P._replace(x=beta * P.x)


def automorphism_of(parameters: Parameters, group: Group) -> Endomorphism | None:
    """The record's automorphism, on G1 or on G2."""
    if parameters.glv is None:
        return None
    beta, r = group.level.prime.constant(parameters.glv.beta).named("beta"), group.r

    def apply(power: int, P: Any) -> Any:
        return apply(power - 1, automorphism(group, beta, P)) if power else P

    # On G2 the eigenvalue is the other root of its polynomial.
    eigenvalue = pow(parameters.glv.eigenvalue, 1 if group is parameters.g1 else -1, r)
    return _checked(group, Endomorphism("automorphism", r, eigenvalue, 4 if group.a else 3, apply))


def frobenius_of(parameters: PairingParameters, label: str) -> Endomorphism:
    """Frobenius, on G2 or on GT."""
    shared = ("frobenius", parameters.r, parameters.p % parameters.r, parameters.k)
    if label == "gt":
        return Endomorphism(*shared, lambda power, f: f.frobenius(power))
    return _checked(parameters.g2, Endomorphism(*shared, partial(skew_frobenius, parameters.twist)))


def _checked(group: Group, psi: Endomorphism) -> Endomorphism:
    """The group is cyclic, so its generator decides."""
    image = tuple(map(sage_value, psi.apply(1, group.values(group.generator))))
    require(image == (psi.eigenvalue * group.generator).xy(), f"the {psi.kind} has another eigenvalue on {group.label}")
    return psi


@per_group
def endomorphism_of(parameters: Parameters, label: str) -> Endomorphism:
    """The endomorphism with the most independent powers."""
    if label != "g1" and isinstance(parameters, PairingParameters) and parameters.k > 2:
        return frobenius_of(parameters, label)
    found = None if label == "gt" else automorphism_of(parameters, getattr(parameters, label))
    return found or Endomorphism("identity", parameters.r, 1, 1, lambda power, x: x)
