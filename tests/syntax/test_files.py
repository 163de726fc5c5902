import pytest

from slt_symbolic.errors import ReadError
from slt_symbolic.syntax import blocks, parse, read, read_file

CLEAN = '''# A comment.
import "lemmas.slt"
text """Two
  lines, with a "quote"."""
quantity growth(F[h, x], n)
  meaning "the most traces"
  latex "\\Gamma"
theorem size "Größe, 100% # kept"
  source "Wolf"
  symbol n "the sample size" latex "n"
  integer n, N
  let L = log(2*N/delta)
  given small: N >= 1, eps > 0
  claim 2*N*exp(-2*n*eps^2) <= delta
  proof
    2*N*exp(-2*n*eps^2)
      <= 2*N*exp(-L)      "the assumption on $n$" by small, other(x = 1, f = i -> i)
      == delta            trusted "by volumes"
end
'''


def only(text):
    (entry,) = read(text)
    if isinstance(entry, blocks.Broken):
        raise entry.error
    return entry


def proof(text):
    return only(f"theorem t\nclaim x > 0\nproof\n{text}\nend").proof


def test_a_file_keeps_order_prose_and_places():
    imported, prose, quantity, block = read(CLEAN, "a.slt")
    assert imported.path == "lemmas.slt"
    assert prose.prose == 'Two\nlines, with a "quote".'
    assert (quantity.body, quantity.meaning, quantity.latex) == (None, "the most traces", "\\Gamma")
    assert (block.id, block.title, block.source) == ("size", "Größe, 100% # kept", "Wolf")
    assert [(each.label, each.text) for each in block.each(blocks.Given)] == [
        ("small", "N >= 1"),
        ("small", "eps > 0"),
    ]
    first, second = block.proof[0].links
    assert first.place[:3] == ("a.slt", 17, 7)
    assert second.text == "2*N*exp(-L) == delta"
    assert first.justification.reason == "the assumption on $n$"
    assert [(use.name, len(use.values)) for use in first.justification.uses] == [("small", 0), ("other", 2)]
    assert second.justification == blocks.Justification(trusted="by volumes")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n  ", "\n\t"),
        lambda text: "\n".join(line.strip() for line in text.splitlines()),
        lambda text: text.replace(" <= ", "\u00a0≤\u00a0").replace("eps", "ε").replace("^", "**"),
        lambda text: text.replace("delta\n", "delta # why\n\n").replace("==", "="),
        lambda text: text.replace('"Wolf"', "“Wolf”").replace("end", "qed\nend"),
        lambda text: text.replace("(2*N/delta)", "(\n2*N\n/delta\n)").replace("1, eps", "1,\neps"),
        lambda text: text.replace("2) <= delta", "2)\n<= delta").replace("N*exp(-L)", "N\n*exp(-L)"),
        lambda text: text.replace(" by small", "\nby small"),
    ],
)
def test_files_as_people_save_them_read_alike(change, tmp_path):
    path = tmp_path / "A.SLT"
    path.write_bytes(change(CLEAN).encode())
    assert read_file(path) == read(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b" " * 10_000_001, "10 MB"),
    ],
    ids=["utf-16", "cp1252", "large"],
)
def test_unreadable_files_are_refused(content, message, tmp_path):
    path = tmp_path / "a.slt"
    path.write_bytes(content)
    with pytest.raises(ReadError, match=message):
        read_file(path)
    with pytest.raises(ReadError, match="no such file"):
        read_file(tmp_path / "missing.slt")


@pytest.mark.parametrize(
    ("bad", "line", "advice"),
    [
        ("theorem bad\nclaim 2n > 0\nend", 2, "2*n"),
        ("theorem bad\ngiven (x > 0\nclaim x > 0\nend", 2, "never closed"),
        ("theorem bad\ngiven x >\nclaim -x < 0\nend", 2, "expected a term"),
        ('theorem bad "title\nclaim x > 0\nend', 1, "quote at each end"),
        ("theorem bad\nclaim x > 0", 1, "add a line `end`"),
        ("theorme bad\nclaim x > 0\nend", 1, "did you mean `theorem`"),
        ("theorem bad\ngivn x > 0\nclaim x > 0\nend", 2, "did you mean `given`"),
        ("theorem bad\nend", 1, "claims nothing"),
        ("theorem bad\nclaim x > 0\nclaim x > 1\nend", 3, "only one `claim`"),
        ("theorem bad\nclaim x > 0\nat x = 1\nend", 3, "has no `at`"),
        ("cited bad\nclaim x > 0\nproof\nend", 3, "has no proof"),
        ("theorem bad\nclaim x > 0\nproof\nx\n!= 1\nend", 5, "cannot stand in a chain"),
        ("theorem bad\nclaim x > 0\nproof\nx\nend", 4, "not a step"),
        ("theorem bad\nclaim x > 0\nproof\n<= x\nend", 4, "nothing to its left"),
        ("theorem bad\nclaim x > 0\nproof\nx < 1\n< 2\n=> x < 3\nend", 6, "does not fit this chain"),
        ("theorem bad\nclaim x > 0\nproof\ngiven x > 1\nend", 4, "move it above"),
        ("theorem bad\nclaim x > 0\nproof\nhave x > 1\nproof\nend", 5, "add `qed`"),
        ("theorem bad\nclaim x > 0\nproof\nqed\nhave x > 1\nend", 4, "closes the whole proof"),
        ("theorem bad\nclaim x > 0\nproof\nby a\nhave x > 1\nend", 4, "ends a proof"),
        ("theorem bad\nclaim x > 0\nproof\nx > 1 by the above\nend", 4, "double quotes"),
        ("theorem bad\nclaim x > 0\nproof\ninduction n from 0\nhave x > 1\nend", 5, "`base`, then `step`"),
        ("define bad(x, x) = x", 1, "two parameters"),
    ],
)
def test_a_bad_entry_keeps_its_id_and_hides_no_other(bad, line, advice):
    broken, good = read(f"{bad}\ntheorem good\nclaim x^2 >= 0\nend")
    assert (broken.id, broken.error.line, good.id) == ("bad", line, "good")
    assert advice in broken.error.message
    assert isinstance(good, blocks.Block)


def test_a_repeated_id_breaks_the_later_entry():
    first, second = read("define a = 1\nlemma a\nclaim 1 > 0\nend")
    assert isinstance(first, blocks.Define)
    assert "line 1 has the id" in second.error.message


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a\n<= b\n- c\n<= d", "a\n<= b - c\n<= d"),
        ("a\n<= b\n-c", "a\n<= b - c"),
        ("a\n-c\n<= d", "a - c\n<= d"),
        ("let a = b\n-c\n<= d", "let a = b\n(-c)\n<= d"),
        ("let a = b\n- c\nby d", "let a = b - c\nby d"),
        ("case x < 0\n- x <= 1", "case x < 0\n(-x) <= 1"),
        ("have a > 0 by b\n- c\n<= d", "have a > 0 by b\n(-c)\n<= d"),
        ("-c\n<= d", "(-c) <= d"),
        ("a <= b < c by d", "a\n<= b by d\n< c by d"),
        ("have a > 0\nby b\nhave a > 1", "have a > 0 by b\nhave a > 1"),
        ("have a > 0 proof\nqed", "have a > 0\nproof\nqed"),
    ],
)
def test_where_lines_of_a_proof_end(text, same):
    assert proof(text) == proof(same)


def test_a_last_justification_belongs_to_the_goal():
    have, last = proof("have a > 0\nby b")
    assert have.justification == blocks.Justification()
    assert last.justification.uses[0].name == "b"


def test_keywords_are_variables_in_a_chain():
    chains = proof("step\n<= end\nlet + 1 <= base\nat <= case")
    assert [chain.first for chain in chains] == [parse("step"), parse("let + 1"), parse("at")]


def test_cases_and_sections_run_to_the_end_of_their_proof():
    (induction,) = proof(
        "induction n from 1 generalising f\nbase\ncase a > 0\ncase a <= 0 by b\nstep\ntake 1"
    )
    assert [len(case.proof) for case in induction.base[0].cases] == [0, 1]
    assert induction.step == (blocks.Take((parse("1"),)),)
    have, after = proof("have a > 0\nproof\ncase a > 1\ncase a <= 1\nqed\nfix outcome S")
    assert len(have.proof[0].cases) == 2
    assert after == blocks.FixOutcome((parse("S"),))


def test_a_for_covers_its_own_item():
    block = only("theorem t\ngiven n > 0, a[i, j] > 0 for i in 1..n, j in 1..m, m > 0\nclaim n > 0\nend")
    assert [each.text for each in block.each(blocks.Given)] == [
        "n > 0",
        "a[i, j] > 0 for i in 1..n, j in 1..m",
        "m > 0",
    ]
