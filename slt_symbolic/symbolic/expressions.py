"""A bound as a SymPy expression, whose symbols carry the assumptions that the givens imply."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy

from slt_symbolic import bridge
from slt_symbolic.bridge.numerical import numerical
from slt_symbolic.errors import Error
from slt_symbolic.symbolic import givens
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.rewriting import free_names, mapped, substituted
from slt_symbolic.symbolic.settings import Setting, exact, known_names, literal, setting
from slt_symbolic.syntax import deep_recursion, nodes, parse
from slt_symbolic.syntax.nodes import Node

_MOST_TERMS = 2000  # A longer sum of numbers stays a `Sum`.
_NO_VALUE = nodes.Name("before_the_first_step")


@dataclass(frozen=True)
class _Subscripted:
    """A function where the bridge expects a family."""

    function: Callable[..., Any]

    def __getitem__(self, indices: tuple[Any, ...]) -> Any:
        return self.function(*indices)


def symbols(bound: Bound, names: list[str]) -> dict[str, Any]:
    """A `Symbol`, an `IndexedBase` or a `Function` for each name."""
    whole, signs = givens.integers(bound.conditions), givens.signs(bound.conditions)
    found = {}
    for name in names:
        if bound.parameters(name):
            found[name] = (sympy.Function if name in bound.functions else sympy.IndexedBase)(name)
        else:
            sign = ["positive" if signs[name] else "nonnegative"] if name in signs else []
            words = ["integer" if name in whole else "real", *sign]
            found[name] = sympy.Symbol(name, **dict.fromkeys(words, True))
    return found


def expression(term: Node, named: Mapping[str, Any]) -> Any:
    meanings = {
        name: _Subscripted(each) if isinstance(each, sympy.FunctionClass) else each
        for name, each in named.items()
    }
    return numerical(bridge.to_sympy(term, meanings))


def relations(bound: Bound) -> tuple[Any, ...]:
    """The givens that compare the bound's own numbers, unevaluated."""
    named = symbols(bound, bound.names)
    formulas = dict.fromkeys(each.formula for each in bound.conditions)
    return tuple(
        expression(formula, named)
        for formula in formulas
        if isinstance(formula, nodes.Comparison) and free_names(formula).keys() <= named.keys()
    )


def with_callers(bound: Bound, given: Mapping[str, Any]) -> dict[str, Any]:
    """The bound's symbols, and for a name in a SymPy value the caller's own symbol."""
    named = symbols(bound, known_names(bound))
    own: dict[str, Any] = {}
    waiting = list(given.values())
    while waiting:
        value = waiting.pop()
        if isinstance(value, list | tuple | Mapping):
            waiting += value.values() if isinstance(value, Mapping) else value
        elif isinstance(value, sympy.Basic):
            free = [each for each in value.free_symbols if isinstance(each, sympy.Symbol)]
            functions = [each.func for each in value.atoms(sympy.core.function.AppliedUndef)]
            own.update({each.name: each for each in (*free, *functions, *value.atoms(sympy.IndexedBase))})
    return {**named, **own}


@deep_recursion()
def called(bound: Bound, given: Mapping[str, Any]) -> Any:
    """The bound with values put in. The givens are checked as far as the values are numbers."""
    given = {name: _as_lambda(name, value, bound) for name, value in given.items()}
    here = setting(bound, given)
    named = with_callers(bound, given)
    Setting(
        here.bound, {name: value for name, value in here.values.items() if not _has_names(value)}
    ).require_givens()
    result, gap = expression(written_in(here.bound.term, here), named), sympy.Symbol(_NO_VALUE.name)
    # A `Piecewise` has no value where none of its conditions holds.
    result = (
        result.replace(
            sympy.Piecewise, lambda *pieces: sympy.Piecewise(*[each for each in pieces if not each.has(gap)])
        )
        if result.has(gap)
        else result
    )
    if result.has(gap):
        raise Error("a step table is read before its first step: add a step that starts earlier")
    return numerical(result)


def written_in(term: Node, here: Setting) -> Node:
    """The term with the setting's values in place of their names."""
    tables = {name: value for name, value in here.values.items() if isinstance(value, list | dict)}
    numbers = {name: as_node(name, value) for name, value in here.values.items() if name not in tables}
    return _tables_read(substituted(term, numbers), tables)


def _as_lambda(name: str, value: Any, bound: Bound) -> Any:
    """A SymPy function or family, or a Python function of SymPy expressions, as a `Lambda`."""
    arguments = tuple(sympy.Symbol(f"argument_{each}") for each in bound.parameters(name))
    if arguments and isinstance(value, sympy.IndexedBase):
        return sympy.Lambda(arguments, value[arguments])
    if not arguments or not callable(value) or isinstance(value, sympy.Basic):
        return value
    try:
        return sympy.Lambda(arguments, sympy.sympify(value(*arguments), strict=True))
    except (TypeError, sympy.SympifyError) as error:
        raise Error(f"the function for `{name}` does not work on SymPy symbols: write it as text") from error


def _has_names(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_names, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Node) and bool(free_names(value))


def as_node(name: str, value: Any) -> Node:
    if isinstance(value, Node | str):
        return parse(value, name) if isinstance(value, str) else value
    return bridge.from_sympy(exact(name, value))


def _tables_read(term: Node, tables: Mapping[str, Any]) -> Node:
    """With short sums and products of numbers written out, and the members of lists and tables put in."""
    match term:
        case nodes.Ranged(
            "sum" | "prod" as operator, body, nodes.Binder(name, nodes.Interval(low, high))
        ) if high != nodes.Name("inf") and free_names(term).keys() <= tables.keys():
            first, last = bridge.to_sympy(low), bridge.to_sympy(high)
            if first.is_Integer and last.is_Integer and (tables or last - first < _MOST_TERMS):
                terms = [
                    _tables_read(substituted(body, {name: literal(index)}), tables)
                    for index in range(int(first), int(last) + 1)
                ]
                if operator == "sum":
                    return nodes.Sum((literal(0), *terms), ("+",) * len(terms))
                return nodes.Product((literal(1), *terms), ("*",) * len(terms))
        case nodes.Index(nodes.Name(name), indices) if name in tables:
            return _member(name, tables[name], [_tables_read(each, tables) for each in indices])
    return mapped(term, lambda part: _tables_read(part, tables))


def _member(name: str, table: Any, indices: list[Node]) -> Node:
    if not indices or not isinstance(table, list | dict):
        if indices or isinstance(table, list | dict):
            raise Error(f"the lists for `{name}` are not nested as deeply as it has indices")
        return as_node(name, table)
    index, *rest = indices
    if isinstance(table, list):
        place = bridge.to_sympy(index)
        if place.is_Integer and 1 <= place <= len(table):
            return _member(name, table[int(place) - 1], rest)
        steps = [(literal(number), "==", entry) for number, entry in enumerate(table, 1)]
    else:
        steps = [(as_node(name, start), ">=", entry) for start, entry in table.items()]
        steps.sort(key=lambda step: bridge.to_sympy(step[0]))
    result: Node = _NO_VALUE if isinstance(table, dict) else literal(0)
    for start, sign, entry in steps:
        test = nodes.Comparison((index, start), (sign,))
        result = nodes.Call("if", (test, _member(name, entry, rest), result))
    return result
