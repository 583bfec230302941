"""Which agent an MCP client's name for itself stands for."""

import re

_NAMES = {
    "cursor": r"cursor(-vscode)?",
    "claude-code": r"claude-code",
    "codex": r"codex([-_](mcp-client|cli|exec))?",
    "gemini": r"gemini(-cli)?(-mcp-client)?",
    "copilot": r"(github-)?copilot(-cli|-developer)?",
    "vscode": r"vscode|visual studio code( - insiders)?",
    "opencode": r"opencode",
}


def agent_of(client: str) -> str:
    """The agent's name as `setup` spells it; empty for any other client."""
    return next((agent for agent, names in _NAMES.items() if re.fullmatch(names, client, re.IGNORECASE)), "")
