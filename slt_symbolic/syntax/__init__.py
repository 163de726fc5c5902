"""What the author wrote, with names and places: the parser and the printer."""

from slt_symbolic.syntax.expressions import parse
from slt_symbolic.syntax.nesting import deep_recursion
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import Place

__all__ = ["Node", "Place", "deep_recursion", "parse"]
