"""Property tests for claims, theorems and numerical code.

pytest imports this package for its plugin in every run, so each name is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from slt_symbolic.testing.assertions import assert_claim, assert_proved
    from slt_symbolic.testing.exact import (
        binomial_tail,
        covering_number,
        failure_probability,
        growth,
        packing_number,
        rademacher_average,
        shattered_sets,
        tail_probability,
        traces,
        vc_dimension,
    )
    from slt_symbolic.testing.matching import assert_matches
    from slt_symbolic.testing.sampling import points
    from slt_symbolic.testing.strategies import (
        adaboost_runs,
        binomial_laws,
        bounded_difference_functions,
        laws,
        learning_problems,
        matrices,
        metric_spaces,
        networks,
        posteriors,
        quadratics,
        set_systems,
        vector_sets,
    )
    from slt_symbolic.testing.substitution import assert_instance

_HOMES = {
    "assertions": "assert_claim assert_proved",
    "exact": "binomial_tail covering_number failure_probability growth packing_number "
    "rademacher_average shattered_sets tail_probability traces vc_dimension",
    "matching": "assert_matches",
    "sampling": "points",
    "strategies": "adaboost_runs binomial_laws bounded_difference_functions laws learning_problems "
    "matrices metric_spaces networks posteriors quadratics set_systems vector_sets",
    "substitution": "assert_instance",
}
__all__ = [
    "adaboost_runs",
    "assert_claim",
    "assert_instance",
    "assert_matches",
    "assert_proved",
    "binomial_laws",
    "binomial_tail",
    "bounded_difference_functions",
    "covering_number",
    "failure_probability",
    "growth",
    "laws",
    "learning_problems",
    "matrices",
    "metric_spaces",
    "networks",
    "packing_number",
    "points",
    "posteriors",
    "quadratics",
    "rademacher_average",
    "set_systems",
    "shattered_sets",
    "tail_probability",
    "traces",
    "vc_dimension",
    "vector_sets",
]

if not TYPE_CHECKING:  # A type checker would take every misspelt name for a good one.

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(__all__)
