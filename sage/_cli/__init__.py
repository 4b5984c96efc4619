"""
The command line.

Each command is a module with ``SUMMARY``, ``add_arguments(parser)`` and ``run(arguments)``. They import Sage
only inside ``run``, so that ``--help`` answers at once.
"""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence

from .. import __version__
from .._errors import CheckError, InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pairforge", description="From a pairing-friendly curve's seed to proved formulas and fast C."
    )
    parser.add_argument("--version", action="version", version=f"pairforge {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(__path__):
        name, module = found.name.lstrip("_").replace("_", "-"), importlib.import_module(f"{__name__}.{found.name}")
        if not hasattr(module, "SUMMARY"):
            continue
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    r"""
    Run a command, and return its exit status: 0 for success, 1 for a failed check, 2 for unusable input.

    EXAMPLES::

        sage: from pairforge._cli import main
        sage: main(["derive", "bn:1"])
        name...bn-7
        ...
        0
    """
    arguments = _parser().parse_args(argv)
    try:
        status = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except (InputError, CheckError) as error:
        for line in str(error).splitlines():
            print(f"pairforge: {line}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("pairforge: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
