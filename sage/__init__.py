r"""
From a pairing-friendly curve's seed to proved formulas and fast C.

The names in ``__all__`` are the public interface. Modules whose names start with an underscore are private.

EXAMPLES::

    sage: import pairforge
    sage: C = pairforge.curve("bls12-381")
    sage: e = C.pairing(C.g1, C.g2)
    sage: C.pairing(5 * C.g1, C.g2, algorithm="net") == e^5
    True
"""

import importlib
import sys
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `pairforge --help` does not wait for Sage.
_EXPORTS = {
    "CheckError": "_errors",
    "CompiledCurve": "codegen._compiled",
    "Curve": "_curve",
    "EllipticNet": "nets._net",
    "Family": "families._family",
    "InputError": "_errors",
    "curve": "_curve",
    "curves": "_curve",
    "emit": "codegen._formulas",
    "explain": "_explain",
    "generate": "codegen._generate",
    "search": "families._search",
    "timings": "codegen._formulas",
    "verify": "claims._registry",
}
_MODULES = ["claims", "constructions", "costs", "encodings", "multiplication", "nets", "xonly"]
__all__ = [*_EXPORTS, *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        module = importlib.import_module(f"{__name__}.{_EXPORTS.get(name, name)}")
    except ModuleNotFoundError as error:
        if (error.name or "").split(".")[0] == "sage":
            error.add_note("pairforge needs SageMath: `pip install '.[sage]'` in its checkout, or use your own Sage")
        raise
    return getattr(module, name) if name in _EXPORTS else module


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _yield_to_sagemath() -> None:
    """In the checkout, ``import sage`` finds this folder first: put SageMath in its place."""
    import importlib.machinery
    import importlib.util
    from pathlib import Path

    checkout = Path(__file__).resolve().parent.parent
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != checkout]
    spec = importlib.machinery.PathFinder.find_spec("sage", elsewhere)
    if spec is None:
        raise ModuleNotFoundError("SageMath is not installed: run `make setup`", name="sage")
    if spec.submodule_search_locations is not None:
        # A namespace path would search sys.path again, and find the checkout.
        spec.submodule_search_locations = list(spec.submodule_search_locations)
    module = sys.modules["sage"] = importlib.util.module_from_spec(spec)
    if spec.loader is not None:
        spec.loader.exec_module(module)


if __name__ == "sage":
    _yield_to_sagemath()
