"""AdaBoost's training error on real runs: a model for testing a theorem about an algorithm."""

from hypothesis import given, settings, target

from slt_symbolic.testing import adaboost_runs, assert_instance

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(adaboost_runs())
def test_the_training_error_is_at_most_the_product(run):
    # The givens are checked too, so the theorem's updates are those that the algorithm made.
    sides = assert_instance(
        "adaboost_product",
        n=len(run.labels),
        T=len(run.errors),
        y=run.labels,
        h=run.predictions,
        p=run.weights,
        eps=run.errors,
    )
    assert sides.left == run.training_error
    target(sides.ratio)


@seeded
@given(adaboost_runs())
def test_the_new_weights_make_the_last_hypothesis_a_coin_toss(run):
    for guesses, weights in zip(run.predictions, run.weights[1:], strict=True):
        missed = [w for w, guess, label in zip(weights, guesses, run.labels, strict=True) if guess != label]
        assert 2 * sum(missed) == sum(weights) == 1
