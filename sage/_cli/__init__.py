"""
The command line.

Each command is a module with ``SUMMARY``, ``add_arguments(parser)`` and ``run(arguments)``. They import Sage
only inside ``run``, so that ``--help`` answers at once.
"""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence

from .. import __version__
from .._errors import CheckError, InputError
from ._common import join_seed

_NO_SAGE = (
    "SageMath is not installed for this Python. In pairforge's checkout, run `make setup` or `pip install '.[sage]'`;\n"
    "to use a Sage that you have, run `python -m pip install .` there with that Sage's own Python"
)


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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = _parser().parse_args(join_seed(sys.argv[1:] if argv is None else argv))
        status = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except (InputError, CheckError) as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except OSError as error:
        # Python would meet a closed pipe or a full disk again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 2)
    except ModuleNotFoundError as error:
        if (error.name or "").split(".")[0] not in ("sage", "gmpy2", "cypari2", "cysignals"):
            raise
        return _fail(_NO_SAGE, 2)


def _fail(message: str, status: int) -> int:
    for line in message.splitlines():
        print(f"pairforge: {line}", file=sys.stderr)
    return status
