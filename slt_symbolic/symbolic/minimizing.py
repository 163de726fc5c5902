"""The best value of a free parameter. Any value inside the givens gives a true bound, so it is searched."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from slt_symbolic.errors import Error
from slt_symbolic.symbolic import scanning
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.printed import text
from slt_symbolic.symbolic.settings import setting

_DIGITS_OF_PLACE = 6
_DIGITS_OF_VALUE = 15
_FLAT = 1e-11  # The search ends when the neighbours of the best place are no worse than by this share.


@dataclass(frozen=True)
class Minimum:
    """The bound at `at` is certified. That no other value does better is not."""

    name: str
    at: str  # An exact decimal.
    value: Any  # An mpf, not below the bound there.
    warnings: tuple[str, ...]


def cautions(bound: Bound, name: str) -> list[str]:
    """A deterministic bound holds for every value at once. One about chance holds for each by itself."""
    if bound.form in (None, "deterministic"):
        return []
    return [
        f"`{bound.name}` holds for each {name} that is fixed before the data are seen. If another value "
        f"here comes from the data, choose {name} from a grid fixed in advance, and split delta over it"
    ]


def minimum(bound: Bound, name: str, values: Mapping[str, Any]) -> Minimum:
    if bound.side == "lower":
        raise Error(f"`{bound.name}` is a lower bound, so making it small makes it worse")
    here = setting(bound, values, [name])
    here.require_values([name])
    if name not in here.bound.names:
        raise Error(f"the bound of `{bound.name}` does not depend on `{name}`")
    warnings = [*here.require_givens(), *cautions(bound, name)]
    known: dict[Decimal, Any] = {}
    failures: list[Error] = []

    def is_better(point: Decimal, best: Decimal | None) -> bool:
        try:
            if not scanning.is_allowed(here, name, point):
                return False
            below, known[point] = here.at(name, point).enclose(_DIGITS_OF_VALUE)
        except Error as error:
            failures.append(error)
            return False
        return best is None or bool(known[point] < known[best] and below < known[best])

    points, best = scanning.grid(here, name, coarse=True), None
    # Outwards from 1. The far magnitudes are tried only while they still help.
    for point in sorted(points, key=lambda each: (bool(each), abs(each.adjusted()))):
        if best is None or abs(point.adjusted()) <= 10 or abs(best.adjusted()) >= 9:
            best = point if is_better(point, best) else best
    if best is None:
        cause = f": {failures[0].message}" if failures else ""
        raise Error(f"no value of {name} was found that meets the givens and gives the bound a value{cause}")
    place = points.index(best)
    if best and abs(best.adjusted()) >= 300:
        raise Error(f"the bound keeps falling as {name} goes to {text(best)}: limit it with --given")
    ends = [points[max(place - 1, 0)], points[min(place + 1, len(points) - 1)]]
    digits = None if scanning.is_whole(here, name) else _DIGITS_OF_PLACE
    while middles := [(k, each) for k in (0, 1) if (each := _inside(best, ends[k], digits)) is not None]:
        if all(end in known and known[end] - known[best] < abs(known[best]) * _FLAT for end in ends):
            break
        _, side, middle = max((abs(each - best), k, each) for k, each in middles)
        if is_better(middle, best):
            ends[1 - side], best = best, middle
        else:
            ends[side] = middle
    return Minimum(name, text(scanning.tidy(best)), known[best], tuple(warnings))


def _inside(best: Decimal, end: Decimal, digits: int | None) -> Decimal | None:
    # Where 0 is best, its neighbour on the grid is already too small to matter.
    return scanning.between(best, end, digits) if best else None
