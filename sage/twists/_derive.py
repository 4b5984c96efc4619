r"""
From pins to parameters: the curve over Fp, its generator and its endomorphism.

EXAMPLES::

    sage: from pairforge.twists._derive import derive
    sage: from pairforge.twists._pins import Pins
    sage: parameters = derive(Pins({"family": "bn", "seed": int(1)}))
    sage: parameters.g1.curve
    Elliptic Curve defined by y^2 = x^3 + 5 over Finite Field of size 103
"""

from itertools import count
from typing import Any

from sage.all import GF, ZZ

from .._errors import CheckError, InputError, require
from ..families._family import FAMILIES, Family
from ..fields._tower import Level
from ._derive_groups import derive_group
from ._derive_pairing import derive_pairing
from ._group import Group, sage_curve
from ._parameters import FORMAT, Glv, Parameters
from ._pins import Pins, show


def derive(pins: Pins) -> Parameters:
    """Derive what is not pinned. Wrong pins are left in ``pins``, for the caller to settle."""
    pins.expect("format", FORMAT)
    family, seed, p, r, trace, a, b = derive_equation(pins)
    prime = Level.prime_field(p)
    g1 = derive_group(pins, "g1", prime.constant(a).named("a"), prime.constant(b).named("b"), p + 1 - trace, r)
    name = pins.get("name") or f"{family.name if family else 'curve'}-{p.bit_length()}"
    base = Parameters(name, family, seed, p, r, trace, g1, _glv(pins, g1))
    k = pins.expect("k", next((k for k in range(1, 65) if pow(p, k, r) == 1), None))
    return derive_pairing(pins, base, k) if k else base


def derive_equation(pins: Pins) -> Any:
    if pins.get("family") is None:
        p, r, a, b = map(pins.get, "prab")
        prime = Level.prime_field(p)
        if r * r > 16 * p:
            trace = (p + 1 + r // 2) % r - r // 2
        else:
            trace = p + 1 - int(sage_curve(prime.constant(a), prime.constant(b)).cardinality_pari())
        return None, None, p, r, pins.expect("trace", trace), a, b
    family, seed = _family(pins), pins.get("seed")
    p, r, trace = (pins.expect(key, value) for key, value in zip(("p", "r", "trace"), family.at(seed)))
    if p < 5 or r < 5 or r == p or GF(r, proof=False)(p) ** family.k != 1:
        raise InputError(f"the seed {seed} gives no {family.name} curve: p = {p} and r = {r} are degenerate")
    prime = Level.prime_field(p)
    a, b = _equation(pins, prime, family, p + 1 - trace)
    return family, seed, p, r, trace, a, b


def _family(pins: Pins) -> Family:
    name = pins.get("family")
    if name is None or pins.get("seed") is None:
        raise InputError("a curve needs a family and a seed")
    if name not in FAMILIES:
        raise InputError(f"unknown family {name!r}: the families are {', '.join(FAMILIES)}")
    FAMILIES[name].prove()
    return FAMILIES[name]


def _equation(pins: Pins, prime: Level, family: Family, order: int) -> tuple[int, int]:
    """With discriminant 3 or 4 one coefficient is 0. The other is the least that gives this order."""
    zero, free = ("a", "b") if family.discriminant == 3 else ("b", "a")

    def equation(value: int) -> tuple[int, int]:
        return (0, value) if free == "b" else (value, 0)

    def fits(value: int) -> bool:
        return bool(value % prime.p) and sage_curve(*map(prime.constant, equation(value))).cardinality_pari() == order

    def least() -> int:
        return next(value for value in count(1) if fits(value))

    def accept(value: int) -> int:
        if not fits(value):
            raise CheckError(f"that curve does not have p + 1 - trace points; {least()} would do")
        return value

    pins.expect(zero, 0)
    return equation(pins.choose(free, accept, least))


def _glv(pins: Pins, g1: Group) -> Glv | None:
    """The matched constants of the extra automorphism. Unpinned, the smaller eigenvalue is chosen."""
    order = 3 if not g1.a else 4 if not g1.b else 0
    p, r = g1.level.p, g1.r
    if not order or p % order != 1 or r % order != 1:
        for key in ("glv.beta", "glv.lambda"):
            pins.expect(key, None)
        return None
    x, y = g1.generator.xy()
    pairs = sorted(
        (
            Glv(beta, eigenvalue)
            for eigenvalue in _roots_of_unity(r, order)
            for beta in _roots_of_unity(p, order)
            if (eigenvalue * g1.generator).xy() == ((beta * x, y) if order == 3 else (-x, beta * y))
        ),
        key=lambda pair: pair.eigenvalue,
    )

    def matching(position: int, modulus: int) -> Any:
        def accept(value: int) -> Glv:
            found = [pair for pair in pairs if pair[position] == value % modulus]
            require(found, f"it must be {' or '.join(show(pair[position]) for pair in pairs)}")
            return found[0]

        return accept

    if any(pair.beta == (pins.get("glv.beta") or 0) % p for pair in pairs):
        pairs = [matching(0, p)(pins.get("glv.beta"))]
    chosen = pins.choose("glv.lambda", matching(1, r), lambda: pairs[0])
    if "glv.lambda" in pins:
        pairs = [chosen]
    return pins.choose("glv.beta", matching(0, p), lambda: chosen)


def _roots_of_unity(prime: int, order: int) -> list[int]:
    """The two primitive cube or fourth roots of 1."""
    root = GF(prime, proof=False)(-3 if order == 3 else -1).sqrt()
    return [int(ZZ((x - 1) / 2 if order == 3 else x)) for x in (root, -root)]
