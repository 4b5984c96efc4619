"""What the claims share: free variables, the group law from first principles, and PARI's pairings."""

from typing import Any

from sage.all import QQ, PolynomialRing, pari

from .._findings import Check

#: The sign before ``g_Q = x_Q^3 + A x_Q + B`` in the paper's recurrences, which take ``y_Q^2`` for ``g_Q``.
PRINTED_SIGN = -1

SIGN_REPAIR = r"Since $\theta^2 = -1$, $y_Q^2$ is $-g_Q$ and not $g_Q$: change the sign of each term in $g_Q$."


def variables(names: str) -> tuple[Any, ...]:
    """The generators of a field of rational functions. ``Y`` stands for ``theta y_Q`` throughout."""
    return PolynomialRing(QQ, names.split()).fraction_field().gens()


def curve_through(first: Any, second: Any) -> tuple[Any, Any]:
    """``A`` and ``B`` of the curve through two points, so that their coordinates stay free."""
    (x1, y1), (x2, y2) = first, second
    A = (y1**2 - x1**3 - y2**2 + x2**3) / (x1 - x2)
    return A, y1**2 - x1**3 - A * x1


def slope(A: Any, first: Any, second: Any) -> Any:
    (x1, y1), (x2, y2) = first, second
    return (3 * x1**2 + A) / (2 * y1) if x1 == x2 else (y1 - y2) / (x1 - x2)


def line(A: Any, first: Any, second: Any, at: Any) -> Any:
    """The monic line through two points, or the tangent at one, evaluated at a third."""
    return at[1] - first[1] - slope(A, first, second) * (at[0] - first[0])


def sample(check: Check, curve: Any, P: Any, Q: Any) -> tuple[Any, Any]:
    """The reader's points of G1 and G2, or random ones."""
    check.needs(curve.k, "a curve with a pairing")
    P, Q = (check.random.randrange(1, curve.r) * g if X is None else X for X, g in ((P, curve.g1), (Q, curve.g2)))
    check.needs(P and Q, "finite points")
    return P, Q


def untwisted(curve: Any, P: Any, Q: Any) -> tuple[Any, Any]:
    """Both points on the curve over ``gt_field``."""
    Q = curve.untwist(Q)
    return Q.curve()(P[0], P[1]), Q


def pari_pairing(curve: Any, P: Any, Q: Any, kind: str = "tate") -> Any:
    """The reduced ``"tate"``, ``"ate"`` or ``"weil"`` pairing of finite points of G1 and G2, by PARI."""
    P, Q = untwisted(curve, P, Q)
    E, (p, r, k) = P.curve().pari_curve(), (curve.p, curve.r, curve.k)
    first, second = (list(point.xy()) for point in ((Q, P) if kind == "ate" else (P, Q)))
    if kind == "weil":
        return curve.gt_field(pari.ellweilpairing(E, first, second, r))
    # Hess, Smart and Vercauteren, The eta pairing revisited, Theorem 1.
    power = ((curve.trace - 1) ** k - 1) // r * (k * p ** (k - 1)).inverse_mod(r) % r if kind == "ate" else 1
    return curve.gt_field(pari.elltatepairing(E, first, second, r)) ** ((p**k - 1) // r * power)


def miller(n: int, P: Any, Q: Any) -> Any:
    """Algorithm 1, on Sage's points."""

    def quotient(R: Any, S: Any) -> tuple[Any, Any]:
        total = R + S
        if not R or not S:
            return 1, total
        return line(P.curve().a4(), R.xy(), S.xy(), Q.xy()) / (Q[0] - total[0]) if total else Q[0] - R[0], total

    R, f = P, Q[0] ** 0
    for bit in f"{int(n):b}"[1:]:
        factor, R = quotient(R, R)
        f = f**2 * factor
        if bit == "1":
            factor, R = quotient(R, P)
            f *= factor
    return f
