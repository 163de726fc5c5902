"""Closed intervals by their end points, and their arithmetic.

An end is a rational, a ball of radius zero, or one of the two infinities. Comparing a ball with a rational
is True only when it is certain, so nothing is ever concluded from a comparison that fails. Comparisons
with 0 and 1 are exact.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

End: TypeAlias = Any  # `fmpq | arb`, whose mixed arithmetic flint's type stubs do not describe.

ABOVE: End = arb.pos_inf()
BELOW: End = arb.neg_inf()
NOUGHT = fmpq(0)
UNIT = fmpq(1)
EXACT_BITS = 1 << 16  # A longer rational is rounded.
_END_BITS = 512  # The same for the end of an interval that is not a point.
_precision_lock = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """flint's precision is shared by all threads. Enclosures hold at any, but their width depends on it."""
    with _precision_lock:
        before = ctx.prec
        ctx.prec = bits
        try:
            yield
        finally:
            ctx.prec = before


class Interval(NamedTuple):
    """The reals from `lower` to `upper`; if `whole`, only the integers among them."""

    lower: End
    upper: End
    whole: bool = False

    @property
    def exact(self) -> fmpq | None:
        """The one value, if it is known as a rational."""
        return self.lower if self.lower is self.upper and type(self.lower) is fmpq else None


LINE = Interval(BELOW, ABOVE)
HALF_LINE = Interval(NOUGHT, ABOVE)
UNIT_INTERVAL = Interval(NOUGHT, UNIT)


def down(value: End) -> End:
    """An end at or below a rational or a ball."""
    if type(value) is fmpq or value is ABOVE:
        return value
    return value.lower() if value.is_finite() else BELOW


def up(value: End) -> End:
    """An end at or above a rational or a ball."""
    if type(value) is fmpq or value is BELOW:
        return value
    return value.upper() if value.is_finite() else ABOVE


def point(value: End) -> Interval:
    """The interval of a rational or a ball."""
    if type(value) is not fmpq:
        return between(value, value)
    if value.height_bits() > EXACT_BITS:
        ball = arb(value)
        return between(ball, ball, value.q == 1)
    return Interval(value, value, value.q == 1)


def between(lower: End, upper: End, whole: bool = False) -> Interval:
    """The interval from one rational or ball to another, rounded outwards."""
    if type(lower) is fmpq:
        if type(upper) is fmpq and lower == upper:
            return point(lower)
        if lower.height_bits() > _END_BITS:
            lower = arb(lower)
    if type(upper) is fmpq and upper.height_bits() > _END_BITS:
        upper = arb(upper)
    return Interval(BELOW if lower is ABOVE else down(lower), ABOVE if upper is BELOW else up(upper), whole)


def size(value: Interval) -> int:
    """The extra steps that arithmetic on a long rational takes."""
    return value.lower.height_bits() >> 8 if type(value.lower) is fmpq else 0


def smaller(a: End, b: End) -> End:
    """An end at or below both."""
    return a if a <= b else b if b <= a else down(arb(a).min(arb(b)))


def larger(a: End, b: End) -> End:
    """An end at or above both."""
    return a if a >= b else b if b >= a else up(arb(a).max(arb(b)))


def hull(a: Interval, b: Interval) -> Interval:
    return between(smaller(a.lower, b.lower), larger(a.upper, b.upper), a.whole and b.whole)


def meet(a: Interval, b: Interval) -> Interval:
    """An interval within `b` that holds all that the two have in common."""
    if a.upper < b.lower or b.upper < a.lower:
        return b
    lower = a.lower if a.lower > b.lower else b.lower
    return between(lower, a.upper if a.upper < b.upper else b.upper, a.whole or b.whole)


def minimum(a: Interval, b: Interval) -> Interval:
    upper = a.upper if a.upper <= b.upper else b.upper
    return between(smaller(a.lower, b.lower), upper, a.whole and b.whole)


def maximum(a: Interval, b: Interval) -> Interval:
    lower = a.lower if a.lower >= b.lower else b.lower
    return between(lower, larger(a.upper, b.upper), a.whole and b.whole)


def _opposite(end: End) -> End:
    return BELOW if end is ABOVE else ABOVE if end is BELOW else -end


def neg(a: Interval) -> Interval:
    return between(_opposite(a.upper), _opposite(a.lower), a.whole)


def absolute(a: Interval) -> Interval:
    return a if a.lower >= 0 else meet(maximum(a, neg(a)), HALF_LINE)


def add(a: Interval, b: Interval) -> Interval:
    if a.lower is a.upper and b.lower is b.upper:
        return point(a.lower + b.lower)
    # A sum with an infinity is a ball that is not finite, which rounds outwards to that infinity.
    return between(a.lower + b.lower, a.upper + b.upper, a.whole and b.whole)


def sub(a: Interval, b: Interval) -> Interval:
    return add(a, neg(b))


def _times(x: End, y: End) -> End:
    if x is ABOVE or x is BELOW or y is ABOVE or y is BELOW:
        return NOUGHT if x == 0 or y == 0 else ABOVE if (x > 0) == (y > 0) else BELOW
    return NOUGHT if x is NOUGHT or y is NOUGHT or x.is_zero() or y.is_zero() else x * y


def mul(a: Interval, b: Interval) -> Interval:
    if a.lower is a.upper and b.lower is b.upper:
        return point(a.lower * b.lower)
    whole = a.whole and b.whole
    if a.lower >= 0 and b.lower >= 0:
        return between(_times(a.lower, b.lower), _times(a.upper, b.upper), whole)
    lower, upper = ABOVE, BELOW
    for x in a[:1] if a.lower is a.upper else a[:2]:
        for y in b[:1] if b.lower is b.upper else b[:2]:
            corner = _times(x, y)
            lower, upper = smaller(lower, down(corner)), larger(upper, up(corner))
    return between(lower, upper, whole)


def inv(a: Interval) -> Interval:
    """The reciprocals of the members other than 0."""
    if a.lower < 0:
        return neg(inv(neg(a))) if a.upper <= 0 else LINE
    if a.upper == 0:
        return LINE
    return between(NOUGHT if a.upper is ABOVE else 1 / a.upper, ABOVE if a.lower == 0 else 1 / a.lower)


def _floor(end: End) -> End:
    if type(end) is fmpq:
        return fmpq(end.floor())
    if not end.is_finite():
        return end
    mantissa, exponent = end.man_exp()
    if exponent >= 0:
        return fmpq(mantissa << int(exponent)) if exponent < EXACT_BITS else end
    return fmpq(mantissa >> int(min(-exponent, mantissa.bit_length())))


def floor(a: Interval) -> Interval:
    return between(_floor(a.lower), _floor(a.upper), True)


def ceil(a: Interval) -> Interval:
    return neg(floor(neg(a)))


def integers(a: Interval) -> Interval | None:
    """An interval that holds the integers in this one, or None if there are certainly none."""
    if a.whole and a.lower is a.upper:
        return a
    first, last = ceil(a).lower, floor(a).upper
    return None if last < first else between(first, last, True)


def simplest(lower: fmpq, upper: fmpq) -> fmpq:
    """A rational of the smallest denominator from `lower` to `upper`, by their continued fractions."""
    wholes = []
    while lower.ceil() > upper:
        wholes.append(lower.floor())
        lower, upper = 1 / (upper - wholes[-1]), 1 / (lower - wholes[-1])
    found = fmpq(lower.ceil())
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found
