"""Algorithms 1 and 2, and Section 3: the steps of the improved net, and how they may be scaled."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..._curve import curve as derived
from ...families._digits import signed_digits
from ...nets import _recurrence as formulas
from ...nets._identities import free_net, row_of, twisting
from ...nets._net import EllipticNet
from ...nets._options import Options, StepConstants, block_step
from ...nets._proofs import step_sides
from .._findings import FAILS, HOLDS, NEEDS_HYPOTHESIS, Check
from .._registry import claim
from .._scenes import Textbook, needs_tower, variables
from ._reference import BLS12, REACH, library_identity, net_of

IMPROVED, INVERSION_FREE = (Options(method, False, False) for method in ("improved", "inversion-free"))


def library_step(options: Options, W: Any, digit: int, block: Sequence[Any]) -> list[Any]:
    """One step of the library, where ``W[n, m]`` holds the net's terms near the origin."""
    constants = StepConstants(1 / W[2, 0], W[2, 0] ** 2, W[3, 0])
    return list(block_step(options, digit, constants, [1 / W[-j - digit, 1] for j in (-1, 0, 1)], block))


def block_at(W: Any, n: int) -> list[Any]:
    return [W[n + j, 0] for j in range(-3, 4)] + [W[n + j, 1] for j in (-1, 0, 1)]


def _free_block() -> tuple[dict[tuple[int, int], Any], list[Any]]:
    """The terms near the origin and a block, all free variables."""
    net = free_net()
    near = {(n, m): W for (i, n, m), W in net.items() if i == 0}
    return near, [row_of(net, 0)[j] for j in range(-3, 4)] + list(row_of(net, 1).values())


def _scaled(block: Sequence[Any], first: Any, second: Any) -> list[Any]:
    return [first * W for W in block[:7]] + [second * W for W in block[7:]]


@claim(
    "cai.algorithm-1",
    """From the block $(-W(2), -1, 0, 1, W(2), W(3), W(4))$, $(1, W(1, 1), W(2, 1))$, one step for each binary digit
    of $n$ leads to $W(n, 0)$ and $W(n, 1)$.""",
    HOLDS,
    "sampled",
)
def _improved_net(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    W = net_of(check, curve, P, Q)
    blocks = {1: [-W[2, 0], -1, 0, 1, W[2, 0], W[3, 0], W[4, 0], 1, W[1, 1], W[2, 1]]}
    for n in range(2, REACH + 1):
        V = blocks[n] = library_step(IMPROVED, W, n % 2, blocks[n // 2])
        check.equal([V[3], V[8]], [W[n, 0], W[n, 1]], "they are the terms that the group law gives", n=n, P=P, Q=Q)


def algorithm_2(W: Any, flag: int, block: Sequence[Any], saves: bool = False, negates: bool = False) -> list[Any]:
    """The listing, with the repair of lines 25 to 27 if ``saves``, and that of line 31 if ``negates``."""
    alpha, beta, gamma, delta = 1 / W[2, 0], 1 / W[-1, 1], -1 / W[-2, 1], 1 / W[1, 1]
    V, U = dict(enumerate(block[:7], 1)), dict(enumerate(block[7:], 1))
    S0, P0 = U[2] ** 2, U[1] * U[3]
    S, P = {i: V[i + 1] ** 2 for i in range(1, 6)}, {i: V[i] * V[i + 2] for i in range(1, 6)}
    if flag == 0:
        for j in (1, 2, 3):
            V[2 * j - 1] = S[j] * P[j + 1] - S[j + 1] * P[j]
            V[2 * j] = (S[j] * P[j + 2] - S[j + 2] * P[j]) * alpha
        V[7] = S[4] * P[5] - S[5] * P[4]
        return [*V.values(), (S[2] * P0 - P[2] * S0) * delta, S[3] * P0 - P[3] * S0, (S[4] * P0 - P[4] * S0) * beta]
    for j in (1, 2, 3):
        V[2 * j - 1] = (S[j] * P[j + 2] - S[j + 2] * P[j]) * alpha
        V[2 * j] = S[j + 1] * P[j + 2] - S[j + 2] * P[j + 1]
    V[7] = V[4] * V[6] * W[2, 0] ** 2 - V[5] ** 2 * (W[1, 0] * W[3, 0])
    saved = V[3]
    for j in range(1, 7):
        V[j] = V[j] * (saved if saves else V[3])
    last = (S[5] * P0 - P[5] * S0) * gamma
    return [*V.values(), S[3] * P0 - P[3] * S0, (S[4] * P0 - P[4] * S0) * beta, -last if negates else last]


repaired_algorithm_2 = partial(algorithm_2, saves=True, negates=True)


def _listing_is_right(check: Check, flag: int, curve: Any, P: Any, Q: Any, **repairs: bool) -> None:
    near, block = _free_block()
    ours, expected = step_sides(INVERSION_FREE, flag, lambda *_: library_step(INVERSION_FREE, near, flag, block))
    W, i = net_of(check, curve, P, Q), 5
    wanted = _scaled(block_at(W, 2 * i + flag), W[2 * i, 0] ** flag, 1)
    check.equal(algorithm_2(W, flag, block_at(W, i), **repairs), wanted, "it gives the next block", i=i, P=P, Q=Q)
    check.equal(algorithm_2(near, flag, block, **repairs), expected, "it follows from (2), in free variables")
    check.equal(ours, expected, "so does the library's step")


def _faulty_lines(check: Check, curve: Any, P: Any, Q: Any, **other_repair: bool) -> None:
    check.note("the listing's other fault is repaired here, so that these lines alone are tested")
    _listing_is_right(check, 1, curve, P, Q, **other_repair)
    _listing_is_right(check.repaired, 1, curve, P, Q, saves=True, negates=True)


@claim(
    "cai.algorithm-2",
    "Lines 1 to 16 take the block at $i$ to the block at $2i$.",
    HOLDS,
    "modulo-hypotheses",
    location="Algorithm 2, lines 1 to 16",
    printed=algorithm_2,
)
def _doubling(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    _listing_is_right(check, 0, curve, P, Q)


@claim(
    "cai.algorithm-2-lines-25-27",
    "A loop that multiplies $V[1, j]$ by $V[1, 3]$ in place scales the first six terms by $W(2i)$.",
    FAILS,
    "modulo-hypotheses",
    location="Algorithm 2, lines 25 to 27",
    repair="Save $V[1, 3]$ first. The loop squares it at $j = 3$, so the next three terms get $W(2i)^2$.",
    printed=partial(algorithm_2, negates=True),
    repaired=repaired_algorithm_2,
)
def _scaling_in_place(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    _faulty_lines(check, curve, P, Q, negates=True)


@claim(
    "cai.algorithm-2-lines-31-32",
    r"$W(2i + 2, 1) = (k_0 - k_1) \gamma_1$, where $\gamma_1 = 1/W(2, -1)$.",
    FAILS,
    "modulo-hypotheses",
    location="Algorithm 2, lines 31 and 32",
    repair="That is its negative. Use $k_1 - k_0$, as (10) does.",
    printed=partial(algorithm_2, saves=True),
    repaired=repaired_algorithm_2,
)
def _last_sign(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    _faulty_lines(check, curve, P, Q, saves=True)


@claim(
    "cai.section-3",
    "Multiplying the first vector by $W(2i)$ replaces the division by it, for any point of the twist.",
    NEEDS_HYPOTHESIS,
    "sampled",
    repair="""$W(2i)$ must not be 0 before a non-zero digit, or the block turns into zeros and stays so. Points of
    order $r$ are safe, so check the subgroup first.""",
)
def _small_orders(check: Check) -> None:
    C: Any = derived(BLS12)
    twist, order = C.g2.curve(), C._pairing_parameters.g2.cofactor * C.r
    lifts = (twist.lift_x(twist.base_field()(x), all=True) for x in range(50))
    small = next(T for points in lifts if points and (T := order // 13**2 * points[0]))
    for tests, T, text in ((check, small, "on a point of order 13"), (check.assuming, C.g2, "on a point of order $r$")):
        book = Textbook(C, C.g1, T)
        W = EllipticNet(book.Q, book.P)
        block = block_at(W, 1)
        for digit in signed_digits(-C.seed)[-2::-1]:
            block = library_step(INVERSION_FREE, W, digit, block)
        tests.that(any(block), f"the loop of BLS12-381 ends with a block that is not all zeros, {text}", Q=T)


def _scaled_step(check: Check, digit: int, scales_both: bool) -> None:
    near, block = _free_block()
    # A term that no block holds serves as the free factor.
    alpha = free_net()[1, -4, 0]
    new = library_step(IMPROVED, near, digit, _scaled(block, alpha, alpha if scales_both else 1))
    expected = _scaled(library_step(IMPROVED, near, digit, block), alpha**4, alpha ** (4 if scales_both else 2))
    check.equal(new, expected, "the factors are as stated, in free variables", digit=digit)


def _value_after_scaling(book: Textbook, first: Any, second: Any) -> tuple[Any, Any]:
    """``W(n, 0)`` and ``W(n, 1)`` for ``n = |t - 1|``, from a first block that is scaled."""
    W = EllipticNet(book.Q, book.P)
    block = _scaled(block_at(W, 1), first, second)
    for bit in bin(abs(book.curve.trace - 1))[3:]:
        block = library_step(IMPROVED, W, int(bit), block)
    return block[3], block[8]


def _ate_of_absolute_value(book: Textbook) -> Any:
    return book.reduced(book.miller(abs(book.curve.trace - 1)))


@claim(
    "cai.theorem-4",
    r"""If the first vector is multiplied by $\alpha$, then after a doubling it carries $\alpha^4$, and the second
    vector $\alpha^2$. If $\alpha$ is in a proper subfield, the reduced pairing does not change.""",
    HOLDS,
    "identity",
    location="Theorem 4, part 1",
)
def _scaling_one_vector(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    _scaled_step(check, 0, scales_both=False)
    p, k, book = curve.p, curve._pairing_parameters.k, Textbook(curve, P, Q)
    expected = _ate_of_absolute_value(book)
    for e in (k // prime for prime in curve.k.prime_divisors()):
        check.that((p**k - 1) // curve.r % (p**e - 1) == 0, "the final power removes every proper subfield", degree=e)
        alpha = sum((book.Q.x() + book.Q.y() + 1).frobenius(i) for i in range(0, k, e))
        value = book.reduced(_value_after_scaling(book, alpha, 1)[1])
        check.equal(value, expected, "the ate pairing is unchanged, at the points", degree=e, P=P, Q=Q)


@claim(
    "cai.theorem-4-both-vectors",
    r"""If both vectors are multiplied by any $\alpha$, then after a doubling both carry $\alpha^4$, so the pairing
    from $W(n, 1)/W(n, 0)$ does not change.""",
    HOLDS,
    "identity",
    location="Theorem 4, part 2",
)
def _scaling_both_vectors(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    _scaled_step(check, 0, scales_both=True)
    book = Textbook(curve, P, Q)
    alpha, expected = book.Q.x() + book.Q.y(), _ate_of_absolute_value(book)
    first, second = _value_after_scaling(book, alpha, alpha)
    check.equal(book.reduced(second / first), expected, "the ate pairing is unchanged, at the points", P=P, Q=Q)
    check.note("the division by $W(n, 0)$ is needed", is_right_without=book.reduced(second) == expected)


@claim("cai.remark-1", "Theorem 4 also holds for the steps that add or subtract.", HOLDS, "identity")
def _scaling_other_digits(check: Check) -> None:
    for digit in (1, -1):
        _scaled_step(check, digit, scales_both=False)
        _scaled_step(check, digit, scales_both=True)


@claim(
    "cai.proposition-1",
    r"""For the untwisted $Q$ of BLS12, $W(s, 0)$ is in $\mathbb{F}_{q^6}$ if $s$ is odd, and in
    $\omega \mathbb{F}_{q^6}$ if $s$ is even.""",
    HOLDS,
    "identity",
)
def _subfields(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    check.equal(*twisting(), r"untwisting multiplies $W(s, 0)$ by $\omega^{\pm(s^2 - 1)}$, an odd power for even $s$")
    W = net_of(check, curve, P, Q)
    for s in range(1, REACH):
        conjugate = W[s, 0].frobenius(curve.k // 2)
        check.equal(conjugate, W[s, 0] if s % 2 else -W[s, 0], "conjugation negates just the even terms", s=s, Q=Q)


def untwist_in_proof(x: Any, y: Any, omega: Any, power: int = 1) -> tuple[Any, Any]:
    v = omega**2
    return x * v**power, y * (v * omega) ** power


@claim(
    "cai.proposition-1-proof",
    r"On BLS12-381 the untwisted point is $(x v, y v \omega)$.",
    FAILS,
    "identity",
    location="Proposition 1, proof",
    repair=r"The twist is of type M, so the point is $(x/v, y/(v\omega))$. The argument is not affected.",
    printed=untwist_in_proof,
    repaired=partial(untwist_in_proof, power=-1),
)
def _untwisted_point(check: Check) -> None:
    x, y, omega = variables("x y w")
    for tests, power in ((check, 1), (check.repaired, -1)):
        X, Y = untwist_in_proof(x, y, omega, power)
        tests.equal(Y**2 - X**3, (y**2 - x**3) / omega**6, r"a point of $y^2 = x^3 + b\xi$ goes to $y^2 = x^3 + b$")


@claim(
    "cai.section-3-last-step",
    r"""On BLS12-381 the loop ends with a doubling, so the factors from $\omega \mathbb{F}_{q^6}$ appear squared, and
    the inversion can be dropped.""",
    HOLDS,
    "sampled",
    location="Section 3, after Proposition 1",
)
def _last_step(check: Check, curve: Any = BLS12, P: Any = None, Q: Any = None) -> None:
    needs_tower(check, curve, [2, 3, 2], curve._pairing_parameters.twist.type)
    value = curve.pairing(P, Q, algorithm=INVERSION_FREE.name)
    check.equal(value, Textbook(curve, P, Q).predicted(), "the net without its inversion gives the pairing", P=P, Q=Q)
    omega = curve.element(curve._pairing_parameters.twist.root.values)
    check.equal(Textbook(curve, P, Q).reduced(omega), 1, r"the final power removes $\omega$ too: any last step will do")
    check.note("the last digit of the loop", digit=curve.seed % 2)


@claim(
    "cai.corollary-5", "Multiplying a whole block of rank 1 by a constant does not change $[n]P$.", HOLDS, "identity"
)
def _scaling_a_multiple(check: Check) -> None:
    alpha, x, y, *terms = variables("alpha x y am3 am2 am1 a0 a1 a2 a3 a4")
    W, scaled = (formulas.by_offset([factor * term for term in terms]) for factor in (1, alpha))
    check.equal(formulas.point_of(x, y, scaled), formulas.point_of(x, y, W), "(4) does not see the factor")
    new, old = (
        [formulas.doubled_term(*formulas.squares_and_products(V), j) for j in range(-3, 6)] for V in (scaled, W)
    )
    check.equal(new, [alpha**4 * term for term in old], "the next block has a common factor again")
    library_identity(check, "the point formula")
