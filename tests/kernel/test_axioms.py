"""Every axiom is tried against the oracle, at the ends of its domain and at generated points."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slt_symbolic.kernel.axioms import AXIOMS, axiom, statement
from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.terms.build import both
from slt_symbolic.terms.core import NUMBER
from slt_symbolic.terms.reading import read
from slt_symbolic.terms.statement import Statement
from tests.generated import CORNERS, function, numbers, seeded
from tests.oracle import holds

HALF = Fraction(1, 2)


def functions(*texts):
    return [function(text) for text in texts]


def points(**values):
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


FINITE = functions("x^3 - 2*x + 1", "abs(x - 1)", "floor(x/2)")
PREDICATES = functions("x >= 2", "x == 0 or x == 3", "x < 1", "x == 1/2 or x == -1")
BOUNDED = functions("x^2", "1 - x", "floor(x)")
# Integrable to infinity and summable, with both signs.
DECAYING = functions("exp(-x)", "-exp(-2*x)", "(x - 1)*exp(-x)")
SPANS = [{"a": a, "b": b} for a, b in [(0, 1), (-1, HALF), (1, 1), (1, 0)]]


def pole(x):
    """Total and unbounded: its integral from 0 to 1 is improper, and is 2."""
    return Fraction(0) if x <= 0 else Fraction(float(x) ** -0.5)


def on_spans(**values):
    return [span | point for span in SPANS for point in points(**values)]


BIJECTIONS = [
    {"a": a, "b": b, "c": c, "d": d, "g": function(g), "h": function(h), "f": FINITE[0]}
    for a, b, c, d in [(0, 2, 0, 2), (0, 2, 1, 3), (2, 2, 3, 3), (1, 0, 3, 0), (0, 1, 0, 2), (0, 2, 0, 1)]
    for g, h in [("x", "x"), ("2 - x", "2 - x"), ("x + 1", "x - 1"), ("0", "x"), ("min(x, 1)", "x")]
]
SUBSTITUTIONS = [
    span | {"f": function("exp(x)"), "g": function(g), "h": function(h)}
    for span in SPANS
    for g, h in [("x^2", "2*x"), ("1 - 2*x", "-2"), ("2*x", "1")]
]

# Limits are slow to compute and easy to misjudge, so these axioms get families whose behaviour is known.
FAMILIES = {
    "sum_reindex": BIJECTIONS,
    "prod_reindex": BIJECTIONS,
    "integral_point": points(a=[0, 1], f=[*BOUNDED, pole]),
    "integral_reversed": on_spans(f=[*BOUNDED, pole]),
    "integral_linear": on_spans(c=[0, -2], f=[BOUNDED[0], pole], g=BOUNDED[1:2]),
    "integral_compare": on_spans(f=BOUNDED, g=BOUNDED),
    "integral_split": on_spans(c=[0, HALF, 1], f=[BOUNDED[2], pole]),
    "integral_of_monotone": on_spans(f=[*BOUNDED, pole]),
    "integral_substitution": SUBSTITUTIONS,
    "gaussian": points(c=[0, HALF, 1, 3]),
    "series_at_most": points(a=[0, HALF, 2], c=[0, 1, 2], f=[*DECAYING, *functions("0", "1")]),
    "series_at_least": points(a=[0, 2], n=[-1, 0, HALF, 2], f=DECAYING),
    "series_linear": points(a=[-1, 2], c=[0, -2], f=DECAYING[:2], g=DECAYING[2:]),
    "improper_at_most": points(a=[0], b=[0, 1], c=[-1, 1, 2], f=[pole, function("-1")]),
    "tail_at_most": points(a=[0, 3], c=[0, HALF, 1], f=[*DECAYING[:2], function("0")]),
    "tail_nonnegative": points(a=[0, 1], f=DECAYING),
    "tail_split": points(a=[0, 1], c=[1, 2], f=DECAYING[2:]),
    "tail_linear": points(a=[2], c=[0, -2], f=DECAYING[:1], g=DECAYING[2:]),
    "tail_reflected": points(b=[-1, 0], f=functions("exp(x)", "x*exp(x)")),
    "whole_line": points(f=functions("exp(-(x - 1)^2)", "x*exp(-abs(x))")),
}


def choices(name, numeric):
    return numeric if name.sort == NUMBER else PREDICATES if name.data[0] == "A" else FINITE


def corners(name):
    if name in FAMILIES:
        return FAMILIES[name]
    names = statement(name).variables
    numeric = CORNERS if len(names) <= 2 else CORNERS[:5]
    return points(**{each.data[0]: choices(each, numeric) for each in names})


def outcome(law, point):
    """The oracle's answer for the claim, or "unmet"."""
    met = holds(both(*law.givens), point, trusting=True)
    return holds(law.claim, point, trusting=True) if met else "unmet"


@pytest.mark.parametrize("name", AXIOMS)
def test_axiom_holds_at_the_ends_of_its_domain(name):
    outcomes = [(outcome(statement(name), point), point) for point in corners(name)]
    assert [point for answer, point in outcomes if answer not in (True, "unmet")] == []
    assert any(answer is True for answer, _ in outcomes), "no point met the givens"


@pytest.mark.parametrize("name", [name for name in AXIOMS if name not in FAMILIES])
def test_axiom_holds_at_generated_points(name):
    law = statement(name)
    values = numbers | st.integers(-3, 6) | st.fractions(0, 1, max_denominator=20)
    strategies = {
        each.data[0]: values if each.sort == NUMBER else st.sampled_from(choices(each, []))
        for each in law.variables
    }

    @seeded(20)
    @given(st.fixed_dictionaries(strategies))
    def check(point):
        assert outcome(law, point) in (True, "unmet")

    check()


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("integer_gap", "integer(a)"),
        ("exp_tangent_strict", "a != 0"),
        ("power_of_zero", "0 < b"),
        ("power_of_sum", "a != 0 or (0 <= m and 0 <= n)"),
        ("sqrt_unique", "0 <= b"),
        ("kl_at_zero", "q < 1"),
        ("binom_inv", "0 < d"),
        ("sum_last", "a <= b"),
        ("sum_reindex", AXIOMS["sum_reindex"][-1]),
        ("least", "integer(k)"),
        ("integral_compare", "a <= b"),
        ("integral_substitution", AXIOMS["integral_substitution"][-2]),
        ("series_at_least", AXIOMS["series_at_least"][-1]),
        ("improper_at_most", "a < b"),
        ("tail_nonnegative", AXIOMS["tail_nonnegative"][-1]),
    ],
)
def test_these_points_expose_an_axiom_that_lacks_a_given(name, dropped):
    law = statement(name)
    weakened = Statement(tuple(each for each in law.givens if each is not read(dropped)), law.claim)
    assert any(outcome(weakened, point) is False for point in corners(name))


def test_an_axiom_is_closed_over_its_variables_in_alphabetical_order():
    fact = axiom("sqrt_unique")
    assert fact.claim is read("forall(forall(implies(0 <= b and b^2 == a, sqrt(a) == b), b), a)")
    assert not fact.hypotheses
    assert not any(axiom(name).claim.free for name in AXIOMS)


def test_an_unknown_axiom_is_refused():
    with pytest.raises(Rejected, match="no axiom"):
        axiom("1 == 0")
