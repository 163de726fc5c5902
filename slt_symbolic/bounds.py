"""The six headline bounds, read from their statements in the catalogue.

>>> from slt_symbolic.bounds import massart
>>> massart.bound
sqrt(2)*r*sqrt(log(N))/n
>>> massart(r=3, n=10)
3*sqrt(2)*sqrt(log(N))/10

`help(massart)` prints the statement. The five functions that SymPy lacks are here too.
"""

from slt_symbolic._api import theorem
from slt_symbolic.bridge.functions import binom_cdf, binom_inv, kl, kl_inv, kl_inv_lower

sauer = theorem("sauer_shelah")
massart = theorem("massart")
dudley = theorem("dudley")
mcdiarmid = theorem("mcdiarmid")
pac_bayes_kl = theorem("pac_bayes_kl")
adaboost = theorem("adaboost_product")

__all__ = [
    "adaboost",
    "binom_cdf",
    "binom_inv",
    "dudley",
    "kl",
    "kl_inv",
    "kl_inv_lower",
    "massart",
    "mcdiarmid",
    "pac_bayes_kl",
    "sauer",
]
