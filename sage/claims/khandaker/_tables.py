"""Section 4: the parameters, counts and timings. Each row is for KSS16, BN and BLS12, in that order."""

from .._findings import FAILS, HOLDS, MEASUREMENT, NOT_CHECKABLE, Check
from .._registry import claim
from .._tally import naf_steps
from ._curves import SEEDS, sizes

#: Products of two big integers, products by a word, and squares.
TABLE_10 = [(6162, 144, 903), (10725, 232, 157), (6935, 154, 113)]
#: In milliseconds.
LOOPS, FINAL_EXPONENTIATIONS = (4.41, 7.53, 4.91), (17.32, 11.65, 12.03)


@claim(
    "khandaker.table-8",
    """The three seeds have weights 5, 4 and 3, and 35, 115 and 77 bits. They give primes $p$ of 339, 462 and 461 bits,
    and $r$ of 263, 462 and 308 bits.""",
    HOLDS,
    "exhaustive",
)
def _parameters(check: Check) -> None:
    check.equal([5, 4, 3], [naf_steps(seed)[1] + 1 for seed in SEEDS.values()], "the weights")
    check.equal([35, 115, 77], [seed.nbits() for seed in SEEDS.values()], "the sizes of the seeds")
    primes = [[x.nbits() for x in sizes(family)[:2]] for family in SEEDS]
    check.equal([[339, 263], [462, 462], [461, 308]], primes, "$p$ and $r$ are probable primes of these sizes")
    check.note("the entries are lengths in bits, one more than the floors of logarithms in the headings")


@claim(
    "khandaker.table-8-field-size",
    "The fields of $p^k$ elements have 5424, 5535 and 5532 bits.",
    FAILS,
    "exhaustive",
    repair="They have 5411, 5535 and 5525 bits. The first and the last entry are $k$ times the size of $p$.",
)
def _field_sizes(check: Check) -> None:
    bits = [(p**k).nbits() for p, _, k in map(sizes, SEEDS)]
    check.equal([5424, 5535, 5532], bits, "these are the sizes")
    check.repaired.equal([5411, 5535, 5525], bits, "these are the sizes")


@claim(
    "khandaker.table-9",
    "Miller's loop is fastest on KSS16, and about 1.7 times as fast as on BN.",
    MEASUREMENT,
    "counted",
)
def _loop_times(check: Check) -> None:
    check.measured("the times are of the authors' code, on GMP integers")
    check.equal((LOOPS[0], 1.7), (min(LOOPS), round(LOOPS[1] / LOOPS[0], 1)), "the table says so")


@claim(
    "khandaker.table-10",
    "Miller's loop takes 125 inversions on BN, and 80 on BLS12.",
    HOLDS,
    "counted",
)
def _inversions(check: Check) -> None:
    loops = [(SEEDS["kss16"], 2), (6 * SEEDS["bn"] + 2, 2), (SEEDS["bls12"], 0)]
    kss16, *others = (sum(naf_steps(n)) + closing_lines + 1 for n, closing_lines in loops)
    check.equal([125, 80], others, "one for each line, and one for the precomputation")
    check.note("the same rule does not give the entry for KSS16, which is from a counter", table=43, rule=kss16)


@claim(
    "khandaker.table-11",
    "The final exponentiation is slowest on KSS16. The authors call theirs untuned.",
    MEASUREMENT,
    "counted",
)
def _final_times(check: Check) -> None:
    check.measured("the times are of the authors' code, on GMP integers")
    check.equal(FINAL_EXPONENTIATIONS[0], max(FINAL_EXPONENTIATIONS), "the table says so")
    totals = [round(sum(times), 2) for times in zip(LOOPS, FINAL_EXPONENTIATIONS)]
    check.note("with Table 9, the whole pairing is slowest on KSS16 too", milliseconds=totals)


@claim(
    "khandaker.table-12",
    r"""The loops take 7209, 11114 and 7202 products and squares in $\mathbb{F}_p$, which is fewer than Barbulescu and
    Duquesne estimate.""",
    HOLDS,
    "counted",
)
def _totals(check: Check) -> None:
    totals = list(map(sum, TABLE_10))
    check.equal([7209, 11114, 7202], totals, "they are the sums of Table 10")
    check.that(all(map(int.__lt__, totals, (7534, 12068, 7708))), "each is below the quoted estimate", totals=totals)


@claim("khandaker.section-1-security", "The three curves give 128 bits of security.", NOT_CHECKABLE, "none")
def _security(check: Check) -> None:
    check.note("it rests on estimates of the number field sieve, from another paper")
