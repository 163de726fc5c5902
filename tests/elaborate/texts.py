"""Elaborates the text of a file, and evaluates the result exactly without any help from the package."""

import math
import operator
from fractions import Fraction
from pathlib import Path

from slt_symbolic import elaborate, syntax
from slt_symbolic.syntax import blocks

ROOT = Path(__file__).parents[2]
CATALOGUE = {
    entry.id: elaborate.definition(entry, elaborate.Environment())
    for entry in syntax.read_file(ROOT / "proofs" / "probability.slt")
    if isinstance(entry, blocks.Define) and entry.id in ("tuple", "chance", "update")
}


def last(text):
    """The last block or definition. The first error is raised."""
    definitions, theorems, result = {}, {}, None
    environment = elaborate.Environment(definitions, theorems, CATALOGUE)
    for entry in syntax.read(text):
        if isinstance(entry, blocks.Broken):
            raise entry.error
        if isinstance(entry, blocks.Define):
            result = definitions[entry.id] = elaborate.definition(entry, environment)
        if isinstance(entry, blocks.Block):
            result = elaborate.block(entry, environment)
            theorems[entry.id] = result.heading
    return result


def theorem(lines, above="", kind="theorem"):
    """A block from its lines, with `;` between them."""
    return last(f"{above};{kind} target;{lines};end".replace(";", "\n"))


def core(text):
    return elaborate.term(text, environment=elaborate.Environment(catalogue=CATALOGUE))


_STRICT = {
    **{name: getattr(operator, name) for name in ("neg", "pow", "lt", "le", "eq", "ne")},
    "add": lambda *terms: sum(terms),
    "mul": lambda *factors: math.prod(factors),
    "inv": lambda number: 1 / Fraction(number),
    "floor": lambda number: Fraction(math.floor(number)),
    "integer": lambda number: number == int(number),
    "apply": lambda function, argument: function(argument),
    "true": lambda: True,
    "false": lambda: False,
}


def value(term, point, bound=()):
    """Families in `point` are Python functions of one argument."""

    def of(part):
        return value(part, point, bound)

    def body(argument):
        return value(term.args[0], point, (argument, *bound))

    match term.op:
        case "number":
            return Fraction(int(term.data.p), int(term.data.q))
        case "variable":
            return point[term.data[0]]
        case "bound":
            return bound[term.data[0]]
        case "lambda":
            return body
        case "if":
            return of(term.args[1 if of(term.args[0]) else 2])
        case "and" | "or":
            return (all if term.op == "and" else any)(map(of, term.args))
        case "implies":
            return not of(term.args[0]) or of(term.args[1])
        case "forall":  # Every range in the tests lies inside this one.
            return all(body(Fraction(k)) for k in range(-1, 30))
        case "sum" | "prod" | "maximum":
            terms = [body(Fraction(k)) for k in range(int(of(term.args[1])), int(of(term.args[2])) + 1)]
            return {"sum": sum, "prod": math.prod, "maximum": max}[term.op](terms)
        case "call":
            result = value(term.data[1], {})
            for argument in term.args:
                result = result(of(argument))
            return result
    return _STRICT[term.op](*map(of, term.args))
