"""Uses the facts that the author points at."""

from __future__ import annotations

from slt_symbolic.kernel.fact import Fact
from slt_symbolic.search.context import Context, Hint, attempt
from slt_symbolic.search.guessing import Guess, guesses, pool
from slt_symbolic.search.rules import instance, rules_of
from slt_symbolic.terms.build import variable
from slt_symbolic.terms.core import Term

_MOST_INSTANCES = 4


def by_fitting_hints(context: Context, goal: Term, depth: int) -> Fact | None:
    """With the instances that plainly speak of the goal. This comes before the goal is taken apart."""
    return _by_hints(context, goal, depth, fitting=True)


def by_any_hints(context: Context, goal: Term, depth: int) -> Fact | None:
    return _by_hints(context, goal, depth, fitting=False)


def _by_hints(context: Context, goal: Term, depth: int, fitting: bool) -> Fact | None:
    side_condition = goal.op in ("defined", "integer") and goal not in context.search.stated
    if not depth or not context.hints or context.hinted or side_condition:
        return None
    found: list[Fact] = []
    for hint in context.hints:
        others = context.with_hints(tuple(each for each in context.hints if each is not hint))
        facts = _instances(others, hint, goal, found, depth, fitting)
        if facts and facts[-1].claim is goal:
            return facts[-1]
        found += facts
    richer = context.knowing(*found)
    if richer is context:
        return None
    richer.hinted = True
    return richer.prove(goal, depth)


def _instances(
    context: Context, hint: Hint, goal: Term, earlier: list[Fact], depth: int, fitting: bool
) -> list[Fact]:
    found: list[Fact] = []
    terms = pool(context, goal, [fact.claim for fact in earlier])
    present = context.free | goal.free
    for rule in rules_of(hint.fact.claim, lambda: hint.fact, whole=hint.fact.claim.op != "and"):
        given = {rule.variables[k]: value for k, value in hint.values.items()}
        named = zip(rule.variables, hint.names, strict=False)
        namesakes = {each: variable(name, each.sort) for each, name in named}
        defaults = {each: namesake for each, namesake in namesakes.items() if namesake in present}
        key = ("guesses", id(hint), rule.path, goal, len(earlier), fitting)
        ranked = [Guess(given)] if len(given) == len(rule.variables) else context.memo.get(key)
        if ranked is None:
            ranked = context.memo[key] = guesses(context, rule, given, terms, anchored=fitting and not given)
        needed = rule.variables[: len(hint.names) or 1]
        usable = [guess for guess in ranked if all(x in guess.values or x in defaults for x in needed)]
        best = 0.0
        for rank, guess in enumerate(usable[:_MOST_INSTANCES]):
            # Only the best guesses are worth a search for their conditions.
            effort = depth if guess.score >= 0.9 * usable[0].score or (rank < 2 and not found) else 0
            if guess.score < best / 2:
                break
            if fact := attempt(instance, context, rule, {**defaults, **guess.values}, effort):
                found.append(fact)
                best = max(best, guess.score)
                if fact.claim is goal:
                    return found
    return found
