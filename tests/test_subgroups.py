from functools import cache
from itertools import islice, product
from random import Random

import pytest
from group_cases import EVERY_CURVE, labels
from sage.all import ZZ, cyclotomic_polynomial, primes

import pairforge
from pairforge.codegen._membership import gt_membership, membership
from pairforge.codegen._workbench import Workbench
from pairforge.fields._absolute import probable_primes
from pairforge.multiplication import clear_cofactor, clearing_scalar, is_in_subgroup
from pairforge.opcount._formula import Variable
from pairforge.opcount._value import Value, sage_value
from pairforge.twists._endomorphism import endomorphism_of
from pairforge.twists._group import small_points
from pairforge.twists._subgroups import is_subgroup_test, subgroup_test
from support import BACKENDS


def small_factors(n):
    return [q for q in primes(5000) if n % q == 0][:4]


def outsiders(group):
    """Points outside the group: any, those of small order, and their sums with the generator."""
    if group.cofactor == 1:
        return []
    order = ZZ(group.cofactor * group.r)
    points = [P for P in islice(small_points(group.level, group.curve), 3) if group.r * P]
    found = list(points)
    for q in small_factors(group.cofactor):
        multiples = (order.prime_to_m_part(q) * P for P in small_points(group.level, group.curve))
        P = next(filter(None, multiples))
        while P:
            found += [P, P + group.generator]
            P = q * P
    return found


def gt_outsiders(C):
    order, random = cyclotomic_polynomial(C.k)(C.p), Random(0)
    f = C.element([random.randrange(C.p) for _ in range(C.k)])
    cyclotomic = f ** ((C.p**C.k - 1) // order)
    small = [cyclotomic ** (order // q) for q in small_factors(order // C.r)]
    return [x for x in (0 * f, -(f**0), f, f / f.frobenius(C.k // 2), cyclotomic, *small) if x**C.r != 1]


@pytest.mark.parametrize("name", EVERY_CURVE)
@probable_primes()
def test_tests_and_clearing_agree_with_plain_multiples(name):
    C = pairforge.curve(name)
    for label in labels(C)[:2]:
        group, scalar = getattr(C._parameters, label), clearing_scalar(C, label)
        assert all(is_in_subgroup(C, n * group.generator) for n in (0, 1, 12345))
        assert clear_cofactor(C, group.generator) == scalar * group.generator != 0
        for i, P in enumerate(outsiders(group)):
            assert not is_in_subgroup(C, P)
            if i < 5:
                image = clear_cofactor(C, P)
                assert image == scalar * P and not C.r * image
    if C.k:
        e = C.pairing(C.g1, C.g2)
        assert is_in_subgroup(C, e) and is_in_subgroup(C, e**0)
        assert not any(is_in_subgroup(C, x) or is_in_subgroup(C, x * e) for x in gt_outsiders(C))


@pytest.mark.parametrize("label", ["g1", "g2"])
def test_the_criterion_accepts_no_polynomial_with_a_larger_kernel(label):
    """On a toy curve, against every point of prime order."""
    parameters = pairforge.curve("bls12:-2")._parameters
    group, psi = getattr(parameters, label), endomorphism_of(parameters, label)
    factors = ZZ(group.cofactor).prime_divisors()
    torsion = [P for q in factors for P in group.curve(0).division_points(q) if P]
    orbits = [[group.curve(*map(sage_value, x)) for x in psi.images(group.values(P), 2)] for P in torsion]
    verdicts = set()
    for a, b in product(range(-20, 21), range(12)):
        is_exact = not psi.scalar([a, b]) and all(a * P + b * image for P, image in orbits)
        is_proved = is_subgroup_test(parameters, label, [a, b])
        assert is_exact or not is_proved
        verdicts.add((is_proved, not psi.scalar([a, b])))
    assert verdicts == {(True, True), (False, True), (False, False)}


def test_bls12_381_gets_the_known_maps():
    """Budroni and Pintore's clearing is 3 (u^2 - 1) times the cofactor, and Scott's test is psi - u."""
    C = pairforge.curve("bls12-381")
    assert clearing_scalar(C, "g1") == 1 - C.seed
    assert clearing_scalar(C, "g2") == 3 * (C.seed**2 - 1) * C._parameters.g2.cofactor
    assert [subgroup_test(C._parameters, g).coefficients for g in ("g2", "gt")] == [(-C.seed, 1)] * 2


@cache
@probable_primes()
def all_outsiders(name):
    C = pairforge.curve(name)
    # The bytes of (0, 0), which has order 2 when b = 0, stand for infinity.
    points = [(g, P) for g in ("g1", "g2") for P in outsiders(getattr(C._parameters, g)) if any(P.xy())]
    return points + [("gt", x) for x in gt_outsiders(C)]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", ["bls12-381", "kss16-339"])
def test_c_refuses_elements_of_small_order(library, name, backend):
    lib, cases = library(name, backend), all_outsiders(name)
    assert name != "bls12-381" or any(kind == "g2" and not 13 * P for kind, P in cases)
    assert {lib.from_bytes(kind, lib.bytes_of(kind, x))[0] for kind, x in cases} == {4}


@probable_primes()
def test_an_exceptional_sum_leads_to_refusal():
    C = pairforge.curve("cp16-318")
    parameters, fp = C._parameters, C._parameters.g1.level
    group = parameters.g1
    formulas = {
        "g1": (membership, [parameters, group, group.variable(), Variable(fp)]),
        "gt": (gt_membership, [parameters, Variable(parameters.tower)]),
    }
    bench, images = Workbench(formulas, "portable"), []
    for P in [C.g1, *outsiders(group)]:
        equation, y, z = (any(x.values) for x in bench.call("g1", group.values(P), Value(fp, [1])))
        assert not equation and (y and not z) == (C.g1 == P)
        images.append((y, z))
    assert (False, False) in images
    for x in [C.pairing(C.g1, C.g2), *gt_outsiders(C)]:
        results = bench.call("gt", Value.from_sage(parameters.tower, x))
        assert any(c for value in results for c in value.values) == (x**C.r != 1)
