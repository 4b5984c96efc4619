r"""
Operation counts, read off the traced formulas, and their cost under a user's own ratios.

EXAMPLES::

    sage: from pairforge import costs
    sage: loop = costs.formulas("kss16-339")["miller-loop", "miller-pseudo-sparse"].count()
    sage: loop.mul + loop.sqr < 7209, loop.inv
    (True, 41)
"""

from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from ._curve import Curve
from ._curve import curve as derive_curve
from ._errors import InputError
from ._kernels import listed_kernels
from ._user_formula import Formula, level_of
from .fields._absolute import probable_primes
from .opcount._count import Counts, Ratios

__all__ = ["Counts", "Formula", "Ratios", "break_even", "formulas", "opcount"]


def formulas(curve: Any) -> dict[tuple[str, str], Formula]:
    r"""
    Return the project's formulas for a curve.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes

    OUTPUT: a dictionary from the names of a kernel and of a variant to a :class:`Formula`

    EXAMPLES::

        sage: from pairforge.costs import formulas
        sage: ours = formulas("bn254")
        sage: [ours["sparse-product", variant].count_at(2)[0].mul for variant in ("sparse", "pseudo-sparse")]
        [13, 10]
    """
    return dict(_formulas(derive_curve(curve)))


@lru_cache(maxsize=8)
@probable_primes()
def _formulas(curve: Curve) -> dict[tuple[str, str], Formula]:
    listed = list(listed_kernels(curve._parameters))
    order = list(dict.fromkeys(kernel for kernel, *_ in listed))
    return {
        (kernel, variant): Formula._of(curve, f"{kernel} ({variant})", formula, pattern)
        for kernel, variant, formula, pattern in sorted(listed, key=lambda entry: order.index(entry[0]))
    }


def opcount(curve: Any, kernels: Any = (), degree: int = 1, ratios: Ratios | None = None) -> list[dict[str, Any]]:
    r"""
    Return the rows of ``pairforge opcount --json``.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``kernels`` -- the start of a kernel's name, or a list of those (default: all kernels)
    - ``degree`` -- the degree over Fp of the level to count in (default: 1)
    - ``ratios`` -- :class:`Ratios`, to give each row a cost (default: none)

    OUTPUT: dictionaries with ``kernel``, ``variant`` and the five :class:`Counts`.

    - Above Fp they have ``degree``, and under ``fp`` the counts that remain: see :meth:`Formula.count_at`.
    - With ratios they have ``cost``, and ``word_cost``: the cost times the square of the number of 64-bit words
      in ``p``, by which curves of different sizes compare. An affine loop also has its :func:`break_even`.

    EXAMPLES::

        sage: from pairforge.costs import Ratios, opcount
        sage: opcount("bn254", "fp2-square")[0]
        {'add': 3, 'inv': 0, 'kernel': 'fp2-square', 'mul': 2, 'red': 2, 'sqr': 0, 'variant': 'lazy'}
        sage: min(opcount("bn254", "miller-loop", ratios=Ratios(inv=10)), key=lambda row: row["cost"])["variant"]
        'miller-pseudo-sparse'
    """
    derived = derive_curve(curve)
    is_above_fp = level_of(derived, degree).below is not None
    words = -(-int(derived.p).bit_length() // 64)
    rows = []
    for (kernel, variant), formula in _selected(derived, kernels).items():
        counts, rest = formula.count_at(degree)
        row: dict[str, Any] = {"kernel": kernel, "variant": variant, **asdict(counts)}
        if is_above_fp:
            row |= {"degree": int(degree), "fp": asdict(rest)}
        if ratios is not None:
            cost = _checked(ratios).cost(formula.count())
            row |= {"cost": round(cost, 3), "word_cost": round(cost * words**2, 3)}
            if kernel == "miller-loop" and formula.count().inv:
                row["break_even"] = round(break_even(derived, ratios, variant), 3)
        rows.append(row)
    return rows


def _selected(curve: Curve, kernels: Any) -> dict[tuple[str, str], Formula]:
    found = _formulas(curve)
    names = list(dict.fromkeys(kernel for kernel, _ in found))
    starts = tuple(kernels) if isinstance(kernels, list | tuple) else (kernels,)
    for start in starts:
        if not isinstance(start, str) or not any(name.startswith(start) for name in names):
            raise InputError(f"{curve.name} has no kernel {start!r}: choose from {', '.join(names)}")
    return {key: formula for key, formula in found.items() if key[0].startswith(starts or "")}


def _checked(ratios: Any) -> Ratios:
    if not isinstance(ratios, Ratios):
        raise InputError(f"ratios must be given as Ratios(mul=..., sqr=..., ...), not as {ratios!r}")
    return ratios


def break_even(curve: Any, ratios: Ratios | None = None, variant: str = "miller-affine") -> float:
    r"""
    Return the ratio of an inversion to a reduced product below which an affine loop is the cheaper.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``ratios`` -- the :class:`Ratios` of the other operations (default: theirs)
    - ``variant`` -- ``"miller-affine"`` (default) or ``"miller-pseudo-sparse"``

    OUTPUT: the ratio in Fp at which it costs as much as the cheapest loop with no inversion

    EXAMPLES:

    With the ratios that Grewal et al. measured on ARM::

        sage: from pairforge.costs import Ratios, break_even
        sage: 8 < break_even("bn254-nogami", Ratios(mul=5, sqr=5, red=10, add=1)) < 16
        True
    """
    derived, free = derive_curve(curve), replace(_checked(Ratios() if ratios is None else ratios), inv=0)
    loops = {name: formula.count() for (_, name), formula in _selected(derived, "miller-loop").items()}
    affine = [name for name, counts in loops.items() if counts.inv]
    if variant not in affine:
        raise InputError(f"{variant!r} is no loop with inversions on this curve: choose from {', '.join(affine)}")
    rival = min(free.cost(counts) for counts in loops.values() if not counts.inv)
    return (rival - free.cost(loops[variant])) / loops[variant].inv / (free.mul + free.red)
