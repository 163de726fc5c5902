"""Laurent polynomials over atoms, the search's picture of a term. No proofs are made here."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from slt_symbolic.kernel.fractions import LARGEST_EXPONENT, is_arithmetic
from slt_symbolic.terms import build
from slt_symbolic.terms.core import Term

# A monomial packs the signed exponent of atom k into digit k, so that multiplying monomials is adding.
Monomial: TypeAlias = int
_BITS = 16
_MOST_TERMS = 20_000


class TooLarge(Exception):
    """An expansion that is not worth its cost."""


def unit(atom: int) -> Monomial:
    return 1 << (_BITS * atom)


@lru_cache(maxsize=1 << 16)
def powers(monomial: Monomial) -> tuple[tuple[int, int], ...]:
    """The pairs (atom, exponent) of a monomial."""
    found = []
    while monomial:
        atom = ((monomial & -monomial).bit_length() - 1) // _BITS
        digit = (monomial >> (_BITS * atom)) & ((1 << _BITS) - 1)
        exponent = digit - (1 << _BITS) if digit >> (_BITS - 1) else digit
        found.append((atom, exponent))
        monomial -= exponent * unit(atom)
    return tuple(found)


def exponent_of(monomial: Monomial, atom: int) -> int:
    return next((exponent for each, exponent in powers(monomial) if each == atom), 0)


class Poly:
    """An immutable sum of monomials with rational coefficients."""

    __slots__ = ("_key", "terms")

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._key: frozenset[Any] | None = None

    @staticmethod
    def of(coefficient: int | fmpq, monomial: Monomial = 0) -> Poly:
        return Poly({monomial: fmpq(coefficient)} if coefficient else {})

    @staticmethod
    def sum(parts: Iterable[Poly]) -> Poly:
        terms: dict[Monomial, fmpq] = {}
        for part in parts:
            for monomial, coefficient in part.terms.items():
                terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return Poly({monomial: coefficient for monomial, coefficient in terms.items() if coefficient})

    def __hash__(self) -> int:
        if self._key is None:
            self._key = frozenset([(monomial, c.p, c.q) for monomial, c in self.terms.items()])
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: Poly) -> Poly:
        return Poly.sum((self, other))

    def __neg__(self) -> Poly:
        return self.scaled(-1)

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __mul__(self, other: Poly) -> Poly:
        if len(self) * len(other) > _MOST_TERMS:
            raise TooLarge
        return Poly.sum(self.scaled(coefficient, monomial) for monomial, coefficient in other.terms.items())

    def __pow__(self, exponent: int) -> Poly:
        if any(c.height_bits() * exponent > 200_000 for c in self.terms.values()):
            raise TooLarge
        if any(abs(k) * exponent > 1024 for monomial in self.terms for _, k in powers(monomial)):
            raise TooLarge
        result = Poly.of(1)
        for _ in range(exponent):
            result = result * self
        return result

    def scaled(self, coefficient: int | fmpq, monomial: Monomial = 0) -> Poly:
        return Poly({m + monomial: c * coefficient for m, c in self.terms.items()} if coefficient else {})

    @property
    def constant(self) -> fmpq:
        return self.terms.get(0, fmpq(0))

    @property
    def is_constant(self) -> bool:
        return not any(self.terms)

    @property
    def atoms(self) -> list[int]:
        return sorted({atom for monomial in self.terms for atom, _ in powers(monomial)})

    def by_power(self, atom: int) -> dict[int, Poly]:
        """The coefficient of each power of an atom."""
        parts: dict[int, dict[Monomial, fmpq]] = {}
        for monomial, coefficient in self.terms.items():
            exponent = exponent_of(monomial, atom)
            parts.setdefault(exponent, {})[monomial - exponent * unit(atom)] = coefficient
        return {exponent: Poly(parts[exponent]) for exponent in sorted(parts)}

    def parts(self) -> list[Poly]:
        return [Poly({monomial: coefficient}) for monomial, coefficient in self.terms.items()]

    def common_monomial(self) -> Monomial:
        """What to divide by so that the least exponent of each atom is 0."""
        return sum(min(exponent_of(m, atom) for m in self.terms) * unit(atom) for atom in self.atoms)


Factors: TypeAlias = tuple[fmpq, list[tuple[Poly, int]]]


class Atoms:
    """The atoms met in one search, and the way between terms and polynomials over them.

    An irreducible denominator that is a sum is an atom too, a "group". It only has negative exponents.
    """

    def __init__(self) -> None:
        self.terms: list[Term] = []
        self.groups: dict[int, Poly] = {}
        self._indices: dict[Term, int] = {}
        self._polys: dict[Term, Poly] = {}
        self._written: dict[Poly, Term] = {}
        self._factors: dict[Poly, Factors] = {}
        self._keys: dict[Term, tuple[Any, ...]] = {}

    def index(self, atom: Term) -> int:
        if atom not in self._indices:
            self._indices[atom] = len(self.terms)
            self.terms.append(atom)
        return self._indices[atom]

    def key(self, term: Term) -> tuple[Any, ...]:
        """An order on terms by their form alone, so that normal forms do not depend on what came first."""
        if term not in self._keys:
            label = term.data[0] if term.op in ("variable", "opaque", "call", "bound") else term.data
            self._keys[term] = (term.op, str(label), *map(self.key, term.args))
        return self._keys[term]

    def poly(self, term: Term) -> Poly:
        """The term in lowest terms over one denominator. Atoms are taken as they are."""
        if term not in self._polys:
            self._polys[term] = self.cancelled(self._expand(term))
        return self._polys[term]

    def _expand(self, term: Term) -> Poly:
        if not is_arithmetic(term):
            return Poly.of(1, unit(self.index(term)))
        if term.op == "number":
            return Poly.of(term.data)
        if term.op == "add":
            return Poly.sum(map(self.poly, term.args))
        first = self.poly(term.args[0])
        if term.op == "neg":
            return -first
        if term.op == "mul":
            for arg in term.args[1:]:
                first = first * self.poly(arg)
            return first
        exponent = -1 if term.op == "inv" else int(term.args[1].data.p)
        return (first if exponent >= 0 else self.inverse(first)) ** abs(exponent)

    def inverse(self, poly: Poly) -> Poly:
        if not poly:
            raise ZeroDivisionError
        constant, factors = self.factor(poly)
        return self.product(1 / constant, [(factor, -k) for factor, k in factors])

    def quotient(self, above: Poly, below: Poly) -> Poly:
        return self.cancelled(above * self.inverse(below))

    def product(self, constant: fmpq, factors: Iterable[tuple[Poly, int]]) -> Poly:
        """The inverse of `factor`."""
        result = Poly.of(constant)
        for factor, k in factors:
            if len(factor) == 1:
                result = result.scaled(1, k * next(iter(factor.terms)))
            elif k > 0:
                result = result * factor**k
            else:
                group = self.index(self.term(factor))
                self.groups[group] = factor
                result = result.scaled(1, k * unit(group))
        return result

    def cleared(self, poly: Poly) -> tuple[Poly, list[tuple[Poly, int]]]:
        """The numerator, and the groups of the denominator with their (positive) exponents."""
        below = []
        for atom in poly.atoms if self.groups else ():
            if atom in self.groups:
                parts = poly.by_power(atom)
                deepest = -min(parts, default=0)
                poly = Poly.sum(part * self.groups[atom] ** (k + deepest) for k, part in parts.items())
                below.append((self.groups[atom], deepest))
        return poly, below

    def cancelled(self, poly: Poly) -> Poly:
        if len(poly) < 2 or not any(atom in self.groups for atom in poly.atoms):
            return poly
        return self.product(*self.factor(poly))

    def factor(self, poly: Poly) -> Factors:
        """A constant, and irreducible factors (atoms among them) with signed exponents."""
        if poly not in self._factors:
            above, below = self.cleared(poly)
            common = above.common_monomial()
            constant, irreducible = self._irreducible(above.scaled(1, -common))
            exponents = {Poly.of(1, unit(atom)): k for atom, k in powers(common)} | dict(irreducible)
            for group, k in below if constant else ():
                exponents[group] = exponents.get(group, 0) - k
            ordered = sorted(exponents.items(), key=lambda pair: self.key(self.term(pair[0])))
            self._factors[poly] = constant, [(factor, k) for factor, k in ordered if k]
        return self._factors[poly]

    def _irreducible(self, poly: Poly) -> Factors:
        if poly.is_constant:
            return poly.constant, []
        atoms = sorted(poly.atoms, key=lambda atom: self.key(self.terms[atom]))
        if len(poly) > 600 or len(atoms) > 60:
            raise TooLarge
        ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
        exponents = {tuple(exponent_of(m, atom) for atom in atoms): c for m, c in poly.terms.items()}
        constant, factors = ring.from_dict(exponents).factor()

        def packed(row: tuple[Any, ...]) -> Monomial:
            return sum(int(k) * unit(atom) for atom, k in zip(atoms, row, strict=True))

        return constant, [(Poly({packed(row): c for row, c in f.terms()}), int(k)) for f, k in factors]

    def term(self, poly: Poly) -> Term:
        """The one term that stands for the polynomial."""
        if poly not in self._written:
            rows = []
            for monomial, coefficient in poly.terms.items():
                factors = sorted((self.key(self.terms[atom]), k, atom) for atom, k in powers(monomial))
                rows.append((not factors, factors, coefficient))
            summands = []
            for _, factors, coefficient in sorted(rows, key=lambda row: (row[2] < 0, *row[:2])):
                written = [_power(self.terms[atom], k) for _, k, atom in factors]
                summands.append(build.mul(*[build.number(coefficient)] * (coefficient != 1), *written))
            term = self._written[poly] = build.add(*summands)
            if not self.groups or not any(atom in self.groups for atom in poly.atoms):
                self._polys[term] = poly
        return self._written[poly]


def _power(base: Term, exponent: int) -> Term:
    if abs(exponent) > LARGEST_EXPONENT:
        raise TooLarge
    if exponent < 0:
        return build.inv(_power(base, -exponent))
    return base if exponent == 1 else build.power(base, exponent)


def leaves(term: Term) -> list[Term]:
    """The atoms of a term, or of the sides of a relation, from left to right."""
    found: dict[Term, None] = {}
    waiting = list(reversed(term.args)) if term.op in ("lt", "le", "eq", "ne") else [term]
    while waiting:
        part = waiting.pop()
        if part not in found:
            found[part] = None
            waiting.extend(reversed(part.args) if is_arithmetic(part) else ())
    return [part for part in found if not is_arithmetic(part)]
