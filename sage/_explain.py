"""Why another library's pairing value differs from the exact pairing."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sage.all import ZZ

from ._curve import Curve
from ._curve import curve as derive_curve
from ._errors import CheckError, InputError
from ._layouts import HIGHEST_FIRST, INNER_REVERSED, LOWEST_FIRST, Layout, layouts
from ._powers import SMALL_POWER, Powers
from ._readings import BIG, LITTLE, read_point, readings
from ._value_file import entries, load
from .fields._absolute import probable_primes
from .opcount._value import Value, sage_value
from .pairings._final import exact_value

# Who writes a tower, an order and a form of bytes.
_WRITERS = {
    ("2-12", LOWEST_FIRST, BIG): "blst's blst_bendian_from_fp12",
    ("2-6-12", LOWEST_FIRST, LITTLE): "mcl's serialize",
    ("2-6-12", INNER_REVERSED, BIG): "mcl's serialize in its Ethereum mode",
    ("2-6-12", HIGHEST_FIRST, BIG): "gnark-crypto's Bytes",
}


@dataclass(frozen=True, repr=False)
class Explanation:
    """What :func:`explain` returns."""

    relation: str
    pairing: str
    power: Any
    tower: str
    order: str
    basis: list[str]
    encoding: str
    written_by: str | None
    final_exponentiation: bool
    points: str
    equals_generated_c: bool
    value: Any

    def __repr__(self) -> str:
        subject = (
            "The value is" if self.final_exponentiation else "It lacks the final exponentiation, after which it is"
        )
        shown = self.basis if len(self.basis) <= 18 else [*self.basis[:12], "...", self.basis[-1]]
        power = self.power if abs(self.power) <= SMALL_POWER else hex(self.power)
        lines = [
            f"{subject} {self.relation}.",
            f"points    {self.points}",
            f"power     {power}" + (", as in the generated C" if self.equals_generated_c else ""),
            f"tower     {self.tower}",
            f"order     {self.order}: {', '.join(shown)}",
            f"encoding  {self.encoding}" + (f", as from {self.written_by}" if self.written_by else ""),
        ]
        return "\n".join(lines)


class _Candidate(NamedTuple):
    element: Any
    layout: Layout
    encoding: str
    is_final: bool


@probable_primes()
def explain(curve: Any, value: Any, P: Any = None, Q: Any = None) -> Explanation:
    r"""
    Say how another library's pairing value relates to the exact pairing.

    INPUT:

    - ``curve`` -- a :class:`Curve`, or anything that :func:`curve` takes
    - ``value`` -- the value as coefficients, bytes, hex digits or the text that the library printed; or a mapping
      with the keys ``e``, ``P`` and ``Q``; or the path of a file with any of these
    - ``P``, ``Q`` -- the points: Sage points, coordinates, bytes, or integers for those multiples of the generators
      (default: the generators)

    OUTPUT: an object that prints as the explanation. ``value`` is the element of ``gt_field`` that was meant,
    and equals ``pairing`` (``"exact"``, ``"tate"``, ``"ate"`` or ``"weil"``) to the ``power``. ``tower``, ``order``,
    ``basis`` and ``encoding`` say how it was written. If no relation is found, :class:`CheckError` says how far
    the search came.

    EXAMPLES::

        sage: import pairforge
        sage: C = pairforge.curve("bls12-381")
        sage: e = C.pairing(2 * C.g1, C.g2)
        sage: theirs = b"".join(int(c).to_bytes(48, "big") for c in reversed(C.coefficients(e^3)))
        sage: pairforge.explain(C, theirs, P=2 * C.g1)
        The value is the cube of the exact pairing.
        points    P as given, and the generator g2
        power     3, as in the generated C
        tower     2-6-12
        order     highest first: u*v^2*w, v^2*w, u*v*w, v*w, u*w, w, u*v^2, v^2, u*v, v, u, 1
        encoding  big-endian bytes, as from gnark-crypto's Bytes
        sage: pairforge.explain(C, C.coefficients(1 / e), P=2).power
        -1
    """
    C = derive_curve(curve)
    parameters = C._pairing_parameters
    if isinstance(value, os.PathLike) or (isinstance(value, str) and _names_a_file(value)):
        value = load(value)
    given = entries(value, int(C.p)) if isinstance(value, Mapping) else {"e": value}
    given |= {name: item for name, item in (("P", P), ("Q", Q)) if item is not None}
    groups = {"P": parameters.g1, "Q": parameters.g2}
    P, Q = (read_point(C, group, given.get(name, 1), name) for name, group in groups.items())
    if not P or not Q:
        raise InputError(f"{'Q' if P else 'P'} is infinity, where every pairing is 1: use other points")
    points = ", and ".join(f"{n} as given" if n in given else f"the generator {g.label}" for n, g in groups.items())
    return _explanation(C, Powers(C, P, Q), given["e"], points)


def _names_a_file(text: str) -> bool:
    return os.path.exists(text) or text.endswith((".json", ".toml", ".txt"))


def _explanation(C: Curve, powers: Powers, item: Any, points: str) -> Explanation:
    if hasattr(item, "parent") and item.parent() is C.gt_field:
        item = C.coefficients(item)
    forms = list(_forms(C, item))
    if not forms:
        size = -(-C.p.nbits() // 8)
        raise InputError(f"cannot read the value: it must be {C.k} numbers below p, or {C.k} times {size} bytes")
    if not any(forms[0][0]):
        raise CheckError("the value is 0, which no pairing gives")
    bases = layouts(C._pairing_parameters.tower)
    for x, layout, encoding, is_final in _elements_of_gt(C, forms, bases):
        if x == 1 and is_final:
            raise CheckError("the value is 1, the pairing with infinity: the library may have refused a point")
        if x != 1 and (relation := powers.recognise(x, thorough=is_final)):
            return Explanation(
                relation=relation.words,
                pairing=relation.pairing,
                power=ZZ(relation.power),
                tower=layout.tower,
                order=layout.order,
                basis=layout.monomials,
                encoding=encoding,
                written_by=_WRITERS.get((layout.tower, layout.order, encoding)),
                final_exponentiation=is_final,
                points=points,
                equals_generated_c=x == powers.value("exact") ** C.c_power,
                value=x,
            )
        if is_final:
            raise CheckError(
                f"the value is in GT when read as {encoding} in the tower {layout.tower}, {layout.order},\n"
                f"but it is no known or small power of a pairing of these points ({points}).\n"
                "Check that the library paired the same points."
            )
    raise CheckError(
        f"the value is not in GT in any of {len(bases)} towers and orders of coefficients.\n"
        "Check that it was copied whole. If the library has other non-residues, pin its tower in a curve file."
    )


def _forms(C: Curve, item: Any) -> Iterator[tuple[list[int], str]]:
    """The coefficients as they are, and as if they were copied from memory in Montgomery form."""
    p = int(C.p)
    plain = list(readings(item, C._pairing_parameters.k, p))
    yield from plain
    for bits in sorted({-(-p.bit_length() // limb) * limb for limb in (32, 64)}):
        for numbers, encoding in plain:
            yield [c * pow(2, -bits, p) % p for c in numbers], f"{encoding} in Montgomery form, with R = 2^{bits}"


def _elements_of_gt(C: Curve, forms: list[tuple[list[int], str]], bases: list[Layout]) -> Iterator[_Candidate]:
    """The readings that are in GT; and then, in the usual layouts, those that the final exponentiation sends there."""
    parameters = C._pairing_parameters
    for numbers, encoding in forms:
        for layout in bases:
            x = layout.element(numbers)
            # The first test is necessary, and far cheaper.
            if x * x.frobenius(parameters.k // 2) == 1 and x**C.r == 1:
                yield _Candidate(x, layout, encoding, True)
    usual = [x for i, x in enumerate(bases) if i < 2 or any(key[:2] == (x.tower, x.order) for key in _WRITERS)]
    for numbers, encoding in forms:
        for layout in usual[:1] if "Montgomery" in encoding else usual:
            if x := layout.element(numbers):
                x = sage_value(exact_value(parameters, Value.from_sage(parameters.tower, x)))
                yield _Candidate(x, layout, encoding, False)
