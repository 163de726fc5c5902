"""Moves one variable to a point where the goal is simpler, along a derivative of known sign."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from slt_symbolic.kernel.arithmetic import positivity
from slt_symbolic.kernel.calculus import derivative, mean_value
from slt_symbolic.kernel.equality import rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import assume, cases, choose, conjunct, discharge, generalise, modus_ponens
from slt_symbolic.search import signs
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.inference import absurd, right
from slt_symbolic.search.polynomials import Poly, unit
from slt_symbolic.search.samples import Samples, samples
from slt_symbolic.search.state import Gap, Known
from slt_symbolic.terms.binding import bind, instantiate, substitute, variables
from slt_symbolic.terms.build import FALSE, ONE, ZERO, defined, le, lt, neg, node, sub
from slt_symbolic.terms.core import Term

_MOST_ATTEMPTS = 4


def by_slope(context: Context, gap: Gap, depth: int) -> Fact | None:
    points = samples(context)
    if points is None or gap.op == "eq":
        return None
    if ("moves", gap.poly) not in context.memo:
        found = [
            move
            for x in variables(context.atoms.term(gap.poly))
            for move in attempt(_moves, context, points, gap.poly, x) or ()
        ]
        context.memo["moves", gap.poly] = sorted(found, key=lambda move: move[0])
    for _, x, anchor, term, divisor in context.memo["moves", gap.poly][:_MOST_ATTEMPTS]:
        if fact := attempt(_from_anchor, context, node(gap.op, ZERO, term), x, anchor, depth):
            known = context.known(fact)
            return signs.conclude(
                context, gap, signs.divided(context, known, [(divisor, -1)] if divisor else [])
            )
    return None


def _moves(
    context: Context, points: Samples, poly: Poly, x: Term
) -> list[tuple[int, Term, Term, Term, Known | None]]:
    """(cost, variable, anchor, term, divisor) for each way that the sample points do not rule out."""
    atoms = context.atoms
    found = []
    for form, divisor in _forms(context, poly, x):
        term = atoms.term(form)
        slope = derivative(term, x, [])
        normal = attempt(lambda slope=slope: right(context.simplify(slope)))  # type: ignore[misc]
        for anchor in dict.fromkeys(_anchors(context, form, normal, x)):
            context.search.spend(3)
            start = substitute(term, {x: anchor})
            if _plausible(points, term, slope, x, anchor):
                left = attempt(lambda start=start: right(context.simplify(start)).size)  # type: ignore[misc]
                found.append(((normal or slope).size + (left or start.size), x, anchor, term, divisor))
    return found


def _forms(context: Context, poly: Poly, x: Term) -> Iterator[tuple[Poly, Known | None]]:
    """The goal, and the goal divided by the coefficient of a logarithm, which a derivative then removes."""
    atoms = context.atoms
    yield poly, None
    seen = set()
    for atom in poly.atoms:
        parts = poly.by_power(atom)
        if atoms.terms[atom].op in ("log", "exp") and x in atoms.terms[atom].free and max(parts) > 0:
            leading = parts[max(parts)].scaled(1, max(parts) * unit(atom) * (atoms.terms[atom].op == "exp"))
            sign = context.sign(leading) if x in atoms.term(leading).free else None
            if sign and sign.op == "lt" and sign.poly not in seen:
                seen.add(sign.poly)
                yield atoms.quotient(poly, sign.poly), sign


def _anchors(context: Context, poly: Poly, slope: Term | None, x: Term) -> Iterator[Term]:
    """Where the slope vanishes, the bounds on the variable, and the plainest points."""
    atoms = context.atoms
    factors = [factor for factor, k in atoms.factor(atoms.poly(slope))[1] if k > 0] if slope else []
    for each in factors + [known.poly for known in context.knowns]:
        if root := attempt(_root, context, each, x):
            yield root
    yield from (ZERO, ONE)
    yield from (other for other in variables(atoms.term(poly)) if other is not x)


def _root(context: Context, poly: Poly, x: Term) -> Term | None:
    """The x at which a polynomial that is linear in x, or in one invertible function of it, vanishes."""
    atoms = context.atoms
    moving = [atom for atom in poly.atoms if x in atoms.terms[atom].free]
    parts = poly.by_power(moving[0]) if len(moving) == 1 else {}
    degree = max(parts, key=abs, default=0)
    if set(parts) - {0} != {degree} or degree not in (1, -1, 2):
        return None
    value = atoms.term(atoms.quotient(-parts.get(0, Poly.of(0)), parts[degree]))
    value = {1: value, -1: node("inv", value), 2: node("sqrt", value)}[degree]
    inner = atoms.terms[moving[0]]
    if inner is not x:
        inverse = {
            "log": node("exp", value),
            "exp": node("log", value),
            "sqrt": node("mul", value, value),
        }.get(inner.op)
        if inverse is None:
            return None
        return _root(context, atoms.poly(sub(inner.args[0], inverse)), x)
    return value if context.prove(defined(value)) else None


def _plausible(points: Samples, term: Term, slope: Term, x: Term, anchor: Term) -> bool:
    for name in variables(term, anchor):
        points.of(name)
    here, there = points.of(x), points.of(anchor)
    with np.errstate(all="ignore"):
        start = points.at(x, there)
        sizes = sum(abs(start.of(part)) for part in (term.args if term.op == "add" else [term]))
        if np.isfinite(start.of(term)).mean() < 0.6 or (start.of(term) < -1e-7 * sizes - 1e-10).any():
            return False
        for share in (0.03, 0.5, 0.97):
            between = points.at(x, there + share * (here - there))
            sizes = sum(abs(between.of(part)) for part in (slope.args if slope.op == "add" else [slope]))
            moved = abs(here - there) > 1e-9 * abs(here)
            if (moved & (np.sign(here - there) * between.of(slope) < -1e-7 * sizes - 1e-10)).any():
                return False
    return True


def _from_anchor(context: Context, goal: Term, x: Term, anchor: Term, depth: int) -> Fact:
    """The goal at the anchor, and the mean value theorem on either side of it."""
    term = goal.args[1]
    start = substitute(term, {x: anchor})
    three = context.axiom("trichotomy", a=anchor, b=x)
    context.defined(start, depth)
    at_anchor = context.prove(node(goal.op, ZERO, start), depth - 1) or context.need(
        le(ZERO, start), depth - 1
    )
    strict = at_anchor.claim.op != goal.op
    proofs = []
    for case in three.claim.args:
        inner = context.assuming(case) if case.op != "eq" or strict else None
        if inner and (falsehood := inner.prove(FALSE)):
            proofs.append(absurd(falsehood, goal))
        elif case.op == "eq":
            proofs.append(inner.need(goal) if inner else rewrite(at_anchor, goal, assume(case)))
        elif inner:
            proofs.append(_along(inner, goal, x, case, at_anchor, depth))
    return cases(three, *map(discharge, three.claim.args, proofs))


def _along(context: Context, goal: Term, x: Term, order: Term, at_anchor: Fact, depth: int) -> Fact:
    lower, upper = order.args
    rising = upper is x
    theorem = mean_value(bind("lambda", x, goal.args[1]), lower, upper)
    opened, point = context.opened()
    found = instantiate(theorem.claim.args[1], point)
    ends = node("and", *found.args[:2])
    inside = opened.assuming(ends)
    slope = found.args[2].args[1].args[1]
    signed = slope if rising else neg(slope)
    op = "le" if at_anchor.claim.op == goal.op else "lt"
    inside.defined(slope, 1)
    sign = inside.need(node(op, ZERO, signed), depth - 1)
    existence = context.met(theorem, 1)
    assumed = assume(found)
    sign = modus_ponens(discharge(ends, sign), conjunct(assumed, 0), conjunct(assumed, 1))
    width = context.combine(lt(ZERO, sub(upper, lower)), (1, assume(order)))
    rise = (-1 if rising else 1, conjunct(assumed, 2))
    proof = context.combine(goal, (1, at_anchor), (1, positivity("mul", width, sign)), rise)
    return choose(existence, generalise(point, discharge(found, proof)))
