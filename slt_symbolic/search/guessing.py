"""Guesses the values at which a universal fact bears on a goal."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from slt_symbolic.kernel.fractions import is_arithmetic
from slt_symbolic.search.context import Context
from slt_symbolic.search.matching import holes, is_hole, matches, spine
from slt_symbolic.search.polynomials import leaves
from slt_symbolic.search.rules import Rule, is_rigid
from slt_symbolic.search.state import head
from slt_symbolic.terms.binding import subterms
from slt_symbolic.terms.build import eq, node
from slt_symbolic.terms.core import NUMBER, Term

_BEAM, _MOST_PATTERNS, _MOST_CANDIDATES = 6, 14, 24
_ORDER = frozenset({"lt", "le", "eq"})
IN_GOAL, IN_INSTANCE, IN_HYPOTHESIS = 4, 2, 1  # What a match with a term is worth, by where that stands.


@dataclass(frozen=True)
class Guess:
    values: Mapping[Term, Term]
    score: float = 0
    anchored: bool = False  # A whole side of the conclusion matches a term of the goal.


def closed_parts(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(part for term in terms for part in subterms(term) if not part.loose))


def pool(context: Context, goal: Term, instances: list[Term]) -> dict[Term, int]:
    """The terms at hand."""
    found = dict.fromkeys(closed_parts(goal), IN_GOAL)
    if goal.op == "eq":
        found[eq(*reversed(goal.args))] = IN_GOAL
    for part in closed_parts(*instances):
        found.setdefault(part, IN_INSTANCE)
    for part in closed_parts(*(claim for claim in reversed(context.learned) if claim.op != "and"))[:200]:
        found.setdefault(part, IN_HYPOTHESIS)
    return found


def _patterns(rule: Rule) -> list[Term]:
    """The parts of a rule that say something about its instance, those of the conclusion first."""
    stated = set(subterms(rule.conclusion))
    parts = [part for part in closed_parts(rule.conclusion, *rule.conditions) if holes(part) and part.args]
    parts = [part for part in parts if part.op not in ("and", "integer", "defined")]
    telling = [part for part in parts if any(each.args and is_rigid(each) for each in subterms(part))]
    if any(part in stated for part in telling):
        parts = [part for part in parts if part in telling or (part.op in _ORDER and part not in stated)]
    return sorted(parts, key=lambda part: (part not in stated, -part.size))[:_MOST_PATTERNS]


def _candidates(pattern: Term, terms: Mapping[Term, int]) -> list[tuple[Term, int]]:
    """The terms that begin as the pattern does. One kind of comparison may stand for another."""
    if pattern.op in _ORDER and pattern.args[0].sort == NUMBER:
        relations = [(t, worth) for t, worth in terms.items() if t.op in _ORDER and t.args[0].sort == NUMBER]
        found = [(node(pattern.op, *term.args), worth) for term, worth in relations]
    else:
        found = [(t, worth) for t, worth in terms.items() if t.op == pattern.op]
        found = [each for each in found if pattern.op != "call" or head(each[0]) == head(pattern)]
    return sorted(found, key=lambda each: -each[1])[:_MOST_CANDIDATES]


def guesses(
    context: Context,
    rule: Rule,
    given: Mapping[Term, Term],
    terms: Mapping[Term, int],
    anchored: bool = False,
) -> list[Guess]:
    """Values for a rule's variables, best first: those that make the most of it match terms at hand."""
    stated = set(subterms(rule.conclusion))
    conjuncts = rule.conclusion.args if rule.conclusion.op == "and" else (rule.conclusion,)
    whole = {part for each in conjuncts for part in (each, *each.args)}
    whole |= {part for side in whole if is_arithmetic(side) for part in leaves(side) if part.size > 12}
    patterns = sorted(_patterns(rule), key=lambda part: part not in whole)
    beam = [Guess(given)]
    for pattern in patterns:
        if anchored and pattern not in whole:
            beam = [guess for guess in beam if guess.anchored]
        function = spine(pattern)[0]
        lenient = 1 + pattern.size // 12 if pattern.size > 4 else 0
        candidates = _candidates(pattern, terms)
        best: dict[frozenset[tuple[Term, Term]], Guess] = {}
        for guess in beam:
            grown = [guess]
            settled = guess.anchored and all(hole in guess.values for hole in holes(pattern))
            flexible = is_hole(function) and function not in guess.values
            for term, worth in () if settled or flexible else candidates:
                if anchored and worth != IN_GOAL and not guess.anchored:
                    break
                context.search.spend(1)
                for match in matches(context, pattern, term, guess.values, lenient):
                    gain = worth * pattern.size / (1 + 3 * match.misfits + match.liberties / 2)
                    anchors = worth == IN_GOAL and pattern in whole and not match.misfits
                    score = guess.score + (gain if pattern in stated else gain / 2)
                    grown.append(Guess(match.values, score, guess.anchored or anchors))
            for each in grown:
                key = frozenset(each.values.items())
                if key not in best or best[key].score < each.score:
                    best[key] = each
        beam = sorted(best.values(), key=lambda each: -each.score)[:_BEAM]
        beam = [guess for guess in beam if not beam[0].anchored or guess.score >= beam[0].score / 8]
    return [guess for guess in beam if guess.anchored or not anchored]
