"""Verdicts and times of `slt check` on the model-labelled claims in tests/data/claims.

Times are ratios to `python -c "import sympy"`, measured in the same run, so they carry over between machines.
The exit status is 1 if any verdict is wrong.
"""

from __future__ import annotations

import argparse
import json
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

CLAIMS = Path(__file__).resolve().parents[1] / "tests" / "data" / "claims"
SLT = [sys.executable, "-m", "slt_symbolic"]
Row = dict[str, Any]


def timed(command: list[str]) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return time.perf_counter() - start, run


def usual_seconds(command: list[str]) -> float:
    runs = [timed(command) for _ in range(5)]
    for _, run in runs:
        run.check_returncode()
    return statistics.median(seconds for seconds, _ in runs)


def is_wrong(row: Row, verdict: str) -> bool:
    """Contradictory givens make a claim true, so `vacuous` is wrong only on a false one."""
    return verdict == "refuted" if row["holds"] else verdict in ("proved", "derived", "vacuous")


def share(rows: list[Row], verdicts: dict[str, str], wanted: str) -> str:
    return f"{sum(verdicts[row['id']] == wanted for row in rows)} of {len(rows)}"


def table(rows: list[Row], verdicts: dict[str, str]) -> dict[str, str]:
    """The counts of one file, by their headings."""
    true = [row for row in rows if row["holds"]]
    false = [row for row in rows if not row["holds"]]
    counts = {"proved": share(true, verdicts, "proved")}
    for level in sorted({row["level"] for row in true}):
        counts[f"  level {level}"] = share([row for row in true if row["level"] == level], verdicts, "proved")
    counts["refuted"] = share(false, verdicts, "refuted")
    lists = {
        "wrong verdicts": [row for row in rows if is_wrong(row, verdicts[row["id"]])],
        "vacuous": [row for row in rows if verdicts[row["id"]] == "vacuous"],
        "undecided, true": [row for row in true if verdicts[row["id"]] == "undecided"],
        "undecided, false": [row for row in false if verdicts[row["id"]] == "undecided"],
    }
    for heading, listed in lists.items():
        counts[heading] = " ".join([str(len(listed)), *[row["id"] for row in listed]])
    return counts


def report(file: Path, options: list[str], unit: float) -> bool:
    """Print the figures of one file, and say whether no verdict was wrong."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]
    seconds, run = timed([*SLT, "check", "--json", *options, str(file)])
    results = [json.loads(line) for line in run.stdout.splitlines()]
    if len(results) != len(rows):
        sys.exit(f"{file.name}: {len(results)} results for {len(rows)} rows\n{run.stderr}")
    verdicts = {result["id"]: result["verdict"] for result in results}
    figures = table(rows, verdicts)
    figures["stopped by clock"] = str(sum(result["timed_out"] for result in results))
    if decided := [result["seconds"] for result in results if result["verdict"] != "undecided"]:
        figures["median decided"] = f"{statistics.median(decided) / unit:.3f} imports"
    figures["slowest claim"] = f"{max(result['seconds'] for result in results) / unit:.1f} imports"
    figures["whole file"] = f"{seconds / unit:.1f} imports"
    print(f"\n{file.name}")
    for heading, figure in figures.items():
        print(f"  {heading:18}{figure}")
    return not any(is_wrong(row, verdicts[row["id"]]) for row in rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = [CLAIMS / f"{name}.jsonl" for name in ("steps", "traps", "errata")]
    parser.add_argument("files", nargs="*", type=Path, default=defaults, help="rows with id, holds and level")
    parser.add_argument("--seconds", default="5")
    parser.add_argument("-j", default="1")
    options = parser.parse_args()
    unit = usual_seconds([sys.executable, "-c", "import sympy"])
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    print(f'1 import = python -c "import sympy" = {unit:.3f} s')
    for words in (["--help"], ["prove", "x <= x^2", "--given", "x >= 1"]):
        print(f"slt {words[0]}: {usual_seconds([*SLT, *words]) / unit:.2f} imports")
    are_right = [
        report(file, ["--seconds", options.seconds, "-j", options.j], unit) for file in options.files
    ]
    return 0 if all(are_right) else 1


if __name__ == "__main__":
    sys.exit(main())
