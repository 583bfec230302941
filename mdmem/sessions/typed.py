"""What a person typed, out of a message that the agent's own program may have added to or written."""

import re

REMINDER_OPENING = "mdmem reminder:"
"""Some agents pass the end-of-turn hook's words on as a prompt."""

_NOT_TYPED = (
    REMINDER_OPENING,
    "<local-command-",
    "<task-notification>",
    "<teammate-message",
    "<bash-",
    "<user-prompt-submit-hook>",
    "<hook_prompt",
    "<subagent_notification>",
    "<system_notification>",
    "<session_context>",
    "[Request interrupted",
    "Stop hook feedback:",
    "This session is being continued",
    "Caveat: The messages below were generated",
)
_INJECTED = ("hook_context", "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
_SETTINGS_COMMANDS = ("/model", "/config", "/effort", "/theme", "/resume", "/rename", "/plugin", "/mcp", "/add-dir")
_REQUEST_HEADING = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_OPENING_CONTEXT = re.compile(r"#+ [^\n]*:\s*\n")


def typed_text(text: str) -> str:
    for name in _INJECTED:
        *closed, rest = text.split(f"</{name}>")
        cuts = (piece.partition(f"<{name}>") for piece in closed)
        text = "".join(before if opened else f"{before}</{name}>" for before, opened, _ in cuts) + rest
    text = request_in(text.strip())
    if text.startswith(("<command-name>", "<command-message>")):
        name, arguments = _element("command-name", text), _element("command-args", text)
        return f"{name} {arguments}".strip() if arguments and name not in _SETTINGS_COMMANDS else ""
    return "" if text.startswith(_NOT_TYPED) else text


def request_in(text: str) -> str:
    """Codex's apps put the open and the mentioned files first, under headings of their own."""
    heading = _REQUEST_HEADING.search(text)
    if heading and ("Codex" in heading[0] or _OPENING_CONTEXT.match(text.lstrip())):
        return text[heading.end() :].strip()
    return text


def _element(name: str, text: str) -> str:
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()
