"""Runs pdflatex in a folder of its own."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from slt_symbolic.errors import Error

_PACKAGES = "texlive-latex-base texlive-latex-recommended texlive-pictures lmodern"
_INSTALL = f"install TeX Live, MacTeX or MiKTeX (on Debian: apt install {_PACKAGES}), or write a .tex file"
_SECONDS = 300
_MOST_RUNS = 4


@dataclass(frozen=True)
class Compiled:
    pdf: bytes
    log: str

    def overfull(self, points: float = 5.0) -> list[str]:
        """The log's lines about boxes that stick out by more than this."""
        found = re.finditer(r"^Overfull \\[hv]box \(([0-9.]+)pt.*", self.log, re.MULTILINE)
        return [line[0] for line in found if float(line[1]) > points]


def program() -> str:
    if found := shutil.which("pdflatex"):
        return found
    raise Error(f"a PDF needs pdflatex, which was not found: {_INSTALL}")


def compiled(document: str) -> Compiled:
    """It runs again until the cross-references have settled."""
    command = [program(), "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "notes.tex"]
    # A fixed date gives the same bytes, and `p` keeps TeX from files outside its folder and its own tree.
    settings = {"SOURCE_DATE_EPOCH": "0", "openin_any": "p", "openout_any": "p", "max_print_line": "1000"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "notes.tex").write_text(document, encoding="utf-8")
        for number in range(_MOST_RUNS):
            try:
                run = subprocess.run(
                    command,
                    cwd=folder,
                    env=os.environ | settings,
                    input=b"",
                    capture_output=True,
                    timeout=_SECONDS,
                )
            except subprocess.TimeoutExpired as error:
                raise Error(
                    f"pdflatex did not end in {_SECONDS} seconds: write a .tex file, and run it"
                ) from error
            written = folder / "notes.log"
            log = written.read_text(encoding="utf-8", errors="replace") if written.exists() else ""
            if run.returncode or not (folder / "notes.pdf").exists():
                raise Error(_failure(log))
            if number and "Rerun" not in re.sub(r"Rerun checks", "", log):
                break
        return Compiled((folder / "notes.pdf").read_bytes(), log)


def _failure(log: str) -> str:
    if missing := re.search(r"File `(.*?)' not found", log):
        return f"pdflatex lacks {missing[1]}: {_INSTALL}"
    cause = re.search(r"^! (.*)", log, re.MULTILINE)
    line = re.search(r"^l\.\d+ (.*)", log, re.MULTILINE)
    near = f" near `{line[1][-60:]}`" if line else ""
    reason = cause[1].rstrip(".") if cause else "it gave no cause"
    return f"pdflatex stopped{near}: {reason}; check the math in your text and symbols"
