"""Ties that lead into another worktree of the repository, where an agent may work while its server stays behind."""

import os
from collections.abc import Iterable
from pathlib import Path

from mdmem.git.repo import find_repo
from mdmem.model.memory import Tie
from mdmem.workspace import Workspace


def other_worktree(workspace: Workspace, spec: str) -> Path | None:
    """The top of the worktree that `spec` lies in, unless that is this one or another repository's."""
    if workspace.repo is None or "\0" in spec or spec.startswith(("//", "\\\\")):
        return None
    repo = find_repo(_full_path(workspace, spec))
    is_sibling = repo and repo.common_dir.resolve() == workspace.repo.common_dir.resolve()
    return repo.root if repo and is_sibling and repo.root != workspace.root else None


def moved_ties(workspace: Workspace, specs: Iterable[str | Tie]) -> tuple[Path | None, list[str | Tie]]:
    """The first other worktree that a tie lies in, and the ties as they would be typed at its top."""
    found = {spec: other_worktree(workspace, spec) if isinstance(spec, str) else None for spec in specs}
    top = next(filter(None, found.values()), None)
    return top, [str(_full_path(workspace, str(spec))) if root else spec for spec, root in found.items()]


def _full_path(workspace: Workspace, spec: str) -> Path:
    readings = [Path(os.path.realpath(folder / spec.strip())) for folder in (workspace.cwd, workspace.root)]
    return next((path for path in readings if os.path.isdir(path.parent)), readings[0])
