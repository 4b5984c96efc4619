"""The figures of Example 6 and of the paper's experiments."""

from functools import cache
from random import Random
from typing import NamedTuple

CURVE = "cp16-318"
T14, T12 = 1108101562368, 1227889072522402593767424


class Properties(NamedTuple):
    """A column of Table 1: the length and weight of a scalar, and of the bitwise or of its digits in each group."""

    bits: int
    weight: int
    g2_bits: int
    g2_weight: int
    g1_bits: int
    g1_weight: int


TABLE_1 = [
    Properties(160, 78, 40, 38, 80, 52),
    Properties(140, 71, 40, 33, 80, 54),
    Properties(120, 61, 40, 36, 79, 48),
    Properties(100, 55, 40, 35, 80, 52),
    Properties(80, 36, 40, 29, 80, 36),
    Properties(60, 32, 40, 25, 60, 32),
    Properties(40, 18, 40, 18, 40, 18),
    Properties(20, 9, 20, 9, 20, 9),
]


class Timings(NamedTuple):
    """Times of the binary method, the simultaneous one and its table, for each scalar, and the printed ratios."""

    unit: str
    binary: list[float]
    simultaneous: list[float]
    table: list[float]
    ratios: list[float]
    #: A doubling, an addition and an image.
    operations: tuple[float, float, float]


TIMINGS = {
    "g2": Timings(
        "ms",
        [52.96, 48.27, 41.34, 35.49, 26.06, 20.81, 12.76, 6.11],
        [22.64, 21.13, 21.50, 21.22, 18.92, 16.75, 14.47, 7.96],
        [1.97, 1.98, 1.98, 1.98, 1.98, 1.98, 1.98, 1.98],
        [0.43, 0.44, 0.52, 0.60, 0.73, 0.80, 1.13, 1.30],
        (0.15, 0.15, 0.02),
    ),
    "g1": Timings(
        "us",
        [1274.78, 1133.09, 967.74, 834.30, 611.87, 487.27, 300.77, 144.94],
        [753.77, 765.54, 706.87, 735.56, 620.76, 495.13, 308.31, 152.34],
        [6.00, 6.00, 6.00, 6.00, 6.00, 6.00, 6.01, 6.00],
        [0.59, 0.68, 0.73, 0.88, 1.01, 1.02, 1.03, 1.05],
        (3.71, 4.32, 0.52),
    ),
}
#: The paper's method in each group.
METHODS = {"g2": "ate", "g1": "automorphism"}


def properties(scalar: int) -> Properties:
    sizes = [scalar.bit_length(), scalar.bit_count()]
    for base in (T14, T12):
        rest, union = scalar, 0
        while rest:
            rest, union = rest // base, union | rest % base
        sizes += [union.bit_length(), union.bit_count()]
    return Properties(*sizes)


@cache
def scalar_like(wanted: Properties) -> int | None:
    """The paper does not print its scalars: this is the first seeded one with the same six properties."""
    random, top = Random(0), wanted.bits - 1
    draws = (sum(1 << i for i in random.sample(range(top), wanted.weight - 1)) + (1 << top) for _ in range(50000))
    return next((s for s in draws if properties(s) == wanted), None)
