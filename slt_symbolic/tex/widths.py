"""How wide TeX will set some math, in ems, from the metrics of Computer Modern. TeX is not run."""

from __future__ import annotations

from functools import lru_cache
from string import ascii_letters

from slt_symbolic.tex import commands

_ITALIC = (
    "53 43 43 52 47 60 51 58 35 47 55 32 88 60 48 50 48 48 47 36 57 52 74 57 53 51 "
    "75 81 79 86 80 78 79 91 52 65 92 68 108 91 79 78 79 77 67 72 79 81 108 91 80 75"
)
_WIDTHS = {
    **{letter: int(size) / 100 for letter, size in zip(ascii_letters, _ITALIC.split(), strict=True)},
    **dict.fromkeys("()[]", 0.39),
    **dict.fromkeys([".", "|", "!", "'", r"\lvert", r"\rvert", r"\;", r"\:"], 0.28),
    **dict.fromkeys([" ", r"\!", r"\left", r"\right", r"\displaystyle", r"\limits", r"\nolimits"], 0.0),
    **{",": 0.45, r"\,": 0.17, "\\ ": 0.33, r"\quad": 1.0, r"\qquad": 2.0, r"\dots": 1.34, r"\colon": 0.73},
    **{r"\iff": 3.0, r"\implies": 2.8, r"\mapsto": 1.56, r"\cdot": 0.73, r"\infty": 1.0},
    **{rf"\big{side}": 0.08 for side in "lr"},
    **{rf"\bigg{side}": 0.33 for side in "lr"},
}
_SCRIPT = 0.78


@lru_cache(maxsize=4096)
def width(math: str, *, display: bool = True) -> float:
    return _row(commands.TOKEN.findall(math)[::-1], 0 if display else 1)


def _row(tokens: list[str], style: int, upright: bool = False) -> float:
    """Up to the closing brace. The next token is the last. The styles are display, text and script."""
    total = 0.0
    while tokens and tokens[-1] != "}":
        has_limits = style == 0 and tokens[-1] in (r"\sum", r"\prod", r"\max", r"\min")
        base = _atom(tokens, style, upright)
        scripts = 0.0
        while len(tokens) > 1 and tokens[-1] in "^_":
            tokens.pop()
            scripts = max(scripts, _SCRIPT * _atom(tokens, 2) + 0.05)
        total += max(base, scripts + 0.17) if has_limits else base + scripts
    del tokens[-1:]
    return total


def _atom(tokens: list[str], style: int, upright: bool = False) -> float:
    token = tokens.pop() if tokens else " "
    name = token[1:]
    if token == "{":
        return _row(tokens, style, upright)
    if name in ("frac", "binom", "tfrac", "dfrac"):
        inner = min(style + 1, 2)
        widest = max(_atom(tokens, inner), _atom(tokens, inner)) * (_SCRIPT if style else 1)
        return widest + (1.5 if name == "binom" else 0.24)
    if name in commands.FONTS or name in commands.ACCENTS:
        extra = 0.2 if name == "operatorname" else 0.0
        return extra + _atom(tokens, style, name in commands.UPRIGHT)
    if name == "sqrt":
        return 1.0 + _atom(tokens, style)
    if name in commands.OPERATORS:
        return 0.52 * len(name) + 0.25
    if name in commands.LARGE:
        return 1.75 if style == 0 else 1.3
    if upright and not name:
        return 0.75 if token.isupper() else 0.34 if token in " ijlftr.,()" else 0.8 if token in "mw" else 0.52
    if token in _WIDTHS:
        return _WIDTHS[token]
    if token in "=<>+-" or name in commands.RELATIONS or name in commands.BINARY:
        return 0.78 if style == 2 else 1.23 if token in "+-" else 1.34
    return 0.62 if name else 0.5
