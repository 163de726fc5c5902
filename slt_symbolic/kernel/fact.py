"""The sealed type of facts, and the one place where they are made."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import NoReturn, ParamSpec, TypeAlias, final

from slt_symbolic.terms.core import TRUTH, IllSorted, Term

Argument: TypeAlias = "Fact | Term | int | str"
_Arguments = ParamSpec("_Arguments")


class Rejected(Exception):
    """A rule does not apply."""

    def __str__(self) -> str:
        # The parts are joined late: the search meets many refusals and reads none.
        return " ".join(map(str, self.args))


@final
class Fact:
    """Wherever all the hypotheses are true, so is the claim. It remembers the call that made it.

    A cited fact is a hypothesis that is never discharged.
    """

    __slots__ = ("arguments", "claim", "hypotheses", "rule")

    claim: Term
    hypotheses: frozenset[Term]
    rule: str
    arguments: tuple[Argument, ...]

    def __new__(cls) -> Fact:
        raise TypeError("facts are made by the kernel's rules")

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("Fact is sealed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("facts are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("facts are immutable")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a fact travels as a certificate")

    def __repr__(self) -> str:
        return f"|- {self.claim}"


RULES: dict[str, Callable[..., Fact]] = {}


def rule(conclude: Callable[_Arguments, Term]) -> Callable[_Arguments, Fact]:
    """Make a rule of a function that checks its premises and returns its conclusion.

    The conclusion has the hypotheses of all the premises. Only `assume` and `discharge` change them.
    """
    name = conclude.__name__
    if not conclude.__module__.startswith(f"{__package__}.") or name in RULES:
        raise TypeError("rules are the kernel's own")

    @wraps(conclude)
    def apply(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> Fact:
        require(not keywords, "a rule takes its arguments by position")
        hypotheses: frozenset[Term] = frozenset()
        for argument in arguments:
            if type(argument) is Fact:
                if not argument.hypotheses <= hypotheses:
                    hypotheses = hypotheses | argument.hypotheses if hypotheses else argument.hypotheses
            elif type(argument) is Term:
                require(not argument.loose, argument, "has a variable that nothing binds")
            else:
                require(type(argument) in (int, str), "a rule takes facts, terms, integers and names")
        try:
            claim = conclude(*arguments, **keywords)
        except IllSorted as error:
            raise Rejected(error) from error
        except RecursionError as error:
            raise Rejected("a term is nested too deeply") from error
        require(claim.sort == TRUTH, claim, "is not a formula")
        if name == "assume":
            hypotheses = frozenset([claim])
        elif name == "discharge":
            hypotheses = hypotheses - {claim.args[0]}
        fact = object.__new__(Fact)
        object.__setattr__(fact, "claim", claim)
        object.__setattr__(fact, "hypotheses", hypotheses)
        object.__setattr__(fact, "rule", name)
        object.__setattr__(fact, "arguments", arguments)
        return fact

    RULES[name] = apply
    return apply


def require(condition: object, *reason: object) -> None:
    """Refuse, unless the condition holds."""
    if not condition:
        raise Rejected(*reason)


def operands(term: Term, *ops: str) -> tuple[Term, ...]:
    """The operands of a term, which must have one of these operators."""
    if term.op not in ops:
        raise Rejected(term, "is not of the form", " or ".join(ops))
    return term.args


def expect(fact: Fact, formula: Term) -> None:
    """Refuse, unless the fact claims just this formula."""
    if fact.claim is not formula:
        raise Rejected(formula, "is needed, not", fact.claim)


def subject(definedness: Fact) -> Term:
    """The t of a fact `defined(t)`."""
    return operands(definedness.claim, "defined")[0]
