"""The small finite objects that the strategies draw. All numbers are exact, and outcomes count from 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Vector: TypeAlias = tuple[Fraction, ...]
Table: TypeAlias = tuple[Vector, ...]


def dot(a: Sequence[Fraction | int], b: Sequence[Fraction | int]) -> Fraction:
    return Fraction(sum(x * y for x, y in zip(a, b, strict=True)))


@dataclass(frozen=True)
class LearningProblem:
    law: Vector  # Of the examples.
    loss: Table  # In [0, 1]: a row for each hypothesis, a column for each example.
    n: int  # The size of the sample.

    @property
    def risks(self) -> Vector:
        return tuple(dot(row, self.law) for row in self.loss)

    def empirical_risks(self, sample: Sequence[int]) -> Vector:
        return tuple(sum((row[z - 1] for z in sample), Fraction(0)) / len(sample) for row in self.loss)


@dataclass(frozen=True)
class BinomialLaw:
    m: int
    k: int
    p: Fraction


@dataclass(frozen=True)
class MetricSpace:
    """Points of the plane, under the sum of the coordinates' distances, which keeps them rational."""

    points: Table

    @property
    def distances(self) -> Table:
        return tuple(tuple(abs(a[0] - b[0]) + abs(a[1] - b[1]) for b in self.points) for a in self.points)


@dataclass(frozen=True)
class Network:
    """Affine layers, with a ReLU after each but the last."""

    weights: tuple[Table, ...]  # A row for each unit.
    biases: tuple[Vector, ...]

    def __call__(self, point: Sequence[Fraction | int]) -> Vector:
        values = tuple(map(Fraction, point))
        for depth, (rows, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            inputs = [max(value, Fraction(0)) for value in values] if depth else values
            values = tuple(dot(row, inputs) + bias for row, bias in zip(rows, biases, strict=True))
        return values


@dataclass(frozen=True)
class Quadratic:
    """x -> (x - c)' A (x - c)/2, which is 0 at its minimiser c."""

    matrix: Table
    eigenvalues: Vector  # Positive, the smallest first.
    minimiser: Vector

    def gradient(self, point: Sequence[Fraction | int]) -> Vector:
        offset = [x - c for x, c in zip(point, self.minimiser, strict=True)]
        return tuple(dot(row, offset) for row in self.matrix)

    def __call__(self, point: Sequence[Fraction | int]) -> Fraction:
        return dot(self.gradient(point), [x - c for x, c in zip(point, self.minimiser, strict=True)]) / 2


@dataclass(frozen=True)
class Posterior:
    """A prior, and a learner that reweights it by `base` to the power of the empirical risk's rank.

    Base 1 keeps the prior. Base 0 keeps only the empirical risk minimisers among its hypotheses.
    """

    problem: LearningProblem
    prior: Vector
    base: Fraction

    def __call__(self, sample: Sequence[int]) -> Vector:
        pairs = list(zip(self.prior, self.problem.empirical_risks(sample), strict=True))
        ranks = sorted({risk for weight, risk in pairs if weight})
        weights = [weight and weight * self.base ** ranks.index(risk) for weight, risk in pairs]
        return tuple(weight / sum(weights) for weight in weights)


@dataclass(frozen=True)
class BoundedDifferences:
    """A function of independent inputs, each with its own law on 1..m."""

    laws: Table
    values: Mapping[tuple[int, ...], Fraction]

    def __call__(self, sample: tuple[int, ...]) -> Fraction:
        return self.values[sample]

    @property
    def differences(self) -> Vector:
        """How far each input can move it."""
        return tuple(
            max(
                abs(self((*x[:i], v + 1, *x[i + 1 :])) - self(x))
                for x in self.values
                for v in range(len(law))
            )
            for i, law in enumerate(self.laws)
        )


@dataclass(frozen=True)
class AdaBoostRun:
    labels: tuple[int, ...]  # -1 or 1.
    predictions: tuple[tuple[int, ...], ...]  # Of each round's base hypothesis.
    weights: Table  # Before each round, and after the last.
    errors: Vector  # The weighted error of each round.

    @property
    def training_error(self) -> Fraction:
        """A tie is an error. The sign of a sum of logarithms is read from a product, so it is exact."""
        wrong = 0
        for i, label in enumerate(self.labels):
            odds = Fraction(1)
            for row, error in zip(self.predictions, self.errors, strict=True):
                odds *= ((1 - error) / error) ** (label * row[i])
            wrong += odds <= 1
        return Fraction(wrong, len(self.labels))
