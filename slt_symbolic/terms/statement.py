"""A claim with its givens, and the one formula that each verdict about it stands for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from slt_symbolic.terms.binding import bind, substitute, variables
from slt_symbolic.terms.build import FALSE, both, defined, implies, negation
from slt_symbolic.terms.core import RELATIONS, Term

# These are false where they are undefined.
ATOMIC = RELATIONS | {"integer", "apply", "call"}


def _defined_if_true(formula: Term) -> bool:
    if formula.total or formula.op in ATOMIC:
        return True
    if formula.op in ("and", "forall"):
        return all(_defined_if_true(part) for part in formula.args)
    return formula.op == "implies" and formula.args[0].total and _defined_if_true(formula.args[1])


def asserted(formula: Term) -> Term:
    """What a user means by a formula: that it is defined and true."""
    return formula if _defined_if_true(formula) else both(defined(formula), formula)


@dataclass(frozen=True)
class Statement:
    """Wherever the givens hold, so does the claim. Users' formulas go through `asserted` first."""

    givens: tuple[Term, ...]
    claim: Term

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return variables(*self.givens, self.claim)

    @cached_property
    def formula(self) -> Term:
        """A fact of this formula, with no hypotheses, makes the statement `proved`."""
        return implies(both(*self.givens), self.claim) if self.givens else self.claim

    @cached_property
    def closed(self) -> Term:
        """The formula for all values of `variables`, in their order: the statement as a lemma or citation."""
        formula = self.formula
        for name in reversed(self.variables):
            formula = bind("forall", name, formula)
        return formula

    @property
    def contradiction(self) -> Term:
        """A fact of this formula makes the statement `vacuous`."""
        return implies(both(*self.givens), FALSE)

    def broken_at(self, point: Mapping[Term, Term]) -> Term:
        """A fact of this formula makes the statement `refuted`. The point gives each variable a value."""
        values = [defined(point[name]) for name in self.variables]
        givens = [substitute(given, point) for given in self.givens]
        return both(*values, *givens, negation(substitute(self.claim, point)))
