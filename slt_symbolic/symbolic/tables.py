"""Tables of bounds, as plain text, CSV and LaTeX."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from slt_symbolic.errors import Error
from slt_symbolic.symbolic import minimizing
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.printed import Printed, Rounding, printed, says_nothing
from slt_symbolic.symbolic.settings import setting
from slt_symbolic.symbolic.sheets import Sheet

_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)(?:e(-?\d+))?")
_SUMMARIES = ("total", "totals", "sum", "mean", "average")
_ESCAPES = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
}
_GREEK = (
    "alpha",
    "beta",
    "gamma",
    "Gamma",
    "delta",
    "Delta",
    "eta",
    "theta",
    "mu",
    "nu",
    "rho",
    "sigma",
    "tau",
)
_SYMBOLS = {"eps": r"\varepsilon", "lam": r"\lambda", **{name: f"\\{name}" for name in _GREEK}}


@dataclass(frozen=True)
class Table:
    """Every cell is text, as it is printed."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    warnings: tuple[str, ...] = ()
    results: tuple[Printed, ...] = ()  # Of each row, where there is one bound.

    def __str__(self) -> str:
        lines = (self.columns, *self.rows)
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def csv(self) -> str:
        stream = io.StringIO()
        csv.writer(stream, lineterminator="\n").writerows((self.columns, *self.rows))
        return stream.getvalue().removesuffix("\n")

    def latex(self) -> str:
        """A `tabular`, which needs no package."""
        is_numeric = [
            all(_NUMBER.fullmatch(row[k]) or row[k] == "-" for row in self.rows)
            for k in range(len(self.columns))
        ]
        header = " & ".join(map(_heading, self.columns))
        return "\n".join(
            [
                rf"\begin{{tabular}}{{{''.join('r' if each else 'l' for each in is_numeric)}}}",
                r"\hline",
                rf"{header} \\",
                r"\hline",
                *[rf"{' & '.join(map(_cell, row))} \\" for row in self.rows],
                r"\hline",
                r"\end{tabular}",
            ]
        )


def _cell(text: str) -> str:
    if number := _NUMBER.fullmatch(text):
        if number[2]:
            return rf"${number[1]} \times 10^{{{number[2]}}}$"
        return f"${text}$" if text.startswith("-") else text
    return "".join(_ESCAPES.get(letter, letter) for letter in text)


def _heading(name: str) -> str:
    if re.fullmatch("[A-Za-z]hat", name):
        return rf"$\hat {name[0]}$"
    return (
        f"${_SYMBOLS.get(name, name)}$" if name in _SYMBOLS or re.fullmatch("[A-Za-z]", name) else _cell(name)
    )


def table(
    bound: Bound, sheet: Sheet, fixed: Mapping[str, Any], rounding: Rounding, minimize: str | None = None
) -> Table:
    """The sheet with a column for the bound. One bad row is an error, so that no table is ever incomplete."""
    if twice := [name for name in fixed if name in sheet.rows[0].values]:
        raise Error(f"`{twice[0]}` is a column and has a value too: keep one", sheet.file)
    # An expression in a table is taken for an upper bound.
    rounding = rounding if bound.side or rounding.direction else replace(rounding, direction="up")
    rows, results, warnings = [], [], []
    for number, row in enumerate(sheet.rows, 1):
        place = f"{sheet.file}:{row.line}" if sheet.file else f"row {number}"
        values, chosen = {**fixed, **row.values}, []
        try:
            if minimize:
                values[minimize] = minimizing.minimum(bound, minimize, values).at
                chosen.append(values[minimize])
            here = setting(bound, values)
            here.require_values()
            doubts = here.require_givens()
            result = printed(here, rounding)
        except Error as error:
            message = error.message if sheet.file else f"{place}: {error.message}"
            raise type(error)(message, sheet.file, row.line) from error
        warnings += [f"{place}: {each}" for each in (*doubts, *[says_nothing(bound)] * result.trivial)]
        if row.cells and row.cells[0].lower().rstrip(":") in _SUMMARIES:
            warnings.append(
                f"{place}: `{row.cells[0]}` seems to sum up other rows, so its bound is of no run"
            )
        rows.append((*row.cells, *chosen, result.rounded))
        results.append(result)
    columns = (*sheet.columns, *filter(None, [minimize]), "bound")
    return Table(columns, tuple(rows), tuple(warnings), tuple(results))
