import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import find, given, settings

import slt_symbolic as slt
from slt_symbolic import testing
from slt_symbolic.testing.families import Network

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=20)
HALF = Fraction(1, 2)
LINE = [[abs(a - b) for a in range(7)] for b in range(7)]


def test_intervals_have_dimension_two():
    rows = [[a <= x < b for x in range(6)] for a in range(7) for b in range(7)]
    assert testing.vc_dimension(rows) == 2
    assert [testing.growth(rows, n) for n in range(8)] == [1, 2, 4, 7, 11, 16, 22, 22]
    assert (True, False, True) not in testing.traces(rows, [1, 2, 3])


def test_the_rademacher_average_of_two_opposite_vectors_is_that_of_a_random_walk():
    assert testing.rademacher_average([[HALF] * 4, [-HALF] * 4]) == Fraction(3, 16)


def test_covers_are_closed_and_packings_strict():
    assert [testing.covering_number(LINE, r) for r in (0, 1, 2, 3)] == [7, 3, 2, 1]
    assert [testing.packing_number(LINE, r) for r in (0, 1, 2, 6)] == [7, 4, 3, 1]


@seeded
@given(testing.binomial_laws(trials=7))
def test_the_fast_binomial_tail_is_that_of_the_definition(law):
    slow = testing.failure_probability(lambda sample: sample.count(1) > law.k, [law.p, 1 - law.p], law.m)
    assert testing.binomial_tail(law.m, law.k, law.p) == slow


def test_a_binomial_tail_of_two_thousand_trials_is_exact():
    assert testing.binomial_tail(2000, 999, HALF) == (1 - Fraction(math.comb(2000, 1000), 2**2000)) / 2


def test_a_tail_includes_its_threshold():
    assert testing.tail_probability(sum, [[HALF, HALF]] * 4, 1) == Fraction(5, 16)


@pytest.mark.parametrize(
    "call",
    [
        lambda: testing.rademacher_average([[1] * 40]),
        lambda: testing.growth([[0] * 60], 30),
        lambda: testing.tail_probability(sum, [[HALF, HALF]] * 40, 1),
        lambda: testing.failure_probability(bool, [HALF, HALF], 10**12),
        lambda: testing.binomial_tail(10**9, 5, HALF),
        lambda: testing.covering_number([[int(a != b) for a in range(200)] for b in range(200)], 0),
    ],
)
def test_a_size_that_cannot_be_enumerated_is_refused(call):
    with pytest.raises(slt.Error, match="too large to enumerate"):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: testing.vc_dimension([]),
        lambda: testing.vc_dimension([[0], [1], [2]]),
        lambda: testing.traces([[0, 1]], [0]),
        lambda: testing.rademacher_average([[1], [1, 2]]),
        lambda: testing.tail_probability(sum, [[0.1, 0.2]], 1),
        lambda: testing.covering_number([[0, 5]], 1),
        lambda: testing.binomial_tail(3, 1, 2),
    ],
)
def test_bad_input_is_an_error(call):
    with pytest.raises(slt.Error):
        call()


@seeded
@given(testing.quadratics())
def test_a_quadratic_has_the_eigenvalues_that_it_states(quadratic):
    x = sympy.Symbol("x")
    stated = sympy.prod([x - value for value in quadratic.eigenvalues])
    assert sympy.Matrix(quadratic.matrix).charpoly(x).as_expr() == sympy.expand(stated)
    assert quadratic(quadratic.minimiser) == 0 < quadratic([c + 1 for c in quadratic.minimiser])


def test_a_network_has_a_relu_between_its_layers():
    absolute = Network((((1,), (-1,)), ((1, 1),)), ((0, 0), (-1,)))
    assert [absolute([x]) for x in (-3, 0, 2)] == [(2,), (-1,), (1,)]


@seeded
@given(testing.networks(), testing.matrices())
def test_drawn_shapes_fit(network, matrix):
    assert len(network([1] * len(network.weights[0][0]))) == 1
    assert len({len(row) for row in matrix}) == 1


def test_a_set_system_shrinks_to_a_smallest_case():
    rows = find(testing.set_systems(), lambda rows: testing.vc_dimension(rows) > 0, settings=seeded)
    assert len(rows) == 2 and sum(map(sum, rows)) == 1


def test_every_public_name_exists():
    assert all(callable(getattr(testing, name)) for name in testing.__all__)
