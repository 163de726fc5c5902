"""Whatever a random function gives over a range holds its value at each point of the range."""

import random
from collections import Counter

from flint import acb, arb, fmpq

from slt_symbolic import elaborate
from slt_symbolic.kernel.intervals import between
from slt_symbolic.numeric.rigorous.germs import Germ, Ray
from slt_symbolic.numeric.rigorous.patches import Patch
from slt_symbolic.numeric.rigorous.programs import Compiler, Run
from slt_symbolic.numeric.rigorous.reals import Failure, Outside, Precision, Work, ball

FORMS = [
    *[f"{name}({{}})" for name in ("exp", "log", "log2", "sqrt", "abs", "floor", "ceil", "sin", "cos")],
    *["sinh({})", "cosh({})", "tanh({})", "-({})", "({})^2", "({})^3", "({})^(-2)", "({})^(1/3)", "({})^11"],
    *["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})"] * 3,
    *["({})^({})", "min({}, {})", "max({}, {})", "if({} < {}, {}, {})", "if({} == {}, {}, {})"],
    *["kl({}, {})", "kl_inv({}, {})", "kl_inv_lower({}, {})", "binom_cdf(7, 2, {})", "factorial({})"],
]
LEAVES = ["x", "x", "x", "x", "1/x", "0", "1", "-1", "2", "1/2", "pi"]


def expression(chance, depth):
    if not depth or chance.random() < 0.15:
        return chance.choice(LEAVES)
    form = chance.choice(FORMS)
    return form.format(*[expression(chance, depth - 1) for _ in range(form.count("{}"))])


def outcome(function, argument):
    """The result, `Outside` where it is surely undefined, or None."""
    try:
        return function(argument)
    except Failure as failure:
        return Outside if isinstance(failure, Outside) else None


def ranges(chance, work):
    """Each kind of range, with points in it. A germ's points come with their t."""
    middle, half = fmpq(chance.randint(-4, 8), 4), fmpq(1, chance.choice([1, 4, 64]))
    places = [(middle + half * fmpq(k, 8), None) for k in (-7, -3, 0, 4, 7)]
    wide = arb(arb(middle), arb(half))
    yield "ball", wide, places
    yield "span", between(middle - half, middle + half), places
    yield "patch", Patch(wide, acb(wide, arb(0, arb(half))), (middle - half, middle + half)), places
    ray = Ray(fmpq(chance.choice([4, 50])), chance.randint(1, 4), chance.random() < 0.5, work)
    times = [ray.start * k + j for k, j in ((1, 0), (1, 1), (3, 0), (100, 1))]
    yield "infinity", Germ(ray, {(1, 0): fmpq(1)}), [(t, t) for t in times]
    end, side = fmpq(chance.randint(0, 2), 2), fmpq(chance.choice([-1, 1]))
    yield (
        "end",
        Germ(ray, ray.collect([((0, 0), end), ((-1, 0), side)])),
        [(end + side / t, t) for t in times],
    )


def at(result, t):
    if isinstance(result, Germ):
        ray = Ray(t, 1, False, result.ray.work)
        factor, exponent = (
            sum([each * ray.at_start(key) for key, each in part.items()], arb(0))
            for part in (result.factor, result.exponent)
        )
        return factor * exponent.exp()
    return result.on_piece if isinstance(result, Patch) else ball(result)


def test_a_range_holds_its_points(count=500, seed=0):
    chance, compared = random.Random(seed), Counter()
    for _ in range(count):
        text, work = expression(chance, chance.randint(1, 3)), Work(10**6)
        with Precision(80):
            function = Compiler().program(elaborate.term(f"x -> ({text}) + 0*x"))(Run({}, work), {})
            for kind, variable, places in ranges(chance, work):
                whole = outcome(function, variable)
                for place, t in places if whole is not None else ():
                    value = outcome(function, place)
                    if value is not None:
                        assert (value is Outside) == (whole is Outside), (text, kind, place)
                        assert value is Outside or at(whole, t).overlaps(ball(value)), (text, kind, place)
                        compared[kind] += value is not Outside
    assert len(compared) == 5 and min(compared.values()) > count
