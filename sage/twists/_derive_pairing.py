"""From pins to the pairing's parameters: tower, twist, G2, optimal vector and hard part."""

from typing import Any

from sage.all import ZZ, lucas_number2

from .._errors import CheckError, InputError, require
from ..families._hard_part import hard_part
from ..families._vector import family_vector, lattice_vector, tate_power
from ..fields._absolute import absolute
from ..fields._construct import binomial_is_irreducible, default_tower
from ..fields._element import Constant
from ..fields._tower import Level
from ._derive_groups import derive_group
from ._group import Group, sage_curve
from ._parameters import PairingParameters, Parameters
from ._pins import Pins, pinned_element
from ._twist import Twist, default_root, twist_degree


def derive_pairing(pins: Pins, base: Parameters, k: int) -> PairingParameters:
    p, r, g1 = base.p, base.r, base.g1
    if any(pow(p, int(d), r) == 1 for d in ZZ(k).divisors()[:-1]):
        raise InputError(f"the embedding degree of this curve is below {k}")
    degree = pins.expect("twist.degree", twist_degree(p, k, g1.a.values[0], g1.b.values[0]))
    tower = pins.choose(
        "tower",
        lambda levels: _pinned_tower(g1.level, k, degree, levels),
        lambda: default_tower(g1.level, k, degree),
    )
    twist, g2 = _twist(pins, base, tower, degree)
    x, y = twist.untwist(g2.generator, g1.a, g1.b).xy()
    image = twist.untwist(p % r * g2.generator, g1.a, g1.b).xy()
    require(image == (x.frobenius(), y.frobenius()), "Frobenius does not act on G2 as p")
    hard = hard_part(p, r, k, base.family, base.seed)
    if "c_power" not in pins or (pins.get("c_power") - hard.power) % r:
        pins.expect("c_power", hard.power)
    vector = _vector(pins, base, k)
    return PairingParameters(**vars(base), k=k, tower=tower, twist=twist, g2=g2, vector=vector, hard_part=hard)


def _pinned_tower(prime: Level, k: int, degree: int, entries: list[dict[str, Any]]) -> Level:
    level = prime
    for position, entry in enumerate(entries):
        n = entry["degree"]
        require(n > 1 and k % (level.dimension * n) == 0, f"its degrees must be above 1 and multiply to k = {k}")
        try:
            nonresidue = pinned_element(level, entry["nonresidue"])
            level = level.extension(n, nonresidue, entry.get("linear", 0))
            if level.is_binomial:
                require(
                    binomial_is_irreducible(nonresidue, n),
                    f"X^{n} - nonresidue is reducible, so it is no field",
                )
            absolute(level)
        except CheckError as error:
            raise CheckError(f"at level {position + 1}, {error}") from None
    require(level.dimension == k, f"its degrees must multiply to k = {k}")
    require(level.subfield(k // degree), f"it needs a level of degree {k // degree}, for the twist to lie over")
    above = _level_over_twist(level, degree)
    require(
        above.is_binomial and binomial_is_irreducible(above.tail[0], degree),
        f"X^{degree} minus the nonresidue over the twist's field must be irreducible",
    )
    return level


def _level_over_twist(tower: Level, degree: int) -> Level:
    return next(level for level in tower.levels[1:] if level.base.dimension * degree == tower.dimension)


def _twist(pins: Pins, base: Parameters, tower: Level, degree: int) -> tuple[Twist, Group]:
    nonresidue = _level_over_twist(tower, degree).tail[0]

    def accept_root(coefficients: list[int]) -> Constant:
        root = pinned_element(tower, coefficients)
        require(root**degree == tower.constant(nonresidue), f"root^{degree} must be the nonresidue over the twist")
        return root

    root = pins.choose("twist.root", accept_root, lambda: default_root(nonresidue, degree, tower))
    # Both types of a quadratic twist are the same curve, so either may be pinned.
    for kind in "MD" if pins.get("twist.type") == "M" else "DM":
        twist = Twist(degree, kind, root)
        a, b = twist.coefficients(base.g1.a, base.g1.b)
        q = base.p**a.level.dimension
        if degree == 2:
            order = q + 1 + int(lucas_number2(a.level.dimension, base.trace, base.p))
        else:
            order = int(sage_curve(a, b).cardinality_pari())
        if order % base.r == 0:
            pins.expect("twist.type", kind)
            return twist, derive_group(pins, "g2", pins.expect("twist.a", a), pins.expect("twist.b", b), order, base.r)
    raise CheckError("neither twist has a point of order r")


def _vector(pins: Pins, base: Parameters, k: int) -> tuple[int, ...] | None:
    def accept(vector: list[int]) -> tuple[int, ...]:
        require(tate_power(vector, base.p, base.r, k), "its pairing is degenerate")
        return tuple(vector)

    def default() -> tuple[int, ...] | None:
        if base.family is not None:
            vector = tuple(int(c(ZZ(base.seed))) for c in family_vector(base.family))
            if tate_power(vector, base.p, base.r, k):
                return vector
        return lattice_vector(base.p, base.r, k)

    if "optimal_ate" in pins and pins.get("optimal_ate") is None:
        return None
    return pins.choose("optimal_ate.vector", accept, default)
