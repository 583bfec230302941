"""What agents send to a hook and what they take back. The formats change often, so every key is optional."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

MAX_FILES = 20
_TRIGGERS = {
    "session-start": ("SessionStart",),
    "file": ("PostToolUse", "PreToolUse", "AfterTool"),
    "prompt": ("UserPromptSubmit", "BeforeAgent"),
    "session-end": ("SessionEnd", "Stop"),
}
EVENTS = tuple(_TRIGGERS)
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path", "files", "filePaths")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$", re.MULTILINE)
_READING_COMMAND = re.compile(r"(?:^|[;&|]|-l?c\s)\s*['\"]?(?:cat|sed|head|tail|nl|bat|less|Get-Content)\s([^;&|\n]*)")
_SHELL_WORD = re.compile(r"'([^']*)'|\"([^\"]*)\"|([^\s'\"]+)")
_OPENING_CD = re.compile(r"(?:^|-l?c\s+['\"]?)cd\s+(?:'([^']*)'|\"([^\"]*)\"|([^\s;&]+))\s*(?:&&|;)")


class HookInput(NamedTuple):
    trigger: str = ""
    """The agent's own name for the event."""
    is_cursor: bool = False
    session: str = ""
    subagent: str = ""
    folders: tuple[str, ...] = ()
    source: str = ""
    prompt: str = ""
    transcript: str = ""
    files: tuple[str, ...] = ()
    shell_words: tuple[str, ...] = ()
    """The arguments of shell commands that print files. Some of them are paths."""
    firing: str = ""
    """What tells this occurrence of the event from the next, for agents that also run each other's hooks."""
    agent: str = ""


def read_input(raw: bytes) -> HookInput:
    payload = _as_object(raw.decode("utf-8-sig", "replace"))
    tool_input = _as_object(payload.get("tool_input"))
    trigger = _text(payload, "hook_event_name", "hookEventName")
    is_cursor = "cursor_version" in payload or "workspace_roots" in payload or trigger[:1].islower()
    command = " ".join(_strings(tool_input.get("command")))
    patched = _PATCHED_FILE.findall(command or _text(tool_input, "input", "patch"))
    return HookInput(
        trigger=trigger,
        is_cursor=is_cursor,
        session=_text(payload, "conversation_id", "session_id", "sessionId"),
        subagent=_text(payload, "agent_id"),
        folders=(*_strings(payload.get("cwd")), *_strings(payload.get("workspace_roots"))),
        source=_text(payload, "source"),
        prompt=_text(payload, "prompt"),
        transcript=_text(payload, "transcript_path"),
        files=tuple(dict.fromkeys([*_paths(payload), *_paths(tool_input), *patched]))[:MAX_FILES],
        shell_words=() if patched else tuple(_shell_words(command))[:MAX_FILES],
        firing=_text(payload, "timestamp", "generation_id") or ("cursor" if is_cursor else ""),
        agent="cursor" if is_cursor else _agent(payload, trigger),
    )


def write_output(event: str, given: HookInput, context: str) -> str:
    """The reply that adds `context` and decides nothing. It is ASCII, whatever the console's encoding."""
    if not context:
        return ""
    if given.is_cursor:
        return "" if event == "prompt" else json.dumps({"additional_context": context})
    trigger = given.trigger if given.trigger in _TRIGGERS[event] else _TRIGGERS[event][0]
    return json.dumps({"hookSpecificOutput": {"hookEventName": trigger, "additionalContext": context}})


def _agent(payload: Mapping[str, Any], trigger: str) -> str:
    """None of them says who it is. The format is Claude Code's, and each of the others adds something to it."""
    transcript = _text(payload, "transcript_path").replace("\\", "/")
    if trigger in ("BeforeAgent", "AfterTool") or "/.gemini/" in transcript:
        return "gemini"
    if "turn_id" in payload or posixpath.basename(transcript).startswith("rollout-"):
        return "codex"
    return "copilot" if "timestamp" in payload else "claude" if trigger else ""


def _as_object(value: object) -> Mapping[str, Any]:
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    # JSON can spell half a surrogate pair or a NUL, which no path or query can hold.
    return [item.encode(errors="replace").decode().replace("\0", " ") for item in items if item and type(item) is str]


def _text(payload: Mapping[str, Any], *keys: str) -> str:
    return next((text for key in keys for text in _strings(payload.get(key))), "")


def _paths(arguments: Mapping[str, Any]) -> Iterator[str]:
    for key in _PATH_KEYS:
        yield from _strings(arguments.get(key))
    if isinstance(replacements := arguments.get("replacements"), list):
        for replacement in replacements:
            yield from _strings(_as_object(replacement).get("filePath"))


def _shell_words(command: str) -> Iterator[str]:
    moved = _OPENING_CD.search(command[:10_000])
    folder = "".join(filter(None, moved.groups())) if moved else ""
    for arguments in _READING_COMMAND.findall(command[:10_000]):
        words = ("".join(parts) for parts in _SHELL_WORD.findall(arguments))
        yield from (posixpath.join(folder, word) for word in words if word and not word.startswith("-"))
