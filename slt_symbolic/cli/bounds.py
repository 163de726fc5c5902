"""`slt eval`, `slt solve`, `slt compare` and `slt plot`."""

from __future__ import annotations

import json
import re
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from decimal import Decimal
from typing import TYPE_CHECKING

from slt_symbolic.cli import terminal
from slt_symbolic.derivation.results import HOLDING, Limits
from slt_symbolic.errors import Error
from slt_symbolic.running import lookup
from slt_symbolic.symbolic import marks, minimizing, printed, sheets, tables
from slt_symbolic.symbolic.marks import Bound, with_givens
from slt_symbolic.symbolic.rewriting import free_names
from slt_symbolic.symbolic.settings import setting
from slt_symbolic.syntax import deep_recursion, nodes, parse
from slt_symbolic.syntax.places import short

if TYPE_CHECKING:
    from slt_symbolic.symbolic.comparing import Comparison, Range
    from slt_symbolic.symbolic.solving import Solution

_VALUE = re.compile(r"\s*(\w+)\s*=(?![=>])(.*)", re.DOTALL)
_MARKS = {"point": ".", "comma": ",", None: None}


def _warn(messages: Iterable[str]) -> None:
    for message in dict.fromkeys(messages):
        terminal.note(f"warning: {message}")


def _name(word: str) -> str:
    """In the standard spelling: `δ` is `delta`."""
    node = parse(word, "name")
    if not isinstance(node, nodes.Name):
        raise Error(f"`{short(word)}` is not a name")
    return node.name


def _words(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The expressions and ids, and the values."""
    subjects: list[str] = []
    values: dict[str, str] = {}
    for word in words:
        if not (found := _VALUE.fullmatch(word)):
            subjects.append(word)
        elif (name := _name(found[1])) in values:
            raise Error(f"`{name}` has two values: keep one")
        else:
            values[name] = found[2]
    return subjects, values


def _only(subjects: Sequence[str]) -> str:
    if not subjects:
        raise Error("there are only values: put an expression or a theorem's id before them")
    if len(subjects) > 1:
        advice = "write it as name=value, with no spaces, and put a formula in quotes"
        raise Error(f"`{short(subjects[1])}` is not a value: {advice}")
    return subjects[0]


def _subject(word: str, named: Iterable[str]) -> Bound:
    """A name with no value is an id. A user's own theorem is checked, since its bound may be false."""
    term = None if "::" in word else parse(word, "expression")
    if term is not None and not (isinstance(term, nodes.Name) and free_names(term).keys() - {*named}):
        return marks.of_expression(term)
    theorem = lookup.find(word.strip())
    if term is None and theorem.verdict not in HOLDING:
        _warn([f"`{theorem.id}` is {theorem.verdict}, so this may not be a bound"])
    return marks.of_entry(theorem.entry)


def _bound(word: str, named: Iterable[str], options: Namespace) -> Bound:
    bound = with_givens(_subject(word, named), options.given, _integers(options))
    if options.trivial_at:
        bound = replace(bound, trivial=parse(options.trivial_at, "--trivial-at"))
    return bound


def _integers(options: Namespace) -> list[str]:
    return [_name(name) for names in options.integer for name in names]


def _rounding(options: Namespace, digits: int) -> printed.Rounding:
    return printed.Rounding(options.digits or digits, options.decimals, options.round)


def _print(table: tables.Table, form: str) -> None:
    cells = [tuple(map(terminal.plain, row)) for row in (table.columns, *table.rows)]
    table = replace(table, columns=cells[0], rows=tuple(cells[1:]))
    print(table.latex() if form == "latex" else table.csv() if form == "csv" else table)


@deep_recursion()
def evaluate(options: Namespace) -> int:
    subjects, values = _words(options.words)
    free = _name(options.minimize) if options.minimize else None
    bound = _bound(_only(subjects), [*values, *filter(None, [free])], options)
    if options.rows:
        return _tabulate(bound, values, free, options)
    if options.format or options.decimal_mark:
        raise Error("--format and --decimal-mark are for a table: add --rows FILE")
    chosen = {}
    if free:
        best = minimizing.minimum(bound, free, values)
        chosen[free] = best.at
        _warn(best.warnings)
    here = setting(bound, {**values, **chosen})
    here.require_values()
    _warn(here.require_givens())
    result = printed.printed(here, _rounding(options, 15))
    if options.json:
        print(json.dumps({**asdict(result), **({"at": chosen} if chosen else {})}))
    else:
        print("\n".join([result.rounded, *[f"  at {name} = {value}" for name, value in chosen.items()]]))
    _warn([printed.says_nothing(bound)] * result.trivial)
    return 0


def _tabulate(bound: Bound, values: dict[str, str], free: str | None, options: Namespace) -> int:
    sheet = sheets.sheet(options.rows, bound, values, _MARKS[options.decimal_mark])
    table = tables.table(bound, sheet, values, _rounding(options, 6), free)
    if options.json:
        for cells, result in zip(table.rows, table.results, strict=True):
            print(json.dumps({**asdict(result), "row": dict(zip(table.columns[:-1], cells, strict=False))}))
    else:
        _print(table, options.format)
    _warn([*table.warnings, *(minimizing.cautions(bound, free) if free else [])])
    return 0


@deep_recursion()
def solve(options: Namespace) -> int:
    from slt_symbolic.symbolic import solving

    subjects, values = _words(options.words)
    bound = _subject(_only(subjects), ())
    if bound.form:
        question = solving.of_bound(bound, options.given, _integers(options))
    else:
        question = solving.of_relation(parse(subjects[0], "relation"), options.given, _integers(options))
    found = solving.solve(
        question, _name(options.name), values, options.digits or 15, Limits(options.seconds)
    )
    if options.json:
        record = asdict(found)
        print(json.dumps({"for": record.pop("name"), **record}))
    else:
        print("\n".join(map(terminal.plain, _answer(found))))
    return 0 if found.verdict == "proved" else 3


def _answer(found: Solution) -> list[str]:
    if found.value is None:
        return [f"undecided: {found}", *[f"  {note}" for note in found.notes]]
    lines = []
    if found.decimal and found.decimal != found.value:
        lines.append(f"so {found.name} {found.relation} {found.decimal}")
    if found.verdict == "proved":
        lines.append(f"proved to give {found.claim}")
    lines += [f"given {', '.join(found.given)}"] if found.given else []
    lines += [f"not at {found.name} = {found.fails_at}"] if found.fails_at else []
    return [str(found), *[f"  {line}" for line in (*lines, *found.notes)]]


def _range(word: str, count: int) -> Range:
    from slt_symbolic.symbolic.comparing import Range

    found = _VALUE.fullmatch(word)
    ends = found[2].split("..") if found else []
    if not found or len(ends) != 2:
        raise Error(f"`{short(word)}` is not a range: write it as --over n=10..10000")
    settings = [setting(marks.of_expression(parse(end, "--over")), {}) for end in ends]
    start, stop = [Decimal(printed.printed(here, printed.Rounding()).value) for here in settings]
    if not start < stop or max(abs(start.adjusted()), abs(stop.adjusted())) > 300:
        raise Error(f"the range `{short(word)}` must rise, with ends between 1e-300 and 1e300 in size")
    return Range(_name(found[1]), start, stop, count)


def _compared(options: Namespace, rounding: printed.Rounding) -> Comparison:
    from slt_symbolic.symbolic import comparing

    subjects, values = _words(options.words)
    over = _range(options.over, options.points)
    _only(subjects[:1])
    bounds = [_bound(word, [*values, over.name], options) for word in dict.fromkeys(subjects)]
    names = [bound.name for bound in bounds]
    words = zip(bounds, dict.fromkeys(subjects), strict=True)
    bounds = [replace(bound, name=word) if names.count(bound.name) > 1 else bound for bound, word in words]
    comparison = comparing.compare(bounds, over, values, rounding)
    _warn(comparison.warnings)
    return comparison


@deep_recursion()
def compare(options: Namespace) -> int:
    comparison = _compared(options, _rounding(options, 4))
    remarks = [f"{curve.name}: {', '.join(curve.useful)}" for curve in comparison.curves if curve.useful]
    if options.json:
        for k, point in enumerate(comparison.points):
            results = {curve.name: curve.results[k] for curve in comparison.curves}
            bounds = {name: result and asdict(result) for name, result in results.items()}
            at = {comparison.over.name: printed.text(point)}
            print(json.dumps({"at": at, "bounds": bounds, "tightest": comparison.tightest[k]}))
    else:
        _print(comparison.table(), options.format)
    is_plain = not options.json and options.format in (None, "text")
    for remark in remarks:
        (print if is_plain else terminal.note)(terminal.plain(remark))
    return 0


@deep_recursion()
def plot(options: Namespace) -> int:
    from slt_symbolic.symbolic import plots

    plots.require_format(options.output)
    plots.draw(_compared(options, printed.Rounding(6)), options.output)
    print(json.dumps({"file": options.output}) if options.json else terminal.plain(options.output))
    return 0
