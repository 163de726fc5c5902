import json
import pickle
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slt_symbolic.errors import ReadError
from slt_symbolic.syntax import deep_recursion, nodes, parse

CLAIMS = Path(__file__).parents[1] / "data" / "claims"


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("-x^2", "-(x^2)"),
        ("a^b^c", "a^(b^c)"),
        ("2^-x*y", "(2^(-x))*y"),
        ("2^(a)^b", "2^(a^b)"),
        ("-a*b", "(-a)*b"),
        ("a[i]^2", "(a[i])^2"),
        ("not a < b and c < d or A[1]", "((not (a < b)) and (c < d)) or A[1]"),
        ("A[1] => A[2] => A[3]", "A[1] => (A[2] => A[3])"),
        ("i in 1..n + 1", "i in 1..(n + 1)"),
        ("x > 0 and forall i: A[i] or B[i]", "x > 0 and (forall i: (A[i] or B[i]))"),
        ("forall j in 1..i: A[j] for i in 1..n", "(forall j in 1..i: A[j]) for i in 1..n"),
        (
            "with probability at least p, A[h] for h in 1..N",
            "with probability at least p, (A[h] for h in 1..N)",
        ),
    ],
)
def test_precedence(text, grouped):
    assert parse(text) == parse(grouped)


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("\ufeffx\u00a0+\t1\r\n", "x + 1"),
        ("x**2 = ln(x)", "x^2 == log(x)"),
        ("ε ≤ δ − 2·λ × π", "eps <= delta - 2*lam*pi"),
        ("ϵ ≥ Γ and µ ≠ ε_1 + x₂", "eps >= Gamma and mu != eps_1 + x_2"),
        ("x² + y⁻¹⁰", "x^2 + y^-10"),
        (".5 + 5. + 0.10 + 1e-3", "0.5 + 5 + 0.10 + 1e-3"),
        ("sum(i, i in 1..n) + prod(i for i in 1..n)", "sum(i, i, 1, n) + prod(i, i, 1, n)"),
        ("for all h in 1..N: A[h]", "forall h in 1..N: A[h]"),
        ("∀ i ∈ 1..n: ¬A[i] ∨ B[i]", "forall i in 1..n: not A[i] or B[i]"),
        ("((a + b)) + (c)", "(a + b) + c"),
    ],
)
def test_other_spellings_print_in_the_standard_one(typed, standard):
    assert str(parse(typed)) == standard


def test_the_authors_form_is_kept():
    forms = ["a + b + c", "(a + b) + c", "b + a + c", "0.1", "0.10", "a < b", "b > a", "a[i, j]", "a[i][j]"]
    assert len({parse(text) for text in forms}) == len(forms)


@pytest.mark.parametrize("word", ["in", "by", "at", "end", "step", "law", "lambda", "E", "P", "for", "with"])
def test_keywords_of_files_are_variables(word):
    assert parse(f"{word} + {word}") == nodes.Sum((nodes.Name(word),) * 2, ("+",))


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("2n", 2, "write `2*n`"),
        ("2(x + 1)", 2, "`2*(`"),
        ("2εn", 2, "`2*ε`"),
        ("a[i](1 - x)", 5, "write `*`"),
        ("log x", 5, "`log(x)`"),
        ("x²^3", 3, "found `^`"),
        ("n! > 1", 2, "factorial(n)"),
        ("|x|", 1, "abs(x)"),
        ("\\frac{a}{b}", 1, "not LaTeX"),
        ("x =< 1", 3, "`<=`"),
        ("x < 0,5", 6, "decimal with a point"),
        ("1 000", 3, "without spaces"),
        ("1 + (x", 5, "never closed"),
        ("x)", 2, "closes nothing"),
        ("(x]", 3, "expected `)`"),
        ("x +", 4, "expected a term"),
        ("", 1, "expected a term"),
        ("x + Zoë", 7, "U+00EB"),
        ("0 < a != b", 5, "chain"),
        ("i in 1...n", 7, "two dots"),
        ("x in [0, 1]", 12, "0 <= x <= 1"),
        ("sum(i, 1, n)", 1, "sum(term, i, lo, hi)"),
        ("A[1] <=> A[2] => A[3]", 15, "brackets"),
        ("forall i, j in 1..n: A[i, j]", 8, "its own range"),
        ("forall integer m, n: m < n", 19, "`integer n`"),
        ("exists x: x > i for i in 1..n", 17, "two ways"),
        ("a[i] > 0 for i in 1..n, k in 1..n", 25, "its own line"),
        ("1e10001", 1, "digits"),
        ("9" * 10_001, 1, "digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text_gets_its_place_and_the_way_out(text, column, advice):
    with pytest.raises(ReadError) as caught:
        parse(text, "a.jsonl", 7)
    assert (caught.value.file, caught.value.line, caught.value.column) == ("a.jsonl", 7, column)
    assert advice in caught.value.message


def test_a_message_quotes_little_of_a_long_line():
    with pytest.raises(ReadError) as caught:
        parse("x + " * 2000 + "2" + "n" * 2000 + " + x" * 2000)
    assert len(str(caught.value)) < 250


NESTINGS = [("(", ")"), ("sqrt(1 + 2*", ")"), ("-", ""), ("2^", ""), ("2^(", ")"), ("a[", "]"), ("i -> ", "")]


@pytest.mark.parametrize(("before", "after"), [*NESTINGS, ("not ", ""), ("", "[1]"), ("forall i: ", "")])
def test_nesting_is_limited_to_200(before, after):
    node = parse(before * 200 + "x" + after * 200)
    assert parse(str(node)) == node
    for depth in (201, 5000):
        with pytest.raises(ReadError, match="nested more than 200"):
            parse(before * depth + "x" + after * depth)


def test_a_long_sum_is_flat():
    assert len(parse(" + ".join(f"x{k}^2" for k in range(5000))).operands) == 5000


def test_the_last_thread_to_leave_restores_the_recursion_limit():
    before = sys.getrecursionlimit()
    entered, leave = threading.Event(), threading.Event()

    def other():
        with deep_recursion():
            entered.set()
            leave.wait()

    thread = threading.Thread(target=other)
    with deep_recursion():
        thread.start()
        entered.wait()
    raised = sys.getrecursionlimit()
    leave.set()
    thread.join()
    assert raised > before == sys.getrecursionlimit()


def test_every_labelled_claim_prints_and_parses_back():
    rows = [
        json.loads(row) for path in CLAIMS.glob("*.jsonl") for row in path.read_text("utf-8").splitlines()
    ]
    texts = [text for row in rows if "claim" in row for text in (row["claim"], *row.get("given", ()))]
    assert len(texts) > 500
    for text in texts:
        assert parse(str(parse(text))) == parse(text)


def test_nodes_pickle():
    node = parse("E[f(S), S ~ (D on 1..m)^n] <= 1")
    assert pickle.loads(pickle.dumps(node)) == node


def _larger(part):
    some = st.lists(part, min_size=1, max_size=2).map(tuple)
    interval = st.builds(nodes.Interval, part, part)
    ranged = st.builds(nodes.Binder, st.just("i"), interval | st.builds(nodes.Tuples, part, part))
    law = st.builds(nodes.Law, part, st.none() | interval, st.none() | part)
    draws = st.lists(st.builds(nodes.Draw, st.just("h"), st.none() | law), max_size=2).map(tuple)

    def run(kind, *signs):
        return st.builds(kind, st.tuples(part, part, part), st.tuples(*[st.sampled_from(signs)] * 2))

    return st.one_of(
        *[run(nodes.Sum, "+", "-"), run(nodes.Product, "*", "/"), run(nodes.Comparison, "<", "==")],
        *[st.builds(kind, part) for kind in (nodes.Minus, nodes.Not)],
        *[st.builds(kind, part, part) for kind in (nodes.Power, nodes.WithProbability)],
        st.builds(nodes.Connective, st.sampled_from(["and", "or", "=>", "<=>"]), st.tuples(part, part)),
        st.builds(nodes.Call, st.just("f"), some),
        st.builds(nodes.Index, part, some),
        st.builds(nodes.Table, some),
        st.builds(nodes.Lambda, st.just("i"), part),
        st.builds(nodes.Membership, part, interval),
        st.builds(nodes.Quantified, st.sampled_from(["forall", "exists"]), st.tuples(ranged), part),
        st.builds(nodes.For, part, st.tuples(ranged)),
        st.builds(nodes.Ranged, st.just("sum"), part, ranged),
        st.builds(nodes.Derivative, part, st.just("x"), st.none() | part),
        st.builds(nodes.Least, part, st.just("k")),
        st.builds(nodes.Average, st.just("E"), part, draws),
    )


LEAVES = st.sampled_from([*map(nodes.Name, ["x", "E", "in", "on", "e"]), *map(nodes.Number, ["1", "0.50"])])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.recursive(LEAVES, _larger, max_leaves=12))
def test_any_tree_prints_and_parses_back(node):
    assert parse(str(node)) == node
