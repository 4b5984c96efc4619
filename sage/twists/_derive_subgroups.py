r"""
Auditing a user's subgroup tests and cofactor clearing, with the proofs that ours must pass.

EXAMPLES::

    sage: import pairforge
    sage: pairforge.curve({"family": "bls12", "seed": 4, "subgroups": {"g2": {"test": [4, 1]}}})
    Traceback (most recent call last):
    ...
    CheckError: subgroups.g2.test is wrong: it is not proved to vanish on exactly the subgroup; [4, -1] would do
"""

from typing import Any

from sage.all import ZZ, PolynomialRing

from ._endomorphism import endomorphism_of
from ._parameters import PairingParameters, Parameters
from ._pins import Pins, show
from ._subgroups import ambient_of, cofactor_clearing, is_subgroup_test, subgroup_test

_X = PolynomialRing(ZZ, "x").gen()


def audit_subgroups(pins: Pins, parameters: Parameters) -> None:
    for label in ("g1", "g2", "gt"):
        if not any(key.startswith(f"subgroups.{label}.") and key in pins for key in pins.entries):
            continue
        if label == "g1" or isinstance(parameters, PairingParameters):
            _audit(pins, parameters, label)
        else:
            pins.refuse(f"subgroups.{label}", "it must be null, as the curve has no usable pairing")


def _audit(pins: Pins, parameters: Parameters, label: str) -> None:
    psi, r, prefix = endomorphism_of(parameters, label), parameters.r, f"subgroups.{label}."
    pins.expect(prefix + "map", psi.kind)
    # With the other pair of GLV constants, the map is the inverse of ours.
    is_inverse = psi.kind == "automorphism" and (pins.get(prefix + "eigenvalue") or 0) * psi.eigenvalue % r == 1
    if not is_inverse:
        pins.expect(prefix + "eigenvalue", psi.eigenvalue)

    def pinned(key: str) -> Any:
        return _X.parent()(pins.get(prefix + key))(_X ** (psi.order - 1) if is_inverse else _X)

    def refuse(key: str, aim: str, ours: Any) -> None:
        advice = "" if is_inverse else f"; {show(ours.coefficients)} would do"
        pins.refuse(prefix + key, f"it is not proved to {aim}{advice}")

    if prefix + "test" in pins and not is_subgroup_test(parameters, label, pinned("test")):
        refuse("test", "vanish on exactly the subgroup", subgroup_test(parameters, label))
    if label == "gt":
        return
    ambient, ours = ambient_of(parameters, label), cofactor_clearing(parameters, label)
    h, scalar = ambient.order // r, pins.get(prefix + "clearing_scalar")
    exponent = ambient.least_integer(h)
    if h % r == 0:
        pins.expect(prefix + "clearing", list(ours.combination.coefficients))
        pins.expect(prefix + "clearing_scalar", ours.scalar)
    elif prefix + "clearing" not in pins:
        if scalar is not None and (scalar % exponent or not scalar % r):
            reason = f"it is not proved to clear the cofactor; {show(ours.scalar)} would do"
            pins.refuse(prefix + "clearing_scalar", reason)
    elif not (on_subgroup := psi.scalar(pinned("clearing").list())) or not ambient.contains(h, pinned("clearing")):
        refuse("clearing", "map the curve onto the subgroup", ours.combination)
    elif scalar is not None and (scalar % exponent or (scalar - on_subgroup) % r):
        pins.expect(prefix + "clearing_scalar", exponent * (on_subgroup * pow(exponent, -1, r) % r))
