"""The search for counterexamples. Numbers suggest a point, and only the kernel makes it a witness."""

from slt_symbolic.search.witnesses.hunt import WitnessSearch, find_witness
from slt_symbolic.search.witnesses.witness import Witness, check_point

__all__ = ["Witness", "WitnessSearch", "check_point", "find_witness"]
