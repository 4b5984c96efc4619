"""Section 6: the paper's four curves, and how its pairings and multiples are formed on them."""

from functools import partial
from typing import Any

from sage.all import GF, ZZ, EllipticCurve, polygen

from ..._curve import curve as derived
from ...families._digits import weight
from ...nets._multiply import multiply
from ...nets._net import EllipticNet
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import Textbook, variables
from ._recurrences import multiple
from ._reference import BLS12, KSS18, OnTwist, library_identity

_PREDICTED = "it is the predicted power of PARI's Tate pairing"
BLS12_SEED, KSS18_SEED = ZZ(-(2**63) - 2**62 - 2**60 - 2**57 - 2**48 - 2**16), ZZ(-(2**85) - 2**31 - 2**26 + 2**6)


def _is_catalogued(check: Check, name: str, q: Any, r: Any, bits: int, b: int, tower: list[Any]) -> None:
    C, q, r = derived(name), ZZ(q), ZZ(r)
    check.that(q.is_pseudoprime() and r.is_pseudoprime(), "$q$ and $r$ are probable primes")
    degree = next((k for k in range(1, 50) if (q**k - 1) % r == 0), None)
    check.equal([bits, C.k], [q.nbits(), degree], "the size and the embedding degree")
    check.that(EllipticCurve(GF(q, proof=False), [0, b]).order() % r == 0, "$r$ divides Sage's count of the points")
    levels = [(level.degree, level.tail[0].signed()) for level in C._pairing_parameters.tower.levels[1:]]
    check.equal([q, r, b, tower], [C.p, C.r, C.g1.curve().a6(), levels], "the library derives this curve and tower")


@claim(
    "cai.section-6.1-bls12",
    r"""The seed $-2^{63} - 2^{62} - 2^{60} - 2^{57} - 2^{48} - 2^{16}$ gives $y^2 = x^3 + 4$ over 381 bits, with the
    tower $u^2 = -1$, $v^3 = \xi = u + 1$, $\omega^2 = v$ and the twist $y^2 = x^3 + 4\xi$.""",
    HOLDS,
    "exhaustive",
)
def _bls12(check: Check) -> None:
    C: Any = derived(BLS12)
    t = BLS12_SEED
    r = t**4 - t**2 + 1
    _is_catalogued(check, BLS12, (t - 1) ** 2 * r / 3 + t, r, 381, 4, [(2, [-1]), (3, [1, 1]), (2, [0, 0, 1, 0, 0, 0])])
    check.that(C.g2.curve().a6() == C.element([4, 4]) and not r * C.g2, "that twist has a point of order $r$")


@claim(
    "cai.section-6.1-bls12-pairing",
    r"On BLS12 the optimal ate pairing comes from $f_{t,Q}(P)$, on the curve or on the twist.",
    HOLDS,
    "sampled",
)
def _bls12_pairing(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "bls12", "a BLS12 curve")
    books = Textbook(curve, P, Q), OnTwist(curve, P, Q)
    check.equal([book.reduced(book.miller(curve.seed)) for book in books], [books[0].predicted()] * 2, _PREDICTED)


@claim(
    "cai.section-6.1-negative-seed",
    r"For a negative $t$, the reduced $f_{t,Q}$ is the inverse of the reduced $f_{-t,Q}$.",
    HOLDS,
    "sampled",
)
def _negative_seed(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    book, n = OnTwist(curve, P, Q), abs(curve.seed or curve.trace - 1)
    inverse = 1 / book.reduced(EllipticNet(book.Q, book.P)[n, 1])
    check.equal(inverse, book.reduced(book.miller(-n)), "the net at $-t$, inverted, gives Sage's $f_t$", P=P, Q=Q)


def _non_adjacent_form(n: Any) -> list[int]:
    return [((3 * n) >> i & 1) - (n >> i & 1) for i in range(1, (3 * n).nbits())]


@claim(
    "cai.section-6.1-naf",
    "The non-adjacent form of $-t$ has a smaller share of non-zero digits than the binary one.",
    HOLDS,
    "exhaustive",
)
def _density(check: Check) -> None:
    for name, seed in (("BLS12", BLS12_SEED), ("KSS18", KSS18_SEED)):
        binary, signed = ((weight(d), len(d)) for d in ((-seed).bits(), _non_adjacent_form(-seed)))
        check.that(signed[0] * binary[1] < binary[0] * signed[1], "the share falls", binary=binary, signed=signed)
        check.note(f"the weight and the length on {name}", binary=binary, signed=signed)
    check.note("on BLS12 it falls only because the form is longer, so it costs a step and saves none")


@claim(
    "cai.section-6.1-kss18",
    r"The seed $-2^{85} - 2^{31} - 2^{26} + 2^6$ gives $y^2 = x^3 + 2$ over 676 bits, with $k = 18$ and $u^3 = -2$.",
    HOLDS,
    "exhaustive",
)
def _kss18(check: Check) -> None:
    t = KSS18_SEED
    q = sum(c * t**i for i, c in enumerate([2401, 1763, 343, 259, 188, 37, 7, 5, 1])) / 21
    tower = [(3, [-2]), (2, [0, 1, 0]), (3, [0, 0, 0, 1, 0, 0])]
    _is_catalogued(check, KSS18, q, (t**6 + 37 * t**3 + 343) / 343, 676, 2, tower)


@claim(
    "cai.section-6.1-kss18-tower",
    r"""On KSS18, $\mathbb{F}_{q^6}$ is $\mathbb{F}_{q^2}$ with a square root of $u$, and the twist $y^2 = x^3 + 2/u$
    is over $\mathbb{F}_{q^2}$.""",
    FAILS,
    "exhaustive",
    repair=r"Read $\mathbb{F}_{q^3}$ in both places.",
)
def _kss18_tower(check: Check) -> None:
    C: Any = derived(KSS18)
    u = C.element([0, 1, 0])
    check.that(u.frobenius(2) == u, r"$u$ is in $\mathbb{F}_{q^2}$", minimal_polynomial=u.minimal_polynomial())
    check.repaired.that((polygen(C.g1.base_ring()) ** 18 + 2).is_irreducible(), r"$\omega^{18} + 2$ is irreducible")
    has_point = C.g2.curve().a6() == 2 / u and not C.r * C.g2
    check.repaired.that(has_point, r"over $\mathbb{F}_{q^3}$ that twist has a point of order $r$")


def kss18_pairing(book: Textbook, line_power: int = 1) -> Any:
    t, q = ZZ(book.curve.seed), book.curve.p
    return book.reduced(book.miller(t) * book.miller(ZZ(3)).frobenius() * book.line(t, 3 * q) ** line_power)


def twisted_kss18_pairing(curve: Any, P: Any, Q: Any, line_power: int = -1) -> Any:
    return kss18_pairing(OnTwist(curve, P, Q), line_power)


@claim(
    "cai.section-6.1-kss18-pairing",
    r"On KSS18 the optimal ate pairing comes from $f_{t,Q} \cdot f_{3,Q}^q \cdot l_{[t]Q,[3q]Q}$ at $P$.",
    HOLDS,
    "sampled",
)
def _kss18_pairing(check: Check, curve: Any = KSS18, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "kss18", "a KSS18 curve")
    check.equal(kss18_pairing(Textbook(curve, P, Q)), curve.pairing(P, Q), "it is the library's pairing", P=P, Q=Q)


@claim(
    "cai.section-6.1-kss18-twist",
    r"On the twist it comes from $f_{t,Q'} \cdot f_{3,Q'}^q \cdot l^{-1}$.",
    FAILS,
    "sampled",
    repair=r"Drop the exponent $-1$, which may be the scan's, and evaluate all three factors at $\Psi^{-1}(P)$.",
    printed=twisted_kss18_pairing,
    repaired=partial(twisted_kss18_pairing, line_power=1),
)
def _kss18_twist(check: Check, curve: Any = KSS18, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "kss18", "a KSS18 curve")
    expected = curve.pairing(P, Q)
    for tests, power in ((check, -1), (check.repaired, 1)):
        tests.equal(twisted_kss18_pairing(curve, P, Q, power), expected, "it is the pairing on the curve", P=P, Q=Q)


def rescaled_start(alpha: Any, w3: Any, w4: Any) -> list[Any]:
    return [1, 1, alpha**8 * w3, alpha**15 * w4, alpha**15 * w4 - (alpha**8 * w3) ** 3]


@claim(
    "cai.section-6.2",
    r"""On P-384 there is an $\alpha$ with $\alpha^3 W(2) = 1$. The net that starts $1$, $1$, $\alpha^8 W(3)$,
    $\alpha^{15} W(4)$, $\tilde{W}(4) - \tilde{W}(3)^3$ is equivalent to $W$, and can multiply.""",
    HOLDS,
    "identity",
    printed=rescaled_start,
)
def _rescaling(check: Check, curve: Any = "p384", P: Any = None, n: int = 10**30) -> None:
    check.needs(curve.p % 3 == 2 and n % curve.r, "a prime p that is 2 mod 3, and an n that r does not divide")
    alpha, w3, w4 = variables("alpha w3 w4")
    terms = [1, alpha**-3, w3, w4, w4 * alpha**-9 - w3**3]
    expected = [alpha ** (i**2 - 1) * W for i, W in enumerate(terms, 1)]
    check.equal(rescaled_start(alpha, w3, w4), expected, r"its terms are $\alpha^{n^2 - 1} W(n)$")
    library_identity(check, "rescaling to W(2) = 1")
    check.equal(multiply(P, n, rescale=True), n * P, "the library multiplies with it", P=P, n=n)
    W, root = EllipticNet(P), (1 / (2 * P.y())).nth_root(3)
    unchanged = multiple(lambda i: root ** (i**2 - 1) * W[i], 5, *P.xy()) == (5 * P).xy()
    check.note(
        r"(4) must then change: its quotients are divided by $\alpha^2$ and $\alpha^6$", is_right_as_it_is=unchanged
    )
