"""A block's givens, cut into the small conditions that can be checked at a bound's values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from slt_symbolic.symbolic.rewriting import compared, free_names
from slt_symbolic.syntax import blocks, nodes
from slt_symbolic.syntax.nodes import Node


@dataclass(frozen=True)
class Condition:
    formula: Node
    origin: str  # The given that it follows from, as written.


def conditions(block: blocks.Block) -> Iterator[Condition]:
    """What declarations say of sizes, and then the written givens."""
    for line in block.lines:
        match line:
            case blocks.Integers(names):
                yield from (Condition(_whole(name), f"integer {name}") for name in names)
            case blocks.DeclaredLaw(_, nodes.Interval(nodes.Number("1"), size)):
                yield from _count(size, "1", line.text)
            case blocks.Random(_, _, _, (nodes.Binder(_, nodes.Interval(nodes.Number("1"), size)),)) if (
                line.independent or line.kind == "signs"
            ):
                yield from _count(size, "0", line.text)
    for given in block.each(blocks.Given):
        yield from (Condition(part, str(given.formula)) for part in conjuncts(given.formula))


def _whole(term: Node) -> Node:
    return nodes.Call("integer", (term,))


def _count(size: Node, least: str, declaration: str) -> Iterator[Condition]:
    for formula in (_whole(size), compared(size, ">=", nodes.Number(least))):
        yield Condition(formula, f"{formula}, from {declaration}")


def conjuncts(formula: Node) -> Iterator[Node]:
    match formula:
        case nodes.Connective("and", operands):
            yield from (part for operand in operands for part in conjuncts(operand))
        case nodes.Comparison(operands, operators):
            links = zip(operators, pairwise(operands), strict=True)
            yield from (compared(left, sign, right) for sign, (left, right) in links)
        case nodes.For(body) | nodes.Quantified("forall", _, body):
            yield from (replace(formula, body=part) for part in conjuncts(body))
        case _:
            yield formula


def without_idle_index(formula: Node) -> Node:
    """`A for t in 1..T` with no t in A is `T < 1 or A`, which is quick to check for any T."""
    match formula:
        case nodes.For(body, (nodes.Binder(index, nodes.Interval(nodes.Number("1") as first, last)),)) if (
            index not in free_names(body)
        ):
            return nodes.Connective("or", (compared(last, "<", first), body))
    return formula


def integers(known: Iterable[Condition]) -> list[str]:
    formulas = [each.formula for each in known]
    calls = [each for each in formulas if isinstance(each, nodes.Call) and each.name == "integer"]
    return [name.name for call in calls for name in call.arguments if isinstance(name, nodes.Name)]


def signs(known: Iterable[Condition]) -> dict[str, bool]:
    """The names that comparisons show to be non-negative, each with whether it is even positive."""
    links: list[tuple[Node, bool, str]] = []
    for condition in known:
        match condition.formula:
            case nodes.Comparison((small, nodes.Name(name)), ("<" | "<=" as sign,)):
                links.append((small, sign == "<", name))
        match condition.formula:
            case nodes.Comparison((nodes.Name(name), small), (">" | ">=" as mirrored,)):
                links.append((small, mirrored == ">", name))
    found: dict[str, bool] = {}
    before = None
    while before != found:
        before = dict(found)
        for small, is_strict, name in links:
            if isinstance(small, nodes.Number):
                found[name] = found.get(name, False) or is_strict or Decimal(small.text) > 0
            elif isinstance(small, nodes.Name) and small.name in found:
                found[name] = found.get(name, False) or is_strict or found[small.name]
    return found
