"""A back end's private C functions, called on raw numbers that the public functions would never pass."""

import ctypes
import struct
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import pairforge
from pairforge.codegen._emitter import Emitter
from pairforge.codegen._generate import library_files
from pairforge.codegen._runtime import runtime_files
from support import BACKENDS, random_seed, require_backend, run

#: The back ends, and the portable one again with limbs of 32 bits.
VARIANTS = [*BACKENDS, "portable-32"]
_SLOT = 2**15


def make_options(variant):
    """The BACKEND, and the further compiler flags."""
    return ("portable", "-DPAIRFORGE_LIMB32") if variant == "portable-32" else (variant, "")


@cache
def small_curve():
    """A BLS12 curve that builds quickly, with three limbs and room for the flags of the standard encodings."""
    curves = (f"bls12:{random_seed('bls12', 23, f'small {n}')}" for n in range(99))
    return next(filter(pairforge.encodings.is_available, curves))


@cache
def generated(curve):
    """The files of a library with the prefix pf, and the emitter that wrote each kind of block."""
    with mock.patch.object(Emitter, "__init__", autospec=True, side_effect=Emitter.__init__) as spy:
        files = library_files(pairforge.curve(curve), "pf")
    return files, {type(call.args[0]).__name__: call.args[0] for call in spy.call_args_list}


def write(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def bare_files(emitter):
    """A back end with no entry points: just the leaves, and what has been written to the emitter."""
    emitter.backend({}, {})
    header = {"pf.h": "#include <stddef.h>\n#include <stdint.h>\n"}
    return header | runtime_files(emitter.machine.p, "pf", {}) | emitter.files("pf")


class Probe:
    """Arguments live in numbered slots. Giving one number twice makes two arguments the same memory."""

    def __init__(self, files, variant, names, source=None):
        backend, flags = make_options(variant)
        require_backend(backend)
        source = source or f"pf_{backend.removesuffix('-emulated')}.c"
        table = ", ".join(f"(void (*)(void)){name}" for name in names)
        text = f'#include "{source}"\nvoid (*const probes[])(void) = {{{table}}};\n'
        with tempfile.TemporaryDirectory() as temporary:
            folder = write(files | {"probe.c": text}, Path(temporary))
            others = [name for name in files if name.endswith((".S", "_invert.c"))]
            only = f"-DPAIRFORGE_ONLY_{backend.replace('-', '_')}"
            run("cc", "-O2", "-shared", "-fPIC", only, *flags.split(), "-o", "probe.so", "probe.c", *others, cwd=folder)
            self._library = ctypes.CDLL(str(folder / "probe.so"))
        addresses = (ctypes.c_void_p * len(names)).in_dll(self._library, "probes")
        self._functions = {name: ctypes.CFUNCTYPE(None)(address) for name, address in zip(names, addresses)}
        self._memory = ctypes.create_string_buffer(65 * _SLOT)
        start = -(-ctypes.addressof(self._memory) // 64) * 64
        self._slots = [ctypes.c_void_p(start + i * _SLOT) for i in range(64)]

    def put(self, slot, data):
        assert len(data) <= _SLOT
        ctypes.memmove(self._slots[slot], data, len(data))

    def get(self, slot, size):
        return ctypes.string_at(self._slots[slot], size)

    def call(self, name, slots, *integers):
        self._functions[name](*(self._slots[slot] for slot in slots), *map(ctypes.c_int64, integers))


def extremes(random, p, high):
    """Numbers in [0, high] at the ends, beside multiples of p, and with whole limbs of zeros or ones."""
    values = [0, 1, 2, high, high - 1, high // 2, (p - 1) // 2, (p + 1) // 2]
    for multiple in (1, 2, high // p, random.randrange(high // p + 1)):
        values += [multiple * p + step for step in (-1, 0, 1)]
    for width in (32, 52, 64):
        for shift in range(width, high.bit_length() + width, width):
            values += [2**shift - 1, 2**shift, (high >> shift << shift) - 1, high >> shift << shift]
        for _ in range(12):
            limbs = (random.choice((0, 1, 2**width - 1, 2**width - 2, 2 ** (width - 1))) for _ in range(99))
            pattern = sum(limb << width * i for i, limb in enumerate(limbs)) % 2 ** high.bit_length()
            values.append(pattern if pattern <= high else pattern ^ 2 ** (high.bit_length() - 1))
    return [value for value in values if 0 <= value <= high]


class Operands:
    """Draws lists of numbers in [0, high]. A sum of products is extreme only when each of its operands is."""

    def __init__(self, random, p, high):
        self.random, self.high, self.edges = random, high, extremes(random, p, high)

    def draw(self, count):
        random, mode = self.random, self.random.randrange(8)
        if mode < 2:
            return random.choices((0, self.high), (random.random() ** 2, 0.5), k=count)
        if mode < 5:
            return random.choices(self.edges, k=count)
        if mode < 6:
            return [random.choice((random.choice(self.edges), random.randint(0, self.high))) for _ in range(count)]
        return [random.randint(0, self.high) for _ in range(count)]


def lane_limbs(value, limbs):
    """The top limb takes all that is left."""
    return [value >> shift & (2**52 - 1) for shift in range(0, 52 * limbs - 52, 52)] + [value >> 52 * limbs - 52]


def pack_lanes(columns):
    """One block, from the limbs of each of its eight lanes."""
    words = [limb for row in zip(*columns) for limb in row]
    return struct.pack(f"<{len(words)}Q", *words)


def unpack_lanes(data, kind="Q"):
    """The limbs of each lane of one block."""
    words = struct.unpack(f"<{len(data) // 8}{kind}", data)
    return [words[lane::8] for lane in range(8)]


def lane_value(limbs):
    value = 0
    for limb in reversed(limbs):
        value = (value << 52) + limb
    return value
