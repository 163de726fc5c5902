"""The goal of a proof, as `fix`, `assume`, `take` and `obtain` open it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from slt_symbolic.derivation.findings import quoted
from slt_symbolic.derivation.knowledge import Known, is_asserted, plain
from slt_symbolic.derivation.steps import Steps
from slt_symbolic.elaborate.results import Assume, Fix, Obtain, Take
from slt_symbolic.kernel.definedness import condition, conditions, define
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import (
    assume,
    choose,
    conjoin,
    conjunct,
    discharge,
    exhibit,
    generalise,
    modus_ponens,
    specialise,
)
from slt_symbolic.search.inference import cut
from slt_symbolic.syntax.places import Place
from slt_symbolic.terms.binding import instantiate
from slt_symbolic.terms.build import defined
from slt_symbolic.terms.core import Term
from slt_symbolic.terms.statement import asserted


@dataclass
class Goal:
    """What remains to be shown, what is known for it, and the way back to the goal at the start."""

    steps: Steps
    formula: Term | None  # None after an item that did not fit it.
    known: Known
    way_back: list[Callable[[Fact], Fact | None]] = field(default_factory=list)

    def closed_by(self, fact: Fact | None) -> Fact | None:
        """From a fact of what remains, that of the goal at the start."""
        for step in reversed(self.way_back):
            fact = fact and step(fact)
        return fact

    def fix(self, item: Fix) -> None:
        variable = item.variable
        if goal := self._quantified("forall", variable, item.place, "fix"):
            self._enter(goal, define(variable))
            self.way_back.append(lambda fact: generalise(variable, fact))
        if item.condition:
            self._suppose(item.condition, item.place)

    def take(self, item: Take) -> None:
        goal = self._quantified("exists", item.value, item.place, "take")
        if goal is None:
            return
        value = item.value
        exists = (
            define(value) if value.total else self.steps.need(defined(value), self.known, item.place, "that")
        )
        self.formula = instantiate(goal, value)
        self.known = self.known if value.total else self.known.knowing(exists)
        if exists:
            self._enter(goal, exists)
        self.way_back.append(lambda fact: exists and exhibit(goal, exists, fact))

    def assume(self, item: Assume) -> None:
        fact = self._suppose(item.formula, item.place)
        self.known = self.known.labelling(item.label, fact)

    def obtain(self, item: Obtain, existence: Fact | None) -> None:
        """Go on with the variables. Without the fact that they exist, later steps can still be checked."""
        assumed = [*filter(None, item.conditions), item.formula]
        self.known = self.known.assuming(*assumed).labelling(item.label, assume(item.formula))
        if existence is None:
            self.steps.ungranted.update(assumed)
            self.way_back.append(lambda _: None)
            return
        definedness = conjunct(existence, 0) if is_asserted(existence.claim) else None
        rest = plain(existence)
        parts = []
        for variable, needed in zip(item.variables, item.conditions, strict=True):
            body = assume(instantiate(rest.claim, variable))
            self.way_back.append(_choosing(rest, variable, body.claim))
            definedness = definedness and _body_defined(definedness, define(variable))
            rest = conjunct(body, 1) if needed else body
            if needed:
                parts.append(conjunct(body, 0))
                definedness = definedness and _operand_defined(definedness, rest.claim, assume(needed))
        self.known = self.known.knowing(definedness)
        self.way_back += [_cutting(part) for part in (*parts, rest)]

    def suffices(self, formula: Term, implied: Fact | None) -> None:
        """`implied` is the fact of the goal, with the formula as a hypothesis."""
        self.formula = formula
        self.way_back.append(lambda fact: implied and cut(implied, fact))

    def pass_conjuncts(self, place: Place) -> None:
        """Go on with the last part of a conjunction. The others are definedness, or the range of a `take`."""
        while self.formula and self.formula.op == "and":
            self._pass(self.formula, place)

    def _pass(self, goal: Term, place: Place) -> None:
        *sides, self.formula = goal.args
        facts = []
        for side in sides:
            facts.append(self.steps.show(side, self.known))
            self.known = self.known.knowing(facts[-1])
        proved = list(filter(None, facts))
        if len(proved) == len(sides) and (definedness := self.known.lookup(defined(goal))):
            self.known = self.known.knowing(_operand_defined(definedness, goal.args[-1], *proved))
        known = self.known

        def rejoin(last: Fact) -> Fact | None:
            # What was proved meanwhile may give the parts that were left open.
            found = [
                fact or self.steps.need(side, known.knowing(last), place, "this part of the goal,")
                for side, fact in zip(sides, facts, strict=True)
            ]
            return conjoin(*filter(None, found), last) if all(found) else None

        self.way_back.append(rejoin)

    def _quantified(self, op: str, value: Term, place: Place, word: str) -> Term | None:
        self.pass_conjuncts(place)
        goal = self.formula
        if goal is None or (goal.op == op and goal.data == value.sort):
            return goal
        wanted = f"a goal `{op} ...`" if goal.op != op else "a variable of the same shape as the goal's"
        self.steps.flaw(place, f"`{word}` needs {wanted}, and the goal is {quoted(goal)}")
        self.formula = None
        return None

    def _enter(self, goal: Term, value: Fact) -> None:
        """Go on with the body of a quantifier at a defined value."""
        self.formula = instantiate(goal, value.claim.args[0])
        if definedness := self.known.lookup(defined(goal)):
            self.known = self.known.knowing(_body_defined(definedness, value))

    def _suppose(self, formula: Term, place: Place) -> Fact | None:
        """Assume the goal's condition. What the author assumes must be that, or follow from it."""
        last = self.formula
        while last and last.op == "and":
            last = last.args[-1]
        if last and last.op == "implies":
            self.pass_conjuncts(place)
        goal = self.formula
        if goal and goal.op == "implies":
            supposed, self.formula = goal.args
            self.known = self.known.assuming(supposed)
            self.way_back.append(lambda fact: discharge(supposed, fact))
            if definedness := self.known.lookup(defined(goal)):
                parts = (_operand_defined(definedness, part, assume(supposed)) for part in goal.args)
                self.known = self.known.knowing(*parts)
            if formula is supposed:
                return assume(supposed)
        role = "the goal does not grant this assumption:"
        if goal and (fact := self.steps.need(asserted(formula), self.known, place, role)):
            self.known = self.known.knowing(fact)
            return fact
        self.known = self.known.assuming(asserted(formula))
        self.steps.ungranted.add(asserted(formula))
        self.way_back.append(lambda _: None)
        return assume(asserted(formula))


def _cutting(proof: Fact) -> Callable[[Fact], Fact]:
    return lambda fact: cut(fact, proof)


def _choosing(existence: Fact, variable: Term, body: Term) -> Callable[[Fact], Fact]:
    return lambda fact: choose(existence, generalise(variable, discharge(body, fact)))


def _body_defined(definedness: Fact, value: Fact) -> Fact | None:
    """From the definedness of a quantifier and of a value, that of its body there."""
    return None if definedness.claim.args[0].total else specialise(condition(definedness, 0), value)


def _operand_defined(definedness: Fact, operand: Term, *before: Fact) -> Fact | None:
    """From the definedness of `and` or `=>`, and the operands before one, the definedness of that one."""
    for k, needed in enumerate(conditions(definedness.claim.args[0])):
        if needed is defined(operand):
            return condition(definedness, k)
        if needed.op == "implies" and needed.args == (conjoin(*before).claim, defined(operand)):
            return modus_ponens(condition(definedness, k), *before)
    return None
