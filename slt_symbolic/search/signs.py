"""Signs of atoms, monomials and products."""

from __future__ import annotations

from flint import fmpq

from slt_symbolic.kernel.arithmetic import even_power, positivity
from slt_symbolic.kernel.equality import rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import assume, cases, conjunct, contradict, deny, discharge
from slt_symbolic.search.context import Context, cached
from slt_symbolic.search.inference import absurd, congruence
from slt_symbolic.search.polynomials import Monomial, Poly, powers, unit
from slt_symbolic.search.state import Gap, Known, Stuck
from slt_symbolic.terms.build import FALSE, ONE, ZERO, eq, le, lt, mul, power
from slt_symbolic.terms.core import Term, is_natural


@cached
def of_atom(context: Context, atom: int) -> Known | None:
    poly, term = Poly.of(1, unit(atom)), context.atoms.terms[atom]
    if atom in context.atoms.groups:
        return context.sign(context.atoms.groups[atom])
    if fact := context.lookup(lt(ZERO, term)):
        return Known(poly, "lt", fact)
    return context.sign(poly)


def of_monomial(context: Context, monomial: Monomial) -> tuple[int, bool] | None:
    """+1 or -1, and whether the sign is strict."""
    key = ("monomial", monomial)
    if key in context.memo:
        return context.memo[key]  # type: ignore[no-any-return]
    direction, strict = 1, True
    for atom, exponent in powers(monomial):
        sign = of_atom(context, atom)
        if sign is None or sign.op != "lt":
            if exponent < 0 or (sign is None and exponent % 2):
                return None
            strict = False
        if sign and exponent % 2 and is_negated(context, sign, atom):
            direction = -direction
    if strict:
        context.memo[key] = direction, strict
    return direction, strict


def is_negated(context: Context, sign: Known, atom: int) -> bool:
    return sign.poly != context.atoms.groups.get(atom, Poly.of(1, unit(atom)))


def monomial_fact(context: Context, monomial: Monomial) -> Known:
    """The fact behind `of_monomial`."""
    factors = []
    for atom, exponent in powers(monomial):
        sign = of_atom(context, atom)
        if sign is None:
            factors.append(even_power(context.defined(power(context.atoms.terms[atom], exponent))))
        else:
            factors += [(sign if exponent > 0 else context.reciprocal(sign)).fact] * abs(exponent)
    return _product(context, factors)


def _product(context: Context, factors: list[Fact]) -> Known:
    if not factors:
        return context.known(context.combine(lt(ZERO, ONE)))
    return context.known(positivity("mul", *factors) if len(factors) > 1 else factors[0])


def by_monomials(context: Context, gap: Gap) -> Fact | None:
    """An inequality all of whose monomials have the right sign."""
    strict = False
    for monomial, coefficient in gap.poly.terms.items():
        sign = of_monomial(context, monomial)
        if sign is None or sign[0] * coefficient < 0:
            return None
        strict = strict or sign[1]
    if gap.op == "eq" or (gap.op == "lt" and not strict):
        return None
    parts = [(abs(c), monomial_fact(context, m).fact) for m, c in gap.poly.terms.items() if m]
    return context.combine(context.formula(gap), *parts)


def times(context: Context, known: Known, factor: Poly) -> Known:
    """An equation times anything that is defined."""
    term, gap = context.atoms.term(factor), known.fact.claim.args[1]
    return context.known(congruence(context.defined(mul(term, ZERO)), mul(term, gap), known.fact))


def divided(context: Context, known: Known, factors: list[tuple[Known, int]]) -> Known:
    """A relation divided by powers of positive factors."""
    parts = [(context.reciprocal(f) if k > 0 else f).fact for f, k in factors for _ in range(abs(k))]
    if not parts:
        return known
    if known.op == "eq":
        return times(context, known, _product(context, parts).poly)
    return _product(context, [known.fact, *parts])


def signed_factors(context: Context, poly: Poly) -> list[tuple[Known, int]]:
    """The factors whose sign is strict, made positive, with their exponents."""
    found = [(context.sign(factor), k) for factor, k in context.atoms.factor(poly)[1]]
    strict = [(sign, k) for sign, k in found if sign and sign.op == "lt"]
    context.search.doubts += len(strict) < len(found)
    return strict


def without_signed_factors(context: Context, known: Known) -> Known:
    """A hypothesis without its denominators and other factors of known sign."""
    factors = context.atoms.factor(known.poly)[1] if len(known.poly) <= 40 else []
    if len(factors) < 2 and all(k == 1 for _, k in factors):
        return known
    # The hypothesis is news about the largest factor, so that one stays.
    largest = max((f for f, k in factors if k > 0), key=len, default=Poly.of(0))
    found = [(context.sign(f), k) for f, k in factors if len(f) == 1 or f != largest]
    rest = divided(context, known, [(sign, k) for sign, k in found if sign and sign.op == "lt"])
    if rest.poly.is_constant and (rest.op == "eq" or rest.poly.constant < 0):
        return known
    left = context.atoms.factor(rest.poly)[1]
    if len(left) == 1 and left[0][1] == -1 and rest.op == "lt":
        return context.reciprocal(rest)
    return known if rest.poly.is_constant else rest


def nonzero_by_clash(context: Context, poly: Poly, clash: Fact) -> Known:
    """`0 != poly`, from false under the hypothesis `0 == poly`."""
    term = context.atoms.term(poly)
    denial = deny(discharge(eq(ZERO, term), clash))
    return Known(poly, "ne", context.search.remember(context.axiom("unequal", a=ZERO, b=term, given=denial)))


def clash_with_zero(context: Context, nonzero: Known, zero: Fact) -> Fact:
    """False, from `0 != t` and `0 == t`."""
    differs = context.axiom("unequal_differs", a=ZERO, b=nonzero.fact.claim.args[1], given=nonzero.fact)
    return contradict(zero, differs)


def sharpened(context: Context, weak: Known, nonzero: Known) -> Known:
    """`0 < p`, from `0 <= p` and that p or its negative is not zero."""
    term = weak.fact.claim.args[1]
    goal = lt(ZERO, term)
    three = context.axiom("trichotomy", a=ZERO, b=term)
    above, equal, below = map(assume, three.claim.args)
    zero = context.combine(eq(*nonzero.fact.claim.args), (1 if weak.poly == nonzero.poly else -1, equal))
    clash = clash_with_zero(context, nonzero, zero)
    proofs = above, absurd(clash, goal), context.combine(goal, (2, weak.fact), (1, below))
    return Known(weak.poly, "lt", cases(three, *map(discharge, three.claim.args, proofs)))


def evident(context: Context, term: Term) -> Fact | None:
    """`0 < term` or `0 <= term` by its form, with nothing expanded. The term is defined."""
    if fact := context.lookup(lt(ZERO, term)):
        return fact
    match term.op:
        case "number":
            return context.combine((lt if term.data else le)(ZERO, term)) if term.data >= 0 else None
        case "exp":
            return context.axiom("exp_positive", a=term.args[0])
        case "add" | "mul":
            facts = []
            for arg in term.args:
                fact = evident(context, arg) if term.op == "add" else _nonnegative(context, arg)
                if fact is None:
                    return None
                facts.append(fact)
            return context.search.remember(positivity(term.op, *facts))
        case "inv":
            fact = context.prove(lt(ZERO, term.args[0]))
            return fact and context.axiom("inverse_positive", a=term.args[0], given=fact)
        case "pow":
            return _evident_power(context, term)
        case "sqrt":
            return _evident_root(context, term)
        case "neg":
            return None
    return _nonnegative(context, term)


def _nonnegative(context: Context, term: Term) -> Fact | None:
    return context.prove(lt(ZERO, term)) or context.prove(le(ZERO, term))


def _evident_power(context: Context, term: Term) -> Fact | None:
    base, exponent = term.args
    unconstrained = base.op == "variable" and base not in context.free
    if not unconstrained and context.prove(lt(ZERO, base)):
        equation = context.axiom("power_of_positive", a=base, b=exponent)
        return rewrite(
            context.axiom("exp_positive", a=equation.claim.args[1].args[0]), lt(ZERO, term), equation
        )
    return even_power(context.defined(term)) if is_natural(exponent) and exponent.data.p % 2 == 0 else None


def _evident_root(context: Context, term: Term) -> Fact:
    root = context.axiom("sqrt", a=term.args[0])
    weak = context.search.remember(conjunct(root, 0))
    positive = context.prove(lt(ZERO, term.args[0]))
    if positive is None:
        return weak
    poly = context.atoms.poly(term)
    vanishes = rewrite(conjunct(root, 1), eq(power(ZERO, 2), term.args[0]), assume(eq(ZERO, term)))
    clash = context.combine(FALSE, (1, positive), (-1, vanishes))
    return sharpened(context, Known(poly, "le", weak), nonzero_by_clash(context, poly, clash)).fact


def ratio(poly: Poly, other: Poly) -> fmpq:
    """The constant c with poly == c*other."""
    monomial = next(iter(other.terms))
    found = poly.terms.get(monomial, fmpq(0)) / other.terms[monomial]
    if other.scaled(found) != poly:
        raise Stuck
    return found


def conclude(context: Context, gap: Gap, known: Gap | None) -> Fact | None:
    """A gap from a fact that is a multiple of it."""
    if not isinstance(known, Known):
        return None
    formula = context.formula(gap)
    return (
        known.fact
        if known.fact.claim is formula
        else context.combine(formula, (ratio(gap.poly, known.poly), known.fact))
    )
