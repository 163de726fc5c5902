"""A set piece of math, the style that it is set in, and brackets."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from slt_symbolic.tex.breaking import CLOSE, OPEN
from slt_symbolic.tex.names import Forms

BINDER, IMPLIES, OR, AND, NOT, RELATION, SUM, SIGN, SLASH, PRODUCT, POWER, ATOM = range(12)
FLAT, BRACKETED, TALL = range(3)


@dataclass(frozen=True)
class Piece:
    tex: str  # With the marks of `breaking`.
    level: int = ATOM  # How tightly it holds together.
    size: int = FLAT
    is_open: bool = False  # It ends in an operator, as `\sum_i a_i` does, that would take in a next factor.


@dataclass(frozen=True)
class Style:
    forms: Forms = field(default_factory=dict)
    compact: bool = False  # In a line of text, a fraction or a script.
    script: bool = False
    room: float = math.inf  # The width of a line. Where there is one, brackets must be able to span lines.

    @property
    def inner(self) -> Style:
        return replace(self, compact=True)

    @property
    def raised(self) -> Style:
        return replace(self, compact=True, script=True)

    @property
    def tall(self) -> int:
        """The size of a fraction or a large operator."""
        return BRACKETED if self.compact else TALL


def fenced(inside: Piece, style: Style, left: str = "(", right: str = ")") -> Piece:
    if style.room == math.inf and inside.size == TALL:
        left, right = rf"\left{left}", rf"\right{right}"
    elif style.room < math.inf and inside.size and not style.script:
        size = r"\bigg" if inside.size == TALL else r"\big"
        left, right = f"{size}l{left}", f"{size}r{right}"
    gap = " " * left[-1].isalpha()
    return Piece(f"{left}{gap}{OPEN}{inside.tex}{CLOSE}{gap}{right}", ATOM, max(inside.size, BRACKETED))


def at_least(piece: Piece, level: int, style: Style) -> Piece:
    return piece if piece.level >= level else fenced(piece, style)


def row(level: int, *parts: Piece | str, is_open: bool = False) -> Piece:
    size = max((part.size for part in parts if isinstance(part, Piece)), default=FLAT)
    return Piece("".join(part if isinstance(part, str) else part.tex for part in parts), level, size, is_open)


def joined(level: int, separator: str, pieces: list[Piece]) -> Piece:
    return row(level, *[part for piece in pieces for part in (separator, piece)][1:])
