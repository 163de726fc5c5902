"""The options of `slt eval`, `slt solve`, `slt compare` and `slt plot`."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import Any

COMMANDS = ("eval", "solve", "compare", "plot")


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(word: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", word) or not least <= int(word) <= most:
            raise argparse.ArgumentTypeError(f"write a whole number from {least} to {most}")
        return int(word)

    return read


def add(
    command: Callable[..., argparse.ArgumentParser],
    formula: Callable[[str], str],
    names: Callable[[str], list[str]],
    seconds: Callable[[str], float],
) -> None:
    """`command` makes a subcommand, and the others read an argument of their kind."""
    summary = "print a certified value of an expression, or of a theorem's bound"
    evaluate = command("eval", summary, ("bounds", "evaluate"), "slt eval massart r=3 n=10 N=8")
    summary = "find the sample size or the radius at which a bound is small enough"
    example = "slt solve finite_class --for n N=1000 c=1 eps=0.05 delta=0.01"
    solve = command("solve", summary, ("bounds", "solve"), example)
    example = 'finite_class "N/(4*n*eps^2)" --over n=10..1e5 N=2 c=1 eps=0.1'
    summary = "tabulate bounds over a range, and say which is tightest"
    compare = command("compare", summary, ("bounds", "compare"), f"slt compare {example}")
    plot = command(
        "plot", "draw bounds over a range", ("bounds", "plot"), f"slt plot {example} -o bounds.pdf"
    )

    def option(parsers: list[argparse.ArgumentParser], *flags: str, **settings: Any) -> None:
        for parser in parsers:
            parser.add_argument(*flags, **settings)

    every, ranged, printing = [evaluate, solve, compare, plot], [compare, plot], [evaluate, compare]
    for parsers, what in (([evaluate], "EXPR|ID"), ([solve], "RELATION|ID"), (ranged, "EXPR|ID...")):
        meaning = "a formula, an id or FILE::ID; then the values, as n=100 or eps=[0.3,0.4]"
        option(parsers, "words", nargs="+", type=formula, metavar=f"{what} name=value", help=meaning)
    option([solve], "--for", dest="name", required=True, metavar="NAME", help="the name to solve for")
    option(ranged, "--over", required=True, metavar="n=A..B", help="the name to vary, and its range")
    option([plot], "-o", "--output", required=True, metavar="FILE", help="a .png, .pdf or .svg file")
    for parser, count in ((compare, 9), (plot, 120)):
        meaning = f"how many points of the range (default {count})"
        option([parser], "--points", type=_whole(2, 2000), default=count, metavar="K", help=meaning)
    option([evaluate], "--rows", metavar="FILE", help="a CSV file with a column for each name: print a table")
    meaning = "of the CSV file, where its numbers do not show it"
    option([evaluate], "--decimal-mark", choices=("point", "comma"), help=meaning)
    option([evaluate], "--minimize", "--minimise", metavar="NAME", help="choose the best value of this name")
    digits = _whole(1, 10_000)
    option([solve], "--digits", type=digits, metavar="D", help="significant digits (default 15)")
    for parser in printing:
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--digits", type=digits, metavar="D", help="significant digits")
        either.add_argument("--decimals", type=_whole(0, 1000), metavar="K", help="places after the point")
    meaning = "by default a bound is rounded to the side on which it stays true"
    option(printing, "--round", choices=("up", "down", "nearest"), help=meaning)
    option(printing, "--format", choices=("text", "csv", "latex"), help="of the table")
    meaning = "the value from which the bound says nothing, such as 2^n"
    option([evaluate, *ranged], "--trivial-at", type=formula, metavar="EXPR", help=meaning)
    meaning = "a further condition; repeat it for more"
    option(every, "--given", type=formula, action="append", default=[], metavar="G", help=meaning)
    meaning = "these names are integers"
    option(
        every, "--integer", "--integers", type=names, action="append", default=[], metavar="n,d", help=meaning
    )
    meaning = "stop each proof after S seconds (default 5)"
    option([solve], "--seconds", type=seconds, default=5.0, metavar="S", help=meaning)
