"""Givens taken apart into clauses, and what a clause says about one variable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from slt_symbolic.instances.solving import Root, roots
from slt_symbolic.numeric.machine import is_local, open_locally
from slt_symbolic.terms.binding import subterms, unfolded
from slt_symbolic.terms.build import ONE, add, div, eq, le, lt, node, sub, within
from slt_symbolic.terms.core import NUMBER, Term, is_whole, make


@dataclass(frozen=True, eq=False)
class Clause:
    """For all values of the parameters that meet the conditions, the atom holds."""

    parameters: tuple[Term, ...]
    conditions: tuple[Term, ...]
    atom: Term

    @cached_property
    def context(self) -> tuple[Term, ...]:
        """The variables that decide where the clause applies."""
        return unknowns(*self.conditions)

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(self.context + unknowns(self.atom)))


@dataclass(frozen=True)
class Constraint:
    """What a clause says about the entry of a variable at some arguments (none, for a number).

    Its kind is `integer`, `eq` (it is one of the roots), `le` or `lt` (the roots are bounds), or `hint`.
    """

    clause: Clause
    arguments: tuple[Term, ...]
    kind: str
    roots: tuple[Root, ...] = ()
    direct: bool = True  # The entry stands alone on one side, so no rule of thumb came into it.


def unknowns(*terms: Term) -> tuple[Term, ...]:
    """The variables and opaque quantities, in the order of their appearance."""
    parts = (part for term in terms for part in subterms(term))
    return tuple(dict.fromkeys(p for p in parts if p.op in ("variable", "opaque") and not is_local(p)))


def clauses(
    formula: Term, parameters: tuple[Term, ...] = (), conditions: tuple[Term, ...] = ()
) -> Iterator[Clause]:
    op, args = formula.op, formula.args
    if op == "and":
        for part in dict.fromkeys(args):
            yield from clauses(part, parameters, conditions)
    elif op == "forall":
        name, body = open_locally(formula, *parameters)
        yield from clauses(body, (*parameters, name), conditions)
    elif op == "implies":
        yield from clauses(args[1], parameters, (*conditions, args[0]))
    elif op == "call":
        yield from clauses(unfolded(formula), parameters, conditions)
    elif op == "not" and args[0].op in ("lt", "le"):
        yield Clause(parameters, conditions, (le if args[0].op == "lt" else lt)(*reversed(args[0].args)))
    elif op != "defined":
        yield Clause(parameters, conditions, formula)


def constraints(clause: Clause, name: Term, mirrored: bool) -> list[Constraint]:
    """Nothing, if the clause cannot be solved for the variable."""
    atom = clause.atom
    if name in clause.context or atom.op not in ("integer", "or", "eq", "le", "lt"):
        return []
    target = name if name.sort == NUMBER else _latest_entry(atom, name)
    if target is None:
        return _through_range(clause, name, mirrored) if atom.op in ("eq", "le", "lt") else []
    arguments = spine(target)[1]
    if atom.op == "integer":
        return [Constraint(clause, arguments, "integer")] if atom.args[0] is target else []
    relations = atom.args if atom.op == "or" else (atom,)
    if any(
        each.op != ("eq" if atom.op == "or" else atom.op) or each.args[0].sort != NUMBER for each in relations
    ):
        return []
    found = [roots(each.args[0], each.args[1], target, mirrored=mirrored) for each in relations]
    if not all(found):
        return []
    direct = all(target in each.args for each in relations)
    return [Constraint(clause, arguments, relations[0].op, tuple(r for each in found for r in each), direct)]


def spine(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """What is applied, and to what."""
    arguments: tuple[Term, ...] = ()
    while term.op == "apply":
        term, arguments = term.args[0], (term.args[1], *arguments)
    return term, arguments


def _latest_entry(term: Term, name: Term) -> Term | None:
    """The entry that a recurrence defines: of a(t) and a(t + 1), the second."""
    entries = [p for p in subterms(term) if p.sort == NUMBER and not p.loose and spine(p)[0] is name]
    return max(entries, key=lambda entry: sum(map(_offset, spine(entry)[1])), default=None)


def _offset(index: Term) -> int:
    return sum(int(part.data.p) for part in (index.args if index.op == "add" else [index]) if is_whole(part))


def _through_range(clause: Clause, name: Term, mirrored: bool) -> list[Constraint]:
    """A condition on a sum falls on its last term. Terms like weights also share out what is left."""
    for side, total in enumerate(clause.atom.args):
        other = clause.atom.args[1 - side]
        if total.op == "call" and total.sort == NUMBER:
            total = unfolded(total)
        if total.op not in ("sum", "maximum", "minimum") or name not in total.free or name in other.free:
            continue
        body, lower, upper = total.args
        index, each = open_locally(total, *clause.parameters)
        inside = Clause((*clause.parameters, index), (*clause.conditions, within(index, lower, upper)), each)
        if total.op != "sum":
            atom = node(clause.atom.op, *((each, other) if side == 0 else (other, each)))
            bounded = clause.atom.op != "eq" and (total.op == "maximum") == (side == 0)
            return constraints(replace(inside, atom=atom), name, mirrored) if bounded else []
        rest = sub(other, make("sum", (body, lower, sub(index, ONE)), NUMBER))
        last = node(clause.atom.op, *((each, rest) if side == 0 else (rest, each)))
        found = constraints(
            Clause(inside.parameters, (*inside.conditions, eq(index, upper)), last), name, mirrored
        )
        if (side == 0 or clause.atom.op == "eq") and each.op in ("apply", "abs", "pow"):
            even_share = eq(each, div(other, add(sub(upper, lower), ONE)))
            found += constraints(replace(inside, atom=le(each, rest)), name, mirrored)
            hints = constraints(replace(inside, atom=even_share), name, mirrored)
            found += [replace(hint, kind="hint") for hint in hints]
        return found
    return []
