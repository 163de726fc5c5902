"""Logarithms, exponentials and squares of both sides, for goals and for hypotheses."""

from __future__ import annotations

from collections.abc import Iterator

from slt_symbolic.kernel.equality import rewrite
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.search import signs
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.inference import congruence
from slt_symbolic.search.lemmas import use
from slt_symbolic.search.polynomials import Monomial, Poly, powers, unit
from slt_symbolic.search.samples import hopeless
from slt_symbolic.search.state import Gap, Known, Stuck
from slt_symbolic.terms.build import ZERO, node
from slt_symbolic.terms.core import Term


def increasing(context: Context, function: str, relation: Fact) -> Fact:
    """From a <= b, conclude f(a) <= f(b); likewise for < and ==."""
    a, b = context.search.remember(relation).claim.args
    if relation.claim.op == "eq":
        return congruence(context.defined(node(function, a)), node(function, b), relation)
    return use(context, f"{function}_{'increasing' if relation.claim.op == 'lt' else 'monotone'}", a=a, b=b)


def _exponential_sides(context: Context, poly: Poly, depth: int) -> tuple[Term, Term]:
    """Positive a and b with poly == b - a, each one exponential times a coefficient."""
    atoms = context.atoms
    groups: dict[Monomial, list[Poly]] = {}
    for monomial, part in zip(poly.terms, poly.parts(), strict=True):
        key = sum(k * unit(atom) for atom, k in powers(monomial) if atoms.terms[atom].op == "exp")
        groups.setdefault(key, []).append(part)
    if len(groups) != 2:
        raise Stuck
    first, second = map(Poly.sum, groups.values())
    for low, high in ((-first, second), (-second, first)):
        if context.show(high, "lt", depth) and context.show(low, "lt", depth):
            return atoms.term(low), atoms.term(high)
    raise Stuck


def by_logarithms(context: Context, gap: Gap, depth: int) -> Fact | None:
    """a <= b from log(a) <= log(b)."""
    if depth == 0 and len(gap.poly) > 2:
        return None
    a, b = _exponential_sides(context, gap.poly, max(depth - 1, 0))
    raised = increasing(context, "exp", context.need(node(gap.op, node("log", a), node("log", b)), depth))
    plain = rewrite(raised, node(gap.op, a, b), *(context.axiom("exp_of_log", a=side) for side in (a, b)))
    return context.combine(context.formula(gap), (1, plain))


def _logarithmic_scale(context: Context, poly: Poly) -> Known:
    """A positive c such that each logarithm of poly/c has a small whole coefficient."""
    atoms = context.atoms
    logs = [atom for atom in poly.atoms if atoms.terms[atom].op == "log"]
    logs = [atom for atom in logs if atoms.terms[atom].free] or logs
    parts = [poly.by_power(atom) for atom in logs]
    if not parts or any(set(each) - {0} != {1} for each in parts):
        raise Stuck
    ratios = [signs.ratio(each[1], parts[0][1]) for each in parts]
    scale = min(map(abs, ratios))
    scale /= max((ratio / scale).q for ratio in ratios)
    sign = context.sign(parts[0][1].scaled(scale))
    if sign is None or sign.op != "lt" or any(abs(ratio / scale) > 12 for ratio in ratios):
        raise Stuck
    return sign


def by_exponentials(context: Context, gap: Gap, depth: int) -> Fact | None:
    """0 <= d from 1 <= exp(d), where that gets rid of the logarithms."""
    scale = _logarithmic_scale(context, gap.poly)
    exponent = context.atoms.quotient(gap.poly, scale.poly)
    plain = all(context.atoms.terms[atom].op == "log" for atom in exponent.atoms)
    if not plain and depth == 0:
        return None
    d = context.atoms.term(exponent)
    raised = context.need(node(gap.op, node("exp", ZERO), node("exp", d)), depth - (not plain))
    inverses = (context.axiom("log_of_exp", a=side) for side in (ZERO, d))
    known = context.known(rewrite(increasing(context, "log", raised), node(gap.op, ZERO, d), *inverses))
    return signs.conclude(context, gap, signs.divided(context, known, [(scale, -1)]))


def _root_sides(context: Context, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Pairs (a, b) with poly == b - a, one of which is all that holds some root."""
    atoms = context.atoms
    roots = [atom for atom in poly.atoms if atoms.terms[atom].op in ("sqrt", "abs")]
    for atom in sorted(roots, key=lambda atom: -atoms.terms[atom].size)[:2]:
        without = poly.by_power(atom).get(0, Poly.of(0))
        yield -without, poly - without
        yield without - poly, without
    if len(roots) > 1:
        signed = [(signs.of_monomial(context, m), c, Poly.of(c, m)) for m, c in poly.terms.items()]
        above = Poly.sum(part for sign, c, part in signed if sign and sign[0] * c > 0)
        yield above - poly, above


def by_squares(context: Context, gap: Gap, depth: int) -> Fact | None:
    """a <= b from 0 <= b and a^2 <= b^2."""
    if gap.op == "eq" or (depth == 0 and len(gap.poly) > 2):
        return None
    mentioned = (atom for each in (gap, *context.knowns) for atom in each.poly.atoms)
    if depth < 2 and all(context.atoms.terms[atom].op != "sqrt" for atom in mentioned):
        return None  # An absolute value is better taken by cases.
    name = "square_reflects" if gap.op == "le" else "square_reflects_strict"
    for low, high in list(dict.fromkeys(_root_sides(context, gap.poly))):
        lower = depth - (len(gap.poly) > 3)
        if not low or not high or lower < 0 or hopeless(context, Gap(high * high - low * low, "le")):
            continue
        if not context.show(high, "le", max(depth - 1, 0)):
            continue
        if context.show(high * high - low * low, gap.op, lower):
            a, b = context.atoms.term(low), context.atoms.term(high)
            return context.combine(context.formula(gap), (1, use(context, name, a=a, b=b)))
    return None


def consequences(context: Context, known: Known) -> list[Known]:
    """A hypothesis with logarithms taken or undone, or with its roots squared."""
    if known.op == "ne":
        return []
    found = [attempt(move, context, known) for move in (_logarithm, _exponential, _square)]
    return [each for each in found if each and not each.poly.is_constant]


def _logarithm(context: Context, known: Known) -> Known:
    a, b = _exponential_sides(context, known.poly, 0)
    return context.restated(
        increasing(context, "log", context.combine(node(known.op, a, b), (1, known.fact)))
    )


def _exponential(context: Context, known: Known) -> Known:
    if any(context.atoms.terms[atom].op != "log" for atom in known.poly.atoms):
        raise Stuck
    scaled = signs.divided(context, known, [(_logarithmic_scale(context, known.poly), 1)])
    return context.restated(increasing(context, "exp", scaled.fact))


def _square(context: Context, known: Known) -> Known | None:
    for low, high in _root_sides(context, known.poly):
        if known.op == "eq":
            return context.restated(signs.times(context, known, low + high).fact)
        if low and high and (floor := context.show(low, "le")):
            total = node(known.op, ZERO, context.atoms.term(low + high))
            sum_ = context.known(context.combine(total, (1, known.fact), (2, floor.fact)))
            return context.restated(context.product(known, sum_).fact)
    return None
