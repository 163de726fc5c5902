"""From syntax to statements and proofs in core terms. `results` describes what comes out."""

from slt_symbolic.elaborate.claims import claim_statement, term
from slt_symbolic.elaborate.definitions import definition
from slt_symbolic.elaborate.headings import heading
from slt_symbolic.elaborate.proofs import block
from slt_symbolic.elaborate.results import Definition, Elaborated, Environment, Heading

__all__ = [
    "Definition",
    "Elaborated",
    "Environment",
    "Heading",
    "block",
    "claim_statement",
    "definition",
    "heading",
    "term",
]
