"""Whether this user asked for sessions to be captured.

The hook that captures sits in settings that the team shares. Consent is kept in the git dir, so that neither a
teammate nor the author of a clone can give it for someone else.
"""

from pathlib import Path

from mdmem.workspace import Workspace

HOOKS_FOLDER = "mdmem-hooks"


def is_allowed(workspace: Workspace) -> bool:
    return any(_folder(workspace).glob("*"))


def allow(workspace: Workspace, agent: str) -> None:
    _folder(workspace).mkdir(parents=True, exist_ok=True)
    (_folder(workspace) / agent).touch()


def withdraw(workspace: Workspace, agent: str) -> None:
    (_folder(workspace) / agent).unlink(missing_ok=True)


def _folder(workspace: Workspace) -> Path:
    return workspace.common_dir(HOOKS_FOLDER) / "capture"
