"""What `evalf`, and the code that `lambdify` writes, call for the functions that SymPy cannot work out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import mpmath
import sympy

from slt_symbolic.errors import ReadError

_FLOAT_DIGITS = 17


def evalf(expression: Any, bits: int) -> Any:
    """A `Float` that is right to these bits. None if the expression is not closed, or not in the language."""
    from slt_symbolic.bridge.reading import from_sympy
    from slt_symbolic.numeric import certified

    if expression.free_symbols or expression.has(sympy.core.function.AppliedUndef):
        return None
    try:
        term = from_sympy(expression)
    except ReadError:
        return None
    return sympy.Float(certified.evaluate(term, digits=_digits(bits)), precision=bits)


def _digits(bits: int) -> int:
    return math.ceil(bits * math.log10(2)) + 1


def code(printer: Any, function: str, *arguments: Any) -> str:
    """A call of a function of this module, which `lambdify` then imports. Text is passed on as code."""
    written = [each if isinstance(each, str) else printer._print(each) for each in arguments]
    return f"{printer._module_format(f'{__name__}.{function}')}({', '.join(written)})"


@cache
def _evaluator(name: str, count: int, digits: int) -> Callable[..., Any]:
    from slt_symbolic.numeric import certified

    names = "xyz"[:count]
    evaluator = certified.evaluator(f"{name}({', '.join(names)})", digits=digits)
    return lambda *arguments: evaluator(**dict(zip(names, arguments, strict=True)))


def at_precision(name: str, *arguments: Any) -> Any:
    """A function of the language at mpmath's working precision."""
    exact = [each if isinstance(each, int) else mpmath.mpmathify(each) for each in arguments]
    return +_evaluator(name, len(exact), _digits(mpmath.mp.prec))(*exact)


def on_arrays(name: str, *arguments: Any) -> Any:
    """A function of the language on floats or NumPy arrays, with broadcasting."""
    import numpy

    evaluator = _evaluator(name, len(arguments), _FLOAT_DIGITS)
    return numpy.vectorize(lambda *point: float(evaluator(*point)), otypes=[float])(*arguments)[()]


def product_of(factors: Iterable[Any]) -> Any:
    """`math.prod` under a name that NumPy's `prod` does not hide in the generated code."""
    return math.prod(factors)


def quadrature_on_arrays(integrand: Callable[..., Any], *arguments: Any) -> Any:
    """`mpmath.quad`, not certified, for each entry. The arguments are the two ends, then the parameters."""
    import numpy

    def one(lower: float, upper: float, *parameters: float) -> float:
        def inside(x: Any) -> float:
            # Nodes crowd the ends, and as floats some fall on them, where the integrand need not be defined.
            return 0.0 if float(x) in (lower, upper) else float(integrand(float(x), *parameters))

        return float(mpmath.quad(inside, [lower, upper]))

    return numpy.vectorize(one, otypes=[float])(*arguments)[()]
