"""Section 2: the curves and their towers."""

from typing import Any

from sage.all import ZZ

from ...families._family import FAMILIES
from .._findings import FAILS, Check
from .._registry import claim


def group_order(u: Any, denominator: int = 61255) -> Any:
    return (u**8 + 48 * u**4 + 625) / ZZ(denominator)


@claim(
    "khandaker.equation-2b",
    r"The KSS16 group order is $r = (u^8 + 48u^4 + 625)/61255$.",
    FAILS,
    "exhaustive",
    repair=r"The denominator is $61250$.",
    printed=group_order,
    repaired=FAMILIES["kss16"].r,
)
def _group_order(check: Check) -> None:
    is_ever_whole = any((u**8 + 48 * u**4 + 625) % 61255 == 0 for u in range(61255))
    check.that(is_ever_whole, "$r$ is an integer for some $u$ modulo $61255$", u=25, r=group_order(25))
    r = FAMILIES["kss16"].r
    check.repaired.equal(group_order(r.parent().gen(), 61250), r, "it is the library's polynomial")
    check.repaired.proves(FAMILIES["kss16"].prove, r"it divides $p + 1 - t$ and $\Phi_{16}(t - 1)$")
