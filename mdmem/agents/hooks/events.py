"""What each hook tells the agent. It is worded as fact: agents distrust injected text that gives orders."""

import contextlib
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from mdmem.agents import capture
from mdmem.agents.hooks import reminding
from mdmem.agents.hooks.formats import GUARD_EVENT, REMIND_EVENT, HookInput
from mdmem.agents.hooks.seen import Seen, forget_old_sessions
from mdmem.model.errors import BusyError, MdmemError
from mdmem.model.results import Hit, Results
from mdmem.processes import DETACHED
from mdmem.store import Store
from mdmem.workspace import Workspace, real_path_inside

_INDEXING = "This project has recorded memories, which are being indexed. mdmem's context tool gives the briefing."
_EMPTY = "This project keeps its memories with mdmem. None is recorded yet."
# In a resumed or forked conversation. Gemini CLI and Copilot CLI leave it out of what they restore.
_KEEP_THEIR_BRIEFING = ("claude-code", "codex")
_MOST_WARNINGS, _WARNING_BYTES = 3, 300
_RETRY_INDEX_SECONDS = 60
_CAPTURE_SECONDS, _CODEX_CAPTURE_SECONDS = 6, 2


def answer(event: str, workspace: Workspace, given: HookInput) -> str:
    """What to tell the agent, if anything."""
    handler = {
        "session-start": _session_start,
        "file": _file,
        GUARD_EVENT: _before_edit,
        "prompt": _prompt,
        REMIND_EVENT: reminding.at_turn_end,
        "session-end": _session_end,
    }[event]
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
    reminding.note_start(workspace, given)
    seen = _seen(workspace, given)
    if given.source in ("compact", "clear"):
        seen.forget()
    briefing = Store(workspace).context(agent=given.agent)
    was_briefed = given.source == "resume" and seen.has("briefing")
    seen.claim("briefing")
    new = [hit for hits in briefing.sections.values() for hit in hits if seen.claim(f"briefed {hit.memory.id}")]
    if (was_briefed or given.source == "fork") and given.agent in _KEEP_THEIR_BRIEFING:
        return _listed("that are new since this session's briefing", new if was_briefed else [])
    warnings = [f"Warning: {clipped(warning, _WARNING_BYTES)}" for warning in briefing.warnings[:_MOST_WARNINGS]]
    text = "\n".join(([briefing.text] if briefing.sections or briefing.sessions else []) + warnings)
    # Besides, where Gemini CLI puts this text is the one sign that a run is headless.
    if not text and reminding.is_set_up(workspace, given.agent):
        text = _EMPTY
    # Cursor and Copilot also run the hooks in Claude Code's settings.
    return text if not given.firing or seen.claim(f"{given.firing}\n{text}") else ""


def _file(workspace: Workspace, given: HookInput) -> str:
    paths = _paths_inside(workspace, given)
    reminding.note_tool(workspace, given, list(map(workspace.relative, paths)) if given.edits else [])
    files = list(filter(os.path.isfile, paths))
    found = Store(workspace).recall_files(list(map(str, files)), agent=given.agent) if files else Results((), 0)
    seen, more = _seen(workspace, given), found.total - len(found)
    hits = [hit for hit in found if seen.claim(hit.memory.id + hit.fragment)]
    rest = f"\n{more:,} more are tied there; mdmem's search lists them by file." if hits and more else ""
    tied = _listed(f"tied to {', '.join(map(workspace.relative, files))}", hits) + rest
    has_high_alert = any(alert.severity == "high" for hit in found for alert in hit.alerts)
    return "\n\n".join(filter(None, [tied, reminding.within_turn(workspace, given, has_high_alert=has_high_alert)]))


def _before_edit(workspace: Workspace, given: HookInput) -> str:
    from mdmem.agents.hooks.guarding import before_edit

    # Calls that name no session share one, so that a repeated edit still goes through.
    return before_edit(workspace, given, _seen(workspace, given._replace(session=given.session or GUARD_EVENT)))


def _paths_inside(workspace: Workspace, given: HookInput) -> list[Path]:
    folder = Path(given.folders[0]) if given.folders else workspace.cwd
    paths = (
        folder / (path if os.path.isfile(folder / path) else path.replace("\\", "/"))
        for path in (*given.files, *given.shell_words)
    )
    return list(dict.fromkeys(filter(None, (real_path_inside(workspace.root, path) for path in paths))))


def _prompt(workspace: Workspace, given: HookInput) -> str:
    reminding.note_headless(workspace, given)
    if not given.prompt:
        return ""
    hits = Store(workspace).recall_prompt(given.prompt, agent=given.agent).hits
    # The agent goes on to read the files that a section speaks of, and need not be pointed to it again.
    for hit in (each for each in hits if each.section):
        _seen(workspace, given).claim(hit.memory.id + hit.fragment)
    return _listed("that match this prompt", hits)


def _session_end(workspace: Workspace, given: HookInput) -> str:
    if capture.is_allowed(workspace):
        # VS Code, whose event is Stop, names a log in another format than its stored sessions.
        named = given.trigger != "Stop" and given.agent != "cursor" and os.path.isfile(given.transcript)
        arguments = ["sessions", "sync", *([given.transcript] if named else [])]
        _run_detached(workspace, arguments, wait=_CODEX_CAPTURE_SECONDS if given.agent == "codex" else _CAPTURE_SECONDS)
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
    nowhere = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=DETACHED
    )
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(wait)
