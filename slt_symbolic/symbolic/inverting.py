"""Guesses at the value of a name at which two sides meet. Nothing here is believed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import sympy

from slt_symbolic import bridge
from slt_symbolic.bridge.functions import binom_cdf, binom_inv, kl, kl_inv, kl_inv_lower
from slt_symbolic.errors import ReadError
from slt_symbolic.syntax.nodes import Node


def guesses(left: Node, right: Node, name: str) -> Iterator[Node]:
    with suppress(ReadError):  # SymPy has nothing for some terms, and then there is no guess.
        sides, unknown = [bridge.to_sympy(left), bridge.to_sympy(right)], sympy.Symbol(name)
        sides.sort(key=lambda side: not side.has(unknown))
        if sides[1].has(unknown):
            sides = [sides[0] - sides[1], sympy.Integer(0)]
        for root in _roots(sides[0], sides[1], unknown):
            with suppress(ReadError):
                yield bridge.from_sympy(root)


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
        yield from _tangled(left - right, x)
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


def _tangled(difference: Any, x: Any) -> Iterator[Any]:
    """Where x stands in several places: a quadratic in x or in its root, or x against its logarithm."""
    positive = {each: sympy.Dummy(each.name, positive=True) for each in difference.free_symbols}
    if not all(isinstance(each, sympy.Symbol) for each in positive) or x not in positive:
        return
    back = {new: old for old, new in positive.items()}
    t, logarithm = positive[x], sympy.Dummy()
    opened = difference.xreplace(positive).replace(
        lambda part: isinstance(part, sympy.log) and part.has(t), lambda part: _split(part, t, logarithm)
    )
    for power in (1, 2):
        numerator = sympy.together(opened.xreplace({t: t**power})).as_numer_denom()[0]
        if not numerator.is_polynomial(t, logarithm) or _is_large(numerator):
            continue
        polynomial = sympy.Poly(numerator, t, logarithm)
        a, b, c, weight = map(polynomial.coeff_monomial, (t**2, t, 1, logarithm))
        if not {*polynomial.monoms()} <= {(2, 0), (1, 0), (0, 0), (0, 1)} or (weight != 0 and a != 0):
            continue
        if weight != 0 and b != 0 and power == 1:
            # log lies below its tangent at 2*slope, so x >= slope*log(x) + rest holds from here on.
            slope, rest = -weight / b, sympy.factor_terms(-c / b)
            yield (2 * rest + 2 * slope * sympy.log(2 * slope / sympy.E)).xreplace(back)
        elif weight == 0 and a == 0 and b != 0:
            yield (_turned(sympy.factor_terms(-c / b)) ** power).xreplace(back)
        elif weight == 0 and a != 0:
            a, b, c = (-a, -b, -c) if a.could_extract_minus_sign() else (a, b, c)
            for sign in (1, -1):
                root = (sign * sympy.sqrt(b**2 - 4 * a * c) - b) / (2 * a)
                yield (_turned(sympy.factor_terms(root)) ** power).xreplace(back)
        return


def _split(call: Any, t: Any, logarithm: Any) -> Any:
    factor, power = call.args[0].as_coeff_exponent(t)
    return call if factor.has(t) else sympy.log(factor) + power * logarithm


def _is_large(polynomial: Any) -> bool:
    """Expanding it could take without end."""
    powers = (each.exp for each in polynomial.atoms(sympy.Pow))
    return sympy.count_ops(polynomial) > 200 or any(each.is_Rational and abs(each) > 8 for each in powers)
