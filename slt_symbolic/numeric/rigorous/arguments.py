"""A caller's expression as a term, and the caller's values as rationals or programs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cmp_to_key
from numbers import Rational
from typing import Any

from flint import arb, fmpq

from slt_symbolic.elaborate import Environment
from slt_symbolic.elaborate.drafts import finish, placed
from slt_symbolic.elaborate.expressions import checked
from slt_symbolic.elaborate.scope import ARITIES, SPECIAL, Declarations, Scope
from slt_symbolic.elaborate.sorts import Unknown, described
from slt_symbolic.errors import Error
from slt_symbolic.numeric.rigorous import operations
from slt_symbolic.numeric.rigorous.programs import Compiler, Frame, Missing, Program, Run
from slt_symbolic.numeric.rigorous.reals import Number, Unsure, shown
from slt_symbolic.syntax import Node, deep_recursion, nodes, parse
from slt_symbolic.syntax.places import nearest, short
from slt_symbolic.terms.binding import bind, fresh, subterms
from slt_symbolic.terms.core import NUMBER, TRUTH, Sort, Term

_DECIMAL = re.compile(r"-?[0-9]{1,100}(\.[0-9]{1,100})?(e-?[0-9]{1,3})?|-?[0-9]{1,100}/[1-9][0-9]{0,100}")
_LONGEST_SHIFT = 1 << 14
_LARGEST_TERM = 2_000_000


def called(node: Node, environment: Environment) -> list[str]:
    """The names that are used as functions and have no meaning yet."""
    known = (ARITIES, SPECIAL, environment.definitions, environment.catalogue)
    names = [part.name for part in nodes.walk(node) if isinstance(part, nodes.Call)]
    return [name for name in names if not any(name in each for each in known)]


def term_of(node: Node, sort: Sort | None, environment: Environment, functions: Collection[str]) -> Term:
    """A name may take round brackets if it is among `functions`."""
    declared = {name for name in called(node, environment) if name in functions}
    scope = Scope(Declarations(environment, functions=declared))
    with placed(node.place):
        return finish(checked(node, sort or Unknown(), scope))


def names_of(term: Term) -> dict[str, Sort]:
    """The names that need a value, opaque quantities included."""
    if term.size > _LARGEST_TERM:
        raise Error(f"the expression has more than {_LARGEST_TERM:,} symbols when it is written out")
    opaque = [part for part in subterms(term) if part.op == "opaque"]
    return dict(sorted([part.data for part in (*term.free, *opaque)], key=lambda named: named[0]))


@dataclass
class Arguments:
    """The values of one call. `foreign` turns an object of an unknown kind into a node, or gives None."""

    given: Mapping[str, Any]
    environment: Environment
    foreign: Callable[[Any], Node | None] | None
    values: dict[str, Any] = field(default_factory=dict)
    has_limits: bool = False
    _reading: tuple[str, ...] = ()

    def read(self, names: Mapping[str, Sort]) -> None:
        if missing := [name for name in names if name not in self.given]:
            spare = [name for name in self.given if name not in names and isinstance(name, str)]
            advice = f", and none of it is named {short(', '.join(spare))}" if spare else ""
            close = nearest(spare[0], missing) if spare else ""
            raise Error(f"the expression needs a value for {short(', '.join(missing))}{advice}{close}")
        for name, sort in names.items():
            if name in self._reading:
                raise Error(f"the value of `{short(name)}` refers to `{short(name)}` itself")
            before, self._reading = self._reading, (*self._reading, name)
            self.values[name] = self._value(name, self.given[name], sort)
            self._reading = before

    def _value(self, name: str, value: Any, sort: Sort) -> Any:
        if sort == NUMBER and (exact := exact_number(value)) is not None:
            return exact
        if isinstance(value, str | Decimal):
            value = parse(str(value) if isinstance(value, str) else _decimal(name, value), name)
        if isinstance(value, nodes.Table):
            value = value.entries
        if isinstance(value, Node | Term):
            return self._expression(name, value, sort)
        if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
            listed = value.tolist()
            if type(listed) is not type(value):
                return self._value(name, listed, sort)
        if isinstance(sort, tuple) and sort[0] == NUMBER:
            if isinstance(value, list | tuple | range):
                return _family(name, [self._entry(name, each, sort[1]) for each in value])
            if isinstance(value, Mapping):
                return self._steps(name, value, sort[1])
        if sort == TRUTH and isinstance(value, bool):
            return lambda run, frame: value
        if self.foreign and (node := self.foreign(value)):
            return self._expression(name, node, sort)
        if sort == NUMBER and not isinstance(value, bool):
            return _other_number(name, value)
        raise _misfit(name, value, sort)

    def _entry(self, name: str, value: Any, sort: Sort) -> Program:
        entry = self._value(name, value, sort)
        return (lambda run, frame: entry) if type(entry) is fmpq else entry

    @deep_recursion()
    def _expression(self, name: str, value: Node | Term, sort: Sort) -> Program:
        term = value if isinstance(value, Term) else term_of(value, None, self.environment, self.given)
        if term.sort == NUMBER and sort == (NUMBER, NUMBER):
            # The one name that has no value is the function's argument.
            unknown = [each for each in term.free if each.data[0] not in self.given and each.sort == NUMBER]
            if len(unknown) > 1:
                raise Error(
                    f"the function `{short(name)}` has several names without a value: write `x -> ...`"
                )
            term = bind("lambda", unknown[0] if unknown else fresh(term), term)
        elif term.sort != sort and isinstance(value, Node):
            term = term_of(value, sort, self.environment, self.given)
        if term.sort != sort:
            raise _misfit(name, value, sort)
        self.read({each: kind for each, kind in names_of(term).items() if each not in self.values})
        compiler = Compiler()
        program = compiler.program(term)
        self.has_limits |= compiler.has_limits
        return program

    def _steps(self, name: str, table: Mapping[Any, Any], sort: Sort) -> Program:
        if not table:
            raise Error(f"the step table of `{short(name)}` is empty")
        steps = [(self._entry(name, key, NUMBER), self._entry(name, table[key], sort)) for key in table]
        return _step_function(name, steps)


def exact_number(value: Any) -> fmpq | None:
    """The rational of the commonest kinds of value."""
    kind = type(value)
    if kind is float:
        return fmpq(*value.as_integer_ratio()) if math.isfinite(value) else None
    if kind is int or kind is fmpq:
        return fmpq(value)
    if kind is str and _DECIMAL.fullmatch(value):
        value = Fraction(value)
    return fmpq(value.numerator, value.denominator) if type(value) is Fraction else None


def _not_finite(name: str, value: object) -> Error:
    return Error(f"the value of `{short(name)}` is {value}: give a finite number")


def _decimal(name: str, value: Decimal) -> str:
    if not value.is_finite():
        raise _not_finite(name, value)
    return str(value).lower()


def _other_number(name: str, value: Any) -> Any:
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if callable(value) and hasattr(value, "_mpf_"):
        raise Error(
            f"the value of `{short(name)}` is a constant of mpmath, which is rounded: write it as text"
        )
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if not mantissa and exponent:
            raise _not_finite(name, value)
        signed = -int(mantissa) if negative else int(mantissa)
        if abs(exponent) > _LONGEST_SHIFT:
            return lambda run, frame: arb((signed, exponent))
        return signed * fmpq(2) ** exponent
    if not hasattr(value, "as_integer_ratio"):
        raise _misfit(name, value, NUMBER)
    try:
        return fmpq(*map(int, value.as_integer_ratio()))
    except (OverflowError, ValueError):
        raise _not_finite(name, value) from None


def _misfit(name: str, value: object, sort: Sort) -> Error:
    if sort == NUMBER:
        advice = "give an int, a Fraction, a float, an mpf or text"
    elif sort == TRUTH:
        advice = "give True or False"
    else:
        advice = "give a list, a step table {start: value}, or text such as `x -> 1/x`"
    found = f"of the type `{short(type(value).__name__)}`"
    return Error(f"`{short(name)}` is used as {described(sort)}, but its value is {found}: {advice}")


def _family(name: str, entries: list[Program]) -> Program:
    def family(run: Run, frame: Frame) -> Any:
        def member(index: Number) -> Any:
            position = operations.whole(index, "an integer index")
            if not 1 <= position <= len(entries):
                size = f"its {len(entries)} entries are counted from 1"
                raise Missing(f"the list `{short(name)}` has no entry {shown(index)}: {size}")
            return entries[position - 1](run, {})

        return member

    return family


def _step_function(name: str, table: list[tuple[Program, Program]]) -> Program:
    def earlier(a: tuple[Number, Any], b: tuple[Number, Any]) -> int:
        least, greatest = operations.order(a[0], b[0])
        if least <= 0 <= greatest:
            raise Error(f"two steps of `{short(name)}` start at {shown(a[0])}: keep one of them")
        return least

    def function(run: Run, frame: Frame) -> Any:
        steps = sorted([(start(run, {}), value(run, {})) for start, value in table], key=cmp_to_key(earlier))

        def among(first: int, last: int, place: Number) -> Any:
            """The value at a place that lies in one of these steps. Step -1 is what comes before them all."""
            if first == last:
                if first < 0:
                    begins = f"its first step starts at {shown(steps[0][0])}"
                    raise Missing(f"the step table `{short(name)}` has no value at {shown(place)}: {begins}")
                return steps[first][1]
            middle = (first + last + 1) // 2
            reached = operations.compare("le", steps[middle][0], place)
            if reached is not None:
                return among(middle, last, place) if reached else among(first, middle - 1, place)
            if callable(steps[middle][1]) or type(steps[middle][1]) is bool or middle == 0:
                raise Unsure(f"the step of `{short(name)}` could not be told")
            return operations.either(among(first, middle - 1, place), among(middle, last, place))

        return lambda place: among(-1, len(steps) - 1, place)

    return function
