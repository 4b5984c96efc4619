r"""
Small pieces of C text.

EXAMPLES::

    sage: from pairforge.codegen._text import limbs_of, rolled
    sage: limbs_of(2^64 + 5, 64, 2)
    [5, 1]
    sage: print("\n".join(rolled(["a();", "b();"] * 3 + ["c();"])))
    for (int i0 = 0; i0 < 3; i0++) {
        a();
        b();
    }
    c();
"""

import re
from collections.abc import Iterable, Sequence
from importlib import resources
from textwrap import fill

_LONGEST_PERIOD = 24


def render(template: str, **values: object) -> str:
    """Fill the ``@name@`` fields of a template."""
    text = resources.files("pairforge.codegen.templates").joinpath(f"{template}.in").read_text(encoding="utf-8")
    return re.sub(r"@(\w+)@", lambda match: str(values[match[1]]), text)


def limbs_of(n: int, bits: int, count: int) -> list[int]:
    """A natural number in ``count`` limbs, lowest first. The top limb takes all that is left."""
    return [n >> (bits * i) & (2**bits - 1) for i in range(count - 1)] + [n >> (bits * (count - 1))]


def braced(items: Iterable[object]) -> str:
    """An initialiser, on one line if it is short."""
    text = ", ".join(map(str, items))
    if len(text) < 70:
        return f"{{{text}}}"
    return "{\n" + fill(text, 116, initial_indent="    ", subsequent_indent="    ", break_long_words=False) + "\n}"


def comment(*lines: str) -> str:
    """A C comment that no text can end early."""
    text = "\n * ".join(
        fill(re.sub(r"\*/|/\*|\?\?|\\", " ", line), 112, subsequent_indent=" * ") for line in lines if line
    )
    return f"/* {text} */"


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for text in lines for line in text.split("\n")]


def function(signature: str, body: Iterable[str]) -> str:
    return "\n".join([f"{signature} {{", *indented(body), "}"])


def rolled(statements: Sequence[str], depth: int = 0) -> list[str]:
    """The same statements, with repeated runs turned back into loops."""

    def repeats(start: int, period: int) -> int:
        body, times = statements[start : start + period], 1
        while statements[start + times * period : start + (times + 1) * period] == body:
            times += 1
        return times

    lines, start = [], 0
    while start < len(statements):
        periods = range(1, min(_LONGEST_PERIOD, len(statements) - start) + 1)
        period = max(periods, key=lambda n: (repeats(start, n) - 1) * n)
        times = repeats(start, period)
        if (times - 1) * period < 2:
            lines.append(statements[start])
            start += 1
            continue
        head, body = (
            f"for (int i{depth} = 0; i{depth} < {times}; i{depth}++)",
            statements[start : start + period],
        )
        lines += [f"{head} {body[0]}"] if period == 1 else [f"{head} {{", *indented(rolled(body, depth + 1)), "}"]
        start += times * period
    return lines
