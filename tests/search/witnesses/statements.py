"""The model-labelled claims and theorems, as statements."""

import json
from functools import cache
from pathlib import Path

from slt_symbolic import elaborate
from slt_symbolic.syntax import blocks
from slt_symbolic.syntax.files import read_file

_TESTS = Path(__file__).parents[2]


def claim(text, *given, integers=""):
    return elaborate.claim_statement(text, list(given), integers.split())


def labelled(name, holds):
    """The rows of a claim file that have this label, by their ids."""
    lines = (_TESTS / "data" / name).read_text(encoding="utf-8").splitlines()
    return {
        row["id"]: claim(row["claim"], *row.get("given", []), integers=" ".join(row.get("integers", [])))
        for row in map(json.loads, lines)
        if row["holds"] == holds
    }


@cache
def theorems():
    """The theorems about families and random variables, by their ids."""
    catalogue = {}
    environment = elaborate.Environment(catalogue=catalogue)
    paths = sorted((_TESTS.parent / "proofs").rglob("*.slt"))
    for entry in (entry for path in paths for entry in read_file(path)):
        if isinstance(entry, blocks.Define) and entry.id in ("tuple", "chance", "update"):
            catalogue[entry.id] = elaborate.definition(entry, environment)
    entries = read_file(_TESTS / "data" / "instances" / "theorems.slt")
    return {entry.id: elaborate.heading(entry, environment).statement for entry in entries}
