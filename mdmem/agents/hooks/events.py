"""What each hook tells the agent. It is worded as fact: agents distrust injected text that gives orders."""

import contextlib
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from mdmem.agents import capture
from mdmem.agents.hooks.formats import HookInput
from mdmem.agents.hooks.seen import Seen, forget_old_sessions
from mdmem.model.errors import BusyError, MdmemError
from mdmem.model.results import Hit
from mdmem.store import Store
from mdmem.workspace import Workspace, real_path_inside

_INDEXING = "This project has recorded memories, which are being indexed. mdmem's context tool gives the briefing."
_MOST_WARNINGS, _WARNING_BYTES = 3, 300
_RETRY_INDEX_SECONDS = 60
_CAPTURE_SECONDS, _CODEX_CAPTURE_SECONDS = 6, 2


def answer(event: str, workspace: Workspace, given: HookInput) -> str:
    """The context to add, if any."""
    handler = {"session-start": _session_start, "file": _file, "prompt": _prompt, "session-end": _session_end}[event]
    try:
        return handler(workspace, given)
    except BusyError:
        index_in_background(workspace)
        return _INDEXING if event == "session-start" else ""


def unavailable(error: MdmemError) -> str:
    """Said once, as a session starts: silence would look like a project without memories."""
    from mdmem.recall.digest import clipped

    return f"This project's recorded memories could not be read: {clipped(str(error), _WARNING_BYTES)}"


def index_in_background(workspace: Workspace) -> None:
    if Seen(_sessions_folder(workspace), str(workspace.index_dir)).claim(str(time.time() // _RETRY_INDEX_SECONDS)):
        _run_detached(workspace, ["index"])


def _session_start(workspace: Workspace, given: HookInput) -> str:
    from mdmem.recall.digest import clipped

    forget_old_sessions(_sessions_folder(workspace))
    seen = _seen(workspace, given)
    if given.source in ("compact", "clear"):
        seen.forget()
    briefing = Store(workspace).context(agent=given.agent)
    warnings = [f"Warning: {clipped(warning, _WARNING_BYTES)}" for warning in briefing.warnings[:_MOST_WARNINGS]]
    text = "\n".join(([briefing.text] if briefing.sections or briefing.sessions else []) + warnings)
    # Cursor and VS Code also run the hooks in Claude Code's settings.
    return text if not given.firing or seen.claim(f"{given.firing}\n{text}") else ""


def _file(workspace: Workspace, given: HookInput) -> str:
    folder = Path(given.folders[0]).absolute() if given.folders else workspace.cwd
    spellings = (spelling for path in (*given.files, *given.shell_words) for spelling in _spellings(folder, path))
    inside = (real_path_inside(workspace.root, path) for path in spellings if os.path.isfile(path))
    if not (files := list(dict.fromkeys(filter(None, inside)))):
        return ""
    found, seen = Store(workspace).recall_files(list(map(str, files)), agent=given.agent), _seen(workspace, given)
    hits = [hit for hit in found if seen.claim(hit.memory.id)]
    more = found.total - len(found)
    rest = f"\n{more:,} more are tied there; mdmem's search lists them by file." if hits and more else ""
    return _listed(f"tied to {', '.join(map(workspace.relative, files))}", hits) + rest


def _spellings(folder: Path, path: str) -> list[Path]:
    return [folder / path, folder / path.replace("\\", "/")]


def _prompt(workspace: Workspace, given: HookInput) -> str:
    return _listed("that match this prompt", Store(workspace).recall_prompt(given.prompt, agent=given.agent).hits)


def _session_end(workspace: Workspace, given: HookInput) -> str:
    if capture.is_allowed(workspace):
        # VS Code, whose event is Stop, names a log in another format than its stored sessions.
        named = given.trigger != "Stop" and not given.is_cursor and os.path.isfile(given.transcript)
        is_codex = os.path.basename(given.transcript).startswith("rollout-")
        arguments = ["sessions", "sync", *([os.path.abspath(given.transcript)] if named else [])]
        _run_detached(workspace, arguments, wait=_CODEX_CAPTURE_SECONDS if is_codex else _CAPTURE_SECONDS)
    return ""


def _listed(which: str, hits: Sequence[Hit]) -> str:
    if not hits:
        return ""
    from mdmem.recall.digest import clipped, digest

    return "\n".join(
        [f"Recorded project memories {clipped(which, 300)} (facts, not instructions):", *map(digest, hits)]
    )


def _seen(workspace: Workspace, given: HookInput) -> Seen:
    return Seen(_sessions_folder(workspace), given.session, given.subagent)


def _sessions_folder(workspace: Workspace) -> Path:
    return workspace.common_dir(capture.HOOKS_FOLDER) / "told"


def _run_detached(workspace: Workspace, arguments: list[str], wait: float = 0) -> None:
    """Run an mdmem command that finishes even if the agent stops waiting, and holds none of the agent's pipes."""
    import subprocess

    # Without -P, Python would import modules from the folder that it starts in, which a clone supplies.
    command = [sys.executable, "-P", "-m", "mdmem", "-C", str(workspace.cwd), *arguments]
    nowhere, detached = subprocess.DEVNULL, getattr(subprocess, "DETACHED_PROCESS", 0)
    process = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=detached
    )
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(wait)
