"""Checked derivations for statistical learning theory.

>>> import slt_symbolic as slt
>>> slt.prove("log(x) <= x - 1", given=["x > 0"]).verdict
'proved'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from slt_symbolic.errors import Error, ReadError

if TYPE_CHECKING:
    from slt_symbolic._api import (
        CheckError,
        check,
        from_sympy,
        load,
        parse,
        prove,
        replay,
        theorem,
        theorems,
        to_sympy,
    )
    from slt_symbolic.derivation.results import Result, Theorem

__version__ = "0.1.0"
__all__ = [
    "CheckError",
    "Error",
    "ReadError",
    "Result",
    "Theorem",
    "__version__",
    "check",
    "from_sympy",
    "load",
    "parse",
    "prove",
    "replay",
    "theorem",
    "theorems",
    "to_sympy",
]

if not TYPE_CHECKING:  # A type checker would take every misspelt name for a good one.

    def __getattr__(name: str) -> Any:
        """Import a public name when it is first used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "derivation.results" if name in ("Result", "Theorem") else "_api"
        return getattr(import_module(f"{__name__}.{home}"), name)

    def __dir__() -> list[str]:
        return sorted(__all__)
