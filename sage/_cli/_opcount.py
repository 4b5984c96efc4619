"""``pairforge opcount``."""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import Any

from .._errors import InputError
from ._common import add_curve_argument, add_json_option

SUMMARY = "count the operations of a curve's formulas"

_COUNTS = ("mul", "sqr", "red", "add", "inv")
_NAMES = ("curve", "kernel", "variant")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_curve_argument(parser)
    parser.add_argument("others", nargs="*", metavar="CURVE", help="more curves, to compare")
    formats = parser.add_mutually_exclusive_group()
    add_json_option(formats)  # type: ignore[arg-type]
    formats.add_argument("--latex", action="store_true", help="print a LaTeX table")
    parser.add_argument(
        "--kernel", action="append", default=[], metavar="NAME", help="only kernels that start so (may be repeated)"
    )
    parser.add_argument("--level", type=int, default=1, metavar="N", help="count in the field of p^N elements")
    parser.add_argument(
        "--cost",
        metavar="RATIOS",
        help="weigh the counts: `default`, or changes to it such as mul=1,sqr=0.8,red=1.4,add=0.2,inv=115",
    )
    parser.add_argument("--time", metavar="BACKEND", help="also compile each row for this back end, and time it")
    parser.add_argument("--algorithm", metavar="NAME", help="with --generated: the algorithm given to codegen")
    parser.add_argument(
        "--generated", action="store_true", help="count instead the entry points of the scalar C that codegen writes"
    )


def run(arguments: argparse.Namespace) -> None:
    ratios = None if arguments.cost is None else _ratios(arguments.cost)
    if arguments.generated and (arguments.time is not None or arguments.level != 1 or ratios or arguments.kernel):
        raise InputError("--generated cannot be used with --time, --level, --cost or --kernel")
    if arguments.algorithm is not None and not arguments.generated:
        raise InputError("--algorithm needs --generated: without it every algorithm is counted")
    from .._curve import curve

    rows = []
    for derived in [curve(name) for name in (arguments.curve, *arguments.others)]:
        label = {"curve": derived.name} if arguments.others else {}
        rows += [label | row for row in _rows(derived, arguments, ratios)]
    if arguments.json:
        print(json.dumps(rows, indent=2))
    else:
        print("\n".join((_latex if arguments.latex else _plain)(_cells(rows))))


def _rows(curve: Any, arguments: argparse.Namespace, ratios: Any) -> list[dict[str, Any]]:
    from .. import costs

    if arguments.generated:
        from ..codegen._counts import generated_counts

        entries = generated_counts(curve, arguments.algorithm)
        return [{"kernel": name, "variant": variant, **vars(counts)} for name, variant, counts in entries]
    rows = costs.opcount(curve, arguments.kernel, arguments.level, ratios)
    if arguments.time is not None:
        from ..codegen._formulas import timings

        print(f"Compiling and timing {len(rows)} formulas of {curve.name}...", file=sys.stderr)
        formulas = costs.formulas(curve)
        times = timings([formulas[row["kernel"], row["variant"]] for row in rows], arguments.time)
        rows = [row | {"ns": round(time, 1)} for row, time in zip(rows, times)]
    return rows


def _ratios(text: str) -> Any:
    from fractions import Fraction

    from ..opcount._count import Ratios

    given: dict[str, Any] = {}
    for item in [] if text.strip() == "default" else text.split(","):
        name, _, value = (part.strip() for part in item.partition("="))
        if name not in _COUNTS or name in given:
            raise InputError(f"--cost takes `default`, or NAME=NUMBER once for any of {', '.join(_COUNTS)}: {item!r}")
        try:
            given[name] = Fraction(value) if "/" in value else float(value)
        except (ValueError, ZeroDivisionError):
            raise InputError(f"the cost of {name} must be a number, and is {value!r}") from None
    return Ratios(**given)


def _cells(rows: Sequence[dict[str, Any]]) -> list[list[str]]:
    """The heading and the rows. Above Fp, what remains in Fp gets columns of its own."""
    flat = [
        {key: value for key, value in row.items() if key not in ("degree", "fp")}
        | {f"Fp {key}": value for key, value in row.get("fp", {}).items()}
        for row in rows
    ]
    keys = sorted(dict.fromkeys(key for row in flat for key in row), key=lambda key: key[-3:] not in _COUNTS)
    keys = [key for key in _NAMES if key in keys] + [key for key in keys if key not in _NAMES]
    level = f"Fp{rows[0]['degree']} " if "degree" in rows[0] else ""
    heading = [level + key if key in _COUNTS else key.replace("_", " ") for key in keys]
    return [heading, *([_text(row.get(key, "")) for key in keys] for row in flat)]


def _text(value: Any) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)


def _plain(cells: list[list[str]]) -> list[str]:
    columns = [(max(map(len, column)), str.ljust if column[0] in _NAMES else str.rjust) for column in zip(*cells)]
    return ["  ".join(align(cell, width) for cell, (width, align) in zip(row, columns)).rstrip() for row in cells]


def _latex(cells: list[list[str]]) -> list[str]:
    escapes: dict[str, str | int | None] = {c: f"\\{c}" for c in "#$%&_{}"}
    escapes |= {"^": r"\^{}", "~": r"\~{}", "\\": r"\textbackslash{}"}
    heading, *body = (" & ".join(cell.translate(str.maketrans(escapes)) for cell in row) + r" \\" for row in cells)
    layout = "".join("l" if key in _NAMES else "r" for key in cells[0])
    return [rf"\begin{{tabular}}{{{layout}}}", r"\hline", heading, r"\hline", *body, r"\hline", r"\end{tabular}"]
