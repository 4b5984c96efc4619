import pytest

import pairforge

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
