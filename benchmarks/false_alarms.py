"""What `assert_claim` makes of the model-labelled claims in tests/data/claims.

The exit status is 1 if it raises on a true claim.
"""

from __future__ import annotations

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

from slt_symbolic.testing import assert_claim

CLAIMS = Path(__file__).resolve().parents[1] / "tests" / "data" / "claims"


def raises(row: dict[str, Any]) -> bool:
    try:
        assert_claim(row["claim"], given=row.get("given", ()), integers=row.get("integers", ()))
    except AssertionError:
        return True
    return False


def main() -> int:
    warnings.simplefilter("ignore")  # Some true claims have givens that no point meets.
    status = 0
    for name in ("steps.jsonl", "traps.jsonl"):
        rows = [json.loads(line) for line in (CLAIMS / name).read_text(encoding="utf-8").splitlines()]
        for holds, outcome in ((False, "false claims caught"), (True, "false alarms on true claims")):
            start = time.process_time()
            raised = {row["id"]: raises(row) for row in rows if row["holds"] == holds}
            seconds = (time.process_time() - start) / len(raised)
            wrong = [id for id, alarm in raised.items() if alarm == holds]
            counts = f"{sum(raised.values())} of {len(raised)}"
            print(f"{name}: {outcome}: {counts}, {seconds:.2f} s each", *wrong, flush=True)
            status |= holds and bool(wrong)
    return status


if __name__ == "__main__":
    sys.exit(main())
