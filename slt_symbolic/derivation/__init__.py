"""Verdicts on claims, blocks and files, and the catalogue."""

from slt_symbolic.derivation.claims import decide_claim, environment, replay_claim
from slt_symbolic.derivation.explanation import explain
from slt_symbolic.derivation.files import check_text
from slt_symbolic.derivation.results import Limits, Result, Theorem
from slt_symbolic.derivation.theorems import catalogue, catalogue_files, load
from slt_symbolic.syntax.texts import read_text

__all__ = [
    "Limits",
    "Result",
    "Theorem",
    "catalogue",
    "catalogue_files",
    "check_text",
    "decide_claim",
    "environment",
    "explain",
    "load",
    "read_text",
    "replay_claim",
]
