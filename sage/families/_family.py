r"""
Polynomial families of pairing-friendly curves.

EXAMPLES::

    sage: from pairforge.families._family import FAMILIES, find_family
    sage: FAMILIES["bn"].at(1)
    (103, 97, 7)
    sage: find_family("KSS-16").seed_classes()
    (70, [25, 45])
"""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from math import gcd, lcm
from typing import Any

from sage.all import QQ, ZZ, PolynomialRing, cyclotomic_polynomial, pari

from .._errors import CheckError, InputError, require
from .._expression import check_polynomial_size, coefficient_bits, folded, parse_polynomial, quoted, suggestion
from ._classes import fixed_divisor, integral_classes, least_modulus
from ._cm import easy_factors, fundamental_part

RING = PolynomialRing(QQ, "u")
u = RING.gen()

MAX_K = 64
MAX_P_BITS = 4096


@dataclass(frozen=True, repr=False)
class Family:
    r"""
    A family of pairing-friendly curves, given by polynomials in the seed ``u``.

    Making one proves its identities in ``Q[u]``. Give it to :func:`curve` as ``{"family": F, "seed": n}``.

    INPUT:

    - ``name`` -- any name but that of a known family
    - ``p``, ``r``, ``trace`` -- polynomials over Q in one variable, as Sage's or as text. A constant that
      divides ``r`` at every usable seed is removed
    - ``k``, ``discriminant`` -- (optional) derived, and checked if given. The curves have CM discriminant
      ``-discriminant``; it is ``None`` if that depends on the seed
    - ``loop_position`` -- (default: 0) the power of ``p`` that gets the long coefficient of the optimal
      vector, where there is a choice
    - ``library_power`` -- (optional) a polynomial: the ``c_power`` that other libraries use

    EXAMPLES::

        sage: import pairforge
        sage: F = pairforge.Family("mnt6", p="4u^2 + 1", r="4u^2 - 2u + 1", trace="2u + 1"); F
        mnt6: a family with k = 6, rho = 1 and a discriminant for each seed
        sage: pairforge.curve({"family": F, "seed": 7})
        Traceback (most recent call last):
        ...
        InputError: the seed 7 gives no mnt6 curve: r is composite; ...
        sage: pairforge.curve({"family": F, "seed": 3})
        mnt6-6: a mnt6 curve with k = 6, p of 6 bits and r of 5 bits
        sage: pairforge.Family("slip", p="4u^2 + 1", r="4u^2 + 2u + 1", trace="2u + 1")
        Traceback (most recent call last):
        ...
        CheckError: r(u) does not divide p(u) + 1 - trace(u)
    """

    name: str
    _: KW_ONLY
    p: Any
    r: Any
    trace: Any
    k: Any = None
    discriminant: Any = None
    loop_position: int = 0
    library_power: Any = None

    def __post_init__(self) -> None:
        values = vars(self)
        values["name"] = checked_name("a family's name", self.name)
        for key in ("p", "r", "trace", *(() if self.library_power is None else ("library_power",))):
            values[key] = polynomial(key, values[key])
        for key in ("p", "r"):
            if values[key].degree() < 1 or values[key].leading_coefficient() < 0:
                raise InputError(f"{key}(u) must not be constant, and must have a positive leading coefficient")
        k, discriminant = self._prove()
        require(self.k in (None, k), f"k is wrong: it must be {k}")
        require(self.discriminant in (None, discriminant), f"discriminant is wrong: it must be {discriminant}")
        values.update(k=k, discriminant=discriminant)
        for key in ("p", "r"):
            if not values[key].is_irreducible():
                raise InputError(f"{key}(u) is reducible, so its values are not prime")
        modulus, classes = self._classes_for_p()
        values["r"] /= ZZ(gcd(*(fixed_divisor(self.r, modulus, c) for c in classes)))

    def __repr__(self) -> str:
        cm = f"discriminant -{self.discriminant}" if self.discriminant else "a discriminant for each seed"
        return f"{self.name}: a family with k = {self.k}, rho = {self.p.degree() / self.r.degree()} and {cm}"

    def _prove(self) -> tuple[int, int | None]:
        """Check the identities in ``Q[u]`` that make this a family, and return ``k`` and the discriminant."""
        require((self.p + 1 - self.trace) % self.r == 0, "r(u) does not divide p(u) + 1 - trace(u)")
        k = _order(self.trace - 1, self.r)
        norm = 4 * self.p - self.trace**2
        require(norm.degree() % 2 == 1 or norm.leading_coefficient() > 0, "4 p(u) - trace(u)^2 is not positive")
        if not norm.monic().is_square():
            return k, None
        leading = norm.leading_coefficient()
        return k, fundamental_part(4 * int(leading.numerator() * leading.denominator()))

    def _classes_for_p(self) -> tuple[int, list[int]]:
        """The classes on which the three values are integers, and ``p`` has no fixed divisor."""
        period, integral = integral_classes([self.p, self.r, self.trace])
        modulus = lcm(period, 2)
        lifts = (lift for c in integral for lift in range(c, modulus, period))
        classes = [c for c in lifts if fixed_divisor(self.p, modulus, c) == 1]
        if not classes:
            cause = "p(u) always has a fixed divisor" if integral else "p, r and the trace are never all integers"
            raise InputError(f"no seed gives a {self.name} curve: {cause}")
        return modulus, classes

    @cached_property
    def _classes(self) -> tuple[int, list[int]]:
        modulus, classes = self._classes_for_p()
        return least_modulus(modulus, [c for c in classes if fixed_divisor(self.r, modulus, c) == 1] or classes)

    def seed_classes(self) -> tuple[int, list[int]]:
        r"""
        Return a modulus, and the classes of seeds that can give a curve.

        On them ``p``, ``r`` and the trace are integers, and no prime divides ``p`` or ``r`` throughout.

        EXAMPLES::

            sage: import pairforge
            sage: u = polygen(QQ)
            sage: r = u^4 - u^2 + 1
            sage: pairforge.Family("mine", p=(u - 1)^2 * r / 3 + u, r=r, trace=u + 1).seed_classes()
            (3, [1])
        """
        return self._classes[0], list(self._classes[1])

    def at(self, seed: int, r: int | None = None) -> tuple[int, int, int]:
        r"""
        Return ``p``, ``r`` and the trace for a seed, or raise :class:`InputError` with the reason why not.

        INPUT:

        - ``seed`` -- an integer
        - ``r`` -- (optional) a prime factor of ``r(seed)``, to use in its place

        EXAMPLES::

            sage: import pairforge
            sage: F = pairforge.Family("mnt6", p="4u^2 + 1", r="4u^2 - 2u + 1", trace="2u + 1")
            sage: F.at(3), F.at(7, r=61)
            ((37, 31, 7), (197, 61, 15))
        """
        if seed not in ZZ or isinstance(seed, float):
            raise InputError(f"a seed must be an integer, not {quoted(seed)}")
        # Sage crashes when a polynomial over Q is evaluated at a large Python int.
        n = ZZ(seed)
        if (n.nbits() - 1) * self.p.degree() > 2 * MAX_P_BITS or self.p(n).ceil().nbits() > MAX_P_BITS:
            raise InputError(f"this seed of {n.nbits()} bits is too large: p may have at most {MAX_P_BITS} bits")
        values = [f(n) for f in (self.p, self.r, self.trace)]
        refusal = f"the seed {n} gives no {self.name} curve"
        if all(value in ZZ for value in values):
            p, order, trace = map(ZZ, values)
            if r and order % r == 0 and ZZ(r).is_pseudoprime():
                order = ZZ(r)
            composite = [name for name, value in (("p", p), ("r", order)) if not value.is_pseudoprime()]
            if not composite and min(p, order) > 3 and p != order and trace**2 < 4 * p:
                return int(p), int(order), int(trace)
        modulus, classes = self._classes
        if n % modulus not in classes:
            listed = " or ".join(map(str, classes[:32])) + (" or ..." if classes[32:] else "")
            raise InputError(f"{refusal}: it is {n % modulus} mod {modulus}, and must be {listed} mod {modulus}")
        if not composite or min(p, order) < 2:
            raise InputError(f"{refusal}: p = {p}, r = {order} and the trace {trace} are degenerate")
        if composite == ["r"] and (factor := large_prime_factor(order)) and factor**2 > order:
            raise InputError(f"{refusal}: r is composite; to use its large prime factor, pin r = {factor}")
        raise InputError(f"{refusal}: {' and '.join(composite)} {'are' if composite[1:] else 'is'} composite")

    def _seeds_where(self, key: str, value: int) -> list[int]:
        """The seeds at which ``p``, ``r`` or ``trace`` has this value."""
        f = getattr(self, key) - ZZ(value)
        return sorted(int(root) for root in pari.nfroots(None, f) if root.type() == "t_INT") if f.degree() > 0 else []


def polynomial(key: str, value: Any) -> Any:
    """A user's polynomial, in our ring."""
    try:
        if isinstance(value, str):
            return parse_polynomial(value, RING)
        if hasattr(value, "variables") and not hasattr(value, "is_gen"):
            return parse_polynomial(str(value), RING)
        coefficients = value.list() if hasattr(value, "is_gen") else [value]
        if not all(type(c) is int or getattr(c, "parent", tuple)() in (ZZ, QQ) for c in coefficients):
            raise InputError(f"it must be text or a polynomial over Q, not {quoted(value)}")
        result = RING(coefficients)
        check_polynomial_size(result.degree(), coefficient_bits(result))
        return result
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def checked_name(key: str, value: Any) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= 100 or not value.strip().isprintable():
        raise InputError(f"{key} must be one line of text, of at most 100 characters, not {quoted(value)}")
    return value.strip()


def large_prime_factor(n: int) -> int | None:
    """The largest prime factor, if it is easy to find."""
    largest = easy_factors(n)[-1][0]
    return int(largest) if largest.is_pseudoprime() else None


def _order(f: Any, modulus: Any) -> int:
    """The ``k`` for which the modulus divides ``Phi_k(f)``."""
    # Powers over Q can grow enormous, so find the candidate modulo a prime, and prove only that.
    unit = f.denominator() * modulus.denominator() * modulus.numerator().leading_coefficient()
    prime = ZZ(2**60).next_prime()
    while unit % prime == 0:
        prime = prime.next_prime()
    image = (pari(f) * pari.Mod(1, prime)).Mod(pari(modulus) * pari.Mod(1, prime))
    k = next((k for k in range(1, MAX_K + 1) if image**k == 1), None)
    if k is None or cyclotomic_polynomial(k)(RING.quotient(modulus)(f)) != 0:
        raise CheckError(f"r(u) divides Phi_k(trace(u) - 1) for no embedding degree k up to {MAX_K}")
    return k


def _bls(k: int) -> Family:
    """Barreto, Lynn and Scott (SCN 2002)."""
    r = cyclotomic_polynomial(k)(u)
    return Family(f"bls{k}", p=(u - 1) ** 2 * r / 3 + u, r=r, trace=u + 1, k=k, library_power=3)


FAMILIES = {
    family.name: family
    for family in (
        # Barreto and Naehrig (SAC 2005). The power is that of Fuentes-Castaneda et al. (SAC 2011).
        Family(
            "bn",
            k=12,
            p=RING([1, 6, 24, 36, 36]),
            r=RING([1, 6, 18, 36, 36]),
            trace=6 * u**2 + 1,
            library_power=2 * u * (6 * u**2 + 3 * u + 1),
        ),
        _bls(12),
        _bls(24),
        _bls(48),
        # Kachisa, Schaefer and Scott (Pairing 2008).
        Family(
            "kss16",
            k=16,
            p=RING([3125, 2398, 625, 0, 240, 152, 48, 0, 5, 2, 1]) / 980,
            r=(u**8 + 48 * u**4 + 625) / 61250,
            trace=(2 * u**5 + 41 * u + 35) / 35,
            loop_position=3,
        ),
        Family(
            "kss18",
            k=18,
            p=RING([2401, 1763, 343, 259, 188, 37, 7, 5, 1]) / 21,
            r=(u**6 + 37 * u**3 + 343) / 343,
            trace=(u**4 + 16 * u + 7) / 7,
        ),
        # Freeman (ANTS 2006). Each seed has its own discriminant.
        Family(
            "freeman",
            k=10,
            p=RING([3, 10, 25, 25, 25]),
            r=RING([1, 5, 15, 25, 25]),
            trace=10 * u**2 + 5 * u + 3,
            loop_position=3,
        ),
        # Construction 6.6 of Freeman, Scott and Teske, as in Example 5 of Kanayama, Teruya and Okamoto.
        Family("fst6", k=6, p=RING([1, 3, 3, 9, 27]), r=9 * u**2 + 3 * u + 1, trace=3 * u + 2),
    )
}
_ALIASES = {"barretonaehrig": "bn", "bn12": "bn", "freeman10": "freeman", "kanayama": "fst6", "kanayama6": "fst6"}


def known_family(name: str) -> Family | None:
    return FAMILIES.get(_ALIASES.get(folded(name), folded(name)))


def find_family(family: str | Family) -> Family:
    """The family itself, or the known one of this name as people type it."""
    found = family if isinstance(family, Family) else known_family(str(family))
    if found is None:
        raise InputError(
            f"unknown family {quoted(family)}{suggestion(str(family), FAMILIES)}: "
            f"the families are {', '.join(FAMILIES)}, and a curve file can define another by its polynomials"
        )
    return found
