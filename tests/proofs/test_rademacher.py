"""Massart's lemma and symmetrisation: what is proved, and what would be wrong."""

import pytest

from slt_symbolic.derivation import catalogue
from tests.proofs.mutants import meets_givens, mutant, refuted

OFF_CENTRE = "n = 2, N = 2, a = [[6, 5], [4, 5]], c = [5, 5]"
TWO_FUNCTIONS = "n = 2, m = 2, D = [1/2, 1/2], N = 2, g = [[0, 1], [1, 0]]"


@pytest.mark.parametrize("id", ["massart", "rademacher_expected"])
def test_proved_without_citations(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, theorem.cites) == ("proved", ())


@pytest.mark.parametrize("at", [f"{OFF_CENTRE}, r = 1", "n = 2, N = 1, a = [[3, 4]], c = [3, 4], r = 0"])
def test_massart_allows_any_centre_one_vector_and_radius_zero(at):
    assert meets_givens("massart", at)


def test_massart_100_times_smaller_is_refuted():
    assert refuted(mutant("massart", "<= r/n*", "<= r/100/n*"), f"{OFF_CENTRE}, r = 1")


def test_massart_needs_the_vectors_inside_the_ball():
    assert refuted(mutant("massart", "<= r^2 for", ">= 0 for"), f"{OFF_CENTRE}, r = 1/2")


def test_two_functions_meet_the_givens_of_symmetrisation():
    assert meets_givens("rademacher_expected", TWO_FUNCTIONS)


def test_symmetrisation_100_times_smaller_is_refuted():
    assert refuted(mutant("rademacher_expected", "<= 2*Rad", "<= 2*Rad/100"), TWO_FUNCTIONS)


def test_symmetrisation_needs_a_sample_from_the_law_of_the_risk():
    elsewhere = mutant("rademacher_expected", "random S[i] ~ D", "law other on 1..m\n  random S[i] ~ other")
    assert refuted(elsewhere, "n = 1, m = 2, D = [0, 1], other = [1, 0], N = 1, g = [[0, 1]]")
