import time

import pytest
from flint import ctx
from hypothesis import given

from slt_symbolic.kernel import axioms, logic
from slt_symbolic.kernel.certificate import establishes, record, replay
from slt_symbolic.kernel.evaluation import evaluate
from slt_symbolic.search.witnesses import Witness, check_point, find_witness
from slt_symbolic.terms.build import ZERO, add, defined, le, lt, negation, number, power, variable
from slt_symbolic.terms.core import NUMBER, make
from slt_symbolic.terms.reading import read
from slt_symbolic.terms.statement import Statement, asserted
from tests import oracle
from tests.generated import X, formulas, seeded
from tests.search.witnesses.statements import claim, labelled, theorems

_FILES = ("claims/steps.jsonl", "claims/traps.jsonl", "claims/errata.jsonl", "instances/slips.jsonl")


def _refute(statement, **options):
    witness = find_witness(statement, thorough=True, **options).witness
    if witness:
        assert establishes(replay(record(witness.fact)), statement.broken_at(witness.point))
        assert oracle.holds(statement.formula, {**witness.point, "packing": 0}) is not True
    return witness


@pytest.mark.parametrize(("name", "most_missed"), list(zip(_FILES, (0, 5, 0, 2), strict=True)))
def test_false_claims_are_refuted(name, most_missed):
    missed = [key for key, statement in labelled(name, False).items() if not _refute(statement)]
    assert len(missed) <= most_missed, missed


@pytest.mark.parametrize("name", _FILES[:3])
def test_true_claims_have_points_and_no_witness(name):
    for key, statement in labelled(name, True).items():
        search = find_witness(statement, thorough=False)
        assert search.feasible and search.witness is None, key


@pytest.mark.parametrize("name", theorems())
def test_theorems_have_instances_and_their_mutants_are_refuted(name):
    statement = theorems()[name]
    if name.startswith("true_"):
        search = find_witness(statement, thorough=False)
        assert search.feasible and search.tried and search.witness is None
    else:
        assert _refute(statement)


@seeded(60)
@given(formulas(1), formulas(2))
def test_a_witness_to_a_generated_claim_breaks_it(condition, formula):
    statement = Statement((asserted(condition),), asserted(formula))
    witness = find_witness(statement, thorough=False).witness
    assert witness is None or oracle.holds(statement.formula, witness.point) is not True


@pytest.mark.parametrize(
    ("statement", "text", "sides"),
    [
        (claim("x^2 <= x"), {"x": "-1"}, ("1", "-1")),
        (claim("1 + x < exp(x)"), {"x": "0"}, ("1", "1")),
        (claim("2^n >= n^2", "n >= 0", integers="n"), {"n": "3"}, ("9", "8")),
        (claim("n < 10^300", integers="n"), {"n": "10^300"}, ("1e300", "1e300")),
        (claim("pi <= 3.14159265"), {}, ("3.14159265359", "3.14159265")),
        (claim("log(x) <= x/3"), {"x": "2"}, ("0.693147", "0.666667")),
    ],
)
def test_the_simplest_point_is_reported_with_sides_that_differ_visibly(statement, text, sides):
    witness = _refute(statement)
    assert (witness.text, witness.sides, witness.undefined) == (text, sides, None)


@pytest.mark.parametrize(
    ("statement", "part"),
    [
        (claim("max(1, 1/(7*x - 2)) >= 1"), "1/(7*x - 2)"),
        (claim("not exp(log(x)) < 0"), "log(x)"),
        (claim("sum(1/(i - 2)^2, i, 1, n) >= 0", integers="n"), "1/(2 - 2)^2"),
        (claim("if(x > 0, log(x)^2, sqrt(x)) >= 0"), "sqrt(x)"),
    ],
)
def test_the_undefined_part_is_named(statement, part):
    witness = _refute(statement)
    assert (str(witness.undefined), witness.sides) == (part, None)


def test_an_equation_gives_a_closed_form():
    assert _refute(claim("y <= 1", "x == 2", "y == log(x + 1)")).text == {"x": "2", "y": "log(2 + 1)"}


def test_an_opaque_quantity_is_refuted_only_whatever_it_is():
    quantity = make("opaque", (), ("packing", NUMBER))
    assert not _refute(Statement((), le(quantity, X)))
    assert _refute(Statement((), lt(power(quantity, 2), X)))


def test_contradictory_givens_leave_no_point():
    search = find_witness(claim("x > 5", "x > 1", "x^3 < 1"), thorough=False)
    assert (search.witness, search.feasible, search.tried) == (None, False, 0)


def test_thousands_of_variables():
    squares = add(*[power(variable(f"x{k}"), 2) for k in range(5000)])
    assert find_witness(Statement((), le(ZERO, squares)), thorough=False).tried >= 1
    assert find_witness(Statement((le(squares, number(1)),), le(ZERO, squares)), thorough=False).feasible
    assert find_witness(Statement((), le(number(7), squares)), thorough=False).witness


def test_the_result_is_the_same_each_time_and_the_precision_is_left_as_found():
    before = ctx.prec
    first, second = (_refute(claim("x + 2*y <= 2.236", "x^2 + y^2 <= 1")) for _ in range(2))
    assert first.point == second.point
    assert ctx.prec == before


def test_a_deadline_that_has_passed_stops_the_search():
    search = find_witness(claim("x^2 >= 0"), thorough=True, deadline=time.monotonic() - 1)
    assert search.timed_out and search.tried == 0


def _log_of_exp(formula):
    """A prover that knows one thing."""
    fact = logic.specialise(axioms.axiom("log_of_exp"), evaluate(defined(number(3)), 64))
    denial = logic.assume(negation(fact.claim))
    twice = logic.deny(logic.discharge(denial.claim, logic.contradict(fact, denial)))
    return {fact.claim: fact, twice.claim: twice}.get(formula)


def test_a_tie_goes_to_the_prover():
    statement = Statement((read("x == 3"),), negation(read("log(exp(x)) == x")))
    assert not _refute(statement)
    assert _refute(statement, prove_closed=_log_of_exp).text == {"x": "3"}
    assert not _refute(statement, prove_closed=logic.assume)


def test_a_given_point_breaks_the_statement_or_does_not_or_stays_open():
    statement = claim("x^2 <= x", "x >= 0")
    assert isinstance(check_point(statement, {X: number(2)}), Witness)
    for point in ({X: number(1)}, {X: number(-1)}, {X: read("1/0")}):
        assert establishes(check_point(statement, point), negation(statement.broken_at(point)))
    tie, point = Statement((), read("log(exp(x)) == x")), {X: number(3)}
    assert check_point(tie, point) is None
    assert establishes(check_point(tie, point, _log_of_exp), negation(tie.broken_at(point)))
