"""A derived curve, as a user sees it."""

from __future__ import annotations

import importlib
from functools import cached_property, lru_cache
from typing import Any

from sage.all import ZZ

from ._errors import InputError, require
from .fields._absolute import absolute, probable_primes
from .nets._variants import net_variants
from .opcount._formula import routine
from .opcount._value import run_traced, sage_value
from .pairings._final import exact_value
from .pairings._reference import ReferencePairing
from .pairings._setting import setting_of
from .pairings._variants import Variant, final_variants, find_variant, miller_variants
from .twists._curve_file import catalogue, read_curve
from .twists._derive import derive
from .twists._group import Affine, Group
from .twists._group_law import from_affine
from .twists._parameters import PairingParameters, Parameters, record
from .twists._pins import Pins
from .twists._scalar import point_operations
from .twists._subgroups import subgroup_entries, subgroup_test


class Curve:
    r"""
    A curve with everything derived for it. Get one from :func:`curve`.

    Its attributes are ``name``, ``family``, ``seed``, ``p``, ``r``, ``trace``, ``k`` and ``c_power``, as in the
    record; ``g1`` and ``g2``, which are Sage points; and ``gt_field``, Sage's field of ``p^k`` elements.

    EXAMPLES::

        sage: import pairforge
        sage: C = pairforge.curve("bn:1"); C
        bn-7: a bn curve with k = 12, p of 7 bits and r of 7 bits
        sage: C.g1.curve()
        Elliptic Curve defined by y^2 = x^3 + 5 over Finite Field of size 103
        sage: C.r * C.g2
        (0 : 1 : 0)
    """

    def __init__(self, parameters: Parameters, pins: dict[str, Any]) -> None:
        self._parameters, self._pins = parameters, pins
        self.name = parameters.name
        self.family = parameters.family and parameters.family.name
        self.seed = None if parameters.seed is None else ZZ(parameters.seed)
        self.p, self.r, self.trace = ZZ(parameters.p), ZZ(parameters.r), ZZ(parameters.trace)
        self.g1 = parameters.g1.generator
        self.k = self.c_power = self.g2 = self.gt_field = None
        if isinstance(parameters, PairingParameters):
            self.k, self.c_power = ZZ(parameters.k), ZZ(parameters.hard_part.power)
            self.g2, self.gt_field = parameters.g2.generator, absolute(parameters.tower).field

    def __repr__(self) -> str:
        kind = f"a {self.family} curve" if self.family else "a curve"
        degree = f"k = {self.k}, " if self.k else "no usable pairing, "
        return f"{self.name}: {kind} with {degree}p of {self.p.nbits()} bits and r of {self.r.nbits()} bits"

    @property
    def _pairing_parameters(self) -> PairingParameters:
        if not isinstance(self._parameters, PairingParameters):
            raise InputError(f"{self.name} has no usable pairing")
        return self._parameters

    def pairing(self, P: Any, Q: Any, algorithm: str = "miller", kind: str = "exact") -> Any:
        r"""
        Return the exact pairing of ``P`` and ``Q``.

        INPUT:

        - ``P``, ``Q`` -- multiples of ``g1`` and of ``g2``
        - ``algorithm`` -- ``"miller"`` (default), ``"net"``, or another of :meth:`algorithms`; all give one value
        - ``kind`` -- ``"exact"`` (default) for the record's pairing; ``"tate"`` for Tate's, with the function of
          ``P``; or ``"ate"`` for the ate pairing, with the function of ``Q`` for ``trace - 1``

        OUTPUT: an element of ``gt_field``: the pairing, raised to exactly ``(p^k - 1) / r``

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:1")
            sage: e = C.pairing(C.g1, C.g2); e.multiplicative_order() == C.r
            True
            sage: C.pairing(2 * C.g1, 3 * C.g2, algorithm="net") == e^6
            True
            sage: C.pairing(0 * C.g1, C.g2)
            1
            sage: C.pairing(C.g2, C.g1)
            Traceback (most recent call last):
            ...
            InputError: P must be a point of the curve that g1 lies on
        """
        parameters = self._pairing_parameters
        setting = setting_of(parameters, kind)
        variants = miller_variants(setting) | net_variants(setting)
        variant = find_variant(algorithm, variants if str(algorithm) in variants else self._variants(kind))
        P, Q = _member(parameters, parameters.g1, P, "P"), _member(parameters, parameters.g2, Q, "Q")
        if P is None or Q is None:
            return absolute(parameters.tower).field.one()
        f = run_traced(variant.loop, setting, P, Q)
        return sage_value(run_traced(exact_value, parameters, f, variant.compressed or 0))

    def algorithms(self) -> dict[str, str]:
        r"""
        Return the names that :meth:`pairing` and :func:`generate` take as ``algorithm``, each with what it does.

        EXAMPLES::

            sage: import pairforge
            sage: {"miller", "net"} <= set(pairforge.curve("bn:1").algorithms())
            True
        """
        return {name: variant.summary for name, variant in self._variants("exact").items()}

    def _variants(self, kind: str) -> dict[str, Variant]:
        setting = setting_of(self._pairing_parameters, kind)
        return miller_variants(setting) | final_variants(self._pairing_parameters) | net_variants(setting)

    def coefficients(self, x: Any) -> list[Any]:
        r"""
        Return the coefficients of a field element over Fp, in the order of the record and of the C bytes.

        INPUT:

        - ``x`` -- a pairing value, or a coordinate of a point of G1 or G2

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:1")
            sage: C.coefficients(C.gt_field.gen()^2)
            [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        """
        for level in getattr(self._parameters, "tower", self._parameters.g1.level).levels:
            if hasattr(x, "parent") and x.parent() is absolute(level).field:
                return list(map(ZZ, absolute(level).coefficients(x)))
        raise InputError(f"{x!r} is in no field of the tower of {self.name}")

    def element(self, coefficients: Any) -> Any:
        r"""
        Return the field element with these coefficients: the inverse of :meth:`coefficients`.

        INPUT:

        - ``coefficients`` -- integers; their number picks the level of the tower

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:1")
            sage: C.element([0, 1])^2 == -1
            True
        """
        level = getattr(self._parameters, "tower", self._parameters.g1.level).subfield(len(coefficients))
        if level is None:
            raise InputError(f"the tower of {self.name} has no level of degree {len(coefficients)}")
        return absolute(level).element(coefficients)

    def untwist(self, Q: Any) -> Any:
        r"""
        Return a point of the twist as a point of the curve over ``gt_field``.

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:1")
            sage: Q = C.untwist(C.g2)
            sage: (C.p * Q).xy() == (Q[0]^C.p, Q[1]^C.p)
            True
        """
        parameters = self._pairing_parameters
        return parameters.twist.untwist(parameters.g2.on_curve(Q, "Q"), parameters.g1.a, parameters.g1.b)

    def compile(self, backend: str = "auto") -> Any:
        r"""
        Generate, build and load this curve's C. It needs make and a C compiler.

        The library is kept in ``$PAIRFORGE_CACHE``, or else in ``~/.cache/pairforge``.

        INPUT:

        - ``backend`` -- ``"auto"`` (default), ``"portable"``, ``"adx"``, ``"ifma"`` or ``"ifma-emulated"``

        OUTPUT: a :class:`CompiledCurve`

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:-311")
            sage: C.compile("portable").pairing(C.g1, C.g2) == C.pairing(C.g1, C.g2)
            True
        """
        # The generator stands on this module, so it is reached through the package's lazy exports.
        return importlib.import_module(__package__).CompiledCurve(self, backend)

    def record(self) -> dict[str, Any]:
        r"""
        Return the curve record, as ``pairforge derive --json`` prints it. It is also a curve file.

        EXAMPLES::

            sage: import pairforge
            sage: record = pairforge.curve("bn:1").record()
            sage: record["p"], record["twist"]["degree"]
            ('0x67', 6)
            sage: pairforge.curve(record).record() == record
            True
        """
        entries = record(self._parameters, self._gt_generator if self.k else None)
        return entries | {"subgroups": subgroup_entries(self._parameters)}

    @cached_property
    @probable_primes()
    def _reference(self) -> ReferencePairing:
        return ReferencePairing(record(self._parameters, None))

    @cached_property
    @probable_primes()
    def _gt_generator(self) -> list[int]:
        parameters = self._pairing_parameters
        value = absolute(parameters.tower).coefficients(self.pairing(self.g1, self.g2))
        expected = self._reference.pairing(parameters.g1.coordinates(self.g1), parameters.g2.coordinates(self.g2))
        require(value == expected, "the pairing of g1 and g2 is not the predicted power of PARI's Tate pairing")
        return value


@routine
def _subgroup_image(parameters: Parameters, group: Group, P: Affine) -> Any:
    return subgroup_test(parameters, group.label)(
        point_operations(group), from_affine(group, P, group.level.constant(1))
    )


def _member(parameters: Parameters, group: Group, point: Any, name: str) -> Affine | None:
    """A point of the group as values, or None for infinity. The test is several times quicker than a multiple by r."""
    point = group.on_curve(point, name)
    if not point:
        return None
    values = group.values(point)
    _, y, z = run_traced(_subgroup_image, parameters, group, values)
    if any(z.values) or not any(y.values):
        raise InputError(f"{name} is on the curve, but not in the subgroup of order r")
    return values


def curve(description: Any) -> Curve:
    r"""
    Derive a curve.

    INPUT:

    - ``description`` -- a catalogue name, ``"family:seed"``, the path of a TOML or JSON curve file, or a
      mapping with the keys of such a file

    OUTPUT: a :class:`Curve`. Unusable input raises :class:`InputError`, and a wrong pin :class:`CheckError`.

    EXAMPLES::

        sage: import pairforge
        sage: pairforge.curve("kss16:2^35-2^32-2^18+2^8+1")
        kss16-339: a kss16 curve with k = 16, p of 339 bits and r of 263 bits
        sage: pairforge.curve("kss16:2^35")
        Traceback (most recent call last):
        ...
        InputError: the seed 34359738368 gives no kss16 curve: it is 18 mod 70, and must be 25 or 45 mod 70
    """
    return description if isinstance(description, Curve) else _derived(_Entries(read_curve(description)))


def curves() -> list[str]:
    r"""
    Return the names in the catalogue.

    EXAMPLES::

        sage: import pairforge
        sage: "bls12-381" in pairforge.curves()
        True
    """
    return list(catalogue())


class _Entries(dict[str, Any]):
    """Pins as a cache key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))


@lru_cache(maxsize=32)
@probable_primes()
def _derived(entries: _Entries) -> Curve:
    pins = Pins(entries)
    result = Curve(derive(pins), entries)
    if pins.get("gt_generator") is not None and result.k:
        pins.expect("gt_generator", result._pairing_parameters.tower.constant(result._gt_generator))
    pins.settle()
    return result
