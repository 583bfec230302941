import os
import subprocess
from pathlib import Path

import pytest

from mdmem.cache import Cache
from mdmem.code.checkout import Checkout
from mdmem.git.repo import find_repo
from mdmem.ties.stamping import make_tie
from mdmem.ties.states import tie_states
from tests.support import skip_without_git


class Project:
    """A folder of code. Each question is a new operation, sharing only the cache on disk."""

    def __init__(self, root: Path, cache: Path) -> None:
        self.root, self.cache = root, cache
        root.mkdir(exist_ok=True)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def replace(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text
        self.write(path, text.replace(old, new))

    def move(self, old, new):
        os.renames(self.root / old, self.root / new)

    def git(self, *arguments):
        skip_without_git()
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")
        return self.git("rev-parse", "HEAD")

    def shallow_clone(self):
        self.git("clone", "-q", "--depth=1", self.root.as_uri(), str(self.root.with_name("shallow")))
        return Project(self.root.with_name("shallow"), self.cache.with_name("shallow-cache"))

    def checkout(self, commit=None):
        return Checkout(self.root, find_repo(self.root), Cache(self.cache), commit)

    def tie(self, spec, cwd=""):
        return make_tie(self.checkout(), spec, self.root / cwd)

    def state(self, tie, commit=None):
        """The state and the new path, which must be the same from a warm cache."""
        (status,) = tie_states(checkout := self.checkout(commit), [tie])
        checkout.close()
        assert tie_states(self.checkout(commit), [tie]) == [status]
        return f"{status.state} {status.moved_to}" if status.moved_to else status.state


@pytest.fixture
def folder(tmp_path):
    return Project(tmp_path / "project", tmp_path / "cache")


@pytest.fixture
def project(folder):
    folder.git("init", "-q", "-b", "main")
    return folder
