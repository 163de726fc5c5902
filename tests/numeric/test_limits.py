"""Certified integrals and series, against closed forms."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slt_symbolic as slt
from tests.numeric.references import assert_encloses, magnitudes, mp, real

seeded = settings(derandomize=True, deadline=None, max_examples=5, database=None)

KNOWN = {
    "integral(exp(-x^2), x, -inf, inf)": lambda: mp.sqrt(mp.pi),
    "integral(exp(-x^2), x, 1000, inf)": lambda: mp.sqrt(mp.pi) / 2 * mp.erfc(1000),
    "integral(exp(-10^9*(x - 1/3)^2), x, 0, 1)": lambda: mp.sqrt(mp.pi / 10**9),
    "integral(1/(1 + x^2), x, inf, 0)": lambda: -mp.pi / 2,
    "integral(1/cosh(x), x, -inf, 0)": lambda: mp.pi / 2,
    "integral(x/(exp(x) - 1), x, 0, inf)": lambda: mp.pi**2 / 6,
    "integral(1/(x*log(x)^2), x, 2, inf)": lambda: 1 / mp.log(2),
    "integral(exp(-x)*sin(x), x, 0, inf)": lambda: mp.mpf(0.5),
    "integral(sqrt(log(1/x)), x, 0, 1)": lambda: mp.sqrt(mp.pi) / 2,
    "integral(1/sqrt(1 - x^2), x, -1, 1)": lambda: +mp.pi,
    "integral(x^(-0.999), x, 0, 1)": lambda: mp.mpf(1000),
    "integral(x^(-1/pi), x, 0, 1)": lambda: 1 / (1 - 1 / mp.pi),
    "integral(log(x)/(x - 1), x, 0, 1)": lambda: mp.pi**2 / 6,
    "integral((1 - cos(x))/x^2, x, 0, 1)": lambda: mp.si(1) + mp.cos(1) - 1,
    "integral(sin(x), x, 0, pi)": lambda: mp.mpf(2),
    "integral(1/sqrt(x), x, 0*pi, 1)": lambda: mp.mpf(2),
    "integral(kl(0, x), x, 0, 1)": lambda: mp.one,
    "integral(sqrt(abs(x - 1/3)), x, 1/3 - 1, 1/3 + 4)": lambda: mp.mpf(6),
    "integral(sqrt(log(max(1, 1/x))), x, 0, 2)": lambda: mp.sqrt(mp.pi) / 2,
    "integral(min(1, 2*exp(-x)), x, 0, inf)": lambda: 1 + mp.log(2),
    "integral(if(x^2 < 2, 1, x), x, 0, 2)": lambda: 1 + mp.sqrt(2),
    "integral(sqrt(log(ceil(1/x))), x, 1/9, 2)": lambda: sum(
        mp.sqrt(mp.log(k)) / (k * (k - 1)) for k in range(2, 10)
    ),
    "integral(1/0, x, 1, 1) + 1": lambda: mp.one,
    "sum(1/k^2, k, 1, inf)": lambda: mp.pi**2 / 6,
    "sum(k^(-pi), k, 1, inf)": lambda: mp.zeta(mp.pi),
    "sum(log(k)/k^1.5, k, 1, inf)": lambda: -mp.zeta(1.5, derivative=1),
    "sum(1/(k*(k + 1)), k, 1000, inf)": lambda: 1 / mp.mpf(1000),
    "sum((-1)^(k + 1)/k, k, 1, inf)": lambda: mp.log(2),
    "sum((-3)^k/factorial(k), k, 0, inf)": lambda: mp.exp(-3),
    "sum(sqrt(k)/2^k + 1/2^k, k, 1, inf)": lambda: mp.polylog(-0.5, 0.5).real + 1,
    "sum(1/k, k, 1, 10^12)": lambda: mp.harmonic(10**12),
    "sum(log(k), k, 1, 10^9)": lambda: mp.loggamma(10**9 + 1),
    "sum(k^2, k, -5, 10^9)": lambda: mp.mpf(55 + 10**9 * (10**9 + 1) * (2 * 10**9 + 1) // 6),
}


@pytest.mark.parametrize("digits", [2, 30])
@pytest.mark.parametrize("text", KNOWN)
def test_a_known_limit_is_enclosed(text, digits):
    assert_encloses(slt.enclose(text, digits=digits), KNOWN[text](), digits)


@seeded
@given(rate=magnitudes, shape=st.integers(1, 40).map(lambda k: Fraction(k, 8)))
def test_gamma_integrals_at_every_scale(rate, shape):
    bounds = slt.enclose("integral(x^(s - 1)*exp(-r*x), x, 0, inf)", {"r": rate, "s": shape}, 8)
    assert_encloses(bounds, mp.gamma(real(shape)) / real(rate) ** real(shape), 8)


@seeded
@given(radius=magnitudes, d=st.integers(1, 1000))
def test_entropy_integrals_at_every_scale(radius, d):
    values = {"N": "b -> (g/b)^d", "g": radius, "d": d}
    bounds = slt.enclose("integral(sqrt(log(N(b))), b, 0, g)", values, 10)
    assert_encloses(bounds, real(radius) * mp.sqrt(d * mp.pi) / 2, 10)


def test_a_step_table_is_integrated_step_by_step():
    table = {Fraction(k, 200): 200 - k for k in range(200)}
    bounds = slt.enclose("integral(sqrt(log(N(b))), b, 0, 3)", {"N": table}, 50)
    assert_encloses(bounds, sum(mp.sqrt(mp.log(k)) for k in range(1, 201)) / 200, 50)


def test_a_step_may_start_at_an_irrational_place():
    bounds = slt.enclose("integral(sqrt(log(N(b))), b, 0, 3)", {"N": {0: 2, "sqrt(2)": 1}})
    assert_encloses(bounds, mp.sqrt(2 * mp.log(2)), 15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("integral(1/x, x, 0, 1)", "diverges"),
        ("integral(1/(x*log(x)), x, 2, inf)", "diverges"),
        ("integral(exp(x)/x^9, x, 1, inf)", "diverges"),
        ("integral(1/x, x, -1, 2)", "at x = 0"),
        ("integral((x - 1/7)/(x - 1/7), x, 0, 1)", "at x = 1/7"),
        ("integral(if(x == 1/3, 1/0, 1), x, 0, 1)", "divisor"),
        ("integral(sqrt(x), x, -1, 1)", "not negative"),
        ("sum(1/k, k, 1, inf)", "diverges"),
        ("sum((-1)^k, k, 1, inf)", "tend to 0"),
        ("sum(1/(k - 500)^2, k, 1, inf)", "= 500"),
    ],
)
def test_a_divergence_or_a_hole_is_undefined(text, message):
    with pytest.raises(slt.Undefined, match=message):
        slt.evaluate(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("integral(sin(x), x, 0, inf)", "converge"),
        ("integral(x, x, -1, 1)", "of 0"),
        ("integral(integral(x*y, y, 0, x), x, 0, 1)", "inside another"),
        ("integral(sqrt(2 - x^2), x, 0, sqrt(2))", "not negative"),
    ],
)
def test_what_is_out_of_reach_gets_no_value(text, message):
    with pytest.raises(slt.Uncertain, match=message):
        slt.evaluate(text, digits=5)
