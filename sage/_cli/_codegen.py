"""``pairforge codegen``."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from .._errors import InputError
from ._common import add_curve_argument

SUMMARY = "write a self-contained C library for a curve"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_curve_argument(parser)
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to write to")
    parser.add_argument("--name", metavar="PREFIX", help="the prefix of every C symbol (default: the curve's name)")
    parser.add_argument("--algorithm", metavar="NAME", help="a Miller or net variant (default: the cheapest)")


def run(arguments: argparse.Namespace) -> None:
    from ..codegen._output import check_folder

    if not arguments.output:
        raise InputError("the output folder has no name: write `-o .` for the current one")
    folder = Path(os.path.expanduser(arguments.output))
    check_folder(folder)

    from ..codegen._generate import generate

    print("Deriving, proving and generating...", file=sys.stderr)
    files = generate(arguments.curve, folder, arguments.name, arguments.algorithm)
    print(f"Wrote {len(files)} files to {folder}. Run `make check` there to build and test them.")
    if missing := _missing_tools():
        print(f"pairforge: {missing}", file=sys.stderr)


def _missing_tools() -> str | None:
    absent = [tool for tool in ("make", *(os.environ.get("CC") or "cc").split()[:1]) if not shutil.which(tool)]
    advice = "install make and a C compiler, such as Debian's build-essential or Apple's command line tools"
    return f"building it needs {' and '.join(absent)}: {advice}" if absent else None
