"""Sets the words and formulas of one entry: inline or displayed, with its own symbols."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from slt_symbolic.syntax import nodes
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import Place
from slt_symbolic.tex import breaking, commands, names, pieces, text
from slt_symbolic.tex.formulas import typeset
from slt_symbolic.tex.markup import STOP, Markup
from slt_symbolic.tex.widths import width

_NUMBER = 3.5  # The room that an equation's number takes.


def listed(phrases: Sequence[str], word: str = "and") -> str:
    """`a, b and c`. A comma sets off the last one where the phrases have words of their own."""
    if len(phrases) < 2:
        return "".join(phrases)
    is_wordy = any(STOP in phrase or " " in re.sub(r"\$[^$]*\$", "", phrase) for phrase in phrases[:-1])
    comma = "," if is_wordy and (len(phrases) > 2 or STOP not in phrases[0]) else ""
    return f"{', '.join(phrases[:-1])}{comma} {word} {phrases[-1]}"


def paragraphs(words: str) -> list[str]:
    return re.split(r"\n\s*\n", words.strip())


@dataclass(frozen=True)
class Voice:
    markup: Markup
    forms: names.Forms
    changes: Mapping[str, str]  # For the math in prose.

    @property
    def style(self) -> pieces.Style:
        return pieces.Style(self.forms, room=self.markup.room)

    def words(self, words: str, place: Place) -> str:
        """An author's words, as one paragraph."""
        return "".join(
            self.markup.math(names.renamed(commands.checked(_with_dots(part), place), self.changes))
            if is_math
            else self.markup.escaped(part)
            for part, is_math in text.parts(words)
        ).strip()

    def prose(self, words: str, place: Place) -> str:
        return "\n\n".join(self.words(paragraph, place) for paragraph in paragraphs(words))

    def compact(self, node: Node) -> str:
        # TeX breaks a line of text at signs only, so whatever it cannot break must be short.
        style = replace(self.style, compact=True, room=self.markup.room / 2)
        math = typeset(node, style).tex
        is_long = width(breaking.unmarked(math), display=False) > style.room
        return breaking.unmarked(math.replace(breaking.AT_COMMA, r"\allowbreak " * is_long))

    def inline(self, node: Node) -> str:
        return self.markup.math(self.compact(node))

    def name(self, name: str) -> str:
        return self.inline(nodes.Name(name))

    def is_short(self, node: Node) -> bool:
        """Whether it is read with ease in a line of text."""
        math = self.compact(node)
        tall = len(re.findall(r"\\(?:frac|sum|prod|int|binom)(?![a-z])", math))
        has_choice = r"\text{ if }" in math
        return not has_choice and width(math, display=False) + 4 * tall <= 0.55 * self.markup.room

    def phrase(self, node: Node) -> str:
        """A formula in a sentence: its logic in words, and displayed if it is long."""
        match node:
            case nodes.For(body, binders) | nodes.Quantified("forall", binders, body) if not _binds(body):
                if (
                    isinstance(body, nodes.Connective)
                    and body.operator == "=>"
                    and self.is_short(body.operands[0])
                ):
                    condition, conclusion = body.operands
                    if not _binds(conclusion) and not _binds(condition):
                        those = f"{self.binders(binders)} with {self.phrase(condition)}"
                        return f"{self.phrase(conclusion)} for all {those}"
                elif self.is_short(body):
                    return f"{self.phrase(body)} for all {self.binders(binders)}"
            case nodes.Connective("and" | "or" as word, operands) if self.is_short(node):
                if not any(_binds(each) or isinstance(each, nodes.Connective) for each in operands):
                    return ("either " * (word == "or")) + listed(
                        [self.inline(each) for each in operands], word
                    )
            case nodes.Call("defined", (argument,)):
                return f"{self.phrase(argument)} is defined"
            case nodes.Call("integer", (argument,)):
                return f"{self.phrase(argument)} is an integer"
        return self.inline(node) if self.is_short(node) else self.display(node)

    def binders(self, binders: Sequence[nodes.Binder]) -> str:
        return listed([self.inline(binder) for binder in binders])

    def display(self, node: Node, label: str | None = None, number: int = 0) -> str:
        room = self.markup.room - 1 - (2 * _NUMBER if label else 0)
        first, *rest = breaking.lines(typeset(_behind(node), self.style).tex, room)
        rows = [f"&{first}", *[rf"&\qquad {continued(line)}" for line in rest]] if rest else [first]
        return self.markup.display([*rows[:-1], rows[-1] + STOP], label, number)


def continued(line: str) -> str:
    """A sign at the start of a line keeps the space that it has between two terms."""
    return f"{{}}{line}" if line.startswith(("+", "-", r"\times")) else line


def _with_dots(math: str) -> str:
    """A range that is written as in a claim, `$1..n$`."""
    return re.sub(r"^(\w+)\.\.(\w+)$", r"\\{\1, \\dots, \2\\}", math)


def _binds(node: Node) -> bool:
    return any(isinstance(part, nodes.Quantified | nodes.For) for part in nodes.walk(node))


def _behind(node: Node) -> Node:
    """A display has its `forall` behind it, in words."""
    if isinstance(node, nodes.Quantified) and node.quantifier == "forall" and not _binds(node.body):
        return nodes.For(node.body, node.binders)
    return node
