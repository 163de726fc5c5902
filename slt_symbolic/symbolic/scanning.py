"""The values of one name at which to look, and bisection between them. All are short exact decimals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import pairwise
from math import isqrt

from slt_symbolic.errors import Error
from slt_symbolic.symbolic import givens
from slt_symbolic.symbolic.printed import Rounding, context, printed
from slt_symbolic.symbolic.rewriting import free_names
from slt_symbolic.symbolic.settings import Setting
from slt_symbolic.syntax import nodes

_NEAR = [Decimal(f"{digit}e{power}") for power in range(-9, 19) for digit in (1, 2, 5)]
_FAR = [Decimal(f"1e{sign}{power}") for sign in "+-" for power in (12, 15, 21, 25, 30, 50, 100, 300)]


def is_whole(here: Setting, name: str) -> bool:
    return name in givens.integers(here.bound.conditions)


def is_allowed(here: Setting, name: str, value: Decimal) -> bool:
    """Whether every given that the value makes closed surely holds."""
    there = here.at(name, value)
    for condition in there.bound.conditions:
        names = free_names(condition.formula).keys()
        if name in names and names <= there.values.keys() and not there.holds(condition.formula):
            return False
    return True


def grid(here: Setting, name: str, coarse: bool = False) -> list[Decimal]:
    """Values of both signs and all magnitudes, with the ends that the givens set, in increasing order."""
    points = {Decimal(0), *_NEAR[:: 3 if coarse else 1], *_FAR}
    ends = sorted(_ends(here, name))
    points |= {*ends, *[-point for point in points]}
    for low, high in pairwise(ends):
        points |= {context(20).fma(high - low, Decimal(step) / 8, low) for step in range(1, 8)}
    if is_whole(here, name):
        points = {point.to_integral_value(mode) for point in points for mode in (ROUND_FLOOR, ROUND_CEILING)}
    return sorted(point if point else Decimal(0) for point in points)


def scan(
    here: Setting, name: str, state: Callable[[Decimal], bool | None]
) -> Iterator[tuple[Decimal, bool | None]]:
    """The state at each point of the grid, outwards from 0, until a side is too costly to be told."""
    points = grid(here, name)
    for side in ([point for point in points if point >= 0], [point for point in points[::-1] if point < 0]):
        before: list[bool | None] = []
        for point in side:
            before.append(state(point))
            yield point, before[-1]
            if abs(point) >= 1000 and before[-2:] == [None, None] and before.count(None) < len(before):
                break


def _ends(here: Setting, name: str) -> Iterator[Decimal]:
    for condition in here.bound.conditions:
        formula = condition.formula
        if isinstance(formula, nodes.Comparison) and nodes.Name(name) in formula.operands:
            for side in formula.operands:
                with suppress(Error):  # The side holds a name with no value.
                    end = printed(
                        replace(here, bound=replace(here.bound, term=side, trivial=None)), Rounding()
                    )
                    yield from {Decimal(end.lower), Decimal(end.upper)}


def between(one: Decimal, other: Decimal, digits: int | None) -> Decimal | None:
    """A number strictly between two, with at most these digits or else whole. None if there is none."""
    low, high = sorted((one, other))
    if high <= 0:
        mirrored = between(low.copy_negate(), high.copy_negate(), digits) if low < 0 else None
        return mirrored and mirrored.copy_negate()
    if low < 0:
        return Decimal(0)
    if digits is None:
        first, last = int(low), int(high)
        middle = Decimal(isqrt(first * last) if last > 10 * first > 0 else (first + last) // 2)
    elif low == 0:
        return None if high <= min(_FAR) else max(context(digits).scaleb(high, -3), min(_FAR))
    else:
        wide = context(2 * digits + 5)
        is_far = high > 10 * low
        middle = wide.sqrt(wide.multiply(low, high)) if is_far else wide.divide(wide.add(low, high), 2)
        middle = context(digits).plus(middle)
    return middle if low < middle < high else None


def boundary(
    test: Callable[[Decimal], bool], good: Decimal, bad: Decimal, digits: int | None
) -> tuple[Decimal, Decimal]:
    """Two neighbours between these, the first of which passes the test while the second does not."""
    while (middle := between(good, bad, digits)) is not None:
        good, bad = (middle, bad) if test(middle) else (good, middle)
    return good, bad


def tidy(number: Decimal) -> Decimal:
    """Without zeros at the end of its fraction."""
    return context(len(number.as_tuple().digits)).normalize(number)
