"""Every error that a user can cause."""

from __future__ import annotations


class Error(Exception):
    """Bad input or usage, with its place where there is one."""

    def __init__(
        self, message: str, file: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class ReadError(Error):
    """Text that is not in the language."""
