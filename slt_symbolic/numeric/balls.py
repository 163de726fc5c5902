"""The functions at a point. A value is a rational for as long as that is cheap, and then a ball."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import arb, fmpq

from slt_symbolic.kernel import enclosures, intervals
from slt_symbolic.kernel.intervals import NOUGHT, UNIT, Interval

Value: TypeAlias = Any  # `fmpq | arb`, whose mixed arithmetic flint's type stubs do not describe.

_EXACT_BITS = 4096
_BRACKET_BITS = 48


class Undefined(Exception):
    """An operand lies outside the domain."""


class Unsure(Exception):
    """The value cannot be had, at least at this precision."""


def sign(x: Value) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unsure


def _need(condition: bool) -> None:
    if not condition:
        raise Undefined


def shortened(x: Value) -> Value:
    """The value, as a ball if it is a long rational."""
    return arb(x) if type(x) is fmpq and x.height_bits() > _EXACT_BITS else x


def is_integer(x: Value) -> bool:
    if type(x) is fmpq:
        return bool(x.q == 1)
    if x.contains_integer():
        raise Unsure
    return False


def whole(x: Value) -> int:
    """The value of an operand that has to be an integer."""
    _need(is_integer(x))
    return int(x.p)


def _ball(values: Interval) -> Value:
    return arb(values.lower).union(arb(values.upper)) if values.exact is None else values.exact


def _inv(x: Value) -> Value:
    _need(sign(x) != 0)
    return 1 / x


def _log(x: Value) -> Value:
    _need(sign(x) > 0)
    return enclosures.logarithm(x)


def _log2(x: Value) -> Value:
    _need(sign(x) > 0)
    return enclosures.binary_logarithm(x)


def _sqrt(x: Value) -> Value:
    _need(sign(x) >= 0)
    return enclosures.square_root(x)


def _power(x: Value, y: Value) -> Value:
    if type(y) is fmpq and y.q == 1:
        _need(y >= 0 or sign(x) != 0)
        size = abs(int(y.p))
        if type(x) is fmpq and size * x.height_bits() <= _EXACT_BITS:
            return x ** int(y.p)
        if size < 1024:
            return arb(x) ** y.p
        if x < 0:
            return -_power(-x, y) if size % 2 else _power(-x, y)
    if sign(x) <= 0:
        _need(sign(y) >= 0 if x == 0 else is_integer(y))
        return UNIT if y == 0 else NOUGHT
    if x == 1:
        return UNIT
    if type(x) is type(y) is fmpq and y.q <= 4:
        return shortened(_ball(enclosures.power(intervals.point(x), intervals.point(y))))
    return (y * enclosures.logarithm(x)).exp()


def _floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    return _ball(intervals.floor(intervals.point(x)))


def _least(x: Value, y: Value) -> Value:
    return x if x <= y else y if y <= x else arb(x).min(arb(y))


def _greatest(x: Value, y: Value) -> Value:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


def _is_chance(x: Value) -> bool:
    return sign(x) >= 0 and sign(1 - x) >= 0


def _factorial(n: Value) -> Value:
    _need(whole(n) >= 0)
    return _ball(enclosures.factorial(intervals.point(n))) if n < 400 else arb(n + 1).lgamma().exp()


def _binomial(n: Value, k: Value) -> Value:
    whole(k)
    _need(whole(n) >= 0)
    return shortened(enclosures.choose(n.p, k.p))


def _kl(p: Value, q: Value) -> Value:
    _need(_is_chance(p) and _is_chance(q) and (sign(q * (1 - q)) > 0 or sign(p - q) == 0))
    return enclosures.divergence(p, q)


def iterated(name: str, spend: enclosures.Spend, *args: Value) -> Value:
    """One of the functions that take many steps."""
    if name.startswith("kl"):
        _need(_is_chance(args[0]) and sign(args[1]) >= 0)
    else:
        _need(0 <= whole(args[1]) <= whole(args[0]) and _is_chance(args[2]))
        _need(name == "binom_cdf" or args[2] != 0)
    operands = [intervals.point(arg) for arg in args]
    if name == "binom_cdf":
        return _ball(enclosures.binom_cdf(spend, *operands))
    with intervals.working_precision(_BRACKET_BITS):
        return _ball(enclosures.ITERATED[name](spend, *operands))


def _except_at_zero(function: Callable[[arb], arb], at_zero: fmpq) -> Callable[[Value], Value]:
    return lambda x: at_zero if x == 0 else function(arb(x))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "e": arb.const_e,
    "pi": arb.pi,
    "neg": lambda x: -x,
    "inv": _inv,
    "abs": abs,
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "min": _least,
    "max": _greatest,
    "exp": _except_at_zero(arb.exp, UNIT),
    "log": _log,
    "log2": _log2,
    "sqrt": _sqrt,
    "pow": _power,
    "sinh": _except_at_zero(arb.sinh, NOUGHT),
    "cosh": _except_at_zero(arb.cosh, UNIT),
    "tanh": _except_at_zero(arb.tanh, NOUGHT),
    "sin": _except_at_zero(arb.sin, NOUGHT),
    "cos": _except_at_zero(arb.cos, UNIT),
    "factorial": _factorial,
    "binomial": _binomial,
    "kl": _kl,
    "integer": is_integer,
}
