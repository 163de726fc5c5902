"""Classical natural deduction, and induction."""

from __future__ import annotations

from slt_symbolic.kernel.fact import Fact, expect, operands, require, rule, subject
from slt_symbolic.terms.binding import bind, fresh, instantiate
from slt_symbolic.terms.build import FALSE, ONE, add, both, implies, integer, le, negation
from slt_symbolic.terms.core import Term


@rule
def assume(formula: Term) -> Term:
    """A, under the hypothesis A."""
    return formula


@rule
def discharge(hypothesis: Term, fact: Fact) -> Term:
    """From B, conclude A => B without the hypothesis A."""
    return implies(hypothesis, fact.claim)


@rule
def modus_ponens(implication: Fact, *conditions: Fact) -> Term:
    """From (A1 and ... and An) => B and each Ai, conclude B."""
    condition, conclusion = operands(implication.claim, "implies")
    require(both(*[fact.claim for fact in conditions]) is condition, "the facts are not", condition)
    return conclusion


@rule
def conjoin(*facts: Fact) -> Term:
    """From each Ai, conclude A1 and ... and An."""
    return both(*[fact.claim for fact in facts])


@rule
def conjunct(fact: Fact, index: int) -> Term:
    """From A0 and ... and An, conclude one of them."""
    parts = operands(fact.claim, "and")
    require(0 <= index < len(parts), "there is no conjunct", index)
    return parts[index]


@rule
def disjoin(disjunction: Term, fact: Fact) -> Term:
    """From one Ai, conclude A1 or ... or An."""
    require(fact.claim in operands(disjunction, "or"), fact.claim, "is not a case of", disjunction)
    return disjunction


@rule
def cases(disjunction: Fact, *implications: Fact) -> Term:
    """From A1 or ... or An and each Ai => B, conclude B."""
    alternatives = operands(disjunction.claim, "or")
    require(len(alternatives) == len(implications), "each case needs one implication")
    conclusion = operands(implications[0].claim, "implies")[1]
    for alternative, implication in zip(alternatives, implications, strict=True):
        expect(implication, implies(alternative, conclusion))
    return conclusion


@rule
def contradict(fact: Fact, denial: Fact) -> Term:
    """From A and not A, conclude false."""
    expect(denial, negation(fact.claim))
    return FALSE


@rule
def deny(implication: Fact) -> Term:
    """From A => false, conclude not A."""
    formula = operands(implication.claim, "implies")[0]
    expect(implication, implies(formula, FALSE))
    return negation(formula)


@rule
def double_negation(fact: Fact) -> Term:
    """From not not A, conclude A."""
    return operands(operands(fact.claim, "not")[0], "not")[0]


@rule
def generalise(name: Term, fact: Fact) -> Term:
    """From A(x), where no hypothesis speaks of x, conclude forall x: A(x)."""
    require(all(name not in each.free for each in fact.hypotheses), "a hypothesis speaks of", name)
    return bind("forall", name, fact.claim)


@rule
def specialise(fact: Fact, *definedness: Fact) -> Term:
    """From forall x: A(x) and defined(t), conclude A(t); likewise for several variables."""
    formula = fact.claim
    for each in definedness:
        operands(formula, "forall")
        formula = instantiate(formula, subject(each))
    return formula


@rule
def exhibit(existence: Term, definedness: Fact, fact: Fact) -> Term:
    """From defined(t) and A(t), conclude exists x: A(x)."""
    operands(existence, "exists")
    expect(fact, instantiate(existence, subject(definedness)))
    return existence


@rule
def choose(existence: Fact, use: Fact) -> Term:
    """From exists x: A(x) and forall x: A(x) => B, where B does not speak of x, conclude B."""
    (body,) = operands(existence.claim, "exists")
    condition, conclusion = operands(operands(use.claim, "forall")[0], "implies")
    require(condition is body and use.claim.data == existence.claim.data, use.claim, "assumes something else")
    require(not conclusion.loose, "the conclusion speaks of the chosen value")
    return conclusion


@rule
def induction(predicate: Term, start: Term) -> Term:
    """For a lambda A and an integer a: if A(a), and A(n) gives A(n + 1) from a on, then A from a on."""
    operands(predicate, "lambda")
    n = fresh(predicate, start)
    here, there = instantiate(predicate, n), instantiate(predicate, add(n, ONE))
    step = bind("forall", n, implies(both(integer(n), le(start, n), here), there))
    everywhere = bind("forall", n, implies(both(integer(n), le(start, n)), here))
    return implies(both(integer(start), instantiate(predicate, start), step), everywhere)
