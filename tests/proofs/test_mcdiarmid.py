"""McDiarmid's inequality: what is proved, and what would be wrong."""

import pytest

from slt_symbolic.derivation import catalogue
from tests.proofs.mutants import meets_givens, mutant, refuted

BOUNDED = "given abs(phi(update(x, i, v)) - phi(x)) <= nu[i] for x in tuples(n, m), i in 1..n, v in 1..m"
HEADS = "n = 2, m = 2, p = [[1/2, 1/2], [1/2, 1/2]], phi = x -> x[1] + x[2], eps = 1"


@pytest.mark.parametrize("id", ["mcdiarmid", "mcdiarmid_radius"])
def test_proved_without_citations(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, theorem.cites) == ("proved", ())


def test_a_count_of_heads_meets_the_givens():
    assert meets_givens("mcdiarmid", f"{HEADS}, nu = [1, 1]")


def test_a_bound_100_times_smaller_is_refuted():
    assert refuted(
        mutant("mcdiarmid", "<= exp(-2*eps^2/V)", "<= exp(-2*eps^2/V)/100"), f"{HEADS}, nu = [1, 1]"
    )


def test_bounded_differences_are_needed():
    assert refuted(mutant("mcdiarmid", BOUNDED, ""), f"{HEADS}, nu = [1/10, 1/10]")


def test_independence_is_needed():
    dependent = "random X[i] for i in 1..n\n  integer n\n  given X[i] in 1..m for i in 1..n"
    coins = "[[1/2, 1/2], [1/2, 1/2], [1/2, 1/2]]"
    copies = f"n = 3, m = 2, p = {coins}, Omega = 2, prob = [1/2, 1/2], X = [[1, 2], [1, 2], [1, 2]]"
    at = f"{copies}, phi = x -> x[1] + x[2] + x[3], nu = [1, 1, 1], eps = 3/2"
    assert refuted(mutant("mcdiarmid", "random X[i] ~ p[i] for i in 1..n, independent", dependent), at)
