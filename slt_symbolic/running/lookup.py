"""What an `ID` or a `FILE::ID` names."""

from __future__ import annotations

from slt_symbolic import derivation
from slt_symbolic.derivation.results import Theorem
from slt_symbolic.errors import Error
from slt_symbolic.syntax.places import nearest, short


def find(reference: str) -> Theorem:
    """An entry of the catalogue, or a block of a file."""
    file, _, name = reference.rpartition("::")
    theorems = derivation.load(file) if file else derivation.catalogue()
    if name in theorems:
        return theorems[name]
    if file:
        advice = nearest(name, theorems) or f": it has {short(', '.join(theorems)) or 'none'}"
        raise Error(f"this file has no theorem `{short(name)}`{advice}", file)
    advice = nearest(name, theorems) or ": `slt list` shows the ids, and FILE::ID names a theorem of your own"
    raise Error(f"the catalogue has no theorem `{short(name)}`{advice}")
