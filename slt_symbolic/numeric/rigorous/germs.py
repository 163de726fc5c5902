"""Functions of t on a ray t >= T, as asymptotic expansions whose errors are bounded.

An expansion maps (p, q) to the coefficient of t^p*log(t)^q. At each t of the ray the function is the sum for
some choice of coefficients from their balls, so a remainder is just a last term with a wide coefficient.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from math import factorial
from typing import TypeAlias

from flint import arb, fmpq

from slt_symbolic.numeric.rigorous import operations
from slt_symbolic.numeric.rigorous.reals import (
    HALF,
    ONE,
    Number,
    Real,
    Signs,
    Unsure,
    Varying,
    Work,
    modest,
    rational,
    real,
    signs,
    up_to,
)

Power: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[Power, Power]  # As tuples compare, so they grow.
Expansion: TypeAlias = dict[Monomial, Real]  # Largest first, and no coefficient is exactly 0.

CONSTANT: Monomial = (0, 0)
LOGARITHM: Monomial = (0, 1)
_STEEPEST = 1 << 256
_UNKNOWN = "its behaviour towards an end could not be bounded"


def exactly(power: Power) -> fmpq:
    return fmpq(power.numerator, power.denominator)


def _power(value: fmpq) -> Power:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def _over(a: Monomial, b: Monomial) -> Monomial:
    return a[0] - b[0], a[1] - b[1]


@dataclass(frozen=True)
class Ray:
    """The numbers from `start` >= 4 on, or the integers among them. Expansions keep `length` sharp terms."""

    start: fmpq
    length: int
    integers: bool
    work: Work
    _ranges: dict[Monomial, arb] = field(default_factory=dict)

    def at_start(self, monomial: Monomial) -> arb:
        start = arb(self.start)
        return start ** exactly(monomial[0]) * start.log() ** exactly(monomial[1])

    def range_of(self, monomial: Monomial) -> Real:
        """All the values of a monomial that does not grow."""
        if monomial == CONSTANT:
            return ONE
        if monomial not in self._ranges:
            p, q = map(exactly, monomial)
            falls = q <= 0 or p * arb(self.start).log() + q <= 0
            highest = self.at_start(monomial) if falls else (q / (-p * arb.const_e())) ** q
            self._ranges[monomial] = up_to(highest)
        return self._ranges[monomial]

    def relative(self, expansion: Expansion, unit: Monomial) -> Real:
        """All the values of an expansion divided by a monomial that is at least its first."""
        return sum([each * self.range_of(_over(key, unit)) for key, each in expansion.items()], fmpq(0))

    def collect(self, terms: Iterable[tuple[Monomial, Real]]) -> Expansion:
        sums: Expansion = {}
        for key, each in terms:
            sums[key] = sums[key] + each if key in sums else each
        self.work.spend(4 + 2 * len(sums))
        keys = sorted([key for key, each in sums.items() if not each == 0], reverse=True)  # noqa: SIM201
        expansion = {key: modest(sums[key]) for key in keys[: self.length]}
        if rest := keys[self.length :]:
            expansion[rest[0]] = self.relative({key: sums[key] for key in rest}, rest[0])
        return expansion

    def plus(self, a: Expansion, b: Expansion) -> Expansion:
        return self.collect([*a.items(), *b.items()])

    def times(self, a: Expansion, b: Expansion) -> Expansion:
        self.work.spend(len(a) * len(b) // 2)
        return self.collect(((p + r, q + s), x * y) for (p, q), x in a.items() for (r, s), y in b.items())

    def scaled(self, a: Expansion, factor: Real) -> Expansion:
        return self.times(a, {CONSTANT: factor})

    def signs(self, a: Expansion) -> Signs:
        return signs(self.relative(a, next(iter(a), CONSTANT)))

    def taylor(self, small: Expansion, coefficient: Callable[[int], Real], remainder: Real) -> Expansion:
        """A power series at something small. `remainder` holds the ratio of Lagrange's form to a term."""
        total = {CONSTANT: coefficient(self.length) * remainder}
        for j in reversed(range(self.length if small else 1)):
            total = self.plus(self.times(total, small), {CONSTANT: coefficient(j)})
        return total


@dataclass(frozen=True)
class Germ(Varying):
    """factor*exp(exponent), where every term of the exponent grows."""

    ray: Ray
    factor: Expansion
    exponent: Expansion = field(default_factory=dict)

    def lifted(self, value: Number) -> Germ:
        return value if type(value) is Germ else Germ(self.ray, self.ray.collect([(CONSTANT, real(value))]))

    def apply(self, op: str, *args: Number) -> Number:
        if op == "pow" and type(args[1]) is fmpq:
            return _raised(self, args[1])
        if op not in _RULES:
            raise Unsure(_UNKNOWN)
        return _RULES[op](*map(self.lifted, args))

    def signs(self) -> Signs:
        return self.ray.signs(self.factor)

    def values(self) -> arb:
        try:
            flat = flattened(self)
        except Unsure:
            return arb.nan()
        return (
            arb(self.ray.relative(flat, CONSTANT)) if max(flat, default=CONSTANT) <= CONSTANT else arb.nan()
        )

    def whole(self) -> bool:
        return self.ray.integers and not self.exponent and all(map(_whole_term, self.factor.items()))


def _whole_term(term: tuple[Monomial, Real]) -> bool:
    (p, q), coefficient = term
    return q == 0 and p >= 0 and p.denominator == 1 and type(coefficient) is fmpq and coefficient.q == 1


def flattened(a: Germ) -> Expansion:
    """The germ with a bound t^slope in place of its exponential."""
    ray = a.ray
    if not a.exponent:
        return a.factor
    first = max(next(iter(a.exponent)), LOGARITHM)
    slope = arb(ray.relative(a.exponent, first))
    if first > LOGARITHM:
        p, q = gap = _over(first, LOGARITHM)
        if not (slope < 0 and exactly(p) * arb(ray.start).log() + exactly(q) >= 0):
            raise Unsure(_UNKNOWN)
        slope = slope.upper() * ray.at_start(gap)  # The gap grows, so it is least at the start.
    if slope < -_STEEPEST:
        slope = arb(-_STEEPEST)
    sixteenths = (16 * rational(slope.upper())).ceil()
    return ray.times(a.factor, {(_power(fmpq(sixteenths, 16)), 0): up_to(arb(1))})


def _add(a: Germ, b: Germ) -> Germ:
    ray = a.ray
    if not a.factor or not b.factor:
        return a if a.factor else b
    gap = ray.plus(b.exponent, ray.scaled(a.exponent, -ONE))
    first = next(iter(gap.values()), -ONE)
    if first > 0:
        return _add(b, a)
    if first < 0:
        return Germ(ray, ray.plus(a.factor, flattened(Germ(ray, b.factor, gap))), a.exponent)
    return Germ(ray, ray.plus(flattened(a), flattened(b)))


def _mul(a: Germ, b: Germ) -> Germ:
    return Germ(a.ray, a.ray.times(a.factor, b.factor), a.ray.plus(a.exponent, b.exponent))


def _neg(a: Germ) -> Germ:
    return Germ(a.ray, a.ray.scaled(a.factor, -ONE), a.exponent)


def _factored(a: Germ) -> tuple[Monomial, Real, Expansion, arb]:
    """The factor as monomial*coefficient*(1 + small), and the values from 1 to 1 + small."""
    if a.signs() not in ((1, 1), (-1, -1)):
        raise Unsure(_UNKNOWN)
    (first, coefficient), *rest = a.factor.items()
    small = {_over(key, first): each / coefficient for key, each in rest}
    near_one = 1 + up_to(arb(a.ray.relative(small, CONSTANT)))
    if not near_one > 0:
        raise Unsure(_UNKNOWN)
    return first, coefficient, small, near_one


def _raised(a: Germ, r: fmpq) -> Germ:
    ray = a.ray
    if r.q == 1 and 0 <= r <= 8:
        return reduce(_mul, [a] * int(r.p), a.lifted(ONE))
    (p, q), coefficient, small, near_one = _factored(a)
    choices = [ONE]
    for j in range(ray.length):
        choices.append(choices[-1] * (r - j) / (j + 1))
    series = ray.taylor(small, choices.__getitem__, near_one ** (r - ray.length))
    first = {(_power(exactly(p) * r), _power(exactly(q) * r)): real(operations.power(coefficient, r))}
    return Germ(ray, ray.times(first, series), ray.scaled(a.exponent, r))


def _log(a: Germ) -> Germ:
    ray = a.ray
    (p, q), coefficient, small, near_one = _factored(a)
    logarithm = real(operations.log(coefficient))
    series = ray.taylor(small, lambda j: fmpq((-1) ** (j + 1), j) if j else logarithm, near_one**-ray.length)
    # log(log(t)) lies between 0 and 3/4 of the root of log(t).
    slower = ((0, Fraction(1, 2)), exactly(q) * up_to(arb(0.75)))
    return Germ(ray, ray.collect([*series.items(), *a.exponent.items(), (LOGARITHM, exactly(p)), slower]))


def _parts(a: Germ) -> tuple[Expansion, Real, Expansion]:
    """What grows, what is constant, and what tends to 0."""
    flat = flattened(a)
    growing = {key: each for key, each in flat.items() if key > CONSTANT}
    return growing, flat.get(CONSTANT, fmpq(0)), {key: each for key, each in flat.items() if key < CONSTANT}


def _exp(a: Germ) -> Germ:
    ray = a.ray
    growing, constant, small = _parts(a)
    series = ray.taylor(
        small, lambda j: fmpq(1, factorial(j)), up_to(arb(ray.relative(small, CONSTANT))).exp()
    )
    power = _power(growing.pop(LOGARITHM)) if type(growing.get(LOGARITHM)) is fmpq else 0
    return Germ(ray, ray.times(series, {(power, 0): operations.exp(constant)}), growing)


def _wave(a: Germ, quarter_turns: int) -> Germ:
    if a.exponent or not a.values().is_finite():
        return a.lifted(arb(0, 1))
    _, constant, small = _parts(a)
    sine, cosine = (operations.FUNCTIONS[op](constant) for op in ("sin", "cos"))
    slopes = [sine, cosine, -sine, -cosine]

    def coefficient(j: int) -> Real:
        return (slopes[(j + quarter_turns) % 4] if j < a.ray.length else ONE) / factorial(j)

    return Germ(a.ray, a.ray.taylor(small, coefficient, arb(0, 1)))


def _hyperbolic(a: Germ, sign: int) -> Germ:
    return _add(_mul(a.lifted(HALF), _exp(a)), _mul(a.lifted(sign * HALF), _exp(_neg(a))))


def _pow(a: Germ, b: Germ) -> Germ:
    if not a.factor and b.signs() == (1, 1):
        return a
    if a.signs() != (-1, -1):
        return _exp(_mul(b, _log(a)))
    # The exponent is a polynomial with integer coefficients, whose parity shows if only its constant is odd.
    odd = [key for key, each in b.factor.items() if type(each) is not fmpq or each.p % 2]
    sign = ONE if not odd else -ONE if odd == [CONSTANT] and b.whole() else arb(0, 1)
    return _mul(a.lifted(sign), _pow(_neg(a), b))


def _factorial(n: Germ) -> Germ:
    """Stirling's formula, whose error in the exponent lies between 0 and 1/(12*n)."""
    error = _mul(n.lifted(up_to(arb(1) / 12)), _raised(n, -ONE))
    exponent = _add(_mul(n, _add(_log(n), n.lifted(-ONE))), error)
    return _mul(_raised(_mul(n.lifted(2 * arb.pi()), n), HALF), _exp(exponent))


def _abs(a: Germ) -> Germ:
    return _mul(a.lifted(arb(0, 1)), a)


_RULES: dict[str, Callable[..., Germ]] = {
    "add": _add,
    "mul": _mul,
    "neg": _neg,
    "inv": lambda a: _raised(a, -ONE),
    "sqrt": lambda a: _raised(a, HALF),
    "pow": _pow,
    "exp": _exp,
    "log": _log,
    "log2": lambda a: _mul(_log(a), a.lifted(1 / arb.const_log2())),
    "sin": lambda a: _wave(a, 0),
    "cos": lambda a: _wave(a, 1),
    "sinh": lambda a: _hyperbolic(a, -1),
    "cosh": lambda a: _hyperbolic(a, 1),
    "tanh": lambda a: _mul(_hyperbolic(a, -1), _raised(_hyperbolic(a, 1), -ONE)),
    "abs": _abs,
    "floor": lambda a: a if a.whole() else _add(a, a.lifted(up_to(arb(-1)))),
    "factorial": _factorial,
}
