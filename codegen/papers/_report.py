"""Printing a table with its notes."""

from collections.abc import Iterable, Sequence
from textwrap import fill


def print_report(title: str, rows: Sequence[Sequence[object]], notes: Iterable[str] = ()) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    print(f"{title}\n")
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())
    print("", *(fill(note, 116, subsequent_indent="    ") for note in notes), "", sep="\n", flush=True)
