"""SymPy's symbols as variables: one name for each, and its assumptions as givens. Trusted."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from slt_symbolic.elaborate.scope import check_name
from slt_symbolic.errors import ReadError
from slt_symbolic.syntax import nodes, parse
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import NOWHERE, short

# From each group the first assumption that holds says all that the group can say.
_SIGNS = {
    "zero": "{} == 0",
    "positive": "{} > 0",
    "negative": "{} < 0",
    "nonnegative": "{} >= 0",
    "nonpositive": "{} <= 0",
    "nonzero": "{} != 0",
}
_WHOLENESS = {"integer": "integer({})", "noninteger": "not integer({})"}
_PARITIES = {"even": "integer({}/2)", "odd": "integer(({} + 1)/2)"}


@dataclass(frozen=True)
class Variable:
    """A free symbol, `Idx`, `IndexedBase` or undefined function, and how many indices it takes."""

    name: str
    origin: Any
    indices: int
    assumptions: dict[str, bool]


def spelling(name: str) -> str | None:
    """The variable that this name is in the language (`δ` is `delta`), if it is one."""
    try:
        node = parse(name)
        if not isinstance(node, nodes.Name) or not name.replace("_", "").isalnum():
            return None
        check_name(node.name, NOWHERE)
    except ReadError:
        return None
    return node.name


def declare(known: dict[str, Variable], origin: Any, indices: int, assumptions: dict[str, bool]) -> str:
    """The name of a free symbol, which from now on no other symbol may have."""
    name = spelling(origin.name)
    if name is None:
        cause = "names are letters, digits and `_`, and not built in, as `e`, `pi` and `log` are"
        raise ReadError(f"a symbol cannot be called `{short(origin.name)}`: {cause}; rename it")
    variable = Variable(name, origin, indices, assumptions)
    if known.setdefault(name, variable) != variable:
        cause = "they differ in assumptions, kind or number of indices"
        raise ReadError(f"two different symbols are called `{short(name)}` ({cause}): use one, or rename one")
    return name


def unused(name: str, taken: set[str]) -> str:
    """A name like this one that is not taken."""
    candidates = (f"{name}_{number}" if number else name for number in count())
    return next(candidate for candidate in candidates if candidate not in taken)


def conditions(variable: Variable) -> tuple[bool, list[Node]]:
    """Whether the variable is an integer, and the givens that say the rest of its assumptions exactly."""
    facts = _of_a_real(variable.assumptions, variable.name)
    said: dict[str, str] = {}
    for group in (_SIGNS, _WHOLENESS, _PARITIES):
        said.update([(word, group[word]) for word in group if facts.get(word)][:1])
    implied = _of_a_real(dict.fromkeys(said, True), variable.name)
    # Dropping an assumption would let a point that the user has excluded refute the claim.
    if lost := sorted(word for word in facts if facts[word] != implied.get(word)):
        shown = ", ".join(f"{word}={facts[word]}" for word in lost)
        advice = "use a symbol without it, and state what you need as a given"
        raise ReadError(f"the language cannot say {shown} of `{short(variable.name)}`: {advice}")
    if not variable.indices:
        is_integer = said.pop("integer", None) is not None
        return is_integer, [parse(form.format(variable.name)) for form in said.values()]
    indices = ", ".join(unused(f"i{number + 1}", {variable.name}) for number in range(variable.indices))
    member = f"({variable.name})[{indices}]"
    return False, [parse(f"forall {indices}: {form.format(member)}") for form in said.values()]


def _of_a_real(assumptions: dict[str, bool], name: str) -> dict[str, bool]:
    """All that follows from the assumptions for a real number."""
    refusal = ReadError(
        f"`{short(name)}` is not a real number, and every variable is: remove that assumption"
    )
    try:
        facts: dict[str, bool] = sympy.Dummy(**{"real": True, **assumptions}).assumptions0
    except (InconsistentAssumptions, ValueError):
        raise refusal from None
    if not facts.get("real"):
        raise refusal
    return facts
