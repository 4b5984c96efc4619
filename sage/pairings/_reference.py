r"""
The pairing that all others are checked against. It uses only Sage, PARI and a curve record.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.pairings._reference import ReferencePairing
    sage: record = pairforge.curve("bn254").record()
    sage: reference = ReferencePairing(record)
    sage: P, Q = ([[int(c, 16) for c in record[g][z]] for z in "xy"] for g in ("g1", "g2"))
    sage: list(map(hex, reference.pairing(P, Q))) == record["gt_generator"]
    True
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sage.all import GF, PolynomialRing, matrix, pari, vector

Point = Sequence[Sequence[int]]


def _integers(entries: Sequence[str]) -> list[int]:
    return [int(entry, 16) for entry in entries]


class ReferencePairing:
    """The exact pairing as the predicted power of PARI's Tate pairing, on lists of coefficients."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self.p, self.r, a, b = _integers([record[key] for key in ("p", "r", "a", "b")])
        self.k, self.prime = record["k"], GF(self.p, proof=False)
        self._build_field(record["tower"])
        self.curve = pari.ellinit([self.field(a), self.field(b)])
        root = self._element(_integers(record["twist"]["root"]))
        self.scale = root if record["twist"]["type"] == "D" else 1 / root
        self.vector = record["optimal_ate"] and _integers(record["optimal_ate"]["vector"])

    def _build_field(self, tower: Sequence[Mapping[str, Any]]) -> None:
        """Find an absolute field from the matrices by which the tower's basis multiplies."""
        basis = [matrix.identity(self.prime, 1)]
        generators: list[Any] = []
        for level in tower:
            n, one = level["degree"], basis[0]
            shift = matrix(self.prime, n, n, {(i, i + 1): 1 for i in range(n - 1)})
            shift[n - 1, 1] = int(level.get("linear", "0"), 16)
            nonresidue = sum(c * m for c, m in zip(_integers(level["nonresidue"]), basis))
            corner = matrix(self.prime, n, n, {(n - 1, 0): 1})
            identity = matrix.identity(self.prime, n)
            root = shift.tensor_product(one) + corner.tensor_product(nonresidue)
            generators = [identity.tensor_product(m) for m in generators] + [root]
            if level is not tower[-1]:
                basis = [root**i * identity.tensor_product(m) for i in range(n) for m in basis]
        for weight in range(self.k**2):
            element = generators[-1] + weight * sum(generators[:-1])
            rows = [vector(self.prime, [1] + [0] * (self.k - 1))]
            for _ in range(self.k):
                rows.append(rows[-1] * element)
            self.powers = matrix(rows[:-1], sparse=False)
            if self.powers.is_invertible():
                break
        modulus = PolynomialRing(self.prime, "x")([*(-self.powers.solve_left(rows[-1])), 1])
        self.field = GF((self.p, self.k), "t", modulus=modulus, proof=False)
        self.from_tower = self.powers.inverse()

    def _element(self, coefficients: Sequence[int]) -> Any:
        padded = [*coefficients] + [0] * (self.k - len(coefficients))
        return self.field(list(vector(self.prime, padded) * self.from_tower))

    def pairing(self, P: Point, Q: Point, power: int = 1) -> list[int]:
        """The exact pairing of two finite points, each ``(x, y)``, to the given power."""
        p, r, k = self.p, self.r, self.k
        first = [self._element(c) for c in P]
        second = [self._element(c) * self.scale**n for c, n in zip(Q, (2, 3))]
        if self.vector:
            # Vercauteren, Optimal pairings, the proof of Theorem 1.
            m = sum(c * p**i for i, c in enumerate(self.vector)) // r
            derivative = sum(i * c * p ** (i - 1) for i, c in enumerate(self.vector) if i)
            power *= m - (p**k - 1) // r * derivative * pow(k * p ** (k - 1), -1, r)
            first, second = second, first
        value = self.field(self.curve.elltatepairing(first, second, r))
        # The factor p^(k/2) - 1 of the exponent costs one Frobenius map.
        value = (value.frobenius(k // 2) / value) ** ((p ** (k // 2) + 1) // r * (power % r))
        return [int(c) for c in vector(self.prime, value.polynomial().padded_list(k)) * self.powers]
