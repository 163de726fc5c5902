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

from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.numeric.rigorous.reals import ONE, ZERO, Real, Unsure, magnitude

_MOST_STEPS = 60


def kl_inv(p: Real, c: Real) -> Real:
    if c == 0 or p == 1:
        return p
    rest = 1 - p
    return p - rest * (-_root(p, rest, c)).expm1()


def kl_inv_lower(p: Real, c: Real) -> Real:
    if c == 0 or p == 0:
        return p if p != 0 else ZERO
    return p * (-_root(ONE - p, p, c)).exp()


def _root(p: Real, rest: Real, c: Real) -> arb:
    """A ball that holds u."""
    odds, level = arb(p / rest), arb(c / rest)
    if p == 0:
        return level
    r, s = float(odds), float(level)
    if 1e-100 < r < 1e100 and 1e-7 * min(r, 1) < s < 1e100 and s > 1e-100:
        return _newton(odds, level, arb(_in_floats(r, s)), 40)
    start = _above(odds, level)
    if not start.is_finite():
        raise Unsure("its operands could not be enclosed")
    # The two terms of the left side cancel down to the level.
    lost = max(0, magnitude(start) - magnitude(level))
    if lost > ctx.prec:
        # Then u is so small beside r that u^2*(1 + r)/(2*r) is all of the left side that counts.
        return _small_root(odds, level)
    with working_precision(ctx.prec + lost + 10):
        return _newton(arb(p / rest), arb(c / rest), start, 0)


def _in_floats(r: float, s: float) -> float:
    """A guess at u. Nothing rests on it but speed."""
    u = s + math.sqrt(2 * s * r / (1 + r))
    for _ in range(_MOST_STEPS):
        w = -math.expm1(-u)
        step = (u - r * math.log1p(w / r) - s) * (r + w) / (w + w * r)
        u -= step
        if abs(step) < 1e-7 * u:
            break
    return u


def _above(odds: arb, level: arb) -> arb:
    """A number a little above u, from two lower bounds on kl."""
    start = level + (2 * level).sqrt()
    w = level + (level * (level + 2 * odds)).sqrt()
    return (start.min(-(-w).log1p()) if 2 * w < 1 else start).mid()


def _small_root(odds: arb, level: arb) -> arb:
    """By Taylor's theorem the left side is u^2/2 times its second derivative somewhere below u."""
    reach = 4 * _above(odds, level)
    w = reach.union(arb(0))
    curvature = (1 - w) * odds * (1 + odds) / ((odds + w) * (odds + w))
    root = (2 * level / curvature).sqrt()
    if not root < reach:
        raise Unsure("its root could not be bracketed")
    return root


def _newton(odds: arb, level: arb, u: arb, known: int) -> arb:
    """Newton's method from a guess with about `known` right bits, and a last step in intervals."""
    wanted = ctx.prec // 2 - 20
    scale = 1 + odds
    for _ in range(_MOST_STEPS):
        w = -(-u).expm1()
        excess = u - odds * (w / odds).log1p() - level
        if known >= wanted:
            # If the step stays within `reach` at every slope within `reach`, then it lands on the root.
            reach = (2 * excess * (odds + w) / (w * scale)).abs_upper()
            near = -arb(-u, reach).expm1()
            step = excess * (odds / near + 1) / scale
            if near > 0 and abs(step) <= reach:
                return u - step
        step = excess * (odds + w) / (w * scale)
        u = (u - step).mid()
        known = 2 * known if known >= 40 else _right_bits(u, step)
    raise Unsure("its root could not be bracketed")


def _right_bits(u: arb, step: arb) -> int:
    if not u > 0:
        raise Unsure("its root could not be bracketed")
    return ctx.prec if step.contains(0) else 2 * (magnitude(u) - magnitude(step)) - 2
