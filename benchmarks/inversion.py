"""The speed of kl_inv beside the usual routines, and the safety of the array version.

Run `python benchmarks/inversion.py`. It needs SciPy, from the `dev` extra.
The exit status is 1 if a target is missed.
"""

import math
import sys
import time

import mpmath
import numpy as np
from scipy.optimize import brentq

import slt_symbolic as slt
from slt_symbolic import arrays

ROUNDS = 10


def inputs(count):
    random = np.random.default_rng(0)
    return random.uniform(0.001, 0.4, count), 10 ** random.uniform(-5, -1, count)


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def by_findroot(p, c):
    """The secant method from the normal approximation: the fastest way to call it that converges here."""
    p, c = mpmath.mpf(p), mpmath.mpf(c)
    start = p + mpmath.sqrt(2 * p * (1 - p) * c) + c / 2
    return mpmath.findroot(
        lambda q: p * mpmath.log(p / q) + (1 - p) * mpmath.log((1 - p) / (1 - q)) - c, (start, start + c / 8)
    )


def by_brentq(p, c):
    return brentq(lambda q: p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q)) - c, p, 1 - 1e-15)


def report(title, theirs, ours, target):
    ratio = theirs / ours
    print(f"{title}: {theirs * 1e6:.3g} µs against {ours * 1e6:.3g} µs, {ratio:.1f} times (target {target})")
    return ratio >= target


def fifty_digits():
    points = list(zip(*(each.tolist() for each in inputs(200)), strict=True))
    certified = slt.evaluator("kl_inv(p, c)", digits=50)
    theirs = ours = 0
    with mpmath.workdps(50):
        assert all(abs(by_findroot(p, c) / certified(p=p, c=c) - 1) < 1e-45 for p, c in points)
        for _ in range(ROUNDS):
            theirs += seconds(lambda: [by_findroot(p, c) for p, c in points])
            ours += seconds(lambda: [certified(p=p, c=c) for p, c in points])
    calls = ROUNDS * len(points)
    return report("50 digits, mpmath.findroot against evaluator", theirs / calls, ours / calls, 15)


def whole_arrays(count=100_000):
    p, c = inputs(count)
    theirs = ours = 0
    for part in np.array_split(np.column_stack([p, c]), ROUNDS):
        theirs += seconds(lambda rows: [by_brentq(*row) for row in rows], part.tolist())
        ours += seconds(arrays.kl_inv, p, c) / ROUNDS
    return report("an element, brentq against arrays.kl_inv", theirs / count, ours / count, 100)


def safety(count=10_000):
    random = np.random.default_rng(1)
    wide = 10 ** -random.uniform(0, 323, count), 1 - 10 ** -random.uniform(0, 17, count), random.random(count)
    p = np.concatenate([inputs(count)[0], random.choice(np.concatenate(wide), count)])
    levels = 10 ** random.uniform(-323, 9, count), 10 ** random.uniform(-20, 4, count)
    c = np.concatenate([inputs(count)[1], random.choice(np.concatenate(levels), count)])
    passed = True
    for name, side in (("kl_inv", 1), ("kl_inv_lower", -1)):
        exact = slt.evaluator(f"{name}(p, c)", digits=30)
        unsafe = worst = 0
        for one_p, one_c, result in zip(p, c, getattr(arrays, name)(p, c).tolist(), strict=True):
            true = exact.enclose(p=one_p, c=one_c)[side > 0]
            unsafe += side * (result - true) < 0
            worst = max(worst, abs(result - true) / true if abs(result - true) > 1e-300 else 0)
        print(f"arrays.{name}: {unsafe} unsafe of {p.size}, largest relative error {float(worst):.2g}")
        passed &= not unsafe and worst <= 1e-9
    return passed


if __name__ == "__main__":
    sys.exit(not all([fifty_digits(), whole_arrays(), safety()]))
