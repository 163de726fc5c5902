"""Integrals and sums of a germ over its ray. Every monomial is positive, so they go term by term."""

from __future__ import annotations

from collections.abc import Iterator
from math import factorial

from flint import arb, arb_series, ctx, fmpq

from slt_symbolic.numeric.rigorous.germs import CONSTANT, LOGARITHM, Germ, exactly, flattened
from slt_symbolic.numeric.rigorous.reals import Outside, Real, Unsure, up_to

_UNKNOWN = "it could not be shown to converge"


def _refuse_divergence(germ: Germ) -> None:
    if germ.signs() not in ((1, 1), (-1, -1)):
        return
    first, rate = next(iter(germ.exponent.items()), (CONSTANT, 0))
    if rate > 0 if first > LOGARITHM else not germ.exponent and next(iter(germ.factor)) >= (-1, -1):
        raise Outside("it diverges")


def _terms(germ: Germ) -> Iterator[tuple[Real, Real, fmpq]]:
    """Each coefficient, with its powers of t and of log(t). The first power may be irrational."""
    irrational = list(germ.exponent) == [LOGARITHM]
    for (p, q), coefficient in (germ.factor if irrational else flattened(germ)).items():
        yield coefficient, exactly(p) + germ.exponent[LOGARITHM] if irrational else exactly(p), exactly(q)


def _area(start: fmpq, p: Real, q: fmpq) -> arb:
    """The integral of t^p*log(t)^q from `start` on."""
    logarithm, rate = arb(start).log(), -1 - p
    if rate == 0 and q < -1:
        return logarithm ** (q + 1) / (-1 - q)
    if not rate > 0:
        raise Unsure(_UNKNOWN)
    if q == 0:
        return (-rate * logarithm).exp() / rate  # type: ignore[no-any-return]
    return (rate * logarithm).gamma_upper(q + 1) / arb(rate) ** (q + 1)  # type: ignore[no-any-return]


def integral(germ: Germ) -> arb:
    _refuse_divergence(germ)
    germ.ray.work.spend(50 * len(germ.factor))
    return sum([coefficient * _area(germ.ray.start, p, q) for coefficient, p, q in _terms(germ)], arb(0))


def _zeta(start: fmpq, p: Real, q: int) -> arb:
    """The sum of t^p*log(t)^q from `start` on, from Hurwitz's function. Its pole at p = -1 is left out."""
    with_pole = not p == -1  # noqa: SIM201
    series = arb_series([-p, 1], prec=q + 1).zeta(arb(start), deflate=not with_pole)
    return series[q] * (-1) ** q * factorial(q)  # type: ignore[no-any-return]


def _sum(start: fmpq, stop: fmpq | None, p: Real, q: fmpq) -> arb:
    """The sum of t^p*log(t)^q over start <= t < stop."""
    if stop is None and not (p < -1 or (p == -1 and q < -1)):
        raise Unsure(_UNKNOWN)
    if q.q == 1 and 0 <= q < min(ctx.cap, 8) and abs(p) < 2 * ctx.prec:
        return _zeta(start, p, int(q.p)) - (0 if stop is None else _zeta(stop, p, int(q.p)))
    logarithm = arb(start).log()
    if not (p < 0 and p * logarithm + q < 0):
        raise Unsure(_UNKNOWN)
    # The terms fall, so the sum exceeds the integral by less than the first of them.
    area = _area(start, p, q) - (0 if stop is None else _area(stop, p, q))
    return area + up_to((p * logarithm).exp() * logarithm**q)


def total(germ: Germ, stop: fmpq | None) -> arb:
    """The sum over the integers of the ray that lie below `stop`."""
    if stop is None:
        _refuse_divergence(germ)
    germ.ray.work.spend(500 * len(germ.factor))
    return sum([coefficient * _sum(germ.ray.start, stop, p, q) for coefficient, p, q in _terms(germ)], arb(0))
