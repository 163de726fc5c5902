import math
from fractions import Fraction

import pytest
import sympy

import slt_symbolic as slt
from slt_symbolic.testing import assert_claim, assert_instance, assert_matches, assert_proved


def test_a_false_claim_gives_a_simple_exact_counterexample():
    with pytest.raises(AssertionError, match=r"at x = 1/2:  left 0.5, right 0.25"):
        assert_claim("x <= x^2", given=["x > 0"])


def test_an_undefined_side_is_named():
    with pytest.raises(AssertionError, match=r"at x = 0:  1/x is undefined"):
        assert_claim("x/x == 1")


@pytest.mark.filterwarnings("error")
def test_rounding_raises_no_alarm():
    assert_claim("exp(log(x)) + 10^-40 > x", given="x > 0")
    assert_claim("0.1 + 0.2 == 0.3")


def test_sympy_assumptions_are_givens():
    x = sympy.Symbol("x", positive=True)
    with pytest.raises(AssertionError, match="x = 1/2"):
        assert_claim(x <= x**2)


def test_a_claim_that_no_point_meets_warns():
    with pytest.warns(UserWarning, match="untested"):
        assert_claim("x < 0", given=["x > 1", "x < 1"])


def test_only_a_proof_passes_assert_proved():
    assert_proved("n <= n^2", integers="n")
    with pytest.raises(AssertionError, match="refuted"):
        assert_proved("n <= n^2")
    with pytest.raises(AssertionError, match="vacuous"):
        assert_proved("x < 0", given=["x > 1", "x < 1"])


def radius(m, delta):
    return math.sqrt(math.log(1 / delta) / (2 * m))


def match(function, **options):
    givens = {"given": ["n >= 1", "0 < delta <= 1"], "integers": "n", "names": {"m": "n"}}
    assert_matches(function, "sqrt(log(1/delta)/(2*n))", **{**givens, "examples": 60, **options})


def test_sound_code_matches_even_where_the_value_is_ill_conditioned():
    match(radius, examples=300)


@pytest.mark.parametrize("factor", [1 + 1e-7, 1 - 1e-7])
def test_an_error_on_either_side_is_caught(factor):
    with pytest.raises(AssertionError, match="worst gap"):
        match(lambda m, delta: factor * radius(m, delta))
    match(lambda m, delta: factor * radius(m, delta), rel=1e-6)


def test_a_side_allows_no_rounding_across_it():
    def third(x):
        return math.nextafter(x / 3, math.inf)

    assert_matches(third, "x/3", side="upper", examples=40)
    with pytest.raises(AssertionError, match="too large"):
        assert_matches(third, "x/3", side="lower", examples=40)
    with pytest.raises(AssertionError, match="too small"):
        assert_matches(lambda x: x / 3, "x/3", side="upper", examples=40)


@pytest.mark.parametrize("bad", [lambda: math.nan, lambda: math.inf, lambda: None, lambda: 1 / 0, lambda: 1j])
def test_no_number_at_the_end_of_the_domain_fails(bad):
    with pytest.raises(AssertionError, match=r"no finite result at 1: <lambda>\(x=0.0\)"):
        assert_matches(lambda x: math.sqrt(x) if x else bad(), "sqrt(x)", examples=40)


def test_a_gross_error_is_not_buried_under_rounding():
    def nearly(p):
        return 0 if p == 1 else p * (1 - 1e-15)

    with pytest.raises(AssertionError, match=r"worst gap 1: nearly\(p=1.0\) gave 0, and the value is 1"):
        assert_matches(nearly, "kl_inv(p, 0)", side="upper", examples=40)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": {}}, "no symbol `m`"),
        ({"names": {"m": "n", "k": "n"}}, "no parameter `k`"),
        ({"side": "left"}, "`side` is"),
        ({"rel": math.nan}, "`rel`"),
        ({"given": ["n >= 1", "n < 1"]}, "no floats"),
    ],
)
def test_misuse_of_assert_matches_is_an_error(options, message):
    with pytest.raises(slt.Error, match=message):
        match(radius, **options)


PAIR = {"a": [[1], [-1]], "N": 2, "n": 1, "c": [0], "r": 1}


def test_an_instance_gives_both_sides():
    sides = assert_instance("massart", **PAIR)
    assert (sides.left, sides.right) == (Fraction(1), pytest.approx(math.sqrt(2 * math.log(2))))


def test_an_instance_that_breaks_a_statement_fails(tmp_path):
    path = tmp_path / "wrong.slt"
    path.write_text(slt.theorem("massart").statement.replace("2*log", "log"))
    with pytest.raises(AssertionError, match=r"a = \[\[1\], \[-1\]\].*left 1, right 0.8325"):
        assert_instance(f"{path}::massart", **PAIR)


def test_a_tie_in_another_part_hides_no_failure(tmp_path):
    path = tmp_path / "both.slt"
    path.write_text("theorem both\n claim exp(log(x)) == x and A[1]\nend")
    with pytest.raises(AssertionError):
        assert_instance(f"{path}::both", x=3, A=[False])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"r": Fraction(1, 2)}, "do not meet the given `sum"),
        ({"R": 1}, "no variable `R`"),
        ({"a": 3}, "`a` is a family"),
        ({"r": math.nan}, "`r` needs"),
        ({"n": 40}, "too large"),
    ],
)
def test_a_bad_instance_is_an_error(change, message):
    with pytest.raises(slt.Error, match=message):
        assert_instance("massart", **{**PAIR, **change})
