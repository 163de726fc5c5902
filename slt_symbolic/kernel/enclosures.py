"""Enclosures of the functions over intervals.

Each result holds the function's values at all the points of its operands that lie in its domain. Whether
they do lie there is for `definedness.DOMAINS` to say.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from flint import arb, ctx, fmpq, fmpz

from slt_symbolic.kernel import intervals
from slt_symbolic.kernel.intervals import (
    ABOVE,
    BELOW,
    EXACT_BITS,
    HALF_LINE,
    LINE,
    NOUGHT,
    UNIT,
    UNIT_INTERVAL,
    End,
    Interval,
    between,
    hull,
    integers,
    meet,
    mul,
    neg,
    point,
    size,
)

Spend = Callable[[int], None]  # Counts work, and raises when there is no more.

_SIGNED_UNIT = Interval(-UNIT, UNIT)
_HALF = fmpq(1, 2)
_ONE = point(UNIT)


def _increasing(function: Callable[[End], End], a: Interval) -> Interval:
    """For a function that gives a rational or a ball. An infinite end stays as it is."""
    lower = BELOW if a.lower is BELOW else function(a.lower)
    return between(lower, lower if a.upper is a.lower else ABOVE if a.upper is ABOVE else function(a.upper))


def exp(a: Interval) -> Interval:
    # flint gives up on an exponent that is long for the precision, so its lower end would be lost.
    huge = fmpq(1 << max(120, 2 * ctx.prec - 8))
    if a.lower > huge:
        a = Interval(huge, ABOVE)
    return meet(_increasing(lambda x: UNIT if x == 0 else arb(x).exp(), a), HALF_LINE)


def logarithm(x: End) -> End:
    if type(x) is fmpq and _HALF < x < 2:
        return NOUGHT if x == 1 else arb(x - 1).log1p()
    return arb(x).log()


def log(a: Interval) -> Interval:
    return _increasing(logarithm, a)


def binary_logarithm(x: End) -> End:
    if type(x) is fmpq and x > 0:
        bits = x.p.bit_length() - x.q.bit_length()
        if x == fmpq(2) ** bits:
            return fmpq(bits)
    return logarithm(x) / arb.const_log2()


def square_root(x: End) -> End:
    if type(x) is fmpq and x.p.is_square() and x.q.is_square():
        return fmpq(x.p.isqrt(), x.q.isqrt())
    return arb(x).sqrt()


def _corner(x: End, y: End) -> Interval:
    """x^y for x >= 0, or its limit, which may be the infinite point."""
    if y == 0 or x == 1:
        return _ONE
    if x == 0 or x is ABOVE or y is ABOVE or y is BELOW:
        return Interval(ABOVE, ABOVE) if (x > 1) == (y > 0) else point(NOUGHT)
    if type(x) is type(y) is fmpq and y.q <= x.height_bits() and abs(y) * x.height_bits() <= EXACT_BITS:
        root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q))) if y.q > 1 else x
        if y.q == 1 or root ** int(y.q) == x:
            return point(root ** int(y.p))
    if type(y) is fmpq and y.q == 1 and abs(y) < 1024:
        return point(arb(x) ** y.p)
    return exp(mul(point(y), point(logarithm(x))))


def _magnitude(a: Interval, b: Interval) -> Interval:
    """a^b for a >= 0. Its logarithm is a product, so it is extreme at corners."""
    a = meet(a, HALF_LINE)
    bases, exponents = (each[:1] if each.lower is each.upper else each[:2] for each in (a, b))
    corners = [_corner(x, y) for x in bases for y in exponents]
    lower = reduce(intervals.smaller, [corner.lower for corner in corners])
    return between(lower, reduce(intervals.larger, [corner.upper for corner in corners]))


def power(a: Interval, b: Interval) -> Interval:
    parts = [] if a.upper < 0 else [_magnitude(a, b)]
    if a.lower < 0 and (whole := integers(b)):
        height = _magnitude(neg(a), whole)
        odd = None if whole.exact is None else whole.exact.p % 2 == 1
        parts.append(hull(height, neg(height)) if odd is None else neg(height) if odd else height)
    result = reduce(hull, parts) if parts else LINE
    return result._replace(whole=True) if a.whole and b.whole and b.lower >= 0 else result


def _sinh(x: End) -> End:
    return NOUGHT if x == 0 else arb(x).sinh()


def _cosh(a: Interval) -> Interval:
    values = _increasing(lambda x: UNIT if x == 0 else arb(x).cosh(), intervals.absolute(a))
    return meet(values, Interval(UNIT, ABOVE))


def _tanh(a: Interval) -> Interval:
    return meet(_increasing(lambda x: NOUGHT if x == 0 else arb(x).tanh(), a), _SIGNED_UNIT)


def _wave(function: Callable[[arb], arb], at_zero: fmpq, phase: fmpq, a: Interval) -> Interval:
    """A function that is (-1)^k at (k + phase)*pi, and monotone in between."""
    turns = integers(intervals.sub(mul(a, point(1 / arb.pi())), point(phase)))
    if turns and turns.exact is None:
        return _SIGNED_UNIT
    values = [point(at_zero if x == 0 else function(arb(x))) for x in a[:2]]
    if turns:
        values.append(point(-UNIT if turns.lower.p % 2 else UNIT))
    return meet(reduce(hull, values), _SIGNED_UNIT)


def _factorial(n: End) -> End:
    if type(n) is fmpq and n * n.height_bits() <= EXACT_BITS:
        return fmpq(fmpz.fac_ui(n.floor()))
    return (arb(n) + 1).lgamma().exp()


def factorial(a: Interval) -> Interval:
    values = _increasing(_factorial, meet(integers(a) or a, HALF_LINE))
    return meet(values, Interval(UNIT, ABOVE, True))


def choose(n: fmpz, k: fmpz) -> End:
    k = min(k, n - k)
    if k < 0:
        return NOUGHT
    if k * n.bit_length() <= EXACT_BITS:
        return fmpq((n - k + 1).rising(int(k)) // fmpz.fac_ui(k))
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def binomial(a: Interval, b: Interval) -> Interval:
    if b.upper < 0 or a.upper < b.lower:
        return point(NOUGHT)
    naturals = Interval(NOUGHT, ABOVE, True)
    if a.exact is None or b.exact is None:
        return naturals
    return meet(point(choose(a.exact.floor(), b.exact.floor())), naturals)


def divergence(p: End, q: End) -> End:
    if p == q:
        return NOUGHT
    if q == 0 or q == 1:
        return ABOVE
    heads = NOUGHT if p == 0 else p * logarithm(p / q)
    return heads if p == 1 else heads + (1 - p) * logarithm((1 - p) / (1 - q))


def kl(a: Interval, b: Interval) -> Interval:
    """It grows as either operand moves away from the other."""
    p, q = meet(a, UNIT_INTERVAL), meet(b, UNIT_INTERVAL)
    rising, falling = divergence(p.lower, q.upper), divergence(p.upper, q.lower)
    lower = falling if p.upper < q.lower else rising if q.upper < p.lower else NOUGHT
    return meet(between(lower, intervals.larger(intervals.up(rising), intervals.up(falling))), HALF_LINE)


def _bracket(below: Callable[[fmpq], bool], above: Callable[[fmpq], bool]) -> Interval:
    """A root in [0, 1], given tests that a point is certainly at most, and at least, the root."""
    lower, upper, step = NOUGHT, UNIT, UNIT
    for _ in range(ctx.prec):
        step /= 2
        if below(lower + step):
            lower += step
        if above(upper - step):
            upper -= step
    return between(lower, upper)


def kl_inv(spend: Spend, a: Interval, b: Interval) -> Interval:
    """It grows with both operands."""
    p, c = meet(a, UNIT_INTERVAL), meet(b, HALF_LINE)
    if c.upper == 0 or p.lower == 1:
        return p
    spend(6 * ctx.prec * (1 + size(p)))
    root = _bracket(
        lambda q: bool(q <= p.lower or divergence(p.lower, q) <= c.lower),
        lambda q: bool(q >= p.upper and divergence(p.upper, q) >= c.upper),
    )
    return meet(root, between(p.lower, UNIT))


def kl_inv_lower(spend: Spend, a: Interval, b: Interval) -> Interval:
    return intervals.sub(_ONE, kl_inv(spend, intervals.sub(_ONE, a), b))


def _tail(spend: Spend, m: fmpz, k: fmpz, p: End, q: End) -> End:
    """The chance of at most k < m successes, each of chance p = 1 - q, summed from the last term down."""
    exact = type(p) is fmpq and m * p.height_bits() <= 4096
    if exact:
        term = choose(m, k) * p ** int(k) * q ** int(m - k)
    else:
        term = choose(m, k) * arb(k * logarithm(p) + (m - k) * logarithm(q)).exp()
    spend(10 + min(int(k) * m.bit_length(), EXACT_BITS) // 256)
    total, odds, negligible = term, q / p, term / (fmpz(1) << ctx.prec)
    steps = 1 + (m.bit_length() >> 8) + size(point(p))
    while k > 0:
        spend(steps)
        ratio = odds * fmpq(k, m - k + 1)
        if not exact and ratio < 1 and term <= negligible:
            return total.union(total + term / (1 - ratio))  # The ratios only fall from here on.
        term *= ratio
        total += term
        k -= 1
    return total


def _binom_cdf(spend: Spend, m: fmpz, k: fmpz, p: End) -> End:
    if k >= m or p == 0:
        return UNIT
    if k < 0 or p == 1:
        return NOUGHT
    return _tail(spend, m, k, p, 1 - p) if k < m * p else 1 - _tail(spend, m, m - k - 1, 1 - p, p)


def binom_cdf(spend: Spend, a: Interval, b: Interval, c: Interval) -> Interval:
    """It falls as the chance of success grows."""
    if a.exact is None or b.exact is None:
        return UNIT_INTERVAL
    m, k, p = a.exact.floor(), b.exact.floor(), meet(c, UNIT_INTERVAL)
    lower = _binom_cdf(spend, m, k, p.upper)
    upper = lower if p.lower is p.upper else _binom_cdf(spend, m, k, p.lower)
    return meet(between(lower, upper), UNIT_INTERVAL)


def binom_inv(spend: Spend, a: Interval, b: Interval, level: Interval) -> Interval:
    """For k < m the distribution function falls strictly from 1 to 0."""
    if a.exact is None or b.exact is None:
        return UNIT_INTERVAL
    m, k = a.exact.floor(), b.exact.floor()
    if k >= m or level.lower >= 1:
        return point(UNIT if k >= m else NOUGHT)
    return _bracket(
        lambda p: bool(_binom_cdf(spend, m, k, p) >= level.upper),
        lambda p: bool(_binom_cdf(spend, m, k, p) <= level.lower),
    )


DIRECT: dict[str, Callable[..., Interval]] = {
    "e": lambda: point(arb.const_e()),
    "pi": lambda: point(arb.pi()),
    "neg": neg,
    "inv": intervals.inv,
    "abs": intervals.absolute,
    "floor": intervals.floor,
    "ceil": intervals.ceil,
    "min": intervals.minimum,
    "max": intervals.maximum,
    "exp": exp,
    "log": log,
    "log2": lambda a: _increasing(binary_logarithm, a),
    "sqrt": lambda a: _increasing(square_root, meet(a, HALF_LINE)),
    "pow": power,
    "sinh": lambda a: _increasing(_sinh, a),
    "cosh": _cosh,
    "tanh": _tanh,
    "sin": lambda a: _wave(arb.sin, NOUGHT, _HALF, a),
    "cos": lambda a: _wave(arb.cos, UNIT, NOUGHT, a),
    "factorial": factorial,
    "binomial": binomial,
    "kl": kl,
}
ITERATED: dict[str, Callable[..., Interval]] = {
    "kl_inv": kl_inv,
    "kl_inv_lower": kl_inv_lower,
    "binom_cdf": binom_cdf,
    "binom_inv": binom_inv,
}
