"""From pins to the pairing's parameters: tower, twist, G2, optimal vector and hard part."""

from contextlib import suppress
from itertools import islice
from typing import Any

from sage.all import ZZ, euler_phi, lucas_number2

from .._errors import CheckError, InputError, require
from ..families._hard_part import HardPart, hard_part, with_power
from ..families._vector import family_vector, lattice_vector, tate_power
from ..fields._absolute import absolute
from ..fields._construct import binomial_is_irreducible, default_tower, nonresidues, tower_over, twist_field
from ..fields._element import Constant, as_constant
from ..fields._tower import Level
from ._derive_groups import derive_group
from ._group import Group, sage_curve
from ._parameters import PairingParameters, Parameters, level_entry
from ._pins import Pins, pinned_element, show
from ._twist import Twist, default_root, twist_degree

#: Half of all non-residues give each type.
_NONRESIDUES_TRIED = 40


def derive_pairing(pins: Pins, base: Parameters, k: int) -> PairingParameters:
    p, r, g1 = base.p, base.r, base.g1
    degree = pins.expect("twist.degree", twist_degree(p, k, g1.a.values[0], g1.b.values[0]))
    tower = _tower(pins, base, k, degree)
    twist, g2 = _twist(pins, base, tower, degree)
    x, y = twist.untwist(g2.generator, g1.a, g1.b).xy()
    image = twist.untwist(p % r * g2.generator, g1.a, g1.b).xy()
    require(image == (x.frobenius(), y.frobenius()), "Frobenius does not act on G2 as p")
    vector, hard = _vector(pins, base, k), _hard_part(pins, base, k)
    # A point that is r times another pairs to 1 as the argument of the other point's function.
    if (g1 if vector else g2).cofactor % r == 0:
        raise InputError("the pairing is degenerate, since r^2 divides the order of the curve or of its twist")
    return PairingParameters(**vars(base), k=k, tower=tower, twist=twist, g2=g2, vector=vector, hard_part=hard)


def _tower(pins: Pins, base: Parameters, k: int, degree: int) -> Level:
    prime = base.g1.level

    def default() -> Level:
        """Without a standard to follow, a pinned type chooses between the two kinds of non-residue."""
        if degree > 2 and (kind := pins.get("twist.type")) in ("D", "M"):
            for nonresidue in islice(nonresidues(twist_field(prime, k, degree), degree), _NONRESIDUES_TRIED):
                if _gives_twist(base, nonresidue, degree, kind):
                    return tower_over(nonresidue, degree)
        return default_tower(prime, k, degree)

    tower = pins.choose("tower", lambda levels: _pinned_tower(prime, k, degree, levels), default)
    if "tower" not in pins:
        return _tower_for_twist(pins, base, tower, degree) or tower
    levels = (level_entry(level) for level in tower.levels[1:])
    shown = [", ".join(f"{key} = {show(value)}" for key, value in entry.items()) for entry in levels]
    pins.advise("tower", f"[{', '.join(f'{{{entry}}}' for entry in shown)}] would do")
    return tower


def _tower_for_twist(pins: Pins, base: Parameters, tower: Level, degree: int) -> Level | None:
    """The tower that a pinned equation of a quartic or sextic twist comes from, unless it is the given one."""
    key, coefficient = ("twist.b", base.g1.b) if degree == 6 else ("twist.a", base.g1.a)
    usual = _level_over_twist(tower, degree).tail[0]
    if degree == 2 or key not in pins:
        return None
    with suppress(CheckError):
        pinned = pinned_element(usual.level, pins.get(key))
        require(pinned, "the twist is singular")
        options = {"D": as_constant(coefficient / pinned), "M": as_constant(pinned / coefficient)}
        kind = pins.get("twist.type")
        if kind not in options:
            kind = min(options, key=lambda kind: sum(map(abs, options[kind].signed())))
        if usual not in options.values() and _gives_twist(base, options[kind], degree, kind):
            return tower_over(usual.level.constant(options[kind].values), degree)
    return None


def _pinned_tower(prime: Level, k: int, degree: int, entries: list[dict[str, Any]]) -> Level:
    level = prime
    for position, entry in enumerate(entries):
        n = entry["degree"]
        require(1 < n <= k and k % (level.dimension * n) == 0, f"its degrees must be above 1 and multiply to k = {k}")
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


def _twisted(g1: Group, nonresidue: Constant, degree: int, kind: str) -> list[Constant]:
    """The twist's ``a`` and ``b``. Of a quartic or sextic twist, the one with a fractional power is 0."""
    factor = nonresidue if kind == "M" else as_constant(nonresidue.inverse())
    return [nonresidue.level.constant(as_constant(c * factor ** (n // degree))) for c, n in ((g1.a, 4), (g1.b, 6))]


def _gives_twist(base: Parameters, nonresidue: Constant, degree: int, kind: str) -> bool:
    """Whether this is a non-residue, and its twist of this type carries G2."""
    return (
        binomial_is_irreducible(nonresidue, degree)
        and _twist_order(base, _twisted(base.g1, nonresidue, degree, kind), degree) % base.r == 0
    )


def _twist_order(base: Parameters, equation: list[Constant], degree: int) -> int:
    a, b = equation
    if degree > 2:
        return int(sage_curve(a, b).cardinality_pari())
    return base.p**a.level.dimension + 1 + int(lucas_number2(a.level.dimension, base.trace, base.p))


def _twist(pins: Pins, base: Parameters, tower: Level, degree: int) -> tuple[Twist, Group]:
    nonresidue = _level_over_twist(tower, degree).tail[0]

    def accept_root(coefficients: list[int]) -> Constant:
        root = pinned_element(tower, coefficients)
        require(root**degree == tower.constant(nonresidue), f"root^{degree} must be the nonresidue over the twist")
        return root

    def agreement(kind: str) -> int:
        """Both types of a quadratic twist have the same order, so the pins choose."""
        pinned = (pins.get("twist.a"), pins.get("twist.b"))
        equal = (
            x and len(x) <= c.level.dimension and c.level.constant(x) == c for x, c in zip(pinned, equations[kind])
        )
        return 2 * sum(map(bool, equal)) + (pins.get("twist.type") == kind)

    root = pins.choose("twist.root", accept_root, lambda: default_root(nonresidue, degree, tower))
    pins.advise("twist.root", f"{show(root)} would do")
    equations = {kind: _twisted(base.g1, nonresidue, degree, kind) for kind in "DM"}
    for kind in sorted("DM", key=agreement, reverse=True):
        order = _twist_order(base, equations[kind], degree)
        if order % base.r == 0:
            twist = Twist(degree, pins.expect("twist.type", kind), root)
            if "tower" not in pins and pins.standard:
                pins.advise(
                    "twist.type", f"that is with the tower of {pins.standard['name']}, so pin yours if it differs"
                )
            a, b = twist.coefficients(base.g1.a, base.g1.b)
            return twist, derive_group(pins, "g2", pins.expect("twist.a", a), pins.expect("twist.b", b), order, base.r)
    raise CheckError("neither twist has a point of order r")


def _vector(pins: Pins, base: Parameters, k: int) -> tuple[int, ...] | None:
    def accept(vector: list[int]) -> tuple[int, ...]:
        require(len(vector) <= k, f"it may have at most k = {k} entries")
        require(max(map(abs, vector)) <= 2 * base.p, "its entries may not be larger than 2p")
        require(tate_power(vector, base.p, base.r, k), "its pairing is degenerate")
        return tuple(vector)

    def default() -> tuple[int, ...] | None:
        if euler_phi(k) == 1 or base.g1.cofactor % base.r == 0:
            return None
        if base.family is not None:
            vector = tuple(int(c(ZZ(base.seed))) for c in family_vector(base.family))
            if tate_power(vector, base.p, base.r, k):
                return vector
        return lattice_vector(base.p, base.r, k)

    if pins.is_null("optimal_ate") or pins.is_null("optimal_ate.vector"):
        return None
    vector = pins.choose("optimal_ate.vector", accept, default)
    pins.advise("optimal_ate.vector", f"{show(vector)} would do")
    return vector


def _hard_part(pins: Pins, base: Parameters, k: int) -> HardPart:
    """Where libraries agree on a power, it is the only right one. Elsewhere any that is prime to ``r`` is kept."""
    hard, pinned = hard_part(base.p, base.r, k, base.family, base.seed), pins.get("c_power")
    is_free = base.family is None or base.family.library_power is None
    if pinned is not None and pinned % base.r and (is_free or (pinned - hard.power) % base.r == 0):
        return with_power(hard, pinned, base.r)
    if pinned is not None:
        pins.refuse("c_power", f"it must be {'prime to r, such as ' if is_free else ''}{show(hard.power)}")
    return hard
