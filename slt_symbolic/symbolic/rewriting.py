"""Free names of syntax, and substitution that captures none."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from itertools import count
from typing import Any

from slt_symbolic.elaborate.scope import ARITIES, SPECIAL
from slt_symbolic.syntax import nodes
from slt_symbolic.syntax.nodes import Node

_CONSTANTS = ("e", "pi", "inf", "true", "false")


def is_built_in(name: str) -> bool:
    return name in ARITIES or name in SPECIAL or name in ("min", "max")


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with each direct part changed."""

    def changed(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple([changed(each) for each in part])
        return change(part) if isinstance(part, Node) else part

    return replace(node, **{each.name: changed(getattr(node, each.name)) for each in fields(node)[1:]})


def _parts(node: Node) -> Iterator[Node]:
    for each in fields(node)[1:]:
        part = getattr(node, each.name)
        yield from (one for one in (part if isinstance(part, tuple) else (part,)) if isinstance(one, Node))


def _bound_by(node: Node) -> tuple[str, ...]:
    """The names that are local to the node's body."""
    match node:
        case nodes.Lambda(name) | nodes.Least(_, name) | nodes.Derivative(_, name, Node()):
            return (name,)
        case nodes.Ranged(_, _, binder):
            return (binder.name,)
        case nodes.Quantified(_, binders) | nodes.For(_, binders):
            return tuple(binder.name for binder in binders)
        case nodes.Average(_, _, over):
            return tuple(draw.name for draw in over if draw.law)
    return ()


def free_names(node: Node) -> dict[str, None]:
    """Variables and the names of functions that are not built in, in the order of their first use."""
    if isinstance(node, nodes.Name):
        return {} if node.name in _CONSTANTS else {node.name: None}
    found: dict[str, None] = {}
    if isinstance(node, nodes.Call) and not is_built_in(node.name):
        found[node.name] = None
    local, seen = _bound_by(node), set[str]()
    for part in _parts(node):
        hidden = local if part is getattr(node, "body", None) else seen
        found.update({name: None for name in free_names(part) if name not in hidden})
        if isinstance(part, nodes.Binder):  # A later range may hold an earlier index.
            seen.add(part.name)
    return found


def fresh(name: str, taken: Mapping[str, object] | set[str]) -> str:
    candidates = (f"{name}_{number}" if number else name for number in count())
    return next(candidate for candidate in candidates if candidate not in taken)


def substituted(node: Node, values: Mapping[str, Node]) -> Node:
    """The node with values for free names. A lambda is applied where its name has arguments."""
    match node:
        case nodes.Name(name):
            return values.get(name, node)
        case nodes.Call(name, arguments) if name in values and not is_built_in(name):
            return _applied(values[name], [substituted(each, values) for each in arguments])
        case nodes.Index(family, arguments):
            return _applied(substituted(family, values), [substituted(each, values) for each in arguments])
        case nodes.Derivative(body, name, None) if name in values:
            return substituted(nodes.Derivative(body, name, nodes.Name(name), place=node.place), values)
    local = _bound_by(node)
    if not local:
        return mapped(node, lambda part: substituted(part, values))
    used = free_names(node)
    values = {name: value for name, value in values.items() if name in used}
    incoming = {name for value in values.values() for name in free_names(value)}
    taken = {*incoming, *used, *local}
    renamed = {name: fresh(name, taken) if name in incoming else name for name in local}
    inside, so_far = {**values, **{old: nodes.Name(new) for old, new in renamed.items()}}, dict(values)

    def part_of(part: Node) -> Node:
        if part is getattr(node, "body", None):
            return substituted(part, inside)
        changed = substituted(part, so_far)
        if isinstance(changed, nodes.Binder | nodes.Draw) and changed.name in renamed:
            so_far[changed.name] = inside[changed.name]
            return replace(changed, name=renamed[changed.name])
        return changed

    result = mapped(node, part_of)
    if isinstance(result, nodes.Lambda | nodes.Least | nodes.Derivative):
        return replace(result, name=renamed[result.name])
    return result


def _applied(function: Node, arguments: list[Node]) -> Node:
    while arguments and isinstance(function, nodes.Lambda):
        function, arguments = substituted(function.body, {function.name: arguments[0]}), arguments[1:]
    return nodes.Index(function, tuple(arguments), place=function.place) if arguments else function


def function_of(parameters: tuple[str, ...], body: Node) -> Node:
    for name in reversed(parameters):
        body = nodes.Lambda(name, body)
    return body


def replaced(node: Node, parts: Mapping[Node, Node]) -> Node:
    """The node with these parts exchanged wherever they stand."""
    return parts[node] if node in parts else mapped(node, lambda part: replaced(part, parts))


def compared(left: Node, sign: str, right: Node) -> Node:
    return nodes.Comparison((left, right), (sign,))
