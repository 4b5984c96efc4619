r"""
Numbers, polynomials and names as people write them. The text is parsed, and never evaluated as code.

EXAMPLES::

    sage: from pairforge._expression import parse_integer
    sage: parse_integer("-2^4 + 0x10 * (1 << 3)")
    112
    sage: parse_integer(r"$u = 2^{10} - 3 \cdot 2^{4}$")
    976
    sage: parse_integer("9^9^9^9")
    Traceback (most recent call last):
    ...
    InputError: cannot read '9^9^9^9' as an integer: it has more than 65536 bits
"""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import InputError

MAX_BITS = 2**16
MAX_LENGTH = 40_000
MAX_TOKENS = 2_000
MAX_DEPTH = 32
MAX_DEGREE = 128
MAX_COEFFICIENT_BITS = 512
#: Of all powers and products in one expression together, which bounds the time that it takes.
_MAX_WORK = 16 * MAX_BITS

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")
_SPELLINGS = [
    (r"[\u00ad\u200b-\u200f\u2060\ufeff$]|\\(?:left|right|[()\[\]])", ""),
    (r"\\(?:[,;:!\s]|$)|~", " "),
    (r"[\u2010-\u2015\u2212]", "-"),
    (r"\*\*|\u02c6", "^"),
    (r"[\u00b7\u00d7\u2217\u2219\u22c5]|\\cdot|\\times", "*"),
    (r"\u226a|\\ll", "<<"),
    (r"\\(?:texttt|mathtt|mathrm|text)\b", ""),
    (r"\\[dt]?frac\b", r"\\frac"),
    (r"(?<![\d,])\d{1,3}(?:,\d{3}){2,}(?![\d,])", lambda match: match[0].replace(",", "")),
    (r"^\s*[^\W\d]\w{0,8}(?:\(\w\))?\s*:?=", ""),
]
# Papers print long numbers in groups.
_TOKEN = re.compile(r"0x *[\da-f][\da-f_ ]*|0b[01][01_ ]*|0o[0-7][0-7_]*|\d[\d_ ]*|<<|\\frac|[a-z]+|\S")
_CLOSERS = {"(": ")", "{": "}"}
_ADVICE = "write it as a number, or like 2^35 - 2^32 + 1"


def parse_integer(text: str) -> int:
    """Read decimal and hex numbers joined by ``+``, ``-``, ``*``, ``/``, ``^``, ``**``, ``<<`` and brackets."""
    try:
        value = _Parser(text).whole()
        if value.denominator != 1:
            raise InputError("it is a fraction")
    except InputError as error:
        raise InputError(f"cannot read {quoted(text)} as an integer: {error}") from None
    return value.numerator


def parse_polynomial(text: str, ring: Any) -> Any:
    """Read a polynomial over Q in any one letter, as an element of Sage's ``ring``."""
    try:
        return _PolynomialParser(text, ring).whole()
    except InputError as error:
        raise InputError(f"cannot read {quoted(text)} as a polynomial: {error}") from None


def check_polynomial_size(degree: int, bits: int) -> None:
    if degree > MAX_DEGREE:
        raise InputError(f"its degree is above {MAX_DEGREE}")
    if bits > MAX_COEFFICIENT_BITS:
        raise InputError(f"its coefficients have more than {MAX_COEFFICIENT_BITS} bits")


def coefficient_bits(polynomial: Any) -> int:
    return max(int(n).bit_length() for n in (polynomial.denominator(), *polynomial.numerator()))


def quoted(value: Any) -> str:
    """A user's value, short and harmless enough for a message."""
    if isinstance(value, int) and value.bit_length() > 160:
        return f"an integer of {value.bit_length()} bits"
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    text = repr(value)
    return text if len(text) <= 72 else f"{text[:60]}...{text[-6:]}"


def folded(name: str) -> str:
    """A name without its case, spaces, dashes and underscores."""
    return re.sub(r"[\s_\-\u2010-\u2015\u2212\u200b\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def suggestion(name: str, known: Iterable[str]) -> str:
    """`` (did you mean ...?)`` if a known name is close, else nothing."""
    names = {folded(candidate): candidate for candidate in known}
    close = difflib.get_close_matches(folded(name[:100]), names, n=1)
    return f" (did you mean {names[close[0]]}?)" if close else ""


def _tokens(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than {MAX_LENGTH} characters")
    # Before normalising, which would run a superscript into its base.
    text = unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r"^(\g<0>)", text)).lower()
    text = " ".join(text.split())
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    tokens = [token.strip() for token in _TOKEN.findall(text)]
    if not tokens:
        raise InputError("it is empty")
    if len(tokens) > MAX_TOKENS:
        raise InputError(f"it has more than {MAX_TOKENS} numbers and signs")
    if re.fullmatch(r"[-+]?(\d+\.\d*|\.\d+|\d+(?=e[-+]?\d{1,3}$))(e[-+]?\d+)?", text.strip()):
        raise InputError("it is a float, and may have lost digits; write all the digits, or use powers of 2")
    if re.fullmatch(r"[-+]?(?!0b[01_ ]+$)(?=.*[a-f])[\da-f_ ]{4,}", text.strip()):
        raise InputError("a hex number must start with 0x")
    return tokens


class _Parser:
    """Recursive descent. ``<<`` binds like a product, since ``1<<63 - 1<<4`` is meant as a difference."""

    def __init__(self, text: str) -> None:
        self._rest = ["", *reversed(_tokens(text))]
        self._depth = self._work = 0

    def whole(self) -> Any:
        value = self._sum()
        if self._rest[-1]:
            raise self._unexpected(self._rest[-1])
        return value

    def _take(self, *wanted: str) -> str | None:
        return self._rest.pop() if self._rest[-1] in wanted else None

    def _sum(self) -> Any:
        value = self._product()
        while sign := self._take("+", "-"):
            value = value + self._product() if sign == "+" else value - self._product()
            self._admit((value, 1))
        return value

    def _product(self) -> Any:
        value = self._factor()
        while (sign := self._take("*", "/", "<<")) or self._rest[-1] in _CLOSERS or self._rest[-1].isalpha():
            right = self._factor()
            if sign == "<<":
                right = self._power(self._constant(2), right)
            value = self._times(value, self._inverse(right) if sign == "/" else right)
        return value

    def _factor(self) -> Any:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(f"it is nested more than {MAX_DEPTH} deep")
        if sign := self._take("+", "-"):
            value = self._factor() if sign == "+" else -self._factor()
        else:
            base, value = self._rest[-1], self._atom()
            if self._take("^"):
                # In 2^35 2^32 a sign was lost: these are no groups of digits.
                if " " in base or " " in self._rest[-1]:
                    raise InputError("a sign is missing between two numbers")
                value = self._power(value, self._factor())
        self._depth -= 1
        return value

    def _atom(self) -> Any:
        token = self._rest.pop()
        if token in _CLOSERS:
            value = self._sum()
            if not self._take(_CLOSERS[token]):
                raise self._unexpected(self._rest[-1]) if self._rest[-1] else InputError("a bracket is not closed")
            return value
        if token == r"\frac" and self._rest[-1] == "{":
            numerator = self._atom()
            if self._rest[-1] == "{":
                return self._times(numerator, self._inverse(self._atom()))
        if not token[:1].isdecimal():
            return self._letter(token)
        digits = token.replace("_", "").replace(" ", "")
        try:
            # Python's int refuses more than 4300 decimal digits.
            value = self._constant(int(Decimal(digits)) if digits.isdecimal() else int(digits, 0))
        except ValueError:
            raise self._unexpected(token) from None
        self._admit((value, 1))
        return value

    def _times(self, left: Any, right: Any) -> Any:
        self._admit((left, 1), (right, 1))
        return left * right

    def _inverse(self, value: Any) -> Any:
        if self._rational(value) == 0:
            raise InputError("it divides by 0")
        return value**-1

    def _power(self, base: Any, exponent: Any) -> Any:
        n = self._rational(exponent)
        if n < 0 or n.denominator != 1:
            raise InputError("it has a negative or fractional exponent")
        self._admit((base, max(n.numerator, 1) if n <= MAX_BITS else 2 * MAX_BITS))
        if n > MAX_BITS:
            raise InputError(f"it has an exponent above {MAX_BITS}")
        return base**n.numerator

    def _unexpected(self, token: str) -> InputError:
        return InputError(f"{quoted(token)} is out of place; {_ADVICE}" if token else f"it ends too soon; {_ADVICE}")

    def _constant(self, n: int) -> Any:
        return Fraction(n)

    def _rational(self, value: Any) -> Fraction:
        return value

    def _letter(self, token: str) -> Any:
        raise self._unexpected(token)

    def _admit(self, *powers: tuple[Any, int]) -> None:
        """Refuse the product of these powers, before it is computed, if it would be too large."""
        bits = sum((max(abs(x.numerator), x.denominator).bit_length() - 1) * n for x, n in powers)
        if bits >= MAX_BITS:
            raise InputError(f"it has more than {MAX_BITS} bits")
        # Small numbers cost nothing, so that a seed may have any number of terms.
        self._work += bits if bits > MAX_BITS // 16 else 0
        if self._work > _MAX_WORK:
            raise InputError("it has too many very large terms")


class _PolynomialParser(_Parser):
    def __init__(self, text: str, ring: Any) -> None:
        super().__init__(text)
        self._ring, self._variable = ring, ""

    def _constant(self, n: int) -> Any:
        return self._ring(n)

    def _inverse(self, value: Any) -> Any:
        return self._ring(super()._inverse(value))

    def _rational(self, value: Any) -> Fraction:
        if not value.is_constant():
            raise InputError(f"it has {self._variable} in a denominator or an exponent")
        return Fraction(int(value[0].numerator()), int(value[0].denominator()))

    def _letter(self, token: str) -> Any:
        if len(token) != 1 or not token.isalpha():
            raise self._unexpected(token)
        if self._variable not in ("", token):
            raise InputError(f"it has two variables, {self._variable} and {token}")
        self._variable = token
        return self._ring.gen()

    def _unexpected(self, token: str) -> InputError:
        return InputError(str(super()._unexpected(token)).replace(_ADVICE, "write it like (u^4 + 16*u + 7)/7"))

    def _admit(self, *powers: tuple[Any, int]) -> None:
        degree = sum(max(int(f.degree()), 0) * n for f, n in powers)
        check_polynomial_size(degree, sum((coefficient_bits(f) - 1) * n for f, n in powers))
