r"""
From pins to ``p``, ``r`` and the trace: by a family's seed where there is one, else from the numbers themselves.

EXAMPLES::

    sage: from pairforge.twists._derive_order import derive_order
    sage: from pairforge.twists._pins import Pins
    sage: derive_order(Pins({"p": int(103), "r": int(97)}))
    Order(family=bn: ..., seed=1, p=103, r=97, trace=7)
    sage: derive_order(Pins({"p": int(1019), "a": int(1), "b": int(0)}))
    Order(family=None, seed=None, p=1019, r=17, trace=0)
"""

from collections.abc import Iterator
from contextlib import suppress
from math import isqrt
from typing import NamedTuple

from sage.all import ZZ, pari

from .._errors import CheckError, InputError
from ..families._cm import count_trace, has_trace, is_singular
from ..families._family import FAMILIES, MAX_P_BITS, Family, large_prime_factor
from ._curve_file import pinned_family
from ._pins import Pins

#: Counting the points of a general curve takes under a second up to the first size, and minutes at the second.
_QUICK_COUNT_BITS = 160
MAX_COUNT_BITS = 640
_MAX_HASSE_TRACES = 64
_NEEDED = "a curve needs a family and a seed; or p, a and b; or p and the trace"


class Order(NamedTuple):
    """The curve over Fp has ``p + 1 - trace`` points, which the prime ``r`` divides."""

    family: Family | None
    seed: int | None
    p: int
    r: int
    trace: int


def derive_order(pins: Pins) -> Order:
    for key in ("p", "r", "trace"):
        if key in pins and pins.get(key).bit_length() > MAX_P_BITS:
            raise InputError(f"{key} may have at most {MAX_P_BITS} bits")
    family = pinned_family(pins.entries)
    if family is not None or "seed" in pins:
        order = _in_family(pins, family)
    else:
        order = (not pins.is_null("family") and _recognised(pins)) or _from_numbers(pins)
    if family not in (None, order.family) and order.family:
        pins.refuse("family", f"it must be {order.family.name}")
    for key in ("seed", "p", "r", "trace"):
        pins.expect(key, getattr(order, key))
    return order


def _members(pins: Pins, family: Family, keys: tuple[str, ...]) -> Iterator[Order]:
    """The family's curves that agree with any of these pins."""
    for key in filter(pins.__contains__, keys):
        for seed in [pins.get(key)] if key == "seed" else family._seeds_where(key, pins.get(key)):
            with suppress(InputError):
                yield Order(family, seed, *family.at(seed, pins.get("r")))


def _agreement(pins: Pins, order: Order) -> int:
    return sum(pins.get(key) == getattr(order, key) for key in ("seed", "p", "r", "trace"))


def _in_family(pins: Pins, family: Family | None) -> Order:
    """The curve that most pins agree on, so that a slip in the seed or the family is named like any other."""
    keys = ("seed", "p", "r", "trace")
    found = [x for f in ([family] if family else FAMILIES.values()) for x in _members(pins, f, keys)]
    if family and not any(order.p == pins.get("p") for order in found):
        others = (x for f in FAMILIES.values() for x in _members(pins, f, ("p",)))
        found += [order for order in others if _agreement(pins, order) > 1]
    if not found:
        if family and "seed" in pins:
            family.at(pins.get("seed"), pins.get("r"))
        if family is None:
            raise InputError(f"this seed gives no curve in any family of {', '.join(FAMILIES)}: name its family")
        if not (given := [key for key in keys if key in pins]):
            raise InputError(f"the family {family.name} needs a seed, or p or r")
        raise InputError(f"no seed of the family {family.name} gives a curve with this {' or '.join(given)}")
    score = {order: _agreement(pins, order) + (order.family == family) for order in found}
    best = [order for order in score if score[order] == max(score.values())]
    if best[1:] and (family is None or "seed" not in pins):
        choices = " and ".join(f"{order.family.name}:{order.seed}" for order in best if order.family)
        raise InputError(f"these pins fit {choices}: give both the family and the seed")
    return best[0]


def _recognised(pins: Pins) -> Order | None:
    """The curve of a known family that has this ``p``, or this ``r``, unless the pins describe another."""
    a, b, r, trace = map(pins.get, ("a", "b", "r", "trace"))
    for family in FAMILIES.values():
        for order in _members(pins, family, ("p",) if "p" in pins else ("r",)):
            # A large r leaves room for one trace only.
            forced = r == order.r and (r * r > 16 * order.p or trace == order.trace)
            fits = None in (a, b) or has_trace(order.p, order.trace, a, b)
            if forced or (fits and trace in (None, order.trace) and (r in (None, order.r) or not _is_prime(r))):
                return order
    return None


def _is_prime(n: int) -> bool:
    return bool(ZZ(n).is_pseudoprime())


def _from_numbers(pins: Pins) -> Order:
    p, r, trace, cofactor = map(pins.get, ("p", "r", "trace", "g1.cofactor"))
    if None not in (r, trace, cofactor) and (p is None or not _is_prime(p)):
        implied = cofactor * r + trace - 1
        p = implied if implied.bit_length() <= MAX_P_BITS and _is_prime(implied) else p
    if p is None:
        raise InputError(_NEEDED)
    _require_prime("p", p)
    trace = _trace(pins, p)
    points = p + 1 - trace
    if r is None or not _is_prime(r) or points % r:
        by_cofactor = points // cofactor if cofactor and points % cofactor == 0 else 0
        right = by_cofactor if _is_prime(by_cofactor) else points > 1 and large_prime_factor(points)
        if r is not None and (not right or not ("trace" in pins or cofactor)):
            _require_prime("r", r, f"; the curve's order has the prime factor {hex(right)}" if right else "")
        if not right and r is None:
            raise InputError(f"the curve has {hex(points)} points, and no large prime factor is in reach: pin r")
        if not right:
            raise CheckError(f"r is wrong: it must divide the number of points, {hex(points)}")
        r = right
    _require_prime("r", r)
    if r == p:
        raise InputError("the curve is anomalous: it has p points, and its discrete logarithms are easy")
    return Order(None, None, p, r, trace)


def _require_prime(key: str, n: int, advice: str = "") -> None:
    if n < 5 or not _is_prime(n):
        raise InputError(f"{key} is composite{advice}" if n > 3 else f"{key} must be a prime of at least 5")


def _trace(pins: Pins, p: int) -> int:
    a, b, r, pinned, cofactor = map(pins.get, ("a", "b", "r", "trace", "g1.cofactor"))
    stated = [t for t in (pinned, r and cofactor and p + 1 - r * cofactor) if t is not None and t * t < 4 * p]
    hasse = _hasse_traces(p, r) if r and _is_prime(r) else None
    # What two pins agree on stands, even against the equation.
    agreed = [t for t in stated if hasse is not None and t in hasse] or [t for t in stated[1:] if t == pinned]
    if a is None or b is None:
        special = [t for t in _special_traces(p) if r and (p + 1 - t) % r == 0]
        for options in (agreed[:1], [t for t in stated if r and (p + 1 - t) % r == 0][:1], hasse or [], special):
            if len(options) == 1:
                return options[0]
        if stated:
            return stated[0]
        if pinned is not None:
            raise CheckError("trace is wrong: its square must be below 4p")
        if r is not None:
            _require_prime("r", r)
        raise InputError(f"these pins do not determine the number of points: {_NEEDED}")
    for trace in [*stated, *(hasse or ()), 0]:
        if has_trace(p, trace, a, b) and (not agreed or not r or (p + 1 - trace) % r == 0):
            return trace
    if agreed or (hasse and not hasse[1:] and _repairs_equation(pins, p, hasse[0])):
        return (agreed or hasse or [])[0]
    if is_singular(p, a, b):
        raise InputError("the equation is singular: 4a^3 + 27b^2 is 0 modulo p")
    if a % p and b % p and p.bit_length() > _QUICK_COUNT_BITS:
        if r is not None:
            _require_prime("r", r)
        if hasse is not None:
            raise CheckError("r, a or b is wrong: the curve has no point of order r")
        if p.bit_length() > MAX_COUNT_BITS:
            raise InputError(f"points are counted only for p of up to {MAX_COUNT_BITS} bits: pin the right trace")
    return count_trace(p, a, b)


def _repairs_equation(pins: Pins, p: int, trace: int) -> bool:
    return any(has_trace(p, trace, *equation) for equation in equations_through_g1(pins, p))


def equations_through_g1(pins: Pins, p: int) -> Iterator[tuple[int, int]]:
    """The equations that the pinned generator lies on, with one coefficient as pinned, or 0."""
    if "g1.x" in pins and "g1.y" in pins:
        x, y = pins.get("g1.x")[0], pins.get("g1.y")[0]
        for a in (pins.get("a") or 0, 0):
            yield a, (y**2 - x**3 - a * x) % p
        for b in (pins.get("b") or 0, 0) if x % p else ():
            yield (y**2 - x**3 - b) * pow(x, -1, p) % p, b


def _hasse_traces(p: int, r: int) -> list[int] | None:
    """All traces for which ``r`` divides the order, unless there are too many."""
    bound = isqrt(4 * p)
    if 2 * bound > _MAX_HASSE_TRACES * r:
        return None
    return list(range((p + 1 + bound) % r - bound, bound + 1, r))


def _special_traces(p: int) -> set[int]:
    """The traces of the curves with ``a = 0`` or ``b = 0``."""
    traces = {0} if p % 12 != 1 else set()
    for t, v in [map(int, found)] if (found := pari.qfbcornacchia(3, 4 * p)) else ():
        traces |= {t, (t + 3 * v) // 2, (t - 3 * v) // 2}
    for x, y in [map(int, found)] if (found := pari.qfbcornacchia(1, p)) else ():
        traces |= {2 * x, 2 * y}
    return traces | {-t for t in traces}
