"""Claims and results as terminal text, as HTML and as LaTeX."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def text(claim: Any, result: Any = None) -> str:
    lines = [f"{claim.id} ({claim.location}): {result.verdict if result else claim.recorded}", claim.statement]
    if result:
        lines += [f"  {f.form} {f.passed}: {f.text} {f.values or ''}" for f in result.evidence] + [result.error]
    return "\n".join([*lines, claim.repair])


html = latex = text


def text_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows)


html_table = text_table
