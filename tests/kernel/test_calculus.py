from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given

from slt_symbolic.kernel.calculus import (
    DERIVATIVES,
    antiderivative,
    derivative,
    differentiate,
    integrable,
    mean_value,
)
from slt_symbolic.terms.binding import bind
from slt_symbolic.terms.build import INF, ONE, ZERO, mul, power
from slt_symbolic.terms.core import FUNCTIONS, make
from slt_symbolic.terms.reading import read
from tests.generated import CORNERS, X, Y, function, numbers, seeded, terms_of
from tests.kernel.premises import concludes, refused
from tests.oracle import holds


def applies(law, **point):
    """Whether the condition of a law is met. Where it is, the conclusion must hold."""
    condition, conclusion = law.claim.args
    met = holds(condition, point)
    assert not met or holds(conclusion, point, trusting=True) is True, point
    return met


def slope_of(body):
    return differentiate(bind("diff", X, body, X))


@pytest.mark.parametrize("op", DERIVATIVES)
def test_the_table_agrees_with_numerical_derivatives(op):
    shapes = [(X,)] if FUNCTIONS[op] == 1 else [(X, Y), (Y, X), (X, read("x*y")), (X, X)]
    for operands in shapes:
        law = slope_of(make(op, operands))
        others = CORNERS[:6] if Y in law.claim.free else [0]
        assert sum(bool(applies(law, x=x, y=y)) for x, y in product(CORNERS, others)) >= 2


def test_generated_derivatives_agree_with_numerical_ones():
    met = []

    @seeded(200)
    @given(terms_of((*DERIVATIVES, "add", "mul"), 2), numbers, numbers)
    def check(body, x, y):
        met.append(applies(slope_of(body), x=x, y=y) and X in body.free)

    check()
    assert met.count(True) >= 40


@pytest.mark.parametrize(
    ("text", "smooth", "rough"),
    [
        ("abs(x)", -1, 0),
        ("sqrt(x)", 1, 0),
        ("sqrt(x^2)", -1, 0),
        ("x^(3/2)", 1, 0),
        ("x^x", 1, -1),
        ("x^0 + 1/x", 1, 0),
        ("(x - 1)^(1 + 1)", 0, 1),
        ("kl(x, 1/2)", Fraction(1, 4), 0),
        ("kl(0, x)", Fraction(1, 4), 0),
        ("sum(abs(x - i), i, 1, 3)", 0, 2),
        ("sum(sum(j*x^i, j, 1, i), i, 1, 2)", 2, 0),
        ("diff(y*abs(y), y, x)", -1, 0),
        ("diff(y^3, y, abs(x))", -1, 0),
        ("diff(y, y, sqrt(x))", 1, 0),
    ],
)
def test_side_conditions_exclude_rough_points(text, smooth, rough):
    assert applies(slope_of(read(text)), x=smooth) is True
    assert applies(slope_of(read(text)), x=rough) is False


def test_a_constant_has_no_derivative_at_an_undefined_point():
    assert applies(differentiate(read("diff(1, y, 1/x)")), x=0) is False
    assert applies(differentiate(read("diff(1/x, y, 1)")), x=0) is False


@pytest.mark.parametrize(
    "text",
    ["floor(x)", "f(x)", "sum(1, i, 1, x)", "prod(x, i, 1, 2)", "diff(x*y, y, x)", "integral(x, y, 0, 1)"],
)
def test_what_the_tables_lack_is_refused(text):
    refused("no derivative", slope_of, read(text))
    refused("not known to be continuous", integrable, read(f"integral({text}, x, 0, 1)"))


def test_mean_value():
    closed = "forall(implies(0 <= x <= 1, defined(exp(x))), x)"
    inside = "forall(implies(0 < x < 1, defined(exp(x))), x)"
    found = "exists(0 < x and x < 1 and exp(1) - exp(0) == (1 - 0)*(exp(x)*1), x)"
    assert concludes(
        mean_value(function("exp(x)"), ZERO, ONE), f"implies(0 < 1 and {closed} and {inside}, {found})"
    )


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("sqrt(x)", True),
        ("x^(1/2)", True),
        ("kl(x, 1/2)", True),
        ("2^x", True),
        ("0^x", False),
        ("x^x", False),
        ("log(x)", False),
        ("abs(2*x - 1)", False),
        ("kl(x, x)", False),
        ("sum((i*x)^x, i, 0, 1)", False),
    ],
)
def test_mean_value_needs_continuity_at_the_ends_and_smoothness_inside(text, met):
    assert holds(mean_value(function(text), ZERO, ONE).claim.args[0], trusting=True) is met


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("integral(min(x, 1) + abs(x), x, -1, 2)", True),
        ("integral(sum(x^i, i, 0, 2), x, 0, 1)", True),
        ("integral(1/x, x, 0, 1)", False),
        ("integral(1/x, x, 1, -1)", False),
    ],
)
def test_integrable(text, met):
    condition, conclusion = integrable(read(text)).claim.args
    assert conclusion is read(f"defined({text})")
    assert holds(condition, trusting=True) is met


@pytest.mark.parametrize(
    ("text", "primitive", "met"),
    [
        ("integral(1/sqrt(x), x, 0, 1)", "2*sqrt(x)", True),
        ("integral(1/0, x, 1, 1)", "x", True),
        ("integral(1/x^2, x, -1, 1)", "-1/x", False),
        ("integral(1/x, x, 0, 1)", "log(x)", False),
        ("integral(0, x, 0, 1)", "0^x", False),
        ("integral(x, x, 0, 1)", "x^2", False),
        ("integral(1, x, 1, 0)", "x^2", False),
    ],
)
def test_antiderivative(text, primitive, met):
    condition, conclusion = antiderivative(read(text), function(primitive)).claim.args
    assert holds(condition, trusting=True) is met
    assert not met or holds(conclusion, trusting=True) is True


def test_other_forms_and_infinite_ends_are_refused():
    total, bounded, tail = map(read, ["sum(x, x, 0, 1)", "integral(1, x, 0, 1)", "integral(1, x, 0, inf)"])
    refused("form diff", differentiate, read("series(x, x, 0)"))
    refused("form lambda", mean_value, total, ZERO, ONE)
    refused("form integral", integrable, total)
    refused("form integral", antiderivative, total, function("x"))
    refused("form lambda", antiderivative, bounded, total)
    refused("does not take", mean_value, function("x"), ZERO, INF)
    refused("does not take", integrable, tail)
    refused("does not take", antiderivative, tail, function("x"))


def test_a_small_term_cannot_ask_for_endless_work():
    shared = nested = X
    for _ in range(60):
        shared = mul(shared, shared)
        nested = bind("diff", X, power(X, 2), nested)
    for body in (shared, nested, mul(*[X] * 5000)):
        refused("too large", slope_of, body)
    refused("too large", integrable, bind("integral", X, shared, ZERO, ONE))


def test_the_derivative_reports_its_side_conditions():
    needs = []
    assert derivative(read("abs(x)"), X, needs) is read("x/abs(x)*1")
    assert needs == [read("x != 0")]
