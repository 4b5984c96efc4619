r"""
Elliptic nets: their values, and scalar multiplication by them. For pairings, see :meth:`pairforge.Curve.pairing`.

EXAMPLES::

    sage: import pairforge
    sage: P = EllipticCurve([0, 0, 1, -1, 0])(0, 0)
    sage: pairforge.nets.EllipticNet(P)[:10]
    [0, 1, 1, -1, 1, 2, -1, -3, -5, 7]
    sage: pairforge.nets.multiply(P, 8)
    (21/25 : -69/125 : 1)
"""

from ._identities import prove_identities
from ._multiply import multiply
from ._net import EllipticNet

__all__ = ["EllipticNet", "multiply", "prove_identities"]
