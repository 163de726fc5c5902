"""`induction n from a`: what its two sections may assume, and how the kernel joins them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from slt_symbolic.derivation.knowledge import Known, Pointer, discharged, generalised, operand_defined, plain
from slt_symbolic.derivation.searches import LITTLE_WORK
from slt_symbolic.derivation.steps import Steps, Walk
from slt_symbolic.elaborate.results import Induction, Proof
from slt_symbolic.kernel import logic
from slt_symbolic.kernel.definedness import define
from slt_symbolic.kernel.equality import reflexivity
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import assume, cases, discharge, disjoin, generalise, modus_ponens, specialise
from slt_symbolic.search.inference import cut, excluded_middle
from slt_symbolic.syntax.places import Place
from slt_symbolic.terms.binding import bind, substitute
from slt_symbolic.terms.build import ONE, add, both, either, eq, integer, le, negation
from slt_symbolic.terms.core import RELATIONS, Term
from slt_symbolic.terms.statement import Statement

# Walks a section: its items, goal and knowledge, and the place and name under which its goal is reported.
Section: TypeAlias = Callable[[Steps, Proof, Term | None, Known, Place, str], Walk]


def induct(steps: Steps, item: Induction, goal: Term, known: Known, walk: Section) -> Walk:
    n, start = item.variable, item.start
    moving = frozenset([n, *item.generalising])
    needs = [each for each in known.assumptions if not moving.isdisjoint(each.free)]
    whole = Statement(tuple(needs), goal).formula
    for variable in reversed(item.generalising):
        whole = bind("forall", variable, whole)
    is_whole = steps.need(integer(n), known, item.place, "an induction needs integers, and")
    from_whole = steps.need(integer(start), known, item.place, "an induction needs integers, and")
    known = known.knowing(None if start.op == "number" or known.lookup(integer(start)) else from_whole)
    kept, carried = _kept(known, moving)

    at_start = _inside(known, kept, needs, {}).assuming(eq(n, start))
    base = yield from walk(steps, item.base, goal, at_start, item.place, "the base case")

    onward = {n: add(n, ONE)}
    reached = le(start, n)
    at_next = _inside(known, kept.assuming(integer(n), reached), needs, onward)
    at_next = _with_hypothesis(steps, item, at_next, whole, needs)
    step = yield from walk(
        steps, item.step, substitute(goal, onward), at_next, item.place, "the induction step"
    )

    is_reached, below = _below(steps, item.place, reached, goal, known)
    if not (is_whole and from_whole and base and step and (is_reached or below)):
        return None
    base = generalise(n, discharge(eq(n, start), generalised(item.generalising, discharged(needs, base))))
    start_defined = operand_defined(from_whole, start)
    base = modus_ponens(specialise(base, start_defined), reflexivity(start_defined))
    step = generalised(item.generalising, discharged([substitute(each, onward) for each in needs], step))
    step = generalise(n, discharged([integer(n), reached, whole], step))
    everywhere = modus_ponens(logic.induction(bind("lambda", n, whole), start), from_whole, base, step)
    fact = modus_ponens(specialise(everywhere, define(n)), is_whole, is_reached or assume(reached))
    fact = specialise(fact, *map(define, item.generalising))
    fact = modus_ponens(fact, *map(assume, needs)) if needs else fact
    for each in carried:
        fact = cut(fact, each)
    if below is None:
        return fact
    return cases(excluded_middle(reached), discharge(reached, fact), discharge(negation(reached), below))


def _kept(known: Known, moving: frozenset[Term]) -> tuple[Known, list[Fact]]:
    """What does not speak of the moving variables.

    Where only its proof does, a fact is carried in as an assumption, since the kernel would not generalise.
    """
    carried = []

    def keep(facts: Sequence[Fact]) -> tuple[Fact, ...]:
        kept = []
        for fact in facts:
            if moving.isdisjoint(fact.claim.free):
                is_tied = any(not moving.isdisjoint(each.free) for each in fact.hypotheses)
                carried.extend([fact] * is_tied)
                kept.append(assume(fact.claim) if is_tied else fact)
        return tuple(kept)

    facts = keep(known.facts)
    labels = {label: keep(each) for label, each in known.labels.items()}
    outer = known.hypothesis
    hypothesis = next((replace(outer, fact=fact) for fact in keep([outer.fact])), None) if outer else None
    assumptions = [each for each in known.assumptions if moving.isdisjoint(each.free)]
    assumptions += [fact.claim for fact in carried]
    return Known(tuple(dict.fromkeys(assumptions)), facts, labels, (), hypothesis), carried


def _inside(known: Known, kept: Known, needs: Sequence[Term], values: Mapping[Term, Term]) -> Known:
    """Add the assumptions that speak of the moving variables, at these values and under their labels."""
    moved = {each: substitute(each, values) for each in needs}
    inside = kept.assuming(*moved.values())
    for label, facts in known.labels.items():
        again = [assume(moved[fact.claim]) for fact in facts if fact.claim in moved]
        inside = inside.labelling(label, *kept.labels[label], *again)
    return inside


def _with_hypothesis(
    steps: Steps, item: Induction, known: Known, whole: Term, needs: Sequence[Term]
) -> Known:
    """Assume the statement at n, without those of its conditions that the prover can show."""
    fact = assume(whole)
    if item.generalising or not needs:
        names = tuple(variable.data[0] for variable in item.generalising)
        return replace(known.assuming(whole), hypothesis=Pointer(plain(fact), {}, names))
    met = [steps.at_a_glance(each, known, 2 * LITTLE_WORK) for each in needs]
    left = [each for each, proof in zip(needs, met, strict=True) if proof is None]
    conclusion = modus_ponens(fact, *[proof or assume(each) for each, proof in zip(needs, met, strict=True)])
    fact = discharged(left, conclusion)
    known = replace(known, assumptions=(*known.assumptions, whole), hypothesis=Pointer(plain(fact)))
    if left and all(each.op in RELATIONS for each in left):
        # A condition such as 1 <= n fails at the start, which the prover sees only by cases.
        condition = both(*left)
        split = either(conclusion.claim, negation(condition))
        holds = discharge(condition, disjoin(split, modus_ponens(fact, assume(condition))))
        fails = discharge(negation(condition), disjoin(split, assume(negation(condition))))
        return known.knowing(fact, cases(excluded_middle(condition), holds, fails))
    return known.knowing(fact)


def _below(
    steps: Steps, place: Place, reached: Term, goal: Term, known: Known
) -> tuple[Fact | None, Fact | None]:
    """The fact that the variable is at least the start, or else that of the goal where it is not."""
    if fact := steps.at_a_glance(reached, known, LITTLE_WORK):
        return fact, None
    role = "below the start of the induction, the goal"
    return None, steps.need(goal, known.assuming(negation(reached)), place, role)
