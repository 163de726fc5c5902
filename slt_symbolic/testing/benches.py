"""Recipes as Hypothesis draws them, and the trial that each gives."""

from __future__ import annotations

from hypothesis import strategies as st

from slt_symbolic.instances.choices import Reach
from slt_symbolic.instances.plan import Plan
from slt_symbolic.instances.recipes import NOTCHES, Cooked, Dial, Recipe
from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.search.witnesses.trials import PRECISION, Bench, Trial
from slt_symbolic.terms.statement import Statement

POINT_WORK = 60_000


class RecipeBench(Bench):
    def __init__(self, statement: Statement) -> None:
        super().__init__(statement)
        self.plan = Plan(statement)
        self.point_work = POINT_WORK + 80 * len(self.plan.order)
        self._plans = {0: self.plan}

    def recipes(self) -> st.SearchStrategy[Recipe]:
        """Every recipe has the same form, so nothing that evaluation does can make a test flaky."""
        notches = st.integers(0, NOTCHES - 1)
        dials = st.tuples(notches, notches).map(Dial._make)
        return st.tuples(dials, notches, st.tuples(*[dials] * len(self.plan.order))).map(Recipe._make)

    def follow(self, recipe: Recipe) -> Trial:
        if recipe.variant not in self._plans:
            self._plans[recipe.variant] = Plan(self.statement, recipe.variant)
        dials = dict(zip(self.plan.order, recipe.dials, strict=True))
        with working_precision(PRECISION):
            trial = self._judge(Cooked(self._plans[recipe.variant], self.machine, recipe.theme, dials))
        trial.instance.reach = Reach.SIMPLE
        return trial
