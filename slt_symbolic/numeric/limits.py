"""Estimates of integrals and series. The radius of each ball is a guess at its error."""

from __future__ import annotations

import math
from collections.abc import Callable

from flint import arb, fmpq

from slt_symbolic.numeric.balls import Unsure, Value, sign

_STEP = 0.25
_TERMS = 64


def _node(k: int) -> tuple[fmpq, arb]:
    """A place in (0, 1) and its weight, by the tanh-sinh rule, which is at ease with singular ends."""
    odds = fmpq(*math.exp(math.pi * math.sinh(k * _STEP)).as_integer_ratio())
    place = odds / (1 + odds)
    return place, arb(_STEP * math.pi * math.cosh(k * _STEP)) * place * (1 - place)


_NODES = [_node(k) for k in range(-12, 13)]


def integral(function: Callable[[Value], Value], lower: Value | None, upper: Value | None) -> Value:
    """None is an infinite end. The nodes stop short of the ends, so the outermost count as errors."""
    if lower is None:
        end = fmpq(0) if upper is None else upper
        rest = integral(function, end, None) if upper is None else 0
        return integral(lambda x: function(-x), -end, None) + rest
    if upper is None:
        areas = [weight * function(lower + t / (1 - t)) / (1 - t) ** 2 for t, weight in _NODES]
    elif sign(upper - lower) == 0:
        return fmpq(0)
    else:
        areas = [weight * function(lower + t * (upper - lower)) * (upper - lower) for t, weight in _NODES]
    total = sum(areas)
    return _give_or_take(total, abs(total - 2 * sum(areas[::2])) + abs(areas[0]) + abs(areas[-1]))


def series(function: Callable[[Value], Value], start: int) -> Value:
    """The rest is taken to be between 0 and four times the second half of the terms that were added."""
    terms: list[Value] = [arb(function(fmpq(start + k))) for k in range(_TERMS)]
    rest = 2 * sum(terms[_TERMS // 2 :])
    return _give_or_take(arb(sum(terms) + rest), abs(rest) + abs(terms[-1]))


def _give_or_take(value: Value, error: Value) -> Value:
    if not value.is_finite():
        raise Unsure
    return value + arb(0, 1) * (error + abs(value) / 10**12)
