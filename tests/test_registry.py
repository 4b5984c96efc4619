"""Claims as a reader meets them: at the prompt, in Jupyter and on the command line."""

import json
from html.parser import HTMLParser

import pytest

import pairforge
from pairforge._cli import main
from pairforge.claims import _registry, find, register

HOSTILE = r"<script>alert(1)</script> & $x^2$ \(y\) \input{secret} 100% #1 _a_ }"


@pytest.fixture
def own_claims():
    yield
    for id in [id for id in _registry._CLAIMS if id.startswith("mine.")]:
        del _registry._CLAIMS[id]


def outcome(tests, verdict="holds"):
    return register("mine.lemma-1", "A lemma.", verdict)(tests)()


@pytest.mark.parametrize(
    ("tests", "verdict"),
    [
        (lambda c: c.that(True, "a"), "holds"),
        (lambda c: [c.that(True, "a"), c.that(False, "a"), c.that(True, "a")], "fails-as-printed"),
        (lambda c: [c.that(False, "a"), c.assuming.that(True, "a")], "needs-hypothesis"),
        (lambda c: [c.that(False, "a"), c.assuming.that(False, "a")], "fails-as-printed"),
        (lambda c: [c.measured("a"), c.that(True, "a")], "measurement"),
        (lambda c: [c.measured("a"), c.that(False, "a")], "fails-as-printed"),
        (lambda c: c.note("a"), "not-checkable"),
        (lambda c: c.equal([1, 2], [1, 2, 3], "a"), "fails-as-printed"),
    ],
)
def test_the_verdict_follows_from_the_tests(own_claims, tests, verdict):
    assert outcome(tests).verdict == verdict


def test_a_failing_repair_and_a_stopped_check_are_not_as_recorded(own_claims):
    assert not outcome(lambda c: [c.that(False, "a"), c.repaired.that(False, "a")], "fails-as-printed").as_recorded
    stopped = outcome(lambda c: 1 // 0, "not-checkable")
    assert not stopped.as_recorded
    assert "by zero" in repr(stopped)


def test_a_crash_is_reported_for_our_claims_and_raised_for_a_users(own_claims, monkeypatch):
    monkeypatch.setattr("pairforge.fields._products.karatsuba", None)
    result = pairforge.verify("grewal.algorithm-6")
    assert (result.verdict, result.as_recorded) == ("not-checkable", False)
    with pytest.raises(AttributeError):
        outcome(lambda c: c.equals(1, 1, "a"))


def test_the_witness_refutes_the_printed_formula_and_not_the_repair():
    result = pairforge.verify("khandaker.algorithm-4")
    *a, b2, b3, omega = (result.witness[name] for name in ("a0", "a1", "a2", "a3", "b2", "b3", "omega"))

    def value(c):
        return c[0] + c[1] * omega**2 + c[2] * omega + c[3] * omega**3

    assert value(result.printed(a, b2, b3, omega**4)) == result.witness["claimed"] != result.witness["actual"]
    assert value(result.repaired(a, b2, b3, omega**4)) == value(a) * value([1, 0, b2, b3]) == result.witness["actual"]


def test_a_claim_runs_again_on_other_points_and_curves():
    C = pairforge.curve("bn254")
    result = pairforge.verify("grewal.section-4.1-addition", curve=C, Q=11 * C.g2)
    assert {f.values["Q"] for f in result.evidence if "Q" in f.values} == {11 * C.g2}
    assert "curve = bn254," in repr(result.rerun(P=C.g1))
    assert result.rerun(curve="bn254-nogami").as_recorded


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pairforge.verify("grewal.equaton-9"), "the nearest: grewal.equation-9"),
        (lambda: pairforge.verify("zzz"), "the papers are cai"),
        (lambda: pairforge.verify(4), "an id is a string"),
        (lambda: pairforge.verify("grewal", curve="bn254"), "inputs are for one"),
        (lambda: pairforge.verify("grewal.equation-1", curve="bn254"), "it takes none"),
        (lambda: pairforge.verify("grewal.equation-9", curve="bls12-381"), "a sextic twist of type D"),
        (lambda: pairforge.verify("grewal.equation-9", curve="p384"), "no usable pairing"),
        (lambda: pairforge.verify("grewal.equation-9", P=pairforge.curve("bn254").g1), "P must be a point"),
        (lambda: pairforge.verify("grewal.equation-9", Q=0 * pairforge.curve("bn254-nogami").g2), "infinity"),
        (lambda: pairforge.verify("grewal.section-6.2-break-even", m_over_r=0), "positive"),
        (lambda: register("grewal.equation-1", "Mine."), "another short name"),
        (lambda: register("Lemma 1", "Mine."), "an id is"),
        (lambda: register("mine.a", "Mine.", "true"), "the verdict must be"),
        (lambda: register("mine.a", "Mine.")(lambda check, n: None), "defaults"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(pairforge.InputError, match=message):
        call()


def test_claims_are_listed_and_completed():
    assert "section_4_1_addition" in dir(pairforge.claims.grewal)
    assert pairforge.claims.grewal.section_4_1_addition is find("grewal")["grewal.section-4.1-addition"]
    assert pairforge.verify("Khandaker.algorithm_4").id == "khandaker.algorithm-4"
    ids = [claim.id for claim in find("grewal.equation")]
    assert ids.index("grewal.equation-9") < ids.index("grewal.equation-10")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_our_mathematics_is_typeset():
    result = pairforge.verify("khandaker.equation-2b")
    assert r"\(r = (u^8 + 48u^4 + 625)/61255\)" in result._repr_html_()
    assert "$r = (u^8 + 48u^4 + 625)/61255$" in result._repr_latex_()
    assert "u⁸ + 48u⁴" in repr(result)


def test_a_users_text_never_becomes_code(own_claims):
    def tests(check, label=HOSTILE):
        check.that(False, HOSTILE + "\x1b[2J", **{HOSTILE: HOSTILE})

    claim = register("mine.lemma-1", HOSTILE, location=HOSTILE, repair=HOSTILE)(tests)
    for shown in (claim, claim(label=HOSTILE), find("mine")):
        page = Page(shown._repr_html_())
        assert HOSTILE in "".join(page.texts)
        assert "script" not in page.tags
        assert all(len(text) == 1 for text in page.texts if "$" in text or "\\" in text)
        assert "\x1b" not in repr(shown)
    latex = claim()._repr_latex_()
    assert r"\input" not in latex
    assert all(latex.count(c) == latex.count(f"\\{c}") > 0 for c in "$%#&_")


def test_the_command_prints_json(capsys):
    assert main(["verify", "khandaker.equation-2b", "grewal.algorithm-6", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == [
        {"id": "grewal.algorithm-6", "location": "Algorithm 6", "verdict": "holds", "method": "identity"},
        {
            "id": "khandaker.equation-2b",
            "location": "Equation (2b)",
            "verdict": "fails-as-printed",
            "method": "exhaustive",
        },
    ]


def test_the_command_fails_on_a_surprise_and_refuses_an_unknown_id(own_claims, capsys):
    register("mine.lemma-1", "One is two.")(lambda check: check.equal(1, 2, "they are equal"))
    assert main(["verify", "mine", "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)[0]["verdict"] == "fails-as-printed"
    assert "the recorded verdict is holds" in printed.err
    assert main(["verify", "mine", "--list"]) == 0
    assert main(["verify", "nobody"]) == 2
