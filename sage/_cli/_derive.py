"""``pairforge derive``."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from ._common import add_curve_argument, add_json_option, print_table

SUMMARY = "derive and check every parameter of a curve"
_VERBATIM = ("name", "family", "p", "r", "polynomials")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_curve_argument(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from .._curve import curve

    record = curve(arguments.curve).record()
    if arguments.json:
        print(json.dumps(record, indent=2))
    else:
        shown = {key: value for key, value in record.items() if key not in ("format", "security")}
        rows = [row for key, value in shown.items() for row in _rows(key, value, record["p"])]
        print_table([*rows, *(("security", line) for line in _security(record["security"]))])


def _security(report: dict[str, Any]) -> list[str]:
    field = f", and p^k has {report['field_bits']} bits" if report["field_bits"] else ""
    figures = [f"{estimate['bits']} bits ({estimate['source']})" for estimate in report["estimates"]]
    if any(2 * estimate["bits"] > report["r_bits"] + 1 for estimate in report["estimates"]):
        figures.append("Pollard's rho limits it to half the size of r")
    return [f"r has {report['r_bits']} bits{field}", *(figures or ["no published estimate is known to pairforge"])]


def _rows(key: str, value: Any, p: str) -> Iterator[tuple[str, str]]:
    """One row for each entry, and for each coefficient of an element that is too long for a line."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _rows(f"{key}.{name}", item, p)
    elif isinstance(value, list):
        line = f"[{', '.join(_text(item, p) for item in value)}]"
        if len(line) <= max(len(p) + 4, 80) and not isinstance(value[0], dict):
            yield key, line
        else:
            for i, item in enumerate(value):
                yield from _rows(f"{key}[{i}]", item, p)
    else:
        yield key, _text(value, p) if key.split(".")[0] not in _VERBATIM else str(value or "none")


def _text(value: Any, p: str) -> str:
    """Small numbers in decimal, also those just below a large p."""
    if not isinstance(value, str) or "0x" not in value:
        return "none" if value is None else str(value)
    n, prime = int(value, 16), int(p, 16)
    if abs(n) < 2**20:
        return str(n)
    return str(n - prime) if 0 < prime - n < 2**10 else value
