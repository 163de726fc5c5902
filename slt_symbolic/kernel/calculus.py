"""Derivatives, the mean value theorem and integrals of continuous functions."""

from __future__ import annotations

from slt_symbolic.kernel.definedness import scope
from slt_symbolic.kernel.fact import Rejected, operands, require, rule
from slt_symbolic.terms.binding import bind, fresh, instantiate, substitute
from slt_symbolic.terms.build import (
    ONE,
    ZERO,
    add,
    both,
    defined,
    eq,
    implies,
    le,
    lt,
    mul,
    number,
    power,
    sub,
    variable,
)
from slt_symbolic.terms.core import BINDERS, Term, is_natural
from slt_symbolic.terms.reading import read

# For each operand (a, then b): the partial derivative, and what it needs beyond definedness. The needs
# make the function defined, and smooth in the operands that vary, on a neighbourhood.
DERIVATIVES: dict[str, list[tuple[str, list[str]]]] = {
    "neg": [("-1", [])],
    "inv": [("-1/a^2", [])],
    "exp": [("exp(a)", [])],
    "log": [("1/a", [])],
    "log2": [("1/(a*log(2))", [])],
    "sqrt": [("1/(2*sqrt(a))", ["a > 0"])],
    "abs": [("a/abs(a)", ["a != 0"])],
    "sin": [("cos(a)", [])],
    "cos": [("-sin(a)", [])],
    "sinh": [("cosh(a)", [])],
    "cosh": [("sinh(a)", [])],
    "tanh": [("1 - tanh(a)^2", [])],
    "pow": [("b*a^b/a", ["a != 0"]), ("a^b*log(a)", ["a > 0"])],
    "kl": [
        ("log(a/b) - log((1 - a)/(1 - b))", ["0 < a < 1", "0 < b < 1"]),
        ("(b - a)/(b*(1 - b))", ["0 < b < 1"]),
    ],
}

# These are continuous on their domains, with a further need where the second operand varies.
_CONTINUOUS = {*DERIVATIVES, "add", "mul", "min", "max"}
_IF_SECOND_VARIES = {"pow": "a > 0", "kl": "0 < b < 1"}

_MOST_WORK = 200_000


class _Budget:
    """Sharing, long products and nested derivatives let a small term ask for endless work."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, term: Term, times: int = 1) -> None:
        self._spent += times * (term.size if term.op in BINDERS else len(term.args))
        require(self._spent <= _MOST_WORK, "too large for the rules of calculus")


def _at(text: str, term: Term) -> Term:
    return substitute(read(text), dict(zip(map(variable, "ab"), term.args, strict=False)))


def _on_range(binder: Term, index: Term, needs: list[Term]) -> list[Term]:
    return [bind("forall", index, implies(scope(binder, index), both(*needs)))] if needs else []


def _is_plain_sum(term: Term, x: Term) -> bool:
    return term.op == "sum" and all(x not in end.free for end in term.args[1:])


def derivative(term: Term, x: Term, needs: list[Term]) -> Term:
    """The derivative in x, valid where the term is defined and what this adds to `needs` is true."""
    return _derivative(term, x, needs, _Budget())


def _derivative(term: Term, x: Term, needs: list[Term], budget: _Budget) -> Term:
    if x not in term.free:
        return ZERO
    if term is x:
        return ONE
    op, args = term.op, term.args
    varying = [k for k, arg in enumerate(args) if x in arg.free]
    budget.spend(term, len(varying) if op == "mul" else 1)
    if op == "add":
        return add(*[_derivative(args[k], x, needs, budget) for k in varying])
    if op == "mul":
        return add(*[mul(*args[:k], _derivative(args[k], x, needs, budget), *args[k + 1 :]) for k in varying])
    if op == "pow" and is_natural(args[1]):
        lowered = power(args[0], number(max(args[1].data.p - 1, 0)))
        return mul(args[1], lowered, _derivative(args[0], x, needs, budget))
    if _is_plain_sum(term, x):
        i = fresh(term)
        inner: list[Term] = []
        body = _derivative(instantiate(term, i), x, inner, budget)
        needs += _on_range(term, i, inner)
        return bind("sum", i, body, *args[1:])
    if op == "diff" and varying == [1]:
        # The needs of the first derivative are open conditions, so its formula holds near the point too.
        condition, first = _derivative_at_point(term, budget)
        needs.append(condition)
        _derivative(args[1], x, needs, budget)
        return _derivative(first, x, needs, budget)
    require(op in DERIVATIVES, "the table has no derivative for", term)
    summands = []
    for k in varying:
        partial, conditions = DERIVATIVES[op][k]
        needs += [_at(text, term) for text in conditions]
        summands.append(mul(_at(partial, term), _derivative(args[k], x, needs, budget)))
    return add(*summands)


def _smooth(term: Term, x: Term, budget: _Budget) -> tuple[Term, Term]:
    """A condition, and the derivative of the term where it holds."""
    needs = [defined(term)]
    slope = _derivative(term, x, needs, budget)
    return both(*dict.fromkeys(needs)), slope


def _derivative_at_point(term: Term, budget: _Budget) -> tuple[Term, Term]:
    point = operands(term, "diff")[1]
    x = fresh(term)
    condition, slope = _smooth(instantiate(term, x), x, budget)
    return both(defined(point), substitute(condition, {x: point})), substitute(slope, {x: point})


def continuity_needs(term: Term, x: Term) -> list[Term]:
    """The term is continuous in x on any set where it is defined and these are true."""
    return _continuity_needs(term, x, _Budget())


def _continuity_needs(term: Term, x: Term, budget: _Budget) -> list[Term]:
    if x not in term.free or term is x:
        return []
    budget.spend(term)
    if _is_plain_sum(term, x):
        i = fresh(term)
        return _on_range(term, i, _continuity_needs(instantiate(term, i), x, budget))
    if term.op not in _CONTINUOUS:
        raise Rejected(term, "is not known to be continuous")
    needs = [need for arg in term.args for need in _continuity_needs(arg, x, budget)]
    if term.op in _IF_SECOND_VARIES and x in term.args[1].free:
        needs.append(_at(_IF_SECOND_VARIES[term.op], term))
    return list(dict.fromkeys(needs))


def _continuous_on(term: Term, x: Term, lower: Term, upper: Term) -> Term:
    continuous = both(defined(term), *continuity_needs(term, x))
    return bind("forall", x, implies(both(le(lower, x), le(x, upper)), continuous))


def _inside(formula: Term, x: Term, lower: Term, upper: Term) -> Term:
    return bind("forall", x, implies(both(lt(lower, x), lt(x, upper)), formula))


@rule
def differentiate(term: Term) -> Term:
    """Where the table's conditions hold at the point, `diff` equals the table's derivative."""
    condition, slope = _derivative_at_point(term, _Budget())
    return implies(condition, eq(term, slope))


@rule
def mean_value(function: Term, lower: Term, upper: Term) -> Term:
    """For a lambda f, continuous on [a, b] and smooth inside: its chord's slope is f' somewhere inside."""
    operands(function, "lambda")
    x = fresh(function, lower, upper)
    body = instantiate(function, x)
    condition, slope = _smooth(body, x, _Budget())
    needs = both(lt(lower, upper), _continuous_on(body, x, lower, upper), _inside(condition, x, lower, upper))
    rise = sub(instantiate(function, upper), instantiate(function, lower))
    found = both(lt(lower, x), lt(x, upper), eq(rise, mul(sub(upper, lower), slope)))
    return implies(needs, bind("exists", x, found))


@rule
def integrable(integral: Term) -> Term:
    """A function that is continuous on [a, b] has an integral there."""
    _, lower, upper = operands(integral, "integral")
    x = fresh(integral)
    continuous = _continuous_on(instantiate(integral, x), x, lower, upper)
    return implies(both(le(lower, upper), continuous), defined(integral))


@rule
def antiderivative(integral: Term, function: Term) -> Term:
    """For a lambda F, continuous on [a, b], with F' the continuous integrand inside: F(b) - F(a)."""
    _, lower, upper = operands(integral, "integral")
    operands(function, "lambda")
    x = fresh(integral, function)
    integrand, body = instantiate(integral, x), instantiate(function, x)
    condition, slope = _smooth(body, x, _Budget())
    agrees = both(condition, *continuity_needs(integrand, x), eq(slope, integrand))
    needs = both(le(lower, upper), _continuous_on(body, x, lower, upper), _inside(agrees, x, lower, upper))
    return implies(needs, eq(integral, sub(instantiate(function, upper), instantiate(function, lower))))
