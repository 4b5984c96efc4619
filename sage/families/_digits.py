r"""
Signed digits of public integers.

EXAMPLES::

    sage: from pairforge.families._digits import signed_digits
    sage: signed_digits(31), signed_digits(-3), signed_digits(29, width=3)
    ([-1, 0, 0, 0, 0, 1], [-1, -1], [-3, 0, 0, 0, 0, 1])
"""


def signed_digits(n: int, width: int = 2) -> list[int]:
    """The width-``w`` non-adjacent form, lowest digit first, but with a leading 1 0 -1 shortened to 1 1."""
    digits, rest = [], abs(int(n))
    while rest:
        digit = rest % 2**width if rest % 2 else 0
        digit -= 2**width if 2 * digit > 2**width else 0
        digits.append(digit)
        rest = (rest - digit) // 2
    if digits[-3:] == [-1, 0, 1]:
        digits[-3:] = [1, 1]
    return digits if n > 0 else [-digit for digit in digits]


def weight(digits: list[int]) -> int:
    return len(digits) - digits.count(0)


def cheapest_digits(n: int) -> list[int]:
    """The signed digits that need the fewest additions, counting those that fill the table of odd multiples."""

    def additions(digits: list[int]) -> float:
        largest = max(map(abs, digits), default=0)
        return weight(digits) + largest // 2 + 0.5 * (largest > 1)

    return min((signed_digits(n, width) for width in range(2, 6)), key=additions)
