from random import Random

import pytest

from slt_symbolic.elaborate import term
from slt_symbolic.instances.choices import Reach
from slt_symbolic.instances.instance import Instance, NoRoom
from slt_symbolic.instances.plan import Plan
from slt_symbolic.instances.tables import closed_point, text
from slt_symbolic.kernel.evaluation import truth
from slt_symbolic.kernel.intervals import working_precision
from slt_symbolic.numeric.machine import Machine
from slt_symbolic.syntax.expressions import parse
from slt_symbolic.terms.binding import substitute
from slt_symbolic.terms.build import apply, both, eq, number
from tests.search.witnesses.statements import claim, theorems


def _points(statement, count=30):
    plan, machine, random = Plan(statement), Machine(), Random(1)
    with working_precision(192):
        for k in range(count):
            instance = Instance(plan, machine, random, (Reach.SIMPLE, Reach.MODERATE)[k % 2])
            try:
                instance.enter(10**6)
                met = all(machine.value(given) for given in statement.givens)
            except NoRoom:
                continue
            if met:
                yield closed_point(instance)


@pytest.mark.parametrize(
    "statement",
    [
        claim("n > 0", "0 < delta < 1", "0 < eps < 1/1000", "n >= log(2/delta)/(2*eps^2)", integers="n"),
        claim("x > 0", "3*x + 2*y == 7*z + 1/3", "y > 1000"),
        claim("x > 0", "x + y + z == 1", "x - 3*y == 1/7", "2*x + y == 11*z"),
        claim("x > 0", "x*y + x == 5", "y > 0"),
        claim("x > 0", "10^9 < n < 10^9 + 2", "abs(x - n) <= 1/10^9", integers="n"),
        claim("x > 0", "n >= 1", "delta > 0", "n*exp(-x) <= delta", integers="n"),
        claim("n > 0", "n >= 2", "forall i in 1..n: a[i] == 3 or a[i] == 7", integers="n"),
        claim("n > 0", "n >= 2", "forall i in 1..n: a[i + 1] == 2*a[i] + i", integers="n"),
        theorems()["true_markov"],
        theorems()["true_massart"],
        theorems()["true_donsker_varadhan"],
    ],
)
def test_most_points_are_built_to_meet_the_givens(statement):
    points = list(_points(statement))
    assert len(points) >= 20
    assert all(truth(substitute(both(*statement.givens), point), 256) for point in points)


def test_laws_come_with_and_without_zeros():
    statement = theorems()["jensen_backwards"]
    law, size = (
        next(name for name in statement.variables if str(name) == each) for each in ("prob", "Omega")
    )
    zeros = {
        truth(eq(apply(point[law], number(2)), number(0)), 64)
        for point in _points(statement)
        if point[size].data >= 2
    }
    assert zeros == {True, False}


@pytest.mark.parametrize("written", ["[1/2, 0, 3]", "[[1, -2], [0], [0, 5]]", "i -> if(i == 0, 1, 0)"])
def test_a_table_is_written_as_it_is_read(written):
    assert text(term(parse(written))) == written
