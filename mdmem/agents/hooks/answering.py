"""A hook's whole answer, as a function that any thread of any process may call."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mdmem.agents import calls, capture
from mdmem.agents.hooks import events, reminding
from mdmem.agents.hooks.formats import EVENTS, HookInput, read_input, write_output
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.workspace import Workspace, open_workspace

VARIABLES = ("CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED", "COPILOT_CLI")
"""What agents tell a hook through its environment."""


class HookCall(NamedTuple):
    event: str
    payload: str
    folder: Path
    """The hook's working folder, as an absolute path."""
    variables: Mapping[str, str]
    """Those of `VARIABLES` that are set."""
    is_folder_chosen: bool = False
    """Whether the user named `folder` with `-C`. Otherwise the folder in the payload comes first."""


def answer_hook(call: HookCall) -> str:
    """The line to print, or nothing. Raises `MdmemError` for a problem that the agent need not hear of."""
    if call.event not in EVENTS:
        raise InvalidInputError(f"unknown event {call.event!r}. Use one of: {', '.join(EVENTS)}.")
    given = _input(call)
    try:
        if (workspace := _workspace(call, given)) is None:
            return ""
        if given.session and given.agent and not given.session.startswith(calls.DOCTOR):
            calls.record(workspace, given.agent, call.event)
        text = events.answer(call.event, workspace, given)
    except MdmemError as error:
        if call.event != "session-start":
            raise
        text = events.unavailable(error)
    return write_output(call.event, given, text)


def catch_up(call: HookCall) -> None:
    """Update the index in the background after a call ran out of time, so that the next call is quick."""
    if workspace := _workspace(call, _input(call)):
        events.index_in_background(workspace)


def _input(call: HookCall) -> HookInput:
    given = read_input(call.payload, call.variables)
    return given._replace(
        folders=tuple(os.path.join(call.folder, folder) for folder in given.folders),
        transcript=os.path.join(call.folder, given.transcript) if given.transcript else "",
    )


def _workspace(call: HookCall, given: HookInput) -> Workspace | None:
    """The agent may have moved into a submodule, or out of the project."""
    stated = () if call.is_folder_chosen else (*given.folders, call.variables.get("CLAUDE_PROJECT_DIR", ""))
    folders = (call.folder / folder for folder in (*filter(None, stated), "."))
    workspaces = (open_workspace(folder, wait=False) for folder in folders if os.path.isdir(folder))
    return next((workspace for workspace in workspaces if _uses_mdmem(workspace, given)), None)


def _uses_mdmem(workspace: Workspace, given: HookInput) -> bool:
    folders = filter(None, (workspace.store, *workspace.include_roots, workspace.private))
    if workspace.has_outside_stores or any(os.path.exists(workspace.root / folder) for folder in folders):
        return True
    return capture.is_allowed(workspace) or reminding.is_set_up(workspace, given.agent)
