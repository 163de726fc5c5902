import pytest
from hypothesis import assume, given

from slt_symbolic import elaborate
from slt_symbolic.terms.binding import bind, subterms
from slt_symbolic.terms.build import ONE, add, apply, call, mul, neg, variable
from slt_symbolic.terms.core import NUMBER, make
from slt_symbolic.terms.reading import read
from slt_symbolic.terms.writing import write
from tests.generated import F, X, formulas, function, points, seeded, terms_of
from tests.oracle import holds, is_defined


@pytest.mark.parametrize(
    "text",
    [
        *("2*x*y", "-x*y", "x*(-y)", "x - (y - z)", "x + y - z", "x - 2*y", "-(-x)", "-(x + y)", "x - (-y)"),
        *("x/(y*z)", "x/(y/z)", "1/(1/x)", "x/(2*y*z)", "-x^2", "(-x)^2", "(1/2)^x", "(x^y)^z", "x^(-1)"),
        *("not (x < 1 and y < 1)", "(x < 1 or y < 1) and z < 1", "sum(i*j, j, 1, i)"),
        "integral(exp(-x), x, -inf, inf)",
    ],
)
def test_text_comes_back_as_it_was_written(text):
    assert write(read(text)) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("x/(y*z)/u", "x/(y*z*u)"),
        ("x + (y - z)", "x + y - z"),
        ("series(1/k^2, k, 1)", "sum(1/i^2, i, 1, inf)"),
        ("diff(y^2, y, x)", "diff(x^2, x)"),
        ("diff(x*y, y, x)", "diff(x*y, y, x)"),
        ("implies(forall(0 < k, k), A(0) == A(1))", "(forall i: 0 < i) => (A[0] <=> A[1])"),
    ],
)
def test_notation(text, written):
    assert write(read(text)) == written


@seeded(300)
@given(terms_of(("add", "mul", "neg", "inv"), 3), points)
def test_text_reads_back_with_the_same_value_and_domain(term, point):
    again = read(write(term))
    assert is_defined(again, point) is is_defined(term, point)
    assert holds(make("eq", (again, term)), point) is is_defined(term, point)


def test_a_bound_name_does_not_capture_a_quantity_or_a_definition():
    k = variable("k")
    opaque = make("opaque", (), ("i", NUMBER))
    assert write(bind("sum", k, mul(k, opaque), ONE, ONE)) == "sum(j*i, j, 1, 1)"
    assert write(bind("lambda", F, apply(F, call("f", function("x"), X)))) == "g -> g[f(x)]"
    assert write(bind("diff", k, mul(k, opaque), variable("i"))) == "diff(x*i, x, i)"


def test_a_term_too_large_or_too_deep_is_only_described():
    shared = deep = X
    for _ in range(20_000):
        shared, deep = add(shared, shared), neg(deep)
    assert "more than" in write(shared)
    assert "too deeply" in write(deep)


def test_only_a_declared_name_takes_its_argument_in_round_brackets():
    assert write(apply(function("1/x"), ONE)) == "(i -> 1/i)[1]"
    assert write(apply(F, ONE)) == "f[1]"
    assert write(apply(make("opaque", (), ("packing", F.sort)), ONE)) == "packing(1)"


@seeded(150)
@given(formulas(1), points)
def test_the_parser_reads_a_formula_back_with_the_same_meaning(formula, point):
    assume(all(part.op != "call" for part in subterms(formula)))
    again = elaborate.term(write(formula))
    assert {holds(again, point), holds(formula, point)} != {True, False}
    assert {is_defined(again, point), is_defined(formula, point)} != {True, False}
