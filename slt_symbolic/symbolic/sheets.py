"""Rows of values, from a CSV file as spreadsheets save it, or from Python."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from slt_symbolic.derivation import read_text
from slt_symbolic.errors import Error, ReadError
from slt_symbolic.symbolic.marks import Bound
from slt_symbolic.symbolic.printed import context
from slt_symbolic.symbolic.settings import known_names
from slt_symbolic.syntax import nodes, parse
from slt_symbolic.syntax.places import short

_DELIMITERS = ",;\t|"
_GROUPING = re.compile(r"(?<=\d)[ '’_](?=\d{3}(?!\d))")
_OTHER = {".": ",", ",": "."}
_NUMERIC = re.compile(r"[-+]?[\d.,]*\d[\d.,]*(?:[eE][-+]?\d+)? ?%?")

_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    line: int | None
    cells: tuple[str, ...]  # As they are printed.
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Sheet:
    """Columns that name no symbol are labels, and are printed as they are."""

    file: str | None
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


def sheet(rows: Any, bound: Bound, fixed: Collection[str], mark: str | None = None) -> Sheet:
    if isinstance(rows, str | os.PathLike):
        return _read(os.fspath(rows), bound, fixed, mark)
    records = list(rows) if isinstance(rows, Sequence | Iterator) else []
    if not records or not all(isinstance(record, Mapping) for record in records):
        raise Error("the rows are the path of a CSV file, or a list of dictionaries with at least one")
    columns, known = list(dict.fromkeys(key for record in records for key in record)), known_names(bound)
    made = [
        Row(
            None,
            tuple(str(record.get(column, "")) for column in columns),
            {name: value for name, value in record.items() if name in known},
        )
        for record in records
    ]
    return Sheet(None, tuple(map(str, columns)), tuple(made))


def _read(file: str, bound: Bound, fixed: Collection[str], mark: str | None) -> Sheet:
    text, known = read_text(file), known_names(bound)
    readings = {delimiter: _lines(text, delimiter, file) for delimiter in _DELIMITERS}
    # The header is the line, and the delimiter the one, at which most cells name a symbol.
    scores = [
        (len({*filter(None, _names(cells, known))}), -place, len(cells), delimiter == ",", delimiter)
        for delimiter, lines in readings.items()
        for place, (_, cells) in enumerate(lines[:50])
    ]
    count, start, _, _, delimiter = max(scores, default=(0, 0, 0, False, ","))
    if not count:
        wanted = ", ".join(name for name in bound.names if name not in fixed) or "its values"
        raise ReadError(f"no line names a symbol of `{bound.name}`: add a header with {short(wanted)}", file)
    (line, header), *body = readings[delimiter][-start:]
    names = _names(header, known)
    for name in filter(None, names):
        if names.count(name) > 1:
            raise ReadError(f"two columns are called `{name}`: remove or rename one", file, line)
    body = [(number, _fitted(cells, len(header), delimiter, file, number)) for number, cells in body]
    body = [(number, cells) for number, cells in body if cells != header]
    if not body:
        raise ReadError("there are no rows below the header", file, line)
    numbers = [cell for _, cells in body for name, cell in zip(names, cells, strict=True) if name]
    marks = [mark] if mark else _marks(numbers, delimiter)
    kept = [k for k, title in enumerate(header) if title or any(cells[k] for _, cells in body)]
    rows = []
    for number, cells in body:
        try:
            values = {
                name: _value(name, cell, marks) for name, cell in zip(names, cells, strict=True) if name
            }
            for name, value in values.items():
                _require_term(name, value, bound, fixed)
        except ReadError as error:
            raise ReadError(error.message, file, number) from error
        rows.append(Row(number, tuple(values.get(names[k] or "", cells[k]) for k in kept), values))
    return Sheet(file, tuple(names[k] or header[k] for k in kept), tuple(rows))


def _lines(text: str, delimiter: str, file: str) -> list[_Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ReadError(f"this is not a CSV file: {error}", file, reader.line_num) from error
    return [(number, cells) for number, cells in lines if any(cells)]


def _names(header: list[str], known: list[str]) -> list[str | None]:
    """The symbol of each column. Case matters only where it tells two symbols, or two columns, apart."""
    spelt = [_spelling(cell) for cell in header]
    found: list[str | None] = []
    for cell in spelt:
        alike = [name for name in known if name.lower() == cell.lower()]
        is_alone = len(alike) == 1 and alike[0] not in spelt
        found.append(cell if cell in known else alike[0] if is_alone else None)
    return found


def _spelling(cell: str) -> str:
    try:
        node = parse(cell) if cell.isidentifier() else None
    except ReadError:
        return cell
    return node.name if isinstance(node, nodes.Name) else cell


def _fitted(cells: list[str], width: int, delimiter: str, file: str, line: int) -> list[str]:
    if any(cells[width:]):
        advice = (
            "put a cell with a comma, such as 0,5, in quotes" if delimiter == "," else "remove the others"
        )
        raise ReadError(f"this row has more cells than the header's {width}: {advice}", file, line)
    return cells[:width] + [""] * (width - len(cells))


def _reading(cell: str, mark: str) -> Decimal | None:
    """The number that the cell is if this is the decimal mark."""
    point, group = re.escape(mark), re.escape(_OTHER[mark])
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d*)"
    found = re.fullmatch(rf"([-+]?{whole}(?:{point}\d*)?(?:[eE][-+]?\d{{1,9}})?) ?(%?)", cell)
    if not found or not _NUMERIC.fullmatch(cell):
        return None
    number = Decimal(found[1].replace(_OTHER[mark], "").replace(mark, "."))
    return context(len(cell)).scaleb(number, -2) if found[2] else number


def _bare(cell: str) -> str:
    return _GROUPING.sub("", cell.replace("−", "-"))


def _marks(cells: list[str], delimiter: str) -> list[str]:
    """The decimal mark, where some number shows it. Otherwise both, and `1,234` is ambiguous."""
    readable = [[mark for mark in _OTHER if _reading(_bare(cell), mark) is not None] for cell in cells]
    shown = sorted({marks[0] for marks in readable if len(marks) == 1})
    is_plain = delimiter == "," and not any("," in cell for cell in cells if _NUMERIC.fullmatch(cell))
    return shown or (["."] if is_plain else [*_OTHER])


def _value(name: str, cell: str, marks: list[str]) -> str:
    """A number in the standard spelling. Anything else is left for the language to read."""
    if not cell:
        raise ReadError(f"the cell for `{name}` is empty: fill it in, or remove the row")
    if not _NUMERIC.fullmatch(_bare(cell)):
        return cell
    readings = [number for mark in marks if (number := _reading(_bare(cell), mark)) is not None]
    if not readings:
        raise ReadError(
            f"`{short(cell)}` in the column `{name}` is not a number with the decimal mark `{marks[0]}`"
        )
    if len({*readings}) > 1:
        advice = "say which is the decimal mark, with --decimal-mark point or --decimal-mark comma"
        raise ReadError(f"`{cell}` in the column `{name}` is {readings[0]} or {readings[1]}: {advice}")
    number = context(len(cell)).normalize(readings[0])
    return f"{number:f}" if abs(number.adjusted()) < 15 else f"{number:e}".replace("e+", "e")


def _require_term(name: str, cell: str, bound: Bound, fixed: Collection[str]) -> None:
    """`n/a` is a quotient in the language, and a missing value in a spreadsheet."""
    if bound.parameters(name) or _NUMERIC.fullmatch(cell):
        return
    with suppress(ReadError):
        names = {part.name for part in nodes.walk(parse(cell)) if isinstance(part, nodes.Name)}
        if names <= {"e", "pi", *known_names(bound), *fixed} and cell.lower() != "n/a":
            return
    raise ReadError(f"`{short(cell)}` in the column `{name}` is not a number: correct it, or remove the row")
