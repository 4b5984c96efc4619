r"""
A user's text in a library: the prefix of its symbols, and the curve's name in its comments.

EXAMPLES::

    sage: from pairforge.codegen._names import PLACEHOLDER, safe_name, with_prefix
    sage: safe_name("x */ $(rm)")
    'x______rm_'
    sage: with_prefix({f"{PLACEHOLDER}.c": f"void {PLACEHOLDER}_add() {{ entry_add(); }}"}, "entry")
    {'entry.c': 'void entry_add() { entry_add_(); }'}
"""

import re
from collections.abc import Mapping

from .._errors import InputError

#: A library is written with this prefix, so that its public names can be told from its private ones.
PLACEHOLDER = "PAIRFORGE_PREFIX"

#: ``PREFIX.h`` would hide these from a caller who compiles with ``-I``: C11's headers, and others that we include.
_SYSTEM_HEADERS = re.compile(
    "assert|complex|ctype|errno|fenv|float|inttypes|iso646|limits|locale|math|setjmp|signal|stdalign|stdarg|stdatomic"
    "|stdbool|stddef|stdint|stdio|stdlib|stdnoreturn|string|tgmath|threads|time|uchar|wchar|wctype"
    r"|alloca|cpuid|endian|features|mm_malloc|strings|unistd|\w*intrin"
)
#: The name of a file, and a name that the harness pastes to the prefix, are matched whole, and so never renamed.
_NAME = r"LIB\(\w+\)|\w+(?:\.[hcoS]\b)?"


def safe_name(name: str) -> str:
    """A user's name for a curve, cut down to what is inert in C, in a comment and in a Makefile."""
    return "".join(c if c.isascii() and (c.isalnum() or c in "-_.") else "_" for c in name)[:64]


def default_prefix(name: str) -> str:
    prefix = re.sub(r"\W", "_", safe_name(name))
    return prefix if prefix[:1].isalpha() and not _SYSTEM_HEADERS.fullmatch(prefix) else f"curve_{prefix}"[:64]


def check_prefix(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name):
        raise InputError(f"the name {name!r} is no C prefix: use a letter, and then up to 63 letters, digits or _")
    if _SYSTEM_HEADERS.fullmatch(name):
        raise InputError(f"the name {name!r} would hide the system's <{name}.h>: choose another, such as pf_{name}")


def with_prefix(files: Mapping[str, str], prefix: str) -> dict[str, str]:
    """Put the prefix in the placeholder's place. A private name that a public one now needs gets an underscore."""
    if prefix != PLACEHOLDER and any(re.search(rf"\b{prefix}_##", text) for text in files.values()):
        # A macro pastes private names from this very stem, so they all move together.
        files = {name: re.sub(rf"\b{prefix}_", f"own_{prefix}_", text) for name, text in files.items()}
    names = {name for text in files.values() for name in re.findall(_NAME, text)}
    public = {prefix + name.removeprefix(PLACEHOLDER) for name in names if re.fullmatch(rf"{PLACEHOLDER}_\w+", name)}
    renamed = {}
    for name in sorted(public & names):
        if not name.startswith(PLACEHOLDER):
            renamed[name] = name
            while renamed[name] in names or renamed[name] in public:
                renamed[name] += "_"
            names.add(renamed[name])

    def rename(text: str) -> str:
        return re.sub(_NAME, lambda match: renamed.get(match[0], match[0]), text) if renamed else text

    return {
        name.replace(PLACEHOLDER, prefix): rename(text).replace(PLACEHOLDER, prefix) for name, text in files.items()
    }
