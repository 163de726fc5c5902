"""Bounds of one form side by side, over a range of one name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from slt_symbolic.errors import Error
from slt_symbolic.symbolic import scanning
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.printed import Printed, Rounding, context, printed, text
from slt_symbolic.symbolic.rewriting import compared
from slt_symbolic.symbolic.settings import Setting, known_names, setting
from slt_symbolic.symbolic.tables import Table
from slt_symbolic.syntax import Node
from slt_symbolic.syntax.places import nearest, short

_DIGITS_OF_PLACE = 4
_DIGITS_OF_ORDER = 20


@dataclass(frozen=True)
class Range:
    name: str
    start: Decimal
    stop: Decimal
    count: int

    @property
    def is_logarithmic(self) -> bool:
        return self.start > 0 and self.stop >= 50 * self.start


@dataclass(frozen=True)
class Curve:
    name: str
    results: tuple[Printed | None, ...]  # None outside the givens, and where the bound has no value.
    useful: tuple[str, ...]  # Where it stops or starts being trivial, in words.
    onsets: tuple[Decimal, ...]  # Those places.


@dataclass(frozen=True)
class Comparison:
    over: Range
    points: tuple[Decimal, ...]
    curves: tuple[Curve, ...]
    tightest: tuple[tuple[str, ...], ...]  # At each point. Several, where 20 digits do not tell them apart.
    trivial: Node | None
    warnings: tuple[str, ...]

    def table(self) -> Table:
        rows = [
            (
                text(point),
                *[_cell(curve.results[k]) for curve in self.curves],
                ", ".join(self.tightest[k]) or "-",
            )
            for k, point in enumerate(self.points)
        ]
        return Table((self.over.name, *[curve.name for curve in self.curves], "tightest"), tuple(rows))


def _cell(result: Printed | None) -> str:
    return result.rounded if result else "-"


def compare(
    bounds: Sequence[Bound], over: Range, values: Mapping[str, Any], rounding: Rounding
) -> Comparison:
    """Each bound takes those of the values that it has a name for. An expression is of any form."""
    kinds = {(bound.form, bound.side): bound.name for bound in bounds if bound.form}
    if len(kinds) > 1:
        listed = " and ".join(
            f"`{name}` is {form} ({side or 'no side'})" for (form, side), name in kinds.items()
        )
        raise Error(f"only bounds of one form can be compared, but {listed}")
    side = next((bound.side for bound in bounds if bound.side), "upper")
    trivial = next((bound.trivial for bound in bounds if bound.trivial), None)
    bounds = [replace(bound, side=side, trivial=bound.trivial or trivial) for bound in bounds]
    settings = [_setting(bound, over.name, values) for bound in bounds]
    known = {name for bound in (*bounds, *[each.bound for each in settings]) for name in known_names(bound)}
    for name in (over.name, *values):
        if name not in known:
            raise Error(f"none of the bounds has a symbol `{short(name)}`{nearest(name, known)}")
    is_whole = any(scanning.is_whole(here, over.name) for here in settings)
    points = _points(over, is_whole)
    warnings: list[str] = []
    curves = [_curve(here, over.name, points, is_whole, rounding, warnings) for here in settings]
    tightest = [
        _tightest(
            [
                here.at(over.name, point)
                for here, curve in zip(settings, curves, strict=True)
                if curve.results[k]
            ]
        )
        for k, point in enumerate(points)
    ]
    return Comparison(over, tuple(points), tuple(curves), tuple(tightest), trivial, tuple(warnings))


def _setting(bound: Bound, name: str, values: Mapping[str, Any]) -> Setting:
    own = {each: value for each, value in values.items() if each in known_names(bound)}
    known = known_names(setting(bound, own).bound)  # A value may be a formula in further names.
    own |= {each: value for each, value in values.items() if each in known}
    here = setting(bound, own, [name] if name in known else [])
    here.require_values([name])
    here.require_givens()
    return here


def _points(over: Range, is_whole: bool) -> list[Decimal]:
    wide, points = context(30), [over.start, over.stop]
    for step in range(1, over.count - 1):
        share = wide.divide(step, over.count - 1)
        if over.is_logarithmic:
            points.append(
                context(3).multiply(over.start, wide.power(wide.divide(over.stop, over.start), share))
            )
        else:
            offset = context(_DIGITS_OF_PLACE).multiply(wide.subtract(over.stop, over.start), share)
            points.append(wide.add(over.start, offset))
    points = [point.to_integral_value() if is_whole else point for point in points]
    return sorted({scanning.tidy(point) for point in points if over.start <= point <= over.stop})


def _curve(
    here: Setting, name: str, points: list[Decimal], is_whole: bool, rounding: Rounding, warnings: list[str]
) -> Curve:
    results: list[Printed | None] = []
    failures = []
    for point in points:
        try:
            warnings += here.at(name, point).require_givens()
            results.append(printed(here.at(name, point), rounding))
        except Error as error:
            results.append(None)
            failures.append(error.message)
    if not any(results):
        cause = failures[0] if failures else f"{name} is an integer"
        raise Error(f"`{here.bound.name}` has no value anywhere in the range: {cause}")
    warnings += [
        f"`{here.bound.name}` has no value at {len(failures)} of the points: {each}" for each in failures[:1]
    ]
    told = [(point, result.trivial) for point, result in zip(points, results, strict=True) if result]
    useful, onsets = [], []
    for (low, is_trivial), (high, stays_trivial) in pairwise(told):
        if is_trivial != stays_trivial:
            good, bad = (high, low) if is_trivial else (low, high)
            digits = None if is_whole else _DIGITS_OF_PLACE
            onset, _ = scanning.boundary(lambda point: _is_useful(here, name, point), good, bad, digits)
            onsets.append(scanning.tidy(onset))
            useful.append(f"non-trivial {'from' if is_trivial else 'up to'} {name} = {text(onsets[-1])}")
    if here.bound.trivial and not onsets:
        useful.append(f"{'trivial' if told[0][1] else 'non-trivial'} at every point")
    return Curve(here.bound.name, tuple(results), tuple(useful), tuple(onsets))


def _is_useful(here: Setting, name: str, point: Decimal) -> bool:
    there, level = here.at(name, point), here.bound.trivial
    is_below = level is not None and there.holds(compared(there.bound.term, "<", level))
    return bool(is_below) and scanning.is_allowed(here, name, point)


def _tightest(settings: list[Setting]) -> tuple[str, ...]:
    if not settings:
        return ()
    ends = [here.enclose(_DIGITS_OF_ORDER) for here in settings]
    if settings[0].bound.side == "lower":
        is_best = [high >= max(low for low, _ in ends) for _, high in ends]
    else:
        is_best = [low <= min(high for _, high in ends) for low, _ in ends]
    return tuple(here.bound.name for here, best in zip(settings, is_best, strict=True) if best)
