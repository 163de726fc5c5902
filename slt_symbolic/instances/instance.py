"""One point. Each entry of a table gets its value when evaluation first asks for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, TypeAlias

from flint import fmpq

from slt_symbolic.instances.choices import Choice, Range, Reach, propose, propose_size
from slt_symbolic.instances.clauses import Clause, Constraint
from slt_symbolic.instances.plan import Plan
from slt_symbolic.kernel.intervals import NOUGHT
from slt_symbolic.kernel.ranges import guard
from slt_symbolic.numeric.balls import Undefined, Unsure, Value, sign
from slt_symbolic.numeric.machine import Locals, Machine
from slt_symbolic.numeric.rationals import LONGEST_BITS, rational, rounded
from slt_symbolic.terms.core import NUMBER, TRUTH, Sort, Term

# An argument as the key of a table: an int, an fmpq, a bool, or for a function its values at `PROBES`.
Key: TypeAlias = Any
Cell: TypeAlias = tuple[Term, tuple[Key, ...]]  # A variable, and the arguments of one of its entries.

PROBES = (1, 2, 3, 4)
_CELL_WORK = 22
_PAIRS = [(fmpq(a), fmpq(b)) for a, b in ((0, 1), (1, 0), (-1, 1), (1, -1), (1, 2))]


class NoRoom(Exception):
    """The givens leave no value to a variable, after the values of those before it."""


def _key(sort: Sort, value: Any) -> Key:
    if isinstance(sort, tuple):
        if sort[0] != NUMBER:
            raise Unsure
        return tuple([_key(sort[1], value(fmpq(k))) for k in PROBES])
    if sort == TRUTH:
        return value
    if type(value) is not fmpq:
        raise Unsure
    return int(value.p) if value.q == 1 else value


class Instance:
    """The values that follow from some choices, with the others drawn at random.

    It aims to meet the givens, and only evaluating them tells whether it does.
    """

    def __init__(
        self,
        plan: Plan,
        machine: Machine,
        random: Random,
        reach: Reach,
        choices: Mapping[Cell, Choice] | None = None,
    ) -> None:
        self.plan = plan
        self.reach = reach
        self.values: dict[Cell, Any] = {}
        self.choices: dict[Cell, Choice] = {}  # Of the cells that no equation fixes.
        self.forms: dict[Term, Term] = {}  # For a number that is not rational: a term in other variables.
        self.integers: set[Cell] = set()
        self._machine = machine
        self._random = random
        self._wanted = choices or {}
        self._started: set[Cell] = set()
        self._patterns: dict[Term, tuple[float, tuple[fmpq, fmpq], dict[object, int]]] = {}

    def enter(self, work: int) -> None:
        """Move the machine to this point, and give the numbers their values."""
        self._machine.move(lambda name: self._entry(name, name.sort, (), ()), work)
        for name in self.plan.order:
            if not isinstance(name.sort, tuple):
                self._entry(name, name.sort, (), ())

    def sizes(self) -> list[fmpq]:
        """The values of the numbers that say how large the tables are, in the same order under every plan."""
        names = self.plan.statement.variables if self.plan.has_tables else ()
        return [rational(self.values[name, ()]) for name in names if name in self.plan.sizes]

    def _entry(self, name: Term, sort: Sort, keys: tuple[Key, ...], arguments: tuple[Any, ...]) -> Any:
        if isinstance(sort, tuple):
            return lambda x: self._entry(name, sort[1], (*keys, _key(sort[0], x)), (*arguments, x))
        cell = (name, keys)
        value = self.values.get(cell)
        if value is None:
            if cell in self._started:
                raise Unsure  # Its own bounds ask for it.
            self._started.add(cell)
            self._machine.spend(_CELL_WORK)
            value = self._truth(cell) if sort == TRUTH else self._number(cell, self._range(cell, arguments))
            self.values[cell] = value
        return value

    def _truth(self, cell: Cell) -> bool:
        self.choices[cell] = self._wanted.get(cell) or Choice(fmpq(self._random.getrandbits(1)))
        return bool(self.choices[cell].offset > 0)

    def _number(self, cell: Cell, space: Range) -> Value:
        if space.options is not None:
            return self._option(cell, space, space.options)
        if space.whole:
            self.integers.add(cell)
        choice = self._wanted.get(cell)
        value = self._realised(cell, space, choice) if choice else None
        if type(value) is fmpq and value not in space:
            choice = space.nearest(value)
            value = self._realised(cell, space, choice)
        for attempt in range(8):
            if choice and value is not None and (type(value) is not fmpq or value in space):
                self.choices[cell] = choice
                return value
            self._machine.spend(8)
            self.forms.pop(cell[0], None)
            choice = self._proposal(cell, space, attempt == 0)
            value = self._realised(cell, space, choice)
        raise NoRoom

    def _proposal(self, cell: Cell, space: Range, first: bool) -> Choice:
        name, keys = cell
        reach = self.reach
        patterned = self._patterned(cell, space) if keys and first and not space.fitted else None
        if patterned:
            return patterned
        if name in self.plan.sizes and space.whole:
            if self.plan.has_tables:
                return propose_size(self._random, reach, space)
            reach = reach if self._random.random() < 0.2 else min(reach, Reach.MODERATE)
        elif reach > Reach.MODERATE and self._random.random() < 0.4:
            reach = self._random.choice((Reach.SIMPLEST, Reach.SIMPLE, Reach.MODERATE))
        landmarks = self.plan.landmarks(name) if self.plan.uses_landmarks and not keys else []
        return propose(self._random, reach, space, landmarks)

    def _patterned(self, cell: Cell, space: Range) -> Choice | None:
        """The extreme cases of inequalities are regular: even laws, two values, equal rows."""
        name, keys = cell
        if name not in self._patterns:
            pair = self._random.choice(_PAIRS)
            self._patterns[name] = (self._random.random(), pair, {})
        luck, pair, columns = self._patterns[name]
        if space.hints:
            return Choice(space.hints[0]) if luck < 0.5 else None
        if luck > 0.6:
            return None
        column = keys[-1:] if luck < 0.2 else keys
        if column not in columns:
            columns[column] = self._random.getrandbits(1) if columns else 0
            if len(columns) == 2 and luck < 0.45:
                columns[column] = 1
        if space.lower is not None and space.upper is not None:
            return Choice(NOUGHT, ("lower", "upper")[columns[column]])
        return Choice(pair[columns[column]])

    def _option(self, cell: Cell, space: Range, options: list[tuple[Value, Term | None]]) -> Value:
        allowed = [option for option in options if rational(option[0]) in space] or options
        position = 0
        if len(allowed) > 1:
            wanted = self._wanted.get(cell)
            matches = [
                k for k, (value, _) in enumerate(allowed) if wanted and rational(value) == wanted.offset
            ]
            position = matches[0] if matches else self._random.randrange(len(allowed))
            self.choices[cell] = Choice(rational(allowed[position][0]))
        value, form = allowed[position]
        if type(value) is not fmpq and form is not None and not cell[1]:
            self.forms[cell[0]] = form
        return value

    def _realised(self, cell: Cell, space: Range, choice: Choice) -> Value | None:
        offset, anchor = choice
        if anchor is None:
            value = rounded(offset) if space.whole else offset
        elif isinstance(anchor, str):
            end = space.lower if anchor == "lower" else space.upper
            if end is None:
                return None
            value = space.shifted(end, offset)
        else:
            try:
                base = self._machine.value(anchor)
                near = rational(base)
            except (Undefined, Unsure):
                return None
            if type(base) is not fmpq and offset == 0 and not space.whole:
                self.forms[cell[0]] = anchor
                return base
            value = space.shifted(near, offset)
        return value if value.height_bits() <= LONGEST_BITS else None

    def _range(self, cell: Cell, arguments: tuple[Any, ...]) -> Range:
        space = Range()
        for constraint in self.plan.constraints.get(cell[0], ()):
            try:
                for bound in self._uses(constraint, cell, arguments):
                    self._impose(space, constraint, bound)
            except (Undefined, Unsure):
                continue  # Evaluating the givens will show whether that matters.
        space.close()
        if space.options is None and None not in (space.lower, space.upper) and space.upper < space.lower:  # type: ignore[operator]
            raise NoRoom
        return space

    def _uses(self, constraint: Constraint, cell: Cell, arguments: tuple[Any, ...]) -> Iterator[Locals]:
        """The values of a clause's parameters at which it speaks of this cell."""
        clause = constraint.clause
        pairs = zip(constraint.arguments, arguments, strict=True)
        fixed = {term: value for term, value in pairs if term in clause.parameters}
        for bound in self._cases(clause, 0, fixed):
            keys = (_key(term.sort, self._machine.value(term, bound)) for term in constraint.arguments)
            if tuple(keys) == cell[1]:
                yield bound

    def _cases(self, clause: Clause, start: int, bound: Locals) -> Iterator[Locals]:
        for k in range(start, len(clause.conditions)):
            condition = clause.conditions[k]
            missing = [name for name in clause.parameters if name in condition.free and name not in bound]
            if missing:
                found = guard(condition)
                if found and missing == [found[0]] and not any(found[0] in end.free for end in found[1:]):
                    lower, upper = (self._machine.value(end, bound) for end in found[1:])
                    for index in self._machine.indices(lower, upper, 4):
                        yield from self._cases(clause, k, {**bound, found[0]: index})
                return
            if not self._machine.value(condition, bound):
                return
        if all(name in bound or name not in clause.atom.free for name in clause.parameters):
            yield bound

    def _impose(self, space: Range, constraint: Constraint, bound: Locals) -> None:
        value = self._machine.value
        self._machine.spend(5)
        if constraint.kind == "integer":
            space.whole = True
        elif constraint.kind == "hint":
            space.hints += [rational(value(root.place, bound)) for root in constraint.roots]
        elif constraint.kind == "eq":
            options = [(value(root.place, bound), None if bound else root.place) for root in constraint.roots]
            if space.options is None or len(options) < len(space.options):
                space.options = options
        else:
            for place, slope, outer in constraint.roots:
                direction = sign(value(slope, bound))
                if direction and (outer is None or value(outer, bound) > NOUGHT):
                    space.narrow(value(place, bound), direction < 0, constraint.kind == "lt")
                    if len(bound) > len(constraint.arguments):
                        space.fitted = "lower" if direction < 0 else "upper"
