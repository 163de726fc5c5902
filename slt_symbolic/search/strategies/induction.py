"""Induction on the length of a sum, or on an exponent."""

from __future__ import annotations

from collections.abc import Iterator

from slt_symbolic.kernel.definedness import define
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import (
    assume,
    cases,
    conjunct,
    discharge,
    generalise,
    induction,
    modus_ponens,
    specialise,
)
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.inference import excluded_middle
from slt_symbolic.search.polynomials import Poly, unit
from slt_symbolic.terms.binding import bind, substitute, subterms, variables
from slt_symbolic.terms.build import ONE, add, both, implies, integer, le, negation, sub
from slt_symbolic.terms.core import RANGED, Term


def by_induction(context: Context, goal: Term, depth: int) -> Fact | None:
    """Only on a goal of the author's: not inside another induction, nor on a step of some strategy."""
    if depth < 2 or goal not in context.search.stated:
        return None
    for n, start in list(dict.fromkeys(_choices(context, goal)))[:4]:
        if fact := attempt(_induct, context, goal, n, start, depth - 1):
            return fact
    return None


def _choices(context: Context, goal: Term) -> Iterator[tuple[Term, Term]]:
    context.settle()
    atoms = context.atoms
    parts = list(subterms(goal))
    counted = [part.args[2] for part in parts if part.op in RANGED]
    counted += [part.args[-1] for part in parts if part.op in ("pow", "factorial", "binomial")]
    for n in dict.fromkeys(name for term in counted for name in variables(term)):
        if n.sort != "number" or not context.lookup(integer(n)) or n in context.solved:
            continue
        atom = unit(atoms.index(n))
        starts = [
            atoms.term(Poly.of(1, atom) - known.poly)
            for known in context.knowns
            if known.op == "le" and known.poly.terms.get(atom) == 1
        ]
        starts += [
            sub(part.args[1], ONE)
            for part in parts
            if part.op in RANGED and part.args[2] is n and not part.args[1].loose
        ]
        yield from ((n, start) for start in starts if n not in start.free and context.prove(integer(start)))


def _induct(context: Context, goal: Term, n: Term, start: Term, depth: int) -> Fact:
    """The goal at each k from the start up to n, so that all that is known of n stays known."""
    reached = le(start, n)
    if context.prove(reached) is None:
        below = context.assuming(negation(reached)).need(goal, depth)
        above = _induct(context.assuming(reached), goal, n, start, depth)
        return cases(excluded_middle(reached), discharge(reached, above), discharge(negation(reached), below))
    opened, k = context.opened()

    def at(value: Term) -> Term:
        return substitute(goal, {n: value})

    context.defined(start)
    base = discharge(reached, context.need(at(start), depth))
    hypothesis = both(integer(k), le(start, k), implies(le(k, n), at(k)))
    onward = le(add(k, ONE), n)
    earlier = context.combine(le(k, n), (1, assume(onward)))
    facts = [conjunct(assume(hypothesis), j) for j in range(3)]
    inner = opened.extended(*facts[:2], assume(onward), modus_ponens(facts[2], earlier))
    step = generalise(k, discharge(hypothesis, discharge(onward, inner.need(at(add(k, ONE)), depth))))
    principle = induction(bind("lambda", k, hypothesis.args[2]), start)
    everywhere = specialise(modus_ponens(principle, context.need(integer(start)), base, step), define(n))
    return context.met(context.met(everywhere))
