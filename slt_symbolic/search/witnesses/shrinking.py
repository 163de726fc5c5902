"""Making a witness simple: small integers and short fractions, in small tables."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, product

from flint import fmpq

from slt_symbolic.instances.choices import SIMPLE, Choice, Reach
from slt_symbolic.instances.instance import Cell
from slt_symbolic.numeric.balls import Unsure
from slt_symbolic.numeric.rationals import complexity, magnitude, nearby, rational, rounded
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
        for choices in chain(_shorter(trial), _together(trial)):
            if bench.machine.work > stop:
                break
            other = bench.run(trial.instance.plan, Reach.SIMPLEST, choices, trial.precision)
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


def _shorter(trial: Trial) -> Iterator[dict[Cell, Choice]]:
    """A size less one, and the tables without one of their columns, or of their rows."""
    plan, values = trial.instance.plan, trial.instance.values
    for name in plan.order if plan.has_tables else ():
        size = values.get((name, ()), fmpq(0))
        if name not in plan.sizes or (name, ()) not in trial.instance.integers or not 1 < size < 10:
            continue
        for dropped, place in product(range(1, int(size.p)), (-1, 0)):
            choices = {}
            for (table, keys), choice in trial.instance.choices.items():
                moved = list(keys)
                if keys and type(keys[place]) is int and keys[place] >= dropped:
                    if keys[place] == dropped:
                        continue
                    moved[place] -= 1
                choices[table, tuple(moved)] = choice
            yield choices | {(name, ()): Choice(size - 1)}


def _together(trial: Trial) -> Iterator[dict[Cell, Choice]]:
    """Long values are all rounded, and values that are extreme only beside each other come in together."""
    values = trial.instance.values
    if len(values) > 100:
        return
    numbers = {c: values[c] for c in trial.instance.choices if type(values[c]) is fmpq and values[c] != 0}
    if sum(value.height_bits() > 20 for value in numbers.values()) > 1:
        for unit in (fmpq(1), fmpq(1, 4), _TEN**-1, _TEN**-2, _TEN**-4):
            yield trial.instance.choices | {
                cell: Choice(rounded(value / unit) * unit) for cell, value in numbers.items()
            }
    far = {cell: magnitude(value) for cell, value in numbers.items() if abs(magnitude(value)) > 1}
    if len(far) > 1:
        for part in (1, 2, 4):
            yield trial.instance.choices | {
                cell: Choice(numbers[cell] / _TEN ** int(size / part)) for cell, size in far.items()
            }
        shift = min(far.values(), key=abs)
        yield trial.instance.choices | {cell: Choice(numbers[cell] / _TEN**shift) for cell in far}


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
