"""Core terms as text in the claim language, for witnesses, open goals and explanations."""

from __future__ import annotations

from itertools import count

from slt_symbolic.terms.binding import instantiate, subterms
from slt_symbolic.terms.build import mul, number, variable
from slt_symbolic.terms.core import BINDERS, NUMBER, TRUTH, Term

_BINDER, _IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(11)
_SIGNS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!="}
_LARGEST = 100_000  # Sharing lets a small term stand for an enormous text.


def write(term: Term) -> str:
    """The term as a user would type it."""
    if term.size > _LARGEST:
        return f"(a term of more than {_LARGEST} symbols)"
    try:
        return _text(term, _BINDER)
    except RecursionError:
        return "(a term that is nested too deeply to write)"


def _text(term: Term, least: int) -> str:
    text, level = _written(term)
    return text if level >= least else f"({text})"


def _written(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case "number":
            level = _PRODUCT if term.data.q != 1 else _SIGN if term.data < 0 else _ATOM
            return str(term.data), level
        case "variable" | "opaque":
            return term.data[0], _ATOM
        case "bound":
            return f"#{term.data[0]}", _ATOM
        case "add":
            parts = [_text(arg, _PRODUCT) for arg in _summands(term)]
            signed = (f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in parts[1:])
            return parts[0] + "".join(signed), _SUM
        case "mul" | "inv":
            return _product(_factors(term)), _PRODUCT
        case "neg":
            inner = _text(args[0], _PRODUCT)
            return f"-({inner})" if inner[0] == "-" else f"-{inner}", _PRODUCT
        case "pow":
            return f"{_text(args[0], _ATOM)}^{_text(args[1], _ATOM)}", _POWER
        case "eq" if args[0].sort == TRUTH:
            return " <=> ".join(_text(arg, _OR) for arg in args), _IMPLIES
        case "lt" | "le" | "eq" | "ne":
            return f" {_SIGNS[op]} ".join(_text(arg, _SUM) for arg in args), _RELATION
        case "and" | "or":
            level = _AND if op == "and" else _OR
            return f" {op} ".join(_text(arg, level + 1) for arg in args), level
        case "not":
            return f"not {_text(args[0], _NOT)}", _NOT
        case "implies":
            return " => ".join(_text(arg, _OR) for arg in args), _IMPLIES
        case "apply":
            operands: list[Term] = []
            while term.op == "apply":
                term, last = term.args
                operands.insert(0, last)
            if term.args or term.op == "variable":  # Only a declared name may take round brackets.
                return f"{_text(term, _ATOM)}[{_listed(*operands)}]", _ATOM
            return _call(_text(term, _ATOM), *operands), _ATOM
    if op in BINDERS:
        return _binder(term)
    name = term.data[0] if op == "call" else op
    return _call(name, *args) if args else name, _ATOM


def _call(name: str, *args: Term) -> str:
    return f"{name}({_listed(*args)})"


def _listed(*args: Term) -> str:
    return ", ".join(_text(arg, _BINDER) for arg in args)


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def _factors(term: Term, first: bool = True) -> list[Term]:
    if term.op == "neg" and first:
        return [number(-1), *_factors(term.args[0], False)]
    if term.op == "mul":
        return [part for k, arg in enumerate(term.args) for part in _factors(arg, first and not k)]
    return [term]


def _product(factors: list[Term]) -> str:
    above: list[str] = []
    below: list[Term] = []
    for factor in factors:
        if factor.op == "inv":
            below.append(factor.args[0])
        elif factor.op == "number":
            if factor.data.p != 1:
                above.append(_text(number(factor.data.p), _POWER if above else _SIGN))
            if factor.data.q != 1:
                below.append(number(factor.data.q))
        else:
            above.append(_text(factor, _POWER))
    top = "*".join(above) or "1"
    top = "-" + top[3:] if top.startswith("-1*") else top
    return f"{top}/{_text(mul(*below), _POWER)}" if below else top


def _binder(term: Term) -> tuple[str, int]:
    letters = "fgh" if term.data != NUMBER else "xyt" if term.op in ("integral", "diff") else "ijk"
    taken = [part for part in subterms(term.args[0]) if part.op in ("variable", "opaque", "call")]
    spelled = {part.data[0] for part in (*taken, *term.free)}
    names = (f"{letter}{k or ''}" for k in count() for letter in letters)
    name = variable(next(name for name in names if name not in spelled), term.data)
    ends = term.args[1:]
    if (
        term.op == "diff"
        and ends[0].op == "variable"
        and all(part.data[0] != ends[0].data[0] for part in taken)
    ):
        return _call("diff", instantiate(term, ends[0]), ends[0]), _ATOM
    body = instantiate(term, name)
    if term.op == "lambda":
        return f"{name} -> {_text(body, _BINDER)}", _BINDER
    if term.op in ("forall", "exists"):
        return f"{term.op} {name}: {_text(body, _BINDER)}", _BINDER
    if term.op == "series":
        return _call("sum", body, name, *ends, variable("inf")), _ATOM
    return _call(term.op, body, name, *ends), _ATOM
