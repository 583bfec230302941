"""Asking an agent, at most once a session, to record what it learnt and to mend the memories that it outdated."""

import contextlib
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from mdmem.agents import capture
from mdmem.agents.hooks import codex_rollout
from mdmem.agents.hooks.formats import REMIND_EVENT, HookInput
from mdmem.agents.hooks.journal import Journal, Work
from mdmem.agents.hooks.seen import forget_old_sessions
from mdmem.model.errors import MdmemError
from mdmem.model.memory import CITATION_PREFIX
from mdmem.sessions.typed import REMINDER_OPENING
from mdmem.store import Store
from mdmem.workspace import Workspace, is_under

SEVERAL_FILES = 3
_MOST_OUTDATED = 5
_MAX_SETTINGS_BYTES = 1024 * 1024
# These commands exit with an error for "not found" or "different", which is no failure to learn from.
_LOOK_UP = re.compile(r"(?:cd \S+ && )?(?:git )?(?:e?grep|rg|ls|cat|head|tail|sed|find|test|\[|diff|cmp|which|stat)\s")
_SAVE = (
    "If it taught you something that the next person could not read from the code (a decision and its reason, a "
    "pitfall, a root cause), record that with mdmem's `save`, one fact at a time. If not, save nothing."
)
_MEND = (
    "Your edits put these memories in doubt. For each, `save` one that supersedes it if the fact has changed, or "
    "`update` it (with confirm=true if it still holds):"
)


def is_set_up(workspace: Workspace, agent: str) -> bool:
    """Whether the project's settings for this agent have the end-of-turn hook."""
    from mdmem.agents.setup.catalog import AGENTS

    if agent not in AGENTS or not (hook_file := AGENTS[agent].hook_file):
        return False
    path = workspace.config_path.parent / hook_file.path
    with contextlib.suppress(OSError):
        if os.path.isfile(path) and path.stat().st_size <= _MAX_SETTINGS_BYTES:
            return f" hook {REMIND_EVENT}".encode() in path.read_bytes()
    return False


def journal_of(workspace: Workspace, session: str) -> Journal:
    return Journal(_folder(workspace), session)


def note_start(workspace: Workspace, given: HookInput) -> None:
    forget_old_sessions(_folder(workspace))
    if given.session and workspace.repo and (head := workspace.repo.head()):
        journal_of(workspace, given.session).add("commit", head)
    note_headless(workspace, given)


def note_headless(workspace: Workspace, given: HookInput) -> None:
    """Record that the session is headless, since some agents show that in one event only."""
    if given.session and given.is_headless:
        journal_of(workspace, given.session).add("headless")


def note_tool(workspace: Workspace, given: HookInput, edited: Sequence[str]) -> None:
    if not given.session:
        return
    journal = journal_of(workspace, given.session)
    if code := [path for path in edited if workspace.store == "." or not is_under(path, workspace.store)]:
        journal.add("edited", *code)
    if (given.saves and not given.failed) or len(code) < len(edited):
        journal.add("saved")
    if given.agent == "codex":
        _note_codex_commands(journal, given)
    elif given.command:
        _note_command(journal, given.command, given.failed)


def at_turn_end(workspace: Workspace, given: HookInput) -> str:
    if not given.session or given.is_continued or given.is_interrupted:
        return ""
    journal = journal_of(workspace, given.session)
    if given.agent == "codex":
        _note_codex_commands(journal, given)
    work = journal.read()
    if _is_headless(given, work):
        return ""
    return _ask_once(workspace, journal, work, "Then stop, without repeating your answer.")


def within_turn(workspace: Workspace, given: HookInput, *, has_high_alert: bool) -> str:
    """Remind a headless run beside a tool's result. A reminder at the end would replace the reply that it prints."""
    if not given.session or given.subagent:
        return ""
    journal = journal_of(workspace, given.session)
    work = journal.read()
    is_due = (has_high_alert and given.edits) or _unsaved_work(work)
    if not (is_due and _is_headless(given, work) and is_set_up(workspace, given.agent)):
        return ""
    closing = "Do so when the task is done, before your final answer. Keep that answer to the task."
    return _ask_once(workspace, journal, work, closing)


def _ask_once(workspace: Workspace, journal: Journal, work: Work, closing: str) -> str:
    if journal.marks.has("asked"):
        return ""
    # Claimed first, so that a review that outlasts the hook's deadline is not tried after every turn.
    is_new = bool(work.edits) and journal.marks.claim(f"reviewed {len(work.edits)}")
    outdated, done = _outdated(workspace, work) if is_new else [], _unsaved_work(work)
    if not (outdated or done) or not journal.marks.claim("asked") or not journal.marks.has("asked"):
        return ""
    lines = [f"in this session {done}, and nothing was saved. {_SAVE}"] if done else []
    lines += [_MEND, *outdated] if outdated else []
    return "\n".join([f"{REMINDER_OPENING} {lines[0]}", *lines[1:], closing])


def _unsaved_work(work: Work) -> str:
    if work.has_saved:
        return ""
    if work.mended_a_command:
        return "a failing command came to pass"
    files = len(set(work.edits))
    return f"{files} files were edited" if files >= SEVERAL_FILES else ""


def _outdated(workspace: Workspace, work: Work) -> list[str]:
    from mdmem.recall.digest import clipped

    try:
        caused = Store(workspace).review(work.commit or "HEAD", severity="high").alerts
    except MdmemError:
        return []
    lines: dict[str, str] = {}
    for each in caused:
        paths = (each.alert.path, each.code.status.tie.path if each.code else "")
        if any(path in work.edits for path in paths):
            named = f"{clipped(each.memory.title, 160)} ({clipped(CITATION_PREFIX + each.memory.id, 80)})"
            lines.setdefault(each.memory.path, f"- {named}: {clipped(each.alert.message, 200)}")
    more = len(lines) - _MOST_OUTDATED
    return [*list(lines.values())[:_MOST_OUTDATED], *([f"mdmem's `review` lists {more} more."] if more > 0 else [])]


def _is_headless(given: HookInput, work: Work) -> bool:
    if given.agent == "codex":
        return codex_rollout.is_headless(given.transcript)
    return given.is_headless or work.is_headless


def _note_codex_commands(journal: Journal, given: HookInput) -> None:
    failed = set[str]()
    for command, has_failed in codex_rollout.latest_commands(given.transcript):
        if has_failed:
            failed.add(command)
        elif command in failed and journal.marks.claim(f"mended {command}"):
            _note_command(journal, command, True)
            _note_command(journal, command, False)


def _note_command(journal: Journal, command: str, failed: bool) -> None:
    words = " ".join(command.split())
    if not _LOOK_UP.match(words):
        # A command may hold a secret.
        journal.add("failed" if failed else "passed", hashlib.sha256(words.encode(errors="replace")).hexdigest()[:16])


def _folder(workspace: Workspace) -> Path:
    return workspace.common_dir(capture.HOOKS_FOLDER) / "work"
