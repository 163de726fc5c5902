"""To and from SymPy. Importing this package imports SymPy, so the layers below do it only when they must."""

from slt_symbolic.bridge.claims import claim_from_sympy
from slt_symbolic.bridge.reading import from_sympy
from slt_symbolic.bridge.writing import to_sympy

__all__ = ["claim_from_sympy", "from_sympy", "to_sympy"]
