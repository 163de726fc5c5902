from __future__ import annotations

from slt_symbolic.derivation.results import Result


def explain(result: Result) -> list[str]:
    return []
