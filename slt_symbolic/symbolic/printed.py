"""A bound's value as decimal text. An upper bound is rounded up, and a lower bound down."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import Any

from mpmath import libmp

from slt_symbolic.errors import Error
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.rewriting import compared
from slt_symbolic.symbolic.settings import Setting, literal, setting
from slt_symbolic.syntax import deep_recursion

_GUARD = 6
_MODES = {"up": ROUND_CEILING, "down": ROUND_FLOOR, "nearest": ROUND_HALF_EVEN}
_LONGEST_WHOLE_PART = 15  # A larger number is printed with an exponent, whatever the decimals.
_LARGEST_EXACT_EXPONENT = 2000


@dataclass(frozen=True)
class Rounding:
    """To `decimals` places if they are set, and else to `digits` significant digits."""

    digits: int = 15
    decimals: int | None = None
    direction: str | None = None  # up, down or nearest. By default, the side on which the bound stays true.

    def __post_init__(self) -> None:
        if self.decimals is not None and not (isinstance(self.decimals, int) and 0 <= self.decimals <= 1000):
            raise Error("the number of decimals is a whole number from 0 to 1000")


@dataclass(frozen=True)
class Printed:
    value: str  # Rounded to the nearest.
    lower: str
    upper: str
    rounded: str  # In the direction that was asked for.
    trivial: bool


def context(digits: int, mode: str = ROUND_HALF_EVEN) -> Context:
    return Context(prec=digits, rounding=mode, Emax=MAX_EMAX, Emin=MIN_EMIN)


def _outwards(number: Any, digits: int, is_up: bool) -> Decimal:
    """A decimal on one side of an mpf. It is never expanded, since its exponent may be in the billions."""
    is_negative, mantissa, exponent, length = number._mpf_
    if not mantissa:
        return Decimal(0)
    if abs(exponent) > 10**15:
        raise Error("the value is too large or too small to be printed: evaluate its logarithm")
    shift = digits - math.floor((exponent + length) * math.log10(2))
    away, towards = ("c", "f") if is_up != bool(is_negative) else ("f", "c")
    size, bits = libmp.mpf_abs(number._mpf_), 4 * digits + length + 64
    if shift >= 0:
        scaled = libmp.mpf_mul(size, libmp.mpf_pow_int(libmp.ften, shift, bits, away), bits, away)
    else:
        scaled = libmp.mpf_div(size, libmp.mpf_pow_int(libmp.ften, -shift, bits, towards), bits, away)
    return Decimal((is_negative, Decimal(int(libmp.to_int(scaled, away))).as_tuple().digits, -shift))


def text(number: Decimal) -> str:
    """Plain where that is short, and else with an exponent, as the language reads it."""
    is_plain = -6 <= number.adjusted() < max(_LONGEST_WHOLE_PART, len(number.as_tuple().digits))
    return f"{number:f}" if is_plain else f"{number:e}".replace("e+", "e")


def direction_of(bound: Bound, rounding: Rounding) -> str:
    return rounding.direction or {"upper": "up", "lower": "down"}.get(bound.side or "", "nearest")


def printed(here: Setting, rounding: Rounding) -> Printed:
    digits = rounding.digits if rounding.decimals is None else rounding.decimals + _LONGEST_WHOLE_PART
    below, above = here.enclose(digits + _GUARD)
    low, high = _outwards(below, digits + _GUARD, False), _outwards(above, digits + _GUARD, True)
    has_places = rounding.decimals is not None and high.adjusted() < _LONGEST_WHOLE_PART

    def rounded(number: Decimal, direction: str) -> Decimal:
        if not has_places:
            return context(rounding.digits, _MODES[direction]).plus(number)
        unit = Decimal((0, (1,), -(rounding.decimals or 0)))
        result = context(digits + _GUARD, _MODES[direction]).quantize(number, unit)
        return result if result else result.copy_abs()

    def shown(number: Decimal) -> str:
        if has_places:
            return f"{number:f}"
        # Zeros that only fill a whole number up would be wrong digits.
        is_padded = lower != upper and number.adjusted() >= rounding.digits
        return f"{number:e}".replace("e+", "e") if is_padded else text(number)

    lower, upper, nearest = rounded(low, "down"), rounded(high, "up"), rounded(high, "nearest")
    # An enclosure of 1/10 is wider than a point, and rounding that up would print 0.101.
    if low <= nearest <= high and abs(nearest.adjusted()) < _LARGEST_EXACT_EXPONENT:
        lower = nearest if here.holds(compared(here.bound.term, ">=", literal(nearest))) else lower
        upper = nearest if here.holds(compared(here.bound.term, "<=", literal(nearest))) else upper
    if lower == upper and not has_places:
        lower = upper = nearest = context(rounding.digits).normalize(lower)
    chosen = {"up": upper, "down": lower, "nearest": nearest}[direction_of(here.bound, rounding)]
    return Printed(shown(nearest), shown(lower), shown(upper), shown(chosen), here.is_trivial())


def says_nothing(bound: Bound) -> str:
    why = ", which is true of every probability and error rate" if str(bound.trivial) == "1" else ""
    return f"the bound is trivial: it is {bound.trivial} or more{why}"


@deep_recursion()
def enclosed(bound: Bound, values: Mapping[str, Any], digits: int) -> tuple[Any, Any]:
    """The enclosure, with Python warnings for a trivial bound and for a given that cannot be told."""
    here = setting(bound, values)
    here.require_values()
    doubts = here.require_givens()
    enclosure = here.enclose(digits)
    for message in [*doubts, *([says_nothing(bound)] if here.is_trivial() else [])]:
        warnings.warn(f"{bound.name}: {message}", stacklevel=4)
    return enclosure
