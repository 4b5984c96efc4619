"""Mathematics as MathML, which browsers typeset themselves: the manual loads nothing from the network."""

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from sphinx.util import logging


def _visitor(as_block):
    def visit(translator, node):
        # docutils knows the dots only by their longer name.
        tex = node.astext().replace(r"\dots", r"\ldots")
        try:
            translator.body.append(tex2mathml(tex, as_block=as_block).strip())
        except MathError as error:
            logging.getLogger(__name__).warning("cannot typeset %r: %s", node.astext(), error, location=node)
        raise nodes.SkipNode

    return visit, None


def setup(app):
    app.add_html_math_renderer("mathml", _visitor(as_block=False), _visitor(as_block=True))
    return {"parallel_read_safe": True}
