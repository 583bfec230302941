"""Adding mdmem's entries to the text of a settings file, and taking them out. Bad input raises `ValueError`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from mdmem.agents.setup import jsonc
from mdmem.agents.setup.catalog import CAPTURE_EVENT, SERVER_NAME, Agent, HookFile

# A launcher in front (`uv run`, a path) leaves the hook ours; in a pipeline or a chain it is the user's.
_OUR_COMMAND = re.compile(r"""(?:[^;&|\n]*[\s/\\])?mdmem(?:\.exe)?["']? hook ([a-z-]+)""")


def add_json_server(text: str, agent: Agent) -> str:
    text = _started(text, agent.preamble)
    if SERVER_NAME in _container(text, [agent.servers_key], dict):
        return text
    return _add(text, [agent.servers_key], SERVER_NAME, agent.server)


def remove_json_server(text: str, agent: Agent) -> str:
    while SERVER_NAME in _container(text, [agent.servers_key], dict):
        text = _remove_and_prune(text, [agent.servers_key, SERVER_NAME])
    return text


def add_hooks(text: str, file: HookFile, capture: bool) -> str:
    text = _started(text, file.preamble)
    for key, value in file.preamble.items():
        if key not in _container(text, [], dict):
            text = jsonc.insert(text, [], key, value)
    for hook in file.hooks:
        present = any(event == hook.event for event, _ in _our_handlers(text, hook.trigger))
        if not present and (capture or hook.event != CAPTURE_EVENT):
            text = _add(text, ["hooks", hook.trigger], None, file.entry(hook))
    return text


def remove_hooks(text: str, file: HookFile) -> str:
    for trigger in {hook.trigger for hook in file.hooks}:
        while found := next(_our_handlers(text, trigger), None):
            text = _remove_and_prune(text, found[1])
    return text


def holds_only(text: str, preamble: Mapping[str, Any]) -> bool:
    """Whether a JSON file has nothing left in it but what `setup` starts one with."""
    return jsonc.load(text) in ({}, preamble) and "".join(text.split()) == "".join(_fresh(jsonc.load(text)).split())


def add_toml_server(text: str, agent: Agent) -> str:
    if SERVER_NAME in _toml_servers(text, agent):
        return text
    document = tomlkit.parse(text)
    if isinstance(servers := document.get(agent.servers_key), InlineTable):
        servers[SERVER_NAME] = dict(agent.server)
        return _checked(tomlkit.dumps(document))
    newline = "\r\n" if "\r\n" in text else "\n"
    table = tomlkit.dumps({agent.servers_key: {SERVER_NAME: dict(agent.server)}}).replace("\n", newline)
    gap = "" if not text else newline if text.endswith("\n") else newline * 2
    return _checked(text + gap + table)


def remove_toml_server(text: str, agent: Agent) -> str:
    servers = _toml_servers(text, agent)
    if SERVER_NAME not in servers:
        return text
    expected = {name: server for name, server in servers.items() if name != SERVER_NAME}
    # tomlkit would drop the comments that follow a table with it, and they mostly belong to the next one.
    edited = _without_table(text, agent.servers_key)
    if _toml_servers(edited, agent) != expected:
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


def _toml_servers(text: str, agent: Agent) -> dict[str, Any]:
    servers = tomllib.loads(text).get(agent.servers_key, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{agent.servers_key} is not a table")
    return servers


def _checked(toml: str) -> str:
    tomllib.loads(toml)
    return toml


def _our_handlers(text: str, trigger: str) -> Iterator[tuple[str, jsonc.Location]]:
    for number, entry in enumerate(_container(text, ["hooks", trigger], list)):
        handlers: list[tuple[Any, jsonc.Location]] = [(entry, ["hooks", trigger, number])]
        if isinstance(entry, dict) and isinstance(group := entry.get("hooks"), list):
            # A group that holds nothing else goes with its handler.
            handlers = [
                (handler, ["hooks", trigger, number, "hooks", place] if len(group) > 1 else ["hooks", trigger, number])
                for place, handler in enumerate(group)
            ]
        for handler, location in handlers:
            if isinstance(handler, dict) and (ours := _OUR_COMMAND.fullmatch(str(handler.get("command")).strip())):
                yield ours[1], location


def _container(text: str, keys: list[str], kind: type[Any]) -> Any:
    """The object or array under `keys`; an empty one if it is absent."""
    value: Any = {} if jsonc.is_blank(text) else jsonc.load(text)
    for depth in range(len(keys) + 1):
        expected: type[Any] = kind if depth == len(keys) else dict
        if not isinstance(value, expected):
            name = ".".join(keys[:depth]) or "the top level"
            raise ValueError(f"{name} is not {'an object' if expected is dict else 'an array'}")
        if depth < len(keys):
            if keys[depth] not in value:
                return kind()
            value = value[keys[depth]]
    return value


def _add(text: str, keys: list[str], name: str | None, value: Any) -> str:
    """Add an entry under `keys`, creating the levels that are missing."""
    if not keys or keys[-1] in _container(text, keys[:-1], dict):
        return jsonc.insert(text, keys, name, value)
    return _add(text, keys[:-1], keys[-1], [value] if name is None else {name: value})


def _remove_and_prune(text: str, location: jsonc.Location) -> str:
    while True:
        text = jsonc.remove(text, location)
        location = location[:-1]
        parent = jsonc.load(text)
        for key in location:
            parent = parent[key]
        if parent or not location or not jsonc.is_bare(text, location):
            return text


def _started(text: str, preamble: Mapping[str, Any]) -> str:
    if not jsonc.is_blank(text):
        return text
    return (text if text.endswith("\n") or not text else text + "\n") + _fresh(preamble)


def _fresh(members: Mapping[str, Any]) -> str:
    text = "{}\n"
    for key, value in members.items():
        text = jsonc.insert(text, [], key, value)
    return text
