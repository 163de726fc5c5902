"""SymPy's `Sum`, `Product`, `Integral` and `binomial`, with the numerics that a bound needs.

SymPy cannot lambdify a product, an integral for NumPy, or a binomial with k > n. Each class here descends
from SymPy's, prints like it and is equal to it.
"""

from __future__ import annotations

from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from slt_symbolic.bridge import lambdified
from slt_symbolic.errors import Error


class _Numerical(sympy.Expr):
    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return kind(self) is kind(other) and self.args == getattr(other, "args", None)

    def __hash__(self) -> int:
        return int(sympy.Basic.__hash__(self))  # It hashes the name of the class, which is SymPy's.

    def _eval_subs(self, old: Any, new: Any) -> Any:
        # SymPy's own fails on `subs(N, Lambda(...))`. With None it substitutes in each argument.
        return None if isinstance(old, UndefinedFunction) else super()._eval_subs(old, new)

    def _eval_evalf(self, prec: int) -> Any:
        from slt_symbolic.numeric.certified import Uncertain

        try:
            return lambdified.evalf(self, prec)
        except Uncertain as error:
            raise Error(f"{error.message}; `doit()` may find a closed form") from error


class Sum(_Numerical, sympy.Sum):
    __slots__ = ()


class Product(_Numerical, sympy.Product):
    __slots__ = ()

    def _pythoncode(self, printer: Any) -> str:
        loops = [
            f"for {index} in range(int({lower}), int({upper}) + 1)"
            for index, lower, upper in (map(printer._print, limit) for limit in reversed(self.limits))
        ]
        return lambdified.code(printer, "product_of", f"{printer._print(self.function)} {' '.join(loops)}")

    _mpmathcode = _numpycode = _pythoncode


class Integral(_Numerical, sympy.Integral):
    __slots__ = ()

    def _numpycode(self, printer: Any) -> str:
        *inner, (variable, lower, upper) = self.limits
        body = Integral(self.function, *inner) if inner else self.function
        families = {each.label for each in body.atoms(sympy.IndexedBase)}
        symbols = sorted((body.free_symbols & body.atoms(sympy.Symbol)) - families - {variable}, key=str)
        integrand = f"lambda {', '.join(map(printer._print, [variable, *symbols]))}: {printer._print(body)}"
        return lambdified.code(printer, "quadrature_on_arrays", integrand, lower, upper, *symbols)

    _pythoncode = _numpycode


class binomial(_Numerical, sympy.binomial):
    def _mpmathcode(self, printer: Any) -> str:
        return lambdified.code(printer, "at_precision", "'binomial'", *self.args)

    def _numpycode(self, printer: Any) -> str:
        return lambdified.code(printer, "on_arrays", "'binomial'", *self.args)

    _pythoncode = _numpycode


_OURS = {sympy.Sum: Sum, sympy.Product: Product, sympy.Integral: Integral, sympy.binomial: binomial}
_SYMPYS: dict[type, Any] = {ours: theirs for theirs, ours in _OURS.items()}


def kind(expression: object) -> Any:
    """The exact class of an expression, where those of this module count as SymPy's."""
    return _SYMPYS.get(type(expression), type(expression))


def numerical(expression: Any) -> Any:
    """An equal expression that uses the classes of this module."""
    if not expression.has(*_OURS):
        return expression
    build = _OURS.get(type(expression), expression.func)
    arguments = [numerical(argument) for argument in expression.args]
    # SymPy's cache cannot tell equal arguments apart, and would hand back a node that holds its own classes.
    return getattr(build.__new__, "__wrapped__", build.__new__)(build, *arguments)
