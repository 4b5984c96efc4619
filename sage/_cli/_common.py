"""What several commands share."""

import argparse
import os
import re
from collections.abc import Sequence

from .._errors import InputError
from .._expression import folded
from ..twists._documents import packaged

# Numbers, operators and LaTeX, but no word and no option. The dashes are those of text pasted from a PDF.
_PIECE_OF_SEED = re.compile(
    r"(?!--$)(?:0[xX][0-9a-fA-F_]++|\\[a-z]++|[.e](?=\d)|[\d\s_=+*^<(){}$\u00b7\u00d7\u2010-\u2015\u2212-])+"
)


def join_seed(words: Sequence[str]) -> list[str]:
    r"""
    Put together a CURVE that the shell split at its spaces, before a minus sign is taken for an option.

    EXAMPLES::

        sage: from pairforge._cli._common import join_seed
        sage: join_seed("derive bls12: -2^77 + 2^50 + 2^33 --json".split())
        ['derive', 'bls12: -2^77 + 2^50 + 2^33', '--json']
        sage: join_seed("codegen bn -0x137 -o 2".split())
        ['codegen', 'bn:-0x137', '-o', '2']
    """
    joined: list[str] = []
    for word in words:
        follows_curve = len(joined) > 1 and joined[0] != "search" and joined[-1][:1].isalpha()
        is_piece = word and _PIECE_OF_SEED.fullmatch(word.removeprefix(":") or "0") and not os.path.isfile(word)
        if is_piece and follows_curve and not os.path.isfile(joined[-1]):
            joined[-1] += _separator(joined[-1], word) + word
        elif is_piece and len(joined) == 1 and word[0] == "-":
            raise InputError(f"a seed needs its family: write it like bls12:{word}")
        else:
            joined.append(word)
    return joined


def _separator(start: str, word: str) -> str:
    """A size completes a catalogue name, and anything else starts or continues a seed."""
    if ":" in start or word[0] == ":":
        return " " * (":" in start)
    return "" if folded(start + word) in map(folded, packaged("catalogue.toml")) and word.isdigit() else ":"


def add_curve_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "curve",
        metavar="CURVE",
        help="a catalogue name (see `pairforge curves`), FAMILY:SEED, or a TOML or JSON curve file",
    )


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())
