"""The pytest plugin: each block of a `.slt` file is a test. Only such a file makes it import anything."""

from __future__ import annotations

from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".slt":
        return None
    from slt_symbolic.testing.collection import DerivationFile

    return DerivationFile.from_parent(parent, path=file_path)
