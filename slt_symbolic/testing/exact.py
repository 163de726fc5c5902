"""The true left sides of the classical bounds, by enumeration in exact arithmetic.

Numbers are ints and Fractions, and a float means its exact value. The outcomes of a law are 1, 2, ...
Each function refuses a size that it cannot enumerate.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import TypeAlias

from slt_symbolic.errors import Error
from slt_symbolic.syntax.places import short

Number: TypeAlias = int | Fraction | float
Matrix: TypeAlias = Sequence[Sequence[Number]]
Sample: TypeAlias = tuple[int, ...]

_MOST_CASES = 2**21
_MOST_SAMPLES = 2**16
_MOST_BINOMIAL_BITS = 2**19


def _afford(cases: int, what: str, most: int = _MOST_CASES) -> None:
    if cases > most:
        raise Error(f"too large to enumerate: {what} would take more than {most:,} steps; take a smaller one")


def _exact(value: Number) -> Fraction:
    try:
        return Fraction(value)
    except (TypeError, ValueError, OverflowError):
        raise Error(f"`{short(value)}` is not a finite number") from None


def _count(value: object, name: str) -> int:
    if not isinstance(value, int) or value < 0:
        raise Error(f"`{name}` is a whole number, at least 0, not `{short(value)}`")
    return value


def _width(rows: Sequence[Sequence[object]]) -> int:
    if len({len(row) for row in rows}) != 1:
        raise Error("give at least one row, and make all rows equally long")
    return len(rows[0])


def traces(hypotheses: Sequence[Sequence[Hashable]], sample: Iterable[int]) -> set[tuple[Hashable, ...]]:
    """The labellings that a class leaves on some of the points 1..m. A hypothesis is its row of m labels."""
    size, chosen = _width(hypotheses), list(sample)
    if any(not isinstance(point, int) or not 1 <= point <= size for point in chosen):
        raise Error(f"the points are numbered 1 to {size}")
    return {tuple([row[point - 1] for point in chosen]) for row in hypotheses}


def growth(hypotheses: Sequence[Sequence[Hashable]], n: int) -> int:
    """The most traces on n points."""
    size = _width(hypotheses)
    distinct = min(_count(n, "n"), size)  # A repeated point adds no trace.
    _afford(math.comb(size, distinct) * len(hypotheses), "this growth function")
    return max(len(traces(hypotheses, sample)) for sample in combinations(range(1, size + 1), distinct))


def shattered_sets(hypotheses: Sequence[Sequence[Hashable]]) -> list[Sample]:
    """All the sets of points on which a binary class has every labelling, the smallest first."""
    size = _width(hypotheses)
    if len({label for row in hypotheses for label in row}) > 2:
        raise Error("shattering is for classes with two labels")
    found: list[Sample] = [()]
    for known in found:  # A subset of a shattered set is shattered, so only these need extending.
        _afford(len(found) * size * len(hypotheses), "the shattered sets of this class")
        larger = [(*known, point) for point in range(max(known, default=0) + 1, size + 1)]
        found += [each for each in larger if len(traces(hypotheses, each)) == 2 ** len(each)]
    return found


def vc_dimension(hypotheses: Sequence[Sequence[Hashable]]) -> int:
    """The size of the largest shattered set."""
    return len(shattered_sets(hypotheses)[-1])


def rademacher_average(vectors: Matrix) -> Fraction:
    """The mean over all sign vectors s of the largest <s, a>/n, with no absolute value."""
    n = _width(vectors)
    if n == 0:
        raise Error("the vectors need at least one coordinate")
    _afford(len(vectors) << n, "this Rademacher average")
    rows = [[_exact(entry) for entry in row] for row in vectors]
    scale = math.lcm(*[entry.denominator for row in rows for entry in row])
    sums = [_signed_sums([int(entry * scale) for entry in row]) for row in rows]
    return Fraction(sum(map(max, zip(*sums, strict=True))), (n * scale) << n)


def _signed_sums(row: list[int]) -> list[int]:
    sums = [0]
    for entry in row:
        sums = [total + step for total in sums for step in (entry, -entry)]
    return sums


def _near(distances: Matrix, radius: Number) -> list[int]:
    """For each row, the columns within the radius, as bits."""
    limit = _exact(radius)
    if limit < 0:
        raise Error("a radius is at least 0")
    return [sum(1 << k for k, entry in enumerate(row) if _exact(entry) <= limit) for row in distances]


def _subsets(count: int, sizes: Iterable[int], what: str) -> Iterator[Sample]:
    cases = 0
    for size in sizes:
        cases += math.comb(count, size) * size
        _afford(cases, what)
        yield from combinations(range(count), size)


def covering_number(distances: Matrix, radius: Number) -> int:
    """The fewest closed balls that hold all points. Each row has the distances from one possible centre."""
    everything = (1 << _width(distances)) - 1
    balls = _near(distances, radius)
    for centres in _subsets(len(balls), range(len(balls) + 1), "this covering number"):
        covered = 0
        for centre in centres:
            covered |= balls[centre]
        if covered == everything:
            return len(centres)
    raise Error("some point is within this radius of no centre: add centres, or take a larger radius")


def packing_number(distances: Matrix, radius: Number) -> int:
    """The most points that are all more than the radius apart."""
    if _width(distances) != len(distances):
        raise Error("a packing needs the square table of distances between the points")
    balls, largest = _near(distances, radius), 0
    for chosen in _subsets(len(balls), range(1, len(balls) + 1), "this packing number"):
        if len(chosen) > largest + 1:
            break
        if len(chosen) > largest and not any(balls[a] >> b & 1 for a, b in combinations(chosen, 2)):
            largest = len(chosen)
    return largest


def _samples(laws: Matrix) -> Iterator[tuple[Sample, Fraction]]:
    """The samples of positive probability, with it."""
    weights = [[_exact(weight) for weight in law] for law in laws]
    if any(sum(law) != 1 or min(law) < 0 for law in weights):
        raise Error("the weights of a law are at least 0 and add up to exactly 1: use Fractions")
    supports = [[(k, weight) for k, weight in enumerate(law, 1) if weight] for law in weights]
    _afford(math.prod(map(len, supports)), "this product space", _MOST_SAMPLES)
    for draws in product(*supports):
        yield tuple([k for k, _ in draws]), math.prod([weight for _, weight in draws], start=Fraction(1))


def tail_probability(function: Callable[[Sample], Number], laws: Matrix, eps: Number) -> Fraction:
    """P[f(X) - E f(X) >= eps], for independent X_1, ..., X_n with these laws."""
    values = [(_exact(function(sample)), chance) for sample, chance in _samples(laws)]
    threshold = sum(value * chance for value, chance in values) + _exact(eps)
    return sum((chance for value, chance in values if value >= threshold), Fraction(0))


def failure_probability(holds: Callable[[Sample], bool], law: Sequence[Number], n: int) -> Fraction:
    """The chance of an i.i.d. sample of size n at which a confidence bound does not hold."""
    _afford(_count(n, "n"), "this sample", _MOST_SAMPLES)
    return sum((chance for sample, chance in _samples([law] * n) if not holds(sample)), Fraction(0))


def binomial_tail(m: int, k: int, p: Number) -> Fraction:
    """The chance of at most k successes in m trials. It takes k steps, not 2^m."""
    chance = _exact(p)
    if not 0 <= chance <= 1:
        raise Error("`p` lies between 0 and 1")
    _afford(_count(m, "m") * chance.denominator.bit_length(), "this binomial tail", _MOST_BINOMIAL_BITS)
    if _count(k, "k") >= m or chance == 1:
        return Fraction(k >= m)
    success, failure = chance.numerator, chance.denominator - chance.numerator
    term = total = failure**m
    for j in range(k):
        term = term * (m - j) * success // ((j + 1) * failure)
        total += term
    return Fraction(total, chance.denominator**m)
