"""``pairforge codegen``."""

import argparse
import sys

from ._common import add_curve_argument

SUMMARY = "write a self-contained C library for a curve"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_curve_argument(parser)
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to write to")
    parser.add_argument("--name", metavar="PREFIX", help="the prefix of every C symbol (default: the curve's name)")
    parser.add_argument("--algorithm", metavar="NAME", help="a Miller or net variant (default: the cheapest)")


def run(arguments: argparse.Namespace) -> None:
    from ..codegen._generate import generate

    print("Deriving, proving and generating...", file=sys.stderr)
    files = generate(arguments.curve, arguments.output, arguments.name, arguments.algorithm)
    print(f"Wrote {len(files)} files to {arguments.output}. Run `make check` there to build and test them.")
