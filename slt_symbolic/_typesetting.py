"""`slt.latex`, and the `%%slt` cell of a notebook."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from slt_symbolic import syntax
from slt_symbolic.errors import Error
from slt_symbolic.syntax.blocks import Symbol
from slt_symbolic.tex import notation as notations
from slt_symbolic.tex import single

if TYPE_CHECKING:
    from slt_symbolic.derivation.results import Result


def latex(term: Any, *, notation: Mapping[str, str] | str | os.PathLike[str] | None = None) -> str:
    r"""The LaTeX of a term, a text or a SymPy expression, or of the claim of a theorem or a result.

    `notation` gives symbols their own forms: a mapping from names to LaTeX, or the path of a notation file.

    >>> print(latex("sqrt(log(2/delta)/(2*n))", notation={"n": "m"}))
    \sqrt{\frac{\log(2/\delta)}{2 m}}
    """
    own = _notation(notation)
    if isinstance(term, str | syntax.Node):
        return single.of_term(syntax.parse(term) if isinstance(term, str) else term, own)
    from slt_symbolic import bridge
    from slt_symbolic.derivation.results import Result, Theorem

    if isinstance(term, Theorem):
        return single.of_item(single.item_of(term), own)
    return single.of_term(
        syntax.parse(term.claim) if isinstance(term, Result) else bridge.from_sympy(term), own
    )


def _notation(given: object) -> notations.Notation:
    if given is None:
        return notations.Notation()
    if isinstance(given, str | os.PathLike):
        return notations.read_notation(os.fspath(given), own_macros=True)
    if isinstance(given, Mapping) and all(isinstance(part, str) for pair in given.items() for part in pair):
        return notations.of_symbols(
            [Symbol(name, None, form) for name, form in given.items()], own_macros=True
        )
    raise Error('`notation` is the path of a file, or a mapping from names to LaTeX such as {"n": "m"}')


@dataclass(frozen=True)
class Cell:
    """What a `%%slt` cell gives: the results and errors in the order of its lines."""

    outcomes: tuple[Result | Error, ...] = field(repr=False)

    def __repr__(self) -> str:
        lines = [
            f"error {each}" if isinstance(each, Error) else f"{each.line}: {each.verdict} {each.claim}"
            for each in self.outcomes
        ]
        return "\n".join(lines)

    def _repr_markdown_(self) -> str:
        return single.cell_markdown(self.outcomes)


def _check_cell(line: str, cell: str) -> Cell:
    """Check this cell as the text of a .slt file."""
    from slt_symbolic import derivation

    if line.strip():
        return Cell((Error("`%%slt` takes no options: start the derivation on the next line"),))
    return Cell(tuple(derivation.check_text(cell)))


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext slt_symbolic` calls."""
    shell.register_magic_function(_check_cell, magic_kind="cell", magic_name="slt")
