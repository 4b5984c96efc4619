"""The command line itself: what it does before and after a command runs."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

import pairforge
from pairforge._cli import main
from pairforge._cli._common import join_seed
from support import ROOT

WITHOUT_SAGE = "import sys; sys.modules['sage'] = None; from pairforge._cli import main; sys.exit(main())"


def without_sage(*words, folder):
    return subprocess.run([sys.executable, "-c", WITHOUT_SAGE, *words], capture_output=True, text=True, cwd=folder)


@pytest.mark.parametrize("words", ["--help", "--version", "search --help", "codegen -h"])
def test_help_and_version_need_no_sage(words, tmp_path):
    result = without_sage(*words.split(), folder=tmp_path)
    assert result.returncode == 0 and "pairforge" in result.stdout


@pytest.mark.parametrize("words", ["derive bn254", "codegen bn254 -o out", "search bn --p-bits 64", "verify"])
def test_without_sage_the_message_says_what_to_install(words, tmp_path):
    result = without_sage(*words.split(), folder=tmp_path)
    assert result.returncode == 2 and "pip install '.[sage]'" in result.stderr and "Traceback" not in result.stderr


def test_an_unusable_folder_is_refused_before_sage_starts(tmp_path):
    (tmp_path / "file").touch()
    result = without_sage("codegen", "bn254", "-o", "file/out", folder=tmp_path)
    assert (result.returncode, result.stderr) == (2, "pairforge: cannot write to file/out: file is not a folder\n")


@pytest.mark.parametrize(
    "line",
    ["bn:-311 --json", "bn: -311 --json", "bn -0x137 --json", "--json bn : - 2^8 - 2^6 + 9", "bn:-2^8 -55 --json"],
)
def test_a_curve_may_be_split_by_spaces(line, capsys):
    assert main(["derive", *line.split()]) == 0
    assert json.loads(capsys.readouterr().out)["seed"] == "-0x137"


@pytest.mark.parametrize(
    "line", ["explain bn:1 2.json", "codegen bn:1 -o 12", "search bn --limit -1", "derive -- bn:1"]
)
def test_other_words_stay_apart(line):
    assert join_seed(line.split()) == line.split()


def test_a_catalogue_name_may_be_split_before_its_size():
    assert pairforge.curve(join_seed(["derive", "BLS12", "381"])[1]).name == "bls12-381"


def test_a_seed_without_its_family_is_refused_with_the_form(capsys):
    assert main(["derive", "-0xd201000000010000"]) == 2
    assert "bls12:-0xd201000000010000" in capsys.readouterr().err


def test_codegen_says_what_building_needs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("pairforge.codegen._generate.generate", lambda *_: [])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["codegen", "bn:-311", "-o", str(tmp_path)]) == 0
    assert "install make and a C compiler" in capsys.readouterr().err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_standard_output_is_an_error_without_a_traceback(tmp_path):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "pairforge", "derive", "bn:1"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (2, "pairforge: No space left on device\n")


def test_the_citation_has_the_packages_version_and_licence():
    lines = (ROOT / "CITATION.cff").read_text().splitlines()
    licence = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["license"]
    assert {f"version: {pairforge.__version__}", f"license: {licence}"} <= set(lines)
