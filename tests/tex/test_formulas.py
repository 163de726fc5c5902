import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import slt_symbolic as slt
from slt_symbolic.syntax import nodes
from slt_symbolic.tex import breaking, formulas, pieces, widths
from tests.generated import seeded

CASES = r"""
sqrt(log(2/delta)/(2*n))    \sqrt{\frac{\log(2/\delta)}{2 n}}
b + a - 1                   b + a - 1
((a)) + (b*c) + (d + f)     a + b c + d + f
a - (b - c)                 a - (b - c)
a + -b                      a + (-b)
-(a + b)                    -(a + b)
-x^2 + (-x)^2               -x^{2} + (-x)^{2}
(a^b)^c + a^b^c             (a^{b})^{c} + a^{b^{c}}
(a/b)^2                     \left(\frac{a}{b}\right)^{2}
x^(1/(2*n))                 x^{1/(2 n)}
2*3*x*4                     2 \cdot 3 x \cdot 4
2*(1/2)                     2 \cdot \frac{1}{2}
r/n*sqrt(2*log(N))          \frac{r}{n} \sqrt{2 \log N}
log(n)*x                    \log(n)\,x
log(n)^2                    (\log n)^{2}
g*(a + b)                   g\,(a + b)
exp(-2*n*eps^2)             e^{-2 n \varepsilon^{2}}
exp(x)^2                    (e^{x})^{2}
factorial(n + 1)            (n + 1)!
2.5e-3^2                    (2.5 \cdot 10^{-3})^{2}
sum(a[i], i, 1, n)/n        \frac{1}{n} \sum_{i=1}^{n} a_{i}
sum(a[i], i, 1, n)*c        \left(\sum_{i=1}^{n} a_{i}\right) c
sum(t, t, 1, n) + c         \left(\sum_{t=1}^{n} t\right) + c
sum(t + c, t, 1, inf)       \sum_{t=1}^{\infty} (t + c)
lam + Rhat + x_1 + y2       \lambda + \widehat{R} + x_{1} + y_{2}
n_max*gap + xbar_n          n_{\mathrm{max}}\,\mathrm{gap} + \bar{x}_{n}
train_error                 \mathrm{train\_error}
x1 - x_1                    x_{1} - \mathit{x\_1}
x[1] - x1                   x_{1} - \mathit{x1}
w1[i][j] + xstar^2          w_{1,i,j} + (x^{*})^{2}
kl(p, q) <= 1 < 2           \operatorname{kl}(p \,\|\, q) \le 1 < 2
kl_inv(p, c/n)              \operatorname{kl}^{-1}\left(p, \frac{c}{n}\right)
P[X >= t]                   \mathbb{P}[X \ge t]
E[f[h], h ~ Q]              \mathbb{E}_{h \sim Q}[f_{h}]
not a < b                   \neg (a < b)
(A or B) and C              (A \text{ or } B) \text{ and } C
A or B and C                A \text{ or } (B \text{ and } C)
(A => B) => C               (A \implies B) \implies C
rademacher(n, N, a)         \mathfrak{R}_{n,N}(a)
"""


@pytest.mark.parametrize(("text", "expected"), [re.split("  +", row) for row in CASES.strip().split("\n")])
def test_a_formula_is_set_as_in_a_textbook(text, expected):
    assert slt.latex(text) == slt.latex(slt.parse(text)) == expected


def test_a_declared_form_gets_the_brackets_that_it_needs():
    forms = {"q": "1-p", "w": "w^*", "f": r"\lVert #1 \rVert", "g": "#1^2"}
    assert slt.latex("2*q + w^2", notation=forms) == "2(1-p) + (w^*)^{2}"
    assert slt.latex("f(a + b)*g(a + b)", notation=forms) == r"\lVert a + b \rVert\,(a + b)^2"


@pytest.mark.parametrize(("text", "forms"), [("n + m", {"n": "m"}), ("x*exp(y)", {"x": "e"})])
def test_two_names_never_get_one_form(text, forms):
    with pytest.raises(slt.Error, match="would both be printed"):
        slt.latex(text, notation=forms)


def test_every_claim_and_the_deepest_term_can_be_set():
    files = sorted((Path(__file__).parents[1] / "data" / "claims").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    texts = [row["claim"] for row in rows if "claim" in row] + ["sqrt(1/" * 90 + "x" + ")" * 90]
    assert len(texts) > 200
    for math in map(slt.latex, texts):
        assert math.isascii() and math.isprintable() and math.count("{") == math.count("}")


POINT = {"x": Fraction(3, 7), "y": Fraction(-5, 2), "2": Fraction(2), "3": Fraction(3)}


def value(node):
    match node:
        case nodes.Name(text) | nodes.Number(text):
            return POINT[text]
        case nodes.Minus(operand):
            return -value(operand)
        case nodes.Power(base, exponent):
            return value(base) ** value(exponent)
    total = value(node.operands[0])
    for sign, operand in zip(node.operators, map(value, node.operands[1:]), strict=True):
        total = (
            total / operand
            if sign == "/"
            else {"+": total + operand, "-": total - operand, "*": total * operand}[sign]
        )
    return total


def as_read(math):
    """The value that a reader gives it, to whom factors side by side hold tighter than a slash."""
    tokens = [
        *re.findall(
            r"\\frac|\d+|[^ ]", re.sub(r"\\(left|right|bigg?[lr]|,)", "", math).replace(r"\cdot", "*")
        ),
        ".",
    ]

    def total():
        found = 0 if tokens[0] == "-" else quotient()
        while tokens[0] in "+-":
            found += quotient() if tokens.pop(0) == "+" else -quotient()
        return found

    def quotient():
        found = product()
        return found / (tokens.pop(0) and product()) if tokens[0] == "/" else found

    def product():
        found = 1
        while tokens[0] not in "+-/)}.":
            factor = atom()
            found *= factor ** (tokens.pop(0) and atom()) if tokens[0] == "^" else factor
        return found

    def atom():
        token = tokens.pop(0)
        if token in "({":
            return (total(), tokens.pop(0))[0]
        return atom() / atom() if token == r"\frac" else Fraction(1) if token in "*1" else POINT[token]

    found = total()
    assert tokens == ["."]
    return found


def _runs(kind, signs, parts):
    links = st.lists(st.tuples(st.sampled_from(signs), parts), min_size=1, max_size=3)
    return st.builds(
        lambda first, rest: kind((first, *[b for _, b in rest]), tuple(a for a, _ in rest)), parts, links
    )


TERMS = st.recursive(
    st.sampled_from([slt.parse(text) for text in POINT]),
    lambda parts: st.one_of(
        st.builds(nodes.Minus, parts),
        st.builds(nodes.Power, parts, st.sampled_from([slt.parse("2"), slt.parse("-3")])),
        _runs(nodes.Sum, "+-", parts),
        _runs(nodes.Product, "*/", parts),
    ),
    max_leaves=10,
)


@seeded(120)
@given(TERMS)
def test_no_needed_bracket_is_lost_in_any_style(term):
    try:
        expected = value(term)
    except ZeroDivisionError:
        return
    for style in (pieces.Style(), pieces.Style().inner, pieces.Style().raised, pieces.Style(room=5)):
        assert as_read(breaking.unmarked(formulas.typeset(term, style).tex)) == expected


def test_a_long_line_breaks_between_terms_and_not_inside_brackets():
    term = slt.parse(" + ".join(f"a{k}*(x - y{k})" for k in range(12)))
    first, *rest = breaking.lines(formulas.typeset(term, pieces.Style(room=30)).tex, 30)
    assert rest and all(line.startswith("+ a") for line in rest)
    assert all(widths.width(line) <= 30 for line in (first, *rest))
    assert " ".join([first, *rest]) == slt.latex(term)
