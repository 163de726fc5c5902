"""Each function of the language on each kind of number, with the check of its domain."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq

from slt_symbolic.kernel import enclosures, intervals
from slt_symbolic.numeric.rigorous import binomials, divergences
from slt_symbolic.numeric.rigorous.reals import (
    HALF,
    ONE,
    ZERO,
    Number,
    Outside,
    Real,
    Signs,
    Span,
    Unsure,
    Varying,
    Work,
    exact_bits,
    modest,
    narrowed,
    rational,
    real,
    shown,
    signs,
    span,
)

_REALS = (fmpq, arb)
_BALL_ZERO, _BALL_ONE = arb(0), arb(1)
_ON_SPANS: dict[str, Callable[..., Span]] = {**enclosures.DIRECT, "add": intervals.add, "mul": intervals.mul}


def _widely(op: str, *args: Number) -> Number:
    """An operation that plain ball arithmetic does not cover."""
    for arg in args:
        if isinstance(arg, Varying):
            return arg.apply(op, *args)
    return narrowed(_ON_SPANS[op](*map(span, args)))


def add(a: Number, b: Number) -> Number:
    return modest(a + b) if type(a) in _REALS and type(b) in _REALS else _widely("add", a, b)


def mul(a: Number, b: Number) -> Number:
    if type(a) in _REALS and type(b) in _REALS:
        return modest(a * b)
    return _widely("mul", a, b)


def neg(a: Number) -> Number:
    return -a if type(a) in _REALS else _widely("neg", a)


def sub(a: Number, b: Number) -> Number:
    return add(a, neg(b))


def order(a: Number, b: Number) -> Signs:
    """The signs of a - b."""
    if type(a) is fmpq and type(b) is fmpq:
        return (-1, -1) if a < b else (0, 0) if a == b else (1, 1)
    for each in (a, b):
        if isinstance(each, Varying) and (known := each.order(a, b)):
            return known
    return signs(sub(a, b))


def compare(op: str, a: Number, b: Number) -> bool | None:
    """None if it cannot be told. What varies must be on one side all over its part of the range."""
    least, greatest = order(a, b)
    if op == "lt" and (greatest < 0 or least >= 0):
        return greatest < 0
    if op == "le" and (greatest <= 0 or least > 0):
        return greatest <= 0
    if op in ("eq", "ne") and least == greatest:
        return (least == 0) == (op == "eq")
    if isinstance(a, Varying) or isinstance(b, Varying):
        raise Unsure("a comparison in it could not be decided")
    return None


def is_whole(a: Number) -> bool | None:
    if type(a) is fmpq:
        return bool(a.q == 1)
    if isinstance(a, Varying):
        if not a.whole() and a.values().contains_integer():
            raise Unsure("a number in it may or may not be an integer")
        return a.whole()
    if a.whole if type(a) is Span else a.is_integer():
        return True
    return None if intervals.integers(span(a)) else False


def _need(holds: bool | None, what: str, found: Number) -> None:
    if holds is None:
        raise Unsure(f"it needs {what}, and has {shown(found)}")
    if not holds:
        raise Outside(f"it needs {what}, not {shown(found)}")


def _need_chance(a: Number, name: str) -> None:
    if not (type(a) is fmpq and ZERO <= a <= ONE):
        _need(compare("le", ZERO, a), f"0 <= {name} <= 1", a)
        _need(compare("le", a, ONE), f"0 <= {name} <= 1", a)


def whole(a: Number, what: str = "an integer") -> int:
    """The integer that a number is."""
    _need(is_whole(a), what, a)
    if isinstance(a, Varying) or (type(a) is not fmpq and not arb(real(a)).is_exact()):
        raise Unsure(f"it needs {what} that is known exactly, and has {shown(a)}")
    return int(rational(real(a)).p)


def inv(a: Number) -> Number:
    _need(compare("ne", a, ZERO), "a divisor other than 0", a)
    return 1 / a if type(a) in _REALS else _widely("inv", a)


def _logarithm(op: str, at_real: Callable[[Real], Real]) -> Callable[[Number], Number]:
    def logarithm(a: Number) -> Number:
        _need(compare("lt", ZERO, a), "a positive number", a)
        return at_real(a) if type(a) in _REALS else _widely(op, a)

    return logarithm


def log_ratio(a: Number, base: Number) -> Number:
    """log(a)/log(base), exactly where that is a short fraction, so that it can be rounded to an integer."""
    ratio = mul(log(a), inv(log(base)))
    if type(a) is fmpq and type(base) is fmpq and type(ratio) is arb and abs(ratio) < a.height_bits():
        guess = intervals.simplest(rational(ratio.lower()), rational(ratio.upper()))
        if guess.q <= 64 and a ** int(guess.q) == power(base, fmpq(guess.p)):
            return guess
    return ratio


def sqrt(a: Number) -> Number:
    _need(compare("le", ZERO, a), "a number that is not negative", a)
    return enclosures.square_root(a) if type(a) in _REALS else _widely("sqrt", a)


def _entire(op: str, at_zero: fmpq) -> Callable[[Number], Number]:
    at_ball = getattr(arb, op)

    def entire(a: Number) -> Number:
        if type(a) not in _REALS:
            return _widely(op, a)
        return at_zero if a == 0 else at_ball(arb(a))

    return entire


def power(a: Number, b: Number) -> Number:
    natural = type(b) is fmpq and b.q == 1 and b >= 0
    if not natural:
        _need_base(a, b)
    if type(a) not in _REALS or type(b) not in _REALS:
        return _widely("pow", a, b)
    if type(b) is fmpq and b.q == 1:
        if type(a) is fmpq and abs(b) * a.height_bits() <= exact_bits():
            return a ** int(b.p)
        if b == 0:
            return ONE
        # Between balls `!=` is True only when it is certain, so a ball around 0 goes on to the intervals.
        if b.height_bits() < 32 and a != 0 and not (type(a) is fmpq and abs(a) == 1):
            return arb(a) ** b.p
    if type(a) is arb and a > 0:
        return (b * a.log()).exp()
    result = _widely("pow", a, b)
    return real(result) if a != 0 else result


def _need_base(a: Number, b: Number) -> None:
    least, greatest = signs(a)
    if least < 0:
        integer = is_whole(b)
        _need(integer or (integer if greatest < 0 else None), "an integer exponent for a negative base", b)
    if least <= 0 <= greatest:
        allowed = compare("le", ZERO, b)
        _need(allowed or (allowed if least == greatest else None), "an exponent >= 0 for the base 0", b)


def absolute(a: Number) -> Number:
    least, greatest = signs(a)
    return a if least >= 0 else neg(a) if greatest <= 0 else _widely("abs", a)


def minimum(a: Number, b: Number) -> Number:
    least, greatest = order(a, b)
    return a if greatest <= 0 else b if least >= 0 else _widely("min", a, b)


def maximum(a: Number, b: Number) -> Number:
    least, greatest = order(a, b)
    return a if least >= 0 else b if greatest <= 0 else _widely("max", a, b)


def floor(a: Number) -> Number:
    if type(a) is fmpq:
        return fmpq(a.floor())
    if isinstance(a, Varying):
        values = a.values()
        if values.is_finite() and values.rad() < 1:
            nearest = fmpq((rational(values.mid()) + HALF).floor())
            for guess in (nearest, nearest - 1):
                if signs(sub(a, guess))[0] >= 0 and signs(sub(a, guess + 1))[1] < 0:
                    return guess
    return _widely("floor", a)


def factorial(a: Number) -> Number:
    _need(is_whole(a), "an integer", a)
    _need(compare("le", ZERO, a), "an integer that is not negative", a)
    return binomials.factorial(a) if type(a) in _REALS else _widely("factorial", a)


def binomial(n: Number, k: Number) -> Number:
    _need(is_whole(n), "integers", n)
    _need(is_whole(k), "integers", k)
    _need(compare("le", ZERO, n), "n >= 0", n)
    if not isinstance(n, Varying) and not isinstance(k, Varying):
        return binomials.choose(whole(n), whole(k))
    if compare("lt", k, ZERO) or compare("lt", n, k):
        return ZERO
    return mul(factorial(n), inv(mul(factorial(k), factorial(sub(n, k)))))


def kl(p: Number, q: Number) -> Number:
    _need_chance(p, "p")
    _need_chance(q, "q")
    inside = compare("lt", ZERO, q), compare("lt", q, ONE)
    if not all(inside):
        same = compare("eq", p, q)
        _need(same or (same if False in inside else None), "0 < q < 1 unless p == q", q)
        return ZERO
    if type(p) is fmpq and type(q) is fmpq:
        return enclosures.divergence(p, q)
    if not isinstance(p, Varying) and not isinstance(q, Varying):
        return _widely("kl", p, q)
    total = ZERO
    for a, b in ((p, q), (sub(ONE, p), sub(ONE, q))):
        if signs(a) != (0, 0):
            total = add(total, mul(a, log(mul(a, inv(b)))))
    return total


def _ends(a: Number) -> tuple[Real, Real]:
    if isinstance(a, Varying):
        raise Unsure("it is enclosed only at points and over narrow intervals")
    lower, upper, _ = span(a)
    if not (arb(lower).is_finite() and arb(upper).is_finite()):
        raise Unsure("its operands could not be enclosed")
    return lower, upper


def _chance(lower: Real, upper: Real) -> Number:
    """What lies between two results, and in [0, 1]. A span stays there where a ball would stick out."""
    if lower is upper and type(lower) is fmpq:
        return lower
    both = lower if lower is upper else arb(lower).union(arb(upper))
    if _BALL_ZERO < both < _BALL_ONE:
        return both
    return narrowed(intervals.meet(intervals.between(lower, upper), intervals.UNIT_INTERVAL))


def _inverse(at_point: Callable[[Real, Real], Real], rising: bool) -> Callable[[Number, Number], Number]:
    """Both inverses of kl grow with p. With c one grows and the other falls."""

    def inverse(p: Number, c: Number) -> Number:
        if type(p) is fmpq and type(c) is fmpq and 0 <= p.p <= p.q and c.p >= 0:
            value = at_point(p, c)
            return _chance(value, value)
        _need_chance(p, "p")
        _need(compare("le", ZERO, c), "c >= 0", c)
        chances, levels = _ends(p), _ends(c)[:: 1 if rising else -1]
        return _chance(*map(at_point, chances, levels))

    return inverse


def kl_rest(p: Number, c: Number) -> Number:
    """1 - kl_inv(p, c), as its mirror image."""
    _need_chance(p, "p")
    return kl_inv_lower(narrowed(intervals.sub(span(ONE), intervals.between(*_ends(p)))), c)


def _trials(m: Number, k: Number) -> tuple[int, int]:
    trials, successes = whole(m, "an integer m"), whole(k, "an integer k")
    _need(0 <= successes <= trials, f"0 <= k <= m = {shown(m)}", k)
    return trials, successes


def _falling(at_point: Callable[[Real], Real], a: Number) -> Number:
    lower, upper = (a, a) if type(a) is fmpq else _ends(a)
    least = at_point(upper)
    return _chance(least, least if lower is upper else at_point(lower))


def binom_cdf(work: Work, m: Number, k: Number, p: Number) -> Number:
    trials, successes = _trials(m, k)
    _need_chance(p, "p")
    return _falling(lambda end: binomials.binom_cdf(work, trials, successes, end), p)


def binom_above(work: Work, m: Number, k: Number, p: Number) -> Number:
    """1 - binom_cdf(m, k, p), as the chance of fewer than m - k failures."""
    trials, successes = _trials(m, k)
    _need_chance(p, "p")
    return _falling(lambda end: binomials.binom_cdf(work, trials, trials - successes - 1, end), sub(ONE, p))


def binom_inv(work: Work, m: Number, k: Number, delta: Number) -> Number:
    trials, successes = _trials(m, k)
    _need(compare("lt", ZERO, delta), "0 < delta <= 1", delta)
    _need(compare("le", delta, ONE), "0 < delta <= 1", delta)
    return _falling(lambda end: binomials.binom_inv(work, trials, successes, end), delta)


def either(a: Number, b: Number) -> Number:
    """A number that is one of two."""
    if isinstance(a, Varying) or isinstance(b, Varying):
        raise Unsure("a condition in it could not be decided")
    return narrowed(intervals.hull(span(a), span(b)))


log = _logarithm("log", enclosures.logarithm)
exp = _entire("exp", ONE)
kl_inv_lower = _inverse(divergences.kl_inv_lower, rising=False)

FUNCTIONS: dict[str, Callable[..., Number]] = {
    "e": arb.const_e,
    "pi": arb.pi,
    "neg": neg,
    "inv": inv,
    "exp": exp,
    "log": log,
    "log2": _logarithm("log2", enclosures.binary_logarithm),
    "sqrt": sqrt,
    "pow": power,
    **{op: _entire(op, ZERO) for op in ("sin", "sinh", "tanh")},
    **{op: _entire(op, ONE) for op in ("cos", "cosh")},
    "abs": absolute,
    "min": minimum,
    "max": maximum,
    "floor": floor,
    "ceil": lambda a: neg(floor(neg(a))),
    "factorial": factorial,
    "binomial": binomial,
    "kl": kl,
    "kl_inv": _inverse(divergences.kl_inv, rising=True),
    "kl_inv_lower": kl_inv_lower,
}
LABORIOUS: dict[str, Callable[..., Number]] = {"binom_cdf": binom_cdf, "binom_inv": binom_inv}
