"""Short ways to state the premises of a rule, and to check what it concludes."""

import pytest

from slt_symbolic.kernel.fact import Rejected
from slt_symbolic.kernel.logic import assume
from slt_symbolic.terms.build import defined
from slt_symbolic.terms.reading import read


def term(text):
    return read(text) if isinstance(text, str) else text


def fact(text):
    return assume(term(text))


def definedness(text):
    return assume(defined(term(text)))


def concludes(result, text):
    return result.claim is term(text)


def refused(reason, rule, *arguments):
    with pytest.raises(Rejected, match=reason):
        rule(*arguments)
