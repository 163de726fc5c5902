"""Covering numbers and Dudley's entropy integral: what is proved, and what would be wrong."""

import math
import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import pytest

import slt_symbolic as slt
from slt_symbolic.derivation import catalogue
from tests.proofs.mutants import meets_givens, mutant, refuted, statement

# Two opposite vectors: the Rademacher average is 1, and two centres are needed below radius 2.
PAIR = "n = 1, M = 2, a = [[1], [-1]]"
SHORT = "empirical_norm(n, a[h]) <= g0"
COVER = "exists u: covers(n, M, a, K(b), u, b)"
# For each theorem, values of its further variables that suit that class.
FURTHER = {
    "dudley": "",
    "dudley_inside": "",
    "dudley_inverse_square": ", B = 1",
    "dudley_any_centres": ", K = b -> 2",
}


def squared_norm(vector):
    return Fraction(sum(x * x for x in vector), len(vector))


def squared_distance(first, second):
    return squared_norm([x - y for x, y in zip(first, second, strict=True)])


def covering_number(a, squared_radius):
    return next(
        k
        for k in range(1, len(a) + 1)
        for centres in combinations(a, k)
        if all(any(squared_distance(row, centre) <= squared_radius for centre in centres) for row in a)
    )


def entropy_integral(a, squared_end):
    """From 0. The integrand is constant between the distances within the class."""
    jumps = {min(squared_distance(*pair), squared_end) for pair in product(a, a)} | {squared_end}
    return sum(
        (math.sqrt(upper) - math.sqrt(lower)) * math.sqrt(math.log(covering_number(a, lower)))
        for lower, upper in pairwise(sorted(jumps))
    )


def rademacher(a):
    n = len(a[0])
    best = [
        max(sum(s * x for s, x in zip(signs, row, strict=True)) for row in a)
        for signs in product((1, -1), repeat=n)
    ]
    return Fraction(sum(best), n * 2**n)


def random_classes():
    generator = random.Random(0)
    for _ in range(40):
        n, size = generator.randint(1, 5), generator.randint(1, 6)
        yield [[generator.randint(-2, 2) for _ in range(n)] for _ in range(size)]


def has_covering_number(a, radius, value):
    return slt.prove(f"covering_number({len(a[0])}, {len(a)}, {a}, {radius}) == {value}").verdict == "proved"


def evaluable(text):
    """No point decides a search over all centres, so name them. That given implies the one it replaces."""
    return text.replace(COVER, "covers(n, M, a, K(b), a, eps)")


@pytest.mark.parametrize("id", FURTHER)
def test_proved_without_citations(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, list(theorem.cites)) == ("proved", [])


@pytest.mark.parametrize(
    "a", [[[3, 1]], [[1, 0], [1, 0]], [[-2], [-1], [2]], [[1, 1], [0, 0], [-2, 0]]], ids=str
)
def test_the_covering_number_is_that_of_the_smallest_subclass_that_covers(a):
    for radius in (0, 1, Fraction(3, 2)):
        assert has_covering_number(a, radius, covering_number(a, radius**2))


def test_balls_are_closed_and_their_centres_lie_in_the_class():
    assert has_covering_number([[1], [-1]], 2, 1)
    assert has_covering_number([[1], [-1]], "199/100", 2)


def test_the_smaller_constants_hold_on_random_classes():
    for a in random_classes():
        integral = entropy_integral(a, max(map(squared_norm, a)))
        assert rademacher(a) <= 4 * math.sqrt(2 / len(a[0])) * integral


@pytest.mark.parametrize("id", ["dudley", "dudley_inside"])
def test_the_givens_allow_an_integral_from_zero(id):
    assert meets_givens(id, f"{PAIR}, g0 = 1, eps = 0")


@pytest.mark.parametrize("id", FURTHER)
def test_a_class_meets_the_givens(id):
    givens, _ = evaluable(statement(id)).split("  claim ")
    assert refuted(f"{givens}  claim eps > g0", f"{PAIR}, g0 = 1, eps = 1/2{FURTHER[id]}")


@pytest.mark.parametrize("id", FURTHER)
def test_a_bound_100_times_smaller_is_refuted(id):
    wrong = mutant(id, "claim rademacher", "claim 100*rademacher")
    assert refuted(evaluable(wrong), f"{PAIR}, g0 = 1, eps = 1{FURTHER[id]}")


def test_an_integral_100_times_smaller_is_refuted():
    assert refuted(mutant("dudley", "12/sqrt(n)", "12/100/sqrt(n)"), f"{PAIR}, g0 = 1, eps = 0")


@pytest.mark.parametrize("id", FURTHER)
def test_the_bound_on_the_norms_is_needed(id):
    assert refuted(evaluable(mutant(id, SHORT, "true")), f"{PAIR}, g0 = 1/10, eps = 1/10{FURTHER[id]}")


@pytest.mark.parametrize(
    ("id", "old", "new", "at"),
    [
        ("dudley", "4*eps + ", "", f"{PAIR}, g0 = 1, eps = 1"),
        ("dudley", "0 <= eps <= g0", "0 <= eps", f"{PAIR}, g0 = 1, eps = 19/10"),
        ("dudley", "0 <= eps <= g0", "eps <= g0", "n = 1, M = 1, a = [[0]], g0 = 0, eps = -1"),
        ("dudley_inverse_square", "log(N(b)) <= B^2/b^2", "true", f"{PAIR}, g0 = 1, eps = 1/10, B = 0"),
        ("dudley_inverse_square", "0 < eps", "0 <= eps", "n = 1, M = 1, a = [[1]], g0 = 1, eps = 0, B = 1"),
        ("dudley_any_centres", COVER, "true", f"{PAIR}, g0 = 1, eps = 0, K = b -> 1"),
    ],
    ids=["last level", "eps beyond g0", "negative eps", "entropy", "diverging integral", "cover"],
)
def test_each_part_is_needed(id, old, new, at):
    assert refuted(mutant(id, old, new), at)
