import pytest
from flint import fmpq
from hypothesis import given

from slt_symbolic.kernel.fractions import constant_value
from slt_symbolic.terms.build import ONE, add, inv, mul, number, power, sub, variable
from slt_symbolic.terms.reading import read
from tests.generated import CORNERS, X, seeded, terms_of
from tests.kernel.premises import refused
from tests.oracle import is_defined, value

RATIONAL = terms_of(("add", "mul", "neg", "inv"), 2)


def constant(term):
    return constant_value([(fmpq(1), term)])


@seeded(150)
@given(RATIONAL, RATIONAL)
def test_a_constant_is_found_however_it_is_written_and_is_the_value(a, b):
    identity = sub(mul(add(a, b, ONE), sub(a, b)), add(power(a, 2), a, mul(b, sub(number(-1), b))))
    for term in (a, mul(a, inv(b)), identity):
        points = [point for x in CORNERS[:5] if is_defined(term, point := {"x": x, "y": 3 - x})]
        if points:
            found = constant(term)
            assert found == 0 or term is not identity
            assert found is None or {str(value(term, point).lower) for point in points} == {str(found)}


def test_a_high_power_is_an_atom():
    assert constant(read("x^128 - x*x^127")) == 0
    assert constant(read("x^129 - x*x^128")) is None


def test_a_quotient_with_billions_of_terms_is_never_made():
    high, low = (mul(*[read(f"{name}^{n} - 1") for name in "abcuv"]) for n in (128, 1))
    assert constant(add(inv(high), inv(low))) is None
    assert constant(sub(add(inv(high), inv(low)), mul(add(high, low), inv(mul(high, low))))) == 0


@pytest.mark.parametrize(
    "text", ["(((3^128)^128)^16)^128", "(x^128)^128", "((a + b + c + d + u + v)^8)^2*(a + b + x + y + z)^20"]
)
def test_too_large_a_product_is_refused(text):
    refused("too large", constant, read(text))


def test_too_many_atoms_are_refused():
    refused("too many atoms", constant, add(*[variable(f"x{k}") for k in range(9000)]))


def test_too_many_copies_of_a_large_polynomial_are_refused():
    large = add(*[variable(f"x{k}") for k in range(2000)])
    refused("too much", constant, add(X, *[large] * 1000))
