"""Terms compiled to closures, for evaluation at many points.

Formulas are read as a user means them: left to right, and an undefined part raises `Undefined`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from slt_symbolic.kernel import calculus
from slt_symbolic.kernel.enclosures import ITERATED
from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.kernel.ranges import guard
from slt_symbolic.numeric import balls, limits
from slt_symbolic.numeric.balls import FUNCTIONS, Undefined, Unsure, Value, shortened, whole
from slt_symbolic.terms.binding import instantiate
from slt_symbolic.terms.build import variable
from slt_symbolic.terms.core import BINDERS, NUMBER, RANGED, RELATIONS, TRUTH, Sort, Term

Locals: TypeAlias = dict[Term, Any]  # The values of bound variables.
Code: TypeAlias = Callable[[Locals], Any]

_LOCAL = "%local"
_WORTH_REMEMBERING = 40
_COSTS = {
    "number": 0,
    "variable": 0,
    "pow": 5,
    "kl": 20,
    "floor": 3,
    "ceil": 4,
    "factorial": 15,
    "binomial": 8,
}
_SIGNS = {"lt": (1,), "le": (0, 1), "eq": (0,), "ne": (-1, 1)}
_SAMPLES: dict[Sort, list[Any]] = {NUMBER: [*map(fmpq, (0, 1, -1, 2, 3)), fmpq(1, 2)], TRUTH: [False, True]}
_FOLDS = {"sum": operator.add, "prod": operator.mul, "maximum": FUNCTIONS["max"], "minimum": FUNCTIONS["min"]}
_EMPTY = {"sum": fmpq(0), "prod": fmpq(1)}


class TooCostly(Exception):
    """This point would take more than its share of the work."""


class Compiled(NamedTuple):
    run: Code
    cost: int  # The steps of one run, apart from those that it counts itself.


def is_local(name: Term) -> bool:
    return name.op == "variable" and name.data[0].startswith(_LOCAL)


def open_locally(binder: Term, *others: Term) -> tuple[Term, Term]:
    """A local variable that is free in none of the terms, and the binder's body at it."""
    k = 0
    while any(variable(f"{_LOCAL}{k}", binder.data) in term.free for term in (binder, *others)):
        k += 1
    name = variable(f"{_LOCAL}{k}", binder.data)
    return name, instantiate(binder, name)


class Machine:
    """Evaluates terms at one point after another, at flint's current precision, and counts the work."""

    def __init__(self) -> None:
        self.work = 0
        self.tied = False  # Two balls were too close to tell apart, and were taken to be equal.
        self.sampled = False  # A quantifier without a range was only tried at a few values.
        self.compared: list[tuple[str, Value, Value]] = []  # The relations that were met, with their sides.
        self._limit = 0
        self._source: Callable[[Term], Any] = _unsure
        self._known: dict[object, Any] = {}  # At this point.
        self._calls: dict[object, Any] = {}  # At any point.
        self._has_opaque = False
        self._compiled: dict[Term, Compiled] = {}
        self._in_condition = 0

    def move(self, source: Callable[[Term], Any], work: int) -> None:
        """Go to a new point. `source` is asked once for each variable, and `work` more steps are allowed."""
        self._source = source
        self._known.clear()
        self._limit = self.work + work
        self._in_condition = 0
        self.tied = self.sampled = False
        self.compared = []

    def spend(self, steps: int) -> None:
        self.work += steps * (1 + (ctx.prec >> 8))
        if self.work > self._limit:
            raise TooCostly

    def value(self, term: Term, bound: Locals | None = None) -> Any:
        """A number, a truth value or a Python function."""
        run, cost = self._compile(term)
        self.spend(cost + 1)
        return run(bound or {})

    def indices(self, lower: Value, upper: Value, cost: int) -> Iterator[fmpq]:
        """The integers between two values, paid for in advance."""
        first, last = FUNCTIONS["ceil"](lower), FUNCTIONS["floor"](upper)
        if type(first) is not fmpq or type(last) is not fmpq:
            raise Unsure
        steps = max(0, int(last.p - first.p) + 1) * (cost + 2)
        if steps > self._limit - self.work:
            raise TooCostly
        self.spend(steps + 4)
        return map(fmpq, range(int(first.p), int(last.p) + 1))

    def _compile(self, term: Term) -> Compiled:
        compiled = self._compiled.get(term)
        if compiled is None:
            compiled = self._binder(term) if term.op in BINDERS else self._operation(term)
            heavy = compiled.cost > _WORTH_REMEMBERING or term.op in BINDERS or term.op == "call"
            if heavy and term.sort != TRUTH and not any(map(is_local, term.free)):
                compiled = self._remembered(term, compiled)
            self._compiled[term] = compiled
        return compiled

    def _remembered(self, term: Term, compiled: Compiled) -> Compiled:
        def run(bound: Locals) -> Any:
            if term not in self._known:
                self.spend(compiled.cost)
                value = compiled.run(bound)
                self._known[term] = shortened(value)
            return self._known[term]

        return Compiled(run, 1)

    def _operation(self, term: Term) -> Compiled:
        parts = [self._compile(arg) for arg in term.args]
        cost = _COSTS.get(term.op, max(2, len(parts))) + sum([part.cost for part in parts])
        if term.op == "call":
            return self._call(term, [part.run for part in parts], cost)
        return Compiled(self._code(term, [part.run for part in parts]), cost)

    def _code(self, term: Term, codes: list[Code]) -> Code:
        op = term.op
        match op, codes:
            case (("number" | "true" | "false"), _):
                constant = term.data if op == "number" else op == "true"
                return lambda _: constant
            case (("variable" | "opaque"), _):
                return operator.itemgetter(term) if is_local(term) else self._variable(term)
            case "add", [a, b]:
                return lambda bound: a(bound) + b(bound)
            case "mul", [a, b]:
                return lambda bound: a(bound) * b(bound)
            case (("add" | "mul"), _):
                return _folded(operator.add if op == "add" else operator.mul, codes)
            case "and", _:
                return lambda bound: all(code(bound) for code in codes)
            case "or", _:
                return lambda bound: any(code(bound) for code in codes)
            case "not", [a]:
                return lambda bound: not a(bound)
            case "implies", [a, b]:
                return lambda bound: not self._condition(a, bound) or b(bound)
            case "if", [test, a, b]:
                return lambda bound: a(bound) if self._condition(test, bound) else b(bound)
            case "apply", [a, b]:
                return lambda bound: a(bound)(b(bound))
            case "defined", [a]:
                return lambda bound: self._is_defined(a, bound)
            case _, [a, b] if op in RELATIONS:
                return self._relation(term, a, b)
            case _ if op in ITERATED:
                return lambda bound: balls.iterated(op, self._spend_slowly, *[code(bound) for code in codes])
        function = FUNCTIONS[op]
        if len(codes) == 1:
            only = codes[0]
            return lambda bound: function(only(bound))
        return lambda bound: function(*[code(bound) for code in codes])

    def _spend_slowly(self, steps: int) -> None:
        self.spend(5 * steps)

    def _variable(self, name: Term) -> Code:
        known = self._known
        self._has_opaque = self._has_opaque or name.op == "opaque"

        def run(_: Locals) -> Any:
            if name not in known:
                known[name] = self._source(name)
            return known[name]

        return run

    def _condition(self, code: Code, bound: Locals) -> Any:
        """Its relations only choose a case, and say nothing of how nearly a formula fails."""
        self._in_condition += 1
        try:
            return code(bound)
        finally:
            self._in_condition -= 1

    def _is_defined(self, code: Code, bound: Locals) -> bool:
        try:
            self._condition(code, bound)
        except Undefined:
            return False
        return True

    def _relation(self, term: Term, left: Code, right: Code) -> Code:
        op, sort, signs = term.op, term.args[0].sort, _SIGNS[term.op]
        if term.args[0] is term.args[1]:
            return lambda bound: left(bound) is not None and 0 in signs
        if sort != NUMBER:
            return lambda bound: self._alike(sort, left(bound), right(bound))

        def run(bound: Locals) -> bool:
            a, b = left(bound), right(bound)
            if not self._in_condition:
                self.compared.append((op, a, b))
            return self._order(a, b) in signs

        return run

    def _order(self, a: Value, b: Value) -> int:
        if a < b:
            return 1
        if b < a:
            return -1
        if not a == b:  # noqa: SIM201 (For balls that overlap, `!=` is False too.)
            if not abs(arb(b - a)) * (1 << ctx.prec // 2) < 1 + abs(a):
                raise Unsure
            self.tied = True
        return 0

    def _alike(self, sort: Sort, a: Any, b: Any) -> bool:
        if isinstance(sort, tuple):
            return all(self._alike(sort[1], a(x), b(x)) for x in self._samples(sort[0]))
        return self._order(a, b) == 0 if sort == NUMBER else bool(a == b)

    def _samples(self, sort: Sort) -> list[Any]:
        self.sampled = self.sampled or sort != TRUTH
        if isinstance(sort, tuple):
            return [_constant(value) for value in self._samples(sort[1])[:3]]
        return _SAMPLES[sort]

    def _call(self, term: Term, codes: list[Code], cost: int) -> Compiled:
        names: list[Term] = []
        body = term.data[1]
        for _ in codes:
            name, body = open_locally(body, *names)
            names.append(name)
        inner, inner_cost = self._compile(body)

        def run(bound: Locals) -> Any:
            # A product space asks for the same few tuples, and their chances, over and over.
            values = [code(bound) for code in codes]
            key = (term.data[1], ctx.prec, *map(_identity, values))
            lasting = not self._has_opaque and all([type(part) is int for part in key[1:]])
            known = self._calls if lasting else self._known
            if key not in known:
                self.spend(inner_cost)
                known[key] = inner(dict(zip(names, values, strict=True)))
            return known[key]

        return Compiled(run, cost + 4)

    def _binder(self, term: Term) -> Compiled:
        if term.op == "diff":
            return self._derivative(term)
        name, body = open_locally(term)
        if term.op in ("forall", "exists"):
            return self._quantifier(term.op == "forall", name, body)
        inner, cost = self._compile(body)
        ends = [self._compile(end) if end.sort == NUMBER else _NO_END for end in term.args[1:]]

        def function(bound: Locals) -> Callable[[Any], Any]:
            known: dict[object, Any] = {}

            def at(value: Any) -> Any:
                key = _identity(value)
                if key not in known:
                    self.spend(cost + 2)
                    known[key] = inner({**bound, name: value})
                return known[key]

            return at

        def run(bound: Locals) -> Any:
            values = [end.run(bound) for end in ends]
            if term.op in RANGED:
                whole(values[0]), whole(values[1])
                terms = (inner({**bound, name: k}) for k in self.indices(values[0], values[1], cost + 1))
                return _gathered(term.op, terms)
            if term.op == "integral":
                self.spend(250)
                return limits.integral(function(bound), *values)
            if term.op == "series":
                return limits.series(function(bound), whole(values[0]))
            found = fmpq(0)
            while not self._condition(function(bound), found):  # type: ignore[arg-type]
                found += 1
            return found

        return Compiled(function if term.op == "lambda" else run, 2 + sum([end.cost for end in ends]))

    def _quantifier(self, universal: bool, name: Term, body: Term) -> Compiled:
        condition = body.args[0] if universal and body.op == "implies" else body
        found = None if universal and body.op != "implies" else guard(condition)
        ranged = found is not None and found[0] is name and all(name not in end.free for end in found[1:])
        ends = [self._compile(end) for end in found[1:]] if found and ranged else []
        if ranged and universal and len(condition.args) == 3 and condition.args[0].op == "integer":
            body = body.args[1]
        inner, cost = self._compile(body)
        settle = all if universal else any

        def run(bound: Locals) -> bool:
            if ends:
                cases: Any = self.indices(ends[0].run(bound), ends[1].run(bound), cost)
            else:
                cases = self._samples(name.sort)
                self.spend(len(cases) * cost)
            return settle(inner({**bound, name: case}) for case in cases)

        return Compiled(run, 2 + sum([end.cost for end in ends]))

    def _derivative(self, term: Term) -> Compiled:
        try:
            needs, equation = calculus.differentiate(term).claim.args
        except Rejected:
            return Compiled(_unsure, 1)
        smooth, slope = self._compile(needs), self._compile(equation.args[1])
        height = self._compile(instantiate(term, term.args[1]))

        def run(bound: Locals) -> Value:
            height.run(bound)
            return slope.run(bound) if self._condition(smooth.run, bound) else _unsure(bound)

        return Compiled(run, smooth.cost + slope.cost + height.cost)


_NO_END = Compiled(lambda _: None, 0)


def _unsure(_: object) -> Any:
    raise Unsure


def _identity(value: Any) -> object:
    """A key under which to remember what came of a value. Only integers and functions are worth it."""
    if type(value) is fmpq and value.q == 1:
        return int(value.p)
    return value if callable(value) else object()


def _constant(value: Any) -> Callable[[Any], Any]:
    return lambda _: value


def _folded(operation: Callable[[Value, Value], Value], codes: list[Code]) -> Code:
    first, *rest = codes

    def run(bound: Locals) -> Value:
        total = first(bound)
        for code in rest:
            total = operation(total, code(bound))
        return total

    def run_long(bound: Locals) -> Value:
        total = first(bound)
        for code in rest:
            total = shortened(operation(total, code(bound)))
        return total

    return run if len(codes) < 8 else run_long


def _gathered(op: str, terms: Iterator[Value]) -> Value:
    total = next(terms, _EMPTY.get(op))
    if total is None:
        raise Undefined
    for each in terms:
        total = shortened(_FOLDS[op](total, each))
    return total
