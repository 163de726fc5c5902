"""A function on one piece of an integral, with its analytic continuation around the piece."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import acb, arb, fmpq

from slt_symbolic.numeric.rigorous import operations
from slt_symbolic.numeric.rigorous.reals import Number, Signs, Unsure, Varying, ball, signs


class Crossing(Unsure):
    """The variable is compared with a number inside the piece. That is the place to cut."""

    def __init__(self, place: fmpq) -> None:
        super().__init__("a comparison in it could not be decided")
        self.place = place


def _is_low(exponent: Number) -> bool:
    return type(exponent) is fmpq and exponent in (-1, 0, 1, 2)


def _power(base: acb, exponent: acb) -> acb:
    if exponent.real.is_integer() and exponent.imag.is_zero() and abs(exponent.real) < 1 << 30:
        return base**exponent
    return (exponent * base.log(analytic=True)).exp()


# Each gives a ball that is not finite unless the function is analytic all over its operands.
_CONTINUATIONS: dict[str, Callable[..., acb]] = {
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "neg": lambda a: -a,
    "inv": lambda a: 1 / a,
    "log": lambda a: a.log(analytic=True),
    "log2": lambda a: a.log(analytic=True) / arb.const_log2(),
    "sqrt": lambda a: a.sqrt(analytic=True),
    "pow": _power,
    **{op: getattr(acb, op) for op in ("exp", "sin", "cos", "sinh", "cosh", "tanh")},
}
_ON_REALS = {**operations.FUNCTIONS, "add": operations.add, "mul": operations.mul}


@dataclass(slots=True)
class Patch(Varying):
    """Branches are chosen by the values on the piece alone, so a jump next to it does no harm."""

    on_piece: arb
    around: acb
    ends: tuple[fmpq, fmpq] | None = None  # Of the variable itself, which lies strictly between them.
    # Of a positive power. A high one winds around 0, so its logarithm could not be recovered from `around`.
    logarithm: Patch | None = None

    def apply(self, op: str, *args: Number) -> Number:
        if op == "log" and self.logarithm is not None:
            return self.logarithm
        if op == "pow" and signs(args[0]) == (1, 1) and not _is_low(args[1]):
            return operations.exp(operations.mul(args[1], operations.log(args[0])))
        is_power = op == "mul" and any(type(arg) is Patch and arg.logarithm is not None for arg in args)
        if is_power and signs(args[0]) == signs(args[1]) == (1, 1):
            return operations.exp(operations.add(*map(operations.log, args)))
        if op not in _CONTINUATIONS:
            raise Unsure("it is not smooth")
        inside = _ON_REALS[op](*[arg.on_piece if type(arg) is Patch else arg for arg in args])
        around = _CONTINUATIONS[op](*[arg.around if type(arg) is Patch else acb(ball(arg)) for arg in args])
        # A bounded function of what is not analytic would hide it.
        if not around.is_finite():
            raise Unsure("it is not analytic")
        return Patch(ball(inside), around, logarithm=self if op == "exp" else None)

    def signs(self) -> Signs:
        return signs(self.on_piece) if self.logarithm is None else (1, 1)

    def values(self) -> arb:
        return self.on_piece

    def order(self, left: Number, right: Number) -> Signs | None:
        other, side = (right, 1) if left is self else (left, -1)
        if self.logarithm is not None and type(other) is fmpq and other <= 0:
            return side, side
        if self.ends is None or type(other) is not fmpq:
            return None
        if self.ends[0] < other < self.ends[1]:
            raise Crossing(other)
        return (side, side) if other <= self.ends[0] else (-side, -side)
