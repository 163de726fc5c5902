"""Runs jobs for the Python API: here, or on the caller's executor. Only work budgets stop a search."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future

from slt_symbolic.running.execution import run_whole
from slt_symbolic.running.jobs import EndOfPath, Item, Job, Outcome

_AHEAD = 4096  # Enough jobs in flight for a cluster, and few enough to hold.


def run_here(items: Iterable[Item]) -> Iterator[Outcome | EndOfPath]:
    for item in items:
        yield from run_whole(item) if isinstance(item, Job) else [item]


def run_on(executor: Executor, items: Iterable[Item]) -> Iterator[Outcome | EndOfPath]:
    """The outcomes in the order of the jobs, whichever ends first."""
    pending: deque[tuple[Item, Future[list[Outcome]] | None]] = deque()

    def oldest() -> Iterator[Outcome | EndOfPath]:
        item, future = pending.popleft()
        if future:
            yield from future.result()
        elif not isinstance(item, Job):
            yield item

    try:
        for item in items:
            pending.append((item, executor.submit(run_whole, item) if isinstance(item, Job) else None))
            if len(pending) >= _AHEAD:
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        for _, future in pending:
            if future:
                future.cancel()
