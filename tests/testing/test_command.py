import json

import pytest

from slt_symbolic.cli import main
from slt_symbolic.testing import statements, trying
from tests.testing.wrong import SLIPS, write_wrong


@pytest.fixture
def run(capsys, tmp_path):
    def run(*words, text=None):
        if text is not None:
            (tmp_path / "mine.slt").write_text(text)
            words = (tmp_path / "mine.slt", *words)
        status = main(["test", "--json", "--examples", "20", *map(str, words)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


@pytest.mark.parametrize("id", SLIPS)
def test_a_headline_theorem_passes_on_nontrivial_instances(id, run):
    status, (report,), _ = run(id)
    assert (status, report["verdict"], report["examples"]) == (0, "passed", 20)
    assert report["nontrivial"] > 0 and report["ratio"] <= 1


@pytest.mark.parametrize("id", SLIPS)
def test_a_wrong_version_fails_with_a_counterexample(id, run, tmp_path):
    reference = write_wrong(id, tmp_path)
    status, (report,), _ = run(reference, "--examples", 200)
    assert (status, report["verdict"]) == (1, "failed")
    names = {name.data[0] for name in statements.heading(reference).statement.variables}
    assert set(report["counterexample"]) == names


def test_a_counterexample_is_printed_with_its_place(capsys, tmp_path):
    (tmp_path / "a.slt").write_text("\ncited grows\n given x > 0\n claim x <= x^2\nend")
    assert main(["test", str(tmp_path)]) == 1
    assert "a.slt:2: failed    grows\n  at x = 1/2:  left 0.5, right 0.25" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "theorem t\n given x > 1, x < 1\n claim x == 0\nend",
        "quantity q(n)\ndefine f(n) = q(n)\ncited t\n claim f(n) <= 2\nend",
        "theorem t\n given forall y: (y - 7)^2 >= x\n given x > 0\n claim x == 0\nend",
    ],
)
def test_a_statement_that_no_instance_met_is_untested(text, run):
    status, (report,), _ = run(text=text)
    assert (status, report["verdict"], report["examples"]) == (3, "untested", 0)


def test_a_violation_that_the_kernel_does_not_confirm_neither_fails_nor_passes(run, monkeypatch):
    monkeypatch.setattr(trying, "witness_at", lambda *_: None)
    monkeypatch.setattr("slt_symbolic.search.witnesses.hunt.witness_at", lambda *_: None)
    _, (report,), _ = run(text="theorem t\n integer n\n given 0 <= n <= 3\n claim n <= 2\nend")
    assert report["verdict"] == "untested" and "n = 3" in report["notes"][0]


def test_a_bound_above_the_obvious_one_is_trivial(run):
    block = "theorem t{0}\n random X\n claim P[X >= 1] <= {0}*E[abs(X)] + {0} - 1\nend\n"
    _, (markov, loose), _ = run(text=block.format(1) + block.format(2))
    assert markov["nontrivial"] > 0 == loose["nontrivial"]
    assert markov["ratio"] == 1


def test_a_repeated_instance_counts_once(run):
    _, reports, _ = run(
        text="theorem t\n integer n\n given 1 <= n <= 3\n claim n <= 4\nend\nlemma u\n claim 1 < 2\nend"
    )
    assert [(each["examples"], each["ratio"]) for each in reports] == [(3, 0.75), (1, 0.5)]


def test_a_seed_repeats_a_run(run):
    text = "theorem t\n given 0 < x < 1, 0 < y < 1\n claim sin(7*x)*sin(5*y) <= 2\nend"
    first, again, other = (run("--seed", seed, text=text) for seed in (5, 5, 6))
    assert first == again
    assert first[1][0]["ratio"] != other[1][0]["ratio"]


def test_a_bad_block_hides_no_other_and_counterexamples_are_left_out(run):
    text = "theorem a\n claim 2x > 0\nend\ncounterexample b\n claim x > 0\n at x = 0\nend\n"
    status, reports, err = run(text=text + "lemma c\n claim x <= x\nend")
    assert (status, [each["id"] for each in reports]) == (2, ["c"])
    assert "mine.slt:2:" in err


def test_imported_definitions_are_seen(run, tmp_path):
    (tmp_path / "lib.slt").write_text("define twice(x) = 2*x\nlemma l\n claim x <= x\nend")
    _, (report,), _ = run(text='import "lib.slt"\ntheorem t\n claim x <= twice(x)\nend')
    assert report["counterexample"] == {"x": "-1"}


@pytest.mark.parametrize(
    ("word", "message"), [("masart", "did you mean `massart`"), ("no/such.slt", "no such")]
)
def test_an_unknown_name_is_bad_input(word, message, run):
    status, reports, err = run(word)
    assert (status, reports) == (2, []) and message in err
