"""``pairforge verify``."""

import argparse
import json
import sys

from ._common import add_json_option

SUMMARY = "check the papers' claims"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "prefixes", metavar="ID-PREFIX", nargs="*", help="such as cai or khandaker.algorithm-4; the default is all"
    )
    parser.add_argument("--list", action="store_true", help="list the claims as recorded, and check none")
    parser.add_argument("--evidence", action="store_true", help="print each claim in full, as is done for up to three")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..claims._claim import Table
    from ..claims._findings import SYMBOLIC
    from ..claims._registry import find

    claims = find(*arguments.prefixes)
    results = []
    if not arguments.list:
        # A terminal gets a bar, and a log one line for each claim.
        with tqdm(claims, unit="claim", leave=False, disable=None) as progress:
            for number, claim in enumerate(progress, 1):
                progress.set_postfix_str(claim.id)
                if progress.disable:
                    print(f"[{number}/{len(claims)}] {claim.id}", file=sys.stderr)
                results.append(claim())
    table = Table(results or claims)
    if arguments.json:
        rows = [
            {"id": x.id, "location": x.location, "verdict": getattr(x, "verdict", x.recorded), "method": x.method}
            for x in table
        ]
        print(json.dumps(rows, indent=2))
    else:
        in_full = arguments.evidence or (len(table) <= 3 and not arguments.list)
        print("\n\n".join(map(repr, table)) if in_full else table)
        if len(table) > 3:
            print(f"\n{table.summary()}; {sum(x.method in SYMBOLIC for x in table)} are symbolic")
    surprises = [result for result in results if not result.as_recorded]
    for result in surprises:
        print(f"pairforge: a claim did not come out as recorded\n{result}", file=sys.stderr)
    return 1 if surprises else 0
