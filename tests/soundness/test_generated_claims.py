"""The verdicts on generated claims, against an evaluation that shares no code with the kernel."""

from collections import Counter

from hypothesis import given

from slt_symbolic.derivation.entries import Visible
from slt_symbolic.derivation.lemmas import Lemmas
from slt_symbolic.derivation.shipped import built_in
from slt_symbolic.kernel.certificate import establishes
from slt_symbolic.kernel.logic import assume
from slt_symbolic.search import prover
from slt_symbolic.search.witnesses import find_witness
from slt_symbolic.terms.reading import read
from tests.generated import seeded
from tests.soundness.claims import Claim, claims


def is_proved(statement):
    lemmas = Lemmas(Visible(built_in().entries))
    fact = prover.prove(statement.claim, [assume(each) for each in statement.givens], lemmas, work=700).fact
    return fact is not None and lemmas.settle(statement, fact).verdict == "proved"


def test_no_verdict_contradicts_the_oracle():
    tally = Counter()

    @seeded(200)
    @given(claims(1))
    def compare(claim):
        statement = claim.statement
        witness = find_witness(statement, thorough=False).witness
        tally["claims"] += 1
        # The prover gets the false claims too: only there can it be wrong.
        if is_proved(statement):
            assert witness is None
            assert claim.violation() is None
            tally["proved, and not for want of a point"] += claim.has_point()
        if witness:
            assert establishes(witness.fact, statement.broken_at(witness.point))
            answer = claim.is_broken_at(witness.point)
            assert answer is not False, witness.text
            tally["refuted, and the oracle agrees"] += answer is True

    compare()
    assert tally["proved, and not for want of a point"] >= tally["claims"] / 5, tally
    assert tally["refuted, and the oracle agrees"] >= tally["claims"] / 5, tally


def test_the_oracle_tells_a_slip_from_the_law():
    law = read("sqrt(x^2) == x")
    assert Claim(law, (read("x >= 0"),)).violation() is None
    assert Claim(law, ()).violation() == {"x": -1}
    assert Claim(read("not 1/x^2 < 0"), ()).violation() == {"x": 0}
    assert not Claim(law, (read("x < x"),)).has_point()
