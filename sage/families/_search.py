"""The search for seeds."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from itertools import islice
from math import inf
from typing import Any

from sage.all import ZZ, pari
from tqdm import tqdm

from .._errors import InputError
from ._arguments import integer
from ._cm import MAX_CLASS_NUMBER, fundamental_part
from ._conditions import seed_range, sieve_for
from ._digits import signed_digits, weight
from ._family import MAX_P_BITS, Family, find_family
from ._sieve import Block, Sieve, blocks, signed_binary
from ._workers import available_cores, ordered_map

MAX_JOBS = 1024
#: A range of this many sizes of seed is searched whole in seconds.
FEW_SEEDS = 2**22


def search(
    family: Family | str,
    p_bits: int | None = None,
    *,
    r_bits: int | None = None,
    max_weight: int | None = None,
    two_adicity: int = 0,
    p_mod: Mapping[int, int] | None = None,
    subgroup_secure: bool = False,
    limit: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Generator[dict[str, Any], None, None]:
    r"""
    Search a family for seeds at which ``p`` and ``r`` are prime.

    INPUT:

    - ``family`` -- a family's name, or a :class:`Family`
    - ``p_bits``, ``r_bits`` -- the exact sizes of ``p`` and ``r``; give one or both
    - ``max_weight`` -- the most non-zero digits in the seed's shortest signed binary form (default: any)
    - ``two_adicity`` -- ``2^two_adicity`` must divide ``r - 1``
    - ``p_mod`` -- congruences, such as ``{4: 3}`` for ``p = 3 mod 4``
    - ``subgroup_secure`` -- whether the large factors of the cofactors of G1, G2 and GT must be prime too
    - ``limit`` -- the most results (default: all)
    - ``jobs`` -- the number of processes (default: one for each core)
    - ``scheduler`` -- the address of a Dask scheduler, whose workers then do the work
    - ``progress`` -- whether to draw a progress bar on standard error

    OUTPUT: an iterator that searches only as it is read. Its order is by weight, then by size, then positive
    before negative. Each result has the keys ``family``, ``seed``, ``expression``, ``weight``, ``p_bits``,
    ``r_bits`` and ``two_adicity``.

    EXAMPLES::

        sage: import pairforge
        sage: found = next(pairforge.search("bn", p_bits=254)); found["expression"], found["weight"]
        ('2^62-2^54+2^44', 3)
        sage: pairforge.curve({"family": "bn", "seed": found["seed"]}).p.nbits()
        254
        sage: [s["seed"] for s in pairforge.search("bn", p_bits=39, p_mod={4: 3})]
        [321, -311]
        sage: pairforge.search("bn", p_bits=254, p_mod={3: 2})
        Traceback (most recent call last):
        ...
        InputError: no bn seed can meet these conditions: they fail modulo 3
    """
    family = find_family(family)
    p_bits, r_bits = (
        _optional("the size of p", p_bits, 2, MAX_P_BITS),
        _optional("the size of r", r_bits, 2, MAX_P_BITS),
    )
    span = sizes_of_seeds(family, p_bits, r_bits)
    max_weight, limit = _optional("the weight", max_weight, 1), _optional("the limit", limit, 0)
    two_adicity = _optional("the two-adicity", two_adicity, 0, MAX_P_BITS) or 0
    jobs = _optional("the number of jobs", jobs, 1, MAX_JOBS) or available_cores()
    if span[0] > span[1]:
        return _results(family, (seed for seed in range(0)), limit)
    if not family.discriminant and span[1] > FEW_SEEDS:
        raise InputError(
            f"each {family.name} seed has its own CM discriminant, and at this size almost none is small enough to\n"
            "construct the curve. Such seeds come from Pell equations, which this search does not solve"
        )
    largest_r = max(int(family.r(ZZ(sign * n))) for n in span for sign in (1, -1))
    if two_adicity >= largest_r.bit_length():
        raise InputError(f"the two-adicity must be below the size of r, which is at most {largest_r.bit_length()} bits")
    sieve = sieve_for(family, p_bits, r_bits, two_adicity, _congruences(p_mod), subgroup_secure)
    return _results(family, _seeds(sieve, *span, max_weight, jobs, scheduler, progress), limit)


def sizes_of_seeds(family: Family, p_bits: int | None, r_bits: int | None) -> tuple[int, int]:
    """The range of ``|seed|`` for these sizes, with both ends. It may be empty."""
    sizes = [(f, bits) for f, bits in ((family.p, p_bits), (family.r, r_bits)) if bits]
    if not sizes:
        raise InputError("a search needs the size of p or of r")
    span = seed_range(sizes)
    if span is None and len(sizes) == 2 and (ends := seed_range(sizes[:1])):
        fitting = " to ".join(map(str, sorted({int(family.r(ZZ(n))).bit_length() for n in ends})))
        raise InputError(f"a {family.name} curve with p of {p_bits} bits has r of {fitting} bits, not {r_bits}")
    return span or (1, 0)


def _optional(name: str, value: Any, least: int, most: float = inf) -> int | None:
    return None if value is None else integer(name, value, least, most)


def _congruences(p_mod: Any) -> dict[int, int]:
    if not isinstance(p_mod or {}, Mapping):
        raise InputError("p_mod must map moduli to residues, like {4: 3}")
    result: dict[int, int] = {}
    for key, value in (p_mod or {}).items():
        modulus, residue = integer("a modulus", key, 2), integer("a residue", value)
        if ZZ(modulus).gcd(residue) != 1:
            raise InputError(f"no large prime is {residue} mod {modulus}")
        for earlier, other in result.items():
            if (residue - other) % ZZ(modulus).gcd(earlier):
                raise InputError(f"no number is both {other} mod {earlier} and {residue} mod {modulus}")
        result[modulus] = residue % modulus
    return result


def _seeds(
    sieve: Sieve, low: int, high: int, max_weight: int | None, jobs: int, scheduler: str | None, progress: bool
) -> Generator[int, None, None]:
    weights = range(min(max_weight or high + 1, high.bit_length() // 2 + 1) + 1)
    batches = (batch for w in weights for batch in _batches(w, low, high, sieve.batch_size(high)))
    # Starting processes would take longer than one batch.
    jobs = jobs if high - low > sieve.batch_size(high) else 1
    with closing(ordered_map(sieve.run, batches, jobs, scheduler)) as results, _Progress(low, high, progress) as bar:
        for batch, seeds in results:
            bar.advance(batch)
            if seeds:
                with bar.hidden():
                    yield from seeds


def _batches(seed_weight: int, low: int, high: int, size: int) -> Iterator[list[Block]]:
    batch: list[Block] = []
    filled = 0
    for block in blocks(seed_weight, low, high, size):
        batch.append(block)
        filled += block.size()
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


class _Progress(tqdm):
    """One bar for each weight in turn: each has many times the seeds of all before it."""

    # A thread would be running when the workers are forked.
    monitor_interval = 0

    def __init__(self, low: int, high: int, visible: bool) -> None:
        self.span, self.weight, self.terminal = (low, high), -1, sys.stderr.isatty()
        pause = 0.1 if self.terminal else 10
        super().__init__(
            disable=not visible, leave=False, unit=" seeds", unit_scale=True, mininterval=pause, miniters=1
        )

    def hidden(self) -> AbstractContextManager[Any]:
        """Makes way for results that are printed to the same terminal."""
        return self.external_write_mode(nolock=True) if self.terminal and not self.disable else nullcontext()

    def advance(self, batch: list[Block]) -> None:
        seed_weight = weight(signed_digits(batch[0].head)) + batch[0].weight
        if seed_weight != self.weight and not self.disable:
            self.weight = seed_weight
            self.set_description(f"weight {seed_weight}", refresh=False)
            self.reset(2 * sum(block.size() for block in blocks(seed_weight, *self.span, inf)))
        self.update(2 * sum(block.size() for block in batch))


def _results(
    family: Family, seeds: Generator[int, None, None], limit: int | None
) -> Generator[dict[str, Any], None, None]:
    with closing(seeds):
        described = (_describe(family, seed) for seed in seeds)
        yield from islice(filter(None, described), None if limit is None else min(limit, sys.maxsize))


def _describe(family: Family, seed: int) -> dict[str, Any] | None:
    """``None`` for primes that give no curve: degenerate ones, or those beyond the CM method."""
    p, r, trace = (int(f(ZZ(seed))) for f in (family.p, family.r, family.trace))
    # A prime factor of Phi_k(p) has the embedding degree k unless it divides k.
    if min(p, r) <= 3 or p == r or trace**2 >= 4 * p or family.k % r == 0:
        return None
    if not family.discriminant and _class_number(4 * p - trace**2) > MAX_CLASS_NUMBER:
        return None
    return {
        "family": family.name,
        "seed": ZZ(seed),
        "expression": signed_binary(seed),
        "weight": weight(signed_digits(seed)),
        "p_bits": p.bit_length(),
        "r_bits": r.bit_length(),
        "two_adicity": int(ZZ(r - 1).valuation(2)),
    }


def _class_number(norm: int) -> float:
    discriminant = fundamental_part(norm)
    return int(pari(-discriminant).qfbclassno()) if discriminant else inf
