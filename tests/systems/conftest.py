import pytest

from tests.support import Repo


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A store without git, so that these tests also run under Wine, which has none."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    found = Repo(tmp_path / "shop")
    found.write(".mdmem.toml", "")
    return found
