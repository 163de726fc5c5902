"""Values in which every digit is right.

A value is an int, a Fraction, a float, an mpf or text. A family is a list, indexed from 1. A function is
text such as `b -> 1/b`, or a step table {start: value}, whose value holds from its start to the next one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import mpmath
from flint import fmpq

from slt_symbolic import elaborate
from slt_symbolic.elaborate import Environment
from slt_symbolic.errors import Error
from slt_symbolic.kernel import evaluation
from slt_symbolic.syntax import Node
from slt_symbolic.terms import build
from slt_symbolic.terms.binding import bind, substitute, variables
from slt_symbolic.terms.core import NUMBER, TRUTH, Term

Expression = str | Node | Term
Values = Mapping[str, Any] | None


class Undefined(Error):
    """The expression has no value."""


class Uncertain(Error):
    """The digits could not be certified."""


def _value(value: Any) -> Term:
    if isinstance(value, str | Node | Term):
        return value if isinstance(value, Term) else elaborate.term(value)
    if isinstance(value, Mapping | list | tuple):
        x, body = build.variable("%x"), build.ZERO
        steps = value.items() if isinstance(value, Mapping) else enumerate(value, 1)
        for start, entry in sorted(steps, key=lambda step: Fraction(step[0])):
            body = build.node("if", build.le(_value(start), x), _value(entry), body)
        return bind("lambda", x, body)
    if isinstance(value, mpmath.mpf):
        return build.number(fmpq(*map(int, mpmath.libmp.to_rational(value._mpf_))))
    return build.number(fmpq(*value.as_integer_ratio()))


def _closed(expression: Expression, sort: str, values: Values, environment: Environment | None) -> Term:
    term = (
        expression
        if isinstance(expression, Term)
        else elaborate.term(expression, sort, environment=environment)
    )
    names = {name.data[0]: name for name in variables(term)}
    if missing := [name for name in names if name not in (values or {})]:
        raise Error(f"no value for {', '.join(missing)}")
    return substitute(term, {variable: _value((values or {})[name]) for name, variable in names.items()})


def holds(
    formula: Expression, values: Values = None, *, environment: Environment | None = None
) -> bool | None:
    """Whether a formula is defined and true at the values. None if that could not be told."""
    term = _closed(formula, TRUTH, values, environment)
    return evaluation.truth(build.both(build.defined(term), term), 256)


def enclose(
    expression: Expression, values: Values = None, digits: int = 15, *, environment: Environment | None = None
) -> tuple[Any, Any]:
    """Two `mpmath.mpf` that surely hold the value between them, and agree to `digits` digits."""
    term = _closed(expression, NUMBER, values, environment)
    bits = 4 * digits + 30
    if evaluation.truth(build.defined(term), bits) is False:
        raise Undefined(f"`{term}` is undefined")
    for precision in (bits, 2 * bits, 8 * bits):
        lower, upper = evaluation.enclosure(term, precision) or (None, None)
        if lower is not None and upper is not None and (upper - lower) * 10 ** (digits + 1) <= abs(lower):
            below, above = (
                mpmath.mp.make_mpf(mpmath.libmp.from_rational(int(end.p), int(end.q), bits, side))
                for end, side in ((lower, "f"), (upper, "c"))
            )
            return below, above
    raise Uncertain(f"{digits} digits of `{term}` could not be certified")


def evaluate(
    expression: Expression, values: Values = None, digits: int = 15, *, environment: Environment | None = None
) -> Any:
    """The value as an `mpmath.mpf`, right to `digits` digits."""
    return enclose(expression, values, digits, environment=environment)[0]


def evaluator(
    expression: Expression, digits: int = 15, *, environment: Environment | None = None
) -> Callable[..., Any]:
    """`evaluate` as a function of the values, by name."""
    return lambda **values: evaluate(expression, values, digits, environment=environment)
