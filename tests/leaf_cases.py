"""
The leaves against Python's integers.

The bounds checker is a model of the leaves: it says which operands each takes, and what comes back. Here it is
asked for the largest operands that it admits, and the compiled leaf must keep its promises on them.
"""

from random import Random
from types import SimpleNamespace

from probes import Operands, Probe, bare_files, lane_limbs, lane_value, pack_lanes, unpack_lanes

from pairforge.codegen._batch_c import BatchEmitter
from pairforge.codegen._lanes_c import LaneEmitter
from pairforge.codegen._scalar_c import ScalarEmitter
from pairforge.codegen._text import function
from pairforge.codegen.backends._batch import BatchMachine
from pairforge.codegen.backends._check import _Cell, _replay_lanes, _replay_scalar
from pairforge.codegen.backends._lanes import Combination, Gather, LaneMachine, Products
from pairforge.codegen.backends._program import BoundError, Instruction, Place, Program
from pairforge.codegen.backends._scalar import LEAF_PARAMETERS, ScalarMachine

_SOURCES = 4


def check_leaves(p, variant, count):
    """Run ``count`` calls, spread evenly over the leaves."""
    kinds = (LaneLeaves, BatchLeaves) if variant.startswith("ifma") else (ScalarLeaves,)
    for kind in kinds:
        leaves = kind(int(p), variant)
        for i in range(-(-count // len(kinds))):
            leaves.cases[i % len(leaves.cases)]()


def largest(admits, start=0, bits=5000):
    """The last number from ``start`` on for which ``admits`` raises no ``BoundError``, to so many leading bits."""

    def holds(n):
        try:
            admits(n)
        except BoundError:
            return False
        return True

    assert holds(start)
    step = 1
    while holds(start + step):
        step <<= 1 + step.bit_length() // 4
        assert step < 2**5000, "the checker sets no bound"
    while (step := step // 2) > start >> bits:
        start += step * holds(start + step)
    return start


class _Leaves:
    def __init__(self, p, variant, machine):
        self.p, self.machine, self.random = p, machine, Random(f"{p} {variant}")
        self.words = 8 * -(-p.bit_length() // 64)
        self.residues = Operands(self.random, p, p - 1)

    def inversion(self):
        p, random = self.p, self.random
        x, scale = self.residues.draw(2)
        x = random.choice((x, x, pow(2, random.randrange(-2, 3) * random.randrange(p.bit_length()), p)))
        self.probe.put(1, x.to_bytes(self.words, "little"))
        self.probe.put(2, scale.to_bytes(self.words, "little"))
        out = random.randrange(2)
        self.probe.call("pf_invert", [out, 1, 2])
        assert int.from_bytes(self.probe.get(out, self.words), "little") == (x and scale * pow(x, -1, p) % p), x


class ScalarLeaves(_Leaves):
    def __init__(self, p, variant, machine=None):
        super().__init__(p, variant, machine or ScalarMachine(p))
        self.probe = self.build(variant, list(dict.fromkeys([*LEAF_PARAMETERS, "sqr", "store", "pf_invert"])))
        self.radix = radix = self.machine.radix
        self.sizes = {"fp": self.words, "wide": 2 * self.words + (4 if variant == "portable-32" else 8)}
        self.narrow, self.stored = Operands(self.random, p, radix - 1), Operands(self.random, p, self.machine.stored)
        guard = largest(lambda n: self.admit("wide_add", None, n, 0))
        self.wide = Operands(self.random, p, guard)
        self.quotients = {
            leaf: Operands(self.random, p, largest(lambda n, leaf=leaf: self.admit(leaf, None, n)) // radix)
            for leaf in ("reduce", "reduce_small")
        }
        self.totals = Operands(self.random, p, largest(lambda n: self.admit("fold", (1, 0), n, 0)))
        self.factor = largest(lambda n: self.admit("wide_axpy", n, 0, 0))
        self.narrow_factor = self.factor // 2
        self.cases = [self.sums, self.products, self.folds, self.wide_sums, self.reductions, self.folds]
        self.cases += [self.reductions, self.wide_sums, self.least_residues, self.inversion]

    def build(self, variant, names):
        return Probe(bare_files(ScalarEmitter(self.machine)), variant, names)

    def write(self, slot, kind, value, leaf):
        self.probe.put(slot, value.to_bytes(self.sizes[kind], "little", signed=kind == "wide"))

    def read(self, slot, kind):
        return int.from_bytes(self.probe.get(slot, self.sizes[kind]), "little", signed=kind == "wide")

    def admit(self, leaf, data, *values):
        cells = [[_Cell(0, value, value)] for value in values]
        return _replay_scalar(self.machine, Instruction(leaf, None, (), data), cells)[0]

    def run(self, leaf, values, *factors):
        """The output is sometimes the same memory as an input of its type."""
        parameters = LEAF_PARAMETERS.get(leaf, "wide *, const fp *").split(",")
        result, *kinds = (text.split()[-2] for text in parameters if "*" in text)
        for slot, (kind, value) in enumerate(zip(kinds, values), 1):
            self.write(slot, kind, value, leaf)
        # The last operand of sub is a constant.
        out = self.random.choice(
            [0, *(slot for slot, kind in enumerate(kinds[: 3 - (leaf == "sub")], 1) if kind == result)]
        )
        self.probe.call(leaf, [out, *range(1, len(values) + 1)], *factors)
        return self.read(out, result)

    def exact(self, leaf, values, factors, expected):
        assert self.run(leaf, values, *factors) == expected, (leaf, values, factors)

    def small_factor(self, limit):
        random = self.random
        return min(limit, random.choice((0, 1, 2, 3, random.randrange(65), random.randint(0, limit), limit)))

    def sums(self):
        """The result is drawn first, so that it too reaches its bounds."""
        total, a, b = self.narrow.draw(3)
        leaf = self.random.choice(("add", "sub", "scale"))
        if leaf == "add":
            a, total = sorted((a, total))
            return self.exact(leaf, [a, total - a], [], total)
        if leaf == "sub":
            b = min(max(b, a - total), self.radix - 1 + a - total)
            return self.exact(leaf, [a, b, total - a + b], [], total)
        c = self.small_factor(self.narrow_factor)
        return self.exact(leaf, [total // (c or 1)], [c], total // (c or 1) * c)

    def products(self):
        a, b = self.narrow.draw(2)
        return self.exact("mul", [a, b], [], a * b) if self.random.randrange(3) else self.exact("sqr", [a], [], a * a)

    def wide_sums(self):
        random, (narrow,) = self.random, self.narrow.draw(1)
        leaf = random.choice(("wide_add", "wide_sub", "wide_sub2", "wide_axpy", "wide_lift"))
        total, y, z = (value * random.choice((1, -1)) for value in self.wide.draw(3))
        c = self.small_factor(self.factor) * random.choice((1, -1))
        values, factors, added = {
            "wide_add": ([y], [], y),
            "wide_sub": ([y], [], -y),
            "wide_sub2": ([y, z], [], -y - z),
            "wide_axpy": ([y // (abs(c) or 1)], [c], y // (abs(c) or 1) * c),
            "wide_lift": ([narrow], [c], c * narrow * self.radix),
        }[leaf]
        first = max(-self.wide.high, min(total - added, self.wide.high))
        self.exact(leaf, [first, *values], factors, first + added)

    def reduced(self, leaf, values, factors, expected):
        result = self.run(leaf, values, *factors)
        assert result <= self.machine.stored and (result - expected) % self.p == 0, (leaf, values, factors)

    def folds(self):
        """Aims at a total that is extreme for the estimate of the quotient."""
        random, limit, (total,) = self.random, self.totals.high, self.totals.draw(1)
        total, (b,) = total * random.choice((1, -1)), random.choice((self.narrow, self.stored)).draw(1)
        b = min(b, limit)
        d = self.small_factor(min(limit // (b or 1), self.narrow_factor)) * random.choice((1, -1))
        reach = min(limit, self.narrow_factor * (self.radix - 1))
        rest = max(-reach, min(total - d * b, reach))
        least = abs(rest) // self.radix + 1
        c = random.choice((least, least, max(least, self.small_factor(self.narrow_factor))))
        a, c = abs(rest) // c, c if rest > 0 else -c
        self.admit("fold", (c, d), a, b)
        values, factors = random.choice((([a, b], [c, d]), ([b, a], [d, c])))
        self.reduced("fold", values, factors, c * a + d * b)

    def reductions(self):
        """Montgomery's reduction takes ``v R - m p`` to ``v``, so both of them are drawn at their extremes."""
        random, p, radix = self.random, self.p, self.radix
        leaf = random.choice(("reduce", "reduce", "reduce_small"))
        limit, (v,), (m,) = self.quotients[leaf].high * radix, self.quotients[leaf].draw(1), self.narrow.draw(1)
        low, high = self.machine.small_range if leaf == "reduce_small" else (-limit, limit)
        v = v * random.choice((1, -1)) if low else v + random.choice((0, p))
        w = max(low, min(random.choice((v * radix - m * p, v * radix + m)), high))
        self.admit(leaf, None, w)
        self.reduced(leaf, [w], [], w * pow(radix, -1, p))

    def least_residues(self):
        (a,) = self.stored.draw(1)
        self.write(1, "fp", a, "store")
        self.probe.call("store", [0, 1], 1)
        assert int.from_bytes(self.probe.get(0, self.words), "little") == a % self.p, a


class BatchLeaves(ScalarLeaves):
    """The same leaves on vectors, with each operand in all lanes. The limbs of a wide are signed, and not carried."""

    def __init__(self, p, variant):
        super().__init__(p, variant, BatchMachine(p, LaneMachine(p).limbs))
        self.cases[-1:] = [self.carries, self.lane_inversion]

    def build(self, variant, names):
        files = bare_files(LaneEmitter(LaneMachine(self.p))) | BatchEmitter(self.machine).files("pf")
        return Probe(files, variant, [*names, "wide_carry", "invert"], "pf_batch.c")

    def write(self, slot, kind, value, leaf):
        limbs = lane_limbs(value, self.machine.limbs * (2 if kind == "wide" else 1))
        if leaf.startswith("reduce") or leaf == "wide_carry":
            most = self.machine.limb_limit - 2
            for i in range(len(limbs) - 1):
                moved = self.random.choice((most, -most, 0))
                limbs[i : i + 2] = limbs[i] + (moved << 52), limbs[i + 1] - moved
        self.probe.put(slot, b"".join(limb.to_bytes(8, "little", signed=True) * 8 for limb in limbs))

    def read(self, slot, kind):
        lanes = unpack_lanes(self.probe.get(slot, 64 * self.machine.limbs * (2 if kind == "wide" else 1)), "q")
        assert len(set(lanes)) == 1 and (kind == "wide" or all(0 <= limb < 2**52 for limb in lanes[0]))
        return lane_value(lanes[0])

    def carries(self):
        value = self.wide.draw(1)[0] * self.random.choice((1, -1))
        self.write(1, "wide", value, "wide_carry")
        self.probe.call("wide_carry", [1, 1])
        limbs = unpack_lanes(self.probe.get(1, 128 * self.machine.limbs), "q")[0]
        assert list(limbs) == lane_limbs(value, 2 * self.machine.limbs)

    def lane_inversion(self):
        """The lanes share one inversion, which a zero in any of them must not spoil."""
        p, values = self.p, self.stored.draw(8)
        self.probe.put(1, pack_lanes([lane_limbs(value, self.machine.limbs) for value in values]))
        self.probe.call("invert", [1, 1])
        for value, limbs in zip(values, unpack_lanes(self.probe.get(1, 64 * self.machine.limbs))):
            expected = value % p and self.radix**2 * pow(value, -1, p) % p
            assert lane_value(limbs) % p == expected and lane_value(limbs) <= self.machine.stored, values


class LaneLeaves(_Leaves):
    def __init__(self, p, variant):
        super().__init__(p, variant, LaneMachine(p))
        self.emitter, self.size = LaneEmitter(self.machine), 64 * self.machine.limbs
        self.inverse, self.names, self.cases = pow(self.machine.radix, -1, p), [], []
        single = self.products_of(1, True)
        most = largest(lambda n: self.replay(single._replace(data=Products(single.data.terms * n, True)), 0, 1), 1)
        for carry in (True, False):
            for terms in (1, 2, 3, 6):
                self.add_case(self.products_of(terms, carry), 1)
        for leaf in ("combine", "combine_reduced"):
            for terms, limb in ((1, 1), (2, 1), (3, 1), (7, 1), (1, 2 * self.machine.limbs + 1), (3, 99)):
                self.add_combination(leaf, terms, limb)
        self.add_case(self.gathering(), 1)
        self.cases = [*self.cases, self.least_residues, self.least_residues, self.inversion] * 8
        # The longest sum that a column holds is dear, so it runs less often.
        self.add_case(self.products_of(most, self.random.random() < 0.5), 1)
        self.cases.reverse()
        self.stored = Operands(self.random, p, self.machine.stored)
        self.probe = Probe(bare_files(self.emitter), variant, [*self.names, "load", "store", "pf_invert"])

    def gather(self, used):
        sources = self.random.choices(range(_SOURCES), k=2)
        return Gather(*sources, tuple(self.random.randrange(16) if flag else None for flag in used))

    def flags(self, share):
        return [self.random.random() < share for _ in range(8)]

    def instruction(self, leaf, data):
        return Instruction(leaf, Place("out", 0), tuple(Place("in", 0, i) for i in range(_SOURCES)), data)

    def products_of(self, count, carry):
        def term():
            used = [True, *self.flags(0.9)[1:]]
            far = [flag and other for flag, other in zip(used, self.flags(self.random.choice((0, 0.3))))]
            near = self.gather([flag and not other for flag, other in zip(used, far)])
            return near, self.gather(used), self.gather(far) if any(far) else None

        return self.instruction("products", Products([term() for _ in range(count)], carry))

    def gathering(self):
        owners = self.random.choices(range(4), k=8)
        rows = [[owner == term for owner in owners] for term in range(3)]
        terms = [(self.gather(row), tuple(map(int, row))) for row in rows]
        return self.instruction("gather", Combination(terms, 0, (False,) * 8))

    def add_combination(self, leaf, count, limb):
        """Lane 0 adds, and lane 1 subtracts, with factors that add up to the most that a limb holds."""
        random = self.random
        gathers = [self.gather([True] * 8) for _ in range(count)]
        weights = [[1, -1, *(random.uniform(-1, 1) for _ in range(6))] for _ in gathers]

        def combination(factor, high):
            rows = [tuple(int(weight * factor) for weight in row) for row in weights]
            deficits = [sum(max(0, -n) for n in column) for column in zip(*rows)]
            multiple = -(-max(deficits) * high // self.p)
            return self.instruction(leaf, Combination(list(zip(gathers, rows)), multiple, tuple(map(bool, deficits))))

        factor = largest(lambda n: self.replay(combination(n, 0), 0, limb))
        factor = random.choice((factor, factor, 1))
        high = largest(lambda n: self.replay(combination(factor, n), n, limb), bits=32)
        self.add_case(combination(factor, high), limb, high)

    def replay(self, instruction, high, limb):
        return _replay_lanes(self.machine, instruction, [[_Cell(0, 0, high, limb)] * 8] * _SOURCES)

    def add_case(self, instruction, limb, high=None):
        least = self.machine.radix - 1 if instruction.leaf == "products" else 0
        high = high or largest(lambda n: self.replay(instruction, n, limb), least, 32)
        name, promises = f"case_{len(self.names)}", self.replay(instruction, high, limb)
        program = Program(SimpleNamespace(results=[None], parameters=[("x", None)]), [instruction], [], 0)
        body = self.emitter.kernel_body(program)
        self.emitter.functions.append(function(f"static void {name}(lanes *out, const lanes *x)", body))
        self.names.append(name)
        operands, blocks = Operands(self.random, self.p, high), []

        def fresh_block(values):
            return values, pack_lanes([self.uncarried(value, limb) for value in values])

        def case():
            """The first call has every operand at its bound. Later calls renew one block of a pool."""
            is_first = not blocks
            blocks[-12:] = [fresh_block([high] * 8 if is_first else operands.draw(8)), *blocks[:11]]
            chosen = [blocks[0], *self.random.choices(blocks, k=_SOURCES - 1)]
            self.probe.put(1, b"".join(data for _, data in chosen))
            out = self.random.randrange(2)
            self.probe.call(name, [out, 1])
            values = [block for block, _ in chosen]
            for lane, (limbs, promise) in enumerate(zip(unpack_lanes(self.probe.get(out, self.size)), promises)):
                result = lane_value(limbs)
                assert (result - self.expected(instruction, values, lane)) % self.p == 0, (instruction, values, lane)
                assert result <= promise.high and max(limbs[:-1], default=0) >> 52 < promise.limb, (instruction, values)

        self.cases.append(case)

    def uncarried(self, value, limb):
        """The same number, with as much as the bound allows moved down into each limb."""
        limbs = lane_limbs(value, self.machine.limbs)
        for i in reversed(range(len(limbs) - 1 if limb > 1 else 0)):
            moved = min(limbs[i + 1], limb - 1)
            limbs[i + 1] -= moved
            limbs[i] += moved << 52
        return limbs

    def expected(self, instruction, values, lane):
        def picked(gather):
            pick = gather.picks[lane] if gather else None
            return 0 if pick is None else values[gather.second if pick >= 8 else gather.first][pick % 8]

        if instruction.leaf == "products":
            return sum((picked(a) + picked(far)) * picked(b) for a, b, far in instruction.data.terms) * self.inverse
        return sum(picked(gather) * factors[lane] for gather, factors in instruction.data.terms)

    def least_residues(self):
        values, count = self.stored.draw(8), self.random.randint(1, 8)
        self.probe.put(1, pack_lanes([lane_limbs(value, self.machine.limbs) for value in values]))
        self.probe.call("store", [0, 1], count)
        least = [value % self.p for value in values[:count]]
        assert self.probe.get(0, count * self.words) == b"".join(x.to_bytes(self.words, "little") for x in least)
        self.probe.call("load", [1, 0], count)
        assert list(map(lane_value, unpack_lanes(self.probe.get(1, self.size))))[:count] == least
