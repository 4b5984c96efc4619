"""Known families, a user's own, and the CM method."""

import json
import pickle
import sys
from random import Random

import pytest
from sage.all import GF, QQ, SR, ZZ, EllipticCurve, gcd, polygen, primes

import pairforge
from pairforge.families._classes import integral_classes
from pairforge.families._cm import cm_equation, has_trace
from pairforge.families._family import FAMILIES, u
from support import integers, run

# Tanaka and Nakamula's family with k = 8, and Miyaji, Nakabayashi and Takano's with k = 4 and 6.
EIGHT = {
    "p": "(81x^6 + 54x^5 + 45x^4 + 12x^3 + 13x^2 + 6x + 1)/4",
    "r": "9x^4 + 12x^3 + 8x^2 + 4x + 1",
    "trace": "-9x^3 - 3x^2 - 2x",
}
MNT4 = {"p": "x^2 + x + 1", "r": "x^2 + 1", "trace": "x + 1"}
MNT6 = {"p": "4x^2 + 1", "r": "4x^2 - 2x + 1", "trace": "2x + 1"}


def polynomials(family):
    return {key: getattr(FAMILIES[family], key) for key in ("p", "r", "trace")}


def first_curve(family, start):
    for seed in range(start, start + 10**5):
        try:
            family.at(seed)
        except pairforge.InputError:
            continue
        return pairforge.curve({"family": family, "seed": seed})
    raise AssertionError("no seed")


@pytest.mark.parametrize(
    ("name", "k", "discriminant", "classes"),
    [
        ("bn", 12, 3, (1, [0])),
        *((f"bls{k}", k, 3, (3, [1])) for k in (12, 24, 48)),
        ("kss16", 16, 4, (70, [25, 45])),
        ("kss18", 18, 3, (42, [14])),
        ("freeman", 10, None, (2, [0])),
        ("fst6", 6, 3, (1, [0])),
    ],
)
def test_what_is_derived_is_as_published(name, k, discriminant, classes):
    family = pairforge.Family("copy", **polynomials(name))
    assert (family.k, family.discriminant, family.seed_classes()) == (k, discriminant, classes)


def test_integral_classes_agree_with_trying_every_seed():
    random = Random(1)
    for _ in range(60):
        denominator = random.choice([4, 8, 12, 27, 50, 72, 98])
        f = u.parent()([random.randrange(-9, 9) for _ in range(4)] + [1]) / denominator
        modulus, classes = integral_classes([f])
        assert all((f(ZZ(n)) in ZZ) == (n % modulus in classes) for n in range(2 * denominator))


def test_a_constant_factor_of_r_is_removed():
    given = polynomials("kss16") | {"r": u**8 + 48 * u**4 + 625}
    assert pairforge.Family("mine", **given).r == FAMILIES["kss16"].r


def test_polynomials_may_be_sages_in_any_variable():
    families = [
        pairforge.Family("mnt4", p=x**2 + x + 1, r=x**2 + 1, trace=x + 1, k=ZZ(4))
        for x in (polygen(QQ, "z"), polygen(ZZ), SR.var("t"))
    ]
    assert set(families) == {pickle.loads(pickle.dumps(pairforge.Family("mnt4", **MNT4)))}


@pytest.mark.parametrize(
    ("change", "error", "reason"),
    [
        ({"r": "x^2 + 2"}, pairforge.CheckError, "does not divide p"),
        ({"p": "x^2 + 2x + 1", "trace": "2x + 1"}, pairforge.CheckError, "for no embedding degree"),
        ({"p": "x^4 + 2x^2 + x + 1", "trace": "x^3 + 2x + 1", "r": "x^2 + 1"}, pairforge.CheckError, "not positive"),
        ({"k": 6}, pairforge.CheckError, "k is wrong: it must be 4"),
        ({"discriminant": 3}, pairforge.CheckError, "discriminant is wrong"),
        ({"p": "2x^2 + x + 2", "r": "1"}, pairforge.InputError, "must not be constant"),
        ({"p": "(2x + 1)(x + 2)/5"}, pairforge.InputError, "reducible"),
        ({"p": "(x^2 + 1)/3 + x"}, pairforge.InputError, "never all integers"),
        ({"p": "3(x^2 + 1)/2 + x"}, pairforge.InputError, "fixed divisor"),
        ({"p": 1.5}, pairforge.InputError, "polynomial over Q"),
        ({"p": polygen(GF(7)) ** 2}, pairforge.InputError, "polynomial over Q"),
    ],
)
def test_what_is_no_family_is_refused(change, error, reason):
    with pytest.raises(error, match=reason):
        pairforge.Family("mine", **MNT4 | change)


def test_a_known_name_needs_the_known_polynomials():
    with pytest.raises(pairforge.CheckError, match=r"polynomials\.p is wrong"):
        pairforge.curve({"family": "bn", "polynomials": MNT4, "seed": 2})


@pytest.mark.parametrize(("given", "start"), [(EIGHT, 1000), (MNT4, 200), (MNT6, 50), (polynomials("bls12"), 100)])
def test_a_users_family_gets_all_the_rest(given, start):
    C = first_curve(pairforge.Family("mine", **given), start)
    record = C.record()
    assert C.g1.curve().cardinality() == C.p + 1 - C.trace
    assert gcd(C.c_power, C.r) == 1
    assert C.coefficients(C.pairing(C.g1, C.g2, algorithm="net")) == integers(record["gt_generator"])


def test_a_users_family_comes_from_a_file_and_its_record_stands_alone(tmp_path):
    C = first_curve(pairforge.Family("eight", **EIGHT), 1000)
    lines = ['family = "eight"', "[polynomials]", *(f'{key} = "{text}"' for key, text in EIGHT.items())]
    (tmp_path / "eight.toml").write_text("\n".join(lines))
    assert pairforge.curve(f"{tmp_path / 'eight.toml'}:{C.seed}").record() == C.record()
    (tmp_path / "record.json").write_text(json.dumps(C.record()))
    printed = run(sys.executable, "-m", "pairforge", "derive", tmp_path / "record.json", "--json", cwd=tmp_path)
    assert json.loads(printed) == C.record()


def test_r_may_be_a_pinned_factor():
    with pytest.raises(pairforge.InputError, match="r is composite; to use its large prime factor, pin r = 769"):
        pairforge.curve("bls12:19")
    C = pairforge.curve({"family": "bls12", "seed": 19, "r": 769})
    assert (C.r, C.c_power, C.pairing(C.g1, C.g2).multiplicative_order()) == (769, 3, 769)
    assert pairforge.curve(C.record()).record() == C.record()


def test_freemans_curve_of_149_bits():
    C = pairforge.curve({"p": 503189899097385532598615948567975432740967203})
    assert (C.family, C.r) == ("freeman", 503189899097385532598571084778608176410973351)
    assert C.g1.curve().cardinality() == C.r
    assert integers(C.record()["optimal_ate"]["vector"]) == [1, 1, -1, -5 * C.seed - 1]


def test_a_discriminant_out_of_reach_is_refused():
    with pytest.raises(pairforge.InputError, match=r"CM discriminant .* is too large.*pin a and b"):
        first_curve(FAMILIES["freeman"], 2**24)


@pytest.mark.parametrize("p", list(primes(5, 75)))
def test_the_cm_method_reaches_every_trace(p):
    for trace in (t for t in range(-17, 18) if t * t < 4 * p):
        assert EllipticCurve(GF(p), cm_equation(p, trace)).trace_of_frobenius() == trace


def test_a_trace_is_told_from_that_of_the_twists():
    p = 2**89 - 1
    traces = {b: int(EllipticCurve(GF(p), [0, b]).trace_of_frobenius()) for b in range(1, 30)}
    assert len(set(traces.values())) == 6
    assert all(has_trace(p, t, 0, b) == (t == traces[b]) for b in traces for t in set(traces.values()))
