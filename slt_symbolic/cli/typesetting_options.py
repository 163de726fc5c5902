"""The options of `slt latex` and `slt notes`."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Callable


def add(
    command: Callable[[str, str, tuple[str, str], str], ArgumentParser], formula: Callable[[str], str]
) -> None:
    example = 'slt latex "sqrt(log(2/delta)/(2*n))"'
    latex = command("latex", "print one formula as LaTeX", ("typesetting", "latex"), example)
    latex.add_argument(
        "expression", type=formula, metavar="EXPR|ID", help="an id or FILE::ID gives its claim"
    )

    example = "slt notes hoeffding massart -o notes.pdf"
    notes = command(
        "notes", "write lecture notes, slides or a problem sheet", ("typesetting", "notes"), example
    )
    notes.add_argument(
        "paths", nargs="*", metavar="ID|PATH", help="ids, FILE::ID, files, folders; with none, the catalogue"
    )
    notes.add_argument(
        "-o", "--output", metavar="FILE", help="a .tex, .pdf or .md file (default: print LaTeX)"
    )
    shapes = notes.add_mutually_exclusive_group()
    shapes.add_argument("--beamer", action="store_true", help="slides")
    shapes.add_argument("--fragment", action="store_true", help="no preamble, for \\input")
    shapes.add_argument(
        "--split", action="store_true", help="one fragment an entry, in the folder named by -o"
    )
    notes.add_argument(
        "--no-lemmas", action="store_true", help="leave out lemmas, and all that was not named"
    )
    notes.add_argument("--no-proofs", action="store_true", help="statements only")
    notes.add_argument("--solutions", action="store_true", help="print the solutions of exercises")
    notes.add_argument("--title", metavar="TEXT", help="the title of the document")
    for each in (latex, notes):
        each.add_argument(
            "--notation", metavar="FILE", help='your own symbols, in lines such as: symbol n latex "m"'
        )
