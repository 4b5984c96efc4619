"""Operation counts: against the papers, against counters in the C, and for a user's own formulas."""

import ctypes
import json

import pytest

import pairforge
from pairforge._cli import main
from pairforge.codegen._workbench import Workbench
from pairforge.codegen.papers import _grewal, _khandaker
from pairforge.costs import Counts, Formula, Ratios, break_even, formulas, opcount
from support import Library, build, random_seed, run

COUNTS = ["mul", "sqr", "red", "add", "inv"]
SMALL = f"bn:{random_seed('bn', 14, 'costs')}"


def output(capsys, *arguments):
    assert main(["opcount", *arguments]) == 0
    return capsys.readouterr().out


def test_the_best_loops_meet_khandakers_table_12():
    curves = [*_khandaker.paper_curves().values(), pairforge.curve("bn462")]
    for C, bound in zip(curves, (7209, 11114, 7202, 11114)):
        assert min(row["mul"] + row["sqr"] for row in opcount(C, "miller-loop")) <= bound


@pytest.mark.parametrize(
    "name, projective, affine",
    [
        ("bn254-nogami", (1841, 457), (1658, 134)),
        ("bn446", (3159, 793), (2874, 230)),
        ("bn638", (4530, 1140), (4123, 330)),
    ],
)
def test_the_loops_meet_the_corrected_rows_of_grewals_table_2(name, projective, affine):
    for variant, (products, squares) in (("miller-paired", projective), ("miller-affine", affine)):
        counts, _ = formulas(name)["miller-loop", variant].count_at(2)
        assert counts.mul <= products and counts.sqr <= squares


def test_lazy_inversion_saves_what_grewal_says():
    ours = formulas("bn254-nogami")
    saved = [ours[f"fp{n}-inverse", "eager"].count().red - ours[f"fp{n}-inverse", "lazy"].count().red for n in (2, 12)]
    assert saved == [1, 36]


def test_every_difference_from_grewals_tables_has_a_cause(capsys):
    groups = [(_grewal.STEPS, 2), (_grewal.FP2, 1), (_grewal.FP12, 2), (_grewal.TABLE_2, 2)]
    for row, name, _, theirs, ours in (entry for group in groups for entry in _grewal.compared(*group)):
        if any(theirs[unit] != ours[unit] for unit in "MSImsi"):
            assert set(_grewal.causes_of(row, name, theirs, ours)) - {"additions", "reductions"}, (row.label, name)
    _grewal.print_counts(), _khandaker.print_counts()
    assert capsys.readouterr().out.count("et al., Table") == 4


@pytest.mark.parametrize("name", ["bn254-nogami", "kss16-339", "kss18-638"])
def test_counts_at_a_level_add_up_to_those_in_fp(name):
    ours, degree = formulas(name), pairforge.curve(name)._parameters.twist.level.dimension
    units = [ours[f"fp{degree}-{op}", "lazy"].count() for op in ("mul", "square", "inverse")]
    for key in [key for key in ours if key[0] in ("miller-loop", "final-exponentiation")]:
        whole, rest = ours[key].count_at(degree)
        summed = sum((unit * n for unit, n in zip(units, (whole.mul, whole.sqr, whole.inv))), rest)
        exact = ours[key].count()
        # Two operations of the level may share a product in Fp, and a Frobenius map splits differently.
        assert exact.mul + exact.sqr == pytest.approx(summed.mul + summed.sqr, rel=0.01), key
        assert exact.inv == summed.inv


def read_counters(library, prefix, action):
    counters = (ctypes.c_uint64 * 5).in_dll(library, f"{prefix}_counts")
    ctypes.memset(counters, 0, ctypes.sizeof(counters))
    action()
    return Counts(*counters)


def without_additions(counts):
    return counts + Counts(add=-counts.add)


@pytest.mark.parametrize(
    "description", [SMALL, *(pytest.param(name, marks=pytest.mark.long) for name in pairforge.curves())]
)
def test_counters_in_the_c_agree_with_every_row(description, monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRFORGE_CACHE", str(tmp_path))
    monkeypatch.setenv("CFLAGS", "-O0 -DPAIRFORGE_COUNT")
    ours = {" ".join(key): formula for key, formula in formulas(description).items()}
    bench = Workbench({name: (x._formula, x._pattern) for name, x in ours.items()}, "portable")
    measured = {name: read_counters(bench.library, "pf", lambda job=job: job(1)) for name, job in bench.jobs().items()}
    assert {name: without_additions(counts) for name, counts in measured.items()} == {
        name: without_additions(formula.count()) for name, formula in ours.items()
    }


def test_counters_in_a_generated_library_agree_with_opcount(tmp_path, capsys):
    C = pairforge.curve(SMALL)
    pairforge.generate(C, tmp_path, name="pf", algorithm="miller-compressed")
    build(tmp_path, "libpf.so", backend="portable", flags="-O0 -DPAIRFORGE_COUNT")
    library = Library(tmp_path, C)
    P, Q = library.load("g1", C.g1), library.load("g2", C.g2)
    rows = json.loads(output(capsys, SMALL, "--generated", "--algorithm", "miller-compressed", "--json"))
    expected = {row["kernel"]: Counts(*(row[key] for key in COUNTS)) for row in rows}
    for name, arguments in (("pairing", (P, Q)), ("pairing_net", (P, Q)), ("g2_mul", (Q, b"\x05", 1))):
        assert read_counters(library.dll, "pf", lambda: library.result(name, *arguments)) == expected[name]  # noqa: B023
    # Each of the 6 coefficients that go in and the 12 that come out is converted.
    traced = formulas(C)["pairing", "miller-compressed"].count() + Counts(mul=18, red=18)
    assert without_additions(expected["pairing"]) == without_additions(traced)


def test_the_json_has_the_promised_shape(capsys):
    rows = json.loads(output(capsys, SMALL, "--json"))
    assert all(list(row) == ["kernel", "variant", *COUNTS] for row in rows)
    assert all(type(row[key]) is int and row[key] >= 0 for row in rows for key in COUNTS)
    assert len({(row["kernel"], row["variant"]) for row in rows}) == len(rows)
    assert {"miller-loop", "net-loop", "final-exponentiation"} <= {row["kernel"] for row in rows}
    assert {row["variant"] for row in rows if row["kernel"] == "pairing"} == set(pairforge.curve(SMALL).algorithms())


@pytest.mark.parametrize("description", ["bn:1", "bn:-1", "p384", "endo2-512", "cp16-318"])
def test_curves_at_the_edges_are_counted(description, capsys):
    assert "g1-add" in output(capsys, description, "--cost", "default")


def test_tables_compare_curves(capsys):
    arguments = (SMALL, "bn254", "--kernel", "skew", "--kernel", "miller", "--level", "2", "--cost", "sqr=4/5, inv=10")
    heading, *lines = output(capsys, *arguments).splitlines()
    assert "Fp2 mul" in heading and "Fp mul" in heading and heading.endswith("break even")
    assert len(lines) == len(json.loads(output(capsys, *arguments, "--json")))
    latex = output(capsys, *arguments, "--latex").splitlines()
    assert (latex[0], latex[-1]) == (rf"\begin{{tabular}}{{lll{'r' * 13}}}", r"\end{tabular}")
    assert {line.count("&") for line in latex[4:-2]} == {15} and r"p\^{}2" in latex[5]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--level", "5"], "no level of degree 5"),
        (["--kernel", "millr"], "no kernel 'millr'"),
        (["--cost", "inv"], "must be a number"),
        (["--cost", "inverse=3"], "NAME=NUMBER"),
        (["--cost", "inv=1,inv=2"], "once"),
        (["--cost", "add=nan"], "finite"),
        (["--cost", "mul=0"], "above 0"),
        (["--time", "gpu", "--kernel", "fp2"], "back end"),
        (["--generated", "--level", "2"], "cannot be used with"),
        (["--algorithm", "net"], "needs --generated"),
    ],
)
def test_bad_options_are_named(arguments, cause, capsys):
    assert main(["opcount", SMALL, *arguments]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out


@pytest.mark.parametrize("variant", ["miller-affine", "miller-pseudo-sparse"])
def test_affine_wins_exactly_below_the_break_even_ratio(variant):
    ratio = break_even("bn254-nogami", Ratios(mul=5, sqr=4, red=10, add=1), variant)
    for factor in (0.99, 1.01):
        rows = opcount("bn254-nogami", "miller-loop", ratios=Ratios(5, 4, 10, 1, inv=15 * ratio * factor))
        cost = next(row["cost"] for row in rows if row["variant"] == variant)
        assert (cost < min(row["cost"] for row in rows if not row["inv"])) == (factor < 1)


def schoolbook_sparse_product(f, y, x, constant):
    w = f.level.generator
    return f * y + f * x * w + f * constant * w**3


def test_a_users_formula_is_counted_proved_and_run():
    C, ours = pairforge.curve("bn254"), formulas("bn254")["sparse-product", "sparse"]
    mine = Formula(C, schoolbook_sparse_product, *ours.degrees)
    assert (mine.count_at(2)[0].mul, ours.count_at(2)[0].mul) == (18, 13)
    assert mine.prove_equal(ours) and ours.prove_equal(mine)
    arguments = C.gt_field.gen() + 3, C.element([1, 2]), 7, C.element([0, 5])
    assert mine(*arguments) == ours(*arguments) != 0
    assert Formula(C, lambda f, y, x: ours(f, y, x, 0), 12, 2, 2).count_at(2)[0].mul < 13
    with pytest.raises(pairforge.CheckError, match="differ: result 0"):
        ours.prove_equal(lambda f, y, x, c: schoolbook_sparse_product(f, y, c, x))


def test_a_proof_does_not_rest_on_its_sample():
    C = pairforge.curve("bn:1")
    with pytest.raises(pairforge.CheckError, match="as polynomials"):
        Formula(C, lambda x: x ** int(C.p), 1).prove_equal(lambda x: x)
    with pytest.raises(pairforge.CheckError, match="always 0"):
        Formula(C, lambda x: (x - x) / (x - x), 2).prove_equal(lambda x: x / x)


def test_hypotheses_prove_the_cyclotomic_square():
    def subgroup(f):
        return f * f.conjugate() - 1, f * f.frobenius(4) - f.frobenius(2)

    ours = formulas(SMALL)["cyclotomic-square", "granger-scott"]
    assert ours.prove_equal(lambda f: f**2, assuming=subgroup)
    with pytest.raises(pairforge.CheckError, match="hypotheses"):
        ours.prove_equal(lambda f: f**2, assuming=lambda f: subgroup(f)[0])


def test_eager_and_lazy_formulas_are_equal():
    ours = formulas(SMALL)
    for kernel in [kernel for kernel, variant in ours if variant == "eager"]:
        assert ours[kernel, "eager"].prove_equal(ours[kernel, "lazy"])


@pytest.mark.parametrize(
    "action, cause",
    [
        (lambda: Formula(SMALL, lambda x: x, 5), "no level of degree 5"),
        (lambda: Formula(SMALL, lambda x: x), "degree of each"),
        (lambda: Formula(SMALL, lambda x: x, 2, 2), "cannot be traced"),
        (lambda: Formula(SMALL, lambda x: None, 2), "must return an element"),
        (lambda: Formula(SMALL, lambda x: x * 0.5, 2), "cannot be traced"),
        (lambda: Formula(SMALL, lambda x: x, 2)(1, 2), "takes 1 arguments"),
        (lambda: Formula(SMALL, lambda x: x, 2)(pairforge.curve(SMALL).gt_field.gen()), "element of Fp2"),
        (lambda: Formula(SMALL, lambda x: x, 2).prove_equal(Formula("bn254", lambda x: x, 2)), "same curve"),
        (lambda: Formula(SMALL, lambda x: x, 2).prove_equal(lambda x: (x, x)), "1 and 2 results"),
        (lambda: formulas(SMALL)["miller-loop", "miller"].prove_equal(lambda *x: x[0]), "too long"),
        (lambda: break_even(SMALL, variant="miller"), "no loop with inversions"),
        (lambda: break_even("p384"), "no kernel"),
        (lambda: opcount(SMALL, ratios={"inv": 3}), "Ratios"),
        (lambda: pairforge.emit(lambda x: x, "unused"), "expected a pairforge.costs.Formula"),
        (lambda: pairforge.emit(Formula("bn:1", lambda x: x, 2), "unused"), "at least 32 bits"),
    ],
)
def test_bad_formulas_are_named(action, cause):
    with pytest.raises(pairforge.InputError, match=cause):
        action()


def test_an_emitted_formula_computes_what_sage_does(tmp_path):
    C = pairforge.curve("bn254")
    pairforge.emit(Formula(C, lambda a, b: (a**3 / b + 2, b, 1), 2, 1), tmp_path, name="mine")
    build(tmp_path, flags="-O1")
    assert "portable: 6 checks passed, 0 failed" in run(tmp_path / "selftest")
    outputs = [ctypes.create_string_buffer(32 * n) for n in (2, 1, 1)]
    inputs = [b"".join(c.to_bytes(32, "little") for c in x) for x in ([3, 4], [5])]
    ctypes.CDLL(str(tmp_path / "libmine.so")).mine_run(*outputs, *inputs)
    values = [[int.from_bytes(x.raw[i : i + 32], "little") for i in range(0, len(x), 32)] for x in outputs]
    assert values == [C.coefficients(C.element([3, 4]) ** 3 / 5 + 2), [5], [1]]


def test_rows_can_be_timed(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PAIRFORGE_CACHE", str(tmp_path))
    rows = json.loads(output(capsys, SMALL, "--kernel", "fp2-mul", "--time", "portable", "--json"))
    assert [row["ns"] > 0 for row in rows] == [True, True]
