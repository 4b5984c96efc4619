r"""
The papers' claims, and claims of your own.

Each paper is an attribute, and its claims complete with the tab key: ``cai``, ``galbraith_lin``, ``grewal``,
``kanayama`` and ``khandaker``.

EXAMPLES::

    sage: import pairforge
    sage: pairforge.claims.grewal.equation_1().verdict
    'holds'
"""

from . import cai, galbraith_lin, grewal, kanayama, khandaker
from ._claim import Claim, Result
from ._findings import Check
from ._registry import find, register

__all__ = ["Check", "Claim", "Result", "cai", "find", "galbraith_lin", "grewal", "kanayama", "khandaker", "register"]
