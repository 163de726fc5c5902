"""Integrals, by cutting the range until every piece is enclosed well enough.

A piece is enclosed by the first of these that applies: Gauss-Legendre quadrature, with an error bound from
the integrand's size on an ellipse around it; the integrand's expansion at an end; its range times the width.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from flint import acb, arb, ctx, fmpq

from slt_symbolic.kernel import intervals
from slt_symbolic.numeric.rigorous import operations, tails
from slt_symbolic.numeric.rigorous.germs import Germ, Ray
from slt_symbolic.numeric.rigorous.patches import Crossing, Patch
from slt_symbolic.numeric.rigorous.reals import (
    ONE,
    ZERO,
    Beyond,
    Number,
    Outside,
    Precision,
    Span,
    Unsure,
    Work,
    ball,
    magnitude,
    rational,
    real,
    shown,
    span,
    up_to,
)

Integrand = Callable[[Number], Number]

_RAY = fmpq(4)  # Where a ray may start.
_EXPANSION = 4
_GUARD = 24
_FARTHEST = 1100  # In bits.
_UNBOUNDED = arb.pos_inf()


class _Piece(NamedTuple):
    """None is an infinite end. `error` is the part of the area's radius that cutting would reduce."""

    lower: Any
    upper: Any
    area: Number
    error: arb
    crossing: fmpq | None = None


@lru_cache(maxsize=128)
def _rule(degree: int, precision: int) -> list[tuple[arb, arb]]:
    """The positive nodes of the Gauss-Legendre rule of an even degree, with their weights."""
    with Precision(precision):
        return [arb.legendre_p_root(degree, k, weight=True) for k in range(degree // 2)]


@dataclass
class _Quadrature:
    integrand: Integrand
    work: Work
    ends: set[fmpq]  # The places where the integrand may be singular.
    scale: arb = field(default_factory=arb)  # The largest area so far.

    def piece(self, lower: Any, upper: Any) -> _Piece:
        self.work.spend(100)
        crossing = None
        for method in (self._by_gauss, self._by_expansion, self._by_range):
            try:
                area, error = method(lower, upper)
            except Crossing as found:
                crossing = found.place
                break
            except Unsure:
                continue
            except Outside:
                self.integrand(_simple_place(lower, upper))  # At a point, the message is plainer.
                raise
            if ball(area).is_finite():
                self.scale = self.scale.max(ball(area).abs_lower())
                return _Piece(lower, upper, area, error)
        return _Piece(lower, upper, arb.nan(), _UNBOUNDED, crossing)

    def _on_ellipse(self, lower: fmpq, upper: fmpq, bits: int) -> Number:
        """The integrand within the ellipse whose foci are the ends, and whose half axes add up to 2^bits."""
        middle, half, rho = (lower + upper) / 2, arb((upper - lower) / 2), arb((1, bits))
        box = acb(arb(arb(middle), half * (rho + 1 / rho) / 2), arb(0, half * (rho - 1 / rho) / 2))
        return self.integrand(Patch(arb(arb(middle), half), box, (lower, upper)))

    def _by_gauss(self, lower: Any, upper: Any) -> tuple[Number, arb]:
        if lower is None or upper is None:
            raise Unsure
        middle, half = arb((lower + upper) / 2), arb((upper - lower) / 2)
        patch = self._on_ellipse(lower, upper, 2)
        if type(patch) is not Patch:
            return operations.mul(patch, upper - lower), arb(0)
        size = half * patch.around.abs_upper()
        expected = self.scale.max((half * abs(ball(self.integrand((lower + upper) / 2)))).upper())
        excess = magnitude(size) - magnitude(expected) if expected > 0 and size > 0 else 0
        if excess > ctx.prec:
            raise Unsure  # The bound on the ellipse is far above the integrand.
        bits, needed = 2, max(1, ctx.prec - _GUARD // 2 + excess)
        while needed > 16 * bits:
            try:
                wider = half * self._on_ellipse(lower, upper, 2 * bits).around.abs_upper()
            except Unsure:
                break
            growth = max(0, magnitude(wider) - magnitude(size))
            if 2 * growth > needed:
                break
            bits, size, needed = 2 * bits, wider, needed + growth
        degree = 2 * math.ceil((needed + 4) / (4 * bits))
        degree += -degree % (1 << max(1, degree.bit_length() - 3))  # Few rules are ever computed.
        self.work.spend(degree)
        total = arb(0)
        for node, weight in _rule(degree, ctx.prec):
            offset = half * node
            total += weight * (ball(self.integrand(middle - offset)) + ball(self.integrand(middle + offset)))
        # With n nodes the error is at most 64*M/(15*(rho - 1)*rho^(2*n - 1)), where M bounds the integrand.
        error = (size * 64 / (15 * ((1 << bits) - 1)) * arb((1, -bits * (2 * degree - 1)))).upper()
        return half * total + arb(0, error), error

    def _by_expansion(self, lower: Any, upper: Any) -> tuple[Number, arb]:
        if lower is None or upper is None:
            start, side = (lower, ONE) if upper is None else (-upper, -ONE)
            variable = Germ(Ray(start, _EXPANSION, False, self.work), {(1, 0): side})
            germ = variable.lifted(self.integrand(variable))
        else:
            if (lower in self.ends) == (upper in self.ends) or (upper - lower) * _RAY > 1:
                raise Unsure
            # The variable is end + side/t, so dx is dt/t^2.
            end, side = (lower, ONE) if lower in self.ends else (upper, -ONE)
            ray = Ray(1 / (upper - lower), _EXPANSION, False, self.work)
            variable = Germ(ray, ray.collect([((0, 0), end), ((-1, 0), side)]))
            germ = operations.mul(Germ(ray, {(-2, 0): ONE}), self.integrand(variable))
        area = tails.integral(germ)
        return area, _reducible(area)

    def _by_range(self, lower: Any, upper: Any) -> tuple[Number, arb]:
        if lower is None or upper is None:
            raise Unsure
        area = ball(self.integrand(intervals.between(lower, upper))) * (upper - lower)
        return area, arb(0) if _is_sliver(lower, upper) else area.rad()

    def cut(self, piece: _Piece) -> fmpq:
        lower, upper = piece.lower, piece.upper
        if lower is None or upper is None:
            place = 4 * (upper if lower is None else lower)
        elif (corner := self._corner(piece)) is not None:
            place = corner
            self.integrand(place)
            self.ends.add(place)
        elif (lower in self.ends) != (upper in self.ends) and piece.error.is_finite():
            place = (7 * lower + upper) / 8 if lower in self.ends else (lower + 7 * upper) / 8
        else:
            place = (lower + upper) / 2
        if not piece.error.is_finite():
            self.integrand(place)
            _refuse_to_go_on(piece, place)
        return place  # type: ignore[no-any-return]

    def _corner(self, piece: _Piece) -> fmpq | None:
        """A place inside where the integrand is not smooth. Such places tend to be simple fractions."""
        lower, upper = piece.lower, piece.upper
        if piece.crossing is not None or max(lower.height_bits(), upper.height_bits()) > 100:
            return piece.crossing
        place, reach = _simple_place(lower, upper), (upper - lower) / (1 << 24)
        try:
            self._on_ellipse(place - reach, place + reach, 2)
        except Unsure:
            return place if place.height_bits() < 32 else None
        except Outside:
            return place
        return None


def _simple_place(lower: Any, upper: Any) -> fmpq:
    if lower is None or upper is None:
        return 2 * (upper if lower is None else lower)  # type: ignore[no-any-return]
    margin = (upper - lower) / 1024
    return intervals.simplest(lower + margin, upper - margin)


def _refuse_to_go_on(piece: _Piece, place: fmpq) -> None:
    """A piece that is still unbounded this far out, or this narrow, is given up."""
    if piece.lower is None or piece.upper is None:
        if place.height_bits() > _FARTHEST:
            raise Beyond("it could not be shown to converge")
    elif place.height_bits() > 2 * _FARTHEST + 4 * ctx.prec or _is_sliver(piece.lower, piece.upper):
        raise Unsure(f"its integrand could not be shown to be defined and integrable near {shown(place)}")


def _reducible(area: arb) -> arb:
    return arb(0) if area.rel_accuracy_bits() > ctx.prec - _GUARD // 2 else area.rad()


def _is_sliver(lower: fmpq, upper: fmpq) -> bool:
    return bool(arb(upper - lower) < arb(abs(upper)) * arb((1, -ctx.prec)))


def _entry(piece: _Piece, serial: int) -> tuple[float, int, _Piece]:
    """The worst piece comes first. Among unbounded ones it is the newest, so that a failure comes soon."""
    if piece.error.is_zero():
        return math.inf, -serial, piece
    return -magnitude(piece.error) if piece.error.is_finite() else -math.inf, -serial, piece


def _between(integrand: Integrand, work: Work, lower: fmpq | None, upper: fmpq | None) -> Number:
    quadrature = _Quadrature(integrand, work, {end for end in (lower, upper) if end is not None})
    cuts = [-_RAY - abs(upper or ZERO)] if lower is None else []
    cuts += [_RAY + abs(lower or ZERO)] if upper is None else []
    for place in cuts:
        integrand(place)
    heap = [_entry(quadrature.piece(*ends), k) for k, ends in enumerate(pairwise([lower, *cuts, upper]))]
    heapq.heapify(heap)
    serial = len(heap)
    try:
        while not _is_narrow([piece for _, _, piece in heap]):
            for _ in range(1 + len(heap) // 8):
                worst = heap[0][2]
                if worst.error <= quadrature.scale * arb((1, -ctx.prec)):
                    return _total([piece for _, _, piece in heap])
                place = quadrature.cut(worst)
                left, right = quadrature.piece(worst.lower, place), quadrature.piece(place, worst.upper)
                serial += 2
                heapq.heapreplace(heap, _entry(left, serial))
                heapq.heappush(heap, _entry(right, serial + 1))
    except Beyond:
        # What has been found may still give the digits that are wanted.
        if not heap[0][2].error.is_finite():
            raise
    return _total([piece for _, _, piece in heap])


def _is_narrow(pieces: list[_Piece]) -> bool:
    size = sum([ball(piece.area).abs_lower() for piece in pieces], arb(0))
    return sum([piece.error for piece in pieces], arb(0)) <= size * arb((1, _GUARD - ctx.prec))


def _total(pieces: list[_Piece]) -> Number:
    total = ZERO
    for piece in pieces:
        total = operations.add(total, real(piece.area))
    return total


def _on_rim(integrand: Integrand, rim: Span) -> Number:
    """A rim may lie wholly outside the range, so nothing there makes the integral undefined."""
    try:
        return integrand(Span(rim.lower, rim.upper))
    except Outside:
        raise Unsure("its integrand could not be shown to be defined near an end") from None


def integral(integrand: Integrand, work: Work, lower: Number, upper: Number) -> Number:
    """The integral from one number to another. None is -inf as the lower end, and inf as the upper."""
    lower, upper = (rational(end) if type(end) is arb and end.is_exact() else end for end in (lower, upper))
    if lower is not None and upper is not None:
        least, greatest = operations.order(upper, lower)
        if least == greatest == 0:
            return ZERO
        if greatest < 0:
            return operations.neg(integral(integrand, work, upper, lower))
        if least <= 0:
            both = intervals.hull(span(lower), span(upper))
            return operations.mul(operations.sub(upper, lower), _on_rim(integrand, both))
    first = None if lower is None else rational(span(lower).upper)
    last = None if upper is None else rational(span(upper).lower)
    if first is not None and last is not None and not first < last:
        raise Unsure("its ends could not be told apart")
    # Only some part of the enclosure of an end belongs to the range.
    rims = [span(end) for end in (lower, upper) if end is not None and type(end) is not fmpq]
    areas = [up_to(arb(rim.upper - rim.lower)) * ball(_on_rim(integrand, rim)) for rim in rims]
    return operations.add(sum(areas, ZERO), _between(integrand, work, first, last))
