r"""
The hard part of the final exponentiation: a chain for a multiple of ``Phi_k(p) / r``.

Three constructions are tried, each is proved in ``Q[u]``, and the cheapest is kept.

EXAMPLES::

    sage: from pairforge.families._family import FAMILIES
    sage: from pairforge.families._hard_part import family_chain
    sage: for name in ("bn", "bls12", "kss16", "kss18"):
    ....:     ops = [step.op for step in family_chain(FAMILIES[name]).steps]
    ....:     print(name, ops.count("power"), ops.count("mul"))
    bn 3 10
    bls12 5 7
    kss16 9 33
    kss18 7 37
"""

from functools import cache
from itertools import product
from math import gcd
from typing import Any, NamedTuple

from sage.all import QQ, ZZ, cyclotomic_polynomial, euler_phi, lcm

from .._errors import require
from .._expression import coefficient_bits
from ._chain import EXPONENTS, Chain, ChainBuilder, Step
from ._family import Family, u
from ._vector import family_vector

_U, _P = EXPONENTS.gens()
_LARGEST_MULTIPLE_BITS = 256
_SMALL_DIGIT_BITS = 8
_RATIONAL = EXPONENTS.change_ring(QQ)


class HardPart(NamedTuple):
    """The chain raises to ``power * Phi_k(p) / r``."""

    chain: Chain
    power: int


def hard_part(p: int, r: int, k: int, family: Family | None = None, seed: int | None = None) -> HardPart:
    """The family's chain where it suits the seed, else one product of powers by the digits in base ``p``."""
    cofactor = int(cyclotomic_polynomial(k)(ZZ(p))) // r
    digits = tuple(map(int, ZZ(cofactor).digits(p)))
    steps = [Step("frobenius", (0,), i) for i in range(1, len(digits))]
    result = HardPart(Chain([*steps, Step("powers", tuple(range(len(digits))), digits)]), 1)
    if family is None:
        return result
    if chain := family_chain(family):
        # Where r is only a factor of r(u), the other factor is left to raise to.
        chain = _raised(chain, int(family.r(ZZ(seed))) // r)
        power, remainder = divmod(int(chain.exponent(seed, p)), cofactor)
        if remainder == 0 and power % r:
            result = HardPart(chain, power % r)
    declared = 0 if family.library_power is None else family.library_power(ZZ(seed))
    return with_power(result, int(declared), r) if declared in ZZ and ZZ(declared) % r else result


def with_power(hard: HardPart, power: int, r: int) -> HardPart:
    """The hard part for another power that is prime to ``r``."""
    return HardPart(_raised(hard.chain, power * pow(hard.power, -1, r) % r), power)


def _raised(chain: Chain, exponent: int) -> Chain:
    return chain if exponent == 1 else Chain([*chain.steps, Step("powers", (len(chain.steps),), (exponent,))])


def chain_power(family: Family, chain: Chain) -> Any:
    """Prove that the chain raises to ``c(u) Phi_k(p) / r``, and return ``c`` modulo ``r(u)``."""
    power, remainder = chain.exponent(u, family.p).quo_rem(_cofactor(family))
    require(remainder == 0, f"the chain of {family.name} is no multiple of Phi_k(p) / r")
    return power % family.r


@cache
def family_chain(family: Family) -> Chain | None:
    """The cheapest chain, if possible with the libraries' power. None if the coefficients are too large for one."""
    if coefficient_bits(_cofactor(family)) > _LARGEST_MULTIPLE_BITS:
        return None
    candidates = [chain for build in (_factored, _divided) if (chain := build(family))]
    # With large digits the third construction is slow to search, and only a declared power could need it.
    is_small = max(map(coefficient_bits, _digits(family))) <= _SMALL_DIGIT_BITS
    if (is_small or family.library_power is not None) and (chain := _by_digits(family)):
        candidates.append(chain)
    powers = [(chain, chain_power(family, chain)) for chain in sorted(candidates, key=Chain.cost)]
    usable = [chain for chain, power in powers if power != 0 and family.library_power in (None, power)]
    return next(iter(usable or [chain for chain, power in powers if power != 0]), None)


def _cofactor(family: Family) -> Any:
    return cyclotomic_polynomial(family.k)(family.p) // family.r


def _factored(family: Family) -> Chain | None:
    """
    Hayashida, Hayasaka and Teruya (ePrint 2020/875). With ``T = trace - 1``,
    ``Phi(p) / r = (p - T) / r * (Phi(p) - Phi(T)) / (p - T) + Phi(T) / r``, and the first term factors.
    """
    phi, T = cyclotomic_polynomial(family.k), family.trace - 1
    x, P = _RATIONAL.gens()
    first = ((family.p - T) // family.r)(x) * ((phi(P) - phi(T(x))) // (P - T(x)))
    second = _RATIONAL((phi(T) // family.r)(x))
    scale = lcm(first.denominator(), second.denominator())
    term = EXPONENTS(scale * first)
    factors = (term // term.content()).factor()
    builder = ChainBuilder()
    value = builder.multiple(1, ZZ(factors.unit()) * term.content())
    for factor, multiplicity in sorted(factors, key=lambda item: (item[0].degree(_P), str(item[0]))):
        for _ in range(multiplicity):
            value = builder.raise_to(value, factor)
    return builder.finish(builder.add(value, builder.raise_to(1, scale * second)))


def _divided(family: Family) -> Chain | None:
    """
    Where the optimal vector says that ``u = U(p)`` mod ``r``, the quotient ``(p(u) - p) / (u - U(p))`` is a
    multiple of the hard part. Synthetic division gives each of its coefficients from the one before.
    """
    if family.r.degree() != euler_phi(family.k):
        return None
    coefficients = family_vector(family)
    long = [i for i, c in enumerate(coefficients) if c.degree() > 0]
    if len(long) != 1 or coefficients[long[0]].degree() != 1 or coefficients[long[0]][1] != 1:
        return None
    half = family.k // 2
    shifts = [(i - long[0]) % family.k for i in range(len(coefficients))]
    root = -sum(ZZ(c[0]) * (-1) ** (i // half) * _P ** (i % half) for i, c in zip(shifts, coefficients))
    numerator = [ZZ(c) for c in family.p.numerator().list()[1:]]
    builder = ChainBuilder()
    for n in sorted(map(abs, numerator)):
        builder.multiple(1, n)
    digit = total = EXPONENTS.zero()
    for n in reversed(numerator):
        digit = builder.add(builder.raise_to(digit, root) if digit else 0, EXPONENTS(n))
        total = builder.add(builder.power(total), digit)
    return builder.finish(total)


def _digits(family: Family) -> list[Any]:
    """The exponent in base ``p``."""
    rest, digits = _cofactor(family) * (family.library_power or 1), []
    while rest:
        rest, digit = rest.quo_rem(family.p)
        digits.append(digit)
    return digits


def _by_digits(family: Family) -> Chain | None:
    """Build each digit of the exponent from the powers of ``u`` and earlier digits."""
    digits = _digits(family)
    scale = lcm([digit.denominator() for digit in digits])
    if scale != 1 and family.library_power is not None:
        return None
    builder = ChainBuilder()
    # A power of u is scaled by the factor that all higher coefficients share before it is raised again.
    rungs, base = [EXPONENTS.one()], EXPONENTS.one()
    for degree in range(1, max(digit.degree() for digit in digits) + 1):
        rungs.append(builder.power(base))
        shared = gcd(*(int(scale * c) for digit in digits for c in digit.list()[degree + 1 :]))
        for n in sorted({abs(scale * digit[degree]) for digit in digits} | {shared}):
            builder.multiple(rungs[-1], n // base.lc())
        base = shared * _U**degree
    targets = [EXPONENTS((scale * digit)(_U)) for digit in digits]
    missing = [target for target in targets if target]
    while missing:
        terms = min((_short_sum(builder, target) for target in missing), key=len)
        parts = [builder.multiple(1, term.lc()) if term.is_constant() else term for term in terms]
        missing.remove(builder.add(*parts))
    return builder.finish(builder.add(*(builder.frobenius(x, i) for i, x in enumerate(targets))))


def _short_sum(builder: ChainBuilder, target: Any) -> list[Any]:
    """Few known exponents that sum to the target: its monomials, or one known sum and the difference."""

    def is_known(term: Any) -> bool:
        return term.is_constant() or term in builder.known or -term in builder.known

    options = [[n * monomial for n, monomial in target]]
    for start, sign in product(builder.known, (1, -1)):
        difference = [n * monomial for n, monomial in target - sign * start]
        if all(map(is_known, difference)):
            options.append([sign * start, *difference])
    return min(options, key=len)
