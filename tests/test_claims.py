import pytest

import pairforge
from pairforge.claims._findings import SYMBOLIC
from pairforge.claims._registry import PAPERS

CLAIMS = pairforge.claims.find()


# One worker takes a whole paper, since its claims share curves and proofs.
@pytest.mark.parametrize(
    "claim", [pytest.param(c, id=c.id, marks=pytest.mark.xdist_group(c.id.partition(".")[0])) for c in CLAIMS]
)
def test_a_claim_comes_out_as_recorded(claim):
    result = claim()
    assert result.as_recorded, result
    if result.verdict in ("fails-as-printed", "needs-hypothesis"):
        assert result.witness, "a failure needs a concrete witness"
        assert claim.repair
        assert any(f.passed and f.form != "printed" for f in result.evidence), "the repair must be run"
    assert (claim.method == "none") == all(f.passed is None for f in result.evidence)
    assert "\\" not in repr(result), "the terminal cannot show some of this TeX"


def test_there_are_enough_claims():
    checked = [claim for claim in CLAIMS if claim.method != "none"]
    assert len(checked) >= 120
    assert sum(claim.method in SYMBOLIC for claim in checked) >= 40
    assert {claim.id.partition(".")[0] for claim in checked} == set(PAPERS)
    assert {"cai.theorem-4", "khandaker.algorithm-4"} <= {claim.id for claim in checked}


def test_all_mathematics_is_closed():
    assert not [claim.id for claim in CLAIMS if claim.statement.count("$") % 2 or claim.repair.count("$") % 2]
