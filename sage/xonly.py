r"""
Pairings from x-coordinates alone, after Galbraith and Lin.

An x-coordinate fixes a point up to its sign, and so a pairing ``e`` up to inversion. The trace ``e + 1/e`` is the
same for every sign, and is computed here with no square root. The x-coordinate of a point ``Q`` of G2 is ``Q[0]``,
on the twist, and that of the point at infinity is ``Infinity``.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge import xonly
    sage: C = pairforge.curve("bn:1")
    sage: t = xonly.trace(C, C.g1[0], C.g2[0])
    sage: xonly.trace(C, xonly.multiple(C, 5, C.g1[0]), C.g2[0]) == xonly.lucas(t, 5)
    True
"""

import operator
from numbers import Integral
from typing import Any

from sage.all import Infinity, pari
from sage.structure.element import RingElement

from ._curve import curve as _derive
from ._errors import InputError
from .fields._absolute import absolute, probable_primes
from .opcount._value import Value
from .pairings import _xonly, _xonly_steps
from .twists._group import Group

__all__ = ["is_member", "lucas", "miller_function", "multiple", "trace", "y_ratio"]

_KINDS = ("tate", "ate", "weil")


@probable_primes()
def trace(curve: Any, P: Any, Q: Any, kind: str = "tate", algorithm: str = "affine") -> Any:
    r"""
    Return the trace ``e + 1/e`` of a pairing, with no square root.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``P``, ``Q`` -- a point of G1 and one of G2, each as a Sage point or as its x-coordinate
    - ``kind`` -- ``"tate"`` (default) or ``"ate"``, as in :meth:`~pairforge.Curve.pairing`, or ``"weil"``
    - ``algorithm`` -- one of these, which all give the same value:

      - ``"affine"`` (default) -- Lemma 5, on an isomorphic curve if the running point has no ``y``
      - ``"ratio"`` -- Lemmas 2 to 4, which carry ``y_n / y_1`` and use no ``y`` even if it is given
      - ``"jacobian"`` -- Appendix B; not for the Weil pairing
      - ``"endomorphism"`` -- Scott's half-length loop, of Appendix C; for the Tate pairing when ``a = 0``
      - ``"endomorphism-jacobian"`` -- the same loop in Jacobian coordinates

    OUTPUT: an element of the curve's ``gt_field``, in its subfield of index 2

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge import xonly
        sage: C = pairforge.curve("bn:1")
        sage: e = C.pairing(C.g1, C.g2, kind="tate")
        sage: xonly.trace(C, C.g1[0], C.g2[0]) == e + 1/e
        True
        sage: xonly.trace(C, -C.g1, C.g2[0], algorithm="endomorphism") == e + 1/e
        True
        sage: xonly.trace(C, Infinity, C.g2[0], kind="weil")
        2
        sage: xonly.trace(C, 0, C.g2[0])
        Traceback (most recent call last):
        ...
        InputError: P is the x-coordinate of no point of the curve that g1 lies on
    """
    parameters = _derive(curve)._pairing_parameters
    if kind not in _KINDS:
        raise InputError(f"unknown kind of pairing {kind!r}: choose from {', '.join(_KINDS)}")
    choices = _xonly.algorithms(parameters, kind)
    if algorithm not in choices:
        raise InputError(
            f"no algorithm {algorithm!r} for this curve's {kind} pairing: choose from {', '.join(choices)}"
        )
    P, Q = _member(parameters.g1, P, "P"), _member(parameters.g2, Q, "Q")
    field = absolute(parameters.tower)
    if P is None or Q is None:
        return field.field(2)
    return field.element(_xonly.pairing_trace(parameters, kind, algorithm, P, Q).values)


def lucas(t: Any, n: Any) -> Any:
    r"""
    Return the trace of ``e^n`` from the trace of ``e``, by a Lucas ladder.

    INPUT:

    - ``t`` -- ``e + 1/e``, in any ring
    - ``n`` -- an integer

    OUTPUT: ``e^n + e^-n``

    EXAMPLES::

        sage: from pairforge import xonly
        sage: xonly.lucas(polygen(ZZ, "t"), 5)
        t^5 - 5*t^3 + 5*t
        sage: xonly.lucas(2 + 1/2, -3)
        65/8
    """
    if not isinstance(t, RingElement | int):
        raise InputError(f"t must be an element of a ring, such as the result of trace(), not {t!r}")
    return _xonly_steps.lucas(t, _integer(n))


def multiple(curve: Any, n: Any, x: Any, group: str = "g1") -> Any:
    r"""
    Return the x-coordinate of ``n P`` from that of ``P``.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``n`` -- an integer
    - ``x`` -- the x-coordinate of a point ``P`` of the group
    - ``group`` -- ``"g1"`` (default) or ``"g2"``

    OUTPUT: an element of the group's field, or ``Infinity``

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge import xonly
        sage: C = pairforge.curve("bn:1")
        sage: xonly.multiple(C, 12, C.g2[0], "g2") == (12 * C.g2)[0]
        True
        sage: xonly.multiple(C, C.r, C.g1[0])
        +Infinity
    """
    return _multiple(curve, n, x, group)[0]


def y_ratio(curve: Any, n: Any, x: Any, group: str = "g1") -> Any:
    r"""
    Return the y-coordinate of ``n P`` over that of ``P``, which depends on ``x`` alone.

    INPUT: as for :func:`multiple`

    OUTPUT: an element of the group's field, or ``Infinity`` if ``n P`` is the point at infinity

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge import xonly
        sage: C = pairforge.curve("bn:1")
        sage: xonly.y_ratio(C, 12, C.g1[0]) * C.g1[1] == (12 * C.g1)[1]
        True
    """
    return _multiple(curve, n, x, group)[1]


@probable_primes()
def miller_function(curve: Any, n: Any, P: Any, Q: Any, group: str = "g1") -> tuple[Any, Any]:
    r"""
    Return a Miller function's value as two coefficients that depend on the x-coordinates alone.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``n`` -- an integer from 1 to ``r``
    - ``P``, ``Q`` -- finite points of G1 and G2, or their x-coordinates
    - ``group`` -- ``"g1"`` (default) for the function of ``P`` at ``Q``, or ``"g2"`` for that of ``Q`` at ``P``

    OUTPUT: ``(alpha, beta)`` in ``gt_field``. With ``y_Q`` from the untwisted point, the value is
    ``y_P alpha + y_Q beta`` if ``n`` is even or ``r``, and ``alpha + y_P y_Q beta`` otherwise. Lines are monic, and
    the vertical ones are kept.

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge import xonly
        sage: C = pairforge.curve("bn:1")
        sage: Q = C.untwist(C.g2); P = Q.curve()(C.g1)
        sage: alpha, beta = xonly.miller_function(C, 10, C.g1[0], C.g2[0])
        sage: P[1] * alpha + Q[1] * beta == P._miller_(Q, 10)
        True
    """
    parameters, n = _derive(curve)._pairing_parameters, _integer(n)
    label = _group(curve, group).label
    if not 1 <= n <= parameters.r:
        raise InputError(f"n must be from 1 to r, and is {n}")
    P, Q = _member(parameters.g1, P, "P"), _member(parameters.g2, Q, "Q")
    if P is None or Q is None:
        raise InputError("a Miller function needs finite points, and one is the point at infinity")
    alpha, beta = _xonly.miller_form(parameters, n, label, P, Q)
    return absolute(parameters.tower).element(alpha.values), absolute(parameters.tower).element(beta.values)


def is_member(curve: Any, x: Any, group: str = "g1") -> bool:
    r"""
    Return whether ``x`` is the x-coordinate of a point of the group. The other functions refuse any other ``x``.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``x`` -- an element of the group's field, an integer from 0 to ``p - 1``, or ``Infinity``
    - ``group`` -- ``"g1"`` (default) or ``"g2"``

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge import xonly
        sage: C = pairforge.curve("bn:1")
        sage: sum(xonly.is_member(C, x) for x in range(C.p)) == (C.r - 1) / 2
        True
    """
    chosen = _group(curve, group)
    return x is Infinity or _objection(chosen, _field_element(chosen, x, "x")) is None


def _group(curve: Any, label: str) -> Group:
    if label not in ("g1", "g2"):
        raise InputError(f"unknown group {label!r}: choose from g1, g2")
    return _derive(curve)._parameters.g1 if label == "g1" else _derive(curve)._pairing_parameters.g2


def _integer(n: Any) -> int:
    try:
        return operator.index(n)
    except TypeError:
        raise InputError(f"n must be an integer, not {n!r}") from None


def _field_element(group: Group, x: Any, name: str) -> Any:
    field, p = absolute(group.level).field, group.level.p
    other = x.parent() if isinstance(x, RingElement) else None
    if other is not None and other.characteristic() == p and hasattr(other, "degree") and other.is_finite():
        if other.degree() == 1:
            return field(int(x))
        if list(other.modulus()) == list(field.modulus()):
            return field(x.polynomial().list())
    elif isinstance(x, Integral) and 0 <= int(x) < p:
        return field(int(x))
    raise InputError(f"{name} must be an element of the field of {group.label}, or an integer from 0 to p - 1")


def _objection(group: Group, x: Any) -> str | None:
    """Why ``x`` belongs to no point of the group, if it does not. No square root is taken."""
    a, b = group.curve.a4(), group.curve.a6()
    g = x**3 + a * x + b
    if not g.is_square():
        return f"no point of the curve that {group.label} lies on"
    if not g or len(pari.ellinit([a * g**2, b * g**3]).ellmul([g * x, g**2], group.r)) != 1:
        return "a point of the curve that is not in the subgroup of order r"
    return None


def _member(group: Group, given: Any, name: str) -> Any:
    """A point or an ``x`` of the group, for formulas to run on. Infinity is None."""
    if given is Infinity:
        return None
    if hasattr(given, "curve"):
        point = group.member(given, name)
        return group.values(point) if point else None
    x = _field_element(group, given, name)
    if objection := _objection(group, x):
        raise InputError(f"{name} is the x-coordinate of {objection}")
    return Value.from_sage(group.level, x)


@probable_primes()
def _multiple(curve: Any, n: Any, x: Any, label: str) -> tuple[Any, ...]:
    group = _group(curve, label)
    n, point = _integer(n) % group.r, _member(group, x, "x")
    if not n or point is None:
        return Infinity, Infinity
    return tuple(absolute(group.level).element(c.values) for c in _xonly.multiple(group, n, _xonly.abscissa(point)))
