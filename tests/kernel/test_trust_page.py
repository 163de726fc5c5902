import json
import re
from pathlib import Path

from slt_symbolic.kernel.certificate import establishes, replay
from slt_symbolic.kernel.fact import RULES
from slt_symbolic.terms.reading import read

PAGE = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")


def test_the_page_lists_exactly_the_kernels_rules():
    table = PAGE.split("## Rules")[1].split("## Axioms")[0]
    assert sorted(re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)) == sorted(RULES)


def test_the_pages_certificate_proves_what_it_says():
    certificate = json.loads(PAGE.split("```json")[1].split("```")[0])
    assert establishes(replay(certificate), read("x < x + 1"))
