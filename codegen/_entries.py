"""The routines that a library exposes, and those that its benchmark times."""

from typing import Any

from ..nets._blocks import ShortVector
from ..nets._pairing import FirstVector, NetConstants, net_step
from ..nets._weighted import weighted_constants, weighted_loop, weighted_step
from ..opcount._formula import Formula, Variable, bundle, operation, routine
from ..opcount._routine import DIGITS, Routine
from ..pairings._final import (
    cyclotomic_square,
    final_exponentiation,
)
from ..pairings._lines import line_variable, sparse_multiply
from ..pairings._methods import COMPLETE, PAIRED, SPARSE, Method
from ..pairings._miller import miller_double, miller_product
from ..pairings._setting import Setting, setting_of
from ..pairings._variants import pairing
from ..twists._group import Group, Projective
from ..twists._group_law import add, from_affine, negate, to_affine
from ..twists._parameters import PairingParameters, Parameters
from ._choice import choose
from ._emitter import Emitter
from ._encodings import encoding_entries
from ._membership import gt_membership, membership
from ._multiplication import affine_multiple, gt_power
from ._xonly import xonly_entries


@routine
def affine_sum(group: Group, P: Any, P_finite: Any, Q: Any, Q_finite: Any) -> Any:
    """P + Q."""
    return to_affine(group, add(group, from_affine(group, P, P_finite), from_affine(group, Q, Q_finite)))


@routine
def shared_loops(setting: Setting, method: Method, *points: Any) -> Any:
    """The product of the Miller loops of the pairs P, Q, P, Q and so on, with shared squarings."""
    return miller_product(setting, list(zip(points[::2], points[1::2])), method)


def groups_of(parameters: Parameters) -> list[Group]:
    return [parameters.g1, parameters.g2] if isinstance(parameters, PairingParameters) else [parameters.g1]


class Selection:
    """The routines for one machine. Where there is a choice, the machine's cost model makes it."""

    def __init__(self, parameters: Parameters, emitter: Emitter, algorithm: str | None = None) -> None:
        self._emitter, self._algorithm = emitter, algorithm
        self.entries: dict[str, Routine] = {}
        self.timed: dict[str, Routine] = {}
        fp = Variable(parameters.g1.level)
        self.timed["Fp product"] = self.trace(operation, "mul", fp.shape, None, fp, fp)
        self.timed["Fp inversion"] = self.trace(operation, "inverse", fp.shape, None, fp)
        for group in groups_of(parameters):
            point = group.variable()
            self.entries |= {
                f"{group.label}_membership": self.trace(membership, parameters, group, point, fp),
                f"{group.label}_neg": self.trace(negate, group, point),
                f"{group.label}_add": self.trace(affine_sum, group, point, fp, point, fp),
                f"{group.label}_mul": self.trace(affine_multiple, parameters, group, point, fp, Variable(DIGITS)),
            }
            self.entries |= encoding_entries(group, self.trace)
        if isinstance(parameters, PairingParameters):
            self._add_pairings(parameters)
            self.entries |= xonly_entries(parameters, emitter)

    def trace(self, formula: Formula, *pattern: Any) -> Routine:
        return self._emitter.trace(formula, *pattern)

    def _add_pairings(self, parameters: PairingParameters) -> None:
        top, setting = parameters.tower, setting_of(parameters)
        self.choice = choose(parameters, self._emitter, self._algorithm)
        miller_loop, net_loop, compressed = self.choice.miller.loop, self.choice.net.loop, self.choice.compressed
        f, P, Q = Variable(top), parameters.g1.variable(), parameters.g2.variable()
        product = self.trace(operation, "mul", top, None, f, f)
        # A product evaluates lines at (0, 0) for infinity, which rules out the methods that divide by y.
        method = self.choice.miller.method
        method = method if method in (COMPLETE, PAIRED) else SPARSE
        self.entries |= {
            "gt_membership": self.trace(gt_membership, parameters, f),
            "gt_inverse": self.trace(operation, "frobenius", top, parameters.k // 2, f),
            "gt_mul": product,
            "gt_pow": self.trace(gt_power, parameters, f, Variable(DIGITS)),
            "pairing": self.trace(pairing, parameters, miller_loop, compressed, P, Q),
            "pairing_net": self.trace(pairing, parameters, net_loop, compressed, P, Q),
            "final_exponentiation": self.trace(final_exponentiation, parameters, compressed, f),
            **{f"miller_{n}": self.trace(shared_loops, setting, method, *[P, Q] * n) for n in (1, 2, 4)},
        }
        running, fixed = setting.running, setting.fixed
        self.timed |= {
            f"{top} product": product,
            f"{top} square": self.trace(operation, "square", top, None, f),
            "cyclotomic square": self.trace(cyclotomic_square, parameters, f),
            "sparse product": self.trace(sparse_multiply, setting, f, line_variable(setting)),
            "Miller step": self.trace(miller_double, setting, f, running.variable(Projective), fixed.variable()),
            "net step": self._net_step(setting),
            "Miller loop": self.trace(miller_loop, setting, P, Q),
            "net loop": self.trace(net_loop, setting, P, Q),
            "final exponentiation": self.entries["final_exponentiation"],
        }

    def _net_step(self, setting: Setting) -> Routine:
        """The doubling step of the weighted net if that was chosen, and else of Stange's block."""
        running, fixed, f = setting.running, setting.fixed, Variable(setting.tower)
        if self.choice.net.loop is weighted_loop:
            start = weighted_constants.traced(setting, Variable(running.level), running.variable(), fixed.variable())
            constants = Variable(start.results[0])
            return self.trace(weighted_step, setting, 0, constants, running.variable(ShortVector), f, f)
        constants = Variable(bundle(NetConstants, running.level, running.level, fixed.level))
        return self.trace(net_step, setting, 0, constants, running.variable(FirstVector), f, f, f)
