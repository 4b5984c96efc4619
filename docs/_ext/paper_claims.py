"""``.. paper-claims:: NAME`` lists a paper's claims as the registry records them. It runs no check."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import pairforge.claims
from pairforge.claims._display import pieces
from pairforge.claims._findings import FAILS, HOLDS, MEASUREMENT, NEEDS_HYPOTHESIS, NOT_CHECKABLE
from pairforge.claims._registry import PAPERS

SECTIONS = {
    "Errata": (FAILS, NEEDS_HYPOTHESIS),
    "What holds": (HOLDS,),
    "Timings, and what cannot be checked": (MEASUREMENT, NOT_CHECKABLE),
}


def _paragraph(words, *lead):
    runs = [nodes.math(run, run) if is_math else nodes.Text(run) for is_math, run in pieces(words, is_typeset=True)]
    return nodes.paragraph("", "", *lead, *runs)


def _entry(claim):
    heading = nodes.paragraph(
        "",
        "",
        nodes.strong(text=claim.location),
        nodes.Text(" "),
        nodes.literal(text=claim.id),
        nodes.inline(text=f" {claim.recorded}, {claim.method}", classes=["verdict"]),
    )
    entry = nodes.container("", heading, _paragraph(claim.statement), classes=["claim", claim.recorded])
    entry["ids"].append(re.sub(r"\W", "-", claim.id))
    if claim.repair:
        label = "Hypothesis. " if claim.recorded == NEEDS_HYPOTHESIS else "Repair. "
        entry += _paragraph(claim.repair, nodes.emphasis(text=label))
    return entry


class PaperClaims(SphinxDirective):
    required_arguments = 1

    def run(self):
        (paper,) = self.arguments
        for source in Path(pairforge.claims.__file__).parent.rglob("*.py"):
            self.env.note_dependency(str(source))
        claims, (authors, title) = pairforge.claims.find(f"{paper}."), PAPERS[paper]
        result = [
            nodes.paragraph("", "", nodes.Text(f"{authors}, "), nodes.emphasis(text=title), nodes.Text(".")),
            nodes.paragraph(
                text=f"{claims.summary()}. Each statement is the paper's, in our words. We worked from scanned text, "
                "so a fault may be the scan's. To see the evidence and the witnesses, run ",
            ),
        ]
        result[-1] += [nodes.literal(text=f"pairforge verify {paper} --evidence"), nodes.Text(".")]
        for heading, verdicts in SECTIONS.items():
            if entries := [_entry(claim) for claim in claims if claim.recorded in verdicts]:
                result.append(nodes.section("", nodes.title(text=heading), *entries, ids=[nodes.make_id(heading)]))
        return result


def setup(app):
    app.add_directive("paper-claims", PaperClaims)
    return {"parallel_read_safe": True}
