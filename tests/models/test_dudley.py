"""Dudley's bound on random vector sets: a model for a theorem whose constant leaves much room."""

import math
from fractions import Fraction

import pytest
from hypothesis import given, settings, target
from hypothesis import strategies as st

from slt_symbolic.testing import (
    assert_instance,
    covering_number,
    metric_spaces,
    packing_number,
    rademacher_average,
    vector_sets,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=20)


# The chaining argument itself gives smaller constants, so `dudley_inside` is the sharper test of it.
@pytest.mark.parametrize("theorem", ["dudley", "dudley_inside"])
@seeded
@given(vector_sets(length=3, vectors=3), st.sampled_from([0, Fraction(1, 10), Fraction(1, 2)]))
def test_the_rademacher_average_is_at_most_the_entropy_integral(theorem, vectors, share):
    n = len(vectors[0])
    square = max(sum(x**2 for x in row) for row in vectors) / n
    g0 = Fraction(math.isqrt(math.ceil(square * 10**6)) + 1, 1000)  # A rational just above the root.
    sides = assert_instance(theorem, a=vectors, M=len(vectors), n=n, g0=g0, eps=share * g0)
    assert sides.left == rademacher_average(vectors)
    target(sides.ratio)


@seeded
@given(metric_spaces(), st.fractions(0, 6, max_denominator=4))
def test_a_covering_number_lies_between_two_packing_numbers(space, radius):
    distances = space.distances
    cover = covering_number(distances, radius)
    assert packing_number(distances, 2 * radius) <= cover <= packing_number(distances, radius)
