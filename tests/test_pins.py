"""A pin is kept if it is a valid choice, and otherwise refused by name, with no other entry blamed."""

import copy
import json
import re
from functools import reduce
from operator import getitem

import pytest

import pairforge
from pairforge._cli import main
from pairforge.twists._parameters import record as record_of
from support import ROOT, integers, random_seed

BN = {"family": "bn", "seed": random_seed("bn", 16, "pins")}
CURVES = {
    "bn": BN,
    "kss16": {"family": "kss16", "seed": random_seed("kss16", 24, 0)},
    "freeman": "freeman:250",
    "no family": {"p": 2**89 - 1, "a": 0, "b": 7, "k": None},
    "supersingular": {"p": 4 * 1000003 * 1152921504606847040 - 1, "r": 1000003, "a": 1, "b": 0},
    "p384": "p384",
}


def faults(description):
    """The reasons, by the key that is blamed."""
    with pytest.raises(pairforge.CheckError) as caught:
        pairforge.curve(description)
    return dict(re.findall(r"^(.*?) is wrong: (.*)$", str(caught.value), flags=re.MULTILINE))


def entries(record):
    for key, value in record.items():
        if key in ("format", "name", "security", "subgroups") or value is None:
            continue
        yield from ((key, name) for name in value) if isinstance(value, dict) else [(key,)]


def cases():
    """The pairing of the generators takes most of the time, so the quick cases leave it out."""
    yield from ((label, "gt_generator") for label in CURVES if label != "kss16")
    yield from (pytest.param(label, None, marks=pytest.mark.long) for label in CURVES)


def derived(description):
    return record_of(pairforge.curve(description)._parameters, None)


def spoiled(record, *paths):
    """The record with one slip in each of these entries."""
    record = copy.deepcopy(record)
    for *tables, key in paths:
        table = reduce(getitem, tables, record)
        value = table[key]
        if key == "tower":
            value[0]["nonresidue"] = [1]
        elif key in ("type", "family"):
            table[key] = {"D": "M", "M": "D"}.get(value, "bls24")
        elif key == "c_power":
            table[key] = record["r"]
        elif isinstance(value, list):
            value[0] = int(value[0], 16) + 1
        else:
            table[key] = 2 * int(str(value), 0) if key == "b" and value != "0x0" else int(str(value), 0) + 1
    return record


@pytest.mark.parametrize(("label", "omitted"), list(cases()))
def test_each_wrong_entry_is_named_alone(label, omitted):
    record = derived(CURVES[label]) if omitted else pairforge.curve(CURVES[label]).record()
    for path in entries(record):
        key = ".".join(path)
        if key == "twist.type" and label == "supersingular":
            continue  # Its two twists have one equation.
        found = faults(spoiled(record, path))
        assert set(found) == {key}
        right = reduce(getitem, path, record)
        if isinstance(right, str) and right.startswith("0x") and key != "c_power":
            numbers = {int(n, 0) % int(record["p"], 16) for n in re.findall(r"-?\b(?:0x\w+|\d+)", found[key])}
            assert int(right, 16) % int(record["p"], 16) in numbers, key


@pytest.mark.parametrize("label", ["bn", "freeman", "no family", "supersingular"])
def test_any_one_entry_may_be_left_out(label):
    record = derived(CURVES[label])
    for *tables, key in entries(record):
        partial = copy.deepcopy(record)
        del reduce(getitem, tables, partial)[key]
        assert derived(partial) == record, key


def test_one_run_names_every_wrong_entry():
    paths = [("seed",), ("trace",), ("b",), ("twist", "type"), ("g2", "y"), ("glv", "beta"), ("gt_generator",)]
    assert set(faults(spoiled(pairforge.curve(BN).record(), *paths))) == {".".join(path) for path in paths}


@pytest.mark.parametrize("kind", "DM")
def test_without_a_tower_either_twist_type_is_a_valid_choice(kind):
    assert pairforge.curve(BN | {"twist": {"type": kind}}).record()["twist"]["type"] == kind


def test_what_rests_on_a_wrong_tower_is_not_blamed():
    record = pairforge.curve(BN | {"tower": next(towers(pairforge.curve(BN).record()))}).record()
    with pytest.raises(pairforge.CheckError, match=r"^tower is wrong: [^\n]*\nthe entries that depend on tower"):
        pairforge.curve(spoiled(record, ("tower",)))


def test_subgroup_tests_and_cofactor_clearing_are_audited():
    def audit(**entries):
        return {"name": "bls12-381", "subgroups": {"g1": entries}}

    C = pairforge.curve("bls12-381")
    for scalar in (1 - C.seed, (C.p - C.seed) // C.r):
        assert pairforge.curve(audit(clearing=[scalar], clearing_scalar=scalar, test=[C.r])).r == C.r
    assert set(faults(audit(clearing_scalar=-C.seed, test=[3 * C.r]))) == {
        "subgroups.g1.clearing_scalar",
        "subgroups.g1.test",
    }
    assert hex(1 - C.seed) in str(faults(audit(clearing=[1 - C.seed], clearing_scalar=(C.p - C.seed) // C.r)))
    assert set(faults(audit(clearing=[C.seed]))) == {"subgroups.g1.clearing"}


def test_a_wrong_twist_type_and_a_tower_that_is_no_field(tmp_path, capsys):
    tower = (
        "tower = [{{degree = 2, nonresidue = -1}}, {{degree = 3, nonresidue = {}}}, {{degree = 2, nonresidue = {}}}]"
    )
    for pins, reason in [
        (tower.format([1, 1], [0, 0, 1, 0, 0, 0]) + '\ntwist.type = "D"', "twist.type is wrong: it must be M"),
        (tower.format([0, 1], [0, 0, 1, 0, 0, 0]), "tower is wrong: at level 2, X^3 - nonresidue is reducible"),
        (tower.format([1, 1], [4]), "at level 3, X^2 - nonresidue is reducible, so it is no field"),
    ]:
        (tmp_path / "curve.toml").write_text(f'family = "bls12"\nseed = "-0xd201000000010000"\nb = 4\n{pins}')
        assert main(["derive", str(tmp_path / "curve.toml")]) == 1
        assert reason in capsys.readouterr().err


def test_coefficients_in_ethereums_order_are_recognised():
    g2 = pairforge.curve("bn254").record()["g2"]
    assert "reversed" in faults({"name": "bn254", "g2": {z: g2[z][::-1] for z in "xy"}})["g2.x"]


def test_a_point_outside_the_subgroup_is_no_generator():
    assert "not in the subgroup" in faults({"name": "bls12-381", "g1": {"x": 0, "y": 2}})["g1.x"]


def test_unmatched_glv_constants_are_refused():
    record = pairforge.curve(BN).record()
    r, beta, eigenvalue = integers([record["r"], *record["glv"].values()])
    assert set(faults(BN | {"glv": {"beta": beta, "lambda": r - 1 - eigenvalue}})) == {"glv.lambda"}
    C = pairforge.curve(record | {"glv": {"lambda": r - 1 - eigenvalue}})
    assert int(C.record()["glv"]["beta"], 16) == beta**2 % C.p


def towers(record):
    minus_one, xi = (integers(level["nonresidue"]) for level in record["tower"][:2])
    for upper in (
        [(2, xi), (3, [0, 0, 1, 0])],
        [(6, xi)],
        [(3, xi), (2, [0, 0, 4, 0, 0, 0])],
    ):
        yield [{"degree": n, "nonresidue": c} for n, c in [(2, minus_one), *upper]]


def test_other_shapes_of_tower_give_the_reference_pairing():
    for tower in towers(pairforge.curve(BN).record()):
        C = pairforge.curve(BN | {"tower": tower})
        record = C.record()
        assert [level["degree"] for level in record["tower"]] == [level["degree"] for level in tower]
        assert C.coefficients(C.pairing(C.g1, C.g2, algorithm="net")) == integers(record["gt_generator"])
        assert pairforge.curve(record).record() == record


def test_valid_choices_are_kept():
    C = pairforge.curve(BN)
    b = 64 * C.g1.curve().a6()
    other = pairforge.curve(BN | {"b": b})
    g1, g2 = 5 * other.g1, -7 * other.g2
    pins = {label: dict(zip("xy", map(other.coefficients, P.xy()))) for label, P in (("g1", g1), ("g2", g2))}
    # The generator fixes b, and the pairing is that of the pinned points.
    record = pairforge.curve(BN | pins).record()
    assert int(record["b"], 16) == b
    assert integers(record["gt_generator"]) == other.coefficients(other.pairing(other.g1, other.g2) ** -35)
    assert pairforge.curve(BN | {"b": b, "g2": {"y": pins["g2"]["y"]}}).record()["g2"]["y"] == record["g2"]["y"]


def test_a_twists_equation_gives_its_tower():
    C = pairforge.curve(BN)
    twisted = C.coefficients(C.g2.curve().a6() * C.element([3, 1]) ** 6)
    assert integers(pairforge.curve(BN | {"twist": {"b": twisted}}).record()["twist"]["b"]) == twisted


@pytest.mark.parametrize("kind", ["ate", "tate"])
def test_a_pinned_vector_chooses_the_pairing(kind):
    C = pairforge.curve(BN)
    pinned = pairforge.curve(BN | {"optimal_ate": {"vector": [C.trace - 1, -1]} if kind == "ate" else None})
    assert integers(pinned.record()["gt_generator"]) == C.coefficients(C.pairing(C.g1, C.g2, kind=kind))
    assert pairforge.curve(pinned.record()).record() == pinned.record()


def test_c_power_is_free_only_where_libraries_have_none():
    assert "it must be 3" in faults({"family": "bls12", "seed": 4, "c_power": 1})["c_power"]
    parameters = pairforge.curve({"family": "freeman", "seed": 250, "c_power": 5})._parameters
    p, r, hard = parameters.p, parameters.r, parameters.hard_part
    order = (p**5 + 1) // (p + 1)
    assert (hard.power, hard.chain.exponent(250, p) % order) == (5, 5 * order // r)


@pytest.mark.parametrize("keys", ["p", "r", "p r", "family p", "family r", "seed p", "p a b", "p r a b k", "p trace"])
def test_many_sets_of_keys_determine_a_family_curve(keys):
    record = derived(BN)
    assert derived({key: record[key] for key in keys.split()}) == record


@pytest.mark.parametrize("name", ["cp16-318", "ss2-512", "endo2-512"])
@pytest.mark.parametrize("keys", ["p r a b", "p r trace"])
def test_numbers_alone_give_the_catalogues_curve(name, keys):
    record = derived(name)
    assert derived({key: record[key] for key in keys.split()}) == record


def test_a_curve_without_a_pairing_refuses_a_pairings_entries():
    assert set(faults({"name": "p384", "k": 12, "twist": {"type": "D"}})) == {"k", "twist"}


@pytest.mark.parametrize("name", ["format-1.toml", "format-1.json"])
def test_files_of_format_1_still_open(name):
    """Never regenerate these files: they stand for those that users have kept."""
    kept = json.loads((ROOT / "tests/data/format-1.json").read_text())
    record = pairforge.curve(ROOT / "tests/data" / name).record()
    pins = kept.keys() - {"security", "subgroups"}
    assert {key: record[key] for key in pins} == {key: kept[key] for key in pins}
