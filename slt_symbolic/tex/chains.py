"""A chain of steps as aligned rows, with the reasons beside them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from slt_symbolic.syntax import blocks
from slt_symbolic.tex import breaking, pieces, text
from slt_symbolic.tex.formulas import RELATIONS, typeset
from slt_symbolic.tex.markup import STOP
from slt_symbolic.tex.voice import Voice, continued
from slt_symbolic.tex.widths import width

_GAP = 2.5  # Before a reason.


def _length(reason: str) -> float:
    """The width of some marked-up words."""
    shown = re.sub(r"\\sltref\{[^}]*\}\{[^}]*\}", "", re.sub(r"\\(eq)?ref\{[^}]*\}", "(000)", reason))
    return sum(
        width(part, display=False) if is_math else 0.48 * len(re.sub(r"\\[a-z]+|[{}]", "", part))
        for part, is_math in text.parts(shown)
    )


def _wrapped(reason: str, room: float) -> list[str]:
    """Broken at the spaces that stand outside math and braces."""
    words = [""]
    depth, in_math = 0, False
    for token in re.findall(r"\\.|.", reason):
        depth += (token == "{") - (token == "}")
        in_math ^= token == "$"
        if token == " " and not depth and not in_math:
            words.append("")
        else:
            words[-1] += token
    found = words[:1]
    for word in words[1:]:
        longer = f"{found[-1]} {word}"
        found[-1:] = [longer] if _length(longer) <= room else [found[-1], word]
    return found


def rows(
    chain: blocks.Chain,
    reasons: Sequence[str],
    doubted: Sequence[bool],
    voice: Voice,
    room: float,
    has_margin: bool,
) -> list[str]:
    """The first term stands to the left of the signs, if that costs no break; else on a row of its own.

    Reasons that do not fit into one column go to the right margin, where that is free.
    """
    level = pieces.OR if chain.links[0].relation in ("=>", "<=>") else pieces.SUM
    first = typeset(chain.first, voice.style, level).tex
    signs = [RELATIONS[link.relation] for link in chain.links]
    signs = [
        rf"\overset{{?}}{{{sign}}}" if doubt else sign for sign, doubt in zip(signs, doubted, strict=True)
    ]
    sides = [
        f"{sign} {typeset(link.right, voice.style, level).tex}"
        for sign, link in zip(signs, chain.links, strict=True)
    ]
    left = width(breaking.unmarked(first))
    widths = [width(breaking.unmarked(side)) for side in sides]
    notes = [_length(reason) + _GAP if reason else 0 for reason in reasons]
    needed = max(side + note for side, note in zip(widths, notes, strict=True))
    is_beside = left <= 4 or left + needed <= room or (left + max(widths) <= room and needed + 1 > room)
    indent = "&" if is_beside else r"&\quad "
    room -= left if is_beside else 1
    top = [] if is_beside else breaking.lines(first, room)
    done = [(r"&\qquad " if position else "&") + continued(line) for position, line in enumerate(top)]
    widest = max([*widths, 0 if is_beside else left - 1])
    has_column = widest + max(notes) <= room
    for position, (side, reason) in enumerate(zip(sides, reasons, strict=True)):
        opening, *rest = breaking.lines(side, room)
        start = f"{breaking.unmarked(first)} " if is_beside and not position else ""
        done += [f"{start}{indent}{opening}", *[rf"{indent}\qquad {continued(line)}" for line in rest]]
        done[-1] += STOP * (position == len(sides) - 1)
        last = width(rest[-1]) + breaking.INDENT if rest else width(opening)
        if reason and has_column:
            done[-1] += rf" && \text{{{reason}}}"
        elif reason and has_margin and notes[position] <= room:
            done[-1] += rf" \tag*{{{reason}}}"
        elif reason and last + notes[position] <= room:
            done[-1] += rf" \qquad \text{{{reason}}}"
        elif reason:
            done += [rf"{indent}\qquad \text{{{line}}}" for line in _wrapped(reason, room - 3)]
    return done
