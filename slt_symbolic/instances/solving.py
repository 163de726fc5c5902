"""Solving a relation for one of its parts, by rule of thumb. Whatever comes of it is checked afterwards."""

from __future__ import annotations

from typing import NamedTuple

from slt_symbolic.terms.binding import unfolded
from slt_symbolic.terms.build import ONE, ZERO, add, div, inv, mul, neg, node, number, power, sub
from slt_symbolic.terms.core import NUMBER, Term, is_whole

_TWO = number(2)
_LARGEST = 2000


class Root(NamedTuple):
    """Where the two sides meet. The left is the smaller one below `place` if `slope` is positive."""

    place: Term
    slope: Term
    outer: Term | None = (
        None  # For the second root of an even function: it is a bound only if this is positive.
    )


def roots(left: Term, right: Term, target: Term, *, mirrored: bool = False) -> list[Root]:
    """Values of the target, a variable or an application, at which left == right.

    Of two roots the larger comes first, unless `mirrored`.
    """
    if left is target and not holds(right, target):
        return [Root(right, ONE)]
    if right is target and not holds(left, target):
        return [Root(left, neg(ONE))]
    if left.size + right.size > _LARGEST:
        return []
    if not holds(right, target):
        return _isolated(left, Root(right, ONE), target, mirrored)
    if not holds(left, target):
        return _isolated(right, Root(left, neg(ONE)), target, mirrored)
    return _of_polynomial(sub(left, right), Root(ZERO, ONE), target, mirrored)


def vertex(term: Term, target: Term) -> list[Term]:
    """Where a quadratic is extreme."""
    found = _coefficients(term, target)
    return [neg(div(found[1], _times(_TWO, found[2])))] if found and len(found) == 3 else []


def holds(term: Term, target: Term) -> bool:
    """Whether the target is a part of the term."""
    if target.op == "variable":
        return target in term.free
    return term is target or (target.free <= term.free and any(holds(arg, target) for arg in term.args))


def _plus(a: Term, b: Term) -> Term:
    if a.op == b.op == "number":
        return number(a.data + b.data)
    return b if a is ZERO else a if b is ZERO else add(a, b)


def _times(a: Term, b: Term) -> Term:
    if a.op == b.op == "number":
        return number(a.data * b.data)
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else mul(a, b)


def _isolated(term: Term, goal: Root, target: Term, mirrored: bool) -> list[Root]:
    """The roots of term == goal.place, by undoing one operation after another."""
    if term is target:
        return [goal]
    if term.op == "call" and term.sort == NUMBER and term.data[1].size < _LARGEST:
        return _isolated(unfolded(term), goal, target, mirrored)
    if term.op == "if":
        return _isolated(term.args[1], goal, target, mirrored)
    inside = [k for k, arg in enumerate(term.args) if holds(arg, target)]
    if len(inside) != 1:
        return _of_polynomial(term, goal, target, mirrored) if inside else []
    (k,) = inside
    goals = _undone(term, k, goal)
    if len(goals) == 2:
        goals = _pair(goals, goal.slope, mirrored)
    return [root for each in goals for root in _isolated(term.args[k], each, target, mirrored)]


def _pair(goals: list[Root], outer: Term, mirrored: bool) -> list[Root]:
    first, second = reversed(goals) if mirrored else goals
    return [first, second._replace(outer=outer)]


def _undone(term: Term, k: int, goal: Root) -> list[Root]:
    """What operand k must be, for the term to be the goal."""
    value, slope, _ = goal
    others = term.args[:k] + term.args[k + 1 :]
    found: list[tuple[Term, Term]] = []
    match term.op:
        case "add":
            found = [(_plus(value, neg(add(*others))), ONE)]
        case "mul":
            found = [(_times(value, inv(mul(*others))), mul(*others))]
        case "neg":
            found = [(neg(value), neg(ONE))]
        case "inv":
            found = [(inv(value), neg(ONE))]
        case "exp" | "log":
            found = [(node("log" if term.op == "exp" else "exp", value), ONE)]
        case "log2":
            found = [(power(_TWO, value), ONE)]
        case "sqrt":
            found = [(power(value, 2), ONE)]
        case "abs":
            found = [(value, ONE), (neg(value), neg(ONE))]
        case "pow" if k == 1:
            found = [(div(node("log", value), node("log", others[0])), node("log", others[0]))]
        case "pow":
            exponent = others[0]
            root = node("sqrt", value) if exponent is _TWO else power(value, inv(exponent))
            even = is_whole(exponent) and exponent.data.p % 2 == 0
            found = [(root, exponent), (neg(root), neg(exponent))] if even else [(root, exponent)]
    return [Root(place, _times(slope, factor), goal.outer) for place, factor in found]


def _of_polynomial(term: Term, goal: Root, target: Term, mirrored: bool) -> list[Root]:
    found = _coefficients(term, target)
    if found is None or len(found) < 2:
        return []
    constant, linear = _plus(found[0], neg(goal.place)), found[1]
    if len(found) == 2:
        return [Root(_times(neg(constant), inv(linear)), _times(goal.slope, linear), goal.outer)]
    middle = _times(neg(linear), inv(_times(_TWO, found[2])))
    half = node("sqrt", _plus(_times(middle, middle), _times(neg(constant), inv(found[2]))))
    slope = _times(goal.slope, found[2])
    return _pair(
        [Root(_plus(middle, half), slope), Root(_plus(middle, neg(half)), neg(slope))], slope, mirrored
    )


def _coefficients(term: Term, target: Term) -> list[Term] | None:
    """Those of a polynomial in the target of degree at most 2, the constant first."""
    if term is target:
        return [ZERO, ONE]
    if not holds(term, target):
        return [term]
    if term.op == "pow" and term.args[1] is _TWO:
        term = mul(term.args[0], term.args[0])
    if term.op not in ("add", "mul", "neg") or term.size > _LARGEST:
        return None
    total = [{"add": ZERO, "mul": ONE, "neg": neg(ONE)}[term.op]]
    for arg in term.args:
        part = _coefficients(arg, target)
        if part is None:
            return None
        if term.op == "add":
            summands = [*enumerate(total), *enumerate(part)]
        else:
            summands = [(i + j, _times(a, b)) for i, a in enumerate(total) for j, b in enumerate(part)]
        total = [ZERO] * (1 + max(degree for degree, _ in summands))
        for degree, summand in summands:
            total[degree] = _plus(total[degree], summand)
        if len(total) > 3:
            return None
    return total
