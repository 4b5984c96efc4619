r"""
Scalar multiplication by endomorphisms, subgroup tests and cofactor clearing.

The methods, algorithms and examples are numbered as in Kanayama, Teruya and Okamoto, *Scalar Multiplication on
Pairing Friendly Elliptic Curves* (IEICE Trans. Fundamentals E94-A, 2011). Nothing here runs in constant time: the
generated C does.

EXAMPLES::

    sage: import pairforge
    sage: from pairforge.multiplication import multiply
    sage: C = pairforge.curve("bls12-381")
    sage: multiply(C, 5^100, C.g2) == 5^100 * C.g2
    True
"""

from ._ate import ate_pairing, is_good_vector, power_table, smallest_power
from ._members import clear_cofactor, clearing_scalar, is_in_subgroup
from ._methods import Advice, Method, cost_inequality, multiply, recommend

__all__ = [
    "Advice",
    "Method",
    "ate_pairing",
    "clear_cofactor",
    "clearing_scalar",
    "cost_inequality",
    "is_good_vector",
    "is_in_subgroup",
    "multiply",
    "power_table",
    "recommend",
    "smallest_power",
]
