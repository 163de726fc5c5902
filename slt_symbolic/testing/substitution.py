"""A theorem's own statement, at an instance that the caller built."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from slt_symbolic.derivation import Theorem
from slt_symbolic.elaborate import Heading
from slt_symbolic.errors import Error
from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.numeric.balls import Undefined, Unsure, Value
from slt_symbolic.numeric.machine import Machine, TooCostly
from slt_symbolic.numeric.rationals import decimal
from slt_symbolic.search.witnesses.trials import PRECISION, plain
from slt_symbolic.syntax import deep_recursion
from slt_symbolic.syntax.places import nearest, short
from slt_symbolic.terms.core import NUMBER, RELATIONS, TRUTH, Sort
from slt_symbolic.testing import statements, triviality, wording
from slt_symbolic.testing.sampling import fraction

_WORK = 20_000_000
_LONGEST_SAMPLE = 64
_STRICT = ("lt", "ne")


@dataclass(frozen=True)
class Sides:
    """The smaller and the larger side of a claim, or of its last comparison: exact where rational."""

    left: Fraction | float
    right: Fraction | float
    ratio: float  # 1 where the claim is tight, and 0 where that means nothing. For `hypothesis.target`.


@deep_recursion()
def assert_instance(theorem: str | Theorem, /, **values: Any) -> Sides:
    """Raise `AssertionError` if a theorem (`ID` or `FILE::ID`) fails at these values of its variables.

    A family is a list, whose first item has the index 1, a dict, or a function. A sample arrives as a tuple.
    Values that do not meet the givens are an `slt.Error`, since they would test nothing.
    """
    __tracebackhide__ = True
    heading = theorem.heading if isinstance(theorem, Theorem) else statements.heading(str(theorem))
    if heading is None:
        raise Error("this entry has no formula to test")
    known = _by_variable(heading, values)
    machine = Machine()
    with working_precision(2 * PRECISION):
        machine.move(lambda name: known[name.data[0]] if name.op == "variable" else _refuse(name), _WORK)
        try:
            for given, formula in zip(heading.givens, heading.statement.givens, strict=True):
                if not _holds(machine, plain(formula)):
                    raise Error(f"these values do not meet the given `{given.text}` of {heading.id}")
            machine.compared, machine.tied = [], False
            holds = _holds(machine, heading.claim)
        except TooCostly:
            raise Error(
                f"this instance of {heading.id} is too large to enumerate: take a smaller one"
            ) from None
        except Unsure:
            raise Error(f"{heading.id} cannot be evaluated closely enough at these values") from None
        op, left, right = machine.compared[-1] if machine.compared else ("eq", fmpq(0), fmpq(0))
        if holds is None or not (holds or (op in _STRICT and _overlap(left, right))):
            sides = (decimal(left, 9), decimal(right, 9)) if holds is not None and machine.compared else None
            shown = {name: _text(value) for name, value in values.items()}
            place = wording.counterexample(shown, sides, "the claim" if holds is None else None)
            raise AssertionError(f"{heading.id} fails: {heading.claim_text}\n  {place}")
        is_confidence = heading.claim.op in RELATIONS and triviality.is_confidence(heading.claim)
        ratio = triviality.ratio(op, *((1 - right, 1 - left) if is_confidence else (left, right)))
        return Sides(_plain(left), _plain(right), ratio or 0.0)


def _overlap(left: Value, right: Value) -> bool:
    """Then the failure may be one of rounding."""
    return arb in (type(left), type(right)) and arb(left).overlaps(arb(right))


def _refuse(quantity: object) -> None:
    raise Error(f"`{quantity}` is an opaque quantity, which has no instances: give it a `define`")


def _holds(machine: Machine, formula: Any) -> bool | None:
    try:
        return bool(machine.value(formula))
    except Undefined:
        return None


def _by_variable(heading: Heading, values: Mapping[str, Any]) -> dict[str, Any]:
    sorts = {name.data[0]: name.sort for name in heading.statement.variables}
    if strays := [name for name in values if name not in sorts]:
        raise Error(f"{heading.id} has no variable `{short(strays[0])}`{nearest(strays[0], sorts)}")
    if missing := [name for name in sorts if name not in values]:
        raise Error(f"{heading.id} also needs a value for {', '.join(missing)}")
    return {name: _inward(name, sort, values[name]) for name, sort in sorts.items()}


def _inward(name: str, sort: Sort, value: Any) -> Any:
    """A caller's value as the machine wants it. None stands for an entry outside the table, which is 0."""
    if isinstance(sort, tuple):
        if not (value is None or callable(value) or isinstance(value, Mapping | list | tuple)):
            raise Error(f"`{name}` is a family: give a list, a dict or a function, not `{short(value)}`")
        return lambda index: _inward(name, sort[1], _entry(value, _outward(sort[0], index)))
    if sort == TRUTH:
        return bool(value)
    try:
        return fmpq(*Fraction(0 if value is None else value).as_integer_ratio())
    except (TypeError, ValueError, OverflowError, ZeroDivisionError):
        raise Error(
            f"`{name}` needs an int, a Fraction, a float or a decimal, not `{short(value)}`"
        ) from None


def _entry(table: Any, index: Any) -> Any:
    if isinstance(table, Mapping):
        return table.get(index)
    if isinstance(table, Sequence):
        return table[index - 1] if type(index) is int and 1 <= index <= len(table) else None
    return None if table is None else table(index)


def _outward(sort: Sort, value: Any) -> Any:
    """An argument as the caller wants it. A tuple of the language ends at its first 0."""
    if isinstance(sort, tuple):
        items: list[Any] = []
        while len(items) < _LONGEST_SAMPLE and (item := _outward(sort[1], value(fmpq(len(items) + 1)))):
            items.append(item)
        return tuple(items)
    exact = _plain(value) if sort == NUMBER else value
    return int(exact) if isinstance(exact, Fraction) and exact.denominator == 1 else exact


def _plain(value: Value) -> Fraction | float:
    return fraction(value) if type(value) is fmpq else float(value)


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_text(entry)}" for key, entry in value.items()) + "}"
    return "<function>" if callable(value) else str(value)
