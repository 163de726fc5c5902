"""Ordered fields, and the integers among the numbers."""

from __future__ import annotations

from flint import fmpq

from slt_symbolic.kernel.fact import Fact, Rejected, operands, require, rule, subject
from slt_symbolic.kernel.fractions import constant_value
from slt_symbolic.terms.build import FALSE, ZERO, integer, le, lt
from slt_symbolic.terms.core import NUMBER, Term, is_whole, make


def _sides(relation: Term) -> tuple[Term, ...]:
    sides = operands(relation, "lt", "le", "eq")
    require(sides[0].sort == NUMBER, relation, "does not compare numbers")
    return sides


@rule
def combine(definedness: Fact, *weighted: Term | Fact) -> Term:
    """Conclude a defined relation whose gap is a weighted sum of the gaps of facts, plus a constant.

    The gap of a <= b is b - a. Weights, which are literals, alternate with their facts; only an equation
    may have a negative one. With no facts this proves identities of rational functions. `false` is 0 < 0.
    """
    goal = subject(definedness)
    relation = lt(ZERO, ZERO) if goal is FALSE else goal
    left, right = _sides(relation)
    summands = [(fmpq(1), right), (fmpq(-1), left)]
    used = set()
    require(len(weighted) % 2 == 0, "each fact needs a weight")
    for weight, fact in zip(weighted[::2], weighted[1::2], strict=True):
        if not (isinstance(weight, Term) and weight.op == "number" and isinstance(fact, Fact)):
            raise Rejected("literal weights alternate with facts")
        left, right = _sides(fact.claim)
        require(fact.claim.op == "eq" or weight.data > 0, "an inequality needs a positive weight")
        summands += [(-weight.data, right), (weight.data, left)]
        used.add(fact.claim.op)
    slack = constant_value(summands)
    if slack is None or slack < 0:
        raise Rejected("the combination does not give", goal)
    if relation.op == "eq":
        require(slack == 0 and used <= {"eq"}, "only equations give the equation", goal)
    if relation.op == "lt":
        require(slack > 0 or "lt" in used, "nothing makes strict", goal)
    return goal


@rule
def positivity(op: str, *facts: Fact) -> Term:
    """From 0 <= t or 0 < t for each operand, conclude the sign of their sum (`add`) or product (`mul`)."""
    require(op in ("add", "mul"), op, "is neither add nor mul")
    sides = [operands(fact.claim, "lt", "le") for fact in facts]
    require(all(left is ZERO for left, _ in sides), "each fact must start from 0")
    strict = (any if op == "add" else all)(fact.claim.op == "lt" for fact in facts)
    return (lt if strict else le)(ZERO, make(op, tuple([right for _, right in sides])))


@rule
def even_power(definedness: Fact) -> Term:
    """From defined(t^k) with an even literal k, conclude 0 <= t^k."""
    exponent = operands(subject(definedness), "pow")[1]
    require(is_whole(exponent) and exponent.data.p % 2 == 0, exponent, "is not even")
    return le(ZERO, subject(definedness))


@rule
def integer_closure(term: Term, *facts: Fact) -> Term:
    """An integer literal is an integer, and so is a sum, product or negative of integers."""
    if not is_whole(term):
        needed = [integer(arg) for arg in operands(term, "add", "mul", "neg")]
        require([fact.claim for fact in facts] == needed, "each operand must be an integer in", term)
    return integer(term)
