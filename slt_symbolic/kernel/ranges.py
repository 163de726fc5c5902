"""Evaluation over ranges of integers: sums and their kin, quantifiers, and guarded branches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import arb, ctx, fmpq

from slt_symbolic.kernel import intervals
from slt_symbolic.kernel.enclosures import power
from slt_symbolic.kernel.intervals import ABOVE, HALF_LINE, LINE, NOUGHT, UNIT, Interval, point, size
from slt_symbolic.kernel.scopes import Known, Scope, every, opened, opposite, unknown
from slt_symbolic.terms.build import integer
from slt_symbolic.terms.core import Term

LONGEST = 100_000  # A longer range is enclosed as a whole.
_LONGEST_FRACTION = 32  # In steps. Keeping a long sum exact would take quadratic time.
_FOLDS = {
    "sum": intervals.add,
    "prod": intervals.mul,
    "maximum": intervals.maximum,
    "minimum": intervals.minimum,
}
_EMPTY = {"sum": point(NOUGHT), "prod": point(UNIT)}


def _cases(lower: Interval, upper: Interval) -> Iterable[Interval]:
    """Intervals that cover all the integers that may lie between two ends: one each, unless too many."""
    first, last = intervals.ceil(lower).lower, intervals.floor(upper).upper
    if last < first:
        return ()
    if type(first) is type(last) is fmpq and last - first < LONGEST:
        return (point(first + k) for k in range(int((last - first).p) + 1))
    return (intervals.between(first, last, True),)


def ranged(scope: Scope, term: Term) -> Known:
    """A sum, product, maximum or minimum."""
    op, ends = term.op, term.args[1:]
    defined = every([scope[integer(end)].value for end in ends])
    lower, upper = (intervals.integers(scope[end].value) for end in ends)
    if defined is False or lower is None or upper is None:
        return Known(False, LINE)
    if upper.upper < lower.lower:
        return Known(defined, _EMPTY[op]) if op in _EMPTY else Known(False, LINE)
    if lower.exact is None or upper.exact is None or upper.exact - lower.exact >= LONGEST:
        return _as_a_whole(scope, term, defined, lower, upper)
    total = None
    for index in _cases(lower, upper):
        each = scope.at(term, index)
        if each.defined is False:
            return Known(False, LINE)
        defined = defined and each.defined
        total = _FOLDS[op](total, each.value) if total else each.value
        scope.work.spend(size(total))
        if size(total) > _LONGEST_FRACTION and not total.whole:
            total = intervals.between(arb(total.lower), total.upper)
    return Known(defined, total)


def _as_a_whole(scope: Scope, term: Term, defined: bool | None, lower: Interval, upper: Interval) -> Known:
    each = scope.at(term, intervals.between(lower.lower, upper.upper, True))
    inhabited = bool(lower.upper <= upper.lower)
    if each.defined is False and inhabited:
        return Known(False, LINE)
    defined = defined and (each.defined or None)
    if term.op not in _EMPTY:
        return Known(defined and (inhabited or None), each.value)
    count = intervals.maximum(intervals.add(intervals.sub(upper, lower), point(UNIT)), point(NOUGHT))
    if term.op == "sum":
        return Known(defined, intervals.mul(each.value, count))
    product = power(intervals.absolute(each.value), count)
    return Known(
        defined, product if each.value.lower >= 0 else intervals.hull(product, intervals.neg(product))
    )


def least(scope: Scope, term: Term) -> Known:
    naturals = Interval(NOUGHT, ABOVE, True)
    if scope.at(term, naturals).value is False:
        return Known(False, LINE)
    defined: bool | None = True
    for k in range(LONGEST):
        index = point(fmpq(k))
        each = scope.at(term, index)
        defined = every([defined, each.defined])
        if defined is False or each.value:
            return Known(defined, index)
        if each.value is None:
            return Known(None, Interval(index.lower, ABOVE, True))
    return Known(None, naturals)


def series(scope: Scope, term: Term) -> Known:
    """Some first terms, and the sign of the rest. This never shows that a series converges."""
    start = scope[term.args[1]].value.exact
    if scope[integer(term.args[1])].value is False:
        return Known(False, LINE)
    if start is None:
        return Known(None, LINE)
    count = 4 * ctx.prec
    rest = scope.at(term, Interval(start + count, ABOVE, True)).value
    if rest.lower > 0 or rest.upper < 0:
        return Known(False, LINE)  # The terms do not tend to 0.
    total = intervals.mul(rest, HALF_LINE)
    for k in range(count):
        each = scope.at(term, point(start + k))
        if each.defined is False:
            return Known(False, LINE)
        total = intervals.add(total, each.value)
        scope.work.spend(size(total))
    return Known(None, total)


def guard(formula: Term) -> tuple[Term, Term, Term] | None:
    """The variable and the ends, if the formula is `within(variable, lower, upper)` or starts with it."""
    while formula.op == "and" and formula.args[0].op == "and":
        formula = formula.args[0]
    if formula.op == "and" and [part.op for part in formula.args[:3]] == ["integer", "le", "le"]:
        (name,), (lower, above), (below, upper) = (part.args for part in formula.args[:3])
        if name.op == "variable" and name is above is below:
            return name, lower, upper
    return None


def _guarded(scope: Scope, name: Term, lower: Term, upper: Term) -> Iterator[Scope]:
    return (scope.where(name, index) for index in _cases(scope[lower].value, scope[upper].value))


def quantifier(scope: Scope, term: Term) -> Known:
    """`forall` is decided by one case that is false, and `exists` by one that is true."""
    name, body = opened(term)
    anywhere = scope.where(name, unknown(name.sort).value)
    universal = term.op == "forall"
    found = guard(body if not universal else body.args[0] if body.op == "implies" else term)
    if found is None or found[0] is not name:
        return anywhere[body]
    # Outside the range the guard settles the body, and is defined if its ends are.
    defined: bool | None = every([anywhere[end].defined for end in found[1:]]) or None
    passed: bool | None = True
    for case in _guarded(anywhere, *found):
        each = case[body]
        defined = every([defined, each.defined])
        passed = every([passed, each.value if universal else opposite(each.value)])
        if passed is False and (body.total or defined is False):
            break
    return Known(defined, passed if universal else opposite(passed))


def conditional(scope: Scope, term: Term) -> Known:
    condition, then, otherwise = term.args
    test = scope[condition]
    if test.defined is False:
        return Known(False, LINE)
    if test.value is not None:
        chosen = scope[then if test.value else otherwise]
        return Known(every([test.defined, chosen.defined]), chosen.value)
    # A guard leaves only some values to its variable. That is how a guarded function is seen to be total.
    found = guard(condition)
    defined, value = scope[otherwise]
    for case in _guarded(scope, *found) if found else [scope]:
        if case[condition].value is not False:
            each = case[then]
            defined = defined if defined is each.defined else None
            value = intervals.hull(value, each.value)
    return Known(every([test.defined, defined]), value)
