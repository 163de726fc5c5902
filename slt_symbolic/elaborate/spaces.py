"""Finite probability spaces as sums. The kernel knows no probability: this is all that it means."""

from __future__ import annotations

from collections.abc import Sequence

from slt_symbolic.elaborate import drafts
from slt_symbolic.elaborate.drafts import Draft
from slt_symbolic.elaborate.scope import Abbreviation, Scope, Source
from slt_symbolic.syntax.places import Place
from slt_symbolic.terms.core import NUMBER, TRUTH


def _standard(name: str, scope: Scope, place: Place, *arguments: Draft) -> Draft:
    """A use of the catalogue's definition, whatever the file calls by that name."""
    definition = scope.declared.environment.catalogue.get(name)
    if definition is None:
        raise place.error(f"this needs the catalogue's `{name}`, which is not loaded here")
    return drafts.node("call", definition.result, *arguments, data=(name, definition.term))


def tuples(length: Draft, values: Draft, outcome: Draft, scope: Scope, place: Place) -> tuple[Draft, Draft]:
    """How many tuples there are, and the one with the number `outcome`."""
    count = drafts.node("pow", NUMBER, values, length)
    return count, _standard("tuple", scope, place, length, values, outcome)


def product_space(
    name: str, outcome: Draft, length: Draft, values: Draft, law: Draft, scope: Scope, place: Place
) -> tuple[Source, Draft]:
    """Independent coordinates 1..length, of which the i-th is x with the chance law[i, x]; and the tuple."""
    size, sample = tuples(length, values, outcome, scope, place)
    weight = _standard("chance", scope, place, length, law, sample)
    return Source(name, outcome, size, weight, sample, values, law), sample


def laws(index: Draft, length: Draft, value: Draft, values: Draft, weight: Draft) -> Draft:
    """`index -> value -> weight`, which for `p[i, x]` is p itself. A function must be defined everywhere."""
    if weight.op == "apply" and weight.args[1] is value:
        row = weight.args[0]
        if row.op == "apply" and row.args[1] is index and row.args[0].op == "variable":
            return row.args[0]
    one = drafts.number(1)
    support = drafts.node("and", TRUTH, drafts.within(index, one, length), drafts.within(value, one, values))
    return drafts.function([index, value], drafts.node("guarded", NUMBER, support, weight))


def sign_space(
    name: str, outcome: Draft, length: Draft, scope: Scope, place: Place
) -> tuple[Source, Abbreviation]:
    """Independent fair signs, and what their name means."""
    index, two = scope.local("i"), drafts.number(2)
    half = drafts.node("mul", NUMBER, drafts.number(1), two, data=("/",))
    law = drafts.function([scope.local("i"), scope.local("x")], half)
    source, sample = product_space(name, outcome, length, two, law, scope, place)
    doubled = drafts.node("mul", NUMBER, two, drafts.node("apply", NUMBER, sample, index))
    return source, Abbreviation((index,), drafts.node("add", NUMBER, doubled, drafts.number(-3)))


def is_outcome(source: Source) -> Draft:
    return drafts.within(source.outcome, drafts.number(1), source.size)


def is_possible(source: Source) -> Draft:
    return drafts.node("lt", TRUTH, drafts.number(0), source.weight)


def expectation(body: Draft, sources: Sequence[Source]) -> Draft:
    """The first source is outermost. The body need not be defined where the weight is 0."""
    for source in reversed(sources):
        weighted = drafts.node("mul", NUMBER, source.weight, body)
        share = drafts.node("if", NUMBER, is_possible(source), weighted, drafts.number(0))
        body = drafts.binder("sum", source.outcome, share, drafts.number(1), source.size)
    return body


def almost_surely(formula: Draft, sources: Sequence[Source]) -> Draft:
    for source in reversed(sources):
        possible = drafts.node("implies", TRUTH, is_possible(source), formula)
        formula = drafts.forall(source.outcome, is_outcome(source), possible)
    return formula


def sources_in(scope: Scope, *parts: Draft) -> tuple[Source, ...]:
    """The declared sources on which the parts depend, also through another's law, in their order."""
    found: list[Source] = []
    for source in reversed(scope.declared.sources):
        if any(source.outcome in part.free for part in (*parts, *(later.weight for later in found))):
            found.insert(0, source)
    return tuple(found)
