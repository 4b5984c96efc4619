"""The powers of ``p`` modulo ``r``, the ate pairings that they give, and good vectors."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sage.all import ZZ

from ._curve import curve as derive_curve
from ._errors import InputError
from ._members import integer
from .families._family import FAMILIES, RING, Family
from .families._vector import family_vector
from .fields._absolute import absolute, probable_primes
from .opcount._value import sage_value
from .pairings._final import exact_value
from .pairings._miller import miller_loop
from .pairings._setting import Term, setting_of
from .twists._expansions import is_good, powers_of_p
from .twists._parameters import PairingParameters


def _family(source: Any) -> Family | None:
    return source if isinstance(source, Family) else FAMILIES.get(source) if isinstance(source, str) else None


def power_table(source: Any) -> dict[int, Any]:
    r"""
    Return ``T_i = p^i mod r`` for ``i`` from 1 to ``k - 1``.

    INPUT:

    - ``source`` -- any CURVE; or a :class:`~pairforge.Family` or its name, for remainders in ``Q[u]``

    EXAMPLES::

        sage: from pairforge.multiplication import power_table
        sage: list(power_table("bn:1").values())
        [6, 36, 22, 35, 16, 96, 91, 61, 75, 62, 81]
        sage: power_table("bls12")[5]
        u^3 - u
    """
    family = _family(source)
    if family is not None:
        return {i: (family.trace - 1) ** i % family.r for i in range(1, family.k)}
    parameters = derive_curve(source)._pairing_parameters
    return {i: ZZ(T) for i, T in powers_of_p(parameters.p, parameters.r, parameters.k).items()}


def smallest_power(source: Any, negative_seed: bool = False) -> tuple[int, Any]:
    r"""
    Return ``n`` and ``T_n``, the least entry of :func:`power_table`.

    INPUT:

    - ``source`` -- any CURVE; or a family, for the entry that is least and positive at every large seed
    - ``negative_seed`` -- for a family, whether its seeds are negative (default: ``False``)

    EXAMPLES::

        sage: from pairforge.multiplication import smallest_power
        sage: smallest_power("cp16-318")
        (14, 1108101562368)
        sage: smallest_power("bls24"), smallest_power("bls24", negative_seed=True)
        ((1, u), (13, -u))
    """
    table, family = power_table(source), _family(source)
    if family is None:
        return min(table.items(), key=lambda item: item[1])

    def growth(f: Any) -> tuple[int, list[Any]]:
        return f.degree(), f(-RING.gen() if negative_seed else RING.gen()).list()[::-1]

    positive = {i: T if growth(T)[1][0] > 0 else T + family.r for i, T in table.items()}
    return min(positive.items(), key=lambda item: growth(item[1]))


def is_good_vector(source: Any, vector: Any = None) -> bool:
    r"""
    Return whether a vector suits Method 2: one coefficient is large, and the others are 0, 1 or -1.

    INPUT:

    - ``source`` -- any CURVE, or a family
    - ``vector`` -- coefficients with ``sum(c[i] p^i) = 0`` modulo ``r`` (default: the optimal ate vector)

    EXAMPLES::

        sage: from pairforge.multiplication import is_good_vector
        sage: [is_good_vector(source) for source in ("bn", "bls12-381", "kss16", "cp16-318")]
        [True, True, False, False]
        sage: is_good_vector("bn:1", [7, 1, -1, 1])
        Traceback (most recent call last):
        ...
        InputError: the vector's sum(c[i] p^i) is not 0 modulo r
    """
    family = _family(source)
    owner = family or derive_curve(source)._pairing_parameters
    if vector is None:
        return is_good(family_vector(owner) if isinstance(owner, Family) else owner.vector or ())
    try:
        coefficients = [(RING if family else ZZ)(c) for c in vector]
    except (TypeError, ValueError):
        raise InputError(f"the vector must be a list of {'polynomials in u' if family else 'integers'}") from None
    if sum(c * owner.p**i for i, c in enumerate(coefficients)) % owner.r:
        raise InputError("the vector's sum(c[i] p^i) is not 0 modulo r")
    return is_good(coefficients)


@probable_primes()
def ate_pairing(curve: Any, P: Any, Q: Any, i: Any = None, twisted: bool = False) -> Any:
    r"""
    Return the ate_i pairing of Zhao, Zhang and Huang, or its twisted form.

    INPUT:

    - ``curve`` -- any CURVE
    - ``P``, ``Q`` -- points of G1 and G2
    - ``i`` -- which power to use (default: the one with the shortest loop)
    - ``twisted`` -- whether to take Miller's function of ``P`` for ``T_(e i)``, where ``e`` is ``k`` over the twist's
      degree, in place of that of ``Q`` for ``T_i`` (default: ``False``)

    OUTPUT: the function's value at the other point, to the ``(p^k - 1) / r``

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.multiplication import ate_pairing
        sage: C = pairforge.curve("bn:5")
        sage: ate_pairing(C, C.g1, C.g2, 1) == C.pairing(C.g1, C.g2, kind="ate")
        True
        sage: e = ate_pairing(C, C.g1, C.g2, twisted=True)
        sage: e != 1 and ate_pairing(C, 2 * C.g1, 3 * C.g2, twisted=True) == e^6
        True
    """
    derived = derive_curve(curve)
    parameters = derived._pairing_parameters
    e = parameters.twist.level.dimension if twisted else 1
    loops = {n // e: int(T) for n, T in power_table(derived).items() if n % e == 0}
    i = min(loops, key=loops.__getitem__) if i is None else integer(i, "i")
    if i not in loops:
        raise InputError(f"i must be from 1 to {max(loops)}")
    P, Q = parameters.g1.member(P, "P"), parameters.g2.member(Q, "Q")
    return miller_value(parameters, loops[i], P, Q, bool(twisted))


def miller_value(parameters: PairingParameters, n: int, P: Any, Q: Any, of_P: bool) -> Any:
    """Miller's function for ``n`` of one point, at the other, to the ``(p^k - 1) / r``."""
    if not P or not Q:
        return absolute(parameters.tower).field.one()
    cache, key = parameters.tower.cache, ("one-term setting", n, of_P)
    if key not in cache:
        # The term that would close the sum adds only a vertical line.
        cache[key] = replace(setting_of(parameters, "tate" if of_P else "ate"), terms=(Term(n, 0),))
    f = miller_loop(cache[key], parameters.g1.values(P), parameters.g2.values(Q))
    return sage_value(exact_value(parameters, f))
