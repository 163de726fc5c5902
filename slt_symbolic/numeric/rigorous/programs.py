"""A term as a Python function of its variables, made once and run at any precision.

A formula gives True, False, or None where it is defined and could not be decided. A family or a function
gives a callable. An undefined part raises `Outside`, also in a formula: users' formulas assert definedness.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any, TypeAlias

from flint import fmpq

from slt_symbolic.kernel import calculus
from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.kernel.ranges import guard
from slt_symbolic.numeric.rigorous import operations, quadrature, series
from slt_symbolic.numeric.rigorous.reals import (
    HALF,
    ONE,
    ZERO,
    Beyond,
    Failure,
    Number,
    Outside,
    Unsure,
    Work,
)
from slt_symbolic.terms import build
from slt_symbolic.terms.binding import instantiate
from slt_symbolic.terms.core import BINDERS, NUMBER, RANGED, RELATIONS, TRUTH, Term

Frame: TypeAlias = Mapping[Term, Any]  # The values of the bound variables.
Program: TypeAlias = Callable[["Run", Frame], Any]

_LONG = 20_000  # A longer sum is tried by its expansion.
_EXTRA_STEPS = {"kl": 10, "kl_inv": 30, "kl_inv_lower": 30, "binomial": 5, "factorial": 3, "pow": 1}
_FOLDS = {
    "add": operations.add,
    "mul": operations.mul,
    "sum": operations.add,
    "prod": operations.mul,
    "maximum": operations.maximum,
    "minimum": operations.minimum,
}
_EMPTY = {"sum": ZERO, "prod": ONE}


class Missing(Outside):
    """A list or a step table has no entry there. That is a fault of the input, never a fact about a term."""


class Run:
    """One evaluation at one precision. A value is a rational, or a program that gives it."""

    __slots__ = ("in_limit", "known", "values", "work")

    def __init__(self, values: Mapping[str, Any], work: Work) -> None:
        self.values = values
        self.work = work
        self.known: dict[object, Any] = {}
        self.in_limit = False  # An integrand or the term of a series is being evaluated.


class Compiler:
    """Each method makes the program of one form of term. `bound` has the variables that are in the frame."""

    def __init__(self) -> None:
        self.programs: dict[tuple[Term, frozenset[Term]], Program] = {}
        self.has_limits = False
        self.has_calls = False

    def program(self, term: Term, bound: frozenset[Term] = frozenset()) -> Program:
        inside, bound = bool(bound), bound & term.free
        if (term, bound) not in self.programs:
            self.programs[term, bound] = self._program(term, bound)
        program = self.programs[term, bound]
        return _once(term, program) if inside and not bound and term.args else program

    def _program(self, term: Term, bound: frozenset[Term]) -> Program:
        op, data = term.op, term.data
        if op in ("number", "true", "false", "inf", "-inf"):
            constant = {"number": data, "true": True, "false": False}.get(op)
            return lambda run, frame: constant
        if op in ("variable", "opaque"):
            return (lambda run, frame: frame[term]) if term in bound else _given(data[0])
        if op in BINDERS:
            return _placed(term, self._binder(term, bound))
        if shortcut := self._shortcut(term, bound):
            return _placed(term, shortcut)
        args = [self.program(arg, bound) for arg in term.args]
        if op in ("add", "mul"):
            return _fold(_FOLDS[op], args)
        if op in operations.FUNCTIONS:
            return _function(term, operations.FUNCTIONS[op], args)
        return _placed(term, self._call(term, args) if op == "call" else _compound(term, args))

    def _shortcut(self, term: Term, bound: frozenset[Term]) -> Program | None:
        """Forms in which no precision would show a cancellation, or an exact value."""
        op, args = term.op, term.args
        if op == "add" and len(args) == 2 and args[0] is build.ONE and args[1].op == "neg":
            inner = args[1].args[0]
            if inner.op == "kl_inv":
                return _function(term, operations.kl_rest, [self.program(arg, bound) for arg in inner.args])
            if inner.op == "binom_cdf":
                return _laborious(operations.binom_above, [self.program(arg, bound) for arg in inner.args])
        if op == "log" and args[0].op in ("e", "exp"):
            return self.program(args[0].args[0] if args[0].args else build.ONE, bound)
        if op == "mul" and [arg.op for arg in (*args, *args[1].args)] == ["log", "inv", "log"]:
            operands = args[0].args[0], args[1].args[0].args[0]
            return _function(term, operations.log_ratio, [self.program(each, bound) for each in operands])
        if op == "pow" and args[0].op == "e":
            return self.program(build.node("exp", args[1]), bound)
        return None

    def _call(self, term: Term, args: list[Program]) -> Program:
        self.has_calls = True
        definition = self.program(term.data[1])

        def call(run: Run, frame: Frame) -> Any:
            values = [arg(run, frame) for arg in args]
            result = definition(run, {})
            for value in values:
                result = result(value)
            return result

        return call

    def _binder(self, term: Term, bound: frozenset[Term]) -> Program:
        op = term.op
        if op == "diff":
            return self._derivative(term, bound)
        name = _new_name(term)
        opened, inner = instantiate(term, name), bound | {name}
        body = _body(name, self.program(opened, inner), _steps(opened, name))
        if op == "lambda":
            return body
        if op == "least":
            return lambda run, frame: _least(body(run, frame))
        if op in ("forall", "exists"):
            found = guard(opened if op == "exists" else opened.args[0] if opened.op == "implies" else term)
            if found is None or found[0] is not name or any(name in end.free for end in found[1:]):
                return _refusal("it ranges over infinitely many values")
            return _quantifier(
                op == "forall", opened.total, body, *(self.program(e, bound) for e in found[1:])
            )
        ends = [self.program(end, bound) for end in term.args[1:]]
        if op in RANGED:
            counts = op == "sum" and opened.op == "binomial" and opened.args[1] is name
            top = self.program(opened.args[0], bound) if counts and name not in opened.args[0].free else None
            return _ranged(op, body, ends, name not in opened.free, top, bool(bound))
        self.has_limits = True
        return _limit(op, body, ends, bool(bound))

    def _derivative(self, term: Term, bound: frozenset[Term]) -> Program:
        try:
            condition, equation = calculus.differentiate(term).claim.args
        except Rejected:
            return _refusal("the table of derivatives does not cover it")
        value = self.program(instantiate(term, term.args[1]), bound)
        is_smooth, slope = self.program(condition, bound), self.program(equation.args[1], bound)

        def derivative(run: Run, frame: Frame) -> Any:
            value(run, frame)
            if not is_smooth(run, frame):
                raise Unsure("it could not be shown to be differentiable there")
            return slope(run, frame)

        return derivative


def _new_name(binder: Term) -> Term:
    """A name for the bound variable that reads well in a message."""
    letters = "xyt" if binder.op in ("integral", "lambda") else "ijk"
    taken = {name.data[0] for name in binder.free}
    names = (f"{letter}{k or ''}" for k in count() for letter in letters)
    return build.variable(next(name for name in names if name not in taken), binder.data)


def _steps(term: Term, name: Term) -> int:
    """The operations that one more value of the variable takes."""
    parts = [_steps(arg, name) for arg in term.args if name in arg.free or arg.loose]
    return 1 + _EXTRA_STEPS.get(term.op, 0) + sum(parts)


def _locate(failure: Failure, term: Term, frame: Frame) -> None:
    if failure.subject is None:
        failure.subject = term
        names = [name for name in frame if name in term.free and name.sort == NUMBER]
        failure.point = {name.data[0]: frame[name] for name in names}


def _placed(term: Term, program: Program) -> Program:
    def placed(run: Run, frame: Frame) -> Any:
        try:
            return program(run, frame)
        except Failure as failure:
            _locate(failure, term, frame)
            raise

    return placed


def _function(term: Term, function: Callable[..., Number], args: list[Program]) -> Program:
    arity = len(args)

    def applied(run: Run, frame: Frame) -> Any:
        try:
            if arity == 2:
                return function(args[0](run, frame), args[1](run, frame))
            return function(args[0](run, frame)) if arity else function()
        except Failure as failure:
            _locate(failure, term, frame)
            raise

    return applied


def _laborious(function: Callable[..., Number], args: list[Program]) -> Program:
    return lambda run, frame: function(run.work, *[arg(run, frame) for arg in args])


def _once(key: object, program: Program) -> Program:
    """What holds no bound variable is worked out once in a run, and apart from any limit around it."""

    def once(run: Run, frame: Frame) -> Any:
        if key not in run.known:
            before, run.in_limit = run.in_limit, False
            try:
                run.known[key] = program(run, {})
            finally:
                run.in_limit = before
        return run.known[key]

    return once


def _given(name: str) -> Program:
    def given(run: Run, frame: Frame) -> Any:
        value = run.values[name]
        return value if type(value) is fmpq else _once(name, value)(run, frame)

    return given


def _refusal(reason: str) -> Program:
    def refuse(run: Run, frame: Frame) -> Any:
        raise Beyond(reason)

    return refuse


def _fold(operation: Callable[[Number, Number], Number], args: list[Program]) -> Program:
    first, *rest = args

    def fold(run: Run, frame: Frame) -> Any:
        total = first(run, frame)
        for arg in rest:
            total = operation(total, arg(run, frame))
        return total

    return fold


def _body(name: Term, program: Program, steps: int) -> Program:
    """The program that gives a binder's body as a function of its variable."""

    def body(run: Run, frame: Frame) -> Any:
        def at(value: Any) -> Any:
            run.work.spend(steps)
            return program(run, {**frame, name: value})

        return at

    return body


def _perhaps(program: Program, run: Run, frame: Frame) -> Any:
    """A part that may not count. That it is undefined then settles nothing."""
    try:
        return program(run, frame)
    except Outside:
        raise Unsure("a condition in it could not be decided") from None


def _compound(term: Term, args: list[Program]) -> Program:
    op = term.op
    if op in operations.LABORIOUS:
        return _laborious(operations.LABORIOUS[op], args)
    if op in RELATIONS:
        return _relation(term, *args)
    if op in ("and", "or", "implies"):
        return _connective(op, args)
    if op == "if":
        return _conditional(*args)
    first = args[0]
    if op == "apply":
        return lambda run, frame: first(run, frame)(args[1](run, frame))
    if op == "integer":
        return lambda run, frame: operations.is_whole(first(run, frame))
    if op == "not":
        return lambda run, frame: None if (truth := first(run, frame)) is None else not truth
    return _definedness(term.args[0], first)


def _definedness(term: Term, program: Program) -> Program:
    if term.sort not in (NUMBER, TRUTH) and not term.total:
        return _refusal("a function cannot be tried at all of its arguments")

    def is_defined(run: Run, frame: Frame) -> bool:
        try:
            program(run, frame)
        except Missing:
            raise
        except Outside:
            return False
        return True

    return is_defined


def _relation(term: Term, left: Program, right: Program) -> Program:
    op, sort, same = term.op, term.args[0].sort, term.args[0] is term.args[1]
    if sort not in (NUMBER, TRUTH):
        return _refusal("two functions cannot be compared at all of their arguments")

    def relation(run: Run, frame: Frame) -> bool | None:
        a, b = left(run, frame), right(run, frame)
        if same:
            return op in ("le", "eq")
        if sort == TRUTH:
            return None if a is None or b is None else a == b
        return operations.compare(op, a, b)

    return relation


def _connective(op: str, parts: list[Program]) -> Program:
    passing = [op == "and" or (op == "implies" and k == 0) for k in range(len(parts))]

    def connective(run: Run, frame: Frame) -> bool | None:
        doubtful = False
        for part, passes in zip(parts, passing, strict=True):
            truth = _perhaps(part, run, frame) if doubtful else part(run, frame)
            if truth is None:
                doubtful = True
            elif truth != passes:
                return op != "and"
        return None if doubtful else op == "and"

    return connective


def _conditional(test: Program, then: Program, otherwise: Program) -> Program:
    def conditional(run: Run, frame: Frame) -> Any:
        truth = test(run, frame)
        if truth is None:
            return operations.either(_perhaps(then, run, frame), _perhaps(otherwise, run, frame))
        return then(run, frame) if truth else otherwise(run, frame)

    return conditional


def _indices(first: int, last: int) -> Iterator[fmpq]:
    if last - first > series.LONGEST:
        raise Beyond(f"its range has more than {series.LONGEST:,} members")
    return map(fmpq, range(first, last + 1))


def _quantifier(universal: bool, total: bool, body: Program, lower: Program, upper: Program) -> Program:
    def quantifier(run: Run, frame: Frame) -> bool | None:
        first = operations.whole(operations.FUNCTIONS["ceil"](lower(run, frame)))
        last = operations.whole(operations.floor(upper(run, frame)))
        truths = set()
        for truth in map(body(run, frame), _indices(first, last)):
            truths.add(truth)
            # Otherwise the rest of the range must still be defined.
            if total and truth is (not universal):
                break
        return not universal if (not universal) in truths else None if None in truths else universal

    return quantifier


def _least(condition: Callable[[Number], bool | None]) -> fmpq:
    for index in _indices(0, series.LONGEST):
        truth = condition(index)
        if truth is None:
            raise Unsure("a condition in it could not be decided")
        if truth:
            return index
    raise Beyond(f"no number up to {series.LONGEST:,} meets its condition")


def _ranged(
    op: str, body: Program, ends: list[Program], flat: bool, top: Program | None, nested: bool
) -> Program:
    """`flat` says that the body is constant, and `top` is n where the body is binomial(n, index)."""
    fold = _FOLDS[op]

    def ranged(run: Run, frame: Frame) -> Any:
        first, last = (operations.whole(end(run, frame), "integer ends") for end in ends)
        if last < first:
            if op not in _EMPTY:
                raise Outside("its range is empty")
            return _EMPTY[op]
        term, length = body(run, frame), fmpq(last - first + 1)
        total = term(fmpq(first))
        if flat:
            repeat = {"sum": operations.mul, "prod": operations.power}.get(op)
            return repeat(total, length) if repeat else total
        if top and first <= 0 and last > 1024:
            n = top(run, frame)
            share = operations.binom_cdf(run.work, n, operations.minimum(n, fmpq(last)), HALF)
            return operations.mul(operations.power(fmpq(2), n), share)
        if op == "sum" and length > _LONG and not (nested and run.in_limit):
            return _in_limit(run, nested, lambda: series.long_sum(term, run.work, first, last))
        for index in _indices(first + 1, last):
            total = fold(total, term(index))
        return total

    return ranged


def _in_limit(run: Run, nested: bool, limit: Callable[[], Number]) -> Number:
    if run.in_limit and nested:
        raise Beyond("it is an integral or a series that varies inside another")
    before, run.in_limit = run.in_limit, True
    try:
        return limit()
    finally:
        run.in_limit = before


def _limit(op: str, body: Program, ends: list[Program], nested: bool) -> Program:
    def limit(run: Run, frame: Frame) -> Any:
        function, places = body(run, frame), [end(run, frame) for end in ends]
        if op == "integral":
            return _in_limit(run, nested, lambda: quadrature.integral(function, run.work, *places))
        first = operations.whole(places[0], "an integer end")
        return _in_limit(run, nested, lambda: series.long_sum(function, run.work, first, None))

    return limit
