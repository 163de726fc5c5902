"""McDiarmid's inequality on random functions: a model for testing a tail bound."""

from fractions import Fraction

from hypothesis import assume, given, settings, target
from hypothesis import strategies as st

from slt_symbolic.testing import (
    assert_claim,
    assert_instance,
    binomial_tail,
    bounded_difference_functions,
    tail_probability,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(bounded_difference_functions(inputs=3), st.fractions(Fraction(1, 8), 3, max_denominator=8))
def test_the_exact_tail_is_at_most_the_bound(phi, eps):
    assume(any(phi.differences))
    n, m = len(phi.laws), len(phi.laws[0])
    sides = assert_instance("mcdiarmid", phi=phi, p=phi.laws, nu=phi.differences, n=n, m=m, eps=eps)
    assert sides.left == tail_probability(phi, phi.laws, eps)
    target(sides.ratio)


def test_the_bound_holds_for_two_thousand_coins():
    # The count of tails has differences 1, so V = 2000. It exceeds its mean by 50 if there are 950 heads.
    tail = binomial_tail(2000, 950, Fraction(1, 2))
    assert_claim(f"{tail} <= exp(-2*50^2/2000)")
    assert tail > Fraction(1, 100)
