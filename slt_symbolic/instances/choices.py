"""The range that the givens leave to one number, and ways to choose in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from random import Random
from typing import NamedTuple

from flint import fmpq

from slt_symbolic.kernel.intervals import NOUGHT, UNIT
from slt_symbolic.numeric.balls import Value
from slt_symbolic.numeric.rationals import rational, rounded
from slt_symbolic.terms.core import Term

_TEN = fmpq(10)
_NUDGE = _TEN**-15
_SIMPLE = "0 1 -1 2 1/2 3 -2 1/4 4 3/2 -1/2 1/3 3/4 10 1/10 5 2/3 -3 3/5 8 9/10 100 1/100"
SIMPLE = tuple(map(fmpq, _SIMPLE.split()))
_STEPS = [value for value in SIMPLE if value > 0]
_FRACTIONS = [value for value in SIMPLE if 0 < value < 1]


class Reach(IntEnum):
    """How far from the simplest values a point may lie."""

    SIMPLEST = 0
    SIMPLE = 1
    MODERATE = 2
    WIDE = 3
    EXTREME = 4


class Choice(NamedTuple):
    """A value as an offset from an anchor, so that it follows when the variables before it move.

    The anchor is None for the origin, `lower` or `upper` for a bound, or a landmark. The offset from an
    anchor is relative to its size, except for an integer.
    """

    offset: fmpq
    anchor: Term | str | None = None


@dataclass
class Range:
    lower: fmpq | None = None
    upper: fmpq | None = None
    excluded: list[fmpq] = field(default_factory=list)  # Ends that are strict.
    whole: bool = False
    fitted: str | None = None  # The end that is an extreme over a table. It is best met exactly.
    options: list[tuple[Value, Term | None]] | None = (
        None  # With their closed forms, if an equation fixes it.
    )
    hints: list[fmpq] = field(default_factory=list)  # Even shares of a sum.

    def narrow(self, bound: Value, above: bool, strict: bool) -> None:
        """Keep to the values above the bound, or to those below it."""
        end = rational(bound, 1 if above else -1)
        if strict:
            self.excluded.append(end)
        if above and (self.lower is None or end > self.lower):
            self.lower = end
        if not above and (self.upper is None or end < self.upper):
            self.upper = end

    def close(self) -> None:
        """Settle the ends, once all bounds are in. For an integer they are its first and last value."""
        if self.hints and self.lower in self.excluded and self.upper is not None:
            self.excluded.append(self.upper)  # A positive weight must leave something for the next.
        if self.whole and self.lower is not None:
            self.lower = fmpq(self.lower.floor() + 1 if self.lower in self.excluded else self.lower.ceil())
        if self.whole and self.upper is not None:
            self.upper = fmpq(self.upper.ceil() - 1 if self.upper in self.excluded else self.upper.floor())

    def __contains__(self, value: fmpq) -> bool:
        inside = (self.lower is None or self.lower <= value) and (self.upper is None or value <= self.upper)
        return inside and value not in self.excluded

    def shifted(self, anchor: fmpq, offset: fmpq) -> fmpq:
        if self.whole:
            return rounded(anchor + offset)
        return anchor + offset * (abs(anchor) or UNIT) if offset else anchor

    def nearest(self, value: fmpq) -> Choice:
        """The end that is nearest to a value outside."""
        below = self.lower is not None and value <= self.lower
        nudge = _NUDGE if (self.lower if below else self.upper) in self.excluded else NOUGHT
        return Choice(nudge, "lower") if below else Choice(-nudge, "upper")


def _size(random: Random, reach: Reach) -> fmpq:
    """A positive number: from a short list, or else log-uniform."""
    if reach <= Reach.SIMPLE:
        return random.choice(_STEPS[:4] if reach == Reach.SIMPLEST else _STEPS)
    if random.random() < 0.15:
        return fmpq(2) ** random.randint(-12, 12)
    if reach == Reach.MODERATE:
        return fmpq(round(100 * 10 ** random.uniform(-1.5, 2)), 100)
    span = random.choice((3, 6, 12) if reach == Reach.WIDE else (12, 30, 30, 100, 100, 1000))
    return random.randint(1, 9) * _TEN ** random.randint(-span, span)


def propose(random: Random, reach: Reach, space: Range, landmarks: list[Term]) -> Choice:
    """A choice that is likely to lie in the range: a corner, a landmark, a simple value or any other."""
    ends = [side for side, end in (("lower", space.lower), ("upper", space.upper)) if end is not None]
    luck = random.random()
    if space.hints and random.random() < 0.3:
        return Choice(random.choice(space.hints))
    if luck < 0.65 and space.fitted:
        return Choice(NOUGHT, space.fitted)
    if luck < 0.22 and ends:
        return Choice(NOUGHT, random.choice(ends))
    if luck > 0.8 and landmarks:
        near = NOUGHT if random.random() < 0.5 else _size(random, reach)
        near = near if space.whole or near < 1 else 1 / near
        return Choice(near * random.choice((1, -1)), random.choice(landmarks))
    if reach <= Reach.SIMPLE or random.random() < 0.15:
        for _ in range(4):
            value = random.choice(SIMPLE[:6] if reach == Reach.SIMPLEST else SIMPLE)
            if value in space and (value.q == 1 or not space.whole):
                return Choice(value)
    if space.lower is not None and space.upper is not None:
        width = space.upper - space.lower
        if reach <= Reach.SIMPLE:
            return Choice(space.lower + width * random.choice(_FRACTIONS))
        if reach == Reach.MODERATE or random.random() < 0.2:
            return Choice(space.lower + width * fmpq(random.randint(1, 9999), 10_000))
    size = _size(random, reach)
    if space.whole and size < 1:
        size = 1 / size
    if not ends:
        return Choice(size if random.random() < 0.6 else -size)
    side = random.choice(ends)
    size = size if len(ends) == 1 or space.whole or size < 1 else 1 / size
    return Choice(size if side == "lower" else -size, side)


def propose_size(random: Random, reach: Reach, space: Range) -> Choice:
    """A choice for the length of a table."""
    steps = (0, 1, 1) if reach == Reach.SIMPLEST else (0, 0, 1, 1, 1, 1, 2, 2, 3)
    step = random.randint(0, 8) if reach > Reach.SIMPLE and random.random() < 0.1 else random.choice(steps)
    if space.lower is None or space.lower < 1:
        return Choice(fmpq(step + (random.random() < 0.8)))
    return Choice(fmpq(step), "lower")
