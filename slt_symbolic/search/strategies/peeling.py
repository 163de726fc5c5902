"""Peels off what both sides share, as the author wrote them, so that nothing large is expanded."""

from __future__ import annotations

from slt_symbolic.kernel.arithmetic import positivity
from slt_symbolic.kernel.equality import branch, rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import assume, cases, discharge
from slt_symbolic.search.context import Context
from slt_symbolic.search.conversion import with_body
from slt_symbolic.search.inference import congruence, excluded_middle
from slt_symbolic.search.lemmas import use
from slt_symbolic.search.normal.sums import function_of
from slt_symbolic.search.transforms import increasing
from slt_symbolic.terms.binding import subterms
from slt_symbolic.terms.build import ZERO, add, eq, mul, negation, node, sub
from slt_symbolic.terms.core import BINDERS, END, RANGED, Term, make

_INCREASING = {"exp": "lt le", "log": "lt le", "sqrt": "lt le", "floor": "le", "ceil": "le"}


def is_structured(term: Term) -> bool:
    return any(part.op in BINDERS or part.op in ("if", "apply", "call") for part in subterms(term))


def by_peeling(context: Context, goal: Term, depth: int) -> Fact | None:
    left, right = goal.args
    if goal.op in _INCREASING.get(left.op, "") and left.op == right.op:
        return increasing(context, left.op, context.need(node(goal.op, left.args[0], right.args[0]), depth))
    if not depth or not (context.hints or is_structured(goal)):
        return None
    for op, peel in (("add", _summands), ("mul", _factors)):
        if op in (left.op, right.op) and (fact := peel(context, goal, depth)):
            return fact
    if left.op != right.op or left.data != right.data or len(left.args) != len(right.args) or not left.args:
        return None
    if left.op in RANGED or left.op == "integral":
        return _under_binder(context, goal, depth)
    if left.op == "if" and left.args[0] is right.args[0]:
        return _branches(context, goal, depth)
    if goal.op == "eq" and left.op not in BINDERS:
        pairs = [eq(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
        return congruence(context.defined(left), right, *[context.need(pair, depth) for pair in pairs])
    if left.op == "neg":
        return context.combine(goal, (1, context.need(node(goal.op, right.args[0], left.args[0]), depth)))
    return None


def _shared(goal: Term, op: str) -> tuple[list[Term], list[Term], list[Term]]:
    """The operands that both sides have, and the others of each."""
    left, right = (list(side.args) if side.op == op else [side] for side in goal.args)
    common = []
    for part in list(left):
        if part in right:
            left.remove(part)
            right.remove(part)
            common.append(part)
    return common, left, right


def _summands(context: Context, goal: Term, depth: int) -> Fact | None:
    common, left, right = _shared(goal, "add")
    if len(left) == len(right) > 1 and goal.op != "lt":
        facts = []
        for a, b in zip(left, right, strict=True):
            if fact := context.prove(node(goal.op, a, b), depth):
                facts.append((1, fact))
            else:
                break
        else:
            return context.combine(goal, *facts)
    rest = context.prove(node(goal.op, add(*left), add(*right)), depth) if common else None
    return rest and context.combine(goal, (1, rest))


def _factors(context: Context, goal: Term, depth: int) -> Fact | None:
    common, left, right = _shared(goal, "mul")
    a, b, factor = mul(*left), mul(*right), mul(*common)
    if not common:
        return None
    if goal.op == "eq":
        rest = context.prove(eq(a, b), depth)
        return rest and context.combine(
            goal, (1, congruence(context.defined(mul(factor, a)), mul(factor, b), rest))
        )
    sign = context.prove(node(goal.op, ZERO, factor)) or context.prove(node(goal.op, ZERO, factor), 1)
    rest = sign and context.prove(node(goal.op, a, b), depth)
    if sign is None or rest is None:
        return None
    return context.combine(
        goal, (1, positivity("mul", sign, context.combine(node(goal.op, ZERO, sub(b, a)), (1, rest))))
    )


def _under_binder(context: Context, goal: Term, depth: int) -> Fact | None:
    left, right = goal.args
    if left.args[1:] != right.args[1:]:
        ends = [
            context.need(eq(a, b))
            for a, b in zip(left.args[1:], right.args[1:], strict=True)
            if a is not b and END not in (a.sort, b.sort)
        ]
        moved = make(right.op, (right.args[0], *left.args[1:]), right.data)
        context.note(congruence(context.defined(right), moved, *ends))
        return rewrite(context.need(node(goal.op, left, moved), depth), goal, *ends)
    inner, index, first = context.inside(left)
    second = context.inside(right)[2]
    if goal.op == "eq":
        return with_body(context, left, index, inner.need(eq(first, second), depth))
    if goal.op != "le":
        return None
    inner.need(node("le", first, second), depth)
    values = {"a": left.args[1], "b": left.args[2], "f": function_of(left), "g": function_of(right)}
    return use(context, f"{left.op}_compare", depth, **values)


def _branches(context: Context, goal: Term, depth: int) -> Fact:
    test = goal.args[0].args[0]
    proofs = []
    for case in (test, negation(test)):
        inner = context.assuming(case)
        chosen = [inner.note(branch(context.defined(side), assume(case))) for side in goal.args]
        fact = inner.need(node(goal.op, *(each.claim.args[1] for each in chosen)), depth)
        proofs.append(discharge(case, rewrite(fact, goal, *chosen)))
    return cases(excluded_middle(test), *proofs)
