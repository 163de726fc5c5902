"""Laws of square roots and absolute values, and the powers of atoms that can be reduced."""

from __future__ import annotations

from math import lcm

from flint import fmpq

from slt_symbolic.kernel.equality import rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import conjunct
from slt_symbolic.search import signs
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.lemmas import use
from slt_symbolic.search.normal.exponentials import by_law, root_of_logarithm
from slt_symbolic.search.polynomials import Monomial, Poly
from slt_symbolic.search.state import Known
from slt_symbolic.terms.build import ONE, ZERO, add, eq, le, mul, node, number, power, sub
from slt_symbolic.terms.core import Term


def square_root(context: Context, term: Term) -> Fact | None:
    """Takes one factor of known sign, or one square, out of the root."""
    atoms, (operand,) = context.atoms, term.args
    if operand.op == "exp":
        return _unique(context, term, node("exp", mul(number(fmpq(1, 2)), operand.args[0])))
    poly = atoms.poly(operand)
    constant, factors = atoms.factor(poly)
    if not factors:
        return _root_of_number(context, term, constant)
    if abs(constant) != 1:
        rest = context.known(context.need(le(ZERO, operand)), 1 / abs(constant))
        return _unique(context, term, mul(node("sqrt", number(abs(constant))), _root(context, rest.poly)))
    for factor, k in factors if len(factors) > 1 or factors[0][1] != 1 else ():
        sign = context.sign(factor)
        context.search.doubts += sign is None or sign.op != "lt"
        if sign is None and k % 2:
            continue
        base = sign.poly if sign else factor
        rest_poly = atoms.quotient(poly, base**k) if k > 0 else atoms.cancelled(poly * base**-k)
        if sign and sign.op == "lt":
            signs.divided(context, Known(poly, "le", context.need(le(ZERO, operand))), [(sign, k)])
        if context.show(rest_poly, "le"):
            outside = atoms.term(base) if sign else node("abs", atoms.term(base))
            odd = [_root(context, base)] * (k % 2)
            return _unique(context, term, mul(power(outside, k // 2), *odd, _root(context, rest_poly)))
    return None


def _root(context: Context, poly: Poly) -> Term:
    return node("sqrt", context.atoms.term(poly))


def _root_of_number(context: Context, term: Term, value: fmpq) -> Fact | None:
    whole = value.p * value.q
    if whole.bit_length() > 400:
        return None
    outside, inside = 1 / fmpq(value.q), []
    for prime, k in whole.factor_smooth(12):
        outside *= prime ** (k // 2)
        inside += [node("sqrt", number(prime))] * (k % 2)
    return (
        None if inside == [term] and outside == 1 else _unique(context, term, mul(number(outside), *inside))
    )


def _unique(context: Context, term: Term, root: Term) -> Fact:
    return context.axiom("sqrt_unique", a=term.args[0], b=root)


def absolute(context: Context, term: Term) -> Fact | None:
    atoms, (operand,) = context.atoms, term.args
    if context.prove(le(ZERO, operand)):
        return context.axiom("abs_nonnegative", a=operand)
    if context.prove(le(operand, ZERO)):
        return context.axiom("abs_nonpositive", a=operand)
    context.search.doubts += 1
    poly = atoms.poly(operand)
    constant, factors = atoms.factor(poly)
    factor, k = factors[0]
    first = Poly.of(constant) if constant != 1 else atoms.product(fmpq(1), [(factor, 1 if k > 0 else -1)])
    if first == poly:
        return None
    rest = atoms.quotient(poly, first)
    return by_law(context, term, use(context, "abs_of_product", a=atoms.term(first), b=atoms.term(rest)))


def reduced(context: Context, term: Term, poly: Poly) -> Fact | None:
    """An equation that lowers one atom's exponents in a polynomial, as sqrt(a)^2 == a does."""
    atoms = context.atoms
    for atom in poly.atoms:
        base = atoms.terms[atom]
        if base.op not in ("sqrt", "abs", "exp", "cos", "pow", "factorial"):
            continue
        parts = poly.by_power(atom)
        law = attempt(_power_law, context, base, poly, max(parts), min(parts))
        if law is None:
            continue
        left, value = law.claim.args
        degree = 1 if left is base else int(left.args[1].data.p)
        rows = [(atoms.term(part), k // degree, power(base, k % degree)) for k, part in parts.items()]
        before, after = (
            add(*(mul(c, power(side, k), rest) for c, k, rest in rows)) for side in (left, value)
        )
        return rewrite(context.same(term, before), eq(term, after), law)
    return None


def _power_law(context: Context, base: Term, poly: Poly, highest: int, lowest: int) -> Fact | None:
    if base.op == "exp":
        return _exponential_law(context, base, poly, highest, lowest)
    if base.op == "factorial":
        return (
            context.axiom("factorial_step", n=base.args[0]) if _is_just_above(context, base, poly) else None
        )
    if base.op == "pow" and _is_just_above(context, base, poly):
        lower = context.atoms.term(context.atoms.poly(sub(base.args[1], ONE)))
        return by_law(context, base, context.axiom("power_of_sum", a=base.args[0], m=ONE, n=lower))
    if highest < 2 and (lowest >= 0 or base.op != "sqrt"):
        return None
    operand = base.args[0]
    if base.op == "sqrt":
        return conjunct(context.axiom("sqrt", a=operand), 1)
    if base.op == "abs":
        return use(context, "abs_squared", a=operand)
    if base.op == "cos":
        circle = context.axiom("circle", a=operand)
        return context.combine(eq(power(base, 2), sub(ONE, power(node("sin", operand), 2))), (1, circle))
    if operand is not number(-1):
        return None
    twice = context.note(context.axiom("power_of_product", a=operand, b=operand, n=base.args[1]))
    return context.combine(eq(power(base, 2), ONE), (-1, twice), (1, context.simplify(twice.claim.args[0])))


def _is_just_above(context: Context, base: Term, poly: Poly) -> bool:
    """Whether the polynomial has the same factorial or power at a slightly smaller number."""
    others = [context.atoms.terms[atom] for atom in poly.atoms]
    kin = [other for other in others if other.op == base.op and other.args[:-1] == base.args[:-1]]
    gaps = [context.atoms.poly(sub(base.args[-1], other.args[-1])) for other in kin]
    return any(gap.is_constant and 0 < gap.constant <= 4 for gap in gaps)


def _exponential_law(context: Context, base: Term, poly: Poly, highest: int, lowest: int) -> Fact | None:
    """exp(log(a)/3)^3 is a; and beside exp(x/6), exp(x/2) is its cube."""
    atoms = context.atoms

    def exponent(term: Term) -> tuple[Monomial, fmpq]:
        return next(iter(atoms.poly(term.args[0]).terms.items()))

    monomial, weight = exponent(base)
    if weight.p != 1:
        return None
    inner = atoms.term(Poly.of(1, monomial))
    if inner.op == "log" and weight.q <= 64 and (highest >= weight.q or lowest <= -weight.q):
        return root_of_logarithm(context, base, inner, int(weight.q))
    others = [exponent(atoms.terms[atom]) for atom in poly.atoms if atoms.terms[atom].op == "exp"]
    finest = lcm(*(int(c.q) for m, c in others if m == monomial and c.p == 1))
    if not 1 < finest // weight.q <= 16:
        return None
    part = atoms.term(Poly.of(fmpq(1, finest), monomial))
    return by_law(context, base, context.axiom("exp_of_multiple", a=number(finest // weight.q), b=part))


LAWS = {"sqrt": square_root, "abs": absolute}
