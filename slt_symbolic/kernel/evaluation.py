"""Evaluation of a term, closed or over a box, by rigorous enclosures."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TypeAlias, TypeVar

from flint import fmpq

from slt_symbolic.kernel import integrals, intervals, ranges
from slt_symbolic.kernel.definedness import conditions
from slt_symbolic.kernel.enclosures import DIRECT, ITERATED
from slt_symbolic.kernel.fact import Fact, operands, require, rule
from slt_symbolic.kernel.intervals import ABOVE, BELOW, LINE, End, Interval
from slt_symbolic.kernel.scopes import Known, OutOfWork, Scope, Work, every, opened, opposite, unknown
from slt_symbolic.terms.core import NUMBER, RANGED, RELATIONS, TRUTH, Term, TooLarge

Bounds: TypeAlias = tuple[fmpq | None, fmpq | None]  # None is an infinite end.
Box: TypeAlias = Mapping[Term, Bounds]
_Result = TypeVar("_Result")

PRECISIONS = range(8, 32_769)  # In bits.
WORK = 500_000
_NO_BOX: Box = MappingProxyType({})
_MODEST_BITS = 4096
_EXTRA_STEPS = {"sin": 10, "cos": 10, "kl": 8, "factorial": 5, "binomial": 5, "exp": 2, "pow": 2}


@rule
def evaluate(formula: Term, precision: int, *bounds: Fact) -> Term:
    """From facts that compare terms with literals, conclude a formula that is true all over that box."""
    require(type(precision) is int and precision in PRECISIONS, "the precision must lie in", PRECISIONS)
    box: dict[Term, Bounds] = {}
    for bound in bounds:
        require(type(bound) is Fact, "a bound must be a fact")
        left, right = operands(bound.claim, "le", "lt")
        require("number" in (left.op, right.op), bound.claim, "does not compare with a literal")
        term = right if left.op == "number" else left
        lower, upper = box.get(term, (None, None))
        if left.op == "number":
            box[term] = (left.data if lower is None else max(lower, left.data), upper)
        else:
            box[term] = (lower, right.data if upper is None else min(upper, right.data))
    require(truth(formula, precision, box), "evaluation does not show", formula)
    return formula


def truth(formula: Term, precision: int, box: Box = _NO_BOX, *, work: int = WORK) -> bool | None:
    """Whether a formula is true all over a box, or false all over it. With less work it only says less."""
    if formula.sort != TRUTH:
        return None
    return _run(formula, precision, box, work, lambda known: known.value)


def enclosure(term: Term, precision: int, box: Box = _NO_BOX, *, work: int = WORK) -> Bounds | None:
    """Rational bounds on a number all over a box, or None unless it is surely defined there."""
    return _run(term, precision, box, work, _rational_bounds) if term.sort == NUMBER else None


def _run(term: Term, precision: int, box: Box, work: int, read: Callable[[Known], _Result]) -> _Result | None:
    if precision not in PRECISIONS or term.loose:
        return None
    with intervals.working_precision(precision):
        root = Scope(_evaluate, Work(min(work, WORK), precision), None)
        for bounded, (lower, upper) in box.items():
            if lower is not None and upper is not None and upper < lower:
                upper = lower  # No point lies in the box, so any interval holds them all.
            root.bounds[bounded] = intervals.between(
                BELOW if lower is None else lower, ABOVE if upper is None else upper
            )
        try:
            return read(root[term])
        except (OutOfWork, RecursionError, TooLarge):
            return None


def _rational_bounds(known: Known) -> Bounds | None:
    if not known.defined:
        return None
    lower, upper = _rational_below(known.value.lower), _rational_below(intervals.neg(known.value).lower)
    return lower, None if upper is None else -upper


def _rational_below(end: End) -> fmpq | None:
    if end is BELOW or type(end) is fmpq:
        return None if end is BELOW else end
    mantissa, exponent = end.man_exp()
    magnitude = exponent + mantissa.bit_length()
    if magnitude > _MODEST_BITS:
        return fmpq(2) ** _MODEST_BITS if mantissa > 0 else None
    if magnitude < -_MODEST_BITS:
        return fmpq(0) if mantissa > 0 else -(fmpq(2) ** -_MODEST_BITS)
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _evaluate(scope: Scope, term: Term) -> Known:
    scope.work.spend(len(term.args) or 1)
    known = _EVALUATORS[term.op](scope, term)
    if scope.bounds and term in scope.bounds:
        return Known(True, intervals.meet(known.value, scope.bounds[term]))
    return Known(True, known.value) if term.total and not known.defined else known


def _fold(scope: Scope, term: Term) -> Known:
    operation = intervals.add if term.op == "add" else intervals.mul
    defined, total = scope[term.args[0]]
    for arg in term.args[1:]:
        each = scope[arg]
        if each.defined is False or defined is False:
            return Known(False, LINE)
        defined = defined and each.defined
        scope.work.spend(intervals.size(total) + intervals.size(each.value))
        total = operation(total, each.value)
    return Known(defined, total)


@lru_cache(maxsize=16_384)
def _domain(term: Term) -> tuple[Term, ...]:
    return tuple([each for each in conditions(term) if each.op != "defined"])


def _function(scope: Scope, term: Term) -> Known:
    args = [scope[arg] for arg in term.args]
    defined: bool | None = True
    if not term.total:
        defined = every([arg.defined for arg in args] + [scope[each].value for each in _domain(term)])
        if defined is False:
            return Known(False, LINE)
    values = [arg.value for arg in args]
    iterated = ITERATED.get(term.op)
    value = iterated(scope.work.spend, *values) if iterated else DIRECT[term.op](*values)
    scope.work.spend(_EXTRA_STEPS.get(term.op, 0) + sum(map(intervals.size, [value, *values])))
    return Known(defined, value)


def _compare(op: str, a: Interval, b: Interval) -> bool | None:
    if op == "lt":
        return True if a.upper < b.lower else False if b.upper <= a.lower else None
    if op == "le":
        return opposite(_compare("lt", b, a))
    equal = every([_compare("le", a, b), _compare("le", b, a)])
    return equal if op == "eq" else opposite(equal)


def _relation(scope: Scope, term: Term) -> Known:
    left, right = term.args
    a, b = scope[left], scope[right]
    holds = None
    if left is right:
        holds = term.op in ("le", "eq")
    elif left.sort == NUMBER:
        holds = _compare(term.op, a.value, b.value)
    elif left.sort == TRUTH and a.value is not None and b.value is not None:
        holds = a.value == b.value
    if a.defined and b.defined:
        return Known(True, holds)
    defined = every([a.defined, b.defined])
    return Known(defined, every([defined, holds]))


def _integer(scope: Scope, term: Term) -> Known:
    defined, value = scope[term.args[0]]
    whole = intervals.integers(value)
    return Known(defined, every([defined, value.whole or (None if whole else False)]))


def _connective(scope: Scope, term: Term) -> Known:
    """A part must be defined only where those before it leave the answer open."""
    defined: bool | None = True
    still_open: bool | None = True
    for k, part in enumerate(term.args):
        each = scope[part]
        defined = every([defined, each.defined if still_open else each.defined or None])
        passes_if_true = term.op == "and" or (term.op == "implies" and k == 0)
        still_open = every([still_open, each.value if passes_if_true else opposite(each.value)])
        if still_open is False:
            break
    return Known(defined, still_open if term.op == "and" else opposite(still_open))


def _negation(scope: Scope, term: Term) -> Known:
    defined, value = scope[term.args[0]]
    return Known(defined, opposite(value))


def _lambda(scope: Scope, term: Term) -> Known:
    total = term.total or scope.at(term, unknown(term.data).value).defined
    return Known(total, lambda value: scope.at(term, value))


def _result(term: Term, defined: bool | None, value: object) -> Known:
    """A formula that is an application or a call is false where it is undefined."""
    return Known(defined, every([defined, value]) if term.sort == TRUTH else value)  # type: ignore[list-item]


def _application(scope: Scope, term: Term) -> Known:
    function, argument = scope[term.args[0]], scope[term.args[1]]
    defined = every([function.defined, argument.defined])
    result = unknown(term.sort, False) if defined is False else function.value(argument.value)
    return _result(term, False if result.defined is False else defined, result.value)


def _call(scope: Scope, term: Term) -> Known:
    args = [scope[arg] for arg in term.args]
    inner, body = scope.root, term.data[1]
    for arg in args:
        name, body = opened(body)
        inner = inner.where(name, arg.value)
    defined = every([arg.defined for arg in args])
    result = unknown(term.sort, False) if defined is False else inner[body]
    return _result(term, every([defined, result.defined]), result.value)


_EVALUATORS: dict[str, Callable[[Scope, Term], Known]] = {
    "number": lambda _, term: Known(True, intervals.point(term.data)),
    "true": lambda _, term: Known(True, True),
    "false": lambda _, term: Known(True, False),
    "defined": lambda scope, term: Known(True, term.args[0].total or scope[term.args[0]].defined),
    **dict.fromkeys(["variable", "opaque"], lambda _, term: unknown(term.sort)),
    **dict.fromkeys(["add", "mul"], _fold),
    **dict.fromkeys([*DIRECT, *ITERATED], _function),
    **dict.fromkeys(RELATIONS, _relation),
    **dict.fromkeys(["and", "or", "implies"], _connective),
    **dict.fromkeys(["forall", "exists"], ranges.quantifier),
    **dict.fromkeys(RANGED, ranges.ranged),
    "integer": _integer,
    "not": _negation,
    "lambda": _lambda,
    "apply": _application,
    "call": _call,
    "if": ranges.conditional,
    "least": ranges.least,
    "series": ranges.series,
    "diff": integrals.derivative,
    "integral": integrals.integral,
}
