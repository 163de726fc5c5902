"""Reads the mathematics that the package itself holds as text: axioms, domains, derivatives.

Never users' text, which `syntax/` reads. The names f, g and h are functions, and A is a predicate.
"""

from __future__ import annotations

import ast
from functools import cache
from itertools import pairwise

from slt_symbolic.terms import build
from slt_symbolic.terms.binding import bind
from slt_symbolic.terms.core import BINDERS, NUMBER, TRUTH, Sort, Term, make

_SORTS: dict[str, Sort] = {**dict.fromkeys("fgh", (NUMBER, NUMBER)), "A": (NUMBER, TRUTH)}
_RELATIONS = {ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne", ast.Gt: "lt", ast.GtE: "le"}
_OPERATORS = {
    ast.Add: build.add,
    ast.Sub: build.sub,
    ast.Mult: build.mul,
    ast.Div: build.div,
    ast.Pow: build.power,
}


@cache
def read(text: str) -> Term:
    """The term of a text. A binder is `op(body, name, ends...)`, also `forall` and `exists`."""
    return _term(ast.parse(text.replace("^", "**"), mode="eval").body)


def _term(tree: ast.expr) -> Term:
    match tree:
        case ast.Constant(int(value)):
            return build.number(value)
        case ast.Name("e" | "pi" | "inf" as name):
            return make(name)
        case ast.Name(name):
            return build.variable(name, _SORTS.get(name, NUMBER))
        case ast.UnaryOp(ast.USub(), ast.Name("inf")):
            return build.MINUS_INF
        case ast.UnaryOp(ast.USub(), operand):
            return build.neg(_term(operand))
        case ast.UnaryOp(ast.Not(), operand):
            return build.negation(_term(operand))
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_term(left), _term(right))  # type: ignore[operator,no-any-return]
        case ast.BoolOp(op, parts):
            return make("and" if isinstance(op, ast.And) else "or", tuple(map(_term, parts)))
        case ast.Compare(first, ops, rest):
            links = zip(ops, pairwise(map(_term, [first, *rest])), strict=True)
            return build.both(*(_relation(op, *sides) for op, sides in links))
        case ast.Call(ast.Name(name), operands):
            return _call(name, *map(_term, operands))
    raise ValueError(f"cannot read {ast.unparse(tree)}")


def _relation(op: ast.cmpop, left: Term, right: Term) -> Term:
    return make(_RELATIONS[type(op)], (right, left) if isinstance(op, ast.Gt | ast.GtE) else (left, right))


def _call(name: str, *args: Term) -> Term:
    if name in _SORTS:
        return build.apply(build.variable(name, _SORTS[name]), *args)
    if name in BINDERS:
        return bind(name, args[1], args[0], *args[2:])
    return build.within(*args) if name == "within" else make(name, args)
