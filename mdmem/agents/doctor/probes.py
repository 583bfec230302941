"""Starting the server and the hooks as an agent would."""

import json
import os
import subprocess
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mdmem.agents import calls
from mdmem.agents.doctor.report import Checkup
from mdmem.agents.hooks import reminding
from mdmem.agents.hooks.answering import VARIABLES
from mdmem.agents.hooks.formats import GUARD_EVENT, REMIND_EVENT, read_input, write_output
from mdmem.agents.setup.catalog import Hook
from mdmem.model.memory import CITATION_PREFIX
from mdmem.sessions.typed import REMINDER_OPENING
from mdmem.store import Store
from mdmem.workspace import Workspace

_SECONDS = 30
_SAMPLED = 100
_CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": calls.DOCTOR, "version": "1"}}
_REQUESTS = (
    {"id": 1, "method": "initialize", "params": _CLIENT},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
    {"id": 3, "method": "tools/call", "params": {"name": "search", "arguments": {"limit": 1}}},
)
# What tells each agent's input from Claude Code's.
_TRAITS: dict[str, dict[str, str]] = {
    "codex": {"turn_id": "1", "transcript_path": "rollout-none"},
    "copilot": {"timestamp": "1"},
    "cursor": {"cursor_version": "1"},
    "gemini": {"timestamp": "1", "transcript_path": "/.gemini/none"},
    "vscode": {"timestamp": "1"},
}


class ProbeError(Exception):
    pass


def probe_server(program: Sequence[str], options: Sequence[str], folder: Path) -> Checkup:
    requests = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in _REQUESTS)
    try:
        lines = _run([*program, "mcp", *options], folder, requests)
        replies = {reply.get("id"): reply for reply in map(json.loads, lines)}
        tools, searched = replies[2]["result"]["tools"], replies[3]["result"]
        if searched.get("isError"):
            return Checkup("server", "failed", searched["content"][0]["text"], "Mend that, and run this again.")
    except ProbeError as error:
        first = "Check the options that the settings give it. " if options else ""
        return Checkup("server", "failed", f"it {error}", first + _reinstall(program))
    except (ValueError, LookupError, TypeError, AttributeError):
        return Checkup("server", "failed", "it does not answer in MCP", _reinstall(program))
    return Checkup("server", "ok", f"lists {len(tools)} tools, and answers a search")


def probe_hook(program: Sequence[str], workspace: Workspace, agent: str, hook: Hook) -> Checkup:
    folder, session = workspace.config_path.parent, f"{calls.DOCTOR} {uuid.uuid4()}"
    fields, expected, meaning = _sample(workspace, agent, hook.event, session)
    payload = json.dumps(
        {"hook_event_name": hook.trigger, "session_id": session, "cwd": str(folder), **_TRAITS.get(agent, {}), **fields}
    )
    try:
        printed = "".join(_run([*program, "hook", hook.event], folder, payload))
        shape = write_output(hook.event, read_input(payload, {}), "text")
        if expected and expected not in printed:
            raise ProbeError("ran, but left out what it should have said")
        if printed and not json.loads(shape).keys() <= json.loads(printed).keys():
            raise ProbeError(f"answers in a form that {agent} does not read")
    except ProbeError as error:
        return Checkup(hook.event, "failed", f"it {error}", _reinstall(program))
    except (ValueError, AttributeError):
        return Checkup(hook.event, "failed", "it prints something that is not JSON", _reinstall(program))
    finally:
        reminding.journal_of(workspace, session).marks.forget()
    return Checkup(hook.event, "ok", meaning)


def _sample(workspace: Workspace, agent: str, event: str, session: str) -> tuple[dict[str, Any], str, str]:
    """Input that must get an answer, a text that the answer must hold, and what that shows."""
    store = Store(workspace)
    if event == REMIND_EVENT:
        reminding.journal_of(workspace, session).add("edited", *map(str, range(reminding.SEVERAL_FILES)))
        return {}, REMINDER_OPENING, "asks for a save after unsaved work"
    if event == GUARD_EVENT:
        edit = {"tool_name": "Write", "tool_input": {"file_path": str(workspace.root / "empty"), "content": ""}}
        return edit, "", "runs, and lets an edit through that breaks no rule"
    if event == "file":
        paths = (workspace.root / tie.path for hit in store.list(limit=_SAMPLED) for tie in hit.memory.files)
        tied = (path for path in paths if os.path.isfile(path) and store.recall_files(str(path), agent=agent).hits)
        if path := next(tied, None):
            read = {"tool_name": "Read", "tool_input": {"file_path": str(path)}}
            return read, CITATION_PREFIX, f"offers the memories tied to {workspace.relative(path)}"
        return {}, "", "runs; no recent memory is tied to a file, so there was nothing to offer"
    hit = next((hit for hits in store.context(agent=agent).sections.values() for hit in hits), None)
    if hit is None:
        return {}, "", "runs; there is no memory to offer yet"
    if event == "prompt":
        return {"prompt": hit.memory.uri}, CITATION_PREFIX, "offers a memory that the prompt names"
    return {"source": "startup"}, CITATION_PREFIX, "gives the briefing"


def _run(command: list[str], folder: Path, stdin: str) -> list[str]:
    environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=stdin.encode(), capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise ProbeError(f"gave no answer in {_SECONDS} seconds") from error
    except OSError as error:
        raise ProbeError(f"cannot be started: {error.strerror}") from error
    complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:300]
    if done.returncode or complaint.startswith("mdmem hook:"):
        raise ProbeError(f"failed: {complaint or f'exit status {done.returncode}'}")
    return [line for line in done.stdout.decode(errors="replace").split("\n") if line.strip()]


def _reinstall(program: Sequence[str]) -> str:
    return f"{program[0]} may be an old or broken copy. Install this release over it, as with `pipx install --force`."
