import json
import random
from contextlib import suppress
from fractions import Fraction

import pytest

from slt_symbolic.kernel.arithmetic import combine, even_power, integer_closure, positivity
from slt_symbolic.kernel.axioms import AXIOMS, axiom
from slt_symbolic.kernel.calculus import differentiate
from slt_symbolic.kernel.certificate import establishes, record, replay, steps
from slt_symbolic.kernel.definedness import condition, define, true_is_defined
from slt_symbolic.kernel.equality import beta, branch, rewrite, unfold
from slt_symbolic.kernel.fact import RULES, Rejected
from slt_symbolic.kernel.logic import (
    assume,
    cases,
    choose,
    conjoin,
    conjunct,
    contradict,
    deny,
    discharge,
    exhibit,
    generalise,
    modus_ponens,
    specialise,
)
from slt_symbolic.terms.build import FALSE, ONE, ZERO, apply, both, call, implies
from slt_symbolic.terms.core import NUMBER, make
from slt_symbolic.terms.reading import read
from tests.generated import X, Y, function
from tests.kernel.premises import fact, refused
from tests.oracle import holds


def linear(text, *weighted):
    return combine(define(read(text)), *weighted)


def squares():
    return generalise(X, linear("2*x*y <= x^2 + y^2", ONE, even_power(define(read("(x - y)^2")))))


def cancelling():
    nonzero = fact("x != 0")
    quotient = define(read("x/x"), define(read("1/x"), nonzero))
    return discharge(nonzero.claim, combine(define(read("x/x == 1"), quotient)))


def by_cases():
    lower, upper = fact("x <= y"), fact("y <= x")
    branches = [
        discharge(lower.claim, linear("min(x, y) <= x", ONE, instance("min_left", [X, Y], lower))),
        discharge(
            upper.claim, linear("min(x, y) <= x", ONE, instance("min_right", [X, Y], upper), ONE, upper)
        ),
    ]
    order = fact("x <= y or y <= x")
    return discharge(order.claim, cases(order, *branches))


def instance(name, values, *givens):
    return modus_ponens(specialise(axiom(name), *map(define, values)), *givens)


def empty_sum():
    ends = integer_closure(ONE), integer_closure(ZERO)
    return instance("sum_empty", [ONE, ZERO, function("x*y")], *ends, linear("0 < 1"))


def existence():
    above = exhibit(read("exists(y < x, x)"), define(read("y + 1")), linear("y < y + 1"))
    between = fact("y < x and x < 0")
    negative = linear("y < 0", ONE, conjunct(between, 0), ONE, conjunct(between, 1))
    some = fact("exists(y < x and x < 0, x)")
    return conjoin(
        above, discharge(some.claim, choose(some, generalise(X, discharge(between.claim, negative))))
    )


def undefined():
    claim = fact("log(0) < 1")
    positive = condition(condition(true_is_defined(claim), 0), 0)
    irreflexive = deny(discharge(positive.claim, combine(define(FALSE), ONE, assume(positive.claim))))
    return deny(discharge(claim.claim, contradict(positive, irreflexive)))


def functions():
    square = function("x*x")
    positive = fact("0 < y")
    unfolded = unfold(define(call("square", square, Y)))
    sign = rewrite(
        positivity("mul", positive, positive), make("lt", (ZERO, unfolded.claim.args[0])), unfolded
    )
    chosen = branch(define(make("if", (positive.claim, X, Y))), positive)
    others = beta(define(apply(square, X))), differentiate(read("diff(abs(x), x, y)"))
    return discharge(positive.claim, conjoin(sign, chosen, *others))


PROOFS = [squares, cancelling, by_cases, empty_sum, existence, undefined, functions]


@pytest.mark.parametrize("proof", PROOFS)
def test_a_certificate_replays_after_a_trip_through_json(proof):
    certificate = record(proof())
    assert json.loads(json.dumps(certificate)) == certificate
    assert establishes(replay(certificate), proof().claim)
    assert record(replay(certificate)) == certificate


def test_a_fact_establishes_only_its_own_formula_and_only_without_hypotheses():
    assert not establishes(cancelling(), read("x/x == 1"))
    assert not establishes(replay(record(fact("1 < 0"))), read("1 < 0"))
    assert not establishes(type("Forged", (), {"claim": FALSE, "hypotheses": ()})(), FALSE)


KIN = [["lt", "le", "eq", "ne"], ["add", "mul", "min", "pow"], ["and", "or", "implies"], ["forall", "exists"]]
KIN += [["neg", "inv", "log", "abs"], ["not", "defined"], ["sum", "prod", "maximum", "integral"]]


def mutate(certificate, chance):
    """Change one entry to something of its own kind, so that many mutants still replay."""
    terms, rows = certificate["terms"], certificate["steps"]
    if chance.random() < 0.5:
        place = chance.randrange(len(terms))
        row = terms[place]
        if row[0] == "number":
            row[2] = chance.choice(["0", "1", "-1", "1/2", "3"])
        elif row[0] == "variable":
            row[2][0] = chance.choice(["x", "y", "%0"])
        elif row[0] == "bound":
            row[2][0] = chance.randrange(2)
        elif row[1] and chance.random() < 0.5:
            row[1][chance.randrange(len(row[1]))] = chance.randrange(place)
        else:
            row[0] = chance.choice(next((kin for kin in KIN if row[0] in kin), ["true", "false"]))
        return
    place = chance.randrange(len(rows))
    row = rows[place]
    entry = chance.randrange(len(row))
    if entry == 0:
        row[0] = chance.choice(sorted(RULES))
    elif chance.random() < 0.2:
        del row[entry]
    elif isinstance(row[entry], str):
        row[entry] = row[entry][0] + str(chance.randrange(len(terms) if row[entry][0] == "t" else place or 1))
    else:
        row[entry] = chance.randrange(3) if isinstance(row[entry], int) else [chance.choice(sorted(AXIOMS))]
    del rows[chance.randrange(place, len(rows)) + 1 :]


@pytest.mark.parametrize("proof", PROOFS)
def test_mutated_certificates_establish_nothing_false(proof):
    chance = random.Random(0)
    text = json.dumps(record(proof()))
    seen = {implies(both(*step.hypotheses), step.claim) for step in steps(proof())}
    new = 0
    for _ in range(600):
        certificate = json.loads(text)
        for _ in range(chance.randint(1, 2)):
            mutate(certificate, chance)
        with suppress(Rejected):
            for step in steps(replay(certificate)):
                formula = implies(both(*step.hypotheses), step.claim)
                if formula not in seen and step.rule != "axiom":
                    seen.add(formula)
                    new += 1
                    for x, y in [(0, 0), (1, -1), (-2, Fraction(1, 2)), (1, 1)]:
                        assert holds(formula, {"x": x, "y": y, "%0": 2}) is not False, certificate
    assert new >= 10


def certificate_of(terms, *rows):
    return {"format": 1, "terms": terms, "steps": list(rows)}


TRUTH_ROW = ["true", []]
BOUND = make("bound", (), (1, NUMBER))  # While it exists, an equal key finds it.


@pytest.mark.parametrize(
    ("reason", "certificate"),
    [
        ("malformed", None),
        ("malformed", []),
        ("malformed", {"format": 1}),
        ("format", {"format": 2, "terms": [], "steps": [["conjoin"]]}),
        ("format", {"format": True, "terms": [], "steps": [["conjoin"]]}),
        ("malformed", certificate_of([])),
        ("malformed", certificate_of([], ["trust_me"])),
        ("malformed", certificate_of([], [["conjoin"]])),
        ("malformed", certificate_of([TRUTH_ROW], ["conjoin", "t0"])),
        ("malformed", certificate_of([TRUTH_ROW], ["assume", "t0", "t0"])),
        ("malformed", certificate_of([TRUTH_ROW, ["exp", [0]]], ["conjoin"])),
        ("malformed", certificate_of([["number", [], "1/0"]], ["conjoin"])),
        ("malformed", certificate_of([["number", [], 1]], ["conjoin"])),
        ("malformed", certificate_of([["variable", [], ["x", "end"]]], ["conjoin"])),
        ("malformed", certificate_of([["variable", [], ["x", NUMBER]], ["call", [], ["c", 0]]], ["conjoin"])),
        ("not a fraction", certificate_of([["number", [], "1e999999999"]], ["conjoin"])),
        ("not an index", certificate_of([["bound", [], [True, NUMBER]]], ["conjoin"])),
        ("not an index", certificate_of([["bound", [], [1.0, NUMBER]]], ["conjoin"])),
        ("no earlier row", certificate_of([["not", [0]]], ["conjoin"])),
        ("no earlier row", certificate_of([TRUTH_ROW, ["not", [-1]]], ["conjoin"])),
        ("no earlier row", certificate_of([], ["conjoin", "f0"])),
        ("not a reference", certificate_of([TRUTH_ROW], ["assume", "x0"])),
        ("takes facts, terms", certificate_of([], ["conjoin", {"claim": 0}])),
        ("nothing binds", certificate_of([["bound", [], [0, "truth"]]], ["assume", "t0"])),
    ],
)
def test_a_malformed_certificate_is_refused(reason, certificate):
    refused(reason, replay, certificate)


def test_terms_that_would_overflow_the_stack_or_the_memory_are_refused():
    deep = [["pi", []], *(["lambda", [k], NUMBER] for k in range(3000))]
    refused("too large", replay, certificate_of(deep, ["conjoin"]))
    names = [["variable", [], [f"x{k}", NUMBER]] for k in range(4000)]
    wide = [*names, ["add", list(range(4000))], *[["neg", [4000]]] * 4000]
    refused("too large", replay, certificate_of(wide, ["conjoin"]))
