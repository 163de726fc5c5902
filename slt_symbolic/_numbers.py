"""The public functions that give certified numbers."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from slt_symbolic import syntax
from slt_symbolic.elaborate import Environment
from slt_symbolic.errors import Error
from slt_symbolic.numeric import certified
from slt_symbolic.numeric.certified import Evaluator, Uncertain, Undefined
from slt_symbolic.syntax import Node, nodes
from slt_symbolic.syntax.places import short

__all__ = ["Uncertain", "Undefined", "enclose", "evaluate", "evaluator"]


def evaluate(expression: Any, values: Mapping[Any, Any] | None = None, digits: int = 15) -> Any:
    """The value of text, a term or a SymPy expression: an `mpmath.mpf`, with a relative error < 10^-digits.

    A float means its exact binary value, and text such as "0.1" the exact decimal. A family is a list,
    indexed from 1. A function is text such as "b -> 1/b", or a step table {start: value}. It raises
    `Undefined` where there is no value, and `Uncertain` where the digits cannot be certified.

    >>> import mpmath
    >>> mpmath.nstr(evaluate("kl_inv(p, c)", {"p": "0.1", "c": "1/5"}, digits=25), 25)
    '0.3783915488478941274800593'
    """
    node = _node(expression)
    return certified.evaluate(node, values, digits, environment=_environment(node), foreign=_from_sympy)


def enclose(expression: Any, values: Mapping[Any, Any] | None = None, digits: int = 15) -> tuple[Any, Any]:
    """Two `mpmath.mpf` that surely hold the value between them, and agree to `digits` digits.

    >>> lower, upper = enclose("integral(1/sqrt(x), x, 0, 1)")
    >>> lower <= 2 <= upper
    True
    """
    node = _node(expression)
    return certified.enclose(node, values, digits, environment=_environment(node), foreign=_from_sympy)


def evaluator(expression: Any, digits: int = 15) -> Evaluator:
    """`evaluate` as a function of the values by name, which reads the expression once. It has `.enclose` too.

    >>> radius = evaluator("sqrt(log(2/delta)/(2*n))")
    >>> print(radius(delta="0.05", n=1000))
    0.0429469408346738
    """
    node = _node(expression)
    return certified.evaluator(node, digits, environment=_environment(node), foreign=_from_sympy)


def _node(expression: Any) -> Node:
    if isinstance(expression, str):
        return syntax.parse(expression)
    node = expression if isinstance(expression, Node) else _from_sympy(expression)
    if node is None:
        kind = short(type(expression).__name__)
        advice = ": a theorem has its own `.evaluate(values)`" if kind == "Theorem" else ""
        raise Error(f"an expression is text, a term or a SymPy expression, not `{kind}`{advice}")
    return node


def _from_sympy(value: Any) -> Node | None:
    sympy = sys.modules.get("sympy")  # A caller who has not imported it has none of its objects.
    if sympy is None or not isinstance(value, sympy.Basic):
        return None
    from slt_symbolic.bridge import from_sympy

    if not isinstance(value, sympy.Lambda):
        return from_sympy(value)
    function = from_sympy(value.expr)
    for parameter in reversed(value.variables):
        function = nodes.Lambda(str(from_sympy(parameter)), function)
    return function


def _environment(node: Node) -> Environment | None:
    """The catalogue is read only for an expression that may use its definitions."""
    if certified.is_elementary(node):
        return None
    from slt_symbolic import derivation

    return derivation.environment()
