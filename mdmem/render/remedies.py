"""Remedies in the terms of the MCP tools. The command line's wording is a remedy's own string."""

import json

from mdmem.model.query import OPTIONS
from mdmem.model.remedies import Argument, Remedy, worded

_TOOLS = {"search": "search", "list": "search", "add": "save", "edit": "update", "confirm": "update"}
_LIST_ARGUMENTS = {"add_file": "add_files", "remove_file": "remove_files", "supersedes": "supersedes"}


def for_agents(message: str) -> str:
    """`--type session` reads `type=session`. What no tool does stays a command, for the agent's shell."""
    return worded(message, _tool_words)


def _tool_words(remedy: Remedy) -> str:
    if isinstance(remedy, Argument):
        return _argument(remedy)
    if remedy.name not in _TOOLS or any(each.name == "file" for each in remedy.arguments):
        return str(remedy)
    tool = _TOOLS[remedy.name]
    target = f"{'id' if tool == 'update' else 'title'}={remedy.target}" if remedy.target else ""
    confirming = "confirm=true" if remedy.name == "confirm" else ""
    lists: dict[str, list[str]] = {}
    for name, value in remedy.arguments:
        if name in _LIST_ARGUMENTS and value is not None:
            lists.setdefault(_LIST_ARGUMENTS[name], []).append(value)
    plain = [_argument(each) for each in remedy.arguments if each.name not in _LIST_ARGUMENTS or each.value is None]
    listed = [f"{name}={json.dumps(values)}" for name, values in lists.items()]
    return f"`{' '.join(filter(None, [tool, target, confirming, *plain, *listed]))}`"


def _argument(argument: Argument) -> str:
    name, value = argument
    if value is None:
        return f"{name}=true" if name in OPTIONS and OPTIONS[name].kind == "flag" else name
    return f"{name}={value!r}" if " " in value else f"{name}={value}"
