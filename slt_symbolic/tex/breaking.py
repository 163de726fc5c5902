"""Where a long formula breaks. Set math carries marks for its groups and for the places that may break."""

from __future__ import annotations

import re

from slt_symbolic.tex.widths import width

OPEN, CLOSE = "\x01", "\x02"
AT_WORD, AT_RELATION, AT_SUM, AT_COMMA, AT_PRODUCT = "\x03", "\x04", "\x05", "\x06", "\x07"
_COSTS = {AT_WORD: 0, AT_RELATION: 3, AT_SUM: 7, AT_COMMA: 9, AT_PRODUCT: 13}
_MARKS = re.compile("[\x01-\x07]")
_BREAKS = re.compile("([\x03-\x07])")
_LINE_COST, _DEPTH_COST, _OVERFLOW_COST = 12, 9, 200
INDENT = 2.0


def unmarked(math: str) -> str:
    return re.sub("  +", " ", _MARKS.sub("", math))


def lines(math: str, room: float) -> list[str]:
    """The cheapest way to break it: few lines, of even length, broken outside brackets and at weak signs.

    Lines after the first leave room for `INDENT`.
    """
    if width(unmarked(math)) <= room:
        return [unmarked(math)]
    stretches = _BREAKS.split(math)
    pieces, marks = stretches[::2], [AT_WORD, *stretches[1::2]]
    widths = [width(unmarked(piece)) for piece in pieces]
    depths = [0]
    for piece in pieces:
        depths.append(depths[-1] + piece.count(OPEN) - piece.count(CLOSE))
    best = [(0.0, 0)]
    for end in range(1, len(pieces) + 1):
        choices: list[tuple[float, int]] = []
        length = 0.0
        for start in range(end - 1, -1, -1):
            length += widths[start]
            slack = room - length - (INDENT + (marks[start] == AT_PRODUCT) * 1.3 if start else 0)
            if slack < 0 and choices:
                break
            fit = -slack * _OVERFLOW_COST if slack < 0 else 10 * (slack / room) ** 2
            cost = _LINE_COST + _COSTS[marks[start]] + _DEPTH_COST * depths[start] + fit
            choices.append((best[start][0] + cost, start))
        best.append(min(choices))
    found = []
    end = len(pieces)
    while end:
        start = best[end][1]
        line = unmarked("".join(pieces[start:end])).strip(" ")
        if marks[start] == AT_PRODUCT:
            line = r"\times " + line.removeprefix(r"\cdot ").removeprefix(r"\,")
        found.append(f"{line} " if line.endswith("\\") else line.removeprefix(r"\quad"))
        end = start
    return found[::-1]
