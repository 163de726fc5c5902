"""AdaBoost's training error: what is proved, and what would be wrong."""

import math
import random
from fractions import Fraction

import pytest

from slt_symbolic.derivation import catalogue
from tests.proofs.mutants import meets_givens, mutant, refuted, statement

PRODUCT = "prod(2*sqrt(eps[t]*(1 - eps[t])), t, 1, T)"
EXPONENTIAL = "exp(-2*gamma^2*T)"
UNIFORM = "p[1, i] == 1/n for i in 1..n"
ERRORS = "sum(p[t, i]*indicator(h[t, i] != y[i]), i, 1, n) == eps[t] for t in 1..T"
UPDATES = "p[t + 1, i] == p[t, i]/(2*if(h[t, i] != y[i], eps[t], 1 - eps[t])) for t in 1..T, i in 1..n"
# Each of two rounds errs on one of three examples, and the second outvotes the first.
LABELS, PREDICTIONS = [1, -1, 1], [[-1, -1, 1], [1, 1, 1]]
THEOREMS = [("adaboost_product", ""), ("adaboost_exponential", ", gamma = 1/6")]


def table(entries):
    return f"[{', '.join(map(table, entries))}]" if isinstance(entries, list) else str(entries)


def boost(y, h, start=None):
    """The weights and weighted errors of a run, or None if a round has error 0 or 1."""
    p, eps = [start or [Fraction(1, len(y))] * len(y)], []
    for row in h:
        examples = [(weight, a != b) for weight, a, b in zip(p[-1], row, y, strict=True)]
        error = sum(weight for weight, wrong in examples if wrong)
        if not 0 < error < 1:
            return None
        eps.append(error)
        p.append([weight / (2 * (error if wrong else 1 - error)) for weight, wrong in examples])
    return p, eps


def point(y, h, p, eps):
    return f"n = {len(y)}, T = {len(h)}, y = {table(y)}, h = {table(h)}, p = {table(p)}, eps = {table(eps)}"


RUN = point(LABELS, PREDICTIONS, *boost(LABELS, PREDICTIONS))


@pytest.mark.parametrize("id", ["adaboost_step", "adaboost_product", "adaboost_exponential"])
def test_proved_without_citations(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, theorem.cites) == ("proved", ())


def test_a_step_meets_the_givens():
    assert meets_givens("adaboost_step", "eps = 1/5, v = 1")


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [
        ("0 < eps < 1", "0 <= eps < 1", "eps = 0, v = 0"),
        ("0 < eps < 1", "0 < eps <= 1", "eps = 1, v = 0"),
        ("Z == 2*sqrt(eps*(1 - eps))", "Z == 2*sqrt(eps*(1 - eps))/100", "eps = 1/5, v = 0"),
        ("log((1 - eps)/eps)/2", "log((1 - eps)/eps)", "eps = 1/5, v = 0"),
    ],
)
def test_a_wrong_step_is_refuted(old, new, at):
    assert refuted(mutant("adaboost_step", old, new), at)


@pytest.mark.parametrize(("id", "edge"), THEOREMS)
def test_a_run_meets_the_givens_and_the_claim(id, edge):
    assert meets_givens(id, RUN + edge)
    assert not refuted(statement(id), RUN + edge)


def test_the_stated_update_is_the_exponential_one():
    generator, runs = random.Random(0), 0
    while runs < 5:
        y, *h = ([generator.choice([1, -1]) for _ in range(5)] for _ in range(4))
        if (run := boost(y, h)) is None:
            continue
        runs += 1
        p, eps = run
        assert meets_givens("adaboost_product", point(y, h, p, eps))
        for t, row in enumerate(h):
            w = math.log((1 - eps[t]) / eps[t]) / 2
            scaled = [weight * math.exp(-w * a * b) for weight, a, b in zip(p[t], row, y, strict=True)]
            assert [each / sum(scaled) for each in scaled] == pytest.approx(list(map(float, p[t + 1])))


@pytest.mark.parametrize(("theorem", "bound"), list(zip(THEOREMS, [PRODUCT, EXPONENTIAL], strict=True)))
def test_a_bound_100_times_smaller_is_refuted(theorem, bound):
    id, edge = theorem
    assert refuted(mutant(id, bound, f"{bound}/100"), RUN + edge)


def dropped_givens():
    """For each given, a run that meets the others and errs on most examples, with its edge."""
    tiny, fifth = Fraction(1, 100), Fraction(1, 5)
    y, wrong = [1] * 5, [-1, -1, -1, -1, 1]
    yield UNIFORM, point(y, [wrong], *boost(y, [wrong], [tiny / 4] * 4 + [1 - tiny])), "49/100"
    yield ERRORS, point([1], [[-1]], [[1], [1 / (2 * tiny)]], [tiny]), "49/100"
    # The later rounds repeat one hypothesis, under weights that hide its mistakes.
    hidden = [tiny / 4] * 4 + [1 - tiny]
    yield UPDATES, point(y, [wrong] * 3, [[fifth] * 5, hidden, hidden], [4 * fifth, tiny, tiny]), "3/10"


@pytest.mark.parametrize(
    ("given", "at", "gamma"), list(dropped_givens()), ids=["uniform", "errors", "updates"]
)
def test_each_part_of_the_algorithm_is_needed(given, at, gamma):
    assert refuted(mutant("adaboost_product", given, "true"), at)
    assert refuted(mutant("adaboost_exponential", given, "true"), f"{at}, gamma = {gamma}")


def test_predictions_must_be_signs():
    y, h = [1] * 10, [[Fraction(1, 2)] * 9 + [1]]
    assert refuted(
        mutant("adaboost_product", "h[t, i] == 1 or h[t, i] == -1 for t in 1..T, i in 1..n", "true"),
        point(y, h, *boost(y, h)),
    )


def test_the_edge_is_needed():
    assert refuted(mutant("adaboost_exponential", "gamma <= abs(1/2 - eps[t])", "gamma"), RUN + ", gamma = 1")
