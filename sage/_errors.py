"""The two kinds of failure that a user sees."""


class InputError(ValueError):
    r"""
    The input cannot be used. The command line exits with status 2.

    EXAMPLES::

        sage: import pairforge
        sage: try:
        ....:     pairforge.curve("bn:2")
        ....: except pairforge.InputError as error:
        ....:     print(error)
        the seed 2 gives no bn curve: p and r are composite
    """


class CheckError(ValueError):
    r"""
    A check failed, or a pinned value is wrong. The command line exits with status 1.

    EXAMPLES::

        sage: import pairforge
        sage: try:
        ....:     pairforge.curve({"family": "bn", "seed": 1, "p": 101})
        ....: except pairforge.CheckError as error:
        ....:     print(error)
        p is wrong: it must be 103
    """


def require(condition: object, message: str) -> None:
    """Raise ``CheckError`` unless the condition holds. Unlike ``assert``, it survives ``python -O``."""
    if not condition:
        raise CheckError(message)
