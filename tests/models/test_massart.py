"""Massart's lemma on random vector sets: a model for testing a bound on an expectation."""

import math
from fractions import Fraction

from hypothesis import given, settings, target

import slt_symbolic as slt
from slt_symbolic.testing import assert_instance, assert_matches, rademacher_average, vector_sets

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(vector_sets(length=5, vectors=6))
def test_the_rademacher_average_is_at_most_the_bound(vectors):
    centre = [sum(column) / len(vectors) for column in zip(*vectors, strict=True)]
    square = max(sum((x - c) ** 2 for x, c in zip(row, centre, strict=True)) for row in vectors)
    radius = Fraction(math.isqrt(math.ceil(square * 10**6)) + 1, 1000)  # A rational just above the root.
    sides = assert_instance("massart", a=vectors, N=len(vectors), n=len(centre), c=centre, r=radius)
    assert sides.left == rademacher_average(vectors)
    target(sides.ratio)


def test_float_code_computes_the_bound():
    def penalty(radius, m, N):
        return radius * math.sqrt(2 * math.log(N)) / m

    assert_matches(penalty, slt.theorem("massart"), names={"radius": "r", "m": "n"}, examples=60)
