"""Users' words as LaTeX or Markdown that prints them as typed. Only `$...$` is math."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from slt_symbolic.tex.commands import sign

# As in "from $5 to $10", a dollar sign with a space on its inner side alone opens or closes nothing.
_MATH = re.compile(
    r"\$\$([^$]+)\$\$|(?<!\\)\$((?![\s$])(?:\\.|[^$\\])+(?<!\s)|\s[^$]*[^\s$]\s+)\$(?!\d)", re.DOTALL
)
_ESCAPES = {
    **{letter: f"\\{letter}" for letter in "%&#_{}$"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    **{"[": "{[}", "]": "{]}", '"': "''", "“": "``", "”": "''", "‘": "`", "’": "'", "\xa0": "~"},
    **{"–": "--", "—": "---", "…": r"\dots{}", "§": r"\S{}", "°": r"\textdegree{}", "€": r"\texteuro{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "æ": r"\ae{}"},
    **{"Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "„": ",,"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        "`'^~=u.\"rHvdck",
        strict=True,
    )
)


def parts(words: str) -> Iterator[tuple[str, bool]]:
    """The stretches of text and of math, each with whether it is math."""
    position = 0
    for found in _MATH.finditer(words):
        yield words[position : found.start()], False
        yield found[1] or found[2], True
        position = found.end()
    yield words[position:], False


def printable(words: str) -> str:
    spaced = re.sub(r"[^\S\xa0]+", " ", unicodedata.normalize("NFC", words))
    return "".join(letter for letter in spaced if letter.isprintable() or letter == "\xa0")


def for_latex(words: str) -> str:
    """A letter that LaTeX has no command for stays as it is."""
    escaped = "".join(map(_letter, re.sub(r'(^|[ (])"(?=\w)', r"\1“", printable(words))))
    # An address would not fit on a line.
    escaped = re.sub(r"\S*:/\S{30,}", lambda found: found[0].replace("/", r"/\allowbreak{}"), escaped)
    return escaped if "--" not in words else re.sub("-(?=-)", "-{}", escaped)


def _letter(letter: str) -> str:
    if letter in _ESCAPES or letter.isascii():
        return _ESCAPES.get(letter, letter)
    if math := sign(letter):
        return rf"\ensuremath{{{math}}}"
    kind, _, code = unicodedata.decomposition(letter).partition(" ")
    if kind in ("<super>", "<sub>") and re.fullmatch("003[0-9]", code):
        return rf"\text{kind[1:-1]}script{{{code[-1]}}}"
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not (base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks)):
        return letter
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base


def for_markdown(words: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>#|~^$&{}]", r"\\\g<0>", printable(words))
    return re.sub(r"^(\d*)([-+=.)])(?= \w|[-=])", r"\1\\\2", escaped) if words[:1] not in ".)" else escaped
