"""The oracle judges the kernel, so it is checked against values known by hand."""

from fractions import Fraction

import pytest

from slt_symbolic.terms.reading import read
from tests.oracle import Undefined, Unknown, holds, is_defined, mp, value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0^0 + (-2)^3 + 2^(-2)", -6.75),
        ("(-1)^(10^9 + 1)", -1),
        ("log2(8) + sqrt(2)^2 + 4^(1/2)", 7),
        ("sinh(1) + cosh(1) - e + sin(pi/2) + cos(pi) + tanh(log(3))", 0.8),
        ("floor(-1/2) + 10*ceil(-1/2) + abs(-3) + min(1, 2) + max(1, 2)", 5),
        ("factorial(4) + binomial(5, 2) + binomial(2, 5) + binomial(2, -1)", 34),
        ("exp(kl(0, 1/2)) + exp(kl(1, 1/4)) + kl(0, 0) + kl(1, 1)", 6),
        ("kl_inv(0, log(4)) + 10*kl_inv_lower(1, log(4))", 3.25),
        ("binom_cdf(2, 1, 1/2) + binom_inv(2, 0, 1/9)", 3 / 4 + 2 / 3),
        ("sum(i, i, 1, 4) + sum(1/0, i, 3, 1) + prod(i, i, 1, 4) + prod(0, i, 1, 0)", 35),
        ("maximum(-i, i, 1, 3) + minimum(-i, i, 1, 3) + least(i^2 > 10, i)", 0),
        ("integral(x^2, x, 3, 0) + integral(1/0, x, 1, 1)", -9),
        ("diff(x^3, x, 2) + diff(diff(exp(2*x), x, y), y, 0)", 16),
    ],
)
def test_known_values(text, expected):
    found = value(read(text))
    assert found.narrow
    assert float(found.middle) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "0*log(0)",
        "max(1, 1/0)",
        "0^(-1)",
        "(-8)^(1/3)",
        "kl(1/2, 1)",
        "sum(1, i, 0, 1/2)",
        "maximum(i, i, 1, 0)",
    ],
)
def test_undefined_terms(text):
    with pytest.raises(Undefined):
        value(read(text))
    assert holds(read(f"{text} == {text}")) is False
    assert holds(read(f"not {text} < 0")) is True


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(2)^2 == 2",
        "sin(pi) <= 0",
        "forall(0 <= x^2, x)",
        "series(2^(-i), i, 0) == 2",
        "integral(1/sqrt(x), x, 0, 1) == 2",
        "integral(exp(-x), x, 0, inf) == 1",
        "not defined(diff(abs(x), x, 0))",
    ],
)
def test_guesses_are_made_only_when_trusting(text):
    assert holds(read(text)) is None
    assert holds(read(text), trusting=True) is True


@pytest.mark.parametrize(
    "text", ["1/sin(pi)", "integral(1/x, x, 0, 1)", "integral(sin(x), x, 0, inf)", "series(1/i, i, 1)"]
)
def test_doubtful_terms_get_no_value(text):
    with pytest.raises(Unknown):
        value(read(text), trusting=True)


def test_a_hole_that_samples_miss_is_not_overlooked():
    assert is_defined(read("integral((3*x - 1)/(3*x - 1), x, 0, 1)")) is None


def test_quantifiers_over_integer_ranges_are_decided():
    assert holds(read("forall(implies(within(i, 1, n), i^2 < 50), i)"), {"n": 7}) is True
    assert holds(read("forall(implies(within(i, 1, n), i^2 < 50), i)"), {"n": 8}) is False
    assert holds(read("exists(within(i, 1, 9) and i^2 == 50, i)")) is False


def test_connectives_are_defined_from_left_to_right():
    assert is_defined(read("x != 0 and 1/x > 0"), {"x": 0}) is True
    assert is_defined(read("1/x > 0 and x != 0"), {"x": 0}) is False
    assert is_defined(read("x == 0 or 1/x > 0"), {"x": 0}) is True


def test_functions_may_be_python_callables():
    point = {"f": lambda x: x / 2, "g": mp.exp, "A": lambda x: x > 2}
    assert value(read("f(1)"), point).lower == Fraction(1, 2)
    assert holds(read("A(3) and not A(2) and 2 < g(1) < 3"), point) is True
