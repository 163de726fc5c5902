"""A claim of which some parts are SymPy objects, with its symbols' assumptions made explicit. Trusted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy

from slt_symbolic.bridge import variables
from slt_symbolic.bridge.reading import read
from slt_symbolic.bridge.variables import Variable
from slt_symbolic.errors import ReadError
from slt_symbolic.syntax import nodes
from slt_symbolic.syntax.nodes import Node


def claim_from_sympy(
    claim: Any, given: Sequence[Any], integers: Sequence[Any]
) -> tuple[str | Node, list[str | Node], list[str]]:
    """The claim, the givens and the integers as text and terms. Text means a symbol by its name."""
    free: dict[str, Variable] = {}
    if not any(isinstance(part, str | Node) for part in (claim, *given)):
        # SymPy has seen that these follow from assumptions, and the assumptions become givens below.
        given = [each for each in given if each is not sympy.true]
    conclusion = _formula(claim, "the claim", free)
    givens = [_formula(each, f"given {number}", free) for number, each in enumerate(given, 1)]
    names = [each if isinstance(each, str) else str(read(each, free)) for each in integers]
    assumed: list[str | Node] = []
    done = 0
    while done < len(free):  # The range of an `Idx` can bring more symbols.
        waiting = list(free.values())[done:]
        done = len(free)
        for variable in waiting:
            is_integer, conditions = variables.conditions(variable)
            names += [variable.name] if is_integer and variable.name not in names else []
            assumed += [*conditions, *_range(variable, free)]
    return conclusion, [*assumed, *givens], names


def _formula(formula: Any, role: str, free: dict[str, Variable]) -> str | Node:
    if isinstance(formula, str | Node):
        return formula
    if isinstance(formula, bool | sympy.logic.boolalg.BooleanAtom):
        advice = "use `Eq(a, b)` for `==`, pass `evaluate=False` to `Eq`, `Le` or `Lt`, or write it as text"
        raise ReadError(
            f"{role} arrived as {formula}, since Python or SymPy has already evaluated it: {advice}"
        )
    return read(formula, free)


def _range(variable: Variable, free: dict[str, Variable]) -> list[Node]:
    index = variable.origin
    if not isinstance(index, sympy.Idx):
        return []
    return [
        nodes.Comparison((nodes.Name(variable.name), read(end, free)), (sign,))
        for end, sign, unbounded in ((index.lower, ">=", -sympy.oo), (index.upper, "<=", sympy.oo))
        if end is not None and end is not unbounded
    ]
