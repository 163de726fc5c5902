"""The axiom table: what the order, the functions and the binders are.

Each axiom holds for all values of its variables. f, g and h are total functions, and A is a predicate.
"""

from __future__ import annotations

from functools import cache

from slt_symbolic.kernel.fact import require, rule
from slt_symbolic.terms.core import Term
from slt_symbolic.terms.reading import read
from slt_symbolic.terms.statement import Statement

_ENDS = ("integer(a)", "integer(b)")
_KL = ("0 <= p", "p <= 1", "0 <= c")
_TRIALS = ("integer(m)", "within(k, 0, m)")
_TERMS_NONNEGATIVE = "forall(implies(integer(i) and a <= i, 0 <= f(i)), i)"
_NONNEGATIVE_INSIDE = "forall(implies(a < x < b, 0 <= f(x)), x)"
_NONNEGATIVE_BEYOND = "forall(implies(a < x, 0 <= f(x)), x)"
_BIJECTION = (
    *_ENDS,
    "integer(c)",
    "integer(d)",
    "forall(implies(within(i, a, b), within(g(i), c, d) and h(g(i)) == i), i)",
    "forall(implies(within(j, c, d), within(h(j), a, b) and g(h(j)) == j), j)",
)

# name: (claim, givens...)
AXIOMS: dict[str, tuple[str, ...]] = {
    # Order and integers.
    "trichotomy": ("a < b or a == b or b < a",),
    "unequal": ("a != b", "not a == b"),
    "unequal_differs": ("not a == b", "a != b"),
    "inverse_positive": ("0 < 1/a", "0 < a"),
    "integer_gap": ("a + 1 <= b", *_ENDS, "a < b"),
    "floor": ("integer(floor(a)) and floor(a) <= a and a < floor(a) + 1",),
    "ceil": ("integer(ceil(a)) and a <= ceil(a) and ceil(a) < a + 1",),
    "abs_nonnegative": ("abs(a) == a", "0 <= a"),
    "abs_nonpositive": ("abs(a) == -a", "a <= 0"),
    "min_left": ("min(a, b) == a", "a <= b"),
    "min_right": ("min(a, b) == b", "b <= a"),
    "max_left": ("max(a, b) == a", "b <= a"),
    "max_right": ("max(a, b) == b", "a <= b"),
    # Exponentials, logarithms and powers.
    "e": ("e == exp(1)",),
    "exp_positive": ("0 < exp(a)",),
    "exp_of_sum": ("exp(a + b) == exp(a)*exp(b)",),
    "exp_of_multiple": ("exp(a*b) == exp(b)^a",),
    "exp_tangent": ("1 + a <= exp(a)",),
    "exp_tangent_strict": ("1 + a < exp(a)", "a != 0"),
    "exp_increasing": ("exp(a) < exp(b)", "a < b"),
    "exp_of_log": ("exp(log(a)) == a", "0 < a"),
    "log_of_exp": ("log(exp(a)) == a",),
    "log_of_product": ("log(a*b) == log(a) + log(b)", "0 < a", "0 < b"),
    "log_of_power": ("log(a^b) == b*log(a)", "0 < a"),
    "log2": ("log2(a) == log(a)/log(2)", "0 < a"),
    "sqrt": ("0 <= sqrt(a) and sqrt(a)^2 == a", "0 <= a"),
    "sqrt_unique": ("sqrt(a) == b", "0 <= b", "b^2 == a"),
    "power_of_positive": ("a^b == exp(b*log(a))", "0 < a"),
    "power_of_zero": ("0^b == 0", "0 < b"),
    "power_of_sum": ("a^(m + n) == a^m*a^n", "integer(m)", "integer(n)", "a != 0 or (0 <= m and 0 <= n)"),
    "power_of_power": ("a^(m*n) == (a^m)^n", "integer(m)", "integer(n)", "a != 0 or (0 <= m and 0 <= n)"),
    "power_of_product": ("(a*b)^n == a^n*b^n", "integer(n)", "0 <= n or (a != 0 and b != 0)"),
    "power_integer": ("integer(a^n)", "integer(a)", "integer(n)", "0 <= n"),
    # Hyperbolic and circular functions.
    "sinh": ("sinh(a) == (exp(a) - exp(-a))/2",),
    "cosh": ("cosh(a) == (exp(a) + exp(-a))/2",),
    "tanh": ("tanh(a) == (exp(2*a) - 1)/(exp(2*a) + 1)",),
    "circle": ("sin(a)^2 + cos(a)^2 == 1",),
    "sin_odd": ("sin(a) == -sin(-a)",),
    "cos_even": ("cos(a) == cos(-a)",),
    "sin_of_sum": ("sin(a + b) == sin(a)*cos(b) + cos(a)*sin(b)",),
    "cos_of_sum": ("cos(a + b) == cos(a)*cos(b) - sin(a)*sin(b)",),
    "sin_of_turns": ("sin(n*pi) == 0", "integer(n)"),
    "cos_of_turns": ("cos(n*pi) == (-1)^n", "integer(n)"),
    # Counting.
    "factorial": ("integer(factorial(n)) and 1 <= factorial(n)", "integer(n)", "0 <= n"),
    "factorial_step": ("factorial(n) == n*factorial(n - 1)", "integer(n)", "1 <= n"),
    "binomial": (
        "binomial(n, k) == factorial(n)/(factorial(k)*factorial(n - k))",
        "integer(n)",
        "within(k, 0, n)",
    ),
    "binomial_outside": ("binomial(n, k) == 0", "integer(n)", "integer(k)", "0 <= n", "k < 0 or n < k"),
    "binomial_natural": (
        "integer(binomial(n, k)) and 0 <= binomial(n, k)",
        *("integer(n)", "integer(k)", "0 <= n"),
    ),
    # Relative entropy and binomial tails, with their inverses.
    "kl": ("kl(p, q) == p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))", "0 < p", "p < 1", "0 < q", "q < 1"),
    "kl_at_zero": ("kl(0, q) == -log(1 - q)", "0 <= q", "q < 1"),
    "kl_at_one": ("kl(1, q) == -log(q)", "0 < q", "q <= 1"),
    "kl_inv": ("p <= kl_inv(p, c) and kl_inv(p, c) <= 1 and kl(p, kl_inv(p, c)) <= c", *_KL),
    "kl_inv_largest": ("q <= kl_inv(p, c)", *_KL, "kl(p, q) <= c"),
    "kl_inv_lower": ("kl_inv_lower(p, c) == 1 - kl_inv(1 - p, c)", *_KL),
    "binom_cdf": (
        "binom_cdf(m, k, p) == sum(binomial(m, j)*p^j*(1 - p)^(m - j), j, 0, k)",
        *(*_TRIALS, "0 <= p", "p <= 1"),
    ),
    "binom_inv": ("d <= binom_cdf(m, k, binom_inv(m, k, d))", *_TRIALS, "0 < d", "d <= 1"),
    "binom_inv_largest": ("p <= binom_inv(m, k, d)", *_TRIALS, "0 < d", "d <= binom_cdf(m, k, p)"),
    # Finite sums and their kin.
    "sum_empty": ("sum(f(i), i, a, b) == 0", *_ENDS, "b < a"),
    "sum_last": ("sum(f(i), i, a, b) == sum(f(i), i, a, b - 1) + f(b)", *_ENDS, "a <= b"),
    "sum_reindex": ("sum(f(g(i)), i, a, b) == sum(f(j), j, c, d)", *_BIJECTION),
    "prod_empty": ("prod(f(i), i, a, b) == 1", *_ENDS, "b < a"),
    "prod_last": ("prod(f(i), i, a, b) == prod(f(i), i, a, b - 1)*f(b)", *_ENDS, "a <= b"),
    "prod_reindex": ("prod(f(g(i)), i, a, b) == prod(f(j), j, c, d)", *_BIJECTION),
    "maximum_above": ("f(k) <= maximum(f(i), i, a, b)", *_ENDS, "within(k, a, b)"),
    "maximum_attained": ("exists(within(k, a, b) and maximum(f(i), i, a, b) == f(k), k)", *_ENDS, "a <= b"),
    "minimum_below": ("minimum(f(i), i, a, b) <= f(k)", *_ENDS, "within(k, a, b)"),
    "minimum_attained": ("exists(within(k, a, b) and minimum(f(i), i, a, b) == f(k), k)", *_ENDS, "a <= b"),
    "least": ("within(least(A(i), i), 0, k) and A(least(A(i), i))", "integer(k)", "0 <= k", "A(k)"),
    # Integrals.
    "integral_point": ("integral(f(x), x, a, a) == 0",),
    "integral_reversed": (
        "integral(f(x), x, a, b) == -integral(f(x), x, b, a)",
        "defined(integral(f(x), x, b, a))",
    ),
    "integral_linear": (
        "integral(c*f(x) + g(x), x, a, b) == c*integral(f(x), x, a, b) + integral(g(x), x, a, b)",
        *("defined(integral(f(x), x, a, b))", "defined(integral(g(x), x, a, b))"),
    ),
    "integral_compare": (
        "integral(f(x), x, a, b) <= integral(g(x), x, a, b)",
        *("a <= b", "defined(integral(f(x), x, a, b))", "defined(integral(g(x), x, a, b))"),
        "forall(implies(a < x < b, f(x) <= g(x)), x)",
    ),
    "integral_split": (
        "integral(f(x), x, a, b) == integral(f(x), x, a, c) + integral(f(x), x, c, b)",
        *("a <= c", "c <= b", "defined(integral(f(x), x, a, b))"),
    ),
    "integral_of_monotone": (
        "defined(integral(f(x), x, a, b))",
        "a <= b",
        "forall(forall(implies(a <= x <= y <= b, f(x) <= f(y)), y), x)"
        " or forall(forall(implies(a <= x <= y <= b, f(y) <= f(x)), y), x)",
    ),
    "integral_substitution": (
        "integral(f(g(x))*h(x), x, a, b) == integral(f(y), y, g(a), g(b))",
        *("a <= b", "defined(integral(f(g(x))*h(x), x, a, b))", "defined(integral(f(y), y, g(a), g(b)))"),
        "forall(implies(a <= x <= b, diff(g(y), y, x) == h(x)), x)",
        "forall(implies(a < x < b, 0 < h(x)), x) or forall(implies(a < x < b, h(x) < 0), x)",
    ),
    "gaussian": ("integral(exp(-c*x^2), x, 0, inf) == sqrt(pi/c)/2", "0 < c"),
    # For non-negative terms, a limit is the least upper bound of its finite parts.
    "series_at_most": (
        "series(f(i), i, a) <= c",
        *("integer(a)", _TERMS_NONNEGATIVE),
        "forall(implies(integer(n) and a <= n, sum(f(i), i, a, n) <= c), n)",
    ),
    "series_at_least": (
        "sum(f(i), i, a, n) <= series(f(i), i, a)",
        *("integer(n)", "defined(series(f(i), i, a))", _TERMS_NONNEGATIVE),
    ),
    "series_linear": (
        "series(c*f(i) + g(i), i, a) == c*series(f(i), i, a) + series(g(i), i, a)",
        *("defined(series(f(i), i, a))", "defined(series(g(i), i, a))"),
    ),
    "improper_at_most": (
        "integral(f(x), x, a, b) <= c",
        *("a < b", _NONNEGATIVE_INSIDE),
        "forall(forall(implies(a < u < v < b, integral(f(x), x, u, v) <= c), v), u)",
    ),
    "tail_at_most": (
        "integral(f(x), x, a, inf) <= c",
        _NONNEGATIVE_BEYOND,
        "forall(implies(a < v, integral(f(x), x, a, v) <= c), v)",
    ),
    "tail_nonnegative": (
        "0 <= integral(f(x), x, a, inf)",
        *("defined(integral(f(x), x, a, inf))", _NONNEGATIVE_BEYOND),
    ),
    "tail_split": (
        "integral(f(x), x, a, inf) == integral(f(x), x, a, c) + integral(f(x), x, c, inf)",
        *("a <= c", "defined(integral(f(x), x, a, inf))"),
    ),
    "tail_linear": (
        "integral(c*f(x) + g(x), x, a, inf) == c*integral(f(x), x, a, inf) + integral(g(x), x, a, inf)",
        *("defined(integral(f(x), x, a, inf))", "defined(integral(g(x), x, a, inf))"),
    ),
    "tail_reflected": (
        "integral(f(x), x, -inf, b) == integral(f(-x), x, -b, inf)",
        "defined(integral(f(-x), x, -b, inf))",
    ),
    "whole_line": (
        "integral(f(x), x, -inf, inf) == integral(f(x), x, -inf, 0) + integral(f(x), x, 0, inf)",
        *("defined(integral(f(x), x, -inf, 0))", "defined(integral(f(x), x, 0, inf))"),
        "defined(integral(f(x), x, -1, 1))",
    ),
}


@cache
def statement(name: str) -> Statement:
    """The axiom of this name."""
    require(name in AXIOMS, "there is no axiom", name)
    claim, *givens = AXIOMS[name]
    return Statement(tuple(map(read, givens)), read(claim))


@rule
def axiom(name: str) -> Term:
    """An entry of the table, for all values of its variables in alphabetical order."""
    return statement(name).closed
