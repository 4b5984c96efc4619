"""Shared by the tests: outside vectors, and generated libraries called through ctypes."""

import ctypes
import json
import os
import platform
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from pairforge.families._family import FAMILIES

ROOT = Path(__file__).resolve().parent.parent
HEADLINE = ["bls12-381", "bn254", "kss16-339", "kss18-676"]
BACKENDS = ["portable", "adx", "ifma", "ifma-emulated"]
_CPU_FLAGS = {"adx": {"adx", "bmi2"}, "ifma": {"avx512ifma", "avx512dq"}}


def vectors(name):
    folder = os.environ.get("PAIRFORGE_VECTORS")
    if not folder:
        pytest.skip("PAIRFORGE_VECTORS is not set, so the outside vectors are not available")
    return json.loads(Path(folder, name).read_text())


def integers(nested):
    return [integers(item) for item in nested] if isinstance(nested, list) else int(nested, 0)


def require_backend(backend):
    cpuinfo = Path("/proc/cpuinfo")
    flags = set(cpuinfo.read_text().split()) if cpuinfo.exists() and platform.machine() == "x86_64" else set()
    if not _CPU_FLAGS.get(backend, set()) <= flags:
        pytest.skip(f"this CPU cannot run the {backend} back end")


def require_tool(name):
    if shutil.which(name) is None:
        pytest.skip(f"{name} is not installed")


def run(*command, **options):
    """Run a command that must succeed, and return what it printed."""
    environment = {key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "MAKELEVEL")}
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}"
    return result.stdout


def build(folder, *targets, backend="auto", flags="-O2", cc="cc"):
    run("make", "-s", "-C", folder, f"BACKEND={backend}", f"CFLAGS={flags} -Werror", f"CC={cc}", *targets)


def copy_sources(folder, destination):
    """Copy a generated library without what has been built from it."""
    ignored = shutil.ignore_patterns("*.o", "*.a", "*.so", ".flags", "selftest", "bench")
    return Path(shutil.copytree(folder, destination, ignore=ignored))


def random_seed(family, bits, label):
    """A seed of about this many bits that gives a curve. The label fixes the draw."""
    random, (modulus, classes) = Random(label), FAMILIES[family].seed_classes()
    while True:
        seed = random.choice((1, -1)) * random.randrange(2 ** (bits - 1), 2**bits)
        seed += random.choice(classes) - seed % modulus
        try:
            FAMILIES[family].at(seed)
            return seed
        except ValueError:
            continue


class Library:
    """A built shared library. Objects are opaque buffers, and ``kind`` is "g1", "g2" or "gt"."""

    def __init__(self, folder, curve):
        (path,) = Path(folder).glob("lib*.so")
        self.curve, self.prefix, self.dll = curve, path.stem[3:], ctypes.CDLL(str(path))
        self.size = -(-curve.p.nbits() // 8)

    def call(self, name, *arguments):
        converted = [ctypes.c_size_t(x) if isinstance(x, int) else x for x in arguments]
        return getattr(self.dll, f"{self.prefix}_{name}")(*converted)

    def new(self):
        return ctypes.create_string_buffer((self.size + 8) * int(self.curve.k or 2))

    def result(self, name, *arguments):
        out = self.new()
        self.call(name, out, *arguments)
        return out

    def backend(self):
        function = getattr(self.dll, f"{self.prefix}_backend")
        function.restype = ctypes.c_char_p
        return function().decode()

    def encode(self, coefficients):
        return b"".join(int(c).to_bytes(self.size) for c in coefficients)

    def degree(self, kind):
        return int(self.curve.k if kind == "gt" else 2 * getattr(self.curve, kind).base_ring().degree())

    def bytes_of(self, kind, value):
        """The bytes of a Sage point or pairing value."""
        if kind == "gt":
            return self.encode(self.curve.coefficients(value))
        return self.encode(
            [c for z in value.xy() for c in self.curve.coefficients(z)] if value else [0] * self.degree(kind)
        )

    def from_bytes(self, kind, data):
        out = self.new()
        return self.call(f"{kind}_from_bytes", out, data, len(data)), out

    def load(self, kind, value):
        error, out = self.from_bytes(kind, self.bytes_of(kind, value))
        assert error == 0
        return out

    def to_bytes(self, kind, value):
        return self.result(f"{kind}_to_bytes", value).raw[: self.size * self.degree(kind)]
