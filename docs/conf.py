"""Sphinx settings."""

import sys
from pathlib import Path

from pygments.lexer import RegexLexer, bygroups, using
from pygments.lexers.python import PythonLexer
from pygments.token import Generic

import pairforge

sys.path.append(str(Path(__file__).with_name("_ext")))

project = "pairforge"
release = pairforge.__version__
extensions = ["sphinx.ext.autodoc", "commands", "mathml", "paper_claims"]
exclude_patterns = ["_build", "notebooks"]
html_theme = "furo"
html_title = f"pairforge {release}"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["claims.css"]
html_show_copyright = False
highlight_language = "sage"
default_role = "math"
autodoc_default_options = {"members": True, "imported-members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"


class SageLexer(RegexLexer):
    """A Sage session: prompts, Python after them, and output."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"(sage: |\.\.\.\.: )(.*\n)", bygroups(Generic.Prompt, using(PythonLexer))),
            (r".*\n", Generic.Output),
        ]
    }


def setup(app):
    app.add_lexer("sage", SageLexer)
