"""An instance as closed terms, and such terms as text."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from slt_symbolic.instances.instance import PROBES, Instance, Key
from slt_symbolic.numeric.rationals import literal, rational
from slt_symbolic.terms import build
from slt_symbolic.terms.binding import bind, substitute
from slt_symbolic.terms.core import NUMBER, TRUTH, Sort, Term, is_whole
from slt_symbolic.terms.writing import write

_Entries = list[tuple[tuple[Key, ...], Any]]
_LONGEST_LIST = 64


def closed_point(instance: Instance, *, repeating: bool = False) -> dict[Term, Term]:
    """A value for each variable. Outside its entries a table is 0, or if `repeating` its first entry."""
    entries: dict[Term, _Entries] = defaultdict(list)
    for (name, keys), value in instance.values.items():
        entries[name].append((keys, value))
    point: dict[Term, Term] = {}
    for name in instance.plan.order:
        if name in instance.forms:
            point[name] = substitute(instance.forms[name], point)
        elif name.op == "variable":
            point[name] = _table(name.sort, entries[name], repeating)
    return {name: point[name] for name in instance.plan.statement.variables}


def _table(sort: Sort, entries: _Entries, repeating: bool) -> Term:
    names: list[Term] = []
    while isinstance(sort, tuple):
        names.append(build.variable(f"%index{len(names)}", sort[0]))
        sort = sort[1]
    if sort == TRUTH:
        columns = [[keys[k] for keys, _ in entries] for k in range(len(names))]
        body = build.either(
            *[build.both(*map(_matches, names, keys, columns)) for keys, true in entries if true]
        )
    else:
        rest = literal(rational(entries[0][1])) if repeating and entries else build.ZERO
        body = _lookup(names, entries, rest)
    for name in reversed(names):
        body = bind("lambda", name, body)
    return body


def _lookup(names: list[Term], entries: _Entries, rest: Term) -> Term:
    if not names:
        return literal(rational(entries[0][1])) if entries else rest
    rows: dict[Key, _Entries] = {}
    for keys, value in entries:
        rows.setdefault(keys[0], []).append((keys[1:], value))
    body = rest
    for key in sorted(rows, reverse=True):
        row = _lookup(names[1:], rows[key], rest)
        if row is not rest:
            body = build.node("if", _matches(names[0], key, list(rows)), row, body)
    return body


def _matches(argument: Term, key: Key, keys: list[Key]) -> Term:
    if argument.sort == NUMBER:
        return build.eq(argument, build.number(key))
    if argument.sort == TRUTH:
        return argument if key else build.negation(argument)
    tests = []
    for k, probe in enumerate(PROBES):
        column = [other[k] for other in keys]
        if len(set(column)) > 1:
            tests.append(_matches(build.apply(argument, build.number(probe)), key[k], column))
    return build.both(*tests)


def text(value: Term) -> str:
    """A value in the claim language. `[1/2, 0, 3]` is a table of the entries 1 to 3, and 0 elsewhere."""
    depth, body = 0, value
    while body.op == "lambda" and body.data == NUMBER:
        depth, body = depth + 1, body.args[0]
    return (_listed(body, depth) if depth and body.sort == NUMBER else None) or write(value)


def _listed(body: Term, depth: int) -> str | None:
    if depth == 0:
        return None if body.loose else write(body)
    items: list[str | None] = []
    while body.op == "if" and body.args[0].op == "eq":
        index, place = body.args[0].args
        if index.op != "bound" or index.data[0] != depth - 1 or not is_whole(place):
            return None
        if not len(items) < place.data <= _LONGEST_LIST:
            return None
        items += [_listed(build.ZERO, depth - 1)] * (int(place.data.p) - 1 - len(items))
        items.append(_listed(body.args[1], depth - 1))
        body = body.args[2]
    if body is not build.ZERO or None in items:
        return None
    return f"[{', '.join(map(str, items or [_listed(build.ZERO, depth - 1)]))}]"
