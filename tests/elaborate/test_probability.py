import re
from fractions import Fraction
from itertools import product

import pytest

from slt_symbolic.elaborate import results
from slt_symbolic.errors import ReadError
from slt_symbolic.terms.binding import instantiate
from tests.elaborate.texts import core, last, theorem, value

IID = "law D on 1..m;random S[i] ~ D for i in 1..n, independent"
POSTERIOR = f"{IID};law Q[S] on 1..2;random h ~ Q[S]"
INDEPENDENT = "random Z[i] for i in 1..n, independent"
MARKOV = "cited markov;random X;claim P[X >= t] <= E[X]/t;end"
SUMS = f"cited sums;{INDEPENDENT};claim E[Z[1]] > 0;end"
THIRD = Fraction(1, 3)
POINT = {
    **{name: Fraction(2) for name in ("n", "m", "Omega_Z")},
    "Omega": Fraction(3),
    "D": lambda x: x * THIRD,
    "p": lambda i: lambda x: Fraction(i == x),
    "prob": lambda o: [Fraction(1, 4), Fraction(3, 4), 0][int(o) - 1],
    "prob_Z": lambda i: lambda x: x * THIRD,
    "X": lambda o: 3 - o,
    "Z": lambda i: lambda x: 10 * i * x,
    "A": lambda i: lambda o: i == o,
    "Q": lambda sample: lambda h: Fraction(h == sample(1)),
}


@pytest.mark.parametrize(("n", "m"), [(0, 2), (1, 1), (2, 3), (3, 2)])
def test_each_tuple_has_one_number_and_is_zero_outside(n, m):
    families = [value(core(f"tuple({n}, {m}, {o})"), {}) for o in range(1, m**n + 1)]
    found = sorted(tuple(family(Fraction(i)) for i in range(n + 2)) for family in families)
    assert found == [(0, *each, 0) for each in product(range(1, m + 1), repeat=n)]


@pytest.mark.parametrize(
    ("declared", "text", "expected"),
    [
        ("random X", "E[X]", "5/4"),
        ("random X", "Var[X]", "3/16"),
        ("random X", "E[1/X]", "7/8"),  # Undefined on the outcome of weight 0.
        ("random X", "E[X - E[X]] + E[E[X]]", "5/4"),
        ("random X;event A[i] for i in 1..2", "P[A[1] and X > 1]", "1/4"),
        ("random X;let Y = X^2", "E[Y]", "7/4"),
        ("law D on 1..m;random h ~ D", "E[h]", "5/3"),
        ("law D on 1..m;random h ~ D;random k ~ D", "P[h == k]", "5/9"),
        (IID, "P[S[1] == S[2]]", "5/9"),
        (IID, "E[update(S, 1, 7)[1] + S[2]]", "26/3"),
        (
            "law p[i] on 1..m for i in 1..n;random S[i] ~ p[i] for i in 1..n, independent",
            "E[S[1] - S[2]]",
            "-1",
        ),
        (INDEPENDENT, "E[Z[1]*Z[2]] - E[Z[1]]*E[Z[2]] + E[Z[2]]", "100/3"),
        ("signs s[i] for i in 1..n", "E[maximum(s[i], i, 1, n)]", "1/2"),
        (f"{IID};signs s[i] for i in 1..n", "E[E[(s[1]*S[1] + 1)^2, s]]", "4"),
        (POSTERIOR, "P[h == S[1]] + E[h]", "8/3"),
        (POSTERIOR, "E[k, S, k ~ Q[S]]", "5/3"),
        ("law D on 1..m", "P[T[1] < T[2], T ~ D^n]", "2/9"),
        ("", "E[T[3], T ~ (D on 1..m)^3] + E[k, k ~ D on 1..2]", "10/3"),
        ("", "E[(s[1] + s[2])^2, s ~ signs(n)]", "2"),
        ("", "sum(x[1]*x[2], x in tuples(2, 3))", "36"),
        ("let u[x] = 2/(3*x);law u on 1..2", "E[T[1], T ~ u^1]", "4/3"),
    ],
)
def test_exact_values(declared, text, expected):
    heading = theorem(f"{declared};claim {text} == 0").heading
    assert value(heading.claim.args[0], POINT) == Fraction(expected)
    assert all(value(given.formula, POINT) for given in heading.givens)


def test_the_exact_form_of_an_expectation_and_of_a_law():
    block = theorem("random X;claim P[X > 0] <= 1")
    assert block.heading.claim is core(
        "sum(if(0 < prob[o], prob[o]*if(X[o] > 0, 1, 0), 0), o, 1, Omega) <= 1"
    )
    laws = [
        "integer(Omega)",
        "1 <= Omega",
        "prob[h] >= 0 for h in 1..Omega",
        "sum(prob[h], h, 1, Omega) == 1",
    ]
    assert block.statement.givens == tuple(map(core, laws))
    assert block.finite_spaces
    assert not theorem("claim x > 0").finite_spaces


def test_the_first_declared_source_is_outermost():
    declared = "law Q on 1..N;law R on 1..M;random h ~ Q;random k ~ R"
    written = core("sum(if(0 < Q[h], Q[h]*sum(if(0 < R[k], R[k]*(k - h), 0), k, 1, M), 0), h, 1, N)")
    assert theorem(f"{declared};claim E[k - h] > 0").heading.claim.args[1] is written


def test_what_is_left_random_holds_almost_surely():
    heading = theorem("random X;given X > 0;claim X > 1").heading
    assert heading.givens[-1].formula is core("forall o in 1..Omega: 0 < prob[o] => X[o] > 0")
    assert value(heading.givens[-1].formula, POINT)
    assert not value(heading.claim, POINT)


def test_with_probability_covers_its_for():
    claim = "with probability at least 1/4, A[i] for i in 1..2"
    same = "P[forall i in 1..2: A[i]] >= 1/4"
    assert theorem(f"event A[i];claim {claim}").statement == theorem(f"event A[i];claim {same}").statement


def test_a_drawn_law_is_a_law_on_the_whole_range():
    givens = theorem(
        "law p[i] on 1..m for i in 1..k;random S[i] ~ p[i] for i in 1..n, independent;claim n > 0"
    )
    assert core("sum(p[i, x], x, 1, m) == 1 for i in 1..n") in givens.statement.givens


def test_a_partial_law_is_guarded_since_a_function_is_total():
    mean = theorem("let u[x] = 2/(3*x);claim E[T[1], T ~ (u on 1..2)^1] > 0").heading.claim.args[1]
    laws = instantiate(mean, core("1")).args[0].args[1].args[1]
    assert [value(laws, {})(1)(x) for x in range(3)] == [0, 2 * THIRD, THIRD]


def test_the_notation_ignores_a_files_own_tuple():
    lines = f"{IID};claim E[S[1]] > 0"
    assert theorem(lines, "define tuple(n, m, o) = i -> 0").statement == theorem(lines).statement


def test_a_definition_passes_on_its_limit_to_finite_spaces():
    above = "define mean(N, Q) = E[h, h ~ Q on 1..N]"
    assert last(above).finite_spaces
    assert theorem("claim mean(2, Q) > 0", above).heading.finite_spaces


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("claim E[X] > 0", "declare `random X`"),
        ("random X;claim E[Y^2] == E[Y]^2", "nothing in `E[Y^2]` is random"),
        ("random X;let mean(y) = E[y];claim mean(X) > 0", "never averaged"),
        ("random X;let mean(y) = E[y, X];claim mean(X) > 0", "never averaged"),
        ("given X > 0;random X;claim X > 0", "used before"),
        ("random X, Y;claim E[X, X, Y] > 0", "twice"),
        ("random X;claim sum(E[X, X], X, 1, 2) > 0", "not random"),
        ("random h ~ Q;claim h > 0", "not a declared law"),
        ("law P on 1..N;claim N > 0", "are taken"),
        ("law Q on 0..N;claim N > 0", "start at 1"),
        ("law p[i] on 1..i for i in 1..n;claim n > 0", "depend on an index"),
        ("law D on 1..m;random S[i] ~ D for i in 1..n;claim n > 0", "independent"),
        ("random X, Y, independent;claim X > 0", "members of a family"),
        ("random X[i], Y[i] for i in 1..n, independent;claim n > 0", "one family"),
        ("law Q[1] on 1..3;law Q[2] on 1..2;claim E[1, h ~ Q[1]] == 1", "a law on another range"),
        ("signs Omega[i] for i in 1..1;random X;claim E[X*Omega[1]] == 0", "needs the name `Omega`"),
        ("law Q on 1..N;random h ~ Q;let L = loss[h];claim E[L, h ~ Q] == L", "draws a new `h`"),
        (f"{POSTERIOR};claim E[h, S ~ D^n] > 0", "draws a new `S`"),
        ("random X;claim exists c: X == c", "may depend on the outcome"),
        ("random X;given n > 0 => exists integer k: X == k;claim n > 0", "may depend on the outcome"),
        ("law p[i, j] on 1..m for i in 1..j, j in 1..n;claim n > 0", "bind `j` first"),
        ("let slope(y) = diff(y, x);claim slope(x^2) == 0", "a parameter is a constant"),
        ("let slope(y) = diff(y, x, 1);claim slope(x^2) == 0", "a parameter is a constant"),
        ("let prob = 1;random X;claim X > 0", "needs the name `prob`"),
        (f"{POSTERIOR};claim E[h*S[1], S] > 0", "the law of `h` depends on `S`"),
        (f"{POSTERIOR};claim E[h, h, S] > 0", "the law of `h` depends on `S`"),
        ("random Y;claim E[Y] > 0;proof;by markov(t = Y)", "is random"),
        ("random Y;claim E[Y] > 0;proof;case Y > 0", "the goal is not"),
        ("random Y;claim E[Y] > 0;proof;obtain k with k > Y", "the goal is not"),
        ("random Y;claim E[Y] > 0;proof;fix outcome", "no such outcome"),
        (f"{IID};random Y;claim n > 0;proof;by markov(X = Y + S[1])", "exactly one source"),
        (f"{IID};claim n > 0;proof;by sums(Z = i -> S[1])", "not an independent family"),
        (f"{IID};claim n > 0;proof;by sums(Z = i -> S[i] + S[i + 1])", "not an independent family"),
        ("random Y[i];claim 1 > 0;proof;by sums(Z = Y)", "not an independent family"),
    ],
)
def test_misuse_is_refused(lines, advice):
    with pytest.raises(ReadError, match=re.escape(advice)):
        theorem(lines, f"{MARKOV};{SUMS}")


@pytest.mark.parametrize(
    ("lines", "variables"),
    [
        ("law Q[1] on 1..N + 1;law Q[2] on 1..N + 1;claim E[1, h ~ Q[1]] == 1", "N Q"),
        ("law Q on 1..N;random h ~ Q;claim E[h, h ~ Q] == E[h]", "N Q"),
        ("event A[j];claim exists j in 1..N: A[j]", "A N Omega prob"),
        ("random X;claim exists c: P[X == c] > 0", "Omega X prob"),
        ("random X;claim P[exists c: X == c] == 1", "Omega X prob"),
        ("let slope(y) = diff(y*x, x);claim slope(2) == 2", "x"),
        ("claim i <= j for j in 1..n, i in 1..j", "n"),
    ],
)
def test_the_clear_neighbours_of_what_is_refused_are_read(lines, variables):
    assert [name.data[0] for name in theorem(lines).statement.variables] == variables.split()


def values(lines):
    return theorem(lines, f"{MARKOV};{SUMS}").proof[-1].justification.uses[0].values


def test_a_random_value_is_a_function_of_the_outcome_and_brings_its_space():
    found = values("law Q on 1..N;random h ~ Q;claim N > 0;proof;by markov(X = h^2)")
    assert found == {"X": core("o -> o^2"), "Omega": core("N"), "prob": core("Q[1]").args[0]}
    found = values(f"{IID};claim n > 0;proof;by sums(Z = i -> i*S[i])")
    assert found == {"Z": core("i -> x -> i*x"), "Omega_Z": core("m"), "prob_Z": core("i -> x -> D[x]")}
    found = values("random W[i] for i in 1..n, independent;claim n > 0;proof;by sums(Z = W)")
    assert (found["Z"].data[0], found["prob_Z"].data[0]) == ("W", "prob_W")


def test_a_held_outcome_stays_in_a_value():
    found = values(f"{IID};signs s[i] for i in 1..n;claim S[1] > 0;proof;by markov(X = s[1]*S[1])")
    assert found["Omega"] is core("2^n")
    assert "S.outcome" in {name.data[0] for name in found["X"].free}


@pytest.mark.parametrize("proof", ["fix outcome;X >= 1", "fix outcome X;X >= 1", "X >= 1"])
def test_fixing_an_outcome_opens_the_almost_sure_goal(proof):
    block = theorem(f"random X;claim X >= 1;proof;{proof}")
    fix, assume, chain = block.proof
    opened = instantiate(block.heading.claim, fix.variable)
    assert (opened.args[0], *opened.args[1].args) == (fix.condition, assume.formula, chain.conclusion)


def test_a_random_chain_under_a_plain_goal_is_an_almost_sure_fact():
    (have,) = theorem("random X;claim E[X] >= 1;proof;X >= 1").proof
    assert have.formula is theorem("random X;claim X >= 1").heading.claim
    assert [type(item) for item in have.proof] == [results.Fix, results.Assume, results.Chain]
