"""Sections 1 and 2: signs, square roots, Miller's algorithm, Lucas sequences and three protocols."""

from itertools import product
from typing import Any

from sage.all import prime_range

from ... import xonly
from ...pairings import _xonly_steps as steps
from ...pairings._xonly_roots import WIDTH, windowed_power
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from ._common import miller, pari_pairing, sample, untwisted, variables
from ._costs import E1


@claim(
    "galbraith-lin.section-1",
    r"For even $k$ the inverse of a pairing value $z$ is its conjugate over the subfield of index $2$, so the trace "
    r"$z + z^{-1}$ is the same for $\pm P$ and $\pm Q$.",
    HOLDS,
    "sampled",
)
def _signs(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    z = pari_pairing(curve, P, Q)
    check.equal(z.frobenius(curve.k // 2), 1 / z, "the conjugate is the inverse")
    for s, t in product((1, -1), repeat=2):
        e = pari_pairing(curve, s * P, t * Q)
        check.equal(e + 1 / e, z + 1 / z, "PARI's pairing has one trace for all four signs", signs=(s, t))


@claim(
    "galbraith-lin.section-2.1",
    r"If $p \equiv 3 \pmod{4}$, then $a^{(p + 1)/4}$ is a square root of any square $a$ modulo $p$.",
    HOLDS,
    "sampled",
)
def _square_roots(check: Check, limit: int = 200) -> None:
    for p in (int(p) for p in prime_range(limit) if p % 4 == 3):
        for a in {x * x % p for x in range(p)}:
            root = windowed_power(a, (p + 1) // 4, WIDTH)
            check.equal(root**2 % p, a, "every square, for each such prime below the limit", p=p)


@claim(
    "galbraith-lin.algorithm-1",
    r"Miller's algorithm gives $f_{n,P}(Q)$. The Tate pairing is its power by $(q^k - 1)/n$, and the Weil pairing is "
    r"$(-1)^n f_{n,P}(Q)/f_{n,Q}(P)$.",
    HOLDS,
    "sampled",
    printed=miller,
)
def _miller(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    first, second = untwisted(curve, P, Q)
    f, h = miller(curve.r, first, second), miller(curve.r, second, first)
    check.equal(f ** ((curve.p**curve.k - 1) // curve.r), pari_pairing(curve, P, Q), "the Tate pairing is PARI's")
    check.equal(-f / h, pari_pairing(curve, P, Q, "weil"), "the Weil pairing is PARI's")


@claim(
    "galbraith-lin.lemma-1",
    r"For $z$ of norm $1$, the traces $V_i$ of $z^i$ satisfy $V_0 = 2$, $V_{i+1} = V_1 V_i - V_{i-1}$, "
    r"$V_{2i} = V_i^2 - 2$ and $V_{2i+1} = V_i V_{i+1} - V_1$.",
    HOLDS,
    "identity",
    printed=xonly.lucas,
)
def _lucas(check: Check) -> None:
    z, w = variables("z w")

    def V(times: int, plus: int) -> Any:
        return w**times * z**plus + w**-times * z**-plus

    check.equal(V(0, 1) * V(1, 0) - V(1, -1), V(1, 1), "the three-term recurrence, with $w = z^i$ free")
    check.equal([V(1, 0) ** 2 - 2, V(1, 0) * V(1, 1) - V(0, 1)], [V(2, 0), V(2, 1)], "the two doubling rules")
    for bit in (0, 1):
        step = steps.lucas_step(bit, V(0, 1), steps.Neighbours(V(1, 0), V(1, 1)))
        check.equal(step, (V(2, bit), V(2, bit + 1)), "the library's ladder step")
    check.equal(xonly.lucas(V(0, 1), 0), 2, "its start")


@claim(
    "galbraith-lin.section-2.4-joux",
    r"In Joux's key exchange the parties can send x-coordinates only, and share the trace of $e(P, Q)^{abc}$.",
    HOLDS,
    "sampled",
)
def _joux(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    a, b, c = (check.random.randrange(1, curve.r) for _ in range(3))
    key = pari_pairing(curve, P, Q) ** (a * b * c)
    for own, first, second in ((a, b, c), (b, c, a), (c, a, b)):
        received = xonly.multiple(curve, first, P[0]), xonly.multiple(curve, second, Q[0], "g2")
        check.equal(xonly.lucas(xonly.trace(curve, *received), own), key + 1 / key, "each party gets the key")


@claim(
    "galbraith-lin.section-2.4-bls",
    r"A BLS signature can be the x-coordinate of $[a]H(m)$, verified by comparing the traces of two pairings.",
    HOLDS,
    "sampled",
)
def _bls(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    hashed, Q = sample(check, curve, P, Q)
    a = check.random.randrange(1, (curve.r - 1) // 2)
    expected = xonly.trace(curve, hashed[0], xonly.multiple(curve, a, Q[0], "g2"))
    right, wrong = (xonly.trace(curve, xonly.multiple(curve, key, hashed[0]), Q[0]) for key in (a, a + 1))
    check.equal(right, expected, "the signature verifies")
    check.that(wrong != expected, "one made with another key does not")


@claim(
    "galbraith-lin.section-2.4-kem",
    r"In the Sakai-Kasahara KEM the sender masks with $e(P, Q)$, and the receiver unmasks with $e(U, D)$, where "
    r"$U = [r(s + h)]P$ and $D = [(s + h)^{-1}]Q$.",
    FAILS,
    "sampled",
    repair=r"The sender masks with $e(P, Q)^r$.",
)
def _kem(check: Check, curve: Any = E1, P: Any = None, Q: Any = None) -> None:
    P, Q = sample(check, curve, P, Q)
    r, s_plus_h = check.random.randrange(2, curve.r), check.random.randrange(1, curve.r)
    received = pari_pairing(curve, r * s_plus_h * P, pow(s_plus_h, -1, int(curve.r)) * Q)
    check.that(pari_pairing(curve, P, Q) == received, "the masks agree", r=r)
    check.repaired.equal(pari_pairing(curve, P, Q) ** r, received, "the masks agree")
