"""The stores that released formats wrote, as repositories."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "format1"


def lay_out(repo):
    shutil.copytree(FORMAT_1 / "worktree", repo.root, dirs_exist_ok=True)
    shutil.copytree(FORMAT_1 / "private", repo.root / ".git/mdmem-private")
    repo.commit("Start")
    return repo
