"""The commit that a change is compared with."""

from typing import NamedTuple

from mdmem.git.log import merge_base
from mdmem.model.errors import InvalidInputError
from mdmem.workspace import Workspace


class Base(NamedTuple):
    name: str
    commit: str
    """The merge base."""
    head: str


def find_base(workspace: Workspace, revision: str | None) -> Base:
    repo = workspace.require_repo("review")
    head, remote = repo.head(), repo.remote()
    if head is None:
        raise InvalidInputError("there is no commit to compare with yet. Make a first commit.")
    if revision and ".." in revision:
        start = revision.partition("..")[0] or "BASE"
        raise InvalidInputError(f"{revision} is a range, and review always ends at the work tree. Give only {start}.")
    if revision:
        # A build's checkout has the other branches only as the remote's.
        name, tip = revision, repo.commit_of(revision) or repo.commit_of(f"{remote}/{revision}")
    else:
        name, tip = workspace.default_branch() or ("the default branch", None)
    if tip and (commit := merge_base(repo, tip, head)):
        return Base(name, commit, head)
    cause = f"{name} shares no history with HEAD here" if tip else f"cannot find {name}"
    branches = f'{remote} "+refs/heads/*:refs/remotes/{remote}/*"'
    if repo.is_shallow():
        raise InvalidInputError(
            f"{cause}: this clone is shallow. Run `git fetch --unshallow {branches}`,"
            " or give actions/checkout `fetch-depth: 0`."
        )
    default = workspace.default_branch() if revision and not tip else None
    example = f", such as {default[0]}" if default else ""
    raise InvalidInputError(
        f"{cause}. Name the branch or commit to compare with{example}, or run `git fetch {branches}`."
    )
