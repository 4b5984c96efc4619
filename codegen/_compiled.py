"""A curve's own C library, built on request and called with Sage values."""

from __future__ import annotations

import ctypes
import hashlib
import json
import operator
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from .. import _curve
from .._errors import InputError
from ..fields._absolute import absolute
from ..twists._group import Group
from ._entries import groups_of
from ._generate import library_files
from ._toolchain import build_library, cache_entry, require_backend

_PREFIX = "pf"


@cache
def _generator_digest() -> str:
    """Changes with any file of pairforge, so that a cached library is never stale."""
    digest = hashlib.sha256()
    for folder in (Path(_curve.__file__).parent, Path(__file__).parent):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".in"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


class CompiledCurve:
    r"""
    A curve's generated C, loaded into Sage. Get one from :meth:`Curve.compile`.

    Its methods take and return the same Sage values as the curve's, so pairings are exact and not to ``c_power``.
    ``backend`` is the name of the back end in use.

    EXAMPLES::

        sage: import pairforge
        sage: pairforge.curve("bn:-311").compile("portable")
        bn-39, compiled for portable
    """

    def __init__(self, curve: _curve.Curve, backend: str) -> None:
        require_backend(backend)
        path = cache_entry(_generator_digest(), json.dumps(curve.record()), backend)
        if not path.exists():
            build_library(library_files(curve, _PREFIX), _PREFIX, backend, path)
        self._curve, self._library = curve, ctypes.CDLL(str(path))
        if not self._library.pf_backend_runs():
            raise InputError(f"this CPU cannot run the {backend} back end")
        self._library.pf_backend.restype = ctypes.c_char_p
        self.backend = self._library.pf_backend().decode()
        self._bytes, self._word_bytes = -(-curve.p.nbits() // 8), 8 * -(-curve.p.nbits() // 64)

    def __repr__(self) -> str:
        return f"{self._curve.name}, compiled for {self.backend}"

    def _call(self, name: str, *arguments: Any) -> int:
        converted = [ctypes.c_size_t(x) if isinstance(x, int) else x for x in arguments]
        return getattr(self._library, f"{_PREFIX}_{name}")(*converted)

    def _new(self, coefficients: int) -> Any:
        return (ctypes.c_uint64 * (coefficients * self._word_bytes // 8))()

    def _load(self, kind: str, coefficients: list[int], name: str) -> Any:
        data, out = b"".join(c.to_bytes(self._bytes) for c in coefficients), self._new(len(coefficients))
        if self._call(f"{kind}_from_bytes", out, data, len(data)):
            raise InputError(f"{name} is not in the subgroup of order r")
        return out

    def _coefficients(self, kind: str, value: Any, count: int) -> list[int]:
        data = ctypes.create_string_buffer(count * self._bytes)
        self._call(f"{kind}_to_bytes", data, value)
        return [int.from_bytes(data.raw[i : i + self._bytes]) for i in range(0, len(data), self._bytes)]

    def _point(self, group: Group, point: Any, name: str) -> Any:
        point = group.on_curve(point, name)
        x, y = group.coordinates(point)
        if point and not any(x + y):
            raise InputError(f"{name} is not in the subgroup of order r")
        return self._load(group.label, x + y, name)

    def _scalar(self, n: Any) -> tuple[bytes, int]:
        if not hasattr(n, "__index__"):
            raise InputError(f"the scalar must be an integer, not {n!r}")
        size = -(-self._curve.r.nbits() // 8)
        return (operator.index(n) % int(self._curve.r)).to_bytes(size), size

    def _power(self, value: Any, n: Any) -> Any:
        parameters = self._curve._pairing_parameters
        self._call("gt_pow", value, value, *self._scalar(n))
        return absolute(parameters.tower).element(self._coefficients("gt", value, parameters.k))

    def _pairings(self, function: str, pairs: Iterable[Any], outputs: int | None = None) -> list[Any]:
        parameters = self._curve._pairing_parameters
        loaded = [(self._point(parameters.g1, P, "P"), self._point(parameters.g2, Q, "Q")) for P, Q in pairs]
        ps, qs = (b"".join(bytes(pair[side]) for pair in loaded) for side in (0, 1))
        count, one = len(loaded) if outputs is None else outputs, self._new(parameters.k)
        out = self._new(parameters.k * count)
        self._call(function, out, ps, qs, len(loaded))
        values = [type(one).from_buffer(out, i * ctypes.sizeof(one)) for i in range(count)]
        return [self._power(value, pow(parameters.hard_part.power, -1, parameters.r)) for value in values]

    def pairing(self, P: Any, Q: Any, algorithm: str = "miller") -> Any:
        r"""
        Return the exact pairing of ``P`` and ``Q``.

        INPUT:

        - ``P``, ``Q`` -- multiples of ``g1`` and of ``g2``
        - ``algorithm`` -- ``"miller"`` (default) or ``"net"``

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:-311")
            sage: C.compile("portable").pairing(3 * C.g1, C.g2, "net") == C.pairing(C.g1, C.g2)^3
            True
        """
        functions = {"miller": "pairing", "net": "pairing_net"}
        if algorithm not in functions:
            raise InputError(f"unknown algorithm {algorithm!r}: a compiled curve has miller and net")
        return self._pairings(functions[algorithm], [(P, Q)])[0]

    def pairing_product(self, pairs: Iterable[Any]) -> Any:
        r"""
        Return the product of the pairings of several pairs ``(P, Q)``.

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:-311")
            sage: C.compile("portable").pairing_product([(5 * C.g1, C.g2), (-C.g1, 5 * C.g2)])
            1
        """
        return self._pairings("pairing_product", pairs, 1)[0]

    def pairing_batch(self, pairs: Iterable[Any]) -> list[Any]:
        r"""
        Return the list of the pairings of several pairs ``(P, Q)``.

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:-311")
            sage: e = C.pairing(C.g1, C.g2)
            sage: C.compile("portable").pairing_batch([(n * C.g1, C.g2) for n in range(3)]) == [1, e, e^2]
            True
        """
        return self._pairings("pairing_batch", pairs)

    def multiply(self, n: Any, point: Any) -> Any:
        r"""
        Return ``n`` times a point of G1 or G2.

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:-311")
            sage: C.compile("portable").multiply(-7, C.g2) == -7 * C.g2
            True
        """
        groups = groups_of(self._curve._parameters)
        group = next((group for group in groups if _lies_on(group, point)), None)
        if group is None:
            raise InputError(f"the point must be in {' or '.join(group.label.upper() for group in groups)}")
        loaded = self._point(group, point, "the point")
        self._call(f"{group.label}_mul", loaded, loaded, *self._scalar(n))
        degree = group.level.dimension
        xy = self._coefficients(group.label, loaded, 2 * degree)
        return group.point(xy[:degree], xy[degree:]) if any(xy) else group.curve(0)

    def power(self, value: Any, n: Any) -> Any:
        r"""
        Return a pairing value to the power ``n``.

        EXAMPLES::

            sage: import pairforge
            sage: C = pairforge.curve("bn:-311")
            sage: e = C.pairing(C.g1, C.g2)
            sage: C.compile("portable").power(e, 10^30) == e^(10^30)
            True
        """
        field = absolute(self._curve._pairing_parameters.tower)
        if value not in field.field:
            raise InputError("the value must be in gt_field")
        return self._power(self._load("gt", field.coefficients(value), "the value"), n)


def _lies_on(group: Group, point: Any) -> bool:
    try:
        group.on_curve(point, "the point")
    except InputError:
        return False
    return True
