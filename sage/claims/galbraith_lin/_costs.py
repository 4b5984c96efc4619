"""The paper's cost figures, and the counts of our steps that go beside them."""

from typing import Any, NamedTuple

from ...fields._tower import Level
from ...opcount._count import Counts, count
from ...opcount._formula import Variable, bundle
from ...pairings._xonly_steps import AFFINE, JACOBIAN, Jacobian, Model, Split, Target, doubling_step
from ...twists._group import Affine

E1, E2 = "ss2-512", "endo2-512"

#: The paper's price of an inversion, in products.
INVERSION = 10

#: The products and inversions of a doubling step, as printed.
STEPS = {
    "conventional affine": (10, 1),
    "conventional jacobian": (19, 0),
    "conventional endomorphism": (16, 1),
    "x-only ratio": (14, 1),
    "x-only affine": (12, 1),
    "x-only jacobian": (21, 0),
    "x-only endomorphism": (20, 1),
}


class Comparison(NamedTuple):
    """One of Tables 2 to 5. Costs in products and times in milliseconds are each the conventional one, then the new."""

    table: int
    curve: str
    given: str
    conventional: str
    new: str
    costs: tuple[int, int]
    times: tuple[float, float]


COMPARISONS = [
    Comparison(2, E1, "no y", "affine", "ratio", (5470, 4522), (12.7, 11.0)),
    Comparison(3, E1, "one y", "affine", "affine", (4678, 4204), (11.2, 9.7)),
    Comparison(4, E1, "one y", "jacobian", "jacobian", (4519, 4045), (11.1, 9.8)),
    Comparison(5, E2, "one y", "endomorphism", "endomorphism", (4081, 3649), (11.1, 10.4)),
]


def products(counts: Counts) -> int:
    """The paper counts a square as a product."""
    return counts.mul + counts.sqr


def step_cost(label: str) -> Counts:
    """The count of one of ``STEPS``, over a field in which -1 is no square."""
    route, algorithm = label.split()
    field = Level.prime_field(2**127 - 1)
    x, one = Variable(field), field.constant(1)
    target: Any = Target(x, x, -one) if route == "conventional" else Target(x, one, x)
    law, kind = (JACOBIAN, Jacobian) if algorithm == "jacobian" else (AFFINE, Affine)
    copies = 2 if algorithm == "endomorphism" else 1
    model, values = Model(x, x if algorithm == "ratio" else one), (Variable(bundle(Split, field)),) * copies
    return count(doubling_step.traced(law, model, Variable(bundle(kind, field)), values, (target,) * copies))
