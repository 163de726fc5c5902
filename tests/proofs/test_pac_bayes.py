"""Pinsker, Donsker-Varadhan, Maurer and the PAC-Bayesian bounds: what is proved, and what would be wrong."""

import pytest

from slt_symbolic.derivation import catalogue, check_text
from tests.proofs.mutants import meets_givens, mutant, refuted, statement

BOUNDS = ["pac_bayes_divergence", "pac_bayes_kl", "pac_bayes_seeger"]
SUPPORT = "  given mu[S][h] > 0 => nu[h] > 0 for h in 1..N\n"


def learner(*, n=1, delta="1/2", D="[1/2, 1/2]", loss="[[0, 1], [1, 0]]", nu="[1/2, 1/2]", mu=None, N=2):
    """By default one fair point is drawn, and the posterior is all on the hypothesis that fits it."""
    mu = mu or "S -> h -> indicator(h == S[1])"
    return f"m = 2, D = {D}, n = {n}, N = {N}, loss = {loss}, nu = {nu}, mu = {mu}, delta = {delta}"


def holds(text, at):
    """Whether the kernel confirms the givens and the claim at a point: there, the claim's denial fails."""
    before, claim = text.split("  claim ")
    return refuted(f"{before}  claim not ({claim})", at)


@pytest.mark.parametrize(
    "id",
    [
        "pinsker",
        "pinsker_radius",
        "kl_convex",
        "donsker_varadhan",
        "relative_entropy_nonnegative",
        "pac_bayes_template",
        "maurer_moment",
        *BOUNDS,
    ],
)
def test_proved_without_citations(id):
    theorem = catalogue()[id]
    assert (theorem.verdict, theorem.cites) == ("proved", ())


@pytest.mark.parametrize(
    "at", ["p = 1/3, q = 1/2", "p = 0, q = 1/2", "p = 1, q = 1/2", "p = 0, q = 0", "p = 1, q = 1"]
)
def test_pinsker_covers_the_whole_domain_of_kl(at):
    assert meets_givens("pinsker", at)


def test_the_search_uses_pinsker_unasked():
    *_, result = check_text("theorem close\n  given kl(p, q) <= 1/50\n  claim q <= p + 1/10\nend", None)
    assert result.verdict == "proved"


@pytest.mark.parametrize(
    ("id", "at"),
    [
        ("pinsker_radius", "p = 0, q = 1/2, K = 3, n = 4"),
        ("kl_convex", "Omega = 3, prob = [1/2, 1/2, 0], X = [0, 1, 5], Y = [0, 1/2, 7]"),
        ("donsker_varadhan", "N = 3, mu = [1, 0, 0], nu = [1/2, 1/2, 0], phi = [1, -2, 3]"),
        ("maurer_moment", "m = 2, D = [1/2, 1/2], n = 2, loss = [0, 1]"),
        ("maurer_moment", "m = 2, D = [1, 0], n = 2, loss = [0, 1]"),
    ],
)
def test_an_instance_meets_the_givens_of_an_ingredient(id, at):
    assert meets_givens(id, at)


@pytest.mark.parametrize("id", BOUNDS)
@pytest.mark.parametrize(
    "at",
    [
        learner(),
        learner(n=2, D="[1, 0]"),
        learner(D="[1, 0]", loss="[[1, 0], [0, 1]]", nu="[1, 0]"),
    ],
    ids=["the posterior follows the sample", "the risk is 0", "the risk is 1 and the prior has a zero"],
)
def test_a_bound_holds_at_an_instance(id, at):
    assert holds(statement(id), at)


def test_relative_entropy_passes_over_the_zeros_of_the_first_law():
    value = "relative_entropy(3, [1/2, 1/2, 0], [1/4, 3/4, 0])"
    assert holds(f"  claim abs({value} - log(x)/2) < 1e-12", "x = 4/3")
    assert holds("  claim not defined(relative_entropy(2, [1/2, 1/2], [x, 0]))", "x = 1")


@pytest.mark.parametrize(
    ("id", "old", "new", "at"),
    [
        ("pinsker", "2*(p - q)^2", "2.01*(p - q)^2", "p = 1/2, q = 0.51"),
        ("pinsker", ", 0 < q < 1 or p == q", ", 0 <= q <= 1", "p = 1/2, q = 0"),
        ("pinsker_radius", "sqrt(K/(2*n))", "sqrt(K/(2*n))/100", "p = 0, q = 1/2, K = 3, n = 4"),
        ("pinsker_radius", ", kl(p, q) <= K/n", "", "p = 0, q = 1/2, K = 0, n = 4"),
        ("kl_convex", "<=", ">=", "Omega = 2, prob = [1/2, 1/2], X = [0, 1], Y = [1/2, 1/2]"),
        ("donsker_varadhan", "log(Z)", "log(Z)/100", "N = 1, mu = [1], nu = [1], phi = [1]"),
        ("donsker_varadhan", "Ephi - KL", "Ephi", "N = 2, mu = [1, 0], nu = [1/2, 1/2], phi = [1, 0]"),
        ("donsker_varadhan", "nu[h] > 0", "nu[h] >= 0", "N = 2, mu = [1, 0], nu = [0, 1], phi = [1, 0]"),
        ("maurer_moment", "2*sqrt(n)", "1.99*sqrt(n)", "m = 2, D = [1/2, 1/2], n = 1, loss = [0, 1]"),
        ("maurer_moment", "2*sqrt(n)", "2", "m = 2, D = [1/2, 1/2], n = 2, loss = [0, 1]"),
        ("maurer_moment", "loss[z] <= 1", "loss[z] <= 2", "m = 2, D = [3/4, 1/4], n = 1, loss = [0, 2]"),
    ],
)
def test_a_wrong_ingredient_is_refuted(id, old, new, at):
    assert refuted(mutant(id, old, new), at)


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("pac_bayes_divergence", "K/n", "K/n/100"),
        ("pac_bayes_kl", "/delta))/n)", "/delta))/n)/100"),
        ("pac_bayes_kl", "/delta))/n)", "/delta))/n/100)"),
        ("pac_bayes_seeger", "/delta))/n)", "/delta))/n)/100"),
    ],
)
def test_a_bound_100_times_smaller_is_refuted(id, old, new):
    assert refuted(mutant(id, old, new), learner())


@pytest.mark.parametrize("id", BOUNDS)
def test_the_prior_must_cover_the_posterior(id):
    assert refuted(mutant(id, SUPPORT, ""), learner(nu="[1, 0]"))


@pytest.mark.parametrize("id", BOUNDS)
def test_the_losses_must_be_bounded(id):
    assert refuted(mutant(id, "loss[h, z] <= 1", "loss[h, z] <= 4"), learner(loss="[[0, 4], [4, 0]]"))


# Each hypothesis fits one of four points, and the learner takes the one that fits its sample.
MEMORISER = (
    "m = 4, D = z -> 1/4, n = 1, N = 4, loss = h -> z -> indicator(h != z), "
    "mu = S -> h -> indicator(h == S[1]), delta = 0.9"
)


@pytest.mark.parametrize("id", BOUNDS)
def test_the_prior_may_not_depend_on_the_sample(id):
    at = f"{MEMORISER}, nu = h -> 1/4"
    assert holds(statement(id), at)
    assert refuted(mutant(id, "relative_entropy(N, mu[S], nu)", "relative_entropy(N, mu[S], mu[S])"), at)


@pytest.mark.parametrize("id", BOUNDS)
def test_the_examples_must_be_independent(id):
    at = learner(n=4, delta="0.44", D="[0.45, 0.55]", loss="[[0, 1]]", nu="[1]", mu="S -> [1]", N=1)
    assert holds(statement(id), at)
    repeated = mutant(id, "empirical_risk(n, S, ", "empirical_risk(n, i -> S[1], ")
    assert refuted(repeated, at)
