"""The registry: declaring claims, finding them and running them."""

from __future__ import annotations

import difflib
import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from .._errors import InputError
from ._claim import Claim, Table
from ._findings import HOLDS, METHODS, VERDICTS

PAPERS = {
    "cai": ("Cai, Hu, Yao and Zhao", "The Elliptic Net Algorithm Revisited"),
    "galbraith-lin": ("Galbraith and Lin", "Computing Pairings Using x-Coordinates Only"),
    "grewal": (
        "Grewal, Azarderakhsh, Longa, Hu and Jao",
        "Efficient Implementation of Bilinear Pairings on ARM Processors",
    ),
    "kanayama": ("Kanayama, Teruya and Okamoto", "Scalar Multiplication on Pairing Friendly Elliptic Curves"),
    "khandaker": (
        "Khandaker, Nanjo, Ghammam, Duquesne, Nogami and Kodera",
        "Efficient Optimal Ate Pairing at 128-bit Security Level",
    ),
}
_CLAIMS: dict[str, Claim] = {}
_PLACES = "section|equation|algorithm|theorem|lemma|proposition|corollary|property|example|remark|table|appendix"

Declaration = Callable[[Callable[..., object]], Claim]


def claim(
    id: str,
    statement: str,
    verdict: str,
    method: str,
    *,
    location: str = "",
    repair: str = "",
    printed: Any = None,
    repaired: Any = None,
) -> Declaration:
    """Declare a claim of one of our papers. Its texts hold mathematics between dollars."""
    if id in _CLAIMS:
        raise InputError(f"the claim {id} is declared twice")
    return _declaration(id, location, statement, verdict, method, repair, printed, repaired, is_ours=True)


def register(
    id: str,
    statement: str,
    verdict: str = HOLDS,
    method: str = "sampled",
    *,
    location: str = "",
    repair: str = "",
    printed: Any = None,
    repaired: Any = None,
) -> Declaration:
    r"""
    Return a decorator that adds a claim of your own to the registry, for this session.

    INPUT:

    - ``id`` -- a short name for the paper, a dot and the place; registering it again replaces the claim
    - ``statement``, ``location``, ``repair`` -- plain text
    - ``verdict`` -- the one you expect (default: ``"holds"``)
    - ``method`` -- how the check works (default: ``"sampled"``)
    - ``printed``, ``repaired`` -- the two forms of the formula, for a reader to play with

    The decorated function takes a :class:`Check`, and then the inputs that a reader may replace, each with a
    default. An input named ``curve`` arrives derived. Beside it, ``P=None`` and ``Q=None`` arrive as points of
    G1 and G2.

    OUTPUT: the decorator returns the :class:`Claim`

    EXAMPLES::

        sage: import pairforge
        sage: @pairforge.claims.register("mine.lemma-1", "Negating P inverts the pairing.")
        ....: def lemma(check, curve="bn:1", P=None, Q=None):
        ....:     check.equal(curve.pairing(-P, Q), 1 / curve.pairing(P, Q), "at one pair of points")
        sage: pairforge.verify("mine.lemma-1", curve="bls12:4").verdict
        'holds'
    """
    if isinstance(id, str) and id.partition(".")[0] in PAPERS:
        raise InputError(f"{id} belongs to a paper that pairforge checks: give yours another short name")
    return _declaration(id, location, statement, verdict, method, repair, printed, repaired, is_ours=False)


def _declaration(
    id: str, location: str, statement: str, verdict: str, method: str, repair: str, *forms: Any, is_ours: bool
) -> Declaration:
    if not isinstance(id, str) or not re.fullmatch(r"[a-z][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+", id):
        raise InputError(f"an id is a paper's short name, a dot and a place, such as smith.lemma-2, not {id!r}")
    for name, value, allowed in (("verdict", verdict, VERDICTS), ("method", method, METHODS)):
        if value not in allowed:
            raise InputError(f"the {name} must be one of {', '.join(allowed)}, not {value!r}")
    if not all(isinstance(text, str) for text in (location, statement, repair)):
        raise InputError("the statement, the location and the repair must be strings")
    printed, repaired = forms

    def declare(check: Callable[..., object]) -> Claim:
        parameters = list(inspect.signature(check).parameters.values()) if callable(check) else []
        if not parameters or any(x.default is x.empty for x in parameters[1:]):
            raise InputError("a check is a function of a Check, and of inputs that all have defaults")
        texts = (location or _location(id), " ".join(statement.split()), verdict, method, " ".join(repair.split()))
        _CLAIMS[id] = Claim(id, *texts, printed, repaired, check, is_ours)
        return _CLAIMS[id]

    return declare


def _location(id: str) -> str:
    """``paper.section-4.1-addition`` is at Section 4.1."""
    place = id.partition(".")[2]
    found = re.match(rf"({_PLACES})-(\d+[a-z]?(?:\.\d+)*|[a-z](?:\.\d+)*)(-|$)", place)
    if not found:
        return place.replace("-", " ").capitalize()
    kind, number = found[1].capitalize(), found[2].capitalize()
    return f"{kind} ({number})" if kind == "Equation" else f"{kind} {number}"


@cache
def _load(paper: str) -> None:
    package = importlib.import_module(f"{__package__}.{paper.replace('-', '_')}")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")


def _starting_with(prefix: str) -> list[Claim]:
    for paper in PAPERS:
        if f"{paper}.".startswith(prefix) or prefix.startswith(f"{paper}."):
            _load(paper)
    return [claim for id, claim in _CLAIMS.items() if id.startswith(prefix)]


def _order(claim: Claim) -> list[Any]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", claim.id))]


def find(*prefixes: str) -> Table:
    r"""
    List the claims whose ids start with any of the prefixes, or all of them, without checking any.

    OUTPUT: a tuple of :class:`Claim`, which prints as a table of the recorded verdicts and takes an id as an index

    EXAMPLES::

        sage: import pairforge
        sage: pairforge.claims.find("khandaker.equation-2b")
        id                     location       verdict           method
        khandaker.equation-2b  Equation (2b)  fails-as-printed  exhaustive
        sage: pairforge.claims.find("khandaker.equation2b")
        Traceback (most recent call last):
        ...
        InputError: no claim's id starts with 'khandaker.equation2b'; the nearest: khandaker.equation-2b...
    """
    found: set[Claim] = set()
    for prefix in prefixes or ("",):
        if not isinstance(prefix, str):
            raise InputError(f"an id is a string, such as 'cai.theorem-4', not {prefix!r}")
        matches = _starting_with(re.sub(r"[_ ]", "-", prefix.strip().lower()))
        if not matches:
            near = difflib.get_close_matches(prefix.lower(), [*PAPERS, *(claim.id for claim in _starting_with(""))])
            hint = f"the nearest: {', '.join(near)}" if near else f"the papers are {', '.join(PAPERS)}"
            raise InputError(f"no claim's id starts with {prefix!r}; {hint}")
        found.update(matches)
    return Table(sorted(found, key=_order))


def verify(*ids: str, **inputs: Any) -> Any:
    r"""
    Check claims of the papers.

    INPUT:

    - ``ids`` -- the id of one claim; or prefixes of ids, such as a paper's short name; or nothing, for all claims
    - ``inputs`` -- replacements for one claim's ``inputs``, such as ``curve``, ``P`` and ``Q``

    OUTPUT: a :class:`~pairforge.claims.Result` for an id, and a tuple of them for prefixes

    EXAMPLES::

        sage: import pairforge
        sage: pairforge.verify("khandaker.equation-2b").verdict
        'fails-as-printed'
        sage: C = pairforge.curve("bn:1")
        sage: pairforge.verify("grewal.equation-2", curve=C, P=3 * C.g1).verdict
        'holds'
    """
    claims = find(*ids)
    if len(ids) == 1 and claims[0].id == re.sub(r"[_ ]", "-", ids[0].strip().lower()):
        return claims[0](**inputs)
    if inputs and len(claims) > 1:
        raise InputError(f"{len(claims)} claims match, and inputs are for one, such as {claims[0].id}")
    return Table(claim(**inputs) for claim in claims)


def attributes(paper: str) -> tuple[Callable[[str], Claim], Callable[[], list[str]]]:
    """``__getattr__`` and ``__dir__`` for a paper's package, so that its claims complete with the tab key."""

    def named() -> dict[str, Claim]:
        return {re.sub(r"\W", "_", claim.id[len(paper) + 1 :]): claim for claim in _starting_with(f"{paper}.")}

    def get(name: str) -> Claim:
        if name.startswith("_") or name not in named():
            raise AttributeError(f"{paper} has no claim {name!r}")
        return named()[name]

    return get, lambda: list(named())
