"""The command as a process: start-up, signals, pipes and terminals."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

SLT = [sys.executable, "-m", "slt_symbolic"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="it needs process groups or a pseudo-terminal")


@pytest.fixture
def many_rows(tmp_path):
    file = tmp_path / "many.jsonl"
    file.write_text('{"claim": "x < x + 1"}\n' * 100_000)
    return file


def test_help_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *SLT[1:], "--help"], text=True, check=True, **PIPES
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "slt_symbolic.cli" in imported and "check" in run.stdout
    assert not imported & {"sympy", "numpy", "flint", "rich", "multiprocessing", "slt_symbolic.syntax"}


@posix
@pytest.mark.parametrize(
    ("stop", "status", "message"),
    [
        (lambda process: os.killpg(process.pid, signal.SIGINT), 130, b"interrupted\n"),
        (lambda process: process.terminate(), 143, b""),
        (lambda process: process.stdout.close(), 141, b""),
    ],
    ids=["ctrl-c", "terminated", "closed pipe"],
)
def test_a_stopped_run_is_quiet_and_leaves_no_process(many_rows, stop, status, message):
    def listen():  # A test run in the background has inherited deafness to Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*SLT, "check", "-j", "2", many_rows], start_new_session=True, preexec_fn=listen, **PIPES
    ) as process:
        assert b"proved" in process.stdout.readline()
        stop(process)
        # Every worker holds standard error, so its end shows that all of them have gone.
        assert process.stderr.read() == message
        assert process.wait() == status


@posix
def test_a_terminal_gets_a_progress_bar_and_piped_results_stay_plain(tmp_path):
    file = tmp_path / "rows.jsonl"
    file.write_text('{"id": "[red]x[/red]", "claim": "1 < 2"}\n')
    screen, terminal = os.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(
        [*SLT, "check", file], stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):  # Linux reports the terminal's end so.
            while chunk := os.read(screen, 4096):
                drawn += chunk
        os.close(screen)
        assert (
            process.stdout.read().decode() == f"{file}:1: proved    [red]x[/red]: 1 < 2\n1 claim: 1 proved\n"
        )
    assert b"checking" in drawn and b"proved" not in drawn


def test_an_output_that_cannot_hold_a_letter_gets_its_escape():
    run = subprocess.run([*SLT, "prove", "ε ≤ ε"], env={**os.environ, "PYTHONIOENCODING": "ascii"}, **PIPES)
    assert (run.returncode, run.stdout.strip()) == (0, rb"proved    \u03b5 \u2264 \u03b5")
