"""Goals a != b."""

from __future__ import annotations

from slt_symbolic.kernel.equality import rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import assume, deny, discharge
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.inference import right, symmetric
from slt_symbolic.search.polynomials import Poly
from slt_symbolic.search.signs import clash_with_zero
from slt_symbolic.search.state import Stuck
from slt_symbolic.terms.build import FALSE, ONE, ZERO, defined, eq, inv, lt, mul, ne, sub
from slt_symbolic.terms.core import Term


def _from_clash(context: Context, goal: Term, clash: Fact) -> Fact:
    a, b = goal.args
    return context.axiom("unequal", a=a, b=b, given=deny(discharge(eq(a, b), clash)))


def by_sign(context: Context, goal: Term, depth: int) -> Fact | None:
    a, b = goal.args
    for effort in dict.fromkeys((0, depth)):
        for order, weight in ((lt(b, a), 1), (lt(a, b), -1)):
            if fact := context.prove(order, effort):
                return _from_clash(
                    context, goal, context.combine(FALSE, (1, fact), (weight, assume(eq(a, b))))
                )
    return None


def by_factors(context: Context, goal: Term, depth: int) -> Fact | None:
    """A term with a defined inverse is not zero. Else refute the equation."""
    a, b = goal.args
    equation = context.simplify(sub(a, b))
    term = right(equation)
    inverse = attempt(_inverse, context, context.atoms.poly(term), depth)
    if inverse is None:
        return (
            _from_clash(context, goal, context.assuming(eq(a, b)).need(FALSE, max(depth - 1, 0)))
            if depth
            else None
        )
    vanishes = context.combine(eq(term, ZERO), (1, assume(eq(a, b))), (-1, equation))
    one = rewrite(context.same(mul(term, inverse), ONE), eq(mul(ZERO, inverse), ONE), vanishes)
    return _from_clash(context, goal, context.combine(FALSE, (-1, one)))


def _inverse(context: Context, poly: Poly, depth: int) -> Term:
    """A defined term that is 1/poly as a rational function."""
    atoms = context.atoms
    constant, factors = atoms.factor(poly)
    if not constant:
        raise Stuck
    if len(factors) > 1 or (factors and factors[0][1] != 1):
        for factor, k in factors:
            if k > 0:
                context.need(ne(atoms.term(factor), ZERO), depth)
        return atoms.term(atoms.inverse(poly))
    for other in _known_nonzero(context):
        multiple = atoms.poly(other)
        if multiple and any(factor == factors[0][0] and k > 0 for factor, k in atoms.factor(multiple)[1]):
            inverse = mul(atoms.term(atoms.quotient(multiple, poly)), inv(other))
            if context.prove(defined(inverse)):
                return inverse
    raise Stuck


def _known_nonzero(context: Context) -> list[Term]:
    """Each is a t with a fact t != 0."""
    for known in context.knowns:
        if known.op == "ne":
            term = known.fact.claim.args[1]
            clash = clash_with_zero(context, known, symmetric(assume(eq(term, ZERO))))
            context.search.remember(_from_clash(context, ne(term, ZERO), clash))
    claims = [claim for claim in context.search.facts if claim.op == "ne" and claim.args[1] is ZERO]
    return [claim.args[0] for claim in claims if context.lookup(claim)]
