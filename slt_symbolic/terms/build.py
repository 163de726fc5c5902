"""Short ways to make terms. None rewrites, except that arithmetic on one or two literals is carried out."""

from __future__ import annotations

from flint import fmpq, fmpz

from slt_symbolic.terms.core import NUMBER, Sort, Term, make


def number(value: int | fmpz | fmpq) -> Term:
    return make("number", (), fmpq(value))


ZERO = number(0)
ONE = number(1)
TRUE = make("true")
FALSE = make("false")
INF = make("inf")
MINUS_INF = make("-inf")


def variable(name: str, sort: Sort = NUMBER) -> Term:
    return make("variable", (), (name, sort))


def node(op: str, *args: Term) -> Term:
    return make(op, args)


def _many(op: str, args: tuple[Term, ...], unit: Term) -> Term:
    return make(op, args) if len(args) > 1 else args[0] if args else unit


def add(*args: Term) -> Term:
    return _many("add", args, ZERO)


def mul(*args: Term) -> Term:
    return _many("mul", args, ONE)


def neg(term: Term) -> Term:
    return number(-term.data) if term.op == "number" else make("neg", (term,))


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def inv(term: Term) -> Term:
    return number(1 / term.data) if term.op == "number" and term is not ZERO else make("inv", (term,))


def div(left: Term, right: Term) -> Term:
    if left.op == right.op == "number" and right is not ZERO:
        return number(left.data / right.data)
    return inv(right) if left is ONE else mul(left, inv(right))


def power(base: Term, exponent: Term | int) -> Term:
    return make("pow", (base, number(exponent) if isinstance(exponent, int) else exponent))


def apply(function: Term, *args: Term) -> Term:
    for arg in args:
        function = make("apply", (function, arg))
    return function


def call(name: str, definition: Term, *args: Term) -> Term:
    """A use of a definition, which is a closed lambda of at least as many parameters. It may be partial."""
    return make("call", args, (name, definition))


def lt(left: Term, right: Term) -> Term:
    return make("lt", (left, right))


def le(left: Term, right: Term) -> Term:
    return make("le", (left, right))


def eq(left: Term, right: Term) -> Term:
    """Both sides are defined and equal. Between formulas it is "if and only if"."""
    return make("eq", (left, right))


def ne(left: Term, right: Term) -> Term:
    return make("ne", (left, right))


def defined(term: Term) -> Term:
    return make("defined", (term,))


def integer(term: Term) -> Term:
    return make("integer", (term,))


def both(*formulas: Term) -> Term:
    return _many("and", formulas, TRUE)


def either(*formulas: Term) -> Term:
    return _many("or", formulas, FALSE)


def negation(formula: Term) -> Term:
    return make("not", (formula,))


def implies(condition: Term, conclusion: Term) -> Term:
    return make("implies", (condition, conclusion))


def within(index: Term, lower: Term, upper: Term) -> Term:
    """`index in lower..upper`. Every integer range is written this way, so that it can be recognised."""
    return both(integer(index), le(lower, index), le(index, upper))
