"""The proof search on the model-labelled claims. `benchmarks/verdicts.py` runs all of them at full effort."""

import json
from pathlib import Path

import pytest

from slt_symbolic.derivation import decide_claim
from slt_symbolic.elaborate import claim_statement
from slt_symbolic.kernel.logic import assume
from slt_symbolic.search.prover import prove

FOLDER = Path(__file__).parents[1] / "data" / "claims"


def rows(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def parts(row):
    return row["claim"], row.get("given", []), row.get("integers", [])


class NoLemmas:
    def named(self, name):
        return None

    def automatic(self, heads):
        return ()


def test_nearly_every_step_that_is_seen_at_a_glance_is_proved():
    verdicts = [
        decide_claim(*parts(row)).verdict for row in rows("steps") if row["holds"] and row["level"] == 1
    ]
    assert set(verdicts) <= {"proved", "undecided"}
    assert verdicts.count("proved") >= 58


@pytest.mark.parametrize("name", ["steps", "traps", "errata"])
def test_no_false_claim_is_proved_even_with_no_witness_search_before(name):
    statements = {row["id"]: claim_statement(*parts(row)) for row in rows(name) if not row["holds"]}
    attempts = {
        id: prove(each.claim, list(map(assume, each.givens)), NoLemmas(), work=300)
        for id, each in statements.items()
    }
    assert len(attempts) > 20
    assert [id for id, attempt in attempts.items() if attempt.fact] == []
