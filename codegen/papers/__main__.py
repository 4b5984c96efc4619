"""``make bench-papers``."""

import argparse
import importlib
import pkgutil
import sys

from ..._errors import CheckError, InputError
from .. import papers


def main() -> int:
    modules = {found.name.lstrip("_").replace("_", "-"): found.name for found in pkgutil.iter_modules(papers.__path__)}
    loaded = {
        name: importlib.import_module(f"{papers.__name__}.{module}")
        for name, module in modules.items()
        if module != "__main__"
    }
    printers = {name: module.print_tables for name, module in loaded.items() if hasattr(module, "print_tables")}
    parser = argparse.ArgumentParser(prog="bench-papers", description="Print the papers' tables beside our figures.")
    parser.add_argument("papers", nargs="*", metavar="PAPER", help=f"any of {', '.join(printers)} (default: all)")
    parser.add_argument("--backend", default="portable", help="the back end to time (default: portable)")
    arguments = parser.parse_args()
    try:
        for name in arguments.papers or printers:
            if name not in printers:
                raise InputError(f"unknown paper {name!r}: choose from {', '.join(printers)}")
            printers[name](arguments.backend)
    except (CheckError, InputError) as error:
        print(f"pairforge: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
