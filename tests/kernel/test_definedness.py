from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given

from slt_symbolic.kernel.definedness import DOMAINS, condition, conditions, define, scope, true_is_defined
from slt_symbolic.terms.build import both, call, defined, variable
from slt_symbolic.terms.core import FUNCTIONS, make
from slt_symbolic.terms.reading import read
from tests.generated import CORNERS, X, formulas, function, literal, points, seeded, terms
from tests.kernel.premises import concludes, definedness, fact, refused
from tests.oracle import holds, is_defined


def whole(*numbers):
    return all(number.denominator == 1 for number in numbers)


# The definitions of the claim language. A function that is not here is defined everywhere.
MEANT = {
    "inv": lambda b: b != 0,
    "log": lambda a: a > 0,
    "log2": lambda a: a > 0,
    "sqrt": lambda a: a >= 0,
    "pow": lambda a, b: a > 0 or (a == 0 and b >= 0) or (a < 0 and whole(b)),
    "factorial": lambda n: whole(n) and n >= 0,
    "binomial": lambda n, k: whole(n, k) and n >= 0,
    "kl": lambda p, q: (0 <= p <= 1 and 0 < q < 1) or (p, q) in [(0, 0), (1, 1)],
    "kl_inv": lambda p, c: 0 <= p <= 1 and c >= 0,
    "kl_inv_lower": lambda p, c: 0 <= p <= 1 and c >= 0,
    "binom_cdf": lambda m, k, p: whole(m, k) and 0 <= k <= m and 0 <= p <= 1,
    "binom_inv": lambda m, k, delta: whole(m, k) and 0 <= k <= m and 0 < delta <= 1,
}


@pytest.mark.parametrize("op", FUNCTIONS)
def test_domains_are_those_of_the_claim_language(op):
    assert (op in DOMAINS) == (op in MEANT)
    names = "abc"[: FUNCTIONS[op]]
    for values in product(CORNERS[:6], repeat=len(names)):
        point = dict(zip(names, values, strict=True))
        meant = op not in MEANT or MEANT[op](*values)
        assert is_defined(make(op, tuple(map(literal, values)))) is meant
        # Literals take short cuts, so each operand is tried as a literal and as a variable.
        for operands in product(*[(variable(name), literal(point[name])) for name in names]):
            assert holds(both(*conditions(make(op, operands))), point) is meant, point


@seeded(250)
@given(terms(2) | formulas(1), points)
def test_conditions_hold_just_where_a_term_is_defined(term, point):
    assert {holds(both(*conditions(term)), point), is_defined(term, point)} != {True, False}


@pytest.mark.parametrize(
    ("text", "x", "meant"),
    [
        ("0*log(x)", 0, False),
        ("(1/x)^0", 0, False),
        ("sum(1/i, i, x, 2)", 0, False),
        ("sum(1/0, i, x, 2)", 3, True),
        ("sum(1, i, x, 2)", Fraction(5, 2), False),
        ("maximum(1, i, x, 2)", 3, False),
        ("minimum(1, i, x, 2)", 2, True),
        ("least(1/(i - x) > 0, i)", 2, False),
        ("least(1/(x - i) > 0, i)", 2, True),
        ("least(i < x, i)", 0, False),
        ("x != 0 and 1/x > 0", 0, True),
        ("1/x > 0 and x != 0", 0, False),
        ("x == 0 or 1/x > 0", 0, True),
        ("implies(x == 0, 1/x > 0)", 0, False),
        ("exists(1/(y - x) > 0, y)", 1, False),
        ("integral(1/0, y, x, 1)", 1, True),
        ("integral(log(y), y, 1, x)", 0, True),
        ("integral(log(y), y, 1, x)", -1, False),
        ("integral(log(y), y, x, inf)", -1, False),
        ("integral(log(-y), y, -inf, x)", 0, True),
        ("integral(1/y, y, -inf, inf)", 0, False),
        ("series(1/i^2, i, x)", 0, False),
        ("series(1/i^2, i, x)", Fraction(1, 2), False),
        ("diff(1/y, y, x)", 0, False),
    ],
)
def test_conditions_at_the_edges(text, x, meant):
    assert holds(both(*conditions(read(text))), {"x": x}, trusting=True) is meant


def test_a_function_must_be_total_and_a_definition_need_not_be():
    assert conditions(function("1/x")) == (read("forall(defined(1/x), x)"),)
    assert conditions(call("reciprocal", function("1/x"), X)) == (read("defined(1/x)"),)
    assert conditions(call("zero", function("0"), read("1/x"))) == (read("defined(1/x)"),)


def test_define():
    assert concludes(define(read("log(1/x)"), definedness("1/x"), fact("0 < 1/x")), "defined(log(1/x))")
    refused("not the conditions", define, read("log(1/x)"), fact("0 < 1/x"))
    refused("not the conditions", define, read("1/0"))
    refused("does not take", define, read("inf"))


@pytest.mark.parametrize("text", ["series(1, i, 0)", "integral(1, x, 0, inf)", "diff(abs(x), x, 0)"])
def test_conditions_do_not_make_a_limit_exist(text):
    refused("conditions alone", define, read(text), *map(fact, conditions(read(text))))


def test_condition():
    assert concludes(condition(definedness("log(x)"), 0), "0 < x")
    refused("no condition", condition, definedness("log(x)"), 1)
    refused("no condition", condition, definedness("log(x)"), -1)
    refused("form defined", condition, fact("not log(x) < 0"), 0)


def test_only_an_atomic_formula_is_defined_for_being_true():
    assert concludes(true_is_defined(fact("1/x < 1")), defined(read("1/x < 1")))
    refused("not atomic", true_is_defined, fact("not 1/0 < 0"))
    refused("not atomic", true_is_defined, fact("1/0 < 0 or 0 < 1"))


def test_a_derivative_has_no_range():
    refused("no range", scope, read("diff(x, x, 0)"), X)


def test_a_connective_whose_conditions_would_fill_the_memory_is_refused():
    refused("too many operands", define, both(*[read("0 < 1/x")] * 30_000))
