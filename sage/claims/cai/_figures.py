"""The figures of the paper's tables, and ours for those that are counts."""

from ...nets._counts import start_counts, step_reductions
from ...nets._multiply import Schedule
from ...nets._options import OPTIONS, Options

#: Table 1: reductions in W(3) and W(4), for a and b not 0, for b = 0, and for a = 0.
TABLE_1 = {"eager": [10, 8, 6], "lazy": [7, 6, 5]}

#: Table 2: reductions in a step, for the digits 0 and 1.
TABLE_2 = {
    Options("original", True, False): [42, 42],
    Options("improved", True, False): [37, 40],
    Options("inversion-free", True, True): [27, 30],
}

#: Tables 3 and 4: thousands of cycles for a pairing, by algorithm.
PAIRING_CYCLES = {
    curve: dict(zip([*(options.name for options in OPTIONS), "miller"], cycles, strict=True))
    for curve, cycles in {
        "bls12-381": [25524, 24599, 23508, 22586, 23554, 22722, 4890, 4463, 4749, 4325, 4575, 4315, 3123],
        "kss18-676": [
            *(136542, 132700, 122629, 119991, 122681, 120686),
            *(40949, 39440, 40676, 39276, 40291, 38904, 17149),
        ],
    }.items()
}

#: Tables 5 and 6: thousands of cycles for a multiple. The paper does not print its own schedule: "short" stands in.
MULTIPLE_CYCLES = {
    curve: dict(zip([Schedule(name, rescaled, lazy) for name in ("shared", "short") for lazy in (False, True)], cycles))
    for curve, rescaled, cycles in (("p521", False, [5097, 4844, 4920, 4530]), ("p384", True, [2329, 2208, 2234, 1980]))
}


def counted_table_1() -> dict[str, list[int]]:
    counts = [start_counts(*shape) for shape in ((True, True), (True, False), (False, True))]
    return {"eager": [c.mul + c.sqr for c in counts], "lazy": [c.red for c in counts]}


def counted_table_2(options: Options) -> list[int]:
    return [step_reductions(options, digit) for digit in (0, 1)]
