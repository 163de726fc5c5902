"""What the author wrote, with names and places. `nodes` has the expressions, and `blocks` the files."""

from slt_symbolic.syntax.expressions import parse
from slt_symbolic.syntax.files import read, read_file
from slt_symbolic.syntax.nesting import deep_recursion
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import Place

__all__ = ["Node", "Place", "deep_recursion", "parse", "read", "read_file"]
