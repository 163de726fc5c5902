"""Laws of finite sums and products. A sum keeps one monomial in its index, and a product one factor."""

from __future__ import annotations

from slt_symbolic.kernel.fact import Fact
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.conversion import with_body
from slt_symbolic.search.inference import transitive
from slt_symbolic.search.lemmas import use
from slt_symbolic.search.matching import abstraction, function_of
from slt_symbolic.search.polynomials import Monomial, Poly, powers, unit
from slt_symbolic.terms.binding import bind, instantiate
from slt_symbolic.terms.build import ZERO, defined, le, lt, mul, sub
from slt_symbolic.terms.core import Term, make

_WRITTEN_OUT = 6  # So many terms, or fewer, are added up one by one.


def _by_range(context: Context, term: Term) -> Fact | None:
    """Empty ranges, short ranges, and the last term of a range that ends at n + 1."""
    _, lower, upper = term.args
    values = {"f": function_of(term), "a": lower, "b": upper}
    if context.prove(lt(upper, lower)):
        return use(context, f"{term.op}_empty", **values)
    length, end = (context.atoms.poly(each) for each in (sub(upper, lower), upper))
    short = length.is_constant and length.constant < _WRITTEN_OUT
    if short or (not end.is_constant and 0 < end.constant <= 3 and context.prove(le(lower, upper))):
        return use(context, f"{term.op}_last", **values)
    context.search.doubts += not context.prove(le(lower, upper))
    return None


def _reshaped(context: Context, term: Term, law: Fact) -> Fact:
    """A law, whose left side has the body of the term up to a ring identity, for the term itself."""
    inner, index, body = context.inside(term)
    wanted = instantiate(context.note(law).claim.args[0], index)
    context.inside(law.claim.args[0])
    return transitive(with_body(context, term, index, inner.same(body, wanted)), law)


def _outside(context: Context, index: Term, monomial: Monomial) -> Monomial:
    """The part of a monomial that is free of the index, and defined even if the range is empty."""
    atoms = context.atoms
    parts = [k * unit(atom) for atom, k in powers(monomial) if index not in atoms.terms[atom].free]
    return sum(part for part in parts if context.prove(defined(atoms.term(Poly.of(1, part)))))


def finite_sum(context: Context, term: Term) -> Fact | None:
    if step := attempt(_by_range, context, term):
        return step
    atoms, (_, a, b) = context.atoms, term.args
    _, index, body = context.inside(term)
    poly = atoms.poly(body)
    if body is ZERO:
        return use(context, "sum_zero", a=a, b=b)
    groups: dict[Monomial, list[Poly]] = {}
    for monomial, weight in poly.terms.items():
        outside = _outside(context, index, monomial)
        groups.setdefault(monomial - outside, []).append(Poly.of(weight, outside))
    moving, parts = next(iter(groups.items()))
    coefficient, first = Poly.sum(parts), Poly.of(1, moving)
    c, f = atoms.term(coefficient), abstraction(index, atoms.term(first))
    if len(groups) > 1:
        g = abstraction(index, atoms.term(poly - coefficient * first))
        return _reshaped(context, term, use(context, "sum_linear", a=a, b=b, c=c, f=f, g=g))
    if not moving and (step := attempt(use, context, "sum_constant", a=a, b=b, c=c)):
        return step
    if coefficient != Poly.of(1):
        return _reshaped(context, term, use(context, "sum_scale", a=a, b=b, c=c, f=f))
    context.search.doubts += not moving
    return exchanged(context, term, always=False)


def exchanged(context: Context, term: Term, always: bool) -> Fact | None:
    """A double sum the other way round: always, or where that puts the ranges in their standard order."""
    atoms, (_, a, b) = context.atoms, term.args
    inner, i, body = context.inside(term)
    poly = atoms.poly(body)
    nested = [atom for atom in poly.atoms if atoms.terms[atom].op == "sum" and i in atoms.terms[atom].free]
    if len(poly) != 1 or len(nested) != 1 or set(poly.by_power(nested[0])) != {1}:
        return None
    second = atoms.terms[nested[0]]
    _, c, d = second.args
    if i in c.free | d.free or not (always or (atoms.key(d), atoms.key(c)) < (atoms.key(b), atoms.key(a))):
        return None
    factor = atoms.term(poly.scaled(1, -unit(nested[0])))
    _, j, summand = inner.inside(second)
    scaled = use(inner, "sum_scale", a=c, b=d, c=factor, f=function_of(second))
    moved = inner.combine(make("eq", (body, inner.note(scaled).claim.args[0])), (-1, scaled))
    f = bind("lambda", i, bind("lambda", j, mul(factor, summand)))
    return transitive(
        with_body(context, term, i, moved), use(context, "sum_exchange", a=a, b=b, c=c, d=d, f=f)
    )


def finite_product(context: Context, term: Term) -> Fact | None:
    if step := attempt(_by_range, context, term):
        return step
    atoms, (_, a, b) = context.atoms, term.args
    inner, index, body = context.inside(term)
    if index not in body.free:
        context.search.doubts += 1
        return use(context, "prod_constant", a=a, b=b, c=body)
    if body.op == "exp":
        return use(context, "prod_exp", a=a, b=b, f=abstraction(index, body.args[0]))
    poly = atoms.poly(body)
    constant, factors = atoms.factor(poly)
    factor, k = factors[0]
    first = (
        Poly.of(abs(constant))
        if abs(constant) != 1
        else atoms.product(constant**0, [(factor, 1 if k > 0 else -1)])
    )
    if inner.show(-poly, "lt"):
        first = Poly.of(-1)
    elif len(factors) == 1 and abs(constant) == 1 and abs(k) == 1:
        if k > 0:
            return None
        f = abstraction(index, atoms.term(atoms.inverse(poly)))
        return _reshaped(context, term, use(context, "prod_inverse", a=a, b=b, f=f))
    f, g = (abstraction(index, atoms.term(each)) for each in (first, atoms.quotient(poly, first)))
    return _reshaped(context, term, use(context, "prod_split_factors", a=a, b=b, f=f, g=g))


def greatest(context: Context, term: Term) -> Fact | None:
    """What is free of the index moves out of a maximum, and so does a positive common factor."""
    atoms, (_, a, b) = context.atoms, term.args
    _, index, body = context.inside(term)
    poly = atoms.poly(body)
    fixed = Poly.sum(part for part in poly.parts() if index not in atoms.term(part).free)
    scale = Poly.of(1)
    if poly != fixed:
        constant, factors = atoms.factor(poly - fixed)
        signed = [(context.sign(factor), k) for factor, k in factors if index not in atoms.term(factor).free]
        for sign, k in signed:
            if sign and sign.op == "lt":
                scale = scale * (sign.poly**k if k > 0 else atoms.inverse(sign.poly) ** -k)
        scale = scale.scaled(abs(constant))
    if not fixed and scale == Poly.of(1):
        return use(context, "maximum_zero", a=a, b=b) if body is ZERO else None
    f = abstraction(index, atoms.term(atoms.quotient(poly - fixed, scale)))
    law = use(context, "maximum_affine", a=a, b=b, c=atoms.term(scale), d=atoms.term(fixed), f=f)
    return _reshaped(context, term, law)


LAWS = {"sum": finite_sum, "prod": finite_product, "maximum": greatest}
