"""A whole library against Sage: its leaves, each of its kernels on raw operands, and its public functions."""

from functools import cache
from random import Random

import pytest
from leaf_cases import check_leaves
from probes import (
    VARIANTS,
    Operands,
    Probe,
    generated,
    lane_limbs,
    lane_value,
    make_options,
    pack_lanes,
    small_curve,
    unpack_lanes,
    write,
)

import pairforge
from pairforge.codegen.backends._program import block_count
from pairforge.fields._absolute import absolute
from pairforge.fields._element import RING_OPERATIONS, Constant
from pairforge.opcount._formula import levels_of, operation, size_of
from pairforge.opcount._value import compile_graph
from support import HEADLINE, Library, build, require_backend

#: For each headline curve and back end. A case is one call, with all its outputs compared.
LEAF_CASES, KERNEL_CASES, PUBLIC_ROUNDS = 75_000, 25_000, 8


def by_sage(kernel):
    """One operation of the tower, in Sage's absolute field. Other kernels have None."""
    if kernel.formula is not operation or kernel.pattern[0] not in (*RING_OPERATIONS, "frobenius"):
        return None
    op, level, data, *operands = kernel.pattern
    field = absolute(level)

    def run(values):
        stream = iter(values)
        lists = [
            x.values if isinstance(x, Constant) else [next(stream) for _ in range(x.shape.dimension)] for x in operands
        ]
        elements = list(map(field.element, lists))
        return field.coefficients(elements[0].frobenius(data) if op == "frobenius" else RING_OPERATIONS[op](*elements))

    return run if level.below or op != "frobenius" else None


class Kernels:
    """Every kernel of one back end. An input is any number up to ``machine.stored``, in Montgomery's form."""

    def __init__(self, curve, variant, emitter, source=None):
        files, self.emitter = generated(curve)[0], generated(curve)[1][emitter]
        self.machine, self.random = self.emitter.machine, Random(f"{curve} {variant}")
        self.kernels = self.emitter.kernels()
        self.probe = Probe(files, variant, list(dict.fromkeys(map(self.emitter.name, self.kernels))), source)
        self.operands = Operands(self.random, self.machine.p, self.machine.stored)
        self.block_size = self.machine.limbs * 8 * self.machine.width
        self.inverse = pow(self.machine.radix, -1, self.machine.p)

    def pack(self, values):
        """Spare lanes get the largest value, which must do no harm."""
        machine = self.machine
        if machine.width == 1:
            return b"".join(value.to_bytes(self.block_size, "little") for value in values)
        columns = [lane_limbs(value, machine.limbs) for value in values + [machine.stored] * (-len(values) % 8)]
        return b"".join(pack_lanes(columns[i : i + 8]) for i in range(0, len(columns), 8))

    def unpack(self, slot, shape):
        data = self.probe.get(slot, self.block_size * block_count(shape, self.machine.width))
        blocks = [data[i : i + self.block_size] for i in range(0, len(data), self.block_size)]
        if self.machine.width == 1:
            return [int.from_bytes(block, "little") for block in blocks]
        columns = [limbs for block in blocks for limbs in unpack_lanes(block)][: size_of(shape)]
        assert max(map(max, columns)) < 2**52
        return list(map(lane_value, columns))

    def check(self, kernel, reference, values):
        p, shapes, stream = self.machine.p, [shape for _, shape in kernel.parameters], iter(values)
        for slot, shape in enumerate(shapes):
            self.probe.put(slot, self.pack([next(stream) for _ in range(size_of(shape))]))
        outputs = []
        for i, result in enumerate(kernel.results):
            shared = [slot for slot, shape in enumerate(shapes) if shape == result and slot not in outputs]
            outputs.append(self.random.choice([len(shapes) + i, *shared]))
        self.probe.call(self.emitter.name(kernel), [*outputs, *range(len(shapes))])
        results = [x for slot, shape in zip(outputs, kernel.results) for x in self.unpack(slot, shape)]
        expected = reference([value * self.inverse % p for value in values])
        assert max(results) <= self.machine.stored, (kernel.name, values)
        assert [x * self.inverse % p for x in results] == expected, (kernel.name, outputs, values)

    def run(self, count):
        """The reference is the kernel's graph on integers, and for every eighth tower operation Sage's field."""
        for kernel in self.kernels:
            graph = compile_graph(kernel.over_fp)
            sage = by_sage(kernel) or graph
            size = sum(level.dimension for _, shape in kernel.parameters for level in levels_of(shape))
            for i in range(-(-count // len(self.kernels))):
                values = [(self.machine.stored, 0)[i]] * size if i < 2 else self.operands.draw(size)
                self.check(kernel, graph if i % 8 else sage, values)


class BatchKernels(Kernels):
    """Each lane is a case of its own. One is checked, and the others hold the extremes that could disturb it."""

    def pack(self, values):
        limbs, lane = self.machine.limbs, self.lane
        others = [lane_limbs(value, limbs) for value in self.random.choices((0, self.machine.stored), k=7)]
        return b"".join(pack_lanes([*others[:lane], lane_limbs(value, limbs), *others[lane:]]) for value in values)

    def unpack(self, slot, shape):
        size = 64 * self.machine.limbs
        data = self.probe.get(slot, size * size_of(shape))
        return [lane_value(unpack_lanes(data[i : i + size])[self.lane]) for i in range(0, len(data), size)]

    def check(self, *arguments):
        self.lane = self.random.randrange(8)
        super().check(*arguments)


def check_kernels(curve, variant, count):
    if not variant.startswith("ifma"):
        return Kernels(curve, variant, "ScalarEmitter").run(count)
    Kernels(curve, variant, "LaneEmitter").run(count - count // 5)
    return BatchKernels(curve, variant, "BatchEmitter", "pf_batch.c").run(count // 5)


@cache
def public_cases(curve, rounds):
    """Rows of a function's name, its result's kind, its arguments, and what Sage or PARI says."""
    C, random, rows = pairforge.curve(curve), Random(curve), []
    r, e = int(C.r), C.element(C._gt_generator)
    scalars = Operands(random, r, 2 ** (r.bit_length() + 9))
    for _ in range(rounds):
        P, Q = (random.randrange(1, r) * g for g in (C.g1, C.g2))
        value = C.element(C._reference.pairing(*([C.coefficients(z) for z in X.xy()] for X in (P, Q)), C.c_power))
        rows += [(name, "gt", [("g1", P), ("g2", Q)], value) for name in ("pairing", "pairing_net")]
        rows += [
            ("gt_mul", "gt", [("gt", value), ("gt", e)], value * e),
            ("gt_inverse", "gt", [("gt", value)], 1 / value),
        ]
        rows += [("gt_pow", "gt", [("gt", value), n], value ** (n % r)) for n in scalars.draw(2)]
        for kind, X, generator in (("g1", P, C.g1), ("g2", Q, C.g2)):
            rows += [(f"{kind}_mul", kind, [(kind, X), n], n % r * X) for n in scalars.draw(3)]
            rows += [(f"{kind}_add", kind, [(kind, X), (kind, Y)], X + Y) for Y in (generator, X, -X, 0 * X)]
    return rows


def check_public_functions(curve, variant, rounds, folder):
    backend, flags = make_options(variant)
    require_backend(backend)
    build(write(generated(curve)[0], folder), "libpf.so", backend=backend, flags=f"-O2 {flags}")
    lib = Library(folder, pairforge.curve(curve))
    for name, kind, operands, expected in public_cases(curve, rounds):
        arguments = []
        for x in operands:
            size = -(-x.bit_length() // 8) if isinstance(x, int) else None
            arguments += [lib.load(*x)] if size is None else [x.to_bytes(size), size]
        assert lib.to_bytes(kind, lib.result(name, *arguments)) == lib.bytes_of(kind, expected), (name, operands)


@pytest.mark.xdist_group("small library")
@pytest.mark.parametrize("variant", VARIANTS)
def test_kernels_of_a_small_curve(variant):
    check_kernels(small_curve(), variant, 1500)


@pytest.mark.long
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("curve", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in HEADLINE])
class TestHeadlineCurves:
    def test_leaves(self, curve, variant):
        check_leaves(pairforge.curve(curve).p, variant, LEAF_CASES)

    def test_kernels(self, curve, variant):
        check_kernels(curve, variant, KERNEL_CASES)

    def test_public_functions(self, curve, variant, tmp_path):
        check_public_functions(curve, variant, PUBLIC_ROUNDS, tmp_path)
