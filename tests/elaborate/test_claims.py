import json
from fractions import Fraction

import pytest
from flint import fmpq

from slt_symbolic.elaborate import claim_statement, term
from slt_symbolic.errors import ReadError
from slt_symbolic.syntax import parse
from slt_symbolic.terms import build
from slt_symbolic.terms.core import NUMBER, TRUTH
from slt_symbolic.terms.reading import read
from tests.elaborate.texts import ROOT, value

a, b, c = map(build.variable, "abc")


def test_core_forms():
    assert term("a - b + c") is build.add(a, build.neg(b), c)
    assert term("a*b/c") is build.mul(a, b, build.inv(c))
    assert term("-3/4*a") is build.mul(build.number(fmpq(-3, 4)), a)
    assert term("a/2/3") is build.mul(a, build.number(fmpq(1, 2)), build.number(fmpq(1, 3)))
    assert term("1/0") is build.node("inv", build.ZERO)
    assert term("a < 1 <=> b < 1") is build.eq(build.lt(a, build.ONE), build.lt(b, build.ONE))
    assert term("indicator(a < b)") is build.node("if", build.lt(a, b), build.ONE, build.ZERO)


@pytest.mark.parametrize(("text", "exact"), [("0.1", (1, 10)), ("1e-3", (1, 1000)), ("012.50E+1", (125, 1))])
def test_decimals_are_exact(text, exact):
    assert term(text).data == fmpq(*exact)


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("a > b >= c", "b < a and c <= b"),
        ("max(a, b, c, d)", "max(max(a, b), max(c, d))"),
        ("sum(n, n, 1, n)", "sum(i, i, 1, n)"),
        ("sum(a^i, i, 0, inf)", "series(a^i, i, 0)"),
        ("integral(x, x, -inf, inf)", "integral(x, x, -inf, inf)"),
        ("integral(x, x, inf, a)", "-integral(x, x, a, inf)"),
        ("integral(x, x, a, -inf)", "-integral(x, x, -inf, a)"),
        ("diff(x^2, x)", "diff(y^2, y, x)"),
        ("diff(x^2, x, 3)", "diff(y^2, y, 3)"),
        ("least(A[k], k)", "least(A(k), k)"),
        ("f[i] > 0 for i in 1..n", "forall(implies(within(i, 1, n), 0 < f(i)), i)"),
        ("exists k in a..b: A[k]", "exists(within(k, a, b) and A(k), k)"),
        (
            "forall integer n, integer m: n < m",
            "forall(implies(integer(n), forall(implies(integer(m), n < m), m)), n)",
        ),
    ],
)
def test_binders_and_relations(text, core):
    assert term(text) is read(core)


def test_a_statement_lists_integers_first_and_asserts_definedness():
    statement = claim_statement("not 1/a < 0", [parse("a > b"), "a < 1 or 1/b > 0"], ["c"])
    either, claim = term("a < 1 or 1/b > 0"), term("not 1/a < 0")
    assert statement.givens == (build.integer(c), build.lt(b, a), build.both(build.defined(either), either))
    assert statement.claim is build.both(build.defined(claim), claim)


def test_sorts_are_inferred_across_lines():
    statement = claim_statement("phi[x] > E + diff", ["A[1] => x[1, 2] > 0", "y == x"])
    family = (NUMBER, (NUMBER, NUMBER))
    expected = {"A": (NUMBER, TRUTH), "x": family, "y": family, "phi": (family, NUMBER)}
    assert dict(name.data for name in statement.variables) == {**expected, "E": NUMBER, "diff": NUMBER}
    assert term("a[j, i]") is term("a[j][i]")


def test_tables_are_zero_outside():
    rows = value(term("[[1/2, 0, 3], [], [7]]"), {})
    found = {(j, i): rows(j)(i) for j in range(5) for i in range(5) if rows(j)(i)}
    assert found == {(1, 1): Fraction(1, 2), (1, 3): 3, (3, 1): 7}
    long = value(term(str(list(range(1, 3001)))), {})
    assert [long(k) for k in (0, 1, 1500, Fraction(3001, 2), 1501, 3000, 3001)] == [
        0,
        1,
        1500,
        0,
        1501,
        3000,
        0,
    ]
    events = value(term("[false, true]"), {})
    assert [events(k) for k in range(4)] == [False, False, True, False]


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("sqr(x) > 0", "did you mean `sqrt`"),
        ("Log(x) > 0", "did you mean `log`"),
        ("n(n + 1) > 0", "`n*(...)`"),
        ("forall x, y: x(1 - y) > 0", "`x*(...)`"),
        ("log(x, 2) > 0", "log(x)/log(b)"),
        ("max(x) > 0", "maximum("),
        ("x + 1", "compare it"),
        ("x", "not a formula"),
        ("x => y", "`>=`"),
        ("(x > 0) + 1 > 0", "indicator"),
        ("a[1] > a", "same indices"),
        ("a[1] + 1 > a[1, 2]", "too many indices"),
        ("a[a] > 0", "does not fit"),
        ("2*[x + 1] > 0", "is a family"),
        ("exp + 1 > 0", "is a family"),
        ("x < inf", "end of an integral"),
        ("prod(i, i, 1, inf) > 0", "end of an integral"),
        ("integral(x, x, inf, inf) > 0", "same infinity"),
        ("sum(e, e, 1, 3) > 0", "built-in constant"),
        ("i <= j for i in 1..j, j in 1..3", "bind `j` first"),
        ("exists i in 1..j, j in 1..3: i > j", "bind `j` first"),
        ("forall j in 1..3: i <= j for i in 1..j", "bind `j` first"),
        ("x > 0 => forall j in 1..3: i <= j for i in 1..j", "bind `j` first"),
        ("P[h] > 0", "rename a family called `P`"),
        ("forall x in tuples(2, 2): x[1] > 0", "catalogue"),
    ],
)
def test_bad_claims_are_explained(claim, advice):
    with pytest.raises(ReadError) as caught:
        claim_statement(claim)
    assert advice in caught.value.message


@pytest.mark.parametrize("name", ["e", "n + 1", "log"])
def test_only_variables_are_listed_as_integers(name):
    with pytest.raises(ReadError):
        claim_statement("n > 0", integers=[name])


def test_long_and_deep_claims():
    assert len(claim_statement(" + ".join(f"x{k}^2" for k in range(5000)) + " >= 0").variables) == 5000
    assert claim_statement("sum(i - 2/" * 200 + "x" + ", i, 1, 2)" * 200 + " > 0").variables == (term("x"),)
    assert term("10^10^10") is build.power(build.number(10), build.power(build.number(10), 10))


def test_every_witness_names_the_variables_of_its_claim():
    paths = [ROOT / "tests" / "data" / "claims" / name for name in ("steps.jsonl", "traps.jsonl")]
    for row in (json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()):
        statement = claim_statement(row["claim"], row.get("given", ()), row.get("integers", ()))
        if not row["holds"]:
            assert {name.data[0] for name in statement.variables} == set(row["witness"]), row["id"]
