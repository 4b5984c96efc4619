"""``pairforge explain``."""

import argparse
import json
from pathlib import Path

from ._common import add_curve_argument, add_json_option

SUMMARY = "say why another library's pairing value differs"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_curve_argument(parser)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="JSON or TOML with the value as e, and the points as P and Q (default: the generators); "
        "or only the value, as the library printed it. Coefficients and hex bytes will both do",
    )
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from .._curve import curve
    from .._explain import explain

    derived = curve(arguments.curve)
    result = explain(derived, Path(arguments.file))
    if arguments.json:
        value = [hex(c) for c in derived.coefficients(result.value)]
        print(json.dumps(vars(result) | {"power": hex(result.power), "value": value}, indent=2))
    else:
        print(result)
