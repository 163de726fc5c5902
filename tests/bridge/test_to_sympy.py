"""`to_sympy` builds real SymPy objects, and never runs text."""

import pickle

import pytest
import sympy
from sympy import Rational, Sum, Symbol

import slt_symbolic as slt
from slt_symbolic import bridge
from slt_symbolic.bridge.functions import FUNCTIONS
from slt_symbolic.elaborate.scope import ARITIES

x, n, i = sympy.symbols("x n i")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 1e-3", Rational(101, 1000)),
        ("-x^2/2/n", -(x**2) / (2 * n)),
        ("N + E + I + S + gamma + beta", sum(sympy.symbols("N E I S gamma beta"))),
        ("e^x*pi", sympy.exp(x) * sympy.pi),
        ("log2(x)", sympy.log(x) / sympy.log(2)),
        ("a[i][n]", sympy.IndexedBase("a")[i, n]),
        ("f(x)", sympy.Function("f")(x)),
        ("exit(x)", sympy.Function("exit")(x)),
        ("sum(i, i, 1, 4)", Sum(i, (i, 1, 4))),
        ("sum(i, i, 1, n)", Sum(i, (i, 1, sympy.Max(n, 0)))),
        ("integral(exp(x), x, -inf, 0)", sympy.Integral(sympy.exp(x), (x, -sympy.oo, 0))),
        ("if(x > 0, x, 0)", sympy.Piecewise((x, x > 0), (0, True))),
        ("0 < x <= 1 or not n == 2", ((x > 0) & (x <= 1)) | sympy.Ne(n, 2)),
        ("1 < 2", sympy.Lt(1, 2, evaluate=False)),
    ],
)
def test_a_term_becomes_its_expression(text, expected):
    found = slt.to_sympy(slt.parse(text))
    assert (
        sympy.simplify_logic(found ^ expected) is sympy.false
        if isinstance(found, sympy.Or)
        else found == expected
    )


def test_a_derivative_at_a_point_binds_its_variable():
    expression = slt.to_sympy("diff(x^3, x, 2) + diff(x^2, x)")
    assert expression.doit() == 12 + 2 * x
    assert slt.to_sympy(slt.from_sympy(expression)).doit() == 12 + 2 * x


@pytest.mark.parametrize("name", sorted(ARITIES))
def test_every_function_of_the_language_goes_there_and_back(name):
    text = f"{name}({', '.join('uvw'[: ARITIES[name]])})"
    expression = pickle.loads(pickle.dumps(slt.to_sympy(text)))
    assert name not in FUNCTIONS or type(expression) is FUNCTIONS[name]
    assert str(slt.from_sympy(expression)) == ("log(u)/log(2)" if name == "log2" else text)


def test_symbols_with_assumptions_can_be_put_in_and_a_binder_hides_them():
    size = Symbol("n", positive=True, integer=True)
    expression = bridge.to_sympy(slt.parse("sum(n, n, 1, n)"), {"n": size})
    assert expression == Sum(n, (n, 1, size))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("10^10^10", "too large"),
        ("(2*x)^10^10", "too large"),
        ("sqrt(2)^10^10", "too large"),
        ("factorial(10^9)", "too large"),
        ("binomial(10^9, 10^8)", "too large"),
        ("0*log(0)", "undefined"),
        ("1/(1/0)", "undefined"),
        ("sqrt(-1)^2", "undefined"),
        ("(-8)^(1/3)", "undefined"),
        ("inf + 1", "end of an integral"),
        ("log(x, 2)", "takes 1 argument"),
        ("(x < 1) + 1", "indicator"),
        ("x + 1 and x", "cannot build"),
        ("maximum(i, i, 1, n)", "nothing that means"),
        ("P[X > 0]", "nothing that means"),
    ],
)
def test_what_sympy_cannot_hold_is_refused_with_its_place(text, words):
    with pytest.raises(slt.Error, match=words) as caught:
        slt.to_sympy(text)
    assert caught.value.column
