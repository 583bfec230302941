"""Running a hook so that, whatever happens, the agent carries on."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from mdmem.agents import capture
from mdmem.agents.hooks import events
from mdmem.agents.hooks.formats import EVENTS, HookInput, read_input, write_output
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.render.terminal import one_line
from mdmem.workspace import Workspace, open_workspace

DEADLINE_SECONDS = 8
"""Under the timeout that `setup` writes, so that the agent shows no error."""
_MAX_INPUT_BYTES = 64 * 1024 * 1024


def run_hook(event: str, directory: str) -> None:
    workspace = None

    def give_up() -> None:
        try:
            if workspace:
                events.index_in_background(workspace)
        finally:
            os._exit(0)

    watchdog = threading.Timer(DEADLINE_SECONDS, give_up)
    watchdog.daemon = True
    watchdog.start()
    try:
        if event not in EVENTS:
            raise InvalidInputError(f"unknown event {event!r}. Use one of: {', '.join(EVENTS)}.")
        given = read_input(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_MAX_INPUT_BYTES))
        try:
            workspace = next(filter(_uses_mdmem, _workspaces(given, directory)), None)
            context = events.answer(event, workspace, given) if workspace else ""
        except MdmemError as error:
            if event != "session-start":
                raise
            context = events.unavailable(error)
        if reply := write_output(event, given, context):
            # Not through sys.stdout, so that a closed pipe cannot fail a second time as Python exits.
            with open(sys.stdout.fileno(), "w", closefd=False) as output:
                output.write(reply + "\n")
    except Exception as error:  # noqa: BLE001 - no fault of ours may interrupt the user's session
        with contextlib.suppress(OSError):
            print(f"mdmem hook: {one_line(str(error))}", file=sys.stderr)
    finally:
        watchdog.cancel()


def _workspaces(given: HookInput, directory: str) -> Iterator[Workspace]:
    """The agent may have moved into a submodule, or out of the project."""
    folders = [*given.folders, os.environ.get("CLAUDE_PROJECT_DIR", ""), "."] if directory == "." else [directory]
    return (open_workspace(Path(folder), wait=False) for folder in folders if os.path.isdir(folder))


def _uses_mdmem(workspace: Workspace) -> bool:
    folders = filter(None, (workspace.store, *workspace.include_roots, workspace.private))
    return any(os.path.exists(workspace.root / folder) for folder in folders) or capture.is_allowed(workspace)
