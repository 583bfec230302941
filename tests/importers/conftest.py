import pytest


@pytest.fixture
def shop(repo):
    """The folder of a repository that can have worktrees."""
    repo.commit()
    return repo.root.resolve()
