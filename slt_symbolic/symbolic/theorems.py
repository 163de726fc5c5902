"""The public `Theorem`: a block with its bound."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from slt_symbolic import derivation
from slt_symbolic.derivation import results
from slt_symbolic.derivation.shipped import built_in
from slt_symbolic.errors import Error
from slt_symbolic.syntax import blocks

if TYPE_CHECKING:
    from os import PathLike

    from slt_symbolic.symbolic.marks import Bound
    from slt_symbolic.symbolic.minimizing import Minimum
    from slt_symbolic.symbolic.solving import Solution
    from slt_symbolic.symbolic.tables import Table


class Theorem(results.Theorem):
    """A block of a file or of the catalogue. Call it with values by name to get its bound at them."""

    @cached_property
    def marked(self) -> Bound:
        """The bound as syntax, with its conditions."""
        from slt_symbolic.symbolic import marks

        return marks.of_entry(self.entry)

    @cached_property
    def bound(self) -> Any:
        """The part of the claim that the `bound` line marks, as a SymPy expression."""
        from slt_symbolic.symbolic import expressions

        return expressions.expression(self.marked.term, self.symbols)

    @property
    def symbols(self) -> dict[str, Any]:
        """The SymPy symbols, families and functions of the bound by name. Empty if there is no bound."""
        from slt_symbolic.symbolic import expressions

        if not self.entry.block.each(blocks.Bound):
            return {}
        return expressions.symbols(self.marked, self.marked.names)

    @property
    def givens(self) -> tuple[str, ...]:
        """Every written given, as text."""
        return tuple(str(given.formula) for given in self.entry.block.each(blocks.Given))

    @property
    def conditions(self) -> tuple[Any, ...]:
        """The givens that compare the bound's symbols, as SymPy relations."""
        from slt_symbolic.symbolic import expressions

        return expressions.relations(self.marked)

    def __call__(self, /, *unnamed: Any, **values: Any) -> Any:
        """The bound with some or all of its values put in, as SymPy. A float is its exact binary value."""
        from slt_symbolic.symbolic import expressions

        if unnamed:
            names = ", ".join(f"{name}=..." for name in self.marked.names)
            raise Error(f"values are given by name: write {self.id}({names})")
        return expressions.called(self.marked, values)

    def enclose(self, values: Mapping[str, Any], digits: int = 15) -> tuple[Any, Any]:
        """Two `mpmath.mpf` around the bound. Values outside the givens are an error that names the given."""
        from slt_symbolic.symbolic import printed

        return printed.enclosed(self.marked, values, digits)

    def evaluate(self, values: Mapping[str, Any], digits: int = 15) -> Any:
        """The bound as an `mpmath.mpf`, right to `digits` digits and on the safe side."""
        return self.enclose(values, digits)[self.marked.side != "lower"]

    def table(
        self,
        rows: str | PathLike[str] | Sequence[Mapping[str, Any]],
        values: Mapping[str, Any] | None = None,
        *,
        decimals: int = 3,
    ) -> Table:
        """The bound for each row of a CSV file or a list, rounded to the safe side. `values` are for all."""
        from slt_symbolic.symbolic import printed, sheets, tables

        sheet = sheets.sheet(rows, self.marked, values or {})
        return tables.table(self.marked, sheet, values or {}, printed.Rounding(decimals=decimals))

    def minimize(self, name: str, values: Mapping[str, Any]) -> Minimum:
        """A value of `name` that meets the givens and makes the bound small, and the bound there."""
        from slt_symbolic.symbolic import minimizing

        return minimizing.minimum(self.marked, name, values)

    def solve(self, name: str, /, given: Sequence[str] = (), **values: Any) -> Solution:
        """A condition on `name` under which the bound is at most `delta` (for a tail bound) or `target`."""
        from slt_symbolic.symbolic import solving

        return solving.solve(solving.of_bound(self.marked, given), name, values)

    @cached_property
    def radius(self) -> Any:
        """From this deviation on, a tail bound is at most `delta`, as the kernel has proved."""
        return self._inverted(self.marked.deviation, "radius")

    @cached_property
    def sample_size(self) -> Any:
        """From this sample size on, a tail bound is at most `delta`, as the kernel has proved."""
        return self._inverted(self.marked.size, "sample size")

    def _inverted(self, name: str | None, what: str) -> Any:
        from slt_symbolic.symbolic import solving

        return solving.inverted_tail(self.marked, name, what)

    def __reduce__(self) -> tuple[Any, ...]:
        is_shipped = self.file is not None and built_in().chapter(self.file) is not None
        return _found, (None if is_shipped else self.file, self.id)


def _found(file: str | None, name: str) -> Theorem:
    return with_bound((derivation.load(file) if file else derivation.catalogue())[name])


def with_bound(plain: results.Theorem) -> Theorem:
    theorem = Theorem(**{each.name: getattr(plain, each.name) for each in fields(plain)})
    usage = "Call it with values by name, or see `.bound`, `.symbols`, `.givens` and `.evaluate`."
    statement = textwrap.indent(plain.statement, "    ")
    theorem.__doc__ = f"{plain.title or plain.id}.\n\n{statement}\n\n{usage}"
    return theorem


class Theorems(Mapping[str, Theorem]):
    """Blocks by id, each with its bound."""

    def __init__(self, plain: Mapping[str, results.Theorem]) -> None:
        self._plain = plain

    def __getitem__(self, name: str) -> Theorem:
        return with_bound(self._plain[name])

    def __contains__(self, name: object) -> bool:
        return name in self._plain

    def __iter__(self) -> Iterator[str]:
        return iter(self._plain)

    def __len__(self) -> int:
        return len(self._plain)
