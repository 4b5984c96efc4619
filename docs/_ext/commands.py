"""``.. commands::`` gives each command's own ``--help``."""

from functools import partial

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from pairforge._cli import _parser


class Commands(SphinxDirective):
    def run(self):
        self.env.note_reread()
        (commands,) = (action.choices for action in _parser()._actions if isinstance(action.choices, dict))
        sections = []
        for name, parser in commands.items():
            parser.formatter_class = partial(parser.formatter_class, width=88)
            help = nodes.literal_block(text=parser.format_help(), language="text")
            sections.append(nodes.section("", nodes.title(text=name), help, ids=[name]))
        return sections


def setup(app):
    app.add_directive("commands", Commands)
    return {"parallel_read_safe": True}
