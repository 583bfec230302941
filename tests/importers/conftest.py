import pytest

from tests.sessions.samples import move_home, new_repository


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    return move_home(tmp_path / "user", monkeypatch)


@pytest.fixture
def shop(tmp_path):
    return new_repository(tmp_path / "shop")
