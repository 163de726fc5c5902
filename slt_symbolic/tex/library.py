"""The entries of files as they were written, and what each of their names refers to. Nothing is checked."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from slt_symbolic.errors import Error
from slt_symbolic.syntax import blocks, nodes, read, read_file
from slt_symbolic.syntax.places import nearest, short

_Part = TypeVar("_Part")
_MOST_NESTED_IMPORTS = 50


@dataclass(eq=False)
class File:
    path: str | None
    is_catalogue: bool
    items: list[Item] = field(default_factory=list)
    symbols: dict[str, blocks.Symbol] = field(default_factory=dict)  # Those declared between blocks.
    errors: list[Error] = field(default_factory=list)


@dataclass(eq=False)
class Item:
    """A block, a definition or some prose."""

    entry: blocks.Block | blocks.Define | blocks.Prose
    file: File
    serial: int  # What an item refers to comes before it in this count.
    refers: dict[str, Item]  # The entries that it calls, or names after `by`.

    @property
    def id(self) -> str:
        return "" if isinstance(self.entry, blocks.Prose) else self.entry.id

    @property
    def kind(self) -> str:
        return "definition" if isinstance(self.entry, blocks.Define) else self.entry.kind


def parts(whole: object, kind: type[_Part]) -> Iterator[_Part]:
    """What is of this kind in a piece of a file, outermost and leftmost first."""
    waiting = [whole]
    seeks_nodes = issubclass(kind, nodes.Node)
    while waiting:
        part = waiting.pop()
        if isinstance(part, kind):
            yield part
        elif isinstance(part, str) or (isinstance(part, nodes.Node) and not seeks_nodes):
            continue
        if isinstance(part, nodes.Node | blocks.Written | blocks.Justification):
            waiting += [getattr(part, name) for name in _fields(cast("Hashable", type(part)))]
        elif isinstance(part, tuple):
            waiting += reversed(part)


@cache
def _fields(kind: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind)[::-1] if each.name not in ("place", "text"))


def _mentions(entry: blocks.Entry) -> list[str]:
    """The names that may be other entries. A label, a `let` or a `function` hides an entry."""
    written = list(parts(entry, blocks.Written))
    local = {getattr(part, "label", None) for part in written}
    local |= {part.name for part in written if isinstance(part, blocks.Let | blocks.Shaped)}
    local |= {name.name for part in written if isinstance(part, blocks.Functions) for name in part.names}
    found = [part.name for part in written if isinstance(part, blocks.Use)]
    found += [call.name for call in parts(entry, nodes.Call)]
    return [name for name in dict.fromkeys(found) if name not in local]


class Library:
    """The catalogue, and the files that have been read since."""

    def __init__(self, catalogue: Sequence[Path]) -> None:
        self._chapters = catalogue
        self._files: dict[str, File] = {}
        self._offered: dict[File, dict[str, Item]] = {}  # What an `import` of a file makes visible.
        self._count = 0
        self._depth = 0

    @cached_property
    def catalogue(self) -> dict[str, Item]:
        known: dict[str, Item] = {}
        for path in self._chapters:
            file = self._files[os.path.realpath(path)] = File(str(path), is_catalogue=True)
            opening = re.match(r"# ([^.\n]+)", path.read_text(encoding="utf-8-sig"))
            heading = blocks.Prose(opening[1] if opening else path.stem, "section")
            self._fill(file, (heading, *read_file(path)), known, {})
        return known

    def fresh(self) -> Library:
        """A library that shares this one's catalogue, and reads every other file anew."""
        other = Library(self._chapters)
        other.catalogue = self.catalogue
        other._files = {path: file for path, file in self._files.items() if file.is_catalogue}
        other._count = self._count
        return other

    def file(self, path: str) -> File:
        catalogue = self.catalogue
        real = os.path.realpath(path)
        if real not in self._files:
            entries = read_file(path)
            file = self._files[real] = File(path, is_catalogue=False)
            self._fill(file, entries, self._offered.setdefault(file, {}), catalogue)
        return self._files[real]

    def text(self, text: str) -> File:
        file = File(None, is_catalogue=False)
        self._fill(file, read(text), {}, self.catalogue)
        return file

    def find(self, reference: str) -> Item:
        """What an `ID` or a `FILE::ID` names."""
        path, _, name = reference.rpartition("::")
        file = self.file(path) if path else None
        known = {item.id: item for item in file.items if item.id} if file else self.catalogue
        if name in known:
            return known[name]
        if file and file.errors:
            raise file.errors[0]
        advice = nearest(name, known) or ("" if file else ": `slt list` shows the ids")
        raise Error(
            f"{'this file' if file else 'the catalogue'} has no entry `{short(name)}`{advice}", path or None
        )

    def _fill(
        self, file: File, entries: Sequence[blocks.Entry], own: dict[str, Item], outer: dict[str, Item]
    ) -> None:
        for entry in entries:
            if isinstance(entry, blocks.Broken):
                file.errors.append(entry.error)
            elif isinstance(entry, blocks.Symbol):
                file.symbols[entry.name] = entry
            elif isinstance(entry, blocks.Import):
                own.update(self._imported(file, entry))
            else:
                # A definition without parameters is a bare name, and one of the catalogue never is.
                bare = () if file.is_catalogue else [name.name for name in parts(entry, nodes.Name)]
                refers = {name: own[name] for name in bare if name in own and own[name].kind == "definition"}
                refers |= {
                    name: found for name in _mentions(entry) if (found := own.get(name) or outer.get(name))
                }
                self._count += 1
                file.items.append(Item(entry, file, self._count, refers))
                if not isinstance(entry, blocks.Prose):
                    own[entry.id] = file.items[-1]

    def _imported(self, file: File, line: blocks.Import) -> dict[str, Item]:
        path = Path(file.path or "").parent / line.path
        if self._depth >= _MOST_NESTED_IMPORTS or not os.path.isfile(path):
            file.errors.append(line.place.error(f"cannot import `{short(path)}`: check the path"))
            return {}
        self._depth += 1
        try:
            other = self.file(str(path))
        finally:
            self._depth -= 1
        file.errors += other.errors
        return self._offered.get(other, {})
