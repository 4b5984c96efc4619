import json
import re

import pairforge
from pairforge.claims._registry import PAPERS
from support import ROOT

DOCS = ROOT / "docs"


def test_each_paper_has_a_page_and_a_notebook_without_outputs():
    for paper in PAPERS:
        assert f".. paper-claims:: {paper}\n" in (DOCS / "papers" / f"{paper}.rst").read_text()
        cells = json.loads((DOCS / "notebooks" / f"{paper}.ipynb").read_text())["cells"]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells), paper


def test_the_reference_has_every_public_module():
    pages = "".join(path.read_text() for path in (DOCS / "reference").glob("*.rst"))
    documented = set(re.findall(r"automodule:: (\S+)", pages))
    assert documented == {"pairforge", *(f"pairforge.{name}" for name in pairforge._MODULES)}
