"""Install pairforge as a user would, and use it outside the checkout. `tools/install.mk` has the make targets."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CURVE = "bn:-311"


def run(*command: object, folder: Path, status: int = 0) -> str:
    """Run a command that must end with this status, and return all that it printed."""
    hidden = ("PYTHONPATH", "MAKEFLAGS", "MAKELEVEL")
    environment = {key: value for key, value in os.environ.items() if key not in hidden and not key.startswith("GIT_")}
    words = list(map(str, command))
    result = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    require(
        result.returncode == status, f"`{' '.join(words)}` gave {result.returncode}:\n{result.stdout}{result.stderr}"
    )
    return result.stdout + result.stderr


def require(condition: object, message: str) -> None:
    if not condition:
        sys.exit(f"installs: {message}")


def copy_checkout(scratch: Path) -> Path:
    """What a clone would have if everything were committed. Building there leaves nothing in the checkout."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=ROOT).split("\0")
    for name in (name for name in names if (ROOT / name).is_file()):
        (scratch / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, scratch / "source" / name)
    return scratch / "source"


def use(python: Path, scratch: Path) -> None:
    """The installed command generates C that builds and passes its self-test."""
    location = run(python, "-c", "import pairforge; print(pairforge.__file__)", folder=scratch).strip()
    require("site-packages" in Path(location).parts, f"{location} is not the installed package")
    command = python.with_name("pairforge")
    require("bls12-381" in run(command, "curves", folder=scratch), "the catalogue is missing")
    run(command, "codegen", CURVE, "-o", "library", "--name", "pf", folder=scratch)
    run("make", "-s", f"-j{os.cpu_count() or 1}", "all", "check", folder=scratch / "library")


def install_and_use(requirement: object, scratch: Path) -> None:
    """In a new environment: first without Sage, and then with the Sage of this one, which saves a download."""
    run(sys.executable, "-m", "venv", "environment", folder=scratch)
    python, command = (scratch / "environment" / "bin" / name for name in ("python", "pairforge"))
    run(python, "-m", "pip", "install", "--quiet", requirement, folder=scratch)
    run(command, "--help", folder=scratch)
    require("SageMath is not installed" in run(command, "derive", CURVE, folder=scratch, status=2), "no advice on Sage")
    packages = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", folder=scratch).strip()
    Path(packages, "sage.pth").write_text(f"{sysconfig.get_path('purelib')}\n", encoding="utf-8")
    use(python, scratch)


def from_wheel(source: Path, scratch: Path) -> None:
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", source, folder=scratch)
    (wheel,) = scratch.glob("pairforge-*.whl")
    places = {"sage": "pairforge", "codegen": "pairforge/codegen"}
    files = [(folder, path) for folder in places for path in (source / folder).rglob("*") if path.is_file()]
    wanted = {f"{places[folder]}/{path.relative_to(source / folder)}" for folder, path in files}
    missing = {name for name in wanted if "__pycache__" not in name} - set(zipfile.ZipFile(wheel).namelist())
    require(not missing, f"the wheel lacks {sorted(missing)}")
    install_and_use(wheel, scratch)


def from_git(source: Path, scratch: Path) -> None:
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init", "--quiet"], ["add", "--all"], [*identity, "commit", "--quiet", "--message", "Test"]):
        run("git", *words, folder=source)
    install_and_use(f"git+{source.as_uri()}", scratch)


def into_own_sage(source: Path, scratch: Path) -> None:
    """Into the Sage whose Python runs this script. It must lose and change none of its packages."""

    def packages() -> set[str]:
        lines = run(sys.executable, "-m", "pip", "list", "--format=freeze", folder=scratch).splitlines()
        return {line for line in lines if "==" in line and not line.startswith("pairforge==")}

    before = packages()
    run(sys.executable, "-m", "pip", "install", "--quiet", source, folder=scratch)
    changed = {line for line in before ^ packages() if not line.startswith("tqdm==")}
    require(not changed, f"installing pairforge changed {sorted(changed)}")
    use(Path(sys.executable), scratch)


def main() -> None:
    ways = {"wheel": from_wheel, "git": from_git, "own-sage": into_own_sage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="+", choices=ways)
    for way in parser.parse_args().ways:
        with tempfile.TemporaryDirectory() as scratch:
            ways[way](copy_checkout(Path(scratch)), Path(scratch))
        print(f"installs: {way} works")


if __name__ == "__main__":
    main()
