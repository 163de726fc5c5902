"""Finds values for the variables of a pattern that make it a given term, also under binders.

A match is only a guess at a useful instance, so it may be lenient: any instance of a theorem is true.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from dataclasses import replace as changed
from itertools import islice, permutations

from slt_symbolic.kernel.fractions import is_arithmetic
from slt_symbolic.search.context import Context, attempt
from slt_symbolic.search.polynomials import Poly, leaves
from slt_symbolic.terms.binding import bind, instantiate, replace, substitute, subterms
from slt_symbolic.terms.build import add, apply, mul, neg, sub, variable
from slt_symbolic.terms.core import BINDERS, NUMBER, Term, make

_MOST_MATCHES = 6


@dataclass(frozen=True)
class Match:
    values: Mapping[Term, Term]
    misfits: int = 0  # Parts that were passed over.
    liberties: int = 0  # Parts that fit only after algebra.
    later: tuple[tuple[Term, Term, frozenset[Term]], ...] = ()  # Parts that wait for more values.


def is_hole(term: Term) -> bool:
    return term.op == "variable" and term.data[0].startswith("?")


def holes(term: Term) -> frozenset[Term]:
    return frozenset(filter(is_hole, term.free))


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The function and the arguments of an application."""
    args: list[Term] = []
    while term.op == "apply":
        term, last = term.args
        args.insert(0, last)
    return term, args


def has_binder(term: Term) -> bool:
    return any(part.op in BINDERS for part in subterms(term))


def function_of(binder: Term) -> Term:
    """The body as a function of the index."""
    return make("lambda", binder.args[:1], binder.data)


def abstraction(name: Term, body: Term) -> Term:
    """The function name -> body, which is just f where the body is f(name)."""
    if body.op == "apply" and body.args[1] is name and name not in body.args[0].free:
        return body.args[0]
    return bind("lambda", name, body)


def _has_applied_lambda(term: Term) -> bool:
    return any(part.op == "apply" and part.args[0].op == "lambda" for part in subterms(term))


def matches(
    context: Context, pattern: Term, term: Term, values: Mapping[Term, Term], misfits: int = 0
) -> list[Match]:
    """The ways to extend the values, with at most so many parts that do not fit."""
    matcher = _Matcher(context, misfits)
    found = (
        done
        for each in matcher.match(pattern, term, Match(values), frozenset())
        for done in matcher.finish(each)
    )
    return attempt(lambda: list(islice(found, _MOST_MATCHES))) or []


@dataclass
class _Matcher:
    context: Context
    allowed: int

    def match(self, pattern: Term, term: Term, state: Match, local: frozenset[Term]) -> Iterator[Match]:
        if pattern.sort != term.sort:
            return
        if any(hole in state.values for hole in pattern.free):
            pattern = substitute(pattern, {k: v for k, v in state.values.items() if k in pattern.free})
        function, args = spine(pattern)
        if function.op == "lambda" and args:
            yield from self.match(apply(instantiate(function, args[0]), *args[1:]), term, state, local)
        elif (
            not holes(pattern)
            and pattern is not term
            and _has_applied_lambda(pattern)
            and pattern.op == term.op
        ):
            if pattern.data == term.data and len(pattern.args) == len(term.args):
                yield from self._same_form(pattern, term, state, local)
        elif not holes(pattern):
            yield from self._fit(state, self._alike(pattern, term, local), pattern)
        elif is_hole(function) and not any(map(holes, args)):
            yield from self._abstract(function, args, term, state, local)
        elif pattern.op in ("add", "mul") and term.sort == NUMBER:
            for parts in _arrangements(pattern, term, local):
                yield from self._each(pattern.args, parts, state, local)
            yield changed(state, later=(*state.later, (pattern, term, local)))
        elif pattern.op == term.op and pattern.data == term.data and len(pattern.args) == len(term.args):
            yield from self._same_form(pattern, term, state, local)
        elif pattern.op == "neg":
            flipped = changed(state, liberties=state.liberties + 1)
            yield from self.match(pattern.args[0], neg(term), flipped, local)
        elif is_hole(function) or is_arithmetic(pattern) or pattern.op == "pow":
            yield changed(state, later=(*state.later, (pattern, term, local)))

    def _same_form(self, pattern: Term, term: Term, state: Match, local: frozenset[Term]) -> Iterator[Match]:
        if pattern.op not in BINDERS:
            yield from self._each(pattern.args, term.args, state, local)
            return
        index = variable(f"!{len(local)}", pattern.data)
        for ends in self._each(pattern.args[1:], term.args[1:], state, local):
            yield from self.match(
                instantiate(pattern, index), instantiate(term, index), ends, local | {index}
            )

    def _each(
        self, patterns: tuple[Term, ...], terms: tuple[Term, ...], state: Match, local: frozenset[Term]
    ) -> Iterator[Match]:
        if not patterns:
            yield state
            return
        self.context.search.spend(0)
        for first in islice(self.match(patterns[0], terms[0], state, local), _MOST_MATCHES):
            yield from self._each(patterns[1:], terms[1:], first, local)

    def _abstract(
        self, hole: Term, args: list[Term], term: Term, state: Match, local: frozenset[Term]
    ) -> Iterator[Match]:
        names = [variable(f"!!{k}", arg.sort) for k, arg in enumerate(args)]
        value = replace(term, dict(zip(args, names, strict=True))) if args else term
        for name in reversed(names):
            value = abstraction(name, value)
        if local.isdisjoint(value.free):
            yield changed(state, values={**state.values, hole: value})

    def _fit(self, state: Match, fits: bool, pattern: Term) -> Iterator[Match]:
        if fits:
            yield state
        elif state.misfits < self.allowed and pattern.sort == NUMBER:
            yield changed(state, misfits=state.misfits + 1)

    def _alike(self, pattern: Term, term: Term, local: frozenset[Term]) -> bool:
        if pattern is term or pattern.sort != NUMBER:
            return pattern is term
        context = self.context
        if attempt(lambda: not context.atoms.poly(sub(pattern, term))):
            return True
        if pattern.free != term.free or not local.isdisjoint(term.free) or pattern.op != "pow":
            return False
        return bool(attempt(lambda: context.simplify(pattern).claim.args[1] is term))

    def finish(self, state: Match) -> Iterator[Match]:
        """Go back to the parts that waited: check them, or solve them for their one variable."""
        if not state.later:
            yield state
            return
        later = [(substitute(pattern, state.values), term, local) for pattern, term, local in state.later]
        pattern, term, local = easiest = min(later, key=lambda each: len(holes(each[0])))
        later.remove(easiest)
        state = changed(state, later=tuple(later))
        function, args = spine(pattern)
        if not holes(pattern) or (is_hole(function) and not any(map(holes, args))):
            results = list(self.match(pattern, term, state, local))
        elif solution := attempt(self._solve, pattern, term, local):
            results = [changed(state, values={**state.values, **solution}, liberties=state.liberties + 1)]
        else:
            results = list(self._fit(state, False, pattern))
        for result in results:
            yield from self.finish(result)

    def _solve(self, pattern: Term, term: Term, local: frozenset[Term]) -> dict[Term, Term] | None:
        atoms = self.context.atoms
        unknown = [leaf for leaf in leaves(pattern) if holes(leaf)]
        if len(unknown) != 1 or not is_hole(unknown[0]):
            return None
        hole = atoms.index(unknown[0])
        parts = atoms.poly(sub(pattern, term)).by_power(hole)
        if set(parts) - {0} != {1} or any(holes(atoms.terms[a]) for a in parts[1].atoms):
            return None
        value = atoms.term(atoms.quotient(-parts.get(0, Poly.of(0)), parts[1]))
        return {unknown[0]: value} if local.isdisjoint(value.free) else None


def _arrangements(pattern: Term, term: Term, local: frozenset[Term]) -> Iterator[tuple[Term, ...]]:
    """Ways to deal the operands of a sum or product out to those of a pattern."""
    join = add if pattern.op == "add" else mul
    operands = term.args if term.op == pattern.op else (term,)
    count = len(pattern.args)
    if len(operands) == count:
        yield from permutations(operands) if count <= 3 else [operands]
    absorbing = [k for k, arg in enumerate(pattern.args) if is_hole(spine(arg)[0])]
    if len(absorbing) == 1 and count < len(operands) <= 8:
        rigid = [arg for k, arg in enumerate(pattern.args) if k not in absorbing]
        for chosen in permutations(range(len(operands)), count - 1):
            if all(operands[k].op == arg.op for k, arg in zip(chosen, rigid, strict=True)):
                parts = [operands[k] for k in chosen]
                parts.insert(
                    absorbing[0], join(*(each for k, each in enumerate(operands) if k not in chosen))
                )
                yield tuple(parts)
    if count == 2 and len(operands) > 2:
        yield operands[0], make(pattern.op, operands[1:])
        yield make(pattern.op, operands[:-1]), operands[-1]
    if count == 2 and local and len(operands) != 2:
        fixed = join(*(each for each in operands if local.isdisjoint(each.free)))
        moving = join(*(each for each in operands if not local.isdisjoint(each.free)))
        yield from ((fixed, moving), (moving, fixed))
