"""Failures in words."""

from __future__ import annotations

from collections.abc import Mapping

from slt_symbolic.derivation.results import Result


def counterexample(values: Mapping[str, str], sides: tuple[str, str] | None, undefined: str | None) -> str:
    """Such as `at x = 1/2:  left 0.5, right 0.25`."""
    point = ", ".join(f"{name} = {value}" for name, value in values.items())
    found = f"left {sides[0]}, right {sides[1]}" if sides else ""
    parts = [f"at {point}" if point else "", f"{undefined} is undefined" if undefined else found]
    return ":  ".join(filter(None, parts))


def failure(result: Result) -> str:
    """A verdict with its place, and what a person needs to act on it."""
    place = f"{result.file}:{result.line}: " if result.file else ""
    details = [counterexample(result.witness or {}, result.sides, result.undefined), *result.notes]
    if result.verdict == "vacuous":
        details.append("the givens contradict each other")
    return "\n  ".join([f"{place}{result.verdict}  {result.claim.strip()}", *filter(None, details)])
