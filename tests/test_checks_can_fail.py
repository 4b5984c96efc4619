"""Each proof and check is shown a planted fault."""

from dataclasses import replace

import pytest

import pairforge
from pairforge.codegen._constants import montgomery_limbs
from pairforge.codegen.backends._check import check_program
from pairforge.codegen.backends._lanes import LaneMachine
from pairforge.codegen.backends._program import BoundError
from pairforge.codegen.backends._scalar import ScalarMachine
from pairforge.fields import _cyclotomic, _products
from pairforge.fields._construct import default_tower
from pairforge.fields._element import Constant
from pairforge.fields._tower import Level
from pairforge.nets import _pairing, _recurrence
from pairforge.nets._proofs import prove_net
from pairforge.opcount._formula import Variable, operation
from pairforge.opcount._prove import prove_tower
from pairforge.opcount._routine import trace_routine
from pairforge.pairings import _lines, _proofs
from pairforge.pairings._final import final_exponentiation
from pairforge.pairings._setting import setting_of
from pairforge.twists._curve_file import read_curve
from pairforge.twists._derive import derive
from pairforge.twists._group import Projective
from pairforge.twists._pins import Pins
from support import random_seed


@pytest.fixture(params=[("bn", 16), ("kss16", 24)], ids=lambda item: item[0])
def parameters(request):
    """Fresh, so that no trace of a planted fault stays in a cache."""
    family, bits = request.param
    return derive(Pins(read_curve(f"{family}:{random_seed(family, bits, 'faults')}")))


def with_flipped_signs(kernel):
    """The kernel with each addition or subtraction reversed in turn."""
    for i, node in enumerate(kernel.graph.nodes):
        if node.op in ("add", "sub"):
            nodes = list(kernel.graph.nodes)
            nodes[i] = node._replace(op="add" if node.op == "sub" else "sub")
            yield replace(kernel, graph=kernel.graph._replace(nodes=nodes))


def test_every_sign_of_the_line_steps_and_the_sparse_product_matters(parameters):
    s = setting_of(parameters)
    T, Q, P = s.running.variable(Projective), s.running.variable(), s.fixed.variable()
    for prove, kernel in (
        (_proofs.prove_line_step, _lines.double_with_tangent.traced(s, T, P)),
        (_proofs.prove_line_step, _lines.add_with_chord.traced(s, T, Q, P)),
        (
            _proofs.prove_sparse_product,
            _lines.sparse_multiply.traced(s, Variable(s.tower), _lines.line_variable(s)),
        ),
    ):
        prove(kernel)
        for faulty in with_flipped_signs(kernel):
            with pytest.raises(pairforge.CheckError):
                prove(faulty)


def test_a_wrong_tower_product_is_caught(monkeypatch):
    tower = default_tower(Level.prime_field(103), 12, 6)
    prove_tower(default_tower(Level.prime_field(103), 12, 6))
    karatsuba = _products.karatsuba
    monkeypatch.setattr(_products, "karatsuba", lambda a, b, is_free: karatsuba(a, b[::-1], is_free))
    with pytest.raises(pairforge.CheckError):
        prove_tower(tower)


def test_a_wrong_cyclotomic_square_is_caught(parameters, monkeypatch):
    monkeypatch.setattr(_cyclotomic.SexticBasis, "square", lambda self, a, b: (a**2 - self.xi * b**2, 2 * a * b))
    monkeypatch.setattr(_cyclotomic, "unitary_square", lambda x: x**2 + 1)
    with pytest.raises(pairforge.CheckError, match="cyclotomic square"):
        _proofs.prove_cyclotomic(parameters)


@pytest.mark.parametrize("formula", ["doubled_term", "doubled_second_term"])
def test_a_wrong_sign_in_the_net_is_caught(parameters, monkeypatch, formula):
    monkeypatch.setattr(_pairing, formula, lambda *arguments: -getattr(_recurrence, formula)(*arguments))
    with pytest.raises(pairforge.CheckError, match="net step"):
        prove_net(setting_of(parameters))


def test_a_wrong_final_exponent_is_caught(parameters):
    routine = trace_routine(final_exponentiation, (parameters, 0, Variable(parameters.tower)))
    _proofs.prove_final_exponent(parameters, routine)
    with pytest.raises(pairforge.CheckError, match="final exponent"):
        _proofs.prove_final_exponent(replace(parameters, hard_part=parameters.hard_part._replace(power=2)), routine)


def test_a_wrong_frobenius_constant_is_caught(parameters):
    top = parameters.tower
    entry = next(c for c in top.generator.frobenius().coefficients(top.prime) if c)
    montgomery_limbs(entry, 2**256, 64, 4)
    with pytest.raises(pairforge.CheckError, match="is not coefficient"):
        montgomery_limbs(Constant(top.prime, (entry.values[0] + 1,), entry.origin), 2**256, 64, 4)


@pytest.mark.parametrize("make", [ScalarMachine, LaneMachine])
def test_the_replay_catches_a_swapped_operand_and_a_broken_bound(parameters, make):
    machine, f = make(parameters.p), Variable(parameters.tower)
    program = machine.lower(operation.traced("mul", parameters.tower, None, f, f))
    check_program(machine, program)
    first = next(
        i for i, x in enumerate(program.instructions) if any(s.kind == "in" and s.number == 1 for s in x.sources)
    )
    sources = tuple(s._replace(number=0) if s.kind == "in" else s for s in program.instructions[first].sources)
    swapped = [x._replace(sources=sources) if i == first else x for i, x in enumerate(program.instructions)]
    with pytest.raises(pairforge.CheckError, match="differs from its graph"):
        check_program(machine, replace(program, instructions=swapped))
    machine.stored = machine.radix
    with pytest.raises(BoundError):
        check_program(machine, program)
