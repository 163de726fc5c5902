"""`slt test`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import Counter
from dataclasses import asdict

from slt_symbolic.cli import terminal
from slt_symbolic.errors import Error
from slt_symbolic.testing import statements
from slt_symbolic.testing.trying import Report, try_statement

_VERDICTS = ("passed", "failed", "untested")


def test(options: Namespace) -> int:
    named = (each for word in options.paths for each in statements.named(word))
    verdicts: Counter[str] = Counter()
    errors = 0
    for heading in named if options.paths else statements.catalogue():
        if isinstance(heading, Error):
            errors += 1
            terminal.complain(heading)
            continue
        report = try_statement(heading, options.examples, options.seed)
        verdicts[report.verdict] += 1
        print(json.dumps({**asdict(report), "seed": options.seed}) if options.json else _lines(report))
    if verdicts and not options.json:
        outcomes = ", ".join(f"{verdicts[word]} {word}" for word in _VERDICTS if verdicts[word])
        print(f"{_counted(verdicts.total(), 'statement')}: {outcomes} (seed {options.seed})")
    return 2 if errors else 1 if verdicts["failed"] else 3 if verdicts["untested"] else 0


def _lines(report: Report) -> str:
    heading = f"{terminal.verdict(report.verdict)} {terminal.plain(report.id, 300)}"
    if report.verdict == "passed":
        heading += f": {_counted(report.examples, 'example')}, {report.nontrivial} non-trivial"
        heading += "" if report.ratio is None else f", tightest ratio {report.ratio:.3g}"
    else:
        heading = terminal.place(report.file, report.line) + heading
    return "\n".join([heading, *[f"  {terminal.plain(note, 2000)}" for note in report.notes if note]])


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
