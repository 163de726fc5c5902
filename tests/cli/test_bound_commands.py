"""`slt eval`, `slt solve`, `slt compare` and `slt plot`."""

import doctest
import json
import math
import re
import shlex
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from slt_symbolic.cli import main

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "bounds.md").read_text(encoding="utf-8")
VC = "8*(d*log(2*e*n/d) + log(4/delta)) <= n*eps^2"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


TRANSCRIPTS = [each.split("\n", 1) for text in blocks("console") for each in re.split(r"(?m)^\$ ", text)[1:]]


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)

    def command(line):
        status = main(shlex.split(line))
        return (status, *capsys.readouterr())

    return command


@pytest.mark.parametrize(
    ("command", "expected"), TRANSCRIPTS, ids=[command[:40] for command, _ in TRANSCRIPTS]
)
def test_a_command_prints_what_the_page_shows(run, command, expected):
    _, out, err = run(command.removeprefix("slt "))
    assert out + err == expected


def test_the_python_examples_of_the_page_run():
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "bounds.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed


def test_eval_encloses_every_published_value(run):
    rows = [json.loads(line) for line in (ROOT / "tests/data/claims/values.jsonl").read_text().splitlines()]
    for row in rows:
        result = json.loads(run(f"eval '{row['expr']}' --json --digits {row['digits']}")[1])
        value, lower, upper = (Decimal(result[key]) for key in ("value", "lower", "upper"))
        unit = Decimal((0, (1,), value.adjusted() + 1 - row["digits"]))
        assert lower <= value <= upper and upper - lower <= unit * 2, row["id"]
        assert lower <= Decimal(row["value"]) <= upper, row["id"]
    assert len(rows) > 30


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1/10 --decimals 3 --round up", "0.100"),
        ("-1/3 --decimals 3 --round down", "-0.334"),
        ("123456 --digits 3", "1.23e5"),
        ("exp(-10^9) --digits 4", "1.250e-434294482"),
        ("'f(2) + a[2]' 'f=x -> x^2' --digits 3 a=[1,2]", "6"),
        ("mcdiarmid ε=1 V=5 --digits 2", "0.68"),
        ("adaboost_product eps=[0.1,0.2]", "0.48"),
        ("dudley N={0:e^4,0.5:e,1:1} n=144 g0=1 eps=0 --round nearest --decimals 3", "1.500"),
        ("'(x - 1/3)^2' --minimize x --decimals 6", "0.000000\n  at x = 0.333333"),
        ("'abs(x + 37.4)' --minimize x --integer x", "0.4\n  at x = -37"),
    ],
)
def test_eval_prints(run, line, expected):
    assert run(f"eval {line}") == (0, expected + "\n", "")


def test_minimizing_a_bound_about_chance_warns(run):
    status, out, err = run("eval chernoff t=3 Eexp=exp(lam^2/2) --minimize lam --json")
    assert (status, json.loads(out)["at"]) == (0, {"lam": "3"}) and "before the data are seen" in err


def test_the_bound_of_a_false_theorem_warns(run, tmp_path):
    (tmp_path / "a.slt").write_text("theorem a\n claim x <= x^2\n bound x^2 on x as deterministic\nend")
    assert run(f"eval {tmp_path}/a.slt::a x=3")[1:] == (
        "9\n",
        "warning: `a` is refuted, so this may not be a bound\n",
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval masart r=1", "did you mean `massart`"),
        ("eval massart r=1 r=2", "two values"),
        ("eval massart r = 1", "name=value"),
        ("eval x=1", "only values"),
        ("eval 1/0", "undefined"),
        ("eval 1 --format csv", "--rows"),
        ("eval x --minimize x", "keeps falling"),
        ("eval massart r=1 n=1 N=2 --minimize r", "leave the value out"),
        ("solve x==1 --for x", "one inequality"),
        ("solve x<=1 --for y", "no symbol `y`"),
        ("solve x^2>=0 --for x", "no threshold"),
        ("solve x^2<0 --for x", "no value of x"),
        ("solve finite_class --for n delta=2", "0 < delta <= 1"),
        ("compare massart mcdiarmid --over n=1..9", "one form"),
        ("compare 1/n --over n=9..1", "must rise"),
        ("compare 1/n --over n", "not a range"),
        ("compare 1/n --over n=1..9 m=2", "symbol `m`"),
        ("plot 1/n --over n=1..9 -o a.txt", ".png"),
    ],
)
def test_bad_input_names_the_way_out(run, line, message):
    status, out, err = run(line)
    assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("line", "relation", "value"),
    [
        ("'2*exp(-2*n*eps^2) <= delta' --for n --given eps>0", ">=", "log(2/delta)/(2*eps^2)"),
        ("hoeffding --for eps", ">=", "sqrt(V*log(1/delta)/2)"),
        ("'n > a' --for n --integer n", ">=", "floor(a) + 1"),
        ("finite_class --for N c=1 n=2000 delta=0.01 eps=0.05", "<=", str(int(0.005 * math.exp(10)))),
        ("finite_class --for eps N=1000 c=1 n=2000 delta=0.01", ">=", "sqrt(log(200000)/4000)"),
        ("'log2(n) >= 10' --for n --integer n", ">=", "1024"),
        (
            "'(n - 30)^2 >= 4' --for n --integer n",
            ">=",
            "32",
        ),  # It fails only between two points of the grid.
        ("'x^2 <= 2' --for x", "<=", "sqrt(2)"),
    ],
)
def test_solve_proves_what_it_prints(run, line, relation, value):
    status, out, _ = run(f"solve {line} --json")
    found = json.loads(out)
    assert (status, found["relation"], found["value"], found["verdict"]) == (0, relation, value, "proved")


def test_the_vc_threshold_is_the_least(run):
    n = int(json.loads(run(f"solve '{VC}' --for n --integer n d=3 eps=0.2 delta=0.01 --json")[1])["value"])
    holds = [8 * (3 * math.log(2 * math.e * m / 3) + math.log(400)) <= m * 0.04 for m in (n - 1, n)]
    assert holds == [False, True]


def test_a_closed_form_that_needs_a_sign_is_not_printed_without_it(run):
    status, out, _ = run("solve a*x>=1 --for x --json")
    assert (status, json.loads(out)["value"]) == (3, None)


def test_compare_leaves_out_points_outside_the_givens(run):
    _, out, err = run(
        "compare sauer_shelah sauer_exponential --over n=4..8 --points 2 d=5 --trivial-at 2^n --format csv"
    )
    assert out.splitlines()[1:] == ["4,16,-,sauer_shelah", "8,219,1557,sauer_shelah"]
    assert "needs `n >= d`" in err and "sauer_shelah: non-trivial from n = 6" in err


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_plot_writes_a_figure(run, tmp_path, name, start):
    assert run(f"plot markov 2/a^2 --over a=0.5..4 EX=1 --points 5 -o {tmp_path / name}")[0] == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_plot_names_its_extra(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, _, err = run(f"plot 1/n --over n=1..2 --points 2 -o {tmp_path}/a.png")
    assert status == 2 and "[plot]" in err


def test_a_threshold_that_is_not_proved_for_all_larger_values_has_the_status_of_undecided(slt):
    relation = "kl_inv(0.02, (100 + log(2*sqrt(n)/0.025))/n) <= 0.05"
    run = slt("solve", relation, "--for", "n", "--integer", "n", "--seconds", "0.2")
    assert (run.lines[0], run.status) == ("n >= 8971", 3)
