from slt_symbolic.kernel import logic
from slt_symbolic.kernel.definedness import define
from slt_symbolic.terms.binding import bind
from slt_symbolic.terms.build import FALSE, ONE, TRUE, implies, variable
from slt_symbolic.terms.core import TRUTH
from slt_symbolic.terms.reading import read
from tests.generated import X, Y, function
from tests.kernel.premises import concludes, definedness, fact, refused
from tests.oracle import holds


def test_discharge_removes_only_its_hypothesis():
    result = logic.discharge(read("A(1)"), logic.conjoin(fact("A(1)"), fact("A(2)")))
    assert concludes(result, "implies(A(1), A(1) and A(2))")
    assert result.hypotheses == {read("A(2)")}
    refused("does not take", logic.discharge, X, fact("A(1)"))


def test_modus_ponens():
    law = fact("implies(A(1) and A(2), A(3))")
    assert concludes(logic.modus_ponens(law, fact("A(1)"), fact("A(2)")), "A(3)")
    assert concludes(logic.modus_ponens(law, fact("A(1) and A(2)")), "A(3)")
    refused("facts are not", logic.modus_ponens, law, fact("A(1)"))
    refused("form implies", logic.modus_ponens, fact("A(1) or A(2)"), fact("A(1)"))


def test_conjunctions():
    assert concludes(logic.conjoin(), TRUE)
    assert concludes(logic.conjunct(fact("A(1) and A(2)"), 1), "A(2)")
    refused("no conjunct", logic.conjunct, fact("A(1) and A(2)"), 2)
    refused("no conjunct", logic.conjunct, fact("A(1) and A(2)"), -1)
    refused("form and", logic.conjunct, fact("A(1) or A(2)"), 0)


def test_disjoin():
    assert concludes(logic.disjoin(read("A(1) or A(2)"), fact("A(2)")), "A(1) or A(2)")
    refused("not a case", logic.disjoin, read("A(1) or A(2)"), fact("A(3)"))
    refused("form or", logic.disjoin, read("A(1) and A(2)"), fact("A(2)"))


def test_cases():
    either, first, second = map(fact, ["A(1) or A(2)", "implies(A(1), A(0))", "implies(A(2), A(0))"])
    assert concludes(logic.cases(either, first, second), "A(0)")
    refused("each case", logic.cases, either, first)
    refused("is needed", logic.cases, either, first, first)
    refused("is needed", logic.cases, either, first, fact("implies(A(2), A(5))"))
    refused("form or", logic.cases, first, first, second)
    refused("form implies", logic.cases, either, either, second)


def test_negation():
    assert concludes(logic.contradict(fact("A(1)"), fact("not A(1)")), FALSE)
    assert concludes(logic.deny(fact(implies(read("A(1)"), FALSE))), "not A(1)")
    assert concludes(logic.double_negation(fact("not not A(1)")), "A(1)")
    refused("is needed", logic.contradict, fact("A(1)"), fact("not A(2)"))
    refused("is needed", logic.deny, fact("implies(A(1), A(2))"))
    refused("form implies", logic.deny, fact("A(1)"))
    refused("form not", logic.double_negation, fact("not defined(x)"))
    refused("form not", logic.double_negation, fact("defined(not A(1))"))


def test_generalise():
    assert concludes(logic.generalise(X, define(X)), "forall(defined(x), x)")
    refused("hypothesis speaks of x", logic.generalise, X, fact("0 < x"))
    refused("cannot bind", logic.generalise, ONE, fact("0 < 1"))


def test_specialise_does_not_capture():
    law = fact("forall(exists(x < y, y), x)")
    assert concludes(logic.specialise(law, define(Y)), "exists(y < z, z)")


def test_specialise_needs_a_defined_value_of_the_right_sort():
    law = fact("forall(x == x, x)")
    refused("form defined", logic.specialise, law, fact("not 1/0 < 0"))
    refused("does not fit", logic.specialise, law, define(TRUE))
    refused("form forall", logic.specialise, law, define(X), define(X))
    refused("form forall", logic.specialise, fact("exists(x == 0, x)"), define(X))


def test_specialise_applies_a_function_only_to_a_total_argument():
    result = logic.specialise(fact("forall(f(1) == 0 and not f(1/0) == 0, f)"), define(function("0")))
    assert result.claim.args[0] is read("0 == 0")
    assert holds(result.claim) is True


def test_exhibit():
    existence = read("exists(0 < x, x)")
    assert concludes(logic.exhibit(existence, define(ONE), fact("0 < 1")), existence)
    refused("is needed", logic.exhibit, existence, define(X), fact("0 < 1"))
    refused("form exists", logic.exhibit, read("forall(0 < x, x)"), define(ONE), fact("0 < 1"))
    refused("form defined", logic.exhibit, existence, fact("0 < 1"), fact("0 < 1"))


def test_choose():
    existence, use = fact("exists(A(x), x)"), fact("forall(implies(A(x), 0 < y), x)")
    assert concludes(logic.choose(existence, use), "0 < y")
    refused("chosen value", logic.choose, existence, fact("forall(implies(A(x), 0 < x), x)"))
    refused("something else", logic.choose, existence, fact("forall(implies(A(-x), 0 < y), x)"))
    refused("form exists", logic.choose, use, use)
    refused("form forall", logic.choose, existence, fact("exists(implies(A(x), 0 < y), x)"))
    refused("form implies", logic.choose, existence, fact("forall(A(x) or 0 < y, x)"))
    other_sort = bind("forall", variable("p", TRUTH), implies(TRUE, TRUE))
    refused("something else", logic.choose, fact(bind("exists", X, TRUE)), fact(other_sort))


def test_induction():
    step = "forall(implies(integer(n) and y <= n and 0 < n, 0 < n + 1), n)"
    everywhere = "forall(implies(integer(n) and y <= n, 0 < n), n)"
    result = logic.induction(function("0 < x"), Y)
    assert concludes(result, f"implies(integer(y) and 0 < y and {step}, {everywhere})")
    refused("form lambda", logic.induction, read("forall(0 < x, x)"), ONE)
    refused("does not take", logic.induction, function("x"), ONE)


def test_induction_does_not_capture_a_variable_with_a_reserved_name():
    start = variable("%0")
    assert start in logic.induction(function("0 < x"), start).claim.args[1].free


def test_existence_at_an_undefined_value_cannot_be_shown():
    existence = read("exists(not x == x, x)")
    refused("is needed", logic.exhibit, existence, definedness("1"), fact("not 1/0 == 1/0"))
