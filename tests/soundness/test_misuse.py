"""The usual mistakes with families and random variables, each beside the argument that it spoils."""

from functools import cache

import pytest

from slt_symbolic.derivation import check_text, files, shipped
from slt_symbolic.errors import ReadError
from slt_symbolic.search import prover

INDEPENDENT = "random W[i] for i in 1..n, independent;given n >= 1"
SAMPLE = (
    "law D on 1..m;random S[i] ~ D for i in 1..n, independent;given n >= 1, eps > 0"
    ";let loss[h, z] = indicator(h == z)"
)


def deviation(h):
    return f"P[empirical_risk(n, S, loss[{h}]) - risk(m, D, loss[{h}]) >= eps] <= exp(-2*n*eps^2)"


def outcomes(header, step, by=""):
    """Of a theorem whose proof is the one step that it claims."""
    text = f"theorem target;{header};claim {step};proof;{step} {by and f'by {by}'};end"
    return list(check_text(text.replace(";", "\n")))


@cache
def _separate_catalogue():
    return shipped.Catalogue(shipped.home())


@pytest.fixture
def little_work(monkeypatch):
    """A false step would use up the prover's budget. No lemma is left half checked for other tests."""
    monkeypatch.setattr(prover, "WORK", 500)
    monkeypatch.setattr(files, "built_in", _separate_catalogue)


@pytest.mark.parametrize(
    ("header", "step", "by"),
    [
        ("random X;given X >= 0, a > 0", "P[X >= a] <= E[X]/a", "markov(a = a)"),
        (INDEPENDENT, "E[prod(W[i], i, 1, n)] == prod(E[W[i]], i, 1, n)", "independence(Z = W)"),
        (SAMPLE, deviation("1"), "hoeffding_mean(loss = z -> loss[1, z], a = 0, c = 1)"),
        ("integer n", "sum(a[k]*b[i], i, 1, n) == a[k]*sum(b[i], i, 1, n)", "sum_scale(c = a[k])"),
        ("random X", "exp(E[X]) <= E[exp(X)]", "jensen_exp"),
    ],
)
def test_the_right_use_is_proved(header, step, by):
    assert [each.verdict for each in outcomes(header, step, by)] == ["proved", "proved"]


@pytest.mark.parametrize(
    ("header", "step", "by", "cause"),
    [
        ("random X;given X > 0", "P[X >= X] <= E[1, X]/2", "markov(a = X)", "is random, through `X`"),
        ("random X;let mean(y) = E[y]", "mean(X) == X", "", "never averaged"),
        (INDEPENDENT, "E[W[1]^n] == E[W[1]]^n", "independence(Z = i -> W[1])", "not an independent"),
        (INDEPENDENT, "E[W[1]*W[2]] >= 0", "independence(Z = i -> W[i]*W[i + 1])", "not an independent"),
        ("integer n;random W[i]", "E[W[1]*W[2]] == 0", "independence(Z = W)", "not an independent"),
        (SAMPLE, deviation("S[1]"), "hoeffding_mean(loss = z -> loss[S[1], z])", "is random, through `S`"),
        ("integer n", "sum(a[i]*b[i], i, 1, n) == 0", "sum_scale(c = a[i])", "unknown name `i`"),
    ],
)
def test_a_value_that_does_not_fit_the_theorem_is_refused(header, step, by, cause):
    (error,) = outcomes(header, step, by)
    assert isinstance(error, ReadError)
    assert cause in error.message


WRONG_STEPS = {
    "a random variable as a constant": ("random X, Y", "E[X*Y] == X*E[Y]", "sum_scale"),
    "one variable twice": (INDEPENDENT, "E[prod(W[1], i, 1, n)] == prod(E[W[1]], i, 1, n)", "independence"),
    "a hypothesis that depends on the sample": (SAMPLE, deviation("S[1]"), "hoeffding_mean"),
    "an index moved out": ("integer n", "sum(a[i]*b[i], i, 1, n) == a[i]*sum(b[i], i, 1, n)", "sum_scale"),
    "an index in a let": ("integer n;given n >= 1;let w = 2*i", "sum(w, i, 1, n) == n*(n + 1)", ""),
    "Jensen backwards": ("random X", "E[exp(X)] <= exp(E[X])", "jensen_exp"),
    "Jensen backwards for a square": ("random X", "E[X^2] <= E[X]^2", ""),
    "a product without independence": ("random X, Y", "E[X*Y] == E[X]*E[Y]", ""),
    "a long product without independence": (
        "integer n;random Z[i]",
        "E[prod(Z[i], i, 1, n)] == prod(E[Z[i]], i, 1, n)",
        "independence",
    ),
    "the mean of a max": ("random X, Y", "E[max(X, Y)] == max(E[X], E[Y])", ""),
    "the mean of a maximum": (
        "integer N;random X[j];given N >= 1",
        "E[maximum(X[j], j, 1, N)] <= maximum(E[X[j]], j, 1, N)",
        "",
    ),
    "Markov without a sign": ("random X;given a > 0", "P[X >= a] <= E[X]/a", "markov"),
    "a union as a sum": ("event A, B", "P[A or B] == P[A] + P[B]", "union_bound"),
    "a sum of products": (
        "integer n",
        "sum(a[i]*b[i], i, 1, n) == sum(a[i], i, 1, n)*sum(b[i], i, 1, n)",
        "",
    ),
}


@pytest.mark.usefixtures("little_work")
@pytest.mark.parametrize("mistake", WRONG_STEPS)
def test_a_wrong_step_is_refuted_by_an_instance(mistake):
    step, theorem = outcomes(*WRONG_STEPS[mistake])
    assert (step.kind, step.verdict, theorem.verdict) == ("step", "refuted", "refuted")
    assert step.witness
    assert step.undefined is None
