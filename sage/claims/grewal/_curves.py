"""Section 2: BN curves and their pairing."""

from typing import Any

from sage.all import cyclotomic_polynomial

from ..._curve import Curve
from ...families._family import FAMILIES, u
from .._findings import HOLDS, Check
from .._registry import claim


@claim(
    "grewal.equation-1",
    r"""With $q = 36x^4 + 36x^3 + 24x^2 + 6x + 1$ and $n = 36x^4 + 36x^3 + 18x^2 + 6x + 1$, a curve with $n$ points
    over $\mathbb{F}_q$ has embedding degree 12.""",
    HOLDS,
    "identity",
)
def _family(check: Check) -> None:
    q, n = (36 * u**4 + 36 * u**3 + c * u**2 + 6 * u + 1 for c in (24, 18))
    check.equal((q, n), (FAMILIES["bn"].p, FAMILIES["bn"].r), "they are the library's polynomials")
    check.equal(cyclotomic_polynomial(12)(q) % n, 0, r"$n$ divides $\Phi_{12}(q)$")


@claim("grewal.equation-2", r"The optimal ate pairing is bilinear.", HOLDS, "sampled")
def _optimal_ate(check: Check, curve: Any = "bn:1", P: Any = None, Q: Any = None) -> None:
    C: Curve = curve
    check.needs(C.family == "bn", "a BN curve")
    check.equal(C.pairing(2 * P, 3 * Q), C.pairing(P, Q) ** 6, r"$e(2P, 3Q) = e(P, Q)^6$", P=P, Q=Q)
