"""Derived rules of logic and equality. They search for nothing."""

from __future__ import annotations

from slt_symbolic.kernel.equality import reflexivity, rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import (
    assume,
    conjunct,
    contradict,
    deny,
    discharge,
    disjoin,
    double_negation,
    modus_ponens,
)
from slt_symbolic.terms.build import either, eq, negation
from slt_symbolic.terms.core import Term


def right(equation: Fact) -> Term:
    return equation.claim.args[1]


def symmetric(equation: Fact) -> Fact:
    """From a == b, conclude b == a."""
    return rewrite(equation, eq(*reversed(equation.claim.args)), equation)


def transitive(first: Fact, *rest: Fact) -> Fact:
    """From a == b, b == c and so on, conclude that the ends are equal."""
    for equation in rest:
        if first.claim.args[0] is right(first):
            first = equation
        elif right(equation) is not right(first):
            first = rewrite(first, eq(first.claim.args[0], right(equation)), equation)
    return first


def congruence(definedness: Fact, target: Term, *equations: Fact) -> Fact:
    """From defined(t) and equations between parts of t and of the target, conclude t == target."""
    same = reflexivity(definedness)
    return same if target is right(same) else rewrite(same, eq(right(same), target), *equations)


def absurd(falsehood: Fact, goal: Term) -> Fact:
    """From false, conclude anything; also without the hypothesis `not goal`."""
    return double_negation(deny(discharge(negation(goal), falsehood)))


def excluded_middle(formula: Term) -> Fact:
    """A or not A."""
    goal = either(formula, negation(formula))
    denial = assume(negation(goal))
    not_so = deny(discharge(formula, contradict(disjoin(goal, assume(formula)), denial)))
    return absurd(contradict(disjoin(goal, not_so), denial), goal)


def conjuncts(fact: Fact) -> list[Fact]:
    """The parts of a fact, through any nesting of `and`."""
    if fact.claim.op != "and":
        return [fact]
    return [part for k in range(len(fact.claim.args)) for part in conjuncts(conjunct(fact, k))]


def cut(fact: Fact, proof: Fact) -> Fact:
    """The fact without a hypothesis that has been proved."""
    return modus_ponens(discharge(proof.claim, fact), proof) if proof.claim in fact.hypotheses else fact
