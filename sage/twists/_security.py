r"""
What has been published about a curve's security. Nothing is estimated here.

EXAMPLES::

    sage: from pairforge.twists._security import security
    sage: security(int(103), int(97), 12)
    {'estimates': [], 'field_bits': 81, 'r_bits': 7}
"""

from functools import cache
from typing import Any

from sage.all import ZZ

from .._expression import parse_integer
from ..families._family import FAMILIES
from ._documents import packaged


def security(p: int, r: int, k: int | None) -> dict[str, Any]:
    """The sizes of ``r`` and ``p^k``, and each published estimate with its source."""
    sources = packaged("security.toml")["sources"]
    estimates = [{"bits": bits, "source": sources[key]} for key, bits in _published().get((p, r), {}).items()]
    return {"r_bits": r.bit_length(), "field_bits": k and (p ** int(k)).bit_length(), "estimates": estimates}


@cache
def _published() -> dict[tuple[int, ...], dict[str, int]]:
    """By ``p`` and ``r``, so that a curve's name or a user's copy of its family makes no difference."""
    table, found = packaged("security.toml"), {}
    for name, seeds in table["seeds"].items():
        for seed, figures in seeds.items():
            found[tuple(int(f(ZZ(seed))) for f in (FAMILIES[name].p, FAMILIES[name].r))] = figures
    for name, figures in table["named"].items():
        found[tuple(parse_integer(packaged("catalogue.toml")[name][key]) for key in "pr")] = figures
    return found
