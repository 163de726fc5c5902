"""Which entries go into the notes, and in which order."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from slt_symbolic.errors import Error
from slt_symbolic.syntax import blocks, nodes
from slt_symbolic.tex.library import Item, Library, parts


@dataclass(frozen=True)
class Verdict:
    """What a check found for a block. The layout takes it as given."""

    word: str
    cites: tuple[str, ...] = ()
    finite_spaces: bool = False
    open_lines: frozenset[int] = frozenset()  # Where its undecided steps stand.


@dataclass(frozen=True)
class Choices:
    lemmas: bool = True
    proofs: bool = True
    solutions: bool = False
    title: str | None = None


@dataclass(frozen=True)
class Contents:
    items: Sequence[Item]
    verdicts: Mapping[Item, Verdict] = field(default_factory=dict)


def named(library: Library, references: Sequence[str], choices: Choices) -> list[Item]:
    """The entries of these ids, files and folders; with none, the catalogue."""
    if not references:
        return [item for path in library.catalogue.paths for item in _of_file(library, path, choices)]
    found = []
    for reference in references:
        is_id = "::" in reference or reference in library.catalogue.ids
        if not is_id and os.path.isdir(reference):
            found += [item for path in _files(reference) for item in _of_file(library, path, choices)]
        elif is_id or (reference.isidentifier() and not os.path.exists(reference)):
            found.append(library.find(reference))
        else:
            found += _of_file(library, reference, choices)
    if not found:
        raise Error("nothing to print: these paths hold no entry of a .slt file")
    return list(dict.fromkeys(found))


def _files(folder: str) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != ".")
        yield from (os.path.join(parent, name) for name in sorted(files) if name[0] != "." and _is_slt(name))


def _is_slt(path: str) -> bool:
    return path.lower().endswith(".slt")


def _of_file(library: Library, path: str, choices: Choices) -> list[Item]:
    if os.path.exists(path) and not _is_slt(path):
        raise Error("notes are made from .slt files: name one, or an id of the catalogue", path)
    file = library.file(path)
    if file.errors:
        raise file.errors[0]
    return [item for item in file.items if choices.lemmas or item.kind != "lemma"]


def needs(item: Item, choices: Choices) -> list[Item]:
    """What an item refers to. An exercise without its solution gives none of that away."""
    entry = item.entry
    if isinstance(entry, blocks.Block) and entry.kind == "exercise" and not choices.solutions:
        called = {
            part.name for part in parts(entry.lines, nodes.Node) if isinstance(part, nodes.Call | nodes.Name)
        }
        return [other for name, other in item.refers.items() if name in called]
    return list(item.refers.values())


def with_lemmas(
    items: Sequence[Item], choices: Choices, unnamed: Callable[[Item], Sequence[Item]] = lambda _: ()
) -> list[Item]:
    """Each item, behind all that it needs. `unnamed` gives the lemmas that only a check can tell of."""
    done: dict[Item, None] = {}
    for item in items:
        found = {item: None}
        waiting = [item] if choices.lemmas else []
        while waiting:
            last = waiting.pop()
            fresh = [
                each
                for each in (*needs(last, choices), *unnamed(last))
                if each not in found and each not in done
            ]
            found.update(dict.fromkeys(fresh))
            waiting += fresh
        done.update(dict.fromkeys(sorted(found, key=lambda each: each.serial)))
    return list(done)
