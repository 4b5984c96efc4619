import json
import os
import re
import shlex
import sys
import textwrap
from pathlib import Path

import pairforge
from pairforge._cli import _parser, join_seed
from pairforge.claims._registry import PAPERS
from support import ROOT, require_tool, run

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


def blocks(text, language):
    found = re.findall(rf"^\.\. code-block:: (?:{language})\n\n((?:(?:    .*)?\n)+)", text, re.MULTILINE)
    return [textwrap.dedent(block) for block in found]


def test_the_tutorials_commands_run_and_print_what_it_shows(tmp_path, monkeypatch):
    require_tool("cc")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CFLAGS", "-O0")
    tutorial = (DOCS / "tutorial.rst").read_text()
    (tmp_path / "example.c").write_text(*blocks(tutorial, "c"))
    steps = re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", "".join(blocks(tutorial, "console")), re.MULTILINE)
    assert len(steps) == tutorial.count("$ ") > 0
    for command, shown in steps:
        printed = run("sh", "-c", command, cwd=tmp_path)
        assert not shown or printed.split() == shown.split(), command


def test_every_command_in_the_manual_has_valid_options():
    texts = [block for page in DOCS.glob("*.rst") for block in blocks(page.read_text(), "sh|text|console")]
    texts += re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    # An explanation follows a command after a gap.
    commands = re.findall(r"^(?:\$ |\.venv/bin/)?pairforge (.+?)(?: [>|#].*|   .*)?$", "".join(texts), re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        assert _parser().parse_args(join_seed(shlex.split(command))).run, command
