"""What agents send to a hook and what they take back. The formats change often, so every key is optional."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mdmem.sessions.typed import typed_text

MAX_FILES = 20
REMIND_EVENT, GUARD_EVENT = "turn-end", "before-edit"
_TRIGGERS = {
    "session-start": ("SessionStart",),
    "file": ("PostToolUse", "PostToolUseFailure", "PreToolUse", "AfterTool"),
    GUARD_EVENT: ("PreToolUse", "BeforeTool"),
    "prompt": ("UserPromptSubmit", "BeforeAgent"),
    REMIND_EVENT: ("Stop", "AfterAgent"),
    "session-end": ("SessionEnd", "Stop"),
}
EVENTS = tuple(_TRIGGERS)
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path", "files", "filePaths")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$", re.MULTILINE)
# The commands of both a POSIX shell and PowerShell, which ignores case.
_READING_COMMAND = re.compile(
    r"(?:^|[;&|]|-l?c\s|-Command\s)\s*['\"]?(?:cat|sed|head|tail|nl|bat|less|(?i:Get-Content|gc|type))\s([^;&|\n]*)"
)
_SHELL_WORD = re.compile(r"'([^']*)'|\"([^\"]*)\"|([^\s'\"]+)")
_OPENING_CD = re.compile(r"(?:^|-l?c\s+['\"]?)(?:cd|Set-Location)\s+(?:'([^']*)'|\"([^\"]*)\"|([^\s;&]+))\s*(?:&&|;)")
_EDITING_TOOL = re.compile(r"(?!mcp).*(?:edit|write|create|replace|patch)", re.IGNORECASE)
_SAVING_TOOL = re.compile(r"(?:.*mdmem[-_/]+|MCP:)(?:save|update)")
_SAVING_COMMAND = re.compile(r"(?:^|[\s;&|/\\])mdmem(?:\.exe)? (?:-C \S+ )?(?:add|edit) (?!-h|--help)")
# As Gemini CLI, Copilot CLI and Cursor word it.
_FAILED_EXIT = re.compile(
    r'^Exit Code: -?[1-9]|completed with exit code -?[1-9]\d*>|"exitCode": ?-?[1-9]', re.MULTILINE
)


class HookInput(NamedTuple):
    trigger: str = ""
    """The agent's own name for the event."""
    session: str = ""
    subagent: str = ""
    folders: tuple[str, ...] = ()
    source: str = ""
    prompt: str = ""
    """Only what the person typed."""
    transcript: str = ""
    files: tuple[str, ...] = ()
    shell_words: tuple[str, ...] = ()
    """The arguments of shell commands that print files. Some of them are paths."""
    firing: str = ""
    """Identifies this occurrence of the event, so that an agent that runs two copies of a hook gets one answer."""
    agent: str = ""
    """As `setup` names it."""
    command: str = ""
    edits: bool = False
    """Whether the tool changes `files`."""
    arguments: Mapping[str, Any] = {}
    patch: str = ""
    """What the tool was given, if that is a patch."""
    saves: bool = False
    failed: bool = False
    is_headless: bool = False
    is_continued: bool = False
    """Whether a hook has already kept this turn going."""
    is_interrupted: bool = False


def read_input(text: str, variables: Mapping[str, str]) -> HookInput:
    payload = _as_object(text)
    tool, tool_input = _text(payload, "tool_name"), _as_object(payload.get("tool_input"))
    trigger = _text(payload, "hook_event_name", "hookEventName")
    agent, failed = _agent(payload, trigger, variables), _has_failed(payload, trigger)
    command = " ".join(_strings(tool_input.get("command")))
    patch = command or _text(tool_input, "input", "patch") or _text(payload, "tool_input")
    patched = _PATCHED_FILE.findall(patch)
    return HookInput(
        trigger=trigger,
        session=_text(payload, "conversation_id", "session_id", "sessionId"),
        subagent=_text(payload, "agent_id"),
        folders=(*_strings(payload.get("cwd")), *_strings(payload.get("workspace_roots"))),
        source=_text(payload, "source"),
        prompt=typed_text(_text(payload, "prompt")),
        transcript=_text(payload, "transcript_path"),
        files=tuple(dict.fromkeys([*paths_in(payload), *paths_in(tool_input), *patched]))[:MAX_FILES],
        shell_words=() if patched else tuple(_shell_words(command))[:MAX_FILES],
        firing=_text(payload, "timestamp", "generation_id") or ("cursor" if agent == "cursor" else ""),
        agent=agent,
        command="" if patched else command,
        edits=not failed and bool(patched or _EDITING_TOOL.match(tool[:200])),
        arguments=tool_input,
        patch=patch if patched else "",
        saves=bool(_SAVING_TOOL.fullmatch(tool[:200]) or (not patched and _SAVING_COMMAND.search(command[:10_000]))),
        failed=failed,
        is_headless=_is_headless(payload, agent, variables),
        is_continued=bool(payload.get("stop_hook_active") or payload.get("loop_count")),
        is_interrupted=payload.get("status") in ("aborted", "error"),
    )


def write_output(event: str, given: HookInput, text: str) -> str:
    """The reply that adds `text` as context, as a further prompt at the end of a turn, or as the reason for a refusal.

    It is ASCII, whatever the console's encoding. Codex refuses a key that it does not know.
    """
    if not text or (given.agent == "cursor" and event == "prompt"):
        return ""
    if event == GUARD_EVENT:
        return json.dumps(_refusal(given.agent, text))
    if given.agent == "cursor":
        return json.dumps({"followup_message" if event == REMIND_EVENT else "additional_context": text})
    named = {"hookEventName": given.trigger if given.trigger in _TRIGGERS[event] else _TRIGGERS[event][0]}
    said = {"decision": "block", "reason": text} if event == REMIND_EVENT else {"additionalContext": text}
    # Copilot reads the top level, and VS Code's own agent the nested form. They run the same files.
    if given.agent in ("copilot", "vscode"):
        return json.dumps(said | {"hookSpecificOutput": named | said})
    return json.dumps(said if event == REMIND_EVENT else {"hookSpecificOutput": named | said})


def _refusal(agent: str, reason: str) -> dict[str, Any]:
    if agent == "cursor":
        return {"permission": "deny", "agent_message": reason, "user_message": reason}
    if agent == "gemini":
        return {"decision": "deny", "reason": reason}
    said = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    nested = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **said}}
    return said | nested if agent in ("copilot", "vscode") else nested


def _agent(payload: Mapping[str, Any], trigger: str, variables: Mapping[str, str]) -> str:
    """Tell the agent from the keys of its payload. No agent names itself, and several run each other's hooks."""
    transcript = _text(payload, "transcript_path").replace("\\", "/")
    if "cursor_version" in payload or "workspace_roots" in payload or trigger[:1].islower():
        return "cursor"
    if trigger in ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent") or "/.gemini/" in transcript:
        return "gemini"
    if "timestamp" in payload:
        return "copilot" if "COPILOT_CLI" in variables or "sessionId" in payload else "vscode"
    is_ephemeral = "model" in payload and payload.get("transcript_path", "") is None
    if "turn_id" in payload or is_ephemeral or posixpath.basename(transcript).startswith("rollout-"):
        return "codex"
    return "claude-code" if trigger else ""


def _is_headless(payload: Mapping[str, Any], agent: str, variables: Mapping[str, str]) -> bool:
    if agent == "claude-code":
        is_scripted = variables.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        return is_scripted or variables.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
    # Only under `-p` does Gemini CLI put the briefing in front of the prompt.
    if agent == "gemini":
        return _text(payload, "prompt").startswith("<hook_context>")
    return bool(_text(payload, "initial_prompt"))


def _has_failed(payload: Mapping[str, Any], trigger: str) -> bool:
    response, result = _as_object(payload.get("tool_response")), _as_object(payload.get("tool_result"))
    if trigger.endswith("Failure") or response.get("error") or response.get("isError"):
        return True
    output = _text(response, "llmContent") or _text(result, "text_result_for_llm") or _text(payload, "tool_output")
    return "command" in _as_object(payload.get("tool_input")) and bool(_FAILED_EXIT.search(output[-300:]))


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


def paths_in(arguments: Mapping[str, Any]) -> Iterator[str]:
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
