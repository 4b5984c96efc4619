"""Sections 1 to 2.2, and 3.4: the curves, their towers and their final exponents."""

from math import log
from typing import Any

from sage.all import GF, QQ, ZZ, cyclotomic_polynomial, polygen

from ...families._family import FAMILIES, u
from ...fields._tower import Level
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from .._scenes import needs_tower
from .._tally import cost, same_cost, tally, without_additions

KSS16, BN, BLS12 = "kss16-339", "bn462", "bls12-461"
SEEDS = {
    "kss16": ZZ(2**35 - 2**32 - 2**18 + 2**8 + 1),
    "bn": ZZ(2**114 + 2**101 - 2**14 - 1),
    "bls12": ZZ(-(2**77) + 2**50 + 2**33),
}
p = (u**10 + 2 * u**9 + 5 * u**8 + 48 * u**6 + 152 * u**5 + 240 * u**4 + 625 * u**2 + 2398 * u + 3125) / 980
t = (2 * u**5 + 41 * u + 35) / 35


def group_order(u: Any, denominator: int = 61255) -> Any:
    return (u**8 + 48 * u**4 + 625) / ZZ(denominator)


r = group_order(u, 61250)


def sizes(family: str) -> tuple[Any, Any, int]:
    """``p``, ``r`` and ``k`` at the paper's seed."""
    prime, order, _ = FAMILIES[family].at(SEEDS[family])
    return ZZ(prime), ZZ(order), FAMILIES[family].k


@claim(
    "khandaker.section-1-rho",
    r"The ratio $\rho = \log p^k / \log r$ of a good curve lies between 1 and 2.",
    FAILS,
    "exhaustive",
    repair=r"$\rho = \log p / \log r$, as Section 2.1 has it.",
)
def _rho(check: Check) -> None:
    for family in SEEDS:
        prime, order, k = sizes(family)
        rho = round(log(int(prime), int(order)), 3)
        check.that(1 <= k * rho <= 2, "it does on the paper's three curves", family=family, rho=round(k * rho, 1))
        check.repaired.that(1 <= rho <= 2, "it does on the paper's three curves", family=family, rho=rho)


@claim(
    "khandaker.equation-2a",
    r"""The KSS16 curves $y^2 = x^3 + ax$ have $t = (2u^5 + 41u + 35)/35$ and
    $p = (u^{10} + 2u^9 + 5u^8 + 48u^6 + 152u^5 + 240u^4 + 625u^2 + 2398u + 3125)/980$, and $\rho$ tends to 1.25.""",
    HOLDS,
    "identity",
    location="Equations (2a) and (2c)",
)
def _family(check: Check) -> None:
    check.equal((p, t), (FAMILIES["kss16"].p, FAMILIES["kss16"].trace), "they are the library's polynomials")
    check.that((4 * p - t**2).is_square(), "$4p - t^2$ is a square, so the curve has that form")
    check.equal(cyclotomic_polynomial(16)(p) % r, 0, r"$r$ divides $\Phi_{16}(p)$")
    check.equal(QQ((5, 4)), p.degree() / r.degree(), "the ratio of the degrees")


@claim(
    "khandaker.equation-2b",
    r"The KSS16 group order is $r = (u^8 + 48u^4 + 625)/61255$.",
    FAILS,
    "exhaustive",
    repair=r"The denominator is $61250$.",
    printed=group_order,
    repaired=r,
)
def _group_order(check: Check) -> None:
    is_ever_whole = any((u**8 + 48 * u**4 + 625) % 61255 == 0 for u in range(61255))
    check.that(is_ever_whole, "$r$ is an integer for some $u$ modulo $61255$", u=25, r=group_order(25))
    check.repaired.equal(r, FAMILIES["kss16"].r, "it is the library's polynomial")
    check.repaired.equal((p + 1 - t) % r, 0, "it divides $p + 1 - t$")
    check.repaired.that(ZZ(r(SEEDS["kss16"])).is_pseudoprime(), "it is a probable prime at the paper's seed")


@claim(
    "khandaker.equation-2c",
    r"The polynomials $p$, $r$ and $t$ take integer values just when $u \equiv 25$ or $45 \pmod{70}$.",
    HOLDS,
    "exhaustive",
    location="After Equation (2c)",
)
def _seed_classes(check: Check) -> None:
    check.equal((70, [25, 45]), FAMILIES["kss16"].seed_classes(), "the library finds them, trying every residue")
    check.equal([25, 45], [x for x in range(70) if t(x) in ZZ and r(x) in ZZ], "so does a direct search below 70")


@claim(
    "khandaker.equation-3",
    r"If $p \equiv 5 \pmod{8}$, four square roots in turn, starting with that of 2, build $\mathbb{F}_{p^{16}}$.",
    HOLDS,
    "sampled",
)
def _tower_16(check: Check, curve: Any = KSS16) -> None:
    check.needs(curve.p % 8 == 5, "a curve whose p is 5 modulo 8")
    for prime in (curve.p, *(x for x in range(5, 500, 8) if ZZ(x).is_prime())):
        text = "$X^{16} - 2$ is irreducible for the curve, and for each such prime below 500"
        check.that((polygen(GF(prime)) ** 16 - 2).is_irreducible(), text, p=prime)


def _is_tower_12(prime: Any) -> bool:
    """``gamma^6 = 1 + alpha`` and ``alpha^2 = -1``."""
    return bool(((polygen(GF(prime)) ** 6 - 1) ** 2 + 1).is_irreducible())


@claim(
    "khandaker.section-2.2-residues",
    r"If $p \equiv 3 \pmod{4}$ and $6 \mid p - 1$, then $-1$ is neither a square nor a cube in $\mathbb{F}_p$.",
    FAILS,
    "sampled",
    location="Before Equation (4)",
    repair=r"""$-1$ is always a cube. The tower needs $-1$ to be no square, and $1 + \alpha$ to be neither a square
    nor a cube in $\mathbb{F}_{p^2}$.""",
)
def _residues(check: Check) -> None:
    for prime in (x for x in range(7, 500, 12) if ZZ(x).is_prime()):
        cube_roots = GF(prime)(-1).nth_root(3, all=True)
        check.that(
            not cube_roots, "$-1$ has no cube root, for such primes below 500", p=prime, roots=sorted(cube_roots)
        )
        xi = 1 + GF((prime, 2), "alpha", modulus=[1, 0, 1]).gen()
        is_neither = all(xi ** ((prime**2 - 1) // e) != 1 for e in (2, 3))
        check.repaired.equal(is_neither, _is_tower_12(prime), "just then is the tower a field", p=prime)


@claim(
    "khandaker.equation-4",
    r"""On the BN and the BLS12 curve, $\alpha^2 = -1$, $\beta^3 = \alpha + 1$ and $\gamma^2 = \beta$ build
    $\mathbb{F}_{p^{12}}$.""",
    HOLDS,
    "exhaustive",
)
def _tower_12(check: Check) -> None:
    for family in ("bn", "bls12"):
        check.that(_is_tower_12(sizes(family)[0]), r"the polynomial of $\gamma$ is irreducible", family=family)


def _products(level: Level) -> list[Any]:
    """The products in Fp of the library's product and square."""
    totals = tally(lambda a, b: a * b, [level, level], level.prime), tally(lambda a: a**2, [level], level.prime)
    return [without_additions(total).subs(s=cost("m")) for total in totals]


@claim(
    "khandaker.table-1",
    r"""Products in the fields of degree 2, 4, 8 and 16 take 3, 9, 27 and 81 products in $\mathbb{F}_p$. A complex
    squaring in the largest takes 54.""",
    HOLDS,
    "counted",
)
def _costs_16(check: Check, curve: Any = KSS16) -> None:
    needs_tower(check, curve, [2, 2, 2, 2], "D")
    for level, claimed in zip(curve._pairing_parameters.tower.levels[1:], ("3m", "9m", "27m", "81m")):
        product, square = _products(level)
        same_cost(check, claimed, product, "the library's products take that")
    same_cost(check, "54m", square, "so does its square")
    check.note("the additions are not compared")


@claim(
    "khandaker.table-2",
    r"""In the fields of degree 2, 6 and 12 a product takes 3, 18 and 54 products in $\mathbb{F}_p$, and a square takes
    2, 12 and 36.""",
    HOLDS,
    "counted",
)
def _costs_12(check: Check, curve: Any = BLS12) -> None:
    needs_tower(check, curve, [2, 3, 2], curve._pairing_parameters.twist.type)
    for level, claimed in zip(curve._pairing_parameters.tower.levels[1:], ((3, 2), (18, 12), (54, 36))):
        for n, counted in zip(claimed, _products(level)):
            same_cost(check, f"{n}m", counted, "the library's formulas take that")
    check.note("the table calls all of a square's products squares; the additions are not compared")


@claim(
    "khandaker.equation-29",
    r"""The exponent $(p^k - 1)/r$ is the product of $p^{k/2} - 1$, $(p^{k/2} + 1)/\Phi_k(p)$ and $\Phi_k(p)/r$. The
    last is $(p^8 + 1)/r$ on KSS16, and $(p^4 - p^2 + 1)/r$ on BN and BLS12.""",
    HOLDS,
    "identity",
    location="Equation (29) and Table 6",
)
def _final_exponent(check: Check) -> None:
    for family in map(FAMILIES.__getitem__, SEEDS):
        x, k = family.p, family.k
        easy, hard = (x**8 - 1, x**8 + 1) if k == 16 else ((x**6 - 1) * (x**2 + 1), x**4 - x**2 + 1)
        check.equal((easy * hard, hard), (x**k - 1, cyclotomic_polynomial(k)(x)), "the parts of Table 6 are these")
        check.equal(hard % family.r, 0, "$r$ divides the numerator of the hard part", family=family.name)
