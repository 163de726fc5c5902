"""Trying a statement at one point after another, numerically."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from random import Random

from flint import arb, ctx, fmpq

from slt_symbolic.instances.choices import Choice, Reach
from slt_symbolic.instances.instance import Cell, Instance, NoRoom
from slt_symbolic.instances.plan import Plan
from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.numeric.balls import Undefined, Unsure, Value
from slt_symbolic.numeric.machine import Machine, TooCostly
from slt_symbolic.terms.build import ZERO, add, defined, node
from slt_symbolic.terms.core import NUMBER, RELATIONS, Term
from slt_symbolic.terms.statement import Statement

PRECISION = 192
HIGH_PRECISION = 1536
_TRIAL_WORK = 25
_FAR = 1000.0


class Outcome(IntEnum):
    """What a point seems to do. A later one is more use as a witness."""

    OUTSIDE = 0  # It does not meet the givens, or it could not be evaluated.
    HOLDS = 1
    UNSURE = 2
    UNDEFINED = 3
    FALSE = 4


@dataclass
class Trial:
    instance: Instance
    outcome: Outcome
    givens_met: int
    compared: list[tuple[str, Value, Value]]  # The relations of the claim, or of the given that failed.
    tied: bool = False  # Somewhere two values were too close to tell apart.
    blurred: bool = False  # More precision might change the outcome.
    sampled: bool = False  # A given was only tried at a few values of its quantifier.
    costly: bool = False  # The evaluation was given up.
    precision: int = PRECISION

    @cached_property
    def score(self) -> tuple[int, float]:
        """Larger for a point that is nearer to meeting the givens, and then to breaking the claim."""
        if not self.compared or self.blurred:
            return self.givens_met, -math.inf
        if self.outcome == Outcome.OUTSIDE:
            return self.givens_met, -_excess(*self.compared[-1])
        return self.givens_met, max(_excess(*each) for each in self.compared[-16:])


def _excess(op: str, left: Value, right: Value) -> float:
    """By how much a relation fails (negative if it holds), on a scale that never overflows or flattens."""
    gap = arb(left - right).mid()
    if gap == 0 or not gap.is_finite():
        # Equality where it is allowed is most often degenerate, and a descent would never leave it.
        return 0.0 if gap == 0 and op != "le" else -2 * _FAR
    if left * right > 0:
        size = float((abs(gap) / min(abs(arb(left)).mid(), abs(arb(right)).mid())).log1p().log1p())
    else:
        size = _FAR + float(abs(gap).log().asinh())
    fails = op == "eq" or (op != "ne" and gap > 0)
    return -math.inf if math.isnan(size) else size if fails else -size


def plain(claim: Term) -> Term:
    """The claim without the assertion that it is defined."""
    asserts = claim.op == "and" and len(claim.args) == 2 and claim.args[0] is defined(claim.args[1])
    return claim.args[1] if asserts else claim


def _balanced(claim: Term) -> Term:
    """`a - b >= 0` as `a >= b`, where the size of the sides gives the gap a scale."""
    if claim.op not in RELATIONS or claim.args[0].sort != NUMBER or ZERO not in claim.args:
        return claim
    sides: tuple[list[Term], list[Term]] = ([], [])
    for k, side in enumerate(claim.args):
        for summand in side.args if side.op == "add" else [side]:
            if summand.op == "neg" or (summand.op == "number" and summand.data < 0):
                sides[1 - k].append(summand.args[0] if summand.args else node("neg", summand))
            else:
                sides[k].append(summand)
    return node(claim.op, add(*sides[0]), add(*sides[1]))


class Bench:
    """Runs trials of one statement, and keeps the count."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.machine = Machine()
        self.random = Random(0)
        self.point_work = 0  # The most that one trial may take.
        self._too_large: list[list[fmpq]] = []  # Sizes of tables at which a trial ran out of work.
        self._givens = [plain(given) for given in statement.givens]
        self._claim = _balanced(plain(statement.claim))

    def run(
        self,
        plan: Plan,
        reach: Reach,
        choices: Mapping[Cell, Choice] | None = None,
        precision: int = PRECISION,
    ) -> Trial:
        instance = Instance(plan, self.machine, self.random, reach, choices)
        self.machine.work += _TRIAL_WORK
        if precision == ctx.prec:
            return self._judge(instance)
        with working_precision(precision):
            return self._judge(instance)

    def vary(self, trial: Trial, changes: Mapping[Cell, Choice], precision: int | None = None) -> Trial:
        """The trial with some other choices."""
        instance = trial.instance
        choices = {**instance.choices, **changes}
        return self.run(
            instance.plan, min(instance.reach, Reach.SIMPLE), choices, precision or trial.precision
        )

    def _judge(self, instance: Instance) -> Trial:
        machine = self.machine
        trial = Trial(instance, Outcome.OUTSIDE, -1, [], precision=ctx.prec)
        sizes: list[fmpq] = []
        try:
            instance.enter(self.point_work)
            sizes = instance.sizes()
            if any(all(map(operator.ge, sizes, known)) for known in self._too_large):
                return trial
            for trial.givens_met, given in enumerate(self._givens):
                machine.compared = []
                if not machine.value(given):
                    trial.compared = machine.compared
                    return trial
            trial.givens_met, trial.outcome = len(self._givens), Outcome.UNSURE
            trial.tied, trial.sampled = machine.tied, machine.sampled
            machine.tied, machine.compared = False, []
            trial.outcome = Outcome.HOLDS if machine.value(self._claim) else Outcome.FALSE
            trial.compared, trial.blurred = machine.compared, machine.tied
            trial.tied = trial.tied or machine.tied
        except Undefined:
            if trial.outcome == Outcome.UNSURE:
                trial.outcome = Outcome.UNDEFINED
        except Unsure:
            trial.blurred = True
        except NoRoom:
            trial.outcome = Outcome.OUTSIDE
        except (TooCostly, RecursionError):
            trial.costly = True
            if sizes:
                self._too_large.append(sizes)
        finally:
            # Arithmetic on long rationals is slower than the count of steps says.
            longest = max([v.height_bits() for v in instance.values.values() if type(v) is fmpq], default=0)
            machine.work += longest >> 3
        return trial
