"""Reading an agent's settings, and what they hold of mdmem. A file that cannot be read raises `ConfigError`."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tomlkit.exceptions import TOMLKitError

from mdmem.agents.setup import edits, toml_edits
from mdmem.agents.setup.catalog import AGENTS, SERVER_NAME, Agent, Hook
from mdmem.model.errors import ConfigError
from mdmem.workspace import real_path_inside

MAX_SETTINGS_BYTES = 1024 * 1024
BOM = "\ufeff"


class Installed(NamedTuple):
    """What an agent's settings hold of mdmem."""

    server: Any
    handlers: dict[Hook, edits.Handler]


def installed(root: Path, agent: Agent) -> Installed:
    path = server_path(root, agent)
    servers = toml_edits.toml_servers if path.endswith(".toml") else edits.json_servers
    with refusing(path):
        server = servers(settings_text(root, path), agent).get(SERVER_NAME)
    if (file := agent.hook_file) is None:
        return Installed(server, {})
    with refusing(file.path):
        text = settings_text(root, file.path)
        return Installed(server, {hook: found for hook in file.hooks if (found := edits.handler_of(text, hook))})


def allows_tools(root: Path, agent: Agent) -> bool:
    """Whether the settings let the agent call all of mdmem's tools without asking."""
    if (file := agent.hook_file) and file.permission:
        with refusing(file.path):
            text = settings_text(root, file.path)
            allow, ask, deny = (edits.permission_rules(text, file, verdict) for verdict in ("allow", "ask", "deny"))
        return file.permission in allow and not (ask or deny)
    server, keys = installed(root, agent).server, {"trust", "default_tools_approval_mode"} & agent.server.keys()
    return isinstance(server, dict) and any(server.get(key) == agent.server[key] for key in keys)


def sharers_of_server(root: Path, agent: Agent) -> list[str]:
    """The other agents that are set up here and read the same server entry."""
    others = {name: each for name, each in AGENTS.items() if each is not agent}
    return [name for name, each in others.items() if each.server_paths == agent.server_paths and _has_hooks(root, each)]


def server_path(root: Path, agent: Agent) -> str:
    existing = [path for path in agent.server_paths if os.path.lexists(root / path)]
    return existing[-1] if existing else agent.server_paths[0]


def command_words(server: Any) -> list[str]:
    parts = (server.get(key, []) for key in ("command", "args")) if isinstance(server, dict) else ()
    return [str(word) for part in parts for word in (part if isinstance(part, list) else [part])]


def runs_mdmem(server: Any) -> bool:
    words = command_words(server)
    return "mcp" in words and any(re.search(r"(?:^|[/\\])mdmem(?:\.exe)?$", word) for word in words)


def settings_text(root: Path, path: str) -> str:
    with refusing(path):
        return (read_settings(real_file(root, path)) or "").removeprefix(BOM)


def _has_hooks(root: Path, agent: Agent) -> bool:
    try:
        return bool(installed(root, agent).handlers)
    except ConfigError:
        return False


def real_file(root: Path, path: str) -> Path:
    """The file itself, so that a link to it stays a link."""
    if (target := real_path_inside(root, root / path)) is None:
        raise ConfigError(
            f"{path} is a link that leads out of the project's files, so nothing was changed. "
            "Replace the link with a real file or folder."
        )
    return target


def read_settings(file: Path) -> str | None:
    try:
        size = file.stat().st_size
    except FileNotFoundError:
        return None
    if not file.is_file() or size > MAX_SETTINGS_BYTES:
        raise ValueError("it is not a regular file of at most 1 MiB")
    return file.read_bytes().decode()


@contextlib.contextmanager
def refusing(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RecursionError, TOMLKitError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ConfigError(f"cannot parse {path}: {reason}. Nothing was changed; fix the file and try again.") from error
