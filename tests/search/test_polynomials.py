"""The search's polynomials agree with the kernel's rational functions."""

from hypothesis import given, settings
from hypothesis import strategies as st

from slt_symbolic.kernel.fractions import constant_value
from slt_symbolic.search.polynomials import Atoms, powers, unit
from slt_symbolic.terms import build
from slt_symbolic.terms.reading import read

LEAVES = st.sampled_from(
    [read(text) for text in ("x", "y", "exp(x)", "2", "-1/3", "1/x", "1/(x + y)", "1/(x^2 - y^2)")]
)
TERMS = st.recursive(
    LEAVES,
    lambda inner: st.builds(build.sub, inner, inner) | st.builds(build.mul, inner, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(0, 20), st.integers(-500, 500).filter(bool)))
def test_a_monomial_gives_back_its_signed_exponents(exponents):
    assert dict(powers(sum(k * unit(atom) for atom, k in exponents.items()))) == exponents


@settings(derandomize=True, deadline=None)
@given(TERMS)
def test_a_normal_form_and_its_factors_have_the_value_of_the_term(term):
    atoms = Atoms()
    poly = atoms.poly(term)
    for other in (poly, atoms.product(*atoms.factor(poly))):
        assert constant_value([(build.ONE.data, term), (-build.ONE.data, atoms.term(other))]) == 0


def test_a_normal_form_does_not_depend_on_which_atom_came_first():
    forms = [Atoms(), Atoms()]
    texts = ["(y - x)/(x*y + 1) + exp(x)", "exp(x) - (x - y)/(1 + y*x)"]
    assert len({atoms.term(atoms.poly(read(text))) for atoms, text in zip(forms, texts, strict=True)}) == 1
