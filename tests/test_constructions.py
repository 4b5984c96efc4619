"""The constructions give the published families, and curves whose orders PARI confirms."""

import pytest
from sage.all import GF, ZZ, CyclotomicField, EllipticCurve, Mod

import pairforge
from pairforge import InputError
from pairforge.constructions import brezing_weng, cocks_pinch, complex_multiplication, kachisa_schaefer_scott
from pairforge.families._family import FAMILIES, u


def polynomials(family):
    return family.p, family.r, family.trace


@pytest.mark.parametrize("k", [12, 24, 48])
def test_brezing_weng_gives_the_bls_families(k):
    assert polynomials(brezing_weng(k, -3)) == polynomials(FAMILIES[f"bls{k}"])


@pytest.mark.parametrize("k, discriminant, rho", [(8, 3, (5, 4)), (10, 1, (3, 2)), (20, 1, (3, 2)), (14, 1, (3, 2))])
def test_brezing_weng_is_as_good_as_the_published_constructions(k, discriminant, rho):
    family = brezing_weng(k, discriminant)
    assert family.p.degree() * rho[1] <= family.r.degree() * rho[0]


def test_the_kss_method_gives_the_published_families_from_their_elements():
    z16, z18 = CyclotomicField(16).gen(), CyclotomicField(18).gen()
    assert polynomials(kachisa_schaefer_scott(16, 1, z16 - 2 * z16**5)) == polynomials(FAMILIES["kss16"])
    assert polynomials(kachisa_schaefer_scott(18, 3, z18**2 - 3 * z18**5)) == polynomials(FAMILIES["kss18"])
    assert polynomials(kachisa_schaefer_scott(18, 3, [0, 0, 1, 0, 0, -3])) == polynomials(FAMILIES["kss18"])


@pytest.mark.parametrize("k, discriminant", [(16, 4), (18, 3)])
def test_the_kss_search_finds_the_published_families(k, discriminant):
    found = polynomials(kachisa_schaefer_scott(k, discriminant))
    assert polynomials(FAMILIES[f"kss{k}"]) in (found, tuple(f(-u) for f in found))


def check(C, k, discriminant):
    assert EllipticCurve(GF(C.p), C.g1.curve().a_invariants()).pari_curve().ellcard() == C.p + 1 - C.trace
    assert Mod(C.p, C.r).multiplicative_order() == k == C.k
    assert ((4 * C.p - C.trace**2) * discriminant).is_square()
    # The record's value is checked against PARI's Tate pairing.
    e = C.element([int(c, 16) for c in C.record()["gt_generator"]])
    assert C.pairing(3 * C.g1, C.g2, algorithm="net") == e**3 != 1


@pytest.mark.parametrize("construct, k, discriminant", [(brezing_weng, 10, 1), (kachisa_schaefer_scott, 8, 1)])
def test_a_constructed_family_gives_curves(construct, k, discriminant):
    family = construct(k, discriminant)
    seed = next(s["seed"] for bits in range(40, 90) for s in pairforge.search(family, r_bits=bits))
    check(pairforge.curve({"family": family, "seed": seed}), k, discriminant)


@pytest.mark.parametrize("k, discriminant", [(2, 7), (6, 3), (8, 1), (10, 23), (12, 2)])
def test_cocks_pinch_gives_curves(k, discriminant):
    C = pairforge.curve(cocks_pinch(ZZ(k), discriminant, r_bits=32))
    assert C.r.nbits() == 32 and C.p.nbits() < 76
    check(C, k, discriminant)


def test_cocks_pinch_takes_a_given_order():
    r = pairforge.curve("bn254").r
    found = cocks_pinch(6, 3, r=r)
    assert found["r"] == r and (found["p"] + 1 - found["trace"]) % r == 0
    assert (found["p"] ** 2 - found["p"] + 1) % r == 0


@pytest.mark.parametrize("p", [5, 37, 101])
def test_the_cm_method_reaches_every_order(p):
    for trace in (t for t in range(-20, 21) if t**2 <= 4 * p):
        found = complex_multiplication(p, trace)
        assert EllipticCurve(GF(p), [found["a"], found["b"]]).order() == p + 1 - trace
        assert found["r"] == ZZ(p + 1 - trace).prime_divisors()[-1]


@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (brezing_weng, (1, 3), "k must be from 2"),
        (brezing_weng, (12.0, 3), "k must be an integer"),
        (brezing_weng, (12, 0), "discriminant must be from 1"),
        (brezing_weng, (12, 1001), "try cocks_pinch"),
        (brezing_weng, (18, 3), "no family"),
        (kachisa_schaefer_scott, (16, 1, [1]), "has degree 1"),
        (kachisa_schaefer_scott, (16, 1, 0.5j), "the element must be in"),
        (kachisa_schaefer_scott, (64, 1), "too large to search"),
        (cocks_pinch, (8, 1), "either r or r_bits"),
        (cocks_pinch, (8, 1, None, 91), "r must be a prime"),
        (cocks_pinch, (8, 3, None, 17), "no square"),
        (cocks_pinch, (48, 1, 4), "ask for more bits"),
        (complex_multiplication, (91, 1), "p must be a prime"),
        (complex_multiplication, (101, 1, 7), "r does not divide"),
        (complex_multiplication, (2**255 - 19, 12345, 2), "r does not divide"),
        (complex_multiplication, (2**255 - 19, 12346, 2), "discriminant|class number"),
    ],
)
def test_unusable_input_is_refused(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
