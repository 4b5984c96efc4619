"""The seed search, against plain loops over every seed."""

import json
import os
import signal
import socket
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from itertools import islice

import pytest
from sage.all import ZZ, QuadraticField, cyclotomic_value

import pairforge
from pairforge._cli import main
from pairforge._expression import parse_integer
from pairforge.families._conditions import large_cofactors
from pairforge.families._family import FAMILIES
from pairforge.families._sieve import Sieve, blocks


def weight(n):
    return (abs(n) ^ 3 * abs(n)).bit_count()


def seeds(*arguments, **options):
    return [result["seed"] for result in pairforge.search(*arguments, **options)]


def by_brute_force(name, bound):
    """(seed, p, r) for every seed below the bound that gives a curve, in the search's order."""
    family, found = FAMILIES[name], []
    for seed in sorted(range(-bound, bound), key=lambda u: (weight(u), abs(u), u < 0)):
        p, r, trace = (f(ZZ(seed)) for f in (family.p, family.r, family.trace))
        if all(n in ZZ for n in (p, r, trace)) and p > 3 and ZZ(r).is_pseudoprime() and ZZ(p).is_pseudoprime():
            found.append((seed, ZZ(p), ZZ(r)))
    return found


def test_blocks_list_each_number_once_by_weight_and_in_order():
    for low, high, most in ((0, 700, 1), (0, 700, 10**6), (341, 342, 5), (683, 1365, 17), (1000, 3000, 64)):
        for w in range(8):
            listed = list(blocks(w, low, high, most))
            assert all(len(block.numbers()) == block.size() <= most for block in listed)
            assert [n for b in listed for n in b.numbers()] == [n for n in range(low, high + 1) if weight(n) == w]


@pytest.mark.parametrize("name, bound", [("bn", 2000), ("bls12", 6000), ("bls24", 6000), ("kss18", 30_000)])
def test_the_search_finds_what_brute_force_finds(name, bound):
    curves = by_brute_force(name, bound)
    for size, index in (("p_bits", 1), ("r_bits", 2)):
        beyond = int(getattr(FAMILIES[name], size[0])(ZZ(bound))).bit_length() - 1
        sizes = sorted({curve[index].nbits() for curve in curves if curve[index].nbits() < beyond})
        assert sizes
        for bits in {*sizes[:2], *sizes[-2:]}:
            assert seeds(name, **{size: bits}) == [curve[0] for curve in curves if curve[index].nbits() == bits]


@pytest.mark.parametrize(
    "options, test",
    [
        ({"max_weight": 5}, lambda u, p, r: weight(u) <= 5),
        ({"two_adicity": 4}, lambda u, p, r: r % 16 == 1),
        ({"p_mod": {4: -1, 9: 4}}, lambda u, p, r: p % 36 == 31),
        ({"p_mod": {ZZ(5): ZZ(3)}}, lambda u, p, r: p % 5 == 3),
        ({"r_bits": ZZ(64)}, lambda u, p, r: True),
    ],
)
def test_each_condition_keeps_exactly_the_seeds_that_meet_it(options, test):
    expected = [u for u in seeds("bn", 64) if test(int(u), *FAMILIES["bn"].at(u)[:2])]
    assert expected and seeds("bn", 64, **options) == expected


def test_conditions_beyond_the_sieves_tables_are_exact():
    results = list(pairforge.search("bls12", 191, max_weight=4))
    expected = [s for s in results if FAMILIES["bls12"].at(s["seed"])[1] % 2**16 == 1]
    assert 0 < len(expected) < len(results) and all(s["two_adicity"] >= 16 for s in expected)
    assert list(pairforge.search("bls12", 191, max_weight=4, two_adicity=16)) == expected
    p = FAMILIES["bls12"].at(results[-1]["seed"])[0]
    assert list(pairforge.search("bls12", 191, max_weight=4, p_mod={2**61 - 1: p})) == results[-1:]


def test_subgroup_secure_seeds_are_those_with_prime_cofactors():
    expected = []
    for seed in seeds("bn", 80):
        p, r, trace = map(ZZ, FAMILIES["bn"].at(seed))
        if (p - 1 + trace).is_pseudoprime() and (cyclotomic_value(12, p) // r).is_pseudoprime():
            expected.append(seed)
    assert expected and seeds("bn", 80, subgroup_secure=True) == expected


@pytest.mark.parametrize("name", ["bls12-381", "kss16-339", "kss18-676"])
def test_the_cofactors_are_those_of_the_curve(name):
    C = pairforge.curve(name)
    h2, ht = (ZZ(f(C.seed)) for f in large_cofactors(FAMILIES[C.family]))
    for cofactor, factor in ((int(C.record()["g2"]["cofactor"], 16), h2), (cyclotomic_value(C.k, C.p) // C.r, ht)):
        assert cofactor % factor == 0 and cofactor // factor < 100


def test_the_seed_of_kss16_339_is_found_again():
    assert pairforge.curve("kss16-339").seed in seeds("kss16", 339, max_weight=5)


def test_the_seed_of_bls12_381_is_found_again():
    assert -0xD201000000010000 in seeds("bls12", 381, max_weight=6, two_adicity=32)


@pytest.mark.long
def test_the_seed_of_bls12_381_is_found_from_its_size_and_weight_alone():
    assert -0xD201000000010000 in seeds("bls12", 381, max_weight=6)


def test_neither_processes_nor_batches_change_the_order(monkeypatch):
    alone = seeds("bn", 128, max_weight=4, jobs=1)
    monkeypatch.setattr(Sieve, "batch_size", lambda *_: 500)
    assert len(alone) > 7 and seeds("bn", 128, max_weight=4, jobs=3) == alone
    assert seeds("bn", 128, limit=7, jobs=2) == alone[:7]


def test_memory_does_not_grow_with_the_range(monkeypatch):
    monkeypatch.setattr(Sieve, "batch_size", lambda *_: 1000)

    def peak(bits):
        results = pairforge.search("kss16", bits, jobs=1)
        tracemalloc.start()
        sum(1 for _ in results)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    # The second range has eleven times the seeds.
    assert peak(205) < 1.5 * peak(170)


@pytest.mark.parametrize(
    "line, message",
    [
        ("bn", "needs --p-bits or --r-bits"),
        ("bls13 --p-bits 100", "bls12"),
        ("freeman --p-bits 256", "Pell equations"),
        ("bn --p-bits 0", "from 2 to 4096"),
        ("bn --p-bits 10^9", "from 2 to 4096"),
        ("bn --p-bits 25.4", "--p-bits: cannot read"),
        ("bn --p-bits 254 --max-weight 0", "at least 1"),
        ("bn --p-bits 254 --limit -1", "at least 0"),
        ("bn --p-bits 254 --jobs 0", "from 1 to"),
        ("bn --p-bits 254 --two-adicity 254", "below the size of r"),
        ("bn --p-bits 254 --p-mod 4=2", "no large prime is 2 mod 4"),
        ("bn --p-bits 254 --p-mod 4", "write 4=3"),
        ("bn --p-bits 254 --p-mod 4=3 --p-mod 8=1", "no number is both"),
        ("bn --p-bits 254 --p-mod 4=3 --p-mod 4=1", "no number is both"),
        ("kss16 --p-bits 339 --p-mod 4=3", "they fail modulo"),
        ("bls12 --p-bits 381 --r-bits 300", "has r of 255 to 256 bits, not 300"),
    ],
)
def test_unusable_searches_are_refused(line, message, capsys):
    assert main(["search", *line.split(), "--json"]) == 2
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


def test_json_and_text_name_the_same_curves(capsys):
    assert main(["search", "BN", "--p-bits", "64", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert len(results) > 20 and [int(s["seed"], 16) for s in results] == seeds("bn", 64)
    assert all(parse_integer(s["expression"]) == int(s["seed"], 16) for s in results)
    assert all(s["weight"] == weight(int(s["seed"], 16)) for s in results)
    assert main(["search", "bn", "--p-bits", "64", "--limit", "1"]) == 0
    C = pairforge.curve(capsys.readouterr().out.split()[0])
    assert (hex(C.seed), C.p.nbits(), C.r.nbits()) == tuple(results[0][key] for key in ("seed", "p_bits", "r_bits"))


def test_a_search_without_a_bound_stops_and_says_so(capsys):
    assert main(["search", "bn", "--p-bits", "128", "--json"]) == 0
    printed = capsys.readouterr()
    assert len(json.loads(printed.out)) == 20 and "Give --limit" in printed.err and "weight 4" in printed.err


def test_no_result_is_an_empty_list(capsys):
    for line in ("bn --p-bits 254 --max-weight 1", "bls48 --p-bits 20"):
        assert main(["search", *line.split(), "--json"]) == 0
        printed = capsys.readouterr()
        assert json.loads(printed.out) == [] and "No seed" in printed.err


@contextmanager
def endless_search(folder):
    """The process, and what it has printed up to its third result."""
    line = "-m pairforge search bn --p-bits 128 --max-weight 12 --jobs 2 --json"
    command = [sys.executable, *line.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **pipes) as process:
        try:
            yield process, "".join(islice(process.stdout, 4))
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_the_results_as_valid_json(tmp_path, number):
    with endless_search(tmp_path) as (process, start):
        os.killpg(process.pid, number)
        found = [int(s["seed"], 16) for s in json.loads(start + process.stdout.read())]
        assert process.wait() == 130 and "Traceback" not in process.stderr.read()
    assert len(found) >= 3 and found == seeds("bn", 128, limit=len(found))


def test_workers_end_when_the_search_is_killed(tmp_path):
    with endless_search(tmp_path) as (process, _):
        process.kill()
        # The workers hold the pipes open for as long as they live.
        process.communicate(timeout=60)
        assert process.returncode == -signal.SIGKILL


def test_a_dask_cluster_gives_the_same_results(capsys):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1, "threads_per_worker": 2}
    line = ["search", "bn", "--p-bits", "128", "--max-weight", "4", "--json", "--scheduler"]
    with distributed.LocalCluster(**options) as cluster:
        address = cluster.scheduler_address
        assert main([*line, address]) == 0
        assert cluster.scheduler.n_tasks > 0
    assert [int(s["seed"], 16) for s in json.loads(capsys.readouterr().out)] == seeds("bn", 128, max_weight=4)


def test_a_scheduler_without_dask_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(pairforge.InputError, match=r"\[cluster\]"):
        seeds("bn", 64, scheduler="inproc://unused")


def test_a_family_from_a_file_gives_lines_that_are_curves(tmp_path, capsys):
    path = tmp_path / "mine.toml"
    path.write_text('family = "mine"\n[polynomials]\np = "4u^2 + 1"\nr = "4u^2 - 2u + 1"\ntrace = "2u + 1"\n')
    assert main(["search", str(path), "--p-bits", "16"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines and all(pairforge.curve(line.split()[0]).p.nbits() == 16 for line in lines)


def test_a_sparse_family_lists_only_what_can_be_constructed(monkeypatch):
    every = [u for bits in (35, 37) for u in seeds("freeman", bits)]
    monkeypatch.setattr("pairforge.families._search.MAX_CLASS_NUMBER", 90)
    norms = {u: ZZ(15 * u**2 + 10 * u + 3).squarefree_part() for u in every}
    expected = [u for u in every if QuadraticField(-norms[u]).class_number() <= 90]
    assert 250 in expected and expected != every
    assert [u for bits in (35, 37) for u in seeds("freeman", bits)] == expected


def test_a_scheduler_that_does_not_answer_is_refused(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("pairforge.families._workers._CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(pairforge.InputError, match="cannot reach a Dask scheduler"):
            seeds("bn", 64, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
