import pytest


@pytest.fixture
def shop(repo):
    """One rule over `app`, which has one old match, on a branch that has no change yet."""
    repo.write("app/jobs.py", "import time\n\n\ndef poll(delay):\n    time.sleep(delay)\n    return 1\n")
    repo.write("tools/wait.py", "import time\n\ntime.sleep(60)\n")
    repo.note(
        "sleep",
        "## Why\n\nIt pins a worker.",
        id="nosleep",
        title="Never sleep in handlers",
        files="[app]",
        forbid="\n  - time.sleep($$$)",
    )
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo
