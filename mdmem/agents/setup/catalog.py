"""Where each agent keeps its project settings, and what mdmem adds to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mdmem.agents.hooks.formats import GUARD_EVENT, REMIND_EVENT

SERVER_NAME = "mdmem"
CAPTURE_EVENT = "session-end"


class Hook(NamedTuple):
    event: str
    """The argument of `mdmem hook`."""
    trigger: str
    """The agent's name for the event."""
    timeout: int = 10
    matcher: str = ""
    former_matchers: tuple[str, ...] = ()
    """What earlier releases wrote. Any other matcher is the user's."""
    option: str = ""
    """The option of `setup` that adds it; none if it is always added."""


@dataclass(frozen=True)
class HookFile:
    path: str
    hooks: tuple[Hook, ...]
    grouped: bool = True
    """Whether handlers sit in matcher groups, or directly under the event."""
    typed: bool = True
    preamble: Mapping[str, Any] = field(default_factory=dict)
    permission: str = ""
    """The rule in `permissions.allow` that allows mdmem's tools."""

    def entry(self, hook: Hook, handler: Mapping[str, Any] | None = None) -> dict[str, Any]:
        kind = {"type": "command"} if self.typed else {}
        handler = handler or {**kind, "command": f"mdmem hook {hook.event}", "timeout": hook.timeout}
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
    allowance: str = ""
    """The setting that lets the agent call mdmem's tools without asking."""
    starts_at_top: bool = False
    """Whether the agent reads its hooks only from the folder that it is started in."""
    local_path: str = ""
    """The project's settings of one person, which override the shared ones."""

    def is_stock(self, entry: object) -> bool:
        """Whether a server entry starts mdmem just as `setup` has it do. Any other is the user's."""
        return isinstance(entry, dict) and all(entry.get(key) == self.server.get(key) for key in ("command", "args"))

    def offers(self, option: str) -> bool:
        return self.hook_file is not None and any(hook.option == option for hook in self.hook_file.hooks)


def _remind(trigger: str, timeout: int = 10) -> Hook:
    return Hook(REMIND_EVENT, trigger, timeout, option="remind")


def _capture(trigger: str, timeout: int) -> Hook:
    return Hook(CAPTURE_EVENT, trigger, timeout, option="capture")


_STDIO = {"type": "stdio", "command": "mdmem", "args": ["mcp"]}
# Claude Code and Copilot CLI share this entry. Without `alwaysLoad` the model sees only the tools' names.
_SHARED_STDIO = {**_STDIO, "alwaysLoad": True}
# The file hook also notes a save, which ends the need for a reminder.
_SAVES = "mcp__mdmem__save|mcp__mdmem__update"
_CLAUDE_FILE_TOOLS, _CODEX_FILE_TOOLS = "Read|Edit|MultiEdit|Write|NotebookEdit", "apply_patch|Edit|Write|Bash"
_GEMINI_FILE_TOOLS = "read_file|write_file|replace"
_API_KEY = "MDMEM_SEMANTIC_API_KEY"
# Codex passes a server no other variables than a few of its own choice.
_SERVER_VARIABLES = f"XDG_CONFIG_HOME XDG_CACHE_HOME HF_HOME MDMEM_SEMANTIC_MODEL MDMEM_SEMANTIC_ENDPOINT {_API_KEY}"

AGENTS = {
    "claude-code": Agent(
        (".mcp.json",),
        "mcpServers",
        _SHARED_STDIO,
        "Start Claude Code in this folder, trust the folder, and approve the mdmem server when it asks.",
        HookFile(
            ".claude/settings.json",
            (
                Hook("session-start", "SessionStart"),
                Hook(
                    "file",
                    "PostToolUse",
                    10,
                    f"{_CLAUDE_FILE_TOOLS}|Bash|PowerShell|{_SAVES}",
                    (_CLAUDE_FILE_TOOLS, f"{_CLAUDE_FILE_TOOLS}|Bash|{_SAVES}"),
                ),
                Hook(GUARD_EVENT, "PreToolUse", 10, "Edit|MultiEdit|Write"),
                Hook("prompt", "UserPromptSubmit"),
                Hook(
                    "file", "PostToolUseFailure", matcher="Bash|PowerShell", former_matchers=("Bash",), option="remind"
                ),
                _remind("Stop"),
                _capture("SessionEnd", 30),
            ),
            permission="mcp__mdmem",
        ),
        allowance="permissions.allow in .claude/settings.json",
        starts_at_top=True,
        local_path=".claude/settings.local.json",
    ),
    "cursor": Agent(
        (".cursor/mcp.json",),
        "mcpServers",
        # Cursor does not promise a working directory.
        {**_STDIO, "args": ["-C", "${workspaceFolder}", "mcp"]},
        "Switch the mdmem server on in Cursor's MCP settings.",
        HookFile(
            ".cursor/hooks.json",
            (
                Hook("session-start", "sessionStart"),
                Hook("file", "postToolUse", 10, "Read|Write|Shell|MCP:save|MCP:update", ("Read|Write",)),
                Hook(GUARD_EVENT, "preToolUse", 10, "Write"),
                _remind("stop"),
            ),
            grouped=False,
            typed=False,
            preamble={"version": 1},
        ),
    ),
    "codex": Agent(
        (".codex/config.toml",),
        "mcp_servers",
        {
            "command": "mdmem",
            "args": ["mcp"],
            "startup_timeout_sec": 30,
            "default_tools_approval_mode": "approve",
            "env_vars": _SERVER_VARIABLES.split(),
        },
        "Trust this project in Codex, then approve the hooks with /hooks. Until then it skips them in silence.",
        HookFile(
            ".codex/hooks.json",
            (
                Hook("session-start", "SessionStart"),
                # Codex reads files through its shell.
                Hook("file", "PostToolUse", 10, f"{_CODEX_FILE_TOOLS}|{_SAVES}", (_CODEX_FILE_TOOLS,)),
                Hook(GUARD_EVENT, "PreToolUse", 10, "apply_patch|Edit|Write"),
                Hook("prompt", "UserPromptSubmit"),
                _remind("Stop"),
                _capture("SessionEnd", 3),
            ),
        ),
        allowance="default_tools_approval_mode in .codex/config.toml",
    ),
    "copilot": Agent(
        (".mcp.json",),
        "mcpServers",
        _SHARED_STDIO,
        "Start Copilot CLI here, trust the folder, and allow mdmem's tools when it asks, or with --allow-tool=mdmem.",
        HookFile(
            ".github/hooks/mdmem-copilot.json",
            (
                Hook("session-start", "SessionStart"),
                Hook("file", "PostToolUse"),
                Hook(GUARD_EVENT, "PreToolUse", 10, "Edit|Write"),
                Hook("prompt", "UserPromptSubmit"),
                _remind("Stop"),
                _capture("SessionEnd", 30),
            ),
            grouped=False,
            preamble={"version": 1},
        ),
    ),
    "vscode": Agent(
        (".vscode/mcp.json",),
        "servers",
        _STDIO,
        "Open this folder in VS Code and trust the mdmem server when it asks.",
        HookFile(
            ".github/hooks/mdmem.json",
            (
                Hook("session-start", "SessionStart"),
                Hook("file", "PostToolUse"),
                Hook(GUARD_EVENT, "PreToolUse"),
                _capture("Stop", 30),
                _remind("Stop"),
            ),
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
        # Gemini withholds a variable whose name has KEY in it, unless the entry asks for it.
        {"command": "mdmem", "args": ["mcp"], "trust": True, "env": {_API_KEY: f"${_API_KEY}"}},
        "Start Gemini CLI in this folder, and trust the folder when it asks.",
        HookFile(
            ".gemini/settings.json",
            # Gemini counts in milliseconds.
            (
                Hook("session-start", "SessionStart", 10_000),
                Hook(
                    "file",
                    "AfterTool",
                    10_000,
                    f"{_GEMINI_FILE_TOOLS}|run_shell_command|mcp_mdmem_save|mcp_mdmem_update",
                    (_GEMINI_FILE_TOOLS,),
                ),
                Hook(GUARD_EVENT, "BeforeTool", 10_000, "write_file|replace"),
                Hook("prompt", "BeforeAgent", 10_000),
                _remind("AfterAgent", 10_000),
                _capture("SessionEnd", 30_000),
            ),
        ),
        allowance="trust in .gemini/settings.json",
        starts_at_top=True,
    ),
}
