"""From syntax to statements in core terms. `results` describes what comes out."""

from slt_symbolic.elaborate.claims import claim_statement, term
from slt_symbolic.elaborate.results import Environment

__all__ = ["Environment", "claim_statement", "term"]
