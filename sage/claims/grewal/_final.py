"""Section 3.3: the hard part of the final exponentiation."""

from collections import Counter
from typing import Any

from ...families._family import FAMILIES, u
from ...families._hard_part import family_chain
from .._findings import FAILS, HOLDS, Check
from .._registry import claim
from ._curves import n, q

LAMBDAS = [
    1 + 6 * u + 12 * u**2 + 12 * u**3,
    4 * u + 6 * u**2 + 12 * u**3,
    6 * u + 6 * u**2 + 12 * u**3,
    -1 + 4 * u + 6 * u**2 + 12 * u**3,
]
HARD = 2 * u * (6 * u**2 + 3 * u + 1) * (q**4 - q**2 + 1) // n


def _library_chain() -> Any:
    return family_chain(FAMILIES["bn"])


def hard_part(used: Counter[str]) -> Any:
    """The exponent that Equations (7) and (8) reach, with their operations added to ``used``."""

    def apply(op: str, exponent: Any) -> Any:
        used[op] += 1
        return exponent

    def product(*exponents: Any) -> Any:
        used["mul"] += len(exponents) - 1
        return sum(exponents)

    f2x = apply("square", 2 * apply("power", u))
    f6x = product(apply("square", 2 * f2x), f2x)
    f6xx = apply("power", u * f6x)
    f12xxx = apply("power", u * apply("square", 2 * f6xx))
    a = product(f12xxx, f6xx, f6x)
    b = product(a, -f2x)
    return product(a, f6xx, 1, *(apply("frobenius", q**i * x) for i, x in enumerate([b, a, product(b, -1)], 1)))


@claim(
    "grewal.equation-5",
    r"""With $d = (q^4 - q^2 + 1)/n$, the multiple $2x(6x^2 + 3x + 1)d$ is
    $\lambda_3 q^3 + \lambda_2 q^2 + \lambda_1 q + \lambda_0 \cdot 1 + 6x + 12x^2 + 12x^3 + \dots$, where the
    written-out terms follow.""",
    FAILS,
    "identity",
    repair=r"An equals sign is missing after $\lambda_0$: the same sum is printed twice.",
)
def _run_together(check: Check) -> None:
    total = sum(x * q**i for i, x in enumerate(LAMBDAS))
    check.equal(total + (total - 1), HARD, "the two sides are equal")
    check.repaired.equal(total, HARD, "the two sides are equal")


@claim(
    "grewal.equation-6",
    r"""In base $q$, $2x(6x^2 + 3x + 1)d$ has the digits $\lambda_0 = 1 + 6x + 12x^2 + 12x^3$,
    $\lambda_1 = 4x + 6x^2 + 12x^3$, $\lambda_2 = 6x + 6x^2 + 12x^3$ and $\lambda_3 = \lambda_1 - 1$.""",
    HOLDS,
    "identity",
)
def _digits(check: Check) -> None:
    check.equal(LAMBDAS, [HARD // q**i % q for i in range(4)], "division by $q$ gives these digits")
    check.equal(n.gcd(2 * u * (6 * u**2 + 3 * u + 1)), 1, "the multiplier is prime to $n$")


@claim(
    "grewal.equation-8",
    r"""With $a = f^{12x^3} f^{6x^2} f^{6x}$ and $b = a f^{-2x}$, the hard part is
    $a f^{6x^2} f b^q a^{q^2} (b f^{-1})^{q^3}$.""",
    HOLDS,
    "identity",
    location="Equations (7) and (8)",
)
def _chain(check: Check) -> None:
    exponent = hard_part(Counter())
    check.equal(exponent, HARD, "its exponent is $2x(6x^2 + 3x + 1)d$")
    check.equal(exponent, _library_chain().exponent(u, q), "the library's chain has the same exponent")


@claim(
    "grewal.section-3.3-cost",
    "In all, the hard part takes 3 powers by $x$, 3 squarings, 10 products and 3 Frobenius maps.",
    HOLDS,
    "counted",
)
def _total(check: Check) -> None:
    claimed, used = {"power": 3, "square": 3, "mul": 10, "frobenius": 3}, Counter[str]()
    hard_part(used)
    check.equal(claimed, dict(used), "Equations (7) and (8) take that")
    derived = Counter(step.op for step in _library_chain().steps)
    check.equal(claimed, {op: derived[op] for op in claimed}, "so does the chain that the library derives")


@claim(
    "grewal.equation-8-frobenius",
    "Equation (8) alone takes 6 Frobenius maps.",
    FAILS,
    "counted",
    location="After Equation (8)",
    repair="It takes 3, as the total in the next sentence says.",
)
def _frobenius_maps(check: Check) -> None:
    hard_part(used := Counter[str]())
    check.equal(6, used["frobenius"], "it takes 6")
    check.repaired.equal(3, used["frobenius"], "it takes 3")
