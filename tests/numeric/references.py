"""Values by mpmath alone, in a context of their own and by the plainest method."""

from fractions import Fraction

import mpmath
from hypothesis import strategies as st

mp = mpmath.MPContext()
mp.dps = 120

magnitudes = st.builds(
    lambda m, k: Fraction(m, 1000) * Fraction(10) ** k, st.integers(1000, 9999), st.integers(-300, 8)
)
small = magnitudes.filter(lambda x: x < 1)
chances = small | small.map(lambda x: 1 - x) | st.integers(1, 999).map(lambda k: Fraction(k, 1000))
levels = magnitudes | st.integers(1, 3000).map(lambda k: Fraction(k, 1000))


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mp.mpf(x)


def kl(p, q):
    return sum(a * mp.log(a / b) if b else mp.inf for a, b in ((p, q), (1 - p, 1 - q)) if a)


def binom_cdf(m, k, p):
    return mp.fsum(mp.binomial(m, j) * p**j * (1 - p) ** (m - j) for j in range(k + 1))


def assert_encloses(bounds, true, digits):
    """The reference may itself be off in its last places."""
    lower, upper = map(real, bounds)
    slack = abs(true) * mp.mpf(10) ** -(digits + 20)
    assert lower - slack <= true <= upper + slack
    assert upper - lower <= abs(true) * mp.mpf(10) ** -digits
