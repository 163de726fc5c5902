"""What is known about a term, and the scopes in which that is worked out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from slt_symbolic.kernel.intervals import LINE, Interval
from slt_symbolic.terms.binding import fresh, instantiate
from slt_symbolic.terms.core import NUMBER, TRUTH, Sort, Term


class Known(NamedTuple):
    """What holds at every point of a scope. True and False are certain, and None says nothing.

    For a number, `value` is an interval that holds it wherever it is defined. For a function it maps what
    is known of an argument to what is known of the result, wherever both are defined. For a formula it is
    its truth, which every formula has, defined or not.
    """

    defined: bool | None
    value: Any


def unknown(sort: Sort, defined: bool | None = True) -> Known:
    """Any value of a sort."""
    if isinstance(sort, tuple):
        return Known(defined, lambda _: unknown(sort[1]))
    return Known(defined, {NUMBER: LINE, TRUTH: None}[sort])


def every(answers: Iterable[bool | None]) -> bool | None:
    """Three-valued `and`."""
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def opposite(answer: bool | None) -> bool | None:
    """Three-valued `not`."""
    return None if answer is None else not answer


class OutOfWork(Exception):
    """The evaluation would take too long."""


class Work:
    """The steps that are left to one evaluation. A step costs more at a higher precision."""

    def __init__(self, steps: int, precision: int) -> None:
        self.left = steps // (1 + (precision >> 9) + (precision**2 >> 22))
        self.slopes: dict[Term, tuple[Term, ...]] = {}  # The derivatives that have been paid for.

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfWork


@lru_cache(maxsize=4096)
def opened(binder: Term) -> tuple[Term, Term]:
    """A variable that is not free in the binder, and the body at it."""
    name = fresh(binder, sort=binder.data)
    return name, instantiate(binder, name)


class Scope:
    """One more variable, or at the root the bounds. A term is evaluated once, where its last variable is."""

    __slots__ = ("bounds", "evaluate", "known", "name", "outer", "root", "work")

    def __init__(self, evaluate: Callable[[Scope, Term], Known], work: Work, outer: Scope | None) -> None:
        self.evaluate = evaluate
        self.work = work
        self.outer = outer
        self.root: Scope = outer.root if outer else self
        self.name: Term | None = None
        self.known: dict[Term, Known] = {}
        self.bounds: dict[Term, Interval] = {}

    def where(self, name: Term, value: Any) -> Scope:
        """This scope with a defined value for a variable, which hides any that it had."""
        self.work.spend(1)
        inner = Scope(self.evaluate, self.work, self)
        inner.name = name
        inner.known[name] = Known(True, value)
        return inner

    def __getitem__(self, term: Term) -> Known:
        scope = self
        while scope.outer is not None and scope.name not in term.free:
            scope = scope.outer
        known = scope.known.get(term)
        if known is None:
            known = scope.known[term] = self.evaluate(scope, term)
        return known

    def at(self, binder: Term, value: Any) -> Known:
        """The binder's body at a value."""
        name, body = opened(binder)
        return self.where(name, value)[body]
