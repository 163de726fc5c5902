"""How many samples, and what radius: a closed form that the kernel proved, or an exact threshold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from slt_symbolic import derivation
from slt_symbolic.derivation.results import UNLIMITED, Limits, Result
from slt_symbolic.errors import Error
from slt_symbolic.symbolic import expressions, inverting, marks, scanning
from slt_symbolic.symbolic.marks import Bound, with_givens
from slt_symbolic.symbolic.printed import Rounding, printed, text
from slt_symbolic.symbolic.rewriting import compared, free_names, substituted
from slt_symbolic.symbolic.settings import Setting, known_names, literal, setting
from slt_symbolic.syntax import deep_recursion, nodes, parse
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import short

_MOST_ROUNDS = 4


@dataclass(frozen=True)
class Solution:
    """Under the givens, `name relation value` makes the claim true."""

    name: str
    relation: str | None  # `>=` or `<=`; for a strict claim about real symbols, `>` or `<`.
    value: str | None  # An expression. None where nothing was found.
    verdict: str  # `proved` if the kernel proved that for every such value, and else `undecided`.
    claim: str
    given: tuple[str, ...] = ()
    decimal: str | None = None  # With numbers: the last value at which the claim holds,
    fails_at: str | None = None  # and its neighbour, at which the claim or a given does not.
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} {self.relation} {self.value}" if self.value else f"no condition on {self.name}"


def of_relation(relation: Node, given: Sequence[str | Node] = (), integers: Sequence[str] = ()) -> Bound:
    if not isinstance(relation, nodes.Comparison) or relation.operators not in [
        ("<",),
        ("<=",),
        (">",),
        (">=",),
    ]:
        advice = "write one inequality, such as `2*exp(-2*n*eps^2) <= delta`"
        raise Error(f"`{short(relation)}` cannot be solved: {advice}")
    return with_givens(marks.of_expression(relation), given, integers)


def of_bound(bound: Bound, given: Sequence[str | Node] = (), integers: Sequence[str] = ()) -> Bound:
    """The question whether a tail bound is at most `delta`, or another bound as good as `target`."""
    is_tail = bound.form == "tail" and "delta" not in known_names(bound)
    if not is_tail and "target" in known_names(bound):
        raise Error(f"`{bound.name}` has a symbol `target`: rename it, or solve the inequality written out")
    sign = ">=" if bound.side == "lower" else "<="
    relation = compared(bound.term, sign, nodes.Name("delta" if is_tail else "target"))
    level = "0 < delta <= 1" if is_tail else "target > 0"
    question = with_givens(replace(bound, term=relation, trivial=None), [level] * (sign == "<="))
    return with_givens(question, given, integers)


@deep_recursion()
def solve(
    question: Bound, name: str, values: Mapping[str, Any], digits: int = 15, limits: Limits = UNLIMITED
) -> Solution:
    here = setting(question, values, [name])
    if name not in here.bound.names:
        raise Error(f"`{short(here.bound.term)}` does not depend on `{name}`")
    doubts = here.require_givens()
    problem = _problem(here, name, limits)
    found = _threshold(problem, here, digits) if here.open_names == [name] else _closed_form(problem)
    return replace(found, notes=(*doubts, *found.notes))


def inverted_tail(bound: Bound, name: str | None, what: str) -> Any:
    """The closed form for the radius or the sample size, in the bound's symbols and `delta`."""
    if bound.form != "tail":
        raise Error(f"`{bound.name}` is no tail bound, so it has no {what} in delta: use its `.solve`")
    if name is None or name not in bound.names:
        advice = (
            f'say how its symbols depend on it, as in `.solve("{name or "eps"}", {bound.names[-1]}="...")`'
        )
        raise Error(f"the {what} is not in the bound `{short(bound.term)}`: {advice}")
    question = of_bound(bound)
    found = _closed_form(_problem(setting(question, {}, [name]), name, UNLIMITED))
    if found.value is None or found.relation != ">=":
        raise Error(f"no closed form for the {what} of `{bound.name}` was proved: give `.solve` numbers")
    return expressions.expression(parse(found.value), expressions.symbols(question, known_names(question)))


@dataclass(frozen=True)
class _Problem:
    """With the values written in, as the kernel sees it."""

    name: str
    claim: nodes.Comparison
    given: tuple[Node, ...]
    is_whole: bool
    limits: Limits

    def decide(self, *more: Node, step: Node | None = None) -> Result:
        if step is None:
            return derivation.decide_claim(self.claim, [*self.given, *more], limits=self.limits)
        lines = [f"given {each}" for each in (*self.given, *more)]
        lines += [f"claim {self.claim}", "proof", f"have first_step: {step}", "by first_step"]
        *_, result = derivation.check_text("\n".join(["theorem solution", *lines, "end"]), limits=self.limits)
        if isinstance(result, Error):
            raise result
        return result

    def answer(self, relation: str | None, value: object, verdict: str, **more: Any) -> Solution:
        shown = None if value is None else str(value)
        return Solution(
            self.name, relation, shown, verdict, str(self.claim), tuple(map(str, self.given)), **more
        )


def _problem(here: Setting, name: str, limits: Limits) -> _Problem:
    claim = expressions.written_in(here.bound.term, here)
    assert isinstance(claim, nodes.Comparison)
    given = []
    for condition in here.bound.conditions:
        names = free_names(condition.formula).keys() - here.values.keys()
        # A theorem's givens about its other objects, such as the class, are no part of the algebra.
        match condition.formula:
            case nodes.Connective("or", (*_, last)) if not free_names(last).keys() - here.values.keys():
                names = set() if here.holds(last) else names
        if names and (here.bound.form is None or names <= free_names(claim).keys()):
            given.append(expressions.written_in(condition.formula, here))
    return _Problem(name, claim, tuple(dict.fromkeys(given)), scanning.is_whole(here, name), limits)


def _is_proved(result: Result) -> bool:
    """A proof with a warning may be of a condition that no value meets."""
    return result.verdict == "proved" and not result.warnings


def _guesses(problem: _Problem) -> Iterator[inverting.Guess]:
    left, right = problem.claim.operands
    return inverting.guesses(left, right, problem.name)


def _closed_form(problem: _Problem) -> Solution:
    notes = []
    for guess, step in _guesses(problem):
        for sign in "><":
            relation, value = sign + problem.claim.operators[0][1:], guess
            if relation == sign and problem.is_whole:
                whole = nodes.Call("floor" if sign == ">" else "ceil", (guess,))
                relation, value = f"{sign}=", nodes.Sum((whole, literal(1)), ("+" if sign == ">" else "-",))
            condition = compared(nodes.Name(problem.name), relation, value)
            result = problem.decide(condition, step=step)
            if _is_proved(result):
                return problem.answer(relation, value, "proved")
            if result.witness:
                point = ", ".join(f"{name} = {each}" for name, each in result.witness.items())
                notes.append(f"{condition} is not enough, at {point}")
            elif result.verdict != "vacuous":
                notes.append(f"{condition} could not be proved to be enough")
    advice = "add givens, such as signs, or give every other name a number for the exact threshold"
    return problem.answer(None, None, "undecided", notes=(*notes, f"no closed form was proved: {advice}"))


def _threshold(problem: _Problem, here: Setting, digits: int) -> Solution:
    name = problem.name

    def state(point: Decimal) -> bool | None:
        """None outside the givens, and where the claim cannot be told."""
        return here.at(name, point).holds(here.bound.term) if scanning.is_allowed(here, name, point) else None

    def is_met(point: Decimal) -> bool:
        answer = state(point)
        if answer is None and scanning.is_allowed(here, name, point):
            # The sides may be exactly equal, which no enclosure shows.
            claim = substituted(problem.claim, {name: literal(point)})
            verdict = derivation.decide_claim(claim, limits=problem.limits).verdict
            if verdict not in ("proved", "refuted"):
                raise Error(f"at {name} = {text(point)}, `{short(problem.claim)}` could not be decided")
            return verdict == "proved"
        return bool(answer)

    places = None if problem.is_whole else digits
    states = dict(scanning.scan(here, name, state))
    for _ in range(_MOST_ROUNDS):
        relation, inner, outer, start = _run(problem, dict(sorted(states.items())))
        asked = problem
        if start:  # The claim holds in a window, whose lower end becomes a given.
            least = Decimal(0) if start[0] <= 0 < inner else scanning.boundary(is_met, *start, places)[0]
            floor = compared(nodes.Name(name), ">=", parse(_text(least, problem)))
            asked = replace(problem, given=(*problem.given, floor))
        if outer is None:
            result = problem.decide()
            if not result.witness:
                tried = "" if _is_proved(result) else " that was tried"
                raise Error(f"`{short(problem.claim)}` holds for every {name}{tried}, so it has no threshold")
        else:
            good, bad = scanning.boundary(is_met, inner, outer, places)
            ends = {"decimal": _text(good, problem), "fails_at": _text(bad, problem)}
            guesses = [] if problem.is_whole else _guesses(problem)
            exact = [guess for guess, _ in guesses if _is_inside(guess, good, bad, here)]
            for value in (*exact[:1], parse(ends["decimal"])):
                result = asked.decide(compared(nodes.Name(name), relation, value))
                if _is_proved(result):
                    return asked.answer(relation, value, "proved", **ends)
            if not result.witness:
                note = "it holds there and at the values tried beyond; for all of them it is not proved"
                return asked.answer(relation, ends["decimal"], "undecided", notes=(note,), **ends)
        # The claim fails again between two points of the grid, so the threshold lies further on.
        failure = result.witness[name]
        witness = setting(marks.of_expression(parse(failure)), {})
        states[Decimal(printed(witness, Rounding(2 * digits + 10)).value)] = False
    return problem.answer(
        None, None, "undecided", notes=(f"the claim keeps failing, as at {name} = {failure}",)
    )


def _text(number: Decimal, problem: _Problem) -> str:
    return f"{number:f}" if problem.is_whole else text(scanning.tidy(number))


def _is_inside(guess: Node, good: Decimal, bad: Decimal, here: Setting) -> bool:
    """Whether a closed form is the threshold, and is not simply the decimal."""
    low, high = sorted((good, bad))
    return bool(here.holds(nodes.Comparison((literal(low), guess, literal(high)), ("<", "<"))))


class _Run(NamedTuple):
    """Points of the grid, one after the other, at which the claim holds."""

    relation: str
    inner: Decimal  # The one at the end that is asked for,
    outer: Decimal | None  # and the next, at which the claim fails. None if it never does.
    start: tuple[Decimal, Decimal] | None = None  # The same at the other end, if there is one.


def _run(problem: _Problem, states: Mapping[Decimal, bool | None]) -> _Run:
    """The run that reaches the largest value. Without one, the first."""
    told = [point for point, state in states.items() if state is not None]
    runs = [list(run) for state, run in groupby(range(len(told)), key=lambda k: states[told[k]]) if state]
    if not runs:
        raise Error(
            f"no value of {problem.name} was found that meets the givens and `{short(problem.claim)}`"
        )
    if runs[-1][-1] == len(told) - 1:
        first = runs[-1][0]
        # For an integer, the least value that the givens allow is a threshold too.
        before = [
            point for point in (states if problem.is_whole and not first else told) if point < told[first]
        ]
        return _Run(">=", told[first], before[-1] if before else None)
    first, last = runs[0][0], runs[0][-1]
    return _Run("<=", told[last], told[last + 1], (told[first], told[first - 1]) if first else None)
