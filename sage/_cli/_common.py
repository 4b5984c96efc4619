"""What several commands share."""

import argparse
from collections.abc import Sequence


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
