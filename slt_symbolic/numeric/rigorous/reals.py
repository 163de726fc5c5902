"""Real numbers as rationals, balls and intervals, and the ways in which working with them can fail."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from slt_symbolic.kernel import intervals
from slt_symbolic.kernel.intervals import Interval, _precision_lock

# `fmpq | arb`, whose mixed arithmetic flint's type stubs do not describe.
Real: TypeAlias = Any
# A `Real`, a `Span` or something `Varying`.
Number: TypeAlias = Any
# An interval by its ends. It keeps what a ball would round away: that max(1, x) is at least 1.
Span = Interval
Signs: TypeAlias = tuple[int, int]  # The least and the greatest sign that a number may have.

ZERO = fmpq(0)
ONE = fmpq(1)
HALF = fmpq(1, 2)


class Failure(Exception):
    """An evaluation gave no value. `subject` is the innermost term that it concerns."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.subject: object = None
        self.point: dict[str, Number] = {}


class Outside(Failure):
    """The term is certainly undefined."""


class Unsure(Failure):
    """The enclosures are too wide to go on. A higher precision, or a narrower piece, may do."""


class Beyond(Failure):
    """No precision will do: it takes too much work, or a method that is not here."""


class Work:
    """The steps that are left. A step is one operation at a low precision."""

    __slots__ = ("left",)

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps * step_cost(ctx.prec)
        if self.left < 0:
            raise Beyond("it takes too much work")


class Precision:
    """The kernel's `working_precision`, under the same lock. A class is quicker to enter."""

    __slots__ = ("before", "bits")

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _precision_lock.acquire()
        self.before = ctx.prec
        ctx.prec = self.bits

    def __exit__(self, *raised: object) -> None:
        ctx.prec = self.before
        _precision_lock.release()


def step_cost(precision: int) -> int:
    return 1 + (precision >> 9) + (precision**2 >> 22)


class Varying(ABC):
    """A function of the variable of an integral or a series, on some part of its range."""

    @abstractmethod
    def apply(self, op: str, *args: Number) -> Number:
        """A smooth operation, on operands that lie in its domain and of which this is one."""

    @abstractmethod
    def signs(self) -> Signs: ...

    @abstractmethod
    def values(self) -> arb:
        """A ball that holds all of its values."""

    def order(self, left: Number, right: Number) -> Signs | None:
        """The signs of left - right, if they are known without subtracting."""
        return None

    def whole(self) -> bool:
        """Whether all of its values are certainly integers."""
        return False


def exact_bits() -> int:
    """A longer rational is rounded. It grows with the precision, so what must be exact soon is."""
    return 1024 + 8 * ctx.prec


def modest(value: Real) -> Real:
    return arb(value) if type(value) is fmpq and value.height_bits() > exact_bits() else value


def span(value: Number) -> Span:
    return value if type(value) is Span else intervals.point(value)


def narrowed(interval: Span) -> Number:
    return interval if interval.exact is None else interval.exact


def real(value: Number) -> Real:
    """A rational or a ball that holds a number."""
    if type(value) is Span:
        return arb(value.lower).union(arb(value.upper)) if value.exact is None else value.exact
    return value


def ball(value: Number) -> arb:
    return value if type(value) is arb else arb(real(value))


def up_to(value: arb) -> arb:
    """A ball that holds everything from 0 to the value."""
    return value.union(arb(0))


def signs(value: Number) -> Signs:
    if isinstance(value, Varying):
        return value.signs()
    lower, upper = value[:2] if type(value) is Span else (value, value)
    if lower > 0:
        return 1, 1
    if upper < 0:
        return -1, -1
    return 0 if lower >= 0 else -1, 0 if upper <= 0 else 1


def magnitude(value: arb) -> int:
    """About the binary logarithm of a finite ball's midpoint."""
    mantissa, exponent = value.mid().man_exp()
    return int(exponent) + mantissa.bit_length()


def rational(end: Real) -> fmpq:
    """The rational that a rational or a ball of radius 0 is."""
    if type(end) is fmpq:
        return end
    if not end.is_finite():
        raise Unsure("it could not be bounded")
    if abs(magnitude(end)) > 64 * exact_bits():
        raise Beyond("a number in it is too large or too small")
    return end.fmpq()  # type: ignore[no-any-return]


def shown(value: Number) -> str:
    """A number for a message."""
    if type(value) is fmpq and value.height_bits() < 40:
        return str(value)
    enclosure = value.values() if isinstance(value, Varying) else ball(value)
    if not enclosure.is_finite() or abs(magnitude(enclosure)).bit_length() > 64:
        return "a number of unknown size"
    if enclosure.rel_accuracy_bits() >= 20 or enclosure.is_zero():
        return str(enclosure.str(6, radius=False))
    lower, upper = (end.str(6, radius=False) for end in (enclosure.lower(), enclosure.upper()))
    return f"something from {lower} to {upper}"
