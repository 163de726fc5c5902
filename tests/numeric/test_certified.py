"""Certified values of expressions: published figures, cancellation, kinds of value, errors and threads."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slt_symbolic as slt
from slt_symbolic.numeric.certified import holds
from tests.numeric import references
from tests.numeric.references import assert_encloses, chances, levels, magnitudes, mp, real

ROWS = list(
    map(json.loads, (Path(__file__).parents[1] / "data/claims/values.jsonl").read_text().splitlines())
)
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_every_listed_value_has_its_digits(row):
    listed, digits = mp.mpf(row["value"]), row["digits"]
    value = slt.evaluate(row["expr"], digits=digits)
    lower, upper = slt.enclose(row["expr"], digits=digits)
    assert isinstance(value, mpmath.mpf) and lower <= value <= upper
    # The listed text is itself rounded, by half a unit of its last place.
    unit = mp.mpf(10) ** Decimal(row["value"]).as_tuple().exponent if listed else 0
    assert real(lower) - unit / 2 <= listed <= real(upper) + unit / 2
    assert real(upper) - real(lower) <= abs(listed) * mp.mpf(10) ** -digits


FORMULAS = {
    "log(1 + x)/y": lambda x, y: mp.log1p(x) / y,
    "exp(-x) - 1 + x": lambda x, y: mp.exp(-x) - 1 + x,
    "sqrt(x + y) - sqrt(x)": lambda x, y: y / (mp.sqrt(x + y) + mp.sqrt(x)),
    "x^y + (1 + x)^(-y)": lambda x, y: x**y + (1 + x) ** -y,
    "cosh(x) - cos(y)": lambda x, y: 2 * mp.sinh(x / 2) ** 2 + 2 * mp.sin(y / 2) ** 2,
    "sinh(x) - tanh(x) + sin(y)*x^3": lambda x, y: mp.sinh(x) - mp.tanh(x) + mp.sin(y) * x**3,
    "max(log2(x), e)*min(pi, abs(log(y)))": lambda x, y: max(mp.log(x, 2), mp.e) * min(mp.pi, abs(mp.log(y))),
    "ceil(x*pi) - floor(-y*e)": lambda x, y: mp.ceil(x * mp.pi) - mp.floor(-y * mp.e),
}


@pytest.mark.parametrize("text", FORMULAS)
@settings(seeded, max_examples=15)
@given(x=magnitudes, y=magnitudes, digits=st.sampled_from([1, 15, 60]))
def test_elementary_functions_agree_with_mpmath(text, x, y, digits):
    with mp.workdps(750):
        true = +FORMULAS[text](real(x), real(y))
        assert_encloses(slt.enclose(text, {"x": x, "y": y}, digits), true, digits)


@seeded
@given(p=chances, q=chances)
def test_kl_agrees_with_mpmath(p, q):
    with mp.workdps(750):
        assert_encloses(slt.enclose("kl(p, q)", {"p": p, "q": q}, 40), references.kl(real(p), real(q)), 40)


@pytest.mark.parametrize("name", ["kl_inv", "kl_inv_lower"])
@pytest.mark.parametrize("level", ["c", "c*sqrt(2)/sqrt(2)"])
@seeded
@given(p=chances, c=levels, digits=st.sampled_from([10, 50, 120]))
def test_kl_crosses_the_level_within_the_enclosure(name, level, p, c, digits):
    bounds = slt.enclose(f"{name}(p, {level})", {"p": p, "c": c}, digits)
    with mp.workdps(800):
        p, c, (lower, upper) = real(p), real(c), map(real, bounds)
        assert lower >= 0 and upper <= 1 and upper - lower <= lower * mp.mpf(10) ** -digits
        if name == "kl_inv":
            assert lower <= p or references.kl(p, lower) <= c
            assert upper >= p and references.kl(p, upper) >= c
        else:
            assert upper >= p or references.kl(p, upper) <= c
            assert lower <= p and references.kl(p, lower) >= c


trials = st.integers(1, 60) | st.sampled_from([10**3, 10**6, 10**9])


@seeded
@given(m=trials, k=st.integers(0, 40), p=chances)
def test_binomial_tails_agree_with_mpmath(m, k, p):
    k = min(k, m)
    with mp.workdps(400):
        true = references.binom_cdf(m, k, real(p))
        assert_encloses(slt.enclose("binom_cdf(m, k, p)", {"m": m, "k": k, "p": p}, 40), true, 40)
        mirrored = slt.enclose("1 - binom_cdf(m, m - k - 1, 1 - p)", {"m": m + 1, "k": k, "p": p}, 40)
        assert_encloses(mirrored, references.binom_cdf(m + 1, k, real(p)), 40)


@seeded
@given(m=trials, k=st.integers(0, 20), delta=chances)
def test_the_binomial_tail_crosses_delta_within_the_enclosure(m, k, delta):
    k = min(k, m - 1)
    bounds = slt.enclose("binom_inv(m, k, delta)", {"m": m, "k": k, "delta": delta}, 30)
    with mp.workdps(400):
        lower, upper = map(real, bounds)
        assert references.binom_cdf(m, k, lower) >= real(delta) >= references.binom_cdf(m, k, upper)
        assert upper <= 1 and upper - lower <= lower * mp.mpf(10) ** -30


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("kl_inv(1/4, 0) + kl_inv_lower(1/4, 0)", 0.5),
        ("kl(0, 0) + kl(1, 1) + kl(0.3, 0.3)", 0),
        ("binom_cdf(5, 2, 0) + binom_cdf(5, 2, 1) + binom_cdf(5, 5, 1) + binom_inv(5, 2, 1)", 2),
        ("binom_cdf(10^9 + 1, 5*10^8, 1/2)", 0.5),
        ("0^0 + (-2)^3 + 8^(1/3) + 0^pi + (-1)^(10^30)", -4),
        ("floor(log2(2^31 - 1) + 1) + floor(log(1000)/log(10)) + ceil(log(e))", 35),
        ("sum(binomial(100, i), i, 0, 100) - 2^100 + binomial(3, 5)", 0),
        ("sum(i, i, 3, 1) + prod(i, i, 3, 1) + sum(1, i, 1, 10^12)", 10**12 + 1),
        ("maximum(i*(5 - i), i, 0, 5) + least(k^2 > 50, k) + if(1 < 2, 1, 1/0)", 15),
        ("factorial(1000)/factorial(999) - floor(factorial(3000)/factorial(2999))", -2000),
        ("diff(x^3, x, 2)", 12),
        ("rademacher(2, 2, [[1, 1], [1, -1]])", 0.5),
        ("covering_number(1, 3, [[0], [1], [2]], 1)", 1),
    ],
)
def test_an_exact_value_is_exact(text, exact):
    assert slt.enclose(text) == (exact, exact)


@pytest.mark.parametrize(
    ("text", "true"),
    [
        ("exp(10^(-3000)) - 1", lambda: mp.mpf(10) ** -3000),
        ("1 - kl_inv(0, 10^9)", lambda: mp.exp(-(10**9))),
        ("kl_inv(kl_inv(0.3, 10^9), log(2))", lambda: mp.one),
        ("(1 - 10^(-300))^(10^300)", lambda: 1 / mp.e),
        ("10^10^10", lambda: mp.mpf(10) ** 10**10),
        ("factorial(10^9)", lambda: mp.factorial(10**9)),
        ("binomial(10^9, 10^8)", lambda: mp.binomial(10**9, 10**8)),
        ("sum(binomial(3000, i), i, 0, 1200)", lambda: real(sum(math.comb(3000, i) for i in range(1201)))),
        ("sqrt(abs(sin(pi))) + if(sin(pi) < 0, 1, 1)", lambda: mp.one),
    ],
)
def test_extremes_keep_their_digits(text, true):
    assert_encloses(slt.enclose(text, digits=30), true(), 30)


def test_a_thousand_digits():
    with mp.workdps(1050):
        assert_encloses(slt.enclose("kl_inv(1/2, log(2))", digits=1000), (1 + mp.sqrt(3) / 2) / 2, 1000)


@pytest.mark.parametrize(
    "value",
    [Fraction(3, 8), 0.375, mpmath.mpf(0.375), "0.375", "3/8", "375e-3", "sqrt(9/64)", Decimal("0.375")],
    ids=repr,
)
def test_each_kind_of_number_is_exact(value):
    assert slt.evaluate("8*x - 3", {"x": value}) == slt.evaluator("8*x - 3")(x=value) == 0


def test_a_float_is_binary_and_text_is_decimal():
    assert slt.evaluate("x - 0.1", {"x": "0.1"}) == 0
    assert float(slt.evaluate("x - 0.1", {"x": 0.1})) == pytest.approx(5.551115123125783e-18, abs=0)
    assert slt.evaluate("x*y", {"x": numpy.float32(0.5), "y": numpy.int64(6)}) == 3
    assert slt.evaluate("x", {"x": mpmath.ldexp(3, -(10**9))}) == mpmath.ldexp(3, -(10**9))


def test_sympy_objects_are_read():
    import sympy

    x = sympy.Symbol("x")
    assert slt.evaluate(x**2 / 2, {x: sympy.sqrt(4) / 4}) == 0.125
    assert slt.evaluate("f(3)", {"f": sympy.Lambda(x, x**2)}) == 9


@pytest.mark.parametrize("errors", [["0.1", Fraction(1, 5)], "[0.1, 1/5]", ("1/10", "x")])
def test_a_family_is_a_list_from_one(errors):
    product = slt.enclose("prod(2*sqrt(a[t]*(1 - a[t])), t, 1, 2)", {"a": errors, "x": "0.2"})
    assert_encloses(product, mp.mpf("0.48"), 15)


def test_a_family_may_be_a_matrix_or_long():
    assert slt.evaluate("a[2, 1] - a[1, 2]", {"a": numpy.array([[1, 2], [7, 4]])}) == 5
    assert slt.evaluate("sum(a[i], i, 1, 25000)", {"a": range(25000)}) == 25000 * 24999 // 2


@pytest.mark.parametrize("function", ["b -> 2*b + d", "2*b + d", {0: 1, "3": 7, 3.5: 0}])
def test_a_function_is_text_or_a_step_table(function):
    assert slt.evaluate("N(3)", {"N": function, "d": 1}) == slt.evaluator("N(3)")(N=function, d=1) == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0*log(0)", "`log(0)` is undefined: it needs a positive number, not 0"),
        ("max(1, 1/0)", "divisor"),
        ("sqrt(1 - pi)", "not negative"),
        ("(-8)^(1/3)", "integer exponent"),
        ("0^(-1)", "base 0"),
        ("factorial(pi)", "integer"),
        ("binomial(-1, 0)", "n >= 0"),
        ("kl(1/2, 1)", "0 < q < 1"),
        ("kl_inv(1.5, 1)", "0 <= p <= 1, not 3/2"),
        ("1 - kl_inv(1.5, 1)", "`1 - kl_inv(3/2, 1)` is undefined: it needs 0 <= p <= 1, not 3/2"),
        ("kl_inv_lower(1/2, -1)", "c >= 0"),
        ("binom_cdf(3, 4, 1/2)", "k <= m"),
        ("binom_inv(3, 1, 0)", "0 < delta"),
        ("sum(1/(i - 3), i, 1, 5)", "`1/(i - 3)` is undefined at i = 3"),
        ("sum(i, i, 1, 2.5)", "integer ends"),
        ("maximum(i, i, 1, 0)", "empty"),
    ],
)
def test_an_undefined_term_is_named(text, message):
    with pytest.raises(slt.Undefined) as raised:
        slt.evaluate(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sin(pi)", "of 0"),
        ("1/sin(pi)", "divisor"),
        ("floor(sqrt(2)*sqrt(2))", "from"),
        ("exp(exp(exp(100)))", "too large"),
        ("prod(i, i, 1, 10^12)", "members"),
        ("binom_cdf(10^18, 10^17, 0.1)", "too many terms"),
    ],
)
def test_digits_that_cannot_be_certified_are_refused(text, message):
    with pytest.raises(slt.Uncertain, match=message):
        slt.evaluate(text)


def test_a_refusal_keeps_the_best_enclosure():
    with pytest.raises(slt.Uncertain) as raised:
        slt.enclose("sqrt(2)*sqrt(2) - 2")
    lower, upper = raised.value.enclosure
    assert -1e-300 < lower <= 0 <= upper < 1e-300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: slt.evaluate("delta", {"detla": 1}), "needs a value for delta"),
        (lambda: slt.evaluate("x", {"x": math.nan}), "finite"),
        (lambda: slt.evaluate("x", {"x": mpmath.inf}), "finite"),
        (lambda: slt.evaluate("x", {"x": mpmath.pi}), "as text"),
        (lambda: slt.evaluate("x", {"x": True}), "bool"),
        (lambda: slt.evaluate("x", {"x": 1j}), "complex"),
        (lambda: slt.evaluate("x", {"x": [1]}), "used as a number"),
        (lambda: slt.evaluate("x", {"x": "y", "y": "x"}), "itself"),
        (lambda: slt.evaluate("x", [1]), "mapping"),
        (lambda: slt.evaluate("x < 1", {"x": 0}), "formula"),
        (lambda: slt.evaluate(None), "text"),
        (lambda: slt.evaluate("1", digits=0), "digits"),
        (lambda: slt.evaluate("a[3]", {"a": [1, 2]}), "no entry 3"),
        (lambda: slt.evaluate("N(0)", {"N": {1: 2}}), "first step starts at 1"),
        (lambda: slt.evaluate("N(0)", {"N": {}}), "empty"),
        (lambda: slt.evaluate("N(2)", {"N": {1: 2, "1": 3}}), "two steps"),
        (lambda: slt.evaluate("N(0)", {"N": math.exp}), "step table"),
        (lambda: slt.evaluate("N(0)", {"N": "a*b"}), "several names"),
        (lambda: slt.evaluator("sqr(x)")(x=1), "did you mean `sqrt`"),
        (lambda: slt.evaluator("x")(1), "by name"),
    ],
)
def test_bad_input_gets_a_clear_error(call, message):
    with pytest.raises(slt.Error, match=message):
        call()


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("forall i in 1..2: 0 < a[i] < 1", True),
        ("exists i in 1..2: a[i] > pi", False),
        ("not 1/0 < 0", False),
        ("exists i in 1..2: 1/(2 - i) > 0", False),
        ("sin(pi) < 0", None),
        ("sin(pi) < 0 or 1 < 2", True),
        ("sin(pi) < 0 and 1/0 < 2", None),
        ("forall x: x^2 >= 0", None),
    ],
)
def test_a_formula_holds_only_where_it_is_defined(formula, truth):
    assert holds(formula, {"a": [0.5, "1/pi"]}) is truth


def test_the_callers_precision_is_neither_used_nor_changed():
    before, expected = flint.ctx.prec, slt.enclose("kl_inv(0.1, 0.2)", digits=50)
    with mpmath.workdps(5):
        assert slt.enclose("kl_inv(0.1, 0.2)", digits=50) == expected
        with pytest.raises(slt.Undefined):
            slt.evaluate("1/0")
        assert (mpmath.mp.dps, flint.ctx.prec) == (5, before)


def test_threads_at_different_precisions_agree_with_one_thread():
    texts = ["kl_inv(p, 1/7)", "binom_inv(50, 3, p)", "integral(exp(-x^2), x, p, 1)"]
    evaluators = [slt.evaluator(text, digits) for text in texts for digits in (5, 50, 150)]
    jobs = [(each, Fraction(k, 31)) for k in range(1, 25) for each in evaluators]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda job: job[0].enclose(p=job[1]), jobs))
    assert together == [each.enclose(p=p) for each, p in jobs]
