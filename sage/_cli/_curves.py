"""``pairforge curves``."""

import argparse

from ._common import print_table

SUMMARY = "list the catalogue"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> None:
    from ..families._family import FAMILIES
    from ..twists._curve_file import catalogue, read_curve

    rows: list[list[object]] = [["name", "family", "k", "bits of p", "bits of r", "seed"]]
    for name, entry in catalogue().items():
        if "family" not in entry:
            p, r = map(read_curve(name).get, "pr")
            rows.append([name, "-", entry.get("k", "-"), p.bit_length(), r.bit_length(), "-"])
            continue
        family = FAMILIES[entry["family"]]
        p, r, _ = family.at(read_curve(name)["seed"])
        rows.append([name, family.name, family.k, p.bit_length(), r.bit_length(), entry["seed"]])
    print_table(rows)
