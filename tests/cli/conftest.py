from functools import cache
from types import SimpleNamespace

import pytest

from slt_symbolic.cli import checking, main
from slt_symbolic.running.pool import Pool


@pytest.fixture(scope="module")
def _lasting_pools():
    """Real workers, which outlive one command so that each test need not wait for new ones."""

    class Lasting(Pool):
        def __exit__(self, *_):
            pass

    pools = []

    @cache
    def pool(*arguments, **options):
        pools.append(Lasting(*arguments, **options))
        return pools[-1]

    yield pool
    for each in pools:
        Pool.__exit__(each)


@pytest.fixture
def slt(capsys, monkeypatch, tmp_path, _lasting_pools):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checking, "Pool", _lasting_pools)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, lines=out.splitlines())

    return run
