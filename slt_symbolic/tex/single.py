"""One formula or one entry by itself: for `latex`, and for a notebook."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from slt_symbolic.errors import Error
from slt_symbolic.syntax import blocks, nodes, parse
from slt_symbolic.tex import documents, formulas, notation, statements
from slt_symbolic.tex.library import Item, Library, built_in
from slt_symbolic.tex.markup import Markdown
from slt_symbolic.tex.notation import Notation
from slt_symbolic.tex.selection import Choices, Contents, Verdict

if TYPE_CHECKING:
    from slt_symbolic.derivation.results import Result, Theorem


def of_term(term: nodes.Node, own: Notation) -> str:
    """A function of the catalogue has its usual form."""
    called = [part.name for part in nodes.walk(term) if isinstance(part, nodes.Call)]
    forms = dict(own.forms)
    for name in called:
        item = None if name in formulas.FUNCTIONS else built_in().get(name)
        if item and (form := notation.function_form(item, own)):
            forms[f"{name}("] = form
    return formulas.latex(term, forms)


def of_item(item: Item, own: Notation) -> str:
    """A block's claim, or what a definition says."""
    entry = item.entry
    if isinstance(entry, blocks.Block):
        return formulas.latex(entry.claim.formula, notation.forms(item, own))
    if isinstance(entry, blocks.Define):
        return formulas.latex(statements.defining(entry), notation.forms(item, own))
    raise Error("prose has no formula")


def of_text(text: str, own: Notation) -> str:
    """An id of the catalogue, a `FILE::ID`, or else a formula."""
    if "::" in text:
        return of_item(Library().find(text), own)
    if re.fullmatch(r"\w{2,}", text) and text in built_in().ids:
        return of_item(Library().find(text), own)
    return of_term(parse(text), own)


def item_of(theorem: Theorem) -> Item:
    """Its file gives the symbols, unless that has changed since the theorem was read."""
    library = Library()
    if theorem.file and os.path.isfile(theorem.file):
        for item in library.file(theorem.file).items:
            if item.entry == theorem.entry.block:
                return item
    return library.text(theorem.text).items[0]


def term_display(term: nodes.Node) -> str:
    return rf"$\displaystyle {of_term(term, Notation())}$"


def theorem_markdown(theorem: Theorem) -> str:
    item = item_of(theorem)
    contents = Contents([item], {item: Verdict(theorem.verdict, theorem.cites, theorem.finite_spaces)})
    return documents.markdown(contents, Choices(proofs=False), Notation(), is_whole=False)


def result_markdown(result: Result) -> str:
    markup = Markdown(40.0)

    def shown(text: str) -> str:
        with suppress(Error):  # A step such as "the remaining goal" is no formula.
            return markup.math(of_term(parse(text), Notation()))
        return markup.escaped(text)

    name = f" {result.kind} {markup.escaped(result.id)}:" if result.id and result.kind != "step" else ""
    lines = [f"**{result.verdict}**{name} {shown(result.claim)}"]
    if result.witness:
        lines.append("at " + ", ".join(shown(f"{key} == {value}") for key, value in result.witness.items()))
    if result.sides:
        lines[-1] += markup.escaped(f": left {result.sides[0]}, right {result.sides[1]}")
    lines += [f"{shown(result.undefined)} is undefined"] if result.undefined else []
    lines += [markup.escaped(f"rests on {', '.join(result.cites)}")] if result.cites else []
    lines += map(markup.escaped, (*result.notes, *[f"warning: {each}" for each in result.warnings]))
    return "  \n".join(lines)


def cell_markdown(outcomes: Iterable[Result | Error]) -> str:
    """A list item for each step, block and error."""
    markup = Markdown(40.0)
    items = []
    for outcome in outcomes:
        words = (
            f"**error** {markup.escaped(outcome.message)}"
            if isinstance(outcome, Error)
            else result_markdown(outcome).replace("\n", "\n  ")
        )
        items.append(f"- line {outcome.line}: {words}" if outcome.line else f"- {words}")
    return "\n".join(items) or "This cell holds nothing to check."
