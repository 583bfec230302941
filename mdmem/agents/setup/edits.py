"""Adding mdmem's entries to the text of a JSON settings file, and taking them out. Bad input raises `ValueError`."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from mdmem.agents.setup import jsonc
from mdmem.agents.setup.catalog import SERVER_NAME, Agent, Hook, HookFile

# A launcher in front (`uv run`, a path) leaves the hook ours; in a pipeline or a chain it is the user's.
_OUR_COMMAND = re.compile(r"""(?:[^;&|\n]*[\s/\\])?mdmem(?:\.exe)?["']? hook ([a-z-]+)""")


class Handler(NamedTuple):
    """One of mdmem's hooks in a settings file."""

    event: str
    settings: dict[str, Any]
    matcher: Any
    location: jsonc.Location
    """Of its whole group, if that holds nothing else."""


def json_servers(text: str, agent: Agent) -> dict[str, Any]:
    return dict(_container(text, [agent.servers_key], dict))


def add_json_server(text: str, agent: Agent) -> str:
    text = _started(text, agent.preamble)
    servers = json_servers(text, agent)
    if SERVER_NAME not in servers:
        return _add(text, [agent.servers_key], SERVER_NAME, agent.server)
    for key, value in agent.server.items():
        if agent.is_stock(servers[SERVER_NAME]) and key not in servers[SERVER_NAME]:
            text = jsonc.insert(text, [agent.servers_key, SERVER_NAME], key, value)
    return text


def remove_json_server(text: str, agent: Agent) -> str:
    while SERVER_NAME in _container(text, [agent.servers_key], dict):
        text = _remove_and_prune(text, [agent.servers_key, SERVER_NAME])
    return text


def add_hooks(text: str, file: HookFile, options: Collection[str]) -> str:
    text = _started(text, file.preamble)
    for key, value in file.preamble.items():
        if key not in _container(text, [], dict):
            text = jsonc.insert(text, [], key, value)
    for hook in file.hooks:
        if present := handler_of(text, hook):
            text = _upgraded(text, file, hook, present)
        elif not hook.option or hook.option in options:
            text = _add(text, ["hooks", hook.trigger], None, file.entry(hook))
    return text


def remove_hooks(text: str, file: HookFile) -> str:
    for trigger in {hook.trigger for hook in file.hooks}:
        while found := next(_our_handlers(text, trigger), None):
            text = _remove_and_prune(text, found.location)
    return text


def handler_of(text: str, hook: Hook) -> Handler | None:
    return next((each for each in _our_handlers(text, hook.trigger) if each.event == hook.event), None)


def permission_rules(text: str, file: HookFile, verdict: str) -> list[str]:
    """The rules about mdmem's tools under `allow`, `ask` or `deny`."""
    rules = map(str, _container(text, ["permissions", verdict], list)) if file.permission else ()
    return [rule for rule in rules if f"{rule}__".startswith(f"{file.permission}__")]


def add_permission(text: str, file: HookFile) -> str:
    """Allow mdmem's tools, unless the settings already have any rule about them."""
    if not file.permission or any(permission_rules(text, file, verdict) for verdict in ("allow", "ask", "deny")):
        return text
    return _add(text, ["permissions", "allow"], None, file.permission)


def remove_permission(text: str, file: HookFile) -> str:
    while file.permission in permission_rules(text, file, "allow"):
        place = _container(text, ["permissions", "allow"], list).index(file.permission)
        text = _remove_and_prune(text, ["permissions", "allow", place])
    return text


def _upgraded(text: str, file: HookFile, hook: Hook, present: Handler) -> str:
    if present.matcher not in hook.former_matchers:
        return text
    if "hooks" not in present.location[1:]:
        return jsonc.replace(text, [*present.location, "matcher"], hook.matcher)
    # The user's hooks in the same group keep their matcher.
    return _add(jsonc.remove(text, present.location), ["hooks", hook.trigger], None, file.entry(hook, present.settings))


def holds_only(text: str, preamble: Mapping[str, Any]) -> bool:
    """Whether a JSON file has nothing left in it but what `setup` starts one with."""
    return jsonc.load(text) in ({}, preamble) and "".join(text.split()) == "".join(_fresh(jsonc.load(text)).split())


def _our_handlers(text: str, trigger: str) -> Iterator[Handler]:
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
                yield Handler(ours[1], handler, entry.get("matcher"), location)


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
