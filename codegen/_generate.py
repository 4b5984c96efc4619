"""From a curve to the files of its C library."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from math import ceil
from pathlib import Path
from typing import Any

from .._curve import Curve
from .._curve import curve as derive_curve
from .._errors import InputError
from ..fields._absolute import probable_primes
from ..opcount._routine import Routine
from ..twists._curve_file import catalogue, read_curve
from ..twists._parameters import PairingParameters
from ._api import api_files
from ._batch_c import BatchEmitter
from ._emitter import Emitter
from ._entries import Selection
from ._lanes_c import lane_backend
from ._names import PLACEHOLDER, check_prefix, default_prefix, safe_name, with_prefix
from ._output import MARK, check_folder, write_files
from ._proofs import prove_library
from ._runtime import makefile
from ._scalar_c import scalar_backend
from ._vectors import harness_files
from .backends._batch import BatchMachine

_LEAST_BITS = 32
_HARNESS = ("selftest.c", "bench.c", "harness-timer.h")


def generate(
    curve: Any, directory: str | os.PathLike[str], name: str | None = None, algorithm: str | None = None
) -> list[Path]:
    r"""
    Write a self-contained C library for a curve. Nothing is written if a check fails.

    INPUT:

    - ``curve`` -- a :class:`Curve`, or anything that :func:`curve` takes
    - ``directory`` -- the folder to write to; it is created if need be
    - ``name`` -- the prefix of every C symbol (default: the curve's name, with ``_`` for ``-``)
    - ``algorithm`` -- one of :meth:`Curve.algorithms`, to use in place of the cheapest Miller or net variant

    OUTPUT: the paths of the files

    EXAMPLES::

        sage: import pairforge
        sage: files = pairforge.generate("bn:-311", tmp_dir(), name="pf")
        sage: sorted(path.name for path in files)[:4]
        ['Makefile', 'bench.c', 'harness-config.h', 'harness-timer.h']
        sage: pairforge.generate("bn254", tmp_dir(), name="2fast")
        Traceback (most recent call last):
        ...
        InputError: the name '2fast' is no C prefix: use a letter, and then up to 63 letters, digits or _
    """
    if name is not None:
        check_prefix(name)
    check_folder(Path(directory))
    derived = derive_curve(curve)
    return write_files(Path(directory), library_files(derived, name or default_prefix(derived.name), algorithm))


def require_room_for_c(curve: Curve) -> None:
    if curve.p.nbits() < _LEAST_BITS:
        raise InputError(f"C needs a prime of at least {_LEAST_BITS} bits, and p has {curve.p.nbits()}")


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Tracing makes millions of small objects, and each full collection would walk all of Sage's too."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@probable_primes()
@_seldom_collecting()
def library_files(curve: Curve, prefix: str, algorithm: str | None = None) -> dict[str, str]:
    """Every file of the library, by name, with all checks done."""
    parameters = curve._parameters
    require_room_for_c(curve)
    if algorithm and not curve.k:
        raise InputError(f"{curve.name} has no usable pairing, so no algorithm can be chosen")
    selections: dict[str, Selection] = {}

    def fill(emitter: Emitter) -> None:
        selection = selections[emitter.block] = Selection(parameters, emitter, algorithm)
        emitter.backend(selection.entries, selection.timed)

    scalar, lanes = scalar_backend(parameters.p, fill), lane_backend(parameters.p, fill)
    files, kernels = scalar.files(PLACEHOLDER) | lanes.files(PLACEHOLDER), [*scalar.kernels(), *lanes.kernels()]
    entries, least_batch, ifma_counts = selections[lanes.block].entries, 0, ""
    if isinstance(parameters, PairingParameters):
        batch = BatchEmitter(BatchMachine(parameters.p, lanes.machine.limbs))
        batched = batch.add_pairings(parameters, PLACEHOLDER, algorithm)
        least_batch = min(8, max(2, ceil(batch.cost(batched["pairing"]) / lanes.cost(entries["pairing"]))))
        ifma_counts = _ifma_counts(lanes, entries, batch, batched)
        files |= batch.files(PLACEHOLDER)
        kernels += batch.kernels()
    prove_library(parameters, kernels, list(selections.values()))
    files = api_files(curve, PLACEHOLDER, entries, least_batch) | files | harness_files(curve, PLACEHOLDER)
    files["harness-config.h"] += ifma_counts
    harness = resources.files("pairforge.codegen.harness")
    files |= {name: harness.joinpath(name).read_text(encoding="utf-8") for name in _HARNESS}
    files["Makefile"] = makefile(PLACEHOLDER, files)
    files = with_prefix(files, prefix)
    options = f"--name {prefix}" + (f" --algorithm {safe_name(algorithm)}" if algorithm else "")
    banner = f"{MARK}: pairforge codegen {_command_name(curve)} {options}. Do not edit."
    return {
        name: (f"# {banner}\n" if name == "Makefile" else f"/* {banner} */\n") + text for name, text in files.items()
    }


def _ifma_counts(lanes: Emitter, entries: dict[str, Routine], batch: Emitter, batched: dict[str, Routine]) -> str:
    """For ``make bench-peers``: the IFMA instructions of each public function, which set a floor under its time."""
    counts = {name: lanes.ifma_count(routine) for name, routine in entries.items()}
    counts["batch"] = batch.ifma_count(batched["pairing"])
    counts["product"] = batch.ifma_count(batched["miller"]) + 8 * counts["gt_mul"] + counts["final_exponentiation"]
    names = ("pairing", "pairing_net", "batch", "product", "g1_mul", "g2_mul")
    return "".join(f"#define IFMA_COUNT_{name} {counts[name]}\n" for name in names)


def _command_name(curve: Curve) -> str:
    """The CURVE that derives these very parameters, or a stand-in if that takes a file."""
    if curve.name in catalogue() and curve._pins == read_curve(curve.name):
        return curve.name
    return (
        f"{safe_name(curve.family or '')}:{hex(curve.seed or 0)}" if set(curve._pins) == {"family", "seed"} else "FILE"
    )
