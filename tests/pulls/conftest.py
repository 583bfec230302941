import os
import shutil

import pytest

from mdmem.pulls import reading


@pytest.fixture
def github(repo, monkeypatch):
    """The real `gh`, with a made-up token, and a stand-in that `repo` is a clone of."""
    if not shutil.which("gh"):
        (pytest.fail if os.environ.get("REQUIRE_GH") else pytest.skip)("needs gh")
    from tests.pulls.github import HOST, GitHub

    github = GitHub()
    for name in [name for name in os.environ if name.startswith("GH_")]:
        monkeypatch.delenv(name)
    for name, value in github.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(reading, "PAGE_SIZE", 3)
    monkeypatch.setattr(reading, "PAUSE_SECONDS", 0)
    repo.git("remote", "add", "origin", f"https://{HOST}/acme/shop.git")
    yield github
    github.stop()
