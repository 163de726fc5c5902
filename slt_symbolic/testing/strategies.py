"""Hypothesis strategies for the instances of learning theory. They shrink to short tables of 0 and 1."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import TypeVar

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from slt_symbolic.errors import Error
from slt_symbolic.syntax.places import short
from slt_symbolic.testing.families import (
    AdaBoostRun,
    BinomialLaw,
    BoundedDifferences,
    LearningProblem,
    MetricSpace,
    Network,
    Posterior,
    Quadratic,
    Table,
    Vector,
    dot,
)

_Entry = TypeVar("_Entry")


def _among(text: str) -> SearchStrategy[Fraction]:
    return st.sampled_from([Fraction(word) for word in text.split()])


_SIGNS = st.sampled_from([1, -1])
_NUMBERS = _among("0 1 -1 2 -2 1/2 -1/2 3 -3 1/3 -1/3 3/2 -3/2 1/4 -3/4 5")
_LOSSES = _among("0 1 1/2 1/4 3/4 1/3 9/10 1/10")


def _sizes(most: int, least: int = 1) -> SearchStrategy[int]:
    if not isinstance(most, int) or most < least:
        raise Error(f"this size is a whole number, at least {least}, not `{short(most)}`")
    return st.integers(least, most)


def _row(entries: SearchStrategy[_Entry], length: int) -> SearchStrategy[tuple[_Entry, ...]]:
    return st.tuples(*[entries] * length)


def _rows(row: SearchStrategy[_Entry], most: int) -> SearchStrategy[tuple[_Entry, ...]]:
    """As a list, from which any row can be dropped while shrinking."""
    _sizes(most)
    return st.lists(row, min_size=1, max_size=most).map(tuple)


@st.composite
def laws(draw: DrawFn, size: int) -> Vector:
    """Weights on so many outcomes. Some may be 0, and they shrink to the uniform law."""
    _sizes(size)
    weights = draw(_row(st.sampled_from([1, 0, 2, 3, 5, 20]), size))
    return tuple(Fraction(weight, sum(weights)) if any(weights) else Fraction(1, size) for weight in weights)


@st.composite
def set_systems(draw: DrawFn, *, points: int = 6, sets: int = 16) -> tuple[tuple[int, ...], ...]:
    """A binary class on at most so many points, as distinct rows of 0 and 1."""
    rows = draw(_rows(_row(st.integers(0, 1), draw(_sizes(points))), sets))
    return tuple(dict.fromkeys(rows))


@st.composite
def vector_sets(draw: DrawFn, *, length: int = 6, vectors: int = 8) -> Table:
    """Rational vectors of one length. Some sets have only signs, where the bounds are tightest."""
    entries = draw(st.sampled_from([_NUMBERS, _among("1 -1")]))
    return draw(_rows(_row(entries, draw(_sizes(length))), vectors))


@st.composite
def matrices(draw: DrawFn, *, rows: int = 4, columns: int = 4) -> Table:
    """Small rational matrices."""
    return draw(_rows(_row(_NUMBERS, draw(_sizes(columns))), rows))


@st.composite
def metric_spaces(draw: DrawFn, *, points: int = 8) -> MetricSpace:
    """Distinct points with rational distances."""
    return MetricSpace(tuple(dict.fromkeys(draw(_rows(_row(_NUMBERS, 2), points)))))


@st.composite
def binomial_laws(draw: DrawFn, *, trials: int = 2000) -> BinomialLaw:
    """m trials with chance p, and a count k of at most m."""
    m = draw(_sizes(trials))
    return BinomialLaw(m, draw(st.integers(0, m)), draw(st.fractions(0, 1, max_denominator=100)))


@st.composite
def learning_problems(draw: DrawFn, *, examples: int = 4, hypotheses: int = 5, n: int = 3) -> LearningProblem:
    """A law, a table of losses, and a sample size. In some, each hypothesis is right on one example only."""
    size = draw(_sizes(examples))
    if size <= hypotheses and draw(st.integers(0, 3)) == 3:
        loss = tuple(tuple(Fraction(h != z) for z in range(size)) for h in range(size))
    else:
        loss = draw(_rows(_row(draw(st.sampled_from([_among("0 1"), _LOSSES])), size), hypotheses))
    return LearningProblem(draw(_even_or_any(size)), loss, draw(_sizes(n)))


def _even_or_any(size: int) -> SearchStrategy[Vector]:
    return st.just((Fraction(1, size),) * size) | laws(size)


@st.composite
def posteriors(draw: DrawFn, problems: SearchStrategy[LearningProblem] | None = None) -> Posterior:
    """A learning problem with a prior, and a posterior that depends on the sample and may have zeros."""
    problem = draw(learning_problems() if problems is None else problems)
    return Posterior(problem, draw(_even_or_any(len(problem.loss))), draw(_among("0 1 1/2 1/10")))


@st.composite
def bounded_difference_functions(draw: DrawFn, *, inputs: int = 4, values: int = 2) -> BoundedDifferences:
    """A table on a product space: a sum of one term for each input, or arbitrary."""
    n, m = draw(_sizes(inputs)), draw(_sizes(values, 2))
    if n * (m - 1).bit_length() > 12:
        raise Error("too large to enumerate: keep values^inputs below about 4,096")
    samples = list(product(range(1, m + 1), repeat=n))
    if len(samples) <= 256 and draw(st.booleans()):
        table = draw(_row(_NUMBERS, len(samples)))
    else:
        terms = draw(_row(_row(_NUMBERS, m), n))
        table = tuple(sum((terms[i][v - 1] for i, v in enumerate(x)), Fraction(0)) for x in samples)
    return BoundedDifferences(draw(_row(_even_or_any(m), n)), dict(zip(samples, table, strict=True)))


@st.composite
def adaboost_runs(draw: DrawFn, *, examples: int = 8, rounds: int = 5) -> AdaBoostRun:
    """AdaBoost in exact arithmetic. Each round takes the best of a drawn pool of base hypotheses."""
    n = draw(_sizes(examples, 2))
    labels = draw(_row(_SIGNS, n))
    # A hypothesis is drawn as the set of its mistakes, which is neither empty nor everything.
    pool = draw(_rows(st.integers(1, 2**n - 2), 6))
    mistakes = [[bits >> i & 1 for i in range(n)] for bits in pool]
    weights, predictions, errors = [(Fraction(1, n),) * n], [], []
    for _ in range(draw(_sizes(rounds))):
        error, wrong = min((dot(each, weights[-1]), each) for each in mistakes)
        pairs = zip(weights[-1], wrong, strict=True)
        weights.append(tuple(weight / (2 * (error if miss else 1 - error)) for weight, miss in pairs))
        predictions.append(tuple(-y if miss else y for y, miss in zip(labels, wrong, strict=True)))
        errors.append(error)
    return AdaBoostRun(labels, tuple(predictions), tuple(weights), tuple(errors))


@st.composite
def networks(draw: DrawFn, *, inputs: int = 3, width: int = 3, depth: int = 3) -> Network:
    """ReLU networks with rational weights and one output. The depth counts the affine layers."""
    hidden = [draw(_sizes(width)) for _ in range(draw(_sizes(depth)) - 1)]
    before, after = [draw(_sizes(inputs)), *hidden], [*hidden, 1]
    weights = [draw(_row(_row(_NUMBERS, a), b)) for a, b in zip(before, after, strict=True)]
    return Network(tuple(weights), tuple([draw(_row(_NUMBERS, units)) for units in after]))


@st.composite
def quadratics(draw: DrawFn, *, dimension: int = 3) -> Quadratic:
    """Strongly convex quadratics whose eigenvalues are known exactly."""
    d = draw(_sizes(dimension))
    eigenvalues = tuple(sorted(draw(_row(_among("1 2 1/2 3 10 1/10"), d))))
    normal = draw(_row(_NUMBERS, d))
    # A reflection is orthogonal and rational.
    scale = 2 / dot(normal, normal) if any(normal) else Fraction(0)
    mirror = [[(i == j) - scale * normal[i] * normal[j] for j in range(d)] for i in range(d)]
    scaled = [[entry * value for entry, value in zip(row, eigenvalues, strict=True)] for row in mirror]
    matrix = tuple(tuple(dot(row, other) for other in mirror) for row in scaled)
    return Quadratic(matrix, eigenvalues, draw(_row(_NUMBERS, d)))
