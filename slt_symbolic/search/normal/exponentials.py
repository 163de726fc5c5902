"""Laws of exp, log and powers. An exponential keeps one monomial, and a logarithm one irreducible factor."""

from __future__ import annotations

from flint import fmpq, fmpz

from slt_symbolic.kernel.equality import rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.fractions import LARGEST_EXPONENT
from slt_symbolic.kernel.logic import conjunct
from slt_symbolic.search import signs
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.inference import congruence, right, symmetric, transitive
from slt_symbolic.search.polynomials import Poly
from slt_symbolic.search.state import Known
from slt_symbolic.terms.build import ZERO, div, eq, integer, lt, node, number, power
from slt_symbolic.terms.core import Term

_LARGEST_MULTIPLE = 16  # exp(k*a) is exp(a)^k up to here; beyond, the degree would cost more than it brings.


def by_law(context: Context, term: Term, law: Fact) -> Fact:
    """A law, whose left side has the operands of the term up to ring identities, for the term itself."""
    left = law.claim.args[0]
    context.note(law)
    equations = [context.same(a, b) for a, b in zip(term.args, left.args, strict=True) if a is not b]
    return transitive(congruence(context.defined(term), left, *equations), law)


def exponential(context: Context, term: Term) -> Fact | None:
    atoms = context.atoms
    poly = atoms.poly(term.args[0])
    if len(poly) > 1:
        first = poly.parts()[0]
        return by_law(
            context, term, context.axiom("exp_of_sum", a=atoms.term(first), b=atoms.term(poly - first))
        )
    ((monomial, weight),) = poly.terms.items()
    inner = atoms.term(Poly.of(1, monomial))
    if inner.op == "log" and weight == 1:
        return context.axiom("exp_of_log", a=inner.args[0])
    if inner.op == "log" and weight == fmpq(1, 2):
        return _half_logarithm(context, term, inner)
    limit = LARGEST_EXPONENT if inner.op == "log" and weight.q == 1 else _LARGEST_MULTIPLE
    multiple = weight.p if abs(weight.p) <= limit else (1 if weight > 0 else -1)
    if multiple == 1:
        return None
    base = atoms.term(Poly.of(weight / multiple, monomial))
    return by_law(context, term, context.axiom("exp_of_multiple", a=number(multiple), b=base))


def root_of_logarithm(context: Context, term: Term, logarithm: Term, degree: int) -> Fact:
    """exp(log(a)/q)^q == a, for the term exp(log(a)/q)."""
    law = context.axiom("exp_of_multiple", a=number(degree), b=term.args[0])
    whole = by_law(context, node("exp", logarithm), law)
    return transitive(symmetric(whole), context.axiom("exp_of_log", a=logarithm.args[0]))


def _half_logarithm(context: Context, term: Term, logarithm: Term) -> Fact:
    context.search.remember(root_of_logarithm(context, term, logarithm, 2))
    context.search.remember(
        context.combine(node("le", ZERO, term), (1, context.axiom("exp_positive", a=term.args[0])))
    )
    return symmetric(context.axiom("sqrt_unique", a=logarithm.args[0], b=term))


def logarithm(context: Context, term: Term) -> Fact | None:
    atoms, (operand,) = context.atoms, term.args
    if operand.op == "exp":
        return context.axiom("log_of_exp", a=operand.args[0])
    if operand.op == "sqrt":
        return _logarithm_of_root(context, term)
    poly = atoms.poly(operand)
    constant, factors = atoms.factor(poly)
    if not factors and constant <= 0:
        return None
    if not factors:
        prime, k = _prime_factor(constant)
        base = context.known(context.combine(lt(ZERO, number(prime))))
    elif signed := signs.signed_factors(context, poly):
        base, k = signed[0]
    else:
        base, k = context.known(context.combine(lt(ZERO, number(abs(constant))))), 1
    if base.poly in (poly, Poly.of(1)):
        return None
    first = base.fact.claim.args[1]
    if first.op == "number":
        whole = Known(poly, "lt", context.need(lt(ZERO, operand)))
        rest = context.known(whole.fact, first.data**-k)
    else:
        rest = signs.divided(context, Known(poly, "lt", context.need(lt(ZERO, operand))), [(base, k)])
    raised = power(first, k)
    context.search.remember(signs.evident(context, raised) or base.fact)
    split = by_law(context, term, context.axiom("log_of_product", a=raised, b=rest.fact.claim.args[1]))
    lowered = context.axiom("log_of_power", a=first, b=number(k))
    return rewrite(split, eq(term, node("add", right(lowered), right(split).args[1])), lowered)


def _prime_factor(value: fmpq) -> tuple[fmpz, int]:
    part, side = (value.p, 1) if value.p != 1 else (value.q, -1)
    if part.bit_length() > 4000:
        return part, side
    prime, k = part.factor_smooth(12)[0]
    return prime, side * min(int(k), LARGEST_EXPONENT)


def _logarithm_of_root(context: Context, term: Term) -> Fact:
    (root,) = term.args
    square = context.axiom("sqrt", a=root.args[0])
    twice = context.axiom("log_of_power", a=root, b=number(2))
    whole = node("log", root.args[0])
    twice = context.note(rewrite(twice, eq(whole, right(twice)), conjunct(square, 1)))
    return context.combine(eq(term, div(whole, number(2))), (fmpq(-1, 2), twice))


def raised(context: Context, term: Term) -> Fact | None:
    base, exponent = term.args
    if context.prove(lt(ZERO, base)):
        return context.axiom("power_of_positive", a=base, b=exponent)
    context.search.doubts += 1
    if base is ZERO:
        return context.axiom("power_of_zero", b=exponent)
    if not context.prove(integer(exponent)):
        return None
    return attempt(_split_exponent, context, term) or _split_base(context, term)


def _split_exponent(context: Context, term: Term) -> Fact | None:
    atoms, (base, exponent) = context.atoms, term.args
    poly = atoms.poly(exponent)
    if len(poly) > 1:
        first = Poly.of(poly.constant) if poly.constant else poly.parts()[0]
        if poly.constant > 1 and not context.show(poly - first, "le"):
            first = Poly.of(1)
        law = context.axiom("power_of_sum", a=base, m=atoms.term(first), n=atoms.term(poly - first))
        return by_law(context, term, law)
    ((monomial, weight),) = poly.terms.items()
    if weight == 1 or not monomial or abs(weight) > _LARGEST_MULTIPLE:
        return None
    rest = atoms.term(Poly.of(1, monomial))
    m, n = (number(weight), rest) if base.op == "number" else (rest, number(weight))
    return by_law(context, term, context.axiom("power_of_power", a=base, m=m, n=n))


def _split_base(context: Context, term: Term) -> Fact | None:
    atoms, (base, exponent) = context.atoms, term.args
    poly = atoms.poly(base)
    sign = context.sign(poly)
    if sign and sign.poly != poly and poly != Poly.of(-1):
        first = Poly.of(-1)
    elif signed := signs.signed_factors(context, poly):
        first = signed[0][0].poly ** signed[0][1] if signed[0][1] > 0 else atoms.inverse(signed[0][0].poly)
    else:
        return None
    rest = atoms.quotient(poly, first)
    return by_law(
        context, term, context.axiom("power_of_product", a=atoms.term(first), b=atoms.term(rest), n=exponent)
    )


LAWS = {"exp": exponential, "log": logarithm, "pow": raised}
