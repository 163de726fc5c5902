"""The grammar of proofs."""

from __future__ import annotations

from dataclasses import replace

from slt_symbolic.syntax import blocks, nodes
from slt_symbolic.syntax.blocks import Justification
from slt_symbolic.syntax.cursor import Cursor
from slt_symbolic.syntax.declarations import label, let, name, since, value
from slt_symbolic.syntax.expressions import (
    UNEQUAL_IN_CHAIN,
    binders,
    disjunction,
    expression,
    separated,
    term,
)
from slt_symbolic.syntax.lines import ARROWS, LINKS, is_keyword
from slt_symbolic.syntax.places import nearest, short

_Stops = tuple[str, ...]  # Which of `case`, `base` and `step` end the items at hand.
_ITEMS = ("have", "let", "fix", "assume", "obtain", "take", "suffices", "case", "induction", "by", "qed")


def _at_keyword(cursor: Cursor) -> bool:
    return is_keyword(cursor.token, cursor.ahead(1))


def _at_justification(cursor: Cursor) -> bool:
    return cursor.token.kind == "string" or (cursor.token.text in ("by", "trusted") and _at_keyword(cursor))


def _at_stop(cursor: Cursor, stops: _Stops) -> bool:
    word, following = cursor.token.text, cursor.ahead(1)
    if word in stops and word != "case":
        return following.kind in ("newline", "string") or following.text in ("by", "trusted")
    return cursor.token.kind == "end" or (word in (*stops, "qed") and _at_keyword(cursor))


def items(cursor: Cursor, stops: _Stops = ()) -> blocks.Proof:
    """The items up to `qed`, the end of the block, or one of the stops."""
    found = []
    while not _at_stop(cursor, stops):
        found.append(_item(cursor, stops))
    return tuple(found)


def _item(cursor: Cursor, stops: _Stops) -> blocks.Item:
    start = cursor.position
    if _at_justification(cursor):
        reasons = Justification()
        while _at_justification(cursor):
            reasons = _justification(cursor, reasons)
        item = since(cursor, start, blocks.Conclude(reasons))
        if not _at_stop(cursor, stops):
            raise item.place.error("a justification on its own ends a proof: move it behind its step")
        return item
    if not _at_keyword(cursor):
        return _chain(cursor, stops)
    if cursor.at("case"):
        cases = []
        while cursor.at("case") and _at_keyword(cursor):
            cases.append(_case(cursor, stops))
        return blocks.Cases(tuple(cases), place=cases[0].place, text=cases[0].text)
    match cursor.advance().text:
        case "have":
            return _have(cursor, start, stops)
        case "induction":
            return _induction(cursor, start, stops)
        case "obtain":
            bound = binders(cursor)
            cursor.expect("with", "obtain k in 1..n with a[k] > 0")
            word = label(cursor)
            obtain = since(cursor, start, blocks.Obtain(bound, word, expression(cursor), Justification()))
            return replace(obtain, justification=_behind(cursor, stops))
        case "suffices":
            suffices = since(cursor, start + 1, blocks.Suffices(expression(cursor), Justification()))
            return replace(suffices, justification=_behind(cursor, stops))
        case keyword:
            plain = since(cursor, start, _plain(cursor, keyword, start))
            cursor.end_line()
            return plain


def _plain(cursor: Cursor, keyword: str, start: int) -> blocks.Item:
    match keyword:
        case "let":
            return let(cursor)
        case "text":
            return blocks.Prose(cursor.string("the text"))
        case "fix" if cursor.at("outcome") and cursor.ahead(1).text not in ("in", ","):
            cursor.advance()
            return blocks.FixOutcome(() if cursor.at_line_end else separated(cursor, name))
        case "fix":
            return blocks.Fix(binders(cursor))
        case "assume":
            return blocks.Assume(label(cursor), expression(cursor))
        case "take":
            return blocks.Take(separated(cursor, expression))
    advice = "only `have` opens an inner proof" if keyword == "proof" else "move it above `proof`"
    raise cursor.tokens[start].place.error(f"`{keyword}` cannot stand here in a proof: {advice}")


def _justification(cursor: Cursor, found: Justification) -> Justification:
    """What is left of this line, added to what was found."""
    while True:
        if cursor.token.kind == "string":
            reason = cursor.advance().prose
            found = replace(found, reason=f"{found.reason} {reason}" if found.reason else reason)
        elif cursor.take("by"):
            found = replace(found, uses=found.uses + separated(cursor, _use))
        elif cursor.take("trusted"):
            place = cursor.token.place
            found = replace(found, trusted=cursor.string("why this is trusted"))
            if not found.trusted:
                raise place.error('say why this is trusted, as in `trusted "by volumes"`')
        elif found != Justification() and not cursor.at_line_end:
            raise cursor.unexpected("a comma, or the end of the line (put a reason in double quotes)")
        else:
            cursor.end_line()
            return found


def _use(cursor: Cursor) -> blocks.Use:
    start = cursor.position
    word = cursor.name("the name of a theorem, a label or a definition")
    values: tuple[blocks.Value, ...] = ()
    if cursor.at("("):
        opener = cursor.advance()
        values = separated(cursor, value)
        cursor.close(opener)
    return since(cursor, start, blocks.Use(word, values))


def _behind(cursor: Cursor, stops: _Stops) -> Justification:
    """A step's justification. It runs on over further lines, except one that ends the proof."""
    found = _justification(cursor, Justification())
    while _at_justification(cursor):
        before = cursor.position
        longer = _justification(cursor, found)
        if _at_stop(cursor, stops):
            cursor.position = before
            break
        found = longer
    return found


def _chain(cursor: Cursor, stops: _Stops) -> blocks.Chain:
    start = cursor.position
    if cursor.token.text in LINKS:
        raise cursor.token.place.error(
            "this link has nothing to its left: put the chain's first term above it"
        )
    first = disjunction(cursor)
    if not _at_arrow(cursor):
        cursor.position = start
        first = term(cursor)
    left = cursor.written(start)
    if cursor.at_line_end:
        cursor.advance()
    of_formulas = cursor.token.text in ARROWS
    links: list[blocks.Link] = []
    while cursor.token.text in LINKS:
        line = []
        while cursor.token.text in LINKS:
            link, left = _link(cursor, left, of_formulas)
            line.append(link)
        if cursor.token.text in ("for", "and", "or", "in"):
            raise cursor.token.place.error("this is a formula, not a chain: put `have` before it")
        reasons = _behind(cursor, stops)
        links += [replace(link, justification=reasons) for link in line]
    if not links:
        word = cursor.tokens[start]
        advice = (
            nearest(word.text, _ITEMS) or ": follow it by a link such as `<= ...`, or put `have` before it"
        )
        raise word.place.error(f"`{short(left)}` is not a step{advice}")
    text = cursor.written(start)
    return blocks.Chain(first, tuple(links), place=cursor.tokens[start].place, text=text)


def _at_arrow(cursor: Cursor) -> bool:
    return cursor.ahead(cursor.at_line_end).text in ARROWS


def _link(cursor: Cursor, left: str, of_formulas: bool) -> tuple[blocks.Link, str]:
    """A link, and the text of its right side."""
    relation = cursor.advance()
    if relation.text == "!=":
        raise relation.place.error(UNEQUAL_IN_CHAIN)
    if (relation.text in ARROWS) != of_formulas:
        advice = "a chain links either terms by relations, or formulas by `=>` and `<=>`"
        raise relation.place.error(f"`{relation.typed}` does not fit this chain: {advice}")
    start = cursor.position
    right = disjunction(cursor) if of_formulas else term(cursor)
    written = cursor.written(start)
    text = f"{left} {relation.typed} {written}"
    return blocks.Link(relation.text, right, Justification(), place=relation.place, text=text), written


def _have(cursor: Cursor, start: int, stops: _Stops) -> blocks.Have:
    word = label(cursor)
    begin = cursor.position
    have = since(cursor, begin, blocks.Have(word, expression(cursor), Justification(), None))
    have = replace(have, place=cursor.tokens[start].place)
    if not cursor.at("proof"):
        have = replace(have, justification=_behind(cursor, stops))
    if cursor.token.text in LINKS:
        cursor.position = begin
        chain = _chain(cursor, stops)
        return blocks.Have(word, chain, Justification(), None, place=have.place, text=chain.text)
    if not cursor.at("proof"):
        return have
    opener = cursor.advance()
    if have.justification.uses or have.justification.trusted:
        raise opener.place.error("this step has both a justification and a proof: keep one")
    cursor.end_line()
    with cursor.nested():
        proof = items(cursor)
    if not cursor.take("qed"):
        raise opener.place.error("this `proof` is never closed: add `qed`")
    cursor.end_line()
    return replace(have, proof=proof)


def _case(cursor: Cursor, stops: _Stops) -> blocks.Case:
    start = cursor.position
    cursor.advance()
    case = since(cursor, start, blocks.Case(label(cursor), expression(cursor), ()))
    return replace(case, proof=_section(cursor, (*stops, "case")))


def _section(cursor: Cursor, stops: _Stops) -> blocks.Proof:
    """The items under `case A`, `base` or `step`. A justification may follow on that line."""
    if not _at_justification(cursor):
        cursor.end_line()
    with cursor.nested():
        return items(cursor, stops)


def _induction(cursor: Cursor, start: int, stops: _Stops) -> blocks.Induction:
    variable = name(cursor)
    cursor.expect("from", "induction n from 0")
    first = term(cursor)
    general: tuple[nodes.Name, ...] = ()
    if cursor.take("generalising") or cursor.take("generalizing"):
        general = separated(cursor, name)
    induction = since(cursor, start, blocks.Induction(variable, first, general, (), ()))
    cursor.end_line()
    inner = (*stops, "base", "step")
    if _at_stop(cursor, inner) and cursor.take("base"):
        induction = replace(induction, base=_section(cursor, inner))
    if _at_stop(cursor, inner) and cursor.take("step"):
        induction = replace(induction, step=_section(cursor, inner))
    if not _at_stop(cursor, stops):
        raise cursor.unexpected("`base`, then `step`, each once and on its own line")
    return induction
