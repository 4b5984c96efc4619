r"""
Integers as people write them. The text is parsed, and never evaluated as code.

EXAMPLES::

    sage: from pairforge._expression import parse_integer
    sage: parse_integer("-2^4 + 0x10 * (1 << 3)")
    112
    sage: parse_integer("9^9^9^9")
    Traceback (most recent call last):
    ...
    InputError: cannot read '9^9^9^9' as an integer: it has more than 65536 bits
"""

import ast
import operator
from collections.abc import Callable
from typing import Any

from ._errors import InputError

MAX_BITS = 2**16
MAX_LENGTH = 20_000

_OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def parse_integer(text: str) -> int:
    """Read decimal and hex numbers joined by ``+``, ``-``, ``*``, ``^``, ``**``, ``<<`` and brackets."""
    try:
        if len(text) > MAX_LENGTH:
            raise InputError(f"it is longer than {MAX_LENGTH} characters")
        return _value(ast.parse(text.strip().replace("^", "**"), mode="eval").body)
    except InputError as error:
        reason = str(error)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        reason = "write it as a number, or like 2^35 - 2^32 + 1"
    raise InputError(f"cannot read {text[:60]!r} as an integer: {reason}")


def _value(node: Any) -> int:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    if not isinstance(node, ast.BinOp | ast.UnaryOp) or type(node.op) not in _OPERATORS:
        raise SyntaxError
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[type(node.op)](_value(node.operand))
    left, right = _value(node.left), _value(node.right)
    if isinstance(node.op, ast.Pow | ast.LShift) and right < 0:
        raise InputError("it has a negative exponent")
    if isinstance(node.op, ast.Pow):
        bits = (left.bit_length() - 1) * right
    else:
        bits = left.bit_length() + (right if isinstance(node.op, ast.LShift) else right.bit_length())
    if bits > MAX_BITS:
        raise InputError(f"it has more than {MAX_BITS} bits")
    return _OPERATORS[type(node.op)](left, right)
