"""Remedies in the terms of the MCP tools and of the viewer. The command line's wording is a remedy's own string."""

import json

from mdmem.model.query import OPTIONS
from mdmem.model.remedies import Argument, Command, Remedy, worded

_TOOLS = {"search": "search", "list": "search", "add": "save", "edit": "update", "confirm": "update"}
_LIST_ARGUMENTS = {"add_file": "add_files", "remove_file": "remove_files", "supersedes": "supersedes"}
_PAGES = {"search": "Search", "list": "the filters", "edit": "Edit", "confirm": "Confirm", "triage": "Triage"}
_CONTROLS = {"all": "“Include archived”", "path": "folder", "when": "period", "stale": "“May be out of date”"}


def for_agents(message: str) -> str:
    """`--type session` reads `type=session`. What no tool does stays a command, for the agent's shell."""
    return worded(message, _tool_words)


def for_browsers(message: str) -> str:
    """An option is named as the viewer's pages name it. What no page does stays a command."""
    return worded(message, _page_words)


def _page_words(remedy: Remedy) -> str:
    if isinstance(remedy, Command):
        return str(remedy) if remedy.arguments else _PAGES.get(remedy.name, str(remedy))
    name, value = remedy
    if name == "type" and value in ("session", "commit"):
        return f"the {value.title()}s tab"
    return f"{_CONTROLS.get(name, name.replace('_', ' '))}{f' “{value}”' if value else ''}"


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
