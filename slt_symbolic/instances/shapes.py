"""Regular tables. Inequalities are tight at even laws, identity matrices and full cubes, not at noise."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from slt_symbolic.instances.instance import Key

Shape: TypeAlias = Callable[[tuple[Key, ...]], int]  # From the arguments of an entry to its level, 0 or 1.


def _coordinates(key: Key) -> list[int]:
    """Of an index, or of a sample."""
    if isinstance(key, tuple):
        return [each for part in key for each in _coordinates(part)]
    return [int(key) if isinstance(key, int) else int(key.floor())]


def _row_and_column(keys: tuple[Key, ...]) -> tuple[int, int]:
    return _coordinates(keys[-2])[0] if len(keys) > 1 else 1, _coordinates(keys[-1])[0]


def flat(_: tuple[Key, ...]) -> int:
    return 0


def diagonal(keys: tuple[Key, ...]) -> int:
    """Singletons, orthogonal vectors, or a learner that memorises its first example."""
    row, column = _row_and_column(keys)
    return int(row == column)


def off_diagonal(keys: tuple[Key, ...]) -> int:
    """As losses: each hypothesis is right on one point only."""
    return 1 - diagonal(keys)


def cube(keys: tuple[Key, ...]) -> int:
    """The rows count in binary, so 2^k of them shatter k points."""
    row, column = _row_and_column(keys)
    return ((row - 1) >> abs(column - 1)) & 1


def thresholds(keys: tuple[Key, ...]) -> int:
    row, column = _row_and_column(keys)
    return int(column < row)


def count(keys: tuple[Key, ...]) -> int:
    """How many coordinates are 1. It may exceed 1: sums are the extreme case of bounded differences."""
    return _coordinates(keys).count(1)


SHAPES: tuple[Shape, ...] = (off_diagonal, cube, diagonal, off_diagonal, thresholds, cube, off_diagonal, flat)
