import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from slt_symbolic.cli import main


@pytest.fixture
def printed(tmp_path):
    """Gives the text of a PDF. A test that asks for this needs TeX."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        stop = pytest.fail if os.environ.get("SLT_REQUIRE_TEX") else pytest.skip
        stop("pdflatex and pdftotext are not installed: .ci/run names the packages")

    def read(pdf):
        (tmp_path / "read.pdf").write_bytes(pdf)
        run = subprocess.run(["pdftotext", tmp_path / "read.pdf", "-"], capture_output=True, check=True)
        return " ".join(run.stdout.decode().split())

    return read


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, after writing `a.slt` there."""
    monkeypatch.chdir(tmp_path)

    def command(*words, text=None):
        if text is not None:
            (tmp_path / "a.slt").write_text(text, encoding="utf-8")
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command
