"""Building generated C on request, in a cache, and loading it."""

import ctypes
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .._errors import CheckError, InputError

BACKENDS = ("auto", "portable", "adx", "ifma", "ifma-emulated")


def require_backend(backend: str) -> None:
    if backend not in BACKENDS:
        raise InputError(f"unknown back end {backend!r}: choose from {', '.join(BACKENDS)}")


def cache_folder() -> Path:
    """``PAIRFORGE_CACHE``, or ``pairforge`` in the user's cache folder."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pairforge")
    return Path(os.environ.get("PAIRFORGE_CACHE") or default)


def cache_entry(*key: str) -> Path:
    """Where the library for this key and the present compiler options is, or will be."""
    options = [os.environ.get(name, "") for name in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS")]
    return cache_folder() / f"{hashlib.sha256(repr([key, options, os.uname().machine]).encode()).hexdigest()[:32]}.so"


def build_library(files: Mapping[str, str], prefix: str, backend: str, target: Path) -> None:
    """Build the shared library, and move it to the target only when it is whole."""
    require_backend(backend)
    for tool in ("make", (os.environ.get("CC") or "cc").split()[0]):
        if shutil.which(tool) is None:
            raise InputError(f"{tool} was not found: install make and a C compiler, such as Debian's build-essential")
    environment = {key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "MAKELEVEL")}
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            command = ["make", "-s", f"-j{os.cpu_count() or 1}", f"BACKEND={backend}", f"lib{prefix}.so"]
            result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
            if result.returncode:
                raise CheckError(f"the generated C does not build:\n{result.stderr[-2000:]}")
            os.replace(Path(folder, f"lib{prefix}.so"), target)
    except OSError as error:
        raise InputError(f"cannot build in {target.parent}: {error.strerror}; set PAIRFORGE_CACHE") from None


def load_sources(files: Mapping[str, str], prefix: str, backend: str) -> ctypes.CDLL:
    """Load these sources, building them unless the cache has them."""
    target = cache_entry(backend, *files, *files.values())
    if not target.exists():
        build_library(files, prefix, backend, target)
    return ctypes.CDLL(str(target))
