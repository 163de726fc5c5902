import pytest
from hypothesis import given

from slt_symbolic.terms.build import FALSE, ONE, ZERO, implies
from slt_symbolic.terms.core import IllSorted
from slt_symbolic.terms.reading import read
from slt_symbolic.terms.statement import Statement, asserted
from tests.generated import F, X, formulas, function, points, seeded
from tests.oracle import holds, is_defined


@seeded(200)
@given(formulas(1), points)
def test_an_asserted_formula_is_true_just_where_it_is_defined_and_true(formula, point):
    answers = is_defined(formula, point), holds(formula, point)
    assert None in answers or holds(asserted(formula), point) is all(answers)


@pytest.mark.parametrize(
    "text", ["not 1/0 < 0", "1/0 < 0 or 0 < 1", "implies(1/0 < 0, 1 < 0)", "exists(0 < 1/x, x)"]
)
def test_an_undefined_formula_cannot_be_asserted(text):
    assert holds(read(text)) is True
    assert holds(asserted(read(text))) is False


def test_the_formulas_of_the_verdicts():
    statement = Statement((read("0 < y"),), read("x < y"))
    assert statement.formula is read("implies(0 < y, x < y)")
    assert statement.closed is read("forall(forall(implies(0 < y, x < y), y), x)")
    assert statement.contradiction is implies(read("0 < y"), FALSE)


@pytest.mark.parametrize(
    ("givens", "claim", "point", "broken"),
    [
        ([], "x/x == 1", {X: ZERO}, True),
        ([], "x/x == 1", {X: ONE}, False),
        (["x != 0"], "x/x == 1", {X: ZERO}, False),
        ([], "x == x", {X: read("1/0")}, False),
        ([], "f(0) == f(0)", {F: function("1/x")}, False),
    ],
)
def test_a_witness_is_defined_meets_the_givens_and_breaks_the_claim(givens, claim, point, broken):
    assert holds(Statement(tuple(map(read, givens)), read(claim)).broken_at(point)) is broken


def test_a_witness_cannot_give_a_value_to_a_compound_term():
    with pytest.raises(IllSorted):
        Statement((), read("0 <= x^2")).broken_at({X: ZERO, read("x^2"): read("-1")})
