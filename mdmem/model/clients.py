"""Which agent is calling: by an MCP client's name for itself, or by what it sets in its shell."""

import re
from collections.abc import Mapping

_NAMES = {
    "cursor": r"cursor(-vscode)?",
    "claude-code": r"claude-code",
    "codex": r"codex([-_](mcp-client|cli|exec))?",
    "gemini": r"gemini(-cli)?(-mcp-client)?",
    "copilot": r"(github-)?copilot(-cli|-developer)?",
    "vscode": r"vscode|visual studio code( - insiders)?",
    "opencode": r"opencode",
}
_SHELL_VARIABLES = {
    "CLAUDE_CODE_SESSION_ID": "claude-code",
    "CODEX_THREAD_ID": "codex",
    "GEMINI_CLI": "gemini",
    "COPILOT_CLI": "copilot",
}


def agent_of(client: str) -> str:
    """The agent's name as `setup` spells it; empty for any other client."""
    return next((agent for agent, names in _NAMES.items() if re.fullmatch(names, client, re.IGNORECASE)), "")


def agent_of_shell(environment: Mapping[str, str]) -> str:
    """The agent that runs this command; empty in a person's own shell."""
    return next((agent for variable, agent in _SHELL_VARIABLES.items() if environment.get(variable)), "")
