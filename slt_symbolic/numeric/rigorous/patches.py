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

    def apply(self, op: str, *args: Number) -> Number:
        if op not in _CONTINUATIONS:
            raise Unsure("it is not smooth")
        inside = _ON_REALS[op](*[arg.on_piece if type(arg) is Patch else arg for arg in args])
        around = _CONTINUATIONS[op](*[arg.around if type(arg) is Patch else acb(ball(arg)) for arg in args])
        # A bounded function of what is not analytic would hide it.
        if not around.is_finite():
            raise Unsure("it is not analytic")
        return Patch(ball(inside), around)

    def signs(self) -> Signs:
        return signs(self.on_piece)

    def values(self) -> arb:
        return self.on_piece

    def order(self, left: Number, right: Number) -> Signs | None:
        other, side = (right, 1) if left is self else (left, -1)
        if self.ends is None or type(other) is not fmpq:
            return None
        if self.ends[0] < other < self.ends[1]:
            raise Crossing(other)
        return (side, side) if other <= self.ends[0] else (-side, -side)
