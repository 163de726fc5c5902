"""The PAC-Bayes risk certificate, and the examples of docs/numbers.md."""

import doctest
import math
import re
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

import slt_symbolic as slt
from slt_symbolic import _numbers, _risk
from tests.numeric.references import kl, mp

ROOT = Path(__file__).parents[1]
RUN = {"empirical_risk": 0.02, "kl": 100, "n": 30000, "delta": 0.025}


def inverse(p, c):
    return mp.findroot(lambda q: kl(p, q) - c, (p * 1.001, 0.9), solver="anderson")


@pytest.mark.parametrize("split", [{"grid": 12}, {"weight": "1/12"}])
def test_the_risk_is_the_nested_inversion_rounded_up(split):
    found = slt.risk_certificate(**RUN, draws=150000, delta_draws=0.01, **split)
    empirical = inverse(mp.mpf(0.02), mp.log(2 / mp.mpf(0.01)) / 150000)
    true = inverse(empirical, (100 + mp.log(2 * mp.sqrt(30000) * 12 / 0.025)) / 30000)
    assert math.nextafter(found.risk, 0) < true <= found.risk == float(found)
    assert math.nextafter(found.empirical_risk, 0) < empirical <= found.empirical_risk
    assert math.nextafter(found.delta, 0) < Fraction(0.025) + Fraction(0.01) <= found.delta
    assert any("150000 draws" in each for each in found.assumptions)


def test_an_exact_empirical_risk_costs_no_more_delta():
    found = slt.risk_certificate(**RUN)
    assert (found.empirical_risk, found.delta) == (0.02, 0.025)
    assert str(found).startswith("risk <= 0.034379, except with probability 0.025,")


def test_a_bound_that_says_nothing_is_one():
    assert slt.risk_certificate(**{**RUN, "kl": 1e12}).risk == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"empirical_risk": 2.8}, "`empirical_risk` must be a number from 0 to 1"),
        ({"kl": -1}, "`kl` must be at least 0"),
        ({"kl": math.nan}, "`kl` is nan"),
        ({"n": 10.5}, "`n` must be an integer"),
        ({"delta": 0}, "`delta` must be"),
        ({"draws": 100}, "go together"),
        ({"draws": 100, "delta_draws": 0.99}, "add up"),
        ({"grid": 0}, "`grid` must be"),
        ({"grid": 2, "weight": 0.5}, "not both"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(slt.Error, match=message):
        slt.risk_certificate(**{**RUN, **change})


def test_the_example_reproduces_the_published_bound(capsys):
    runpy.run_path(str(ROOT / "examples" / "risk_certificate.py"))
    printed = capsys.readouterr().out
    assert "0.160752225654164" in printed and "0.161 and 0.161" in printed


@pytest.mark.parametrize("module", [_numbers, _risk])
def test_docstring_examples_run(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


def test_the_examples_of_the_page_run():
    page = (ROOT / "docs" / "numbers.md").read_text(encoding="utf-8")
    text = "\n".join(re.findall(r"(?ms)^```pycon\n(.*?)^```", page))
    test = doctest.DocTestParser().get_doctest(text, {}, "numbers.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed
