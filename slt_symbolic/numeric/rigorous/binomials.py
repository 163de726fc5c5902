"""Binomial coefficients, tails and their inverse, at exact operands."""

from __future__ import annotations

from flint import arb, ctx, fmpq, fmpz

from slt_symbolic.numeric.rigorous.reals import (
    HALF,
    ONE,
    ZERO,
    Beyond,
    Precision,
    Real,
    Unsure,
    Work,
    exact_bits,
    magnitude,
)

_BLOCK = 32  # Terms between two looks at what is left of a tail.
_MOST_STEPS = 200


def factorial(n: Real) -> Real:
    if type(n) is fmpq and n * n.height_bits() <= exact_bits():
        return fmpq(fmpz.fac_ui(n.p))
    return (arb(n) + 1).gamma()


def choose(n: int, k: int) -> Real:
    k = min(k, n - k)
    if k < 0:
        return ZERO
    if min(n, k * n.bit_length()) <= exact_bits():
        return fmpq(fmpz(n - k + 1).rising(k) // fmpz.fac_ui(fmpz(k)))
    with Precision(ctx.prec + min(2 * n.bit_length(), exact_bits())):
        return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def _mass(m: int, k: int, p: Real, q: Real) -> Real:
    return choose(m, k) * arb(p) ** k * arb(q) ** (m - k)


def _tail(work: Work, m: int, k: int, p: Real, q: Real) -> Real:
    """The chance of at most k successes, summed from the largest term down. It needs k < m*p, roughly."""
    exact = type(p) is fmpq and m * p.height_bits() <= 1024
    term = choose(m, k) * p**k * q ** (m - k) if exact else _mass(m, k, p, q)
    odds = q / p if exact else arb(q / p)
    total, negligible = term, term * arb((1, -ctx.prec))
    # The terms fall like a Gaussian at least, and geometrically at least. Too many are refused at once.
    fall = 1 - arb(odds) * k / (m - k + 1)
    expected = arb(ctx.prec * m * p * q).sqrt().min(arb(k))
    expected = expected.min(ctx.prec / fall) if fall > 0 else expected
    if expected > 4 * work.left:
        raise Beyond("it has too many terms that count")
    for first in range(k, 0, -_BLOCK):
        ratio = odds * first / (m - first + 1)
        if not exact and ratio < 1 and not term > negligible:
            return total.union(total + term / (1 - ratio))  # The ratios only fall from here on.
        work.spend(_BLOCK // 4)
        for j in range(first, max(first - _BLOCK, 0), -1):
            term = term * odds * j / (m - j + 1)
            total += term
    return total


def _cdf(work: Work, m: int, k: int, p: Real, q: Real) -> Real:
    return _tail(work, m, k, p, q) if k < m * p else 1 - _tail(work, m, m - k - 1, q, p)


def binom_cdf(work: Work, m: int, k: int, p: Real) -> Real:
    if k >= m or p == 0:
        return ONE
    if k < 0 or p == 1:
        return ZERO
    if p == HALF and m == 2 * k + 1:
        return HALF
    work.spend(m.bit_length())
    with Precision(ctx.prec + m.bit_length() + 10):
        return _cdf(work, m, k, p, 1 - p)


def binom_inv(work: Work, m: int, k: int, delta: Real) -> Real:
    if k >= m:
        return ONE
    if delta == 1:
        return ZERO
    work.spend(m.bit_length())
    # The smaller tail is the one that keeps its digits.
    if delta > HALF:
        return 1 / (1 + _log_odds(work, m, m - k - 1, 1 - delta).exp())
    return 1 / (1 + (-_log_odds(work, m, k, delta)).exp())


def _log_odds(work: Work, m: int, k: int, delta: Real) -> Real:
    """The log-odds z at which the chance of at most k successes is delta.

    The logarithm of that chance is concave and falls in z, so Newton's method converges from anywhere.
    """

    def step_from(z: arb) -> Real:
        p, q = 1 / (1 + (-z).exp()), 1 / (1 + z.exp())
        work.spend(50)
        chance = _cdf(work, m, k, p, q)
        step = (chance.log() - arb(delta).log()) * chance / ((m - k) * p * _mass(m, k, p, q))
        if not step.is_finite():
            raise Unsure("its root could not be bracketed")
        return step

    wanted = ctx.prec
    depth = abs(arb(delta).log())
    guard = m.bit_length() + max(0, magnitude(depth)) + 20
    with Precision(64 + guard):
        # The normal approximation, which errs on the side of the median where it is poor.
        spread = (arb(1) / (k + 1) + arb(1) / (m - k)).sqrt()
        z = ((arb(k + 1) / (m - k)).log() + (spread * depth.sqrt()).log1p()).mid()
    known = 0
    for _ in range(_MOST_STEPS):
        with Precision(min(wanted, 2 * known + 30) + guard):
            step = step_from(z)
            z = (z + step).mid()
            # Twice the bits of the step are right now, counted from the width of the distribution.
            known = max(0, min(ctx.prec, -2 * magnitude(step.abs_upper()) + magnitude(spread) - 4))
        if known >= wanted + 2:
            with Precision(wanted + guard):
                reach = arb((1, -wanted))
                below, above = (z - reach).mid(), (z + reach).mid()
                if step_from(below) > 0 > step_from(above):
                    return below.union(above)
    raise Unsure("its root could not be bracketed")
