import pytest

from tests.support import Repo


@pytest.fixture
def org(tmp_path, home):
    """Another repository, with a pinned decision and a note about its own code."""
    org = Repo.create(tmp_path / "org")
    org.write("src/retry.py", "def backoff():\n    return 2\n")
    org.note("postgres", "One database.", id="postgres0001", title="Use Postgres", type="decision", pinned="true")
    org.note("retry", "`old_backoff` in src/retry.py doubles.", title="Retries back off", files="[src/retry.py]")
    org.commit()
    return org


@pytest.fixture
def linked(repo, org):
    repo.store.init()
    repo.run("link", "../org")
    repo.commit()
    return repo
