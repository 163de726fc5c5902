"""Files, folders and rows, as people save them."""

import json
from pathlib import Path

import pytest

import slt_symbolic as slt
from slt_symbolic.running import rows

GOOD = '{"id": "good", "claim": "n <= n^2", "integers": ["n"]}'
BLOCK = "theorem square\n  claim x^2 >= 0\nend\n"


def failure(*paths):
    with pytest.raises(slt.CheckError) as caught:
        slt.check(*paths)
    return caught.value


def test_a_folder_is_checked_in_sorted_order_whatever_the_case_of_extensions(tmp_path):
    files = {
        "b.SLT": BLOCK,
        "a/z.JSONL": GOOD,
        "c.slt": "define two(x) = 2",
        "notes.md": "?",
        ".git/x.slt": "?",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [Path(result.file).name for result in slt.check(tmp_path)] == ["z.JSONL", "b.SLT"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("empty.slt", b"# A comment.\n", "nothing to check"),
        ("empty.jsonl", b"\n \n", "nothing to check"),
        ("notes.txt", BLOCK.encode(), ".slt or .jsonl"),
        ("latin.slt", "# é\n".encode("latin-1"), "not UTF-8"),
        ("wide.slt", BLOCK.encode("utf-16"), "not UTF-8"),
        ("wide.jsonl", f"{GOOD}\n{GOOD}\n".encode("utf-16"), "not UTF-8"),
        ("list.jsonl", f"[\n{GOOD},\n{GOOD}\n]".encode(), "one object a line"),
        ("large.slt", b"#" * 10_000_001, "10 MB"),
        ("missing.slt", None, "no such file"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_one_error_and_hides_no_other(tmp_path, name, content, words):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.slt").write_text(BLOCK)
    error = failure(tmp_path / name, tmp_path / "good.slt")
    assert words in error.message and error.file == str(tmp_path / name) and len(error.errors) == 1
    assert [result.verdict for result in error.results] == ["proved"]


def test_an_empty_folder_is_an_error(tmp_path):
    assert "nothing to check" in failure(tmp_path).message


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_rows_as_people_save_them_give_the_same_result(tmp_path, end):
    typed = '\t{"id":\u00a07, "claim": "n ≤ n**2", "given": "n ≥ 0", "integers": "n", "why": [1]}'
    file = tmp_path / "rows.jsonl"
    file.write_bytes(end.join(["\ufeff" + GOOD, "", "\u00a0", typed, "\ufeff" + GOOD]).encode())
    found = [(result.id, result.line, result.verdict) for result in slt.check(file)]
    assert found == [("good", 1, "proved"), ("7", 4, "proved"), ("good", 5, "proved")]


@pytest.mark.parametrize(
    ("row", "words", "at"),
    [
        ('{"claim": "2n <= 3"}', "`2*n`", "n <="),
        ('{"claim": "x < 1", "given": ["x < 0", "sqr(x) > 0"]}', "given 2: unknown function", "sqr"),
        (json.dumps({"claim": "ε ≤ 2δ"}), "`2*δ`", "\\u03b4"),
        ('{"claim": "x < 1"},', "a comma with nothing after it", ","),
        ('{"claim" "x < 1"}', "not JSON", '"x'),
        ("# Checked", "no comments", "#"),
        ('["x < 1"]', "one JSON object", "["),
        ('{"id": "x"}', "needs a `claim`", "{"),
        ('{"claim": true}', "needs a `claim`", '"claim"'),
        ('{"claim": "x < 1", "givens": ["x < 0"]}', "write `given`", '"givens"'),
        ('{"claim": "x < 1", "given": [0]}', "list of texts", '"given"'),
        ('{"claim": "x < 1", "claim": "x < 2"}', "twice", '"claim": "x < 2"'),
        ('{"claim": "x < \udce9"}', "not UTF-8", "\udce9"),
        ("[" * 100_000, "nested too deeply", "["),
    ],
    ids=range(14),
)
def test_a_bad_row_is_named_by_line_and_column(tmp_path, row, words, at):
    file = tmp_path / "rows.jsonl"
    file.write_bytes(f"{GOOD}\n{row}\n{GOOD}\n".encode(errors="surrogateescape"))
    error = failure(file)
    assert words in error.message and len(error.message) < 250
    assert (error.file, error.line, error.column) == (str(file), 2, row.index(at) + 1)
    assert [result.line for result in error.results] == [1, 3]


def test_the_size_limit_of_rows_is_on_each_row(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "LONGEST_ROW", len(GOOD))
    file = tmp_path / "rows.jsonl"
    file.write_text(f"{GOOD}\n{GOOD * 5}\n{GOOD}")
    error = failure(file)
    assert "larger than" in error.message and error.line == 2
    assert [result.line for result in error.results] == [1, 3]
