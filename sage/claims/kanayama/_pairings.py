"""Appendix B: the Tate, ate_i and optimal pairings."""

from collections.abc import Iterator, Sequence
from typing import Any

from sage.all import cyclotomic_polynomial

from ..._ate import ate_pairing, miller_value, power_table
from ..._curve import Curve
from ...families._vector import tate_power
from ...opcount._value import sage_value
from ...pairings._final import exact_value
from ...pairings._miller import miller_loop
from ...pairings._setting import ate_setting
from ...twists._endomorphism import short_relations
from .._findings import HOLDS, Check
from .._registry import claim
from ._printed import CURVE

_TOY = "bn:-41"


def _tate(check: Check, C: Curve, P: Any, Q: Any, of_P: bool) -> Any:
    """PARI's reduced Tate pairing, with the function of P or of Q."""
    check.needs(P and Q, "finite points")
    Q = C.untwist(Q)
    P = Q.curve()(*P.xy())
    return P.tate_pairing(Q, C.r, C.k, C.p) if of_P else Q.tate_pairing(P, C.r, C.k, C.p)


def _power(C: Curve, vector: Sequence[int], step: int = 1) -> int:
    """The power of Tate's pairing that a vector in powers of ``p^step`` gives."""
    spread = [c for entry in vector for c in (int(entry), *[0] * (step - 1))]
    return tate_power(spread, int(C.p), int(C.r), C._pairing_parameters.k)


def _vector_pairing(C: Curve, vector: Sequence[int], P: Any, Q: Any) -> Any:
    parameters = C._pairing_parameters
    f = miller_loop(ate_setting(parameters, tuple(map(int, vector))), parameters.g1.values(P), parameters.g2.values(Q))
    return sage_value(exact_value(parameters, f))


def _vectors(check: Check, C: Curve, count: int) -> Iterator[list[int]]:
    basis = short_relations(int(C.r), int(C.p % C.r), cyclotomic_polynomial(C.k).degree())
    for _ in range(count):
        factors = [check.random.randint(1, 5) for _ in basis]
        yield [sum(n * c for n, c in zip(factors, column)) for column in zip(*basis)]


@claim(
    "kanayama.appendix-b.1",
    "The reduced Tate pairing is bilinear and non-degenerate.",
    HOLDS,
    "sampled",
    location="Appendix B.1",
)
def _tate_pairing(check: Check, curve: Any = _TOY, P: Any = None, Q: Any = None) -> None:
    tate, a, b = _tate(check, curve, P, Q, True), check.random.randrange(curve.r), check.random.randrange(curve.r)
    check.that(tate != 1, "it is not 1")
    check.equal(curve.pairing(a * P, b * Q, kind="tate"), tate ** (a * b), "ours at $aP, bQ$ is PARI's to the $ab$")


def _ate(check: Check, C: Curve, P: Any, Q: Any, twisted: bool) -> None:
    e = C._pairing_parameters.twist.level.dimension if twisted else 1
    T, n = min((T, n) for n, T in power_table(C).items() if n % e == 0)
    value = ate_pairing(C, P, Q, n // e, twisted)
    check.equal(value, _tate(check, C, P, Q, twisted) ** _power(C, (T, -1), n), "it is the predicted power of PARI's")
    check.that(value != 1, "it is not 1", n=n)
    check.note("The shortest loop, with the final exponentiation that the text implies.", n=n, bits=T.nbits())


@claim(
    "kanayama.appendix-b.2",
    r"Miller's function of $Q$ for $T_i$, at $P$, gives a power of the Tate pairing.",
    HOLDS,
    "sampled",
    location="Appendix B.2",
)
def _ate_i(check: Check, curve: Any = CURVE, P: Any = None, Q: Any = None) -> None:
    _ate(check, curve, P, Q, False)


@claim(
    "kanayama.appendix-b.2-twisted",
    r"Miller's function of $P$ for $q^{ie} \bmod r$, at $Q$, gives a power of the Tate pairing.",
    HOLDS,
    "sampled",
    location="Appendix B.2",
)
def _twisted_ate_i(check: Check, curve: Any = CURVE, P: Any = None, Q: Any = None) -> None:
    _ate(check, curve, P, Q, True)


@claim(
    "kanayama.theorem-2",
    r"For $mr = \sum c_i q^i$, Vercauteren's product of Miller functions and lines is bilinear.",
    HOLDS,
    "sampled",
)
def _optimal(check: Check, curve: Any = _TOY, P: Any = None, Q: Any = None) -> None:
    tate = _tate(check, curve, P, Q, False)
    for vector in _vectors(check, curve, 8):
        value = _vector_pairing(curve, vector, P, Q)
        check.equal(value, tate ** _power(curve, vector), "it is the predicted power of PARI's Tate pairing", c=vector)
    check.note("The numerator that is written with $f$ is read as the line through its two points.")


@claim(
    "kanayama.theorem-2-non-degeneracy",
    r"It is non-degenerate if $m k q^{k-1} \ne \frac{q^k - 1}{r} \sum i c_i q^{i-1}$ modulo $r$.",
    HOLDS,
    "sampled",
)
def _non_degeneracy(check: Check, curve: Any = _TOY, P: Any = None, Q: Any = None) -> None:
    check.needs(P and Q, "finite points")
    q, r, k = curve.p, curve.r, curve.k
    first, second, *others = _vectors(check, curve, 5)
    cancelling = [_power(curve, second) * a - _power(curve, first) * b for a, b in zip(first, second)]
    for c in (first, second, *others, *filter(any, [cancelling])):
        m, derivative = sum(x * q**i for i, x in enumerate(c)) // r, sum(i * x * q ** (i - 1) for i, x in enumerate(c))
        condition = (m * k * q ** (k - 1) - (q**k - 1) // r * int(derivative)) % r != 0
        check.equal(condition, _vector_pairing(curve, c, P, Q) != 1, "it is not 1 exactly when this holds", c=c)


@claim(
    "kanayama.remark-3",
    r"With $q^e$ for $q$, and $P$ and $Q$ exchanged, Theorem 2 gives a twisted pairing, when $d$ divides $k$.",
    HOLDS,
    "sampled",
)
def _twisted_optimal(check: Check, curve: Any = _TOY, P: Any = None, Q: Any = None) -> None:
    parameters = curve._pairing_parameters
    check.needs(parameters.twist.degree > 2, "a curve with a quartic or sextic twist")
    tate, e = _tate(check, curve, P, Q, True), parameters.twist.level.dimension
    for vector in short_relations(int(curve.r), int(pow(curve.p, e, curve.r)), 2):
        # With two coefficients the only line is vertical.
        f0, f1 = (miller_value(parameters, c, P, Q, True) for c in vector)
        power = _power(curve, vector, e)
        check.equal(f0 * f1.frobenius(e), tate**power, "it is the predicted power of PARI's Tate pairing", c=vector)
