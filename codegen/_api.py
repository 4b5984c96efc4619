"""The parts of a library that no back end owns: the header, the public functions and the inversion."""

from collections.abc import Mapping

from .._curve import Curve
from ..opcount._routine import Routine
from ..twists._parameters import PairingParameters
from ..twists._pins import show
from ._constants import multiple_table, words_table
from ._entries import groups_of
from ._multiplication import recoding_source
from ._names import safe_name
from ._runtime import runtime_files
from ._text import render


def api_files(curve: Curve, prefix: str, entries: Mapping[str, Routine]) -> dict[str, str]:
    parameters = curve._parameters
    p, bits = parameters.p, parameters.p.bit_length()
    words, size = -(-bits // 64), -(-bits // 8)
    modulus = multiple_table("word", "modulus", 1, p, 64, words)
    constants, declarations, functions = [modulus], [], []
    if "g1_ordinate" in entries:
        functions.append(render("api_flags.c", P=prefix))

    def add_part(kind: str, degree: int, coefficients: int, **values: object) -> None:
        values |= {"P": prefix, "degree": degree, "bytes": coefficients * size, "words": coefficients * words}
        declarations.append(render(f"header_{kind}.h", **values))
        functions.append(render(f"api_{kind}.c", **values))

    for group in groups_of(parameters):
        (x, y), label = group.coordinates(group.generator), group.label
        constants.append(words_table(f"{label}_generator", f"the generator of {label.upper()}", x + y, words))
        add_part("group", len(x), 2 * len(x), g=label, G=label.upper())
        if f"{label}_ordinate" in entries:
            add_part("encoding", len(x), len(x), g=label, G=label.upper())
    if isinstance(parameters, PairingParameters):
        value = curve.coefficients(curve.element(curve._gt_generator) ** curve.c_power)
        constants.append(words_table("gt_generator", "the pairing of the generators", value, words))
        add_part("pairing", parameters.k, parameters.k, c_power=show(parameters.hard_part.power))
    a, b = (show(c)[1:-1] for c in (parameters.g1.a, parameters.g1.b))
    equation = "y^2 = x^3" + (f" + {a} x" if a != "0" else "") + (f" + {b}" if b != "0" else "")
    return {
        f"{prefix}.h": render(
            "header.h",
            P=prefix,
            curve=safe_name(parameters.name),
            equation=f"{equation.replace('+ -', '- ')}, over a prime of {bits} bits.",
            fp_bytes=size,
            has_encodings=int("g1_ordinate" in entries),
            declarations="\n".join(declarations),
        ),
        f"{prefix}_api.c": render(
            "api.c",
            P=prefix,
            recoding=recoding_source(parameters),
            constants="\n".join(constants),
            functions="\n".join(functions).rstrip(),
        ),
    } | runtime_files(p, prefix, entries)
