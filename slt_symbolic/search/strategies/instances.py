"""Brings in instances: of what the author points at, of universal hypotheses, and of a scalar abstraction."""

from __future__ import annotations

from collections.abc import Mapping

from slt_symbolic.kernel.fact import Fact
from slt_symbolic.kernel.logic import generalise, modus_ponens, specialise
from slt_symbolic.search.bounds import relevant, tangents
from slt_symbolic.search.context import Context, Hint, attempt
from slt_symbolic.search.inference import right
from slt_symbolic.search.lemmas import local_rules, triggered
from slt_symbolic.search.matching import holes, is_hole, matches, spine
from slt_symbolic.search.rules import Rule, instance, is_rigid, rules_of
from slt_symbolic.search.samples import is_scalar
from slt_symbolic.search.session import Gap
from slt_symbolic.terms.binding import replace, substitute, subterms, variables
from slt_symbolic.terms.build import both, defined, eq, implies, integer, node, variable
from slt_symbolic.terms.core import BINDERS, NUMBER, RELATIONS, Term

_BEAM, _MOST_INSTANCES = 10, 4


def _closed_parts(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(part for term in terms for part in subterms(term) if not part.loose))


def _guesses(
    context: Context, rule: Rule, given: Mapping[Term, Term], pool: Mapping[Term, int]
) -> list[Mapping[Term, Term]]:
    """Values for a rule's variables, best first: those that make the most of it match terms that are at hand."""
    parts = _closed_parts(rule.conclusion, *rule.conditions)
    patterns = [
        part for part in parts if holes(part) and not is_hole(part) and part.op not in ("and", "integer")
    ]
    stated = set(subterms(rule.conclusion))
    patterns.sort(key=lambda part: (part not in stated, -part.size))
    beam: list[tuple[float, Mapping[Term, Term]]] = [(0, given)]
    for pattern in patterns[:14]:
        flexible = is_hole(spine(pattern)[0])
        grown = []
        for score, values in beam:
            best = score
            lenient = 1 + pattern.size // 12 if pattern.size > 4 else 0
            open_ = holes(pattern) - set(values)
            for term, weight in pool.items() if not (flexible and spine(pattern)[0] in open_) else ():
                if term.op != pattern.op and not (flexible or {term.op, pattern.op} <= {"lt", "le", "eq"}):
                    continue
                context.session.spend(1)
                target = (
                    term
                    if flexible or term.op == pattern.op or term.op not in RELATIONS
                    else _as(pattern, term)
                )
                for match in matches(context, pattern, target, values, lenient) if target else ():
                    gain = weight * pattern.size * (1 if pattern in stated else 0.5) / (1 + 3 * match.misfits)
                    if match.values.keys() == values.keys():
                        best = max(best, score + gain)
                    else:
                        grown.append((score + gain, match.values))
            grown.append((best, values))
        distinct = {
            frozenset(values.items()): (score, values)
            for score, values in sorted(grown, key=lambda each: each[0])
        }
        beam = sorted(distinct.values(), key=lambda each: -each[0])[:_BEAM]
    return [values for _, values in beam]


def _as(pattern: Term, relation: Term) -> Term | None:
    return node(pattern.op, *relation.args) if relation.args[0].sort == NUMBER else None


def _pool(context: Context, goal: Term, extra: list[Fact]) -> dict[Term, int]:
    """The terms at hand, with how much a match with each is worth."""
    pool = dict.fromkeys(_closed_parts(goal), 4)
    if goal.op == "eq":
        pool[eq(*reversed(goal.args))] = 4
    for part in _closed_parts(*(fact.claim for fact in extra)):
        pool.setdefault(part, 2)
    for part in _closed_parts(*(claim for claim in reversed(context.learned) if claim.op != "and"))[:150]:
        pool.setdefault(part, 1)
    return pool


def _instances(context: Context, hint: Hint, goal: Term, extra: list[Fact], depth: int) -> list[Fact]:
    found: list[Fact] = []
    pool = _pool(context, goal, extra)
    for rule in rules_of(hint.fact.claim, lambda: hint.fact, whole=hint.fact.claim.op != "and"):
        given = {rule.variables[k]: value for k, value in hint.values.items()}
        namesakes = [
            variable(name, each.sort) for name, each in zip(hint.names, rule.variables, strict=False)
        ]
        defaults = {
            each: name
            for each, name in zip(rule.variables, namesakes, strict=False)
            if name in context.free | goal.free
        }
        complete = all(each in given for each in rule.variables)
        tried = set()
        for values in [given] if complete else _guesses(context, rule, given, pool):
            values = {**defaults, **values}
            key = frozenset(values.items())
            enough = all(each in values for each in rule.variables[: len(hint.names) or 1])
            if enough and key not in tried and len(tried) < _MOST_INSTANCES:
                tried.add(key)
                if fact := attempt(instance, context, rule, values, depth):
                    found.append(fact)
                    if fact.claim is goal:
                        return [fact]
    return found


def by_hints(context: Context, goal: Term, depth: int) -> Fact | None:
    """Each hint is used once on a branch. One that finds no instance here may find one further in."""
    if (
        not depth
        or not context.hints
        or (goal.op in ("defined", "integer")
        and goal not in context.session.memo["stated"])
    ):
        return None
    found: list[Fact] = []
    left = []
    for hint in context.hints:
        others = context.with_hints(tuple(each for each in context.hints if each is not hint))
        facts = _instances(others, hint, goal, found, depth)
        if facts and facts[0].claim is goal:
            return facts[0]
        found += facts
        left += [hint] * (not facts)
    if not found:
        return None
    return context.with_hints(tuple(left)).knowing(*found).prove(goal, depth)


def by_hypotheses(context: Context, goal: Term, depth: int) -> Fact | None:
    """Instances of the universal hypotheses at the indices in scope, and where their terms match the goal's."""
    if not depth or not context.rules or goal.op == "defined" or context.memo.get("instantiated"):
        return None
    indices = [x for x in variables(*context.free) if x.sort == NUMBER and context.lookup(integer(x))]
    pool = dict.fromkeys(_closed_parts(goal), 4)
    found = []
    for rule in local_rules(context):
        choices: list[Mapping[Term, Term]] = [{}]
        for name in rule.variables:
            ranges = [each for each in rule.conditions if name in each.free and each.op == "and"][:1]
            choices = [
                {**values, name: x}
                for values in choices
                for x in indices
                if ranges
                and name.sort == NUMBER
                and context.lookup(substitute(ranges[0], {**values, name: x}))
            ]
        if rule.variables and (not rule.triggers or rule.conclusion.op not in RELATIONS):
            choices += [
                each for each in _guesses(context, rule, {}, pool) if len(each) == len(rule.variables)
            ][:3]
        found += [attempt(instance, context, rule, values, depth - 1) for values in choices[:8]]
    richer = context.knowing(*(fact for fact in found if fact))
    if richer is context:
        return None
    richer.settle()
    richer.memo["instantiated"] = depth < 3
    return richer.prove(goal, depth)


def by_written_terms(context: Context, goal: Term, depth: int) -> Fact | None:
    """What is known of the terms as the author wrote them, which the normal form takes apart."""
    if not depth or goal not in context.session.memo["stated"]:
        return None
    written = [claim for claim in context.learned if claim.op in RELATIONS and claim.free & goal.free]
    facts: list[Fact] = []
    for term in _closed_parts(goal, *written)[:200]:
        if term.sort != NUMBER or not term.args or not is_rigid(term) or not context.prove(defined(term)):
            continue
        changes = right(context.simplify(term)) is not term
        if changes or depth > 1:
            facts += triggered(context, term, depth - 1) or []
        if changes and term.op in ("exp", "log") and term.free:
            facts += attempt(tangents, context, term.args[0] if term.op == "exp" else term) or []
    richer = context.knowing(*facts)
    return richer.prove(goal, depth - 1) if richer is not context else None


def _is_opaque(term: Term) -> bool:
    return term.sort == NUMBER and (term.op in BINDERS or term.op in ("apply", "call", "if", "opaque"))


def _outermost(term: Term) -> list[Term]:
    return [term] if _is_opaque(term) else [part for arg in term.args for part in _outermost(arg)]


def by_abstraction(context: Context, gap: Gap, depth: int) -> Fact | None:
    """Name each sum and each entry of a family, which leaves a claim about numbers."""
    goal = context.formula(gap)
    if is_scalar(context) and not _outermost(goal):
        return None
    facts = [known.fact for known in relevant(context, gap, 0) if len(known.fact.claim.free) <= 24]
    parts = list(
        dict.fromkeys(part for each in (goal, *(fact.claim for fact in facts)) for part in _outermost(each))
    )
    numbers = [x for x in variables(goal, *(fact.claim for fact in facts)) if x.sort == NUMBER]
    facts += [fact for term in (*parts, *numbers) if (fact := context.lookup(integer(term)))]
    facts += [
        fact
        for x in numbers
        for each in context.knowns
        if each.fact.claim.free == {x} and (fact := each.fact) not in facts
    ]
    names = {part: variable(f"~{context.level:03}.{k}") for k, part in enumerate(parts)}
    given, claim = (replace(each, names) for each in (both(*(fact.claim for fact in facts)), goal))
    bare = context.session.memo.setdefault(("bare", context.level), Context(context.session))
    bare.level = context.level + 1
    proof = bare.prove(implies(given, claim), depth)
    if proof is None:
        return None
    for name in reversed(names.values()):
        proof = generalise(name, proof)
    return modus_ponens(specialise(proof, *map(context.defined, parts)), *facts)
