import os
import subprocess
import sys
import tomllib
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NOTES = """\
theorem good
  claim x^2 >= 0
end
theorem slip
  given x > 0
  claim x <= x + 2
  proof
    x <= x^2
      <= x + 2
end
theorem typo
  claim 2x > 0
end
cited trusted_fact
  claim x <= x + 1
end
define broken(x) = y
lemma after_broken
  claim 1 < 2
end
lemma last
  claim 1 < 3
end
"""
OPEN = "quantity q(n)\ntheorem open\n  claim q(1) <= 1\nend\n"


def run_pytest(folder, *words):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        PROJECT["entry-points"]["pytest11"]["slt"],
        "-rA",
        *words,
    ]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


def test_each_block_is_a_test_that_names_its_failing_line(tmp_path):
    (tmp_path / "notes.slt").write_text(NOTES)
    (tmp_path / "open.SLT").write_text(OPEN)
    (tmp_path / "needs.slt").write_text('import "gone.slt"\nlemma one\n claim 1 < 2\nend')
    out = run_pytest(tmp_path)
    outcomes = {
        line.split()[1]: line.split()[0] for line in out.splitlines() if line[:6] in ("PASSED", "FAILED")
    }
    assert [name for name, outcome in outcomes.items() if outcome == "PASSED"] == [
        "notes.slt::good",
        "notes.slt::trusted_fact",
        "notes.slt::last",
    ]
    assert len(outcomes) == 8, out
    assert "notes.slt:8: refuted  x <= x^2\n  at x = 1/2" in out
    assert "open.SLT:2: undecided" in out and "notes.slt:12:" in out and "notes.slt:17:" in out


def test_one_block_can_be_run_alone(tmp_path):
    (tmp_path / "notes.slt").write_text(NOTES)
    assert "1 passed" in run_pytest(tmp_path, "notes.slt::trusted_fact")


def test_a_run_without_derivations_imports_next_to_nothing(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_imports():\n"
        "    assert not {'flint', 'sympy', 'hypothesis', 'slt_symbolic.syntax'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest(tmp_path)
