"""Claims and results as terminal text, as HTML and as LaTeX."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from ._findings import FAILS, HOLDS, NEEDS_HYPOTHESIS
from ._tex import plain

_FORMS = {"printed": "As printed", "measured": "As printed", "assuming": "With the hypothesis", "repaired": "Repaired"}
_MARKS = {True: "true", False: "FALSE", None: "note"}
_COLOURS = {HOLDS: "#2a8a4a", FAILS: "#d1453b", NEEDS_HYPOTHESIS: "#b8770a", "true": "#2a8a4a", "FALSE": "#d1453b"}


class _Entry(NamedTuple):
    """``words`` are the claim's own, and may hold mathematics. ``values`` are always shown literally."""

    heading: str
    words: str
    mark: str = ""
    values: Sequence[str] = ()


def pieces(words: str, is_typeset: bool) -> list[tuple[bool, str]]:
    """The runs of a text, each with whether it is mathematics."""
    return [(i % 2 == 1, run) for i, run in enumerate(words.split("$") if is_typeset else [words])]


def _rendered(words: str, is_typeset: bool, prose: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    return "".join(mathematics(run) if is_math else prose(run) for is_math, run in pieces(words, is_typeset))


def _values(values: dict[str, Any]) -> list[str]:
    """Long numbers lose their middle here. The result's ``witness`` has them whole."""
    texts = (re.sub(r"\b(\d{8})\d{12,}(\d{4})\b", r"\1…\2", " ".join(str(x).split())) for x in values.values())
    lines = [f"{name} = {text if len(text) <= 150 else text[:149] + '…'}" for name, text in zip(values, texts)]
    short = [line for line in lines if len(line) < 16 and not line.startswith(("claimed", "actual"))]
    return [", ".join(short)] * bool(short) + [line for line in lines if line not in short]


def _entries(claim: Any, result: Any) -> Iterator[_Entry]:
    def evidence(*forms: str) -> Iterator[_Entry]:
        for f in result.evidence if result else ():
            if f.form in forms:
                yield _Entry(_FORMS[f.form], f.text, _MARKS[f.passed], _values(f.values))

    yield _Entry("Statement", claim.statement)
    if inputs := result._shown if result else claim.inputs:
        names = {name: getattr(x, "name", x) if name == "curve" else x for name, x in inputs.items()}
        yield _Entry("Inputs", "", values=_values(names))
    yield from evidence("printed", "measured")
    if claim.repair:
        yield _Entry("Hypothesis" if claim.recorded == NEEDS_HYPOTHESIS else "Repair", claim.repair)
    yield from evidence("assuming")
    yield from evidence("repaired")
    if result and result.error:
        yield _Entry("Stopped", "", values=[result.error])
    if result and not result.as_recorded:
        cause = f"the recorded verdict is {claim.recorded}" if result.verdict != claim.recorded else "the repair fails"
        yield _Entry("Unexpected", cause)


def _with_headings_once(claim: Any, result: Any) -> Iterator[_Entry]:
    previous = ""
    for entry in _entries(claim, result):
        yield entry._replace(heading="") if entry.heading == previous else entry
        previous = entry.heading


def _verdict(claim: Any, result: Any) -> tuple[str, str]:
    method = f"({claim.method})" if result else f"({claim.method}; as recorded, call it to check)"
    return result.verdict if result else claim.recorded, method


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def text(claim: Any, result: Any = None) -> str:
    entries = list(_with_headings_once(claim, result))
    margin, width = max(len(entry.heading) for entry in entries) + 2, min(shutil.get_terminal_size().columns, 110)
    lines = [_printable(f"{claim.id}, {claim.location}: {' '.join(_verdict(claim, result))}")]
    for heading, words, mark, values in entries:
        first = f"  {heading:{margin}}" + (f"{mark:7}" if mark else "")
        rest = " " * len(first)
        for paragraph in filter(None, [_rendered(words, claim._is_ours, str, plain), *values]):
            room = max(width, len(first) + 30)
            lines += textwrap.wrap(
                _printable(paragraph), room, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
            )
            first = rest
    return "\n".join(lines)


def _html(text: str) -> str:
    """MathJax finds no delimiter across tags, so each character that could start one gets a tag of its own."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(text))


def _coloured(word: str) -> str:
    return f'<b style="color: {_COLOURS.get(word, "gray")}">{_html(word)}</b>'


def _row(cells: Sequence[str], tag: str = "td") -> str:
    style = 'style="text-align: left; vertical-align: top; max-width: 50em"'
    return f"<tr>{''.join(f'<{tag} {style}>{cell}</{tag}>' for cell in cells)}</tr>"


def _table(rows: Sequence[str]) -> str:
    return f'<table style="margin-left: 0; font-size: inherit; table-layout: auto">{"".join(rows)}</table>'


def html(claim: Any, result: Any = None) -> str:
    verdict, method = _verdict(claim, result)
    rows = []
    for heading, words, mark, values in _with_headings_once(claim, result):
        body = _rendered(words, claim._is_ours, _html, lambda tex: rf"\({escape(tex)}\)")
        lines = filter(None, [body, *(f"<code>{_html(value)}</code>" for value in values)])
        rows.append(_row([f"<b>{heading}</b>", mark and _coloured(mark), "<br>".join(lines)]))
    title = f"<code>{claim.id}</code>, {_html(claim.location)}: {_coloured(verdict)} {method}"
    return f"<div><p>{title}</p>{_table(rows)}</div>"


def _latex(text: str) -> str:
    named = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    return re.sub(r"[\\^~{}$&#%_]", lambda found: named.get(found[0], f"\\{found[0]}"), text)


def latex(claim: Any, result: Any = None) -> str:
    paragraphs = [rf"\texttt{{{claim.id}}}, {_latex(claim.location)}: {' '.join(_verdict(claim, result))}"]
    for heading, words, mark, values in _with_headings_once(claim, result):
        body = _rendered(words, claim._is_ours, _latex, "${}$".format)
        parts = [heading and rf"\textbf{{{heading}.}}", mark and f"({mark})", body]
        paragraphs.append(" ".join(filter(None, [*parts, "; ".join(rf"\texttt{{{_latex(x)}}}" for x in values)])))
    return "\n\n".join(paragraphs)


def text_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(_printable("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows)


def html_table(rows: Sequence[Sequence[str]]) -> str:
    head, *body = rows
    cells = ([_coloured(cell) if cell in _COLOURS else _html(cell) for cell in row] for row in body)
    return _table([_row(head, "th"), *map(_row, cells)])
