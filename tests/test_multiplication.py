from random import Random

import pytest
from group_cases import CURVES, EVERY_CURVE, SMALL, TOYS, labels
from sage.all import GF, QQ, ZZ

import pairforge
from pairforge.codegen.papers import _kanayama
from pairforge.families._vector import tate_power
from pairforge.fields._absolute import probable_primes
from pairforge.multiplication import (
    Method,
    ate_pairing,
    clear_cofactor,
    cost_inequality,
    is_good_vector,
    is_in_subgroup,
    multiply,
    power_table,
    recommend,
    smallest_power,
)
from pairforge.twists._expansions import METHODS


def methods(C, label):
    for name in METHODS:
        try:
            yield Method(C, label, name)
        except pairforge.InputError:
            continue


@pytest.mark.parametrize("name", EVERY_CURVE)
@probable_primes()
def test_every_method_equals_the_group_law(name):
    C, random = pairforge.curve(name), Random(name)
    r = C.r
    for label in labels(C):
        x = C.pairing(C.g1, C.g2) if label == "gt" else getattr(C, label)
        edges = [0, 1, r - 1, r, r + 1, 2 * r + 1] if label != "gt" else [0, r - 1]
        expected = {s: x**s if label == "gt" else s * x for s in (*edges, random.randrange(r), -random.randrange(r))}
        for method in methods(C, label):
            assert {s: method(s, x) for s in expected} == expected, method
            assert label == "gt" or all(method(w, x) == w * x for w in method.weights[1:]), method


@pytest.mark.parametrize("name", EVERY_CURVE)
def test_the_digits_keep_their_bound(name):
    C, random = pairforge.curve(name), Random(name)
    for method in (method for label in labels(C)[:2] for method in methods(C, label)):
        near = [w + d for w in (*method.weights, C.r, C.r // 2) for d in (-1, 0, 1)]
        for s in range(C.r) if C.r < 1000 else near + [random.randrange(C.r) for _ in range(50)]:
            digits = method.digits(s)
            assert all(abs(d) <= bound for d, bound in zip(digits, method.bounds, strict=True)), method
            assert (sum(d * w for d, w in zip(digits, method.weights)) - s) % C.r == 0, method
        if method.name == "lattice":
            assert max(method.bounds).nbits() <= C.r.nbits() / len(method.weights) + 3


def test_each_group_has_the_methods_that_it_should():
    def names(name, label):
        return [method.name for method in methods(name, label)]

    for name in ("bn254", "bn254-nogami"):
        assert names(name, "g2") == names(name, "gt") == ["binary", "ate", "vector", "chi", "lattice"]
    for name in ("bls12-381", "kss16-339", "cp16-318", *SMALL):
        assert names(name, "g1") == ["binary", "automorphism", "lattice"]
        assert names(name, "g2") == ["binary", "ate", "vector", "lattice"]
    assert names("endo2-512", "g2") == ["binary", "ate", "automorphism", "lattice"]
    assert names("p384", "g1") == names("ss2-512", "g1") == ["binary"]


@pytest.mark.parametrize("name", [name for name in CURVES if name not in TOYS])
def test_advice_never_costs_more_than_the_binary_method(name):
    C = pairforge.curve(name)
    for label in labels(C)[:2]:
        best, s = recommend(C, label).method, Random(name).randrange(C.r)
        assert best.count(s)["doublings"] <= Method(C, label, "binary").count(s)["doublings"]
        assert (best.name == "binary") == (name in ("p384", "ss2-512"))


@pytest.mark.parametrize("name", ["bn:5", "bls12:-5", "freeman:250", "fst6:33", SMALL[0]])
@probable_primes()
def test_ate_pairings_are_the_predicted_powers_of_paris(name):
    C = pairforge.curve(name)
    p, r, k, e = int(C.p), int(C.r), int(C.k), C._parameters.twist.level.dimension
    Q = C.untwist(C.g2)
    P = Q.curve()(*C.g1.xy())
    of_Q, of_P = Q.tate_pairing(P, C.r, k, C.p), P.tate_pairing(Q, C.r, k, C.p)
    table = power_table(C)
    for twisted, step, tate in ((False, 1, of_Q), (True, e, of_P)):
        for i in {1, k // step // 2, k // step - 1}:
            power = tate_power([int(table[step * i]), *[0] * (step * i - 1), -1], p, r, k)
            assert ate_pairing(C, C.g1, C.g2, i, twisted) == tate**power != 1
    assert ate_pairing(C, C.g1, C.g2) == ate_pairing(C, C.g1, C.g2, smallest_power(C)[0])
    assert ate_pairing(C, 0 * C.g1, C.g2) == 1


@pytest.mark.parametrize("name", ["bn254", "bn254-nogami", "bls12-381", "bls24-315"])
def test_a_familys_minimum_is_its_curves(name):
    C = pairforge.curve(name)
    n, T = smallest_power(C.family, negative_seed=C.seed < 0)
    assert (n, T(C.seed)) == smallest_power(C)


def test_scalars_as_people_type_them():
    C = pairforge.curve("bn:5")
    assert all(multiply("bn:5", s, C.g2) == 7 * C.g2 for s in (7, ZZ(7), QQ(7), GF(C.r)(7), 7 - C.r))


def test_bad_input_is_refused_by_its_cause():
    C, other = pairforge.curve("bls12:-5"), pairforge.curve("bn:1")
    outside = C.g1.curve().lift_x(ZZ(0)) if C.g1.curve().is_x_coord(0) else C.g1.curve().gens()[0]
    calls = {
        "must be an integer": lambda: multiply(C, 1.5, C.g1),
        "not in the subgroup": lambda: multiply(C, 2, outside),
        "expected a point": lambda: is_in_subgroup(C, other.g1),
        "unknown method": lambda: multiply(C, 2, C.g1, "fast"),
        "unknown group": lambda: recommend(C, "g3"),
        "Frobenius fixes G1": lambda: multiply(C, 2, C.g1, "ate"),
        "no usable pairing": lambda: recommend("p384"),
        "only g1 and g2": lambda: clear_cofactor(C, C.gt_field(2)),
        "i must be from 1 to 5": lambda: ate_pairing(C, C.g1, C.g2, 6, twisted=True),
        "list of integers": lambda: is_good_vector(C, 5),
        "at least one digit": lambda: cost_inequality(161, 0, 1, 1, 1),
    }
    for message, call in calls.items():
        with pytest.raises(pairforge.InputError, match=message):
            call()


def test_the_papers_tables_are_printed_from_checked_c(capsys, monkeypatch):
    monkeypatch.setattr(_kanayama, "best_times", lambda jobs, passes: dict.fromkeys(jobs, 1000.0))
    monkeypatch.setattr(_kanayama, "TABLE_1", _kanayama.TABLE_1[:1])
    _kanayama.print_tables("portable")
    output = capsys.readouterr().out
    assert all(f"Table {n}." in output for n in range(1, 6))
    assert "39/159" in output and "44/77" in output
