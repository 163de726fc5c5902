"""The two inverses of kl, at exact operands.

Both come from one equation. With u = log((1 - p)/(1 - q)), w = 1 - exp(-u), the odds r = p/(1 - p) and the
level s = c/(1 - p), kl(p, q) = c reads

    u - r*log(1 + w/r) = s.

The left side is convex and increasing, with the slope w*(1 + r)/(r + w). Then kl_inv is p + (1 - p)*w, and
with p and 1 - p exchanged kl_inv_lower is p*exp(-u). Neither subtracts, so both keep their digits at 0.
"""

from __future__ import annotations

import math

from flint import arb, ctx

from slt_symbolic.numeric.rigorous.reals import ONE, Precision, Real, Unsure, magnitude

_MOST_STEPS = 60
_ZERO, _ONE = arb(0), arb(1)


def kl_inv(p: Real, c: Real) -> Real:
    if (quick := _ordinary(p, c, upper=True)) is not None:
        return quick
    rest = ONE - p
    return p if c == 0 or rest == 0 else p - rest * (-_root(p, rest, c)).expm1()


def kl_inv_lower(p: Real, c: Real) -> Real:
    if (quick := _ordinary(p, c, upper=False)) is not None:
        return quick
    return p if c == 0 or p == 0 else p * (-_root(ONE - p, p, c)).exp()


def _ordinary(p: Real, c: Real, upper: bool) -> arb | None:
    """Away from the ends and at up to 50 digits, two steps of Newton's method in q itself will do.

    The first corrects a root found in floats. The second is in intervals, and nothing else is trusted.
    """
    chance, level = arb(p), arb(c)
    a, s = float(chance), float(level)
    if not (1e-9 < a < 0.999 and 1e-7 * a < s < 5 * (1 - a if upper else a) and ctx.prec <= 210):
        return None
    guess = a - (1 - a) * math.expm1(-_in_floats(a, s)) if upper else a * math.exp(-_in_floats(1 - a, s))
    rest, q = _ONE - chance, arb(guess)
    run = guess * (1 - guess) / (guess - a)
    step = run * float(chance * (chance / q).log() + rest * (rest / (_ONE - q)).log() - level)
    q = (q - arb(step)).mid()
    excess = chance * (chance / q).log() + rest * (rest / (_ONE - q)).log() - level
    near = arb(q, 2 * abs(run * float(excess)) + 1e-40 * guess)
    # The slope of kl in q is (q - p)/(q*(1 - q)). A step that stays within `near` lands on a root.
    root = q - excess * near * (_ONE - near) / (near - chance)
    on_its_side = chance < near < _ONE if upper else _ZERO < near < chance
    return root if on_its_side and near.contains(root) else None


def _in_floats(p: float, c: float) -> float:
    """A guess at u, from the start of its series in sqrt(s)."""
    r, s = p / (1 - p), c / (1 - p)
    first = math.sqrt(2 * s * p)
    u = first + s * (2 - p) / 3 * (1 + s / (6 * first + 2 * s))
    while True:
        w = -math.expm1(-u)
        step = (u - r * math.log1p(w / r) - s) * (r + w) / (w + w * r)
        u -= step
        if not abs(step) > 1e-7 * u:
            return u


def _root(p: Real, rest: Real, c: Real) -> arb:
    """A ball that holds u."""
    odds, level = arb(p / rest), arb(c / rest)
    if p == 0:
        return level
    start = _above(odds, level)
    if not start.is_finite():
        raise Unsure("its operands could not be enclosed")
    # The two terms of the left side cancel down to the level.
    lost = max(0, magnitude(start) - magnitude(level))
    if lost > ctx.prec:
        return _small_root(odds, level)
    with Precision(ctx.prec + lost + 10):
        return _newton(arb(p / rest), arb(c / rest), start)


def _above(odds: arb, level: arb) -> arb:
    """A number a little above u, from two lower bounds on kl."""
    start = level + (2 * level).sqrt()
    w = level + (level * (level + 2 * odds)).sqrt()
    return (start.min(-(-w).log1p()) if 2 * w < 1 else start).mid()


def _small_root(odds: arb, level: arb) -> arb:
    """Where u is tiny beside r. The left side is u^2/2 times its second derivative somewhere below u."""
    reach = 4 * _above(odds, level)
    w = reach.union(arb(0))
    curvature = (1 - w) * odds * (1 + odds) / ((odds + w) * (odds + w))
    root = (2 * level / curvature).sqrt()
    if not root < reach:
        raise Unsure("its root could not be bracketed")
    return root


def _newton(odds: arb, level: arb, u: arb) -> arb:
    """Newton's method, with a last step in intervals."""
    for _ in range(_MOST_STEPS):
        w = -(-u).expm1()
        excess = (u - odds * (w / odds).log1p() - level) / (1 + odds)
        step = excess * (odds / w + 1)
        if step.contains(0) or abs(step) < u * arb((1, -ctx.prec // 2)):
            # If the step stays within `reach` at every slope within `reach`, then it lands on the root.
            reach = (2 * step).abs_upper()
            near = -arb(-u, reach).expm1()
            steps = excess * (odds / near + 1)
            if near > 0 and abs(steps) <= reach:
                return u - steps
            break
        u = (u - step).mid()
    raise Unsure("its root could not be bracketed")
