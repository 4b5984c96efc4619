"""From a curve to the files of its C library."""

import os
import re
from importlib import resources
from pathlib import Path
from typing import Any

from .._curve import Curve
from .._curve import curve as derive_curve
from .._errors import InputError
from ..twists._curve_file import catalogue
from ._api import api_files, safe_name
from ._entries import Selection
from ._lanes_c import LaneEmitter
from ._output import MARK, write_files
from ._proofs import prove_library
from ._scalar_c import ScalarEmitter
from ._text import render
from ._vectors import harness_files
from .backends._lanes import LaneMachine
from .backends._program import BoundError
from .backends._scalar import ScalarMachine

_LEAST_BITS = 32
_HARNESS = ("selftest.c", "bench.c", "harness-timer.h")


def generate(curve: Any, directory: str | os.PathLike[str], name: str | None = None) -> list[Path]:
    r"""
    Write a self-contained C library for a curve. Nothing is written if a check fails.

    INPUT:

    - ``curve`` -- a :class:`Curve`, or anything that :func:`curve` takes
    - ``directory`` -- the folder to write to; it is created if need be
    - ``name`` -- the prefix of every C symbol (default: the curve's name, with ``_`` for ``-``)

    OUTPUT: the paths of the files

    EXAMPLES::

        sage: import pairforge
        sage: files = pairforge.generate("bn:2^14 + 1003", tmp_dir(), name="pf")
        sage: sorted(path.name for path in files)[:4]
        ['Makefile', 'bench.c', 'harness-config.h', 'harness-timer.h']
        sage: pairforge.generate("bn254", tmp_dir(), name="2fast")
        Traceback (most recent call last):
        ...
        InputError: the name '2fast' is no C prefix: use a letter, and then up to 63 letters, digits or _
    """
    if name is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name):
        raise InputError(
            f"the name {name!r} is no C prefix: use a letter, and then up to 63 letters, digits or _"
        )
    derived = derive_curve(curve)
    return write_files(Path(directory), library_files(derived, name or default_prefix(derived)))


def default_prefix(curve: Curve) -> str:
    prefix = re.sub(r"\W", "_", safe_name(curve.name))
    return prefix if prefix[:1].isalpha() else f"curve_{prefix}"


def library_files(curve: Curve, prefix: str) -> dict[str, str]:
    """Every file of the library, by name, with all checks done."""
    parameters = curve._parameters
    if parameters.p.bit_length() < _LEAST_BITS:
        raise InputError(
            f"C needs a prime of at least {_LEAST_BITS} bits, and p has {parameters.p.bit_length()}"
        )
    scalar = ScalarEmitter(ScalarMachine(parameters.p))
    selection = Selection(parameters, scalar)
    scalar.backend(selection.entries, selection.timed)
    lanes, lane_selection = _lane_backend(curve)
    prove_library(parameters, [*scalar.kernels(), *lanes.kernels()], [selection, lane_selection])
    files = api_files(curve, prefix, selection.entries) | scalar.files(prefix) | lanes.files(prefix)
    objects = [re.sub(r"\.[cS]$", ".o", name) for name in files if not name.endswith(".h")]
    files |= harness_files(curve, prefix)
    harness = resources.files("pairforge.codegen.harness")
    files |= {name: harness.joinpath(name).read_text(encoding="utf-8") for name in _HARNESS}
    headers = [name for name in files if name.endswith(".h")]
    files["Makefile"] = render("Makefile", P=prefix, objects=" ".join(objects), headers=" ".join(headers))
    banner = f"{MARK}: pairforge codegen {_command_name(curve)} --name {prefix}. Do not edit."
    return {
        name: (f"# {banner}\n" if name == "Makefile" else f"/* {banner} */\n") + text
        for name, text in files.items()
    }


def _lane_backend(curve: Curve, extra_limbs: int = 0) -> tuple[LaneEmitter, Selection]:
    """The fewest limbs in which every kernel keeps its bounds."""
    emitter = LaneEmitter(LaneMachine(int(curve.p), extra_limbs))
    try:
        selection = Selection(curve._parameters, emitter)
        emitter.backend(selection.entries, selection.timed)
    except BoundError:
        if extra_limbs:
            raise
        return _lane_backend(curve, 1)
    return emitter, selection


def _command_name(curve: Curve) -> str:
    """The CURVE that derives these very parameters, or a stand-in if it took a file."""
    if curve.name in catalogue():
        return curve.name
    return "CURVE" if curve.seed is None else f"{safe_name(curve.family or '')}:{curve.seed:#x}"
