"""Run every example of the source, the README and the manual through Sage's doctester."""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def readme_as_rst() -> str:
    """The doctester passes silently on Markdown, so the README's Sage blocks are handed over as reST."""
    blocks = re.findall(r"```\w*\n(sage: .*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    return "".join(f"Example::\n\n{textwrap.indent(block, '    ')}\n" for block in blocks)


def main(jobs: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        readme = Path(scratch, "readme.rst")
        readme.write_text(readme_as_rst(), encoding="utf-8")
        sources = [path for folder in ("sage", "codegen") for path in (ROOT / folder).rglob("*.py")]
        files = [readme, *sources, *(ROOT / "docs").rglob("*.rst")]
        prompts = {
            path: len(re.findall(r"^\s*sage: ", path.read_text(encoding="utf-8"), re.MULTILINE)) for path in files
        }
        # Upstream's `sage` has no -t.
        script = Path(sys.executable).with_name("sage")
        has_option = script.exists() and b"-t" in script.read_bytes() and b"sage.cli" not in script.read_bytes()
        command = [str(script), "-t"] if has_option else [sys.executable, "-m", "sage.doctest"]
        options = ["--random-seed=1", "--warn-long=60", "-p", jobs]
        paths = [str(path) for path, count in prompts.items() if count]
        result = subprocess.run([*command, *options, *paths], cwd=scratch, capture_output=True, text=True)
    ran, written = sum(map(int, re.findall(r"\[(\d+) tests?,", result.stdout))), sum(prompts.values())
    if result.returncode:
        print(result.stdout, result.stderr)
    # It also passes silently on examples that it skips.
    print(f"doctests: ran {ran} of {written} examples in {len(paths)} files")
    return result.returncode or int(ran < written)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if sys.argv[1:] else "2"))
