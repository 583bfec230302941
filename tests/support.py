"""A real git repository to test in."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mdmem import Store
from mdmem.cli.app import app
from mdmem.git.invocation import NEUTRAL_SETTINGS, as_options

MDMEM = [sys.executable, "-m", "mdmem"]
STRESS = bool(os.environ.get("MDMEM_STRESS"))
"""Set by `make stress`, for the long form of the seeded tests."""
IS_GIT_ODD = bool(os.environ.get("MDMEM_ODD_GIT"))
"""Set by `make test-git`, for reftable, Git LFS and `ODD_GIT_SETTINGS`."""
ODD_GIT_SETTINGS = Path(__file__).parent / "git/odd.gitconfig"
_IS_WITHOUT_GIT = bool(os.environ.get("MDMEM_WITHOUT_GIT"))
"""Set by `make test-windows`."""
# These commands read and write the real streams, and may end the process.
_OWN_THEIR_PROCESS = frozenset({"hook", "lsp", "mcp"})
only_on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows does this")
not_on_windows = pytest.mark.skipif(os.name == "nt", reason="needs POSIX's links, file names, change times or tzset")


def skip_without_git():
    if _IS_WITHOUT_GIT:
        pytest.skip("this system has no git")


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q")
        return repo

    def clone(self, root, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), str(root))
        return Repo(root)

    @property
    def store(self):
        return Store.open(self.root)

    def git(self, *arguments, check=True, env=None):
        skip_without_git()
        command = ["git", *as_options(NEUTRAL_SETTINGS), *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, env=os.environ | (env or {}))
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message="Change", date=None):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, *([f"--date={date}"] if date else []))
        return self.git("rev-parse", "HEAD")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def note(self, name, body="", **keys):
        """A hand-written memory. Values are put into the YAML as they are."""
        header = "".join(f"{key}: {value}\n" for key, value in keys.items())
        return self.write(f"memories/{name}.md", f"---\n{header}---\n\n{body}\n" if keys else f"{body}\n")

    def titles(self, query="", **options):
        return [hit.memory.title for hit in self.store.search(query, **options)]

    def run(self, *arguments, status=0, cwd=".", stdin="", env=None):
        """Run the command line, and check its exit status unless `status` is None.

        It runs in this process, unless it needs its own input or environment.
        """
        if stdin or env or not _OWN_THEIR_PROCESS.isdisjoint(map(str, arguments[:3])):
            return self.spawn(*arguments, status=status, cwd=cwd, stdin=stdin, env=env)
        with contextlib.chdir(self.root / cwd):
            result = CliRunner().invoke(app, list(map(str, arguments)), prog_name="mdmem", catch_exceptions=False)
        return _checked(subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr), status)

    def spawn(self, *arguments, status=0, cwd=".", stdin="", env=None):
        """The same in a new process, for tests whose subject is the process: its start, its streams or its limits."""
        done = subprocess.run(
            [*MDMEM, *map(str, arguments)],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | (env or {}),
        )
        return _checked(done, status)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)


def _checked(done, status):
    assert "Traceback" not in done.stderr, done.stderr
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done
