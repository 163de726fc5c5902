"""Text as tokens. What cannot be read becomes an `error` token, so that the rest of a file still can be."""

from __future__ import annotations

import inspect
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from slt_symbolic.syntax.nesting import DEEPEST, TOO_DEEP
from slt_symbolic.syntax.places import Place, short

MOST_DIGITS = 10_000


class Token(NamedTuple):
    kind: str  # number, name, symbol, superscript, string, newline, error or end.
    text: str  # The standard spelling; of an error, its message.
    typed: str
    spaced: bool  # Whether white space comes before it.
    place: Place

    @property
    def prose(self) -> str:
        """What a string says. There are no escapes, so LaTeX stays as typed."""
        return inspect.cleandoc(self.typed[3:-3]).strip() if self.typed[:3] == '"""' else self.typed[1:-1]


def _greek_name(letter: str) -> str:
    words = unicodedata.name(unicodedata.normalize("NFKC", letter)).split()
    name = words[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if "CAPITAL" in words else {"epsilon": "eps", "lambda": "lam"}.get(name, name)


_GREEK = "αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩϵϑϕϱµ\u2126"
_LETTERS = str.maketrans({letter: _greek_name(letter) for letter in _GREEK})
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SPELLINGS = {
    **{"**": "^", "=": "==", "≠": "!=", "÷": "/", "⇒": "=>", "⟹": "=>", "⇔": "<=>", "⟺": "<=>", "↦": "->"},
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("·×⋅∗", "*"),
    "∼": "~",
}
_WORDS = {"∞": "inf", "∈": "in", "∀": "forall", "∃": "exists", "∧": "and", "∨": "or", "¬": "not"}
_WAYS_OUT = {
    "!": "write factorial(n) for n!, and `not` to negate",
    "|": "write abs(x) for |x|, and `or` between formulas",
    "&": "write `and`",
    "√": "write sqrt(x)",
    "∑": "write sum(term, i, lo, hi)",
    "∏": "write prod(term, i, lo, hi)",
    "∫": "write integral(term, x, lo, hi)",
    "%": "write 5/100 for 5%, and a - b*floor(a/b) for a remainder",
    ";": "separate items by commas or lines",
    "→": "write `=>` for an implication, `->` for a function",
    "=<": "write `<=`",
    "<>": "write `!=`",
    **dict.fromkeys(["...", "…"], "write a range with two dots, as in 1..n"),
    **dict.fromkeys("'′’‘", "names have no primes (write x2 or x_new), and text stands in double quotes"),
    **dict.fromkeys("\\$", "this is not LaTeX: write sqrt(x), a/b, eps"),
    **dict.fromkeys("{}", "group with round brackets, and index with square ones"),
    **dict.fromkeys(['"', '"""', "“", "”", "„"], "text needs a quote at each end"),
    "\0": "save the file as UTF-8",
    "\x1b": "remove the terminal's colour codes",
}
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|[\ufeff\u200b\u2060])+|\#[^\n]*)
    |(?P<newline>\n)
    |(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<name>(?:[A-Za-z]+|[{_GREEK}])(?:[0-9][A-Za-z0-9]*)?(?:_[{_GREEK}]?[A-Za-z0-9]*)*[₀-₉]*)
    |(?P<string>\"\"\"(?s:.*?)\"\"\"|"(?!"")[^"\n]*"|[“„][^“”\n]*[”“])
    |(?P<superscript>⁻?[⁰¹²³⁴-⁹]+)
    |(?P<mistake>=<|<>|\.\.\.|\"\"\")
    |(?P<symbol><=>|<=|>=|==|!=|=>|->|\.\.|\*\*|[-+*/^<>()\[\],:~{"".join(_SPELLINGS)}{"".join(_WORDS)}])
    |(?P<other>.)""",
    re.VERBOSE,
)


def tokens(text: str, file: str | None = None, first_line: int = 1) -> Iterator[Token]:
    """The tokens of a text, closed by one of the kind `end`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    row = line_start = position = brackets = 0
    spaced = False
    while found := _TOKEN.match(text, position):
        typed = found.group()
        position = found.end()
        if found.lastgroup == "space":
            spaced = True
            continue
        place = Place(file, first_line + row, found.start() - line_start + 1, lines[row])
        kind, standard = _standard(found.lastgroup or "", typed)
        brackets += (typed in "([") - (typed in ")]")
        if brackets > DEEPEST:
            kind, standard = "error", TOO_DEEP
            position = line_start + len(lines[row])
        yield Token(kind, standard, typed, spaced, place)
        spaced = kind == "newline"
        if "\n" in typed:
            row += typed.count("\n")
            line_start = found.start() + typed.rindex("\n") + 1
            brackets = 0
    yield Token("end", "", "", True, Place(file, first_line + row, len(lines[row]) + 1, lines[row]))


def _standard(kind: str, typed: str) -> tuple[str, str]:
    match kind:
        case "name" if not typed.isascii():
            marked = re.sub("_?([₀-₉]+)", r"_\1", typed)
            return kind, marked.translate(_SUBSCRIPTS).translate(_LETTERS)
        case "symbol":
            return ("name", _WORDS[typed]) if typed in _WORDS else (kind, _SPELLINGS.get(typed, typed))
        case "number":
            return _number(kind, typed.replace("−", "-"))
        case "superscript":
            return _number(kind, typed.translate(_SUPERSCRIPTS))
        case "mistake" | "other":
            shown = f"`{typed}`" if typed.isascii() and typed.isprintable() else _described(typed)
            way_out = _WAYS_OUT.get(typed, "names are made of a-z, A-Z, Greek letters, digits and `_`")
            return "error", f"cannot read {shown}: {way_out}"
    return kind, typed


def _described(letter: str) -> str:
    return f"the character U+{ord(letter):04X} {unicodedata.name(letter, '').lower()}".strip()


def _number(kind: str, text: str) -> tuple[str, str]:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MOST_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > MOST_DIGITS:
        return "error", f"the number {short(text)} has more than {MOST_DIGITS} digits: write it as a power"
    # `.5` and `5.` would run into the dots of a range.
    return kind, ("0" + text if text[0] == "." else text).removesuffix(".")
