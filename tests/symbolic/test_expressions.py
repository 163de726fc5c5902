"""A theorem's bound as SymPy, called by name."""

import math
import pickle
import pydoc
import re
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy
import pytest
import sympy

import slt_symbolic as slt
from slt_symbolic import bounds
from slt_symbolic.bounds import adaboost, dudley, kl_inv, massart, mcdiarmid, pac_bayes_kl, sauer
from slt_symbolic.symbolic.rewriting import substituted

ROOT = Path(__file__).parents[2]
SIX = [sauer, massart, dudley, mcdiarmid, pac_bayes_kl, adaboost]
OWN = """
define radius(n, delta) = sqrt(log(2/delta)/(2*n))

theorem own
  integer n
  let L = 3*n
  given n >= d, d > 0, 0 < delta <= 1, x <= L + radius(n, delta)
  claim x <= L + radius(n, delta)
  bound L + radius(n, delta) on x as deterministic
end

theorem below
  given x >= 1/3*y
  claim x >= 1/3*y
  bound 1/3*y on x as deterministic
end

theorem unmarked
  claim x^2 >= 0
end
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    file = tmp_path_factory.mktemp("own") / "own.slt"
    file.write_text(OWN)
    return slt.load(file)


def test_the_six_have_the_shapes_of_their_statements():
    n, d = sauer.symbols["n"], sauer.symbols["d"]
    i, t = sympy.symbols("i t")
    assert sauer.bound == sympy.Sum(sympy.binomial(n, i), (i, 0, d))
    eps = sympy.IndexedBase("eps")
    assert (
        sympy.Product(2 * sympy.sqrt(eps[t] * (1 - eps[t])), (t, 1, adaboost.symbols["T"])) == adaboost.bound
    )
    assert dudley.bound.has(sympy.Integral) and dudley.symbols["N"] == sympy.Function("N")
    Rhat, KL, n, delta = (pac_bayes_kl.symbols[name] for name in ("Rhat", "KL", "n", "delta"))
    assert pac_bayes_kl.bound == kl_inv(Rhat, (KL + sympy.log(2 * sympy.sqrt(n) / delta)) / n)
    assert (n.is_integer, n.is_positive, d.is_nonnegative, d.is_positive) == (True, True, True, None)


@pytest.mark.parametrize("theorem", SIX, ids=lambda theorem: theorem.id)
def test_a_bound_is_pickled_typeset_read_back_and_explained(theorem):
    assert pickle.loads(pickle.dumps(theorem.bound)) == theorem.bound
    assert pickle.loads(pickle.dumps(theorem)).bound == theorem.bound
    assert "\\" in sympy.latex(theorem.bound)
    assert str(slt.from_sympy(theorem.bound))
    assert theorem.givens[0].split()[0] in theorem.statement and theorem.title in pydoc.render_doc(theorem)


def test_the_readme_shows_the_six_as_they_are_stated():
    rows = re.findall(
        r"^\| \S+ \| `(.*)` \| `(\w+)` \| \[(proofs/.*?)\]", (ROOT / "README.md").read_text("utf-8"), re.M
    )
    assert len(rows) == 6
    for formula, name, file in rows:
        theorem = getattr(bounds, name)
        assert f"bound {formula} on" in theorem.statement and Path(theorem.file).name == Path(file).name


@pytest.mark.parametrize("module", ["mpmath", "numpy"])
@pytest.mark.parametrize(
    ("theorem", "values", "expected"),
    [
        (sauer, {"n": 3, "d": 5}, 8),
        (massart, {"r": 3, "n": 10, "N": 8}, 0.3 * math.sqrt(2 * math.log(8))),
        (dudley, {"N": lambda b: 1 / b, "eps": 0, "g0": 1, "n": 4}, 3 * math.sqrt(math.pi)),
        (mcdiarmid, {"eps": 1, "V": 5}, math.exp(-0.4)),
        (pac_bayes_kl, {"Rhat": 0.02, "KL": 100, "n": 30000, "delta": 0.025}, 0.034378904532431955),
        (adaboost, {"eps": {1: 0.1, 2: 0.2}, "T": 2}, 0.48),
    ],
    ids=lambda each: getattr(each, "id", ""),
)
def test_the_six_are_lambdified(theorem, values, expected, module):
    function = sympy.lambdify([theorem.symbols[name] for name in values], theorem.bound, module)
    assert float(function(*values.values())) == pytest.approx(expected, rel=1e-9)


def test_lambdified_bounds_broadcast():
    n, d = sauer.symbols["n"], sauer.symbols["d"]
    assert list(sympy.lambdify((n, d), sauer.bound, "numpy")(numpy.array([3, 10]), 3)) == [8, 176]
    root = sympy.lambdify(dudley.symbols["eps"], dudley(N="exp(1/b^2)", g0=1, n=144), "numpy")
    assert numpy.allclose(root(numpy.array([0.5, 1.0])), [2 + math.log(2), 4])


def test_a_singular_integral_has_fifty_digits():
    with mpmath.workdps(60):
        value = mpmath.mpf(dudley(N="1/b", eps=0, g0=1, n=4).evalf(50))
        assert abs(value - 3 * mpmath.sqrt(mpmath.pi)) < 1e-48


def test_subs_takes_the_symbols_and_a_lambda():
    x, named = sympy.Symbol("x"), dudley.symbols
    values = {named["N"]: sympy.Lambda(x, sympy.exp(x**2)), named["eps"]: 0, named["g0"]: 1, named["n"]: 4}
    assert abs(dudley.bound.subs(values).evalf(20) - 3) < 1e-19


def test_values_of_every_kind_are_put_in():
    k, N = sympy.Symbol("k", positive=True), massart.symbols["N"]
    assert massart(r=k, n=2 * k) == sympy.sqrt(2 * sympy.log(N)) / 2
    assert massart(r=0.1, n=1) == massart(r=Fraction(0.1), n=1) != massart(r="0.1", n=1)
    assert massart(r=mpmath.mpf(0.1), n=numpy.int64(1)) == massart(r=0.1, n=1)
    assert sauer(n=10, d=3) == 176
    assert adaboost(eps=numpy.array([0.5, 0.5])) == 1 and adaboost(eps="0.1", T=2) == sympy.Rational(9, 25)
    assert mcdiarmid(nu=[1, 2], eps=1) == mcdiarmid(V=5, eps=1) == sympy.exp(sympy.Rational(-2, 5))
    steps = dudley(N={0: "e^4", "0.5": "e", 1: 1}, eps=0, g0=1, n=144)
    assert abs(steps.evalf(20) - sympy.Rational(3, 2)) < 1e-19


def test_a_step_table_has_no_value_before_its_first_step():
    with pytest.raises(slt.Error, match="undefined"):
        dudley(N={"0.5": 3}, eps=0, g0=1, n=1).evalf()


def test_a_value_is_not_captured_by_the_index():
    b, x = sympy.symbols("b x")
    assert b in dudley(N=sympy.Lambda(x, b / x), eps=0, g0=1).free_symbols
    assert b in dudley(N=lambda radius: b / radius, eps=0, g0=1).free_symbols
    result = substituted(slt.parse("sum(i*y, i, 1, i)"), {"y": slt.parse("i"), "i": slt.parse("3")})
    assert str(result) == "sum(i_1*i, i_1, 1, 3)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: massart(n=0), "needs `n >= 1`, which fails at n = 0"),
        (lambda: massart(n=2.5), "needs `integer n`"),
        (lambda: massart(M=3), "no symbol `M`"),
        (lambda: massart(3), "by name"),
        (lambda: massart(r=None), "NoneType"),
        (lambda: massart(r=math.nan), "finite"),
        (lambda: massart(r=[1]), "is a number"),
        (lambda: adaboost(eps=[0.1, 1.2]), r"0 < eps\[t\] < 1"),
        (lambda: adaboost(eps=[0.1], T=2), "length of the list"),
        (lambda: dudley(N=lambda b: math.log(b)), "write it as text"),
        (lambda: massart.evaluate(None), "dictionary"),
        (lambda: massart.radius, "no tail bound"),
        (lambda: mcdiarmid.sample_size, "not in the bound"),
        (lambda: massart.evaluate({"r": 1}), "no value for n, N"),
    ],
)
def test_bad_values_are_named(call, message):
    with pytest.raises(slt.Error, match=message):
        call()


def test_a_tail_bound_is_delta_at_its_radius_and_at_its_sample_size():
    finite = slt.theorem("finite_class")
    delta = sympy.Symbol("delta", positive=True)
    assert sympy.simplify(mcdiarmid(eps=mcdiarmid.radius)) == delta
    assert sympy.simplify(finite.bound.subs(finite.symbols["n"], finite.sample_size)) == delta


def test_a_trivial_bound_warns():
    with pytest.warns(UserWarning, match="trivial"):
        assert slt.theorem("markov").evaluate({"EX": 3, "a": 2}) == 1.5


def test_an_average_that_depends_on_a_symbol_is_a_function_of_it():
    chernoff = slt.theorem("chernoff")
    assert chernoff.bound.diff(chernoff.symbols["lam"]).has(sympy.Derivative)


def test_a_bound_of_ones_own_has_its_definitions_written_out(own):
    theorem = own["own"]
    assert list(theorem.symbols) == ["L", "delta", "n"] and theorem.symbols["n"].is_positive
    assert theorem(n=2, delta=1) == 6 + sympy.sqrt(sympy.log(2)) / 2
    with pytest.raises(slt.Error, match="L == 3"):
        theorem(n=2, L=5, delta=1)
    with pytest.raises(slt.Error, match="marks no bound"):
        own["unmarked"]()


def test_a_lower_bound_is_rounded_down(own):
    assert own["below"].table([{"y": 2}], decimals=2).rows == (("2", "0.66"),)
    assert own["below"].evaluate({"y": 1}) == own["below"].enclose({"y": 1})[0]
