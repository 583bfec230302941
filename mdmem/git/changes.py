"""What changed between two commits, from GitPython's diff."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from mdmem.git.invocation import LOCATION_VARIABLES, NEUTRAL_SETTINGS, NEUTRAL_VARIABLES, git_program
from mdmem.git.pathspecs import with_globs
from mdmem.git.repo import Repo, name_statuses
from mdmem.model.errors import GitError

_NAMES_ONLY = ("-r", "-z", "--name-status", "--find-renames")


class CommitDiff(NamedTuple):
    touched: frozenset[str]
    renames: dict[str, str]
    """New path to old path."""
    fast_forward: bool


def diff_commits(repo: Repo, old: str, new: str, folders: Sequence[str]) -> CommitDiff:
    """Raises GitError if git is missing, or `old` is gone, as after a rebase and a clean-up."""
    # GitPython runs git as it is imported, and refuses to be imported if that fails.
    os.environ.update(GIT_PYTHON_GIT_EXECUTABLE=git_program(), GIT_PYTHON_REFRESH="quiet")
    import git

    paths, for_globs = with_globs(["--", *folders])
    try:
        with git.Repo(repo.root, expand_vars=False) as repository:
            repository.git.update_environment(**NEUTRAL_VARIABLES | for_globs, **_location(repo))
            repository.git.set_persistent_git_options(c=list(NEUTRAL_SETTINGS))
            # `Commit.diff` runs the same command, but fails on a file name that is not UTF-8.
            listing = repository.git.diff_tree(*_NAMES_ONLY, old, new, *paths, stdout_as_string=False)
            fast_forward = repository.is_ancestor(repository.commit(old), repository.commit(new))
    except (git.GitError, git.exc.ODBError, ValueError, OSError) as error:
        raise GitError(f"git cannot compare {old[:12]} with {new[:12]}: {error}") from error
    entries = name_statuses(listing)
    renames = {names[1]: names[0] for status, names in entries if status == "R"}
    return CommitDiff(frozenset(path for _, names in entries for path in names), renames, fast_forward)


def _location(repo: Repo) -> dict[str, str]:
    """GitPython cannot unset the variables that a hook inherits, so they are pointed at this repository."""
    places = (repo.git_dir, repo.root, repo.git_dir / "index", repo.common_dir, "")
    return {name: str(place) for name, place in zip(LOCATION_VARIABLES, places, strict=True) if name in os.environ}
