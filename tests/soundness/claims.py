"""Generated claims that lie near the border between true and false, and the oracle's opinion of them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from slt_symbolic.elaborate import claim_statement
from slt_symbolic.terms.binding import bind, substitute, variables
from slt_symbolic.terms.build import FALSE, ONE, ZERO, add, both, defined, integer, mul, number, variable
from slt_symbolic.terms.core import FUNCTIONS, Term, make
from slt_symbolic.terms.reading import read
from slt_symbolic.terms.writing import write
from tests import oracle
from tests.generated import CORNERS, X, Y, literal, operations, terms_of

# Each holds under its conditions. Generated terms go in for a and b, and then a slip may be made.
LAWS = [
    ("a <= a + b^2",),
    ("2*a*b <= a^2 + b^2",),
    ("abs(a + b) <= abs(a) + abs(b)",),
    ("min(a, b) + max(a, b) == a + b",),
    ("1 + a <= exp(a)",),
    ("exp(a + b) == exp(a)*exp(b)",),
    ("a - 1 < floor(a)",),
    ("a/a == 1", "a != 0"),
    ("sqrt(a^2) == a", "a >= 0"),
    ("sqrt(a*b) == sqrt(a)*sqrt(b)", "a >= 0", "b >= 0"),
    ("sqrt(a + b) <= sqrt(a) + sqrt(b)", "a >= 0", "b >= 0"),
    ("log(a*b) == log(a) + log(b)", "a > 0", "b > 0"),
    ("log(a^2) == 2*log(a)", "a > 0"),
    ("log(a) <= a - 1", "a > 0"),
    ("log(a) <= log(b)", "a > 0", "a <= b"),
    ("1/b <= 1/a", "a > 0", "a <= b"),
    ("a^2 <= b^2", "a >= 0", "a <= b"),
    ("a*b <= b", "a <= 1", "b >= 0"),
    ("a <= a^2", "a >= 1"),
    ("a + 1 <= b", "a < b", "integer(a)", "integer(b)"),
    ("(a^2)^b == a^(2*b)", "a > 0"),
    ("a^b <= 1", "a > 0", "a <= 1", "b >= 0"),
    ("0^a == 0", "a > 0"),
    ("0 <= kl(a, b)", "a >= 0", "a <= 1", "b > 0", "b < 1"),
    ("sum(b, i, 1, a) == a*b", "integer(a)", "a >= 0"),
    ("2*sum(i, i, 1, a) == a*(a + 1)", "integer(a)", "a >= 0"),
    ("prod(b, i, 1, a) == b^a", "integer(a)", "a >= 0"),
    ("b <= maximum(b*i, i, 1, a)", "integer(a)", "a >= 1"),
    ("1 <= factorial(a)", "integer(a)", "a >= 0"),
]
_ALGEBRA = ("add", "mul", "neg", "inv", "abs", "exp", "sqrt", "log")
_ALL = ("add", "mul", *(op for op in FUNCTIONS if FUNCTIONS[op] < 3 and not op.startswith("kl_")))
_RELATIONS = ("lt", "le", "eq", "ne")
_VALUES = [*CORNERS, Fraction(7), Fraction(-5, 3), Fraction(1, 100)]


@dataclass(frozen=True)
class Claim:
    """The package sees only its text, and the oracle only its terms."""

    formula: Term
    givens: tuple[Term, ...]

    @property
    def text(self):
        return write(self.formula), [write(given) for given in self.givens]

    @property
    def statement(self):
        return claim_statement(*self.text)

    def __repr__(self):
        return repr(self.text)

    def is_broken_at(self, point):
        """True, False, or None where the oracle cannot tell."""
        met = [each for given in self.givens for each in (defined(given), given)]
        fails = make("not", (both(defined(self.formula), self.formula),))
        return oracle.holds(both(*met, fails), point)

    def violation(self):
        """A point of a grid at which the oracle is sure that the claim fails."""
        names = [name.data[0] for name in variables(self.formula, *self.givens)]
        points = (dict(zip(names, values, strict=True)) for values in product(_VALUES, repeat=len(names)))
        return next((point for point in points if self.is_broken_at(point)), None)

    def has_point(self):
        """Whether some point of the grid meets the givens."""
        return Claim(FALSE, self.givens).violation() is not None


@cache
def _operands(depth):
    ranged = st.sampled_from(["sum", "prod", "maximum"])
    ends = st.sampled_from([ZERO, ONE, number(3), Y])
    bound = st.builds(bind, ranged, st.just(X), terms_of(_ALGEBRA, depth), ends, ends)
    plain = [st.sampled_from([X, Y]), terms_of(_ALGEBRA, depth), terms_of(_ALL, depth)]
    return st.one_of(*plain, plain[0], bound)


def _slips(formula, givens):
    """The law itself, and the mistakes that people make with it."""
    left, right = formula.args
    yield from [(formula, givens)] * 5
    yield make(formula.op, (right, left)), givens
    yield make("lt", (left, right)), givens
    yield make(formula.op, (add(left, literal(Fraction(1, 1000))), right)), givens
    yield make(formula.op, (left, mul(number(2), right))), givens
    for k, given in enumerate(givens):
        yield formula, givens[:k] + givens[k + 1 :]
        if given.op == "lt":
            yield formula, (*givens[:k], make("le", given.args), *givens[k + 1 :])


@st.composite
def _near_laws(draw, depth):
    values = {variable(name): draw(_operands(depth)) for name in "ab"}
    law, *conditions = (substitute(read(text), values) for text in draw(st.sampled_from(LAWS)))
    formula, givens = draw(st.sampled_from(list(_slips(law, tuple(conditions)))))
    if draw(st.booleans()):
        givens += tuple(defined(each) for each in values.values() if not each.total)
    return Claim(formula, givens)


def claims(depth):
    """Claims in x and y whose generated parts are nested this deep."""
    relations = operations(_RELATIONS, _operands(depth))
    conditions = relations | st.sampled_from([integer(Y), *map(read, ("x > 0", "y >= 1", "x <= y"))])
    arbitrary = st.builds(Claim, relations, st.lists(conditions, max_size=2).map(tuple))
    return st.one_of(_near_laws(depth), _near_laws(depth), _near_laws(depth), arbitrary)
