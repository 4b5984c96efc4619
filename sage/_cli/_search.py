"""``pairforge search``."""

import argparse
import json
import re
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from .._errors import InputError
from .._expression import parse_integer
from ._common import add_json_option

SUMMARY = "find seeds of a family, the lightest first"

_DEFAULT_LIMIT = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("family", metavar="FAMILY", help="a family's name, or a curve file that defines one")
    add("--p-bits", metavar="N", help="the size of p")
    add("--r-bits", metavar="N", help="the size of r, with or without that of p")
    add("--max-weight", metavar="W", help="the most non-zero digits in the seed's signed binary form")
    add("--two-adicity", metavar="S", help="2^S must divide r - 1")
    add("--p-mod", metavar="M=C", action="append", default=[], help="p mod M must be C, as in 4=3; may be repeated")
    add("--subgroup-secure", action="store_true", help="the cofactors' large factors must be prime too")
    add("--limit", metavar="N", help=f"stop after N seeds (default: {_DEFAULT_LIMIT} if no weight bounds a wide range)")
    add("--jobs", metavar="N", help="the number of processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")
    add("--quiet", action="store_true", help="draw no progress bar")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    names = ("p_bits", "r_bits", "max_weight", "two_adicity", "limit", "jobs")
    options: dict[str, Any] = {n: _integer(n, text) for n in names if (text := getattr(arguments, n)) is not None}
    if not options.keys() & {"p_bits", "r_bits"}:
        raise InputError("a search needs --p-bits or --r-bits")
    options["p_mod"] = _congruences(arguments.p_mod)
    options |= {"subgroup_secure": arguments.subgroup_secure, "scheduler": arguments.scheduler}

    from ..families._family import known_family
    from ..families._search import FEW_SEEDS, search, sizes_of_seeds
    from ..twists._curve_file import read_family

    family = read_family(arguments.family)
    results = search(family, **options, progress=not arguments.quiet)
    low, high = sizes_of_seeds(family, options.get("p_bits"), options.get("r_bits"))
    endless = high - low > FEW_SEEDS and not options.keys() & {"max_weight", "limit"}
    prefix = family.name if known_family(family.name) is family else arguments.family
    with _ending_as_interrupt(), closing(results):
        shown = islice(results, _DEFAULT_LIMIT if endless else None)
        found = _print_json(shown) if arguments.json else _print_lines(shown, prefix)
    if not found:
        print("No seed meets these conditions." if options.get("limit") != 0 else "The limit is 0.", file=sys.stderr)
    elif endless and found == _DEFAULT_LIMIT:
        print(f"These are the first {found} seeds. Give --limit or --max-weight for more.", file=sys.stderr)


def _integer(name: str, text: str) -> int:
    try:
        return parse_integer(text)
    except InputError as error:
        raise InputError(f"--{name.replace('_', '-')}: {error}") from None


def _congruences(texts: Iterable[str]) -> dict[int, int]:
    result: dict[int, int] = {}
    for text in texts:
        parts = text.split("=") if "=" in text else re.split("mod|%", text)[::-1]
        if len(parts) != 2:
            raise InputError(f"--p-mod: cannot read {text[:60]!r}: write 4=3, or '3 mod 4'")
        modulus, residue = (_integer("p_mod", part) for part in parts)
        if modulus > 1 and (result.get(modulus, residue) - residue) % modulus:
            raise InputError(f"no number is both {result[modulus]} and {residue} mod {modulus}")
        result[modulus] = residue
    return result


def _print_lines(results: Iterable[dict[str, Any]], family: str) -> int:
    found = 0
    for result in results:
        found += 1
        curve = f"{family}:{result['expression']}"
        facts = "weight {weight}, p of {p_bits} bits, r of {r_bits} bits, two-adicity {two_adicity}".format_map(result)
        print(f"{curve:<39} {facts}\n", end="", flush=True)
    return found


def _print_json(results: Iterable[dict[str, Any]]) -> int:
    """The list is closed however the search ends. Commas come first, so that each result is a whole line."""
    found = 0
    print("[", flush=True)
    try:
        for result in results:
            line = json.dumps(result | {"seed": hex(result["seed"])})
            print(f"{',' if found else ' '} {line}\n", end="", flush=True)
            found += 1
    finally:
        print("]", flush=True)
    return found


@contextmanager
def _ending_as_interrupt() -> Iterator[None]:
    """``kill`` and ``timeout`` then keep the results as Ctrl-C does."""
    from cysignals.pysignals import changesignal

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    with changesignal(signal.SIGTERM, signal.default_int_handler):
        yield
