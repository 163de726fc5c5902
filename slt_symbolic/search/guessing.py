"""Guesses the values at which a universal fact bears on a goal."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from slt_symbolic.search.context import Context
from slt_symbolic.search.matching import holes, is_hole, matches, spine
from slt_symbolic.search.rules import Rule, is_rigid
from slt_symbolic.terms.binding import subterms
from slt_symbolic.terms.build import eq, node
from slt_symbolic.terms.core import NUMBER, Term

_BEAM, _MOST_PATTERNS = 8, 14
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


def guesses(
    context: Context, rule: Rule, given: Mapping[Term, Term], terms: Mapping[Term, int]
) -> list[Guess]:
    """Values for a rule's variables, best first: those that make the most of it match terms at hand."""
    stated = set(subterms(rule.conclusion))
    whole = {rule.conclusion, *rule.conclusion.args}
    beam = [Guess(given)]
    for pattern in _patterns(rule):
        function = spine(pattern)[0]
        lenient = 1 + pattern.size // 12 if pattern.size > 4 else 0
        alike = [(term, worth) for term, worth in terms.items() if term.op == pattern.op]
        if pattern.op in _ORDER and pattern.args[0].sort == NUMBER:
            others = [
                (t, w) for t, w in terms.items() if t.op in _ORDER - {pattern.op} and t.args[0].sort == NUMBER
            ]
            alike += [(node(pattern.op, *term.args), worth) for term, worth in others]
        best: dict[frozenset[tuple[Term, Term]], Guess] = {}
        for guess in beam:
            grown = [guess]
            for term, worth in alike if not is_hole(function) or function in guess.values else ():
                context.session.spend(1)
                for match in matches(context, pattern, term, guess.values, lenient):
                    gain = worth * pattern.size / (1 + 3 * match.misfits) / (1 if pattern in stated else 2)
                    anchors = worth == IN_GOAL and pattern in whole and not match.misfits
                    grown.append(Guess(match.values, guess.score + gain, guess.anchored or anchors))
            for each in grown:
                key = frozenset(each.values.items())
                if key not in best or best[key].score < each.score:
                    best[key] = each
        beam = sorted(best.values(), key=lambda each: -each.score)[:_BEAM]
    return beam
