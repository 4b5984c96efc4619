"""The routines that a library exposes, and those that its benchmark times."""

from functools import reduce
from operator import mul
from typing import Any

from sage.all import cyclotomic_polynomial

from ..nets._pairing import FirstVector, NetConstants, net_loop, net_step
from ..opcount._formula import Formula, Variable, bundle, operation, routine
from ..opcount._routine import DIGITS, Routine, trace_routine
from ..pairings._final import (
    compression_choices,
    cyclotomic_square,
    final_exponentiation,
    gt_operations,
    power_by_seed,
)
from ..pairings._lines import line_variable, sparse_multiply
from ..pairings._miller import miller_double, miller_loop
from ..pairings._setting import setting_of
from ..twists._group import Group, Projective
from ..twists._group_law import add, equation, from_affine, negate, to_affine
from ..twists._parameters import PairingParameters, Parameters
from ..twists._scalar import digit_count, point_operations, public_multiple, secret_multiple
from ._emitter import Emitter


@routine
def membership(group: Group, P: Any, finite: Any) -> tuple[Any, ...]:
    """The curve's equation at P, and the y and z of r P."""
    multiple = public_multiple(point_operations(group), [group.r], [from_affine(group, P, finite)])
    return equation(group, P), multiple.y, multiple.z


@routine
def affine_sum(group: Group, P: Any, P_finite: Any, Q: Any, Q_finite: Any) -> Any:
    """P + Q."""
    return to_affine(group, add(group, from_affine(group, P, P_finite), from_affine(group, Q, Q_finite)))


@routine
def affine_multiple(group: Group, P: Any, finite: Any, digits: Any) -> Any:
    """The multiple of P that the secret digits give."""
    base = from_affine(group, P, finite)
    return to_affine(group, secret_multiple(point_operations(group), base, digits, digit_count(group.r)))


@routine
def gt_membership(parameters: PairingParameters, f: Any) -> tuple[Any, ...]:
    """Two values that are both 0 exactly when f^Phi_k(p) = 1 and f^r = 1."""
    terms = sorted(cyclotomic_polynomial(parameters.k).dict().items())
    one = parameters.tower.constant(1)
    above, below = (
        reduce(mul, (f.frobenius(i) ** abs(c) for i, c in terms if c * s > 0), one) for s in (1, -1)
    )
    return above - below, public_multiple(gt_operations(parameters), [parameters.r], [f]) - 1


@routine
def gt_power(parameters: PairingParameters, f: Any, digits: Any) -> Any:
    """The power of f that the secret digits give."""
    return secret_multiple(gt_operations(parameters), f, digits, digit_count(parameters.r))


@routine
def pairing(parameters: PairingParameters, loop: Formula, compressed: int, P: Any, Q: Any) -> Any:
    """The pairing of two finite points, to the power c_power."""
    return final_exponentiation(parameters, compressed, loop(setting_of(parameters), P, Q))


def groups_of(parameters: Parameters) -> list[Group]:
    return [parameters.g1, parameters.g2] if isinstance(parameters, PairingParameters) else [parameters.g1]


class Selection:
    """The routines for one machine. Where there is a choice, the machine's cost model makes it."""

    def __init__(self, parameters: Parameters, emitter: Emitter) -> None:
        self._emitter = emitter
        self.entries: dict[str, Routine] = {}
        self.timed: dict[str, Routine] = {}
        fp = Variable(parameters.g1.level)
        self.timed["Fp product"] = self.trace(operation, "mul", fp.shape, None, fp, fp)
        self.timed["Fp inversion"] = self.trace(operation, "inverse", fp.shape, None, fp)
        for group in groups_of(parameters):
            point = group.variable()
            self.entries |= {
                f"{group.label}_membership": self.trace(membership, group, point, fp),
                f"{group.label}_neg": self.trace(negate, group, point),
                f"{group.label}_add": self.trace(affine_sum, group, point, fp, point, fp),
                f"{group.label}_mul": self.trace(affine_multiple, group, point, fp, Variable(DIGITS)),
            }
        if isinstance(parameters, PairingParameters):
            self._add_pairings(parameters)

    def trace(self, formula: Formula, *pattern: Any) -> Routine:
        return trace_routine(formula, pattern, self._emitter.machine.fuses_steps)

    def _compression(self, parameters: PairingParameters) -> int:
        if not any(step.op == "power" for step in parameters.hard_part.chain.steps):
            return 0
        f = Variable(parameters.tower)
        return min(
            compression_choices(parameters),
            key=lambda bits: self._emitter.cost(self.trace(power_by_seed, parameters, bits, f)),
        )

    def _add_pairings(self, parameters: PairingParameters) -> None:
        top, setting, compressed = parameters.tower, setting_of(parameters), self._compression(parameters)
        f, P, Q = Variable(top), parameters.g1.variable(), parameters.g2.variable()
        product = self.trace(operation, "mul", top, None, f, f)
        self.entries |= {
            "gt_membership": self.trace(gt_membership, parameters, f),
            "gt_inverse": self.trace(operation, "frobenius", top, parameters.k // 2, f),
            "gt_mul": product,
            "gt_pow": self.trace(gt_power, parameters, f, Variable(DIGITS)),
            "pairing": self.trace(pairing, parameters, miller_loop, compressed, P, Q),
            "pairing_net": self.trace(pairing, parameters, net_loop, compressed, P, Q),
        }
        running, fixed = setting.running, setting.fixed
        constants = Variable(bundle(NetConstants, running.level, running.level, fixed.level))
        self.timed |= {
            f"{top} product": product,
            f"{top} square": self.trace(operation, "square", top, None, f),
            "cyclotomic square": self.trace(cyclotomic_square, parameters, f),
            "sparse product": self.trace(sparse_multiply, setting, f, line_variable(setting)),
            "Miller step": self.trace(
                miller_double, setting, f, running.variable(Projective), fixed.variable()
            ),
            "net step": self.trace(net_step, setting, 0, constants, running.variable(FirstVector), f, f, f),
            "Miller loop": self.trace(miller_loop, setting, P, Q),
            "net loop": self.trace(net_loop, setting, P, Q),
            "final exponentiation": self.trace(final_exponentiation, parameters, compressed, f),
        }
