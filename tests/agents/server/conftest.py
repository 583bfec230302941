"""The SDK takes a second to import, so one server of each kind serves every test, and its repository is replaced."""

import shutil

import pytest

from tests.agents.server.client import connected
from tests.support import Repo


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture
def repo(served, home):
    shutil.rmtree(served / "shop", ignore_errors=True)
    return Repo.create(served / "shop")


@pytest.fixture(scope="session")
def modern(served):
    with connected(served / "shop", served) as agent:
        yield agent


@pytest.fixture(scope="session")
def legacy(served):
    with connected(served / "shop", served, mode="legacy") as agent:
        yield agent


@pytest.fixture
def agent(repo, modern):
    return modern


@pytest.fixture(params=["modern", "legacy"])
def either(repo, request):
    """An agent under each handshake in turn."""
    return request.getfixturevalue(request.param)
