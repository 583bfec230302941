"""Where each agent keeps its project settings, and what mdmem adds to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SERVER_NAME = "mdmem"
CAPTURE_EVENT = "session-end"


class Hook(NamedTuple):
    event: str
    """The argument of `mdmem hook`."""
    trigger: str
    """The agent's name for the event."""
    timeout: int = 10
    matcher: str = ""


@dataclass(frozen=True)
class HookFile:
    path: str
    hooks: tuple[Hook, ...]
    grouped: bool = True
    """Whether handlers sit in matcher groups, or directly under the event."""
    typed: bool = True
    preamble: Mapping[str, Any] = field(default_factory=dict)

    def entry(self, hook: Hook) -> dict[str, Any]:
        kind = {"type": "command"} if self.typed else {}
        handler = {**kind, "command": f"mdmem hook {hook.event}", "timeout": hook.timeout}
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return {**matcher, "hooks": [handler]} if self.grouped else {**handler, **matcher}


@dataclass(frozen=True)
class Agent:
    server_paths: tuple[str, ...]
    """The names its settings file can have. The first is used where none exists."""
    servers_key: str
    server: Mapping[str, Any]
    next_step: str
    hook_file: HookFile | None = None
    preamble: Mapping[str, Any] = field(default_factory=dict)

    @property
    def can_capture(self) -> bool:
        return self.hook_file is not None and any(hook.event == CAPTURE_EVENT for hook in self.hook_file.hooks)


_STDIO = {"type": "stdio", "command": "mdmem", "args": ["mcp"]}

AGENTS = {
    "claude-code": Agent(
        (".mcp.json",),
        "mcpServers",
        _STDIO,
        "Start Claude Code here and approve the mdmem server when it asks.",
        HookFile(
            ".claude/settings.json",
            (
                Hook("session-start", "SessionStart"),
                Hook("file", "PostToolUse", matcher="Read|Edit|MultiEdit|Write|NotebookEdit"),
                Hook("prompt", "UserPromptSubmit"),
                Hook(CAPTURE_EVENT, "SessionEnd", 30),
            ),
        ),
    ),
    "cursor": Agent(
        (".cursor/mcp.json",),
        "mcpServers",
        # Cursor does not promise a working directory.
        {**_STDIO, "args": ["-C", "${workspaceFolder}", "mcp"]},
        "Switch the mdmem server on in Cursor's MCP settings.",
        HookFile(
            ".cursor/hooks.json",
            (Hook("session-start", "sessionStart"), Hook("file", "postToolUse", matcher="Read|Write")),
            grouped=False,
            typed=False,
            preamble={"version": 1},
        ),
    ),
    "codex": Agent(
        (".codex/config.toml",),
        "mcp_servers",
        {"command": "mdmem", "args": ["mcp"], "startup_timeout_sec": 30},
        "Trust this project in Codex, then approve the hooks with /hooks.",
        HookFile(
            ".codex/hooks.json",
            (
                Hook("session-start", "SessionStart"),
                # Codex reads files through its shell.
                Hook("file", "PostToolUse", matcher="apply_patch|Edit|Write|Bash"),
                Hook("prompt", "UserPromptSubmit"),
                Hook(CAPTURE_EVENT, "SessionEnd", 3),
            ),
        ),
    ),
    "vscode": Agent(
        (".vscode/mcp.json",),
        "servers",
        _STDIO,
        "Open this folder in VS Code and trust the mdmem server when it asks.",
        HookFile(
            ".github/hooks/mdmem.json",
            (Hook("session-start", "SessionStart"), Hook("file", "PostToolUse"), Hook(CAPTURE_EVENT, "Stop", 30)),
            grouped=False,
        ),
    ),
    "opencode": Agent(
        ("opencode.json", "opencode.jsonc"),
        "mcp",
        # The default of five seconds is too little for importing the SDK on a busy machine.
        {"type": "local", "command": ["mdmem", "mcp"], "enabled": True, "timeout": 30_000},
        "Start OpenCode here. It has no command hooks, so the agent gets its briefing from the context tool.",
        preamble={"$schema": "https://opencode.ai/config.json"},
    ),
    "gemini": Agent(
        (".gemini/settings.json",),
        "mcpServers",
        {"command": "mdmem", "args": ["mcp"]},
        "Start Gemini CLI here and trust the folder when it asks.",
        HookFile(
            ".gemini/settings.json",
            # Gemini counts in milliseconds.
            (
                Hook("session-start", "SessionStart", 10_000),
                Hook("file", "AfterTool", 10_000, matcher="read_file|write_file|replace"),
                Hook("prompt", "BeforeAgent", 10_000),
            ),
        ),
    ),
}
