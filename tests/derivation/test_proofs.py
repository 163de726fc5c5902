from pathlib import Path

import pytest

from slt_symbolic.derivation import Result, check_text, deciding, read_text, replay_claim
from slt_symbolic.derivation.searches import Points
from slt_symbolic.search import witnesses
from tests.derivation.checking import checked, theorem, verdicts

DERIVATIONS = sorted((Path(__file__).parents[1] / "data" / "derivations").glob("*.slt"))
RECURRENCE = "integer n; given n >= 0, a[0] == 0; given rule: a[i + 1] >= a[i] + 1 for i in 0..n - 1"


@pytest.fixture(autouse=True)
def _quick_witness_search(monkeypatch):
    """The thorough search uses up its whole budget on each true claim whose proof has a flaw."""
    find = witnesses.find_witness
    monkeypatch.setattr(witnesses, "find_witness", lambda statement, **_: find(statement, thorough=False))


@pytest.mark.parametrize("path", DERIVATIONS, ids=lambda path: path.stem)
def test_the_last_block_is_proved_just_in_the_right_files(path):
    *_, last = check_text(read_text(path), str(path))
    assert (isinstance(last, Result) and last.verdict in ("proved", "derived")) == path.name.startswith("ok_")


@pytest.mark.parametrize(
    ("header", "proof"),
    [
        ("given x > 0; claim log(x) < x + 1", "1 + x; > x - 1; == (x - 2) + 1; >= log(x)"),
        ("claim (x + 1)^2 == x^2 + 2*x + 1", "x^2 + 2*x + 1; == x*(x + 2) + 1; == (x + 1)^2"),
        ("claim 2*x <= x + x", "x + x; == x*2"),
        ("claim x + 1 != x", "x; < x + 1/2; < x + 1"),
        ("claim x <= x + 1", "x; < x + 1"),
        (
            "claim (x + y + z)^999 <= (x + y + z)^999 + 2",
            "(x + y + z)^999; <= (x + y + z)^999 + 1; <= (x + y + z)^999 + 2",
        ),
        ("claim 2*x <= 4 <=> x <= 2", "x <= 2; <=> x + x <= 4; <=> 2*x <= 4"),
        ("claim 2*x <= 4 => x <= 2", "2*x <= 4; <=> x <= 2"),
        (
            "given x > 0; claim log(x) >= 1 => log(x) > -1",
            "log(x) >= 1; => log(x) > 0; <=> 2*log(x) > 0; => log(x) > -1",
        ),
        ("given x <= 2; claim 2*x <= 4", "2*x <= 4; <=> x <= 2"),
        ("given x >= 1; claim x > 0 or x < -5", "x; >= 1; > 0"),
        ("given x >= 1; claim x^2 > 0", "x; >= 1; > 0; have x*x > 0"),
        ("claim forall t: t > 0 => (exists d: d > 0 and 2*d < t)", "fix t; assume t > 0; take t/4"),
        ("claim forall x: x > 0 => not log(x) > x", "fix x; assume x > 0; have log(x) <= x - 1"),
        ("claim x > 0 and y > 0 => x*y > 0 and x > -1", "assume x > 0; assume y > 0; have x*y > 0"),
        ("integer n; given n >= 1; claim exists k in 1..n, j in 1..n: 1/k + j == 1 + n", "take 1, n"),
        ("given x > 0; claim exists y: x*y == 1", "take 1/x"),
        (
            "given some: exists k in 1..5, j in 1..3: a[k] > j; claim exists x: a[x] > 0",
            "obtain k in 1..5, j in 1..3 with a[k] > j by some; take k",
        ),
        ("given x >= 2; claim x^2 >= 4", "suffices (x - 2)*(x + 2) >= 0; (x - 2)*(x + 2) >= 0"),
        ("claim abs(x) >= x", "case x >= 0; abs(x) == x; case x < 0"),
        ("given x > 1; claim x^2 > 0", "case x > 0"),
        ("random X; given X >= 1; claim X^2 >= 1", "X^2; >= X; >= 1"),
        (
            "integer n; given n >= 1; claim 2^n >= n + 1",
            "induction n from 1; step; 2^(n + 1); == 2*2^n; >= 2*(n + 1) by hypothesis; >= n + 2",
        ),
        (
            f"{RECURRENCE}; claim a[n] >= n",
            "induction n from 0; step; a[n + 1]; >= a[n] + 1 by rule(i = n); >= n + 1",
        ),
        ("integer n; given n >= 0; claim n^2 >= n", "induction n from 1"),
        ("integer n; given n >= 2, x > n; claim n*x > 1", "have x > 2; induction n from 0"),
        (
            "integer n; given n >= 0, x >= 0; claim x + n >= 0",
            "induction n from 0 generalising x; step; have x + 1 + n >= 0 by hypothesis(x = x + 1)",
        ),
    ],
)
def test_a_right_proof_is_proved_in_every_step(header, proof):
    assert set(verdicts(theorem(header, proof))) == {"proved"}


@pytest.mark.parametrize(
    ("header", "proof", "note"),
    [
        ("claim x <= x + 2", "x; <= x + 1", "must start and end at the two sides"),
        ("claim x <= x + 2", "x + 2; <= x + 3", "must start and end at the two sides"),
        ("claim x < x + 2", "x; <= x + 2", "relation does not give"),
        ("claim x == x + 0", "x; <= x + 0", "relation does not give"),
        ("claim 2*x <= 4 <=> x <= 2", "2*x <= 4; => x <= 2", "relation does not give"),
        ("claim x <= x + 2", "x; <= x + 3; >= x + 2", "both up and down"),
        ("claim x^2 >= 0", "fix y", "`fix` needs a goal `forall ...`"),
        ("claim x^2 >= 0", "take 1", "`take` needs a goal `exists ...`"),
        ("claim x^2 >= 0", "assume x > 0", "does not grant this assumption"),
        ("claim exists y: y > x", "take x", "line 4: the remaining goal `x < x` fails at x = 0"),
        ("claim exists y: y == y + 0*x", "take 1/x", "defined(1/x)"),
        ("claim x^2 >= 0", "case x > 0; case x < 0", "must cover everything"),
        ("given x >= 0; claim x + 1 > 0", "induction x from 0", "needs integers"),
        ("claim x^2 >= 0", "have x > 0", "line 4: the step is refuted"),
    ],
)
def test_a_true_claim_with_a_wrong_proof_is_undecided_and_says_why(header, proof, note):
    block = checked(theorem(header, proof))[-1]
    assert block.verdict == "undecided"
    assert any(note in each for each in block.notes), block.notes


def test_a_bad_step_hides_no_later_one_and_is_not_known_to_them():
    results = checked(
        theorem("given x > 0; claim x > -1", "have big: x > 1; have x > 1/2 by big; have 2*x > 0")
    )
    assert [result.verdict for result in results] == ["refuted", "refuted", "proved", "undecided"]
    assert "`big` is not known here" in results[1].notes[0]


def test_the_witness_of_a_step_meets_what_is_assumed_above_it():
    step = checked(theorem("claim forall x: x == 7 => x > 0", "fix x; assume x == 7; have x < 3"))[0]
    assert (step.verdict, step.witness) == ("refuted", {"x": "7"})


def test_an_induction_step_does_not_know_what_was_proved_of_n():
    proof = "have n <= 3; induction n from 0; step; have n + 1 <= 3; have n >= 1"
    results = checked(theorem("integer n; given 0 <= n <= 3; claim n <= 5", proof))
    assert [result.verdict for result in results] == ["proved", "proved", "refuted", "undecided"]


def test_an_induction_owes_the_goal_below_its_start(monkeypatch):
    monkeypatch.setattr(deciding, "first_look", lambda *_: (None, Points()))
    monkeypatch.setattr(deciding, "last_look", lambda *arguments: (arguments[3], True))
    (block,) = checked(theorem("integer n; claim n >= 0", "induction n from 0"))
    assert block.verdict == "undecided"
    assert "below the start of the induction, the goal `0 <= n` fails at n = -1" in block.notes[0]


def test_a_have_with_a_proof_has_its_steps_and_its_own_result():
    results = checked(theorem("claim x < x + 3", "have x < x + 2; proof; x; < x + 1; < x + 2; qed"))
    assert [(each.kind, each.line) for each in results] == [
        ("step", 7),
        ("step", 8),
        ("step", 4),
        ("theorem", 1),
    ]


def test_a_step_and_its_theorem_have_certificates():
    step, _, block = checked(theorem("given x > 0; claim x < 3*x", "x; < 2*x; < 3*x"))
    assert replay_claim(step.certificate, "x < 2*x", ["x > 0"])
    assert replay_claim(block.certificate, "x < 3*x", ["x > 0"])


def test_a_trusted_step_is_cited_and_its_theorem_derived():
    results = checked(theorem("given x > 0; claim log(x) <= x + 1", 'log(x); <= x trusted "known"; <= x + 1'))
    assert [(each.verdict, each.cites) for each in results] == [
        ("cited", ("target:6",)),
        ("proved", ()),
        ("derived", ("target:6",)),
    ]
    assert not replay_claim(results[-1].certificate, "log(x) <= x + 1", ["x > 0"])


def test_a_false_trusted_step_is_refuted():
    assert verdicts(theorem("claim x^2 >= 0", 'have x > 0 trusted "surely"')) == ["refuted", "undecided"]


GROWTH = """
    quantity growth(n)
    cited outside
      integer n
      given n >= 1
      claim growth(n) <= 2^n
      automatic
    end
    theorem twice
      claim 2*growth(3) <= 16
      automatic
      proof
        by outside(n = 3)
    end
"""


def test_citations_are_passed_on():
    block = checked(GROWTH + theorem("claim growth(3) <= 9", "by twice"))[-1]
    assert (block.verdict, block.cites) == ("derived", ("outside",))


def test_a_citation_is_used_only_where_a_by_names_it():
    assert verdicts(GROWTH + "theorem unasked\nclaim growth(3) <= 9\nend")[-1] == "undecided"


def test_a_by_that_was_not_needed_has_a_warning():
    step, block = checked(GROWTH + theorem("claim x <= x + 1", "x <= x + 1 by outside"))[-2:]
    assert step.warnings == ("the step is proved without `outside`",)
    assert block.verdict == "proved"


def test_nothing_rests_on_a_theorem_with_a_flawed_proof():
    flawed = theorem("claim x^2 >= 0", "have x > 0").replace("target", "flawed")
    step = checked(flawed + theorem("claim y^2 + 1 > 0", "by flawed"))[-2]
    assert step.warnings == ("`flawed` is undecided, so nothing may rest on it",)


def test_own_definitions_are_unfolded_unasked():
    text = "define sq(x) = x^2\ndefine small(x) = sq(x) < 1\ntheorem t\ngiven small(x)\nclaim x^2 < 2\nend"
    assert verdicts(text) == ["proved"]


def test_an_automatic_theorem_of_the_file_is_used_unasked():
    lemma = "define sq(x) = x^2\nlemma signed\nclaim sq(x) >= 0\nautomatic\nend\n"
    result = checked(lemma + "theorem t\nclaim sq(y + 1) > -1\nend")[-1]
    assert (result.verdict, list(result.evidence.lemmas.values())) == ("proved", ["signed"])


def test_a_counterexample_says_why_it_fails():
    (result,) = checked("counterexample c\ngiven x > 0\nclaim x^2 >= x\nat x = 2\nend")
    assert (result.verdict, result.notes) == ("refuted", ("the claim holds at the point",))


def test_searches_are_numbered_alike_on_every_run_and_can_be_skipped():
    text = theorem("claim x < x + 2", "x; < x + 1; < x + 2")
    first, second = [], []
    checked(text, started=first.append)
    results = checked(text, started=second.append, skip=frozenset([1]))
    assert second == [serial for serial in first if serial != 1]
    assert [(each.verdict, each.timed_out) for each in results] == [
        ("undecided", True),
        ("proved", False),
        ("undecided", True),
    ]


@pytest.mark.parametrize("item", ["obtain k with k < k", "assume 1 < 0"])
def test_nothing_is_proved_from_a_supposition_that_failed(item):
    *_, step, block = verdicts(theorem("claim x < x + 1", f"{item};1 < 0"))
    assert (step, block) == ("undecided", "undecided")


def test_a_for_does_not_seem_to_cover_the_given_before_it():
    (error,) = check_text("theorem t\ngiven a[i] > 0, b[i] > 0 for i in 1..2\nclaim a[1] > 0\nend")
    assert "does not cover" in error.message
