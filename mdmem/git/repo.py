"""Finding a repository, reading its refs and running git in it.

Every search needs the first two, so they read git's files and start no process.
"""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mdmem.git.invocation import git_command, not_started
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.processes import NO_WINDOW

if TYPE_CHECKING:
    from subprocess import Popen

_MAX_SYMBOLIC_DEPTH = 5


class Repo(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path
    redact_patterns: tuple[str, ...] = ()
    """The configured ones, for `subject`."""

    def subject(self, written: str) -> str:
        """A commit's subject as it may be shown. Whatever reads one from git passes it through here."""
        from mdmem.text.secrets import hide_in_prose

        return hide_in_prose(written, self.redact_patterns)

    def run(
        self, *arguments: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,), seconds: float | None = None
    ) -> bytes:
        """Git's output. Pass a user's revision through `commit_of` first, and put `--` before paths."""
        import subprocess

        command, environment = self._command(arguments)
        try:
            done = subprocess.run(
                command,
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
                check=False,
                timeout=seconds,
                creationflags=NO_WINDOW,
            )
        except subprocess.TimeoutExpired as error:
            raise OutOfTimeError("git did not answer in the time that was left.") from error
        except (OSError, ValueError) as error:
            raise not_started(error) from error
        if done.returncode and b"promisor remote" in done.stderr:
            if "-M" in arguments:
                # Finding renamed files that were also edited needs their content. Exact renames need only ids.
                return self.run(*("-M100%" if each == "-M" else each for each in arguments), stdin=stdin, ok=ok)
            raise GitError(f"this clone is partial, and lacks old files that are needed. {self.fetch_advice()}")
        if done.returncode not in ok:
            name = next(each for each in arguments if not each.startswith("-"))
            raise GitError(f"git {name} failed: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def start(self, *arguments: str) -> "Popen[bytes]":
        """Start git with pipes for its input and its output. The caller ends it."""
        from subprocess import DEVNULL, PIPE, Popen

        command, environment = self._command(arguments)
        try:
            return Popen(
                command,
                cwd=self.root,
                env=environment,
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                creationflags=NO_WINDOW,
            )
        except (OSError, ValueError) as error:
            raise not_started(error) from error

    def _command(self, arguments: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
        command, environment = git_command(arguments)
        if objects := [str(each.common_dir / "objects") for each in self.submodules().values() if each]:
            # So that the files of a submodule's commits can be read like this repository's own.
            environment["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = os.pathsep.join(objects)
        return command, environment

    def commit_of(self, revision: str) -> str | None:
        """The commit that a user's revision names, or None. The text can never be taken for an option."""
        if not revision or revision.startswith("-") or "\0" in revision:
            return None
        found = self.run("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", ok=(0, 1, 128))
        commit = found.decode().strip()
        return commit if _is_object_id(commit) else None

    def head(self) -> str | None:
        """The checked-out commit; None before the first one."""
        return self.read_ref("HEAD")

    def default_branch(self, configured: str = "") -> tuple[str, str] | None:
        """The short name and the commit of the branch that the team merges into: the remote's copy if there is one."""
        names = (configured,) if configured else ("main", "master", "trunk", "develop")
        remote = f"refs/remotes/{self.remote()}"
        remote_head = f"{remote}/HEAD"
        places = (remote, "refs/heads", "refs/remotes")
        refs = [f"{place}/{name}" for place in places for name in names if ".." not in name and "\0" not in name]
        if self._uses_reftable():
            found = self._ask_for_refs(*([] if configured else [remote_head]), *refs)
            ref = next((each for each in (remote_head, *refs) if each in found), None)
            return ((found[ref][1] or ref).split("/", 2)[2], found[ref][0]) if ref else None
        target = "" if configured else _read_line(self.common_dir / remote_head).removeprefix("ref: ")
        for ref in (target, *refs):
            if ref.startswith("refs/") and ".." not in ref and "\0" not in ref and (commit := self.read_ref(ref)):
                return ref.split("/", 2)[2], commit
        return None

    def read_ref(self, name: str) -> str | None:
        if self._uses_reftable():
            return self._ask_for_refs(name).get(name, (None,))[0]
        for _ in range(_MAX_SYMBOLIC_DEPTH):
            value = _read_line((self.git_dir if name == "HEAD" else self.common_dir) / name)
            if not value.startswith("ref: "):
                return value if _is_object_id(value) else self._packed_ref(name)
            name = value.removeprefix("ref: ")
        return None

    def is_shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    def is_partial(self) -> bool:
        """Whether it was cloned with a filter, and so may lack the content of old files."""
        return re.search(r"(?im)^\s*(promisor\s*=\s*true|partialclone\s*=)", self._config()) is not None

    def is_set(self, name: str) -> bool:
        """Whether the repository's own configuration switches on a setting, such as one that `git init` works out."""
        return re.search(rf"(?im)^\s*{name}\s*=\s*true\b", self._config()) is not None

    def is_sparse(self) -> bool:
        """Whether a sparse checkout may have left tracked files out of the work tree."""
        return os.path.exists(self.git_dir / "info" / "sparse-checkout")

    def remote(self) -> str:
        """The name of the remote that the team shares."""
        names: list[str] = re.findall(r'(?m)^\s*\[remote "([^"]+)"\]', self._config())
        return next((name for name in ("origin", "upstream", *names) if name in names), "origin")

    def fetch_advice(self) -> str:
        return f"`git fetch --refetch --no-filter {self.remote()}` gets them."

    def submodules(self) -> "dict[str, Repo | None]":
        """Each submodule's path, with its repository if it is checked out."""
        found: dict[str, Repo | None] = {}
        for path in re.findall(r'(?m)^\s*path\s*=\s*"?([^"\r\n\0]+?)"?\s*$', _read_line(self.root / ".gitmodules")):
            folder = Path(os.path.realpath(self.root / path))
            if folder != self.root and folder.is_relative_to(self.root):
                inner = find_repo(folder)
                found[folder.relative_to(self.root).as_posix()] = inner if inner and inner.root == folder else None
        return found

    def _config(self) -> str:
        return _read_line(self.common_dir / "config")

    def _uses_reftable(self) -> bool:
        return os.path.isdir(self.common_dir / "reftable")

    def _ask_for_refs(self, *names: str) -> dict[str, tuple[str, str]]:
        tables = tuple(_read_line(folder / "reftable/tables.list") for folder in (self.git_dir, self.common_dir))
        try:
            return _reftable_refs(self, names, tables) if names else {}
        except GitError:
            return {}

    def _packed_ref(self, name: str) -> str | None:
        try:
            packed = (self.common_dir / "packed-refs").read_bytes()
        except OSError:
            return None
        end = packed.find(b" " + os.fsencode(name) + b"\n")
        return packed[packed.rfind(b"\n", 0, end) + 1 : end].decode() if end > 0 else None


def find_repo(start: Path) -> Repo | None:
    """The repository around `start`.

    Only a `.git` entry counts. Git never checks one out, whereas a clone can hold a folder that looks like a bare
    repository, with a config and an index of its author's choosing.
    """
    for folder in (start, *start.parents):
        git_dir = folder / ".git"
        if os.path.isfile(git_dir):
            pointer = _read_line(git_dir)
            git_dir = (folder / pointer.removeprefix("gitdir: ")).resolve()
        if os.path.isfile(git_dir / "HEAD"):
            common = _read_line(git_dir / "commondir")
            return Repo(folder, git_dir, (git_dir / common).resolve() if common else git_dir)
    return None


def split_paths(output: bytes) -> list[str]:
    """The fields of a command's `-z` output."""
    return [os.fsdecode(field) for field in output.split(b"\0") if field]


def name_statuses(output: bytes) -> list[tuple[str, list[str]]]:
    """The entries of `--name-status -z` output, each a letter and one or two paths."""
    entries = []
    fields = iter(split_paths(output))
    for field in fields:
        if status := field.strip()[:1]:
            entries.append((status, [next(fields) for _ in range(2 if status in "RC" else 1)]))
    return entries


@lru_cache(64)
def _reftable_refs(repo: Repo, names: tuple[str, ...], _tables: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """Ask git for each ref's commit and, if it is symbolic, its target. Any update of a ref renames the tables."""
    if names == ("HEAD",):
        return {"HEAD": (commit, "")} if (commit := repo.commit_of("HEAD")) else {}
    output = repo.run("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *names)
    rows = (line.split(" ") for line in os.fsdecode(output).split("\n") if line)
    return {name: (commit, target) for name, commit, target in rows}


def _read_line(path: Path) -> str:
    try:
        # A clone can make `.gitmodules` a link to a device.
        return os.fsdecode(path.read_bytes()).strip() if os.path.isfile(path) else ""
    except OSError:
        return ""


def _is_object_id(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")
