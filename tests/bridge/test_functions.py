"""The five functions that SymPy lacks, against plain mpmath."""

import pickle

import mpmath
import numpy
import pytest
import sympy

import slt_symbolic as slt
from slt_symbolic.bridge.functions import binom_cdf, binom_inv, kl, kl_inv, kl_inv_lower

x, y = sympy.symbols("x y")


def divergence(p, q):
    return p * mpmath.log(p / q) + (1 - p) * mpmath.log((1 - p) / (1 - q))


def cdf(p):
    return sum(mpmath.binomial(20, j) * p**j * (1 - p) ** (20 - j) for j in range(4))


def root(function, low, high):
    return mpmath.findroot(function, (mpmath.mpf(low), mpmath.mpf(high)), solver="anderson")


CASES = [
    (kl(x, y), divergence),
    (kl_inv(x, y), lambda p, c: root(lambda q: divergence(p, q) - c, 0.4, 0.7)),
    (kl_inv_lower(x, y), lambda p, c: root(lambda q: divergence(p, q) - c, 0.04, 0.1)),
    (binom_cdf(20, 3, y), lambda _, p: cdf(p)),
    (binom_inv(20, 3, y), lambda _, level: root(lambda p: cdf(p) - level, 0.2, 0.4)),
]
POINT = {x: sympy.Rational(1, 4), y: sympy.Rational(1, 8)}


@pytest.mark.parametrize(("call", "reference"), CASES, ids=[str(call) for call, _ in CASES])
def test_values_and_derivatives_agree_with_mpmath(call, reference):
    assert pickle.loads(pickle.dumps(call)) == call
    with mpmath.workdps(70):
        p, c, step = mpmath.mpf(0.25), mpmath.mpf(0.125), mpmath.mpf(10) ** -20
        value = reference(p, c)
        assert abs(mpmath.mpf(call.subs(POINT).evalf(50)) - value) < 1e-50
        assert abs(sympy.lambdify((x, y), call, "mpmath")(p, c) - value) < 1e-65
        for symbol, (dp, dc) in ((x, (step, 0)), (y, (0, step))):
            slope = (reference(p + dp, c + dc) - reference(p - dp, c - dc)) / (2 * step)
            assert abs(mpmath.mpf(call.diff(symbol).subs(POINT).evalf(30)) - slope) < 1e-25
    values = sympy.lambdify((x, y), call, "numpy")(numpy.full((2, 1), 0.25), numpy.full(3, 0.125))
    assert values.shape[-1] == 3 and numpy.allclose(values, float(value), rtol=1e-9, atol=0)


def test_a_binomial_tail_of_every_outcome_is_flat():
    assert binom_cdf(5, 5, x).diff(x) == binom_inv(5, 5, x).diff(x) == 0


def test_an_undefined_value_is_an_error():
    with pytest.raises(slt.Error, match="undefined"):
        kl_inv(2, 1).evalf()


def test_a_power_of_an_inverse_is_typeset_with_one_exponent_each():
    assert sympy.latex(kl_inv(x, y) ** 2) == r"{\operatorname{kl}^{-1}\left(x, y\right)}^{2}"
