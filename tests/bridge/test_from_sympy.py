"""`from_sympy` is exact, or it refuses."""

from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Dummy, Eq, Function, Idx, IndexedBase, Rational, Sum, Symbol, oo

import slt_symbolic as slt
from slt_symbolic.bridge import claim_from_sympy, functions
from slt_symbolic.elaborate import term
from tests.oracle import Undefined, Unknown, value

x, y, t = sympy.symbols("x y t")
a, f = IndexedBase("a"), Function("f")


def is_value(node, expected, **point):
    """By the independent oracle, with the point written into the term."""
    text = str(node)
    for name, number in point.items():
        text = f"sum({text}, {name}, {number}, {number})"
    found = value(term(text))
    exact = Fraction(str(sympy.N(expected, 40)))
    margin = Fraction(1, 10**25) * (1 + abs(exact))
    return found.lower - margin <= exact <= found.upper + margin


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (x**2 / 3, "x^2/3"),
        (1 - x, "1 - x"),
        (-x / (2 * y), "-x/(2*y)"),
        (1 / sympy.sqrt(x), "1/sqrt(x)"),
        (x**-y, "x^-y"),
        ((-2) ** x, "(-2)^x"),
        (Rational(2, 3) ** x, "(2/3)^x"),
        (x ** Rational(-2, 3), "1/x^(2/3)"),
        (sympy.E * sympy.pi, "e*pi"),
        (sympy.ceiling(x), "ceil(x)"),
        (sympy.Float(0.1), "3602879701896397/36028797018963968"),
        (-0.5, "-1/2"),
        (Fraction(1, 3), "1/3"),
        (sympy.Mul(x, sympy.Pow(x, -1), evaluate=False), "x/x"),
        (sympy.log(x, 2, evaluate=False), "log(x)/log(2)"),
        (a[x, 1], "a[x, 1]"),
        (f(x), "f[x]"),
        (Symbol("δ"), "delta"),
        (functions.kl_inv(x, y), "kl_inv(x, y)"),
        (sympy.Integral(sympy.exp(t), (t, -oo, x)), "integral(exp(t), t, -inf, x)"),
        (Sum(2**-t, (t, 0, oo)), "sum(2^-t, t, 0, inf)"),
        (Sum(t, (t, 1, Symbol("n", nonnegative=True))), "sum(t, t, 1, n)"),
        (sympy.Derivative(f(x), x, 2), "diff(diff(f[x], x), x)"),
        (sympy.Piecewise((x, x > 0), (0, True)), "if(x > 0, x, 0)"),
        (sympy.Piecewise((x, x > 0)), "if(x > 0, x, 1/0)"),
        (sympy.And(sympy.log(x) < 1, x > 0), "x > 0 and log(x) < 1"),
        (sympy.Or(Eq(1 / x, y), x <= 0), "x <= 0 or 1/x == y"),
    ],
)
def test_an_expression_becomes_its_term(expression, text):
    assert slt.from_sympy(expression) == slt.parse(text)


def test_a_float_keeps_every_bit_at_any_precision():
    number = sympy.Float("0.1", 60)
    assert Fraction(str(slt.from_sympy(number))) == Fraction(*Rational(number).as_numer_denom())
    assert Fraction(str(slt.from_sympy(number))) not in (Fraction(0.1), Fraction(1, 10))


def test_a_number_may_be_longer_than_python_prints():
    assert str(slt.from_sympy(sympy.Integer(10) ** 5000)) == "1" + "0" * 5000


def nested(depth):
    expression = x
    for _ in range(depth):
        expression = f(expression)
    return expression


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (Symbol("e") + 1, "rename"),
        (Symbol("pi"), "rename"),
        (Symbol("π"), "rename"),
        (Symbol("true"), "rename"),
        (Symbol("x+y"), "rename"),
        (Symbol("(x)"), "rename"),
        (Symbol("x #"), "rename"),
        (Symbol("2"), "rename"),
        (Symbol(r"\hat{R}"), "rename"),
        (Function("log")(x), "rename"),
        (Function("kl")(x, y), "rename"),
        (x - Symbol("x", positive=True), "two different symbols"),
        (Dummy("u") - Dummy("u"), "two different symbols"),
        (Symbol("ε") - Symbol("eps"), "two different symbols"),
        (f(x) - IndexedBase("f")[x], "two different symbols"),
        (f(x) - f(x, y), "two different symbols"),
        (sympy.I * x, "real and finite"),
        (oo, "real and finite"),
        (sympy.nan, "real and finite"),
        (sympy.gamma(x), "`gamma`"),
        (sympy.Integral(x, x), "both of its ends"),
        (Sum(2**t, (t, -oo, 0)), "real and finite"),
        (sympy.Integer(10) ** 20_000, "digits"),
        (sympy.Float("1e-30000"), "digits"),
        (nested(210), "nested"),
        ("x + 1", "`parse` reads text"),
        (True, "Eq"),
        (float("nan"), "expected a SymPy"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_not_exact_is_refused(expression, words):
    with pytest.raises(slt.Error, match=words):
        slt.from_sympy(expression)


@pytest.mark.parametrize(
    "index", [Dummy("x"), Symbol("x", integer=True), Symbol("e"), Symbol("k'"), Idx("x")]
)
def test_a_bound_symbol_captures_no_other(index):
    node = slt.from_sympy(Sum(index * x + sympy.E, (index, 1, 3)))
    assert is_value(node, 6 * 5 + 3 * sympy.E, x=5)


@pytest.mark.parametrize("kind", [Sum, sympy.Product])
def test_a_reversed_range_keeps_its_value_in_both_directions(kind):
    theirs = kind(t**2 + 1, (t, x, y))
    ours = slt.parse(f"{'sum' if kind is Sum else 'prod'}(t^2 + 1, t, x, y)")
    for lower, upper in product((1, 3), (-1, 0, 2, 4)):
        point = {x: lower, y: upper}
        assert is_value(slt.from_sympy(theirs), theirs.subs(point).doit(), x=lower, y=upper)
        assert is_value(slt.from_sympy(theirs.subs(point)), theirs.subs(point).doit())
        assert is_value(ours, slt.to_sympy(ours).subs(point).doit(), x=lower, y=upper)
    assert slt.from_sympy(slt.to_sympy(ours)).binder == ours.binder


def test_the_assumptions_of_a_bound_symbol_guard_no_range():
    k = Symbol("k", positive=True, integer=True)
    assert is_value(slt.from_sympy(Sum(1, (t, 1, k), (k, -3, -3))), -3)


LEAVES = st.sampled_from([x, y, Rational(-3, 2), sympy.Integer(2), sympy.Integer(-1), sympy.pi])
UNARY = [sympy.exp, sympy.Abs, sympy.sin, sympy.tan, sympy.sign, sympy.sqrt, sympy.log, lambda u: 1 / u]
BINARY = [sympy.Add, sympy.Mul, lambda u, v: u - v, lambda u, v: u / v, lambda u, v: u**-2 * v]
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(lambda function, u: function(u), st.sampled_from(UNARY), inner)
        | st.builds(lambda function, u, v: function(u, v), st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=5,
)


def test_the_term_has_the_value_of_the_expression():
    compared = []

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(EXPRESSIONS)
    def compare(expression):
        try:
            node = slt.from_sympy(expression)
            assert is_value(node, expression.subs({x: 2, y: -3}), x=2, y=-3)
        except (slt.Error, Undefined, Unknown):
            return
        assert slt.parse(str(node)) == node
        compared.append(node)

    compare()
    assert len(compared) > 60


@pytest.mark.parametrize(
    ("assumptions", "givens", "integers"),
    [
        ({}, [], []),
        ({"real": True}, [], []),
        ({"positive": True}, ["u > 0"], []),
        ({"positive": False}, ["u <= 0"], []),
        ({"zero": False}, ["u != 0"], []),
        ({"extended_nonnegative": True}, ["u >= 0"], []),
        ({"integer": True, "negative": True}, ["u < 0"], ["u"]),
        ({"integer": False}, ["u != 0", "not integer(u)"], []),
        ({"odd": True}, ["u != 0", "integer((u + 1)/2)"], ["u"]),
    ],
)
def test_assumptions_become_givens(assumptions, givens, integers):
    _, found, names = claim_from_sympy(Symbol("u", **assumptions) < y, [], [])
    assert ([str(each) for each in found], names) == (givens, integers)


@pytest.mark.parametrize(
    "assumptions",
    [{"prime": True}, {"rational": True}, {"irrational": True}, {"imaginary": True}, {"finite": False}],
)
def test_an_assumption_is_never_dropped(assumptions):
    with pytest.raises(slt.Error, match="`u`"):
        claim_from_sympy(Eq(Symbol("u", **assumptions), y, evaluate=False), [], [])


def test_families_functions_and_indices_bring_their_assumptions():
    i = Idx("i", (1, Symbol("n", integer=True)))
    claim = IndexedBase("w", positive=True)[i] < Function("g", nonnegative=True)(x, y)
    _, givens, integers = claim_from_sympy(claim, [], [])
    assert sorted(map(str, givens)) == [
        "forall i1, i2: g[i1, i2] >= 0",
        "forall i1: w[i1] > 0",
        "i <= n",
        "i >= 1",
    ]
    assert integers == ["i", "n"]


def test_a_name_is_one_symbol_across_the_claim_and_its_givens():
    with pytest.raises(slt.Error, match="two different symbols"):
        slt.prove(x > 1, given=[Symbol("x", positive=True) > 1])
