"""Making a witness simple: small integers and short fractions, in small tables."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from slt_symbolic.instances.choices import SIMPLE, Choice
from slt_symbolic.instances.instance import Cell
from slt_symbolic.numeric.balls import Unsure
from slt_symbolic.numeric.rationals import complexity, magnitude, nearby, rational
from slt_symbolic.search.witnesses.trials import Bench, Trial

_TEN = fmpq(10)
_SIMPLE = [(complexity(value), value) for value in (*SIMPLE, *map(fmpq, (6, 7, 9, 20, 50, 1000)))]
_PASSES = 8
_CANDIDATE_WORK = 12


def burden(trial: Trial) -> float:
    """How much there is to read in a point."""
    return sum(1 + min(complexity(value), 60) for value in trial.instance.values.values())


def shrink(bench: Bench, trial: Trial, work: int) -> Trial:
    """A trial that breaks the claim as badly, at simpler values."""
    stop = bench.machine.work + work
    start = trial
    for _ in range(_PASSES):
        before = trial
        for changes in _together(trial):
            other = bench.vary(trial, changes)
            if _as_good(other, trial) and burden(other) < burden(trial):
                trial = other
                break
        for cell in list(trial.instance.choices):
            if bench.machine.work > stop:
                break
            trial = _shrink_cell(bench, trial, cell, stop)
        if trial is before or bench.machine.work > stop:
            break
    return trial if (trial.outcome, -burden(trial)) >= (start.outcome, -burden(start)) else start


def _as_good(other: Trial, trial: Trial) -> bool:
    """A tie would need a proof where evaluation was enough."""
    return other.outcome >= trial.outcome and (trial.tied or not other.tied)


def _together(trial: Trial) -> Iterator[dict[Cell, Choice]]:
    """Values that are extreme only beside each other come in together."""
    values = trial.instance.values
    if len(values) > 100:
        return
    numbers = {c: values[c] for c in trial.instance.choices if type(values[c]) is fmpq and values[c] != 0}
    far = {cell: magnitude(value) for cell, value in numbers.items() if abs(magnitude(value)) > 1}
    if len(far) > 1:
        for part in (1, 2, 4):
            yield {cell: Choice(numbers[cell] / _TEN ** int(size / part)) for cell, size in far.items()}
        shift = min(far.values(), key=abs)
        yield {cell: Choice(numbers[cell] / _TEN**shift) for cell in far}


def _shrink_cell(bench: Bench, trial: Trial, cell: Cell, stop: int) -> Trial:
    if cell not in trial.instance.choices:
        return trial
    value = trial.instance.values[cell]
    limit = complexity(value)
    try:
        candidates = _candidates(fmpq(int(value)) if type(value) is bool else rational(value), limit)
    except Unsure:
        return trial
    bench.machine.work += _CANDIDATE_WORK * len(candidates)
    for candidate in candidates:
        if bench.machine.work > stop:
            break
        if candidate.q == 1 or cell not in trial.instance.integers:
            other = bench.vary(trial, {cell: Choice(candidate)})
            found = other.instance.values.get(cell)
            if _as_good(other, trial) and found is not None and complexity(found) < limit:
                return other
    return trial


def _candidates(value: fmpq, limit: float) -> list[fmpq]:
    ranked = [(rank, simple) for rank, simple in _SIMPLE if rank < limit]
    if ranked and value != 0:
        size, unit = magnitude(value), 1 if value > 0 else -1
        exponents = {size + 1, size, *(int(size * (1 - 0.5**k)) for k in range(1, 8))}
        others = [*nearby(value), *(unit * _TEN**exponent for exponent in sorted(exponents)), -value]
        others += [fmpq(value.floor() // 2), value - unit] if value.q == 1 else []
        ranked += [(rank, other) for other in others if (rank := complexity(other)) < limit]
    return list(dict.fromkeys(candidate for _, candidate in sorted(ranked)))
