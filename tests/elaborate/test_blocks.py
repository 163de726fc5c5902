import random
import re

import pytest

from slt_symbolic.elaborate import claim_statement, results
from slt_symbolic.errors import ReadError
from slt_symbolic.terms import build
from slt_symbolic.terms.core import NUMBER, TRUTH
from tests.elaborate.texts import ROOT, core, last, theorem

LEMMA = "lemma lift;given f[1] > x;claim f[1] >= x;end"


@pytest.mark.parametrize(
    ("lines", "claim"),
    [
        ("let w = 2*i;claim sum(w, i, 1, n) > 0", "sum(2*i, j, 1, n) > 0"),
        ("let f(x) = sum(x*i, i, 1, n);claim f(i) > 0", "sum(i*j, j, 1, n) > 0"),
        ("let f(x, y) = x - y;claim f(y, x) > 0", "y - x > 0"),
        ("let w[i] = 1/i;let v = w[k];claim v > 0", "1/k > 0"),
        ("let f = x -> 1/x;claim f(k) > 0", "1/k > 0"),
        ("function phi;let w[i, j] = i*j;claim phi(w, w[k]) > 0", "phi[i -> j -> i*j, j -> k*j] > 0"),
        ("let L = log(x);claim diff(L, x) == diff(L, x, 2)", "diff(log(x), x) == diff(log(x), x, 2)"),
        ("let i = 5;claim sum(i, i, 1, i) > 0", "sum(j, j, 1, 5) > 0"),
        ("let small(x) = x < 1;claim small(y)", "y < 1"),
        ("claim f(x) > 0;function f", "f[x] > 0"),
        ("claim chance + update[1] > 0", "chance + update[1] > 0"),
    ],
)
def test_a_let_is_a_capture_free_abbreviation(lines, claim):
    assert theorem(lines).statement == claim_statement(claim)


def test_definitions_are_calls_and_quantities_are_opaque():
    above = "define twice(f, x) = f(f(x));define c = 3;define pos(x) = x > 0;quantity vc(F[h, x])"
    left, right = theorem("claim pos(twice(g, c)) and vc(F) > 0", above).heading.claim.args
    inner = build.call(
        "twice", core("f -> x -> f[f[x]]"), build.variable("g", (NUMBER, NUMBER)), build.call("c", core("3"))
    )
    assert left is build.call("pos", core("x -> x > 0"), inner)
    opaque, argument = right.args[1].args
    assert (opaque.op, argument.sort) == ("opaque", (NUMBER, (NUMBER, NUMBER)))


def test_a_let_may_take_the_name_of_a_definition():
    claim = theorem("let sq = sq(x);claim sq > 0", "define sq(x) = x^2").heading.claim
    assert claim.args[1] is build.call("sq", core("x -> x^2"), core("x"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("define f(x) = x + y", "unknown name `y`"),
        ("define f(x) = f(x - 1)", "refer to itself"),
        ("define tuple(n, m, o) = tuple(n, m, o)", "refer to itself"),
        ("define log(x) = x", "built-in"),
        ("define f(x, y) = x\ndefine g = f(1)", "takes 2 arguments"),
    ],
)
def test_bad_definitions(text, advice):
    with pytest.raises(ReadError, match=re.escape(advice)):
        last(text)


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("given L > 0;let L = 1;claim L > 0", "used before line"),
        ("let a = 1;let a = 2;claim a > 0", "declared twice"),
        ("integer n;let n = 2;claim n > 0", "used before line"),
        ("let n = 2;integer n;claim n > 0", "not a variable"),
        ("function f;let f = 2;claim f > 0", "declared twice"),
        ("let a = x;claim diff(a, a) > 0", "not a variable"),
        ("given h: x > 0;given x > 1;given h: x > 2;claim x > 0", "used twice"),
        ("claim x + y + z > 0;bound x + y on z as tail", "not a part of the claim"),
        ("claim x > 0;automatic on log(y)", "unknown name `y`"),
        ("claim delta > 0;proof;delta >= detla", "did you mean `delta`"),
        ("claim x > 0;proof;let x = 1", "already has a meaning"),
        ("claim x > 0;proof;by lfit", "did you mean `lift`"),
        ("claim x > 0;proof;by lift(y = 1)", "has no variable `y`"),
        ("claim x > 0;proof;by lift(f = 1)", "a family with one index is needed"),
        ("claim x > 0;proof;by hypothesis", "unknown theorem"),
        ("claim x > 0;proof;have x > 0;proof;fix y;qed;have y > 0", "unknown name `y`"),
        ("claim x > 0;proof;have x > 0;proof;have a: x > 0;qed;by a", "unknown theorem"),
        ("claim x > 0;proof;have a: x > 0 by a;by a", "unknown theorem"),
        ("claim x > 0;proof;have x < 1;> 0", "both up and down"),
        ("claim n > 0;proof;induction n from n", "circular"),
        (
            "let a0 = x;" + "".join(f"let a{k + 1} = a{k}*a{k};" for k in range(60)) + "claim a60 > 0",
            "too large",
        ),
        ("let a0 = x;" + "".join(f"let a{k + 1} = -a{k};" for k in range(2100)) + "claim x > 0", "too deep"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_blocks(lines, advice):
    with pytest.raises(ReadError, match=re.escape(advice)) as caught:
        theorem(lines, LEMMA)
    assert caught.value.line


def test_a_point_gives_each_variable_a_closed_value():
    point = theorem("claim a[1] > x;at x = 1/2, a = [0, 3]", kind="counterexample").heading.point
    assert {name.data[0]: value for name, value in point.items()} == {"x": core("1/2"), "a": core("[0, 3]")}
    for at, advice in [
        ("x = 1", "incomplete"),
        ("x = y", "holds a variable"),
        ("x = 1, x = 2", "two values"),
    ]:
        with pytest.raises(ReadError, match=advice):
            theorem(f"claim x > y;at {at}", kind="counterexample")


def test_bounds_and_patterns():
    lines = (
        "let V = v^2;claim R[h] <= r[h] + V for h in 1..N;bound r[h] + V on R[h] as tail;automatic on R[1]"
    )
    heading = theorem(lines).heading
    assert heading.bound == results.Bound(core("r[h] + v^2"), core("R[h]"), "tail")
    assert (heading.automatic, heading.patterns) == (True, (core("R[1]"),))
    assert heading.lets == {"V": core("v^2")}


@pytest.mark.parametrize(
    ("chain", "conclusion"),
    [
        ("a;<= b;== c", "a <= c"),
        ("a > b >= c", "a > c"),
        ("a == b;== c", "a == c"),
        ("a;<= b;>= c", None),
        ("a < b;<=> b > a;=> c > 0", "a < b => c > 0"),
        ("a < b <=> b > a", "a < b <=> b > a"),
    ],
)
def test_the_relations_of_a_chain_compose(chain, conclusion):
    (item,) = theorem(f"claim a + b > c;proof;{chain}").proof
    assert item.conclusion is (conclusion and core(conclusion))


def test_a_continued_have_is_proved_by_its_chain():
    (have,) = theorem("claim a > c;proof;have k: a >= 1 by lift;> c", LEMMA).proof
    assert (have.label, have.formula) == ("k", core("a > c"))
    assert [link.formula for link in have.proof[0].links] == [core("a >= 1"), core("1 > c")]
    assert have.proof[0].links[0].justification.uses[0].kind == "theorem"


def test_fixed_and_obtained_names_are_new_variables():
    first, second, third = theorem("claim i > 0;proof;fix i in 1..i;fix i;obtain i with i > 0").proof
    names = [first.variable, second.variable, *third.variables]
    assert [name.data[0] for name in names] == ["i'", "i''", "i'''"]
    assert first.condition is build.within(first.variable, build.ONE, core("i"))
    assert third.existence is core("exists k: k > 0")


def test_the_goal_tells_the_sort_of_a_fixed_name():
    fix, take = theorem("claim forall A: exists f: A[1] or f[1] > 0;proof;fix B;take []").proof
    assert (fix.variable.sort, take.value.sort) == ((NUMBER, TRUTH), (NUMBER, NUMBER))


def test_what_by_names():
    lines = "given pos: a[i] > 0 for i in 1..n;claim n > 0;proof;induction n from 1 generalising a;step"
    (induction,) = theorem(
        f"{lines};by pos(i = 2), lift(f = i -> i), update, hypothesis(a = [1])", LEMMA
    ).proof
    uses = induction.step[0].justification.uses
    assert [use.kind for use in uses] == ["label", "theorem", "definition", "hypothesis"]
    assert [use.values for use in uses] == [{"i": core("2")}, {"f": core("i -> i")}, {}, {"a": core("[1]")}]
    assert uses[0].quantified == ("i",)


def test_a_value_may_hold_the_index_of_its_have():
    have = "have a[i] > 0 for i in 1..n by lift"
    plain, indexed = theorem(f"claim a[n] > 0;proof;{have};{have}(x = a[i])", LEMMA).proof
    assert plain.proof is None
    fix, conclude = indexed.proof
    assert conclude.justification.uses[0].values["x"].args[1] is fix.variable


def test_just_these_derivations_are_bad_input():
    refused = set()
    for path in (ROOT / "tests" / "data" / "derivations").glob("*.slt"):
        try:
            last(path.read_text("utf-8"))
        except ReadError:
            refused.add(path.stem)
    expected = {"by_itself", "counterexample_incomplete_point", "duplicate_id", "let_refers_to_itself"}
    assert refused == {*expected, "two_claims"}


def examples():
    return re.findall(r"```slt\n(.*?)```", (ROOT / "docs" / "language.md").read_text("utf-8"), re.DOTALL)


def test_the_examples_of_the_reference_are_in_the_language():
    assert len(examples()) >= 4
    assert all(last(text) for text in examples())


def test_damaged_files_give_errors_and_never_tracebacks():
    chance = random.Random(0)
    texts = [re.findall(r'"[^"\n]*"|\w+|[<=>.-]+|\s+|.', text) for text in examples()]
    words = [word for text in texts for word in text]
    refused = 0
    for _ in range(600):
        damaged = list(chance.choice(texts))
        for _ in range(chance.randint(1, 2)):
            place = chance.randrange(len(damaged))
            damaged[place : place + chance.randint(0, 2)] = chance.choices(words, k=chance.randint(0, 1))
        try:
            last("".join(damaged))
        except ReadError as error:
            assert error.line
            refused += 1
    assert 100 < refused < 600
