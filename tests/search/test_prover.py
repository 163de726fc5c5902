"""Each method of the proof search, on claims that need it."""

import pytest

from slt_symbolic.derivation import check_text, decide_claim, replay_claim

CLAIMS = {
    "a square": ("(a + b + c)^2 <= 3*(a^2 + b^2 + c^2)", [], []),
    "a discriminant": ("a*b <= a^2/(2*eps) + eps*b^2/2", ["eps > 0"], []),
    "squaring": ("sqrt(a) + sqrt(b) <= sqrt(2*(a + b))", ["a >= 0", "b >= 0"], []),
    "substitution": (
        "log(N)/eta + eta*T/8 == sqrt(T*log(N)/2)",
        ["N >= 2", "T >= 1", "eta == sqrt(8*log(N)/T)"],
        [],
    ),
    "a tangent": ("log(1 + x) >= x/(1 + x)", ["x > -1"], []),
    "logarithms": ("(1 - eps)^m <= delta", ["0 < eps < 1", "0 < delta < 1", "m >= log(1/delta)/eps"], ["m"]),
    "a slope": ("log(1 + x) >= x - x^2/2", ["x >= 0"], []),
    "cases": ("abs(max(a, 0) - max(b, 0)) <= abs(a - b)", [], []),
    "rounding": ("2*floor(n/2) >= n - 1", [], ["n"]),
    "bisection": ("sin(x) + cos(x) >= 0.9", ["0 <= x <= 1.5"], []),
    "induction": ("sum(i, i, 1, n) == n*(n + 1)/2", ["n >= 0"], ["n"]),
    "terms of a sum": ("sum(1/(1 + i^2), i, 1, n) <= n", ["n >= 1"], ["n"]),
    "a lemma's trigger": ("sum(binomial(n, i)*3^i, i, 0, n) == 4^n", ["n >= 0"], ["n"]),
    "a geometric series": ("sum(r^k, k, 0, n) <= 1/(1 - r)", ["0 <= r < 1", "n >= 0"], ["n"]),
    "a constant ratio": ("sum(3^(-j), j, 1, m) <= 1/2", ["m >= 0"], ["m"]),
    "negative factors": ("(-1)^n*prod(-1/i, i, 1, n) > 0", ["n >= 0"], ["n"]),
    "an implicit bound": ("n >= a*log(n)", ["a >= 1", "n >= 1", "n >= 3*a*log(2*a)"], []),
    "one cut": ("exp(x) <= 1 + 3*x", ["0 <= x <= 1.9"], []),
    "a second derivative": ("diff(diff(log(1 + exp(x)), x), x) <= 1/4", [], []),
    "parts": ("integral(x*exp(-x), x, 0, T) <= 1", ["T >= 0"], []),
    "a singular end": ("integral(1/sqrt(x), x, 0, b) == 2*sqrt(b)", ["b > 0"], []),
    "the Gaussian integral": ("integral(exp(-x^2/2), x, 0, inf) == sqrt(pi/2)", [], []),
    "the domain of a given": ("x > 1", ["log(x - 1) != 2"], []),
    "a factor of a denominator": ("(x^2 - 1)/(x - 1) == x + 1", ["x^2 != 1"], []),
}


@pytest.mark.parametrize("method", CLAIMS)
def test_proves_with_a_certificate_that_replays(method):
    result = decide_claim(*CLAIMS[method])
    assert result.verdict == "proved"
    assert replay_claim(result.certificate, *CLAIMS[method])


BLOCKS = {
    "the linearity of expectation": "random X, Y\n claim E[2*X - Y + 3] == 2*E[X] - E[Y] + 3",
    "the variance": "random X\n claim Var[X] == E[X^2] - E[X]^2",
    "two events": "event A, B\n claim P[A or B] <= P[A] + P[B]",
    "the tower rule": "law D on 1..m\n law Q on 1..N\n random x ~ D\n random h ~ Q\n"
    " claim E[E[f[h, x], h], x] == E[E[f[h, x], x], h]",
    "a mean below a maximum": "law Q on 1..N\n claim E[f[h], h ~ Q] <= maximum(f[h], h, 1, N)",
    "where a maximum is attained": "integer N\n given N >= 1\n"
    " claim exists k in 1..N: maximum(log(1 + f[h]^2), h, 1, N) == log(1 + f[k]^2)",
    "an empty range": "integer n\n given n == 0\n claim forall i in 1..n: a[i] > 0",
    "a predicate at an equal argument": "given A[j], j == k + 1\n claim A[1 + k]",
    "definedness from an almost sure given": "random X, Y\n given kl(X, Y) <= 1\n claim defined(E[kl(X, Y)])",
    "a conditional inside a sum": "integer n\n claim if(j == k, sum(a[j, i], i, 1, n), 0) =="
    " sum(if(j == k, a[k, i], 0), i, 1, n)",
}


@pytest.mark.parametrize("about", BLOCKS)
def test_proves_with_no_proof_text(about):
    *_, result = check_text(f"theorem t\n {BLOCKS[about]}\nend", None)
    assert result.verdict == "proved"


@pytest.mark.parametrize("given", ["x == 0", "x < 0"])
def test_a_logarithm_in_an_impossible_case_is_no_crash(given):
    assert decide_claim("log(x) <= x", [given, "log(x) <= 1"]).verdict == "vacuous"
