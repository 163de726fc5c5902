"""A bound with a caller's values put in, and the check of its givens there."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from slt_symbolic.errors import Error
from slt_symbolic.numeric import certified
from slt_symbolic.symbolic.givens import Condition, without_idle_index
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.rewriting import compared, free_names, function_of, substituted
from slt_symbolic.syntax import deep_recursion, nodes, parse
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import nearest, short

_NEXT_STEP = re.compile(r",(?=[^,:]*:)")


class OutsideGivens(Error):
    """The theorem says nothing at these values."""


@dataclass(frozen=True)
class Setting:
    """Values that are formulas in other names are written into the bound. The rest are in `values`."""

    bound: Bound
    values: Mapping[str, Any]

    @property
    def open_names(self) -> list[str]:
        return [name for name in self.bound.names if name not in self.values]

    def at(self, name: str, value: int | Decimal) -> Setting:
        return replace(self, values={**self.values, name: literal(value)})

    def holds(self, formula: Node) -> bool | None:
        """Whether the formula is defined and true here. None if that cannot be told."""
        return certified.holds(formula, self._used(formula), environment=self.bound.environment)

    def enclose(self, digits: int) -> tuple[Any, Any]:
        term = self.bound.term
        return certified.enclose(term, self._used(term), digits=digits, environment=self.bound.environment)

    def _used(self, node: Node) -> dict[str, Any]:
        return {name: self.values[name] for name in free_names(node) if name in self.values}

    def require_values(self, varied: Collection[str] = ()) -> None:
        if missing := [name for name in self.open_names if name not in varied]:
            advice = short(" ".join(f"{name}=..." for name in missing))
            raise Error(f"`{self.bound.name}` has no value for {short(', '.join(missing))}: add {advice}")

    def require_givens(self) -> list[str]:
        """It raises `OutsideGivens` where one fails, and warns of each that cannot be told."""
        warnings = []
        for condition in self.bound.conditions:
            names = free_names(condition.formula)
            answer = self.holds(condition.formula) if names.keys() <= self.values.keys() else True
            if answer is None:
                warnings.append(f"the given `{condition.origin}` could not be decided at these values")
            elif not answer:
                point = ", ".join(f"{name} = {_shown(self.values[name])}" for name in names)
                where = f"at {point}" if point else "at these values"
                raise OutsideGivens(f"`{self.bound.name}` needs `{condition.origin}`, which fails {where}")
        return warnings

    def is_trivial(self) -> bool:
        level = self.bound.trivial
        return level is not None and self.holds(compared(self.bound.term, ">=", level)) is True


def literal(value: int | Decimal) -> Node:
    return parse(str(Decimal(value)).lower())


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return short(f"[{', '.join(map(_shown, value[:30]))}]")
    if isinstance(value, dict):
        return short(f"{{{', '.join(f'{start}: {_shown(each)}' for start, each in value.items())}}}")
    return short(f"{Decimal(value):.20}" if isinstance(value, int) else value)


@deep_recursion()
def setting(bound: Bound, given: Mapping[str, Any], varied: Collection[str] = ()) -> Setting:
    """The bound at some or all of its names. `varied` are those that the caller will give values later."""
    if not isinstance(given, Mapping):
        raise Error(f"the values are a dictionary by name, not a `{short(type(given).__name__)}`")
    values = {str(name): _read(str(name), value, bound) for name, value in given.items()}
    _require_known(bound, values, varied)
    bound = _with_lets(bound, {*values, *varied, *dict(_lengths(bound, values))}, varied)
    for size, family in _lengths(bound, values):
        if size not in varied:
            values.setdefault(size, len(values[family]))
        limit = compared(nodes.Name(size), "<=", literal(len(values[family])))
        origin = f"{limit}, the length of the list {family}"
        bound = replace(bound, conditions=(Condition(limit, origin), *bound.conditions))
    formulas = {
        name: value
        for name, value in values.items()
        if isinstance(value, Node) and (free_names(value) or isinstance(value, nodes.Lambda))
    }
    for name, formula in formulas.items():
        if others := [each for each in free_names(formula) if each in formulas and each != name]:
            raise Error(f"the value of {name} holds {others[0]}, whose value is a formula too: write it out")
    return Setting(
        _rewritten(bound, formulas), {name: value for name, value in values.items() if name not in formulas}
    )


def known_names(bound: Bound) -> list[str]:
    """The names that may get a value: the term's, its lets', and those of the givens."""
    parts = (*bound.lets.values(), *[each.formula for each in bound.conditions], bound.trivial or bound.term)
    return list(dict.fromkeys([*bound.names, *[name for part in parts for name in free_names(part)]]))


def _require_known(bound: Bound, values: Mapping[str, Any], varied: Collection[str]) -> None:
    known = known_names(bound)
    brought = {name for value in values.values() if isinstance(value, Node) for name in free_names(value)}
    for name in (*values, *varied):
        if name not in known and name not in brought:
            advice = nearest(name, known) or f": it has {short(', '.join(bound.names)) or 'none'}"
            raise Error(f"`{bound.name}` has no symbol `{short(name)}`{advice}")
    for name in varied:
        if name in values:
            raise Error(f"`{name}` is varied, so it cannot have a value too: leave the value out")
        if bound.parameters(name):
            raise Error(f"`{name}` is a family or a function: only a number can be varied")


def _read(name: str, value: Any, bound: Bound) -> Any:
    """Text and SymPy objects become nodes, and a formula for a function becomes a lambda."""
    parameters = bound.parameters(name)
    value = _plain(name, value)
    if isinstance(value, list | dict | nodes.Lambda):
        if not parameters and name in known_names(bound):
            raise Error(f"`{name}` is a number, but its value is a list or a function")
        return value
    if parameters and not isinstance(value, Node):
        from slt_symbolic.bridge import from_sympy

        value = from_sympy(exact(name, value))
    return function_of(parameters, value) if parameters else value


def _plain(name: str, value: Any) -> Any:
    sympy = sys.modules.get("sympy")  # A caller who has not imported it has none of its objects.
    if sympy and isinstance(value, sympy.Basic):
        from slt_symbolic.bridge import from_sympy

        if isinstance(value, sympy.Lambda):
            return function_of(
                tuple(str(from_sympy(each)) for each in value.variables), from_sympy(value.expr)
            )
        return from_sympy(value)
    if isinstance(value, str) and value.strip().startswith("{"):
        value = _steps(name, value.strip())
    if isinstance(value, str | Decimal):
        value = parse(str(value), name)
    if isinstance(value, nodes.Table):
        value = value.entries
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(name, each) for each in value]
    if isinstance(value, Mapping):
        return {start: _plain(name, each) for start, each in value.items()}
    if isinstance(value, bool) or not (
        isinstance(value, Node) or hasattr(value, "as_integer_ratio") or hasattr(value, "_mpf_")
    ):
        kinds = "a number, text, a list, a step table or a SymPy expression"
        raise Error(f"the value of `{short(name)}` is a `{short(type(value).__name__)}`: give {kinds}")
    return value


def _steps(name: str, text: str) -> dict[str, str]:
    steps = [step.split(":") for step in _NEXT_STEP.split(text[1:-1])]
    if not text.endswith("}") or any(len(step) != 2 for step in steps):
        raise Error(f"the step table of `{name}` cannot be read: write it as {{0: 100, 0.5: 10, 1: 1}}")
    return {start.strip(): value for start, value in steps}


def exact(name: str, number: Any) -> Any:
    """The SymPy rational of an int, a Fraction, a float or an mpf."""
    import sympy

    value = sympy.Float(number, precision=max(number._mpf_[3], 53)) if hasattr(number, "_mpf_") else number
    if value != value or abs(value) == float("inf"):
        raise Error(f"the value of `{name}` is {value}: give a finite number")
    return sympy.Rational(value)


def _lengths(bound: Bound, values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each name that ends a range over a list, with the name of the list."""
    for term in (bound.term, *bound.lets.values()):
        for part in nodes.walk(term):
            match part:
                case nodes.Ranged(_, body, nodes.Binder(index, nodes.Interval(_, nodes.Name(size)))):
                    for member in nodes.walk(body):
                        match member:
                            case nodes.Index(nodes.Name(family), (nodes.Name(first), *_)) if first == index:
                                yield from [(size, family)] if isinstance(values.get(family), list) else []


def _with_lets(bound: Bound, named: set[str], varied: Collection[str]) -> Bound:
    """A let without a value is written out when the caller speaks of what it is made of."""
    for name, body in reversed([*bound.lets.items()]):
        inside = free_names(body).keys()
        is_wanted = inside <= named or inside & {*varied} or (inside & named) - {*bound.names}
        if name not in named and is_wanted:
            bound = _rewritten(bound, {name: body})
        elif name in named and inside <= named and not isinstance(body, nodes.Lambda):
            agreement = compared(nodes.Name(name), "==", body)
            bound = replace(bound, conditions=(*bound.conditions, Condition(agreement, str(agreement))))
    return bound


def _rewritten(bound: Bound, formulas: Mapping[str, Node]) -> Bound:
    return replace(
        bound,
        term=substituted(bound.term, formulas),
        conditions=tuple(
            replace(each, formula=without_idle_index(substituted(each.formula, formulas)))
            for each in bound.conditions
        ),
        lets={name: substituted(body, formulas) for name, body in bound.lets.items()},
        trivial=bound.trivial and substituted(bound.trivial, formulas),
    )
