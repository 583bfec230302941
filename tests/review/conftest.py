import pytest

AUTH = """\
import time


class Tokens:
    def issue(self, user):
        expires = time.time() + 900
        return sign(user, expires)

    def revoke(self, token):
        store.delete(token)
"""


@pytest.fixture
def shop(repo):
    """`repo` with some code, committed on `main`."""
    repo.write("src/auth.py", AUTH)
    repo.write("src/api/orders.py", "def orders():\n    return []\n")
    repo.write("app.yaml", "name: shop\npool:\n  size: 10\n  timeout: 30\nlog: info\n")
    repo.commit("Start")
    return repo


@pytest.fixture
def rule(shop):
    """A decision on `main` that is tied to `Tokens.issue`. The branch `feature` is checked out."""
    written = shop.store.add(
        "Tokens expire after 15 minutes",
        "Refresh tokens carry the session.",
        why="A leaked token stayed usable.",
        type="decision",
        files=["src/auth.py#issue"],
    )
    shop.commit("Record the rule")
    shop.git("switch", "-qc", "feature")
    return written.memory
