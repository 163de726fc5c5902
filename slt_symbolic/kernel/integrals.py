"""Evaluation of derivatives and integrals."""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import NamedTuple

from flint import arb, ctx, fmpq

from slt_symbolic.kernel import calculus
from slt_symbolic.kernel.enclosures import power
from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.kernel.intervals import (
    ABOVE,
    BELOW,
    HALF_LINE,
    LINE,
    NOUGHT,
    End,
    Interval,
    add,
    between,
    hull,
    meet,
    mul,
    neg,
    point,
    simplest,
    sub,
)
from slt_symbolic.kernel.scopes import Known, Scope, every, opened
from slt_symbolic.terms import build
from slt_symbolic.terms.binding import bind
from slt_symbolic.terms.core import Term

_LARGEST_DERIVATIVE = 4_000_000
_LARGEST_INTEGRAND = 10_000
_INFINITE = {"inf": Interval(ABOVE, ABOVE), "-inf": Interval(BELOW, BELOW)}


def _order(term: Term) -> int:
    return int(term.op == "diff") + max(map(_order, term.args), default=0)


@lru_cache(maxsize=1024)
def _formula(term: Term) -> tuple[int, tuple[Term, ...]]:
    """The steps that it takes, and the condition and the formula of a derivative, if the table has them."""
    # Each derivative multiplies the size of a term by at most its first size, roughly.
    if term.size**2 > _LARGEST_DERIVATIVE or term.size ** (_order(term) + 1) > _LARGEST_DERIVATIVE:
        return 1, ()
    steps = term.size + term.size ** (_order(term) + 1) // 200
    try:
        condition, equation = calculus.differentiate(term).claim.args
    except Rejected:
        return steps, ()
    return steps, (condition, equation.args[1])


def derivative(scope: Scope, term: Term) -> Known:
    if term not in scope.work.slopes:
        steps, scope.work.slopes[term] = _formula(term)
        scope.work.spend(steps)
    formula = scope.work.slopes[term]
    if formula and scope[formula[0]].value:
        return Known(True, scope[formula[1]].value)
    place = scope[term.args[1]]
    return Known(every([None, place.defined, scope.at(term, place.value).defined]), LINE)


@lru_cache(maxsize=1024)
def _integrand(term: Term) -> tuple[Term, Term]:
    """A formula that makes the integrand continuous, and its second derivative."""
    x, body = opened(term)
    curvature = bind("diff", x, bind("diff", x, body, x), x)
    if body.size > _LARGEST_INTEGRAND:
        return build.FALSE, curvature
    try:
        return build.both(build.defined(body), *calculus.continuity_needs(body, x)), curvature
    except Rejected:
        return build.FALSE, curvature


class _Piece(NamedTuple):
    lower: End
    upper: End
    area: Known  # Defined if the integrand is continuous on the piece, and not if it is defined nowhere.
    doubtful: bool = True  # The integrand may be undefined somewhere on it.


def _piece(scope: Scope, term: Term, lower: End, upper: End) -> _Piece:
    x, body = opened(term)
    continuous, curvature = _integrand(term)
    inside = scope.where(x, between(lower, upper))
    height = inside[body]
    if height.defined is False:
        return _Piece(lower, upper, Known(False if lower < upper else None, LINE))
    if lower is BELOW or upper is ABOVE:
        diverges = height.value.lower > 0 or height.value.upper < 0
        return _Piece(lower, upper, Known(False if diverges else None, mul(HALF_LINE, height.value)))
    width = sub(point(upper), point(lower))
    area = mul(width, height.value)
    if inside[curvature].defined:
        # The midpoint rule is off by width^3/24 times the second derivative at some point.
        middle = mul(width, scope.at(term, point((lower + upper) / 2)).value)
        error = mul(mul(power(width, point(fmpq(3))), point(fmpq(1, 24))), inside[curvature].value)
        area = meet(add(middle, error), area)
    return _Piece(lower, upper, Known(inside[continuous].value or None, area), not height.defined)


def _looseness(piece: _Piece) -> float:
    lower, upper, _ = piece.area.value
    unbounded = piece.doubtful or lower is BELOW or upper is ABOVE
    return float("inf") if unbounded else float(arb(upper - lower))


def _cut(lower: End, upper: End) -> End:
    if upper is ABOVE:
        return NOUGHT if lower is BELOW else point(lower + abs(lower) + 1).upper
    if type(lower) is type(upper) is fmpq and max(lower.height_bits(), upper.height_bits()) < 64:
        # A point at which the integrand is undefined is likely to be a simple one.
        return simplest((3 * lower + 2 * upper) / 5, (2 * lower + 3 * upper) / 5)
    return point(upper - abs(upper) - 1 if lower is BELOW else (lower + upper) / 2).lower


def _area(scope: Scope, term: Term, lower: End, upper: End) -> Known:
    """The integral over lower <= upper, with the loosest pieces halved again and again."""
    pieces = [_piece(scope, term, lower, upper)]
    for _ in range(ctx.prec):
        if len(pieces) >= 3 * ctx.prec or any(piece.area.defined is False for piece in pieces):
            break
        pieces.sort(key=_looseness, reverse=True)
        count = 1 + len(pieces) // 4
        halves = []
        for piece in pieces[:count]:
            cut = _cut(piece.lower, piece.upper)
            if not piece.lower < cut < piece.upper:
                halves.append(piece)
            elif not piece.area.defined and scope.at(term, point(cut)).defined is False:
                return Known(False, LINE)
            else:
                halves += [_piece(scope, term, piece.lower, cut), _piece(scope, term, cut, piece.upper)]
        pieces[:count] = halves
    areas = [piece.area for piece in pieces]
    return Known(every([area.defined for area in areas]), reduce(add, [area.value for area in areas]))


def integral(scope: Scope, term: Term) -> Known:
    """It is surely defined only where the integrand is continuous on the closed range."""
    ends = term.args[1:]
    first, last = (Known(None, _INFINITE[end.op]) if end.op in _INFINITE else scope[end] for end in ends)
    defined = every([first.defined, last.defined])
    a, b = first.value, last.value
    if defined is False or ends[0] is ends[1] or (a.upper <= b.lower and b.upper <= a.lower):
        return Known(defined, point(NOUGHT))
    x, body = opened(term)
    continuous = _integrand(term)[0]
    backwards = b.upper < a.lower
    if backwards:
        a, b = b, a
    if not a.upper < b.lower:
        inside = scope.where(x, _reals(hull(a, b)))
        width = LINE if any(end.op in _INFINITE for end in ends) else sub(last.value, first.value)
        return Known(defined and (inside[continuous].value or None), _reals(mul(width, inside[body].value)))
    sure, area = _area(scope, term, a.upper, b.lower)
    for end in (a, b):
        if end.lower is not end.upper:
            # Only some part of the enclosure of an end belongs to the range.
            inside = scope.where(x, _reals(end))
            area = add(area, mul(meet(sub(end, end), HALF_LINE), inside[body].value))
            sure = every([sure, inside[continuous].value or None])
    return Known(every([defined, sure]), _reals(neg(area) if backwards else area))


def _reals(interval: Interval) -> Interval:
    """All the numbers of the interval. Between integer ends, the variable of integration is no integer."""
    return interval._replace(whole=False)
