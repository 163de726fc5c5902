"""Where a piece of text stands, and the wording of errors about it."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from slt_symbolic.errors import ReadError

_QUOTED = 60


class Place(NamedTuple):
    """Lines and columns count from 1. A node that was built, not read, has none."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    whole_line: str = ""

    def __repr__(self) -> str:
        return f"Place({self.file!r}, {self.line}, {self.column})"

    def error(self, message: str) -> ReadError:
        """An error here, which quotes a short part of the line."""
        start = max(0, (self.column or 1) - _QUOTED // 2)
        quote = ("..." if start else "") + short(self.whole_line[start : start + _QUOTED + 1]).strip()
        return ReadError(f"{message} (in `{quote}`)" if quote else message, self.file, self.line, self.column)


NOWHERE = Place()


def short(text: object) -> str:
    """At most a few words of a text, safe to print on one line."""
    whole = str(text)
    shown = "".join(letter if letter.isprintable() else " " for letter in whole[:_QUOTED])
    return shown + "..." if len(whole) > _QUOTED else shown


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message that suggests the known name most like this one, if any is."""
    spellings = {each.lower(): each for each in sorted(known)}
    matches = get_close_matches(name[:_QUOTED].lower(), spellings, n=1)
    return f"; did you mean `{spellings[matches[0]]}`?" if matches else ""
