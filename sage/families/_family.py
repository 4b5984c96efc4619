r"""
Polynomial families of pairing-friendly curves.

EXAMPLES::

    sage: from pairforge.families._family import FAMILIES
    sage: FAMILIES["bn"].at(1)
    (103, 97, 7)
    sage: FAMILIES["kss16"].seed_classes()
    (70, [25, 45])
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sage.all import QQ, ZZ, PolynomialRing, cyclotomic_polynomial, lcm

from .._errors import InputError, require

RING = PolynomialRing(QQ, "u")
u = RING.gen()


@dataclass(frozen=True)
class Family:
    """
    ``p``, ``r`` and ``trace`` are in ``Q[u]``, and the curves have CM discriminant ``-discriminant``.

    The last two fields are conventions, and cannot be derived. Any rotation of an optimal vector is optimal:
    ``loop_position`` is the power of ``p`` that the literature gives the long coefficient. ``library_power``
    is the power of the exact pairing that other libraries return.
    """

    name: str
    k: int
    discriminant: int
    p: Any
    r: Any
    trace: Any
    loop_position: int = 0
    library_power: Any = None

    def prove(self) -> None:
        """Check the identities in ``Q[u]`` that make this a family."""
        require((self.p + 1 - self.trace) % self.r == 0, "r(u) does not divide p(u) + 1 - trace(u)")
        require(
            cyclotomic_polynomial(self.k)(self.trace - 1) % self.r == 0,
            f"r(u) does not divide Phi_{self.k}(trace(u) - 1), so the embedding degree is not {self.k}",
        )

    def seed_classes(self) -> tuple[int, list[int]]:
        """The least modulus, and the classes of seeds at which ``p``, ``r`` and the trace are integers."""
        polynomials = (self.p, self.r, self.trace)
        modulus, classes = 1, [0]
        for q, e in ZZ(lcm([f.denominator() for f in polynomials])).factor():
            good = {x for x in range(q**e) if all(f(x).valuation(q) >= 0 for f in polynomials)}
            period = next(q**i for i in range(e + 1) if all((x + q**i) % q**e in good for x in good))
            lifts = (c + modulus * i for c in classes for i in range(period))
            classes, modulus = [c for c in lifts if c % period in good], modulus * period
        return int(modulus), sorted(map(int, classes))

    def at(self, seed: int) -> tuple[int, int, int]:
        """``p``, ``r`` and the trace, or ``InputError`` with the reason why the seed gives no curve."""
        # Sage crashes when a polynomial over Q is evaluated at a large Python int.
        values = [f(ZZ(seed)) for f in (self.p, self.r, self.trace)]
        refusal = f"the seed {seed} gives no {self.name} curve"
        if any(value not in ZZ for value in values):
            modulus, classes = self.seed_classes()
            raise InputError(
                f"{refusal}: it is {seed % modulus} mod {modulus}, and must be "
                f"{' or '.join(map(str, classes))} mod {modulus}"
            )
        p, r, trace = map(ZZ, values)
        composite = [name for name, n in (("p", p), ("r", r)) if not n.is_pseudoprime()]
        if composite:
            verb = "are" if composite[1:] else "is"
            raise InputError(f"{refusal}: {' and '.join(composite)} {verb} composite")
        return int(p), int(r), int(trace)


def _bls(k: int) -> Family:
    """Barreto, Lynn and Scott (SCN 2002)."""
    r = cyclotomic_polynomial(k)(u)
    return Family(f"bls{k}", k, 3, (u - 1) ** 2 * r / 3 + u, r, u + 1, library_power=RING(3))


FAMILIES = {
    family.name: family
    for family in (
        # Barreto and Naehrig (SAC 2005). The power is that of Fuentes-Castaneda et al. (SAC 2011).
        Family(
            "bn",
            k=12,
            discriminant=3,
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
            discriminant=4,
            p=RING([3125, 2398, 625, 0, 240, 152, 48, 0, 5, 2, 1]) / 980,
            r=(u**8 + 48 * u**4 + 625) / 61250,
            trace=(2 * u**5 + 41 * u + 35) / 35,
            loop_position=3,
        ),
        Family(
            "kss18",
            k=18,
            discriminant=3,
            p=RING([2401, 1763, 343, 259, 188, 37, 7, 5, 1]) / 21,
            r=(u**6 + 37 * u**3 + 343) / 343,
            trace=(u**4 + 16 * u + 7) / 7,
        ),
    )
}
