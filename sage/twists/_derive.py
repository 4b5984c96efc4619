r"""
From pins to parameters: the curve over Fp, its generator and its endomorphism.

EXAMPLES::

    sage: from pairforge.twists._derive import derive
    sage: from pairforge.twists._pins import Pins
    sage: parameters = derive(Pins({"family": "bn", "seed": int(1)}))
    sage: parameters.g1.curve
    Elliptic Curve defined by y^2 = x^3 + 5 over Finite Field of size 103
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from sage.all import GF, ZZ

from .._errors import InputError
from .._expression import MAX_BITS
from ..families._cm import cm_equation, has_trace
from ..families._family import MAX_K
from ..fields._tower import Level
from ._curve_file import catalogue, catalogue_name, primes_of, read_curve
from ._derive_groups import derive_group
from ._derive_order import Order, derive_order, equations_through_g1
from ._derive_pairing import derive_pairing
from ._derive_subgroups import audit_subgroups
from ._group import Group
from ._parameters import Glv, Parameters, record
from ._pins import Pins, distance, show

_PAIRING_KEYS = ("tower", "twist", "g2", "optimal_ate", "gt_generator", "c_power")


def derive(pins: Pins) -> Parameters:
    """Derive what is not pinned. Wrong pins are left in ``pins``, for the caller to settle."""
    order = _order(pins)
    family, seed, p, r, trace = order
    k = _embedding_degree(pins, p, r)
    prime = Level.prime_field(p)
    a, b = (prime.constant(value).named(key) for key, value in zip("ab", _equation(pins, p, trace)))
    g1 = derive_group(pins, "g1", a, b, p + 1 - trace, r)
    name = pins.get("name") or f"{family.name if family else 'curve'}-{p.bit_length()}"
    parameters = Parameters(name, family, seed, p, r, trace, g1, _glv(pins, g1))
    if k:
        parameters = derive_pairing(pins, parameters, k)
    else:
        for key in pins.entries:
            if key.split(".")[0] in _PAIRING_KEYS and key in pins:
                pins.refuse(key.split(".")[0], "it must be null, as the curve has no usable pairing")
    if "name" not in pins and pins.standard and _follows(parameters, pins.standard):
        parameters = replace(parameters, name=pins.standard["name"])
    audit_subgroups(pins, parameters)
    return parameters


def _order(pins: Pins) -> Order:
    """Find the curve, and the catalogue's entry for it. A name decides only where the numbers do not."""
    name = catalogue_name(pins.get("name") or "")
    if name and "seed" not in pins and "p" not in pins:
        for key, value in read_curve(name).items():
            if key in ("family", "seed", "p", "r") and key not in pins:
                pins.entries[key] = value
    listed = _listed().get((pins.get("p"), pins.get("r")))
    if listed and "family" not in catalogue()[listed] and "trace" not in pins:
        pins.entries["trace"] = derive_order(Pins(read_curve(listed))).trace
    order = derive_order(pins)
    if listed := _listed().get((order.p, order.r)):
        pins.standard = read_curve(listed)
    return order


@cache
def _listed() -> dict[tuple[int, int], str]:
    """The catalogue's names, by ``p`` and ``r``."""
    return {primes_of(read_curve(name)): name for name in catalogue()}


def _follows(parameters: Parameters, standard: Any) -> bool:
    """Whether the curve has every choice of the catalogue's entry."""
    ours = read_curve(record(parameters, None))

    def reduced(value: Any) -> Any:
        if isinstance(value, dict | list):
            return [reduced(x) for x in (value.values() if isinstance(value, dict) else value)]
        return value % parameters.p if isinstance(value, int) else value

    return all(reduced(ours.get(key)) == reduced(value) for key, value in standard.items() if key != "name")


def _embedding_degree(pins: Pins, p: int, r: int) -> int | None:
    """None where the pairing is out of reach, or the user has declined one that we cannot compute."""
    k = next((k for k in range(1, MAX_K + 1) if pow(p, k, r) == 1), None)
    pinned = pins.get("k")
    if k is None and pinned and MAX_K < pinned < r and pow(p, pinned, r) == 1:
        k = pinned
    if k and (k % 2 or k > MAX_K or k * p.bit_length() > MAX_BITS):
        if pins.is_null("k"):
            return None
        raise InputError(
            f"the embedding degree is {show(k)}, but pairings need an even k of at most {MAX_K}, and p^k of at most "
            f'{MAX_BITS} bits. For G1 alone, pin k = "null"'
        )
    return pins.expect("k", k)


def _equation(pins: Pins, p: int, trace: int) -> tuple[int, int]:
    """The pinned equation if it has this trace; else the one that the pinned generator or the catalogue suggests."""
    pinned = pins.get("a"), pins.get("b")

    def kept(equation: tuple[int, int]) -> int:
        return sum(x is not None and (x - y) % p == 0 for x, y in zip(pinned, equation))

    def is_small(values: Sequence[int], limit: int = 2**16) -> bool:
        return all(min(x % p, -x % p) < limit for x in values)

    def fitting(*equations: tuple[int, int]) -> list[tuple[int, int]]:
        return [equation for equation in equations if has_trace(p, trace, *equation)]

    # With a = 0 or b = 0, a mistyped point often lies on some right curve, but hardly on one with small coefficients.
    options = fitting(*(equation for equation in equations_through_g1(pins, p) if all(equation) or is_small(equation)))
    as_pinned = fitting((pinned[0] or 0, pinned[1] or 0))
    if as_pinned and not (options and is_small(options[0]) and not is_small(pins.get("g1.y"), 2**32)):
        return as_pinned[0]
    if pins.standard:
        options.append((pins.standard.get("a", 0), pins.standard.get("b", 0)))
    given = len(pinned) - pinned.count(None)
    if not options or (given == 1 and not any(map(kept, options))):
        try:
            options.append(cm_equation(p, trace, *pinned))
        except InputError:
            if given == 2:
                pins.refuse("a or b", "that curve does not have p + 1 - trace points")
                pins.settle()
            if not options:
                raise
    equation = max(options, key=kept)
    for key, given_value, value in zip("ab", pinned, equation):
        if given_value is not None and (given_value - value) % p:
            shown = show(Level.prime_field(p).constant(value))[1:-1]
            cause = "g1 is not on that curve" if as_pinned else "that curve does not have p + 1 - trace points"
            pins.refuse(key, f"{cause}; {shown} would do" if value else "it must be 0")
            if value:
                pins.guess(key)
    return equation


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

    beta, eigenvalue = pins.get("glv.beta"), pins.get("glv.lambda")
    if beta is None and eigenvalue is None:
        eigenvalue = pins.standard.get("glv.lambda")

    def errors(pair: Glv) -> list[int]:
        """An exact match counts most, and beta before lambda."""
        gaps = [0 if x is None else distance([x], [y], m) for x, y, m in zip((beta, eigenvalue), pair, (p, r))]
        return [sum(map(bool, gaps)), bool(gaps[0]), sum(gaps)]

    chosen = min(pairs, key=errors)
    (other,) = (pair for pair in pairs if pair != chosen)
    if beta is not None and (beta - chosen.beta) % p:
        pins.refuse("glv.beta", f"it must be {show(chosen.beta)}, for lambda = {show(chosen.eigenvalue)}")
    if eigenvalue is not None and (eigenvalue - chosen.eigenvalue) % r:
        pins.refuse("glv.lambda", f"it must be {show(chosen.eigenvalue)}, for beta = {show(chosen.beta)}")
        if (eigenvalue - other.eigenvalue) % r == 0:
            pins.advise("glv.lambda", f"to keep it, glv.beta must be {show(other.beta)}")
    return chosen


def _roots_of_unity(prime: int, order: int) -> list[int]:
    """The two primitive cube or fourth roots of 1."""
    root = GF(prime, proof=False)(-3 if order == 3 else -1).sqrt()
    return [int(ZZ((x - 1) / 2 if order == 3 else x)) for x in (root, -root)]
