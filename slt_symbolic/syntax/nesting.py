"""How deep input may be, and room on the stack to walk it."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

DEEPEST = 200
TOO_DEEP = f"this is nested more than {DEEPEST} deep: name an inner part with `let`"
_FRAMES = 20_000


class _Limit:
    """The interpreter has one recursion limit for all threads, so the last to leave restores it."""

    lock = threading.Lock()
    users = 0
    before = 0


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raise the recursion limit far enough for any accepted input. Also a decorator: `@deep_recursion()`."""
    with _Limit.lock:
        if not _Limit.users:
            _Limit.before = sys.getrecursionlimit()
            sys.setrecursionlimit(max(_Limit.before, _FRAMES))
        _Limit.users += 1
    try:
        yield
    finally:
        with _Limit.lock:
            _Limit.users -= 1
            if not _Limit.users:
                sys.setrecursionlimit(_Limit.before)
