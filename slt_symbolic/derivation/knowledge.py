"""What is known at one place in a proof."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from slt_symbolic.kernel.definedness import condition, conditions, define, true_is_defined
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import assume, conjunct, discharge, generalise
from slt_symbolic.search.inference import cut
from slt_symbolic.terms.build import both, defined
from slt_symbolic.terms.core import Term
from slt_symbolic.terms.statement import Statement


@dataclass(frozen=True)
class Pointer:
    """The prover's `Hint`, which cannot be imported without the search."""

    fact: Fact
    values: Mapping[int, Term] = field(default_factory=dict)
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Known:
    """The hypotheses of every fact here are assumptions, or closed statements of lemmas and trusted steps."""

    assumptions: tuple[Term, ...] = ()
    facts: tuple[Fact, ...] = ()
    labels: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    links: tuple[Fact, ...] = ()  # Of chains above. They slow the prover, so it gets them only after failing.
    hypothesis: Pointer | None = None  # Of the nearest induction.

    def assuming(self, *formulas: Term) -> Known:
        assumptions = tuple(dict.fromkeys((*self.assumptions, *formulas)))
        new = assumptions[len(self.assumptions) :]
        return replace(self, assumptions=assumptions, facts=(*self.facts, *map(assume, new)))

    def knowing(self, *facts: Fact | None) -> Known:
        return replace(self, facts=(*self.facts, *filter(None, facts)))

    def labelling(self, label: str | None, *facts: Fact | None) -> Known:
        """A label without facts hides an earlier one all the same."""
        return replace(self, labels={**self.labels, label: tuple(filter(None, facts))}) if label else self

    def lookup(self, formula: Term) -> Fact | None:
        return next((fact for fact in self.facts if fact.claim is formula), None)

    def statement(self, claim: Term) -> Statement:
        return Statement(self.assumptions, claim)


def is_asserted(formula: Term) -> bool:
    """Whether it has the form `defined(A) and A`."""
    return formula.op == "and" and len(formula.args) == 2 and formula.args[0] is defined(formula.args[1])


def plain(fact: Fact) -> Fact:
    """From `defined(A) and A`, conclude A."""
    return conjunct(fact, 1) if is_asserted(fact.claim) else fact


def discharged(formulas: Sequence[Term], fact: Fact) -> Fact:
    """From B, conclude (A1 and ... and An) => B without those hypotheses. With none, B itself."""
    if not formulas:
        return fact
    whole = assume(both(*formulas))
    for k, formula in enumerate(formulas if len(formulas) > 1 else ()):
        if formula in fact.hypotheses:
            fact = cut(fact, conjunct(whole, k))
    return discharge(whole.claim, fact)


def generalised(variables: Sequence[Term], fact: Fact) -> Fact:
    for variable in reversed(variables):
        fact = generalise(variable, fact)
    return fact


def operand_defined(atomic: Fact, operand: Term) -> Fact:
    """From a relation, or `integer(t)`, conclude that an operand is defined."""
    if operand.total:
        return define(operand)
    return condition(true_is_defined(atomic), conditions(atomic.claim).index(defined(operand)))
