"""Short ways to check a text in a test."""

from textwrap import dedent

from slt_symbolic.derivation import Limits, Result, check_text
from slt_symbolic.errors import Error


def checked(text: str, **limits: object) -> list[Result]:
    results = list(check_text(dedent(text), None, limits=Limits(**limits)))
    assert [each for each in results if isinstance(each, Error)] == []
    return results


def verdicts(text: str) -> list[str]:
    return [result.verdict for result in checked(text)]


def theorem(header: str, proof: str) -> str:
    """A block whose lines are separated by `;`."""
    return "\n".join(["theorem target", *header.split(";"), "proof", *proof.split(";"), "end\n"])
