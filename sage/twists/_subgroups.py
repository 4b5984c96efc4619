r"""
Fast subgroup tests and cofactor clearing, each a polynomial ``c`` in the group's endomorphism ``psi``.

The *ambient* group is the curve over G1's or G2's field, or the cyclotomic subgroup. Some polynomials in ``psi``
are known to vanish on all of it: call their ideal ``I``. Both proofs are computations in ``Z[x] / I``.

- **Test.** What ``c(psi)`` sends to zero is also killed by the least positive integer of ``I + (c)``. If that
  integer is ``r``, the kernel is exactly the subgroup.
- **Clearing.** If ``c`` is in ``I + (h)``, for a cofactor ``h`` prime to ``r``, then ``c(psi)`` kills the part of
  order ``h``. It multiplies the subgroup by ``c(eigenvalue)``, which must not be 0.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.twists._subgroups import cofactor_clearing, subgroup_test
    sage: parameters = pairforge.curve("bls12-381")._parameters
    sage: subgroup_test(parameters, "g2").coefficients == (-parameters.seed, 1)
    True
    sage: cofactor_clearing(parameters, "g1").scalar == 1 - parameters.seed
    True
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from sage.all import ZZ, PolynomialRing, cyclotomic_polynomial, matrix

from ..families._digits import cheapest_digits, weight
from ._endomorphism import Endomorphism, Vector, endomorphism_of, normalised, per_group, short_relations
from ._parameters import PairingParameters, Parameters
from ._scalar import DOUBLING_COST, IMAGE_COST, Operations, public_multiple

_RING = PolynomialRing(ZZ, "x")


@dataclass(frozen=True)
class Ambient:
    """A group of this ``order``, on which the monic ``modulus`` and the ``relations`` vanish at ``psi``."""

    order: int
    modulus: Any
    relations: tuple[Any, ...] = ()

    def _row(self, f: Any) -> list[Any]:
        return (_RING(f) % self.modulus).padded_list(self.modulus.degree())[::-1]

    def _ideal(self, *generators: Any) -> Any:
        """The Hermite basis of ``I`` with these polynomials, highest power first."""
        x, spanning = _RING.gen(), (self.order, *self.relations, *generators)
        rows = [self._row(_RING(f) * x**i) for f in spanning for i in range(self.modulus.degree())]
        return matrix(ZZ, rows).hermite_form(include_zero_rows=False)

    def least_integer(self, f: Any) -> int:
        """The least positive integer in ``I + (f)``."""
        return int(self._ideal(f)[-1, -1])

    def contains(self, generator: Any, f: Any) -> bool:
        return bool(self._ideal(generator) == self._ideal(generator, f))

    def short_multiples(self, generator: Any, length: int) -> list[Vector]:
        """An LLL basis of the polynomials in ``I + (generator)`` with this many coefficients."""
        powers = matrix(ZZ, [self._row(_RING.gen() ** i) for i in range(length)])
        kernel = powers.stack(self._ideal(generator)).left_kernel_matrix()
        return list(map(normalised, kernel[:, :length].LLL()))


@dataclass(frozen=True)
class Combination:
    """``sum(coefficients[i] psi^i)``, computed by Horner's rule in ``radix``, or all at once if that is 0."""

    psi: Endomorphism
    coefficients: Vector
    radix: int = 0

    def _rows(self) -> list[list[int]]:
        """The coefficients' signed digits in the radix, highest first."""
        rest, rows = list(self.coefficients), []
        while self.radix and 2 * max(map(abs, rest)) > abs(self.radix):
            quotients = [(2 * c + self.radix) // (2 * self.radix) for c in rest]
            rows.append([c - q * self.radix for c, q in zip(rest, quotients)])
            rest = quotients
        return [rest, *rows[::-1]]

    @property
    def cost(self) -> float:
        top, *others = self._rows()
        sums = [top, *([self.radix, *row] for row in others)]
        doublings = sum(max(c.bit_length() for c in row) for row in sums)
        return sum(_additions(c) for row in sums for c in row) + DOUBLING_COST * doublings + IMAGE_COST * len(top)

    def __call__(self, group: Operations, x: Any) -> Any:
        images, (top, *others) = self.psi.images(x, len(self.coefficients)), self._rows()
        total = public_multiple(group, top, images)
        for row in others:
            total = public_multiple(group, [self.radix, *row], [total, *images])
        return total


class Clearing(NamedTuple):
    """On every point of the curve, the combination is the multiple by ``scalar``."""

    combination: Combination
    scalar: int


@cache
def _additions(n: int) -> int:
    digits = cheapest_digits(n)
    return weight(digits) + max(map(abs, digits), default=0) // 2


@per_group
def ambient_of(parameters: Parameters, label: str) -> Ambient:
    psi, p, x = endomorphism_of(parameters, label), parameters.p, _RING.gen()
    if label == "gt":
        assert isinstance(parameters, PairingParameters)
        return Ambient(int(cyclotomic_polynomial(parameters.k)(ZZ(p))), _RING(psi.polynomial))
    order = getattr(parameters, label).cofactor * parameters.r
    if psi.kind == "frobenius":
        assert isinstance(parameters, PairingParameters)
        # On the twist's rational points, the power of psi for their field is the twist's automorphism.
        twist = parameters.twist
        rational = cyclotomic_polynomial(twist.degree)(x**twist.level.dimension)
        return Ambient(order, x**2 - parameters.trace * x + p, (rational,))
    if psi.kind == "identity":
        return Ambient(order, x - 1)
    # Frobenius is one of two conjugates in Z[psi]: the one that fixes the subgroup.
    modulus, trace = _RING(psi.polynomial), p + 1 - order
    y = ZZ((trace**2 - 4 * p) // modulus.discriminant()).isqrt()
    conjugates = [_RING([(trace + b * modulus[1]) // 2, b]) for b in (y, -y)]
    fixing = [frobenius - 1 for frobenius in conjugates if psi.scalar(frobenius.list()) == 1]
    return Ambient(order, modulus, tuple(fixing) if len(fixing) == 1 else ())


def _cheapest(
    parameters: Parameters,
    psi: Endomorphism,
    basis: Sequence[Vector],
    others: Sequence[Sequence[int]],
    holds: Callable[[Any], bool],
) -> Combination | None:
    """The cheapest polynomial that holds, among short vectors of a lattice and the others."""
    divisors, radices = [1], [0]
    if parameters.family is not None and parameters.seed is not None:
        # Where only some classes of seeds give curves, short vectors are polynomials in a fraction of the seed.
        divisors = list(map(int, ZZ(parameters.family.seed_classes()[0]).divisors()))
        radices += [m for d in divisors if abs(m := (2 * parameters.seed + d) // (2 * d)) > 2]
    verdict = cache(lambda c: holds(_RING(list(c))))

    def best(vectors: Iterable[Sequence[int]]) -> Combination | None:
        distinct = dict.fromkeys(normalised(_RING(list(c)).list()) for c in vectors if any(c))
        candidates = sorted((Combination(psi, c, radix) for c in distinct for radix in radices), key=lambda c: c.cost)
        return next((c for c in candidates if verdict(c.coefficients)), None)

    pairs = [[x + sign * y for x, y in zip(a, b)] for a, b in combinations(basis[:5], 2) for sign in (1, -1)]
    found = best([*others, *basis, *pairs, *([d * c for c in row] for d in divisors[1:] for row in basis[:2])])
    if found is None:
        return None
    # A power of psi is a unit, and may shorten the polynomial.
    turned = (_RING(list(found.coefficients)).shift(i) % _RING(psi.polynomial) for i in range(psi.order))
    return best([*(f.list() for f in turned), found.coefficients])


def is_subgroup_test(parameters: Parameters, label: str, coefficients: Any) -> bool:
    """Whether the kernel of this polynomial in the endomorphism is proved to be the subgroup."""
    c, psi = _RING(coefficients), endomorphism_of(parameters, label)
    return not psi.scalar(c.list()) and ambient_of(parameters, label).least_integer(c) == parameters.r


@per_group
def subgroup_test(parameters: Parameters, label: str) -> Combination:
    """A cheap map whose kernel in the ambient group is the subgroup. With no cofactor it is the zero map."""
    psi, r = endomorphism_of(parameters, label), parameters.r
    if label != "gt" and ambient_of(parameters, label).order == r:
        return Combination(psi, (0,))
    basis = short_relations(r, psi.eigenvalue, psi.dimension)
    others: list[Sequence[int]] = [(r,)]
    if psi.kind == "frobenius":
        others += [(parameters.trace - 1, -1), getattr(parameters, "vector", None) or ()]

    def holds(c: Any) -> bool:
        # An odd coefficient makes the field's 0, which is in no group, a factor of the result.
        return c.content() % 2 == 1 and is_subgroup_test(parameters, label, c)

    return _cheapest(parameters, psi, basis, others, holds) or Combination(psi, (r,))


@per_group
def cofactor_clearing(parameters: Parameters, label: str) -> Clearing:
    """A cheap map from the curve onto ``"g1"`` or ``"g2"``."""
    psi, ambient, r = endomorphism_of(parameters, label), ambient_of(parameters, label), parameters.r
    h = ambient.order // r
    plain = Combination(psi, (h,))
    if h == 1 or h % r == 0:
        return Clearing(plain, h)
    exponent = ambient.least_integer(h)
    basis = ambient.short_multiples(h, max([psi.dimension, *(f.degree() for f in ambient.relations)]))

    def holds(c: Any) -> bool:
        return bool(psi.scalar(c.list())) and ambient.contains(h, c)

    found = _cheapest(parameters, psi, basis, [(exponent,)], holds) or plain
    return Clearing(found, exponent * (psi.scalar(found.coefficients) * pow(exponent, -1, r) % r))


def subgroup_entries(parameters: Parameters) -> dict[str, Any]:
    """The record's ``subgroups``: for each group, its endomorphism and the two polynomials in it."""
    entries: dict[str, Any] = {}
    for label in ("g1", "g2", "gt") if isinstance(parameters, PairingParameters) else ("g1",):
        psi, test = endomorphism_of(parameters, label), subgroup_test(parameters, label)
        entries[label] = {"map": psi.kind, "eigenvalue": hex(psi.eigenvalue), "test": list(map(hex, test.coefficients))}
        if label != "gt":
            combination, scalar = cofactor_clearing(parameters, label)
            entries[label] |= {"clearing": list(map(hex, combination.coefficients)), "clearing_scalar": hex(scalar)}
    return entries
