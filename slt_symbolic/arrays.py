"""The inverses of kl on NumPy arrays, with broadcasting, rounded to the safe side.

A result is within 10^-9 relative, or 10^-300 absolute, of the true value.

>>> kl_inv([0.0, 0.1, 1.0], 0.2).round(6).tolist()
[0.181269, 0.378392, 1.0]
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slt_symbolic.errors import Error

__all__ = ["kl_inv", "kl_inv_lower"]

Floats: TypeAlias = NDArray[np.float64]

_BLOCK = 8192  # The arrays of one block stay in the processor's cache.
_TINY = 1e-305  # A smaller p is raised to this, which is safe, and keeps quotients finite.
_UNDERFLOW = 1e-322  # More than all the rounding of a step, where its numbers are subnormal.
_SATURATED = 800.0  # exp(-800) is 0 as a float.
_MARGIN = 2e-12  # Rounding moves a result by less than a tenth of this, also with functions 20 ulp off.


def kl_inv(p: ArrayLike, c: ArrayLike) -> Any:
    """The largest q in [p, 1] with kl(p, q) <= c, never below the true value. `c` may be `inf`."""
    return _in_blocks(_upper, p, c)


def kl_inv_lower(p: ArrayLike, c: ArrayLike) -> Any:
    """The smallest q in [0, p] with kl(p, q) <= c, never above the true value. `c` may be `inf`."""
    return _in_blocks(_lower, p, c)


def _upper(p: Floats, c: Floats) -> Floats:
    rest = 1 - p
    q = np.maximum(p, _TINY) - rest * np.expm1(-_root(p, rest, c))
    return np.where(c == 0, p, np.minimum(q * (1 + _MARGIN), 1.0))


def _lower(p: Floats, c: Floats) -> Floats:
    u = _root(1 - p, p, c)
    q = p * np.exp(-(u + _MARGIN * (1 + u / 8)))
    return np.where(c == 0, p, np.where(q < _TINY, 0.0, q))  # A smaller float may have been rounded up.


def _root(p: Floats, rest: Floats, c: Floats) -> Floats:
    """u = log((1 - p)/(1 - q)) at kl(p, q) = c, or a little more.

    With w = 1 - exp(-u), r = p/(1 - p) and s = c/(1 - p), the equation is u - r*log(1 + w/r) = s. Its
    left side is convex, so a step of Newton's method from anywhere ends at or above the root. Rounding moves
    that step by a few ulp of u*q/w, which is a few ulp of q in the upper inverse, and of 1 + u in the
    exponent of the lower.
    """
    p, rest = np.maximum(p, _TINY), np.maximum(rest, _TINY)
    r = p / rest
    s = np.minimum(c / rest + _UNDERFLOW, _SATURATED)
    least = 1e-11 * p  # Below this, rounding would swamp the left side.
    u = np.maximum(_guess(p, s), least)
    u, _ = _step(u, p, rest, r, s, least)
    u, unsettled = _step(u, p, rest, r, s, least)
    at = np.flatnonzero(unsettled)
    while at.size:
        u[at], unsettled = _step(u[at], p[at], rest[at], r[at], s[at], least[at])
        at = at[unsettled]
    return u


def _guess(p: Floats, s: Floats) -> Floats:
    """The start of the root's series in sqrt(s), damped so that it stays in proportion where s is large."""
    first = np.sqrt(2 * s) * np.sqrt(p)
    guess: Floats = first + s * (2 - p) / 3 * (1 + s / (6 * first + 2 * s))
    return guess


def _step(
    u: Floats, p: Floats, rest: Floats, r: Floats, s: Floats, least: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    """Newton's step, and where more are needed. The slope is concave, so the error is below 2*step^2/u."""
    w = -np.expm1(-u)
    q = p + rest * w
    after = np.maximum(u - (u - r * np.log1p(w / r) - s) * (q / w), least)
    step = u - after
    return after, (step / u) * step > 1e-10 * q


def _floats(name: str, values: ArrayLike, greatest: float, domain: str) -> Floats:
    try:
        array = np.asarray(values)
    except ValueError:
        raise Error(f"the rows of `{name}` differ in length: give an array of numbers") from None
    if np.ma.is_masked(values) or array.dtype.kind not in "iuf" or array.dtype.itemsize > 8:
        kind = "masked entries" if np.ma.is_masked(values) else f"the dtype {array.dtype}"
        raise Error(f"`{name}` has {kind}: give floats or integers of at most 64 bits, or use `slt.evaluate`")
    array = array.astype(np.float64, copy=False)
    if array.size and not (array.min() >= 0 and array.max() <= greatest):
        index = tuple(map(int, np.argwhere(~((array >= 0) & (array <= greatest)))[0]))
        place = f"{name}[{', '.join(map(str, index))}]" if index else name
        raise Error(f"`{place}` is {array[index]}, but the inverse of kl needs {domain}")
    return array


def _in_blocks(inverse: Callable[[Floats, Floats], Floats], p: ArrayLike, c: ArrayLike) -> Any:
    chances, levels = _floats("p", p, 1, "0 <= p <= 1"), _floats("c", c, np.inf, "c >= 0")
    try:
        chances, levels = np.broadcast_arrays(chances, levels)
    except ValueError:
        raise Error(f"the shapes {chances.shape} of `p` and {levels.shape} of `c` do not broadcast") from None
    shape, chances, levels = chances.shape, chances.ravel(), levels.ravel()
    result = np.empty(chances.size)
    with np.errstate(over="ignore", under="ignore"):
        for start in range(0, result.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            result[block] = inverse(chances[block], levels[block])
    return result.reshape(shape)[()]
