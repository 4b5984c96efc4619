"""What all back ends stand on: the internal header, the choice of back end, and the inversion."""

from collections.abc import Mapping

from ..opcount._routine import Routine
from ._constants import inverse_table, multiple_table
from ._emitter import signature
from ._text import render


def runtime_files(p: int, prefix: str, entries: Mapping[str, Routine]) -> dict[str, str]:
    bits = p.bit_length()
    words = -(-bits // 64)
    modulus = multiple_table("word", "modulus", 1, p, 64, words)
    members = [f"    void (*{name})({signature(routine, 'word')});" for name, routine in entries.items()]
    return {
        f"{prefix}_internal.h": render("internal.h", P=prefix, words=words, members="\n".join(members)),
        f"{prefix}_dispatch.c": render("dispatch.c", P=prefix),
        f"{prefix}_invert.c": render(
            "invert.c",
            P=prefix,
            bits=bits,
            # Wuille's bound for steps from delta = 1/2 (github.com/sipa/safegcd-bounds).
            steps=(45907 * bits + 30179) // 19929,
            constants=f"{modulus}\n{inverse_table('word', 'modulus_inverse', 1, p, 64)}",
        ),
    }


def makefile(prefix: str, files: Mapping[str, str]) -> str:
    """The Makefile for these files. The sources with the prefix make up the library."""
    objects = [f"{name[:-2]}.o" for name in files if name.startswith(f"{prefix}_") and not name.endswith(".h")]
    headers = [name for name in files if name.endswith(".h")]
    return render("Makefile", P=prefix, objects=" ".join(objects), headers=" ".join(headers))
