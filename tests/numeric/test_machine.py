import pytest
from flint import arb, fmpq
from hypothesis import given

from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.numeric.balls import Undefined, Unsure
from slt_symbolic.numeric.machine import Machine, TooCostly
from slt_symbolic.terms.core import FUNCTIONS
from slt_symbolic.terms.reading import read
from tests import oracle
from tests.generated import literal, numbers, seeded, terms, terms_of


def _value(term, work=100_000, **point):
    machine = Machine()
    machine.move(lambda name: point[name.data[0]], work)
    with working_precision(128):
        return machine.value(term)


@seeded(200)
@given(terms_of(("add", "mul", *FUNCTIONS), 2) | terms(2), numbers, numbers)
def test_values_agree_with_the_oracle(term, x, y):
    point = {"x": x, "y": y, "f": lambda t: 1 - t}
    try:
        value = _value(term, x=literal(x).data, y=literal(y).data, f=point["f"])
        expected = oracle.value(term, point)
    except Undefined:
        assert oracle.is_defined(term, point) is not True
    except (Unsure, TooCostly, oracle.Unknown, oracle.Undefined):
        pass  # The machine does not ask whether a lambda is total.
    else:
        assert not value < literal(expected.lower).data
        assert not value > literal(expected.upper).data


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("integral(log(1/x), x, 0, 1)", 1),
        ("integral(x^2, x, 3, 0)", -9),
        ("integral(1/(1 + x^2), x, -inf, inf)/pi", 1),
        ("series(1/2^i, i, 1)", 1),
        ("diff(x*exp(x), x, 0)", 1),
        ("least(2^i > 1000, i)", 10),
    ],
)
def test_limits_are_estimated(text, expected):
    value = arb(_value(read(text)))
    assert value.contains(expected)
    assert value.rad() < 0.01


def test_rationals_stay_exact():
    assert _value(read("sqrt(x)^3 + sum(1/i, i, 1, 3)"), x=fmpq(4, 9)) == fmpq(8, 27) + fmpq(11, 6)
    assert _value(read("log2(x)"), x=fmpq(1, 8)) == -3


@pytest.mark.parametrize(
    "text", ["sum(i, i, 1, 10^12)", "least(i < 0, i)", "sum(sum(j, j, 1, i), i, 1, 999)"]
)
def test_long_work_is_given_up(text):
    with pytest.raises(TooCostly):
        _value(read(text))
