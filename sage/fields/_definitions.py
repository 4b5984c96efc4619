r"""
The defining formula of a constant: as text for a comment, and recomputed in Sage's own field.

EXAMPLES::

    sage: from pairforge.fields._definitions import describe, recompute
    sage: from pairforge.fields._tower import Level
    sage: Fp6 = Level.prime_field(103).extension(2, -1).extension(3, [2, 1])
    sage: entry = Fp6.generator.frobenius(2).coefficients(Fp6.prime)[2]
    sage: describe(entry), recompute(entry) == list(entry.values)
    ('coefficient 2 of v^(p^2)', True)
"""

from ._absolute import absolute
from ._element import RING_OPERATIONS, Constant

_SIGNS = {"add": " + ", "sub": " - ", "mul": " * "}


def recompute(constant: Constant) -> list[int]:
    """The coefficients that the constant's definition gives, without the tower formulas."""
    op, operands, data = constant.origin
    if op == "literal":
        return list(constant.values)
    values = [_recomputed(operand) for operand in operands]
    if op in ("join", "named"):
        return [c for part in values for c in part]
    size = constant.level.dimension
    if op == "part":
        return values[0][data * size : (data + 1) * size]
    field = absolute(constant.level)
    arguments = [field.element(value) for value in values]
    if op == "frobenius":
        return field.coefficients(arguments[0].frobenius(data))
    if op == "power":
        return field.coefficients(arguments[0] ** data)
    return field.coefficients(RING_OPERATIONS[op](*arguments))


def _recomputed(constant: Constant) -> list[int]:
    # The entry keeps the constant alive, so that its id is not reused.
    key = ("recomputed", id(constant))
    if key not in constant.level.cache:
        constant.level.cache[key] = (constant, recompute(constant))
    return constant.level.cache[key][1]


def describe(constant: Constant) -> str:
    """The definition in words and the tower's letters."""
    op, operands, data = constant.origin
    if op == "named":
        return data
    if op == "literal" or constant.is_small(1):
        return _polynomial(constant)
    if op == "part":
        position = 0
        while constant.origin[0] == "part":
            position += constant.origin[2] * constant.level.dimension
            constant = constant.origin[1][0]
        return f"coefficient {position} of {describe(constant)}"
    if op == "join":
        return describe(operands[0]) if not any(operands[1:]) else f"[{', '.join(map(describe, operands))}]"
    if op == "mul" and 1 in operands:
        return describe(operands[operands[0] == 1])
    texts = [f"({text})" if " " in text else text for text in map(describe, operands)]
    if op in _SIGNS:
        return _SIGNS[op].join(texts)
    if op == "frobenius":
        return f"{texts[0]}^p" if data == 1 else f"{texts[0]}^(p^{data})"
    patterns = {"neg": "-{0}", "square": "{0}^2", "inverse": "1/{0}", "double_product": "2 * {0} * {1}"}
    return f"{texts[0]}^{data}" if op == "power" else patterns.get(op, "{0}").format(*texts)


def _polynomial(constant: Constant) -> str:
    terms = []
    for position, value in enumerate(constant.signed()):
        factors = [] if value == 1 and position else [str(value) if abs(value) < 2**32 else hex(value)]
        for level in constant.level.levels[1:]:
            exponent = position // level.base.dimension % level.degree
            if exponent:
                factors.append(level.letter + (f"^{exponent}" if exponent > 1 else ""))
        if value:
            terms.append(" ".join(factors))
    return " + ".join(terms) or "0"
