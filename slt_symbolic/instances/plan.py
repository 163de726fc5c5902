"""In which order the variables get their values, so that each given falls on the last of its variables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from random import Random

from slt_symbolic.instances.clauses import Clause, Constraint, clauses, constraints, spine, unknowns
from slt_symbolic.instances.solving import roots, vertex
from slt_symbolic.terms.binding import substitute, subterms, unfolded
from slt_symbolic.terms.build import ONE, ZERO, inv, sub
from slt_symbolic.terms.core import NUMBER, RANGED, RELATIONS, Sort, Term
from slt_symbolic.terms.statement import Statement

_MOST_TO_ARRANGE = 40
_MOST_PARTS = 300
_MOST_UNFOLDED = 5000


class Plan:
    """One way to build points. Variant 0 is the likeliest to meet the givens; the others reach further."""

    def __init__(self, statement: Statement, variant: int = 0, *, uses_landmarks: bool = True) -> None:
        self.statement = statement
        self.uses_landmarks = uses_landmarks
        self._variant = variant
        self._clauses = [clause for given in statement.givens for clause in clauses(given)]
        self._solved: dict[tuple[Clause, Term], list[Constraint]] = {}
        self._landmarks: dict[Term, list[Term]] = {}
        self.order = self._arranged(unknowns(*statement.givens, statement.claim))
        self._position = {name: k for k, name in enumerate(self.order)}
        self.constraints: dict[Term, list[Constraint]] = defaultdict(list)
        for clause in self._clauses:
            if clause.variables:
                self._place(clause)
        for name in reversed(self.order[:_MOST_TO_ARRANGE]):
            self._eliminate(name)

    def _solve(self, clause: Clause, name: Term) -> list[Constraint]:
        if (clause, name) not in self._solved:
            found = constraints(clause, name, self._variant % 4 == 1)
            if self._variant % 4 == 3:
                # A rule of thumb can shut out part of the region, so some variants do without.
                found = [each for each in found if each.direct or each.kind == "eq" or name.sort != NUMBER]
            self._solved[clause, name] = found
        return self._solved[clause, name]

    def _place(self, clause: Clause) -> None:
        atom = clause.atom
        if atom.op == "eq" and atom.args[0].op == "apply":
            # Entries are made on demand, so tables may define each other step by step.
            name = spine(atom.args[0])[0]
            if name in clause.variables and any(each.direct for each in self._solve(clause, name)):
                self.constraints[name] += self._solve(clause, name)
                return
        subjects = [name for name in clause.variables if name not in clause.context] or clause.variables
        last = max(subjects, key=self._position.__getitem__)
        if atom.op == "eq" and atom.args[1].op == "apply" and self._has_recurrence(last):
            # The table has no freedom left, so the equation defines its right side.
            last = spine(atom.args[1])[0] if spine(atom.args[1])[0] in subjects else last
        self.constraints[last] += self._solve(clause, last)

    def _has_recurrence(self, name: Term) -> bool:
        equations = (clause.atom.args for clause in self._clauses if clause.atom.op == "eq")
        return any(
            left.op == "apply" and spine(left)[0] is name and name in right.free for left, right in equations
        )

    def _eliminate(self, name: Term) -> None:
        """One equation fixes a number. With that value put in, its other equations fall on earlier ones."""
        equations = [
            each
            for each in self.constraints[name]
            if each.kind == each.clause.atom.op == "eq" and not each.arguments and not each.clause.conditions
        ]
        equations.sort(key=lambda each: len(each.roots))
        for other in equations[1:]:
            atom = substitute(other.clause.atom, {name: equations[0].roots[0].place})
            clause = Clause(other.clause.parameters, (), atom)
            if clause.variables:
                self._place(clause)

    def _arranged(self, names: tuple[Term, ...]) -> list[Term]:
        """Built from the end: last comes the variable that most easily meets what is left of the givens."""
        if len(names) > _MOST_TO_ARRANGE:
            return list(names)
        random = Random(self._variant)
        waiting, left = list(names), self._clauses
        order: list[Term] = []
        while waiting:
            noise = 3 if self._variant else 0
            name = min(reversed(waiting), key=lambda n: self._difficulty(n, left) + noise * random.random())
            waiting.remove(name)
            order.append(name)
            left = [clause for clause in left if name not in clause.variables]
        return order[::-1]

    def _difficulty(self, name: Term, left: list[Clause]) -> float:
        mine = [clause for clause in left if name in clause.variables]
        shared = [clause for clause in mine if len(clause.variables) > 1]
        difficulty = 6.0 if name in self.sizes else 0.0
        if not shared:
            return difficulty + 1
        found = [self._solve(clause, name) for clause in mine]
        difficulty += 10 * sum(not self._solve(clause, name) for clause in shared)
        difficulty += 100 * any(name in clause.context for clause in shared)
        kinds = [each.kind for some in found for each in some]
        bounds = [each for some in found for each in some if each.kind in ("le", "lt")]
        slopes = {r.slope.data > 0 if r.slope.op == "number" else None for each in bounds for r in each.roots}
        difficulty += 1.5 * (len(slopes) > 1) + 0.7 * (
            not all(each.direct for some in found for each in some)
        )
        limits = [clause for clause in shared if clause.atom.op != "eq"]
        # A bound on a table is best fitted to the table, since it can then be tight.
        difficulty += 3 * any(self._is_bounded_by_less(clause, name) for clause in limits)
        if "eq" in kinds:
            difficulty += (
                0.5 * len(bounds)
                + 2 * ("integer" in kinds)
                + 5 * (kinds.count("eq") - 1)
                - (1 if limits else 5)
            )
        return difficulty

    def _is_bounded_by_less(self, clause: Clause, name: Term) -> bool:
        smaller = (other for other in clause.variables if _extent(other.sort) < _extent(name.sort))
        return any(other not in self.sizes and self._solve(clause, other) for other in smaller)

    @cached_property
    def _parts(self) -> list[Term]:
        formulas = (self.statement.claim, *self.statement.givens)
        return list(dict.fromkeys(part for formula in formulas for part in subterms(formula)))

    @cached_property
    def has_tables(self) -> bool:
        return any(isinstance(name.sort, tuple) for name in self.statement.variables)

    @cached_property
    def sizes(self) -> frozenset[Term]:
        """The variables that say how long a range is, or may do so inside a definition."""
        ends: list[Term] = []
        for part in self._parts:
            if part.op in RANGED:
                ends += part.args[1:]
            elif part.op == "call" and self.has_tables:
                ends += [arg for arg in part.args if arg.op == "variable"]
            elif part.op == "and" and self.has_tables:
                ends += _guard_ends(part)
        return frozenset(name for end in ends for name in end.free if name.sort == NUMBER)

    @cached_property
    def exponents(self) -> frozenset[Term]:
        """The sizes in which the work grows exponentially, such as the length of a sample."""
        parts = list(self._parts)
        for use in parts:
            if use.op == "call" and len(parts) < _MOST_UNFOLDED and not use.free.isdisjoint(self.sizes):
                parts += subterms(unfolded(use))
        ends = [end for part in parts for end in (part.args[1:] if part.op in RANGED else _guard_ends(part))]
        powers = (part for end in ends for part in subterms(end) if part.op == "pow")
        return frozenset(name for power in powers for name in power.args[1].free)

    def landmarks(self, name: Term) -> list[Term]:
        """Values at which something happens to a number, in terms of the variables before it."""
        if name not in self._landmarks:
            found = dict.fromkeys(self._special_values(name))
            place = self._position[name]
            self._landmarks[name] = [
                each for each in found if all(self._position.get(other, place) < place for other in each.free)
            ]
        return self._landmarks[name]

    def _special_values(self, name: Term) -> Iterator[Term]:
        if len(self.order) > _MOST_TO_ARRANGE:
            return
        for part in self._parts[:_MOST_PARTS]:
            if part.loose or part.size > _MOST_PARTS:
                continue
            if part.op in ("variable", "e", "pi") and part.sort == NUMBER:
                yield part
            elif part.op == "number" and part.data.height_bits() > 2:
                yield from (part, inv(part))
            for left, right in _turning_points(part) if name in part.free else ():
                yield from (root.place for root in roots(left, right, name))
                yield from vertex(sub(left, right), name)


def _extent(sort: Sort) -> int:
    """About how many indices a variable has."""
    return 1 + 2 * _extent(sort[0]) + _extent(sort[1]) if isinstance(sort, tuple) else 0


def _guard_ends(formula: Term) -> tuple[Term, ...]:
    """The ends of a `within`, also under its binder."""
    if [part.op for part in formula.args[:3]] != ["integer", "le", "le"]:
        return ()
    return formula.args[1].args[0], formula.args[2].args[1]


def _turning_points(term: Term) -> list[tuple[Term, Term]]:
    """Equations at which the term changes its sign, its formula or its being defined."""
    op, args = term.op, term.args
    if op in RELATIONS | {"min", "max", "kl", "binomial"} and args[0].sort == NUMBER:
        return [(args[0], args[1])]
    if op in ("log", "log2", "pow", "floor", "ceil"):
        return [(args[0], ZERO), (args[0], ONE)]
    return [(term, ZERO)] if op == "add" else []
