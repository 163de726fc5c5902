"""The functions of the language as SymPy functions, with classes for those that SymPy lacks."""

from __future__ import annotations

from typing import Any

import sympy


class kl(sympy.Function):
    """`kl(p, q)`: the relative entropy of a coin of bias p to one of bias q."""

    nargs = 2


class kl_inv(sympy.Function):
    """`kl_inv(p, c)`: the largest q in [p, 1] with kl(p, q) <= c."""

    nargs = 2


class kl_inv_lower(sympy.Function):
    """`kl_inv_lower(p, c)`: the least q in [0, p] with kl(p, q) <= c."""

    nargs = 2


class binom_cdf(sympy.Function):
    """`binom_cdf(m, k, p)`: the chance of at most k successes in m trials."""

    nargs = 3


class binom_inv(sympy.Function):
    """`binom_inv(m, k, delta)`: the largest p in [0, 1] with binom_cdf(m, k, p) >= delta."""

    nargs = 3


# Each pair has the same value wherever the language's function is defined.
FUNCTIONS: dict[str, Any] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "sinh": sympy.sinh,
    "cosh": sympy.cosh,
    "tanh": sympy.tanh,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "kl": kl,
    "kl_inv": kl_inv,
    "kl_inv_lower": kl_inv_lower,
    "binom_cdf": binom_cdf,
    "binom_inv": binom_inv,
}
RELATIONS: dict[str, Any] = {
    "<": sympy.Lt,
    "<=": sympy.Le,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    ">=": sympy.Ge,
    ">": sympy.Gt,
}
CONNECTIVES: dict[str, Any] = {
    "and": sympy.And,
    "or": sympy.Or,
    "=>": sympy.Implies,
    "<=>": sympy.Equivalent,
}
CONSTANTS: dict[str, Any] = {"e": sympy.E, "pi": sympy.pi, "true": sympy.true, "false": sympy.false}
