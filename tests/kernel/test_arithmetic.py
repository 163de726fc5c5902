from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slt_symbolic.kernel.arithmetic import combine, even_power, integer_closure, positivity
from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.terms.build import FALSE, ONE, ZERO, add, both, mul, sub
from slt_symbolic.terms.core import make
from slt_symbolic.terms.reading import read
from tests.generated import CORNERS, X, literal, numbers, seeded, terms_of
from tests.kernel.premises import concludes, definedness, fact, refused
from tests.oracle import holds


def weighted(*texts):
    return [fact(text) if k % 2 else read(text) for k, text in enumerate(texts)]


@pytest.mark.parametrize(
    "texts",
    [
        ["(x^2 - 1)/(x - 1) == x + 1"],
        ["0^0 == 1"],
        ["1/(x^2 - 1) + 1/(x + 1) == x/(x^2 - 1)"],
        ["x < x + 1"],
        ["2*x < 2*z", "2", "x <= y", "2", "y < z"],
        ["y == x", "-1", "x == y"],
    ],
)
def test_combine_concludes(texts):
    assert concludes(combine(definedness(texts[0]), *weighted(*texts[1:])), texts[0])


def test_combine_finds_a_contradiction():
    assert concludes(combine(definedness(FALSE), *weighted("1", "x < y", "1", "y <= x")), FALSE)
    refused("nothing makes strict", combine, definedness(FALSE), *weighted("1", "x <= y", "1", "y <= x"))


@pytest.mark.parametrize(
    ("reason", "texts"),
    [
        ("does not give", ["x + 1 <= x"]),
        ("does not give", ["x <= y"]),
        ("does not give", ["sqrt(x^2) == x"]),
        ("does not give", ["(x^2)^(1/2) == x"]),
        ("does not give", ["x <= y", "1", "x*z <= y*z"]),
        ("only equations", ["x == x + 1"]),
        ("only equations", ["x == y", "1", "x <= y"]),
        ("nothing makes strict", ["x < y", "1", "x <= y"]),
        ("positive weight", ["y <= x", "-1", "x <= y"]),
        ("positive weight", ["x < x", "0", "x < y"]),
        ("needs a weight", ["x <= y", "1"]),
        ("literal weights", ["x*z <= y*z", "z", "x <= y"]),
        ("form lt or le or eq", ["x != x + 1"]),
        ("form lt or le or eq", ["x <= y", "1", "x != y"]),
        ("compare numbers", ["f == f"]),
        ("compare numbers", ["x <= x", "1", "f == g"]),
        ("divides by zero", ["1/(x - x) == 1/(x - x)"]),
    ],
)
def test_combine_refuses(reason, texts):
    refused(reason, combine, definedness(texts[0]), *weighted(*texts[1:]))


def test_combine_needs_definedness_and_facts():
    refused("form defined", combine, fact("not x/x == 1"))
    refused("literal weights", combine, definedness("x <= 0"), ONE, read("x <= 0"))


RATIONAL = terms_of(("add", "mul", "neg", "inv", "abs"), 2)
RELATIONS = st.sampled_from(["lt", "le", "eq"])
PREMISES = st.tuples(st.sampled_from(CORNERS[:5]).map(literal), RELATIONS, RATIONAL, RATIONAL)


def test_what_combine_concludes_holds_wherever_its_premises_do():
    tried = []

    @seeded(250)
    @given(RELATIONS, st.lists(PREMISES, max_size=2), st.sampled_from([ZERO, ONE, read("-1"), X]), numbers)
    def check(op, premises, slack, y):
        # The goal is made of the premises, so that signs, strictness and the slack decide.
        gaps = [mul(weight, sub(right, left)) for weight, _, left, right in premises]
        arguments = [
            each for weight, kind, *sides in premises for each in (weight, fact(make(kind, (*sides,))))
        ]
        with suppress(Rejected):
            result = combine(definedness(make(op, (ZERO, add(slack, *gaps)))), *arguments)
            for x in CORNERS:
                if holds(both(*result.hypotheses), {"x": x, "y": y}):
                    assert holds(result.claim, {"x": x, "y": y}) is True
                    tried.append(len(premises))

    check()
    assert sum(count > 0 for count in tried) >= 20


def test_positivity():
    strict, weak = fact("0 < x"), fact("0 <= y")
    assert concludes(positivity("add", strict, weak), "0 < x + y")
    assert concludes(positivity("add", weak, weak), "0 <= y + y")
    assert concludes(positivity("mul", strict, weak), "0 <= x*y")
    assert concludes(positivity("mul", strict, strict), "0 < x*x")
    refused("neither add nor mul", positivity, "kl", strict, strict)
    refused("start from 0", positivity, "mul", strict, fact("-1 < y"))
    refused("form lt or le", positivity, "mul", strict, fact("0 != y"))
    refused("does not take", positivity, "add")


def test_even_power():
    assert concludes(even_power(definedness("x^(-2)")), "0 <= x^(-2)")
    for text in ("x^3", "x^(2/3)", "x^(2*n)"):
        refused("not even", even_power, definedness(text))
    refused("form pow", even_power, definedness("x*2"))


def test_integer_closure():
    assert concludes(integer_closure(read("-3")), "integer(-3)")
    assert concludes(integer_closure(read("m*n"), fact("integer(m)"), fact("integer(n)")), "integer(m*n)")
    refused("each operand", integer_closure, read("m*n"), fact("integer(m)"))
    refused("form add or mul or neg", integer_closure, read("1/2"))
    refused("form add or mul or neg", integer_closure, read("1/n"), fact("integer(n)"))
