"""Values in which every digit is right.

A value is an int, a Fraction, a float, an mpf or text. A family is a list, indexed from 1. A function is
text such as `b -> 1/b`, or a step table {start: value}, whose value holds from its start to the next one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from typing import Any

import mpmath
from flint import arb, fmpq
from mpmath.libmp import MPZ

from slt_symbolic.elaborate import Environment
from slt_symbolic.errors import Error, ReadError
from slt_symbolic.numeric.rigorous.arguments import Arguments, called, exact_number, names_of, term_of
from slt_symbolic.numeric.rigorous.programs import Compiler, Missing, Run
from slt_symbolic.numeric.rigorous.reals import (
    Beyond,
    Failure,
    Number,
    Outside,
    Precision,
    Span,
    Unsure,
    Work,
    ball,
    shown,
    step_cost,
)
from slt_symbolic.syntax import Node, deep_recursion, nodes, parse
from slt_symbolic.syntax.places import short
from slt_symbolic.terms.core import NUMBER, TRUTH, Term, TooLarge

Expression = str | Node | Term
Values = Mapping[str, Any] | None
Foreign = Callable[[Any], Node | None] | None

MOST_DIGITS = 1_000_000
_SURPLUS = 10  # Bits that a result has beyond its digits,
_GUARD = 24  # and those that the first attempt has beyond that.
_MOST_CANCELLED = 1 << 17
_MOST_CANCELLED_IN_LIMITS = 1 << 11
_STEPS = 4_000_000
_EXACT = (fmpq, bool)
_SHALLOW = 50  # A term of no more symbols needs no room on the stack.


class Undefined(Error):
    """The expression has no value."""


class Uncertain(Error):
    """The digits could not be certified. `enclosure` is the best pair of bounds that was found, or None."""

    enclosure: tuple[Any, Any] | None = None


@deep_recursion()
def _core_term(
    written: object, sort: str, environment: Environment, functions: Collection[str] | None
) -> Term:
    """Unless the functions are known, every unknown name before a round bracket is one."""
    if isinstance(written, Node):
        return term_of(
            written, sort, environment, called(written, environment) if functions is None else functions
        )
    if not isinstance(written, Term) or written.sort != sort:
        raise Error(f"an expression is text or a term for a number, not `{short(written)}`")
    return written


class Evaluator:
    """An expression that has been read once. Call it with the values by name to get an `mpmath.mpf`."""

    def __init__(
        self,
        expression: Expression,
        digits: int = 15,
        *,
        environment: Environment | None = None,
        foreign: Foreign = None,
        functions: Collection[str] | None = None,
        sort: str = NUMBER,
    ) -> None:
        if (
            isinstance(digits, bool)
            or not isinstance(digits, int | Integral)
            or not 1 <= digits <= MOST_DIGITS
        ):
            raise Error(f"the number of digits must be an integer from 1 to {MOST_DIGITS:,}")
        self.digits = int(digits)
        self._bits = math.ceil(self.digits * math.log2(10)) + _SURPLUS
        self._steps = _STEPS * step_cost(self._bits + _GUARD)
        self._environment = environment or Environment()
        self._foreign = foreign
        self._written = parse(expression) if isinstance(expression, str) else expression
        self._term = _core_term(self._written, sort, self._environment, functions)
        self._names = names_of(self._term)
        compiler = Compiler()
        try:
            with deep_recursion():
                self._program = compiler.program(self._term)
        except TooLarge as error:
            raise Error(str(error)) from None
        self._has_limits = compiler.has_limits
        self._is_plain = self._term.size <= _SHALLOW and not compiler.has_calls
        self._is_plain &= all(each == NUMBER for each in self._names.values())

    def __repr__(self) -> str:
        return f"<evaluator of {short(self._written)} to {self.digits} digits>"

    def __call__(self, /, *unnamed: Any, **values: Any) -> Any:
        if unnamed:
            raise Error(f"give the values by name: {short(', '.join(f'{name}=...' for name in self._names))}")
        return self._result(values, _middle)

    def enclose(self, /, **values: Any) -> tuple[Any, Any]:
        """Two `mpmath.mpf` that surely hold the value between them, and agree to the digits."""
        return self._result(values, _bounds)  # type: ignore[no-any-return]

    def _result(self, given: Mapping[str, Any], finish: Callable[[Any], Any]) -> Any:
        if self._is_plain:
            exact = {}
            for name in self._names:
                exact[name] = exact_number(given.get(name))
                if exact[name] is None:
                    break
            else:
                return self._refined(exact, self._has_limits, finish)
        with deep_recursion():
            if isinstance(self._written, Node) and any(name not in given for name in self._names):
                term_of(self._written, self._term.sort, self._environment, given)  # A misspelt function.
            arguments = Arguments(given, self._environment, self._foreign)
            arguments.read(self._names)
            return self._refined(arguments.values, self._has_limits or arguments.has_limits, finish)

    def _refined(self, values: Mapping[str, Any], has_limits: bool, finish: Callable[[Any], Any]) -> Any:
        """Raise the precision until the enclosure is narrow enough."""
        first = precision = self._bits + _GUARD
        last = 2 * first + (_MOST_CANCELLED_IN_LIMITS if has_limits else _MOST_CANCELLED)
        work = Work(self._steps)
        best: Number = None
        while True:
            failure: Failure | None = None
            following = 4 * precision
            with Precision(precision):
                try:
                    value = self._program(Run(values, work), {})
                except Outside as outside:
                    raise self._undefined(outside) from None
                except (Unsure, Beyond) as caught:
                    failure = caught
                except RecursionError:
                    failure = Beyond("it is nested too deeply")
                else:
                    if (
                        value.rel_accuracy_bits() >= self._bits
                        if type(value) is arb
                        else type(value) in _EXACT
                    ):
                        return finish(value)
                    if value is not None and (enclosure := ball(value)).is_finite():
                        accuracy = enclosure.rel_accuracy_bits()
                        if accuracy >= self._bits:
                            return finish(value)
                        if best is None or enclosure.rad() < ball(best).rad():
                            best = value
                        if accuracy > 2:
                            following = precision + max(self._bits - accuracy + _GUARD, precision // 4)
                if precision >= last or isinstance(failure, Beyond):
                    if best is not None and ball(best).rel_accuracy_bits() >= self._bits - _SURPLUS + 2:
                        return finish(best)
                    raise self._uncertain(failure, best)
            precision = min(following, last)

    def _undefined(self, failure: Outside) -> Error:
        if isinstance(failure, Missing):
            return ReadError(failure.reason)
        return Undefined(f"`{short(failure.subject)}` is undefined{_point(failure)}: {failure.reason}")

    def _uncertain(self, failure: Failure | None, best: Number) -> Uncertain:
        if best is not None and ball(best).contains(0):
            within = shown(ball(best).abs_upper())
            cause = f"it lies within {within} of 0, and could not be told from 0"
        elif best is not None:
            reached = int(max(0, ball(best).rel_accuracy_bits() - 3) / math.log2(10))
            cause = f"it is {shown(best)}" + (f", so ask for at most {reached}" if reached else "")
        elif failure:
            cause = f"in `{short(failure.subject or self._written)}`{_point(failure)}, {failure.reason}"
        else:
            cause = "it is too large to be enclosed"
        error = Uncertain(f"{self.digits} digits of `{short(self._written)}` could not be certified: {cause}")
        error.enclosure = None if best is None else _bounds(best)
        return error


def _point(failure: Failure) -> str:
    values = ", ".join(f"{name} = {shown(value)}" for name, value in failure.point.items())
    return f" at {values}" if values else ""


def _mpf(end: arb) -> Any:
    """A ball of radius 0 as it is. Calling `mpf` would round it to the user's precision."""
    mantissa, exponent = end.man_exp()
    # flint's mantissa is odd or 0, as mpmath wants it.
    digits = MPZ(int(mantissa))
    return mpmath.mp.make_mpf((1 if digits < 0 else 0, abs(digits), int(exponent), digits.bit_length()))


def _as_ball(value: Number) -> arb:
    """A binary fraction stays exact, however long."""
    if type(value) is fmpq and value.q & (value.q - 1) == 0:
        return arb((value.p, 1 - value.q.bit_length()))
    return ball(value)


def _bounds(value: Number) -> tuple[Any, Any]:
    lower, upper = map(_as_ball, value[:2] if type(value) is Span else (value, value))
    return _mpf(lower if lower.is_exact() else lower.lower()), _mpf(
        upper if upper.is_exact() else upper.upper()
    )


def _middle(value: Number) -> Any:
    if type(value) is arb:
        return _mpf(value.mid())
    if type(value) is Span:
        lower, upper = map(ball, value[:2])
        return _mpf(((lower + upper) / 2).mid())
    return _mpf(_as_ball(value).mid())


def _values(values: Values) -> Mapping[str, Any]:
    if values is not None and not isinstance(values, Mapping):
        raise Error(f"the values are a mapping from names, such as {{'n': 100}}, not `{short(values)}`")
    return {str(name): value for name, value in (values or {}).items()}


def evaluator(
    expression: Expression,
    digits: int = 15,
    *,
    environment: Environment | None = None,
    foreign: Foreign = None,
) -> Evaluator:
    """`evaluate` as a function of the values, by name."""
    return Evaluator(expression, digits, environment=environment, foreign=foreign)


def evaluate(
    expression: Expression,
    values: Values = None,
    digits: int = 15,
    *,
    environment: Environment | None = None,
    foreign: Foreign = None,
) -> Any:
    """The value as an `mpmath.mpf`, with a relative error below 10^-digits."""
    given = _values(values)
    return Evaluator(expression, digits, environment=environment, foreign=foreign, functions=given)(**given)


def enclose(
    expression: Expression,
    values: Values = None,
    digits: int = 15,
    *,
    environment: Environment | None = None,
    foreign: Foreign = None,
) -> tuple[Any, Any]:
    """Two `mpmath.mpf` that surely hold the value between them, and agree to `digits` digits."""
    given = _values(values)
    ready = Evaluator(expression, digits, environment=environment, foreign=foreign, functions=given)
    return ready.enclose(**given)


def holds(
    formula: Expression, values: Values = None, *, environment: Environment | None = None
) -> bool | None:
    """Whether a formula is defined and true at the values. None if that could not be told."""
    given = _values(values)
    ready = Evaluator(formula, environment=environment, functions=given, sort=TRUTH)
    try:
        return ready._result(given, bool)  # type: ignore[no-any-return]
    except Undefined:
        return False
    except Uncertain:
        return None


def is_elementary(node: Node) -> bool:
    """Whether an expression uses built-in functions alone, and so needs no environment."""
    over_spaces = nodes.Average | nodes.WithProbability | nodes.Tuples
    return not called(node, Environment()) and not any(
        isinstance(part, over_spaces) for part in nodes.walk(node)
    )
