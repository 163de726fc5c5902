"""Sorts that are not yet known, and their unification."""

from __future__ import annotations

from typing import TypeAlias

from slt_symbolic.terms.core import NUMBER, TRUTH, Sort


class Unknown:
    """A sort that the uses of a name will settle."""

    known: Open | None = None


Open: TypeAlias = "str | tuple[Open, Open] | Unknown"


def resolved(sort: Open) -> Open:
    """The sort, as far as its outermost form is known."""
    passed = []
    while isinstance(sort, Unknown) and sort.known is not None:
        passed.append(sort)
        sort = sort.known
    for each in passed:
        each.known = sort
    return sort


def _occurs(unknown: Unknown, sort: Open) -> bool:
    sort = resolved(sort)
    if isinstance(sort, tuple):
        return _occurs(unknown, sort[0]) or _occurs(unknown, sort[1])
    return sort is unknown


def unify(left: Open, right: Open) -> bool:
    """Make two sorts the same, or say that they cannot be."""
    left, right = resolved(left), resolved(right)
    if left is right:
        return True
    if isinstance(left, Unknown):
        if _occurs(left, right):
            return False
        left.known = right
        return True
    if isinstance(right, Unknown):
        return unify(right, left)
    if isinstance(left, tuple) and isinstance(right, tuple):
        return unify(left[0], right[0]) and unify(left[1], right[1])
    return left == right


def settled(sort: Open) -> Sort:
    """The sort for good: what is still unknown is a number from now on."""
    sort = resolved(sort)
    if isinstance(sort, Unknown):
        sort.known = NUMBER
        return NUMBER
    return (settled(sort[0]), settled(sort[1])) if isinstance(sort, tuple) else sort


def described(sort: Open) -> str:
    """The sort in words."""
    arguments = []
    sort = resolved(sort)
    while isinstance(sort, tuple):
        arguments.append(resolved(sort[0]))
        sort = resolved(sort[1])
    if not arguments:
        return "a formula" if sort == TRUTH else "a number"
    kind = "a family of formulas" if sort == TRUTH else "a family"
    if any(isinstance(argument, tuple) for argument in arguments):
        kind = "a function of a family"
    return f"{kind} with {'one index' if len(arguments) == 1 else f'{len(arguments)} indices'}"
