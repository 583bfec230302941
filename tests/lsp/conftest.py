import os

import pytest
import pytest_asyncio

from tests.lsp.editor import AUTH, started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def _shared_editor(tmp_path_factory):
    """A server is tied to no repository, so one serves all the tests of a process."""
    home = str(tmp_path_factory.mktemp("server-home"))
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "XDG_", "MDMEM_"))}
    scratch = {"HOME": home, "USERPROFILE": home, "TMPDIR": home, "PYTHONDONTWRITEBYTECODE": ""}
    async with started(env | scratch | {"GIT_CONFIG_NOSYSTEM": "1"}) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="session")
async def editor(_shared_editor):
    yield _shared_editor
    _shared_editor.reset()


@pytest.fixture
def shop(repo):
    """`tokens` is tied to a function, and `cart` only names code."""
    repo.write("src/auth.py", AUTH)
    repo.store.init()
    for name, memory_id, title, body, files in (
        ("tokens", "tokens15mins", "Tokens are short-lived", "They last 15 minutes.", ["src/auth.py#lifetime"]),
        ("cart", "cartsortedby", "The cart is sorted", "`load_cart` sorts it. `MAX_DEVICES` is 5.", []),
    ):
        written = repo.store.add(title, body, why="A leak hurt us.", id=memory_id, files=files, tags=["auth"])
        (repo.root / written.memory.path).rename(repo.root / f"memories/{name}.md")
    repo.commit("Start")
    return repo
