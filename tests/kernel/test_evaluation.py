from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import mpmath
import pytest
from flint import ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from slt_symbolic.kernel import ranges
from slt_symbolic.kernel.certificate import establishes, record, replay
from slt_symbolic.kernel.evaluation import enclosure, evaluate, truth
from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.kernel.logic import assume
from slt_symbolic.terms.binding import bind, substitute
from slt_symbolic.terms.build import (
    ONE,
    ZERO,
    add,
    apply,
    call,
    defined,
    eq,
    integer,
    le,
    lt,
    mul,
    number,
    power,
    variable,
)
from slt_symbolic.terms.core import FUNCTIONS, NUMBER, make
from slt_symbolic.terms.reading import read
from tests import oracle
from tests.generated import CORNERS, F, X, Y, formulas, function, literal, numbers, seeded, terms, terms_of

_OPERATORS = ("add", "mul", *FUNCTIONS)
_PRECISIONS = st.sampled_from([8, 20, 64])


def _fraction(value):
    return Fraction(int(value.p), int(value.q))


def _box(**ranges):
    return {variable(name): tuple(end and fmpq(end) for end in ends) for name, ends in ranges.items()}


@st.composite
def _boxes(draw):
    """A box for x and y, and a point in it. Any end may be the point itself, or missing."""
    box, point = {}, {}
    for name in (X, Y):
        lower, point[name], upper = sorted(draw(st.tuples(numbers, numbers, numbers)))
        ends = [draw(st.sampled_from([end, point[name], point[name], None])) for end in (lower, upper)]
        box[name] = tuple(None if end is None else literal(end).data for end in ends)
    return box, point


def _agrees(term, precision, box, point):
    """Nothing that the kernel says of a number is contradicted by the oracle."""
    is_defined = truth(defined(term), precision, box)
    assert {is_defined, oracle.is_defined(term, point)} != {True, False}
    try:
        value = oracle.value(term, point)
    except (oracle.Undefined, oracle.Unknown):
        return
    lower, upper = enclosure(term, precision, box) or (None, None)
    assert lower is None or _fraction(lower) <= value.upper
    assert upper is None or value.lower <= _fraction(upper)
    # A relation may be shown false where the term is not shown to be defined.
    assert truth(le(term, literal(value.upper)), precision, box) is not False
    assert truth(le(literal(value.lower), term), precision, box) is not False


@pytest.mark.parametrize("op", FUNCTIONS)
def test_each_function_agrees_with_the_oracle_at_the_ends_of_its_domain(op):
    for values in product(CORNERS[: 5 if FUNCTIONS[op] == 3 else 9], repeat=FUNCTIONS[op]):
        term = make(op, tuple(map(literal, values)))
        _agrees(term, 40, {}, {})
        assert truth(defined(term), 40) is oracle.is_defined(term)
        lower, upper = enclosure(term, 40) or (0, 0)
        assert upper - lower < fmpq(1, 10**8)


@pytest.mark.parametrize("op", ["add", "mul", *(op for op in FUNCTIONS if FUNCTIONS[op] < 3)])
@seeded(20)
@given(_boxes(), _PRECISIONS)
def test_each_function_is_enclosed_over_boxes(op, boxed, precision):
    _agrees(make(op, (X, Y)[: FUNCTIONS.get(op, 2)]), precision, *boxed)


@seeded(200)
@given(terms_of(_OPERATORS, 2), _boxes(), _PRECISIONS)
def test_compositions_are_enclosed_over_boxes(term, boxed, precision):
    _agrees(term, precision, *boxed)


@seeded(150)
@given(terms(2), _boxes())
def test_terms_with_binders_are_enclosed_over_boxes(term, boxed):
    _agrees(term, 30, boxed[0], {**boxed[1], F: function("1 - x")})


@seeded(150)
@given(formulas(2), _boxes())
def test_formulas_and_their_definedness_agree_with_the_oracle(formula, boxed):
    box, point = boxed[0], {**boxed[1], F: function("1 - x")}
    closed = substitute(formula, {X: literal(point[X]), Y: literal(point[Y]), F: point[F]})
    for wrapped in (lambda term: term, defined):
        answers = {oracle.holds(wrapped(formula), point), truth(wrapped(formula), 30, box)}
        assert not {True, False} <= answers | {truth(wrapped(closed), 30)}


@seeded(25)
@given(terms_of(("add", "mul", "exp", "sqrt", "abs", "sin", "inv", "floor"), 2), numbers, numbers)
def test_integrals_and_derivatives_agree_with_the_oracle(body, lower, upper):
    body = substitute(body, {Y: ONE})
    _agrees(bind("integral", X, body, literal(lower), literal(upper)), 12, {}, {})
    _agrees(bind("diff", X, body, literal(lower)), 40, {}, {})


@pytest.mark.parametrize(
    "text",
    [
        *("1/3 + 1/6 == 1/2", "(8/27)^(2/3) == 4/9", "sqrt(9/4) == 3/2", "(-2)^(-3) == -1/8", "0^0 == 1"),
        *("log(1) == 0", "exp(0) == 1", "sin(0) == 0", "cos(0) == 1", "log2(1/8) == -3", "0*pi == 0"),
        *("factorial(20) == 2432902008176640000", "binomial(10^20, 1) == 10^20", "binomial(3, 4) == 0"),
        *("kl(1, 1) == 0", "kl_inv(1/3, 0) == 1/3", "kl_inv(1, 5) == 1", "kl_inv_lower(0, 5) == 0"),
        *("binom_cdf(10, 3, 1/2) == 11/64", "binom_inv(4, 4, 1/2) == 1", "binom_inv(4, 2, 1) == 0"),
        *("floor(-pi) == -4", "ceil(exp(-100)) == 1", "integer(floor(x))", "not integer(pi)"),
        *("pi == pi", "exp(x) <= exp(x)", "not pi < pi", "not log(x) < log(x)", "f(x) == f(x)"),
        *("not 1/0 == 1/0", "not 1/0 != 1/0", "not defined(0*log(0))", "not defined((-8)^(1/3))"),
        *("not sqrt(x) < -1", "defined(0 < 0 and 1/0 < 1)", "not defined(1/0 < 1 or 0 < 1)"),
        *("1/0 < 1 or 0 < 1", "(0 < 1) == (1 < 2)", "not (1/0 < 1) == (1 < 0)"),
        *("sum(i, i, 1, 100) == 5050", "sum(1/0, i, 1, 0) == 0", "prod(i, i, 3, 2) == 1"),
        *(
            "not defined(sum(i, i, 1, 3/2))",
            "not defined(maximum(i, i, 1, 0))",
            "minimum(i^2, i, -2, 3) == 0",
        ),
        *("least(i^2 > 50, i) == 8", "not defined(least(1/i < 1, i))", "not defined(least(i < 0, i))"),
        *(
            "forall(implies(within(i, 1, 5), i^2 < 26), i)",
            "not forall(implies(within(i, 1, 6), i^2 < 26), i)",
        ),
        *("exists(within(i, 1/2, 9/2) and i^2 == 16, i)", "not exists(within(i, 1, 0) and 0 < 1, i)"),
        *("not defined(forall(implies(within(i, 0, 5), 1/(i - 3) > 0), i))", "forall(0 <= x^2, x)"),
        *("diff(x^3, x, 2) == 12", "diff(diff(x^3, x, y), y, 1) == 6", "not defined(diff(log(x), x, 0))"),
        *("integral(1/0, x, pi, pi) == 0", "-2001/1000 < integral(sin(x), x, pi, 0) < -1999/1000"),
        *("not defined(integral(1/(3*x - 1), x, 0, 1))", "not defined(integral(sqrt(x), x, -1, 1))"),
        *("not integral(1/x, x, 0, 1) <= 4", "not integral(exp(-x), x, 0, inf) <= 9/10"),
        *("not series(1/i, i, 1) < 3", "not defined(series(2^i, i, 0))"),
        *("not defined(sum(1/(i - 2), i, 1, 3))", "not defined(sum(log(-i), i, 1, 10^12))"),
        *("not defined(series(1/i^2, i, 1/2))", "not defined(series(1/i^2, i, -1))"),
        *("not defined(integral(log(x), x, -2, -1))", "not integer(2^(-10^9))", "0 < exp(-10^9)"),
        *("5 < 10^10^10", "integer(10^10^10)", "10^100 < factorial(10^9)", "5 < exp(exp(exp(100)))"),
        *("sum(1/i, i, 1, 10^12) <= 10^12", "0 <= binomial(10^100, 10^50)"),
    ],
)
def test_true_formulas_are_concluded(text):
    assert establishes(evaluate(read(text), 40), read(text))


@pytest.mark.parametrize(
    "text",
    [
        *("sqrt(2)^2 == 2", "sqrt(2)^2 < 2", "sqrt(2)^2 != 2", "log(x) == log(x)", "defined(1/x)", "A(0)"),
        *("defined(1/sin(pi))", "defined(sqrt(sin(pi)))", "floor(log(1000)/log(10)) <= 2", "f(0) == f(1)"),
        *("defined(integral(1/x, x, 0, 1))", "defined(integral(1/(x^2 - 2), x, 0, 2))"),
        *(
            "defined(series(1/i, i, 1))",
            "defined(integral(sin(x), x, 0, inf))",
            "defined(diff(abs(x), x, 0))",
        ),
        *("defined(integral(1/x, x, sin(pi), 1))", "defined(maximum(i, i, 1, floor(x)))"),
        *(
            "forall(implies(within(i, 1, x), i < 5), i)",
            "defined(forall(implies(within(i, 1/x, 0), 0 < 1), i))",
        ),
        "binom_cdf(floor(abs(x)) + 1, 0, 1/2) < 1/2",
        *("least(x < i, i) == 0", "defined(least(x < i, i))", "series(1/2^i, i, floor(x)) < 3"),
        *("binomial(floor(abs(x)), 1) < 2", "binom_inv(floor(abs(x)) + 1, 0, 1/2) < 1/2"),
        *("defined(integral(1/(x - 2^300*pi), x, 2^300*pi - 1, 2^300*pi + 1))", "0 < 1/(0*x + sin(pi))"),
        *("sum(1/i, i, 1, 10^12) <= 100", "integer(exp(exp(exp(100))))", "sin(10^10^10) < 0"),
        *("0 < sum(sum(sin(i*j), j, 1, 9999), i, 1, 9999)", "binom_cdf(10^30, 10^29, 1/10) < 1/3"),
    ],
)
def test_what_enclosures_cannot_settle_stays_open(text):
    assert truth(read(text), 24, work=20_000) is None


@pytest.mark.parametrize(
    ("text", "ends", "expected"),
    [
        ("x^2", ("-1", "2"), ("0", "4")),
        ("x^3", ("-1", "2"), ("-1", "8")),
        ("abs(x)", ("-3", "2"), ("0", "3")),
        ("1/x", ("2", None), ("0", "1/2")),
        ("sqrt(x - 1/3)", ("1/3", "7/12"), ("0", "1/2")),
        ("sin(x)", ("1", "5"), ("-1", "1")),
        ("exp(x)", (None, "0"), ("0", "1")),
        ("0^x", ("0", "1"), ("0", "1")),
        ("factorial(floor(x))", ("1", "7/2"), ("1", "6")),
    ],
)
def test_enclosures_over_boxes_are_tight(text, ends, expected):
    assert enclosure(read(text), 64, _box(x=ends)) == tuple(map(fmpq, expected))


@pytest.mark.parametrize(
    "text",
    [
        # Each has integer ends or an integer integrand, and a value that is no integer.
        "integral(x, x, 1, floor(sqrt(2)^2))",
        "integral(x, x, floor(sqrt(2)^2), 1)",
        "integral(x, x, 0, floor(sqrt(2)^2) + 1)",
        "integral(floor(x^2), x, 0, 2)",
        "integral(floor(2*x), x, 0, 1)",
        "integral(x - floor(x), x, 1, floor(sqrt(2)^2))",
    ],
)
@pytest.mark.parametrize("precision", [8, 24])
def test_an_integral_is_not_taken_for_an_integer(text, precision):
    assert not truth(read(f"integer({text})"), precision)


@pytest.mark.parametrize(("lower", "upper", "length"), [("1", "K", 1), ("0", "K", 2), ("-K", "0", 2)])
def test_the_variable_of_integration_is_not_taken_for_an_integer(lower, upper, length):
    # K is 2, but is only known to be 1 or 2. The integrand is 1 except at the integers.
    ends = [read(end.replace("K", "floor(sqrt(2)^2)")) for end in (lower, upper)]
    gaps = bind("integral", X, make("if", (integer(X), ZERO, ONE)), *ends)
    assert truth(eq(gaps, number(length)), 24) is not False


@seeded(150)
@given(terms_of(_OPERATORS, 2) | terms(2), _boxes())
def test_only_integers_are_taken_for_integers(term, boxed):
    rounded = substitute(term, {X: read("floor(x)"), Y: read("ceil(y)")})
    answer = oracle.holds(integer(rounded), {**boxed[1], F: function("1 - x")})
    assert {truth(integer(rounded), 20, boxed[0]), answer} != {True, False}


@pytest.mark.parametrize("text", ["sum(i, i, 1, 100) == 5050", "0 < binom_inv(9, 2, 1/2)"])
def test_work_that_runs_out_leaves_the_answer_open(text):
    assert (truth(read(text), 24), truth(read(text), 24, work=20)) == (True, None)


def test_a_term_of_the_wrong_kind_gets_no_answer():
    loose = make("bound", (), (0, NUMBER))
    assert [truth(ONE, 24), truth(le(loose, loose), 24), truth(le(ZERO, ONE), 7)] == [None] * 3
    assert [enclosure(le(ZERO, ONE), 24), enclosure(loose, 24), enclosure(read("1/x"), 24)] == [None] * 3


def test_a_derivative_or_integrand_beyond_the_table_is_unknown():
    wide = add(*[power(X, k) for k in range(2, 4000)])
    for body in (wide, read("floor(x)")):
        assert truth(defined(bind("diff", X, body, ZERO)), 8) is None
    assert truth(defined(bind("integral", X, wide, ZERO, ONE)), 8, work=50_000) is None
    assert truth(defined(read("integral(floor(x), x, 0, 2)")), 8) is None


def test_bounds_beyond_a_modest_size_are_rounded_outwards():
    assert enclosure(read("exp(10^6)"), 24) == (fmpq(2) ** 4096, None)
    assert enclosure(read("exp(-10^6)"), 24) == (0, fmpq(2) ** -4096)


def test_a_rational_that_is_too_long_is_rounded_and_stays_an_integer():
    long = number(fmpq(3) ** 50_000)
    assert truth(integer(long), 24)
    assert truth(lt(long, add(long, ONE)), 24) is None


def test_bounds_that_contradict_each_other_stay_hypotheses():
    bounds = [assume(read(text)) for text in ("2 <= x", "x <= 1")]
    assert evaluate(read("x == 2"), 24, *bounds).hypotheses == {bound.claim for bound in bounds}


def test_a_least_number_beyond_the_longest_range_is_unknown(monkeypatch):
    formula = read("defined(least(i > 20, i))")
    assert truth(formula, 24)
    monkeypatch.setattr(ranges, "LONGEST", 10)
    assert truth(formula, 24) is None


def test_an_integer_between_bounds_that_are_not_integers():
    box = {read("floor(x)"): (fmpq(5, 2), fmpq(9, 2))}
    assert enclosure(read("factorial(floor(x))"), 64, box) == (6, 24)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("binom_cdf(10^5, 900, 1/100)", lambda mp: _binomial_tail(mp, 10**5, 900, mp.mpf(1) / 100)),
        ("binom_cdf(2000, 1050, 1/2)", lambda mp: _binomial_tail(mp, 2000, 1050, mp.mpf(1) / 2)),
        ("binom_inv(1000, 0, 1/20)", lambda mp: 1 - mp.root(20, 1000) ** -1),
        ("kl_inv(0, log(2))", lambda mp: mp.mpf(1) / 2),
        ("log(factorial(10^9))", lambda mp: mp.loggamma(10**9 + 1)),
        ("log(binomial(10^9, 10^8))", lambda mp: mp.log(mp.binomial(10**9, 10**8))),
        ("(1 - 1/10^30)^(10^30)", lambda mp: mp.exp(10**30 * mp.log1p(-(mp.mpf(10) ** -30)))),
        ("sum(1/i^2, i, 1, 4000)", lambda mp: mp.zeta(2) - mp.zeta(2, 4001)),
    ],
)
def test_large_operands_get_narrow_enclosures(text, reference):
    mp = mpmath.mp.clone()
    mp.dps = 80
    lower, upper = (mp.mpf(int(end.p)) / int(end.q) for end in enclosure(read(text), 128))
    assert lower <= reference(mp) <= upper < lower * (1 + mp.mpf(10) ** -25)


def _binomial_tail(mp, m, k, p):
    return mp.fsum(mp.binomial(m, j) * p**j * (1 - p) ** (m - j) for j in range(k + 1))


def test_a_lambda_is_defined_only_if_it_is_total():
    guarded = bind("lambda", X, make("if", (read("within(x, 1, y)"), read("1/(x - 4)"), ZERO)))
    family = bind("lambda", Y, guarded)
    assert truth(eq(apply(call("family", family, number(3)), number(2)), read("-1/2")), 24)
    assert not truth(defined(call("family", family, number(4))), 24)
    assert not truth(eq(apply(function("1/x"), ONE), ONE), 24)
    assert truth(eq(apply(function("1/(1 + x^2)"), ONE), read("1/2")), 24)


def test_a_definition_is_false_where_its_body_is_undefined():
    predicate = function("not 1/x < 0")
    assert truth(call("predicate", predicate, ONE), 24)
    assert truth(call("predicate", predicate, ZERO), 24) is False


def test_nothing_is_known_of_an_opaque_quantity_but_that_it_is_defined():
    quantity = make("opaque", (), ("packing", NUMBER))
    assert enclosure(quantity, 24) == (None, None)


def test_shared_parts_are_evaluated_once():
    term = read("sin(x)")
    for _ in range(100):
        term = mul(read("1/2"), add(term, term))
    assert truth(le(term, ONE), 24, work=1000)


def test_bounds_hold_any_term_and_are_hypotheses():
    bounds = [assume(read(text)) for text in ("1 <= x", "2 < x", "x <= 3", "log(y) < 0")]
    fact = evaluate(read("log(y) + 1/(x - 1) <= 1"), 24, *bounds)
    assert fact.hypotheses == {bound.claim for bound in bounds}
    assert replay(record(fact)).claim is fact.claim


def test_a_bound_says_nothing_of_a_bound_variable_with_the_same_name():
    name = variable("%0")
    box = {name: (fmpq(0), fmpq(0)), add(name, ONE): (fmpq(1), fmpq(1))}
    assert enclosure(read("sum(i + 1, i, 1, 3)"), 24, box) == (9, 9)


@pytest.mark.parametrize(
    "arguments",
    [
        (read("1 < 0"), 24),
        (read("0 < x"), 24, assume(read("0 <= x"))),
        (read("x + 1"), 24),
        *[(read("0 < 1"), precision) for precision in (-1, 0, 10**9, "24", ONE)],
        (read("0 < 1"), 24, read("0 < x")),
        (read("0 < 1"), 24, assume(read("x == 1"))),
        (read("0 < 1"), 24, assume(read("y < x"))),
    ],
)
def test_refusals(arguments):
    with pytest.raises(Rejected):
        evaluate(*arguments)


def test_a_term_too_deep_for_the_stack_is_unknown():
    term = X
    for _ in range(1500):
        term = make("sin", (term,))
    assert truth(lt(term, number(2)), 24) is None


def test_threads_get_the_same_answers_and_the_precision_is_left_as_found():
    before, term = ctx.prec, read("sum(exp(1/i), i, 1, 300)")
    precisions = [16, 300] * 8
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda bits: enclosure(term, bits), precisions))
    assert answers == [enclosure(term, bits) for bits in precisions]
    assert ctx.prec == before
