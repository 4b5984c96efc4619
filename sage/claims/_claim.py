"""A claim, and the result of checking it."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._curve import curve
from .._errors import CheckError, InputError
from ..fields._absolute import probable_primes
from . import _display
from ._findings import NOT_CHECKABLE, VERDICTS, Check, Finding


@dataclass(frozen=True, repr=False, eq=False)
class Claim:
    r"""
    Something that a paper says, with the means to check it. Calling it runs the check, as :func:`~pairforge.verify`.

    Its attributes are ``id``, ``location``, ``statement``, ``method`` and ``repair``; ``recorded``, the verdict that
    is expected; ``printed`` and ``repaired``, the two forms of its formula, or ``None``; and ``inputs``.

    EXAMPLES::

        sage: import pairforge
        sage: claim = pairforge.claims.khandaker.equation_2b
        sage: claim.recorded, claim().verdict
        ('fails-as-printed', 'fails-as-printed')
        sage: claim.printed(25), claim.repaired(25)
        (30521328250/12251, 2491537)
    """

    id: str
    location: str
    statement: str
    recorded: str
    method: str
    repair: str
    printed: Any
    repaired: Any
    _check: Callable[..., object]
    # Only our own text holds mathematics between dollars. A user's is shown as it is.
    _is_ours: bool

    @property
    def inputs(self) -> dict[str, Any]:
        """What a reader can replace, such as ``curve``, ``P`` and ``Q``, with the defaults."""
        return {x.name: x.default for x in list(inspect.signature(self._check).parameters.values())[1:]}

    def __call__(self, **inputs: Any) -> Result:
        if unknown := sorted(inputs.keys() - self.inputs.keys()):
            known = f"its inputs are {', '.join(self.inputs)}" if self.inputs else "it takes none"
            raise InputError(f"{self.id} has no input {unknown[0]}: {known}")
        check, error = Check(), ""
        with probable_primes():
            arguments = _resolved(self.inputs | {name: x for name, x in inputs.items() if x is not None})
            try:
                self._check(check, **arguments)
            except Exception as caught:
                # One of our own checks must not end a run of them all. A user needs the traceback of theirs.
                is_reported = self._is_ours or isinstance(caught, CheckError | ArithmeticError)
                if isinstance(caught, InputError) or not is_reported:
                    raise
                error = str(caught) or type(caught).__name__
        verdict = NOT_CHECKABLE if error else check.verdict
        shown = {name: x for name, x in arguments.items() if name in inputs or name == "curve"}
        return Result(self, verdict, tuple(check.evidence), error, inputs, shown)

    def __repr__(self) -> str:
        return _display.text(self)

    def _repr_html_(self) -> str:
        return _display.html(self)

    def _repr_latex_(self) -> str:
        return _display.latex(self)


def _resolved(inputs: dict[str, Any]) -> dict[str, Any]:
    """Derive ``curve``, and take ``P`` and ``Q`` beside it from its groups."""
    if inputs.get("curve") is None:
        return inputs
    C = curve(inputs["curve"])
    resolved = inputs | {"curve": C}
    for name, multiple in (("P", 5), ("Q", 7)):
        if name in inputs:
            group = C._parameters.g1 if name == "P" else C._pairing_parameters.g2
            given = inputs[name]
            resolved[name] = multiple * group.generator if given is None else group.member(given, name)
            if not resolved[name]:
                raise InputError(f"{name} must not be the point at infinity")
    return resolved


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    r"""
    What checking a claim found. It shows itself as text in a terminal, and typeset in Jupyter.

    It has the attributes of its ``claim``; ``verdict``, as computed; ``evidence``, a list of what was tested; and
    ``error``, which says why the check stopped, if it did.

    EXAMPLES::

        sage: import pairforge
        sage: result = pairforge.verify("khandaker.equation-2b")
        sage: result.verdict, result.method, result.as_recorded
        ('fails-as-printed', 'exhaustive', True)
    """

    claim: Claim
    verdict: str
    evidence: tuple[Finding, ...]
    error: str
    _given: dict[str, Any]
    _shown: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name not in _SHARED:
            raise AttributeError(f"a result has no attribute {name!r}")
        return getattr(self.claim, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_SHARED]

    @property
    def as_recorded(self) -> bool:
        """Whether the verdict is the recorded one, and the repair passed its tests."""
        repair_works = all(f.passed is not False for f in self.evidence if f.form != "printed")
        return self.verdict == self.claim.recorded and repair_works and not self.error

    @property
    def witness(self) -> dict[str, Any]:
        """The values at which the printed form first failed. It is empty if there are none."""
        return next((f.values for f in self.evidence if f.form == "printed" and f.passed is False and f.values), {})

    def rerun(self, **inputs: Any) -> Result:
        r"""
        Check the claim again, with some of its ``inputs`` replaced.

        EXAMPLES::

            sage: import pairforge
            sage: pairforge.verify("grewal.equation-2", curve="bn:1").rerun(curve="bn:-2").verdict
            'holds'
        """
        # Points belong to their curve.
        kept = {name: x for name, x in self._given.items() if not ("curve" in inputs and name in ("P", "Q"))}
        return self.claim(**(kept | inputs))

    def __repr__(self) -> str:
        return _display.text(self.claim, self)

    def _repr_html_(self) -> str:
        return _display.html(self.claim, self)

    def _repr_latex_(self) -> str:
        return _display.latex(self.claim, self)


_SHARED = ("id", "location", "statement", "recorded", "method", "repair", "printed", "repaired", "inputs")


class Table(tuple[Any, ...]):
    """Claims or results, shown one to a line. An id is an index too."""

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        return {item.id: item for item in self}[key]

    def _ipython_key_completions_(self) -> list[str]:
        return [item.id for item in self]

    def rows(self) -> list[list[str]]:
        def outcome(item: Any) -> str:
            if isinstance(item, Claim):
                return item.recorded
            return item.verdict if item.as_recorded else f"{item.verdict} (NOT AS RECORDED)"

        return [["id", "location", "verdict", "method"], *([x.id, x.location, outcome(x), x.method] for x in self)]

    def summary(self) -> str:
        counts = Counter(x.recorded if isinstance(x, Claim) else x.verdict for x in self)
        verdicts = ", ".join(f"{verdict}: {counts[verdict]}" for verdict in VERDICTS if counts[verdict])
        return f"{len(self)} claim{'' if len(self) == 1 else 's'} ({verdicts})"

    def __repr__(self) -> str:
        return _display.text_table(self.rows())

    def _repr_html_(self) -> str:
        return _display.html_table(self.rows())
