"""Infinite sums and very long ones: the first terms one by one, and the rest from their expansion."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, ctx, fmpq

from slt_symbolic.numeric.rigorous import tails
from slt_symbolic.numeric.rigorous.germs import CONSTANT, Germ, Ray, flattened
from slt_symbolic.numeric.rigorous.operations import add
from slt_symbolic.numeric.rigorous.reals import ZERO, Beyond, Number, Outside, Unsure, Work, ball

Summand = Callable[[Number], Number]

LONGEST = 1_000_000  # A longer range is never taken term by term.
_FIRST_TERMS = 64
_MOST_TERMS = 1 << 18
_LONGEST_EXPANSION = 48
_GUARD = 16


def _rest(summand: Summand, work: Work, start: int, last: int | None) -> arb:
    """The sum from `start` on, where that is even and at least 8."""
    length = min(2 + ctx.prec // (start.bit_length() - 2), start // 16 + 2, _LONGEST_EXPANSION)
    ray = Ray(fmpq(start), length, True, work)
    index = Germ(ray, {(1, 0): fmpq(1)})
    term = index.lifted(summand(index))
    if last is not None:
        return tails.total(term, fmpq(last + 1))
    if term.signs() != (-1, 1):
        return tails.total(term, None)
    # Where the signs alternate, the terms cancel in pairs.
    ray = Ray(fmpq(start // 2), length, True, work)
    even = Germ(ray, {(1, 0): fmpq(2)})
    pair = [even.lifted(summand(each)) for each in (even, add(even, fmpq(1)))]
    first = pair[0]
    if first.signs() in ((1, 1), (-1, -1)) and not first.exponent and max(first.factor) >= CONSTANT:
        raise Outside("it diverges: its terms do not tend to 0")
    if any(key >= CONSTANT for each in pair for key in flattened(each)):
        raise Unsure("it could not be shown to converge")
    return tails.total(add(*pair), None)


def long_sum(summand: Summand, work: Work, first: int, last: int | None) -> Number:
    """The sum from `first` to `last`, or without end. It is as narrow as the work allows."""
    head, size, index = ZERO, arb(0), first
    best: Number = None
    failure = Beyond("it takes too much work")
    count = 0 if first > _FIRST_TERMS else _FIRST_TERMS - first
    try:
        while count <= _MOST_TERMS or (last is not None and last - first <= LONGEST):
            start = first + count + (first + count) % 2
            for k in range(index, start if last is None else min(start, last + 1)):
                term = summand(fmpq(k))
                head, size = add(head, term), size + abs(ball(term))
            if last is not None and start > last:
                return head
            index, count = start, max(count, 16) * (4 if count < 1000 else 2)
            try:
                rest = _rest(summand, work, start, last)
            except Unsure as unsure:
                failure = Beyond(unsure.reason)
                continue
            if rest.is_finite():
                best = add(head, rest)
                if rest.rad() <= (size + abs(rest)).upper() * arb((1, _GUARD - ctx.prec)):
                    return best
    except Beyond:
        if best is None:
            raise
    if best is None:
        raise failure
    work.left = min(work.left, _MOST_TERMS)  # A higher precision would only repeat this.
    return best
