import copy
import pickle

import pytest

from slt_symbolic.kernel.definedness import define
from slt_symbolic.kernel.fact import Fact, Rejected, rule
from slt_symbolic.kernel.logic import assume, conjoin, conjunct, generalise
from slt_symbolic.terms.build import FALSE, negation
from slt_symbolic.terms.reading import read
from tests.generated import X
from tests.kernel.premises import fact, refused


def test_only_rules_make_facts():
    with pytest.raises(TypeError, match="made by the kernel"):
        Fact()
    with pytest.raises(TypeError, match="sealed"):
        type("Forged", (Fact,), {})
    with pytest.raises(TypeError, match="kernel's own"):
        rule(lambda: FALSE)
    with pytest.raises(TypeError, match="kernel's own"):
        rule(assume.__wrapped__)


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy])
def test_a_fact_cannot_be_copied(duplicate):
    with pytest.raises(TypeError, match="certificate"):
        duplicate(fact("0 < x"))


def test_a_fact_cannot_be_changed():
    with pytest.raises(AttributeError, match="immutable"):
        fact("0 < x").claim = FALSE
    with pytest.raises(AttributeError, match="immutable"):
        del fact("0 < x").hypotheses


def test_a_conclusion_has_the_hypotheses_of_all_premises():
    joined = conjoin(fact("0 < x"), fact("0 < y"), fact("0 < x"))
    assert conjunct(joined, 0).hypotheses == {read("0 < x"), read("0 < y")}
    assert repr(conjunct(joined, 1)) == "|- 0 < y"


def test_keywords_cannot_hide_a_premise():
    with pytest.raises(Rejected, match="by position"):
        conjunct(fact=fact("0 < x and 0 < y"), index=0)


@pytest.mark.parametrize("index", [True, 1.0, None, [0]])
def test_other_kinds_of_argument_are_refused(index):
    refused("takes facts, terms", conjunct, fact("0 < x and 0 < y"), index)


def test_a_loose_variable_is_refused():
    refused("nothing binds", assume, read("forall(0 < x, x)").args[0])


def test_a_number_is_no_conclusion():
    refused("not a formula", assume, X)


def test_a_term_too_deep_to_traverse_is_refused():
    formula = read("0 < x")
    for _ in range(20_000):
        formula = negation(formula)
    refused("nested too deeply", generalise, X, define(formula))
