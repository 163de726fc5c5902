"""Instances from a fixed list of small numbers, which a property tester can draw, shrink and steer."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from flint import fmpq

from slt_symbolic.instances import shapes
from slt_symbolic.instances.choices import SIMPLE, Choice, Range, Reach
from slt_symbolic.instances.instance import Cell, Instance, Key
from slt_symbolic.instances.plan import Plan
from slt_symbolic.kernel.intervals import NOUGHT
from slt_symbolic.numeric.balls import Value
from slt_symbolic.numeric.machine import Machine
from slt_symbolic.terms.core import Term

NOTCHES = 100
REGULAR = 70  # From this style of the theme on, the sizes agree and every table has a shape.
_LENGTHS = (1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8)
_COMMON_LENGTHS = (2, 3, 3, 4, 5)
_VARIANTS = 8


class Dial(NamedTuple):
    """Two numbers below `NOTCHES`: how to choose, and how much. Zeros give the simplest value."""

    style: int
    amount: int

    def among(self, count: int) -> int:
        return self.amount * count // NOTCHES


class Recipe(NamedTuple):
    theme: Dial
    order: int  # Which plan to follow.
    dials: tuple[Dial, ...]  # One for each variable.

    @property
    def variant(self) -> int:
        return 0 if self.order < 0.7 * NOTCHES else self.order % _VARIANTS


def random_recipe(random: Random, variables: int) -> Recipe:
    theme, *dials = [Dial(*random.choices(range(NOTCHES), k=2)) for _ in range(variables + 1)]
    return Recipe(theme, random.randrange(NOTCHES), tuple(dials))


class Cooked(Instance):
    """The instance of a recipe. Turning one variable's dial leaves the choices for the others alone."""

    def __init__(self, plan: Plan, machine: Machine, theme: Dial, dials: Mapping[Term, Dial]) -> None:
        super().__init__(plan, machine, Random(0), Reach.SIMPLE)
        self._theme = theme
        self._regular = plan.has_tables and theme.style >= REGULAR
        self._dials = dials
        self._dice = {name: Random(str((k, dial, theme))) for k, (name, dial) in enumerate(dials.items())}

    def _truth(self, cell: Cell) -> bool:
        name, keys = cell
        shape = self._shape(self._dials[name], keys) if keys else None
        level = shape(keys) if shape else self._dice[name].random() < 0.5
        self.choices[cell] = Choice(fmpq(int(level)))
        return level > 0

    def _number(self, cell: Cell, space: Range) -> Value:
        name, keys = cell
        self._random = self._dice[name]
        style = self._dials[name].style
        if keys:
            self.reach = Reach.SIMPLE if style < 30 else Reach.MODERATE
        elif self.plan.has_tables:
            self.reach = Reach.MODERATE if style < 90 else Reach.WIDE
        else:
            self.reach = Reach.MODERATE if style < 65 else Reach.WIDE if style < 85 else Reach.EXTREME
        return super()._number(cell, space)

    def _proposal(self, cell: Cell, space: Range, first: bool) -> Choice:
        name, keys = cell
        dial = self._dials[name]
        choice = None
        if first and space.fitted and (dial.style < 75 or self._regular):
            choice = Choice(NOUGHT, space.fitted)
        elif first and keys:
            choice = self._entry_of_table(dial, keys, space)
        elif first and space.whole and self.plan.has_tables and name in self.plan.sizes:
            choice = self._length(name, dial, space)
        elif first:
            choice = _graded(dial, space) if self._regular else _scalar(dial, space)
        return choice or super()._proposal(cell, space, first)

    def _length(self, name: Term, dial: Dial, space: Range) -> Choice:
        if any(self._rests_on_table(each.clause.variables) for each in self.plan.constraints[name]):
            return Choice(fmpq(dial.style >= 85), "lower")  # Such as a dimension: tight at its least.
        if not self._regular:
            length = 0 if dial.style >= 96 else _LENGTHS[dial.among(len(_LENGTHS))]
        elif name in self.plan.exponents:
            length = 1 if dial.style < 55 else 2 + dial.among(2)
        else:
            length = _COMMON_LENGTHS[self._theme.among(len(_COMMON_LENGTHS))] if dial.style < 90 else 1
        return Choice(fmpq(length)) if fmpq(length) in space else space.nearest(fmpq(length))

    def _rests_on_table(self, variables: tuple[Term, ...]) -> bool:
        return any(isinstance(name.sort, tuple) for name in variables)

    def _shape(self, dial: Dial, keys: tuple[Key, ...]) -> shapes.Shape | None:
        if dial.style < 65 and not self._regular:
            return None
        if len(keys) > 1:
            return shapes.SHAPES[dial.among(len(shapes.SHAPES))]
        if isinstance(keys[0], tuple):
            return shapes.count
        return shapes.flat if dial.amount < 60 else shapes.diagonal

    def _entry_of_table(self, dial: Dial, keys: tuple[Key, ...], space: Range) -> Choice | None:
        shape = self._shape(dial, keys)
        if shape is None:
            return None
        if space.hints:
            if len(keys) == 1 or not isinstance(keys[0], tuple):
                return Choice(space.hints[0])
            shape = shapes.diagonal  # A law that depends on a sample is a learner.
        level = shape(keys)
        if space.lower is not None and space.upper is not None:
            return Choice(NOUGHT, "upper" if level else "lower")
        if space.lower is not None or space.upper is not None:
            return Choice(fmpq(level), "lower") if space.upper is None else Choice(fmpq(-level), "upper")
        signed = dial.style % 2 and shape is not shapes.flat
        return Choice(fmpq(2 * level - 1 if signed else level))


def _scalar(dial: Dial, space: Range) -> Choice | None:
    if dial.style < 18:
        simple = [value for value in SIMPLE if value in space and (value.q == 1 or not space.whole)]
        if simple:
            return Choice(simple[dial.among(len(simple))])
    if dial.style < 30:
        ends = [end for end in (space.lower, space.upper) if end is not None]
        return space.nearest(ends[dial.among(len(ends))]) if ends else Choice(NOUGHT)
    return _graded(dial, space) if dial.style < 55 else None


def _graded(dial: Dial, space: Range) -> Choice:
    """A value that moves steadily with the amount, so that a hill can be climbed."""
    share = fmpq(dial.amount, NOTCHES)
    if space.lower is not None and space.upper is not None:
        return Choice(space.lower + share * (space.upper - space.lower))
    if space.lower is None and space.upper is None:
        return Choice((2 * share - 1) * (20 if space.whole else 4))
    odds = share / (1 - share) * (10 if space.whole else 1)
    return Choice(odds, "lower") if space.upper is None else Choice(-odds, "upper")
