"""What the claims are compared with: nets from the group law alone, and Sage's Miller functions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sage.all import ZZ, prod

from ..._curve import Curve
from ...fields._absolute import to_sage
from ...nets._identities import IDENTITIES
from .._findings import Check
from .._scenes import Textbook

BLS12, KSS18 = "bls12-381", "kss18-676"
#: The largest index of a net from the group law.
REACH = 20


def library_identity(check: Check, name: str) -> None:
    check.equal(*IDENTITIES[name](), f"the library's proof of {name}")


@lru_cache(maxsize=2)
def _net_by_group_law(A: Any, B: Any) -> dict[tuple[int, int], Any]:
    one = A.x() ** 0
    W = {(0, 0): 0 * one, (1, 0): one, (2, 0): 2 * A.y(), (0, 1): one, (1, 1): one}
    for m, start, sign in ((0, 2, 1), (1, 1, 1), (1, 0, -1)):
        point = start * A + m * B
        for n in range(start, REACH if sign > 0 else -3, sign):
            W[n + sign, m] = W[n, m] ** 2 * (A.x() - point.x()) / W[n - sign, m]
            point += sign * A
    return W | {(-n, -m): -term for (n, m), term in W.items()}


def net_of(check: Check, curve: Curve, P: Any, Q: Any) -> dict[tuple[int, int], Any]:
    """The rows 0 and 1 of the net of the untwisted ``Q`` and ``P``, with no use of the recurrence."""
    check.needs(curve.r > REACH, f"a curve with r above {REACH}")
    book = Textbook(curve, P, Q)
    return _net_by_group_law(book.Q, book.P)


def scale_of(curve: Curve) -> Any:
    """The ``c`` of the untwisting map ``(x, y) -> (c^2 x, c^3 y)``."""
    return to_sage(curve._pairing_parameters.twist.scale)


class OnTwist(Textbook):
    """The same functions, on the twist over Fp^k."""

    def __init__(self, curve: Curve, P: Any, Q: Any) -> None:
        super().__init__(curve, P, Q)
        self._to_twist = self.Q.curve().isomorphism(scale_of(curve))
        self.P, self.Q = self._to_twist(self.P), self._to_twist(self.Q)

    def multiple(self, n: int) -> Any:
        return self._to_twist(super().multiple(n))


def optimal_pairing(book: Textbook, vector: Sequence[int], factors: int | None = None) -> Any:
    """Vercauteren's pairing, with the Miller functions of only the first ``factors`` coefficients."""
    p = book.curve.p
    summands = [c * p**i for i, c in enumerate(vector)]
    functions = [book.miller(ZZ(c)).frobenius(i) for i, c in enumerate(vector[:factors]) if c]
    lines = [book.line(sum(summands[i + 1 :]), summand) for i, summand in enumerate(summands[:-1]) if summand]
    return book.reduced(prod(functions + lines, book.P.x() ** 0))


def criterion(curve: Any, vector: Sequence[int], terms: int | None = None) -> Any:
    """The power of Tate's pairing that a vector gives, if the sum over its coefficients takes all the terms."""
    p, r, k = curve.p, curve.r, curve.k
    derivative = sum(i * c * p ** (i - 1) for i, c in enumerate(vector[:terms]) if i)
    multiple = sum(c * p**i for i, c in enumerate(vector)) // r
    return (multiple - (p**k - 1) // r * derivative * (k * p ** (k - 1)).inverse_mod(r)) % r


def tate_of_q(book: Textbook) -> Any:
    """PARI's Tate pairing, with the function of ``Q``."""
    value = book.Q.curve().pari_curve().elltatepairing(list(book.Q.xy()), list(book.P.xy()), book.curve.r)
    return book.reduced(book.Q.base_ring()(value))
