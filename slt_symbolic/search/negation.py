"""Moves a `not` inwards."""

from __future__ import annotations

from slt_symbolic.kernel.definedness import define
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import (
    assume,
    cases,
    conjoin,
    contradict,
    deny,
    discharge,
    disjoin,
    double_negation,
    exhibit,
    generalise,
)
from slt_symbolic.search.context import Context
from slt_symbolic.search.inference import absurd
from slt_symbolic.terms.binding import bind, fresh, instantiate
from slt_symbolic.terms.build import either, eq, le, lt, negation
from slt_symbolic.terms.core import NUMBER, Term


def opposite(relation: Term) -> Term:
    """What holds where a defined < or <= fails."""
    left, right = relation.args
    return le(right, left) if relation.op == "lt" else lt(right, left)


def pushed(context: Context, denial: Fact) -> list[Fact]:
    """What `not A` comes to, one level down. A denied relation must be defined in the context."""
    formula = denial.claim.args[0]

    def denied(part: Term, whole: Fact) -> Fact:
        """`not part`, where the part would give the whole formula."""
        return deny(discharge(part, contradict(whole, denial)))

    match formula.op:
        case "not":
            return [double_negation(denial)]
        case "or":
            return [denied(part, disjoin(formula, assume(part))) for part in formula.args]
        case "and":
            goal = either(*map(negation, formula.args))
            none = assume(negation(goal))
            parts = [absurd(contradict(disjoin(goal, assume(negation(a))), none), a) for a in formula.args]
            return [absurd(contradict(conjoin(*parts), denial), goal)]
        case "implies":
            condition, conclusion = formula.args
            anything = absurd(contradict(assume(condition), assume(negation(condition))), conclusion)
            holds = double_negation(denied(negation(condition), discharge(condition, anything)))
            return [holds, denied(conclusion, discharge(condition, assume(conclusion)))]
        case "exists":
            x = fresh(formula, *denial.hypotheses, sort=formula.data)
            body = instantiate(formula, x)
            return [generalise(x, denied(body, exhibit(formula, define(x), assume(body))))]
        case "forall":
            x = fresh(formula, sort=formula.data)
            body = instantiate(formula, x)
            goal = bind("exists", x, negation(body))
            clash = contradict(exhibit(goal, define(x), assume(negation(body))), assume(negation(goal)))
            return [absurd(contradict(generalise(x, absurd(clash, body)), denial), goal)]
        case "lt" | "le":
            return [_other_way(context, denial)]
        case "eq" | "ne" if formula.args[0].sort == NUMBER:
            a, b = formula.args
            if formula.op == "eq":
                return [context.axiom("unequal", a=a, b=b, given=denial)]
            differs = context.axiom("unequal", a=a, b=b, given=assume(negation(eq(a, b))))
            return [absurd(contradict(differs, denial), eq(a, b))]
    return []


def _other_way(context: Context, denial: Fact) -> Fact:
    formula = denial.claim.args[0]
    goal = opposite(formula)
    three = context.axiom("trichotomy", a=formula.args[0], b=formula.args[1])
    below, equal, above = map(assume, three.claim.args)

    def impossible(case: Fact) -> Fact:
        return absurd(contradict(context.combine(formula, (1, case)), denial), goal)

    level = context.combine(goal, (-1, equal)) if goal.op == "le" else impossible(equal)
    proofs = (impossible(below), level, context.combine(goal, (1, above)))
    return cases(three, *map(discharge, three.claim.args, proofs))
