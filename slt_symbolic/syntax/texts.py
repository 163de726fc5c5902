"""From a path to the text of a `.slt` file."""

from __future__ import annotations

import os
from pathlib import Path

from slt_symbolic.errors import ReadError

MOST_BYTES = 10_000_000
TOO_LARGE = "this file is larger than 10 MB: split it, and use `import`"


def read_text(path: str | Path) -> str:
    file = str(path)
    if not os.path.isfile(path):
        raise ReadError("this is not a file" if os.path.exists(path) else "there is no such file", file)
    try:
        with open(path, "rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise ReadError(f"cannot read this file: {error.strerror}", file) from error
    if len(content) > MOST_BYTES:
        raise ReadError(TOO_LARGE, file)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ReadError("this file is not UTF-8: save it again with that encoding", file, line) from error
