import pytest

from slt_symbolic.kernel import equality
from slt_symbolic.terms.build import ONE, ZERO, apply, call, eq, lt, mul
from slt_symbolic.terms.core import make
from slt_symbolic.terms.reading import read
from tests.generated import F, X, Y, function
from tests.kernel.premises import concludes, definedness, fact, refused


def test_reflexivity_needs_definedness():
    assert concludes(equality.reflexivity(definedness("1/x")), "1/x == 1/x")
    refused("form defined", equality.reflexivity, fact("not 1/x < 0"))


def test_rewrite_exchanges_any_occurrences_in_either_direction():
    result = equality.rewrite(
        fact("x + x < sum(y, i, 1, 2)"), read("x + y < sum(x, i, 1, 2)"), fact("x == y")
    )
    assert concludes(result, "x + y < sum(x, i, 1, 2)")


@pytest.mark.parametrize(
    ("known", "target"),
    [
        ("x < 1", "y <= 1"),
        ("x < 1", "x < 2"),
        ("x < 1", "z < 1"),
        ("x < 0 or x < 1", "x < 0 or x < 1 or x < 2"),
        ("exists(x < 0, x)", "exists(y < 0, x)"),
        ("forall(exists(u < v, v), u)", "forall(exists(v < u, v), u)"),
    ],
)
def test_rewrite_changes_nothing_else(known, target):
    refused("no equation turns", equality.rewrite, fact(known), read(target), fact("x == y"))


def test_rewrite_needs_equations():
    refused("form eq", equality.rewrite, fact("x < 1"), read("y < 1"), fact("x <= y"))


def test_definitions_of_one_name_are_told_apart():
    zero, one = (lt(call("q", function(body), X), ONE) for body in "01")
    refused("no equation turns", equality.rewrite, fact(zero), one)


def test_rewrite_visits_a_shared_subterm_once():
    old, new = X, Y
    for _ in range(100):
        old, new = mul(old, old), mul(new, new)
    assert concludes(equality.rewrite(fact(lt(old, ONE)), lt(new, ONE), fact("x == y")), lt(new, ONE))


def test_equivalence():
    same, there, back = definedness("A(1) == A(2)"), fact("implies(A(1), A(2))"), fact("implies(A(2), A(1))")
    assert concludes(equality.equivalence(same, there, back), "A(1) == A(2)")
    refused("is needed", equality.equivalence, same, there, there)
    refused("is needed", equality.equivalence, same, back, back)
    refused("form eq", equality.equivalence, definedness("A(1) and A(2)"), there, back)


def test_extensionality():
    assert concludes(equality.extensionality(F, read("g"), fact("forall(f(x) == g(x), x)")), "f == g")
    refused("is needed", equality.extensionality, F, read("g"), fact("forall(f(x) == g(0), x)"))
    refused("form forall", equality.extensionality, F, read("g"), fact("f(x) == g(x)"))


@pytest.mark.parametrize(
    ("binder", "scope"),
    [
        ("sum({}, i, 1, n)", "within(i, 1, n)"),
        ("maximum({}, i, 1, n)", "within(i, 1, n)"),
        ("series({}, i, 1)", "integer(i) and 1 <= i"),
        ("least({} < 0, i)", "integer(i) and 0 <= i"),
        ("integral({}, i, a, b)", "a < i < b or b < i < a"),
        ("integral({}, i, a, inf)", "a < i"),
    ],
)
def test_termwise(binder, scope):
    old, new = binder.format("f(i)"), binder.format("g(i)")
    agree = "(f(i) < 0) == (g(i) < 0)" if "least" in binder else "f(i) == g(i)"
    result = equality.termwise(definedness(old), fact(f"forall(implies({scope}, {agree}), i)"))
    assert concludes(result, f"{old} == {new}")
    refused("is needed", equality.termwise, definedness(old), fact(f"forall(implies(i == 1, {agree}), i)"))


def test_termwise_needs_a_range_and_an_equation_on_it():
    total, agree = definedness("sum(f(i), i, 1, 2)"), fact("forall(implies(i == 0, i == 0), i)")
    refused("no range", equality.termwise, definedness("diff(x, x, 0)"), agree)
    refused("no range", equality.termwise, definedness("exp(x)"), agree)
    refused("form forall", equality.termwise, total, fact("exists(implies(within(i, 1, 2), f(i) == 0), i)"))
    refused("form implies", equality.termwise, total, fact("forall(within(i, 1, 2) or f(i) == 0, i)"))
    refused("form eq", equality.termwise, total, fact("forall(implies(within(i, 1, 2), f(i) <= 0), i)"))


def test_beta_does_not_capture():
    redex = apply(function("sum(x*y, y, 1, 2)"), Y)
    assert concludes(equality.beta(definedness(redex)), eq(redex, read("sum(y*i, i, 1, 2)")))
    refused("form lambda", equality.beta, definedness("f(0)"))
    refused("form apply", equality.beta, definedness("x + y"))


def test_unfold():
    use = call("reciprocal", function("1/x"), Y)
    assert concludes(equality.unfold(definedness(use)), eq(use, read("1/y")))
    refused("form call", equality.unfold, definedness("f(0)"))


def test_branch():
    choice = make("if", (read("0 < x"), ONE, ZERO))
    assert concludes(equality.branch(definedness(choice), fact("0 < x")), eq(choice, ONE))
    assert concludes(equality.branch(definedness(choice), fact("not 0 < x")), eq(choice, ZERO))
    refused("is needed", equality.branch, definedness(choice), fact("0 <= x"))
    refused("form if", equality.branch, definedness("binom_cdf(1, 1, 1)"), fact("0 < x"))
