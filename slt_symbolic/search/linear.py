"""Proves a gap as a non-negative combination of what is known, of its multiples, products and squares."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, combinations_with_replacement

from slt_symbolic.kernel.arithmetic import even_power
from slt_symbolic.kernel.fact import Fact
from slt_symbolic.search import programs, signs
from slt_symbolic.search.bounds import relevant
from slt_symbolic.search.context import Context
from slt_symbolic.search.inference import absurd
from slt_symbolic.search.polynomials import Monomial, Poly, powers, unit
from slt_symbolic.search.state import Gap, Known
from slt_symbolic.terms.build import FALSE, power

_MOST_ROWS, _MOST_TARGETS = 400, 60  # In one round of multiples.


@dataclass(frozen=True)
class Row(Gap):
    """A gap whose fact is made only if it is used."""

    make: Callable[[], Known]


def _given(known: Known) -> Row:
    return Row(known.poly, known.op, lambda: known)


def by_combination(context: Context, gap: Gap | None, effort: int) -> Fact | None:
    """An inequality, or false for None. Effort 0 uses the facts, 1 their multiples, 2 their products."""
    knowns = [known for known in relevant(context, gap, effort) if known.op != "ne"]
    rows = list(map(_given, knowns))
    wanted = list(gap.poly.terms) if gap else [m for known in knowns for m in known.poly.terms]
    if effort >= 2:
        small = [known for known in knowns if known.op != "eq" and 1 < len(known.poly) <= 4][:14]
        pairs = combinations_with_replacement(small, 2)
        rows += [
            Row(a.poly * b.poly, max(a.op, b.op, key="lt le".index), partial(context.product, a, b))
            for a, b in pairs
        ]
        rows += _squares(context, wanted)
    if effort >= 1:
        rows += _multiples(context, rows, wanted, rounds=effort)
    monomials = dict.fromkeys([*wanted, *(m for row in rows for m in row.poly.terms), 0])
    for monomial in monomials:
        lone = len(powers(monomial)) == 1 and powers(monomial)[0][1] == 1
        # At effort 0 this is what settles the sign of an atom, so it must not ask for one.
        if not (lone and effort == 0) and (sign := signs.of_monomial(context, monomial)):
            make = partial(signs.monomial_fact, context, monomial)
            rows.append(Row(Poly.of(sign[0], monomial), "lt" if sign[1] else "le", make))
    return _solve(context, gap, rows)


def _solve(context: Context, gap: Gap | None, rows: list[Row]) -> Fact | None:
    denied = [Gap(-gap.poly, "le" if gap.op == "lt" else "lt")] if gap else []
    table = [*rows, *denied]
    context.search.spend(1 + len(table) // 10)
    alive = programs.usable(table)
    if not alive or (gap and alive[-1] != len(rows)):
        return None
    context.search.spend(4 + len(alive) // 10)
    found = programs.contradiction([table[k] for k in alive])
    if found is None:
        return None
    weights = {alive[k]: weight for k, weight in found.items()}
    share = weights.pop(len(rows), None)
    used = [(weight / (share or 1), rows[k].make().fact) for k, weight in weights.items()]
    if gap and share:
        return context.combine(context.formula(gap), *used)
    falsehood = context.combine(FALSE, *used)
    return absurd(falsehood, context.formula(gap)) if gap else falsehood


def _multiples(context: Context, rows: list[Row], wanted: list[Monomial], rounds: int) -> list[Row]:
    """Rows times the monomials that make them meet a wanted monomial, whose others are wanted next."""
    holding: dict[int | None, list[tuple[int, Monomial]]] = {}
    for k, row in enumerate(rows):
        for monomial in row.poly.terms if len(row.poly) > 1 or row.op == "eq" else ():
            for atom in [atom for atom, _ in powers(monomial)] or [None]:  # type: ignore[list-item]
                holding.setdefault(atom, []).append((k, monomial))
    found: dict[tuple[int, Monomial], Row | None] = {}
    seen = set(wanted)
    for _ in range(rounds):
        options = []
        for target in wanted[:_MOST_TARGETS]:
            atoms = [None, *(atom for atom, _ in powers(target))] if target else holding
            options += [(k, target - monomial) for atom in atoms for k, monomial in holding.get(atom, ())]
        context.search.spend(len(options) // 200)
        new = [option for option in dict.fromkeys(options) if option[1] and option not in found]
        new.sort(key=lambda option: len(powers(option[1])) + len(rows[option[0]].poly))
        made = {(k, by): _multiple(context, rows[k], by) for k, by in new[:_MOST_ROWS]}
        found.update(made)
        wanted = list(
            dict.fromkeys(m for row in made.values() if row for m in row.poly.terms if m not in seen)
        )
        seen.update(wanted)
    return [row for row in found.values() if row]


def _multiple(context: Context, row: Row, monomial: Monomial) -> Row | None:
    if row.op == "eq":
        below = sum(k * unit(atom) for atom, k in powers(monomial) if k < 0)
        if not signs.of_monomial(context, below):
            return None
        return Row(
            row.poly.scaled(1, monomial), "eq", lambda: signs.times(context, row.make(), Poly.of(1, monomial))
        )
    sign = signs.of_monomial(context, monomial)
    if sign is None:
        return None
    op = row.op if sign[1] else "le"
    return Row(
        row.poly.scaled(sign[0], monomial),
        op,
        lambda: context.product(row.make(), signs.monomial_fact(context, monomial)),
    )


def _squares(context: Context, monomials: list[Monomial]) -> Iterator[Row]:
    """(a - b)^2 for a and b such that a^2 and b^2 are monomials of the goal, up to a common factor."""

    def square(poly: Poly) -> Known:
        return context.known(even_power(context.defined(power(context.atoms.term(poly), 2))))

    seen = set()
    for first, second in combinations(monomials[:10], 2):
        difference = powers(first - second)
        if all(k % 2 == 0 for _, k in difference) and first - second not in seen:
            seen.add(first - second)
            a, b = (
                sum(k // 2 * side * unit(atom) for atom, k in difference if k * side > 0) for side in (1, -1)
            )
            for side in (1, -1):
                poly = Poly.of(1, a) + Poly.of(side, b)
                yield Row(poly * poly, "le", partial(square, poly))
