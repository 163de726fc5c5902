import pytest

from slt_symbolic.derivation import check_text, load, read_text
from slt_symbolic.errors import Error

LEMMA = "define sq(x) = x^2\nlemma signed\n  claim sq(x) >= 0\nend\n"
USE = "theorem use\n  claim sq(y) > -1\n  proof\n    by signed\nend\n"


@pytest.fixture
def run(tmp_path):
    """Write files, and check the first. Errors come as their messages."""

    def run(**files):
        for name, content in files.items():
            (tmp_path / f"{name}.slt").write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        path = tmp_path / f"{next(iter(files))}.slt"
        results = check_text(read_text(path), str(path))
        return [each.message if isinstance(each, Error) else each.verdict for each in results]

    return run


def test_an_import_gives_its_entries_and_no_results(run):
    assert run(main='import "lemmas.slt"\n' + USE, lemmas="\ufeff" + LEMMA) == ["proved", "proved"]


def test_a_file_may_be_imported_along_two_ways(run):
    both = 'import "left.slt"\nimport "lemmas.slt"\n'
    assert run(main=both + USE, left='import "lemmas.slt"', lemmas=LEMMA) == ["proved", "proved"]


def test_an_imported_theorem_is_usable_only_if_it_checks(run):
    main = 'import "lemmas.slt"\ntheorem use\nclaim y > 0\nproof\nby wrong\nend'
    assert run(main=main, lemmas="theorem wrong\nclaim x > 0\nend") == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"main": 'import "other.slt"', "other": 'import "main.slt"'}, "main.slt -> other.slt -> main.slt"),
        ({"main": 'import "main.slt"'}, "circle"),
        ({"main": 'import "missing.slt"'}, "no such file"),
        ({"main": 'import "."'}, "not a file"),
        ({"main": 'import "other.slt"', "other": b"# caf\xe9"}, "not UTF-8"),
        ({"main": 'import "other.slt"', "other": b" " * 10_000_001}, "larger than 10 MB"),
        ({"main": 'import "other.slt"\ndefine sq(x) = x', "other": "define sq(x) = x^2"}, "`sq` is taken"),
        ({"main": 'define sq(x) = x\nimport "other.slt"', "other": "define sq(x) = x^2"}, "`sq` is taken"),
    ],
)
def test_a_bad_import_is_one_error_and_hides_no_block(run, files, message):
    error, verdict = run(**{**files, "main": files["main"] + "\ntheorem after\nclaim 1 < 2\nend"})
    assert message in error
    assert verdict == "proved"


def test_what_needs_a_broken_entry_says_so_at_its_own_line():
    broken, needing = check_text("define f(x) = 2x\n\ntheorem t\nclaim f(1) == 2\nend")
    assert (broken.line, needing.line) == (1, 3)
    assert "needs `f` (line 1)" in needing.message


def test_a_later_theorem_cannot_be_named():
    error, _ = check_text("theorem a\nclaim 1 < 2\nproof\nby b\nend\ntheorem b\nclaim 1 < 2\nend")
    assert "unknown theorem" in error.message


def test_load_describes_each_block(tmp_path):
    path = tmp_path / "mine.slt"
    use = 'theorem use "A use"\n  symbol y "any number"\n  claim sq(y) > -1\n  proof\n    by signed\nend'
    path.write_text(f"{LEMMA}{use}\n\n# A comment.\n")
    theorems = load(path)
    found = theorems["use"]
    assert list(theorems) == ["signed", "use"]
    assert (found.title, found.line, found.text, found.proof) == ("A use", 5, use, "by signed")
    assert found.statement == use.replace("  proof\n    by signed\n", "")
    assert (found.verdict, found.rests_on, found.meanings) == ("proved", ("signed",), {"y": "any number"})


def test_load_raises_the_first_error(tmp_path):
    (tmp_path / "mine.slt").write_text("theorem t\nend")
    with pytest.raises(Error, match="claims nothing"):
        load(tmp_path / "mine.slt")
