import pytest
from hypothesis import given

from slt_symbolic.terms.binding import bind, fresh, instantiate, replace, substitute, variables
from slt_symbolic.terms.build import ONE, TRUE, apply, variable
from slt_symbolic.terms.core import IllSorted, TooLarge
from slt_symbolic.terms.reading import read
from tests.generated import F, X, Y, formulas, function, points, seeded, terms, terms_of
from tests.oracle import Undefined, Unknown, holds, is_defined, value

OPERATOR = variable("T", (F.sort, F.sort))


@seeded(200)
@given(formulas(1), terms(1), terms_of(("add", "mul", "abs"), 1), points)
def test_substitution_means_evaluating_at_the_values(formula, for_x, body, point):
    for_f = bind("lambda", X, body)
    try:
        moved = point | {"x": value(for_x, point)}
        value(for_f, point)
    except (Undefined, Unknown):
        return
    moved["f"] = lambda x: value(body, point | {"x": x})
    result = substitute(formula, {X: for_x, F: for_f})
    assert {holds(result, point), holds(formula, moved)} != {True, False}
    assert {is_defined(result, point), is_defined(formula, moved)} != {True, False}


@seeded(100)
@given(terms(2), terms(1))
def test_instantiating_a_binder_is_substitution(body, other):
    assert instantiate(bind("lambda", X, body), other) is substitute(body, {X: other})


def test_beta_steps_under_binders_shift_their_arguments():
    result = substitute(read("sum(sum(f(i + j)*j, j, 1, i), i, 1, n)"), {F: function("prod(x - k, k, 1, x)")})
    assert result is read("sum(sum(prod(i + j - k, k, 1, i + j)*j, j, 1, i), i, 1, n)")


def test_a_partial_argument_and_a_written_redex_are_left_alone():
    assert substitute(read("f(1/x)"), {F: function("0")}) is apply(function("0"), read("1/x"))
    assert substitute(apply(function("1/x"), Y), {Y: ONE}) is apply(function("1/x"), ONE)


def test_substitution_is_simultaneous():
    assert substitute(read("x < y"), {X: Y, Y: X}) is read("y < x")


@pytest.mark.parametrize("values", [{X: TRUE}, {X: function("x").args[0]}, {read("x + 1"): ONE}])
def test_substitution_is_only_of_fitting_values_for_variables(values):
    with pytest.raises(IllSorted):
        substitute(read("x + 1"), values)


def test_functions_applied_to_functions_cannot_blow_up():
    tower = F
    for _ in range(40):
        tower = apply(OPERATOR, tower)
    with pytest.raises(TooLarge):
        substitute(tower, {OPERATOR: bind("lambda", F, function("f(x + 1) + f(x + 2)"))})


def test_replace_exchanges_the_outermost_match():
    assert replace(read("exp(x) + x"), {read("exp(x)"): Y, X: ONE}) is read("y + 1")


def test_fresh_variables_and_their_order():
    assert fresh(X, fresh(X)) not in (X, fresh(X))
    assert variables(read("y + sum(f(i), i, 1, x)")) == (F, X, Y)


def test_an_outer_bound_variable_keeps_its_binder():
    inner = read("sum(sum(i + j, j, 1, 2), i, 1, 2)").args[0]
    assert instantiate(inner, ONE) is function("x + 1").args[0]
    assert instantiate(inner, function("sum(k, k, 1, x)").args[0]) is function("x + sum(k, k, 1, x)").args[0]
