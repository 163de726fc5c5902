import math
from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import find, given, settings

import slt_symbolic as slt
from slt_symbolic.testing import points

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def drawn(strategy, count=100):
    found = []
    settings(seeded, max_examples=count)(given(strategy)(lambda point: found.append(point)))()
    return found


def test_points_meet_a_sample_size_condition_at_its_boundary_and_at_extremes():
    found = drawn(points(["n >= log(2/delta)/(2*eps^2)", "eps > 0", "0 < delta <= 1"], integers=["n"]), 100)
    slack = []
    for point in found:
        with mpmath.workprec(point["n"].bit_length() + 400):
            assert [type(point[name]) for name in ("n", "eps", "delta")] == [int, Fraction, Fraction]
            assert point["eps"] > 0 and 0 < point["delta"] <= 1
            eps, delta = (mpmath.mpf(point[x].numerator) / point[x].denominator for x in ("eps", "delta"))
            slack.append(point["n"] - mpmath.log(2 / delta) / (2 * eps**2))
    assert 0 <= min(slack) < 1
    assert any(point["delta"] == 1 for point in found)
    assert any(not 1e-9 < point["eps"] < 1e9 for point in found)


def test_points_shrink_to_simple_values():
    point = find(points("x > 0", reals="z"), lambda point: point["x"] >= 1, settings=seeded)
    assert point == {"x": 1, "z": 0}


def test_an_equation_gives_a_closed_form():
    for point in drawn(points(["p > 1", "w == log(p)"]), 10):
        assert point["w"] == sympy.log(point["p"]) or point["p"] == sympy.exp(point["w"])


def test_a_family_is_a_dict_by_index():
    for point in drawn(points(["sum(w[i], i, 1, n) == 1", "w[i] >= 0 for i in 1..n"], integers="n"), 20):
        weights = [point["w"][i] for i in range(1, point["n"] + 1)]
        assert sum(weights) == 1 and min(weights) >= 0


def test_narrow_givens_fail_no_health_check():
    for point in drawn(points(["x > 0", "sin(x) + cos(x) > 1.414"]), 10):
        assert math.sin(point["x"]) + math.cos(point["x"]) > 1.4139 or point["x"] > 1e12


@pytest.mark.parametrize("givens", [["x > 1", "x < 0"], ["x > 0", "exp(-x) >= 1"]])
def test_contradictory_givens_are_an_error(givens):
    with pytest.raises(slt.Error, match="no point that meets the givens"):
        points(givens)
