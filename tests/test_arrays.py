"""The inverses of kl on arrays are safe, close, and strict about their input."""

import doctest
import itertools
import math

import numpy as np
import pytest

import slt_symbolic as slt
from slt_symbolic import arrays
from slt_symbolic.arrays import kl_inv, kl_inv_lower
from tests.numeric.references import kl, mp

CHANCES = [0, 5e-324, 1e-310, 1e-300, 1e-292, 1e-100, 1e-17, 1e-3, 0.5, 0.99, 1 - 1e-12, 1 - 2**-53, 1]
LEVELS = [5e-324, 1e-315, 1e-300, 1e-100, 1e-32, 1e-22, 1e-12, 1e-3, 1, 37, 700, 1e9, 1.7e308]


def inputs():
    random = np.random.default_rng(0)
    p = np.concatenate([10 ** -random.uniform(0, 323, 150), random.random(150)])
    c = np.concatenate([10 ** random.uniform(-323, 9, 150), 10 ** random.uniform(-20, 3, 150)])
    return np.array([*itertools.product(CHANCES, LEVELS), *zip(p, random.permutation(c), strict=True)]).T


@pytest.mark.parametrize(("inverse", "side"), [(kl_inv, 1), (kl_inv_lower, -1)])
def test_the_root_lies_just_inside_the_result(inverse, side):
    chances, levels = inputs()
    with np.errstate(all="raise"), mp.workdps(400):
        for row in zip(chances, levels, inverse(chances, levels), strict=True):
            p, c, q = map(mp.mpf, row)
            assert 0 <= q <= 1 and side * (q - p) >= 0
            assert q == (side > 0) or kl(p, q) >= c, row
            inner = q - side * max(q * 0.99e-9, 1e-300)
            assert side * (inner - p) <= 0 or kl(p, inner) <= c, row


def test_the_ends_are_exact():
    p = [0, 1e-320, 0.3, 1]
    assert kl_inv(p, 0).tolist() == kl_inv_lower(p, 0).tolist() == p
    assert kl_inv(p, math.inf).tolist() == [1] * 4 and kl_inv_lower(p, math.inf).tolist() == [0] * 4
    assert kl_inv(1, 0.3) == 1 and kl_inv_lower(0, 0.3) == 0


def test_shapes_broadcast_and_inputs_stay():
    p, c = np.linspace(0, 1, 101)[:, None], np.linspace(0, 2, 200, dtype=np.float32)
    kept = p.copy()
    table = kl_inv(p, c)
    assert table.shape == (101, 200) and table.dtype == np.float64 and (p == kept).all()
    assert table[90, 150] == pytest.approx(kl_inv(p[90, 0], c[150]), rel=1e-12)
    assert isinstance(kl_inv(0.1, 1), float) and kl_inv([], 1).shape == (0,)


@pytest.mark.parametrize("inverse", [kl_inv, kl_inv_lower])
@pytest.mark.parametrize(
    ("p", "c", "message"),
    [
        ([0.1, math.nan], 1, r"`p\[1\]` is nan"),
        (1.5, 1, "0 <= p <= 1"),
        (0.5, [[0, -1e-9]], r"`c\[0, 1\]` is -1e-09"),
        (0.5, math.nan, "c >= 0"),
        ("0.5", 1, "dtype"),
        (0.5j, 1, "dtype"),
        (np.ma.array([0.5], mask=True), 1, "masked"),
        ([[0.1], [0.1, 0.2]], 1, "length"),
        ([0.1, 0.2], [1, 2, 3], "broadcast"),
    ],
)
def test_bad_input_is_named(inverse, p, c, message):
    with pytest.raises(slt.Error, match=message):
        inverse(p, c)


def test_the_docstring_example_runs():
    failed, tried = doctest.testmod(arrays)
    assert tried and not failed
