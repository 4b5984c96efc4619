r"""
Vercauteren's optimal-ate vectors (IEEE Trans. Inf. Theory, 2010): short ``c`` with ``sum(c[i] p^i) = 0`` mod ``r``.

EXAMPLES::

    sage: from pairforge.families._family import FAMILIES
    sage: from pairforge.families._vector import family_vector
    sage: for name in ("bn", "bls12", "kss16", "kss18", "freeman"):
    ....:     print(family_vector(FAMILIES[name]))
    (6*u + 2, 1, -1, 1)
    (u, -1)
    (2, 0, 0, u, 1)
    (u, 3, 0, 0, -1)
    (1, 1, -1, -5*u - 1)
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sage.all import QQ, ZZ, euler_phi, gcd, matrix, vector

from .._errors import require
from ._family import RING, Family


def _lattice(ring: Any, p: Any, r: Any, k: int) -> Any:
    basis = matrix.identity(ring, euler_phi(k))
    basis.set_column(0, [r] + [-(p**i % r) for i in range(1, basis.nrows())])
    return basis


def _trimmed(coefficients: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(coefficients[: max(i for i, c in enumerate(coefficients) if c) + 1])


@cache
def family_vector(family: Family) -> tuple[Any, ...]:
    """A vector of least degree in ``Z[u]``, by lattice reduction over ``Q[u]``."""
    reduced = _lattice(RING, family.p % family.r, family.r, family.k).weak_popov_form()
    degree = min(reduced.row_degrees())
    shortest = matrix([row for row, d in zip(reduced, reduced.row_degrees()) if d == degree])
    # Combine the shortest rows so that as few coefficients as possible keep that degree.
    leading = matrix(QQ, [[entry[degree] for entry in row] for row in shortest])
    echelon = leading.echelon_form()
    wanted = next((row for row in echelon if row.support()[0] == family.loop_position), echelon[0])
    combination = vector(RING, leading.solve_left(wanted)) * shortest
    content = gcd([c for entry in combination for c in entry.coefficients()])
    content *= combination[combination.support()[0]].leading_coefficient().sign()
    result = _trimmed([entry / content for entry in combination])
    require(
        sum(c * family.p**i for i, c in enumerate(result)) % family.r == 0,
        f"the vector of {family.name} is not 0 modulo r(u)",
    )
    return result


def lattice_vector(p: int, r: int, k: int) -> tuple[int, ...] | None:
    """A short vector with a non-degenerate pairing, by LLL; None if Tate's loop is as short."""
    if euler_phi(k) == 1:
        return None
    for row in _lattice(ZZ, p % r, r, k).LLL():
        result = _trimmed([int(c * row[row.support()[0]].sign()) for c in row])
        if tate_power(result, p, r, k):
            return result
    return None


def tate_power(coefficients: Sequence[int], p: int, r: int, k: int) -> int:
    """The ``E`` such that the vector's pairing of ``(P, Q)`` is ``Tate(Q, P)^E``. It is 0 if degenerate."""
    m, remainder = divmod(sum(c * p**i for i, c in enumerate(coefficients)), r)
    require(remainder == 0, "sum(c[i] p^i) is not 0 modulo r")
    derivative = sum(i * c * p ** (i - 1) for i, c in enumerate(coefficients) if i)
    return (m - (p**k - 1) // r * derivative * pow(k * p ** (k - 1), -1, r)) % r
