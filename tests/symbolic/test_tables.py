"""Tables: rounding to the safe side, and CSV files as spreadsheets save them."""

import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slt_symbolic as slt
from slt_symbolic.symbolic import marks, sheets
from slt_symbolic.symbolic.printed import Rounding, printed
from slt_symbolic.symbolic.settings import setting

PAC_BAYES = slt.theorem("pac_bayes_kl")
CLEAN = "model,Rhat,KL,n\nsmall,0.028,5144,55000\ndeep,0.0105,1250.5,60000\n"
TABLE = "model,Rhat,KL,n,bound\nsmall,0.028,5144,55000,0.161\ndeep,0.0105,1250.5,60000,0.047"
IDENTITY = marks.of_expression(slt.parse("x*10^k"))


@pytest.fixture
def table(tmp_path):
    def read(text):
        (tmp_path / "runs.csv").write_bytes(text.encode())
        return PAC_BAYES.table(tmp_path / "runs.csv", {"delta": "0.025"})

    return read


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.fractions(-1000, 1000, max_denominator=1000), st.integers(0, 6), st.integers(-300, 300))
def test_rounding_is_outwards_and_no_looser_than_it_must_be(x, places, k):
    result = printed(setting(IDENTITY, {"x": x, "k": 0}), Rounding(decimals=places))
    unit = Fraction(1, 10**places)
    assert Fraction(result.lower) == math.floor(x / unit) * unit
    assert Fraction(result.upper) == math.ceil(x / unit) * unit
    result, value = printed(setting(IDENTITY, {"x": x, "k": k}), Rounding(places + 1)), x * Fraction(10) ** k
    assert Fraction(result.lower) <= value <= Fraction(result.upper)
    assert Fraction(result.upper) - Fraction(result.lower) <= abs(value) * unit


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        "Runs, by model\n\n" + CLEAN.replace("\ndeep", "\n,,,\n\ndeep") + ",,,\n",
        "sep=;\n" + CLEAN.replace(",", " ; "),
        'model,rhat,kl,n,\nsmall,2.8%,"5,144","55,000",\ndeep,1.05E-02,"1,250.5",6e4,\n',
        "model;Rhat;KL;n\nsmall;0,028;5.144;55\u00a0000\ndeep;0,0105;1.250,5;60.000\n",
    ],
)
def test_a_saved_sheet_gives_the_same_table(table, text):
    assert table(text).csv() == TABLE


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("Rhat;KL;n\n0;1,250;100\n", 2, "is 1250 or 1.250.*--decimal-mark"),
        ("Rhat;KL;n\n0;1.250;100\n", 2, "is 1.250 or 1250"),
        ("Rhat,KL,n\n0,5,10,100\n", 2, "more cells"),
        ("Rhat,KL,n\n0.1,,100\n", 2, "`KL` is empty"),
        ("Rhat,KL,n\n0.1,1,100\n\n0.1,1,0\n", 4, "n >= 1"),
        ("Rhat,KL,n,n\n0.1,1,100,100\n", 1, "two columns"),
        *[(f"Rhat,KL,n\n{cell},1,9\n", 2, "`Rhat` is not a number") for cell in ("n/a", "inf", "#DIV/0!")],
        ("Rhat,KL,n\n", 1, "no rows"),
        ("Rhat,KL\n0.1,1\n", 2, "no value for n"),
        ("a,b\n1,2\n", None, "add a header with Rhat, KL, n"),
        ("Rhat,KL,n,delta\n0.1,1,100,0.1\n", None, "keep one"),
    ],
)
def test_a_bad_sheet_names_the_cause(table, text, line, message):
    with pytest.raises(slt.Error, match=message) as caught:
        table(text)
    assert caught.value.line == line


def test_a_row_of_totals_warns(table):
    assert "sum up other rows" in table(CLEAN + "Total,0.0385,6394.5,115000\n").warnings[0]


def test_the_decimal_mark_can_be_said(tmp_path):
    (tmp_path / "x.csv").write_text("x;k\n1,250;0\n")
    read = [sheets.sheet(tmp_path / "x.csv", IDENTITY, (), mark).rows[0].values["x"] for mark in ".,"]
    assert read == ["1250", "1.25"]


def test_labels_stay_text_in_latex():
    rows = [{"run": r"a_1 & \input{x} 5%", "EX": 3, "a": 2}]
    table = slt.theorem("markov").table(rows, decimals=1)
    assert r"a\_1 \& \textbackslash{}input\{x\} 5\% & 3 & 2 & 1.5 \\" in table.latex()
    assert "row 1: the bound is trivial" in table.warnings[0]
