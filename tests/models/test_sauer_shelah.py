"""Sauer's lemma on random set systems: a model for testing a counting bound."""

from hypothesis import given, settings, target
from hypothesis import strategies as st

from slt_symbolic.testing import assert_instance, growth, set_systems, shattered_sets, vc_dimension

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(set_systems(points=4, sets=10), st.integers(0, 3))
def test_the_growth_function_is_at_most_the_binomial_sum(rows, n):
    sides = assert_instance("sauer_shelah", F=rows, N=len(rows), m=len(rows[0]), n=n, d=vc_dimension(rows))
    # The statement's left side is what a direct count gives, so the definition means what it should.
    assert sides.left == growth(rows, n)
    target(sides.ratio)


@seeded
@given(set_systems(points=8, sets=40))
def test_a_class_shatters_at_least_as_many_sets_as_it_has_members(rows):
    assert len(rows) <= len(shattered_sets(rows))


def test_the_sets_of_at_most_d_points_attain_the_bound():
    rows = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    sides = assert_instance("sauer_shelah", F=rows, N=4, m=3, n=3, d=1)
    assert sides.left == sides.right == 4
