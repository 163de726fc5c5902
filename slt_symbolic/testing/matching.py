"""A user's floating-point code against an exact expression."""

from __future__ import annotations

import inspect
import math
import numbers
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from flint import arb, fmpq

from slt_symbolic import _api, elaborate, syntax
from slt_symbolic.derivation import environment
from slt_symbolic.errors import Error
from slt_symbolic.instances.recipes import random_recipe
from slt_symbolic.kernel.definedness import conditions
from slt_symbolic.kernel.evaluation import WORK, enclosure, truth
from slt_symbolic.numeric.rationals import decimal
from slt_symbolic.symbolic.theorems import Theorem
from slt_symbolic.syntax import Node, deep_recursion, nodes
from slt_symbolic.syntax.places import nearest, short
from slt_symbolic.terms.binding import replace, substitute, variables
from slt_symbolic.terms.build import both, number, variable
from slt_symbolic.terms.core import NUMBER, Term
from slt_symbolic.testing.sampling import Point, Sampler, fraction, read_claim

_SIDES = {"upper": 1, "above": 1, "lower": -1, "below": -1, None: 0}
_LARGEST = 10**12  # Beyond it, and below its inverse, squares and quotients of sound code overflow.
_ROUNDING = Fraction(4 * sys.float_info.epsilon)
_UNDERFLOW = Fraction(sys.float_info.min)
_OVERFLOW = Fraction(sys.float_info.max)
_PRECISIONS = (128, 512, 2048)
_DRAWS = 15  # For each example.

_Bounds = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class _Mismatch:
    gap: float  # Relative for values above 1 and absolute below, so that noise around 0 is never the worst.
    call: str
    outcome: str


@deep_recursion()
def assert_matches(
    function: Callable[..., Any],
    bound: Any,
    rel: float = 1e-9,
    given: Any = (),
    names: Mapping[str, str] | None = None,
    side: str | None = None,
    *,
    integers: Any = (),
    abs: float = 0.0,
    examples: int = 300,
    seed: int = 0,
) -> None:
    """Raise `AssertionError` unless the function agrees with an expression, or with a theorem's bound.

    `names` maps the function's parameters to the bound's symbols. With `side="upper"` its result may also
    never lie below the exact value, however slightly, and with `side="lower"` never above.
    """
    __tracebackhide__ = True
    _check_options(rel, abs, side, examples)
    term, givens = _read(bound, given, integers)
    symbols = {name.data[0]: name for name in variables(term, *givens)}
    parameters = _parameters(function, names or {}, symbols, term)
    tried, mismatches = 0, []
    for point, exact in _cases(term, givens, examples, seed):
        tried += 1
        arguments = {parameter: point[symbol] for parameter, symbol in parameters.items()}
        call = ", ".join(f"{parameter.name}={value!r}" for parameter, value in arguments.items())
        try:
            result = _called(function, arguments)
        except Exception as error:
            outcome = f"raised {type(error).__name__}: {short(error)}"
            mismatches.append(_Mismatch(math.inf, call, f"{outcome}, and the value is {_shown(exact)}"))
            continue
        value = _rational(result)
        outcome = f"gave {short(repr(result))}, and the value is {_shown(exact)}"
        if value is None:
            mismatches.append(_Mismatch(math.inf, call, outcome))
            continue
        excess = value - min(max(value, exact[0]), exact[1])
        size, gap = max(exact[1], -exact[0]), max(excess, -excess)
        tolerance = Fraction(rel) * size + Fraction(abs) + _UNDERFLOW
        if excess * _SIDES[side] < 0:
            outcome += f": it is too {'small' if excess < 0 else 'large'}"
        elif gap <= tolerance or gap <= tolerance + _sensitivity(term, point, exact):
            continue
        scaled = float(min(gap / max(size, Fraction(1)), _OVERFLOW))
        mismatches.append(_Mismatch(scaled, call, outcome))
    if not tried:
        raise Error("no floats were found that meet the givens and give the bound a value: see to `given`")
    if mismatches:
        raise AssertionError(_report(getattr(function, "__name__", "the function"), tried, mismatches))


def _check_options(rel: object, absolute: object, side: object, examples: object) -> None:
    if not isinstance(side, str | None) or side not in _SIDES:
        raise Error(f'`side` is "upper", "lower" or None, not `{short(side)}`')
    if not all(isinstance(each, int | float) and 0 <= each < math.inf for each in (rel, absolute)):
        raise Error("`rel` and `abs` are finite numbers, at least 0")
    if not isinstance(examples, int) or examples < 1:
        raise Error("`examples` is a whole number, at least 1")


def _read(bound: Any, given: Any, integers: Any) -> tuple[Term, tuple[Term, ...]]:
    """The bound and its givens. A theorem brings those of its own that speak of the bound's symbols alone."""
    heading = bound.heading if isinstance(bound, Theorem) else None
    expression = bound.bound if isinstance(bound, Theorem) else bound
    if isinstance(expression, str | Node):
        written = syntax.parse(expression) if isinstance(expression, str) else expression
        claim: Any = nodes.Comparison((written, written), ("<=",))
    elif hasattr(expression, "free_symbols"):
        import sympy

        claim = sympy.Le(expression, expression, evaluate=False)  # This way the assumptions become givens.
        written = _api.from_sympy(expression)
    else:
        raise Error(f"a bound is text, a SymPy expression or a theorem with a bound, not `{short(bound)}`")
    term = elaborate.term(written, NUMBER, environment=environment())
    givens = read_claim(claim, given, integers).givens
    if heading:
        lets = {value: variable(name, value.sort) for name, value in heading.lets.items()}
        own = (replace(each, lets) for each in heading.statement.givens)
        givens = (*givens, *[each for each in own if each.free <= term.free])
    if families := [name for name in variables(term, *givens) if name.sort != NUMBER]:
        advice = "write the bound out for a fixed length, or use `assert_instance`"
        raise Error(f"`{families[0].data[0]}` is a family, and only numbers can be passed: {advice}")
    return term, tuple(dict.fromkeys(givens))


def _parameters(
    function: Callable[..., Any], names: Mapping[str, str], symbols: Mapping[str, Term], term: Term
) -> dict[inspect.Parameter, str]:
    """The symbol that each parameter gets."""
    try:
        listed = inspect.signature(function).parameters
    except (TypeError, ValueError) as error:
        raise Error(f"the parameters of `{short(function)}` cannot be read: wrap it in a lambda") from error
    found = {}
    for name, parameter in listed.items():
        symbol = names.get(name, name)
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        if symbol in symbols:
            found[parameter] = symbol
        elif parameter.default is parameter.empty or name in names:
            advice = nearest(symbol, symbols) or f': write names={{"{name}": "SYMBOL"}}'
            raise Error(f"the bound has no symbol `{symbol}`, only {', '.join(symbols) or 'numbers'}{advice}")
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in listed.values())
    if not takes_any and (strays := [name for name in names if name not in listed]):
        raise Error(f"the function has no parameter `{short(strays[0])}`: `names` maps parameters to symbols")
    called = {symbol: name for name, symbol in names.items()}
    for symbol in (name.data[0] for name in variables(term) if name.data[0] not in found.values()):
        if not takes_any:
            raise Error(f'no parameter stands for `{symbol}`: write names={{"PARAMETER": "{symbol}"}}')
        found[inspect.Parameter(called.get(symbol, symbol), inspect.Parameter.KEYWORD_ONLY)] = symbol
    return found


def _called(function: Callable[..., Any], arguments: Mapping[inspect.Parameter, Any]) -> Any:
    placed = [value for each, value in arguments.items() if each.kind == each.POSITIONAL_ONLY]
    named = {each.name: value for each, value in arguments.items() if each.kind != each.POSITIONAL_ONLY}
    return function(*placed, **named)


def _domain(term: Term) -> Iterator[Term]:
    """Where the term is defined. As givens, these lead to the ends of its domain."""
    for condition in conditions(term):
        yield from _domain(condition.args[0]) if condition.op == "defined" else [condition]


def _cases(term: Term, givens: tuple[Term, ...], examples: int, seed: int) -> Iterator[tuple[Point, _Bounds]]:
    """Distinct points of floats and ints that meet the givens exactly, each with the value there."""
    # The domain's conditions are met by rules of thumb, which may leave parts out, so half do without.
    domain = [each for each in dict.fromkeys(_domain(term)) if each.op != "forall"]
    samplers = (Sampler((*givens, *domain), term), Sampler(givens, term))
    random = Random(seed)
    seen: set[str] = set()
    for draw in range(_DRAWS * examples):
        sampler = samplers[draw % 2]
        exact = sampler.attempt(random_recipe(random, len(sampler.bench.plan.order)))
        if exact is None or not all(x == 0 or 1 / _LARGEST <= abs(x) <= _LARGEST for x in exact.values()):
            continue
        point = {name: x if isinstance(x, int) else float(x) for name, x in exact.items()}
        if str(point) in seen or not truth(_at(both(*givens), point), _PRECISIONS[1]):
            continue
        if bounds := _value(term, point):
            seen.add(str(point))
            yield point, bounds
        if len(seen) >= examples:
            return


def _at(term: Term, point: Point) -> Term:
    return substitute(
        term, {variable(name): number(fmpq(*x.as_integer_ratio())) for name, x in point.items()}
    )


def _value(term: Term, point: Point) -> _Bounds | None:
    """Rigorous bounds, where the term has a value that a float can hold."""
    closed, bounds = _at(term, point), None
    for precision in _PRECISIONS:
        lower, upper = enclosure(closed, precision, work=WORK // 10) or (None, None)
        if lower is None or upper is None:
            break
        bounds = fraction(lower), fraction(upper)
        if (bounds[1] - bounds[0]) * 10**20 <= max(abs(bounds[0]), _UNDERFLOW):
            break
    return bounds if bounds and max(bounds[1], -bounds[0]) < _OVERFLOW else None


def _sensitivity(term: Term, point: Point, exact: _Bounds) -> Fraction:
    """How far a few roundings of each argument move the value. No float code can be asked to do better."""
    total = Fraction(0)
    for name, x in point.items():
        factors = () if isinstance(x, int) else (1 - _ROUNDING, 1 + _ROUNDING)
        moved = (_value(term, {**point, name: Fraction(x) * factor}) for factor in factors)
        total += max([Fraction(0), *[max(each[0] - exact[1], exact[0] - each[1]) for each in moved if each]])
    return total


def _rational(result: Any) -> Fraction | None:
    """None for NaN, an infinity, and whatever is no real number."""
    if isinstance(result, numbers.Rational):
        return Fraction(int(result.numerator), int(result.denominator))
    try:
        return None if isinstance(result, str | bytes | complex) else Fraction(float(result))
    except (TypeError, ValueError, OverflowError):
        return None


def _shown(exact: _Bounds) -> str:
    lower, upper = (fmpq(end.numerator, end.denominator) for end in exact)
    return decimal(lower if lower == upper else arb(lower).union(arb(upper)), 18)


def _report(name: str, tried: int, mismatches: list[_Mismatch]) -> str:
    lines = [f"{name} does not match at {len(mismatches)} of {tried} points"]
    if numeric := [each for each in mismatches if each.gap < math.inf]:
        # Among gaps that are about the worst, the shortest call is the easiest to follow.
        worst = max(numeric, key=lambda each: (float(f"{each.gap:.1e}"), -len(each.call)))
        lines.append(f"worst gap {worst.gap:.3g}: {name}({worst.call}) {worst.outcome}")
    if broken := [each for each in mismatches if each.gap == math.inf]:
        simplest = min(broken, key=lambda each: len(each.call))
        lines.append(f"no finite result at {len(broken)}: {name}({simplest.call}) {simplest.outcome}")
    return "\n  ".join(lines)
