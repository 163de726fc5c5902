"""From a point that nearly breaks a claim, towards one that does."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import arb, fmpq

from slt_symbolic.instances.choices import Choice, Reach
from slt_symbolic.instances.instance import Cell
from slt_symbolic.numeric.rationals import nearby, rounded
from slt_symbolic.search.witnesses.trials import Bench, Trial

_SMALLEST_STEP = 1e-14
_LARGEST_STEP = 2000.0
_SCORE_WORK = 20


def _moved(trial: Trial, cell: Cell, step: float) -> Choice:
    """The choice with its offset multiplied by exp(step). An offset of 0, or an integer's, moves too."""
    offset, anchor = trial.instance.choices[cell]
    whole = cell in trial.instance.integers
    if offset == 0:
        size = max(1.0, abs(step)) if whole else abs(step)
        return Choice(fmpq(*math.copysign(size, step).as_integer_ratio()), anchor)
    if offset.height_bits() > 10_000 and (step > 0) == (abs(offset) > 1):
        return Choice(offset, anchor)
    mantissa, exponent = (offset * arb(step).exp()).mid().man_exp()
    extra = max(0, mantissa.bit_length() - 56)
    moved = fmpq(mantissa >> extra) * fmpq(2) ** int(exponent + extra)
    if whole and abs(moved - offset) < 1:
        moved = offset + (1 if (step > 0) == (offset > 0) else -1)
    return Choice(rounded(moved) if whole else moved, anchor)


def descend(bench: Bench, start: Trial, trials: int) -> Iterator[Trial]:
    """The trials of a pattern search. Each cell's step grows on success, and else turns back."""
    best, random, plan = start, bench.random, start.instance.plan
    steps: dict[Cell, float] = {}
    joint: dict[Cell, float] = {}
    for _ in range(trials):
        cells = [cell for cell in best.instance.choices if abs(steps.setdefault(cell, 0.5)) > _SMALLEST_STEP]
        bench.machine.work += _SCORE_WORK + len(cells)
        if plan.has_tables:
            # Another size is another problem. A single number is likelier to matter than a single entry.
            cells = [
                cell for cell in cells if cell[0] not in plan.sizes or cell not in best.instance.integers
            ]
            cells += [cell for cell in cells if not cell[1]] * (len(cells) // 6)
        if not cells:
            break
        luck, cell = random.random(), random.choice(cells)
        if not joint and luck < 0.2 and len(cells) > 1:
            # A valley that runs across the axes is followed by moving several cells at once.
            scale = abs(steps[cell]) * 10 ** random.uniform(0, 1.5)
            chosen = random.sample(cells, random.randint(2, min(len(cells), 4)))
            joint = {each: scale * random.choice((1, -1, 2, -2, random.gauss(0, 1))) for each in chosen}
        if not joint and luck > 0.92:
            kept = {other: choice for other, choice in best.instance.choices.items() if other != cell}
            trial = bench.run(plan, random.choice(list(Reach)), kept, best.precision)
        else:
            moves = joint or {cell: steps[cell]}
            changes = {c: _moved(best, c, _capped(s)) for c, s in moves.items() if c in best.instance.choices}
            trial = bench.vary(best, changes)
        yield trial
        better = trial.score > best.score
        if joint:
            joint = {each: _capped(2 * step) for each, step in joint.items()} if better else {}
        elif luck <= 0.92:
            steps[cell] = _capped(steps[cell] * (2.5 if better else -0.5))
        elif better:
            steps.clear()
        if better:
            best = trial
    yield from _rounded(bench, best)


def _capped(step: float) -> float:
    return max(-_LARGEST_STEP, min(_LARGEST_STEP, step))


def _rounded(bench: Bench, trial: Trial) -> Iterator[Trial]:
    """A case of equality is only ever approached, and is likely to lie at simple values."""
    values = trial.instance.values
    near = {cell: list(nearby(values[cell])) for cell in trial.instance.choices if type(values[cell]) is fmpq}
    bench.machine.work += 100 * len(near)
    for k in (0, 3, 6, 9, 12):
        yield bench.vary(trial, {cell: Choice(each[k]) for cell, each in near.items() if k < len(each)})
