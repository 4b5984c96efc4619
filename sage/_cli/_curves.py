"""``pairforge curves``."""

import argparse

from ._common import print_table

SUMMARY = "list the catalogue"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> None:
    from ..families._family import FAMILIES
    from ..twists._curve_file import catalogue, primes_of, read_curve
    from ..twists._security import security

    rows: list[list[object]] = [["name", "family", "k", "p", "r", "p^k", "security", "seed"]]
    notes: dict[str, int] = {}
    for name, entry in catalogue().items():
        p, r = primes_of(read_curve(name))
        k = FAMILIES[entry["family"]].k if "family" in entry else entry.get("k")
        report = security(p, r, k)
        figures = [f"{x['bits']} [{notes.setdefault(x['source'], len(notes) + 1)}]" for x in report["estimates"]]
        sizes = [p.bit_length(), report["r_bits"], report["field_bits"], ", ".join(figures)]
        rows.append([cell or "-" for cell in (name, entry.get("family"), k, *sizes, entry.get("seed"))])
    print_table(rows)
    print("\nAll in bits. Whatever the published figure, Pollard's rho limits security to half the size of r.")
    for source, number in notes.items():
        print(f"[{number}] {source}")
