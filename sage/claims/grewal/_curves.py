"""Sections 2 and 3: BN curves, their pairing, their twists and their towers."""

from functools import partial
from typing import Any

from sage.all import GF, ZZ, EllipticCurve, cyclotomic_polynomial, polygen

from ...families._digits import signed_digits
from ...families._family import FAMILIES, u
from ...families._vector import family_vector
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import Textbook, scenes

D_CURVE, M_CURVE = "bn254-nogami", "bn446"
SEEDS = {254: ZZ(-(2**62) - 2**55 - 1), 446: ZZ(2**110 + 2**36 + 1), 638: ZZ(2**158 - 2**128 - 2**68 + 1)}
q, n = (36 * u**4 + 36 * u**3 + c * u**2 + 6 * u + 1 for c in (24, 18))


@claim(
    "grewal.equation-1",
    r"""With $q = 36x^4 + 36x^3 + 24x^2 + 6x + 1$ and $n = 36x^4 + 36x^3 + 18x^2 + 6x + 1$, a curve $y^2 = x^3 + b$
    over $\mathbb{F}_q$ can have $n$ points, and then has embedding degree 12.""",
    HOLDS,
    "identity",
)
def _family(check: Check) -> None:
    check.equal((q, n), (FAMILIES["bn"].p, FAMILIES["bn"].r), "they are the library's polynomials")
    check.equal(cyclotomic_polynomial(12)(q) % n, 0, r"$n$ divides $\Phi_{12}(q)$")
    check.that(((4 * q - (q + 1 - n) ** 2) / 3).is_square(), r"$4q - t^2$ is 3 times a square")


@claim(
    "grewal.equation-1-coefficient",
    r"The curve has $n$ points when $b + 1$ is a square in $\mathbb{F}_q$.",
    FAILS,
    "sampled",
    location="After Equation (1)",
    repair=r"That only gives a point with $x = 1$. Ask also that $n$ times this point is zero.",
)
def _coefficient(check: Check, curve: Any = D_CURVE) -> None:
    check.needs(curve.family == "bn", "a BN curve")
    field = curve.g1.base_ring()
    for b in (field(b) for b in range(1, 60) if field(b) and field(b + 1).is_square()):
        E = EllipticCurve([0, b])
        order, point = E.cardinality(algorithm="pari"), E(1, (b + 1).sqrt())
        check.that(order == curve.r, "each such $b$ below 60 gives $n$ points", b=b, points=order, n=curve.r)
        check.repaired.equal(not curve.r * point, order == curve.r, "the test picks just those that do", b=b)


@claim(
    "grewal.equation-2",
    r"""The optimal ate pairing is a power of $f_{6x+2,Q}(P) \cdot l_{[6x+2]Q,qQ}(P) \cdot l_{[6x+2]Q+qQ,-q^2Q}(P)$,
    with exponent $(q^{12} - 1)/n$.""",
    HOLDS,
    "sampled",
)
def _optimal_ate(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    check.needs(curve.family == "bn", "a BN curve")
    book, loop, p = Textbook(curve, P, Q), 6 * curve.seed + 2, curve.p
    value = book.reduced(book.miller(loop) * book.line(loop, p) * book.line(loop + p, -(p**2)))
    check.equal(value, book.predicted(), "it is the predicted power of PARI's Tate pairing", P=P, Q=Q)
    check.equal(value, curve.pairing(P, Q), "it is the library's pairing", P=P, Q=Q)
    check.note(r"for a negative $x$ the function is that of $6x + 2$, not of its absolute value")


@claim(
    "grewal.equation-2-vector",
    r"The two lines close the loop: $n$ divides $6x + 2 + q - q^2 + q^3$.",
    HOLDS,
    "identity",
)
def _vector(check: Check) -> None:
    check.equal((6 * u + 2 + q - q**2 + q**3) % n, 0, "the remainder is zero")
    check.equal(list(family_vector(FAMILIES["bn"])), [6 * u + 2, 1, -1, 1], "the library derives the same vector")


def miller(P: Any, Q: Any, digits: list[int], signs: bool = False) -> Any:
    """Algorithm 1 before its last power, for Sage points on one curve. The digits come lowest first."""
    T, f = P, 1
    for digit in digits[-2::-1]:
        f, T = f**2 * T._line_(T, Q), 2 * T
        if digit:
            step = digit * P if signs else P
            f, T = f * T._line_(step, Q), T + step
    return f


@claim(
    "grewal.algorithm-1",
    r"Miller's loop over the signed digits of $n$ adds $P$ at each digit that is not zero, and gives Tate's pairing.",
    FAILS,
    "sampled",
    repair=r"At a digit $-1$, add $-P$. For binary digits the algorithm is right as it stands.",
    printed=miller,
    repaired=partial(miller, signs=True),
)
def _miller_loop(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    book, digits = Textbook(curve, P, Q), signed_digits(curve.r)
    tate = book.P.tate_pairing(book.Q, curve.r, curve.k, q=curve.p)
    check.equal(book.reduced(miller(book.P, book.Q, digits)), tate, "it gives PARI's value", P=P, Q=Q)
    check.repaired.equal(book.reduced(miller(book.P, book.Q, digits, signs=True)), tate, "it gives PARI's value")
    check.repaired.equal(book.reduced(miller(book.P, book.Q, curve.r.bits())), tate, "so does the binary loop")
    check.repaired.equal(curve.pairing(P, Q, kind="tate"), tate, "so does the library")


@claim(
    "grewal.section-2-twist",
    r"Of the two sextic twists over $\mathbb{F}_{q^2}$, exactly one has an order that divides $n$.",
    FAILS,
    "identity",
    repair=r"Exactly one has an order that $n$ divides. That order is $n(2q - n)$.",
)
def _twist_order(check: Check, curve: Any = D_CURVE) -> None:
    check.needs(curve.family == "bn", "a BN curve")
    trace = (q + 1 - n) ** 2 - 2 * q
    _, root = ((4 * q**2 - trace**2) / 3).is_square(root=True)
    orders = [q**2 + 1 - (trace + sign * 3 * root) / 2 for sign in (1, -1)]
    check.that(any(n % order == 0 for order in orders), "one divides $n$", x=1, n=n(1), orders=[f(1) for f in orders])
    check.repaired.equal([f for f in orders if f % n == 0], [n * (2 * q - n)], "$n$ divides just one of them")
    cofactor = curve._pairing_parameters.g2.cofactor
    check.repaired.equal(cofactor, 2 * curve.p - curve.r, "the library's twist has that cofactor")


def _is_irreducible(p: Any, beta: int) -> bool:
    """``y^6 - (1 + i)``, for ``i^2 = beta``: its norm must be neither a square nor a cube."""
    return ZZ(beta).kronecker(p) == -1 and all(pow(1 - beta, int(p - 1) // e, int(p)) != 1 for e in (2, 3))


def _share_of_primes(check: Check, residue: int, beta: int, bound: int) -> None:
    check.needs(bound in ZZ and 10**4 <= bound <= 10**7, "a bound from 10^4 to 10^7")
    # An odd seed is 3 mod 4 exactly when q is 3 mod 8.
    seeds = (ZZ(x) for x in range(-int(bound), int(bound)) if x % 4 == (3 if residue == 3 else 1))
    numerators = [f.change_ring(ZZ) for f in (q, n)]
    primes = [numerators[0](x) for x in seeds if all(f(x).is_pseudoprime() for f in numerators)]
    check.equal({p % 8 for p in primes}, {residue}, "the primes tried are in that class")
    good, total = sum(_is_irreducible(p, beta) for p in primes), len(primes)
    is_near = abs(good - 2 * total / 3) < 3 * (2 * total / 9) ** 0.5
    check.that(is_near, "the share is within three standard deviations of $2/3$", good=good, primes=total)
    check.note("among the seeds up to the bound in size", good=good, primes=total, bound=bound)
    for p in primes[:: total // 10]:
        field = GF((p, 2), "i", modulus=[-beta, 0, 1])
        direct = (polygen(field) ** 6 - 1 - field.gen()).is_irreducible()
        check.equal(_is_irreducible(p, beta), direct, "the test by norms agrees with Sage's on some of them", q=p)


@claim(
    "grewal.property-1",
    r"For about two thirds of the BN primes $q \equiv 3 \pmod{8}$, $y^6 - (1 + \sqrt{-1})$ is irreducible.",
    HOLDS,
    "sampled",
)
def _first_tower(check: Check, bound: int = 200000) -> None:
    _share_of_primes(check, 3, -1, bound)


@claim(
    "grewal.property-2",
    r"For about two thirds of the BN primes $q \equiv 7 \pmod{8}$, $y^6 - (1 + \sqrt{-2})$ is irreducible.",
    HOLDS,
    "sampled",
)
def _second_tower(check: Check, bound: int = 200000) -> None:
    _share_of_primes(check, 7, -2, bound)


@claim(
    "grewal.section-3-curves",
    r"BN-254 takes the tower of Property 1. BN-446 and BN-638 have $q \equiv 7 \pmod{8}$, and take that of Property 2.",
    HOLDS,
    "exhaustive",
)
def _towers_of_the_curves(check: Check) -> None:
    primes = [ZZ(FAMILIES["bn"].at(seed)[0]) for seed in SEEDS.values()]
    check.equal([p.nbits() for p in primes], list(SEEDS), "the seeds give primes of these sizes")
    check.equal([p % 8 for p in primes], [3, 7, 7], "the classes modulo 8")
    check.that(all(map(_is_irreducible, primes, (-1, -2, -2))), "each tower is a field", primes=primes)


@claim(
    "grewal.equation-3",
    r"With $w^6 = \xi$, the map $(x, y) \mapsto (w^2 x, w^3 y)$ takes $y^2 = x^3 + b/\xi$ to $y^2 = x^3 + b$.",
    HOLDS,
    "identity",
)
def _untwist_d(check: Check, curve: Any = D_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "D"):
        image = (s.w**2 * s.T.x, s.w**3 * s.T.y)
        s.equal(check, s.coefficient(image), s.curve_coefficient, "the image is on the curve")
    check.equal(image, curve.untwist(2 * Q).xy(), "it is the library's map", Q=Q)


def untwist_m(x: Any, y: Any, w: Any, thirds: int = 2) -> tuple[Any, Any]:
    return x * w ** (-2 * thirds), y * w**-3


@claim(
    "grewal.equation-4",
    r"The map $(x, y) \mapsto (\xi^{-2/3} x, \xi^{-1/2} y)$ takes $y^2 = x^3 + b\xi$ to $y^2 = x^3 + b$.",
    FAILS,
    "identity",
    repair=r"The first exponent is $-1/3$. The form $(\xi^{-1} w^4 x, \xi^{-1} w^3 y)$ printed beside it is right.",
    printed=untwist_m,
    repaired=partial(untwist_m, thirds=1),
)
def _untwist_m(check: Check, curve: Any = M_CURVE, P: Any = None, Q: Any = None) -> None:
    for s in scenes(check, curve, P, Q, 6, "M"):
        s.equal(check, s.coefficient(untwist_m(*s.T, s.w)), s.curve_coefficient, "the image is on the curve")
        image = untwist_m(*s.T, s.w, thirds=1)
        s.equal(check.repaired, s.coefficient(image), s.curve_coefficient, "the image is on the curve")
    check.repaired.equal(image, curve.untwist(2 * Q).xy(), "it is the library's map", Q=Q)
