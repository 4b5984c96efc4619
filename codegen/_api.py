"""The parts of a library that no back end owns: the header, the public functions and the inversion."""

from collections.abc import Mapping

from .._curve import Curve
from .._errors import require
from ..opcount._routine import Routine
from ..opcount._value import Value, sage_value
from ..pairings._final import final_exponentiation
from ..pairings._miller import miller_product
from ..pairings._setting import setting_of
from ..twists._group import Affine
from ..twists._parameters import PairingParameters
from ..twists._pins import show
from ._constants import multiple_table, words_table
from ._entries import groups_of
from ._multiplication import recoding_source
from ._names import safe_name
from ._runtime import runtime_files
from ._text import render


def api_files(curve: Curve, prefix: str, entries: Mapping[str, Routine], least_batch: int) -> dict[str, str]:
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
        add_part(
            "pairing",
            parameters.k,
            parameters.k,
            c_power=show(parameters.hard_part.power),
            least_batch=least_batch,
            **_stand_ins(parameters),
        )
    if "pairing_trace" in entries:
        add_part("xonly", 1, 1)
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


def _stand_ins(parameters: PairingParameters) -> dict[str, str]:
    """What replaces a pair with infinity in a product: a generator and ``(0, 0)``, checked to contribute 1."""
    setting = setting_of(parameters)
    running, zero = setting.running, Value(setting.fixed.level, [0] * setting.fixed.level.dimension)
    # Arranging is its own inverse, so this gives the pair in the order G1, G2.
    f = miller_product(setting, [setting.arrange(running.values(running.generator), Affine(zero, zero))])
    require(sage_value(final_exponentiation(parameters, 0, f)) == 1, "a line of the generator passes through (0, 0)")
    return {f"{running.label}_stand_in": f"{running.label}_generator", f"{setting.fixed.label}_stand_in": "origin"}
