"""A process that runs one job after another, reports as it goes, and can be killed at any moment."""

from __future__ import annotations

import importlib
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, TypeAlias

from slt_symbolic.running.jobs import Job, Outcome

if TYPE_CHECKING:
    from slt_symbolic.derivation.results import Limits

Engine: TypeAlias = Callable[[Job, "Limits"], Iterator[Outcome]]


@dataclass(frozen=True)
class Order:
    """A job with its limits, as a worker receives it."""

    job: Job
    seconds: float
    skip: frozenset[int]
    cache: bool


class Report(Enum):
    """The first half of a worker's message."""

    BEGUN = auto()  # Start-up is over, and the job is in hand.
    SEARCHING = auto()  # With the serial number of the search.
    OUTCOME = auto()
    DONE = auto()
    FAILED = auto()  # With the cause: a defect here, or no more memory.


def load_engine() -> Engine:
    """Import all that a search may need, so that none of it counts against a claim."""
    from slt_symbolic.derivation import environment
    from slt_symbolic.running.execution import run

    for module in ("slt_symbolic.search.prover", "slt_symbolic.search.witnesses", "highspy"):
        importlib.import_module(module)
    environment()  # The catalogue's index.
    return run


def _serve(connection: Connection, load: Callable[[], Engine]) -> None:
    # Ctrl-C reaches every process of the terminal. The parent alone answers it, by killing this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from slt_symbolic.derivation.results import Limits

    def started(search: int) -> None:
        connection.send((Report.SEARCHING, search))

    engine = load()
    with suppress(EOFError, OSError):  # The parent has gone.
        while True:
            order: Order = connection.recv()
            connection.send((Report.BEGUN, None))
            try:
                for outcome in engine(order.job, Limits(order.seconds, order.skip, started, order.cache)):
                    connection.send((Report.OUTCOME, outcome))
            except Exception as error:
                connection.send((Report.FAILED, f"{type(error).__name__}: {error}"))
            else:
                connection.send((Report.DONE, None))


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Keep Ctrl-C for later. A process that starts meanwhile never sees it, not even during its imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would release the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Worker:
    """The parent's end of a worker. It is spawned, not forked, so it starts alike on every system."""

    def __init__(self, load: Callable[[], Engine]) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, load), daemon=True)
        self._process.start()
        far_end.close()

    def kill(self) -> int | None:
        """End the process, and give its exit status."""
        self._process.kill()
        self._process.join()
        self.connection.close()
        return self._process.exitcode
