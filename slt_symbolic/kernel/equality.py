"""Equality: congruence, functions, conditionals and definitions."""

from __future__ import annotations

from slt_symbolic.kernel.definedness import scope
from slt_symbolic.kernel.fact import Fact, expect, operands, require, rule, subject
from slt_symbolic.terms.binding import bind, fresh, instantiate, unfolded
from slt_symbolic.terms.build import apply, eq, implies, negation
from slt_symbolic.terms.core import Term, make


@rule
def reflexivity(definedness: Fact) -> Term:
    """From defined(t), conclude t == t."""
    return eq(subject(definedness), subject(definedness))


@rule
def rewrite(fact: Fact, target: Term, *equations: Fact) -> Term:
    """From A and equations, conclude A with some sides of the equations exchanged, in either direction."""
    alike = {operands(equation.claim, "eq") for equation in equations}
    alike |= {(right, left) for left, right in alike}
    waiting = [(fact.claim, target)]
    while waiting:
        pair = old, new = waiting.pop()
        if old is not new and pair not in alike:
            same_head = old.op == new.op and old.data == new.data and len(old.args) == len(new.args)
            require(same_head, "no equation turns", old, "into", new)
            alike.add(pair)
            waiting.extend(zip(old.args, new.args, strict=True))
    return target


@rule
def equivalence(definedness: Fact, forwards: Fact, backwards: Fact) -> Term:
    """From defined(A <=> B), A => B and B => A, conclude A <=> B."""
    left, right = operands(subject(definedness), "eq")
    expect(forwards, implies(left, right))
    expect(backwards, implies(right, left))
    return eq(left, right)


@rule
def extensionality(left: Term, right: Term, pointwise: Fact) -> Term:
    """From forall x: f(x) == g(x), conclude f == g."""
    operands(pointwise.claim, "forall")
    x = fresh(left, right, sort=pointwise.claim.data)
    expect(pointwise, bind("forall", x, eq(apply(left, x), apply(right, x))))
    return eq(left, right)


@rule
def termwise(definedness: Fact, pointwise: Fact) -> Term:
    """From a defined sum of s(i), and s(i) == t(i) on its range, conclude that it is the sum of t(i).

    Likewise for products, maxima, minima, `least`, series and integrals.
    """
    binder = subject(definedness)
    equation = operands(operands(pointwise.claim, "forall")[0], "implies")[1]
    other = make(binder.op, (operands(equation, "eq")[1], *binder.args[1:]), binder.data)
    i = fresh(binder, other)
    agree = implies(scope(binder, i), eq(instantiate(binder, i), instantiate(other, i)))
    expect(pointwise, bind("forall", i, agree))
    return eq(binder, other)


@rule
def beta(definedness: Fact) -> Term:
    """From defined((x -> t(x))(a)), conclude that it equals t(a)."""
    function, argument = operands(subject(definedness), "apply")
    operands(function, "lambda")
    return eq(subject(definedness), instantiate(function, argument))


@rule
def unfold(definedness: Fact) -> Term:
    """From a defined use of a definition, conclude that it equals the definition's body."""
    operands(subject(definedness), "call")
    return eq(subject(definedness), unfolded(subject(definedness)))


@rule
def branch(definedness: Fact, decision: Fact) -> Term:
    """From defined(if(c, a, b)) and c, conclude that it equals a; from not c, that it equals b."""
    test, then, otherwise = operands(subject(definedness), "if")
    if decision.claim is test:
        return eq(subject(definedness), then)
    expect(decision, negation(test))
    return eq(subject(definedness), otherwise)
