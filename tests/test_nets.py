"""Nets of Sage points: their values, their identities, and multiplication by them."""

from itertools import product
from random import Random

import pytest
from sage.all import GF, QQ, RR, ZZ, EllipticCurve, FunctionField, NumberField, Zmod, latex, polygen, vector

import pairforge
from pairforge import EllipticNet, InputError
from pairforge.nets import _recurrence, multiply, prove_identities
from pairforge.nets._counts import round_counts
from pairforge.nets._multiply import SCHEDULES, Schedule
from support import vectors


def test_the_published_sequences_and_arrays():
    entries = vectors("elliptic_nets.json")["vectors"]
    assert len(entries) == 3
    for entry in entries:
        curve = EllipticCurve(QQ if entry["field"] == "Q" else GF(5), entry["a_invariants"])
        W, values = EllipticNet(*map(curve, entry["points"])), entry["values"]
        if entry["rank"] == 1:
            assert list(map(str, W[: len(values)])) == values
        elif entry["field"] == "Q":
            assert [list(map(str, W[: len(row), m])) for m, row in enumerate(values)] == values
        else:
            assert [[n, m, str(W[int(n), int(m)])] for n, m, _ in values] == values


def pairs_over_many_fields():
    K = NumberField(polygen(QQ) ** 2 - 2, "s")
    t = FunctionField(GF(7), "t").gen()
    for x, y, u, v in ((QQ(1), 2, 3, -1), (K.gen(), 1, 2, K.gen() + 3), (t, 1, 0, t + 2)):
        # The curve y^2 + x y + 2 y = x^3 + 3 x^2 + a x + b through both points.
        first, second = (y**2 + x * y + 2 * y - x**3 - 3 * x**2 for x, y in ((x, y), (u, v)))
        a = (first - second) / (x - u)
        curve = EllipticCurve([1, 3, 2, a, first - a * x])
        yield curve(x, y), curve(u, v)


@pytest.mark.parametrize("points", list(pairs_over_many_fields()), ids=["rationals", "number field", "function field"])
def test_terms_give_the_group_law_over_any_field(points):
    P, Q = points
    W = EllipticNet(P, Q)
    assert W[1, 0] == W[0, 1] == W[1, 1] == 1
    for n, m in product(range(-3, 4), repeat=2):
        if n or m:
            x = (n * P + m * Q).x()
            assert W[n + 1, m] * W[n - 1, m] == W[n, m] ** 2 * (P.x() - x)
            assert W[n, m + 1] * W[n, m - 1] == W[n, m] ** 2 * (Q.x() - x)
    psi = [P.curve().division_polynomial(n, P.xy(), two_torsion_multiplicity=1) for n in range(1, 9)]
    assert EllipticNet(P)[1:9] == psi and multiply(P, -5) == -5 * P


@pytest.mark.parametrize(
    ("order", "invariants"),
    [(7, [-1, 0]), (13, [1, 2, 3, 4, 5]), (8, [1, 0, 0, 0, 1]), (4, [0, 0, 1, 0, 0]), (9, [0, 1, 0, 0, 1])],
)
def test_every_pair_of_a_small_curve_vanishes_exactly_at_infinity(order, invariants):
    points, random = EllipticCurve(GF(order, "z"), invariants).points()[1:], Random(order)
    for P, Q in product(points, repeat=2):
        if P.x() != Q.x():
            W = EllipticNet(P, Q)
            for n, m in ((random.randint(-size, size), random.randint(-size, size)) for size in (3, 5, 9, 9, 300)):
                R = n * P + m * Q
                assert bool(W[n, m]) == bool(R)
                assert not R or W[n + 1, m] * W[n - 1, m] == W[n, m] ** 2 * (P.x() - R.x())


def test_torsion_points_get_the_values_that_reduction_gives():
    curve = EllipticCurve([0, 1, 1, -2, 0])
    W = EllipticNet(curve(0, 0), curve(1, 0))
    for p in (2, 3, 5, 7, 11):
        reduced = EllipticNet(*(curve.change_ring(GF(p))(point.xy()) for point in W.points))
        assert all(reduced[v] == GF(p)(W[v]) for v in product(range(-9, 10), repeat=2))
    P = EllipticCurve([-4, 0])(2, 0)
    assert EllipticNet(P)[1:12] == [P.curve().division_polynomial(n, P.xy(), 1) for n in range(1, 12)]


def test_huge_indices_and_points_over_two_fields():
    C = pairforge.curve("bn:-311")
    P, Q = C.g1, C.untwist(C.g2)
    W, n, m = EllipticNet(P, Q), -(3**200), 2**400 + 1
    x = (n % C.r * W.points[0] + m % C.r * Q).x()
    assert W[n, m + 1] * W[n, m - 1] == W[n, m] ** 2 * (Q.x() - x)
    tate = (W[C.r + 1, 1] / W[C.r + 1, 0]) ** ((C.p**12 - 1) // C.r)
    assert tate == C.pairing(C.g1, C.g2, kind="tate")


def test_a_net_prints_as_a_table():
    W = EllipticNet(pairforge.curve("bn254").g1)
    assert max(map(len, repr(W).splitlines())) < 160 and "..." in repr(W)
    assert str(W[9]) in str(W.table([9])) and str(W[9]) in latex(W)


def test_bad_input_is_named():
    P = EllipticCurve([0, 0, 1, -1, 0])(0, 0)
    W = EllipticNet(P)
    assert W[QQ(4) / 2] == W[ZZ(2)] == W[vector([2])] == W[2]
    assert abs(multiply(P.curve().change_ring(RR)(0, 0), 5).x() - (5 * P).x()) < 1e-9
    for action, cause in (
        (lambda: EllipticNet((0, 0)), "must be a point"),
        (lambda: EllipticNet(P, 0 * P), "Q is the point at infinity"),
        (lambda: EllipticNet(P, P), "neither P nor -P"),
        (lambda: EllipticNet(P, EllipticCurve([1, 1])(0, 1)), "one curve"),
        (lambda: EllipticNet(P, EllipticCurve(GF(5), [1, 1])(0, 1)), "no common extension"),
        (lambda: EllipticNet(EllipticCurve(Zmod(35), [1, 1])(0, 1)), "over a field"),
        (lambda: W[1, 2], "rank 1"),
        (lambda: W[1.5], "must be an integer"),
        (lambda: W[3:], "needs an end"),
        (lambda: W.table(5), "lists of indices"),
        (lambda: multiply(EllipticCurve(FunctionField(GF(7), "t"), [1, 1])(0, 1), 3, rescale=True), "rescaled"),
        (lambda: multiply(P, QQ(1) / 2), "must be an integer"),
        (lambda: multiply(P, 3, schedule="fast"), "unknown schedule"),
        (lambda: multiply(EllipticCurve(GF(3), [1, 1])(0, 1), 3), "characteristic"),
    ):
        with pytest.raises(InputError, match=cause):
            action()
    with pytest.raises(TypeError):
        list(W)


@pytest.mark.parametrize(
    "formula", ["doubled_term", "doubled_second_term", "outer_numerator", "outer_term", "tangent_term", "minor"]
)
def test_a_wrong_sign_breaks_an_identity(monkeypatch, formula):
    right = getattr(_recurrence, formula)
    monkeypatch.setattr(_recurrence, formula, lambda *arguments: -right(*arguments))
    with pytest.raises(pairforge.CheckError, match="identity of nets"):
        prove_identities()


def test_the_costs_of_a_round():
    counts = [round_counts(Schedule(name, rescaled)) for rescaled in (False, True) for name in SCHEDULES]
    assert [(c.mul, c.sqr) for c in counts] == [(26, 6), (24, 6), (22, 6), (22, 6), (20, 6), (18, 6)]
    for name in SCHEDULES:
        eager = round_counts(Schedule(name, lazy=False))
        assert round_counts(Schedule(name)).red < eager.red == eager.mul + eager.sqr


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_every_multiple_of_every_point_of_a_small_curve(schedule):
    for P in EllipticCurve(GF(17), [1, 2, 3, 4, 5]).points():
        for n, rescale in product(range(-3, 4 * P.order() + 3, 1 + P.order() // 8), (False, True)):
            assert multiply(P, n, schedule, rescale) == n * P


@pytest.mark.parametrize("name", ["p384", "p521"])
def test_scalars_near_multiples_of_the_order(name):
    C = pairforge.curve(name)
    for schedule, n in product(SCHEDULES, (0, 1, C.r - 1, C.r, 2 * C.r + 1, 4 * C.r + 1)):
        assert multiply(C.g1, n, schedule, rescale=C.p % 3 == 2) == n % C.r * C.g1


def test_rescaling_needs_a_cube_root():
    C = pairforge.curve("p521")
    points = {(2 * P.y()) ** ((C.p - 1) // 3) == 1: P for P in (n * C.g1 for n in range(1, 12))}
    assert multiply(points[True], 10**50, rescale=True) == 10**50 * points[True]
    with pytest.raises(InputError, match="not a cube"):
        multiply(points[False], 5, rescale=True)
