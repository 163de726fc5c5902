"""The PAC-Bayes-kl bound on random learners: a model for testing a confidence bound."""

from fractions import Fraction

from hypothesis import given, settings, target
from hypothesis import strategies as st

from slt_symbolic.testing import assert_instance, failure_probability, learning_problems, posteriors

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)
levels = st.sampled_from([Fraction(3, 4), Fraction(1, 2), Fraction(9, 10), Fraction(1, 20)])


def instance(learner, delta):
    problem = learner.problem
    sizes = {"m": len(problem.law), "N": len(problem.loss), "n": problem.n}
    return {
        **sizes,
        "D": problem.law,
        "loss": problem.loss,
        "nu": learner.prior,
        "mu": learner,
        "delta": delta,
    }


@seeded
@given(posteriors(learning_problems(examples=3, hypotheses=3, n=2)), levels)
def test_the_bound_fails_with_probability_at_most_delta(learner, delta):
    sides = assert_instance("pac_bayes_kl", **instance(learner, delta))
    # The right side is the exact chance, over all samples, that the bound holds.
    assert 1 - sides.right <= delta
    target(sides.ratio)


def test_a_learner_that_memorises_beats_the_bound_for_one_fixed_hypothesis():
    """This is why the KL term is there: one of five hypotheses is right on each example, and on no other."""
    risks = [Fraction(4, 5)] * 5

    def holds(sample):
        # At an empirical risk of 0 and n = 1, the bound with no KL term is 1 - delta/2. Here delta = 1/2.
        return risks[sample[0] - 1] <= Fraction(3, 4)

    uniform = [Fraction(1, 5)] * 5
    assert failure_probability(holds, uniform, 1) == 1
    loss = [[int(h != z) for z in range(5)] for h in range(5)]
    values = {"m": 5, "N": 5, "n": 1, "D": uniform, "nu": uniform, "loss": loss, "delta": Fraction(1, 2)}
    assert assert_instance("pac_bayes_kl", mu=lambda sample: {sample[0]: 1}, **values).right == 1
