r"""
Constant tables. Each entry is read back from its limbs and checked against its definition in Sage.

EXAMPLES::

    sage: from pairforge.codegen._constants import table
    sage: print(table("word", "five", "2 + 3", 5, 64, 1, lambda n: n == 2 + 3))
    /* 2 + 3 */
    static const word five[] = {0x5};
    sage: table("word", "five", "2 + 3", 6, 64, 1, lambda n: n == 2 + 3)
    Traceback (most recent call last):
    ...
    CheckError: the constant five is not 2 + 3
"""

from collections.abc import Callable, Sequence

from sage.all import ZZ, Zmod

from .._errors import require
from ..fields._definitions import describe, recompute
from ..fields._element import Constant
from ._text import braced, comment, limbs_of


def checked_limbs(
    name: str, meaning: str, value: int, bits: int, count: int, holds: Callable[[int], bool]
) -> list[int]:
    limbs = limbs_of(int(value), bits, count)
    read_back = sum(ZZ(limb) << (bits * i) for i, limb in enumerate(limbs))
    require(all(0 <= limb < 2**64 for limb in limbs) and holds(read_back), f"the constant {name} is not {meaning}")
    return limbs


def literals(kind: str, limbs: Sequence[int]) -> str:
    """The macro ``W`` splits a word if a ``limb`` has 32 bits, and ``L`` repeats it in every ``lane``."""
    pattern = {"word": "{:#x}", "limb": "W({:#x})", "lane": "L({:#x})"}[kind]
    return braced(map(pattern.format, limbs))


def table(kind: str, name: str, meaning: str, value: int, bits: int, count: int, holds: Callable[[int], bool]) -> str:
    limbs = checked_limbs(name, meaning, value, bits, count, holds)
    return f"{comment(meaning)}\nstatic const {kind} {name}[] = {literals(kind, limbs)};"


def multiple_table(kind: str, name: str, n: int, p: int, bits: int, count: int) -> str:
    return table(kind, name, "p" if n == 1 else f"{n} p", n * p, bits, count, lambda x: x / p == n)


def inverse_table(kind: str, name: str, sign: int, p: int, bits: int) -> str:
    value, meaning = pow(sign * p, -1, 2**bits), f"{sign} / p modulo 2^{bits}"
    return table(kind, name, meaning, value, bits, 1, lambda x: Zmod(2**bits)(x) * p == sign)


def radix_squared_table(p: int, radix: int) -> str:
    words = -(-p.bit_length() // 64)
    return table("word", "radix_squared", "R^2 modulo p", radix**2 % p, 64, words, lambda x: x == Zmod(p)(radix) ** 2)


def montgomery_limbs(constant: Constant, radix: int, bits: int, count: int) -> list[int]:
    """The limbs of ``constant R`` modulo ``p``."""
    p = constant.level.p
    (defined,) = recompute(constant)
    value = constant.values[0] * radix % p
    return checked_limbs("in a table", describe(constant), value, bits, count, lambda x: Zmod(p)(x) / radix == defined)


def words_table(name: str, meaning: str, coefficients: Sequence[int], words: int) -> str:
    """Coefficients as the public types hold them."""
    limbs = [limb for c in coefficients for limb in checked_limbs(name, meaning, c, 64, words, ZZ(c).__eq__)]
    return f"{comment(meaning)}\nstatic const word {name}[] = {literals('word', limbs)};"
