"""Wrong versions of the six headline theorems, made from their own text."""

from slt_symbolic.derivation import catalogue

SLIPS = {
    "sauer_shelah": ("i, 0, d)", "i, 0, d - 1)"),
    "massart": ("sqrt(2*log(N))", "sqrt(log(N))"),
    "dudley": ("12/sqrt(n)", "1/sqrt(n)"),
    "mcdiarmid": ("exp(-2*eps^2/V)", "exp(-4*eps^2/V)"),
    "pac_bayes_kl": ("(KL + log(2*sqrt(n)/delta))/n", "log(2*sqrt(n)/delta)/n"),
    "adaboost_product": ("2*sqrt(eps[t]*(1 - eps[t]))", "sqrt(eps[t]*(1 - eps[t]))"),
}


def write_wrong(id, folder):
    """Saves the wrong version, and gives its `FILE::ID`."""
    old, new = SLIPS[id]
    text = catalogue()[id].statement
    assert old in text
    path = folder / f"wrong_{id}.slt"
    path.write_text(text.replace(old, new), encoding="utf-8")
    return f"{path}::{id}"
