import pytest
from flint import arb, fmpq

from slt_symbolic.kernel.evaluation import enclosure
from slt_symbolic.numeric.rationals import complexity, decimal, literal, nearby, rational

TEN = fmpq(10)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (fmpq(-3, 4), "-3/4"),
        (TEN**500, "10^500"),
        (-2 * TEN**9, "-2*10^9"),
        (3 * TEN**-40, "3/10^40"),
        (TEN**30 / 3, f"{10**30}/3"),
    ],
)
def test_literals_are_short_and_exact(value, text):
    assert str(literal(value)) == text
    assert enclosure(literal(value), 64) == (value, value)


def test_small_integers_and_short_fractions_come_first():
    values = [*map(fmpq, ("0", "1", "-1", "2", "1/2", "7/3", "355/113")), TEN**40, TEN**40 + 1, arb.pi()]
    assert sorted(reversed(values), key=complexity) == values


def test_a_short_fraction_is_found_near_its_approximation():
    assert fmpq(2, 7) in nearby(fmpq(2, 7) + TEN**-12)


def test_rounding_goes_to_the_side_that_is_asked_for():
    assert rational(arb.pi(), -1) < arb.pi() < rational(arb.pi(), 1)


@pytest.mark.parametrize(
    ("value", "text"),
    [(fmpq(100), "100"), (fmpq(1, 8), "0.125"), (fmpq(-2, 3), "-0.666667"), (TEN**-30, "1e-30")],
)
def test_decimals(value, text):
    assert decimal(value, 6) == text
