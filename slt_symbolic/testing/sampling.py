"""Exact points that meet some givens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any, TypeAlias

from flint import fmpq
from hypothesis import strategies as st

from slt_symbolic import _api, derivation
from slt_symbolic.elaborate import claim_statement
from slt_symbolic.errors import Error
from slt_symbolic.instances.recipes import Recipe, random_recipe
from slt_symbolic.instances.tables import closed_point
from slt_symbolic.kernel.evaluation import truth
from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.numeric.balls import Unsure
from slt_symbolic.numeric.rationals import rational
from slt_symbolic.search.witnesses.descent import descend
from slt_symbolic.search.witnesses.trials import PRECISION, Outcome, Trial, plain
from slt_symbolic.syntax import deep_recursion
from slt_symbolic.terms.binding import substitute
from slt_symbolic.terms.build import FALSE, both, defined, variable
from slt_symbolic.terms.core import Term
from slt_symbolic.terms.statement import Statement
from slt_symbolic.terms.writing import write
from slt_symbolic.testing.benches import RecipeBench

Point: TypeAlias = dict[str, Any]

NO_POINT = "no point that meets the givens was found"
_ATTEMPTS = 10
_SPARES = 8
_SEARCHES = 40
_STARTS = 20
_DESCENT = 150
_MOST_WORK = 1_500_000


def points(given: Any = (), integers: Any = (), *, reals: Any = ()) -> st.SearchStrategy[Point]:
    """Dicts of exact values that meet the givens, boundaries and extreme magnitudes included.

    A variable listed in `integers` is an `int`, and any other a `Fraction`, or a SymPy number where an
    equation makes it irrational. A family is a dict by index. `reals` names variables that no given has.
    """
    __tracebackhide__ = True
    statement = read_claim("0 < 0", given, integers)
    free = [variable(str(name)) for name in _api._several(reals)]
    sampler = Sampler(statement.givens, *free)
    spares = sampler.search()
    if not spares:
        raise Error(f"{NO_POINT}: see whether they contradict each other")

    def point(recipe: Recipe) -> Point:
        found = sampler.point(recipe)
        return found if found is not None else dict(spares[recipe.theme.amount % len(spares)])

    return sampler.bench.recipes().map(point)


def read_claim(claim: Any, given: Any, integers: Any) -> Statement:
    """From whatever `slt.prove` takes."""
    return claim_statement(*_api._statement(claim, given, integers), environment=derivation.environment())


class Sampler:
    """Builds points for some givens. The `subjects` add their variables, and their special values."""

    @deep_recursion()
    def __init__(self, givens: Sequence[Term], *subjects: Term) -> None:
        self.bench = RecipeBench(Statement(tuple(givens), both(FALSE, *map(defined, subjects))))
        parts = (part for each in givens for part in _conjuncts(plain(each)))
        self._parts = list(dict.fromkeys(parts))

    def attempt(self, recipe: Recipe) -> Point | None:
        return self._confirmed(self.bench.follow(recipe))

    @deep_recursion()
    def point(self, recipe: Recipe) -> Point | None:
        """That of the recipe, or else of one of a few others that depend on it alone."""
        random = Random(str(recipe))
        for _ in range(_ATTEMPTS):
            found = self.attempt(recipe)
            if found is not None:
                return found
            recipe = random_recipe(random, len(recipe.dials))
        return None

    @deep_recursion()
    def search(self) -> list[Point]:
        """A few points, even where the givens leave so little room that it takes a descent to get there."""
        found = (self._confirmed(trial) for trial in self._trials())
        return list(islice((point for point in found if point is not None), _SPARES))

    def _trials(self) -> Iterator[Trial]:
        bench = self.bench
        for _ in range(_SEARCHES):
            recipes = [random_recipe(bench.random, len(bench.plan.order)) for _ in range(_STARTS)]
            starts = []
            for recipe in recipes:
                starts.append(bench.follow(recipe))
                yield starts[-1]
            with working_precision(PRECISION):
                path = descend(bench, max(starts, key=lambda trial: trial.score), _DESCENT)
                arrived = next((trial for trial in path if trial.outcome == Outcome.FALSE), None)
            if arrived:
                yield arrived
            if bench.machine.work > _MOST_WORK:
                return

    def _confirmed(self, trial: Trial) -> Point | None:
        instance = trial.instance
        if trial.outcome != Outcome.FALSE or any((name, ()) in instance.choices for name in instance.forms):
            return None  # A point is irrational only where it has to be.
        try:
            with working_precision(PRECISION):
                closed = closed_point(instance)
                values = {cell: _exact(value) for cell, value in instance.values.items()}
        except Unsure:
            return None
        for part in self._parts:
            formula = substitute(part, closed)
            # No evaluation can confirm an equation at the closed form that solves it.
            solved = part.op == "eq" and not part.free.isdisjoint(instance.forms)
            holds = truth(formula, PRECISION)
            if not (holds or (holds is None and solved and truth(formula, 20 * PRECISION) is not False)):
                return None
        point: Point = {name.data[0]: {} for name in closed}
        for (name, keys), value in values.items():
            if name in instance.forms:
                value = _api.to_sympy(write(closed[name]))
            elif (name, keys) in instance.integers:
                value = int(value)
            if keys:
                point[name.data[0]][keys if len(keys) > 1 else keys[0]] = value
            elif name in closed:
                point[name.data[0]] = value
        return point


def _conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def _exact(value: Any) -> Any:
    return value if isinstance(value, bool) else fraction(rational(value))


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
