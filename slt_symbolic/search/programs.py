"""Finds weights that add relations up to a contradiction: a linear program, solved again exactly."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Sequence
from typing import Any

from flint import fmpq, fmpq_mat

from slt_symbolic.search.state import Gap

_solvers = threading.local()


def usable(rows: Sequence[Gap]) -> list[int]:
    """The rows that are left when those with a monomial that nothing cancels are dropped, repeatedly."""
    sides = [
        [(m, up) for m, c in row.poly.terms.items() for up in ((True, False) if row.op == "eq" else (c > 0,))]
        for row in rows
    ]
    counts = Counter([side for each in sides for side in each])
    alive = list(range(len(rows)))
    while True:
        kept = []
        for k in alive:
            if rows[k].op == "eq":  # It counts on both sides itself, and any other row will do.
                cancelled = all([counts[m, True] + counts[m, False] > 2 for m, _ in sides[k]])
            else:
                cancelled = all([counts[m, not up] for m, up in sides[k]])
            if cancelled:
                kept.append(k)
            else:
                counts.subtract(sides[k])
        if len(kept) == len(alive):
            return kept
        alive = kept


def contradiction(rows: Sequence[Gap]) -> dict[int, fmpq] | None:
    """Weights that add the gaps up to zero, 1 in all on the strict ones, and negative only on equations."""
    few = _exactly(rows, list(range(len(rows)))) if len(rows) <= 4 else None
    return few or (_exactly(rows, _support(rows)) if len(rows) > 2 else None)


def _exactly(rows: Sequence[Gap], support: list[int]) -> dict[int, fmpq] | None:
    if not support:
        return None
    monomials = list(dict.fromkeys(m for k in support for m in rows[k].poly.terms))
    table: list[list[Any]] = [[rows[k].poly.terms.get(m, 0) for k in support] + [0] for m in monomials]
    table.append([int(rows[k].op == "lt") for k in support] + [1])
    reduced, rank = fmpq_mat(table).rref()
    weights = {}
    for r in range(rank):
        pivot = next(c for c in range(len(support) + 1) if reduced[r, c] != 0)
        weight = reduced[r, len(support)]
        if pivot == len(support) or (weight < 0 and rows[support[pivot]].op != "eq"):
            return None
        if weight != 0:
            weights[support[pivot]] = weight
    return weights


def _support(rows: Sequence[Gap]) -> list[int]:
    """The rows that a solution in floating point uses."""
    import highspy

    if not hasattr(_solvers, "highs"):
        _solvers.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in {"output_flag": False, "threads": 1, "presolve": "off"}.items():
            _solvers.highs.setOptionValue(option, value)
        _solvers.highs.setOptionValue("primal_feasibility_tolerance", 1e-10)
    places: dict[int, int] = {}
    starts, indices, values = [0], [], []
    for row in rows:
        largest = max(map(abs, row.poly.terms.values()), default=fmpq(1))
        if row.op == "lt":
            indices.append(0)
            values.append(1.0)
        for monomial, coefficient in row.poly.terms.items():
            indices.append(places.setdefault(monomial, len(places) + 1))
            values.append(float(coefficient / largest))
        starts.append(len(indices))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(rows), len(places) + 1
    program.col_cost_ = [0.0 if row.op == "eq" else 1.0 for row in rows]
    program.col_lower_ = [-highspy.kHighsInf if row.op == "eq" else 0.0 for row in rows]
    program.col_upper_ = [highspy.kHighsInf] * len(rows)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * len(places)
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, indices, values
    highs = _solvers.highs
    highs.passModel(program)
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [k for k, weight in enumerate(highs.getSolution().col_value) if abs(weight) > 1e-13]
