"""The public face."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
import sympy

import slt_symbolic as slt
from slt_symbolic import derivation

DERIVATIONS = Path(__file__).parent / "data" / "derivations"


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(slt, name) for name in slt.__all__)
    assert not hasattr(slt, "proof")


def test_an_easy_proof_imports_no_sympy():
    code = "import sys, slt_symbolic as s; print(s.prove('x < x + 1').verdict, 'sympy' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout == "proved False\n"


def test_assumptions_are_givens_in_a_proof_and_in_its_replay():
    n, real = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("n", positive=True)
    certificate = json.loads(json.dumps(slt.prove(n <= n**2).certificate))
    assert slt.replay(certificate, n <= n**2)
    assert slt.replay(certificate, "n <= n^2", given=["n > 0"], integers=["n"])
    assert not slt.replay(certificate, real <= real**2)
    assert slt.prove(real <= real**2).verdict == "refuted"


def test_text_terms_and_sympy_mix():
    x, y = sympy.symbols("x y")
    assert slt.prove(x + 1 <= y, given=[slt.parse("x < y")], integers=[x, "y"]).verdict == "proved"


def test_sympys_reversed_sum_is_not_taken_for_an_empty_one():
    t = sympy.Symbol("t")
    reversed_sum = sympy.Sum(t, (t, 3, 1))
    verdicts = [slt.prove(sympy.Eq(reversed_sum, total, evaluate=False)).verdict for total in (-2, 0)]
    assert verdicts == ["proved", "refuted"]


@pytest.mark.parametrize("claim", [True, False, sympy.true, sympy.false])
def test_an_evaluated_claim_is_an_error_that_suggests_eq(claim):
    with pytest.raises(slt.Error, match=r"Eq.*text"):
        slt.prove(claim)


def test_a_given_is_dropped_only_if_sympy_derived_it_from_assumptions():
    x, positive = sympy.Symbol("x"), sympy.Symbol("x", positive=True)
    assert slt.prove(sympy.log(positive) < positive, given=[positive > 0]).verdict == "proved"
    for claim, given in ((x**2 > 0, x != 0), ("x^2 > 0", positive > 0)):
        with pytest.raises(slt.Error, match="given 1 arrived as True"):
            slt.prove(claim, given=[given])


def test_no_constant_of_the_catalogue_takes_the_name_of_a_symbol():
    definitions = derivation.environment().catalogue
    assert all(definitions[name].parameters for name in definitions)


@pytest.mark.parametrize(
    "call",
    [
        lambda: slt.parse(None),
        lambda: slt.prove(None),
        lambda: slt.prove(3),
        lambda: slt.prove("x < 1", given=[None]),
        lambda: slt.prove("x < 1", integers=[3]),
        lambda: slt.check(3),
        lambda: slt.check([]),
        lambda: slt.check(text=""),
        lambda: slt.check("a.slt", text="theorem"),
        lambda: slt.check("a\0.slt"),
        lambda: slt.load("missing.slt"),
        lambda: slt.theorem(None),
        lambda: slt.to_sympy(3),
    ],
)
def test_a_misuse_is_an_error_of_the_package(call):
    with pytest.raises(slt.Error):
        call()


def test_a_bad_block_raises_after_the_others_are_checked():
    with pytest.raises(slt.ReadError) as caught:
        slt.check(text="theorem bad\n claim 2x > 0\nend\ntheorem good\n claim 2 > 0\nend\n")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column, len(error.errors)) == (2, 9, 1)
    assert [(result.id, result.verdict) for result in error.results] == [("good", "proved")]


@pytest.mark.parametrize(
    "pool",
    [lambda: ThreadPoolExecutor(2), lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_an_executor_gives_the_same_results_in_the_same_order(tmp_path, pool):
    rows = tmp_path / "rows.jsonl"
    rows.write_text("".join(json.dumps({"claim": f"x^2 + {k} >= 3"}) + "\n" for k in range(8)))
    paths = [DERIVATIONS / "chain_bad_middle_step.slt", rows]
    with pool() as executor:
        results = slt.check(paths, executor=executor)
    assert results == slt.check(*paths)
    assert [result.verdict for result in results[4:]] == ["refuted"] * 3 + ["proved"] * 5


def test_theorems_come_from_the_catalogue_and_from_files():
    first = next(iter(slt.theorems()))
    assert slt.theorem(first) == slt.theorems()[first]
    with pytest.raises(slt.Error, match=f"did you mean `{first}`"):
        slt.theorem(first + "s")
    file = DERIVATIONS / "ok_by_lemma.slt"
    assert slt.theorem(f"{file}::target").text == slt.load(file)["target"].text
    assert list(slt.load(file)) == ["square_grows", "target"]
