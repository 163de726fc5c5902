"""A PAC-Bayes risk certificate in one call, from the catalogue's `pac_bayes_kl`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

from slt_symbolic._api import theorem
from slt_symbolic._numbers import enclose, evaluate
from slt_symbolic.errors import Error
from slt_symbolic.syntax.places import short

_DIGITS = 20
_COUNT = ("integer(x) and x >= 1", "an integer that is at least 1")
_LEVEL = ("0 < x < 1", "strictly between 0 and 1")
_NEEDS = {
    "empirical_risk": ("0 <= x <= 1", "a number from 0 to 1"),
    "kl": ("x >= 0", "at least 0"),
    "n": _COUNT,
    "delta": _LEVEL,
    "draws": _COUNT,
    "delta_draws": _LEVEL,
    "grid": _COUNT,
    "weight": ("0 < x <= 1", "above 0 and at most 1"),
}


@dataclass(frozen=True)
class RiskCertificate:
    """Except with probability `delta`, the posterior's risk is at most `risk`. The floats are rounded up."""

    risk: float
    delta: float
    empirical_risk: float  # The bound on it that the draws give, or the value that was passed.
    assumptions: tuple[str, ...]

    def __float__(self) -> float:
        return self.risk

    def __str__(self) -> str:
        risk = Context(6, ROUND_CEILING).plus(Decimal(self.risk))
        delta = Context(15).plus(Decimal(self.delta))  # As a float, 0.025 lies a little above 1/40.
        claim = f"risk <= {risk.normalize():g}, except with probability {delta.normalize():g}, provided that"
        return "\n  ".join([claim, *self.assumptions])


def risk_certificate(
    *,
    empirical_risk: Any,
    kl: Any,
    n: Any,
    delta: Any,
    draws: Any = None,
    delta_draws: Any = None,
    grid: Any = None,
    weight: Any = None,
) -> RiskCertificate:
    """A bound on the risk of a randomised predictor with the relative entropy `kl`, from `n` examples.

    If `empirical_risk` is a mean over `draws` hypotheses drawn from the posterior, it is first replaced by
    kl_inv(empirical_risk, log(2/delta_draws)/draws), and `delta_draws` is added to the total. If the prior
    was picked from `grid` candidates, each gets an equal share of `delta`; or give its share as `weight`.

    >>> found = risk_certificate(
    ...     empirical_risk=0.02, kl=100, n=30000, delta=0.025, draws=150000, delta_draws=0.01
    ... )
    >>> round(found.risk, 4), round(found.delta, 4)
    (0.0359, 0.035)
    """
    if (draws is None) != (delta_draws is None):
        raise Error(
            "`draws` and `delta_draws` go together: give both, or neither for an exact empirical risk"
        )
    if grid is not None and weight is not None:
        raise Error("`grid` gives each prior the weight 1/grid: give `grid` or `weight`, not both")
    optional = {"draws": draws, "delta_draws": delta_draws, "grid": grid, "weight": weight}
    values = {"empirical_risk": empirical_risk, "kl": kl, "n": n, "delta": delta}
    values |= {name: value for name, value in optional.items() if value is not None}
    for name, value in values.items():
        _require(name, value)
    total = enclose("delta + delta_draws", {"delta_draws": 0, **values}, _DIGITS)[1]
    if total >= 1:
        raise Error(
            "`delta` and `delta_draws` add up to 1 or more, so nothing is certified: make them smaller"
        )
    mean = "empirical_risk" if draws is None else "kl_inv(empirical_risk, log(2/delta_draws)/draws)"
    # The bound grows with the empirical risk and falls with delta, so these roundings are safe.
    empirical = enclose(mean, values, _DIGITS)[1]
    share = enclose("delta*weight/grid", {"weight": 1, "grid": 1, **values}, _DIGITS)[0]
    point = {"Rhat": empirical, "KL": kl, "n": n, "delta": share}
    risk = theorem("pac_bayes_kl").enclose(point, _DIGITS)[1]
    return RiskCertificate(
        _rounded_up(risk), _rounded_up(total), _rounded_up(empirical), _assumptions(values)
    )


def _require(name: str, value: Any) -> None:
    condition, meaning = _NEEDS[name]
    try:
        is_met = evaluate(f"indicator({condition})", {"x": value})
    except Error as error:
        raise Error(error.message.replace("`x`", f"`{name}`")) from None
    if not is_met:
        raise Error(f"`{name}` must be {meaning}, not {short(value)}")


def _rounded_up(value: Any) -> float:
    nearest = float(value)
    return nearest if value <= nearest else math.nextafter(nearest, math.inf)


def _assumptions(values: dict[str, Any]) -> tuple[str, ...]:
    prior = "the prior was chosen without these examples"
    if "grid" in values:
        prior = f"the prior is one of {short(values['grid'])} that were all chosen without these examples"
    if "weight" in values:
        prior = "the prior is from a list chosen without these examples, whose weights add up to at most 1"
    mean = "the empirical risk is the exact mean over the posterior"
    if "draws" in values:
        mean = f"the {short(values['draws'])} draws are independent, and came after the choice of posterior"
    return (
        f"the {short(values['n'])} examples are independent and identically distributed",
        "the loss lies in [0, 1], and each prediction draws a new hypothesis from the posterior",
        prior,
        "kl is at least the relative entropy of the posterior to the prior, in nats",
        mean,
        "the examples and the hypotheses range over finite sets, as floating-point ones do",
    )
