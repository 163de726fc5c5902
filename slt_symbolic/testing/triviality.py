"""When an instance says something, and how tight it is.

The obvious bound on a quantity counts every indicator as 1 and every average as its largest term. That is
2^n for a growth function, 1 for a probability or an error rate, and the largest loss for a risk. An instance
is trivial where the claim follows from that bound, or from the signs of its sides.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import arb

from slt_symbolic.numeric.balls import Value
from slt_symbolic.terms.binding import bind, fresh, instantiate, unfolded
from slt_symbolic.terms.build import ONE, ZERO, node
from slt_symbolic.terms.core import NUMBER, Term, make

_ORDERS = ("le", "lt")


def _inside(binder: Term, change: Callable[[Term], Term]) -> Term:
    name = fresh(binder, sort=binder.data)
    return bind(binder.op, name, change(instantiate(binder, name)), *binder.args[1:])


def _averaged(body: Term) -> tuple[Term, Term] | None:
    """The weight and the value, if this is a term of an average."""
    if body.op != "if" or body.args[1].op != "mul" or body.args[2] is not ZERO:
        return None
    test, (weight, *values) = body.args[0], body.args[1].args
    return (weight, values[0]) if len(values) == 1 and test is node("lt", ZERO, weight) else None


def _is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def _largest(average: Term) -> Term:
    """Outcomes of weight 0 may be undefined, so the first possible one stands in for them."""
    index = fresh(average)
    weight, value = _averaged(instantiate(average, index)) or (ONE, ONE)
    possible = node("lt", ZERO, weight)
    first = bind("minimum", index, node("if", possible, index, average.args[2]), *average.args[1:])
    highest = bind("lambda", index, obvious(value))
    body = instantiate(highest, node("if", possible, index, first))
    return bind("maximum", index, body, *average.args[1:])


def obvious(term: Term) -> Term:
    """The obvious upper bound, or the term itself if it has none."""
    if term.sort != NUMBER:
        return term
    if _is_indicator(term):
        return ONE
    if term.op == "call":
        bound = obvious(unfolded(term))
        return term if bound is unfolded(term) else bound
    if term.op == "sum" and _averaged(term.args[0]):
        return _largest(term)
    if term.op in ("sum", "maximum"):
        return _inside(term, obvious)
    if term.op in ("add", "mul", "max", "min", "sqrt", "exp", "log"):
        return make(term.op, tuple(map(obvious, term.args)))
    return term


def blunted(formula: Term) -> Term:
    """The formula with the obvious bound in place of what it bounds, also inside a probability."""
    if formula.op in _ORDERS:
        left, right = formula.args
        if is_confidence(formula):
            return node(formula.op, left, _blunted_events(right))
        return node(formula.op, obvious(left), right)
    if formula.op in ("forall", "exists"):
        return _inside(formula, blunted)
    if formula.op == "implies":
        return node("implies", formula.args[0], blunted(formula.args[1]))
    return make("and", tuple(map(blunted, formula.args))) if formula.op == "and" else formula


def _blunted_events(chance: Term) -> Term:
    if _is_indicator(chance):
        return node("if", blunted(chance.args[0]), ONE, ZERO)

    def share(body: Term) -> Term:
        weight, value = body.args[1].args
        return node("if", body.args[0], node("mul", weight, _blunted_events(value)), ZERO)

    return _inside(chance, share)


def _is_probability(term: Term) -> bool:
    parts = _averaged(term.args[0]) if term.op == "sum" else None
    return parts is not None and (_is_indicator(parts[1]) or _is_probability(parts[1]))


def is_confidence(formula: Term) -> bool:
    """Whether it reads `with probability at least 1 - ...`."""
    if formula.op not in _ORDERS:
        return False
    level, chance = formula.args
    return level.op == "add" and level.args[0] is ONE and _is_probability(chance)


def follows_from_signs(op: str, left: Value, right: Value) -> bool:
    return bool(left == 0 and right == 0) if op == "eq" else op != "ne" and bool(left <= 0 <= right)


def ratio(op: str, left: Value, right: Value) -> float | None:
    """The share of its room that an inequality uses: 1 where it is tight."""
    if op not in _ORDERS:
        return None
    if right > 0 and left >= 0:
        return float((arb(left).mid() / arb(right).mid()).mid())
    return float((arb(right).mid() / arb(left).mid()).mid()) if left < 0 and right <= 0 else None
