"""Sphinx settings."""

from pygments.lexer import RegexLexer, bygroups, using
from pygments.lexers.python import PythonLexer
from pygments.token import Generic

import pairforge

project = "pairforge"
release = pairforge.__version__
extensions = ["sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_show_copyright = False
highlight_language = "sage"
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
