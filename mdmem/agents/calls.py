"""When each agent last called the server and each hook, for `doctor`. The time is that of an empty file."""

import contextlib
from datetime import UTC, datetime
from pathlib import Path

from mdmem.agents.capture import HOOKS_FOLDER
from mdmem.workspace import Workspace

SERVER, TOOL = "server", "tool"
"""Beside the hooks' events: the agent listed the server's tools, and it called one."""
DOCTOR = "mdmem-doctor"
"""The start of the session ids of `doctor`, whose calls are no agent's."""


def record(workspace: Workspace, agent: str, what: str) -> None:
    file = _file(workspace, agent, what)
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()


def last(workspace: Workspace, agent: str, what: str) -> datetime | None:
    try:
        return datetime.fromtimestamp(int(_file(workspace, agent, what).stat().st_mtime), UTC)
    except OSError:
        return None


def _file(workspace: Workspace, agent: str, what: str) -> Path:
    return workspace.common_dir(HOOKS_FOLDER) / "calls" / f"{agent}.{what}"
