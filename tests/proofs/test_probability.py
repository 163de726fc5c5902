"""The inequalities on one finite space, and Hoeffding's: what is proved, and what would be wrong."""

import pytest

from slt_symbolic.derivation import catalogue
from tests.proofs.mutants import meets_givens, mutant, refuted

COIN = "Omega = 2, prob = [1/2, 1/2]"
TWO_COINS = "n = 2, Omega_Z = 2, prob_Z = [[1/2, 1/2], [1/2, 1/2]], Z = [[0, 1], [0, 1]]"
INSTANCES = {
    "markov": f"{COIN}, X = [0, 1], a = 1",
    "chebyshev": f"{COIN}, X = [0, 1], a = 1/2",
    "chernoff": f"{COIN}, X = [0, 1], lam = 1, t = 1",
    "union_bound": f"{COIN}, N = 2, A = [[true, false], [true, true]]",
    "jensen_exp": f"{COIN}, X = [0, 1]",
    "hoeffding_lemma": f"{COIN}, X = [0, 1], a = 0, b = 1, lam = 1",
    "hoeffding": f"{TWO_COINS}, a = [0, 0], b = [1, 1], eps = 1",
    "finite_class": "n = 2, m = 2, D = [1/2, 1/2], N = 2, loss = [[0, 1], [1, 0]], a = 0, c = 1, eps = 1/2",
}


@pytest.mark.parametrize("id", INSTANCES)
def test_proved_without_citations_and_with_givens_that_can_be_met(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, theorem.cites) == ("proved", ())
    assert meets_givens(id, INSTANCES[id])


@pytest.mark.parametrize("id", INSTANCES)
def test_a_bound_100_times_smaller_is_refuted(id):
    claim = next(line for line in catalogue()[id].statement.splitlines() if line.split()[:1] == ["claim"])
    assert refuted(mutant(id, claim, f"{claim}/100"), INSTANCES[id])


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("markov", "X >= 0, ", ""),
        ("chebyshev", "a > 0", "a != 0"),
        ("chernoff", "given lam >= 0", ""),
        ("union_bound", "<= sum(", "<= prod("),
        ("jensen_exp", "<=", ">="),
        ("hoeffding_lemma", "a <= X <= b", "a <= X"),
        ("hoeffding", "a[i] <= Z[i] <= b[i]", "a[i] <= Z[i]"),
    ],
)
def test_the_search_finds_an_instance_where_a_given_is_dropped(id, old, new):
    assert refuted(mutant(id, old, new))


def test_hoeffding_needs_independence():
    copies = f"{COIN}, n = 3, Z = [[0, 1], [0, 1], [0, 1]], a = [0, 0, 0], b = [1, 1, 1], eps = 3/2"
    assert refuted(mutant("hoeffding", ", independent", ""), copies)


def test_a_finite_class_needs_bounded_losses():
    wild = "n = 1, m = 2, D = [1/2, 1/2], N = 1, loss = [[0, 10]], a = 0, c = 1, eps = 5"
    assert refuted(mutant("finite_class", "a <= loss[h, z] <= a + c", "a <= loss[h, z]"), wild)


def test_markov_is_proved_once_and_used_on_a_product_space():
    theorem = catalogue()["markov_on_a_product"]
    assert theorem.verdict == "proved"
    assert {"markov", "independence"} <= set(theorem.rests_on)
