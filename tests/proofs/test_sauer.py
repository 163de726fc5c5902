"""The growth function, the VC dimension and Sauer's lemma: what is proved, and what would be wrong."""

import itertools

import pytest

from slt_symbolic.derivation import catalogue
from tests.proofs.mutants import meets_givens, mutant, refuted, statement

BINOMIALS = "sum(binomial(n, i), i, 0, d)"


def finite_class(rows):
    entries = ", ".join(f"[{', '.join('true' if label else 'false' for label in row)}]" for row in rows)
    return f"F = [{entries}], N = {len(rows)}, m = {len(rows[0])}"


# Thresholds have VC dimension 1 and n + 1 traces, which is Sauer's bound exactly.
THRESHOLDS = finite_class([[x >= b for x in range(2)] for b in range(3)])
ALL_SUBSETS = finite_class(list(itertools.product([False, True], repeat=2)))


def evaluates_to(term, value, at):
    return refuted(f"  claim {term} != {value}", at)


@pytest.mark.parametrize(
    "id",
    ["sauer_shelah", "sauer_exponential", "binomial_sum_bound", "vc_exists", "vc_largest", "growth_full"],
)
def test_proved_without_citations(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, theorem.cites) == ("proved", ())


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 0]],
        [[1, 0], [1, 0]],
        [[0, 0], [1, 1]],
        [[0, 0], [0, 1], [1, 0]],
        [[0, 0], [0, 1], [1, 0], [1, 1], [0, 1]],
        [[1, 0, 0], [1, 1, 0], [1, 0, 1]],
    ],
    ids=str,
)
def test_the_definitions_agree_with_counting_sets(rows):
    m = len(rows[0])
    growth = [
        max(
            len({tuple(row[x] for x in points) for row in rows})
            for points in itertools.combinations(range(m), n)
        )
        for n in range(m + 1)
    ]
    at = finite_class(rows)
    assert evaluates_to("vc(F, N, m)", max(n for n in range(m + 1) if growth[n] == 2**n), at)
    for n in range(3):
        assert evaluates_to(f"growth(F, N, m, {n})", growth[n], at)


def test_a_sample_may_be_larger_than_the_domain():
    assert evaluates_to("growth(F, N, m, 3)", 4, ALL_SUBSETS)
    assert evaluates_to("vc(F, N, m)", 2, ALL_SUBSETS)


@pytest.mark.parametrize("id", ["sauer_shelah", "sauer_exponential"])
def test_thresholds_meet_the_givens_and_the_claim(id):
    assert meets_givens(id, f"{THRESHOLDS}, n = 2, d = 1")
    assert not refuted(statement(id), f"{THRESHOLDS}, n = 2, d = 1")


def test_one_hypothesis_has_dimension_zero():
    assert meets_givens("sauer_shelah", "F = [[true, false]], N = 1, m = 2, n = 2, d = 0")


@pytest.mark.parametrize(
    ("id", "old", "new", "at"),
    [
        ("sauer_shelah", BINOMIALS, f"{BINOMIALS}/100", f"{THRESHOLDS}, n = 2, d = 1"),
        ("sauer_shelah", BINOMIALS, f"{BINOMIALS} - 1", f"{THRESHOLDS}, n = 2, d = 1"),
        ("sauer_shelah", "vc(F, N, m) <= d", "true", f"{ALL_SUBSETS}, n = 2, d = 1"),
        ("sauer_exponential", "(e*n/d)^d", "(e*n/d)^d/100", f"{THRESHOLDS}, n = 2, d = 1"),
        ("sauer_exponential", "n >= d", "n >= 1", f"{THRESHOLDS}, n = 1, d = 2"),
        ("sauer_exponential", "d >= 1", "d >= 0", "F = [[true]], N = 1, m = 1, n = 1, d = 0"),
        ("binomial_sum_bound", "n >= d", "n >= 1", "n = 1, d = 2"),
        ("binomial_sum_bound", "(e*n/d)^d", "(n/d)^d", "n = 2, d = 1"),
    ],
)
def test_a_mutant_is_refuted(id, old, new, at):
    assert refuted(mutant(id, old, new), at)


def test_the_exponential_bound_needs_the_dimension():
    # All 16 labellings of four points are more than 4*e. One sample stands for the maximum over all 256.
    rows = list(itertools.product([False, True], repeat=4))
    text = mutant("sauer_exponential", "vc(F, N, m) <= d", "true").replace(
        "growth(F, N, m, n)", "traces(F, N, n, x)"
    )
    assert refuted(text, f"{finite_class(rows)}, n = 4, d = 1, x = [1, 2, 3, 4]")
