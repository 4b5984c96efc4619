"""
Costs in the papers' own units, read off traced graphs.

Capitals are operations of an extension field, and small letters those of Fp: product, square, reduction,
addition and inversion. ``u`` is a product in Fp without its reduction.
"""

from collections.abc import Callable, Sequence
from typing import Any

from sage.all import QQ, PolynomialRing

from ..families._digits import signed_digits, weight
from ..fields._tower import Level
from ..opcount._formula import flatten
from ..opcount._graph import Graph, Node, trace
from ..opcount._lazy import plan_reductions
from ._findings import Check

COSTS = PolynomialRing(QQ, "I, M, S, R, A, i, m, s, u, r, a")
_LETTERS = {"mul": "m", "square": "s", "double_product": "s", "inverse": "i", "add": "a", "sub": "a", "neg": "a"}


def cost(text: str) -> Any:
    """A cost as a paper writes it, such as ``"I + 3M + 2m"``."""
    terms = (term.strip() for term in text.replace(" ", "").replace("-", "+-").split("+"))
    return sum(QQ({"": 1, "-": -1}.get(term[:-1], term[:-1])) * COSTS(term[-1]) for term in terms if term)


def _node_cost(graph: Graph, node: Node, is_wide: bool, is_reduced: bool) -> Any:
    operands = [graph.nodes[i] for i in node.operands]
    letter, times = _LETTERS[node.op], 1
    if node.op == "mul" and (constants := [x.data for x in operands if x.op == "constant"]):
        # A small integer takes doublings and additions. The papers count a half or a non-residue as one addition.
        n, *others = map(abs, constants[0].signed())
        letter, times = "a", 1 if any(others) or n > 16 else n.bit_length() + n.bit_count() - 2
    elif node.op == "mul" and operands[0].level is not operands[1].level:
        # The papers' m includes its reduction.
        return node.level.dimension * COSTS("m")
    times *= 2 if letter == "a" and is_wide else 1
    unit, reduction = (letter.upper(), "R") if node.level.below else (letter, "r")
    return times * COSTS(unit) + int(is_reduced) * COSTS(reduction)


def tally(function: Callable[..., Any], inputs: Sequence[Level], over: Level, lazy: bool = False) -> Any:
    """The cost of a formula, split down to ``over``. If ``lazy``, a double-width addition counts twice."""
    graph = trace(lambda *x: flatten(function(*x)), inputs).expanded(over)
    wide, reduced = plan_reductions(graph) if lazy else (set(), set())
    return sum(_node_cost(graph, x, i in wide, i in reduced) for i, x in enumerate(graph.nodes) if x.op in _LETTERS)


def naf_steps(n: int) -> tuple[int, int]:
    """The doublings and additions of a loop over the library's signed digits."""
    digits = signed_digits(n)
    return len(digits) - 1, weight(digits) - 1


def without_additions(total: Any) -> Any:
    return total.subs(A=0, a=0)


def same_cost(check: Check, claimed: Any, counted: Any, text: str) -> bool:
    claimed = cost(claimed) if isinstance(claimed, str) else claimed
    return check.that(claimed == counted, text, claimed=claimed, actual=counted)
