"""Adding mdmem's server to the text of Codex's settings, and taking it out. Bad input raises `ValueError`."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from mdmem.agents.setup.catalog import SERVER_NAME, Agent

_GRACE_KEY = "mcp_optional_startup_grace_ms"
# Codex gives a server about a second, and then asks the model without its tools.
_GRACE_LINE = f"{_GRACE_KEY} = 10000  # mdmem: wait for the server's tools"


def add_toml_server(text: str, agent: Agent) -> str:
    entry = toml_servers(text, agent).get(SERVER_NAME)
    newline = "\r\n" if "\r\n" in text else "\n"
    if entry is None:
        text = _with_table(text, agent, newline)
    elif not agent.is_stock(entry):
        return text
    elif missing := {key: value for key, value in agent.server.items() if key not in entry}:
        text = _with_keys(text, agent, missing, newline)
    return _checked(text if _GRACE_KEY in tomllib.loads(text) else _GRACE_LINE + newline + text)


def _with_table(text: str, agent: Agent, newline: str) -> str:
    document = tomlkit.parse(text)
    if isinstance(servers := document.get(agent.servers_key), InlineTable):
        servers[SERVER_NAME] = dict(agent.server)
        return tomlkit.dumps(document)
    table = tomlkit.dumps({agent.servers_key: {SERVER_NAME: dict(agent.server)}}).replace("\n", newline)
    return text + (newline if not text or text.endswith("\n") else newline * 2) + table


def _with_keys(text: str, agent: Agent, values: dict[str, Any], newline: str) -> str:
    # tomlkit would put them after the comments that follow the table, which mostly belong to the next one.
    if header := re.search(rf"(?m)^\[{agent.servers_key}\.{SERVER_NAME}\].*\n", text):
        return text[: header.end()] + tomlkit.dumps(values).replace("\n", newline) + text[header.end() :]
    document: Any = tomlkit.parse(text)
    document[agent.servers_key][SERVER_NAME].update(values)
    return tomlkit.dumps(document)


def remove_toml_server(text: str, agent: Agent) -> str:
    servers = toml_servers(text, agent)
    if SERVER_NAME not in servers:
        return text
    text = re.sub(rf"(?m)^{re.escape(_GRACE_LINE)}\r?\n", "", text)
    expected = {name: server for name, server in servers.items() if name != SERVER_NAME}
    # tomlkit would drop the comments that follow a table with it, and they mostly belong to the next one.
    edited = _without_table(text, agent.servers_key)
    if toml_servers(edited, agent) != expected:
        document: Any = tomlkit.parse(text)
        del document[agent.servers_key][SERVER_NAME]
        edited = tomlkit.dumps(document)
    return _checked(edited)


def _without_table(text: str, servers_key: str) -> str:
    ours = re.compile(rf"""\s*\[\s*{servers_key}\s*\.\s*["']?{SERVER_NAME}["']?\s*[.\]]""")
    kept: list[str] = []
    trailing: list[str] | None = None
    for line in text.splitlines(keepends=True):
        if ours.match(line):
            if trailing is None and kept and not kept[-1].strip():
                kept.pop()
            trailing = []
        elif trailing is None:
            kept.append(line)
        elif line.lstrip().startswith("["):
            kept += [*trailing, line]
            trailing = None
        else:
            trailing = [*trailing, line] if line.strip()[:1] in ("", "#") else []
    return "".join(kept + (trailing or []))


def toml_servers(text: str, agent: Agent) -> dict[str, Any]:
    servers = tomllib.loads(text).get(agent.servers_key, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{agent.servers_key} is not a table")
    return servers


def _checked(toml: str) -> str:
    tomllib.loads(toml)
    return toml
