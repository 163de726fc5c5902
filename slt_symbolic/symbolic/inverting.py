"""Guesses at the value of a name at which two sides meet. Nothing here is believed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sympy

from slt_symbolic import bridge
from slt_symbolic.bridge.functions import binom_cdf, binom_inv, kl, kl_inv, kl_inv_lower
from slt_symbolic.errors import ReadError
from slt_symbolic.syntax.nodes import Node


class Guess(NamedTuple):
    value: Node
    step: Node | None = None  # An inequality from which the proof may start.


def guesses(left: Node, right: Node, name: str) -> Iterator[Guess]:
    with suppress(ReadError):  # SymPy has nothing for some terms, and then there is no guess.
        sides, unknown = [bridge.to_sympy(left), bridge.to_sympy(right)], sympy.Symbol(name)
        sides.sort(key=lambda side: not side.has(unknown))
        if sides[1].has(unknown):
            sides = [sides[0] - sides[1], sympy.Integer(0)]
        for root in _roots(sides[0], sides[1], unknown):
            with suppress(ReadError):
                yield Guess(*map(bridge.from_sympy, root if isinstance(root, tuple) else [root]))


def _roots(left: Any, right: Any, x: Any) -> Iterator[Any]:
    """Undo the outermost operation, for as long as x is in only one of its operands."""
    if left == x:
        yield right
        return
    places = [place for place, argument in enumerate(left.args) if argument.has(x)]
    if left.is_Add or left.is_Mul:
        rest, inner = left.as_independent(x)
        if inner != left:
            yield from _roots(inner, _turned(right - rest if left.is_Add else right / rest), x)
            return
    if len(places) != 1:
        yield from _past_logarithm(left - right, x)
        yield from _quadratic(left - right, x)
        return
    for value in _undone(left, places[0], right):
        yield from _roots(left.args[places[0]], value, x)


def _undone(call: Any, place: int, value: Any) -> list[Any]:
    first = call.args[0]
    if call.is_Pow and place == 1:
        return [_turned(sympy.log(value) / sympy.log(first))]
    if call.is_Pow:
        power = abs(call.exp) if call.exp.is_number else call.exp
        value = value if power == call.exp else 1 / value
        if power == 2:  # SymPy would split the root into several.
            root = sympy.sqrt(value) if value.is_Rational else sympy.sqrt(value, evaluate=False)
            return [root, -root]
        return [value ** (1 / power), *([-(value ** (1 / power))] if power.is_even else [])]
    inverses: dict[tuple[Any, int], Callable[[], list[Any]]] = {
        (sympy.exp, 0): lambda: [sympy.log(value)],
        (sympy.log, 0): lambda: [sympy.exp(value)],
        (sympy.Abs, 0): lambda: [value, -value],
        (kl_inv, 1): lambda: [kl(first, value)],
        (kl_inv_lower, 1): lambda: [kl(first, value)],
        (kl, 1): lambda: [kl_inv(first, value), kl_inv_lower(first, value)],
        (binom_cdf, 2): lambda: [binom_inv(*call.args[:2], value)],
        (binom_inv, 2): lambda: [binom_cdf(*call.args[:2], value)],
        **{(kind, place): lambda: [value] for kind in (sympy.Min, sympy.Max)},
    }
    return inverses.get((call.func, place), list)()


def _turned(value: Any) -> Any:
    """`-log(delta/2)` as people write it: `log(2/delta)`."""
    logarithms = [factor for factor in sympy.Mul.make_args(value) if isinstance(factor, sympy.log)]
    if not logarithms or not value.could_extract_minus_sign():
        return value
    return -value / logarithms[0] * sympy.log(1 / logarithms[0].args[0])


def _past_logarithm(difference: Any, x: Any) -> Iterator[tuple[Any, Any]]:
    """A value from which x >= slope*log(k*x) + rest, with the tangent of log at 2*slope*k that shows it."""
    calls = [call for call in difference.atoms(sympy.log) if call.has(x)]
    if len(calls) != 1 or (k := calls[0].args[0] / x).has(x):
        return
    logarithm = sympy.Dummy()
    numerator = sympy.together(difference.xreplace({calls[0]: logarithm})).as_numer_denom()[0]
    linear, weight = numerator.diff(x), numerator.diff(logarithm)
    if not numerator.is_polynomial(x, logarithm) or any(
        each == 0 or each.has(x, logarithm) for each in (linear, weight)
    ):
        return
    slope, rest = -weight / linear, -numerator.subs({x: 0, logarithm: 0}) / linear
    height = sympy.log(2 * slope * k / sympy.E) if k.has(sympy.E) else sympy.log(2 * slope * k) - 1
    tangent = sympy.Le(calls[0], x / (2 * slope) + height, evaluate=False)
    yield sympy.factor_terms(2 * slope * height + 2 * _turned(rest)), tangent


def _quadratic(difference: Any, x: Any) -> Iterator[Any]:
    """The roots of what is, once its denominator is cleared, a quadratic in x or in the root of x."""
    t = sympy.Dummy(positive=True)
    for power in (1, 2):
        opened = sympy.expand_power_base(difference.xreplace({x: t**power}))
        numerator = sympy.together(opened).as_numer_denom()[0]
        if not numerator.is_polynomial(t) or _is_large(numerator):
            continue
        polynomial = sympy.Poly(numerator, t)
        a, b, c = map(polynomial.coeff_monomial, (t**2, t, 1))
        a, b, c = (-a, -b, -c) if a.could_extract_minus_sign() else (a, b, c)
        roots = [-c / b] if polynomial.degree() == 1 else []
        if polynomial.degree() == 2:
            roots = [(sign * sympy.sqrt(b**2 - 4 * a * c) - b) / (2 * a) for sign in (1, -1)]
        yield from (_turned(sympy.factor_terms(root)) ** power for root in roots)
        return


def _is_large(polynomial: Any) -> bool:
    """Expanding it could take without end."""
    powers = (each.exp for each in polynomial.atoms(sympy.Pow))
    return sympy.count_ops(polynomial) > 200 or any(each.is_Rational and abs(each) > 8 for each in powers)
