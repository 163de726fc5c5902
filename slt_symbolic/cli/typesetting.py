"""`slt latex` and `slt notes`."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from slt_symbolic.cli import reports, terminal
from slt_symbolic.errors import Error
from slt_symbolic.tex import documents, pdf, single
from slt_symbolic.tex.notation import Notation, read_notation
from slt_symbolic.tex.selection import Choices, Contents

_SUFFIXES = (".tex", ".pdf", ".md")


def latex(options: Namespace) -> int:
    own = read_notation(options.notation, own_macros=True) if options.notation else Notation()
    math = single.of_text(options.expression, own)
    print(json.dumps({"latex": math}) if options.json else math)
    return 0


def notes(options: Namespace) -> int:
    from slt_symbolic.running.notes import checked

    suffix = _suffix(options)
    is_fragment = options.fragment or options.split
    own = read_notation(options.notation, own_macros=is_fragment) if options.notation else Notation()
    choices = Choices(not options.no_lemmas, not options.no_proofs, options.solutions, options.title)
    contents, flaws = checked(options.paths, choices)
    for flaw in flaws:
        print("\n".join(reports.lines(flaw)), file=sys.stderr)
    status = reports.status({flaw.verdict for flaw in flaws})
    if status == 1:
        terminal.note("no notes were written: mend what is refuted or vacuous first")
        return status
    if options.split:
        files = documents.fragments(contents, choices, own)
        os.makedirs(options.output, exist_ok=True)
        _replace({Path(options.output, name): text.encode() for name, text in files.items()}, options)
    elif options.output:
        text = _document(options, suffix, contents, choices, own)
        _replace({Path(options.output): _pdf(text) if suffix == ".pdf" else text.encode()}, options)
    else:
        print(_document(options, suffix, contents, choices, own), end="")
    if flaws:
        terminal.note("warning: what is undecided is marked as such in the notes")
    return status


def _suffix(options: Namespace) -> str:
    """The kind of output. What cannot be written is refused now, before the long check."""
    if options.split:
        if not options.output or os.path.isfile(options.output) or Path(options.output).suffix in _SUFFIXES:
            raise Error("`--split` writes one file an entry: name a folder with `-o`")
        return ".tex"
    output = Path(options.output or "notes.tex")
    suffix = output.suffix.lower()
    if suffix not in _SUFFIXES or (options.output and os.path.isdir(output)):
        raise Error("the output is a file whose name ends in .tex, .pdf or .md", options.output)
    if not os.path.isdir(output.parent):
        raise Error("the folder of this file does not exist: make it first", options.output)
    if (options.fragment and suffix != ".tex") or (options.beamer and suffix == ".md"):
        option = "--fragment" if options.fragment else "--beamer"
        raise Error(f"`{option}` cannot be written as {suffix}: name a .tex file", options.output)
    if options.json and not options.output:
        raise Error("`--json` lists the files that were written: name one with `-o`")
    if suffix == ".pdf":
        pdf.program()
    return suffix


def _document(options: Namespace, suffix: str, contents: Contents, choices: Choices, own: Notation) -> str:
    if suffix == ".md":
        return documents.markdown(contents, choices, own)
    write = (
        documents.slides if options.beamer else documents.fragment if options.fragment else documents.article
    )
    text = write(contents, choices, own)
    if letters := documents.foreign_letters(text):
        shown = terminal.plain(" ".join(letters), 60)
        terminal.note(f"warning: pdflatex has no glyph for {shown}: use lualatex and a font that has them")
    return text


def _pdf(text: str) -> bytes:
    compiled = pdf.compiled(text)
    for line in compiled.overfull():
        terminal.note(f"warning: something is too large for the page: {line}")
    return compiled.pdf


def _replace(files: dict[Path, bytes], options: Namespace) -> None:
    """Each file is written in full beside its place before any is moved there."""
    with ExitStack() as stack:
        moves = []
        for path, content in files.items():
            target = Path(os.path.realpath(path))
            try:
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=target.parent, prefix=".slt-"))
                draft = Path(folder, target.name)
                draft.write_bytes(content)
            except OSError as error:
                raise Error(f"cannot write this file: {error.strerror}", str(path)) from error
            if target.exists() and not target.is_file():
                raise Error("this is not an ordinary file: name another", str(path))
            if target.exists():
                shutil.copymode(target, draft)
            moves.append((draft, target))
        for draft, target in moves:
            draft.replace(target)
    for path in files if options.json else ():
        print(json.dumps({"file": str(path)}))
