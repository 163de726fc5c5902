"""A written proof as prose and aligned chains."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from slt_symbolic.syntax import blocks, nodes
from slt_symbolic.syntax.nodes import Node
from slt_symbolic.syntax.places import Place
from slt_symbolic.tex import chains, statements
from slt_symbolic.tex.library import parts
from slt_symbolic.tex.markup import END, Latex, Markup
from slt_symbolic.tex.voice import Voice, listed

_Mention = Callable[[Markup], str]
_OUTER = "outer-claim"  # No author's label has a hyphen.
_OPENINGS = ("We have", "Next,", "Moreover,", "Also,")


@dataclass
class Argument:
    """Writes one block. It numbers the labelled formulas that a later step names."""

    block: blocks.Block
    voice: Voice
    label: str
    numbers: Iterator[int]
    mention: Callable[[str, Markup], str]  # Of another entry.
    open_lines: frozenset[int]
    is_shown: bool
    _known: dict[str, _Mention] = field(default_factory=dict)
    _labels: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._named = {use.name for use in parts(self.block.proof, blocks.Use)} if self.is_shown else set()
        self._named.add(_OUTER)

    def hypothesis(self, given: blocks.Given) -> str:
        earlier = self._known.get(given.label or "")
        words = self._formula(given.formula, given.label)
        if earlier and given.label:  # The items of one line share its label.
            latest = self._known[given.label]
            self._known[given.label] = lambda markup: f"{earlier(markup)}, {latest(markup)}"
        return words

    def proof(self) -> str:
        proof = self.block.proof or ()
        match proof[-1:]:
            case (blocks.Have(formula=formula),) if formula not in (
                self.block.claim.formula,
                nodes.Name("false"),
            ):
                return f"{self._items(proof).rstrip()} The result follows."
        return self._items(proof)

    def _number(self, name: str | None) -> tuple[str | None, int]:
        if name is None or name not in self._named:
            return None, 0
        label, copy = f"{self.label}:{name}", 1
        while label in self._labels:
            copy += 1
            label = f"{self.label}:{name}:{copy}"
        self._labels.add(label)
        number = next(self.numbers)
        self._known[name] = lambda markup: markup.equation(label, number)
        return label, number

    def _formula(self, node: Node, name: str | None = None) -> str:
        label, number = self._number(name)
        return self.voice.display(node, label, number) if label else self.voice.phrase(node)

    def _reasons(self, why: blocks.Justification, place: Place, markup: Markup) -> list[str]:
        voice = replace(self.voice, markup=markup)
        uses = [
            self._known[name](markup) if name in self._known else self.mention(name, markup)
            for name in dict.fromkeys(use.name for use in why.uses)
        ]
        found = [markup.bold("undecided")] if place.line in self.open_lines else []
        found += [voice.words(why.reason, place)] if why.reason else []
        found += [f"by {' and '.join(filter(None, [', '.join(uses[:-1]), uses[-1]]))}"] if uses else []
        return found + ([f"taken on trust: {voice.words(why.trusted, place)}"] if why.trusted else [])

    def _aside(self, why: blocks.Justification, place: Place) -> str:
        """The reasons, to stand behind a formula."""
        reasons = self._reasons(why, place, self.voice.markup)
        is_clause = len(reasons) == 1 and why.uses
        return "" if not reasons else f" {reasons[0]}" if is_clause else f" ({'; '.join(reasons)})"

    def _asserted(
        self, opening: str, node: Node, name: str | None, why: blocks.Justification, place: Place
    ) -> str:
        """Behind a display the reasons would dangle, so there they come first."""
        aside = self._aside(why, place)
        formula = self._formula(node, name)
        if END not in formula or not aside:
            is_clause = formula.endswith((" is defined", " is an integer")) or formula.startswith("either")
            opening = "Note that" if opening == "We have" and is_clause else opening
            comma = "," * (is_clause and aside.startswith(" by"))  # Not "is defined by Lemma 1".
            return f"{opening} {formula}{comma}{aside}."
        if aside.startswith(" by"):
            return f"By{aside[3:]},{formula}." if opening in _OPENINGS else f"{opening},{aside},{formula}."
        return f"{opening.rstrip(',')}{aside}{',' * opening.endswith(',')} {formula}."

    def _chain(self, chain: blocks.Chain, name: str | None = None) -> str:
        markup = self.voice.markup
        reasons = [
            "; ".join(self._reasons(link.justification, link.place, markup.in_math)) for link in chain.links
        ]
        doubted = [link.place.line in self.open_lines for link in chain.links]
        label, number = self._number(name)
        has_margin = isinstance(markup, Latex) and not label
        rows = chains.rows(chain, reasons, doubted, self.voice, markup.room - (5 if label else 2), has_margin)
        return markup.display(rows, label, number)

    def _items(self, proof: blocks.Proof) -> str:
        outer = dict(self._known)
        sentences: list[str] = []
        facts = 0
        for is_let, group in groupby(proof, lambda item: isinstance(item, blocks.Let)):
            items = list(group)
            if is_let:
                lets = [item for item in items if isinstance(item, blocks.Let)]
                sentences.append(statements.abbreviations(lets, self.voice))
                continue
            for item in items:
                opening = _OPENINGS[facts and 1 + (facts - 1) % 3]
                if isinstance(item, blocks.Chain) and item is proof[-1] and sentences:
                    opening = "Therefore" if facts else "Then"
                sentences.append(self._item(item, opening))
                facts += isinstance(item, blocks.Have | blocks.Chain | blocks.Obtain)
        self._known = outer
        return " ".join(sentences).replace("\n\n ", "\n\n").strip(" ")

    def _item(self, item: blocks.Item, opening: str) -> str:
        voice = self.voice
        match item:
            case blocks.Chain():
                return f"{opening}{self._chain(item)}."
            case blocks.Have(name, blocks.Chain() as chain):
                return f"{opening}{self._chain(chain, name)}."
            case blocks.Have(_, nodes.Name("false"), why, None):
                return f"This is a contradiction{self._aside(why, item.place)}."
            case blocks.Have(name, Node() as formula, why, None):
                return self._asserted(opening, formula, name, why, item.place)
            case blocks.Have(name, Node() as formula, why, proof):
                # With a claim inside it, only a number can say which of the two has been proved.
                if name not in self._named and any(each.proof for each in parts(proof, blocks.Have)):
                    name = _OUTER
                claim = self._asserted("We claim that", formula, name, why, item.place)
                proved = self._known[name](voice.markup) if name and name in self._named else "the claim"
                return f"\n\n{claim} {self._items(proof or ()).strip()} This proves {proved}.\n\n"
            case blocks.Fix(binders):
                return f"Fix {voice.binders(binders)}."
            case blocks.FixOutcome(names):
                of = f" of {listed([voice.inline(name) for name in names])}" if names else ""
                return f"Fix an outcome{of} that has positive probability."
            case blocks.Assume(name, formula):
                return f"Assume that {self._formula(formula, name)}."
            case blocks.Obtain(binders, name, formula, why):
                aside = self._aside(why, item.place)
                there = f"there {'are' if binders[1:] else 'is'} {voice.binders(binders)} such that"
                if aside.startswith(" by"):
                    return f"By{aside[3:]}, {there} {self._formula(formula, name)}."
                return f"T{there[1:]} {self._formula(formula, name)}{aside}."
            case blocks.Take(values):
                return f"As the witness take {listed([voice.phrase(value) for value in values])}."
            case blocks.Suffices(formula, why):
                return f"It suffices to show that {voice.phrase(formula)}{self._aside(why, item.place)}."
            case blocks.Cases(cases):
                return self._cases(cases)
            case blocks.Induction():
                return self._induction(item)
            case blocks.Conclude(why):
                return f"The result follows{self._aside(why, item.place)}."
            case blocks.Prose(words):
                return voice.prose(words, item.place)
        raise TypeError(f"{type(item).__name__} is not an item of a proof")

    def _cases(self, cases: tuple[blocks.Case, ...]) -> str:
        if not any(case.proof for case in cases):
            each = "; ".join(self.voice.phrase(case.formula) for case in cases)
            return f"Check each of these cases directly: {each}."
        done = ["We distinguish cases."]
        for count, case in enumerate(cases, 1):
            if case.label:
                self._known[case.label] = lambda _: "the assumption of this case"
            heading = f"{self.voice.markup.emphasised(f'Case {count}:')} {self.voice.phrase(case.formula)}."
            done.append(f"{heading} {self._items(case.proof).lstrip() or 'This is a direct check.'}")
        return "\n\n".join(done)

    def _induction(self, induction: blocks.Induction) -> str:
        voice = self.voice
        variable = voice.inline(induction.variable)
        start = voice.inline(nodes.Comparison((induction.variable, induction.start), ("==",)))
        following = voice.inline(nodes.Sum((induction.variable, nodes.Number("1")), ("+",)))
        general = listed([voice.inline(name) for name in induction.generalising])
        opening = f"We use induction on {variable}" + (f", for all {general} at once" if general else "")
        if not induction.base and not induction.step:
            return f"{opening}, starting at {start}."
        base = self._items(induction.base).lstrip()
        self._known["hypothesis"] = lambda _: "induction"
        step = self._items(induction.step).lstrip() or "This is a direct check."
        step = f"{voice.markup.emphasised('Step')} from {variable} to {following}. {step}"
        if not base:
            return f"{opening}. The case {start} is a direct check.\n\n{step}"
        return f"{opening}.\n\n{voice.markup.emphasised('Base:')} {start}. {base}\n\n{step}"
